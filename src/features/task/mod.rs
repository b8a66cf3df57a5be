//! `habits task`: today's work as a plan with phases, each left only on evidence.
//!
//! `cli::task` and the MCP server call this.

mod close;
mod goal;
mod proof;
mod records;
mod start;
mod status;

use anyhow::Result;

pub use close::{Closed, Closing, Reflection, done};
pub use goal::{Goal, goal};
pub use records::{Logged, TaskEntry, Tasks, list, log};
pub use start::{Kind, TaskRequest, start};
pub use status::{Answers, Basis, Checked, Current, Moved, Status, next, status};

use crate::change::{Change, read_text};
use crate::failure::Failure;
use crate::store::Workspace;
use crate::store::task::{PLAN, Task, as_entry};

const HOW_TO_START: &str = "habits task start 'TITLE' --type feature --verify test";

/// The open task and its text, read through a change so that an edit in between refuses it.
fn open(workspace: &Workspace, change: &mut Change) -> Result<(Task, String)> {
    let text = change.read(&Task::file(workspace))?.unwrap_or_default();
    match Task::parse(&text) {
        Some(task) => Ok((task, text)),
        None => Err(none_open(workspace).into()),
    }
}

fn load(workspace: &Workspace) -> Result<Task> {
    Task::load(workspace)?.ok_or_else(|| none_open(workspace).into())
}

fn none_open(workspace: &Workspace) -> Failure {
    let failure = Failure::refused("no task is open").next(HOW_TO_START);
    match read_text(&Task::file(workspace)) {
        Ok(Some(_)) => failure.detail(format!("{PLAN} was not written by `habits task`.")),
        _ => failure,
    }
}

/// A user's words as they are recorded. There must be some.
fn said(words: &str, what: &str) -> Result<String, Failure> {
    let entry = as_entry(words);
    if entry.is_empty() {
        return Err(Failure::invalid(format!("{what} is empty")));
    }
    Ok(entry)
}
