//! `habits pause`, `resume` and `drop`.

use anyhow::Result;

use super::{CardOperation, Note, Outcome, finish};
use crate::card::Status;
use crate::change::Plan;
use crate::failure::Failure;
use crate::rules::cards::{CardStatusReader, LiveCard};
use crate::rules::placement::Planner;
use crate::store::Workspace;
use crate::text::one_line;

pub fn pause(workspace: &Workspace, id: &str, for_session: bool) -> Result<Plan<Outcome>> {
    let mut planner = Planner::new(workspace);
    let mut card = planner.find(id)?;
    if card.paused || (for_session && card.paused_for_session) {
        return Ok(finish(planner, CardOperation::Nothing, &card, Vec::new()));
    }
    if for_session {
        rest_for_session(&mut planner, &mut card, true)?;
        return Ok(finish(
            planner,
            CardOperation::Pause,
            &card,
            vec![Note::ForSession],
        ));
    }
    let card = planner.set_paused(&card, true)?;
    Ok(finish(planner, CardOperation::Pause, &card, Vec::new()))
}

/// Ends both kinds of pause, or only the session's. On a card that does not rest, it ends a
/// probation that has been served.
pub fn resume(workspace: &Workspace, id: &str, session_only: bool) -> Result<Plan<Outcome>> {
    let mut planner = Planner::new(workspace);
    let mut card = planner.find(id)?;
    if !card.is_paused() && !session_only && CardStatusReader::of(workspace).is_off_probation(&card)
    {
        let mut active = card.card.clone();
        active.status = Status::Active;
        card = planner.update(&card, &active)?;
        planner.log(
            &card,
            &format!("resume {}: its probation is served", card.id),
        )?;
        return Ok(finish(planner, CardOperation::Edit, &card, Vec::new()));
    }
    if card.paused && !session_only {
        card = planner.set_paused(&card, false)?;
    }
    if card.paused_for_session {
        rest_for_session(&mut planner, &mut card, false)?;
    }
    let operation = if planner.change.is_empty() {
        CardOperation::Nothing
    } else {
        CardOperation::Resume
    };
    Ok(finish(planner, operation, &card, Vec::new()))
}

pub fn drop_card(workspace: &Workspace, id: &str, why: &str) -> Result<Plan<Outcome>> {
    let why = one_line(why);
    if why.is_empty() {
        return Err(
            Failure::invalid("`--why` cannot be empty: the archive keeps the reason").into(),
        );
    }
    let mut planner = Planner::new(workspace);
    let card = planner.find(id)?;
    planner.retire(&card, &why)?;
    let mut plan = finish(planner, CardOperation::Drop, &card, Vec::new());
    plan.report.card.status = Status::Retired;
    Ok(plan)
}

fn rest_for_session(planner: &mut Planner<'_>, card: &mut LiveCard, paused: bool) -> Result<()> {
    let journal = planner.session()?.clone();
    for former in card.former_ids() {
        journal.set_paused(&mut planner.change, &former, false)?;
    }
    card.paused_for_session = paused;
    journal.set_paused(&mut planner.change, &card.id, paused)
}
