//! `habits allow --wrong`: keeps a wrongly blocked call on its card, and finds a gate that spares it.

use anyhow::Result;
use serde::Serialize;

use super::enforce::own_gates;
use super::proof::Examiner;
use crate::card::{Example, Expectation};
use crate::gate::{Action, Gate, quote_operand};
use crate::rules::cards::LiveCard;
use crate::rules::placement::Planner;
use crate::store::journal::{BlockedCall, BlockingGate};
use crate::text::flags;

/// An exception for a command names at most so many of its words.
const MOST_WORDS: usize = 6;

/// A gate that fired on a call which its card now allows.
#[derive(Debug, Serialize)]
pub struct Narrowing {
    pub card: String,
    pub gate: String,
    /// The gate with an exception that makes all the card's examples true, if there is one.
    pub narrower: Option<String>,
    pub next: String,
}

pub fn keep_as_allowed(planner: &mut Planner<'_>, call: &BlockedCall) -> Result<Vec<Narrowing>> {
    let examiner = Examiner::new(planner.workspace);
    let mut narrowings = Vec::new();
    for blocking in &call.gates {
        // The completion gate and a task's gates stand on no card.
        let Some(old) = blocking.card.as_ref().and_then(|id| planner.find(id).ok()) else {
            continue;
        };
        let mut card = old.card.clone();
        card.add_example(Example::new(Expectation::Allows, &call.example));
        let live = planner.update(&old, &card)?;
        if card != old.card {
            planner.log(
                &live,
                &format!("edit {}: it blocked a call wrongly", live.id),
            )?;
        }
        let narrower = narrower(&examiner, &live, blocking).map(|gate| gate.to_string());
        let swap = |new| flags("remove-gate", [&blocking.gate]) + " " + &flags("gate", [new]);
        let swap = narrower.as_ref().map(swap).unwrap_or_default();
        narrowings.push(Narrowing {
            next: live.id.command("edit", &swap),
            card: live.id.to_string(),
            gate: blocking.gate.clone(),
            narrower,
        });
    }
    Ok(narrowings)
}

fn narrower(examiner: &Examiner, card: &LiveCard, blocking: &BlockingGate) -> Option<Gate> {
    let old = Gate::parse(&blocking.gate).ok()?;
    let words: Vec<&str> = blocking
        .subject
        .split(' ')
        .take_while(|word| *word != "|")
        .collect();
    let exceptions = match old.action {
        Action::Run => (2..=words.len().min(MOST_WORDS))
            .map(|count| words[..count].join(" "))
            .collect(),
        Action::File(_) => vec![format!("/{}", blocking.subject), blocking.subject.clone()],
        _ => Vec::new(),
    };
    let with = |exception: &String| {
        Gate::parse(&format!("{old} except {}", quote_operand(exception))).ok()
    };
    exceptions.iter().filter_map(with).find(|new| {
        let mut gates = own_gates(card);
        gates.retain(|gate| *gate != old);
        gates.push(new.clone());
        let holds = |example: &Example| {
            examiner
                .check(example, &gates, card.trigger.as_ref())
                .is_ok()
        };
        new.never_fires().is_none() && card.examples.iter().all(holds)
    })
}
