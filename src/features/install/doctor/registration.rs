//! Whether Claude Code would run the hook at all.

use super::{Check, INSTALL, Status, place};
use crate::agent::claude::settings::{
    EVENTS, Hook, Layer, Problem, ProblemKind, Settings, Switch, managed_folder,
};
use crate::store::Workspace;
use crate::text::list;

const NAME: &str = "hook";

pub(super) fn checks(workspace: &Workspace, settings: &Settings) -> Vec<Check> {
    let mut checks: Vec<_> = (settings.problems.iter())
        .map(|problem| settings_problem(workspace, problem))
        .collect();
    let switch = settings.disabled_by(Layer::User);
    checks.push(match switch {
        Some(switch) if settings.running_hooks().next().is_none() => Check::new(
            NAME,
            Status::Failed,
            turned_off(workspace, settings, switch),
        ),
        _ => events(workspace, settings),
    });
    let is_team_only = settings
        .own_hooks()
        .all(|hook| hook.layer == Layer::Project);
    if is_team_only && settings.own_hooks().next().is_some() {
        let message = "a session that starts in a subfolder skips the team's settings, and has no \
                       gates. A hook of your own covers that:";
        checks.push(Check::new("subfolder", Status::Warning, message).next(INSTALL));
    }
    checks
}

fn turned_off(workspace: &Workspace, settings: &Settings, switch: &Switch) -> String {
    let key = switch.key;
    let Some((file, line)) = &switch.place else {
        return format!(
            "{key} is set in this shell, so a session started here runs no hook. Unset it."
        );
    };
    let remedy = match settings.disabled_by(Layer::Managed) {
        None if file.starts_with(managed_folder()) => {
            "Ask whoever keeps that policy to register `habits hook` in it."
        }
        _ => "Remove that line.",
    };
    let place = place(workspace, file, *line);
    format!("{key} at {place} turns it off. {remedy}")
}

pub(super) fn reinstall(hook: &Hook) -> &'static str {
    match hook.layer {
        Layer::Project => "habits install --project --apply",
        _ => INSTALL,
    }
}

fn settings_problem(workspace: &Workspace, problem: &Problem) -> Check {
    let place = place(workspace, &problem.file, problem.line);
    let check = |status| Check::new("settings", status, format!("{place}: {}", problem.kind));
    match &problem.kind {
        ProblemKind::Void(_) => check(Status::Failed),
        ProblemKind::Flat(hook) if hook.is_habits() => check(Status::Failed).next(reinstall(hook)),
        // Whether another registration does its work is for the next check to say.
        ProblemKind::Sidelined(hook, _) => check(Status::Warning).next(reinstall(hook)),
        _ => check(Status::Warning),
    }
}

fn events(workspace: &Workspace, settings: &Settings) -> Check {
    let Some(first) = settings.running_hooks().next() else {
        let at_root = Settings::read(workspace.root(), &workspace.env);
        let message = match at_root.own_hooks().next() {
            Some(hook) => format!(
                "it is registered in {}, which a session that starts in this subfolder skips. \
                 Start at the root, or add a hook of your own:",
                workspace.show(&hook.file)
            ),
            None => "not registered, so no gate runs".to_owned(),
        };
        return Check::new(NAME, Status::Failed, message).next(INSTALL);
    };
    let armed = settings.armed_events();
    let missing: Vec<_> = EVENTS.iter().filter(|it| !armed.contains(it)).collect();
    let mut files: Vec<_> = (settings.running_hooks().map(|it| workspace.show(&it.file))).collect();
    files.dedup();
    let files = list(files, "and");
    if missing.is_empty() {
        let message = format!("registered for all {} events in {files}", EVENTS.len());
        return Check::new(NAME, Status::Ok, message);
    }
    let status = if settings.covers_main_tools() {
        Status::Warning
    } else {
        Status::Failed
    };
    let missing = list(missing, "or");
    let message = format!("registered in {files}, but not for every {missing} event");
    Check::new(NAME, status, message).next(reinstall(first))
}
