//! The agent, or a subagent, is about to end its turn.

use super::verdicts;
use super::visit::Visit;
use crate::agent::claude::protocol::{Answer, Stop};
use crate::agent::claude::transcript;
use crate::evidence::Session;
use crate::gate::{Moment, Verdict};
use crate::store::journal::Once;
use crate::view::hook as view;

const BLOCKED: &str = "stop blocked";

pub fn answer(visit: &Visit, stop: Stop) -> Answer {
    let is_main = visit.origin.subagent.is_none();
    if is_main {
        visit.note_run();
    }
    let was_blocked = (visit.in_this_turn(BLOCKED).zip(visit.journal()))
        .is_some_and(|(blocked, journal)| journal.has_seen(&blocked));
    if was_blocked {
        return Answer::default();
    }
    let transcript = visit.origin.transcript.as_deref().filter(|_| is_main);
    let message = (stop.message).or_else(|| transcript::final_message(transcript?));
    let Some(message) = message else {
        return Answer::default();
    };

    let edited = visit
        .watched()
        .into_iter()
        .flat_map(Session::edits_this_turn);
    let mut gates = visit.gates(&visit.cards(edited.map(|file| file.path.as_path())));
    if !is_main {
        // A subagent that says "done" speaks of its own errand.
        gates.drop_task();
    }
    let ruling = visit.judge(&gates, Moment::Stop(&message));
    let blocks = ruling.verdict().is_some_and(Verdict::blocks);
    // Any hook's refusal sets the client's flag, so it counts only where our own record cannot.
    let may_block = || match visit.once_a_turn(BLOCKED) {
        Once::First => true,
        Once::Again => false,
        Once::Unknown => !stop.was_refused,
    };
    if blocks && !may_block() {
        return Answer::default();
    }
    verdicts::count(visit, &ruling, visit.in_this_turn("stop").as_deref());

    if blocks {
        let all = verdicts::with(&ruling, &[Verdict::Deny, Verdict::Ask, Verdict::Warn]);
        return Answer::blocking(view::refused_stop(&all));
    }
    let warnings = verdicts::fresh_warnings(visit, &ruling, !stop.was_refused);
    Answer {
        for_agent: Vec::from_iter((!warnings.is_empty()).then(|| view::stop_reminder(&warnings))),
        ..Answer::default()
    }
}
