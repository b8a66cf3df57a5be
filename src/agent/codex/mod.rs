//! Codex: its hook's events, its logs, and the trust without which it runs no hook.
//!
//! The hook, `install` and `agent::transcript` call this through [`Agent`].

mod hook;
mod log;
mod tools;
mod trust;

use std::path::{Path, PathBuf};

use super::instructions::{folders_down_to, text_of};
use super::json::Field;
use super::registration::{HookFiles, Layout, Registered};
use super::transcript::{Dialect, Reader, Subagents, file_name, holds};
use super::{Agent, BadPayload, Configuration, HookRequest, HookResponse, Obstacle, Profile, Wire};
use crate::project::Env;

/// What a project's instruction files may take up together. The rest is cut.
const MOST_INSTRUCTIONS: usize = 32 << 10;

pub(super) struct Codex;

impl Agent for Codex {
    fn profile(&self) -> &'static Profile {
        &Profile {
            name: "codex",
            title: "Codex",
            session_variable: Some("CODEX_SESSION_ID"),
            can_ask: false,
            hears_before_call: true,
            names_calls: true,
            hook_files: Some(HookFiles {
                user: "hooks.json",
                project: ".codex/hooks.json",
                events: &[
                    "SessionStart",
                    "UserPromptSubmit",
                    "PreToolUse",
                    "PostToolUse",
                    "Stop",
                    "SubagentStop",
                ],
                layout: Layout::Grouped,
                timeout: r#""timeout": 30"#,
                has_comments: false,
                needs_root: false,
                blocks_on_failure: false,
                before_command: ("PreToolUse", "Bash"),
                add_server: "codex mcp add habits -- habits mcp",
                switches: &["hooks", "trusted_hash", "trust_level"],
                off_commands: &["features disable hooks", "features disable codex_hooks"],
                caveat: Some(trust::CAVEAT),
            }),
        }
    }

    fn folder(&self, env: &Env) -> Option<PathBuf> {
        Env::path("CODEX_HOME").or_else(|| Some(env.home.as_ref()?.join(".codex")))
    }

    fn sent(&self, payload: Field) -> bool {
        let log = payload.get("transcript_path").text().unwrap_or_default();
        let is_in_turn =
            || payload.get("turn_id").is_present() && !payload.get("prompt_id").is_present();
        log::is_log(Path::new(&*log)) || is_in_turn()
    }

    fn request(&self, payload: Field, env: &Env) -> Result<HookRequest, BadPayload> {
        hook::request(payload, env)
    }

    fn wire(&self, response: HookResponse, event_name: &str) -> Wire {
        hook::wire(response, event_name)
    }

    fn instructions(&self, start: &Path, env: &Env) -> Option<String> {
        let in_folder = |folder: &Path| {
            let mut names = ["AGENTS.override.md", "AGENTS.md"].into_iter();
            names.find_map(|name| text_of(&folder.join(name)))
        };
        let folders = folders_down_to(start).into_iter();
        let mut text: String = folders.filter_map(in_folder).collect();
        text.truncate(text.floor_char_boundary(MOST_INSTRUCTIONS));
        text.extend(self.folder(env).as_deref().and_then(in_folder));
        Some(text)
    }

    fn settings_files(&self, root: &Path, env: &Env) -> Vec<PathBuf> {
        let folders = [root.join(".codex"), self.folder(env).unwrap_or_default()];
        folders.map(|it| it.join("config.toml")).into()
    }

    fn obstacles(&self, hooks: &[Registered], files: Configuration) -> Vec<Obstacle> {
        let configs = self.settings_files(files.root, files.env);
        Vec::from_iter(trust::obstacle(&configs[1], &configs[0], hooks, files))
    }

    fn wrote(&self, head: &[u8]) -> bool {
        let kinds = ["\"session_meta\"", "\"event_msg\"", "\"response_item\""];
        head.starts_with(b"{\"payload\"")
            || (holds(head, "\"payload\"") && kinds.iter().any(|kind| holds(head, kind)))
    }

    fn dialect(&self, _file: &Path) -> Box<dyn Dialect> {
        Box::new(log::Log::default())
    }

    fn transcripts(&self, env: &Env, root: Option<&Path>) -> Vec<PathBuf> {
        // They are filed by date, so only its first row tells what a log is of.
        let is_wanted = |file: &PathBuf| {
            Reader::opening(file).is_some_and(|it| {
                it.subagent.is_none() && root.is_none_or(|root| it.cwd.starts_with(root))
            })
        };
        log::files(self.folder(env)).filter(is_wanted).collect()
    }

    fn transcript_of(&self, env: &Env, session: &str) -> Option<PathBuf> {
        let ending = format!("-{session}.jsonl");
        log::files(self.folder(env)).find(|file| file_name(file).ends_with(&ending))
    }

    fn subagents(&self, main: &Path, known: &Subagents) -> Vec<PathBuf> {
        let Some(own) = Reader::opening(main).filter(|it| it.subagent.is_none()) else {
            return Vec::new();
        };
        let parent = |file: &Path| {
            let setting = log::is_log(file).then(|| Reader::opening(file))??;
            setting.subagent.is_some().then(|| setting.session.clone())
        };
        let folders = log::folders_during(main).into_iter();
        (folders.flat_map(|folder| known.among(&folder, &own.session, parent))).collect()
    }
}
