//! What Claude Code sends to a hook, and the answers that it understands.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::json::{Field, Index, Malformed};
use super::tools::{self, Reply};
use super::transcript::{UserText, typed_words};
use crate::agent::{
    Author, Decision, HookEvent, HookRequest, HookResponse, Origin, Start, Stop, Wire,
};
use crate::evidence::{Call, Event};
use crate::project::Env;
use crate::world::resolve;

/// Past 10,000 characters Claude Code shows the agent only a preview.
const LONGEST_TEXT: usize = 9_500;

/// The id of the session that started this process.
pub fn own_session() -> Option<String> {
    Env::text("CLAUDE_CODE_SESSION_ID")
}

/// Whether a tool is one of our own MCP server's, as it is named with or without the plugin.
pub fn is_own_tool(name: &str) -> bool {
    name.starts_with("mcp__habits__") || name.starts_with("mcp__plugin_habits_habits__")
}

/// The folder in which the session began. Only a hook is told.
pub fn starting_folder() -> Option<PathBuf> {
    Env::path(super::PATHS.root_variable)
}

struct Payload<'a>(Field<'a>);

#[derive(Debug, thiserror::Error)]
pub enum BadPayload {
    #[error("its input is not a JSON object ({0})")]
    Json(#[from] Malformed),
    #[error("its input has no `{0}`")]
    Lacks(&'static str),
}

impl HookRequest {
    pub fn parse(input: &[u8], env: &Env) -> Result<Self, BadPayload> {
        let mut index = Index::default();
        let payload = index.object(input.strip_prefix(b"\xef\xbb\xbf").unwrap_or(input))?;
        let given = |field: Field| field.string().filter(|text| !text.is_empty());
        let origin = Origin {
            event_name: given(payload.get("hook_event_name"))
                .ok_or(BadPayload::Lacks("hook_event_name"))?,
            session: given(payload.get("session_id")).or_else(own_session),
            turn: given(payload.get("prompt_id")),
            subagent: given(payload.get("agent_id")),
            transcript: given(payload.get("transcript_path")).map(|path| from_home(&path, env)),
            cwd: resolve(&env.cwd, given(payload.get("cwd")).unwrap_or_default()),
        };
        let event = Payload(payload).event(&origin)?;
        Ok(Self { origin, event })
    }
}

/// A command that the user ran, with its output.
pub fn users_run(origin: &Origin, command: &str, output: String) -> Event {
    let input = serde_json::json!({ "command": command }).to_string();
    let id = origin.turn.clone().unwrap_or_default();
    let call = tools::call(id, "Bash", &input, &origin.cwd, None);
    let mut outcome = Reply::default().outcome(&call);
    outcome.output = output;
    Event::Finished(call.into(), outcome)
}

fn from_home(path: &str, env: &Env) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), &env.home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => env.cwd.join(path),
    }
}

impl Payload<'_> {
    fn event(&self, origin: &Origin) -> Result<HookEvent, BadPayload> {
        Ok(match origin.event_name.as_str() {
            "SessionStart" => HookEvent::Start(match self.0.get("source").text().as_deref() {
                Some("startup" | "clear") => Start::Fresh,
                Some("compact") => Start::Compacted,
                _ => Start::Resumed,
            }),
            "UserPromptSubmit" => self.prompt(),
            "PreToolUse" => HookEvent::BeforeCall(self.call(origin)?),
            "PostToolUse" | "PostToolUseFailure" => {
                let call = self.call(origin)?;
                let reply = Reply {
                    shown: self.0.get("error"),
                    response: self.0.get("tool_response"),
                    is_error: origin.event_name == "PostToolUseFailure",
                    is_interrupt: self.0.get("is_interrupt").is_true(),
                    refusal: None,
                };
                let outcome = reply.outcome(&call);
                HookEvent::AfterCall(call, outcome)
            }
            // Compaction ends with the stop of a subagent that has no type.
            "SubagentStop" if self.0.get("agent_type").is("") => HookEvent::Other,
            "Stop" | "SubagentStop" => HookEvent::Stop(Stop {
                message: self.0.get("last_assistant_message").string(),
                was_refused: self.0.get("stop_hook_active").is_true(),
            }),
            _ => HookEvent::Other,
        })
    }

    fn prompt(&self) -> HookEvent {
        let text = self.0.get("prompt").text().unwrap_or_default();
        match UserText::of(&text, false, Author::User) {
            UserText::Notices(notices) => {
                HookEvent::Prompt(notices.into_iter().map(Event::Notified).collect())
            }
            UserText::ShellInput(command) => HookEvent::UsersCommand(command.to_owned()),
            UserText::ShellOutput(output) => HookEvent::UsersOutput(output),
            _ => HookEvent::Prompt(vec![Event::Prompt(typed_words(&text).to_owned())]),
        }
    }

    fn call(&self, origin: &Origin) -> Result<Call, BadPayload> {
        Ok(tools::call_with(
            self.0.get("tool_use_id").string().unwrap_or_default(),
            &(self.0.get("tool_name").text()).ok_or(BadPayload::Lacks("tool_name"))?,
            self.0.get("tool_input"),
            &origin.cwd,
            origin.subagent.clone(),
        ))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Output<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    hook_specific_output: Option<Specific<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system_message: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Specific<'a> {
    hook_event_name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_context: Option<String>,
}

impl HookResponse {
    pub fn wire(self, event: &str) -> Wire {
        let question = match self.decision {
            Decision::Block(reason) => return Wire::Block(bounded(reason)),
            Decision::Ask(question) => Some(bounded(question)),
            Decision::GoAhead => None,
        };
        let joined = |texts: Vec<String>| (!texts.is_empty()).then(|| bounded(texts.join("\n\n")));
        let context = joined(self.for_agent);
        let output = Output {
            hook_specific_output: (question.is_some() || context.is_some()).then(|| Specific {
                hook_event_name: event,
                permission_decision: question.is_some().then_some("ask"),
                permission_decision_reason: question,
                additional_context: context,
            }),
            system_message: joined(self.for_user),
        };
        if output.hook_specific_output.is_none() && output.system_message.is_none() {
            return Wire::Silence;
        }
        serde_json::to_string(&output).map_or(Wire::Silence, Wire::Json)
    }
}

fn bounded(mut text: String) -> String {
    if text.len() > LONGEST_TEXT {
        text.truncate(text.floor_char_boundary(LONGEST_TEXT));
        text.push('…');
    }
    text
}
