//! What Copilot CLI sends to a hook, and the answers that it heeds. It drops the reason of an exit
//! with 2, and sends that of a refused stop back as a prompt.

use std::path::Path;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::tools;
use crate::agent::answer::{Output, Specific, is_own_reason, signed};
use crate::agent::calls::{Caller, made_up_id};
use crate::agent::json::Field;
use crate::agent::payload::{given, required};
use crate::agent::transcript::final_message;
use crate::agent::{
    AgentKind, BadPayload, HookEvent, HookRequest, HookResponse, Origin, Start, Stop, Wire,
};
use crate::change::last_written;
use crate::evidence::{Call, Event};
use crate::project::Env;

pub fn request(payload: Field, env: &Env) -> Result<HookRequest, BadPayload> {
    let mut origin = Origin::of(AgentKind::Copilot, payload, env)?;
    origin.start = Env::path("COPILOT_PROJECT_DIR");
    // A subagent has a session id of its own.
    origin.session = given(payload, "parent_agent_id").or(origin.session);
    if let (None, Some(session)) = (&origin.transcript, &origin.session) {
        origin.transcript = origin.agent.transcript_of(env, session);
    }
    let is_main = origin.subagent.is_none();
    let event = match origin.event_name.as_str() {
        "SessionStart" => HookEvent::Start(Start::of(payload)),
        "UserPromptSubmit" if is_main => match given(payload, "prompt").unwrap_or_default() {
            prompt if is_own_reason(&prompt) || tools::is_notice(&prompt) => HookEvent::Other,
            prompt => HookEvent::Prompt(vec![Event::Prompt(prompt)]),
        },
        "PreToolUse" => HookEvent::BeforeCall(call(payload, &origin)?),
        "PostToolUse" | "PostToolUseFailure" => {
            let (call, result) = (call(payload, &origin)?, payload.get("tool_result"));
            let is_error = origin.event_name == "PostToolUseFailure";
            let text = given(result, "text_result_for_llm").or_else(|| given(payload, "error"));
            let outcome = tools::ended(&call, &text.unwrap_or_default(), is_error);
            HookEvent::AfterCall(call, outcome)
        }
        "Stop" if is_main => {
            let mut stop = Stop::of(payload);
            if let (None, Some(log)) = (&stop.message, &origin.transcript) {
                let time = given(payload, "timestamp").and_then(|it| it.parse().ok());
                stop.message = awaited_message(log, time);
            }
            HookEvent::Stop(stop)
        }
        "SubagentStop" => HookEvent::Stop(Stop::of(payload)),
        _ => HookEvent::Other,
    };
    Ok(HookRequest { origin, event })
}

fn call(payload: Field, origin: &Origin) -> Result<Call, BadPayload> {
    let (id, name) = (made_up_id(payload), required(payload, "tool_name")?);
    Ok(tools::call(
        Caller::at_hook(&id, origin),
        &name,
        payload.get("tool_input"),
    ))
}

/// A stop does not carry the final message, and the log gets it a moment after the hook begins.
/// Until then the log may end in the message of an earlier turn.
fn awaited_message(log: &Path, stopped: Option<Timestamp>) -> Option<String> {
    const PATIENCE: Duration = Duration::from_secs(3);
    const PAUSE: Duration = Duration::from_millis(20);

    let began = Instant::now();
    while began.elapsed() < PATIENCE && log.parent().is_some_and(Path::is_dir) {
        if let Some(message) = (last_written(log) >= stopped)
            .then(|| final_message(log))
            .flatten()
        {
            return Some(message);
        }
        std::thread::sleep(PAUSE);
    }
    final_message(log)
}

pub fn wire(response: HookResponse, event_name: &str) -> Wire {
    let (mut output, permission, context) = Output::of(response, true);
    match event_name {
        "Stop" | "SubagentStop" => {
            output.block(permission.map(|(_, reason)| reason).or(context).map(signed));
        }
        "PreToolUse" => output.hook_specific_output = Specific::of(event_name, permission, context),
        _ => output.additional_context = context,
    }
    output.wire()
}
