//! A session starts, resumes, or has been compacted.

use super::run::HookRun;
use crate::agent::{HookResponse, Start};
use crate::card::Scope;
use crate::store::journal::{self, Once};
use crate::view::hook as view;

pub fn answer(run: &HookRun, start: Start) -> HookResponse {
    run.note_run();
    if let Some(journal) = run.journal().filter(|_| start == Start::Fresh) {
        journal.mark_whole();
        journal::prune(&run.workspace.env);
    }

    // There is time here to compile every regex, so a bad one is told of before it is needed.
    let cards = run.cards([]);
    run.note_broken(&run.gates(&cards).validated().broken);

    // Claude Code loads the other cards again by itself.
    let own = cards.iter().filter(|card| card.scope == Scope::Session);
    let own: Vec<_> = own.filter(|card| !card.is_resting()).collect();
    let is_due = !own.is_empty()
        && match start {
            Start::Fresh => false,
            Start::Resumed => true,
            Start::Compacted => run.once(&compaction(run)) != Once::Again,
        };
    let cards = is_due.then(|| view::session_cards(&own));
    HookResponse {
        for_agent: cards
            .into_iter()
            .chain(super::task::reminder(run, start))
            .chain(super::briefing::at_start(run))
            .collect(),
        ..HookResponse::default()
    }
}

/// A name that two copies of the hook agree on. A long turn may be compacted twice, but not with
/// nothing done in between.
pub fn compaction(run: &HookRun) -> String {
    let progress = run.journal().map(journal::Journal::length);
    format!("compacted {:?} {progress:?}", run.origin.turn)
}
