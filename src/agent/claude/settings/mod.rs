//! Claude Code's settings files: which of them count, what they register, and how to edit them.
//!
//! `install`, `doctor`, `lint` and the hook's tamper check call this.

mod hooks;
mod options;
mod register;
mod schema;
mod silencers;
mod switches;

use std::path::{Path, PathBuf};

use serde::Serialize;

pub use hooks::{Hook, Problem, ProblemKind};
pub use options::{LoadingOptions, approves_outside_imports, enabled_plugins};
pub use register::hook_line;
pub use silencers::{names_a_silencer, silencing};
pub use switches::{Switch, VARIABLES as SILENCING_VARIABLES};

use crate::agent::document;
use crate::agent::registration::Wiring;
use crate::change::read_text;
use crate::gate::Action;
use crate::project::{self, Env};

/// The events that `habits hook` is registered for.
pub const EVENTS: [&str; 7] = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
    "SubagentStop",
];

/// Holds no path of one person's machine, and is quiet for a teammate without `habits`.
const TEAM_COMMAND: &str = "command -v habits >/dev/null || exit 0; exec habits hook";

/// In a hook's arguments, the folder in which the session began.
pub const ROOT_PLACEHOLDER: &str = "${CLAUDE_PROJECT_DIR}";

/// A hook's shell command, with a folder in place of the variable for the project's root.
pub fn with_root(command: &str, root: &str) -> String {
    let command = command.replace(ROOT_PLACEHOLDER, root);
    command.replace("$CLAUDE_PROJECT_DIR", root)
}

/// What the settings files say about hooks, for a session that starts in one folder.
#[derive(Debug, Default)]
pub struct Settings {
    /// Everyone's command hooks, but for those that are malformed or in a void file.
    pub hooks: Vec<Hook>,
    pub problems: Vec<Problem>,
    /// Of each key, the one that counts.
    switches: Vec<Switch>,
    /// Another agent has the hook, so gates run whatever these settings say.
    has_other_agent: bool,
}

impl Settings {
    pub fn read(start: &Path, env: &Env) -> Self {
        let mut settings = Self {
            has_other_agent: Wiring::all().any(|it| it.is_registered(start, env)),
            ..Self::default()
        };
        settings.set(switches::in_environment());
        settings.set(state_file(env).map_or_else(Vec::new, |file| state_switches(&file)));
        for (layer, file) in files(start, env) {
            match text_of(&file) {
                Ok(text) => settings.add(hooks::read(layer, &file, &text)),
                Err(cause) => settings.problems.push(Problem {
                    file,
                    line: 1,
                    kind: ProblemKind::Void(cause),
                }),
            }
        }
        settings
    }

    fn of_text(layer: Layer, text: &str) -> Self {
        let mut settings = Self::default();
        let text = text.trim_start_matches('\u{feff}');
        settings.add(hooks::read(layer, Path::new(""), text));
        settings
    }

    fn add(&mut self, contents: hooks::Contents) {
        if contents.void().is_none() {
            self.hooks.extend(contents.hooks);
            self.set(contents.switches);
        }
        self.problems.extend(contents.problems);
    }

    fn set(&mut self, stronger: Vec<Switch>) {
        (self.switches).retain(|old| stronger.iter().all(|new| new.key != old.key));
        self.switches.extend(stronger);
    }

    /// The setting that turns off the hooks of a layer.
    pub fn disabled_by(&self, layer: Layer) -> Option<&Switch> {
        self.switches.iter().find(|switch| switch.silences(layer))
    }

    /// The registrations of `habits hook` that Claude Code runs.
    pub fn running_hooks(&self) -> impl Iterator<Item = &Hook> {
        (self.own_hooks()).filter(|hook| self.disabled_by(hook.layer).is_none())
    }

    /// The registrations of `habits hook`.
    pub fn own_hooks(&self) -> impl Iterator<Item = &Hook> {
        self.hooks.iter().filter(|hook| hook.is_habits())
    }

    /// Whether `habits hook` runs at an event, such as `Stop`, for at least some tools.
    pub fn fires(&self, event: &str) -> bool {
        self.running_hooks().any(|hook| hook.event == event)
    }

    /// Whether `habits hook` runs when an action happens.
    pub fn sees(&self, action: Action) -> bool {
        self.has_other_agent
            || self.fires(if action.is_at_stop() {
                "Stop"
            } else {
                "PreToolUse"
            })
    }

    /// Whether gates can stop both a tool call and the end of a turn.
    pub fn is_armed(&self) -> bool {
        self.has_other_agent || (self.fires("PreToolUse") && self.fires("Stop"))
    }

