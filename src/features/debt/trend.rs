//! Which way the debt is going, over the recorded scans and today's.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::Serialize;

use super::{Debt, DebtRecord, Item};

/// The direction is taken over this many of the latest records.
const LOOKBACK: usize = 4;
/// A smaller change in points, in hundredths, counts as none.
const NOISE: usize = 5;

#[derive(Debug, Serialize)]
pub struct Trend {
    /// The oldest first, and this scan last.
    pub scans: Vec<Point>,
    /// `None` with no record to compare with.
    pub direction: Option<Direction>,
    /// In this scan, and in each of the latest records.
    pub persisting: Vec<Item>,
    /// In one of the latest records, and not in this scan.
    pub fixed: Vec<Item>,
}

#[derive(Debug, Serialize)]
pub struct Point {
    pub time: Timestamp,
    pub recorded: bool,
    pub score: usize,
    pub points: usize,
    pub items: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Converging,
    Stable,
    Diverging,
}

impl Trend {
    pub fn of(debt: &Debt, records: &[DebtRecord], now: Timestamp) -> Self {
        let records: Vec<&DebtRecord> = records
            .iter()
            .filter(|record| record.paths == debt.paths)
            .collect();
        let latest = &records[records.len().saturating_sub(LOOKBACK)..];
        let ids: Vec<_> = latest.iter().map(|record| record.ids()).collect();
        let persists =
            |item: &&Item| !ids.is_empty() && ids.iter().all(|ids| ids.contains(&item.id));
        let mut named: HashSet<&String> = debt.items.iter().map(|item| &item.id).collect();
        let past = latest.iter().rev().flat_map(|record| &record.items);
        let point = |record: &&DebtRecord| Point {
            time: record.time,
            recorded: true,
            score: record.score,
            points: record.points,
            items: record.items.len(),
        };
        let today = Point {
            time: now,
            recorded: false,
            score: debt.score.value,
            points: debt.score.points,
            items: debt.items.len(),
        };
        Self {
            // By points, since the score also rises when clean code is added round the same debt.
            direction: latest
                .first()
                .map(|first| Direction::between(first.points, today.points)),
            scans: records.iter().map(point).chain([today]).collect(),
            persisting: debt.items.iter().filter(persists).cloned().collect(),
            fixed: past
                .filter(|item| named.insert(&item.id))
                .cloned()
                .collect(),
        }
    }
}

impl Direction {
    fn between(before: usize, after: usize) -> Self {
        match before.abs_diff(after) * 100 {
            change if change <= before * NOISE => Self::Stable,
            _ if after < before => Self::Converging,
            _ => Self::Diverging,
        }
    }
}
