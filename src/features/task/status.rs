//! Where the task stands, and the step to its next phase.

use anyhow::Result;
use serde::Serialize;

use super::proof::{Evidence, Proof};
use super::records::{self, TaskRecord};
use super::{open, said};
use crate::change::{Change, Plan, read_text};
use crate::failure::Failure;
use crate::rules::gates::Gates;
use crate::store::Workspace;
use crate::store::task::{self, Item, Playbook, Problem, Task, as_entry};
use crate::text::{list, name_of, shell_quote};

#[derive(Debug, Default, Serialize)]
pub struct Status {
    pub task: Option<Task>,
    /// `None` once every phase is ticked.
    pub phase: Option<Current>,
    /// The gates that the plan makes.
    pub gates: Vec<String>,
    /// Files with one of the task's names that are another's, and are left alone.
    pub foreign: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Current {
    pub name: String,
    pub playbook: Vec<String>,
    pub checklist: Vec<Checked>,
    /// The command that moves on, with a blank for each answer in words.
    pub next: String,
}

#[derive(Debug, Serialize)]
pub struct Checked {
    pub key: String,
    pub text: String,
    pub basis: Basis,
    /// The evidence, what is lacking, or the reason for a skip.
    pub detail: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The session shows it.
    Seen,
    /// It was given in words.
    Stated,
    Skipped,
    /// The session would show it, and does not.
    Lacking,
    NeedsWords,
}

impl Basis {
    pub fn is_met(self) -> bool {
        !matches!(self, Self::Lacking | Self::NeedsWords)
    }
}

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Answers {
    /// Answer an item that the session cannot. May be repeated
    #[arg(long, value_name = "KEY=TEXT", allow_hyphen_values = true)]
    pub evidence: Vec<String>,
    /// Pass over what has no evidence, and record why
    #[arg(long, value_name = "REASON", allow_hyphen_values = true)]
    pub skip: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Moved {
    /// The phase that has been left.
    pub finished: String,
    pub evidence: Vec<Checked>,
    #[serde(flatten)]
    pub status: Status,
}

pub fn status(workspace: &Workspace) -> Result<Status> {
    let text = read_text(&Task::file(workspace))?;
    match text.as_deref().and_then(Task::parse) {
        Some(task) => Status::of(workspace, task, &Evidence::gather(workspace)),
        None => Ok(Status {
            foreign: Vec::from_iter(text.map(|_| task::PLAN.to_owned())),
            ..Status::default()
        }),
    }
}

impl Status {
    pub(super) fn of(workspace: &Workspace, mut task: Task, evidence: &Evidence) -> Result<Self> {
        let gates = Gates::default().with_task(Some(&task), workspace);
        task.problems.extend(gates.broken.iter().map(|it| Problem {
            line: it.card.as_ref().map_or(1, |card| card.line),
            message: it.error.to_string(),
        }));
        let foreign = TaskRecord::ALL
            .into_iter()
            .filter(|it| it.is_foreign(workspace));
        Ok(Self {
            phase: Current::of(workspace, &task, evidence)?,
            gates: gates.iter().map(|live| live.gate.to_string()).collect(),
            foreign: foreign
                .map(|it| workspace.show(&it.file(workspace)))
                .collect(),
            task: Some(task),
        })
    }
}

impl Current {
    fn of(workspace: &Workspace, task: &Task, evidence: &Evidence) -> Result<Option<Self>> {
        let Some(phase) = task.phase() else {
            return Ok(None);
        };
        let Playbook { advice, checklist } = Playbook::of(workspace, &phase.name)?;
        let start = task.baseline.commit.as_deref().unwrap_or("HEAD");
        let applies = |item: &Item| item.key != "verify" || !task.verify.is_empty();
        let check = |Item { key, text }| {
            let (basis, detail) = match evidence.of(&key, task) {
                Proof::Seen(clause) => (Basis::Seen, Some(as_entry(&clause))),
                Proof::Lacking(clause) => (Basis::Lacking, Some(as_entry(&clause))),
                Proof::Unknown => (Basis::NeedsWords, None),
            };
            Checked {
                key,
                text,
                basis,
                detail,
            }
        };
        let checklist: Vec<_> = checklist.into_iter().filter(applies).map(check).collect();
        let worded = checklist.iter().filter(|it| it.basis == Basis::NeedsWords);
        let blanks = worded.flat_map(|it| [" --evidence ", &it.key, "='...'"]);
        Ok(Some(Self {
            name: phase.name.clone(),
            playbook: advice
                .iter()
                .map(|it| it.replace("{start}", start))
                .collect(),
            next: std::iter::once("habits task next").chain(blanks).collect(),
            checklist,
        }))
    }

    /// Words never stand in for what the session would show.
    fn answer(&mut self, given: &str) -> Result<(), Failure> {
        let is_key =
            |key: &str| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '-');
        let keyed = given.split_once('=').filter(|(key, _)| is_key(key));
        let keys = list(
            self.checklist.iter().map(|it| format!("`{}`", it.key)),
            "and",
        );
        let mut items = self.checklist.iter_mut();
        let (item, words) = match keyed {
            Some((key, words)) => {
                let unknown =
                    || Failure::invalid(format!("`{key}` is no item here: this phase has {keys}"));
                let item = items.find(|item| item.key.eq_ignore_ascii_case(key));
                (Some(item.ok_or_else(unknown)?), words)
            }
            None => (items.find(|item| item.basis == Basis::NeedsWords), given),
        };
        let words = said(words.trim_start_matches("..."), "the evidence")?;
        let Some(item) = item else {
            let message = format!(
                "no item is left for {}: this phase has {keys}",
                shell_quote(&words)
            );
            return Err(Failure::refused(message).next(&self.next));
        };
        if item.basis == Basis::NeedsWords {
            item.basis = Basis::Stated;
            item.detail = Some(words);
        } else if let Some(detail) = item.detail.as_mut().filter(|_| item.basis.is_met()) {
            detail.extend(["; ", &words]);
        }
        Ok(())
    }

    fn refusal(&self) -> Failure {
        let mut failure = Failure::refused(format!("the {} phase lacks evidence", self.name));
        for item in self.checklist.iter().filter(|item| !item.basis.is_met()) {
            let why = item.detail.as_deref().unwrap_or("give it in words");
            failure = failure
                .detail(format!("{}: {}", item.key, item.text))
                .detail(format!("  {why}"));
        }
        if self.checklist.iter().any(|it| it.basis == Basis::Lacking) {
            failure = failure.detail("Do that in the session, and then ask again.");
        }
        failure
            .next(&self.next)
            .next("habits task next --skip 'WHY'")
    }
}

pub fn next(workspace: &Workspace, answers: &Answers) -> Result<Plan<Moved>> {
    let mut change = Change::new("task next");
    let (task, mut text) = open(workspace, &mut change)?;
    let evidence = Evidence::gather(workspace);
    let Some((phase, mut current)) = task.phase().zip(Current::of(workspace, &task, &evidence)?)
    else {
        let failure = Failure::refused("no phase is left");
        return Err(failure.next("habits task done --worked '...'").into());
    };
    for given in &answers.evidence {
        current.answer(given)?;
    }
    let mut note = None;
    if let Some(reason) = &answers.skip {
        let reason = said(reason, "the reason for the skip")?;
        for item in current.checklist.iter_mut().filter(|it| !it.basis.is_met()) {
            (item.basis, item.detail) = (Basis::Skipped, Some(reason.clone()));
            note = Some(format!("skipped: {reason}"));
        }
    }
    if current.checklist.iter().any(|item| !item.basis.is_met()) {
        return Err(current.refusal().into());
    }

    task::tick(&mut text, phase, note.as_deref());
    change.write(&Task::file(workspace), &text)?;
    for item in &current.checklist {
        let how = name_of(item.basis);
        let detail = item.detail.as_deref().unwrap_or_default();
        let entry = format!("{}, {} ({how}): {detail}", current.name, item.key);
        records::add(workspace, &mut change, TaskRecord::Progress, &entry)?;
    }
    let (task, _) = open(workspace, &mut change)?;
    let report = Moved {
        finished: current.name,
        evidence: current.checklist,
        status: Status::of(workspace, task, &evidence)?,
    };
    Ok(Plan { change, report })
}
