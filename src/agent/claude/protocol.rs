//! What Claude Code sends to a hook, and the answers that it understands.

use super::tools::{self, Reply};
use super::transcript::{UserText, typed_words};
use crate::agent::answer::{Output, Specific, bounded};
use crate::agent::json::Field;
use crate::agent::payload::{given, required};
use crate::agent::{
    AgentKind, Author, BadPayload, Decision, HookEvent, HookRequest, HookResponse, Origin, Start,
    Stop, Wire,
};
use crate::evidence::{Call, Event};
use crate::project::Env;

/// Whether a tool is one of our own MCP server's, as it is named with or without the plugin.
pub fn is_own_tool(name: &str) -> bool {
    name.starts_with("mcp__habits__") || name.starts_with("mcp__plugin_habits_habits__")
}

struct Payload<'a>(Field<'a>);

pub(super) fn request(payload: Field, env: &Env) -> Result<HookRequest, BadPayload> {
    let origin = Origin {
        turn: given(payload, "prompt_id"),
        start: Env::path(super::PATHS.root_variable),
        ..Origin::of(AgentKind::Claude, payload, env)?
    };
    let event = Payload(payload).event(&origin)?;
    Ok(HookRequest { origin, event })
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

impl Payload<'_> {
    fn event(&self, origin: &Origin) -> Result<HookEvent, BadPayload> {
        Ok(match origin.event_name.as_str() {
            "SessionStart" => HookEvent::Start(Start::of(self.0)),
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
            "Stop" | "SubagentStop" => HookEvent::Stop(Stop::of(self.0)),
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
            &required(self.0, "tool_name")?,
            self.0.get("tool_input"),
            &origin.cwd,
            origin.subagent.clone(),
        ))
    }
}

pub(super) fn wire(response: HookResponse, event_name: &str) -> Wire {
    if let Decision::Block(reason) = response.decision {
        return Wire::Block(bounded(reason));
    }
    let (mut output, question, context) = Output::of(response, true);
    output.hook_specific_output = Specific::of(event_name, question, context);
    output.wire()
}
