//! What a yes or a no to a candidate writes.

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use super::candidate::{Candidate, Lesson, Status};
use super::digest::ActionKind;
use super::routines::Routine;
use super::{decisions, wording};
use crate::agent::claude::settings::Settings;
use crate::card::{Card, CaseSource, Scope};
use crate::change::{Change, Plan};
use crate::failure::Failure;
use crate::features::lapse::{self, Lapse, Lapsed};
use crate::features::proof::{self, Author, Proof, Prover};
use crate::gate::Gate;
use crate::rules::cards::{self, CardStatusReader};
use crate::rules::placement::{Placement, Planner};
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
        /// If it refuses the drafted gates, the card has none.
        #[serde(flatten)]
        proof: Box<Proof>,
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

/// What a yes came to. Each kind has its own keys in JSON.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Accepted {
    Answered(Answered),
    Lapsed(Box<Lapsed>),
}

/// What the user said with their yes.
#[derive(Debug, clap::Args)]
pub struct AcceptRequest {
    /// The rule in your own words
    #[arg(long, value_name = "TEXT")]
    pub rule: Option<String>,
    /// A gate in place of the drafted ones; repeat for several
    #[arg(long = "gate", value_name = "LINE")]
    pub gates: Vec<String>,
    /// Put no gate on the card
    #[arg(long, conflicts_with = "gates")]
    pub no_gates: bool,
    /// Where it goes [default: system if it was seen in two projects]
    #[arg(long, value_parser = Scope::wide())]
    pub scope: Option<Scope>,
    /// Retire this card to make room
    #[arg(long, value_name = "ID")]
    pub replace: Option<String>,
    /// Keep it as a note, in place of a card or a skill
    #[arg(long, conflicts_with_all = ["rule", "gates", "replace", "name"])]
    pub note: bool,
    /// The name of a routine's skill
    #[arg(long)]
    pub name: Option<String>,
}

/// What a candidate is to become, with the slow work done, so that no lock is held for that.
pub enum Acceptance {
    Card(Box<Draft>),
    /// Of the card with this id.
    Lapse(String),
    Note,
    Skill(Box<Routine>, Option<String>),
}

/// A card that is yet to be placed, and the proof of its gates.
pub struct Draft {
    card: Card,
    proof: Proof,
    replace: Option<String>,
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

pub fn prepare(
    workspace: &Workspace,
    candidate: &mut Candidate,
    request: AcceptRequest,
    selection: &Selection,
) -> Result<Acceptance> {
    if candidate.status == Status::Accepted {
        let failure = Failure::refused(format!("{} has been accepted already", candidate.id));
        return Err(failure
            .next(format!("habits learn show {}", candidate.id))
            .into());
    }
    candidate.scope = request.scope.unwrap_or(candidate.scope);
    let is_for_card =
        request.rule.is_some() || !request.gates.is_empty() || request.replace.is_some();
    let said_by = candidate.said_by.as_ref().and_then(|rule| rule.id.clone());
    match (&candidate.lesson, said_by) {
        _ if request.note => Ok(Acceptance::Note),
        (Lesson::Routine(_), _) if is_for_card => Err(Failure::invalid(
            "a routine becomes a skill, which takes no --rule, --gate or --replace",
        )
        .into()),
        (Lesson::Routine(routine), _) => {
            Ok(Acceptance::Skill(routine.clone().into(), request.name))
        }
        (_, Some(card)) if !is_for_card => Ok(Acceptance::Lapse(card)),
        _ => Ok(Acceptance::Card(
            draft(workspace, candidate, request, selection)?.into(),
        )),
    }
}

impl Acceptance {
    pub fn plan(self, workspace: &Workspace, candidate: &Candidate) -> Result<Plan<Accepted>> {
        let Plan { change, report } = match self {
            Self::Lapse(card) => return as_lapse(workspace, candidate, &card),
            Self::Card(draft) => as_card(workspace, candidate, *draft),
            Self::Note => as_note(workspace, candidate),
            Self::Skill(routine, name) => as_skill(workspace, candidate, &routine, name.as_deref()),
        }?;
        let report = Accepted::Answered(report);
        Ok(Plan { change, report })
    }
}

/// Drafts the gates, unless they are given, and proves them.
fn draft(
    workspace: &Workspace,
    candidate: &mut Candidate,
    request: AcceptRequest,
    selection: &Selection,
) -> Result<Draft> {
    match request.rule.as_deref().map(str::trim) {
        Some("") => {
            return Err(Failure::invalid("--rule is empty: say what the agent should do").into());
        }
        Some(rule) => candidate.lesson = Lesson::Wordings(vec![text::one_line(&text::mask(rule))]),
        None => {}
    }
    let (card, mut gates) = wording::card(candidate);
    let mut author = Author::Machine;
    if request.no_gates || !request.gates.is_empty() {
        let parse = |line: &String| Gate::parse_and_validate(line).map_err(|error| error.failure());
        gates = request.gates.iter().map(parse).collect::<Result<_, _>>()?;
        author = Author::User;
    }
    let draft = proof::Draft {
        scope: candidate.scope,
        ..proof::Draft::for_card(&card, gates, author)
    };
    let proof = Prover::new(workspace).prove(&draft, selection)?;
    Ok(Draft {
        card: wording::learned(card, &proof),
        proof,
        replace: request.replace,
    })
}

fn as_lapse(workspace: &Workspace, candidate: &Candidate, card: &str) -> Result<Plan<Accepted>> {
    let latest = candidate.evidence.first();
    let lapse = Lapse {
        id: card.to_owned(),
        what: latest.map_or(&candidate.title, |it| &it.text).clone(),
        should: None,
        files: Vec::new(),
        transcript: latest.map(|it| it.file.clone()),
        source: CaseSource::Observed,
    };
    let Plan { mut change, report } = lapse::lapse(workspace, &lapse)?;
    decisions::record(workspace, &mut change, candidate, Some(card))?;
    let report = Accepted::Lapsed(report.into());
    Ok(Plan { change, report })
}

fn as_card(workspace: &Workspace, candidate: &Candidate, draft: Draft) -> Result<Plan<Answered>> {
    let mut planner = Planner::new(workspace);
    if let Some(id) = &draft.replace {
        let old = planner.find(id)?;
        planner.retire(&old, &format!("replaced by {}", draft.card.name))?;
    }
    let live = planner.add(draft.card, &Placement::at(candidate.scope))?;
    let id = live.id.to_string();
    decisions::record(workspace, &mut planner.change, candidate, Some(&id))?;
    let made = Made::Card {
        id,
        card: Box::new(CardStatusReader::of(workspace).summary(&live)),
        proof: draft.proof.into(),
        armed: Settings::read(workspace.root(), &workspace.env).is_armed(),
    };
    Ok(planner.finish(
        format!("learn accept {}", candidate.id),
        Answered::new(candidate, made),
    ))
}

fn as_skill(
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
fn as_note(workspace: &Workspace, candidate: &Candidate) -> Result<Plan<Answered>> {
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
