//! Copilot CLI: its hook's events and its logs. It also runs a project's Claude Code hooks.
//!
//! The hook, `install` and `agent::transcript` call this through [`Agent`].

mod hook;
mod log;
mod tools;

use std::path::{Path, PathBuf};

use super::instructions::{folders_down_to, with_imports};
use super::json::Field;
use super::registration::{HookFiles, Layout, Registered};
use super::transcript::{Dialect, entries, file_name, holds};
use super::{Agent, BadPayload, Configuration, HookRequest, HookResponse, Obstacle, Profile, Wire};
use crate::project::Env;

const DISABLE_ALL: &str = "disableAllHooks";
const LOG: &str = "events.jsonl";
/// In each folder of the project, on the way to where it starts.
const INSTRUCTIONS: [&str; 4] = [
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
];

pub(super) struct Copilot;

impl Copilot {
    fn sessions(&self, env: &Env) -> Option<PathBuf> {
        Some(self.folder(env)?.join("session-state"))
    }
}

impl Agent for Copilot {
    fn profile(&self) -> &'static Profile {
        &Profile {
            name: "copilot",
            title: "Copilot CLI",
            session_variable: Some("COPILOT_AGENT_SESSION_ID"),
            can_ask: true,
            hears_before_call: true,
            names_calls: false,
            hook_files: Some(HookFiles {
                user: "hooks/habits.json",
                project: ".github/hooks/habits.json",
                // Spelled as Claude Code's, they get inputs that are spelled as its are.
                events: &super::claude::settings::EVENTS,
                layout: Layout::Flat,
                timeout: r#""timeoutSec": 30"#,
                has_comments: false,
                needs_root: true,
                blocks_on_failure: true,
                before_command: ("PreToolUse", "Bash"),
                add_server: "copilot mcp add habits -- habits mcp",
                switches: &[DISABLE_ALL],
                off_commands: &[],
                caveat: None,
            }),
        }
    }

    fn folder(&self, env: &Env) -> Option<PathBuf> {
        Env::path("COPILOT_HOME").or_else(|| Some(env.home.as_ref()?.join(".copilot")))
    }

    fn sent(&self, payload: Field) -> bool {
        let log = || payload.get("transcript_path").text();
        payload.get("timestamp").is_present()
            && !payload.get("tool_use_id").is_present()
            && log().is_none_or(|it| it.ends_with(LOG))
    }

    fn request(&self, payload: Field, env: &Env) -> Result<HookRequest, BadPayload> {
        hook::request(payload, env)
    }

    fn wire(&self, response: HookResponse, event_name: &str) -> Wire {
        hook::wire(response, event_name)
    }

    fn instructions(&self, start: &Path, env: &Env) -> Option<String> {
        let in_folder = |folder: &Path| {
            let rules = walkdir::WalkDir::new(folder.join(".claude/rules")).into_iter();
            let rules = rules.flatten().map(walkdir::DirEntry::into_path);
            INSTRUCTIONS
                .map(|name| folder.join(name))
                .into_iter()
                .chain(rules)
        };
        let own = self
            .folder(env)
            .map(|it| it.join("copilot-instructions.md"));
        let files = folders_down_to(start).into_iter().flat_map(in_folder);
        Some(with_imports(files.chain(own).collect()))
    }

    fn settings_files(&self, root: &Path, env: &Env) -> Vec<PathBuf> {
        let projects = ["settings.local.json", "settings.json"];
        let projects = projects.map(|name| root.join(".github/copilot").join(name));
        let own = self.folder(env).map(|it| it.join("settings.json"));
        projects.into_iter().chain(own).collect()
    }

    fn obstacles(&self, hooks: &[Registered], files: Configuration) -> Vec<Obstacle> {
        let mut all = self.settings_files(files.root, files.env);
        // In a file of hooks, the key turns off those of that file.
        all.extend(hooks.iter().map(|hook| hook.file.clone()));
        all.dedup();
        let off = all.iter().filter(|it| files.json(it)[DISABLE_ALL] == true);
        off.map(|file| Obstacle::new(file, format!("{DISABLE_ALL} is true")))
            .collect()
    }

    fn wrote(&self, head: &[u8]) -> bool {
        holds(head, "\"session.start\"")
    }

    fn dialect(&self, _file: &Path) -> Box<dyn Dialect> {
        Box::new(log::Log)
    }

    fn transcripts(&self, env: &Env, _root: Option<&Path>) -> Vec<PathBuf> {
        let sessions = self.sessions(env).into_iter().flat_map(|it| entries(&it));
        sessions.map(|folder| folder.join(LOG)).collect()
    }

    fn transcript_of(&self, env: &Env, session: &str) -> Option<PathBuf> {
        let folder = self.sessions(env)?.join(session);
        Some(folder.join(LOG)).filter(|file| file_name(&folder) == session && file.is_file())
    }
}
