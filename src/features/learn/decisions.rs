//! The user's yes or no to each candidate, a line each in the workbook's `learned.md`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;

use super::candidate::{Candidate, Kind, Status};
use super::{corrections, routines};
use crate::card::Scope;
use crate::change::{Change, read_text};
use crate::english::similarity::jaccard;
use crate::store::Workspace;

const FILE: &str = "learned.md";
const HEADER: &str = "# Learned\n\nThe answers given to `habits learn`. Delete a line to be asked again. \
    The agent does not load this file.\n\n";

/// `- 2026-12-25T12:00:00Z accepted c-3fa2b1 as PRJ-03: Use pnpm, not npm`
#[derive(Debug)]
pub struct Decision {
    pub time: Option<Timestamp>,
    pub status: Status,
    pub id: String,
    /// The card, note or skill that it became.
    pub made: Option<String>,
    title: String,
}

/// Those in the user's workbook, and then those in the project's.
pub fn read(workspace: &Workspace) -> Result<Vec<Decision>> {
    let mut decisions = Vec::new();
    for scope in [Scope::System, Scope::Project] {
        let text = read_text(&file(workspace, scope))?.unwrap_or_default();
        decisions.extend(text.lines().filter_map(Decision::parse));
    }
    decisions.sort_by_key(|decision| decision.time);
    Ok(decisions)
}

/// Plans the line that says what a candidate became, or with `None` that it was rejected.
pub fn record(
    workspace: &Workspace,
    change: &mut Change,
    candidate: &Candidate,
    made: Option<&str>,
) -> Result<()> {
    // Some evidence may be stamped by a clock that is ahead, and must not look new afterwards.
    let time = candidate
        .last_seen
        .map_or(workspace.env.now, |seen| seen.max(workspace.env.now));
    let Candidate { id, title, .. } = candidate;
    let answer = made.map_or_else(
        || format!("rejected {id}"),
        |made| format!("accepted {id} as {made}"),
    );
    let line = format!("- {} {answer}: {title}\n", time.strftime("%FT%TZ"));
    change.append(&file(workspace, candidate.scope), HEADER, &line)
}

fn file(workspace: &Workspace, scope: Scope) -> PathBuf {
    let users = workspace.user_workbook().filter(|_| scope == Scope::System);
    users.unwrap_or_else(|| workspace.workbook()).join(FILE)
}

impl Decision {
    fn parse(line: &str) -> Option<Self> {
        let (head, title) = line.split_once(": ").unwrap_or((line, ""));
        let words: Vec<&str> = head
            .trim_start()
            .strip_prefix(['-', '*', '+'])?
            .split_whitespace()
            .collect();
        let (at, status) =
            words
                .iter()
                .enumerate()
                .find_map(|(at, word)| match word.to_lowercase().as_str() {
                    "accepted" => Some((at, Status::Accepted)),
                    "rejected" => Some((at, Status::Rejected)),
                    _ => None,
                })?;
        Some(Self {
            time: words[0].parse().ok(),
            status,
            id: words.get(at + 1)?.to_lowercase(),
            made: words.get(at + 3).map(|made| (*made).to_owned()),
            title: title.trim().to_owned(),
        })
    }

    /// By its id, or by its words once the sessions that gave it that id have expired.
    pub fn is_about(&self, candidate: &Candidate) -> bool {
        fn steps(title: &str) -> BTreeSet<&str> {
            title.split(routines::ARROW).collect()
        }
        let is_like = || match candidate.kind {
            Kind::Correction => {
                let (ours, theirs) = (
                    corrections::terms(&self.title),
                    corrections::terms(&candidate.title),
                );
                corrections::are_alike(&ours, &theirs)
                    && !corrections::are_opposed(&self.title, &candidate.title)
            }
            Kind::Fix => false,
            Kind::Routine => {
                jaccard(&steps(&self.title), &steps(&candidate.title)) >= routines::ONE_ROUTINE
            }
        };
        candidate.answers_to(&self.id) || (self.id.get(..2) == candidate.id.get(..2) && is_like())
    }
}
