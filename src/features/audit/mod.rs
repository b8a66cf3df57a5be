//! The evaluator run after the fact: over past sessions, and over a git diff.
//!
//! `habits audit`, `check` and `judge` call this.

pub mod check;
pub mod diff;
pub mod judge;
mod record;
mod rules;
pub mod sessions;

pub use record::{AuditRecord, Period, Week};
pub use rules::Choice;
