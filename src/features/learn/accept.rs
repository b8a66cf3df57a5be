//! What a yes or a no to a candidate writes.

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use super::candidate::{Candidate, Lesson, Status};
use super::digest::ActionKind;
use super::routines::Routine;
use super::{decisions, wording};
use crate::agent::claude::settings::Settings;
use crate::card::{Card, Scope};
use crate::change::{Change, Plan};
use crate::failure::Failure;
use crate::gate::Gate;
use crate::rules::cards::{self, CardStatusReader};
use crate::rules::gates::LiveGate;
use crate::rules::placement::{Placement, Planner};
use crate::sessions::backtest;
use crate::sessions::select::Selection;
use crate::store::Workspace;
use crate::store::notes::{self, NoteKind, NoteScope};
use crate::text;

const NOTED_EVIDENCE: usize = 3;

#[derive(Debug, Serialize)]
pub struct Answered {
    pub candidate: String,
    pub title: String,
    #[serde(flatten)]
    pub made: Made,
}

#[derive(Debug, Serialize)]
#[serde(tag = "made", rename_all = "lowercase")]
pub enum Made {
    Card {
        id: String,
        card: Box<cards::Summary>,
        backtest: Vec<backtest::Summary>,
        /// Whether the hook is registered.
        armed: bool,
    },
    Skill {
        name: String,
        file: String,
    },
    Note {
        name: String,
        file: String,
    },
    Nothing,
}

/// A card that is yet to be placed, and how its gates would have done.
pub struct Draft {
    card: Card,
    backtest: Vec<backtest::Summary>,
}

impl Answered {
    fn new(candidate: &Candidate, made: Made) -> Self {
        Self {
            candidate: candidate.id.clone(),
            title: candidate.title.clone(),
            made,
        }
    }
}

pub fn require_unaccepted(candidate: &Candidate) -> Result<(), Failure> {
    if candidate.status != Status::Accepted {
        return Ok(());
    }
    let failure = Failure::refused(format!("{} has been accepted already", candidate.id));
    Err(failure.next(format!("habits learn show {}", candidate.id)))
}

/// Drafts the gates, unless they are given, and backtests them. That takes a while, and no lock.
pub fn draft(
    workspace: &Workspace,
    candidate: &Candidate,
    gates: Option<Vec<Gate>>,
    selection: &Selection,
) -> Result<Draft> {
    let (mut card, drafted) = wording::card(candidate);
    let gates = gates.unwrap_or(drafted);
    card.set_gates(gates.iter().map(ToString::to_string));
    card.source = Some("learned".to_owned());
    let live: Vec<LiveGate> = gates.into_iter().map(LiveGate::alone).collect();
    Ok(Draft {
        card,
        backtest: backtest::trial(workspace, &live, selection)?,
    })
}

pub fn as_card(
    workspace: &Workspace,
    candidate: &Candidate,
    draft: Draft,
    replace: Option<&str>,
) -> Result<Plan<Answered>> {
    let mut planner = Planner::new(workspace);
    if let Some(id) = replace {
        let old = planner.find(id)?;
        planner.retire(&old, &format!("replaced by {}", draft.card.name))?;
    }
    let live = planner.add(draft.card, &Placement::at(candidate.scope))?;
    let id = live.id.to_string();
    decisions::record(workspace, &mut planner.change, candidate, Some(&id))?;
    let made = Made::Card {
        id,
        card: Box::new(CardStatusReader::of(workspace).summary(&live)),
        backtest: draft.backtest,
        armed: Settings::read(workspace.root(), &workspace.env).is_armed(),
    };
    Ok(planner.finish(
        format!("learn accept {}", candidate.id),
        Answered::new(candidate, made),
    ))
}

