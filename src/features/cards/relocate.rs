//! `habits move`.

use anyhow::Result;

use super::{CardOperation, Note, Outcome, PlacementRequest, finish, notes_on_place, replace};
use crate::card::Scope;
use crate::change::Plan;
use crate::failure::Failure;
use crate::rules::placement::{Placement, Planner};
use crate::store::Workspace;

/// With no scope in the request, the card keeps its own, and only goes to or from `gates.md`.
pub fn relocate(
    workspace: &Workspace,
    id: &str,
    request: &PlacementRequest,
) -> Result<Plan<Outcome>> {
    let mut planner = Planner::new(workspace);
    let old = planner.find(id)?;
    let present = Placement {
        paths: old.reach(workspace.root()),
        ..Placement::of(&old)
    };
    let mut placement = match request.placement(&planner)? {
        Some(placement) if placement != Placement::at(Scope::Path) => placement,
        Some(placement) if old.scope != Scope::Path => {
            planner.paths_named(&old).unwrap_or(placement)
        }
        _ => present.clone(),
    };
    placement.gate_only = request.gate_only;
    if placement == present {
        return Ok(finish(planner, CardOperation::Nothing, &old, Vec::new()));
    }

    if placement.gate_only && old.gates.is_empty() {
        let failure = Failure::refused(format!(
            "{} has no gate, so out of the context it would do nothing",
            old.id
        ));
        return Err(failure
            .next(old.id.command("enforce", "--gate LINE"))
            .into());
    }
    let is_users = workspace.user_workbook().as_deref() == Some(old.workbook.folder());
    if is_users && old.scope == Scope::Path && request.scope.is_none() && request.paths.is_empty() {
        let failure = Failure::refused(format!(
            "{} applies in every project, and this would tie it to one",
            old.id
        ));
        return Err(failure
            .next(old.id.command("move", "--to system --gate-only"))
            .into());
    }
    let mut notes = Vec::new();
    if let Some(other) = &request.replace {
        let other = planner.find(other)?;
        if other.id == old.id {
            return Err(Failure::invalid("a card cannot replace itself").into());
        }
        notes.push(replace(&mut planner, &other, &old.name)?);
    }
    let live = planner.relocate(&old, &placement)?;
    notes.extend(notes_on_place(&planner, &live));
    notes.extend((live.id != old.id).then(|| Note::NewId {
        former: old.id.clone(),
    }));
    Ok(finish(planner, CardOperation::Move, &live, notes))
}
