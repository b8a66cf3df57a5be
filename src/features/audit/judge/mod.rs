//! Cards that no gate decides, scored by a model in a fresh, read-only context.
//!
//! The model is given a packet, and nothing that it says is taken on trust: a verdict stands only
//! if each of its quotes is found where it says.
//! `habits judge` calls this.

mod answer;
mod changes;
mod excerpt;
mod packet;
mod verify;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

pub use packet::{Packet, Saved};

use super::check::{self, Decider, Evidence, Ledger, Row};
use crate::agent::claude::headless;
use crate::card::{CaseSource, CaseVerdict};
use crate::failure::Failure;
use crate::project::program;
use crate::store::Workspace;
use answer::JudgeAnswer;

/// What is to be judged.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct JudgeRequest {
    /// A transcript, or a session's id [default: the current or latest session]
    #[arg(value_name = "SESSION")]
    pub transcript: Option<PathBuf>,
    /// Review the uncommitted changes against every card, in place of the session
    #[arg(long)]
    pub review: bool,
    /// With --review: include the commits that REV does not have
    #[arg(long, value_name = "REV", requires = "review")]
    pub base: Option<String>,
}

/// A ledger with a model's verdicts in it.
#[derive(Debug, Serialize)]
pub struct Judged {
    pub scored_by: Decider,
    #[serde(flatten)]
    pub ledger: Ledger,
    /// What the reviewer found, beside the cards.
    pub findings: Vec<Remark>,
    /// Verdicts and findings that were set aside for their citations.
    pub rejected: usize,
}

#[derive(Debug, Serialize)]
pub struct Remark {
    pub message: String,
    #[serde(flatten)]
    pub evidence: Evidence,
}

impl Judged {
    pub fn fails(&self) -> bool {
        self.ledger.count(CaseVerdict::Fail) > 0 || !self.findings.is_empty()
    }
}

/// Has Claude Code answer a packet, with tools that only read.
pub fn ask(workspace: &Workspace, packet: &Packet, model: Option<&str>) -> Result<Judged> {
    let Some(client) = program::on_path(headless::PROGRAM) else {
        let review = if packet.is_review() { " --review" } else { "" };
        let failure = Failure::refused("there is no `claude` on PATH to do the judging").detail(
            "Install Claude Code, type /habits judge inside it, or write a packet for any model:",
        );
        return Err(failure
            .next(format!("habits judge{review} --packet"))
            .into());
    };
    let reply = headless::ask(
        &client,
        workspace.root(),
        headless::Tools::READING,
        &packet.text(),
        model,
    )?;
    conclude(workspace, packet, &JudgeAnswer::read(&reply)?)
}

/// Checks an answer to a packet that was saved. `file` is where the answer came from.
pub fn hear(workspace: &Workspace, reply: &str, file: &Path) -> Result<Judged> {
    let answer = JudgeAnswer::read(reply).map_err(|failure| failure.in_file(file))?;
    let packet = Packet::load(workspace, &answer.packet).map_err(|it| it.in_file(file))?;
    conclude(workspace, &packet, &answer)
}

fn conclude(workspace: &Workspace, packet: &Packet, answer: &JudgeAnswer) -> Result<Judged> {
    let mut judged = Judged {
        scored_by: packet.reader,
        ledger: ledger_of(workspace, packet)?,
        findings: Vec::new(),
        rejected: 0,
    };
    let current = check::transcript_of(workspace, None)?;
    let named = (packet.transcript.as_deref()).filter(|file| Some(*file) != current.as_deref());
    let is_asked = |row: &&mut Row| {
        let mut asked = packet.cards.iter();
        row.decided_by == Decider::Nobody
            && asked.any(|card| row.id.as_ref().is_some_and(|id| id.is(&card.id)))
    };
    for row in judged.ledger.cards.iter_mut().filter(is_asked) {
        let mut scores = answer.verdicts.iter();
        let score = scores.find(|it| row.id.as_ref().is_some_and(|id| id.is(it.card.trim())));
        match score.map(|score| (score, verify::score(workspace, packet, score))) {
            Some((score, Ok((verdict, evidence)))) => {
                row.decide(packet.reader, verdict, check::brief(&score.inferred));
                if let Some(first) = evidence.first().filter(|_| verdict == CaseVerdict::Fail) {
                    let what = Some(&row.reason).filter(|reason| !reason.is_empty());
                    let what = what.unwrap_or(&first.quote).clone();
                    row.offer_lapse(&what, CaseSource::Judge, named);
                }
                row.evidence = evidence;
            }
            Some((_, Err(fault))) => {
                judged.rejected += 1;
                row.decide(Decider::Citation, CaseVerdict::Unknown, fault);
            }
            None => "The answer leaves it out.".clone_into(&mut row.reason),
        }
    }
    for finding in answer.findings.iter().filter(|_| packet.is_review()) {
        match verify::citation(workspace, packet, &finding.citation) {
            Ok(evidence) => judged.findings.push(Remark {
                message: check::brief(&finding.problem),
                evidence,
            }),
            Err(_) => judged.rejected += 1,
        }
    }
    Ok(judged)
}

fn ledger_of(workspace: &Workspace, packet: &Packet) -> Result<Ledger> {
    let transcript = packet.transcript.as_deref();
    if !packet.is_review() {
        let is_current = transcript == check::transcript_of(workspace, None)?.as_deref();
        return check::run(workspace, transcript.filter(|_| !is_current));
    }
    let cards = check::cards_of(workspace, transcript);
    let active = cards.iter().filter(|card| !card.is_paused());
    Ok(Ledger {
        session: None,
        transcript: packet.transcript.clone(),
        skipped_lines: 0,
        cards: active.map(Row::open).collect(),
        receipt: None,
    })
}
