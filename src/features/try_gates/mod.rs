//! `habits try`: what the gates would make of a call or a stop. Nothing is run or written.
//!
//! A `Scenario` is one such attempt with its past. `cli`, `mcp` and the examples on cards make them.

mod example;
mod scenario;
mod world;

use anyhow::Result;
use serde::Serialize;

pub use scenario::{Attempt, NewText, Past, Scenario};
pub use world::Setting;

use crate::gate::{Firing, Gate, Verdict};
use crate::rules::cards::Cards;
use crate::rules::gates::{BrokenGate, GateCard, GateResults, Gates, LiveGate};
use crate::store::Workspace;
use crate::store::task::Task;
use crate::world::World;

#[derive(Debug, Serialize)]
pub struct Trial {
    #[serde(serialize_with = "or_allow")]
    pub verdict: Option<Verdict>,
    pub blocked: bool,
    /// How many gates were asked.
    pub gates: usize,
    pub fired: Vec<Catch>,
    pub kept: Vec<Named>,
    pub unknown: Vec<Named>,
    pub broken: Vec<Broken>,
    /// Gates that parse, and can never fire.
    pub dead: Vec<Broken>,
}

#[derive(Debug, Serialize)]
pub struct Named {
    pub gate: String,
    pub card: Option<GateCard>,
}

#[derive(Debug, Serialize)]
pub struct Catch {
    pub verdict: Verdict,
    #[serde(flatten)]
    pub named: Named,
    pub matches: Vec<Firing>,
}

#[derive(Debug, Serialize)]
pub struct Broken {
    #[serde(flatten)]
    pub named: Named,
    pub error: String,
}

#[expect(
    clippy::ref_option,
    clippy::trivially_copy_pass_by_ref,
    reason = "serde's signature"
)]
fn or_allow<S: serde::Serializer>(verdict: &Option<Verdict>, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(verdict.map_or("allow", Verdict::name))
}

/// Tries the given gate lines, or the live gates if there are none.
pub fn run(
    workspace: &Workspace,
    world: &dyn World,
    lines: &[String],
    scenario: &Scenario,
) -> Result<Trial> {
    let gates = if lines.is_empty() {
        let gates = Gates::of(&Cards::load(workspace), &workspace.config);
        let task = Task::load(workspace).ok().flatten();
        gates.with_task(task.as_ref(), workspace).validated()
    } else {
        let parsed = lines.iter().map(|line| Gate::parse_and_validate(line));
        Gates::alone(
            parsed
                .collect::<Result<Vec<_>, _>>()
                .map_err(|error| error.failure())?,
        )
    };
    scenario.play(workspace, world, Setting::AsItIs, |moment, context| {
        Trial::of(workspace, &gates, gates.judge(moment, context))
    })
}

impl Trial {
    fn of(workspace: &Workspace, gates: &Gates, results: GateResults<'_>) -> Self {
        let named = |gate: String, card: Option<&GateCard>| {
            let shown = |card: &GateCard| GateCard {
                file: workspace.show(&card.file).into(),
                ..card.clone()
            };
            Named {
                gate,
                card: card.map(shown),
            }
        };
        let all_named = |list: &[&LiveGate]| {
            list.iter()
                .map(|it| named(it.gate.to_string(), it.card.as_ref()))
                .collect()
        };
        let broken = |broken: &BrokenGate| Broken {
            named: named(broken.error.line.clone(), broken.card.as_ref()),
            error: broken.error.to_string(),
        };
        let dead = |live: &LiveGate| {
            Some(Broken {
                error: live.gate.never_fires()?,
                named: named(live.gate.to_string(), live.card.as_ref()),
            })
        };
        let verdict = results.verdict();
        let fired = results.fired.into_iter().map(|fired| Catch {
            verdict: fired.verdict,
            named: named(fired.gate.to_string(), fired.card),
            matches: fired.firings,
        });
        Self {
            verdict,
            blocked: verdict.is_some_and(Verdict::blocks),
            gates: gates.iter().count(),
            fired: fired.collect(),
            kept: all_named(&results.kept),
            unknown: all_named(&results.unknown),
            broken: gates.broken.iter().map(broken).collect(),
            dead: gates.iter().filter_map(dead).collect(),
        }
    }
}
