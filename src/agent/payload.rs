//! What the agents' hook inputs have in common, and which agent sent one.

use std::path::{Path, PathBuf};

use super::json::{Field, Index, Malformed};
use super::{AgentKind, HookRequest, Origin, Start, Stop, cursor};
use crate::project::Env;
use crate::world::resolve;

#[derive(Debug, thiserror::Error)]
pub enum BadPayload {
    #[error("its input is not a JSON object ({0})")]
    Json(#[from] Malformed),
    #[error("its input has no `{0}`")]
    Lacks(&'static str),
}

impl HookRequest {
    /// `named` is the agent that the hook's command names, if it names one.
    pub fn parse(input: &[u8], named: Option<AgentKind>, env: &Env) -> Result<Self, BadPayload> {
        let mut index = Index::default();
        let payload = index.object(input.strip_prefix(b"\xef\xbb\xbf").unwrap_or(input))?;
        if let Some(request) = cursor::request(payload, env) {
            return Ok(request);
        }
        let agent = named.unwrap_or_else(|| AgentKind::that(|it| it.sent(payload)));
        agent.request(payload, env)
    }
}

impl Origin {
    /// From the fields that every agent spells alike.
    pub(super) fn of(agent: AgentKind, payload: Field, env: &Env) -> Result<Self, BadPayload> {
        let own_session = || Env::text(agent.profile().session_variable?);
        Ok(Self {
            agent,
            event_name: required(payload, "hook_event_name")?,
            session: given(payload, "session_id").or_else(own_session),
            turn: None,
            subagent: given(payload, "agent_id"),
            subagent_kind: given(payload, "agent_type"),
            transcript: given(payload, "transcript_path").map(|path| from_home(&path, env)),
            start: None,
            cwd: resolve(&env.cwd, given(payload, "cwd").unwrap_or_default()),
        })
    }
}

impl Start {
    pub(super) fn of(payload: Field) -> Self {
        match payload.get("source").text().as_deref() {
            Some("startup" | "new" | "clear") => Self::Fresh,
            Some("compact") => Self::Compacted,
            _ => Self::Resumed,
        }
    }
}

impl Stop {
    pub(super) fn of(payload: Field) -> Self {
        Self {
            message: payload.get("last_assistant_message").string(),
            was_refused: payload.get("stop_hook_active").is_true(),
        }
    }
}

/// A text that is there, and not empty.
pub(super) fn given(payload: Field, key: &str) -> Option<String> {
    payload.get(key).string().filter(|text| !text.is_empty())
}

pub(super) fn required(payload: Field, key: &'static str) -> Result<String, BadPayload> {
    given(payload, key).ok_or(BadPayload::Lacks(key))
}

fn from_home(path: &str, env: &Env) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), &env.home) {
        (Ok(rest), Some(home)) => resolve(home, rest),
        _ => resolve(&env.cwd, path),
    }
}
