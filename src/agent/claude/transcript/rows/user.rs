//! The rows that are written in the user's name, and what Claude Code attaches to them.

use std::path::PathBuf;
use std::sync::Arc;

use super::Rows;
use crate::agent::claude::tools::{self, Reply};
use crate::agent::claude::transcript::prompt::UserText;
use crate::agent::json::Field;
use crate::agent::transcript::Position;
use crate::agent::{Author, Place, TranscriptEntry};
use crate::evidence::{Call, Event, Original, Outcome, Status};

impl Rows<'_> {
    pub(super) fn take_user(&mut self, row: Field, place: &Place, position: Position) {
        let content = row.get("message").get("content");
        let is_result = |block: &Field| block.get("type").is("tool_result");
        let mut results = content.items().filter(is_result).peekable();
        if results.peek().is_some() {
            return results.for_each(|block| self.take_result(row, block, place));
        }
        // All that a subagent hears in the user's name comes from its parent.
        if place.setting.subagent.is_some() {
            return;
        }
        let author = if row.get("planContent").is_present() {
            Author::Plan
        } else if row.get("promptSource").is("sdk") {
            Author::Program
        } else {
            Author::User
        };
        let is_injected = row.get("isMeta").is_true()
            || row.get("isCompactSummary").is_true()
            || row.get("promptSource").is("system");
        let text = content.prose().unwrap_or_default();
        let text = UserText::of(&text, is_injected, author);
        self.take_user_text(text, row.get("promptId").string(), place, position);
    }

    fn take_user_text(
        &mut self,
        text: UserText,
        turn: Option<String>,
        place: &Place,
        at: Position,
    ) {
        match text {
            UserText::Injected => {}
            UserText::Interrupt => self.interrupt(place),
            UserText::Prompt(words, author) => self.begin_turn(words, turn, author, place),
            UserText::SlashCommand { name, arguments } => {
                let words = format!("/{name} {arguments}");
                self.begin_turn(words.trim_end(), turn, Author::SlashCommand, place);
                let call = users_call("Skill", "skill", name, place);
                self.take_outcome(call, &Reply::default(), place);
            }
            UserText::ShellInput(command) => {
                self.end_turn();
                self.open(users_call("Bash", "command", command, place), at);
            }
            UserText::ShellOutput(output) => {
                if let Some(call) = self.close(|call| call.id.starts_with(USERS_CALL)) {
                    let outcome = Outcome {
                        status: Status::Ok,
                        output,
                        cut: false,
                        original: Original::Unknown,
                    };
                    self.tell_event(place, Event::Finished(call, outcome));
                }
            }
            UserText::Notices(notices) => {
                self.end_turn();
                for notice in notices {
                    self.tell_event(place, Event::Notified(notice));
                }
            }
            UserText::StopFeedback(reason) => self.block_stop(reason, place),
        }
    }

    pub(super) fn take_attachment(&mut self, attachment: Field, place: &Place) {
        let path =
            |field: Field| -> Option<PathBuf> { Some(place.setting.cwd.join(&*field.text()?)) };
        let entries: Vec<TranscriptEntry> = match attachment.get("type").text().as_deref() {
            Some("queued_command") if place.setting.subagent.is_none() => {
                let text = attachment.get("prompt").prose().unwrap_or_default();
                let text = UserText::of(&text, attachment.get("isMeta").is_true(), Author::User);
                if matches!(text, UserText::Prompt(..) | UserText::Notices(_)) {
                    self.take_user_text(text, None, place, Position::default());
                }
                return;
            }
            Some("file" | "already_read_file") => {
                let mentioned = path(attachment.get("filename")).map(Event::Mentioned);
                mentioned.map(TranscriptEntry::Event).into_iter().collect()
            }
            Some("nested_memory") => path(attachment.get("path"))
                .map(TranscriptEntry::Loaded)
                .into_iter()
                .collect(),
            Some("instructions") => {
                let files = attachment.get("files").items();
                let paths = files.filter_map(|file| path(file.get("path")));
                paths.map(TranscriptEntry::Loaded).collect()
            }
            _ => return,
        };
        for entry in entries {
            self.tell(place, entry);
        }
    }
}

/// How the id of a call that the user made begins. Claude Code gives such a call none.
const USERS_CALL: &str = "user:";

fn users_call(tool: &str, key: &str, value: &str, place: &Place) -> Arc<Call> {
    let input = serde_json::json!({ key: value }).to_string();
    let id = format!("{USERS_CALL}{}:{}", place.line, place.uuid);
    tools::call(id, tool, &input, &place.setting.cwd, None).into()
}
