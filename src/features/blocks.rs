//! `habits log` and `habits allow`, and a pause of the completion gate: what to do about a block.

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;

use crate::change::Plan;
use crate::failure::Failure;
use crate::features::narrow::{Narrowing, keep_as_allowed};
use crate::gate::Verdict;
use crate::rules::gates::COMPLETION_GATE;
use crate::rules::placement::Planner;
use crate::store::Workspace;
use crate::store::journal::{BlockedCall, BlockedCalls, BlockingGate, Catch, Catches};
use crate::text::{listed, slug};

#[derive(Debug, Serialize)]
pub struct Log {
    /// The newest first.
    pub blocks: Vec<Block>,
    /// How many earlier ones are not listed.
    pub left_out: usize,
    /// The latest blocked call has not been let through yet.
    #[serde(skip)]
    pub can_allow: bool,
}

/// A block, a question or a reminder.
#[derive(Debug, Serialize)]
pub struct Block {
    pub time: Timestamp,
    /// `None` for the completion gate.
    pub card: Option<String>,
    pub gate: Option<String>,
    pub verdict: Verdict,
    pub subject: String,
    pub session: String,
}

#[derive(Debug, Serialize)]
pub struct Allowed {
    /// A command, or else the arguments of `habits try`.
    pub call: String,
    pub blocked_at: Timestamp,
    pub blocked_by: Vec<BlockingGate>,
    /// When the leave lapses, if the call has not been made by then.
    pub until: Timestamp,
    /// With `--wrong`: the gates to narrow.
    pub narrow: Vec<Narrowing>,
}

#[derive(Debug, Serialize)]
pub struct CompletionPause {
    pub id: &'static str,
    pub paused_for_session: bool,
}

pub fn log(workspace: &Workspace, limit: usize) -> Log {
    let catches = Catches::read(&workspace.env);
    let here = (catches.all().iter().rev())
        .filter(|catch| workspace.project.all_trees().any(|tree| catch.root == tree));
    let mut blocks: Vec<Block> = here.filter_map(Block::of).collect();
    let left_out = blocks.len().saturating_sub(limit);
    blocks.truncate(limit);
    Log {
        blocks,
        left_out,
        can_allow: latest_blocked(workspace).is_ok(),
    }
}

impl Block {
    /// `None` for a gate that only watches.
    fn of(catch: &Catch) -> Option<Self> {
        Some(Self {
            verdict: Verdict::named(&catch.verdict).filter(|it| *it != Verdict::Watch)?,
            time: catch.time,
            card: Some(catch.card.clone()).filter(|id| !id.is_empty()),
            gate: catch.gate.clone(),
            subject: catch.subject.clone(),
            session: catch.session.clone(),
        })
    }
}

/// Plans that the project's latest blocked call goes through once. If the block was wrong, the
/// call also becomes an example on each card that blocked it.
pub fn allow(workspace: &Workspace, was_wrong: bool) -> Result<Plan<Allowed>> {
    let (store, call) = latest_blocked(workspace)?;
    let mut planner = Planner::new(workspace);
    let report = Allowed {
        until: store.allow(&mut planner.change, &call)?,
        narrow: if was_wrong {
            keep_as_allowed(&mut planner, &call)?
        } else {
            Vec::new()
        },
        call: call.example,
        blocked_at: call.time,
        blocked_by: call.gates,
    };
    Ok(planner.finish("allow a blocked call", report))
}

fn latest_blocked(workspace: &Workspace) -> Result<(BlockedCalls, BlockedCall), Failure> {
    let store = BlockedCalls::of(&workspace.env, workspace.project.main_tree());
    let cause = match store.and_then(|store| Some((store.latest()?, store))) {
        Some((call, store)) if !store.was_let_through(&call) => return Ok((store, call)),
        Some(_) => "the latest blocked call has been let through already",
        None => "the hook has blocked no call in this project",
    };
    Err(Failure::refused(format!("there is nothing to allow: {cause}")).next("habits log"))
}

/// Whether what was typed for a card means the completion gate.
pub fn names_completion_gate(typed: &str) -> bool {
    let names = "completion-gate the-completion-gate completion unverified-claim";
    listed(names, &slug(typed))
}

pub fn pause_completion_gate(
    workspace: &Workspace,
    for_session: bool,
) -> Result<Plan<CompletionPause>> {
    if !for_session {
        let failure = Failure::invalid("the completion gate can be paused only for a session")
            .detail("To turn it off for good, set `completion_gate: off` in config.yaml.")
            .next(format!("habits pause {COMPLETION_GATE} --session"));
        return Err(failure.into());
    }
    set_completion_paused(workspace, "pause", true)
}

pub fn resume_completion_gate(workspace: &Workspace) -> Result<Plan<CompletionPause>> {
    set_completion_paused(workspace, "resume", false)
}

fn set_completion_paused(
    workspace: &Workspace,
    verb: &str,
    paused: bool,
) -> Result<Plan<CompletionPause>> {
    let mut planner = Planner::new(workspace);
    if planner.cards().is_paused_for_session(COMPLETION_GATE) != paused {
        let journal = planner.session()?.clone();
        journal.set_paused(&mut planner.change, COMPLETION_GATE, paused)?;
    }
    let report = CompletionPause {
        id: COMPLETION_GATE,
        paused_for_session: paused,
    };
    Ok(planner.finish(format!("{verb} the completion gate"), report))
}
