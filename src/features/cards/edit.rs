//! `habits edit`.

use anyhow::Result;

use super::gating::drop_spent_examples;
use super::{CardOperation, Note, Outcome, Wording, finish};
use crate::card::{self, Card, Status};
use crate::change::Plan;
use crate::failure::Failure;
use crate::features::enforce::own_gates;
use crate::features::proof::{Author, Draft, Prover};
use crate::gate::Gate;
use crate::rules::cards::LiveCard;
use crate::rules::placement::Planner;
use crate::store::Workspace;
use crate::text::{self, Newline};

#[derive(Debug, Clone, Default)]
pub struct Edit {
    pub wording: Wording,
    /// Each a gate's line, or its number from 1.
    pub removed_gates: Vec<String>,
    pub no_gates: bool,
}

impl Edit {
    pub fn is_empty(&self) -> bool {
        self.wording.is_empty() && self.removed_gates.is_empty() && !self.no_gates
    }
}

pub fn edit(workspace: &Workspace, id: &str, edit: &Edit) -> Result<Plan<Outcome>> {
    let planner = Planner::new(workspace);
    let old = planner.find(id)?;
    let mut card = old.card.clone();
    let removed: Vec<usize> = edit
        .removed_gates
        .iter()
        .map(|gate| index_of(&old, gate))
        .collect::<Result<_, _>>()?;
    if edit.no_gates {
        card.hook = None;
        card.set_gates(Vec::<String>::new());
    } else if !removed.is_empty() {
        let kept = old
            .gates
            .iter()
            .enumerate()
            .filter(|(index, _)| !removed.contains(index));
        card.set_gates(kept.map(|(_, gate)| gate.text.as_str()));
    }
    let is_replacing = !edit.wording.gates.is_empty();
    edit.wording.put_on(&mut card)?;
    if (edit.no_gates || !removed.is_empty()) && !is_replacing {
        drop_spent_examples(workspace, &old, &mut card);
    }
    if card == old.card {
        return Ok(finish(planner, CardOperation::Nothing, &old, Vec::new()));
    }
    conclude(planner, &old, &old, card)
}

/// A card's text, for an editor.
pub fn text_of(workspace: &Workspace, id: &str) -> Result<String> {
    let mut planner = Planner::new(workspace);
    let card = planner.find(id)?;
    Ok(Newline::Lf.apply(&planner.text_of(&card)?).into_owned())
}

/// Puts what an editor made of `before` in its place. A fault in `after` has a line and no file.
pub fn edit_as_text(
    workspace: &Workspace,
    id: &str,
    before: &str,
    after: &str,
) -> Result<Plan<Outcome>> {
    let mut planner = Planner::new(workspace);
    let old = planner.find(id)?;
    if Newline::Lf.apply(&planner.text_of(&old)?) != before {
        return Err(
            Failure::refused(format!("{} has changed since the editor opened", old.id)).into(),
        );
    }
    if after.trim() == before.trim() {
        return Ok(finish(planner, CardOperation::Nothing, &old, Vec::new()));
    }
    let mut card = one_card(&old, after)?;
    let written = planner.overwrite(&old, &format!("{}\n", after.trim()), &card)?;
    if card.gates != old.gates {
        card.add_gates(Vec::<String>::new());
    }
    conclude(planner, &old, &written, card)
}

/// `current` is the card in the file now, and `old` what it was before the command.
fn conclude(
    mut planner: Planner<'_>,
    old: &LiveCard,
    current: &LiveCard,
    mut card: Card,
) -> Result<Plan<Outcome>> {
    if old.gate_only && card.gates.is_empty() {
        let failure = Failure::refused(format!(
            "{} is gate-only: with no gate it would do nothing",
            old.id
        ));
        return Err(failure.next(old.id.command("move", "--in-context")).into());
    }
    let mut notes = Vec::new();
    // Lapses were counted against the old check.
    if card.check != old.check && card.check.is_some() && card.lapses.is_some() {
        (card.lapses, card.last_lapse) = (None, None);
        if card.status == Status::Probation {
            card.status = Status::Active;
        }
        notes.push(Note::LapsesReset);
    }
    let live = if card == current.card {
        current.clone()
    } else {
        planner.update(current, &card)?
    };
    let parts = Some(differences(old, &live)).filter(|parts| !parts.is_empty());
    let changed = parts.map_or("text".to_owned(), |parts| text::list(parts, "and"));
    planner.log(&live, &format!("edit {}: changed its {changed}", live.id))?;
    let is_new = live.gates != old.gates || live.examples != old.examples;
    let proof = is_new.then(|| {
        let draft = Draft::for_live_card(&live, own_gates(&live), Author::User);
        Prover::new(planner.workspace).examine(&draft)
    });
    let mut plan = finish(planner, CardOperation::Edit, &live, notes);
    plan.report.proof = proof;
    Ok(plan)
}

fn one_card(old: &LiveCard, text: &str) -> Result<Card, Failure> {
    let at = |line, failure: Failure| Failure {
        line: Some(line),
        ..failure
    };
    let card_file = card::parse(text);
    let [parsed] = card_file.cards.as_slice() else {
        let message = format!(
            "the text must hold one card, and holds {}",
            card_file.cards.len()
        );
        return Err(at(1, Failure::invalid(message)));
    };
    if let Some(problem) = card_file
        .problems
        .iter()
        .find(|problem| problem.kind.is_error())
    {
        return Err(at(problem.line, Failure::invalid(&problem.message)));
    }

    if parsed.card.id != old.id {
        let failure = Failure::invalid(format!("the id must stay {}", old.id));
        return Err(at(
            parsed.line,
            failure.next(old.id.command("move", "--to SCOPE")),
        ));
    }
    if parsed.card.status == Status::Retired {
        let failure =
            Failure::invalid("a card is retired by dropping it, which keeps it in the archive");
        return Err(at(
            parsed.line,
            failure.next(old.id.command("drop", "--why TEXT")),
        ));
    }
    for gate in &parsed.card.gates {
        Gate::parse_and_validate(&gate.text).map_err(|error| at(gate.line, error.failure()))?;
    }
    Ok(parsed.card.clone())
}

fn index_of(card: &LiveCard, typed: &str) -> Result<usize, Failure> {
    let typed = typed.trim();
    let gate = Gate::parse(typed).ok();
    let mut gates = card.gates.iter().zip(1_usize..);
    let found = gates.position(|(known, number)| {
        known.text == typed
            || typed.parse() == Ok(number)
            || (gate.is_some() && Gate::parse(&known.text).ok() == gate)
    });
    found.ok_or_else(|| {
        let failure = Failure::invalid(format!(
            "{} has no gate `{}`",
            card.id,
            text::one_line(typed)
        ));
        card.gates
            .iter()
            .zip(1..)
            .fold(failure, |failure, (gate, number)| {
                failure.detail(format!("{number}  {}", gate.text))
            })
    })
}

/// The parts in which two versions of a card differ.
pub fn differences(old: &Card, new: &Card) -> Vec<&'static str> {
    let parts = [
        ("name", old.name != new.name),
        ("moment", old.when != new.when),
        ("action", old.action != new.action),
        ("reason", old.why != new.why),
        ("check", old.check != new.check),
        ("gates", old.gates != new.gates),
        ("examples", old.examples != new.examples),
        ("stakes", old.stakes != new.stakes),
    ];
    parts
        .into_iter()
        .filter_map(|(part, differs)| differs.then_some(part))
        .collect()
}
