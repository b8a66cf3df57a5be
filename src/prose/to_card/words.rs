//! Cuts a sentence at its words, and makes a sentence of the pieces.

use crate::card::markdown::after;
use crate::text::end_sentence;

pub const SMALL_WORDS: [&str; 20] = [
    "a", "an", "the", "to", "of", "in", "on", "for", "and", "or", "with", "by", "at", "from",
    "that", "any", "my", "is", "as", "into",
];

pub fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    after(text, word)?.strip_prefix(' ')
}

/// Splits at the first of the marks that stands outside backticks.
pub fn split_at_any<'a>(text: &'a str, marks: &[&str]) -> Option<(&'a str, &'a str)> {
    let mut in_code = false;
    text.char_indices().find_map(|(at, character)| {
        in_code ^= character == '`';
        let rest = marks.iter().find_map(|mark| after(&text[at..], mark));
        Some((&text[..at], rest.filter(|_| !in_code)?))
    })
}

pub fn trim(text: &str) -> &str {
    let bare = text.trim().trim_end_matches([',', ';', '!']);
    // The dot of `git add .` is no full stop.
    bare.strip_suffix('.')
        .filter(|rest| !rest.ends_with([' ', '.']))
        .unwrap_or(bare)
}

pub fn capital(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    let is_word = first_word
        .chars()
        .all(|c| c.is_lowercase() || matches!(c, '\'' | '’' | ',' | '-'));
    let mut characters = text.chars();
    match characters.next() {
        Some(first) if is_word => first.to_uppercase().chain(characters).collect(),
        _ => text.to_owned(),
    }
}

pub fn sentence(text: &str) -> String {
    end_sentence(&capital(trim(text)))
}
