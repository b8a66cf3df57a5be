//! A tool is about to run.

use std::mem::ManuallyDrop;

use super::run::HookRun;
use super::{blocked, verdicts};
use crate::agent::claude::protocol;
use crate::agent::{Decision, HookResponse};
use crate::evidence::Call;
use crate::gate::{Moment, Verdict};
use crate::hook::tamper;
use crate::rules::gates::GateResults;
use crate::view::hook as view;

pub fn answer(run: &HookRun, call: &Call) -> HookResponse {
    if protocol::is_own_tool(&call.name) {
        // The server has no other way to know which session is calling.
        run.note_run();
    }
    let parsed = super::scripts::parse(run, call);
    // The process is about to end, which frees these faster than dropping them would.
    let cards = ManuallyDrop::new(run.cards(parsed.places()));
    let gates = ManuallyDrop::new(run.gates(&cards));
    let results = if gates.cares_about(call) {
        run.apart(|| run.judge(&gates, Moment::Call(&parsed)))
    } else {
        None
    };
    let mut results: GateResults = results.unwrap_or_default();
    let is_allowed =
        results.verdict().is_some_and(Verdict::blocks) && blocked::is_allowed(run, call);
    if is_allowed {
        results.fired.clear();
    }
    blocked::lift_repeated_claim(run, &mut results.fired);
    if parsed.script.over_limit && !results.unknown.is_empty() {
        run.note(view::HookWarning::LongCommand);
    }
    verdicts::count(run, &results, Some(&*call.id).filter(|id| !id.is_empty()));

    // Every copy of the hook refuses a call, so that no refusal rests on another process.
    if results.verdict() == Some(Verdict::Deny) {
        blocked::keep(run, call, &verdicts::with(&results, &[Verdict::Deny]));
        let all = verdicts::with(&results, &[Verdict::Deny, Verdict::Ask, Verdict::Warn]);
        return HookResponse::blocking(view::refused_call(&all));
    }
    let asking = verdicts::with(&results, &[Verdict::Ask]);
    let mut concerns = run
        .apart(|| {
            tamper::concerns(
                &parsed,
                run.origin.agent,
                run.workspace,
                &cards,
                run.sources.world,
            )
        })
        .unwrap_or_default();
    concerns.extend(super::task::concerns(run, &parsed));
    for loss in run
        .apart(|| tamper::notices(&parsed, run.workspace, &cards))
        .unwrap_or_default()
    {
        run.note(view::HookWarning::Switch(loss));
    }
    if !(run.origin.agent.profile().can_ask || asking.is_empty() && concerns.is_empty()) {
        // The leave has been used already if it lifted a gate.
        if is_allowed || (asking.is_empty() && blocked::is_allowed(run, call)) {
            return HookResponse::default();
        }
        blocked::keep(run, call, &asking);
        return HookResponse::blocking(view::unasked_question(&asking, &concerns));
    }
    let warnings = verdicts::fresh_warnings(run, &results, true);
    HookResponse {
        decision: if asking.is_empty() && concerns.is_empty() {
            Decision::GoAhead
        } else {
            Decision::Ask(view::question(&asking, &concerns))
        },
        for_agent: Vec::from_iter((!warnings.is_empty()).then(|| view::call_reminder(&warnings))),
        for_user: Vec::new(),
    }
}
