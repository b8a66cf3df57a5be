//! English as tokens, sentences and phrases. Pure, and with no regex, since the hook runs it.
//!
//! `tokens("Didn't run `make`")` is the words `did`, `not` and `run` and a code span, and
//! `.has("not run+")` finds a [`Phrase`] in them. `evidence`, `gate`, `prose` and the features call
//! this, each with a grammar of its own.

mod contraction;
#[cfg(test)]
mod contraction_tests;
mod inflection;
mod phrase;
mod sentence;
pub mod similarity;
#[cfg(test)]
mod tests;
mod token;
mod tokenize;

pub use contraction::AUXILIARIES;
pub use inflection::infinitive;
pub use phrase::{Phrase, strip_opening};
pub use sentence::{clauses, sentences};
pub use token::{Kind, Token, is_negation};
pub use tokenize::tokens;
