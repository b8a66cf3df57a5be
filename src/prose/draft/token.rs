//! The tokens that the grammar reads. It rewrites them, so they own their text.

use super::span::Span;
pub use crate::english::Phrase;
use crate::english::{self, Kind};

/// Bare text that is plainly a command, a flag or a path counts as code.
pub type Token = english::Token<'static>;

pub trait Code {
    /// What it is, if it is code.
    fn span(&self) -> Option<Span>;
}

impl Code for Token {
    fn span(&self) -> Option<Span> {
        (self.kind == Kind::Code).then(|| Span::of(&self.text))
    }
}

pub trait Literals {
    /// The text of each code span of one kind.
    fn spans(&self, kind: Span) -> Vec<&str>;

    /// The text of each code span and quotation.
    fn literals(&self) -> Vec<&str>;
}

impl Literals for [Token] {
    fn spans(&self, kind: Span) -> Vec<&str> {
        let of_kind = self.iter().filter(|token| token.span() == Some(kind));
        of_kind.map(|token| &*token.text).collect()
    }

    fn literals(&self) -> Vec<&str> {
        let literals = self.iter().filter(|token| token.is_literal());
        literals.map(|token| &*token.text).collect()
    }
}
