//! The hook in the files of an agent other than Claude Code: finds it, puts it in, takes it out.

use std::path::{Path, PathBuf};
use std::process::Command;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::command::{
    System, in_shell, names_habits, posix_shell, powershell_call, runs_habits, unquote,
};
use super::document::{self, JsonStep, field, quote, text_field};
use super::json::Index;
use super::payload::given;
use super::{AgentKind, Configuration, Document, JsonError, Obstacle};
use crate::project::Env;
use crate::text::{line_at, shell_quote};
use crate::world::Slashed;

/// Where all three look for skills, in the home folder and in a project.
pub const SKILLS_FOLDER: &str = ".agents";
/// Keeps a team's hook quiet for a teammate without `habits`.
const IF_INSTALLED: &str = "command -v habits >/dev/null || exit 0; ";
const NEVER_FAILS: &str = " || true";
/// The same to PowerShell, whose version 5 has no `||`, and to a POSIX shell.
const ENDS_WELL: &str = "; exit 0";

/// How an agent registers hooks.
pub struct HookFiles {
    /// The user's file, from the agent's own folder.
    pub user: &'static str,
    /// The team's file, from the project's root.
    pub project: &'static str,
    pub events: &'static [&'static str],
    pub layout: Layout,
    /// The member of an entry that gives the hook 30 seconds.
    pub timeout: &'static str,
    pub has_comments: bool,
    /// It skips the team's file in a session that starts in a subfolder.
    pub needs_root: bool,
    /// It blocks a call if the hook cannot be run.
    pub blocks_on_failure: bool,
    /// Its names for the event before a call, and for the tool that runs a command.
    pub before_command: (&'static str, &'static str),
    /// Its own command that registers our MCP server.
    pub add_server: &'static str,
    /// The keys of its settings that can turn the hook off.
    pub switches: &'static [&'static str],
    /// The operands with which its own program turns the hook off.
    pub off_commands: &'static [&'static str],
    /// What the user must still do after an install.
    pub caveat: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// An event lists groups, and each of those lists hooks.
    Grouped,
    /// An event lists hooks, in a file that states its version.
    Flat,
}

/// One registration of `habits hook`.
#[derive(Debug, Clone)]
pub struct Registered {
    pub file: PathBuf,
    pub line: usize,
    pub is_teams: bool,
    pub event: String,
    pub command: String,
    /// The program that it starts, if `install` could have written it. Else it is the user's own.
    pub program: Option<String>,
    pub(super) matcher: Option<String>,
    pub(super) timeout: Option<u64>,
    pub(super) status_message: Option<String>,
    /// Its group's place among the event's, and its own in the group.
    pub(super) position: (usize, usize),
    path: Vec<JsonStep>,
}

impl Registered {
    pub fn matches_all(&self) -> bool {
        matches!(self.matcher.as_deref(), None | Some("" | "*" | ".*"))
    }
}

/// One agent's registration.
#[derive(Clone, Copy)]
pub struct Wiring {
    pub agent: AgentKind,
    pub files: &'static HookFiles,
}

impl Wiring {
    /// `None` for Claude Code, whose layers of settings are in its own folder.
    pub fn of(agent: AgentKind) -> Option<Self> {
        let files = agent.profile().hook_files.as_ref()?;
        Some(Self { agent, files })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        AgentKind::ALL.into_iter().filter_map(Self::of)
    }

    pub fn user_file(self, env: &Env) -> Option<PathBuf> {
        Some(self.agent.folder(env)?.join(self.files.user))
    }

    pub fn project_file(self, root: &Path) -> PathBuf {
        root.join(self.files.project)
    }

    /// The line that runs this program, or for a team the one on `PATH`.
    pub fn command(self, program: Option<&str>, system: System) -> String {
        let (start, end) = match (system, program) {
            (System::Unix, Some(it)) => (shell_quote(it).into_owned(), NEVER_FAILS),
            (System::Unix, None) => (format!("{IF_INSTALLED}habits"), NEVER_FAILS),
            (System::Windows, it) => (powershell_call(it.unwrap_or("habits")), ENDS_WELL),
        };
        let end = Some(end).filter(|_| self.files.blocks_on_failure);
        format!("{start}{}{}", self.arguments(), end.unwrap_or_default())
    }

    /// Starts a registered line as they all do, which on Windows is in PowerShell.
    pub fn start(line: &str) -> Command {
        in_shell(posix_shell().filter(|_| System::HERE == System::Unix), line)
    }

