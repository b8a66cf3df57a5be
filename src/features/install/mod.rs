//! Wires `habits` into Claude Code, takes it out again, and checks that it works.
//!
//! `habits install`, `uninstall` and `doctor` call this.

pub mod doctor;
mod kit;
mod others;
mod program;
mod receipt;
mod remains;
mod self_test;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

pub use kit::{KitFile, KitState};
pub use remains::Remains;

use crate::agent::claude::settings::{self, Settings};
use crate::agent::registration::Wiring;
use crate::agent::{AgentKind, Document, System};
use crate::change::{Change, Plan};
use crate::failure::Failure;
use crate::store::Workspace;
use crate::text::shell_quote;

/// Whose files are changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    User,
    /// The team's, which hold no path of this machine.
    Project,
}

/// What goes in beside the skill and its agents.
#[derive(Debug, Clone, Copy)]
pub struct Parts {
    pub hook: bool,
    pub server: bool,
    /// With none it is Claude Code, and the report mentions the others.
    pub agent: Option<AgentKind>,
}

#[derive(Debug, Serialize)]
pub struct Installed {
    pub agent: AgentKind,
    /// What the user must still do for the agent to run the hook.
    pub caveat: Option<&'static str>,
    /// The other agents that are in use here, and do not have the hook.
    pub other_agents: Vec<AgentKind>,
    pub target: Target,
    /// The copy that is registered in place of a binary that may not last.
    pub binary: Option<KitFile>,
    pub skill_and_agents: Vec<KitFile>,
    pub hook: Option<Registration>,
    pub mcp: Option<Registration>,
    /// Whether gates could block before this change.
    pub was_armed: bool,
    /// Where the hook keeps its journals.
    pub state_folder: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Registration {
    pub file: String,
    pub command: String,
    pub changed: bool,
}

#[derive(Debug, Serialize)]
pub struct Uninstalled {
    pub target: Target,
    pub skill_and_agents: Vec<KitFile>,
    /// The files that a registration is taken out of.
    pub unregistered: Vec<String>,
    /// The `file:line` of each hook that runs `habits` and is the user's own work.
    pub left: Vec<String>,
    #[serde(flatten)]
    pub remains: Remains,
    pub state_folder: Option<String>,
}

/// The files of one target.
struct Places {
    /// Holds `skills` and `agents`.
    folder: PathBuf,
    settings: PathBuf,
    servers: Option<PathBuf>,
}

impl Target {
    pub fn of(is_project: bool) -> Self {
        if is_project {
            Self::Project
        } else {
            Self::User
        }
    }

    /// The command that installs here.
    pub fn install_command(self, agent: AgentKind) -> String {
        let agent = match agent {
            AgentKind::Claude => String::new(),
            other => format!(" --agent {}", other.profile().name),
        };
        let target = if self == Self::Project {
            " --project"
        } else {
            ""
        };
        format!("habits install{agent}{target} --apply")
    }

    /// As [`program::own`]. A team's files name no path.
    fn program(
        self,
        change: &mut Change,
        workspace: &Workspace,
    ) -> Result<(Option<String>, Option<KitFile>)> {
        match self {
            Self::User => program::own(change, workspace).map(|(path, copy)| (Some(path), copy)),
            Self::Project => Ok((None, None)),
        }
    }

