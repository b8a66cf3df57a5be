//! The hooks that one settings file registers, and what keeps them from running.

use std::path::{Path, PathBuf};

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::{EVENTS, Layer, TEAM_COMMAND};
use crate::agent::command::{names_habits, runs_habits, unquote};
use crate::agent::document::{self, JsonStep, field, text_field};
use crate::text::{line_at, nearest};

/// Events beside those that `habits` listens to. Claude Code gains more, so only a near miss of one
/// of these is called a mistake.
const OTHER_EVENTS: [&str; 12] = [
    "InstructionsLoaded",
    "Notification",
    "PermissionRequest",
    "PostCompact",
    "PostToolBatch",
    "PreCompact",
    "SessionEnd",
    "Setup",
    "StopFailure",
    "SubagentStart",
    "TaskCompleted",
    "TeammateIdle",
];

type Test = fn(&Value) -> bool;
const BOOLEAN: (Test, &str) = (|it| it.as_boolean_lit().is_some(), "true or false");
const LIST: (Test, &str) = (|it| it.as_array().is_some(), "a list");
const NUMBER: (Test, &str) = (|it| it.as_number_lit().is_some(), "a number");
const OBJECT: (Test, &str) = (|it| it.as_object().is_some(), "an object");
const TEXT: (Test, &str) = (|it| it.as_string_lit().is_some(), "a string");

/// A value of another type under one of these keys voids the whole file.
const TYPES: [(&str, (Test, &str)); 9] = [
    ("autoMemoryEnabled", BOOLEAN),
    ("claudeMdExcludes", LIST),
    ("cleanupPeriodDays", NUMBER),
    ("disableAllHooks", BOOLEAN),
    ("env", OBJECT),
    ("hooks", OBJECT),
    ("includeCoAuthoredBy", BOOLEAN),
    ("model", TEXT),
    ("permissions", OBJECT),
];

/// A command that Claude Code runs at an event.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hook {
    pub layer: Layer,
    pub file: PathBuf,
    pub line: usize,
    pub event: String,
    pub matcher: Option<String>,
    pub command: String,
    /// With these, `command` is a program to start. Without, it is a line for `/bin/sh`.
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
    Malformed { event: String, cause: &'static str },
    #[error("there is no event {written}, so its hooks never fire: it is spelt {meant}")]
    MisspeltEvent {
        written: String,
        meant: &'static str,
    },
}

/// A setting that turns hooks off.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Switch {
    pub key: &'static str,
    pub file: PathBuf,
    pub line: usize,
    pub(super) is_set: bool,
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
        self.args.is_none() && self.is_habits() && self.program().is_some()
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
}

/// What one file holds.
#[derive(Debug, Default)]
pub(super) struct Contents {
    pub hooks: Vec<Hook>,
    pub problems: Vec<Problem>,
    pub switches: Vec<Switch>,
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
        for (key, (has_type, name)) in TYPES {
            if let Some(value) = field(root, key).filter(|value| !has_type(value)) {
                let cause = format!("\"{key}\" must be {name}");
                return self.note(self.line(value), ProblemKind::Void(cause));
            }
        }
        let policy = (self.layer == Layer::Managed).then_some("allowManagedHooksOnly");
        for key in std::iter::once("disableAllHooks").chain(policy) {
            if let Some(value) = field(root, key) {
                self.contents.switches.push(Switch {
                    key,
                    file: self.file.to_owned(),
                    line: self.line(value),
                    is_set: value.as_boolean_lit().is_some_and(|it| it.value),
                });
            }
        }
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
        let known = EVENTS.into_iter().chain(OTHER_EVENTS);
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
                self.note(hook.line, ProblemKind::Flat(Box::new(hook)));
            } else {
                self.malformed(event, group, "a group needs a \"hooks\" list");
            }
        }
    }

    fn entry(&mut self, event: &str, matcher: Option<&str>, entry: &Value, path: Vec<JsonStep>) {
        match (
            text_field(entry, "type"),
            self.hook(event, matcher, entry, path),
        ) {
            (Some("command"), Some(hook)) => self.contents.hooks.push(hook),
            (Some("command"), None) => self.malformed(event, entry, "it has no \"command\""),
            (Some(_), _) => {}
            (None, _) => self.malformed(event, entry, "it has no \"type\""),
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

    fn malformed(&mut self, event: &str, value: &Value, cause: &'static str) {
        let event = event.to_owned();
        self.note(self.line(value), ProblemKind::Malformed { event, cause });
    }

    fn note(&mut self, line: usize, kind: ProblemKind) {
        let file = self.file.to_owned();
        self.contents.problems.push(Problem { file, line, kind });
    }
}
