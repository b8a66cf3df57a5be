//! One card's gates, run over a session and summed up as its row of the ledger.

use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Decider, Evidence, EvidenceKind, Row, brief};
use crate::card::{CaseSource, CaseVerdict};
use crate::evidence::Tool;
use crate::gate::{GateResult, Moment, Verdict};
use crate::rules::cards::LiveCard;
use crate::rules::gates::{Gates, LiveGate};
use crate::sessions::backtest::{ReplayOutcome, ReplayedMoment, Tally};
use crate::text::{count, tallies};

/// A card keeps this many of its latest moments of the gravest kind.
const MOST_EVIDENCE: usize = 3;

/// What one card's gates make of the session so far.
pub struct Account<'a> {
    card: Option<&'a LiveCard>,
    pub gates: Vec<&'a LiveGate>,
    /// The hook put one of its `ask` gates to the user in this session.
    was_asked: bool,
    tally: Tally,
    /// The latest moments of the gravest kind.
    sightings: Vec<Sighting>,
}

struct Sighting {
    outcome: ReplayOutcome,
    time: Option<Timestamp>,
    evidence: Evidence,
    /// Why the gate fired, if it did.
    reason: Option<String>,
}

/// A break outranks a catch here, since a catch is a rule that held.
fn gravity(outcome: ReplayOutcome) -> u8 {
    match outcome {
        ReplayOutcome::Kept => 0,
        ReplayOutcome::Caught => 1,
        ReplayOutcome::Unknown => 2,
        ReplayOutcome::Broken => 3,
    }
}

impl<'a> Account<'a> {
    pub fn of(card: Option<&'a LiveCard>, gates: &'a Gates, was_asked: bool) -> Self {
        let is_its_own = |live: &&LiveGate| match (card, &live.card) {
            (Some(card), Some(on)) => card.file == on.file && card.id.as_str() == on.id,
            (card, on) => card.is_none() && on.is_none(),
        };
        Self {
            card,
            gates: gates.iter().filter(is_its_own).collect(),
            was_asked,
            tally: Tally::default(),
            sightings: Vec::new(),
        }
    }

    pub fn take(&mut self, replayed: &ReplayedMoment<'_>) {
        let judged = (self.gates.iter()).filter_map(|live| self.judge(live, replayed));
        let Some((outcome, reason)) = judged.max_by_key(|(outcome, _)| *outcome) else {
            return;
        };
        self.tally.count(outcome);
        (self.sightings).retain(|earlier| gravity(earlier.outcome) >= gravity(outcome));
        if self.sightings.iter().all(|it| it.outcome == outcome) {
            if self.sightings.len() == MOST_EVIDENCE {
                self.sightings.remove(0);
            }
            self.sightings.push(Sighting {
                outcome,
                time: replayed.place.time,
                evidence: evidence_of(replayed),
                reason,
            });
        }
    }

    fn judge(
        &self,
        live: &LiveGate,
        at: &ReplayedMoment<'_>,
    ) -> Option<(ReplayOutcome, Option<String>)> {
        let firings = match live.evaluate(at.moment, at.context) {
            Ok(GateResult::NotApplicable) => return None,
            Ok(GateResult::Kept) => return Some((ReplayOutcome::Kept, None)),
            Ok(GateResult::Unknown) | Err(_) => return Some((ReplayOutcome::Unknown, None)),
            Ok(GateResult::Fired(firings)) => firings,
        };
        let asks = live.gate.verdict == Verdict::Ask && matches!(at.moment, Moment::Call(_));
        let outcome = match at.refusal {
            Some(_) => ReplayOutcome::Caught,
            None if asks && self.was_asked => return Some((ReplayOutcome::Kept, None)),
            None => ReplayOutcome::Broken,
        };
        Some((outcome, firings.first().map(|it| brief(&it.reason))))
    }

    pub fn row(self, named: Option<&Path>) -> Row {
        let mut row =
            (self.card).map_or_else(|| Row::named(None, "Claims need evidence"), Row::open);
        if self.card.is_some_and(LiveCard::is_paused) {
            row.decide(Decider::Pause, CaseVerdict::NotApplicable, "It is paused.");
            return row;
        }
        if self.gates.is_empty() {
            if self.card.is_some_and(|card| !card.gates.is_empty()) {
                "Its gate cannot be read.".clone_into(&mut row.reason);
                row.next.push("habits lint".to_owned());
            }
            return row;
        }
        let (verdict, reason) = verdict_of(self.tally);
        row.decide(Decider::Gate, verdict, reason);
        if let Some(last) = self.sightings.last().filter(|_| self.tally.broken > 0) {
            let what = last.reason.as_deref().unwrap_or_default();
            row.reason = format!("{} {what}", row.reason);
            let day = (last.time).map(|time| TimeZone::system().to_datetime(time).date());
            if day.is_some() && day < self.card.and_then(|card| card.added) {
                row.reason.push_str(" That was before the card was added.");
            } else {
                row.offer_lapse(what, CaseSource::Observed, named);
            }
        }
        row.tally = self.tally;
        row.evidence = self.sightings.into_iter().map(|it| it.evidence).collect();
        row
    }
}

fn verdict_of(tally: Tally) -> (CaseVerdict, String) {
    let told = tallies([
        (tally.broken, "broken"),
        (tally.caught, "stopped in time"),
        (tally.unknown, "unknown"),
        (tally.kept, "kept"),
    ]);
    let verdict = match tally {
        Tally { moments: 0, .. } => {
            let reason = "Its gate had nothing to judge.".to_owned();
            return (CaseVerdict::NotApplicable, reason);
        }
        Tally { broken: 1.., .. } => CaseVerdict::Fail,
        Tally { unknown: 1.., .. } => CaseVerdict::Unknown,
        _ => CaseVerdict::Pass,
    };
    let moments = count(tally.moments, "moment");
    (verdict, format!("{moments}: {}.", told.join(", ")))
}

fn evidence_of(replayed: &ReplayedMoment<'_>) -> Evidence {
    let (kind, words) = match replayed.moment {
        Moment::Call(parsed) => match &parsed.call.tool {
            Tool::Shell { command, .. } => (EvidenceKind::Call, command.clone()),
            Tool::Read { path }
            | Tool::Write { path, .. }
            | Tool::Edit { path, .. }
            | Tool::EditNotebook { path, .. } => {
                let words = format!("{} {}", parsed.call.name, replayed.project.show(path));
                (EvidenceKind::Call, words)
            }
            Tool::Patch(files) => {
                let files: Vec<_> = files
                    .iter()
                    .map(|it| replayed.project.show(&it.path))
                    .collect();
                (
                    EvidenceKind::Call,
                    format!("{} {}", parsed.call.name, files.join(", ")),
                )
            }
            _ => (EvidenceKind::Call, parsed.call.name.clone()),
        },
        Moment::Stop(message) => (EvidenceKind::Said, message.to_owned()),
        _ => (EvidenceKind::Call, String::new()),
    };
    Evidence {
        kind,
        file: replayed.transcript.to_path_buf(),
        line: Some(replayed.place.line),
        quote: brief(&words),
    }
}
