//! `lint --fix`: fixes what has one right answer.

use anyhow::Result;
use serde::Serialize;

use super::{Finding, Findings, checks};
use crate::card::{self, splice};
use crate::change::Plan;
use crate::rules::cards::LiveCard;
use crate::rules::placement::Planner;
use crate::store::Workspace;

#[derive(Debug, Clone)]
pub enum Fix {
    Renumber(Box<LiveCard>),
    /// The text of a file that is in conflict, with the changes of both sides.
    Merge(String),
    /// Writes the card's comment afresh, in the first column.
    Comment(Box<LiveCard>),
    /// Rewrites the file's text as the fixes before it have left it.
    Text(fn(&str) -> String),
    /// Replaces the first place where the old text stands.
    Replace {
        old: String,
        new: String,
    },
    /// Holds the file's text.
    SaveAsUtf8(String),
}

#[derive(Debug, Serialize)]
pub struct Fixed {
    pub fixed: Vec<Finding>,
    /// What no fix covers.
    #[serde(flatten)]
    pub left: Findings,
}

pub fn plan(workspace: &Workspace, mut left: Findings) -> Result<Plan<Fixed>> {
    let mut fixed: Vec<_> = left
        .findings
        .extract_if(.., |finding| finding.fix.is_some())
        .collect();
    // Any other finding in such a file was made on a garbled text, and waits for the next run.
    let recoded = fixed
        .iter()
        .filter(|it| matches!(it.fix, Some(Fix::SaveAsUtf8(_))));
    let recoded: Vec<_> = recoded.map(|it| it.path.clone()).collect();
    left.findings.retain(|it| !recoded.contains(&it.path));
    fixed.retain(|it| !recoded.contains(&it.path) || matches!(it.fix, Some(Fix::SaveAsUtf8(_))));
    fixed.sort_by_key(|finding| !recoded.contains(&finding.path));
    let mut planner = Planner::new(workspace);
    if merge(&mut planner, &fixed)? {
        // Only now can it be told which cards share an id.
        let shared_ids = checks::duplicate_ids(workspace, planner.cards());
        let is_settled = |it: &Finding| {
            left.findings
                .iter()
                .all(|open| open.rule != checks::MERGE_CONFLICT.name || open.path != it.path)
        };
        let shared_ids = Findings::collect(
            workspace,
            Vec::new(),
            shared_ids.into_iter().filter(is_settled).collect(),
        );
        fixed.retain(|finding| finding.rule != checks::DUPLICATE_ID.name);
        fixed.extend(shared_ids.findings);
    }
    // A card is found again by its id, so ids change last.
    fixed.sort_by_key(|finding| matches!(finding.fix, Some(Fix::Renumber(_))));
    for finding in &fixed {
        let (change, file) = (&mut planner.change, &finding.path);
        match &finding.fix {
            Some(Fix::Renumber(card)) => planner.renumber(card).map(drop)?,
            Some(Fix::Comment(card)) => change.rewrite(file, |text| tidy(&text, card))?,
            Some(Fix::Text(fix)) => change.rewrite(file, |text| fix(&text))?,
            Some(Fix::Replace { old, new }) => {
                change.rewrite(file, |text| text.replacen(old, new, 1))?;
            }
            Some(Fix::SaveAsUtf8(text)) => change.save_as_utf8(&finding.path, text)?,
            Some(Fix::Merge(_)) | None => {}
        }
    }
    Ok(planner.finish("lint --fix", Fixed { fixed, left }))
}

/// Resolves the conflicts, and says whether there were any.
fn merge(planner: &mut Planner, findings: &[Finding]) -> Result<bool> {
    for finding in findings {
        if let Some(Fix::Merge(text)) = &finding.fix {
            planner.resolve(&finding.path, text)?;
        }
    }
    Ok(!planner.change.is_empty())
}

fn tidy(text: &str, live: &LiveCard) -> String {
    let same = card::parse(text)
        .cards
        .into_iter()
        .filter(|parsed| card::merge::is_namesake(&parsed.card, live));
    let nearest = same.min_by_key(|parsed| parsed.line.abs_diff(live.line));
    nearest.map_or_else(
        || text.to_owned(),
        |parsed| splice::tidy_comment(text, &parsed),
    )
}
