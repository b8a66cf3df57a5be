//! Finds out whether the hook really fires, and says how to fix what stops it.
//!
//! `habits doctor` calls this.

mod agents;
mod hook;
mod registration;

use std::path::Path;

use serde::Serialize;

pub use agents::agents;

use super::{kit, program};
use crate::agent::claude::settings::Settings;
use crate::project::program::{all_on_path, on_path};
use crate::rules::cards::Cards;
use crate::rules::outage::{self, Cause, Outage};
use crate::rules::sharing::unshared;
use crate::sessions::unseen::UnseenSessions;
use crate::store::Workspace;
use crate::store::config::Strictness;
use crate::store::journal::LastRun;
use crate::text::{count, shell_quote};
use crate::world::Slashed;

const INSTALL: &str = "habits install --apply";

#[derive(Debug, Serialize)]
pub struct Checkup {
    pub healthy: bool,
    pub checks: Vec<Check>,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub status: Status,
    pub message: String,
    /// What was seen, such as the words of a block.
    pub details: Vec<String>,
    /// Commands that fix it.
    pub next: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    /// Worth knowing, and no fault.
    Note,
    Warning,
    Failed,
}

impl Checkup {
    pub fn of(checks: Vec<Check>) -> Self {
        let healthy = checks.iter().all(|check| check.status != Status::Failed);
        Self { healthy, checks }
    }

    /// Whether a registered command was seen to block.
    pub fn is_proven(&self) -> bool {
        let mut passed = self.checks.iter().filter(|it| it.status == Status::Ok);
        passed.any(|check| check.name == hook::SELF_TEST)
    }
}

impl Check {
    fn new(name: &'static str, status: Status, message: impl Into<String>) -> Self {
        Self {
            name,
            status,
            message: message.into(),
            details: Vec::new(),
            next: Vec::new(),
        }
    }

    fn next(mut self, command: impl Into<String>) -> Self {
        self.next.push(command.into());
        self
    }
}

/// Everything between Claude Code and the gates, for a session that starts in the working folder.
fn wiring(workspace: &Workspace) -> Vec<Check> {
    let settings = Settings::read(&workspace.env.cwd, &workspace.env);
    let mut checks = registration::checks(workspace, &settings);
    checks.extend(hook::checks(workspace, &settings));
    if workspace.config.completion_gate != Strictness::Deny {
        let message = "completion_gate in your config.yaml lets false claims through here";
        checks.push(Check::new("config", Status::Note, message));
    }
    checks.push(last_run(workspace));
    checks.extend(unseen_sessions(workspace, &settings));
    checks.push(skill(workspace));
    checks.extend(path(workspace));
    checks
}

/// Each gate that cannot run, or a word that all can.
pub fn gates(workspace: &Workspace) -> Vec<Check> {
    let cards = Cards::load(workspace);
    let outages = outage::all(workspace, &cards);
    let mut checks: Vec<_> = outages.iter().map(|it| of_outage(workspace, it)).collect();
    let broken = cards.problems.iter().filter(|it| {
        it.problem.kind.is_error() && !outages.iter().any(|outage| outage.explains(it))
    });
    for found in broken {
        let place = place(workspace, &found.file, found.problem.line);
        let message = format!("{place}: {}", found.problem.message);
        checks.push(Check::new("cards", Status::Warning, message).next("habits lint"));
    }
    let sound: usize = cards.iter().map(|card| card.gates.len()).sum();
    if checks.is_empty() {
        checks.push(match sound {
            0 => Check::new("gates", Status::Note, "no card has a gate yet").next("habits setup"),
            _ => Check::new(
                "gates",
                Status::Ok,
                format!("{}, none broken", count(sound, "gate")),
            ),
        });
    }
    checks.extend(unshared(workspace, &cards).into_iter().map(|it| {
        let message = format!("{}. To share, {}", it.problem(), it.remedy());
        Check {
            details: it.lines,
            ..Check::new("git", Status::Warning, message)
        }
    }));
    checks
}