pub fn as_skill(
    workspace: &Workspace,
    candidate: &Candidate,
    routine: &Routine,
    name: Option<&str>,
) -> Result<Plan<Answered>> {
    let last_words = routine
        .steps
        .iter()
        .filter_map(|step| step.name.rsplit([' ', '/']).next());
    let name =
        text::slug(&name.map_or_else(|| last_words.collect::<Vec<_>>().join(" "), str::to_owned));
    let rename = format!("habits learn accept {} --name NAME", candidate.id);
    if name.is_empty() {
        return Err(
            Failure::invalid("the skill's name needs a letter or a digit")
                .next(rename)
                .into(),
        );
    }
    let users = workspace
        .env
        .claude_dir
        .clone()
        .filter(|_| candidate.scope == Scope::System);
    let folder = users.unwrap_or_else(|| workspace.agent_folder());
    let file = folder.join("skills").join(&name).join("SKILL.md");
    let mut change = Change::new(format!("learn accept {}", candidate.id));
    if change.read(&file)?.is_some() {
        return Err(Failure::refused("there is a skill of that name")
            .in_file(file)
            .next(rename)
            .into());
    }
    change.write(&file, &skill(&name, candidate, routine)?)?;
    decisions::record(workspace, &mut change, candidate, Some(&format!("/{name}")))?;
    let made = Made::Skill {
        name,
        file: workspace.show(&file),
    };
    Ok(Plan {
        change,
        report: Answered::new(candidate, made),
    })
}

fn skill(name: &str, candidate: &Candidate, routine: &Routine) -> Result<String> {
    let description = format!(
        "Runs these steps in order: {}. Use {}.",
        candidate.title,
        wording::trigger(&wording::card(candidate).0)
    );
    // A JSON string is a YAML one too.
    let mut skill = format!(
        "---\nname: {name}\ndescription: {}\n---\n\n",
        serde_json::to_string(&description)?
    );
    skill.push_str("Take these steps in order, with the arguments that the task needs. If one fails, fix the cause before going on.\n\n");
    for (at, step) in routine.steps.iter().enumerate() {
        let (verb, object) = match step.kind {
            ActionKind::Command => ("Run", step.text.as_str()),
            ActionKind::Edit => ("Edit", step.name.trim_start_matches("Edit ")),
            ActionKind::Tool => ("Use", step.name.as_str()),
        };
        // Claude Code runs a command that is written !`so` in a skill.
        writeln!(
            skill,
            "{}. {verb} `{}`.",
            at + 1,
            object.replace('`', "'").trim_end_matches('!')
        )?;
    }
    Ok(skill)
}

/// A note costs no context and no place in a budget, and `recall` finds it.
pub fn as_note(workspace: &Workspace, candidate: &Candidate) -> Result<Plan<Answered>> {
    let mut body = format!(
        "Seen {}, most recently:\n\n",
        text::count(candidate.occurrences, "time")
    );
    for evidence in candidate.evidence.iter().take(NOTED_EVIDENCE) {
        writeln!(body, "    {}", evidence.text)?;
    }
    let kind = match &candidate.lesson {
        Lesson::Wordings(_) => NoteKind::Preference,
        Lesson::Routine(_) => NoteKind::Pattern,
        Lesson::Fix { error, .. } => {
            writeln!(body, "\nThe error:\n\n    {error}")?;
            NoteKind::Lesson
        }
    };
    let draft = notes::Draft {
        title: candidate.title.clone(),
        body,
        kind,
        tags: vec!["learned".to_owned()],
        folder: None,
        scope: if candidate.scope == Scope::System {
            NoteScope::User
        } else {
            NoteScope::Project
        },
    };
    let mut change = Change::new(format!("learn accept {}", candidate.id));
    let note = notes::add(workspace, &mut change, &draft)?;
    decisions::record(workspace, &mut change, candidate, Some(&note.name))?;
    let made = Made::Note {
        file: workspace.show(&note.file),
        name: note.name,
    };
    Ok(Plan {
        change,
        report: Answered::new(candidate, made),
    })
}

pub fn reject(workspace: &Workspace, candidate: &Candidate) -> Result<Plan<Answered>> {
    let mut change = Change::new(format!("learn reject {}", candidate.id));
    if candidate.status != Status::Rejected {
        decisions::record(workspace, &mut change, candidate, None)?;
    }
    Ok(Plan {
        change,
        report: Answered::new(candidate, Made::Nothing),
    })
}

impl Candidate {
    /// Puts the user's own wording of a correction or a fix in place of the mined one.
    pub fn reword(&mut self, rule: &str) {
        self.lesson = Lesson::Wordings(vec![text::one_line(&text::mask(rule))]);
    }
}
