//! Rules that say the same or the opposite, on cards and in prose.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::entry::ReviewedRule;
use super::{Subject, drop_command};
use crate::card::Scope;
use crate::features::lint::{Finding, rules};
use crate::prose::compare::{self, Meaning, Relation};

rules! {
    DUPLICATE_RULE = Warning("duplicate-rule"),
        summary: "Two rules that load together say the same",
        explanation: "A rule said twice is not followed better, and the two drift apart when one is \
            edited. The finding is on the one that is easier to lose.";

    pub(super) CONFLICT = Warning("conflict"),
        summary: "Two rules ask for opposite things at the same moment",
        explanation: "A gate wins over words, then the narrower scope (session, path, project, \
            system), and at one scope prose over a card. The agent is not told that order, so fix \
            the conflict: drop the rule that loses, or say in it where it does not apply.";
}

/// How alike a terse line must be to another for the two to be compared at all.
const NEARLY_WHOLE: f64 = 0.95;

pub fn check(subject: &Subject) -> Vec<Finding> {
    let mut entries: Vec<_> = subject
        .loading
        .editable()
        .flat_map(ReviewedRule::all_in)
        .collect();
    entries.extend(subject.cards().map(ReviewedRule::of_card));
    let numbers = two_numbers(subject, &entries);
    entries.retain(|entry| entry.is_order);
    let meanings: Vec<Meaning> = entries.iter().map(ReviewedRule::meaning).collect();
    let mut is_reported = vec![false; entries.len()];
    let mut findings = Vec::new();
    for (earlier, later) in compare::likely_pairs(&meanings) {
        let (first, second) = (&entries[earlier], &entries[later]);
        if is_reported[earlier] || is_reported[later] || !first.meets(second) {
            continue;
        }
        let likeness = meanings[earlier].compare(&meanings[later]);
        let found = match likeness.relation {
            _ if likeness.score < NEARLY_WHOLE && (first.is_terse() || second.is_terse()) => None,
            Relation::Same => {
                let covers = |a: usize, b: usize| {
                    meanings[a].covers(&meanings[b]).relation == Relation::Same
                };
                duplicate(
                    subject,
                    [first, second],
                    [covers(later, earlier), covers(earlier, later)],
                )
            }
            Relation::Opposite if !first.agrees_with(second) => conflict(subject, first, second),
            Relation::Opposite | Relation::Unrelated => None,
        };
        if let Some(finding) = found {
            let is_on_first = finding.path == first.file && finding.line == first.line;
            is_reported[if is_on_first { earlier } else { later }] = true;
            findings.push(finding);
        }
    }
    findings.retain(|it| {
        numbers
            .iter()
            .all(|number| (&number.path, number.line) != (&it.path, it.line))
    });
    findings.extend(numbers);
    findings
}

/// Lines that give a setting another number than the first line about it did.
fn two_numbers(subject: &Subject, entries: &[ReviewedRule<'_>]) -> Vec<Finding> {
    let (mut firsts, mut findings) = (HashMap::new(), Vec::new());
    for entry in entries {
        let Some(quantity) = entry.quantity() else {
            continue;
        };
        // What is for some files only is how people write an exception.
        let key = (
            quantity.setting.clone(),
            entry.trigger.map(|it| (it.base(), it.globs())),
        );
        let (first, known) = firsts
            .entry(key)
            .or_insert_with(|| (entry, quantity.clone()));
        if known.differs_from(&quantity) {
            findings.extend(conflict(subject, first, entry));
        }
    }
    findings
}

/// `is_covered` says of each whether the other makes it needless.
fn duplicate(
    subject: &Subject,
    pair: [&ReviewedRule<'_>; 2],
    is_covered: [bool; 2],
) -> Option<Finding> {
    // A session's card is soon gone, and a gate-only one is not in the context.
    let costs_nothing = |it: &&ReviewedRule<'_>| {
        it.scope == Scope::Session || it.card().is_some_and(|card| card.gate_only)
    };
    if pair.iter().any(costs_nothing) {
        return None;
    }
    let worth = |at: usize| {
        let entry = pair[at];
        (
            entry.trigger.is_none(),
            entry.is_gated(),
            !is_covered[at],
            entry.card().is_some(),
            entry.scope == Scope::Project,
        )
    };
    let (lost, kept) = if worth(0) < worth(1) {
        (pair[0], pair[1])
    } else {
        (pair[1], pair[0])
    };
    let finding = DUPLICATE_RULE
        .at(
            lost.file,
            lost.line,
            format!(
                "{} says the same as {}",
                lost.name("this line"),
                kept.name("another line")
            ),
        )
        .help(kept.quoted(subject));
    let why = format!(
        "the same as {}",
        kept.name(&subject.place(kept.file, kept.line))
    );
    let (Some(card), true) = (lost.card(), lost.is_gated()) else {
        return Some(finding.next(lost.removal(subject, &why)));
    };
    // Its gates must not go with it.
    let is_held = |gate| kept.card().is_some_and(|other| other.gates.contains(gate));
    Some(finding.next(if card.gates.iter().all(is_held) {
        drop_command(card, &why)
    } else {
        card.id.command("move", "--gate-only")
    }))
}

fn conflict(
    subject: &Subject,
    first: &ReviewedRule<'_>,
    second: &ReviewedRule<'_>,
) -> Option<Finding> {
    let both_prose = first.card().is_none() && second.card().is_none();
    // Prose for some files, against prose for all, is how people write an exception.
    if both_prose && first.trigger.is_some() != second.trigger.is_some() {
        return None;
    }
    let (loser, winner) = match first.rank().cmp(&second.rank()) {
        Ordering::Less => (first, second),
        Ordering::Equal | Ordering::Greater => (second, first),
    };
    let wins = |since: &str| format!("{} wins, since {since}", winner.name("that line"));
    let outcome = match (winner.rank(), loser.rank()) {
        (won, lost) if won == lost => "neither outranks the other".to_owned(),
        (won, lost) if won.is_enforced != lost.is_enforced => wins("it has a gate"),
        (won, lost) if won.narrowness != lost.narrowness => wins("its scope is narrower"),
        _ => wins("prose outranks a card"),
    };
    let message = format!(
        "{} contradicts {}; {outcome}",
        loser.name("this line"),
        winner.name("another line")
    );
    let why = format!(
        "it contradicts {}",
        winner.name(&subject.place(winner.file, winner.line))
    );
    let finding = CONFLICT
        .at(loser.file, loser.line, message)
        .help(winner.quoted(subject));
    // A card for every project is not dropped for the sake of one.
    let holds_further = loser.rank().narrowness < winner.rank().narrowness;
    Some(finding.next(match loser.card().filter(|_| holds_further) {
        Some(card) => card.id.command("edit", "--when MOMENT"),
        None => loser.removal(subject, &why),
    }))
}