fn of_outage(workspace: &Workspace, outage: &Outage) -> Check {
    let place = place(workspace, &outage.file, outage.line);
    let status = if outage.cause.is_certain() {
        Status::Failed
    } else {
        Status::Warning
    };
    let check = |message: String| Check::new("gates", status, message);
    match (&outage.cause, &outage.card) {
        (Cause::BrokenGate(error), Some(id)) => Check {
            details: error.caret_lines(),
            ..check(format!("{id} has a broken gate at {place}: {error}"))
        }
        .next(format!("habits edit {}", shell_quote(id))),
        _ => check(format!("{place}: {outage}")).next("habits lint"),
    }
}

/// Finds what no setting shows, such as an alias that starts Claude Code with `--bare`.
fn unseen_sessions(workspace: &Workspace, settings: &Settings) -> Option<Check> {
    let unseen = UnseenSessions::find(workspace, settings)?;
    let (status, advice) = if unseen.is_latest {
        let advice = "Look for --bare, --safe-mode, --settings or --setting-sources where Claude Code \
                      is started, for a policy from your organisation's server, and at /hooks in a \
                      session. The next session that the hook sees clears this.";
        (Status::Failed, advice)
    } else {
        (Status::Warning, "It has seen a later one.")
    };
    Some(Check {
        details: vec![workspace.show(&unseen.last)],
        ..Check::new("sessions", status, format!("{unseen}. {advice}"))
    })
}

fn last_run(workspace: &Workspace) -> Check {
    let env = &workspace.env;
    let ago = |run: &LastRun| match env.now.as_second() - run.time.as_second() {
        ..60 => "just now".to_owned(),
        seconds => {
            let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
            let (size, unit) = units
                .into_iter()
                .find(|it| seconds >= it.0)
                .unwrap_or(units[2]);
            format!(
                "{} ago",
                count(usize::try_from(seconds / size).unwrap_or(0), unit)
            )
        }
    };
    let (status, message) = if let Some(run) = LastRun::in_project(env, workspace.root()) {
        (Status::Ok, format!("{}, in this project", ago(&run)))
    } else if let Some(run) = LastRun::anywhere(env) {
        let root = workspace.show(&run.root);
        (
            Status::Note,
            format!("never here; {}, in {root}", ago(&run)),
        )
    } else if on_path("claude").is_some() {
        (
            Status::Note,
            "never: start a new Claude Code session".into(),
        )
    } else {
        (Status::Note, "never: Claude Code is not on PATH yet".into())
    };
    Check::new("last run", status, message)
}

fn skill(workspace: &Workspace) -> Check {
    let folders = [
        workspace.env.claude_dir.clone(),
        Some(workspace.agent_folder()),
    ];
    let mut files = folders.into_iter().flatten().map(|it| it.join(kit::SKILL));
    match files.find(|file| file.is_file()) {
        Some(file) if kit::is_ours(&file) => Check::new("skill", Status::Ok, workspace.show(&file)),
        Some(file) => {
            let file = workspace.show(&file);
            let message =
                format!("/habits is {file}, which is not ours. To get ours, move it away");
            Check::new("skill", Status::Warning, message).next(INSTALL)
        }
        None => {
            let message = "/habits is not installed, unless as a plugin";
            Check::new("skill", Status::Note, message).next(INSTALL)
        }
    }
}

fn path(workspace: &Workspace) -> Option<Check> {
    let running = std::env::current_exe().ok()?;
    // npx and uvx put their own folder on PATH, for this one command.
    let message = match all_on_path("habits").find(|it| !program::is_in_environment(it)) {
        // From a Node package, what stands on PATH may be its launcher.
        Some(found) if program::is_this_build(&found) || program::is_in_node_modules(&running) => {
            return None;
        }
        Some(found) => format!(
            "typing habits runs another copy, {}",
            workspace.show(&found)
        ),
        None => "to type habits at a shell, add this to its profile".to_owned(),
    };
    let lasting = program::lasting_path(&running).or_else(|| program::copy_path(&workspace.env))?;
    let folder = lasting.parent()?.slashed();
    let export = if cfg!(windows) {
        format!("$env:Path = '{};' + $env:Path", folder.replace('\'', "''"))
    } else {
        format!("export PATH={}:\"$PATH\"", shell_quote(&folder))
    };
    Some(Check::new("PATH", Status::Warning, message).next(export))
}

fn place(workspace: &Workspace, file: &Path, line: usize) -> String {
    format!("{}:{line}", workspace.show(file))
}
