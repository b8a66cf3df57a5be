//! The repair ladder: a lapse is recorded as a case, and answered with a change to the card and
//! never with louder words.
//!
//! `habits lapse` calls this.

mod advice;
mod incident;

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

pub use advice::{Advice, MissCause};

use crate::card::{Case, CaseSource, CaseVerdict, LAST_RUNG, Stakes, Status};
use crate::change::Plan;
use crate::failure::Failure;
use crate::rules::cards::LiveCard;
use crate::rules::placement::Planner;
use crate::store::Workspace;
use crate::text;
use advice::Advisor;
use incident::Incident;

const LONGEST_TITLE: usize = 72;

#[derive(Debug, clap::Args)]
pub struct Lapse {
    /// The card
    pub id: String,
    /// What the agent did
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub what: String,
    /// What it should have done [default: the card's action]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub should: Option<String>,
    /// A file that it happened in; repeat for several
    #[arg(long = "file", value_name = "PATH")]
    pub files: Vec<PathBuf>,
    /// The session that it happened in [default: the project's latest]
    #[arg(long, value_name = "FILE")]
    pub transcript: Option<PathBuf>,
    /// How it came to light
    #[arg(long, value_enum, default_value_t)]
    pub source: CaseSource,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rung {
    Sharpen,
    Place,
    Escalate,
}

#[derive(Debug, Serialize)]
pub struct Lapsed {
    pub id: String,
    pub name: String,
    pub what: String,
    pub case: String,
    pub lapses: u32,
    pub status: Status,
    pub rung: Rung,
    pub critical: bool,
    /// The ladder is used up: `lint` fails until the card is enforced or dropped.
    pub exhausted: bool,
    pub advice: Advice,
    pub next: Vec<String>,
}

pub fn lapse(workspace: &Workspace, lapse: &Lapse) -> Result<Plan<Lapsed>> {
    let what = text::mask(&text::plain(lapse.what.trim())).into_owned();
    if what.is_empty() {
        return Err(Failure::invalid("--what is empty: say what the agent did").into());
    }
    let transcript = lapse
        .transcript
        .as_ref()
        .map(|file| workspace.resolve(file));
    if let Some(missing) = transcript.as_ref().filter(|file| !file.is_file()) {
        return Err(Failure::invalid("there is no such transcript")
            .in_file(missing)
            .into());
    }
    let mut planner = Planner::new(workspace);
    let old = planner.find(&lapse.id)?;
    let lapses = old.lapses.unwrap_or(0).saturating_add(1);
    let rung = rung(&old, lapses);
    let incident = Incident::of(workspace, &old, &what, &lapse.files, transcript);
    let advisor = Advisor {
        workspace,
        card: &old,
        incident: &incident,
    };
    let (advice, next) = match rung {
        Rung::Sharpen => advisor.sharpen(),
        Rung::Place => advisor.place(),
        Rung::Escalate if old.is_enforced() => advisor.hole()?,
        Rung::Escalate => advisor.escalate(lapses)?,
    };

    let line = text::one_line(&what);
    let should = lapse.should.as_deref().unwrap_or(&old.action.text);
    // Two branches that both raised the card's count would conflict, or lose one of the two.
    let tag = planner
        .may_be_merged(&old.workbook)
        .then(|| planner.unique_tag());
    let case = Case {
        title: text::clip(line.trim_end_matches('.'), LONGEST_TITLE).into_owned(),
        habit: Some(old.id.clone()),
        lapse_of: tag.is_some().then(|| old.name.clone()),
        verdict: CaseVerdict::Fail,
        source: lapse.source,
        what_happened: what.clone(),
        evidence: incident.evidence(),
        worked_pair: format!(
            "- Done: {line}\n- Should have been: {}",
            text::one_line(should)
        ),
        outcome: outcome(&old, lapses, rung),
        ..Case::default()
    };
    let filed = old
        .workbook
        .add_case(&mut planner.change, planner.today, case, tag.as_deref())?;
    let mut card = old.card.clone();
    (card.lapses, card.last_lapse) = (Some(lapses), Some(planner.today));
    card.cases.push(filed.case.id.clone());
    if !card.is_enforced() {
        card.status = Status::Probation;
    }
    if tag.is_none() {
        planner.update(&old, &card)?;
    }
    planner.log(&old, &format!("lapse {}: {line}", old.id))?;
    let report = Lapsed {
        id: card.id.to_string(),
        name: card.name.clone(),
        what,
        case: filed.case.id,
        lapses,
        status: card.status,
        rung,
        critical: card.stakes == Stakes::Critical,
        exhausted: card.is_exhausted(),
        advice,
        next,
    };
    Ok(planner.finish(format!("lapse {}", card.id), report))
}

fn rung(card: &LiveCard, lapses: u32) -> Rung {
    match lapses {
        _ if card.stakes == Stakes::Critical || card.is_enforced() => Rung::Escalate,
        LAST_RUNG.. => Rung::Escalate,
        2 => Rung::Place,
        _ => Rung::Sharpen,
    }
}

fn outcome(card: &LiveCard, lapses: u32, rung: Rung) -> String {
    let repair = match rung {
        Rung::Sharpen => "sharpen the trigger",
        Rung::Place => "place the card where it is needed",
        Rung::Escalate if card.is_enforced() => "close the hole in the gate",
        Rung::Escalate => "enforce the card, or drop it",
    };
    format!("Lapse {lapses}: {repair}.")
}
