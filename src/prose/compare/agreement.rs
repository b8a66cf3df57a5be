//! Two lines of prose that share their words and differ in a "not", and can both be followed.
//!
//! A card is one action at one moment. A line of prose may hold a ban and its remedy, a condition,
//! or a page of design, and so a clash between two of them needs a second look.

use std::collections::BTreeSet;

use super::{Meaning, Relation};
use crate::english::similarity::{jaccard, terms};
use crate::english::{Phrase, tokens};

/// In words. A longer paragraph is an account, and some clause of it clashes with anything.
const LONGEST_RULE: usize = 45;
const BANS: &str = "never|not|no|avoid";
const CONDITIONS: &str = "when|if|unless|except|for|in|on";

/// Whether two lines that were found to be opposite can hold together after all.
pub fn can_both_hold(first: &str, second: &str) -> bool {
    let lines = [first, second];
    let [own, other] = lines.map(|line| terms(line).into_iter().collect::<BTreeSet<_>>());
    let [own_ban, other_ban] = lines.map(|line| terms_after(line, BANS));
    let [own_case, other_case] = lines.map(|line| terms_after(line, CONDITIONS));
    // "Never show unredacted logs" is "redact the logs".
    let negates = |ban: &BTreeSet<String>, words: &BTreeSet<String>| {
        let mut roots = ban.iter().filter_map(|term| term.strip_prefix("un"));
        roots.any(|root| words.contains(root))
    };
    let is_other_case = |case: &BTreeSet<String>, words| !case.is_empty() && !case.is_subset(words);
    lines
        .iter()
        .any(|line| line.split_whitespace().count() > LONGEST_RULE)
        || jaccard(&own_ban, &other_ban) >= 0.5
        || negates(&own_ban, &other)
        || negates(&other_ban, &own)
        || (is_other_case(&own_case, &other) && is_other_case(&other_case, &own))
        || differ_in_numbers_alone(lines)
}

/// Most numbers are labels and ports. Those of a setting are for [`super::Quantity`] to compare.
fn differ_in_numbers_alone(lines: [&str; 2]) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let [first, second] = lines.map(|line| Meaning::of(&line.replace(is_digit, "")));
    lines.iter().all(|line| line.contains(is_digit))
        && first.compare(&second).relation != Relation::Opposite
}

/// The terms from the first of some words to the end of their clause.
fn terms_after(line: &str, openings: &str) -> BTreeSet<String> {
    let tokens = tokens(line);
    let rest = tokens.around(openings).map_or(&[][..], |(_, rest)| rest);
    let clause = rest.iter().take_while(|token| !token.is_mark());
    clause.flat_map(|token| terms(&token.text)).collect()
}