    fn arguments(self) -> String {
        format!(" hook --agent {}", self.agent.profile().name)
    }

    fn program_in(self, command: &str) -> Option<String> {
        let line = command
            .trim_start_matches(IF_INSTALLED)
            .trim_end_matches(NEVER_FAILS)
            .trim_end_matches(ENDS_WELL);
        unquote(line.strip_suffix(&self.arguments())?).filter(|it| names_habits(it))
    }

    /// The registrations in a file's text. They do not yet know their file.
    pub fn read(self, text: &str) -> Result<Vec<Registered>, JsonError> {
        let root = document::parse_with(text, self.files.has_comments)?;
        let events = root.as_ref().and_then(|it| field(it, "hooks")?.as_object());
        let mut found = Vec::new();
        for event in events.iter().flat_map(|it| &it.properties) {
            let name = event.name.as_str();
            for (at, group) in elements(Some(&event.value)).iter().enumerate() {
                let path = vec!["hooks".into(), name.into(), JsonStep::Index(at)];
                let entries = match self.files.layout {
                    Layout::Grouped => elements(field(group, "hooks")),
                    Layout::Flat => std::slice::from_ref(group),
                };
                for (index, entry) in entries.iter().enumerate() {
                    let command =
                        text_field(entry, "command").or_else(|| text_field(entry, "bash"));
                    let Some(command) = command.filter(|it| runs_habits(it)) else {
                        continue;
                    };
                    let mut path = path.clone();
                    // A group means nothing without its last hook.
                    if entries.len() > 1 {
                        path.extend(["hooks".into(), JsonStep::Index(index)]);
                    }
                    let timeout = field(entry, "timeout").and_then(Value::as_number_lit);
                    found.push(Registered {
                        file: PathBuf::new(),
                        line: line_at(text, entry.start()),
                        is_teams: false,
                        event: name.to_owned(),
                        command: command.to_owned(),
                        program: self.program_in(command),
                        matcher: text_field(group, "matcher").map(Into::into),
                        timeout: timeout.and_then(|it| it.value.parse().ok()),
                        status_message: text_field(entry, "statusMessage").map(Into::into),
                        position: (at, index),
                        path,
                    });
                }
            }
        }
        Ok(found)
    }

    /// The user's registrations and the team's, and what is wrong with a file that cannot be read.
    pub fn registered_in(self, files: Configuration) -> (Vec<Registered>, Vec<Obstacle>) {
        let (own, teams) = (self.user_file(files.env), self.project_file(files.root));
        let teams = Some(teams).filter(|file| Some(file) != own.as_ref());
        let (mut hooks, mut problems) = (Vec::new(), Vec::new());
        for (file, is_teams) in [(own, false), (teams, true)] {
            let Some(file) = file else { continue };
            let read = |text: String| {
                let found = self.read(&text);
                found.map_err(|error| format!("line {}: {error}", error.line))
            };
            match files
                .text(&file)
                .map_err(|it| it.to_string())
                .and_then(read)
            {
                Ok(found) => hooks.extend(found.into_iter().map(|hook| Registered {
                    file: file.clone(),
                    is_teams,
                    ..hook
                })),
                Err(cause) => problems.push(Obstacle::new(&file, cause)),
            }
        }
        (hooks, problems)
    }

    pub fn is_registered(self, root: &Path, env: &Env) -> bool {
        !self
            .registered_in(Configuration::new(root, env))
            .0
            .is_empty()
    }

    /// The hook's input before a command is run in a project.
    pub fn rehearsal(self, command: &str, project: &Path) -> String {
        let (event, tool) = self.files.before_command;
        let input = serde_json::json!({
            "hook_event_name": event, "session_id": "self-test", "cwd": project.slashed(),
            "tool_name": tool, "tool_input": { "command": command },
        });
        input.to_string()
    }

    /// The reason with which the hook's output refuses a call.
    pub fn refusal_in(output: &str) -> Option<String> {
        let mut index = Index::default();
        let answer = index.object(output.trim().as_bytes()).ok()?;
        let specific = answer.get("hookSpecificOutput");
        given(answer, "reason").or_else(|| given(specific, "permissionDecisionReason"))
    }

