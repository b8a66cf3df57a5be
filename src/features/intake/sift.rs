//! Leaves out the candidates that another rule covers or contradicts.

use super::{Candidate, Identity, Reason, Skipped};
use crate::card::Scope;
use crate::prose::compare::{Meaning, Relation};
use crate::rules::cards::LiveCard;
use crate::rules::existing::{Rule, Rulebook};
use crate::rules::placement::Planner;
use crate::rules::starter;
use crate::text;

/// Up to this length a letter makes another name, as in "Use npm" and "Use pnpm".
const SHORT_NAME: usize = 14;

/// The candidates that say something new.
pub fn sift(
    planner: &Planner,
    candidates: Vec<Candidate>,
    leaving: &[LiveCard],
    skipped: &mut Vec<Skipped>,
) -> Vec<Candidate> {
    let stays = |card: &&LiveCard| {
        card.scope != Scope::Session
            && leaving
                .iter()
                .all(|old| (&old.file, old.line) != (&card.file, card.line))
    };
    let cards: Vec<_> = planner.cards().iter().filter(stays).collect();
    // Starter cards are written not to overlap, though the ways to restate them do.
    let is_setup = candidates
        .iter()
        .any(|candidate| matches!(candidate.identity, Identity::Starter(_)));
    let is_sibling = |card: &LiveCard| {
        is_setup
            && card
                .source
                .as_ref()
                .is_some_and(|source| source.starts_with(starter::SOURCE))
    };
    let mut rulebook = Rulebook::of(
        planner.workspace,
        cards.iter().copied().filter(|card| !is_sibling(card)),
    );
    let archived = is_setup.then(|| planner.cards().archived());
    let retired: Vec<_> = (archived.iter().flatten().map(|it| text::slug(&it.name))).collect();

    let mut wanted = Vec::new();
    for candidate in candidates {
        let Candidate {
            card,
            placement,
            origin,
            ..
        } = &candidate;
        let twin = cards.iter().find(|live| candidate.is_twin_of(live));
        let twin = twin.map(|live| {
            (
                Reason::Covered,
                Some(Rule::of_card(planner.workspace, live)),
            )
        });
        let was_retired = || {
            retired
                .contains(&text::slug(&card.name))
                .then_some((Reason::Retired, None))
        };
        if let Some((reason, by)) = twin
            .or_else(|| candidate.answer_in(&rulebook))
            .or_else(was_retired)
        {
            skipped.push(Skipped::of(card, reason, by, &cards));
            continue;
        }
        if matches!(candidate.identity, Identity::Words) {
            let rule = Rule {
                id: None,
                text: card.name.clone(),
                file: origin.0.clone(),
                line: origin.1,
            };
            rulebook.add(rule, Meaning::from(card), &placement.paths);
        }
        wanted.push(candidate);
    }
    wanted
}

impl Candidate {
    fn is_twin_of(&self, live: &LiveCard) -> bool {
        let has_its_gates = !self.card.gates.is_empty()
            && self.card.gates.iter().all(|gate| live.gates.contains(gate));
        match self.identity {
            Identity::Words => false,
            Identity::Gates => has_its_gates && live.paths() == self.placement.paths,
            // "Match the neighbors" is spelled both ways.
            Identity::Starter(_) => {
                text::nearest(
                    &text::slug(&self.card.name),
                    [text::slug(&live.name).as_str()],
                )
                .is_some_and(|name| name.len() > SHORT_NAME)
                    || live.name.eq_ignore_ascii_case(&self.card.name)
            }
        }
    }

    fn answer_in(&self, rulebook: &Rulebook) -> Option<(Reason, Option<Rule>)> {
        let restatements = match &self.identity {
            Identity::Gates => return None,
            Identity::Words => &[][..],
            Identity::Starter(restatements) => restatements,
        };
        let ask = |meaning: Meaning| rulebook.answer(&meaning, &self.placement.paths);
        let own = ask(Meaning::from(&self.card));
        let restated: Vec<_> = restatements
            .iter()
            .map(|rule| ask(Meaning::of(rule)))
            .collect();
        let covering = own
            .iter()
            .chain(restated.iter().flatten())
            .find(|(relation, _)| *relation == Relation::Same);
        // Only the first restatement is the whole of the card, so only it can be contradicted.
        let (relation, rule) = covering.copied().or(own).or_else(|| *restated.first()?)?;
        let reason = if relation == Relation::Same {
            Reason::Covered
        } else {
            Reason::Contradicted
        };
        Some((reason, Some(rule.clone())))
    }
}
