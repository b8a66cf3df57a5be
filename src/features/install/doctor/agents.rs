//! Which agents are checked, and the checks of those other than Claude Code.

use super::hook::SELF_TEST;
use super::{Check, Status, path, place, wiring};
use crate::agent::claude::settings::Settings;
use crate::agent::registration::{Registered, Wiring};
use crate::agent::{AgentKind, Configuration, Obstacle};
use crate::features::install::{Target, others, program, self_test};
use crate::project::program::can_run;
use crate::store::Workspace;
use crate::text::{list, mask};

/// Everything between one agent and the gates, or else between them and each agent that has the
/// hook. Claude Code is left out only where the hook is in use without it.
pub fn agents(workspace: &Workspace, chosen: Option<AgentKind>) -> Vec<Check> {
    let (root, env) = (workspace.root(), &workspace.env);
    let is_due =
        |it: &Wiring| chosen.map_or_else(|| it.is_registered(root, env), |one| one == it.agent);
    let others: Vec<_> = Wiring::all().filter(is_due).collect();
    let has_claude = || Settings::read(&env.cwd, env).own_hooks().next().is_some();
    let mut checks = if others.is_empty() || (chosen.is_none() && has_claude()) {
        wiring(workspace)
    } else {
        Vec::from_iter(path(workspace))
    };
    for wiring in others {
        checks.extend(Doctor { workspace, wiring }.checks());
    }
    for agent in others::without_hook(workspace)
        .into_iter()
        .filter(|_| chosen.is_none())
    {
        let message = format!("{agent} is used here, and does not have the hook");
        checks.push(
            Check::new("agents", Status::Note, message).next(Target::User.install_command(agent)),
        );
    }
    checks
}

struct Doctor<'a> {
    workspace: &'a Workspace,
    wiring: Wiring,
}

impl Doctor<'_> {
    fn checks(&self) -> Vec<Check> {
        let files = Configuration::new(self.workspace.root(), &self.workspace.env);
        let (hooks, problems) = self.wiring.registered_in(files);
        let mut checks: Vec<_> = problems.iter().map(|it| self.obstacle(it)).collect();
        checks.push(self.events(&hooks));
        if hooks.is_empty() {
            return checks;
        }
        let obstacles = self.wiring.agent.obstacles(&hooks, files);
        checks.extend(obstacles.iter().map(|it| self.obstacle(it)));
        if self.wiring.files.needs_root && hooks.iter().all(|hook| hook.is_teams) {
            let message = "a team's hook runs only in a folder that you have trusted, and in a \
                           session that starts at its root. A hook of your own covers the rest:";
            checks.push(
                self.check("subfolder", Status::Warning, message)
                    .next(self.install(false)),
            );
        }
        let mut commands: Vec<&Registered> = hooks.iter().collect();
        commands.sort_by_key(|hook| &hook.command);
        commands.dedup_by_key(|hook| hook.command.clone());
        let is_alone = commands.len() == 1;
        checks.extend(
            commands
                .into_iter()
                .map(|hook| self.command(hook, is_alone)),
        );
        checks
    }

    fn check(&self, name: &'static str, status: Status, message: &str) -> Check {
        Check::new(name, status, format!("{}: {message}", self.wiring.agent))
    }

    fn install(&self, is_teams: bool) -> String {
        Target::of(is_teams).install_command(self.wiring.agent)
    }

    fn obstacle(
        &self,
        Obstacle {
            file,
            cause,
            remedy,
        }: &Obstacle,
    ) -> Check {
        let (file, remedy) = (self.workspace.show(file), remedy.unwrap_or_default());
        let message = format!("{cause} ({file}). {remedy}");
        self.check("settings", Status::Failed, message.trim_end())
    }

    fn events(&self, hooks: &[Registered]) -> Check {
        let Some(first) = hooks.first() else {
            let check = self.check("hook", Status::Failed, "not registered, so no gate runs");
            return check.next(self.install(false));
        };
        let (all, armed) = (self.wiring.files.events, self.wiring.armed_by(hooks));
        let mut files: Vec<_> = hooks
            .iter()
            .map(|it| self.workspace.show(&it.file))
            .collect();
        files.dedup();
        let files = list(files, "and");
        if armed == all {
            let message = format!("registered for all {} events in {files}", all.len());
            return self.check("hook", Status::Ok, &message);
        }
        let missing = list(all.iter().filter(|it| !armed.contains(it)), "or");
        let message = format!("registered in {files}, but not for every {missing} event");
        self.check("hook", Status::Failed, &message)
            .next(self.install(first.is_teams))
    }

    /// Whether a registered command exists, and blocks what it should.
    fn command(&self, hook: &Registered, is_alone: bool) -> Check {
        let (env, fix) = (&self.workspace.env, self.install(hook.is_teams));
        let place = place(self.workspace, &hook.file, hook.line);
        if let Some(word) = &hook.program
            && !program::locate(word, env).is_some_and(|file| can_run(&file))
        {
            let status = if hook.is_teams && !is_alone {
                Status::Note
            } else {
                Status::Failed
            };
            let message = format!("{place} runs {word}, which is missing or cannot be run");
            return self
                .check("binary", status, &message)
                .next(self.install(false));
        }
        // A cloned repository's settings must not get their command run by a checkup.
        if hook.is_teams && hook.program.as_deref() != Some("habits") {
            let message = format!("not run, since {place} is a command of the project's own");
            return self.check(SELF_TEST, Status::Warning, &message);
        }
        match self_test::run_for(self.wiring, &hook.command, env) {
            Ok(reason) => Check {
                details: reason.lines().take(1).map(Into::into).collect(),
                ..self.check(
                    SELF_TEST,
                    Status::Ok,
                    "a command that a card forbids was blocked:",
                )
            },
            Err(cause) => self
                .check(SELF_TEST, Status::Failed, &mask(&cause))
                .next(fix),
        }
    }
}
