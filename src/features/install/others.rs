//! Installs for an agent other than Claude Code: the hook in its own file, and the skill in the
//! folder that they share.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::{
    Installed, Parts, Registration, Target, Uninstalled, kit, names_us, receipt, state_folder,
};
use crate::agent::registration::{SKILLS_FOLDER, Wiring};
use crate::agent::{AgentKind, System};
use crate::change::{Change, Plan, read_text};
use crate::failure::Failure;
use crate::store::Workspace;

impl Target {
    fn hook_file(self, wiring: Wiring, workspace: &Workspace) -> Option<PathBuf> {
        match self {
            Self::User => wiring.user_file(&workspace.env),
            Self::Project => Some(wiring.project_file(workspace.root())),
        }
    }

    fn skills_folder(self, workspace: &Workspace) -> Option<PathBuf> {
        match self {
            Self::User => Some(workspace.env.home.as_ref()?.join(SKILLS_FOLDER)),
            Self::Project => Some(workspace.root().join(SKILLS_FOLDER)),
        }
    }
}

pub(super) fn install(
    workspace: &Workspace,
    wiring: Wiring,
    target: Target,
    parts: Parts,
) -> Result<Plan<Installed>> {
    let (agent, env) = (wiring.agent, &workspace.env);
    if parts.server {
        let failure = Failure::refused(format!("{agent} registers an MCP server by itself"));
        return Err(failure.next(wiring.files.add_server).into());
    }
    if target == Target::Project && env.home.as_deref() == Some(workspace.root()) {
        let failure = Failure::refused("this is your home folder, and no project");
        return Err(failure.next("habits -C PROJECT install --project").into());
    }
    let (file, skills) = (target.hook_file(wiring, workspace))
        .zip(target.skills_folder(workspace))
        .ok_or_else(|| Failure::invalid("there is no home folder: set HOME"))?;
    let mut change = Change::new("install");
    let (program, binary) = target.program(&mut change, workspace)?;
    let skill = kit::put_plain_skill(&mut change, workspace, &skills, program.as_deref())?;
    let mut hook = None;
    if parts.hook {
        let command = wiring.command(program.as_deref(), System::HERE);
        let ((), changed) = receipt::edit(&mut change, workspace, &file, |document| {
            wiring.register(document, program.as_deref(), System::HERE)
        })?;
        hook = Some(Registration {
            file: workspace.show(&file),
            command,
            changed,
        });
    }
    let report = Installed {
        agent,
        caveat: wiring.files.caveat.filter(|_| parts.hook),
        other_agents: Vec::new(),
        target,
        binary,
        skill_and_agents: vec![skill],
        hook,
        mcp: None,
        was_armed: wiring.is_registered(workspace.root(), env),
        state_folder: state_folder(workspace),
    };
    Ok(Plan { change, report })
}

/// The agents that have been used on this machine, and do not have the hook.
pub(super) fn without_hook(workspace: &Workspace) -> Vec<AgentKind> {
    let env = &workspace.env;
    let in_use = Wiring::all().filter(|it| it.agent.folder(env).is_some_and(|it| it.is_dir()));
    let unwired = in_use.filter(|it| !it.is_registered(workspace.root(), env));
    unwired.map(|it| it.agent).collect()
}

pub(super) fn uninstall(
    change: &mut Change,
    workspace: &Workspace,
    agent: Option<AgentKind>,
    report: &mut Uninstalled,
) -> Result<()> {
    let (target, mut skill_is_needed) = (report.target, agent == Some(AgentKind::Claude));
    for wiring in Wiring::all() {
        let Some(file) = target.hook_file(wiring, workspace) else {
            continue;
        };
        if agent.is_some_and(|it| it != wiring.agent) {
            let text = read_text(&file).ok().flatten().unwrap_or_default();
            skill_is_needed |= !wiring.armed_events(&text).is_empty();
        } else if names_us(&file)? {
            let (lines, changed) =
                receipt::edit(change, workspace, &file, |it| wiring.unregister(it))?;
            let file = workspace.show(&file);
            (report.left).extend(lines.iter().map(|line| format!("{file}:{line}")));
            report.unregistered.extend(changed.then_some(file));
        }
    }
    if let Some(skills) = target.skills_folder(workspace).filter(|_| !skill_is_needed) {
        (report.skill_and_agents).extend(kit::take(change, workspace, &skills)?);
    }
    Ok(())
}

/// Removes the folders that are left empty, but for an agent's own in the home.
pub(super) fn sweep(workspace: &Workspace, target: Target) {
    if let Some(skills) = target.skills_folder(workspace) {
        kit::sweep(&skills);
    }
    for wiring in Wiring::all() {
        let (Some(file), Some(top)) = (
            target.hook_file(wiring, workspace),
            match target {
                Target::User => wiring.agent.folder(&workspace.env),
                Target::Project => Some(workspace.root().to_owned()),
            },
        ) else {
            continue;
        };
        for folder in file.ancestors().skip(1).take_while(|it| *it != top) {
            // It fails on a folder that still holds something, which is the point.
            let _ = fs::remove_dir(folder);
        }
    }
}
