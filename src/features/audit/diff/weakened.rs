//! The gates and settings that a change weakens, pauses or removes.

use serde::Serialize;

use super::snapshot::Snapshot;
use super::waiver::Waiver;
use crate::agent::claude::settings::{self, Layer};
use crate::card::Id;
use crate::change::read_text;
use crate::rules::cards::LiveCard;
use crate::rules::weakening::{self, ScopedGate};
use crate::store::config::{self, Budgets, Config};

#[derive(Debug, Serialize)]
pub struct Weakened {
    /// `None` for a setting, as is `gate`.
    pub card: Option<Id>,
    pub gate: Option<String>,
    pub change: Loss,
    pub file: String,
    pub line: usize,
    pub message: String,
    pub waiver: Option<Waiver>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Loss {
    Weakened,
    Paused,
    Removed,
}

pub fn between(before: &Snapshot, after: &Snapshot) -> Vec<Weakened> {
    let remaining: Vec<_> = gates_of(after).map(|(_, gate)| gate).collect();
    let mut lost: Vec<_> = gates_of(before)
        .filter(|(_, old)| !remaining.iter().any(|new| new.covers(old)))
        .map(|(card, old)| lost_gate(card, &old, before, after))
        .collect();
    let (old, new) = (&before.workspace, &after.workspace);
    let mut add_setting = |file: &std::path::Path, loss: String| {
        lost.push(Weakened {
            card: None,
            gate: None,
            change: Loss::Weakened,
            file: new.show(file),
            line: 1,
            message: format!("This change {loss}."),
            waiver: None,
        });
    };
    let losses = weakening::config_losses(&old.config, &new.config);
    for loss in losses.chain(lint_losses(&old.config, &new.config)) {
        add_setting(&new.workbook().join(config::FILE_NAME), loss);
    }
    let files = [old, new].map(|it| settings::project_file(it.root()));
    let text = |at: usize| read_text(&files[at]).ok().flatten().unwrap_or_default();
    if let Some(loss) = settings::silencing(Layer::Project, &text(0), &text(1)) {
        add_setting(&files[1], loss);
    }
    lost
}

fn gates_of(snapshot: &Snapshot) -> impl Iterator<Item = (&LiveCard, ScopedGate)> {
    let cards = snapshot.cards.iter().filter(|card| !card.paused);
    cards.flat_map(|card| {
        let sound = card.gates.iter().filter_map(|it| card.sound_gate(it).ok());
        let scoped = sound.map(|gate| ScopedGate::new(gate, Some(card), snapshot.workspace.root()));
        scoped
            .filter(ScopedGate::interrupts)
            .map(move |gate| (card, gate))
    })
}

fn lost_gate(card: &LiveCard, old: &ScopedGate, before: &Snapshot, after: &Snapshot) -> Weakened {
    let now = after.cards.matching(&card.id).first().copied();
    let has_its_like = |now: &LiveCard| {
        let mut gates = now.gates.iter().filter_map(|it| now.sound_gate(it).ok());
        gates.any(|gate| gate.action == old.gate.action)
    };
    let (change, verb) = match now {
        Some(now) if now.paused => (Loss::Paused, "pauses"),
        Some(now) if has_its_like(now) => (Loss::Weakened, "weakens"),
        _ => (Loss::Removed, "removes"),
    };
    let (snapshot, place) = now.map_or((before, card), |now| (after, now));
    Weakened {
        card: Some(card.id.clone()),
        gate: Some(old.gate.to_string()),
        change,
        file: snapshot.workspace.show(&place.file),
        line: place.line,
        message: format!("This change {verb} `{}` on {}.", old.gate, card.id),
        waiver: None,
    }
}

/// The settings that only `lint` holds a project to.
fn lint_losses(before: &Config, after: &Config) -> Vec<String> {
    let caps = |it: Budgets| [it.system, it.project, it.path, it.session, it.lines];
    let mut pairs = caps(before.budgets).into_iter().zip(caps(after.budgets));
    let raised = pairs.any(|(old, new)| new > old);
    let ignored = after
        .lint_ignore
        .iter()
        .filter(|it| !before.lint_ignore.contains(it));
    let ignored = ignored.map(|rule| format!("would have lint ignore `{rule}`"));
    ignored
        .chain(raised.then(|| "would raise a budget".to_owned()))
        .collect()
}
