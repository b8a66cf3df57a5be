//! The rows that tell of something done. A current log calls them items; an older one has some of
//! them as events, in nearly the same shape.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::agent::Place;
use crate::agent::calls::{Caller, exited, mcp_name, outcome};
use crate::agent::codex::tools::shell;
use crate::agent::json::Field;
use crate::agent::payload::given;
use crate::agent::transcript::{Conversation, Position};
use crate::evidence::{Call, Outcome, Refusal, Status, Tool};
use crate::shell::Dialect;
use crate::shell::{PatchChange, PatchedFile, Replacement};
use crate::text::percent_decoded;
use crate::world::resolve;

pub fn take(kind: &str, item: Field, place: &Place, at: Position, into: &mut Conversation) {
    let Some((call, outcome)) = done(kind, item, place) else {
        return;
    };
    let call = Arc::new(call);
    // No gate judges the user's own `!command`.
    let is_announced = into.close(|open| open.id == call.id).is_some();
    if !is_announced && !item.get("source").is("user_shell") {
        into.call(Arc::clone(&call), place, at);
        into.close(|open| open.id == call.id);
    }
    into.finish(call, outcome, place);
}

pub fn done(kind: &str, item: Field, place: &Place) -> Option<(Call, Outcome)> {
    let id = given(item, "id").or_else(|| given(item, "call_id"))?;
    let caller = Caller::in_transcript(&id, &place.setting);
    match kind {
        "CommandExecution" | "exec_command_end" => {
            let cwd = folder(&given(item, "cwd").unwrap_or_default(), caller.cwd);
            let tool = shell(item.get("command"), Dialect::usual_in(&cwd))?;
            Some((
                Caller {
                    cwd: &cwd,
                    ..caller
                }
                .bare(tool),
                ran(item),
            ))
        }
        "FileChange" | "patch_apply_end" => {
            let changes = item.get("changes").members();
            let files = changes.map(|(name, change)| patched(&name, change, caller.cwd));
            let is_done = item.get("status").is("completed") || item.get("success").is_true();
            let status = match refusal(item) {
                Some(status) => status,
                None if is_done => Status::Ok,
                None => Status::Failed { code: None },
            };
            Some((
                caller.bare(Tool::Patch(files.collect())),
                outcome(status, ""),
            ))
        }
        "McpToolCall" | "mcp_tool_call_end" => {
            let asked = Some(item.get("invocation")).filter(|it| it.is_present());
            let asked = asked.unwrap_or(item);
            let name = mcp_name(&given(asked, "server")?, &given(asked, "tool")?);
            let result = Some(item.get("result").get("Ok")).filter(|it| it.is_present());
            let result = result.unwrap_or(item.get("result"));
            let text = result.get("content").prose();
            let status = match text {
                Some(_) if !result.get("isError").is_true() => Status::Ok,
                _ => Status::Failed { code: None },
            };
            let call = caller.call(&name, None, asked.get("arguments"));
            Some((call, outcome(status, text.unwrap_or_default())))
        }
        _ => None,
    }
}

/// How a command ended.
pub fn ran(item: Field) -> Outcome {
    let status = refusal(item).unwrap_or_else(|| exited(item.get("exit_code").number()));
    outcome(
        status,
        item.get("aggregated_output").text().unwrap_or_default(),
    )
}

fn refusal(item: Field) -> Option<Status> {
    (item.get("status").is("declined")).then_some(Status::Refused(Refusal::ByUser))
}

fn patched(name: &str, change: Field, cwd: &Path) -> PatchedFile {
    let text = |key| change.get(key).text().unwrap_or_default();
    let change = match &*text("type") {
        "add" => PatchChange::Add(text("content").into_owned()),
        "delete" => PatchChange::Delete,
        _ => {
            let diff = text("unified_diff");
            let hunks = diff.lines().skip_while(|line| !line.starts_with("@@"));
            PatchChange::Update {
                hunks: Replacement::in_hunks(hunks),
                moved_to: given(change, "move_path").map(|to| resolve(cwd, to)),
            }
        }
    };
    let path = resolve(cwd, name);
    PatchedFile { path, change }
}

/// A folder from its path or its `file://` address.
fn folder(address: &str, cwd: &Path) -> PathBuf {
    let Some(escaped) = address.strip_prefix("file://") else {
        return resolve(cwd, address);
    };
    resolve(cwd, percent_decoded(escaped))
}
