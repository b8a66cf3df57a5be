//! Turns lines into records: pairs each result with its call, and finds each turn's last words.

mod user;

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::glance;
use crate::agent::claude::json::{Field, Index};
use crate::agent::claude::tools::{self, Reply};
use crate::agent::{Place, Setting, TranscriptEntry, TranscriptRecord};
use crate::evidence::{Call, Event, Refusal, Status};

/// The most calls that wait for a result. Past that, the oldest is given up.
const MOST_OPEN_CALLS: usize = 256;

/// The start of a line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub offset: u64,
    /// How many lines come before.
    pub lines: usize,
}

#[derive(Default)]
pub struct Conversation {
    pub ready: VecDeque<TranscriptRecord>,
    index: Index,
    setting: Arc<Setting>,
    open_calls: VecDeque<(Arc<Call>, Position)>,
    /// Calls from before this line have most likely been abandoned.
    turn_start: usize,
    /// What the agent has said since its last call, and where it last spoke.
    last_words: Option<(String, Place)>,
}

impl Conversation {
    pub fn first_open_call(&self) -> Option<Position> {
        let mut positions = self.open_calls.iter().map(|(_, position)| *position);
        positions.find(|position| position.lines + 1 >= self.turn_start)
    }

    /// Gives whether the line was understood.
    pub fn take(&mut self, line: &[u8], position: Position) -> bool {
        let line = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line);
        let line = line.trim_ascii();
        if line.is_empty() || glance::is_bookkeeping(line) || self.take_unread(line, position) {
            return true;
        }
        let mut index = std::mem::take(&mut self.index);
        let row = index.object(line);
        let is_understood = row.map(|row| self.take_row(row, position)).is_ok();
        self.index = index;
        is_understood
    }

    fn take_row(&mut self, row: Field, position: Position) {
        let place = self.place(row, position);
        let message = row.get("message");
        match row.get("type").escaped() {
            Some(b"assistant") => self.take_reply(message, &place, position),
            Some(b"user") if message.is_present() => self.take_user(row, &place, position),
            Some(b"attachment") => self.take_attachment(row.get("attachment"), &place),
            Some(b"system") => match row.get("subtype").text().as_deref() {
                Some("compact_boundary") => self.tell(&place, TranscriptEntry::Compacted),
                Some("stop_hook_summary" | "turn_duration") => self.end_turn(),
                _ => {}
            },
            _ => {}
        }
    }

    pub fn end_turn(&mut self) {
        if let Some((words, place)) = self.last_words.take() {
            self.tell_event(&place, Event::Stopped(words));
        }
    }

    fn tell(&mut self, place: &Place, entry: TranscriptEntry) {
        let place = place.clone();
        self.ready.push_back(TranscriptRecord { place, entry });
    }

    fn tell_event(&mut self, place: &Place, event: Event) {
        self.tell(place, TranscriptEntry::Event(event));
    }

    fn place(&mut self, row: Field, position: Position) -> Place {
        let known = &self.setting;
        let is_as_before = known.subagent.is_none()
            && !row.get("isSidechain").is_true()
            && row.get("sessionId").is(&known.session)
            && row.get("cwd").escaped() == Some(known.cwd.as_os_str().as_encoded_bytes())
            && (known.branch.as_ref()).is_some_and(|it| row.get("gitBranch").is(it));
        if !is_as_before {
            self.take_setting(row);
        }
        let time = row.get("timestamp").text();
        self.place_with(position, row.get("uuid").text().as_deref(), time.as_deref())
    }

    fn take_setting(&mut self, row: Field) {
        let (known, is_sidechain) = (&self.setting, row.get("isSidechain").is_true());
        let session = row.get("sessionId").text();
        let session = session.as_deref().unwrap_or(&known.session);
        let cwd = row.get("cwd").text();
        let cwd = cwd.as_deref().map_or(known.cwd.as_os_str(), str::as_ref);
        let branch = row.get("gitBranch").text();
        let branch = branch.as_deref().or(known.branch.as_deref());
        let branch = branch.filter(|name| !matches!(*name, "" | "HEAD"));
        let subagent = is_sidechain.then(|| row.get("agentId").text().unwrap_or("subagent".into()));
        if (session, cwd) != (known.session.as_str(), known.cwd.as_os_str())
            || (branch, subagent.as_deref()) != (known.branch.as_deref(), known.subagent.as_deref())
        {
            self.setting = Arc::new(Setting {
                session: session.to_owned(),
                cwd: cwd.into(),
                branch: branch.map(str::to_owned),
                subagent: subagent.map(Into::into),
            });
        }
    }

    fn place_with(&self, position: Position, uuid: Option<&str>, time: Option<&str>) -> Place {
        Place {
            line: position.lines + 1,
            time: time.and_then(|time| time.parse().ok()),
            uuid: uuid.unwrap_or_default().to_owned(),
            setting: Arc::clone(&self.setting),
        }
    }

    fn open(&mut self, call: Arc<Call>, position: Position) {
        if self.open_calls.len() == MOST_OPEN_CALLS {
            self.open_calls.pop_front();
        }
        self.open_calls.push_back((call, position));
    }

    fn close(&mut self, is_it: impl Fn(&Call) -> bool) -> Option<Arc<Call>> {
        let index = self.open_calls.iter().rposition(|(call, _)| is_it(call))?;
        self.open_calls.remove(index).map(|(call, _)| call)
    }

    /// Takes, without parsing it, a result that holds only the text of a source file.
    fn take_unread(&mut self, line: &[u8], position: Position) -> bool {
        let call = glance::result_of(line).and_then(|id| {
            self.close(|call| {
                call.id == id && !tools::shows_evidence(call) && glance::is_lone_success(line)
            })
        });
        let Some(call) = call else { return false };
        let place = self.place_with(
            position,
            glance::UUID.value(line),
            glance::TIMESTAMP.value(line),
        );
        self.finish(call, &Reply::default(), &place);
        true
    }

    fn take_reply(&mut self, message: Field, place: &Place, position: Position) {
        // Under this name Claude Code speaks for itself, of errors and limits.
        if message.get("model").is("<synthetic>") {
            return self.end_turn();
        }
        let content = message.get("content");
        if let Some(words) = content.text() {
            self.take_words(&words, place);
        }
        for block in content.items() {
            if let Some(words) = block.get("text").text() {
                self.take_words(&words, place);
            } else if block.get("type").is("tool_use") {
                let call = tools::call_with(
                    block.get("id").string().unwrap_or_default(),
                    &block.get("name").text().unwrap_or_default(),
                    block.get("input"),
                    &place.setting.cwd,
                    place.setting.subagent.clone(),
                );
                let call = Arc::new(call);
                self.last_words.take_if(|_| call.subagent.is_none());
                self.open(Arc::clone(&call), position);
                self.tell_event(place, Event::Called(call));
            }
        }
    }

    fn take_words(&mut self, words: &str, place: &Place) {
        if place.setting.subagent.is_some() || words.trim().is_empty() {
            return;
        }
        let mut all = (self.last_words.take()).map_or_else(String::new, |(all, _)| all + "\n\n");
        all.push_str(words);
        self.last_words = Some((all, place.clone()));
        self.tell(place, TranscriptEntry::Said(words.to_owned()));
    }

    fn take_result(&mut self, row: Field, block: Field, place: &Place) {
        let id = block.get("tool_use_id").text().unwrap_or_default();
        let Some(call) = self.close(|call| call.id == id) else {
            return;
        };
        let is_error = block.get("is_error").is_true();
        let reply = Reply {
            shown: block.get("content"),
            response: row.get("toolUseResult"),
            is_error,
            is_interrupt: false,
            refusal: is_error.then(|| refusal(row)).flatten(),
        };
        self.finish(call, &reply, place);
    }

    fn finish(&mut self, call: Arc<Call>, reply: &Reply, place: &Place) {
        self.last_words.take_if(|_| call.subagent.is_none());
        let outcome = reply.outcome(&call);
        let objection = (outcome.status == Status::Refused(Refusal::ByUser))
            .then(|| tools::rejection_words(&outcome.output).map(str::to_owned))
            .flatten();
        self.tell_event(place, Event::Finished(call, outcome));
        if let Some(words) = objection {
            self.tell(place, TranscriptEntry::Objected(words));
        }
    }
}

/// Who refused the call whose result a row is, where Claude Code records it.
fn refusal(row: Field) -> Option<Refusal> {
    let (permission, denial) = (row.get("permissionDecision"), row.get("toolDenialKind"));
    if !permission.get("decision").is("reject") && !denial.is_present() {
        return None;
    }
    let source = permission.get("source");
    // With no user there, Claude Code itself refuses a call that a hook asks about.
    let is_unanswered = source.is("config") && permission.get("reasonCode").is("hook:PreToolUse");
    Some(if source.is("hook") || is_unanswered {
        Refusal::ByHook
    } else if denial.is("user-rejected") {
        Refusal::ByUser
    } else {
        Refusal::ByClient
    })
}
