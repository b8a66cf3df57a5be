//! What a hook is told and what it answers, in no one agent's terms.

use std::path::PathBuf;

use super::AgentKind;
use crate::evidence::{Call, Event, Outcome};

/// One run of the hook.
#[derive(Debug)]
pub struct HookRequest {
    pub origin: Origin,
    pub event: HookEvent,
}

#[derive(Debug, Clone)]
pub struct Origin {
    pub agent: AgentKind,
    /// The agent's name for the event, which an answer must repeat.
    pub event_name: String,
    pub session: Option<String>,
    /// The same for all events of one turn. Older versions send none.
    pub turn: Option<String>,
    pub subagent: Option<String>,
    pub subagent_kind: Option<String>,
    /// The main transcript, also for a subagent. It may not exist.
    pub transcript: Option<PathBuf>,
    /// The folder in which the session began.
    pub start: Option<PathBuf>,
    pub cwd: PathBuf,
}

#[derive(Debug)]
pub enum HookEvent {
    Start(Start),
    /// A prompt, or what the agent sent in place of one.
    Prompt(Vec<Event>),
    /// The user's own `!command`, and then its output, where they are passed on as prompts. Claude
    /// Code itself only records them in the transcript.
    UsersCommand(String),
    UsersOutput(String),
    BeforeCall(Call),
    AfterCall(Call, Outcome),
    Stop(Stop),
    /// An event that is none of the hook's business.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// Nothing came before.
    Fresh,
    /// The session goes on from a transcript, its own or a copy.
    Resumed,
    Compacted,
}

#[derive(Debug)]
pub struct Stop {
    /// Older versions leave it to be found in the transcript.
    pub message: Option<String>,
    /// Some hook, perhaps another, has already refused a stop in this turn.
    pub was_refused: bool,
}

/// What the hook has to say. It has no way to approve a call.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct HookResponse {
    pub decision: Decision,
    /// Shown to the agent and not to the user.
    pub for_agent: Vec<String>,
    /// Shown to the user and not to the agent.
    pub for_user: Vec<String>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub enum Decision {
    #[default]
    GoAhead,
    Ask(String),
    Block(String),
}

/// An answer as the agent reads it.
#[derive(Debug, PartialEq, Eq)]
pub enum Wire {
    Silence,
    /// For standard output, with exit status 0.
    Json(String),
    /// For standard error, with exit status 2.
    Block(String),
}

impl HookResponse {
    pub fn blocking(reason: String) -> Self {
        Self {
            decision: Decision::Block(reason),
            ..Self::default()
        }
    }
}
