//! More cards in a scope, or more lines at every start, than the budget allows.

use super::Subject;
use crate::features::lint::{Finding, rules};
use crate::rules::cards::Budget;
use crate::text::count;

rules! {
    OVER_BUDGET = Error("over-budget"),
        summary: "A scope holds more cards than its cap",
        explanation: "Each card takes attention from the others. Move a gated card out of the \
            context with `habits move ID --gate-only`, narrow one to a path, or drop the weakest. \
            The caps are under `budgets` in config.yaml.";

    TOO_MANY_LINES = Warning("too-many-lines"),
        summary: "More lines load at every start than `budgets.lines`",
        explanation: "In a long context a rule is followed less often. `habits context` shows where \
            the lines come from. Move what concerns only some files to a rule with `paths`.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let budgets = subject.cards.budgets();
    let over = budgets
        .iter()
        .filter(|budget| budget.is_over())
        .filter_map(|budget| over_budget(subject, budget));
    over.chain(too_many_lines(subject)).collect()
}

fn over_budget(subject: &Subject, budget: &Budget) -> Option<Finding> {
    let counted = || subject.cards.iter().filter(|card| budget.counts(card));
    let first_over = counted().nth(budget.cap)?;
    let message = format!(
        "{} scope holds {}, and its cap is {}",
        budget.scope,
        count(budget.used, "card"),
        budget.cap
    );
    let mut finding = OVER_BUDGET.on(first_over, message);
    if let Some(gated) = counted().find(|card| !card.gates.is_empty()) {
        finding = finding.next(gated.id.command("move", "--gate-only"));
    }
    if let Some((weakest, reason)) = subject.cards.weakest(budget).first() {
        finding = finding
            .help(format!("the weakest is {}: {reason}", weakest.id))
            .next(weakest.id.command("drop", "--why 'over budget'"));
    }
    Some(finding)
}

fn too_many_lines(subject: &Subject) -> Option<Finding> {
    let (lines, cap) = (
        subject.loading.always_lines(),
        subject.workspace.config.budgets.lines,
    );
    if lines <= cap {
        return None;
    }
    let longest = subject.loading.always().max_by_key(|file| file.lines())?;
    let message = format!("{lines} lines load at every start, and the budget is {cap}");
    let help = format!(
        "this file is the longest, with {}",
        count(longest.lines(), "line")
    );
    Some(
        TOO_MANY_LINES
            .at(&longest.path, 1, message)
            .help(help)
            .next("habits context"),
    )
}
