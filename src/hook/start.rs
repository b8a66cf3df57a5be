//! A session starts, resumes, or has been compacted.

use super::visit::Visit;
use crate::agent::claude::protocol::{Answer, Start};
use crate::card::Scope;
use crate::store::journal::{self, Once};
use crate::view::hook as view;

pub fn answer(visit: &Visit, start: Start) -> Answer {
    visit.note_run();
    if let Some(journal) = visit.journal().filter(|_| start == Start::Fresh) {
        journal.mark_whole();
        journal::prune(&visit.workspace.env);
    }

    // There is time here to compile every regex, so a bad one is told of before it is needed.
    let cards = visit.cards([]);
    visit.note_broken(&visit.gates(&cards).validated().broken);

    // The client loads the other cards again by itself.
    let own = cards.iter().filter(|card| card.scope == Scope::Session);
    let own: Vec<_> = own.filter(|card| !card.is_resting()).collect();
    let is_due = !own.is_empty()
        && match start {
            Start::Fresh => false,
            Start::Resumed => true,
            Start::Compacted => visit.once(&compaction(visit)) != Once::Again,
        };
    let cards = is_due.then(|| view::session_cards(&own));
    Answer {
        for_agent: cards
            .into_iter()
            .chain(super::task::reminder(visit, start))
            .chain(super::briefing::at_start(visit))
            .collect(),
        ..Answer::default()
    }
}

/// A name that two copies of the hook agree on. A long turn may be compacted twice, but not with
/// nothing done in between.
pub fn compaction(visit: &Visit) -> String {
    let progress = visit.journal().map(journal::Journal::length);
    format!("compacted {:?} {progress:?}", visit.origin.turn)
}
