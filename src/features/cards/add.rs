//! `habits add`.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{
    CardOperation, Note, Outcome, PlacementRequest, Wording, finish, notes_on_place, replace,
};
use crate::card::{Card, Scope};
use crate::change::Plan;
use crate::english::similarity;
use crate::failure::Failure;
use crate::features::proof::{Author, Draft, Proof, Prover};
use crate::gate::Gate;
use crate::prose::compare::{Meaning, Relation};
use crate::prose::to_card::{self, Shaped};
use crate::rules::cards::LiveCard;
use crate::rules::existing::Rulebook;
use crate::rules::placement::{Placement, Planner};
use crate::store::Workspace;
use crate::text::{flags, shell_quote};

/// From this share of words in common, a card that says the same is a copy, and is refused.
const COPY: f64 = 0.75;

#[derive(Debug, Clone, Default)]
pub struct Addition {
    /// As far as the user has given it.
    pub card: Card,
    pub request: PlacementRequest,
    /// Add it even if another card says the same.
    pub force: bool,
    /// The gates that its words stand for.
    pub drafted: Vec<Gate>,
    pub proof: Option<Proof>,
}

impl Addition {
    /// The card that loose text makes, with the flags over it. Parts may be missing.
    pub fn draft(text: &str, wording: &Wording) -> Result<Card> {
        let mut card = Card::from(to_card::shape(text));
        wording.put_on(&mut card)?;
        Ok(card)
    }
}

pub fn add(workspace: &Workspace, addition: Addition) -> Result<Plan<Outcome>> {
    let Addition {
        mut card,
        request,
        force,
        drafted,
        proof,
    } = addition;
    if card.name.is_empty() {
        card.name = Shaped::name_for(&card.action.text);
    }
    require_parts(&card)?;
    let mut planner = Planner::new(workspace);
    let replaced = request
        .replace
        .as_deref()
        .map(|id| planner.find(id))
        .transpose()?;
    let mut notes = Vec::new();
    let mut placement = match (request.placement(&planner)?, &replaced) {
        (Some(placement), _) if placement == Placement::at(Scope::Path) => {
            planner.paths_named(&card).unwrap_or(placement)
        }
        (Some(placement), _) => placement,
        (None, Some(old)) => {
            notes.push(Note::ScopeChosen {
                reason: format!("that is where {} is", old.id),
            });
            Placement {
                paths: old.reach(workspace.root()),
                ..Placement::at(old.scope)
            }
        }
        (None, None) => {
            let choice = planner.choose(&card);
            notes.push(Note::ScopeChosen {
                reason: choice.reason,
            });
            choice.placement
        }
    };
    placement.gate_only = request.gate_only;
    if let Some(old) = &replaced {
        notes.push(replace(&mut planner, old, &card.name)?);
    }
    if let Some(copy) = planner
        .cards()
        .iter()
        .find(|other| !force && is_copy(other, &card, &placement))
    {
        return Err(already_said(copy, &card).into());
    }
    let likeness = likeness(&planner, &card, &placement);
    let live = planner.add(card, &placement)?;
    notes.extend(notes_on_place(&planner, &live).into_iter().chain(likeness));
    if live.gates.is_empty() && !drafted.is_empty() {
        let draft = Draft::for_live_card(&live, drafted, Author::Machine);
        let is_sound = !Prover::new(workspace).examine(&draft).is_refused();
        let gates = draft.gates.iter().map(Gate::to_string).collect();
        notes.extend(is_sound.then_some(Note::Gateable { gates }));
    }
    let mut plan = finish(planner, CardOperation::Add, &live, notes);
    plan.report.proof = proof;
    Ok(plan)
}

/// Names what is missing, in a command that holds all that is not.
fn require_parts(card: &Card) -> Result<(), Failure> {
    let missing = match (card.when.is_empty(), card.action.text.is_empty()) {
        (false, false) => return Ok(()),
        (true, false) => "a moment: say when it applies, with --when",
        (false, true) => "an action: say what to do, with --do or --instead",
        (true, true) => "a moment (--when) and an action (--do or --instead)",
    };
    let or =
        |text: &str, blank| shell_quote(if text.is_empty() { blank } else { text }).into_owned();
    let command = format!(
        "habits add --when {} --{} {}",
        or(&card.when, "I am about to ..."),
        card.action.kind.to_string().to_lowercase(),
        or(&card.action.text, "...")
    );
    Err(Failure::invalid(format!("the card needs {missing}")).next(command))
}

/// Whether a card that applies wherever the new one would says the same in nearly the same words.
fn is_copy(other: &LiveCard, card: &Card, placement: &Placement) -> bool {
    let terms = |card: &Card| -> BTreeSet<String> {
        similarity::terms(&format!("{} {}", card.when, card.action.text))
            .into_iter()
            .collect()
    };
    let (ours, theirs) = (terms(card), terms(other));
    let reaches = other.scope <= placement.scope
        && (other.scope != Scope::Path || other.paths() == placement.paths);
    // A word of its own on each side, such as another number or folder, makes it another rule.
    let adds_nothing = ours.is_subset(&theirs) || theirs.is_subset(&ours);
    reaches
        && adds_nothing
        && similarity::jaccard(&ours, &theirs) >= COPY
        && Meaning::from(&other.card)
            .covers(&Meaning::from(card))
            .relation
            == Relation::Same
}

fn already_said(other: &LiveCard, card: &Card) -> Failure {
    let new_gates = card.gates.iter().filter(|gate| !other.gates.contains(gate));
    let gates = flags("gate", new_gates.map(|gate| &gate.text));
    let next = if other.paused {
        other.id.command("resume", "")
    } else if gates.is_empty() {
        other.id.command("lapse", "--what 'what happened'")
    } else {
        other.id.command("edit", &gates)
    };
    Failure::refused(format!("{} already says this", other.id))
        .at(&other.file, other.line)
        .detail(format!("When {}", other.when))
        .detail(format!("{} {}", other.action.kind, other.action.text))
        .next(next)
        .next("the same command with --force")
}

/// The card or the prose that says the same in other words, or the opposite.
fn likeness(planner: &Planner<'_>, card: &Card, placement: &Placement) -> Option<Note> {
    let rulebook = Rulebook::of(planner.workspace, planner.cards());
    let (relation, rule) = rulebook.answer(&Meaning::from(card), &placement.paths)?;
    let (other, text) = (rule.label(), rule.text.clone());
    Some(match relation {
        Relation::Opposite => Note::Conflicts { other, text },
        _ => Note::Repeats { other, text },
    })
}
