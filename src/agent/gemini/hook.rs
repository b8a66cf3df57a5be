//! What Gemini CLI sends to a hook, and the answers that it heeds.
//!
//! Nothing in it ends a loop of refused stops, and it sends a refusal's reason back as a prompt.

use std::path::{Path, PathBuf};

use super::tools::{self, Reply};
use crate::agent::answer::{Output, Specific, is_own_reason, signed};
use crate::agent::calls::{Caller, made_up_id, mcp_name};
use crate::agent::json::Field;
use crate::agent::payload::{given, required};
use crate::agent::transcript::ending;
use crate::agent::{
    AgentKind, BadPayload, HookEvent, HookRequest, HookResponse, Origin, Start, Stop,
    TranscriptEntry, Wire,
};
use crate::evidence::{Call, Event, Tool};
use crate::project::Env;

pub fn request(payload: Field, env: &Env) -> Result<HookRequest, BadPayload> {
    let mut origin = Origin::of(AgentKind::Gemini, payload, env)?;
    origin.start = Env::path("GEMINI_PROJECT_DIR");
    let event = match origin.event_name.as_str() {
        "SessionStart" => {
            let start = Start::of(payload);
            // On a resume it names a file that stays empty.
            origin.transcript.take_if(|_| start != Start::Fresh);
            HookEvent::Start(start)
        }
        "BeforeAgent" => prompt(&given(payload, "prompt").unwrap_or_default(), &origin),
        "BeforeTool" => {
            let mut call = call(payload, &origin)?;
            if let Tool::Edit { path, replacements } = &mut call.tool
                && replacements.iter().all(|it| !it.old.is_empty())
                && let Some(meant) = guessed_file(path, &origin.cwd)
            {
                *path = meant;
            }
            HookEvent::BeforeCall(call)
        }
        "AfterTool" => {
            let (mut call, response) = (call(payload, &origin)?, payload.get("tool_response"));
            let error = response.get("error");
            let content = response.get("llmContent");
            let text = (content.prose().or_else(|| content.get("text").text()))
                .or_else(|| error.get("message").text());
            let reply = Reply {
                text: &text.unwrap_or_default(),
                is_error: error.is_present(),
                display: response.get("returnDisplay"),
            };
            let outcome = reply.outcome(&mut call);
            HookEvent::AfterCall(call, outcome)
        }
        "AfterAgent" => HookEvent::Stop(stop(payload, &origin)),
        _ => HookEvent::Other,
    };
    Ok(HookRequest { origin, event })
}

fn call(payload: Field, origin: &Origin) -> Result<Call, BadPayload> {
    let server = payload.get("mcp_context");
    let name = match given(server, "server_name").zip(given(server, "tool_name")) {
        Some((server, tool)) => mcp_name(&server, &tool),
        None => required(payload, "tool_name")?,
    };
    let id = made_up_id(payload);
    Ok(tools::call(
        Caller::at_hook(&id, origin),
        &name,
        payload.get("tool_input"),
    ))
}

/// Asked to edit a file that is not there, Gemini edits the one file whose path ends like it.
fn guessed_file(path: &Path, start: &Path) -> Option<PathBuf> {
    const MOST_ENTRIES: usize = 50_000;
    let written = path.strip_prefix(start).ok().filter(|_| !path.exists())?;
    let entries = ignore::WalkBuilder::new(start).hidden(false).build();
    let files = entries
        .flatten()
        .take(MOST_ENTRIES)
        .map(ignore::DirEntry::into_path);
    let mut alike = files.filter(|file| file.ends_with(written));
    alike.next().filter(|_| alike.next().is_none())
}

/// What the log has since the user's last prompt.
fn this_turn(origin: &Origin) -> Vec<TranscriptEntry> {
    let mut entries = origin.transcript.as_deref().map(ending).unwrap_or_default();
    let start = (entries.iter()).rposition(|it| matches!(it, TranscriptEntry::Turn { .. }));
    entries.split_off(start.unwrap_or(0))
}

fn prompt(prompt: &str, origin: &Origin) -> HookEvent {
    if is_own_reason(prompt) {
        return HookEvent::Other;
    }
    // No event tells of the user's own `!command`.
    let users_runs = this_turn(origin)
        .into_iter()
        .filter_map(|entry| match entry {
            TranscriptEntry::Event(Event::Finished(call, outcome))
                if call.id.starts_with(tools::USERS_CALL) =>
            {
                Some(Event::Finished(call, outcome))
            }
            _ => None,
        });
    let prompt = Event::Prompt(tools::typed_words(prompt).to_owned());
    HookEvent::Prompt(users_runs.chain([prompt]).collect())
}

/// The event joins all the words of the turn, and forgets a refusal once a tool has run. The log
/// knows better on both.
fn stop(payload: Field, origin: &Origin) -> Stop {
    let all_words = given(payload, "prompt_response").unwrap_or_default();
    let turn = this_turn(origin);
    let last_words = match turn.last() {
        Some(TranscriptEntry::Event(Event::Stopped(words))) => Some(words.clone()),
        _ => None,
    };
    let last_words = last_words.filter(|words| all_words.trim_end().ends_with(words.trim_end()));
    let is_refusal = |it: &TranscriptEntry| matches!(it, TranscriptEntry::StopBlocked(_));
    Stop {
        was_refused: payload.get("stop_hook_active").is_true()
            || last_words.is_none()
            || turn.iter().any(is_refusal),
        message: last_words.or(Some(all_words)),
    }
}

pub fn wire(response: HookResponse, event_name: &str) -> Wire {
    let (mut output, refusal, context) = Output::of(response, false);
    let reason = refusal.map(|(_, reason)| reason);
    if event_name == "AfterAgent" {
        output.block(reason.or(context).map(signed));
    } else if let Some(reason) = reason {
        output.deny(reason);
    } else {
        output.hook_specific_output = Specific::of(event_name, None, context);
    }
    output.wire()
}
