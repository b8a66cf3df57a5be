//! The agent, or a subagent, is about to end its turn.

use super::run::HookRun;
use super::verdicts;
use crate::agent::transcript;
use crate::agent::{HookResponse, Stop};
use crate::evidence::Session;
use crate::gate::{Moment, Verdict};
use crate::store::journal::Once;
use crate::view::hook as view;

const BLOCKED: &str = "stop blocked";

pub fn answer(run: &HookRun, stop: Stop) -> HookResponse {
    let is_main = run.origin.subagent.is_none();
    if is_main {
        run.note_run();
    }
    let was_blocked = (run.in_this_turn(BLOCKED).zip(run.journal()))
        .is_some_and(|(blocked, journal)| journal.has_seen(&blocked));
    if was_blocked {
        return HookResponse::default();
    }
    let transcript = run.origin.transcript.as_deref().filter(|_| is_main);
    let message = (stop.message).or_else(|| transcript::final_message(transcript?));
    let Some(message) = message else {
        return HookResponse::default();
    };

    let edited = run.watched().into_iter().flat_map(Session::edits_this_turn);
    let mut gates = run.gates(&run.cards(edited.map(|file| file.path.as_path())));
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
        return HookResponse::default();
    }
    verdicts::count(run, &results, run.in_this_turn("stop").as_deref());

    if blocks {
        let all = verdicts::with(&results, &[Verdict::Deny, Verdict::Ask, Verdict::Warn]);
        return HookResponse::blocking(view::refused_stop(&all));
    }
    let warnings = verdicts::fresh_warnings(run, &results, !stop.was_refused);
    HookResponse {
        for_agent: Vec::from_iter((!warnings.is_empty()).then(|| view::stop_reminder(&warnings))),
        ..HookResponse::default()
    }
}
