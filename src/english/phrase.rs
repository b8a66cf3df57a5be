//! The phrase matching that the grammars are written in.

use std::ops::Range;

use super::token::Token;
use super::tokenize::tokens;

/// No phrase that opens a text is longer, in bytes.
const LONGEST_OPENING: usize = 64;

/// A phrase list is `a|b c|d+`: alternatives between bars, words between spaces. `+` allows a
/// word's inflections (`commit+` matches `committing`), and `_` stands for any code or quotation.
pub trait Phrase<'a> {
    /// The length of the longest of the phrases that the tokens start with.
    fn opening(&self, phrases: &str) -> Option<usize>;

    /// The length of one phrase, if the tokens start with it.
    fn opening_with(&self, phrase: &str) -> Option<usize>;

    /// Where the first of the phrases stands.
    fn locate(&self, phrases: &str) -> Option<Range<usize>>;

    /// What follows one of the phrases, if the tokens start with it.
    fn after(&self, phrases: &str) -> Option<&Self>;

    /// What stands before one of the phrases, the longest, if the tokens end with it.
    fn before(&self, phrases: &str) -> Option<&Self>;

    /// What stands before and after the first of the phrases.
    fn around(&self, phrases: &str) -> Option<(&Self, &Self)>;

    /// The tokens without any of the phrases.
    fn less(&self, phrases: &str) -> Vec<Token<'a>>;

    /// The tokens without any run of the phrases at their start.
    fn past(&self, phrases: &str) -> &Self {
        let mut rest = self;
        while let Some(shorter) = rest.after(phrases) {
            rest = shorter;
        }
        rest
    }

    fn has(&self, phrases: &str) -> bool {
        self.locate(phrases).is_some()
    }

    fn opens(&self, phrases: &str) -> bool {
        self.opening(phrases).is_some()
    }

    /// Whether nothing is left but marks once the phrases are taken out.
    fn is_only(&self, phrases: &str) -> bool {
        self.less(phrases).iter().all(Token::is_mark)
    }
}

impl<'a> Phrase<'a> for [Token<'a>] {
    fn opening(&self, phrases: &str) -> Option<usize> {
        let each = phrases.split('|');
        each.filter_map(|phrase| self.opening_with(phrase)).max()
    }

    fn opening_with(&self, phrase: &str) -> Option<usize> {
        let mut words = phrase.split_ascii_whitespace();
        let length = words.try_fold(0, |at, word| self.get(at)?.matches(word).then_some(at + 1));
        length.filter(|it| *it > 0)
    }

    fn locate(&self, phrases: &str) -> Option<Range<usize>> {
        (0..self.len()).find_map(|at| Some(at..at + self[at..].opening(phrases)?))
    }

    fn after(&self, phrases: &str) -> Option<&Self> {
        Some(&self[self.opening(phrases)?..])
    }

    fn before(&self, phrases: &str) -> Option<&Self> {
        let start = |phrase: &str| {
            phrase.rsplit(' ').try_fold(self.len(), |end, word| {
                self[..end].last()?.matches(word).then(|| end - 1)
            })
        };
        Some(&self[..phrases.split('|').filter_map(start).min()?])
    }

    fn around(&self, phrases: &str) -> Option<(&Self, &Self)> {
        let found = self.locate(phrases)?;
        Some((&self[..found.start], &self[found.end..]))
    }

    fn less(&self, phrases: &str) -> Vec<Token<'a>> {
        let (mut kept, mut rest) = (Vec::new(), self.past(phrases));
        while let Some((first, others)) = rest.split_first() {
            kept.push(first.clone());
            rest = others.past(phrases);
        }
        kept
    }
}

/// The text as written after one of the phrases and a space, if it starts so.
pub fn strip_opening<'a>(text: &'a str, phrases: &str) -> Option<&'a str> {
    let tokens = tokens(&text[..text.floor_char_boundary(LONGEST_OPENING)]);
    let (phrase, rest) = tokens.split_at(tokens.opening(phrases)?);
    let end = phrase.last()?.range.end;
    let cuts_contraction = rest.first().is_some_and(|next| next.range.start < end);
    let is_whole = phrase[0].range.start == 0 && !cuts_contraction;
    text[end..].strip_prefix(' ').filter(|_| is_whole)
}
