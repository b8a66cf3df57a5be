//! What `habits` keeps: rules files, the workbooks, journals and config.
//!
//! A [`Workspace`] is the way in. `rules`, `sessions`, the features and the hook call this.

pub mod config;
pub mod journal;
pub mod notes;
pub mod rules;
pub mod state;
pub mod task;
pub mod workbook;
mod workspace;

pub use workspace::Workspace;
