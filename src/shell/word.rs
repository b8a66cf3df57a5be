//! A word as a program would receive it.

use std::sync::Arc;

use super::Selection;
use crate::world::Slashed;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    text: Arc<str>,
    certainty: Certainty,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Certainty {
    Known,
    /// Only a date or a number in it is unknown, so as a path it still says where it lies.
    Vague,
    /// It stands for each of the paths that `find` or a glob would give.
    Selected(Arc<Selection>),
    Unknown,
}

impl Certainty {
    /// The certainty of two texts side by side.
    pub fn and(&self, other: &Certainty) -> Certainty {
        match (self, other) {
            (Certainty::Known, Certainty::Known) => Certainty::Known,
            (Certainty::Known | Certainty::Vague, Certainty::Known | Certainty::Vague) => {
                Certainty::Vague
            }
            _ => Certainty::Unknown,
        }
    }
}

impl Word {
    pub fn new(text: impl Into<Arc<str>>) -> Self {
        Self::with(text, Certainty::Known)
    }

    pub(super) fn unknown(text: impl Into<Arc<str>>) -> Self {
        Self::with(text, Certainty::Unknown)
    }

    pub(super) fn selected(selection: Selection) -> Self {
        let text = selection.example().slashed().into_owned();
        Self::with(text, Certainty::Selected(Arc::new(selection)))
    }

    pub(super) fn with(text: impl Into<Arc<str>>, certainty: Certainty) -> Self {
        let text = text.into();
        Self { text, certainty }
    }

    /// The word with its quotes removed. A part that is unknown stands as it was written: `$NAME`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text, if all of it is known.
    pub fn known(&self) -> Option<&str> {
        (self.certainty == Certainty::Known).then_some(&self.text)
    }

    pub(super) fn certainty(&self) -> &Certainty {
        &self.certainty
    }

    /// Words put together, which are as certain as the least certain of them.
    pub(super) fn join<'a>(words: impl IntoIterator<Item = &'a Word>, separator: &str) -> Self {
        let words: Vec<&Word> = words.into_iter().collect();
        if let [only] = words.as_slice() {
            return (*only).clone();
        }
        let certainty = words
            .iter()
            .fold(Certainty::Known, |so_far, word| so_far.and(&word.certainty));
        let texts: Vec<&str> = words.iter().map(|word| word.text()).collect();
        Self::with(texts.join(separator), certainty)
    }

    /// The text, if it is known well enough to say where a path lies.
    pub(super) fn as_path(&self) -> Option<&str> {
        let is_placed = matches!(self.certainty, Certainty::Known | Certainty::Vague);
        (is_placed && !self.text.is_empty()).then_some(&self.text)
    }

    /// A part of this word, such as the value in `--flag=value`.
    pub(super) fn part(&self, text: &str) -> Self {
        Self::with(text, self.certainty.clone())
    }
}

/// Splits text at white space, keeping what is in quotes together. `None` if a quote is left open.
pub(super) fn split_words(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for letter in text.chars() {
        match (quote, letter) {
            (None, '"' | '\'') => {
                quote = Some(letter);
                word.get_or_insert_default();
            }
            (Some(open), _) if open == letter => quote = None,
            (None, _) if letter.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}
