//! What the agent is told of earlier sessions. Until the user turns a briefing on, it costs only
//! the test of its setting.

use super::run::HookRun;
use crate::evidence::{Call, Event, Outcome, Tool};
use crate::features::learn::digest;
use crate::features::learn::ready::Ready;
use crate::features::learn::recall::Hit;
use crate::features::learn::recall::briefing::Briefer;
use crate::store::journal::Once;
use crate::view::recall as view;

/// The candidates that the latest `learn` found ready.
pub fn at_start(run: &HookRun) -> Option<String> {
    let workspace = run.workspace;
    if !workspace.config.briefing.candidates {
        return None;
    }
    let ready = Ready::read(&workspace.env, workspace.root()).candidates;
    let is_due = !ready.is_empty() && run.once("briefed on candidates") != Once::Again;
    is_due.then(|| view::candidates(&ready))
}

pub fn at_prompt(run: &HookRun, events: &[Event]) -> Option<String> {
    if !run.workspace.config.briefing.recall {
        return None;
    }
    let prompt = events.iter().find_map(|event| match event {
        Event::Prompt(words) => Some(words),
        _ => None,
    })?;
    let own = run.origin.transcript.as_deref();
    let mut hits = run.apart(|| briefer(run).for_prompt(prompt, own))?;
    hits.retain(|hit| run.once(&briefed(hit)) != Once::Again);
    (!hits.is_empty()).then(|| view::briefing(&hits))
}

pub fn after_call(run: &HookRun, call: &Call, outcome: &Outcome) -> Option<String> {
    let Tool::Shell { command, .. } = &call.tool else {
        return None;
    };
    if !run.workspace.config.briefing.recall {
        return None;
    }
    let hit = run.apart(|| {
        let error = digest::error_of(call, outcome, run.sources.project)?;
        briefer(run).for_failure(command, &error)
    })??;
    (run.once_a_turn(&briefed(&hit)) != Once::Again).then(|| view::known_fix(&hit))
}

/// The index is brought up to date once a session, and only where it can be kept.
fn briefer<'a>(run: &HookRun<'a>) -> Briefer<'a> {
    let mut briefer = Briefer::open(run.workspace);
    if run.once("recall caught up") == Once::First {
        briefer.catch_up();
    }
    briefer
}

fn briefed(hit: &Hit) -> String {
    format!("briefed on {} {}", hit.source, hit.title)
}
