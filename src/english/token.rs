//! One word, mark, code span or quotation.

use std::borrow::Cow;
use std::ops::Range;

use super::inflection::is_inflection;
use crate::text::listed;

const NEGATIONS: &str = "not no never neither nor none nothing nobody without";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Also a number, or a path, flag or name that has no backticks: `12/12`, `src/*.rs`, `--force`.
    Word,
    /// Punctuation, a symbol or a line break. Every dash is `-`, every arrow `→`, and `...` is `.`.
    Mark,
    /// Text in backticks.
    Code,
    /// Text in quotation marks.
    Quote,
}

#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub kind: Kind,
    /// A word is in lower case. Code and quotations are as written, less the marks around them.
    pub text: Cow<'a, str>,
    /// Its bytes in the text that was read. The two words of a contraction have the same.
    pub range: Range<usize>,
}

/// Wherever the two stand.
impl PartialEq for Token<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.text == other.text
    }
}

impl Token<'static> {
    /// A token that stands in no text.
    pub fn new(kind: Kind, text: impl Into<String>) -> Self {
        Self {
            kind,
            text: Cow::Owned(text.into()),
            range: 0..0,
        }
    }

    pub fn word(text: &str) -> Self {
        Self::new(Kind::Word, text.to_lowercase())
    }

    pub fn code(text: &str) -> Self {
        Self::new(Kind::Code, text)
    }
}

impl Token<'_> {
    /// Whether it is code or a quotation, which is mentioned and not said.
    pub fn is_literal(&self) -> bool {
        matches!(self.kind, Kind::Code | Kind::Quote)
    }

    /// A word in the case that it has in the text that was read.
    pub fn written<'s>(&'s self, source: &'s str) -> &'s str {
        let written = source.get(self.range.clone());
        let written = written.filter(|it| it.eq_ignore_ascii_case(&self.text));
        written.unwrap_or(&self.text)
    }

    pub fn is_mark(&self) -> bool {
        self.kind == Kind::Mark
    }

    pub fn is_negation(&self) -> bool {
        self.is_in(NEGATIONS)
    }

    /// Whether it is one of a [phrase list](super::Phrase) of single words.
    pub fn is(&self, words: &str) -> bool {
        words.split('|').any(|word| self.matches(word))
    }

    /// Whether it is in a table of words and marks with spaces between them. For a long table this
    /// is much faster than [`is`](Self::is).
    pub fn is_in(&self, table: &str) -> bool {
        !self.is_literal() && listed(table, &self.text)
    }

    pub(super) fn matches(&self, word: &str) -> bool {
        if self.is_literal() {
            return word == "_";
        }
        match word.strip_suffix('+') {
            Some(stem) if stem.ends_with(char::is_alphabetic) => is_inflection(&self.text, stem),
            _ => self.text == word,
        }
    }
}

/// Whether a word in lower case denies what goes with it. "Didn't" has become `did not` by now.
pub fn is_negation(word: &str) -> bool {
    listed(NEGATIONS, word)
}
