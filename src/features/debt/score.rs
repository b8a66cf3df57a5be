//! One number for a scan, from 0 to 100, where 100 is no debt at all.

use serde::Serialize;

use super::{Item, Severity};
use crate::text::count;

/// The points for each 1,000 lines at which the score is 50.
const HALFWAY: usize = 20;

#[derive(Debug, Clone, Serialize)]
pub struct Score {
    #[serde(rename = "score")]
    pub value: usize,
    pub points: usize,
    pub lines: usize,
    /// The sum that gives the score, with this scan's figures in it.
    pub formula: String,
}

impl Severity {
    pub fn points(self) -> usize {
        match self {
            Self::High => 8,
            Self::Medium => 3,
            Self::Low => 1,
        }
    }
}

impl Score {
    pub fn of(items: &[Item], lines: usize) -> Self {
        let points = items.iter().map(|item| item.severity.points()).sum();
        // In a tiny tree one TODO would otherwise look like ruin.
        let counted = lines.max(1000);
        let weight = 1000 / HALFWAY;
        Self {
            value: 100 * counted / (counted + weight * points),
            points,
            lines,
            formula: format!(
                "100 × {counted} lines / ({counted} + {weight} × {})",
                count(points, "point")
            ),
        }
    }
}
