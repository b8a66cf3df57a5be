//! Cursor runs Claude Code's hooks, with inputs of its own. This goes by its documentation alone.
//!
//! It sets no limit on refused stops, and its results and transcripts are not documented. So only a
//! command is judged, with no session: a gate that looks back has no answer, and does not fire.

use super::calls::Caller;
use super::json::Field;
use super::payload::given;
use super::{AgentKind, HookEvent, HookRequest, Origin};
use crate::evidence::Tool;
use crate::project::Env;
use crate::shell::Dialect;
use crate::world::resolve;

/// `None` for an input that is not Cursor's.
pub(super) fn request(payload: Field, env: &Env) -> Option<HookRequest> {
    let mut marks = ["cursor_version", "generation_id"].into_iter();
    marks.find(|key| payload.get(key).is_present())?;
    let input = payload.get("tool_input");
    let root = (payload.get("workspace_roots").items()).find_map(Field::string);
    let folder = given(input, "working_directory").or_else(|| given(payload, "cwd"));
    let start = resolve(&env.cwd, root.unwrap_or_default());
    let origin = Origin {
        agent: AgentKind::Claude,
        event_name: "PreToolUse".to_owned(),
        session: None,
        turn: None,
        subagent: None,
        subagent_kind: None,
        transcript: None,
        cwd: resolve(&start, folder.unwrap_or_default()),
        start: Some(start),
    };
    let name = given(payload, "hook_event_name").unwrap_or_default();
    let is_command = name.eq_ignore_ascii_case(&origin.event_name)
        && (payload.get("tool_name").is("Shell") || payload.get("tool_name").is("Bash"));
    let event = match given(input, "command").filter(|_| is_command) {
        Some(command) => {
            let tool = Tool::shell_in(command, Dialect::usual_in(&origin.cwd));
            HookEvent::BeforeCall(Caller::at_hook("", &origin).bare(tool))
        }
        None => HookEvent::Other,
    };
    Some(HookRequest { origin, event })
}
