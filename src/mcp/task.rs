//! The task tool. It has no way to change an open task's plan, or to close one unverified.

use anyhow::Result;
use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fence;
use super::tool::{Tool, needed, record, shown};
use crate::failure::Failure;
use crate::features::task::{self, Answers, Closing, Kind, Reflection, TaskEntry, TaskRequest};
use crate::store::{self, Workspace};

/// Today's task: a plan in phases, which the hook enforces. `next` and `done` need evidence.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Task {
    action: Action,
    /// start
    title: Option<String>,
    /// start: the end state
    goal: Option<String>,
    /// start: feature, refactor, bugfix or chore
    #[serde(rename = "type")]
    kind: Option<String>,
    /// start: globs that it will change
    will: Vec<String>,
    /// start: globs that it must not change
    wont: Vec<String>,
    /// start: test, build, lint, typecheck or commands that must pass
    verify: Vec<String>,
    /// next: KEY=TEXT for each item that asks for words
    evidence: Vec<String>,
    /// next: why the phase is passed over
    skip: Option<String>,
    /// log
    decision: Option<String>,
    /// log
    finding: Option<String>,
    /// log
    blocker: Option<String>,
    /// done
    reflection: Option<Reflected>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    #[default]
    Show,
    Start,
    Next,
    Log,
    List,
    Goal,
    Done,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Reflected {
    worked: Option<String>,
    failed: Option<String>,
    differently: Option<String>,
    /// A rule to add
    rule: Option<String>,
    /// Up to three next moves
    next: Vec<String>,
}

impl Tool for Task {
    const NAME: &'static str = "task";
    const WRITES: bool = true;

    fn call(self, workspace: &Workspace) -> Result<String> {
        fence::admit(workspace, &store::task::Task::file(workspace))?;
        match self.action {
            Action::Show => Ok(shown(&task::status(workspace)?)),
            Action::List => Ok(shown(&task::list(workspace)?)),
            Action::Goal => Ok(shown(&task::goal(workspace)?)),
            Action::Start => record(workspace, || task::start(workspace, &self.request()?)),
            Action::Log => record(workspace, || task::log(workspace, &self.entries()?)),
            Action::Next => {
                let Self { evidence, skip, .. } = self;
                record(workspace, || {
                    task::next(workspace, &Answers { evidence, skip })
                })
            }
            Action::Done => {
                let reflection = self.reflection.unwrap_or_default().into();
                record(workspace, || {
                    task::done(workspace, &Closing::Verified, &reflection)
                })
            }
        }
    }
}

impl Task {
    fn request(self) -> Result<TaskRequest, Failure> {
        let kind = self
            .kind
            .map(|kind| Kind::from_str(&kind, true))
            .transpose();
        let unknown = |_| Failure::invalid("`type` is feature, refactor, bugfix or chore");
        Ok(TaskRequest {
            title: needed(self.title, "title")?,
            goal: self.goal,
            kind: kind.map_err(unknown)?.unwrap_or_default(),
            will: self.will,
            wont: self.wont,
            verify: self.verify,
        })
    }

    fn entries(self) -> Result<Vec<TaskEntry>, Failure> {
        let entries = [
            self.decision.map(TaskEntry::Decision),
            self.finding.map(TaskEntry::Finding),
            self.blocker.map(TaskEntry::Blocker),
        ];
        let entries: Vec<_> = entries.into_iter().flatten().collect();
        if entries.is_empty() {
            return Err(Failure::invalid(
                "this action needs `decision`, `finding` or `blocker`",
            ));
        }
        Ok(entries)
    }
}

impl From<Reflected> for Reflection {
    fn from(given: Reflected) -> Self {
        Self {
            worked: given.worked,
            failed: given.failed,
            differently: given.differently,
            rule: given.rule,
            moves: given.next,
        }
    }
}
