//! The receipt that the user is shown when a turn that changed code ends.

use super::run::HookRun;
use crate::evidence::Receipt;
use crate::store::config::Receipts;
use crate::store::journal::Once;
use crate::view::hook as view;

/// `None` if the user has seen these very words for this turn, from this copy of the hook or another.
pub fn line(run: &HookRun) -> Option<String> {
    let wanted = run.workspace.config.receipt;
    if wanted == Receipts::Off || run.origin.subagent.is_some() {
        return None;
    }
    let session = run.latest_turn().filter(|it| it.has_coded_this_turn())?;
    let receipt = Receipt::of(session, run.sources.project, run.sources.world)?;
    if wanted == Receipts::Problems && !receipt.has_problem() {
        return None;
    }
    let line = view::receipt(&receipt);
    // News of background work ends in a stop too, which is no new turn to the user.
    let shown = run.once(&format!("receipt {} {line}", session.coding_began()));
    (shown != Once::Again).then_some(line)
}
