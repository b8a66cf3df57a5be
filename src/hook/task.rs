//! What the hook does for an open task, beside running its gates.

use super::visit::Visit;
use crate::agent::claude::protocol::Start;
use crate::evidence::Act;
use crate::hook::tamper;
use crate::store::journal::Once;
use crate::view::hook as view;

/// The plan, for an agent whose context may no longer hold it.
pub fn reminder(visit: &Visit, start: Start) -> Option<String> {
    let task = visit.task()?;
    let is_due = match start {
        Start::Fresh => visit.once("task told") != Once::Again,
        Start::Resumed => true,
        Start::Compacted => {
            visit.once(&format!("task {}", super::start::compaction(visit))) != Once::Again
        }
    };
    is_due.then(|| view::open_task(task))
}

pub fn concerns(visit: &Visit, act: &Act) -> Vec<String> {
    let find = |task| {
        visit.apart(|| tamper::plan_concerns(act, visit.workspace, task, visit.sources.world))
    };
    visit.task().and_then(find).unwrap_or_default()
}
