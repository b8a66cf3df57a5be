//! All that a judge or a reviewer is given: instructions, cards and numbered evidence.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{JudgeRequest, changes, excerpt};
use crate::change::{Durability, replace_file};
use crate::failure::Failure;
use crate::features::audit::check::{self, Decider, Evidence, EvidenceKind};
use crate::rules::cards::LiveCard;
use crate::store::{Workspace, state};
use crate::text::{self, count, one_line};
use crate::world::Slashed;

const FOR_JUDGE: &str = include_str!("../../../../templates/packets/judge.md");
const FOR_REVIEWER: &str = include_str!("../../../../templates/packets/review.md");
/// Bytes of evidence. Claude Code's Read tool gives about 25,000 tokens at a time.
const ROOM: usize = 48_000;
const ROOM_FOR_REQUESTS: usize = 6_000;

#[derive(Debug, Serialize, Deserialize)]
pub struct Packet {
    /// Tells an answer to this packet from an answer to any other.
    id: String,
    root: PathBuf,
    pub(super) reader: Decider,
    pub(super) transcript: Option<PathBuf>,
    pub(super) cards: Vec<Question>,
    /// Cited as `E1` and so on.
    pub(super) evidence: Vec<Evidence>,
    left_out: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Question {
    pub id: String,
    text: String,
}

/// A packet that waits for its answer.
#[derive(Debug, Serialize)]
pub struct Saved {
    pub packet: String,
    pub file: PathBuf,
    /// The subagent to give it to.
    pub agent: &'static str,
    pub cards: usize,
    pub evidence: usize,
    pub left_out: usize,
}

impl Packet {
    pub fn of(workspace: &Workspace, request: &JudgeRequest) -> Result<Self> {
        let mut packet = if request.review {
            Self::of_diff(workspace, request)?
        } else {
            Self::of_session(workspace, request)?
        };
        packet.id = format!("p{:016x}", text::stable_hash(serde_json::to_vec(&packet)?));
        Ok(packet)
    }

    fn of_session(workspace: &Workspace, request: &JudgeRequest) -> Result<Self> {
        let ledger = check::run(workspace, request.transcript.as_deref())?;
        let transcript = (ledger.transcript)
            .ok_or_else(|| Failure::refused("there is no session in this project to judge"))?;
        let is_open = |card: &&LiveCard| {
            let mut rows = ledger.cards.iter();
            rows.any(|row| row.decided_by == Decider::Nobody && row.id.as_ref() == Some(&card.id))
        };
        let cards = check::cards_of(workspace, Some(&transcript));
        let open = cards.iter().filter(is_open);
        let cards: Vec<_> = open.map(|card| Question::of(workspace, card)).collect();
        if cards.is_empty() {
            let failure =
                Failure::refused("no card is left for a judge: gates decide all there are");
            return Err(failure.next("habits check").into());
        }
        let excerpt = excerpt::of_session(&transcript, &workspace.project, |_| true, ROOM)?;
        Ok(Self {
            id: String::new(),
            root: workspace.root().to_owned(),
            reader: Decider::Judge,
            transcript: Some(transcript),
            cards,
            evidence: excerpt.items,
            left_out: excerpt.left_out,
        })
    }

    /// The reviewer is told what the user asked for, and nothing that the agent said of its work.
    fn of_diff(workspace: &Workspace, request: &JudgeRequest) -> Result<Self> {
        let diff = changes::since(workspace.root(), request.base.as_deref(), ROOM)?;
        if diff.items.is_empty() {
            let since = request.base.as_deref().unwrap_or("the last commit");
            let failure =
                Failure::refused(format!("nothing has changed since {}", one_line(since)));
            return Err(failure.next("habits judge --review --base REV").into());
        }
        let transcript = check::transcript_of(workspace, request.transcript.as_deref())?;
        let is_users = |kind| kind == EvidenceKind::User;
        let mut evidence = match &transcript {
            Some(file) => {
                excerpt::of_session(file, &workspace.project, is_users, ROOM_FOR_REQUESTS)?.items
            }
            None => Vec::new(),
        };
        evidence.extend(diff.items);
        let cards = check::cards_of(workspace, transcript.as_deref());
        let active = cards.iter().filter(|card| !card.is_paused());
        Ok(Self {
            id: String::new(),
            root: workspace.root().to_owned(),
            reader: Decider::Reviewer,
            transcript,
            cards: active.map(|card| Question::of(workspace, card)).collect(),
            evidence,
            left_out: diff.left_out,
        })
    }

