//! The hooks that one settings file registers, and what keeps them from running.

use std::path::{Path, PathBuf};

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::switches::{self, Switch};
use super::{EVENTS, Layer, TEAM_COMMAND, schema};
use crate::agent::command::{names_habits, posix_shell, runs_habits, unquote};
use crate::agent::document::{self, JsonStep, field, text_field};
use crate::project::program::on_path;
use crate::text::{line_at, nearest};

/// Events beside those that `habits` listens to. Claude Code gains more, so only a near miss of one
/// of these is called a mistake.
const OTHER_EVENTS: &str = "InstructionsLoaded Notification PermissionRequest PostCompact \
    PostToolBatch PreCompact SessionEnd Setup StopFailure SubagentStart TaskCompleted TeammateIdle";

/// At these, a hook that cannot be loaded voids its whole file, since it may guard a permission.
const GUARDING_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];
/// The tools that most gates are about.
const MAIN_TOOLS: [&str; 3] = ["Bash", "Edit", "Write"];

/// A command that Claude Code runs at an event.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hook {
    pub layer: Layer,
    pub file: PathBuf,
    pub line: usize,
    pub event: String,
    pub matcher: Option<String>,
    pub command: String,
    /// With these, `command` is a program to start. Without, it is a line for a shell.
    pub args: Option<Vec<String>>,
    pub(super) path: Vec<JsonStep>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub file: PathBuf,
    pub line: usize,
    pub kind: ProblemKind,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ProblemKind {
    #[error("Claude Code ignores this whole file: {0}")]
    Void(String),
    #[error("this {} hook never fires: it must sit in a group, {{\"hooks\": [...]}}", .0.event)]
    Flat(Box<Hook>),
    #[error("this {event} hook never fires: {cause}")]
    Malformed { event: String, cause: String },
    /// It runs `habits hook`, in a way that stops nothing.
    #[error("this {event} hook stops nothing: {cause}", event = .0.event, cause = .1)]
    Sidelined(Box<Hook>, String),
    #[error("there is no event {written}, so its hooks never fire: it is spelt {meant}")]
    MisspeltEvent {
        written: String,
        meant: &'static str,
    },
}

impl Hook {
    /// Whether its matcher names tools.
    pub fn is_about_tools(&self) -> bool {
        self.event.contains("ToolUse")
    }

    /// Whether it runs `habits hook`, in whatever spelling.
    pub fn is_habits(&self) -> bool {
        if let Some(args) = &self.args {
            return names_habits(&self.command) && args.first().is_some_and(|it| it == "hook");
        }
        runs_habits(&self.command)
    }

    /// Whether `install` could have written it. Any other spelling is the user's own.
    pub fn is_installed(&self) -> bool {
        let is_plain = |args: &Vec<String>| args.len() == 1 && !self.command.contains('$');
        self.args.as_ref().is_none_or(is_plain) && self.is_habits() && self.program().is_some()
    }

    /// The program that it starts, unless the line does more than that.
    pub fn program(&self) -> Option<String> {
        match self.command.strip_suffix(" hook") {
            _ if self.args.is_some() => Some(self.command.clone()),
            _ if self.command == TEAM_COMMAND => Some("habits".to_owned()),
            word => unquote(word?),
        }
    }

    pub fn matches_all(&self) -> bool {
        let takes_matcher = !matches!(self.event.as_str(), "Stop" | "UserPromptSubmit");
        !takes_matcher || matches!(self.matcher.as_deref(), None | Some("" | "*" | ".*"))
    }

    /// Whether it runs for commands and for edits.
    pub fn matches_main_tools(&self) -> bool {
        let Some(matcher) = self.matcher.as_deref().filter(|_| !self.matches_all()) else {
            return true;
        };
        let is_list = (matcher.chars()).all(|c| c.is_alphanumeric() || "_|, ".contains(c));
        if is_list {
            let is_listed = |tool: &&str| matcher.split(['|', ',']).any(|it| it.trim() == *tool);
            return MAIN_TOOLS.iter().all(is_listed);
        }
        regex::Regex::new(matcher).is_ok_and(|it| MAIN_TOOLS.iter().all(|tool| it.is_match(tool)))
    }

    /// Why the entry that registers it keeps it from stopping anything.
    fn handicap(&self, entry: &Value) -> Option<String> {
        let is_async = field(entry, "async").and_then(Value::as_boolean_lit);
        let timeout = field(entry, "timeout").and_then(Value::as_number_lit);
        let shell = text_field(entry, "shell");
        let under_powershell = self.args.is_none()
            && shell.map_or_else(|| posix_shell().is_none(), |it| it == "powershell");
        let cause = if is_async.is_some_and(|it| it.value) {
            "Claude Code does not wait for a hook with \"async\""
        } else if text_field(entry, "if").is_some_and(|it| !it.is_empty()) {
            "its \"if\" keeps it from all other calls"
        } else if timeout.is_some_and(|it| it.value.parse().is_ok_and(|it: f64| it < 1.0)) {
            "its \"timeout\" is under a second"
        } else if under_powershell
            && (self.command.starts_with(['"', '\'']) || self.command == TEAM_COMMAND)
        {
            "PowerShell does not run a command that is written like this"
        } else if under_powershell && !cfg!(windows) && on_path("pwsh").is_none() {
            "its \"shell\" is PowerShell, which is not installed"
        } else {
            return None;
        };
        Some(cause.to_owned())
    }
}

/// What one file holds.
#[derive(Debug, Default)]
pub(super) struct Contents {
    pub hooks: Vec<Hook>,
    pub problems: Vec<Problem>,
    pub switches: Vec<Switch>,
}

