//! Whether a gate or a config is weaker than it was: for the hook before an edit, and for CI after.

use std::path::Path;

use super::cards::LiveCard;
use crate::card::Id;
use crate::gate::{Gate, Verdict};
use crate::store::config::Config;

/// A gate, with the paths of its card that narrow it.
#[derive(Debug, PartialEq, Eq)]
pub struct ScopedGate {
    pub card: Option<Id>,
    pub gate: Gate,
    pub paths: Vec<String>,
}

impl ScopedGate {
    pub fn new(gate: Gate, card: Option<&LiveCard>, root: &Path) -> Self {
        Self {
            card: card.map(|card| card.id.clone()),
            gate,
            paths: card.map(|card| card.reach(root)).unwrap_or_default(),
        }
    }

    /// A gate that only watches is no loss.
    pub fn interrupts(&self) -> bool {
        self.gate.verdict != Verdict::Watch
    }

    /// Whether it is sure to fire wherever another does, and as strictly.
    pub fn covers(&self, old: &Self) -> bool {
        let (new_gate, old_gate) = (&self.gate, &old.gate);
        new_gate.verdict >= old_gate.verdict
            && new_gate.action == old_gate.action
            && is_as_wide(&new_gate.operands.texts(), &old_gate.operands.texts())
            && is_as_wide(&self.paths, &old.paths)
            && new_gate
                .conditions
                .iter()
                .all(|it| old_gate.conditions.contains(it))
    }
}

/// An empty list stands for everything.
fn is_as_wide<T: PartialEq>(new: &[T], old: &[T]) -> bool {
    new.is_empty() || (!old.is_empty() && old.iter().all(|item| new.contains(item)))
}

/// What a change of config takes from the gates, as clauses.
pub fn config_losses(before: &Config, after: &Config) -> impl Iterator<Item = String> + use<> {
    let losses = [
        (
            after.completion_gate < before.completion_gate,
            "would loosen the completion gate",
        ),
        (after.drift < before.drift, "would loosen the drift gate"),
        (
            before
                .wrappers
                .iter()
                .any(|it| !after.wrappers.contains(it)),
            "would stop gates from seeing through a wrapper",
        ),
        (
            before.tools.iter().any(|it| !after.tools.contains(it)),
            "would stop gates from seeing what a tool does",
        ),
        (
            after.checks != before.checks,
            "would change which commands count as checks",
        ),
    ];
    losses
        .into_iter()
        .filter(|it| it.0)
        .map(|it| it.1.to_owned())
}
