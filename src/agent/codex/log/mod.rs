//! Codex's logs: `sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl`, with rows of `{type, payload}`.
//!
//! A current log has an item for each thing that was done. An older one has only what the model
//! asked for and was given, from which `requests` works that out.
//!
//! `agent::transcript`'s reader calls this.

mod items;
mod requests;
mod script;

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use memchr::memmem;

use self::requests::Requests;
use super::tools;
use crate::agent::json::{Field, Index};
use crate::agent::payload::given;
use crate::agent::transcript::{Conversation, Dialect, Position, file_name};
use crate::agent::{Author, Place, TranscriptEntry};
use crate::change::last_written;
use crate::evidence::Outcome;
use crate::text::stable_hash;
use crate::world::logged;

#[derive(Default)]
pub struct Log {
    /// The id of the log's own thread.
    thread: String,
    has_items: bool,
    /// A subagent's log starts with a copy of its parent's, up to a row or else up to its own turn.
    own_from: Option<i32>,
    is_in_copy: bool,
    is_programs: bool,
    turn: Option<String>,
    requests: Requests,
}

impl Dialect for Log {
    fn has_header(&self) -> bool {
        true
    }

    fn take_row(&mut self, row: Field, position: Position, into: &mut Conversation) {
        let (kind, payload) = (row.get("type"), row.get("payload"));
        if kind.is("session_meta") {
            return self.take_header(payload, into);
        }
        if payload.get("type").is("task_started") {
            self.turn = given(payload, "turn_id");
            // Both ids start with the time at which they were made.
            self.is_in_copy &= self.turn.as_ref().is_some_and(|turn| *turn < self.thread);
        }
        let copied = self.own_from.zip(row.get("ordinal").number());
        if copied.map_or(self.is_in_copy, |(first, ordinal)| ordinal < first) {
            return;
        }
        // A fork's copy of a row has another time, and the same payload.
        let uuid = self.turn.as_ref().map(|turn| {
            let start = payload.start(256);
            format!("{turn} {:x}", stable_hash(start))
        });
        let place = into.place(
            position,
            uuid.as_deref(),
            row.get("timestamp").text().as_deref(),
        );
        match kind.text().as_deref() {
            Some("event_msg") => self.take_event(payload, &place, position, into),
            Some("response_item") => {
                (self.requests).take(payload, self.has_items, &place, position, into);
            }
            Some("compacted") => into.tell(&place, TranscriptEntry::Compacted),
            Some("turn_context") => {
                if let Some(cwd) = given(payload, "cwd") {
                    Arc::make_mut(&mut into.setting).cwd = logged(&cwd).into();
                }
            }
            _ => {}
        }
    }

    fn end(&mut self, into: &mut Conversation) {
        self.requests.leave_running(into);
    }
}

impl Log {
    fn take_header(&mut self, header: Field, into: &mut Conversation) {
        let thread = given(header, "id").unwrap_or_default();
        let setting = Arc::make_mut(&mut into.setting);
        if self.thread.is_empty() {
            let source = header.get("source");
            let parent = given(header, "parent_thread_id").or_else(|| {
                given(
                    source.get("subagent").get("thread_spawn"),
                    "parent_thread_id",
                )
            });
            setting.subagent = parent.is_some().then(|| thread.clone());
            let root = given(header, "session_id").filter(|root| *root != thread);
            setting.session = parent.map_or_else(|| thread.clone(), |it| root.unwrap_or(it));
            self.has_items = header.get("history_mode").is("paginated");
            self.own_from = header.get("subagent_history_start_ordinal").number();
            self.is_programs = source.is("exec") || source.get("subagent").is_present();
            self.thread = thread;
        } else if thread != self.thread {
            self.is_in_copy = setting.subagent.is_some();
            return;
        }
        setting.cwd = logged(&given(header, "cwd").unwrap_or_default()).into();
        setting.branch = given(header.get("git"), "branch");
        into.is_branch_dated = true;
    }