impl Contents {
    /// The first reason why Claude Code takes nothing from the file.
    pub fn void(&self) -> Option<(usize, &str)> {
        self.problems
            .iter()
            .find_map(|problem| match &problem.kind {
                ProblemKind::Void(cause) => Some((problem.line, cause.as_str())),
                _ => None,
            })
    }
}

struct Reader<'a> {
    layer: Layer,
    file: &'a Path,
    text: &'a str,
    contents: Contents,
}

pub(super) fn read(layer: Layer, file: &Path, text: &str) -> Contents {
    let mut reader = Reader {
        layer,
        file,
        text,
        contents: Contents::default(),
    };
    match document::parse(text) {
        Ok(Some(root)) => reader.root(&root),
        Ok(None) => {}
        Err(error) => reader.note(error.line, ProblemKind::Void(error.message)),
    }
    reader.contents
}

impl Reader<'_> {
    fn root(&mut self, root: &Value) {
        if root.as_object().is_none() {
            return self.note(1, ProblemKind::Void("it is not a JSON object".into()));
        }
        // In a policy, a bad value costs only itself.
        if self.layer != Layer::Managed
            && let Some(misfit) = schema::SETTINGS.misfit(root)
        {
            self.note(self.line(misfit.value), ProblemKind::Void(misfit.cause()));
        }
        self.contents.switches = switches::in_file(self.layer, self.file, self.text, root);
        let Some(events @ Value::Object(object)) = field(root, "hooks") else {
            return;
        };
        for property in &object.properties {
            let (event, groups) = (property.name.as_str(), &property.value);
            if field(events, event).is_some_and(|last| last.start() == groups.start()) {
                self.event(event, groups);
            }
        }
    }

    fn event(&mut self, event: &str, groups: &Value) {
        let known = EVENTS.into_iter().chain(OTHER_EVENTS.split(' '));
        if let Some(meant) = nearest(event, known).filter(|meant| *meant != event) {
            let written = event.to_owned();
            return self.note(
                self.line(groups),
                ProblemKind::MisspeltEvent { written, meant },
            );
        }
        let Some(groups) = groups.as_array() else {
            return self.malformed(event, groups, "an event takes a list of groups");
        };
        for (index, group) in groups.elements.iter().enumerate() {
            let path = vec!["hooks".into(), event.into(), JsonStep::Index(index)];
            let matcher = text_field(group, "matcher");
            if field(group, "matcher").is_some() && matcher.is_none() {
                self.malformed(event, group, "\"matcher\" must be a string");
            } else if let Some(entries) = field(group, "hooks").and_then(Value::as_array) {
                for (index, entry) in entries.elements.iter().enumerate() {
                    let path = [&path[..], &["hooks".into(), JsonStep::Index(index)]].concat();
                    self.entry(event, matcher, entry, path);
                }
            } else if let Some(hook) = self.hook(event, matcher, group, path) {
                let line = hook.line;
                self.note(line, ProblemKind::Flat(Box::new(hook)));
                self.void_if_guarding(event, line);
            } else {
                self.malformed(event, group, "a group needs a \"hooks\" list");
            }
        }
    }

    fn entry(&mut self, event: &str, matcher: Option<&str>, entry: &Value, path: Vec<JsonStep>) {
        let kind = text_field(entry, "type");
        let misfit = schema::HOOK.misfit(entry).map(|it| it.cause());
        let hook = self.hook(event, matcher, entry, path);
        let is_loaded = misfit.is_none();
        match (hook.filter(|_| kind == Some("command")), misfit) {
            (Some(hook), misfit) if hook.is_habits() => {
                let line = hook.line;
                match misfit.or_else(|| hook.handicap(entry)) {
                    Some(cause) => self.note(line, ProblemKind::Sidelined(Box::new(hook), cause)),
                    None => self.contents.hooks.push(hook),
                }
                if !is_loaded {
                    self.void_if_guarding(event, line);
                }
            }
            (_, Some(cause)) => self.malformed(event, entry, &cause),
            (Some(hook), None) => self.contents.hooks.push(hook),
            (None, None) => match kind {
                Some("command") => self.malformed(event, entry, "it has no \"command\""),
                Some(_) => {}
                None => self.malformed(event, entry, "it has no \"type\""),
            },
        }
    }

    fn hook(
        &self,
        event: &str,
        matcher: Option<&str>,
        entry: &Value,
        path: Vec<JsonStep>,
    ) -> Option<Hook> {
        let args = field(entry, "args").and_then(Value::as_array).map(|args| {
            let words = args.elements.iter().filter_map(Value::as_string_lit);
            words.map(|word| word.value.to_string()).collect()
        });
        Some(Hook {
            layer: self.layer,
            file: self.file.to_owned(),
            line: self.line(field(entry, "command")?),
            event: event.to_owned(),
            matcher: matcher.map(Into::into),
            command: text_field(entry, "command")?.to_owned(),
            args,
            path,
        })
    }

    fn line(&self, value: &Value) -> usize {
        line_at(self.text, value.start())
    }

    fn malformed(&mut self, event: &str, value: &Value, cause: &str) {
        let kind = ProblemKind::Malformed {
            event: event.to_owned(),
            cause: cause.to_owned(),
        };
        self.note(self.line(value), kind);
        self.void_if_guarding(event, self.line(value));
    }

    fn void_if_guarding(&mut self, event: &str, line: usize) {
        if GUARDING_EVENTS.contains(&event)
            && self.layer != Layer::Managed
            && self.contents.void().is_none()
        {
            let cause = format!("one of its {event} hooks is malformed");
            self.note(line, ProblemKind::Void(cause));
        }
    }

    fn note(&mut self, line: usize, kind: ProblemKind) {
        let file = self.file.to_owned();
        self.contents.problems.push(Problem { file, line, kind });
    }
}
