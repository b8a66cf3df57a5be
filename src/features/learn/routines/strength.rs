//! A routine's strength grows with use, and fades while work goes on without it.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;

use crate::features::learn::candidate::{Past, rounded};

pub const PRUNED_UNDER: f64 = 0.1;
const PER_RUN: f64 = 0.1;
const PER_IDLE_DAY: f64 = 0.02;

pub struct Run<'a> {
    pub project: &'a str,
    pub time: Timestamp,
    pub worked: bool,
}

/// The days on which each project was worked in. Only these can be idle, so a holiday wears
/// nothing away.
pub struct Workdays<'a>(HashMap<&'a str, BTreeSet<i64>>);

impl<'a> Workdays<'a> {
    pub fn of(pasts: &'a [Past]) -> Self {
        let mut days: HashMap<&str, BTreeSet<i64>> = HashMap::new();
        for past in pasts {
            let times = past.digest.actions.iter().filter_map(|it| it.spot.time);
            let own = days.entry(&past.project).or_default();
            own.extend(times.map(day));
        }
        Self(days)
    }

    /// From 0 to 1.
    pub fn strength(&self, mut runs: Vec<Run>) -> f64 {
        runs.sort_by_key(|run| (run.time, run.worked));
        let projects: BTreeSet<&str> = runs.iter().map(|run| run.project).collect();
        let days = projects.iter().filter_map(|project| self.0.get(project));
        let days: BTreeSet<i64> = days.flatten().copied().collect();
        let later = runs.iter().skip(1).map(|run| day(run.time));
        let mut strength: f64 = 0.0;
        for (run, next) in runs.iter().zip(later.chain([i64::MAX])) {
            let idle = days.range(day(run.time) + 1..).take_while(|it| **it < next);
            strength = (strength + if run.worked { PER_RUN } else { -PER_RUN }).clamp(0.0, 1.0);
            strength = (strength - PER_IDLE_DAY * idle.count() as f64).max(0.0);
        }
        rounded(strength)
    }
}

fn day(time: Timestamp) -> i64 {
    time.as_second().div_euclid(86_400)
}
