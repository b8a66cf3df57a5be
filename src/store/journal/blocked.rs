//! A project's latest blocked call, and the user's leave to make it once.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::append_line;
use crate::change::Change;
use crate::project::Env;
use crate::store::state;
use crate::text::FileName;

/// Leave that nobody took up should not open a gate days later.
const LEAVE_LASTS: SignedDuration = SignedDuration::from_hours(1);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockedCall {
    pub time: Timestamp,
    /// Tells this block from every other, also of the same call.
    pub id: u64,
    /// The same when the call is made again.
    pub fingerprint: u64,
    /// The call, masked, as a command or else as the arguments of `habits try`.
    pub example: String,
    pub gates: Vec<BlockingGate>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockingGate {
    /// `None` for the completion gate.
    pub card: Option<String>,
    pub gate: String,
    /// What matched, masked.
    pub subject: String,
}

#[derive(Serialize, Deserialize)]
struct Leave {
    block: u64,
    until: Timestamp,
}

/// Where one project's blocked calls are kept.
pub struct BlockedCalls {
    folder: PathBuf,
    project: String,
    now: Timestamp,
}

impl BlockedCalls {
    /// Touches no file. `None` without a state folder.
    pub fn of(env: &Env, root: &Path) -> Option<Self> {
        Some(Self {
            folder: env.state_dir.as_ref()?.join("blocked"),
            project: root.key(),
            now: env.now,
        })
    }

    pub fn latest(&self) -> Option<BlockedCall> {
        state::read(&self.latest_file())
    }

    pub fn save(&self, call: &BlockedCall) -> io::Result<()> {
        state::save(&self.latest_file(), call)
    }

    /// Plans leave for a call, and gives the time at which it lapses.
    pub fn allow(&self, change: &mut Change, call: &BlockedCall) -> Result<Timestamp> {
        let leave = Leave {
            block: call.id,
            until: (self.now.checked_add(LEAVE_LASTS)).context("the clock is out of range")?,
        };
        let text = serde_json::to_string(&leave)? + "\n";
        change.write(&self.leave_file(call.fingerprint), &text)?;
        Ok(leave.until)
    }

    /// Whether leave was given for this block, and has been used.
    pub fn was_let_through(&self, call: &BlockedCall) -> bool {
        self.takers_file(call.id).exists()
    }

    /// Whether the call with this id may go ahead. The first to ask takes the leave, and another
    /// copy of the hook that sees the same id is told the same.
    pub fn take_leave(&self, fingerprint: u64, call_id: &str) -> bool {
        let leave = state::read::<Leave>(&self.leave_file(fingerprint));
        let Some(leave) = leave.filter(|leave| self.now <= leave.until) else {
            return false;
        };
        let takers = self.takers_file(leave.block);
        let first_taker = || {
            let text = fs::read_to_string(&takers).ok()?;
            serde_json::from_str::<String>(text.trim_start().lines().next()?).ok()
        };
        append_line(&takers, &call_id).is_ok_and(|line| {
            line.start == 0 || (!call_id.is_empty() && first_taker().as_deref() == Some(call_id))
        })
    }

    fn latest_file(&self) -> PathBuf {
        self.folder.join(format!("{}.json", self.project))
    }

    fn leave_file(&self, fingerprint: u64) -> PathBuf {
        let name = format!("{}-{fingerprint:016x}.json", self.project);
        self.folder.join(name)
    }

    /// Apart from the leave itself, so that its use does not stand in the way of `undo`.
    fn takers_file(&self, block: u64) -> PathBuf {
        self.folder.join(format!("{block:016x}.used"))
    }
}
