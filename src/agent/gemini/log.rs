//! Gemini CLI's logs: `tmp/PROJECT/chats/session-TIME-ID.jsonl`, a header and then a message a
//! line. A message is written again whenever one of its calls moves on. An older log is one JSON
//! document, the header with all the messages in it.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::tools::{self, Reply, USERS_CALL};
use crate::agent::answer::is_own_reason;
use crate::agent::calls::{Caller, exited, mcp_name, number_after, outcome};
use crate::agent::instructions::text_of;
use crate::agent::json::Field;
use crate::agent::payload::given;
use crate::agent::sha256;
use crate::agent::transcript::{Conversation, Dialect, Position, file_name};
use crate::agent::{Author, Place, TranscriptEntry};
use crate::evidence::Tool;
use crate::world::{Slashed, logged, normalize};

pub struct Log {
    file: PathBuf,
    /// The messages whose words have been told.
    said: HashSet<String>,
    called: HashSet<String>,
}

impl Log {
    pub fn of(file: &Path) -> Self {
        Self {
            file: file.to_owned(),
            said: HashSet::new(),
            called: HashSet::new(),
        }
    }
}

pub fn is_log(file: &Path) -> bool {
    let is_json = file
        .extension()
        .is_some_and(|it| it == "jsonl" || it == "json");
    is_json && file_name(file).starts_with("session-")
}

/// The project whose logs a folder holds. Older versions only name the folder by its hash.
pub fn project_of(folder: &Path) -> Option<PathBuf> {
    Some(logged(text_of(&folder.join(".project_root"))?.trim()).into())
}

impl Dialect for Log {
    fn has_header(&self) -> bool {
        true
    }

    fn is_document(&self, head: &[u8]) -> bool {
        let mut lines = head.split(|byte| *byte == b'\n');
        lines
            .next()
            .is_some_and(|first| first.trim_ascii().ends_with(b"{"))
    }

    fn take_row(&mut self, row: Field, mut position: Position, into: &mut Conversation) {
        if row.get("projectHash").is_present() || row.get("messages").is_list() {
            self.take_header(row, into);
        } else if row.get("id").is_present() {
            return self.take_message(row, position, into);
        }
        let lists = [row.get("messages"), row.get("$set").get("messages")];
        let mut counted = 0;
        for message in lists.into_iter().flat_map(Field::items) {
            let before = message.preceding();
            position.lines +=
                memchr::memchr_iter(b'\n', before.get(counted..).unwrap_or_default()).count();
            counted = before.len();
            self.take_message(message, position, into);
        }
    }
}

impl Log {
    fn take_header(&self, header: Field, into: &mut Conversation) {
        let setting = Arc::make_mut(&mut into.setting);
        setting.session = given(header, "sessionId").unwrap_or_default();
        let folder = self.file.parent().unwrap_or(&self.file);
        if header.get("kind").is("subagent") {
            let parent = file_name(folder).to_owned();
            setting.subagent = Some(std::mem::replace(&mut setting.session, parent));
        }
        let filed = folder.ancestors().find(|it| it.ends_with("chats"));
        setting.cwd = (filed.and_then(|chats| project_of(chats.parent()?)))
            .or_else(|| self.hashed_folder(header))
            // No project, but a place for relative paths to start from.
            .unwrap_or_else(|| folder.to_owned());
    }

    /// The folder with the header's hash, among those that the log names and the one we are in.
    fn hashed_folder(&self, header: Field) -> Option<PathBuf> {
        let calls = header
            .get("messages")
            .items()
            .flat_map(|it| it.get("toolCalls").items());
        let paths = calls.flat_map(|call| {
            let (input, display) = (call.get("args"), call.get("resultDisplay"));
            let keys = ["file_path", "absolute_path", "dir_path"].map(|key| given(input, key));
            keys.into_iter()
                .chain([given(display, "filePath")])
                .flatten()
        });
        let others = (header.get("directories").items().filter_map(Field::string))
            .chain(self.workspace_in_context());
        let here = std::env::current_dir().ok();
        let mut paths = others.chain(paths).map(PathBuf::from).chain(here);
        let is_it = |folder: &&Path| (header.get("projectHash")).is(&sha256(folder.native()));
        paths.find_map(|path| path.ancestors().find(is_it).map(normalize))
    }

