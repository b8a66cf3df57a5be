//! Finds out whether the hook really fires, and says how to fix what stops it.

mod hook;
mod registration;

use std::path::Path;

use serde::Serialize;

use super::{kit, program};
use crate::agent::claude::settings::Settings;
use crate::project::program::on_path;
use crate::rules::cards::Cards;
use crate::store::Workspace;
use crate::store::config::Strictness;
use crate::store::journal::LastRun;
use crate::text::{count, shell_quote};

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
pub fn wiring(workspace: &Workspace) -> Vec<Check> {
    let settings = Settings::read(&workspace.env.cwd, &workspace.env);
    let mut checks = registration::checks(workspace, &settings);
    checks.extend(hook::checks(workspace, &settings));
    if workspace.config.completion_gate != Strictness::Deny {
        let message = "completion_gate in your config.yaml lets false claims through here";
        checks.push(Check::new("config", Status::Note, message));
    }
    checks.extend([last_run(workspace), skill(workspace)]);
    checks.extend(path(workspace));
    checks
}

/// Each gate that cannot run, or a word that all can.
pub fn gates(workspace: &Workspace) -> Vec<Check> {
    let cards = Cards::load(workspace);
    let (mut checks, mut sound) = (Vec::new(), 0);
    for card in &cards {
        for gate in &card.gates {
            let Err(error) = card.sound_gate(gate) else {
                sound += 1;
                continue;
            };
            let place = place(workspace, &card.file, gate.line);
            let message = format!("{} has a broken gate at {place}: {error}", card.id);
            let mut check = Check::new("gates", Status::Failed, message);
            check.details = error.caret_lines();
            checks.push(check.next(format!("habits edit {}", shell_quote(card.id.as_ref()))));
        }
    }
    for found in cards
        .problems
        .iter()
        .filter(|it| it.problem.kind.is_error())
    {
        let place = place(workspace, &found.file, found.problem.line);
        let message = format!("{place}: {}", found.problem.message);
        checks.push(Check::new("cards", Status::Warning, message).next("habits lint"));
    }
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
    checks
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
    let message = match on_path("habits") {
        Some(found) if program::is_running(&found) => return None,
        Some(found) => format!(
            "typing habits runs another copy, {}",
            workspace.show(&found)
        ),
        None => "to type habits at a shell, add this to its profile".to_owned(),
    };
    let folder = running.parent()?.to_string_lossy();
    let export = format!("export PATH={}:\"$PATH\"", shell_quote(&folder));
    Some(Check::new("PATH", Status::Warning, message).next(export))
}

fn place(workspace: &Workspace, file: &Path, line: usize) -> String {
    format!("{}:{line}", workspace.show(file))
}
