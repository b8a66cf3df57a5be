//! Gates that are not running, or would slow every call.

use std::collections::HashSet;

use super::Subject;
use crate::features::lint::{Finding, Rule, Severity, rules};
use crate::gate::Gate;
use crate::rules::outage::{self, Cause, Outage};

rules! {
    BROKEN_GATE = Error("broken-gate"),
        summary: "A gate line does not parse",
        explanation: "The hook passes over it, and the other gates still run. A gate reads `VERDICT \
            ACTION [OPERAND, ...] [CONDITION ...]`; `habits try --gate LINE` tests one.";

    DEAD_GATE = Error("dead-gate"),
        summary: "A gate can never fire",
        explanation: "Its conditions rule each other out, or an operand holds a remark or stray \
            punctuation, so the card looks enforced and is not.";

    LOST_GATE = Error("lost-gate"),
        summary: "A gate is written where nothing runs it",
        explanation: "A gate runs only from a line that starts with `gate:`, in a card's comment, in \
            a file that Claude Code loads. To show a card as an example, put it in a code fence; to \
            turn one off, use `habits pause`.";

    DOUBTFUL_GATE = Warning("doubtful-gate"),
        summary: "A gate is left out by a setting, or cannot ask git",
        explanation: "The gate is sound, and this machine keeps it from its work: `claudeMdExcludes` \
            names its file, or git is missing or refuses the repository.";

    SLOW_REGEX = Warning("slow-regex"),
        summary: "A gate's regex repeats `\\w` a large, counted number of times",
        explanation: "On text that is not ASCII, `\\w` stands for every letter of every script, and \
            each counted repeat compiles a copy of that class. Write `[A-Za-z0-9_]`, or repeat with \
            `+`.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let mut findings = slow_regexes(subject);
    findings.extend(
        outage::all(subject.workspace, subject.cards)
            .iter()
            .map(of_outage),
    );
    findings
}

/// Leaves one finding for an outage that another rule has found too. That rule knows more of it.
pub fn drop_repeats(findings: &mut Vec<Finding>) {
    let is_general = |it: &Finding| [LOST_GATE.name, DOUBTFUL_GATE.name].contains(&it.rule);
    let errors = findings
        .iter()
        .filter(|it| it.severity == Severity::Error && !is_general(it));
    let places: HashSet<_> = errors.map(|it| (it.path.clone(), it.line)).collect();
    findings.retain(|it| !is_general(it) || !places.contains(&(it.path.clone(), it.line)));
}

fn of_outage(outage: &Outage) -> Finding {
    let at = |rule: &Rule, message: String| rule.at(&outage.file, outage.line, message);
    match &outage.cause {
        Cause::BrokenGate(error) => {
            let id = outage.card.as_deref().unwrap_or_default();
            Finding {
                help: error.suggestion(),
                ..at(&BROKEN_GATE, format!("{id}: {error}"))
                    .pointing_into(&error.line, error.span.clone())
            }
        }
        Cause::DeadGate { gate, .. } => at(&DEAD_GATE, outage.to_string()).pointing_at(gate),
        cause if cause.is_certain() => at(&LOST_GATE, outage.to_string()),
        _ => at(&DOUBTFUL_GATE, outage.to_string()),
    }
}

fn slow_regexes(subject: &Subject) -> Vec<Finding> {
    let mut findings = Vec::new();
    for card in subject.cards {
        for line in card.gates.iter().filter(|line| line.text.contains(r"\w")) {
            let reason = Gate::parse(&line.text)
                .ok()
                .and_then(|gate| gate.slow_regex());
            findings.extend(reason.map(|reason| {
                let message = format!("{}: {reason}", card.id);
                SLOW_REGEX
                    .at(&card.file, line.line, message)
                    .pointing_at(&line.text)
            }));
        }
    }
    findings
}
