//! Parts the moment of a rule from its deed.

use super::action::forbidden;
use super::words::{SMALL_WORDS, first_person, split_at_any, trim};
use crate::english::{self, Phrase, infinitive, strip_opening};

/// Words that bring in a moment, and what the moment then starts with.
const MOMENTS: &[(&str, Timing)] = &[
    ("whenever", Timing::At),
    ("when", Timing::At),
    ("every time", Timing::At),
    ("each time", Timing::At),
    ("any time", Timing::At),
    ("if", Timing::At),
    ("while", Timing::At),
    ("once", Timing::At),
    ("before", Timing::Before),
    ("prior to", Timing::Before),
    ("after", Timing::After),
];

const ORDERS: &str = "always|never|do not|use|ask|add|update|prefer|keep|tell|say|run|check|write";
const NO_ORDER_AFTER: &str = "i|you|we|they|it|not|never|always|can|must|will|test|tests";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Timing {
    At,
    Before,
    After,
}

fn timing_of(text: &str) -> Option<(Timing, &str)> {
    MOMENTS
        .iter()
        .find_map(|(word, timing)| Some((*timing, strip_opening(text, word)?)))
}

/// `before X`, or just `X`.
pub fn moment_alone(words: &str) -> String {
    let (timing, rest) = timing_of(words).unwrap_or((Timing::At, words));
    moment_of(timing, rest)
}

/// `when X, Y`.
pub fn moment_first(rule: &str) -> Option<(String, &str)> {
    let (timing, rest) = timing_of(rule)?;
    let (moment, deed) = split_at_any(rest, &[", ", ": ", " then ", " -> ", " → ", "; "])
        .or_else(|| split_at_order(rest))
        .unwrap_or((rest, ""));
    Some((moment_of(timing, moment), deed))
}

/// With no comma, the action starts at a word that gives an order and has no subject before it.
fn split_at_order(text: &str) -> Option<(&str, &str)> {
    let mut halves = text
        .match_indices(' ')
        .map(|(at, _)| (&text[..at], &text[at + 1..]));
    halves.find(|(moment, deed)| {
        let before = moment.rsplit(' ').next().unwrap_or_default();
        strip_opening(deed, ORDERS).is_some()
            && english::tokens(before).before(NO_ORDER_AFTER).is_none()
            && !SMALL_WORDS.contains(&before)
    })
}

/// `Y before X`.
pub fn moment_last(rule: &str) -> Option<(String, &str)> {
    let found = MOMENTS.iter().filter_map(|(word, timing)| {
        let (deed, moment) = split_at_any(rule, &[&format!(" {word} ")])?;
        Some((deed, *timing, moment))
    });
    let (deed, timing, moment) = found.min_by_key(|(deed, ..)| deed.len())?;
    // "Never push before the tests pass" forbids something: its moment is the push.
    if timing == Timing::Before && forbidden(deed).is_some() {
        return None;
    }
    Some((moment_of(timing, moment), deed))
}

fn moment_of(timing: Timing, words: &str) -> String {
    let words = first_person(trim(words));
    let (first, rest) = words.split_at(words.find(' ').unwrap_or(words.len()));
    let own_verb = strip_opening(&words, "i").filter(|rest| strip_opening(rest, "am").is_none());
    match (timing, infinitive(first), own_verb) {
        (Timing::At, Some(_), _) => format!("I am {words}"),
        (Timing::At, None, _) | (Timing::After, None, Some(_)) => words,
        (Timing::Before, Some(verb), _) => format!("I am about to {verb}{rest}"),
        (Timing::Before, None, Some(deed)) => format!("I am about to {deed}"),
        (Timing::Before, None, None) => format!("it is just before {words}"),
        (Timing::After, Some(_), _) => format!("I have finished {words}"),
        (Timing::After, None, None) => format!("it is just after {words}"),
    }
}
