//! The coding agents: their hook events, their registration and their transcripts.
//!
//! The files here are common to all agents. Each agent has a folder that implements [`Agent`], and
//! so translates to and from the common types: `claude` turns a `PreToolUse` payload into a
//! [`HookEvent::BeforeCall`]. No other module spells an agent's paths, events or tool names. `hook`,
//! `sessions`, `rules` and the features call this.

mod answer;
pub mod claude;
mod command;
mod document;
mod hook;
mod json;
mod payload;
mod record;
pub mod transcript;

use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use document::{Document, Emptied, JsonError};
pub use hook::{Decision, HookEvent, HookRequest, HookResponse, Origin, Start, Stop, Wire};
pub use payload::BadPayload;
pub use record::{Author, Place, Setting, TranscriptEntry, TranscriptRecord};

use self::json::Field;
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
}

impl AgentKind {
    pub const ALL: [Self; 1] = [Self::Claude];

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
}

/// All that is particular to one agent.
pub trait Agent: Sync {
    fn profile(&self) -> &'static Profile;

    /// Whether a hook's input is its own, where the command does not say whose it is.
    fn sent(&self, _payload: Field) -> bool {
        false
    }

    fn request(&self, payload: Field, env: &Env) -> Result<HookRequest, BadPayload>;

    /// An answer to the event of this name, in the form that has its effect.
    fn wire(&self, response: HookResponse, event_name: &str) -> Wire;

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
    fn subagents(&self, main: &Path, known: &Subagents) -> Vec<PathBuf>;

    /// Whether a transcript lacks the start of its session.
    fn begins_midway(&self, _file: &Path) -> bool {
        false
    }
}

impl dyn Agent {
    pub fn can_ask(&self) -> bool {
        self.profile().can_ask
    }
}

/// The id of the session that started this process.
pub fn own_session() -> Option<String> {
    let mut agents = AgentKind::ALL.into_iter();
    agents.find_map(|agent| Env::text(agent.profile().session_variable?))
}