    /// The folder that the opening message names. It matters for a log that has been moved.
    fn workspace_in_context(&self) -> Option<String> {
        let mut head = Vec::new();
        let file = std::fs::File::open(&self.file).ok()?;
        file.take(4096).read_to_end(&mut head).ok()?;
        let head = String::from_utf8_lossy(&head);
        let (_, listed) = head.split_once(r"Workspace Directories:**\n")?;
        Some(
            listed
                .split(r"\n")
                .next()?
                .trim_start_matches([' ', '-'])
                .to_owned(),
        )
    }

    fn take_message(&mut self, message: Field, position: Position, into: &mut Conversation) {
        let (id, time) = (given(message, "id"), message.get("timestamp").text());
        let place = into.place(position, id.as_deref(), time.as_deref());
        let words = message.get("content").prose().unwrap_or_default();
        let is_news = !words.trim().is_empty() && id.is_none_or(|id| self.said.insert(id));
        match message.get("type").text().as_deref() {
            Some("user") if is_news && place.setting.subagent.is_none() => {
                take_users_words(&words, message.get("displayContent"), &place, into);
            }
            Some("gemini") => {
                if is_news {
                    into.go_on();
                    into.say(&words, &place);
                }
                for call in message.get("toolCalls").items() {
                    self.take_call(call, &place, position, into);
                }
            }
            Some("info") if words.starts_with("Request cancelled") => into.interrupt(&place),
            _ => {}
        }
    }

    fn take_call(&mut self, row: Field, place: &Place, at: Position, into: &mut Conversation) {
        let id =
            given(row, "id").unwrap_or_else(|| format!("{} {}", place.line, self.called.len()));
        if self.called.insert(id.clone()) {
            let caller = Caller::in_transcript(&id, &place.setting);
            into.call(
                tools::call(caller, &name_of(row), row.get("args")).into(),
                place,
                at,
            );
        }
        let status = row.get("status");
        if !["success", "error", "cancelled"]
            .iter()
            .any(|it| status.is(it))
        {
            return;
        }
        let Some(call) = into.close(|call| call.id == id) else {
            return;
        };
        let result = row.get("result").items().next().unwrap_or_default();
        let response = result.get("functionResponse").get("response");
        let text = (response.get("output").text()).or_else(|| response.get("error").text());
        let reply = Reply {
            text: &text.unwrap_or_default(),
            is_error: !status.is("success"),
            display: row.get("resultDisplay"),
        };
        let mut call = Arc::unwrap_or_clone(call);
        let outcome = reply.outcome(&mut call);
        into.finish(call.into(), outcome, place);
    }
}

/// Only its name for display, `echo (demo MCP Server)`, tells an MCP tool's two parts apart.
fn name_of(call: Field) -> String {
    let shown = given(call, "displayName").unwrap_or_default();
    let parts = (shown.strip_suffix(" MCP Server)")).and_then(|it| it.split_once(" ("));
    match parts {
        Some((tool, server)) => mcp_name(server, tool),
        None => given(call, "name").unwrap_or_default(),
    }
}

/// Gemini writes much in the user's name, and flags none of it.
fn take_users_words(words: &str, typed: Field, place: &Place, into: &mut Conversation) {
    const OWN: [&str; 3] = ["<session_context>", "System: ", "This is the Gemini CLI."];
    let words = tools::typed_words(words);
    if is_own_reason(words) {
        into.block_stop(words, place);
    } else if let Some((command, output)) = users_run(words) {
        let id = format!("{USERS_CALL}{}", place.uuid);
        let tool = Tool::shell_in(command, crate::shell::Dialect::usual_in(&place.setting.cwd));
        let call = Caller::in_transcript(&id, &place.setting).bare(tool);
        let status = exited(number_after(output, "Command exited with code ").or(Some(0)));
        into.end_turn();
        into.finish(call.into(), outcome(status, output), place);
    } else if words.contains("<state_snapshot>") {
        into.tell(place, TranscriptEntry::Compacted);
    } else if !words.is_empty() && !OWN.iter().any(|it| words.starts_with(it)) {
        match typed.prose().filter(|it| it.starts_with('/')) {
            Some(command) => into.begin_turn(&command, None, Author::SlashCommand, place),
            None => into.begin_turn(words, None, Author::User, place),
        }
    }
}

/// The user's own `!command`, and its output.
fn users_run(words: &str) -> Option<(&str, &str)> {
    let rest = words.strip_prefix("I ran the following shell command:\n```sh\n")?;
    let (command, rest) = rest.split_once("\n```\n")?;
    let (_, output) = rest.split_once("```\n")?;
    Some((command, output.trim_end_matches('`').trim_end()))
}
