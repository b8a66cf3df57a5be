//! Copilot CLI's logs: `session-state/ID/events.jsonl`, with rows of `{type, data}`. A subagent's
//! rows are among its parent's.

use std::sync::Arc;

use super::tools;
use crate::agent::Author;
use crate::agent::answer::is_own_reason;
use crate::agent::calls::Caller;
use crate::agent::json::Field;
use crate::agent::payload::given;
use crate::agent::transcript::{Conversation, Dialect, Position};
use crate::world::logged;

pub struct Log;

impl Dialect for Log {
    fn has_header(&self) -> bool {
        true
    }

    fn take_row(&mut self, row: Field, position: Position, into: &mut Conversation) {
        let (data, subagent) = (row.get("data"), given(row, "agentId"));
        let is_main = subagent.is_none();
        if subagent != into.setting.subagent {
            Arc::make_mut(&mut into.setting).subagent = subagent;
        }
        let (id, time) = (row.get("id").text(), row.get("timestamp").text());
        let place = into.place(position, id.as_deref(), time.as_deref());
        let words = || data.get("content").text().unwrap_or_default();
        let call_id = given(data, "toolCallId").unwrap_or_default();
        match row.get("type").text().as_deref().unwrap_or_default() {
            "session.start" => {
                let (setting, context) = (Arc::make_mut(&mut into.setting), data.get("context"));
                setting.session = given(data, "sessionId").unwrap_or_default();
                setting.cwd = logged(&given(context, "cwd").unwrap_or_default()).into();
                setting.branch = given(context, "branch");
                into.is_branch_dated = true;
            }
            "user.message" if is_main => match words() {
                words if is_own_reason(&words) => into.block_stop(&words, &place),
                words if tools::is_notice(&words) => into.end_turn(),
                words => into.begin_turn(&words, None, Author::User, &place),
            },
            "assistant.message" if is_main => {
                into.go_on();
                into.say(&words(), &place);
                if data.get("toolRequests").items().next().is_some() {
                    into.go_on();
                }
            }
            "tool.execution_start" => {
                let caller = Caller::in_transcript(&call_id, &place.setting);
                let name = given(data, "toolName").unwrap_or_default();
                into.call(
                    tools::call(caller, &name, data.get("arguments")).into(),
                    &place,
                    position,
                );
            }
            "tool.execution_complete" => {
                if let Some(call) = into.close(|call| call.id == call_id) {
                    let error = given(data.get("error"), "message");
                    let is_error = error.is_some();
                    let text = error.or_else(|| given(data.get("result"), "content"));
                    let outcome = tools::ended(&call, &text.unwrap_or_default(), is_error);
                    into.finish(call, outcome, &place);
                }
            }
            "abort" if is_main => into.interrupt(&place),
            _ => {}
        }
    }
}
