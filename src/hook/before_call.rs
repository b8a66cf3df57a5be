//! A tool is about to run.

use std::mem::ManuallyDrop;

use super::verdicts;
use super::visit::Visit;
use crate::agent::claude::protocol::{self, Answer, Decision};
use crate::evidence::{Act, Call, FileEffect};
use crate::gate::{Moment, Verdict};
use crate::hook::tamper;
use crate::rules::gates::Ruling;
use crate::view::hook as view;

pub fn answer(visit: &Visit, call: &Call) -> Answer {
    if protocol::is_own_tool(&call.name) {
        // The server has no other way to know which session is calling.
        visit.note_run();
    }
    let act = Act::of(call, visit.sources.site, visit.sources.world);
    // The process is about to end, which frees these faster than dropping them would.
    let cards = ManuallyDrop::new(visit.cards(act.effects.iter().map(FileEffect::path)));
    let gates = ManuallyDrop::new(visit.gates(&cards));
    let ruling = if gates.cares_about(call) {
        visit.apart(|| visit.judge(&gates, Moment::Call(&act)))
    } else {
        None
    };
    let ruling: Ruling = ruling.unwrap_or_default();
    if act.script.over_limit && !ruling.unknown.is_empty() {
        visit.note(view::Trouble::LongCommand);
    }
    verdicts::count(visit, &ruling, Some(&*call.id).filter(|id| !id.is_empty()));

    // Every copy of the hook refuses a call, so that no refusal rests on another process.
    if ruling.verdict() == Some(Verdict::Deny) {
        let all = verdicts::with(&ruling, &[Verdict::Deny, Verdict::Ask, Verdict::Warn]);
        return Answer::blocking(view::refused_call(&all));
    }
    let asking = verdicts::with(&ruling, &[Verdict::Ask]);
    let mut concerns = visit
        .apart(|| tamper::concerns(&act, visit.workspace, &cards, visit.sources.world))
        .unwrap_or_default();
    concerns.extend(super::task::concerns(visit, &act));
    let warnings = verdicts::fresh_warnings(visit, &ruling, true);
    Answer {
        decision: if asking.is_empty() && concerns.is_empty() {
            Decision::GoAhead
        } else {
            Decision::Ask(view::question(&asking, &concerns))
        },
        for_agent: Vec::from_iter((!warnings.is_empty()).then(|| view::call_reminder(&warnings))),
        for_user: Vec::new(),
    }
}
