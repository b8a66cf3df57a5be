//! A tool has run, well or badly.

use super::briefing;
use super::visit::Visit;
use crate::agent::claude::protocol::Answer;
use crate::evidence::{Call, Event, Outcome};

pub fn answer(visit: &Visit, call: Call, outcome: Outcome) -> Answer {
    let known_fix = briefing::after_call(visit, &call, &outcome);
    visit
        .sources
        .record(&Event::Finished(call.into(), outcome), None);
    Answer {
        for_agent: Vec::from_iter(known_fix),
        ..Answer::default()
    }
}
