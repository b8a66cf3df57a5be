//! Whether a card or a line of prose already says the same as another, in other words.
//!
//! A rule is read as concepts that are wanted, forbidden, or part of its moment. Two rules are the
//! same when most of those agree, and opposite when they are about one thing and disagree.
//! `add`, `setup`, `import`, `review` and `learn` call this.

mod agreement;
mod orders;
mod overlap;
mod pairing;
mod prose;
mod quantity;
mod statement;
#[cfg(test)]
mod tests;
mod tokens;
mod vocabulary;

use serde::Serialize;

pub use agreement::can_both_hold;
pub use pairing::likely_pairs;
pub use prose::{ProseRule, prose_rules};
pub use quantity::Quantity;
use statement::Statement;
use tokens::{Token, tokens};
use vocabulary::Kind;

use crate::english::similarity;
use crate::text;

/// The sentences and clauses of one rule that are also compared by themselves.
const MOST_PARTS: usize = 16;

/// What a rule asks for, ready to be compared. Make it once for each rule.
#[derive(Debug, Clone, Default)]
pub struct Meaning {
    whole: Statement,
    parts: Vec<Statement>,
    /// A card's name, where it is a rule in itself and adds to the card's words.
    name: Option<Statement>,
    /// A hash of its words, for rules that the vocabulary can make nothing of.
    wording: Option<u64>,
    /// A bit for each concept. Most pairs of rules share none, and are done with at once.
    topics: u128,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    Same,
    /// They are about the same thing, and cannot both be followed.
    Opposite,
    Unrelated,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Likeness {
    pub relation: Relation,
    /// From 0 to 1: how far the two are about the same thing.
    pub score: f64,
}

impl Likeness {
    const NONE: Self = Self {
        relation: Relation::Unrelated,
        score: 0.0,
    };
    const IDENTICAL: Self = Self {
        relation: Relation::Same,
        score: 1.0,
    };

    /// The one that says most: any relation before none, then by score.
    pub fn best(all: impl IntoIterator<Item = Self>) -> Self {
        let rank = |likeness: &Self| (likeness.relation != Relation::Unrelated, likeness.score);
        all.into_iter().fold(Self::NONE, |best, next| {
            if rank(&next) > rank(&best) {
                next
            } else {
                best
            }
        })
    }
}

impl Meaning {
    pub fn of(prose: &str) -> Self {
        Self::of_card("", "", prose)
    }

    pub fn of_card(name: &str, when: &str, action: &str) -> Self {
        let moment = Statement::moment(&tokens(when));
        let mut parts: Vec<_> = parts_of(action)
            .iter()
            .map(|part| Statement::joined([part, &moment]))
            .collect();
        let whole = Statement::joined(parts.iter().chain([&moment]));
        parts.truncate(if parts.len() > 1 { MOST_PARTS } else { 0 });
        parts.retain(|part| !part.is_label());
        let name = Some(Statement::joined(&parts_of(name))).filter(|name| {
            let is_new = |term: &statement::Term| {
                whole
                    .terms
                    .iter()
                    .all(|known| known.concept.id != term.concept.id)
            };
            name.substance() >= 1.5
                && name
                    .terms
                    .iter()
                    .any(|term| term.concept.kind != Kind::Faint && is_new(term))
        });
        let topics = whole
            .terms
            .iter()
            .chain(name.iter().flat_map(|name| &name.terms));
        let topics = topics.fold(0, |topics, term| match term.concept.kind {
            Kind::Faint => topics,
            Kind::Choice(family) => topics | 1 << (family % 128),
            Kind::Plain | Kind::Definite | Kind::Name => topics | 1 << (term.concept.id % 128),
        });
        let words = similarity::words(&format!("{when} {action}"));
        let wording = (!words.is_empty()).then(|| text::stable_hash(words.join(" ")));
        Self {
            whole,
            parts,
            name,
            wording,
            topics,
        }
    }

    /// Whether this rule makes `other` needless. It may say more besides.
    pub fn covers(&self, other: &Self) -> Likeness {
        if let Some(plain) = self.at_a_glance(other) {
            return plain;
        }
        let by_words = self
            .statements()
            .map(|offered| overlap::likeness(offered, &other.whole));
        let by_names = self
            .by_name(other)
            .filter(|likeness| likeness.relation == Relation::Same);
        Likeness::best(by_words.chain(by_names).chain(self.clashes(other)))
    }

    /// Whether the two are one rule, or contradict each other. The order does not matter.
    pub fn compare(&self, other: &Self) -> Likeness {
        if let Some(plain) = self.at_a_glance(other) {
            return plain;
        }
        let both_ways = [(self, other), (other, self)]
            .into_iter()
            .flat_map(|(first, second)| {
                let whole = overlap::likeness(&first.whole, &second.whole);
                first.clashes(second).chain([whole])
            });
        Likeness::best(both_ways)
    }

    fn at_a_glance(&self, other: &Self) -> Option<Likeness> {
        if self.wording.is_some() && self.wording == other.wording {
            Some(Likeness::IDENTICAL)
        } else {
            (self.topics & other.topics == 0).then_some(Likeness::NONE)
        }
    }

    fn statements(&self) -> impl Iterator<Item = &Statement> {
        std::iter::once(&self.whole).chain(&self.parts)
    }

    /// Two names are never compared: unlike cards may both be called "Code style".
    fn by_name(&self, other: &Self) -> impl Iterator<Item = Likeness> {
        let offered = self
            .name
            .iter()
            .map(|name| overlap::likeness(name, &other.whole));
        let needed = other.name.iter().flat_map(|name| {
            self.statements()
                .map(move |offered| overlap::likeness(offered, name))
        });
        offered.chain(needed)
    }

    fn clashes(&self, other: &Self) -> impl Iterator<Item = Likeness> {
        self.statements()
            .flat_map(|offered| {
                other
                    .statements()
                    .map(move |needed| overlap::likeness(offered, needed))
            })
            .filter(|likeness| likeness.relation == Relation::Opposite)
    }
}

/// Each instruction in a text, and each sentence that holds several.
fn parts_of(text: &str) -> Vec<Statement> {
    let mut parts = Vec::new();
    for sentence in tokens(text).split(|token| *token == Token::FullStop) {
        let instructions = statement::instructions(sentence);
        if instructions.len() > 1 {
            parts.push(Statement::joined(&instructions));
        }
        parts.extend(
            instructions
                .into_iter()
                .filter(|part| !part.terms.is_empty()),
        );
    }
    parts
}
