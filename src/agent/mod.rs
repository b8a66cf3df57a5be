//! The coding agents: their hook events, their registration and their transcripts.
//!
//! The files here are common to all agents. Each agent has a folder that implements [`Agent`], and
//! so translates to and from the common types: `claude` turns a `PreToolUse` payload into a
//! [`HookEvent::BeforeCall`]. No other module spells an agent's paths, events or tool names. `hook`,
//! `sessions`, `rules` and the features call this.

mod answer;
mod calls;
pub mod claude;
mod codex;
mod command;
mod copilot;
mod cursor;
mod document;
mod gemini;
mod hook;
mod instructions;
mod json;
mod payload;
mod record;
pub mod registration;
mod switches;
pub mod transcript;

use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use serde::Serialize;
use sha2::{Digest, Sha256};

pub use answer::LONGEST_TEXT;
pub use command::System;
pub use document::{Document, Emptied, JsonError};
pub use hook::{Decision, HookEvent, HookRequest, HookResponse, Origin, Start, Stop, Wire};
pub use payload::BadPayload;
pub use record::{Author, Place, Setting, TranscriptEntry, TranscriptRecord};
pub use switches::{Configuration, Obstacle};

use self::json::Field;
use self::registration::{HookFiles, Registered};
use self::transcript::{Dialect, Subagents};
use crate::project::Env;

/// One of the agents. It dereferences to its [`Agent`].
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum AgentKind {
    #[default]
    Claude,
    Codex,
    Gemini,
    Copilot,
}

impl AgentKind {
    pub const ALL: [Self; 4] = [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot];

    /// The agent that goes by this word on a command line.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.profile().name == name)
    }

    /// The first that passes a test. What no other agent owns up to is Claude Code's.
    fn that(test: impl Fn(&dyn Agent) -> bool) -> Self {
        let mut others = Self::ALL.into_iter().skip(1);
        others.find(|it| test(&**it)).unwrap_or_default()
    }
}

impl Deref for AgentKind {
    type Target = dyn Agent;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Claude => &claude::Claude,
            Self::Codex => &codex::Codex,
            Self::Gemini => &gemini::Gemini,
            Self::Copilot => &copilot::Copilot,
        }
    }
}

impl fmt::Display for AgentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.profile().title)
    }
}

/// The plain facts about an agent.
pub struct Profile {
    /// Its word after `--agent`, which is also the name of its program.
    pub name: &'static str,
    pub title: &'static str,
    /// The variable in which its commands are told the session's id.
    pub session_variable: Option<&'static str>,
    /// Whether a hook can have it ask the user, and is never simply ignored.
    pub can_ask: bool,
    /// Whether the model gets what a hook says before a call.
    pub hears_before_call: bool,
    /// Whether a call has the same id at the hook and in the transcript.
    pub names_calls: bool,
    /// `None` for Claude Code, whose own files the cards are kept in.
    pub hook_files: Option<HookFiles>,
}

/// All that is particular to one agent.
pub trait Agent: Sync {
    fn profile(&self) -> &'static Profile;

    /// Its folder in the user's home.
    fn folder(&self, env: &Env) -> Option<PathBuf>;

    /// Whether a hook's input is its own, where the command does not say whose it is.
    fn sent(&self, _payload: Field) -> bool {
        false
    }

    fn request(&self, payload: Field, env: &Env) -> Result<HookRequest, BadPayload>;

    /// An answer to the event of this name, in the form that has its effect.
    fn wire(&self, response: HookResponse, event_name: &str) -> Wire;

    /// The text that it loads by itself in a session that starts here. `None` for every card.
    fn instructions(&self, _start: &Path, _env: &Env) -> Option<String> {
        None
    }

    /// The settings files that can turn its hooks off in a project, the strongest first.
    fn settings_files(&self, _root: &Path, _env: &Env) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What keeps it from running these registrations of the hook.
    fn obstacles(&self, _hooks: &[Registered], _files: Configuration) -> Vec<Obstacle> {
        Vec::new()
    }

    /// Whether a file in a folder of transcripts is to be taken for a session's.
    fn is_named_as_transcript(&self, _file: &Path) -> bool {
        false
    }

    /// Whether it wrote the transcript that starts with these bytes.
    fn wrote(&self, _head: &[u8]) -> bool {
        false
    }

    /// What reads the rows of one of its transcripts.
    fn dialect(&self, file: &Path) -> Box<dyn Dialect>;

    /// Its main transcripts in no order: all of them, or at least those of one project.
    fn transcripts(&self, env: &Env, root: Option<&Path>) -> Vec<PathBuf>;

    /// The main transcript of one session.
    fn transcript_of(&self, env: &Env, session: &str) -> Option<PathBuf>;

    /// The transcripts of a session's subagents, if they have their own.
    fn subagents(&self, _main: &Path, _known: &Subagents) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether a transcript lacks the start of its session.
    fn begins_midway(&self, file: &Path) -> bool {
        transcript::Reader::opening(file).is_some_and(|it| it.subagent.is_some())
    }
}

/// The id of the session that started this process.
pub fn own_session() -> Option<String> {
    let mut agents = AgentKind::ALL.into_iter();
    agents.find_map(|agent| Env::text(agent.profile().session_variable?))
}

/// In hexadecimal, as agents store it.
fn sha256(bytes: impl AsRef<[u8]>) -> String {
    let digits = Sha256::digest(bytes)
        .into_iter()
        .map(|byte| format!("{byte:02x}"));
    digits.collect::<Vec<_>>().concat()
}
