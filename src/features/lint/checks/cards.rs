//! Cards that are broken, share an id, or have outgrown being only written.

use std::collections::BTreeMap;

use super::Subject;
use crate::card::{ProblemKind, Stakes};
use crate::features::lint::{Finding, Fix, Rule, rules};
use crate::rules::cards::{Cards, FileProblem, LiveCard};
use crate::store::Workspace;

rules! {
    BROKEN_CARD = Error("broken-card"),
        summary: "A card has no moment or no action, or a part of it cannot be read",
        explanation: "A card is a heading, a `**When**` line, one `**Do**` or `**Instead**` line, \
            and a comment that holds its keys and gates. The other cards in the file still load.";

    UNTRACKED_CARD = Warning("untracked-card"),
        summary: "A card has no id or no comment",
        explanation: "The agent reads it all the same, but its lapses and cases have nowhere to be \
            kept. `habits lint --fix` adds what is missing.";

    pub DUPLICATE_ID = Error("duplicate-id"),
        summary: "Two cards have one id",
        explanation: "Two branches can each mint the next id. The gates of both cards run, but no \
            command can tell them apart. `habits lint --fix` renumbers the later card, and its cases \
            with it.";

    EXHAUSTED_LADDER = Error("exhausted-ladder"),
        summary: "A card has lapsed three times and still has no blocking gate",
        explanation: "Sharpening and moving it have not worked, and saying it louder will not. Give \
            it a gate with `habits enforce`, or retire it with `habits drop`.";

    UNGATED_CRITICAL = Warning("ungated-critical"),
        summary: "A critical card has no gate",
        explanation: "A written rule is followed most of the time, which is not enough where one \
            miss is too many. Give it a gate with `habits enforce`.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let problems = with_their_cards(subject).filter_map(|(found, card)| of_problem(found, card));
    problems
        .chain(duplicate_ids(subject.workspace, subject.cards))
        .chain(subject.cards.iter().filter_map(ungated))
        .collect()
}

/// Each problem, and the card that it is about.
pub(super) fn with_their_cards<'a>(
    subject: &Subject<'a>,
) -> impl Iterator<Item = (&'a FileProblem, Option<&'a LiveCard>)> {
    let cards = subject
        .cards
        .iter()
        .filter(|_| !subject.cards.problems.is_empty());
    let by_place: BTreeMap<_, _> = cards
        .map(|card| ((card.file.as_os_str(), &card.id, card.line), card))
        .collect();
    subject.cards.problems.iter().map(move |found| {
        let at = |line| (found.file.as_os_str(), &found.problem.card, line);
        let above = by_place.range(at(0)..=at(found.problem.line)).next_back();
        (found, above.map(|(_, card)| *card))
    })
}

fn of_problem(found: &FileProblem, card: Option<&LiveCard>) -> Option<Finding> {
    let problem = &found.problem;
    let at = |rule: &Rule| rule.at(&found.file, problem.line, &problem.message);
    let boxed = card.cloned().map(Box::new);
    match problem.kind {
        ProblemKind::NoId => Some(at(&UNTRACKED_CARD).fix(boxed.map(Fix::Renumber))),
        // A card that gets an id gets its comment with it.
        ProblemKind::NoComment if card.is_some_and(|card| card.id.parts().is_none()) => None,
        ProblemKind::NoComment => Some(at(&UNTRACKED_CARD).fix(boxed.map(Fix::Comment))),
        ProblemKind::VisibleComment => None,
        _ => Some(at(&BROKEN_CARD)),
    }
}

pub fn duplicate_ids(workspace: &Workspace, cards: &Cards) -> Vec<Finding> {
    let mut cards: Vec<&LiveCard> = cards.iter().collect();
    cards.sort_by_key(|card| (card.added.is_none(), card.added));
    let mut first_with_id = BTreeMap::new();
    let mut findings = Vec::new();
    for card in cards {
        let first = *first_with_id.entry(card.id.to_uppercase()).or_insert(card);
        if !std::ptr::eq(first, card) {
            let place = format!(
                "the first is at {}:{}",
                workspace.show(&first.file),
                first.line
            );
            let finding = DUPLICATE_ID.on(card, format!("{} is the id of two cards", card.id));
            findings.push(
                finding
                    .pointing_at(&card.id)
                    .help(place)
                    .fix(Fix::Renumber(card.clone().into())),
            );
        }
    }
    findings
}

fn ungated(card: &LiveCard) -> Option<Finding> {
    let enforce = card.id.command("enforce", "");
    if card.is_exhausted() {
        let message = format!(
            "{} has lapsed {} times, and nothing enforces it",
            card.id, card.lapses?
        );
        return Some(
            EXHAUSTED_LADDER
                .on(card, message)
                .next(enforce)
                .next(card.id.command("drop", "--why 'it does not hold'")),
        );
    }
    let is_bare = card.stakes == Stakes::Critical && card.gates.is_empty() && !card.is_enforced();
    is_bare.then(|| {
        UNGATED_CRITICAL
            .on(card, format!("{} is critical, and has no gate", card.id))
            .next(enforce)
    })
}
