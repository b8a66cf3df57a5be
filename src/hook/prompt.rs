//! A turn begins, with the user's prompt or with news of background work.

use super::briefing;
use super::run::HookRun;
use crate::agent::HookResponse;
use crate::agent::claude::protocol;
use crate::agent::transcript;
use crate::evidence::Event;
use crate::gate::is_assent;
use crate::store::journal::Slot;

pub fn answer(run: &HookRun, events: &[Event]) -> HookResponse {
    run.note_run();
    let turn = run.origin.turn.as_deref();
    if let (None, Some(journal)) = (turn, run.journal()) {
        let _ = journal.set(Slot::Turn, &journal.length().to_string());
    }
    for event in events {
        // What the user says yes to is kept only then, which spares each stop a write.
        if matches!(event, Event::Prompt(words) if is_assent(words))
            && let Some(file) = &run.origin.transcript
            && let Some(message) = transcript::final_message(file)
        {
            run.sources.record(&Event::Stopped(message), None);
        }
        run.sources.record(event, turn);
    }
    HookResponse {
        for_agent: Vec::from_iter(briefing::at_prompt(run, events)),
        ..HookResponse::default()
    }
}

pub fn users_command(run: &HookRun, command: &str) -> HookResponse {
    if let Some(journal) = run.journal() {
        let _ = journal.set(Slot::UsersCommand, command);
    }
    HookResponse::default()
}

pub fn users_output(run: &HookRun, output: String) -> HookResponse {
    if let Some(command) = run.journal().and_then(|it| it.get(Slot::UsersCommand)) {
        let event = protocol::users_run(&run.origin, &command, output);
        run.sources.record(&event, None);
    }
    HookResponse::default()
}