    pub fn is_review(&self) -> bool {
        self.reader == Decider::Reviewer
    }

    /// As the model reads it. No text of a session or a file starts a line, so none can pass for
    /// the packet's own.
    pub fn text(&self) -> String {
        let (instructions, unit) = if self.is_review() {
            (FOR_REVIEWER, "changed file")
        } else {
            (FOR_JUDGE, "earlier record")
        };
        let mut parts = vec![
            instructions.replace("PACKET_ID", &self.id),
            "## Cards\n".into(),
        ];
        parts.extend(self.cards.iter().map(|card| card.text.clone()));
        parts.push("## Evidence\n".into());
        if self.left_out > 0 {
            parts.push(format!(
                "{} had no room here. That something is not shown does not mean that it is absent.\n",
                count(self.left_out, unit)
            ));
        }
        for (item, number) in self.evidence.iter().zip(1..) {
            let kind = text::name_of(item.kind);
            parts.push(if item.kind == EvidenceKind::Diff {
                let lines: String = item.quote.lines().flat_map(|it| ["\n    ", it]).collect();
                let file = one_line(&item.file.slashed());
                format!("E{number} {kind}: {file}{lines}")
            } else {
                format!("E{number} {kind}: {}", item.quote)
            });
        }
        parts.join("\n") + "\n"
    }

    /// Writes the text for the model, and beside it what an answer is checked against.
    pub fn save(&self, workspace: &Workspace) -> Result<Saved> {
        let folder = folder(workspace)?;
        let file = folder.join(format!("{}.md", self.id));
        state::save(&file.with_extension("json"), self)
            .and_then(|()| replace_file(&file, self.text().as_bytes(), Durability::Cached))
            .with_context(|| format!("cannot write {}", file.slashed()))?;
        Ok(Saved {
            packet: self.id.clone(),
            file,
            agent: if self.is_review() {
                "reviewer"
            } else {
                "habit-judge"
            },
            cards: self.cards.len(),
            evidence: self.evidence.len(),
            left_out: self.left_out,
        })
    }

    pub(super) fn load(workspace: &Workspace, id: &str) -> Result<Self, Failure> {
        if id.is_empty() {
            return Err(Failure::invalid(
                "the answer has no \"packet\" key to say what it answers",
            ));
        }
        let file = folder(workspace)?.join(format!("{}.json", text::slug(id)));
        state::read::<Self>(&file)
            .filter(|it| it.root == workspace.root())
            .ok_or_else(|| {
                let message = format!("this project has no packet {}", check::brief(id));
                Failure::invalid(message).next("habits judge --packet")
            })
    }
}

fn folder(workspace: &Workspace) -> Result<PathBuf, Failure> {
    let state = workspace.env.state_dir.as_ref().ok_or_else(|| {
        Failure::invalid("there is no folder to keep a packet in: set HOME or HABITS_STATE_DIR")
    })?;
    Ok(state.join("packets"))
}

impl Question {
    fn of(workspace: &Workspace, card: &LiveCard) -> Self {
        let paths = card.reach(workspace.root()).join(", ");
        let fields = [
            ("When", card.when.as_str()),
            ("Do", &card.action.text),
            ("Only for", &paths),
            ("Kept if", card.check.as_deref().unwrap_or_default()),
        ];
        let filled = fields.iter().filter(|(_, words)| !words.is_empty());
        let lines = filled.map(|(label, words)| format!("- {label}: {}\n", one_line(words)));
        let text = format!(
            "### {} · {}\n{}",
            card.id,
            card.name,
            lines.collect::<String>()
        );
        Self {
            id: card.id.to_string(),
            text: text::mask(&text).into_owned(),
        }
    }
}
