//! The agent, or a subagent, is about to end its turn.

use std::mem::ManuallyDrop;

use super::run::HookRun;
use super::{receipt, verdicts};
use crate::agent::transcript;
use crate::agent::{HookResponse, Stop};
use crate::evidence::Session;
use crate::gate::{Moment, Verdict};
use crate::store::journal::Once;
use crate::view::hook as view;

const BLOCKED: &str = "stop blocked";

/// What the gates make of a stop.
enum Ending {
    /// The agent is told something, and goes on. Another copy of the hook may do the telling.
    Deferred(HookResponse),
    Final,
}

pub fn answer(run: &HookRun, stop: Stop) -> HookResponse {
    match judge(run, stop) {
        Ending::Deferred(response) => response,
        Ending::Final => HookResponse {
            for_user: Vec::from_iter(run.apart(|| receipt::line(run)).flatten()),
            ..HookResponse::default()
        },
    }
}

fn judge(run: &HookRun, stop: Stop) -> Ending {
    // What has been said already in this turn was said at this very stop, unless one was refused.
    let said_already = if stop.was_refused {
        Ending::Final
    } else {
        Ending::Deferred(HookResponse::default())
    };
    let is_main = run.origin.subagent.is_none();
    if is_main {
        run.note_run();
    }
    let was_blocked = (run.in_this_turn(BLOCKED).zip(run.journal()))
        .is_some_and(|(blocked, journal)| journal.has_seen(&blocked));
    if was_blocked {
        return said_already;
    }
    let transcript = run.origin.transcript.as_deref().filter(|_| is_main);
    let message = (stop.message).or_else(|| transcript::final_message(transcript?));
    let Some(message) = message else {
        return Ending::Final;
    };

    let edited = run.watched().into_iter().flat_map(Session::edits_this_turn);
    // The process is about to end, which frees these faster than dropping them would.
    let cards = ManuallyDrop::new(run.cards(edited.map(|file| file.path.as_path())));
    let mut gates = ManuallyDrop::new(run.gates(&cards));
    if !is_main {
        // A subagent that says "done" speaks of its own errand.
        gates.drop_task();
    }
    let results = run.judge(&gates, Moment::Stop(&message));
    let blocks = results.verdict().is_some_and(Verdict::blocks);
    // Any hook's refusal sets Claude Code's flag, so it counts only where our own record cannot.
    let may_block = || match run.once_a_turn(BLOCKED) {
        Once::First => true,
        Once::Again => false,
        Once::Unknown => !stop.was_refused,
    };
    if blocks && !may_block() {
        return said_already;
    }
    verdicts::count(run, &results, run.in_this_turn("stop").as_deref());

    if blocks {
        let all = verdicts::with(&results, &[Verdict::Deny, Verdict::Ask, Verdict::Warn]);
        return Ending::Deferred(HookResponse::blocking(view::refused_stop(&all)));
    }
    let warnings = verdicts::fresh_warnings(run, &results, !stop.was_refused);
    if !warnings.is_empty() {
        return Ending::Deferred(HookResponse {
            for_agent: vec![view::stop_reminder(&warnings)],
            ..HookResponse::default()
        });
    }
    Ending::Final
}
