//! Gates that together leave no way through, and cards that ask for what a gate denies.
//!
//! Each step that a gate waits for is put to the other gates, by the evaluator, as a call.

use super::Subject;
use super::overlaps::CONFLICT;
use crate::card::GateLine;
use crate::evidence::ParsedCall;
use crate::features::lint::{Finding, rules};
use crate::features::proof::AwaitedStep;
use crate::gate::{Action, Condition, EvalContext, FileAction, Gate, GateResult, Moment, Verdict};
use crate::project::disk::Disk;
use crate::prose::draft;
use crate::rules::cards::LiveCard;
use crate::rules::gates::LiveGate;
use crate::text::flags;
use crate::world::ProjectContext;

rules! {
    DEADLOCK = Warning("deadlock"),
        summary: "Gates leave no way through",
        explanation: "One gate waits for a step that another always denies, or each waits for what \
            the other denies, or one demands just what the other forbids. The agent can only give \
            up. Loosen one of them.";
}

/// A `deny` gate.
struct Barrier<'a> {
    card: &'a LiveCard,
    line: usize,
    gate: Gate,
    /// The gate less its `until`s, if nothing else offers a way past it.
    wall: Option<LiveGate>,
    steps: Vec<AwaitedStep>,
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let project = &subject.workspace.project;
    let barriers: Vec<_> = subject
        .cards()
        .flat_map(|card| Barrier::all_on(card, project))
        .collect();
    // For each barrier: its steps, each with the place of a barrier that denies it.
    let waits: Vec<Vec<(&AwaitedStep, usize)>> = (barriers.iter().enumerate())
        .map(|(at, barrier)| {
            let denied = |step| {
                deniers(step, &barriers, project)
                    .into_iter()
                    .map(move |by| (step, by))
            };
            barrier
                .steps
                .iter()
                .flat_map(denied)
                .filter(|(_, by)| *by != at)
                .collect()
        })
        .collect();
    let mut findings = Vec::new();
    for (at, barrier) in barriers.iter().enumerate() {
        // A ring is reported once, at a gate that waits for a later one.
        let is_stuck = |by: usize| !barriers[by].waits() || (by > at && leads_to(&waits, by, at));
        if let Some((step, by)) = waits[at].iter().find(|(_, by)| is_stuck(*by)) {
            let other = &barriers[*by];
            let message = format!(
                "{} waits for a step that {} denies",
                barrier.card.id, other.card.id
            );
            findings.push(deadlock(
                subject,
                barrier,
                other,
                message,
                &format!("it cannot {}", step.words),
            ));
        }
        if let Some(other) = barriers[..at]
            .iter()
            .find(|other| barrier.complements(other))
        {
            let message = format!("{} demands what {} forbids", barrier.card.id, other.card.id);
            findings.push(deadlock(
                subject,
                barrier,
                other,
                message,
                "one of the two always fires",
            ));
        }
    }
    findings.extend(
        subject
            .cards()
            .filter_map(|card| overruled(subject, card, &barriers)),
    );
    findings
}

fn deadlock(
    subject: &Subject,
    first: &Barrier<'_>,
    other: &Barrier<'_>,
    message: String,
    why: &str,
) -> Finding {
    let place = subject.place(&other.card.file, other.line);
    (DEADLOCK.at(&first.card.file, first.line, message))
        .help(format!("{why}: see `{}` at {place}", other.gate))
        .next(first.removal())
        .next(other.removal())
}

