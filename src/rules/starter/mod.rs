//! The cards that `setup` can offer: the packs, and those made from a project's own files.
//!
//! `setup` and `audit` call this.

mod from_stack;
#[cfg(test)]
mod tests;

pub use from_stack::cards_for;

use crate::card::{self, Card, Id};
use crate::gate::{Builtin, Gate, Verdict};
use crate::store::config::Strictness;

/// What the `source` of every starter card begins with.
pub const SOURCE: &str = "starter/";

#[derive(Debug)]
pub struct Pack {
    pub name: &'static str,
    text: &'static str,
}

macro_rules! packs {
    ($($name:literal),*) => {
        [$(Pack { name: $name, text: include_str!(concat!("../../../starter/", $name, ".md")) }),*]
    };
}

pub const PACKS: [Pack; 5] = packs!["core", "safety", "craft", "truth", "communication"];

/// A card with no id yet.
#[derive(Debug, Clone)]
pub struct Starter {
    pub card: Card,
    /// Short rules of which any one makes the card needless.
    pub restatements: Vec<String>,
}

impl Pack {
    /// A card must not switch on a completion gate that the user has loosened.
    pub fn cards(&self, completion_gate: Strictness) -> Vec<Starter> {
        let completion = |verdict| Gate::builtin(verdict, Builtin::UnverifiedClaim).to_string();
        let as_set = |line: String| match completion_gate {
            _ if line != completion(Verdict::Deny) => Some(line),
            Strictness::Deny => Some(line),
            Strictness::Warn => Some(completion(Verdict::Warn)),
            Strictness::Off => None,
        };
        let starter = |parsed: card::Parsed| {
            let mut card = Card {
                id: Id::default(),
                ..parsed.card
            };
            let gates = std::mem::take(&mut card.gates);
            card.set_gates(gates.into_iter().filter_map(|gate| as_set(gate.text)));
            let restatements = restatements(&card.name);
            Starter { card, restatements }
        };
        card::parse(self.text)
            .cards
            .into_iter()
            .map(starter)
            .collect()
    }
}

fn restatements(name: &str) -> Vec<String> {
    let lines = include_str!("../../../starter/restatements.txt").lines();
    let under_name = lines.skip_while(|line| *line != name).skip(1);
    let rules = under_name.map_while(|line| line.strip_prefix("    "));
    rules.map(str::to_owned).collect()
}
