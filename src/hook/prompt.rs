//! A turn begins, with the user's prompt or with news of background work.

use super::briefing;
use super::visit::Visit;
use crate::agent::claude::protocol::{self, Answer};
use crate::evidence::Event;
use crate::store::journal::Slot;

pub fn answer(visit: &Visit, events: &[Event]) -> Answer {
    visit.note_run();
    let turn = visit.origin.turn.as_deref();
    if let (None, Some(journal)) = (turn, visit.journal()) {
        let _ = journal.set(Slot::Turn, &journal.length().to_string());
    }
    for event in events {
        visit.sources.record(event, turn);
    }
    Answer {
        for_agent: Vec::from_iter(briefing::at_prompt(visit, events)),
        ..Answer::default()
    }
}

pub fn users_command(visit: &Visit, command: &str) -> Answer {
    if let Some(journal) = visit.journal() {
        let _ = journal.set(Slot::UsersCommand, command);
    }
    Answer::default()
}

pub fn users_output(visit: &Visit, output: String) -> Answer {
    if let Some(command) = visit.journal().and_then(|it| it.get(Slot::UsersCommand)) {
        let run = protocol::users_run(&visit.origin, &command, output);
        visit.sources.record(&run, None);
    }
    Answer::default()
}
