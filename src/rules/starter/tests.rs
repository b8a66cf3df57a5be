use super::*;
use crate::project::stack::{PackageManager, Stack};
use crate::prose::compare::{Meaning, Relation};

fn packed() -> Vec<Starter> {
    PACKS
        .iter()
        .flat_map(|pack| pack.cards(Strictness::Deny))
        .collect()
}

fn all() -> Vec<Starter> {
    let stack = Stack {
        languages: vec!["TypeScript"],
        package_managers: vec![PackageManager {
            name: "pnpm",
            evidence: "pnpm-lock.yaml".to_owned(),
            rivals: vec!["npm install", "yarn"],
        }],
        checks: [("typecheck".to_owned(), vec!["tsc".to_owned()])].into(),
        generated: vec!["made on save/**".to_owned()],
        vendored: vec!["vendor/**".to_owned()],
        migrations: vec!["db/migrate/**".to_owned()],
        ..Stack::default()
    };
    [packed(), cards_for(&stack)].concat()
}

#[test]
fn every_card_is_whole_and_its_gates_are_valid() {
    assert_eq!((packed().len(), all().len()), (20, 25));
    for Starter { card, restatements } in all() {
        assert!(
            !card.when.is_empty() && !card.action.text.is_empty() && !restatements.is_empty(),
            "{}",
            card.name
        );
        assert!(
            card.why.is_some() && card.check.is_some() && card.evidence.is_some(),
            "{}",
            card.name
        );
        for gate in &card.gates {
            assert!(
                Gate::parse_and_validate(&gate.text).is_ok(),
                "{}",
                gate.text
            );
        }
    }
}

#[test]
fn no_card_repeats_or_contradicts_another() {
    let cards: Vec<_> = all()
        .into_iter()
        .map(|starter| (Meaning::from(&starter.card), starter.card.name))
        .collect();
    for (first, name) in &cards {
        for (second, other) in cards.iter().filter(|(_, other)| other != name) {
            let relations = [
                first.compare(second).relation,
                first.covers(second).relation,
            ];
            assert_eq!(relations, [Relation::Unrelated; 2], "{name}, {other}");
        }
    }
}

#[test]
fn a_line_covers_the_card_that_it_restates_and_no_other() {
    let mut wrong = Vec::new();
    for line in include_str!("instructions.txt").lines().skip(1) {
        let (expected, words) = line.split_once(": ").expect("a label");
        let meaning = Meaning::of(words);
        let is_covered = |starter: &Starter| {
            let mut ways = starter
                .restatements
                .iter()
                .map(|rule| Meaning::of(rule))
                .chain([Meaning::from(&starter.card)]);
            ways.any(|way| meaning.covers(&way).relation == Relation::Same)
        };
        let covered: Vec<_> = packed()
            .into_iter()
            .filter(is_covered)
            .map(|starter| starter.card.name)
            .collect();
        if covered.join(" + ") != expected.replace("none", "") {
            wrong.push(format!("{line} -> {covered:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_loosened_completion_gate_stays_loose() {
    let gates = |strictness| {
        let cards = PACKS[0].cards(strictness).into_iter();
        cards
            .flat_map(|starter| starter.card.gates)
            .map(|gate| gate.text)
            .find(|gate| gate.contains("unverified"))
    };
    assert_eq!(
        gates(Strictness::Warn).as_deref(),
        Some("warn unverified-claim")
    );
    assert_eq!(gates(Strictness::Off), None);
}
