//! A tool has run, well or badly.

use super::briefing;
use super::run::HookRun;
use crate::agent::HookResponse;
use crate::evidence::{Call, Event, Outcome};

pub fn answer(run: &HookRun, call: Call, outcome: Outcome) -> HookResponse {
    let known_fix = briefing::after_call(run, &call, &outcome);
    run.sources
        .record(&Event::Finished(call.into(), outcome), None);
    HookResponse {
        for_agent: Vec::from_iter(known_fix),
        ..HookResponse::default()
    }
}
