//! Gemini CLI: its hook's events, its settings and its logs.
//!
//! The hook, `install` and `agent::transcript` call this through [`Agent`].

mod hook;
mod log;
mod tools;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::instructions::{folders_down_to, with_imports};
use super::json::Field;
use super::registration::{HookFiles, Layout, Registered};
use super::transcript::{Dialect, Reader, Subagents, entries, file_name, holds};
use super::{Agent, BadPayload, Configuration, HookRequest, HookResponse, Obstacle, Profile, Wire};
use crate::agent::sha256;
use crate::project::{Env, letter_case};
use crate::world::Slashed;

const USER_SETTINGS: &str = "settings.json";
const PROJECT_SETTINGS: &str = ".gemini/settings.json";
const EVENTS: [&str; 5] = [
    "SessionStart",
    "BeforeAgent",
    "BeforeTool",
    "AfterTool",
    "AfterAgent",
];

pub(super) struct Gemini;

impl Gemini {
    /// Each file's value of one setting. The first has the last word.
    fn setting(&self, pointer: &str, files: Configuration) -> Vec<(PathBuf, Value)> {
        let value =
            |file: PathBuf| Some((file.clone(), files.json(&file).pointer(pointer)?.clone()));
        let all = self.settings_files(files.root, files.env).into_iter();
        all.filter_map(value).collect()
    }
}

impl Agent for Gemini {
    fn profile(&self) -> &'static Profile {
        &Profile {
            name: "gemini",
            title: "Gemini CLI",
            session_variable: None,
            // It can in a terminal. Without one it exits in mid-turn, and a hook cannot tell which.
            can_ask: false,
            hears_before_call: false,
            names_calls: false,
            hook_files: Some(HookFiles {
                user: USER_SETTINGS,
                project: PROJECT_SETTINGS,
                events: &EVENTS,
                layout: Layout::Grouped,
                timeout: r#""timeout": 30000"#,
                has_comments: true,
                needs_root: true,
                blocks_on_failure: true,
                before_command: ("BeforeTool", "run_shell_command"),
                add_server: "gemini mcp add habits habits mcp",
                switches: &["hooksConfig"],
                off_commands: &[],
                caveat: None,
            }),
        }
    }

    fn folder(&self, env: &Env) -> Option<PathBuf> {
        let home = Env::path("GEMINI_CLI_HOME").or_else(|| env.home.clone());
        Some(home?.join(".gemini"))
    }

    fn sent(&self, payload: Field) -> bool {
        let is_event = |name: &&str| payload.get("hook_event_name").is(name);
        let names_log = || {
            let file = payload.get("transcript_path").text();
            file.is_some_and(|it| it.is_empty() || log::is_log(Path::new(&*it)))
        };
        EVENTS[1..].iter().any(is_event) || (payload.get("timestamp").is_present() && names_log())
    }

    fn request(&self, payload: Field, env: &Env) -> Result<HookRequest, BadPayload> {
        hook::request(payload, env)
    }

    fn wire(&self, response: HookResponse, event_name: &str) -> Wire {
        hook::wire(response, event_name)
    }

    fn instructions(&self, start: &Path, env: &Env) -> Option<String> {
        let listed = self.setting("/context/fileName", Configuration::new(start, env));
        let names = match listed.into_iter().next().map(|(_, names)| names) {
            Some(Value::Array(names)) => names,
            name => vec![name.unwrap_or_else(|| "GEMINI.md".into())],
        };
        let own = self.folder(env);
        let folders = own.as_deref().into_iter().chain(folders_down_to(start));
        let names = names.iter().filter_map(Value::as_str);
        let files = folders.flat_map(|folder| names.clone().map(|name| folder.join(name)));
        Some(with_imports(files.collect()))
    }

    fn settings_files(&self, root: &Path, env: &Env) -> Vec<PathBuf> {
        let own = self.folder(env).map(|it| it.join(USER_SETTINGS));
        [root.join(PROJECT_SETTINGS)]
            .into_iter()
            .chain(own)
            .collect()
    }

    fn obstacles(&self, hooks: &[Registered], files: Configuration) -> Vec<Obstacle> {
        let is_ours = |name: &Value| hooks.iter().any(|hook| *name == hook.command);
        let all = (self
            .setting("/hooksConfig/enabled", files)
            .into_iter()
            .next())
        .filter(|(_, value)| *value == false)
        .map(|(file, _)| Obstacle::new(&file, "hooksConfig.enabled is false"));
        // The lists of all the files are joined.
        let ours = (self.setting("/hooksConfig/disabled", files).into_iter())
            .filter(|(_, names)| names.as_array().is_some_and(|it| it.iter().any(is_ours)))
            .map(|(file, _)| Obstacle::new(&file, "hooksConfig.disabled lists the hook"));
        all.into_iter().chain(ours).collect()
    }

    fn wrote(&self, head: &[u8]) -> bool {
        // A document that has been saved again may have its messages first.
        holds(head, "\"projectHash\"")
            || (holds(head, "\"messages\"") && holds(head, "\"timestamp\""))
    }

    fn is_named_as_transcript(&self, file: &Path) -> bool {
        log::is_log(file)
    }

    fn dialect(&self, file: &Path) -> Box<dyn Dialect> {
        Box::new(log::Log::of(file))
    }

    fn transcripts(&self, env: &Env, root: Option<&Path>) -> Vec<PathBuf> {
        let is_wanted = |folder: &PathBuf| {
            root.is_none_or(|root| match log::project_of(folder) {
                // On Windows it writes the folder in lower case.
                Some(start) => letter_case(root).inside(&start, root).is_some(),
                None => file_name(folder) == sha256(root.native()),
            })
        };
        let all = (self.folder(env).into_iter()).flat_map(|it| entries(&it.join("tmp")));
        let files = all
            .filter(is_wanted)
            .flat_map(|it| entries(&it.join("chats")));
        files.filter(|file| log::is_log(file)).collect()
    }

    fn transcript_of(&self, env: &Env, session: &str) -> Option<PathBuf> {
        // A resumed session leaves a second file, with nothing in it.
        let short = session.get(..8)?;
        let mut files = self.transcripts(env, None);
        files.retain(|file| {
            file_name(file).contains(short)
                && Reader::opening(file).is_some_and(|it| it.session == session)
        });
        (files.into_iter()).max_by_key(|file| file.metadata().map_or(0, |it| it.len()))
    }

    fn subagents(&self, main: &Path, _known: &Subagents) -> Vec<PathBuf> {
        let own =
            Reader::opening(main).filter(|it| it.subagent.is_none() && !it.session.is_empty());
        let folder = own.map(|it| main.with_file_name(file_name(Path::new(&it.session))));
        let mut files: Vec<_> = folder.iter().flat_map(|it| entries(it)).collect();
        files.retain(|file| file.extension().is_some_and(|it| it == "jsonl"));
        files.sort();
        files
    }
}
