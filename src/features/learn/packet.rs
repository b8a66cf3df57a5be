//! All that a model needs to merge corrections and word their cards, and the lines that it may quote.

use std::collections::HashSet;
use std::fmt::Write;

use serde::Serialize;

use super::candidate::{Candidate, Evidence, Kind, Status};
use super::survey::Survey;
use crate::features::adopt::GATE_REFERENCE;
use crate::rules::cards::Cards;
use crate::store::Workspace;
use crate::text;
use crate::world::Slashed;

const BRIEF: &str = include_str!("../../../templates/packets/learn.md");
/// For the quotes, in bytes. Claude Code cuts a command's output at 30,000 characters.
const ROOM: usize = 18_000;
const MOST_PER_CANDIDATE: usize = 4;

#[derive(Debug, Serialize)]
pub struct Packet {
    pub quotes: Vec<Quote>,
    /// How many older lines there was no room for.
    pub left_out: usize,
    /// The whole packet, as the model is to read it.
    pub text: String,
}

/// A line of a transcript that a draft may cite.
#[derive(Debug, Clone, Serialize)]
pub struct Quote {
    pub id: String,
    /// The candidate that it is evidence of. `None` for a prompt that our cues pass over.
    pub candidate: Option<String>,
    #[serde(flatten)]
    pub evidence: Evidence,
}

impl Quote {
    fn new(evidence: Evidence, candidate: Option<&Candidate>) -> Self {
        let hash = text::stable_hash(format!("{}:{}", evidence.file.slashed(), evidence.line));
        Self {
            id: format!("q{:06x}", hash >> 40),
            candidate: candidate.map(|it| it.id.clone()),
            evidence,
        }
    }
}

/// The evidence of the open corrections and fixes, best first, and then the other prompts, latest first.
pub fn quotes(survey: &Survey) -> Vec<Quote> {
    let mut quotes = Vec::new();
    for candidate in &survey.candidates {
        let is_lone_fix = candidate.kind == Kind::Fix && candidate.occurrences == 1;
        if candidate.status == Status::Open && candidate.kind != Kind::Routine && !is_lone_fix {
            let latest = candidate.evidence.iter().take(MOST_PER_CANDIDATE);
            quotes.extend(latest.map(|it| Quote::new(it.clone(), Some(candidate))));
        }
    }
    let (mut remarks, mut seen) = (Vec::new(), HashSet::new());
    for past in &survey.pasts {
        let new = past
            .digest
            .remarks
            .iter()
            .filter(|(spot, _)| seen.insert(spot.key));
        remarks.extend(new.map(|(spot, words)| Quote::new(past.evidence(*spot, words), None)));
    }
    remarks.sort_by_key(|quote| std::cmp::Reverse(quote.evidence.time));
    [quotes, remarks].concat()
}

impl Packet {
    pub fn of(workspace: &Workspace, survey: &Survey) -> Self {
        let mut quotes = quotes(survey);
        let (all, mut listing, mut group) = (quotes.len(), String::new(), None);
        quotes.retain(|quote| {
            if listing.len() > ROOM {
                return false;
            }
            if group.replace(quote.candidate.clone()).as_ref() != Some(&quote.candidate) {
                let candidate = quote
                    .candidate
                    .as_deref()
                    .and_then(|id| survey.find(id).ok());
                let _ = writeln!(listing, "\n## {}\n", heading(candidate.as_ref()));
            }
            let day = quote
                .evidence
                .time
                .map(|time| time.strftime(" %F").to_string());
            let _ = writeln!(
                listing,
                "{}{}: {}",
                quote.id,
                day.unwrap_or_default(),
                quote.evidence.text
            );
            true
        });
        let mut cards = String::new();
        for card in &Cards::load(workspace) {
            let _ = writeln!(
                cards,
                "- {}: {}",
                card.id,
                text::mask(&text::one_line(&card.name))
            );
        }
        let or_none = |list: String| {
            if list.is_empty() {
                "None.\n".to_owned()
            } else {
                list
            }
        };
        let (cards, listing) = (or_none(cards), or_none(listing));
        Self {
            left_out: all - quotes.len(),
            quotes,
            text: format!(
                "{BRIEF}\n{GATE_REFERENCE}\n# The cards that exist\n\n{cards}\n# The lines\n{listing}"
            ),
        }
    }
}

fn heading(candidate: Option<&Candidate>) -> String {
    let Some(candidate) = candidate else {
        return "Other prompts, of which most are no rule".to_owned();
    };
    let (times, sessions) = (
        text::count(candidate.occurrences, "time"),
        text::count(candidate.sessions, "session"),
    );
    let said = if candidate.said_by.is_some() {
        ", and a rule says it already"
    } else {
        ""
    };
    format!(
        "A likely {}, {times} in {sessions}{said}: {}",
        crate::text::name_of(candidate.kind),
        candidate.title
    )
}
