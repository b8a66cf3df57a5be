//! Which of the candidates the user wants, and how room is made for them.

use anyhow::Result;

use super::Candidate;
use crate::card::{GateLine, Scope};
use crate::english::similarity;
use crate::failure::Failure;
use crate::text;

/// How many cards a refusal names.
const MOST_NAMED: usize = 20;

#[derive(Debug, clap::Args)]
pub struct Selection {
    /// Take only the cards with these words in their name
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Leave out the cards with these words in their name
    #[arg(long, value_name = "NAME")]
    skip: Vec<String>,
    /// Retire this card to make room
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub(super) replace: Vec<String>,
    /// Take a card although another rule covers or contradicts it
    #[arg(long)]
    pub force: bool,
    /// Keep the cards that have a gate out of the context and the budget
    #[arg(long)]
    gate_only: bool,
    /// At a cap, take the cards that fit and list the rest
    #[arg(long)]
    pub(super) fit: bool,
}

impl Selection {
    /// Whether the user has asked for cards by name, or against any objection.
    pub fn insists(&self) -> bool {
        self.force || !self.only.is_empty()
    }

    pub fn choose(&self, mut candidates: Vec<Candidate>) -> Result<Vec<Candidate>> {
        let names = |words: &String, candidate: &Candidate| {
            let words = similarity::words(words).join(" ");
            !words.is_empty()
                && similarity::words(&candidate.card.name)
                    .join(" ")
                    .contains(&words)
        };
        let is_unknown =
            |words: &&String| !candidates.iter().any(|candidate| names(words, candidate));
        if let Some(words) = self.only.iter().chain(&self.skip).find(is_unknown) {
            let failure = Failure::invalid(format!(
                "no card on offer has `{}` in its name",
                text::one_line(words)
            ));
            return Err(naming(failure, candidates.iter()).into());
        }
        candidates.retain(|candidate| {
            let is_named = |words| names(words, candidate);
            (self.only.is_empty() || self.only.iter().any(is_named))
                && !self.skip.iter().any(is_named)
        });
        for Candidate {
            card, placement, ..
        } in &mut candidates
        {
            placement.gate_only |= self.gate_only;
            placement.gate_only &=
                card.gates.iter().any(GateLine::interrupts) && placement.scope != Scope::Session;
        }
        Ok(candidates)
    }
}

pub fn naming<'a>(
    mut failure: Failure,
    candidates: impl ExactSizeIterator<Item = &'a Candidate>,
) -> Failure {
    let more = candidates.len().saturating_sub(MOST_NAMED);
    failure = failure.detail("On offer:");
    for candidate in candidates.take(MOST_NAMED) {
        failure = failure.detail(format!("  {}", candidate.card.name));
    }
    if more > 0 {
        failure.detail(format!("  and {more} more"))
    } else {
        failure
    }
}
