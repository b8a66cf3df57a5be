//! What is written down as a task goes on, and the tasks that are filed.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::{open, said};
use crate::change::{Change, Plan, read_text};
use crate::store::Workspace;
use crate::store::task::{self, FINDINGS, MARK, PLAN, PROGRESS, Task};
use crate::store::workbook::Workbook;

/// The folder of the workbook in which closed tasks are filed.
pub(super) const FOLDER: &str = "tasks";

/// One of the two files beside the plan.
#[derive(Debug, Clone, Copy)]
pub(super) enum TaskRecord {
    Findings,
    Progress,
}

impl TaskRecord {
    pub(super) const ALL: [Self; 2] = [Self::Findings, Self::Progress];

    fn name(self) -> &'static str {
        match self {
            Self::Findings => FINDINGS,
            Self::Progress => PROGRESS,
        }
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Findings => "Findings",
            Self::Progress => "Progress",
        }
    }

    pub(super) fn file(self, workspace: &Workspace) -> PathBuf {
        workspace.root().join(self.name())
    }

    pub(super) fn header(self) -> String {
        let title = self.title();
        format!("# {title}\n<!-- {MARK}: filed with {PLAN} when the task is done. -->\n\n")
    }

    /// Whether the name is taken by a file that is not ours.
    pub(super) fn is_foreign(self, workspace: &Workspace) -> bool {
        let is_free = |text: Option<String>| text.is_none_or(|text| task::is_ours(&text));
        !read_text(&self.file(workspace)).is_ok_and(is_free)
    }
}

pub(super) fn create(workspace: &Workspace, change: &mut Change, record: TaskRecord) -> Result<()> {
    if record.is_foreign(workspace) {
        return Ok(());
    }
    change.append(&record.file(workspace), &record.header(), "")
}

/// Adds a dated line, and names its file. That is the plan, if the record's own is not ours.
pub(super) fn add(
    workspace: &Workspace,
    change: &mut Change,
    record: TaskRecord,
    entry: &str,
) -> Result<&'static str> {
    if record.is_foreign(workspace) {
        return add_to_plan(workspace, change, record.title(), entry);
    }
    let line = format!("- {} {entry}\n", workspace.env.today());
    change.append(&record.file(workspace), &record.header(), &line)?;
    Ok(record.name())
}

fn add_to_plan(
    workspace: &Workspace,
    change: &mut Change,
    section: &str,
    entry: &str,
) -> Result<&'static str> {
    let (_, mut text) = open(workspace, change)?;
    let entry = format!("{} {entry}", workspace.env.today());
    task::add_entry(&mut text, section, &entry);
    change.write(&Task::file(workspace), &text)?;
    Ok(PLAN)
}

#[derive(Debug, Clone)]
pub enum TaskEntry {
    Decision(String),
    Finding(String),
    Blocker(String),
}

#[derive(Debug, Serialize)]
pub struct Logged {
    pub entries: Vec<Line>,
}

#[derive(Debug, Serialize)]
pub struct Line {
    pub kind: &'static str,
    pub text: String,
    pub file: &'static str,
}

pub fn log(workspace: &Workspace, entries: &[TaskEntry]) -> Result<Plan<Logged>> {
    let mut change = Change::new("task log");
    open(workspace, &mut change)?;
    let mut lines = Vec::new();
    for entry in entries {
        let (kind, section, words) = match entry {
            TaskEntry::Decision(words) => ("decision", Some("Decisions"), words),
            TaskEntry::Blocker(words) => ("blocker", Some("Errors"), words),
            TaskEntry::Finding(words) => ("finding", None, words),
        };
        let text = said(words, &format!("the {kind}"))?;
        let file = match section {
            Some(section) => add_to_plan(workspace, &mut change, section, &text)?,
            None => add(workspace, &mut change, TaskRecord::Findings, &text)?,
        };
        lines.push(Line { kind, text, file });
    }
    let report = Logged { entries: lines };
    Ok(Plan { change, report })
}

#[derive(Debug, Serialize)]
pub struct Tasks {
    /// The open one, and then the latest first.
    pub tasks: Vec<Listed>,
    /// Filed tasks that cannot be read.
    pub unreadable: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Listed {
    pub title: String,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// `open`, `done`, `unverified` or `abandoned`.
    pub state: String,
    pub phase: Option<String>,
    pub started: Option<String>,
    pub closed: Option<String>,
    pub file: String,
}

pub fn list(workspace: &Workspace) -> Result<Tasks> {
    let listed = |task: Task, file: String, usual: &str| {
        let state = task.outcome.as_deref().and_then(|it| it.split(':').next());
        Listed {
            state: state.unwrap_or(usual).to_owned(),
            phase: task.phase().map(|phase| phase.name.clone()),
            title: task.title,
            kind: task.kind,
            started: task.started,
            closed: task.closed,
            file,
        }
    };
    let open = Task::load(workspace)?.map(|task| listed(task, PLAN.to_owned(), "open"));
    let (mut tasks, mut unreadable) = (Vec::from_iter(open), Vec::new());
    let filed = Workbook::at(workspace.workbook()).files_in(FOLDER);
    for file in filed.iter().rev() {
        let text = read_text(file).ok().flatten();
        match text.and_then(|text| Task::parse(&text)) {
            Some(task) => tasks.push(listed(task, workspace.show(file), "done")),
            None => unreadable.push(workspace.show(file)),
        }
    }
    Ok(Tasks { tasks, unreadable })
}
