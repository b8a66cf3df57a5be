//! Prose as tokens, and the phrase matching that the grammar is written in.
//!
//! A phrase list is `a|b c|d+`: alternatives between bars, words between spaces. `+` allows a
//! word's inflections (`commit+` matches `committing`), and `_` stands for any code span.

use std::ops::Range;

use super::span::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Mark,
    /// Text in quotation marks.
    Quote,
    /// Text in backticks, or bare text that is plainly a command, a flag or a path.
    Span(Span),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    /// A word is in lower case. All else is as it was written.
    pub text: String,
}

impl Token {
    pub fn new(kind: Kind, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { kind, text }
    }

    pub fn word(text: &str) -> Self {
        Self::new(Kind::Word, text.to_lowercase())
    }

    pub fn code(text: &str) -> Self {
        Self::new(Kind::Span(Span::of(text)), text)
    }

    pub fn span(&self) -> Option<Span> {
        match self.kind {
            Kind::Span(span) => Some(span),
            _ => None,
        }
    }

    /// Whether it is text to be taken letter for letter.
    pub fn is_literal(&self) -> bool {
        matches!(self.kind, Kind::Span(_) | Kind::Quote)
    }

    /// Whether it is one of a list of single words.
    pub fn is(&self, words: &str) -> bool {
        words.split('|').any(|word| self.matches(word))
    }

    fn matches(&self, word: &str) -> bool {
        if self.is_literal() {
            return word == "_";
        }
        match word.strip_suffix('+') {
            Some(stem) if stem.ends_with(char::is_alphabetic) => is_inflection(&self.text, stem),
            _ => self.text == word,
        }
    }
}

fn is_inflection(word: &str, stem: &str) -> bool {
    let without_e = stem.strip_suffix('e').and_then(|s| word.strip_prefix(s));
    let without_y = stem.strip_suffix('y').and_then(|s| word.strip_prefix(s));
    let ending = word.strip_prefix(stem);
    let doubled = ending.and_then(|ending| ending.strip_prefix(stem.chars().last()?));
    matches!(ending, Some("" | "s" | "es" | "ed" | "ing"))
        || matches!(without_e.or(doubled), Some("ed" | "ing"))
        || matches!(without_y, Some("ies" | "ied"))
}

pub trait Phrase {
    /// The length of the longest of the phrases that the tokens start with.
    fn opening(&self, phrases: &str) -> Option<usize>;

    /// Where the first of the phrases stands.
    fn locate(&self, phrases: &str) -> Option<Range<usize>>;

    /// What follows one of the phrases, if the tokens start with it.
    fn after(&self, phrases: &str) -> Option<&[Token]>;

    /// The tokens without any run of the phrases at their start.
    fn past(&self, phrases: &str) -> &[Token];

    /// What stands before and after the first of the phrases.
    fn around(&self, phrases: &str) -> Option<(&[Token], &[Token])>;

    /// The tokens without any of the phrases.
    fn less(&self, phrases: &str) -> Vec<Token>;

    /// The text of each code span of one kind.
    fn spans(&self, kind: Span) -> Vec<&str>;

    /// The text of each code span and quotation.
    fn literals(&self) -> Vec<&str>;

    fn has(&self, phrases: &str) -> bool {
        self.locate(phrases).is_some()
    }

    fn opens(&self, phrases: &str) -> bool {
        self.opening(phrases).is_some()
    }

    /// Whether nothing is left but marks once the phrases are taken out.
    fn is_only(&self, phrases: &str) -> bool {
        self.less(phrases)
            .iter()
            .all(|left| left.kind == Kind::Mark)
    }
}

impl Phrase for [Token] {
    fn opening(&self, phrases: &str) -> Option<usize> {
        let length = |phrase: &str| {
            phrase
                .split(' ')
                .try_fold(0, |at, word| self.get(at)?.matches(word).then_some(at + 1))
        };
        phrases.split('|').filter_map(length).max()
    }

    fn locate(&self, phrases: &str) -> Option<Range<usize>> {
        (0..self.len()).find_map(|at| Some(at..at + self[at..].opening(phrases)?))
    }

    fn after(&self, phrases: &str) -> Option<&[Token]> {
        Some(&self[self.opening(phrases)?..])
    }

    fn past(&self, phrases: &str) -> &[Token] {
        let mut rest = self;
        while let Some(shorter) = rest.after(phrases) {
            rest = shorter;
        }
        rest
    }

    fn around(&self, phrases: &str) -> Option<(&[Token], &[Token])> {
        let found = self.locate(phrases)?;
        Some((&self[..found.start], &self[found.end..]))
    }

    fn less(&self, phrases: &str) -> Vec<Token> {
        let (mut kept, mut rest) = (Vec::new(), self.past(phrases));
        while let Some((first, others)) = rest.split_first() {
            kept.push(first.clone());
            rest = others.past(phrases);
        }
        kept
    }

    fn spans(&self, kind: Span) -> Vec<&str> {
        let of_kind = self.iter().filter(|token| token.span() == Some(kind));
        of_kind.map(|token| token.text.as_str()).collect()
    }

    fn literals(&self) -> Vec<&str> {
        let literals = self.iter().filter(|token| token.is_literal());
        literals.map(|token| token.text.as_str()).collect()
    }
}
