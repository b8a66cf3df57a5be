//! What Codex sends to a hook, and the answers that it heeds. One unknown key voids an answer.

use std::path::Path;

use super::{log, tools};
use crate::agent::answer::{Output, Specific, bounded};
use crate::agent::calls::{Caller, exited, outcome};
use crate::agent::json::Field;
use crate::agent::payload::{given, required};
use crate::agent::transcript::Reader;
use crate::agent::{
    AgentKind, BadPayload, HookEvent, HookRequest, HookResponse, Origin, Start, Stop, Wire,
};
use crate::evidence::{Call, Event, Outcome, Status, Tool};
use crate::project::Env;

pub fn request(payload: Field, env: &Env) -> Result<HookRequest, BadPayload> {
    let mut origin = Origin {
        turn: given(payload, "turn_id"),
        ..Origin::of(AgentKind::Codex, payload, env)?
    };
    let own_log = origin.transcript.clone();
    // `cwd` is that of the call, which may lie outside the project.
    let opening = own_log.as_deref().and_then(Reader::opening);
    origin.start = opening.as_ref().map(|it| it.cwd.clone());
    if let Some(opening) = opening.filter(|it| it.subagent.is_some()) {
        origin.transcript = origin.agent.transcript_of(env, &opening.session);
    }
    let event = match origin.event_name.as_str() {
        "SessionStart" => HookEvent::Start(Start::of(payload)),
        "UserPromptSubmit" if origin.subagent.is_none() => {
            let prompt = given(payload, "prompt").unwrap_or_default();
            HookEvent::Prompt(vec![Event::Prompt(tools::typed_words(&prompt).to_owned())])
        }
        // The shell line that holds this patch has been judged, and may have used up a leave.
        "PreToolUse"
            if payload.get("parent_tool_use_id").is_present()
                && payload.get("tool_name").is("apply_patch") =>
        {
            HookEvent::Other
        }
        "PreToolUse" => HookEvent::BeforeCall(call(payload, &origin)?),
        "PostToolUse" => {
            let call = call(payload, &origin)?;
            let outcome = ended(&call, payload.get("tool_response"), own_log.as_deref());
            HookEvent::AfterCall(call, outcome)
        }
        "Stop" | "SubagentStop" => HookEvent::Stop(Stop::of(payload)),
        _ => HookEvent::Other,
    };
    Ok(HookRequest { origin, event })
}

fn call(payload: Field, origin: &Origin) -> Result<Call, BadPayload> {
    // A patch in the shell comes again as a call of its own. The log knows it by the shell's id.
    let id = given(payload, "parent_tool_use_id").or_else(|| given(payload, "tool_use_id"));
    let caller = Caller::at_hook(id.as_deref().unwrap_or_default(), origin);
    let name = required(payload, "tool_name")?;
    Ok(tools::call(caller, &name, payload.get("tool_input")))
}

fn ended(call: &Call, response: Field, log: Option<&Path>) -> Outcome {
    let text = (response.prose().or_else(|| response.get("content").prose())).unwrap_or_default();
    match call.tool {
        // The event has no exit status, and of a polled command only the last output.
        Tool::Shell { .. } => (log.and_then(|log| log::command_outcome(log, &call.id)))
            .unwrap_or_else(|| outcome(exited(None), text)),
        _ if response.get("isError").is_true() => outcome(Status::Failed { code: None }, text),
        _ => outcome(Status::Ok, text),
    }
}

pub fn wire(response: HookResponse, event_name: &str) -> Wire {
    let (mut output, refusal, context) = Output::of(response, false);
    if event_name.ends_with("Stop") {
        output.block(refusal.map(|(_, reason)| bounded(reason)).or(context));
    } else {
        output.hook_specific_output = Specific::of(event_name, refusal, context);
    }
    output.wire()
}
