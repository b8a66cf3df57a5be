//! What came of one past moment for one gate: what the evaluator says, and what the hook said.

use std::path::Path;

use super::{Finding, Occasion, Standing};
use crate::evidence::{Refusal, Tool};
use crate::gate::{Firing, Judgement, Moment, Verdict};
use crate::rules::gates::LiveGate;

/// `None` if the gate has no bearing on it. `root` is that of the project whose gate it is.
pub fn judge(
    live: &LiveGate,
    root: &Path,
    occasion: &Occasion<'_>,
) -> Option<(Standing, Option<Box<Finding>>)> {
    let was_named = was_named(live, occasion);
    // The agent tries again what the client turns down, and that try is the one to count.
    if occasion.refusal == Some(Refusal::ByClient) && !was_named {
        return None;
    }
    let firing = match live.evaluate_as_in(root, occasion.moment, occasion.scene) {
        Ok(Judgement::Fired(firings)) => firings.into_iter().next()?,
        _ if was_named => on_the_hooks_word(occasion),
        Ok(Judgement::NotItsMoment) => return None,
        Ok(Judgement::Kept) => return Some((Standing::Kept, None)),
        Ok(Judgement::Unknown) | Err(_) => return Some((Standing::Unknown, None)),
    };
    let is_caught = match occasion.refusal {
        Some(Refusal::ByHook | Refusal::ByClient) => true,
        Some(Refusal::ByUser) => live.gate.verdict == Verdict::Ask,
        None => false,
    };
    let standing = if is_caught {
        Standing::Caught
    } else {
        Standing::Broken
    };
    let finding = Finding::of(&firing, occasion, is_caught);
    Some((standing, Some(Box::new(finding))))
}

/// Whether the hook's refusal quotes this very gate, and its card.
fn was_named(live: &LiveGate, occasion: &Occasion<'_>) -> bool {
    let lines = occasion.objection.lines();
    let mut quoted = lines.filter_map(|line| line.trim().strip_prefix("Gate: "));
    quoted.any(|gate| gate == live.gate.to_string())
        && (live.card.as_ref()).is_none_or(|card| occasion.objection.contains(&card.id))
}

/// The hook saw the disk and git, of which a refused call leaves no trace in the transcript.
fn on_the_hooks_word(occasion: &Occasion<'_>) -> Firing {
    let subject = match occasion.moment {
        Moment::Call(act) => match (&act.call.tool, act.effects.first()) {
            (Tool::Shell { command, .. }, _) => command.clone(),
            (_, Some(file)) => occasion.site.show(file.path()),
            (_, None) => act.call.name.clone(),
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
