//! `setup`: the starter cards that the user lacks.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::intake::{self, Candidate, Identity, Intake, Selection};
use super::proof::{Author, Draft, Proof, Prover};
use crate::agent::claude::settings::Settings;
use crate::card::Scope;
use crate::change::Plan;
use crate::failure::Failure;
use crate::features::enforce::own_gates;
use crate::gate::Gate;
use crate::rules::placement::{Placement, Planner};
use crate::rules::profile::stack_of;
use crate::rules::starter::{self, PACKS, Starter};
use crate::sessions::select;
use crate::store::Workspace;
use crate::text;

const ALL: &str = "all";
const NONE: &str = "none";

#[derive(Debug, Serialize)]
pub struct Setup {
    pub packs: Vec<&'static str>,
    pub other_packs: Vec<&'static str>,
    /// Whether the hook is registered, without which no gate runs.
    pub armed: bool,
    #[serde(flatten)]
    pub intake: Intake,
    /// Of the cards that were drafted for this project, and are either added or refused.
    pub proofs: Vec<CardProof>,
}

#[derive(Debug, Serialize)]
pub struct CardProof {
    pub name: String,
    pub refused: bool,
    #[serde(flatten)]
    pub proof: Proof,
}

pub fn plan(
    workspace: &Workspace,
    packs: &[String],
    scope: Option<Scope>,
    selection: &Selection,
) -> Result<Plan<Setup>> {
    let packs = pack_names(packs)?;
    let has_home = workspace.env.claude_dir.is_some();
    let scope = scope.unwrap_or(if has_home {
        Scope::System
    } else {
        Scope::Project
    });
    let chosen = PACKS.iter().filter(|pack| packs.contains(&pack.name));
    let packed = chosen.flat_map(|pack| pack.cards(workspace.config.completion_gate));
    let mut own = own_cards(workspace);
    let mut proofs = prove(workspace, &mut own, selection)?;
    own.retain(|it| {
        !proofs
            .iter()
            .any(|proof| proof.refused && proof.name == it.card.name)
    });
    let mut candidates: Vec<_> = own
        .into_iter()
        .map(|card| candidate(card, Scope::Project))
        .collect();
    candidates.extend(packed.map(|card| candidate(card, scope)));

    let mut planner = Planner::new(workspace);
    let intake = intake::take_in(&mut planner, candidates, selection)?;
    proofs.retain(|it| it.refused || intake.added.iter().any(|added| added.name == it.name));
    let report = Setup {
        intake,
        proofs,
        other_packs: PACKS
            .iter()
            .map(|pack| pack.name)
            .filter(|name| !packs.contains(name))
            .collect(),
        armed: Settings::read(workspace.root(), &workspace.env).is_armed(),
        packs,
    };
    Ok(planner.finish("setup", report))
}

/// Gives each card its proven gates and examples. One that the user has asked for is not refused.
fn prove(
    workspace: &Workspace,
    cards: &mut [Starter],
    selection: &Selection,
) -> Result<Vec<CardProof>> {
    if cards.is_empty() {
        return Ok(Vec::new());
    }
    let is_asked_for = selection.insists();
    let prover = Prover::new(workspace);
    let examine = |it: &Starter| {
        prover.examine(&Draft::for_card(
            &it.card,
            own_gates(&it.card),
            Author::Machine,
        ))
    };
    let mut proofs: Vec<Proof> = cards.iter().map(examine).collect();
    prover.add_history(
        &mut proofs.iter_mut().collect::<Vec<_>>(),
        &select::Selection::default(),
    )?;
    let settle = |(Starter { card, .. }, proof): (&mut Starter, Proof)| {
        card.set_gates(proof.gates.iter().map(Gate::to_string));
        proof.put_examples_on(card);
        CardProof {
            name: card.name.clone(),
            refused: proof.is_refused() && !is_asked_for,
            proof,
        }
    };
    Ok(cards.iter_mut().zip(proofs).map(settle).collect())
}

/// A home folder, or one above it, holds many projects and is none.
fn own_cards(workspace: &Workspace) -> Vec<Starter> {
    if workspace
        .env
        .home
        .as_ref()
        .is_some_and(|home| home.starts_with(workspace.root()))
    {
        return Vec::new();
    }
    starter::cards_for(&stack_of(workspace))
}

fn candidate(starter: Starter, scope: Scope) -> Candidate {
    Candidate {
        card: starter.card,
        placement: Placement::at(scope),
        identity: Identity::Starter(starter.restatements),
        origin: (PathBuf::new(), 0),
    }
}

fn pack_names(typed: &[String]) -> Result<Vec<&'static str>> {
    let typed: Vec<_> = typed
        .iter()
        .map(|name| name.trim().to_lowercase())
        .collect();
    let names = || PACKS.iter().map(|pack| pack.name);
    let known = || names().chain([ALL, NONE]);
    if let Some(unknown) = typed
        .iter()
        .find(|name| !known().any(|known| known == *name))
    {
        let hint = text::hint(unknown, known(), "");
        let message = format!("there is no pack `{}`{hint}", text::one_line(unknown));
        return Err(Failure::invalid(message)
            .detail(format!("Choose from {}.", text::list(known(), "and")))
            .into());
    }
    Ok(names()
        .filter(|name| typed.iter().any(|typed| typed == name || typed == ALL))
        .collect())
}
