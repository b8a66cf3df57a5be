//! The commands that change one card: `add`, `edit`, `move`, `pause`, `resume` and `drop`.
//!
//! `cli` and the MCP server call this.

mod add;
mod edit;
mod gating;
mod pause;
mod relocate;
mod wording;

use anyhow::Result;
use serde::Serialize;

pub use add::{Addition, add};
pub use edit::{Edit, differences, edit, edit_as_text, text_of};
pub use pause::{drop_card, pause, resume};
pub use relocate::relocate;
pub use wording::Wording;

use crate::agent::claude::settings::LoadingOptions;
use crate::card::{Id, Scope};
use crate::change::Plan;
use crate::failure::Failure;
use crate::features::proof::Proof;
use crate::rules::cards::{CardStatusReader, LiveCard, Summary};
use crate::rules::placement::{Placement, Planner};
use crate::text::name_of;

/// What became of a card.
#[derive(Debug, Serialize)]
pub struct Outcome {
    pub id: Id,
    pub scope: Scope,
    #[serde(rename = "deed")]
    pub operation: CardOperation,
    /// As the change leaves it, or as it was when it was dropped.
    pub card: Summary,
    pub notes: Vec<Note>,
    /// Of its gates, if they or its examples are new.
    pub proof: Option<Proof>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CardOperation {
    Add,
    Edit,
    Move,
    Pause,
    Resume,
    Drop,
    /// It is already as it was asked to be.
    Nothing,
}

/// Something that the user should know before saying yes.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Note {
    ScopeChosen {
        reason: String,
    },
    Budget {
        used: usize,
        cap: usize,
    },
    Replaces {
        id: Id,
        name: String,
    },
    /// A card's id or a `file:line`, and its words.
    Repeats {
        other: String,
        text: String,
    },
    Conflicts {
        other: String,
        text: String,
    },
    NewId {
        former: Id,
    },
    /// Gates that its words stand for, and that it does not have.
    Gateable {
        gates: Vec<String>,
    },
    LapsesReset,
    ForSession,
    /// Claude Code does not read the file that the card goes to.
    NotLoaded {
        pattern: String,
    },
}

/// Where the user has asked for a card to go.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct PlacementRequest {
    /// Where the card applies
    #[arg(long, visible_alias = "to", ignore_case = true)]
    pub scope: Option<Scope>,
    /// The files of a path card. May be repeated
    #[arg(long, alias = "path", value_name = "GLOB")]
    pub paths: Vec<String>,
    /// Keep the card out of the context: its gate runs, and it counts towards no cap
    #[arg(long)]
    pub gate_only: bool,
    /// Retire this card to make room
    #[arg(long, value_name = "ID")]
    pub replace: Option<String>,
}

impl PlacementRequest {
    /// `None` if it names no scope. Path scope may lack its paths.
    fn placement(&self, planner: &Planner<'_>) -> Result<Option<Placement>> {
        match self.scope {
            _ if self.paths.is_empty() => Ok(self.scope.map(Placement::at)),
            None | Some(Scope::Path) => {
                Placement::for_paths(planner.workspace, &self.paths).map(Some)
            }
            Some(scope) => {
                let message =
                    format!("`--paths` makes a path card, so it cannot go with {scope} scope");
                Err(Failure::invalid(message).into())
            }
        }
    }
}

/// Retires the card that another takes the place of.
fn replace(planner: &mut Planner<'_>, old: &LiveCard, by: &str) -> Result<Note> {
    planner.retire(old, &format!("replaced by \"{by}\""))?;
    Ok(Note::Replaces {
        id: old.id.clone(),
        name: old.name.clone(),
    })
}

/// What there is to say of the place that a card has been put in.
fn notes_on_place(planner: &Planner<'_>, card: &LiveCard) -> Vec<Note> {
    if card.gate_only {
        return Vec::new();
    }
    let budget = planner.cards().budget(card.scope, &card.file);
    let options = LoadingOptions::read(planner.workspace.root(), &planner.workspace.env);
    let excluded = options.excludes(&card.file).map(|pattern| Note::NotLoaded {
        pattern: pattern.to_owned(),
    });
    [Note::Budget {
        used: budget.used,
        cap: budget.cap,
    }]
    .into_iter()
    .chain(excluded)
    .collect()
}

fn finish(
    planner: Planner<'_>,
    operation: CardOperation,
    card: &LiveCard,
    notes: Vec<Note>,
) -> Plan<Outcome> {
    let outcome = Outcome {
        id: card.id.clone(),
        scope: card.scope,
        operation,
        card: CardStatusReader::of(planner.workspace).summary(card),
        notes,
        proof: None,
    };
    planner.finish(format!("{} {}", name_of(operation), card.id), outcome)
}
