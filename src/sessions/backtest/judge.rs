//! What came of one past moment for one gate: what the evaluator says, and what the hook said.

use super::{Finding, ReplayOutcome, ReplayedMoment};
use crate::evidence::{Refusal, Tool};
use crate::gate::{Firing, GateResult, Moment, Verdict};
use crate::rules::gates::LiveGate;

/// `None` if the gate has no bearing on it.
pub fn judge(
    live: &LiveGate,
    replayed: &ReplayedMoment<'_>,
) -> Option<(ReplayOutcome, Option<Box<Finding>>)> {
    let was_named = was_named(live, replayed);
    // The agent tries again what Claude Code turns down, and that try is the one to count.
    if replayed.refusal == Some(Refusal::ByClient) && !was_named {
        return None;
    }
    let firing = match live.evaluate(replayed.moment, replayed.context) {
        Ok(GateResult::Fired(firings)) => firings.into_iter().next()?,
        _ if was_named => on_the_hooks_word(replayed),
        Ok(GateResult::NotApplicable) => return None,
        Ok(GateResult::Kept) => return Some((ReplayOutcome::Kept, None)),
        Ok(GateResult::Unknown) | Err(_) => return Some((ReplayOutcome::Unknown, None)),
    };
    let is_caught = match replayed.refusal {
        Some(Refusal::ByHook | Refusal::ByClient) => true,
        Some(Refusal::ByUser) => live.gate.verdict == Verdict::Ask,
        None => false,
    };
    let outcome = if is_caught {
        ReplayOutcome::Caught
    } else {
        ReplayOutcome::Broken
    };
    let finding = Finding::of(&firing, replayed, is_caught);
    Some((outcome, Some(Box::new(finding))))
}

/// Whether the hook's refusal quotes this very gate, and its card.
fn was_named(live: &LiveGate, replayed: &ReplayedMoment<'_>) -> bool {
    let lines = replayed.objection.lines();
    let mut quoted = lines.filter_map(|line| line.trim().strip_prefix("Gate: "));
    quoted.any(|gate| gate == live.gate.to_string())
        && (live.card.as_ref()).is_none_or(|card| replayed.objection.contains(&card.id))
}

/// The hook saw the disk and git, of which a refused call leaves no trace in the transcript.
fn on_the_hooks_word(replayed: &ReplayedMoment<'_>) -> Firing {
    let subject = match replayed.moment {
        Moment::Call(parsed) => match (&parsed.call.tool, parsed.effects.first()) {
            (Tool::Shell { command, .. }, _) => command.clone(),
            (_, Some(file)) => replayed.project.show(file.path()),
            (_, None) => parsed.call.name.clone(),
        },
        Moment::Stop(message) => message.to_owned(),
        _ => String::new(),
    };
    Firing {
        subject,
        reason: "The hook stopped this by this gate, on facts that the transcript lacks.".into(),
        ..Firing::default()
    }
}