    fn places(self, workspace: &Workspace) -> Result<Places> {
        let (env, root) = (&workspace.env, workspace.root());
        let user_file = settings::user_file(env);
        let (settings, servers) = match self {
            Self::User => (user_file, settings::state_file(env)),
            Self::Project if user_file == Some(settings::project_file(root)) => {
                let failure = Failure::refused("this is your home folder, and no project");
                return Err(failure.next("habits -C PROJECT install --project").into());
            }
            Self::Project => (
                Some(settings::project_file(root)),
                Some(settings::project_servers_file(root)),
            ),
        };
        let settings = settings.ok_or_else(|| {
            Failure::invalid("there is no home folder: set HOME or CLAUDE_CONFIG_DIR")
        })?;
        Ok(Places {
            folder: settings.parent().map(Path::to_owned).unwrap_or_default(),
            settings,
            servers,
        })
    }
}

pub fn install(workspace: &Workspace, target: Target, parts: Parts) -> Result<Plan<Installed>> {
    if let Some(wiring) = parts.agent.and_then(Wiring::of) {
        return others::install(workspace, wiring, target, parts);
    }
    let places = target.places(workspace)?;
    let mut change = Change::new("install");
    let (program, binary) = target.program(&mut change, workspace)?;
    let skill_and_agents = kit::put(&mut change, workspace, &places.folder, program.as_deref())?;

    let mut hook = None;
    if parts.hook {
        let command = settings::hook_line(program.as_deref(), System::HERE);
        let ((), changed) = receipt::edit(&mut change, workspace, &places.settings, |it| {
            it.register_hook(program.as_deref(), System::HERE)
        })?;
        hook = Some(Registration {
            file: workspace.show(&places.settings),
            command,
            changed,
        });
    }
    let mut mcp = None;
    if let Some(file) = places.servers.filter(|_| parts.server) {
        let program = program.as_deref().unwrap_or("habits");
        let (is_ours, changed) = receipt::edit(&mut change, workspace, &file, |it| {
            it.register_server(program)
        })?;
        if !is_ours {
            let failure = Failure::refused("another MCP server is already called habits");
            return Err(failure
                .in_file(file)
                .next("claude mcp remove habits")
                .into());
        }
        mcp = Some(Registration {
            file: workspace.show(&file),
            command: format!("{} mcp", shell_quote(program)),
            changed,
        });
    }
    let unwired = parts
        .agent
        .is_none()
        .then(|| others::without_hook(workspace));
    let report = Installed {
        agent: AgentKind::Claude,
        caveat: None,
        other_agents: unwired.unwrap_or_default(),
        target,
        binary,
        skill_and_agents,
        hook,
        mcp,
        was_armed: Settings::read(workspace.root(), &workspace.env).is_armed(),
        state_folder: state_folder(workspace),
    };
    Ok(Plan { change, report })
}

/// For one agent, or for all.
pub fn uninstall(
    workspace: &Workspace,
    target: Target,
    agent: Option<AgentKind>,
) -> Result<Plan<Uninstalled>> {
    let mut change = Change::new("uninstall");
    let mut report = Uninstalled {
        target,
        skill_and_agents: Vec::new(),
        unregistered: Vec::new(),
        left: Vec::new(),
        // Whoever leaves one agent still needs their cards for the others.
        remains: match agent {
            None => Remains::of(workspace, target),
            Some(_) => Remains::default(),
        },
        state_folder: state_folder(workspace),
    };
    if agent.is_none_or(|it| it == AgentKind::Claude) {
        take_from_claude(&mut change, workspace, &mut report)?;
    }
    others::uninstall(&mut change, workspace, agent, &mut report)?;
    Ok(Plan { change, report })
}

/// A file that does not name `habits` is none of our business, even if it is broken.
fn names_us(file: &Path) -> Result<bool> {
    Ok(crate::change::read_text(file)?.is_some_and(|text| text.contains("habits")))
}

fn take_from_claude(
    change: &mut Change,
    workspace: &Workspace,
    report: &mut Uninstalled,
) -> Result<()> {
    let places = report.target.places(workspace)?;
    report.skill_and_agents = kit::take(change, workspace, &places.folder)?;
    if names_us(&places.settings)? {
        let (lines, changed) = receipt::edit(change, workspace, &places.settings, |it| {
            it.unregister_hook()
        })?;
        let file = workspace.show(&places.settings);
        report.left = lines.iter().map(|line| format!("{file}:{line}")).collect();
        report.unregistered.extend(changed.then_some(file));
    }
    if let Some(file) = places.servers.filter(|it| names_us(it).unwrap_or(false)) {
        let ((), changed) = receipt::edit(change, workspace, &file, Document::unregister_server)?;
        report
            .unregistered
            .extend(changed.then(|| workspace.show(&file)));
    }
    Ok(())
}

/// Removes the folders that an applied [`uninstall`] has left empty.
pub fn sweep(workspace: &Workspace, target: Target) -> Result<()> {
    kit::sweep(&target.places(workspace)?.folder);
    others::sweep(workspace, target);
    Ok(())
}

fn state_folder(workspace: &Workspace) -> Option<String> {
    Some(workspace.show(workspace.env.state_dir.as_ref()?))
}
