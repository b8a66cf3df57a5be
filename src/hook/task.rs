//! What the hook does for an open task, beside running its gates.

use super::run::HookRun;
use crate::agent::Start;
use crate::evidence::ParsedCall;
use crate::hook::tamper;
use crate::store::journal::Once;
use crate::view::hook as view;

/// The plan, for an agent whose context may no longer hold it.
pub fn reminder(run: &HookRun, start: Start) -> Option<String> {
    let task = run.task()?;
    let is_due = match start {
        Start::Fresh => run.once("task told") != Once::Again,
        Start::Resumed => true,
        Start::Compacted => {
            run.once(&format!("task {}", super::start::compaction(run))) != Once::Again
        }
    };
    is_due.then(|| view::open_task(task))
}

pub fn concerns(run: &HookRun, parsed: &ParsedCall) -> Vec<String> {
    let find =
        |task| run.apart(|| tamper::plan_concerns(parsed, run.workspace, task, run.sources.world));
    run.task().and_then(find).unwrap_or_default()
}