    /// Whether gates meet commands, edits and the end of a turn.
    pub fn covers_main_tools(&self) -> bool {
        let is_wide = |hook: &Hook| hook.event == "PreToolUse" && hook.matches_main_tools();
        self.fires("Stop") && self.running_hooks().any(is_wide)
    }

    /// Whether every session leaves a journal, however little happens in it.
    pub fn sees_every_session(&self) -> bool {
        self.fires("UserPromptSubmit")
    }

    /// The events at which `habits hook` runs every time.
    pub fn armed_events(&self) -> Vec<&'static str> {
        let is_whole =
            |event: &&str| (self.running_hooks()).any(|it| it.event == *event && it.matches_all());
        EVENTS.into_iter().filter(is_whole).collect()
    }
}

/// The events at which a settings file with this text would have `habits hook` run every time.
pub fn armed_events(text: &str) -> Vec<&'static str> {
    Settings::of_text(Layer::User, text).armed_events()
}

/// Claude Code's own record holds no hooks, but it may set variables.
fn state_switches(file: &Path) -> Vec<Switch> {
    let text = text_of(file).unwrap_or_default();
    let is_named = switches::VARIABLES.iter().any(|name| text.contains(name));
    let root = is_named.then(|| document::parse(&text).ok()?).flatten();
    root.map_or_else(Vec::new, |root| {
        switches::in_file(Layer::User, file, &text, &root)
    })
}

/// A settings file's text, which is empty if there is no file, or why it cannot be read.
fn text_of(file: &Path) -> Result<String, String> {
    let text = read_text(file).map_err(|error| error.to_string())?;
    Ok(text.unwrap_or_default())
}

/// From the weakest to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    User,
    /// The team's, which is committed.
    Project,
    Local,
    /// An organisation's policy.
    Managed,
}

/// Where an organisation puts its policy.
pub fn managed_folder() -> &'static Path {
    Path::new(if cfg!(target_os = "macos") {
        "/Library/Application Support/ClaudeCode"
    } else if cfg!(windows) {
        r"C:\Program Files\ClaudeCode"
    } else {
        "/etc/claude-code"
    })
}

pub fn user_file(env: &Env) -> Option<PathBuf> {
    Some(env.claude_dir.as_ref()?.join("settings.json"))
}

pub fn project_file(folder: &Path) -> PathBuf {
    folder.join(".claude/settings.json")
}

/// The files that a session in this folder reads, whether or not they exist. From a subfolder,
/// the root's local settings count and its shared ones do not.
pub fn files(start: &Path, env: &Env) -> Vec<(Layer, PathBuf)> {
    let entries = std::fs::read_dir(policy_folder()).into_iter().flatten();
    let mut parts: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    parts.retain(|file| is_policy_part(file));
    parts.sort();
    let mut files = main_files(start, env);
    files.extend(parts.into_iter().map(|file| (Layer::Managed, file)));
    files
}

fn policy_folder() -> PathBuf {
    managed_folder().join("managed-settings.d")
}

/// Whether a file would be read on top of the main policy.
pub fn is_policy_part(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().as_encoded_bytes();
    name.ends_with(b".json") && !name.starts_with(b".") && file.parent() == Some(&policy_folder())
}

/// [`files`], less those that only listing a folder finds.
fn main_files(start: &Path, env: &Env) -> Vec<(Layer, PathBuf)> {
    let local = |folder: &Path| folder.join(".claude/settings.local.json");
    let root = project::working_tree(start).filter(|root| *root != start);
    let user = user_file(env);
    let shared = Some(project_file(start)).filter(|file| Some(file) != user.as_ref());
    let managed = managed_folder().join("managed-settings.json");
    [
        (Layer::User, user),
        (Layer::Project, shared),
        (Layer::Local, Some(local(start))),
        (Layer::Local, root.map(local)),
        (Layer::Managed, Some(managed)),
    ]
    .into_iter()
    .filter_map(|(layer, file)| Some((layer, file?)))
    .collect()
}

/// Claude Code's own record of projects and of the user's MCP servers.
pub fn state_file(env: &Env) -> Option<PathBuf> {
    let home = env.home.as_deref();
    let is_default = |folder: &&Path| home.is_some_and(|home| *folder == home.join(".claude"));
    let moved = env.claude_dir.as_deref().filter(|it| !is_default(it));
    Some(moved.or(home)?.join(".claude.json"))
}

/// The MCP servers that a team shares.
pub fn project_servers_file(root: &Path) -> PathBuf {
    root.join(".mcp.json")
}
