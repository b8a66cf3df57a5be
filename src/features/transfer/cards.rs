//! Our own cards, as a file that leaves and one that arrives.

use anyhow::Result;
use serde::Serialize;

use super::{Reading, origin};
use crate::agent::claude::loading;
use crate::card::{self, Card, ProblemKind, Scope, Status, Word};
use crate::failure::Failure;
use crate::rules::cards::{Cards, LiveCard};
use crate::rules::placement::Placement;
use crate::store::Workspace;
use crate::text::plain;

const HEADER: &str = "# Habits\n\n<!-- To take these cards: habits import FILE -->\n";
/// The keys that say where a card stood, since an export is one file.
const SCOPE_KEY: &str = "scope";
const GATE_ONLY: (&str, &str) = ("load", "never");
/// A card's record, which stays behind even where its values could not be read.
const PRIVATE_KEYS: [&str; 8] = [
    origin::FROM,
    origin::DIGEST,
    "lapses",
    "last_lapse",
    "last-lapse",
    "status",
    "cases",
    "was",
];

#[derive(Debug, Serialize)]
pub struct Export {
    pub cards: Vec<Exported>,
    pub markdown: String,
}

#[derive(Debug, Serialize)]
pub struct Exported {
    id: String,
    name: String,
    scope: Scope,
}

pub fn export(workspace: &Workspace, ids: &[String], scope: Option<Scope>) -> Result<Export> {
    let cards = Cards::load(workspace);
    let mut chosen = ids
        .iter()
        .map(|id| cards.find(id))
        .collect::<Result<Vec<_>>>()?;
    if ids.is_empty() {
        chosen.extend(
            cards
                .iter()
                .filter(|card| !card.paused && (scope.is_some() || card.scope != Scope::Session)),
        );
    }
    chosen.retain(|card| scope.is_none_or(|scope| card.scope == scope));
    if chosen.is_empty() {
        let kind = scope.map(|scope| format!("{scope} ")).unwrap_or_default();
        return Err(
            Failure::refused(format!("there are no {kind}cards to export"))
                .next("habits board")
                .into(),
        );
    }
    let blocks = chosen
        .iter()
        .map(|card| plain(&without_record(portable(workspace, card))).into_owned());
    let listed = |card: &&LiveCard| Exported {
        id: card.id.to_string(),
        name: card.name.clone(),
        scope: card.scope,
    };
    Ok(Export {
        markdown: std::iter::once(HEADER.to_owned())
            .chain(blocks)
            .collect::<Vec<_>>()
            .join("\n"),
        cards: chosen.iter().map(listed).collect(),
    })
}

fn portable(workspace: &Workspace, live: &LiveCard) -> Card {
    let mut card = Card {
        own_paths: live.reach(workspace.root()),
        ..live.card.clone()
    };
    take_key(&mut card, SCOPE_KEY);
    if card.id.scope() != Some(live.scope) {
        card.other
            .push((SCOPE_KEY.to_owned(), live.scope.to_string()));
    }
    if live.gate_only {
        card.other
            .push((GATE_ONLY.0.to_owned(), GATE_ONLY.1.to_owned()));
    }
    for key in PRIVATE_KEYS {
        take_key(&mut card, key);
    }
    card
}

/// Every card is rendered with a status and a count, so the blank ones are cut from its comment.
fn without_record(card: Card) -> String {
    let card = Card {
        status: Status::Active,
        lapses: None,
        last_lapse: None,
        cases: Vec::new(),
        was: Vec::new(),
        ..card
    };
    let mut text = card.render();
    let comment = text.split_off(card.render_visible().len());
    let comment = comment
        .replacen(" status=active", "", 1)
        .replacen(" lapses=-", "", 1);
    let lines = comment
        .split_inclusive('\n')
        .filter(|line| !line.trim().is_empty());
    text.extend(lines);
    text
}

fn take_key(card: &mut Card, key: &str) -> Option<String> {
    let taken = card
        .other
        .extract_if(.., |(known, _)| known.eq_ignore_ascii_case(key));
    taken.last().map(|(_, value)| value)
}

/// `None` for a text that holds no card.
pub(super) fn read(text: &str) -> Option<Reading> {
    let card_file = card::parse(text);
    let file_paths = loading::paths_of(text);
    let mut reading = Reading::default();
    let is_loss = |kind| {
        matches!(
            kind,
            ProblemKind::StrayGate | ProblemKind::RepeatedPart | ProblemKind::UnclosedComment
        )
    };
    for problem in card_file
        .problems
        .iter()
        .filter(|problem| is_loss(problem.kind))
    {
        reading.lose(problem.line, &problem.card, problem.message.as_str());
    }
    let has_cards = !card_file.cards.is_empty();
    for parsed in card_file.cards {
        let (mut card, line) = (parsed.card, parsed.line);
        let fault = match &card {
            _ if parsed.paused => Some("it is paused"),
            card if card.status == Status::Retired => Some("it is retired"),
            card if card.when.is_empty() => Some("it has no `When`"),
            card if card.action.text.is_empty() => Some("it has no `Do` or `Instead`"),
            _ => None,
        };
        if let Some(fault) = fault {
            reading.lose(line, &card.name, fault);
            continue;
        }
        let scope = take_key(&mut card, SCOPE_KEY).and_then(|scope| Scope::parse(&scope));
        let placement = Placement {
            scope: scope.or(card.id.scope()).unwrap_or_default(),
            paths: if card.own_paths.is_empty() {
                file_paths.clone()
            } else {
                card.own_paths.clone()
            },
            gate_only: take_key(&mut card, GATE_ONLY.0).is_some_and(|value| value == GATE_ONLY.1),
        };
        for key in PRIVATE_KEYS.into_iter().chain(["stakes"]) {
            take_key(&mut card, key);
        }
        reading.take(line, card, placement);
    }
    has_cards.then_some(reading)
}
