//! How alike two pieces of text are, by the words that carry their meaning.

use std::collections::BTreeSet;

use rust_stemmers::{Algorithm, Stemmer};

use super::contraction::expansion;
use super::token::{Kind, Token};
use super::tokenize::{is_letter, lower, tokens};
use crate::text::listed;

const FILLER: &str = "a about am an and any are as at be been but by can could did do does for from \
    had has have i if in into is it its just me my of on or our please should so than that the their \
    them then there these they this those to us was we were what when which while will with would you your";

/// The text's words in lower case, with no marks, and with code, paths and identifiers split into
/// their parts.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let apostrophes = ['\'', '’'];
    for run in text.split(|it: char| !is_letter(it) && !apostrophes.contains(&it)) {
        let run = run.trim_matches(apostrophes);
        if let Some(expanded) = expansion(&lower(run)) {
            words.extend(expanded.map(str::to_owned));
            continue;
        }
        let (mut word, mut after_lower) = (String::new(), false);
        for letter in run.chars().filter(|it| !apostrophes.contains(it)) {
            if after_lower && letter.is_uppercase() {
                words.push(std::mem::take(&mut word));
            }
            word.extend(letter.to_lowercase());
            after_lower = letter.is_lowercase();
        }
        words.extend((!word.is_empty()).then_some(word));
    }
    words
}

/// The text's tokens, with all but code and marks split into [`words`]: `off-limits` is two.
pub fn split_tokens(text: &str) -> Vec<Token<'_>> {
    let mut split = Vec::new();
    for token in tokens(text) {
        match token.kind {
            Kind::Code | Kind::Mark => split.push(token),
            Kind::Word | Kind::Quote => {
                split.extend(words(&token.text).iter().map(|word| Token::word(word)));
            }
        }
    }
    split
}

/// The stem of a word in lower case.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// Whether a word in lower case carries no meaning of its own.
pub fn is_filler(word: &str) -> bool {
    listed(FILLER, word)
}

/// The stems of the text's words, in order, less the filler.
pub fn terms(text: &str) -> Vec<String> {
    let words = words(text);
    let meaningful = words.iter().filter(|word| !is_filler(word));
    meaningful.map(|word| stem(word)).collect()
}

/// The share of all items that are in both sets.
pub fn jaccard<T: Ord>(a: &BTreeSet<T>, b: &BTreeSet<T>) -> f64 {
    let shared = a.intersection(b).count();
    shared as f64 / (a.len() + b.len() - shared).max(1) as f64
}
