//! `setup`: the starter cards that the user lacks.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::intake::{self, Candidate, Identity, Intake, Selection};
use crate::agent::claude::settings::Settings;
use crate::card::Scope;
use crate::change::Plan;
use crate::failure::Failure;
use crate::rules::placement::{Placement, Planner};
use crate::rules::profile::stack_of;
use crate::rules::starter::{self, PACKS, Starter};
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
    let mut candidates: Vec<_> = own_cards(workspace)
        .into_iter()
        .map(|card| candidate(card, Scope::Project))
        .collect();
    candidates.extend(packed.map(|card| candidate(card, scope)));

    let mut planner = Planner::new(workspace);
    let report = Setup {
        intake: intake::take_in(&mut planner, candidates, selection)?,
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
        let hint = text::nearest(unknown, known()).map(|name| format!("; did you mean {name}?"));
        let message = format!(
            "there is no pack `{}`{}",
            text::one_line(unknown),
            hint.unwrap_or_default()
        );
        return Err(Failure::invalid(message)
            .detail(format!("Choose from {}.", text::list(known(), "and")))
            .into());
    }
    Ok(names()
        .filter(|name| typed.iter().any(|typed| typed == name || typed == ALL))
        .collect())
}
