//! Text as the index sees it: hashed stems.

use crate::english::is_negation;
use crate::english::similarity::{is_filler, stem, words};
use crate::text::stable_hash;

/// A longer word is a hash or encoded data.
const LONGEST_WORD: usize = 48;

/// Words so usual in a prompt that sharing them with the past means nothing.
const EVERYDAY: &str = "add again ahead all also back branch change check code commit continue \
    create current done else error everything fail file find first fix get give go good here \
    how issue know let like look make merge more need new next no not now ok okay one only open \
    other out pr push read run same see show some start still sure tell test thank thing think \
    try up update use want way where why work yes";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u32);

impl Term {
    fn of(word: &str) -> Self {
        let [a, b, c, d, ..] = stable_hash(stem(word)).to_le_bytes();
        Self(u32::from_le_bytes([a, b, c, d]))
    }
}

/// The text's terms, in order. A path or an identifier gives its parts, and `TypeScript` also
/// gives `typescript`.
pub fn terms(text: &str) -> Vec<Term> {
    let mut found = Vec::new();
    let runs = text.split(|c: char| !is_of_word(c));
    for run in runs.filter(|run| !run.is_empty()) {
        if run.chars().any(is_unspaced) {
            found.extend(unspaced(run));
            continue;
        }
        let mut parts = words(run);
        // The two words of a contraction are no name.
        if parts.len() > 1 && !parts.iter().all(|it| is_filler(it) || is_negation(it)) {
            parts.push(parts.concat());
        }
        parts.retain(|word| word.len() <= LONGEST_WORD && !is_filler(word));
        found.extend(parts.iter().map(|word| Term::of(word)));
    }
    found
}

/// The text's terms, each once, in the order in which they first stand.
pub fn distinct(text: &str) -> Vec<Term> {
    let mut seen = std::collections::HashSet::new();
    let mut terms = terms(text);
    terms.retain(|term| seen.insert(*term));
    terms
}

pub fn is_of_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '\'' | '’')
}

pub fn everyday() -> Vec<Term> {
    terms(EVERYDAY)
}

/// Whether a letter is of a script that puts no space between words.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// In such a script each pair of neighbours is a term.
fn unspaced(run: &str) -> Vec<Term> {
    let letters: Vec<char> = run.chars().collect();
    let mut found = Vec::new();
    for stretch in letters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
        if is_unspaced(stretch[0]) {
            let pairs = stretch.windows(stretch.len().min(2));
            found.extend(pairs.map(|pair| Term::of(&String::from_iter(pair))));
        } else {
            found.extend(terms(&String::from_iter(stretch)));
        }
    }
    found
}
