//! A later import of the same file: brings the cards that came from it up to date.

use anyhow::Result;
use serde::Serialize;

use super::origin::{self, Origin};
use super::{IMPORTED, STANDARD_INPUT};
use crate::card::Card;
use crate::features::cards::differences;
use crate::features::intake::{Candidate, Reason, Skipped};
use crate::rules::cards::LiveCard;
use crate::rules::existing::Rule;
use crate::rules::placement::{Placement, Planner};

#[derive(Debug, Default, Serialize)]
pub struct Updates {
    pub updated: Vec<Update>,
    /// Changed in the file and edited here too, and so left as they are.
    pub edited_here: Vec<Update>,
    /// They came from the file, which no longer has them. They stay.
    pub withdrawn: Vec<Withdrawn>,
}

#[derive(Debug, Serialize)]
pub struct Update {
    pub id: String,
    pub name: String,
    /// The parts in which the file's card differs, such as `gates`.
    pub parts: Vec<&'static str>,
}

#[derive(Debug, Serialize)]
pub struct Withdrawn {
    pub id: String,
    pub name: String,
}

/// Says whether the file's version is to replace edits that were made here.
pub type Overrule<'a> = &'a dyn Fn(&Update) -> Result<bool>;

/// The live cards that came from the files of these candidates, and that none of them stands for.
pub fn withdrawn(planner: &Planner, candidates: &[Candidate]) -> Vec<Withdrawn> {
    let files: Vec<_> = candidates
        .iter()
        .filter_map(|it| Origin::of(&it.card))
        .map(|it| it.file)
        .collect();
    let live: Vec<_> = planner.cards().iter().map(|live| &live.card).collect();
    let kept = counterparts(&live, candidates);
    let is_gone = |(index, card): &(usize, &Card)| {
        let is_ours = |it: Origin| it.file != STANDARD_INPUT && files.contains(&it.file);
        Origin::of(card).is_some_and(is_ours) && !kept.contains(&Some(*index))
    };
    let gone = live.iter().copied().enumerate().filter(is_gone);
    gone.map(|(_, card)| Withdrawn {
        id: card.id.to_string(),
        name: card.name.clone(),
    })
    .collect()
}

impl Updates {
    /// Deals with the candidates that were imported before, and gives back the others.
    pub fn take(
        &mut self,
        planner: &mut Planner,
        candidates: Vec<Candidate>,
        overrule: Overrule<'_>,
        skipped: &mut Vec<Skipped>,
    ) -> Result<Vec<Candidate>> {
        let live: Vec<LiveCard> = planner.cards().iter().cloned().collect();
        let places = counterparts(
            &live.iter().map(|it| &it.card).collect::<Vec<_>>(),
            &candidates,
        );
        let mut new = Vec::new();
        for (candidate, place) in candidates.into_iter().zip(places) {
            let Some(old) = place.map(|index| &live[index]) else {
                new.push(candidate);
                continue;
            };
            let paths = old.reach(planner.workspace.root());
            let (here, stamped) = (origin::digest(old, &paths), origin::stamped_digest(old));
            let there = origin::stamped_digest(&candidate.card);
            if there == stamped || (stamped.is_none() && there == Some(here.as_str())) {
                let by = Rule::of_card(planner.workspace, old);
                skipped.push(Skipped::of(
                    &candidate.card,
                    Reason::Covered,
                    Some(by),
                    &[old],
                ));
                continue;
            }
            let is_moved = paths != candidate.placement.paths;
            let card = refreshed(old, candidate.card.clone());
            let mut update = Update {
                id: old.id.to_string(),
                name: card.name.clone(),
                parts: differences(old, &card),
            };
            update.parts.extend(is_moved.then_some("paths"));
            let is_edited = stamped != Some(here.as_str()) && there != Some(here.as_str());
            if is_edited && !overrule(&update)? {
                self.edited_here.push(update);
                continue;
            }
            let mut live = planner.update(old, &card)?;
            planner.log(&live, &format!("update {}: imported again", live.id))?;
            if is_moved {
                let placement = Placement {
                    gate_only: old.gate_only,
                    ..candidate.placement
                };
                live = planner.relocate(&live, &placement)?;
            }
            update.id = live.id.to_string();
            self.updated.push(update);
        }
        Ok(new)
    }
}

/// Leaves out the candidates that were imported before, and then dropped.
pub fn not_retired(
    planner: &Planner,
    candidates: Vec<Candidate>,
    skipped: &mut Vec<Skipped>,
) -> Vec<Candidate> {
    let archived = planner.cards().archived();
    let stamped = archived.iter().filter(|it| Origin::of(it).is_some());
    let places = counterparts(&stamped.collect::<Vec<_>>(), &candidates);
    let mut wanted = Vec::new();
    for (candidate, place) in candidates.into_iter().zip(places) {
        match place {
            Some(_) => skipped.push(Skipped::of(&candidate.card, Reason::Retired, None, &[])),
            None => wanted.push(candidate),
        }
    }
    wanted
}

/// For each candidate, the place among the cards of the one that an earlier import made of it.
fn counterparts(cards: &[&Card], candidates: &[Candidate]) -> Vec<Option<usize>> {
    let origins: Vec<_> = cards.iter().map(|card| Origin::of(card)).collect();
    let mut places = vec![None; candidates.len()];
    // Names go first, since a file that is kept by hand may renumber its cards.
    for by_name in [true, false] {
        for (at, candidate) in candidates.iter().enumerate() {
            let Some(new) = Origin::of(&candidate.card).filter(|_| places[at].is_none()) else {
                continue;
            };
            let is_it = |index: &usize| {
                let is_namesake = cards[*index].name == candidate.card.name;
                let is_found = match &origins[*index] {
                    // The file may lie elsewhere on a teammate's machine.
                    Some(old) if by_name => {
                        is_namesake && (old.file == new.file || old.key == new.key)
                    }
                    Some(old) => *old == new && new.file != STANDARD_INPUT,
                    None => is_namesake && cards[*index].source.as_deref() == Some(IMPORTED),
                };
                is_found && !places.contains(&Some(*index))
            };
            places[at] = (0..cards.len()).find(is_it);
        }
    }
    places
}

/// The file's words and gates, on a card that keeps its id and its record.
fn refreshed(old: &Card, new: Card) -> Card {
    let mut other = old.other.clone();
    other.retain(|(key, _)| new.other.iter().all(|(fresh, _)| fresh != key));
    other.extend(new.other);
    let mut card = Card {
        name: new.name,
        when: new.when,
        action: new.action,
        why: new.why,
        check: new.check,
        evidence: new.evidence,
        examples: new.examples,
        other,
        ..old.clone()
    };
    card.set_gates(new.gates.into_iter().map(|gate| gate.text));
    card
}
