//! A session as evidence that a model can read at one go: masked, a line a record.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::Path;

use anyhow::Result;

use crate::agent::transcript::Subagents;
use crate::agent::{TranscriptEntry, TranscriptRecord};
use crate::evidence::{Call, Event, Outcome, Refusal, Status, Tool};
use crate::failure::Failure;
use crate::features::audit::check::{Evidence, EvidenceKind};
use crate::sessions::backtest::Merged;
use crate::shell::{PatchChange, Replacement};
use crate::text::{self, one_line};
use crate::world::ProjectContext;

/// Stands for what was left out of a text.
pub const CUT: char = '…';
const MOST_RECORDS: usize = 300;
/// In bytes. Claude Code's Read tool cuts a line at 2,000 characters.
const LONGEST_RECORD: usize = 1600;
const SHORTEST_RECORD: usize = 120;

#[derive(Debug, Default)]
pub struct Excerpt {
    pub items: Vec<Evidence>,
    pub left_out: usize,
}

/// The latest records of the wanted kinds, in about so many bytes. The user's words go last.
pub fn of_session(
    transcript: &Path,
    project: &ProjectContext,
    wants: impl Fn(EvidenceKind) -> bool,
    room: usize,
) -> Result<Excerpt> {
    let records = Merged::open(transcript, &Subagents::default()).map_err(|error| {
        Failure::invalid(format!("cannot read the transcript: {error}")).in_file(transcript)
    })?;
    let (mut items, mut left_out) = (VecDeque::<Evidence>::new(), 0);
    for (file, record) in records {
        let Some((kind, words)) = told(&record, project).filter(|(kind, _)| wants(*kind)) else {
            continue;
        };
        if items.len() == MOST_RECORDS {
            let mut older = items.iter().take(MOST_RECORDS / 4);
            let oldest = older.position(|item| item.kind != EvidenceKind::User);
            items.remove(oldest.unwrap_or(1));
            left_out += 1;
        }
        items.push_back(Evidence {
            kind,
            file: file.to_path_buf(),
            line: Some(record.place.line),
            quote: words,
        });
    }
    let mut items = Vec::from(items);
    fit(&mut items, room, SHORTEST_RECORD);
    Ok(Excerpt { items, left_out })
}

/// Shortens the longest items until all fit, but none below `shortest`.
pub fn fit(items: &mut [Evidence], room: usize, shortest: usize) {
    let size = |limit: usize| -> usize { items.iter().map(|it| it.quote.len().min(limit)).sum() };
    let mut limit = room;
    while limit > shortest && size(limit) > room {
        limit = (limit * 9 / 10).max(shortest);
    }
    for item in items {
        item.quote = shorten(&item.quote, limit).into_owned();
    }
}

/// The start and the end of a text, since a result is often its last line.
pub fn shorten(words: &str, bytes: usize) -> Cow<'_, str> {
    if words.len() <= bytes {
        return words.into();
    }
    let head = &words[..words.floor_char_boundary(bytes * 2 / 3)];
    let tail = &words[words.ceil_char_boundary(words.len() - bytes / 3)..];
    format!("{head} {CUT} {tail}").into()
}

/// Masked before it is cut, since half a secret is not known for one.
fn clean(words: &str, bytes: usize) -> String {
    shorten(&one_line(&text::mask(words)), bytes).into_owned()
}

fn told(record: &TranscriptRecord, project: &ProjectContext) -> Option<(EvidenceKind, String)> {
    let is_main = record.place.setting.subagent.is_none();
    let (kind, words) = match &record.entry {
        TranscriptEntry::Event(Event::Finished(call, outcome)) => {
            let by = if is_main { "" } else { "(subagent) " };
            let input = clean(&input(call, project), LONGEST_RECORD * 2 / 3);
            let words = format!("{by}{} {input} => {}", call.name, result(call, outcome));
            return Some((EvidenceKind::Call, words));
        }
        TranscriptEntry::Event(Event::Prompt(words)) | TranscriptEntry::Objected(words)
            if is_main =>
        {
            (EvidenceKind::User, words)
        }
        TranscriptEntry::Said(words) => (EvidenceKind::Said, words),
        TranscriptEntry::StopBlocked(words) => (EvidenceKind::Hook, words),
        _ => return None,
    };
    Some((kind, clean(words, LONGEST_RECORD)))
}

fn input(call: &Call, project: &ProjectContext) -> String {
    match &call.tool {
        Tool::Shell { command, .. } => command.clone(),
        Tool::Read { path } => project.show(path),
        Tool::Search { pattern, path, .. } => {
            format!(
                "{pattern} in {}",
                project.show(path.as_ref().unwrap_or(&call.cwd))
            )
        }
        Tool::Write {
            path,
            content: text,
        }
        | Tool::EditNotebook { path, source: text } => {
            format!("{}: {text}", project.show(path))
        }
        Tool::Edit { path, replacements } => {
            format!("{}: {}", project.show(path), replaced(replacements))
        }
        Tool::Patch(files) => {
            let each = files.iter().map(|file| {
                let change = match &file.change {
                    PatchChange::Add(text) => text.clone(),
                    PatchChange::Update { hunks, .. } => replaced(hunks),
                    PatchChange::Delete => "DELETED".to_owned(),
                };
                format!("{}: {change}", project.show(&file.path))
            });
            each.collect::<Vec<_>>().join(" ")
        }
        // An escaped line break would join a secret to the `n` before it.
        _ => call.input.replace("\\n", " "),
    }
}

fn replaced(replacements: &[Replacement]) -> String {
    let each = replacements
        .iter()
        .map(|it| format!("OLD {} NEW {}", it.old, it.new));
    each.collect::<Vec<_>>().join(" ")
}

fn result(call: &Call, outcome: &Outcome) -> String {
    let status = match outcome.status {
        Status::Ok | Status::Excused => "ran",
        Status::Failed { .. } => "failed",
        Status::Interrupted => "interrupted",
        Status::Background { .. } => "went to the background",
        Status::Refused(Refusal::ByHook) => "refused by a hook",
        Status::Refused(Refusal::ByUser) => "refused by the user",
        Status::Refused(Refusal::ByClient) => "refused by the agent's program",
    };
    let only_confirms = matches!(call.tool, Tool::Edit { .. } | Tool::Write { .. });
    if outcome.output.is_empty() || (only_confirms && outcome.status == Status::Ok) {
        return status.to_owned();
    }
    format!("{status}: {}", clean(&outcome.output, LONGEST_RECORD / 3))
}