/// A card whose action opens by ordering a command that another card's gate denies.
fn overruled(subject: &Subject, card: &LiveCard, barriers: &[Barrier<'_>]) -> Option<Finding> {
    let action = &card.action.text;
    let (opening, _) = action.split_once('`')?;
    let orders = ["run", "use", "always run", "always use"]
        .contains(&opening.trim().to_lowercase().as_str());
    let ordered = draft::named_in(action).commands.into_iter().next();
    let ordered =
        ordered.filter(|it| orders && action[opening.len() + 1..].starts_with(it.as_str()))?;
    let project = &subject.workspace.project;
    let mut denying = deniers(&AwaitedStep::run(&ordered, project), barriers, project)
        .into_iter()
        .map(|at| &barriers[at]);
    let barrier = denying.find(|it| !it.waits() && !std::ptr::eq(it.card, card))?;
    let message = format!(
        "{} says to run `{ordered}`, which {} denies",
        card.id, barrier.card.id
    );
    let help = format!("{} wins, since a gate outranks any words", barrier.card.id);
    Some(
        CONFLICT
            .on(card, message)
            .help(help)
            .next(card.id.command("edit", "--do ACTION"))
            .next(barrier.removal()),
    )
}

fn deniers(step: &AwaitedStep, barriers: &[Barrier<'_>], project: &ProjectContext) -> Vec<usize> {
    let disk = Disk::new();
    let (parsed, context) = (
        ParsedCall::of(&step.call, project, &disk),
        EvalContext::new(project, &disk),
    );
    let denies = |wall: &LiveGate| {
        let covers_any_file = matches!(
            wall.gate.action,
            Action::File(FileAction::Edit | FileAction::Read)
        );
        (covers_any_file || !step.is_glob)
            && matches!(
                wall.evaluate(Moment::Call(&parsed), &context),
                Ok(GateResult::Fired(_))
            )
    };
    (0..barriers.len())
        .filter(|at| barriers[*at].wall.as_ref().is_some_and(denies))
        .collect()
}

fn leads_to(waits: &[Vec<(&AwaitedStep, usize)>], start: usize, goal: usize) -> bool {
    let (mut seen, mut next) = (vec![false; waits.len()], vec![start]);
    while let Some(at) = next.pop() {
        if !std::mem::replace(&mut seen[at], true) {
            next.extend(waits[at].iter().map(|(_, by)| *by));
        }
    }
    seen[goal]
}

fn is_until(condition: &Condition) -> bool {
    condition.name().starts_with("until")
}

impl<'a> Barrier<'a> {
    fn all_on(card: &'a LiveCard, project: &ProjectContext) -> Vec<Self> {
        let barrier = |line: &GateLine| {
            let gate = card
                .sound_gate(line)
                .ok()
                .filter(|it| it.verdict == Verdict::Deny)?;
            let mut wall = gate.clone();
            wall.conditions.retain(|condition| !is_until(condition));
            let excepts_paths = |it: &Condition| matches!(it, Condition::Except(operands) if !operands.paths().is_empty());
            let is_solid = !matches!(wall.action, Action::Builtin(_))
                && wall.conditions.iter().all(excepts_paths);
            Some(Self {
                card,
                line: line.line,
                wall: is_solid.then(|| LiveGate::on_card(wall, card, line.line)),
                steps: gate
                    .conditions
                    .iter()
                    .flat_map(|it| AwaitedStep::all_in(it, project))
                    .collect(),
                gate,
            })
        };
        card.gates.iter().filter_map(barrier).collect()
    }

    fn waits(&self) -> bool {
        self.gate.conditions.iter().any(is_until)
    }

    /// Whether the two differ only in a condition and its negation.
    fn complements(&self, other: &Self) -> bool {
        use Condition::{Matching, NotMatching, With, Without};
        let (ours, theirs) = (&self.gate, &other.gate);
        let is_negation = match (&ours.conditions[..], &theirs.conditions[..]) {
            ([Matching(a)], [NotMatching(b)]) | ([NotMatching(a)], [Matching(b)]) => a == b,
            ([With(banned)], [Without(needed)]) | ([Without(needed)], [With(banned)]) => {
                needed.iter().all(|word| banned.contains(word))
            }
            _ => false,
        };
        let (here, there) = (self.card.paths(), other.card.paths());
        let meet = here == there || self.card.trigger.is_none() || other.card.trigger.is_none();
        is_negation && meet && ours.action == theirs.action && ours.operands == theirs.operands
    }

    fn removal(&self) -> String {
        let written = self.card.gates.iter().find(|it| {
            it.line == self.line && Gate::parse(&it.text).is_ok_and(|gate| gate == self.gate)
        });
        let line = written.map_or_else(|| self.gate.to_string(), |it| it.text.clone());
        self.card.id.command("edit", &flags("remove-gate", [line]))
    }
}
