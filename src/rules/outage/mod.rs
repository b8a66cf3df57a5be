//! The one list of reasons why a gate that someone wrote is not running.
//!
//! The board, `lint` and `doctor` each show [`all`]. The hook tells the user of the same outages
//! once a session, and takes them in parts, so that a usual call pays only for [`in_cards`].

mod unloaded;

use std::fmt;
use std::path::{Path, PathBuf};

pub use unloaded::{in_unloaded_files, is_placeholder};

use super::cards::{Cards, FileProblem, LiveCard};
use super::gates::{BrokenGate, GateCard, Gates};
use crate::card::ProblemKind;
use crate::gate::{Gate, GateError, RegexBudget};
use crate::project::{self, git};
use crate::store::Workspace;
use crate::store::config::ConfigProblemKind;
use crate::text::{BraceAllowance, count};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outage {
    pub file: PathBuf,
    pub line: usize,
    pub card: Option<String>,
    pub cause: Cause,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    /// Its line does not parse, its regex does not compile, or it is past a limit.
    BrokenGate(GateError),
    /// It parses, and nothing can match it.
    DeadGate { gate: String, why: String },
    /// The card reader's words for a gate that no card got, or for a file that it cannot read.
    Unread(String),
    /// Claude Code passes over the file that holds these many gates.
    Unloaded { gates: usize, why: String },
    /// `claudeMdExcludes` leaves such a file out, perhaps on purpose.
    Excluded { gates: usize, pattern: String },
    /// An import of a file that is not there, and that may have held gates.
    MissingImport(String),
    /// A value in `config.yaml` is ignored.
    Config(String),
    /// The machine has no answer for it: git fails, or a file or folder is past a limit.
    Unanswered(String),
}

impl Cause {
    /// Whether the project's files are surely at fault.
    pub fn is_certain(&self) -> bool {
        !matches!(
            self,
            Self::Excluded { .. } | Self::MissingImport(_) | Self::Unanswered(_)
        )
    }
}

/// Every outage, in paused cards too. This compiles each regex, and may start git.
pub fn all(workspace: &Workspace, cards: &Cards) -> Vec<Outage> {
    let (mut outages, budget) = (Vec::new(), RegexBudget::default());
    let mut needs_git = None;
    for card in cards {
        for written in &card.gates {
            let place = || GateCard::of(card, written.line);
            match Gate::validate_within(&written.text, &budget) {
                Ok(gate) => {
                    outages.extend(dead(&gate).map(|cause| Outage::on(&place(), cause)));
                    if gate.needs_git() && !card.is_paused() {
                        needs_git.get_or_insert_with(place);
                    }
                }
                Err(error) => outages.push(Outage::on(&place(), Cause::BrokenGate(error))),
            }
        }
    }
    outages.extend(
        Gates::first_over_limit(cards)
            .as_ref()
            .and_then(Outage::of_broken),
    );
    outages.extend(in_files(workspace, cards));
    outages.extend(in_unloaded_files(workspace, cards));
    outages.extend(needs_git.and_then(|card| without_git(workspace, &card)));
    outages
}

/// What shows in the cards and gates that are in force, with nothing more read or compiled.
pub fn in_cards(workspace: &Workspace, cards: &Cards, gates: &Gates) -> Vec<Outage> {
    let broken = gates.broken.iter().filter_map(Outage::of_broken);
    let dead = gates
        .iter()
        .filter_map(|live| Some(Outage::on(live.card.as_ref()?, dead(&live.gate)?)));
    broken
        .chain(dead)
        .chain(in_files(workspace, cards))
        .collect()
}

/// Starts git, to see whether it will answer a card's gate.
pub fn without_git(workspace: &Workspace, card: &GateCard) -> Option<Outage> {
    let tree = project::working_tree(workspace.root())?;
    let error = git::run(tree, ["rev-parse", "--git-dir"]).err()?;
    Some(Outage::on(card, Cause::Unanswered(error.to_string())))
}

fn dead(gate: &Gate) -> Option<Cause> {
    let why = gate.never_fires()?;
    let gate = gate.to_string();
    Some(Cause::DeadGate { gate, why })
}

