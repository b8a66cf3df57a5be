//! A session starts, resumes, or has been compacted.

use super::run::HookRun;
use crate::agent::{HookResponse, Start};
use crate::card::Scope;
use crate::rules::outage::{self, Outage};
use crate::store::journal::{self, Once};
use crate::view::hook as view;

pub fn answer(run: &HookRun, start: Start) -> HookResponse {
    run.note_run();
    if let Some(journal) = run.journal().filter(|_| start == Start::Fresh) {
        journal.mark_whole();
        journal::prune(&run.workspace.env);
    }

    // There is time here to compile every regex and to try git, before either is needed.
    let cards = run.cards([]);
    let gates = run.gates(&cards).validated();
    run.note_outages(gates.broken.iter().filter_map(Outage::of_broken));
    let mut needing_git = gates.iter().filter(|live| live.gate.needs_git());
    let card = needing_git.find_map(|live| live.card.as_ref());
    run.note_outages(card.and_then(|card| outage::without_git(run.workspace, card)));

    // Claude Code loads the other cards again by itself.
    let own = cards.iter().filter(|card| card.scope == Scope::Session);
    let own: Vec<_> = own.filter(|card| !card.is_paused()).collect();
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
