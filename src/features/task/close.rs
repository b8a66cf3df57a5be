//! `habits task done`: the three files become one in the workbook.

use anyhow::Result;
use serde::Serialize;

use super::proof::{Evidence, Proof};
use super::records::{FOLDER, TaskRecord};
use super::{open, said};
use crate::change::{Change, Plan};
use crate::failure::Failure;
use crate::prose::to_card::{self, Shaped};
use crate::store::Workspace;
use crate::store::task::{self, Task};
use crate::store::workbook::Workbook;
use crate::text::{Newline, list, shell_quote};

const MOST_MOVES: usize = 3;

#[derive(Debug, Clone, Default)]
pub enum Closing {
    /// Every phase is ticked and the plan's checks have passed, or it is refused.
    #[default]
    Verified,
    /// Each of these holds the reason. They need the user's approval when an agent asks for them.
    Unverified(String),
    Abandoned(String),
}

#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
pub struct Reflection {
    /// What worked
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub worked: Option<String>,
    /// What failed
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub failed: Option<String>,
    /// What to do differently
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub differently: Option<String>,
    /// A rule to add, which is offered as a card
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub rule: Option<String>,
    /// One of the best next moves. Up to three
    #[arg(long = "next", value_name = "TEXT", allow_hyphen_values = true)]
    pub moves: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Closed {
    pub title: String,
    pub outcome: &'static str,
    pub file: String,
    pub moves: Vec<String>,
    pub rule: Option<String>,
    /// The command that previews the rule as a card.
    pub offer: Option<String>,
}

impl Closing {
    /// Refuses a task that cannot be closed this way.
    pub fn check(&self, workspace: &Workspace) -> Result<()> {
        self.check_task(workspace, &super::load(workspace)?)
    }

    fn check_task(&self, workspace: &Workspace, task: &Task) -> Result<()> {
        if !matches!(self, Self::Verified) {
            return Ok(());
        }
        let mut gaps = Vec::new();
        let left = task.phases.iter().filter(|phase| !phase.done);
        let left = list(left.map(|phase| &phase.name), "and");
        gaps.extend((!left.is_empty()).then(|| format!("phases left: {left}")));
        match Evidence::gather(workspace).verify(task) {
            Proof::Seen(_) => {}
            Proof::Lacking(clause) => gaps.push(format!("not verified: {clause}")),
            Proof::Unknown => gaps.push("not verified: no session shows the checks".to_owned()),
        }
        if gaps.is_empty() {
            return Ok(());
        }
        let failure = Failure {
            details: gaps,
            ..Failure::refused("the task is not finished")
        };
        let failure = failure.next("habits task");
        Err(failure.next("habits task done --unverified 'WHY'").into())
    }
}

impl Reflection {
    fn entries(&self) -> Result<Vec<String>, Failure> {
        if self.moves.len() > MOST_MOVES {
            let message = format!(
                "--next is given {} times: keep the best three",
                self.moves.len()
            );
            return Err(Failure::invalid(message));
        }
        let parts = [
            ("Worked", "--worked", self.worked.as_ref()),
            ("Failed", "--failed", self.failed.as_ref()),
            ("Do differently", "--differently", self.differently.as_ref()),
            ("Rule", "--rule", self.rule.as_ref()),
        ];
        let moves = self.moves.iter().map(|it| ("Next", "--next", Some(it)));
        let given = parts.into_iter().chain(moves);
        given
            .filter_map(|(label, flag, words)| Some((label, said(words?, flag))))
            .map(|(label, words)| Ok(format!("{label}: {}", words?)))
            .collect()
    }
}

pub fn done(
    workspace: &Workspace,
    closing: &Closing,
    reflection: &Reflection,
) -> Result<Plan<Closed>> {
    let mut change = Change::new("task done");
    let (task, mut text) = open(workspace, &mut change)?;
    closing.check_task(workspace, &task)?;
    let entries = reflection.entries()?;
    let (outcome, reason) = match closing {
        Closing::Verified if entries.is_empty() => {
            let failure =
                Failure::invalid("a task is closed with a reflection: give at least one part");
            let command = "habits task done --worked '...' --failed '...' --differently '...' \
                           --rule '...' --next '...'";
            return Err(failure.next(command).into());
        }
        Closing::Verified => ("done", None),
        Closing::Unverified(reason) => ("unverified", Some(said(reason, "the reason")?)),
        Closing::Abandoned(reason) => ("abandoned", Some(said(reason, "the reason")?)),
    };
    let today = workspace.env.today();
    let ending = reason.map_or(outcome.to_owned(), |why| format!("{outcome}: {why}"));
    task::add_field(&mut text, "Closed", &today.to_string());
    task::add_field(&mut text, "Outcome", &ending);
    for entry in &entries {
        task::add_entry(&mut text, "Reflection", entry);
    }
    let mut text = Newline::Lf.apply(&text).to_string();
    for record in TaskRecord::ALL {
        text.extend(take_record(workspace, &mut change, record)?);
    }

    let workbook = Workbook::at(workspace.workbook());
    let (_, file) = workbook.free_name(&change, FOLDER, today, &task.title)?;
    change.write(&file, &text)?;
    change.remove(&Task::file(workspace))?;
    let rule = reflection.rule.as_deref().map(task::as_entry);
    let report = Closed {
        title: task.title,
        outcome,
        file: workspace.show(&file),
        moves: reflection
            .moves
            .iter()
            .map(|it| task::as_entry(it))
            .collect(),
        offer: rule.as_deref().map(offer),
        rule,
    };
    Ok(Plan { change, report })
}

/// Removes a record that is ours, and gives what it held as a section.
fn take_record(
    workspace: &Workspace,
    change: &mut Change,
    record: TaskRecord,
) -> Result<Option<String>> {
    if record.is_foreign(workspace) {
        return Ok(None);
    }
    let file = record.file(workspace);
    let text = change.read(&file)?.unwrap_or_default();
    change.remove(&file)?;
    let text = Newline::Lf.apply(&text);
    let body = text
        .strip_prefix(record.header().trim_end())
        .unwrap_or(&text)
        .trim();
    Ok((!body.is_empty()).then(|| format!("\n## {}\n\n{body}\n", record.title())))
}

fn offer(rule: &str) -> String {
    let words = shell_quote(rule);
    match to_card::shape(rule) {
        Shaped {
            when: Some(_),
            action: Some(_),
            ..
        } if !rule.starts_with('-') => format!("habits add {words}"),
        _ => format!("habits add --when 'I am about to ...' --do={words}"),
    }
}