    /// The events at which a file with this text has the hook run every time.
    pub fn armed_events(self, text: &str) -> Vec<&'static str> {
        self.armed_by(
            &self
                .read(text.trim_start_matches('\u{feff}'))
                .unwrap_or_default(),
        )
    }

    pub fn armed_by(self, hooks: &[Registered]) -> Vec<&'static str> {
        let is_armed = |event: &&str| {
            hooks
                .iter()
                .any(|it| it.event == *event && it.matches_all())
        };
        self.files.events.iter().copied().filter(is_armed).collect()
    }

    /// Has the hook run at every event. An earlier registration is fixed in place, since Codex
    /// knows a trusted hook by its place, and one that the user has written is left to do the job.
    pub fn register(
        self,
        document: &mut Document,
        program: Option<&str>,
        system: System,
    ) -> Result<(), JsonError> {
        document.has_comments = self.files.has_comments;
        let hooks = self.read(document.source())?;
        let is_grouped = self.files.layout == Layout::Grouped;
        let command = &self.command(program, system);
        // A team's line from Windows runs anywhere, so a teammate's install leaves it.
        let portable = program
            .is_none()
            .then(|| self.command(None, System::Windows));
        let is_current = |line: &String| line == command || Some(line) == portable.as_ref();
        for hook in hooks
            .iter()
            .filter(|it| it.program.is_some() && !is_current(&it.command))
        {
            let mut path = hook.path[..3].to_vec();
            if is_grouped {
                path.extend(["hooks".into(), JsonStep::Index(hook.position.1)]);
            }
            path.push("command".into());
            document.replace(&path, &quote(command))?;
        }
        if !is_grouped && !document.keys()?.iter().any(|key| key == "version") {
            document.push(&[], Some("version"), "1")?;
        }
        let (command, timeout) = (quote(command), self.files.timeout);
        let mut entry = format!(r#"{{ "type": "command", "command": {command}, {timeout} }}"#);
        if is_grouped {
            entry = format!(r#"{{ "hooks": [{entry}] }}"#);
        }
        let armed = self.armed_by(&hooks);
        let mut missing = self.files.events.iter().filter(|it| !armed.contains(it));
        missing.try_for_each(|event| document.push(&["hooks", event], None, &entry))
    }

    /// Takes out what `install` wrote, and returns the lines of those that the user wrote.
    pub fn unregister(self, document: &mut Document) -> Result<Vec<usize>, JsonError> {
        document.has_comments = self.files.has_comments;
        loop {
            let hooks = self.read(document.source())?;
            let Some(hook) = hooks.iter().rfind(|it| it.program.is_some()) else {
                if self.files.layout == Layout::Flat && document.keys()? == ["version"] {
                    document.remove(&["version".into()])?;
                }
                return Ok(hooks.iter().map(|hook| hook.line).collect());
            };
            document.remove(&hook.path)?;
        }
    }
}

fn elements<'a, 'b>(list: Option<&'a Value<'b>>) -> &'a [Value<'b>] {
    list.and_then(Value::as_array)
        .map_or(&[], |it| &it.elements)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::Emptied;

    #[test]
    fn the_line_of_each_system_is_known_again_and_mended_in_place() {
        for wiring in Wiring::all() {
            let mut document = Document::new(None, Emptied::default());
            for (program, system) in [
                (r"C:\bin\habits.exe", System::Unix),
                ("C:/bin/habits.exe", System::Windows),
                ("C:/Jo O'Neil/habits.exe", System::Windows),
                ("/Jo O'Neil/habits", System::Unix),
            ] {
                wiring
                    .register(&mut document, Some(program), system)
                    .unwrap();
                let hooks = wiring.read(document.source()).unwrap();
                assert_eq!(hooks.len(), wiring.files.events.len());
                assert!(
                    hooks
                        .iter()
                        .all(|it| it.program.as_deref() == Some(program))
                );
            }
            assert_eq!(wiring.unregister(&mut document), Ok(Vec::new()));
            assert_eq!(document.text, None);
        }
    }

    #[test]
    fn a_teams_line_from_windows_is_left_by_a_teammate_elsewhere() {
        let wiring = Wiring::of(AgentKind::Gemini).unwrap();
        let mut document = Document::new(None, Emptied::default());
        for system in [System::Unix, System::Windows, System::Unix] {
            wiring.register(&mut document, None, system).unwrap();
        }
        let hooks = wiring.read(document.source()).unwrap();
        assert_eq!(hooks[0].command, "habits hook --agent gemini; exit 0");
    }
}
