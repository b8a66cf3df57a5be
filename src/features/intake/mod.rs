//! Takes in several cards at once, for `setup` and `import`: leaves out those that are covered, and
//! keeps to the budget.

mod selection;
mod sift;

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

pub use selection::Selection;

use self::selection::naming;
use self::sift::sift;
use crate::card::{Card, Scope};
use crate::failure::Failure;
use crate::rules::cards::{BudgetUse, LiveCard};
use crate::rules::existing::Rule;
use crate::rules::placement::{Placement, Planner};
use crate::text;

#[derive(Debug, Clone)]
pub struct Candidate {
    pub card: Card,
    pub placement: Placement,
    pub identity: Identity,
    /// The file, as it is shown, and the line that it was read from.
    pub origin: (PathBuf, usize),
}

/// What makes another rule the same as a candidate.
#[derive(Debug, Clone)]
pub enum Identity {
    Words,
    /// Its gates alone: its words were made from them.
    Gates,
    /// Its name, its words, or any of these other ways to say it.
    Starter(Vec<String>),
}

#[derive(Debug, Default, Serialize)]
pub struct Intake {
    pub added: Vec<Added>,
    pub skipped: Vec<Skipped>,
    /// The ids of the cards that made room.
    pub replaced: Vec<String>,
    pub budgets: Vec<BudgetUse>,
}

#[derive(Debug, Serialize)]
pub struct Added {
    pub id: String,
    pub name: String,
    pub scope: Scope,
    pub gates: Vec<String>,
    pub gate_only: bool,
}

#[derive(Debug, Serialize)]
pub struct Skipped {
    pub name: String,
    pub reason: Reason,
    /// The rule that covers or contradicts it.
    pub by: Option<Rule>,
    /// Its gates that no card has, and that are lost with it.
    pub gates: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Covered,
    Contradicted,
    Retired,
    NoRoom,
}

pub fn take_in(
    planner: &mut Planner,
    candidates: Vec<Candidate>,
    selection: &Selection,
) -> Result<Intake> {
    take_chosen(planner, selection.choose(candidates)?, selection)
}

/// For candidates that [`Selection::choose`] has given.
pub fn take_chosen(
    planner: &mut Planner,
    candidates: Vec<Candidate>,
    selection: &Selection,
) -> Result<Intake> {
    let mut intake = Intake::default();
    let leaving = selection
        .replace
        .iter()
        .map(|id| planner.find(id))
        .collect::<Result<Vec<_>>>()?;
    let wanted = if selection.force {
        candidates
    } else {
        sift(planner, candidates, &leaving, &mut intake.skipped)
    };
    if wanted.is_empty() {
        return Ok(intake);
    }
    let successors = text::list(
        wanted.iter().take(3).map(|candidate| &candidate.card.name),
        "and",
    );
    for card in &leaving {
        planner.retire(card, &format!("replaced, to make room for {successors}"))?;
        intake.replaced.push(card.id.to_string());
    }
    if !selection.fit {
        require_room(planner, &wanted)?;
    }
    let mut placements = Vec::new();
    for Candidate {
        card, placement, ..
    } in wanted
    {
        if planner.room(&placement)? == 0 {
            intake
                .skipped
                .push(Skipped::of(&card, Reason::NoRoom, None, &[]));
            continue;
        }
        intake
            .added
            .push(Added::of(&planner.add(card, &placement)?));
        if !placements.contains(&placement) {
            placements.push(placement);
        }
    }
    for placement in &placements {
        let budget = planner.budget(placement)?;
        (intake.budgets).extend(budget.map(|it| it.shown(planner.workspace)));
    }
    Ok(intake)
}

/// Asked before any card is added, so that a refusal names only cards that exist.
fn require_room(planner: &mut Planner, wanted: &[Candidate]) -> Result<()> {
    let mut asked = Vec::new();
    for Candidate { placement, .. } in wanted {
        if asked.contains(&placement) {
            continue;
        }
        asked.push(placement);
        let group: Vec<_> = wanted
            .iter()
            .filter(|other| other.placement == *placement)
            .collect();
        let Some(budget) = planner
            .budget(placement)?
            .filter(|budget| budget.room() < group.len())
        else {
            continue;
        };
        let most_gated = group
            .iter()
            .max_by_key(|candidate| candidate.card.gates.len())
            .unwrap_or(&group[0]);
        let full = planner.full(&budget, &most_gated.card);
        let message = format!(
            "the {} budget has room for {} of its {}, and this would add {}",
            budget.scope,
            budget.room(),
            text::count(budget.cap, "card"),
            group.len()
        );
        let mut failure = naming(
            Failure::refused(message).in_file(&budget.file),
            group.into_iter(),
        );
        failure.details.extend(full.details);
        failure.next = full.next;
        failure = failure.next("the same command with --only NAME or --skip NAME");
        if budget.room() > 0 {
            failure = failure.next("the same command with --fit");
        }
        return Err(failure.into());
    }
    Ok(())
}

impl Added {
    fn of(live: &LiveCard) -> Self {
        Self {
            id: live.id.to_string(),
            name: live.name.clone(),
            scope: live.scope,
            gates: live.gates.iter().map(|gate| gate.text.clone()).collect(),
            gate_only: live.gate_only,
        }
    }
}

impl Skipped {
    pub fn of(card: &Card, reason: Reason, by: Option<Rule>, live: &[&LiveCard]) -> Self {
        let lost = card
            .gates
            .iter()
            .filter(|gate| live.iter().all(|other| !other.gates.contains(gate)));
        Self {
            name: card.name.clone(),
            reason,
            by,
            gates: lost.map(|gate| gate.text.clone()).collect(),
        }
    }
}
