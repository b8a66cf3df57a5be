//! Gates that do not parse, can never fire, or would slow every call.

use super::Subject;
use crate::card::GateLine;
use crate::features::lint::{Finding, Rule, Severity};
use crate::rules::cards::LiveCard;
use crate::rules::gates::{BrokenGate, Gates};

pub const RULES: &[&Rule] = &[&BROKEN_GATE, &DEAD_GATE, &SLOW_REGEX];

const BROKEN_GATE: Rule = Rule {
    name: "broken-gate",
    severity: Severity::Error,
    summary: "A gate line does not parse",
    explanation: "The hook passes over it, and the other gates still run. A gate reads \
        `VERDICT ACTION [OPERAND, ...] [CONDITION ...]`; `habits try --gate LINE` tests one.",
};

const DEAD_GATE: Rule = Rule {
    name: "dead-gate",
    severity: Severity::Error,
    summary: "A gate can never fire",
    explanation: "Its conditions rule each other out, or leave nothing of its action, so the card \
        looks enforced and is not.",
};

const SLOW_REGEX: Rule = Rule {
    name: "slow-regex",
    severity: Severity::Warning,
    summary: "A gate's regex repeats `\\w` a large, counted number of times",
    explanation: "On text that is not ASCII, `\\w` stands for every letter of every script, and each \
        counted repeat compiles a copy of that class. Write `[A-Za-z0-9_]`, or repeat with `+`.",
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let lines = subject
        .cards
        .iter()
        .flat_map(|card| card.gates.iter().map(move |line| (card, line)));
    lines
        .filter_map(|(card, line)| of_line(card, line))
        .chain(over_limit(subject))
        .collect()
}

fn over_limit(subject: &Subject) -> Option<Finding> {
    let BrokenGate { card, error } = Gates::first_over_limit(subject.cards)?;
    let card = card?;
    Some(Finding {
        help: error.suggestion(),
        ..BROKEN_GATE.at(&card.file, card.line, format!("{}: {error}", card.id))
    })
}

fn of_line(card: &LiveCard, line: &GateLine) -> Option<Finding> {
    let at = |rule: &Rule, message: String| {
        rule.at(
            &card.file,
            line.line.max(card.line),
            format!("{}: {message}", card.id),
        )
        .pointing_at(&line.text)
    };
    let gate = match card.sound_gate(line) {
        Ok(gate) => gate,
        Err(error) => {
            let finding =
                at(&BROKEN_GATE, error.to_string()).pointing_into(&error.line, error.span.clone());
            return Some(Finding {
                help: error.suggestion(),
                ..finding
            });
        }
    };
    if let Some(reason) = gate.never_fires() {
        return Some(at(
            &DEAD_GATE,
            format!("this gate can never fire: {reason}"),
        ));
    }
    gate.slow_regex().map(|reason| at(&SLOW_REGEX, reason))
}