    fn take_event(&mut self, event: Field, place: &Place, at: Position, into: &mut Conversation) {
        let item = event.get("item");
        let kind = item.get("type").text().or_else(|| event.get("type").text());
        let (is_item, text) = (item.is_present(), |key| event.get(key).text());
        if is_item && !event.get("type").is("item_completed") {
            return;
        }
        match kind.as_deref().unwrap_or_default() {
            "UserMessage" => {
                self.has_items = true;
                self.turn = given(event, "turn_id").or(self.turn.take());
                self.take_prompt(
                    &item.get("content").prose().unwrap_or_default(),
                    place,
                    into,
                );
            }
            "user_message" if !self.has_items => {
                self.take_prompt(&text("message").unwrap_or_default(), place, into);
            }
            "AgentMessage" => take_words(item, "content", place, into),
            "agent_message" if !self.has_items => take_words(event, "message", place, into),
            "HookPrompt" => {
                into.block_stop(&item.get("fragments").prose().unwrap_or_default(), place);
            }
            "task_complete" | "turn_complete" => {
                self.requests.leave_running(into);
                into.end_turn();
            }
            "turn_aborted" => {
                self.requests.leave_running(into);
                into.interrupt(place);
            }
            kind if is_item => items::take(kind, item, place, at, into),
            kind => self.requests.take_end(kind, event, place, at, into),
        }
    }

    fn take_prompt(&mut self, prompt: &str, place: &Place, into: &mut Conversation) {
        // All that a subagent hears in the user's name comes from its parent.
        if place.setting.subagent.is_none() {
            let author = if self.is_programs {
                Author::Program
            } else {
                Author::User
            };
            self.requests.leave_running(into);
            into.begin_turn(tools::typed_words(prompt), self.turn.clone(), author, place);
        }
    }
}

/// Each message is whole, and a comment on the way is no final one.
fn take_words(message: Field, key: &str, place: &Place, into: &mut Conversation) {
    into.go_on();
    into.say(&message.get(key).prose().unwrap_or_default(), place);
    if message.get("phase").is("commentary") {
        into.go_on();
    }
}

/// How a command has ended, by its row near the end of the log.
pub fn command_outcome(log: &Path, call: &str) -> Option<Outcome> {
    // The row is the last but for calls that overlap, and holds at most 64 KiB of output.
    const LOOKED_AT: [u64; 2] = [128 << 10, 8 << 20];
    let length = log
        .metadata()
        .ok()
        .filter(std::fs::Metadata::is_file)?
        .len();
    let (sought, mut file) = (format!("\"{call}\""), File::open(log).ok()?);
    LOOKED_AT.into_iter().find_map(|bytes| {
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(bytes)))
            .ok()?;
        (&file).take(bytes).read_to_end(&mut tail).ok()?;
        let lines = tail.rsplit(|byte| *byte == b'\n');
        let mut named = lines.filter(|line| memmem::find(line, sought.as_bytes()).is_some());
        named.find_map(|line| {
            let mut index = Index::default();
            let event = index.object(line).ok()?.get("payload");
            let mut rows = [event.get("item"), event].into_iter();
            let row = rows.find(|it| it.get("exit_code").is_present())?;
            (row.get("id").is(call) || row.get("call_id").is(call)).then(|| items::ran(row))
        })
    })
}

pub fn is_log(file: &Path) -> bool {
    file_name(file).starts_with("rollout-") && file.extension().is_some_and(|it| it == "jsonl")
}

/// Every log under Codex's folder, the latest first.
pub fn files(folder: Option<PathBuf>) -> impl Iterator<Item = PathBuf> {
    let both = |folder: PathBuf| ["sessions", "archived_sessions"].map(|name| folder.join(name));
    let walk = |top| walkdir::WalkDir::new(top).sort_by(|a, b| b.file_name().cmp(a.file_name()));
    let entries = folder.into_iter().flat_map(both).flat_map(walk).flatten();
    (entries.map(walkdir::DirEntry::into_path)).filter(|file| is_log(file))
}

/// The folders of the days on which a session went on.
pub fn folders_during(log: &Path) -> Vec<PathBuf> {
    const MOST_DAYS: usize = 90;
    let dated = || {
        let folders: Vec<&Path> = log.ancestors().skip(1).take(4).collect();
        let [day, month, year, top] = folders[..] else {
            return None;
        };
        let first: Date = [year, month, day].map(file_name).join("-").parse().ok()?;
        let written = last_written(log)?;
        // The folders go by local time, which may be a day ahead.
        let last = TimeZone::UTC.to_datetime(written).date().tomorrow().ok()?;
        let days = first
            .series(1.day())
            .take_while(|day| *day <= last.max(first));
        let folder = |day: Date| top.join(day.to_string().replace('-', "/"));
        Some(days.take(MOST_DAYS).map(folder).collect())
    };
    dated().unwrap_or_else(|| Vec::from_iter(log.parent().map(Path::to_owned)))
}