fn in_files(workspace: &Workspace, cards: &Cards) -> Vec<Outage> {
    let costs_a_gate = |found: &&FileProblem| match found.problem.kind {
        ProblemKind::StrayGate | ProblemKind::Unreadable => true,
        // What is left of the `-->` ends up in the last gate.
        ProblemKind::UnclosedComment => cards.iter().any(|card| {
            card.id == found.problem.card && card.file == found.file && !card.gates.is_empty()
        }),
        _ => false,
    };
    let unread = cards
        .problems
        .iter()
        .filter(costs_a_gate)
        .map(|found| Outage {
            card: Some(found.problem.card.to_string()).filter(|id| !id.is_empty()),
            ..Outage::at(
                &found.file,
                found.problem.line,
                Cause::Unread(found.problem.message.clone()),
            )
        });
    let settings = workspace.config_problems.iter();
    let ignored = settings
        .filter(|it| it.kind == ConfigProblemKind::Invalid)
        .map(|it| Outage::at(&it.file, it.line, Cause::Config(it.message.clone())));
    // The cards of one file share their globs.
    let mut scoped: Vec<_> = cards
        .iter()
        .filter(|it| !it.gates.is_empty() && !it.paths().is_empty())
        .collect();
    scoped.dedup_by(|a, b| a.file == b.file && a.trigger == b.trigger);
    let out_of_reach = scoped.into_iter().filter_map(out_of_reach);
    unread.chain(out_of_reach).chain(ignored).collect()
}

/// A path card whose globs Claude Code could never match, or that are past a limit.
fn out_of_reach(card: &LiveCard) -> Option<Outage> {
    let (gate, first) = (card.gates.first()?, card.paths().first()?);
    let is_dead = |glob: &String| ["./", "../", "!"].iter().any(|it| glob.starts_with(it));
    let why = if card.paths().iter().all(is_dead) {
        format!("its card is only for `{first}`, which matches no file")
    } else {
        card.paths().iter().find(|glob| glob.contains('{'))?;
        card.trigger.as_ref()?.first_over_limit()?;
        let limit = BraceAllowance::BYTES >> 10;
        format!(
            "the braces in its card's paths expand past {limit} KiB, and the rest match no file"
        )
    };
    let cause = Cause::DeadGate {
        gate: gate.text.clone(),
        why,
    };
    Some(Outage::on(&GateCard::of(card, gate.line), cause))
}

impl Outage {
    pub fn at(file: &Path, line: usize, cause: Cause) -> Self {
        Self {
            file: file.to_owned(),
            line,
            card: None,
            cause,
        }
    }

    pub fn on(card: &GateCard, cause: Cause) -> Self {
        Self {
            card: Some(card.id.clone()),
            ..Self::at(&card.file, card.line, cause)
        }
    }

    pub fn of_broken(BrokenGate { card, error }: &BrokenGate) -> Option<Self> {
        Some(Self::on(card.as_ref()?, Cause::BrokenGate(error.clone())))
    }

    /// Whether it already says what is wrong at a problem's place.
    pub fn explains(&self, found: &FileProblem) -> bool {
        matches!(&self.cause, Cause::Unread(words) if *words == found.problem.message)
            && (&self.file, self.line) == (&found.file, found.problem.line)
    }
}

/// What follows `FILE:LINE: ` wherever it is shown.
impl fmt::Display for Outage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = self.card.as_deref().unwrap_or_default();
        let held = |gates: &usize| {
            format!(
                "this file holds {} that nothing runs",
                count(*gates, "gate")
            )
        };
        match &self.cause {
            Cause::BrokenGate(error) => write!(f, "{id}: this gate does not run: {error}"),
            Cause::DeadGate { why, .. } => write!(f, "{id}: this gate can never fire: {why}"),
            Cause::Unread(words) | Cause::Config(words) => f.write_str(words),
            Cause::Unloaded { gates, why } => write!(f, "{}: {why}", held(gates)),
            Cause::Excluded { gates, pattern } => {
                write!(
                    f,
                    "{}: `{pattern}` in claudeMdExcludes leaves it out",
                    held(gates)
                )
            }
            Cause::MissingImport(file) => {
                write!(
                    f,
                    "this imports {file}, which is not there, so no gate in it runs"
                )
            }
            Cause::Unanswered(why) => {
                write!(f, "{id}: this gate lets through what it cannot see: {why}")
            }
        }
    }
}
