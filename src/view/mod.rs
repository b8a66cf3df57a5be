//! How results are shown. No other module prints.
//!
//! A feature's result implements [`Report`], which gives its text and its JSON. `cli`, `mcp` and the
//! hook call this.

pub mod adopt;
pub mod audit;
pub mod blocks;
pub mod board;
pub mod brief;
pub mod cards;
pub mod check;
pub mod ci;
pub mod context;
pub mod debt;
pub mod doctor;
mod failure;
pub mod findings;
pub mod hook;
pub mod install;
pub mod ladder;
pub mod learn;
mod learn_drafts;
mod line;
pub mod note;
mod output;
mod page;
pub mod profile;
pub mod prompt;
pub mod proof;
pub mod recall;
pub mod script;
pub mod setup;
pub mod task;
pub mod transfer;
pub mod trial;
pub mod undo;
mod written;

pub use failure::Failed;
pub use line::{Line, Tone};
pub use output::{Format, Output, Report};
pub use page::{Column, Page};
pub use written::Written;
