//! Something that may be worth keeping, the lines that show it, and how sure that makes us.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;

use super::digest::{Remedy, SessionPlace};
use super::routines::Routine;
use crate::card::Scope;
use crate::rules::existing::Rule;
use crate::text;

const HIGHEST: f64 = 0.9;
const SUGGESTED: f64 = 0.5;
const READY: f64 = 0.7;
const ACCEPTED: f64 = 0.15;
const AGAINST: f64 = 0.1;
const FADING_DAYS: f64 = 14.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Correction,
    Fix,
    Routine,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Weak,
    Suggested,
    Ready,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Open,
    Accepted,
    Rejected,
}

#[derive(Debug, Clone, Serialize)]
pub struct Candidate {
    pub id: String,
    pub kind: Kind,
    pub title: String,
    pub confidence: f64,
    pub level: Level,
    pub status: Status,
    pub scope: Scope,
    pub occurrences: usize,
    pub sessions: usize,
    pub projects: Vec<String>,
    pub last_seen: Option<Timestamp>,
    /// How many things speak against it.
    pub against: usize,
    /// The card or the prose that says it already.
    pub said_by: Option<Rule>,
    #[serde(flatten)]
    pub lesson: Lesson,
    /// Latest first.
    pub evidence: Vec<Evidence>,
    /// The ids that it has when only some of its sessions are looked at.
    #[serde(skip)]
    pub aliases: Vec<String>,
    /// How many times it was made plain: by the user's words, or by recurring in a new session.
    #[serde(skip)]
    pub affirmed: usize,
    /// How many of its occurrences speak for it.
    #[serde(skip)]
    pub counted: usize,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lesson {
    /// The ways in which the user put it, the best first.
    Wordings(Vec<String>),
    Fix {
        remedy: Remedy,
        error: String,
    },
    Routine(Routine),
}

#[derive(Debug, Clone, Serialize)]
pub struct Evidence {
    pub file: PathBuf,
    pub line: usize,
    pub time: Option<Timestamp>,
    pub project: String,
    pub text: String,
    /// The session's main transcript, where `file` may be a subagent's.
    #[serde(skip)]
    pub session: PathBuf,
}

/// A digest, and the project that its session belongs to.
pub struct Past {
    pub digest: super::digest::Digest,
    pub project: String,
}

impl Past {
    pub fn evidence(&self, spot: SessionPlace, text: impl Into<String>) -> Evidence {
        Evidence {
            file: self.digest.transcript.clone(),
            line: spot.line,
            time: spot.time,
            project: self.project.clone(),
            text: text.into(),
            session: self.digest.transcript.clone(),
        }
    }
}

impl Kind {
    pub fn id(self, essence: &str) -> String {
        let hash = text::stable_hash(essence);
        format!(
            "{}-{:06x}",
            &text::name_of(self)[..1],
            (hash ^ (hash >> 32)) & 0xff_ffff
        )
    }
}

impl Candidate {
    /// It has no confidence until it is [rated](Self::rate).
    pub fn new(id: String, title: String, lesson: Lesson, mut evidence: Vec<Evidence>) -> Self {
        evidence.sort_by(|a, b| (b.time, &b.file, b.line).cmp(&(a.time, &a.file, a.line)));
        let sessions: BTreeSet<&Path> = evidence.iter().map(|it| it.session.as_path()).collect();
        let projects: BTreeSet<&String> = evidence.iter().map(|it| &it.project).collect();
        Self {
            id,
            kind: match lesson {
                Lesson::Wordings(_) => Kind::Correction,
                Lesson::Fix { .. } => Kind::Fix,
                Lesson::Routine(_) => Kind::Routine,
            },
            title,
            confidence: 0.0,
            level: Level::Weak,
            status: Status::Open,
            scope: if projects.len() > 1 {
                Scope::System
            } else {
                Scope::Project
            },
            occurrences: evidence.len(),
            counted: evidence.len(),
            sessions: sessions.len(),
            projects: projects.into_iter().cloned().collect(),
            last_seen: evidence.first().and_then(|it| it.time),
            against: 0,
            said_by: None,
            lesson,
            evidence,
            aliases: Vec::new(),
            affirmed: 0,
        }
    }

    pub fn rate(&mut self, now: Timestamp, was_accepted: bool) {
        let days = self
            .last_seen
            .map_or(f64::INFINITY, |seen| days_between(seen, now));
        let recency = 0.5 + 0.5 * (-days / FADING_DAYS).exp();
        let mut confidence = (self.counted as f64 + 1.0).log10() * recency;
        if self.affirmed > 0 {
            confidence = confidence.max(SUGGESTED + (self.affirmed as f64).log10() * recency);
        }
        confidence = confidence.min(HIGHEST) - AGAINST * self.against as f64;
        if was_accepted {
            confidence += ACCEPTED;
        }
        self.confidence = rounded(confidence.clamp(0.0, HIGHEST));
        self.level = match self.confidence {
            READY.. => Level::Ready,
            SUGGESTED.. => Level::Suggested,
            _ => Level::Weak,
        };
    }

    pub fn answers_to(&self, id: &str) -> bool {
        let mut ids = self.aliases.iter().chain([&self.id]);
        ids.any(|own| own.eq_ignore_ascii_case(id))
    }
}

/// Never less than 0, whatever the clocks did.
pub fn days_between(earlier: Timestamp, later: Timestamp) -> f64 {
    (later.duration_since(earlier).as_secs_f64() / 86_400.0).max(0.0)
}

pub fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
