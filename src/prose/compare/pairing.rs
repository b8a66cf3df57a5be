//! Which of many rules are worth comparing, in time that grows with their number and not its square.

use std::collections::{BTreeSet, HashMap};

use super::Meaning;
use super::vocabulary::Kind;

/// A rule is looked up by this many of its rarest concepts.
const MOST_KEYS: usize = 4;
/// Under each, it meets this many of the rules before it.
const MOST_NEIGHBOURS: usize = 32;

/// Pairs of places in the list, the earlier first. Two rules that say the same or the opposite share
/// most of their concepts, and so nearly always a rare one.
pub fn likely_pairs(meanings: &[Meaning]) -> Vec<(usize, usize)> {
    let mut earlier: HashMap<u64, Vec<usize>> = HashMap::new();
    let mut pairs = Vec::new();
    for (at, meaning) in meanings.iter().enumerate() {
        let keys = keys(meaning);
        let mut lists: Vec<_> = keys.iter().filter_map(|key| earlier.get(key)).collect();
        lists.sort_by_key(|list| list.len());
        let rarest = lists.into_iter().take(MOST_KEYS);
        let met = rarest.flat_map(|list| list.iter().rev().take(MOST_NEIGHBOURS));
        pairs.extend(
            met.collect::<BTreeSet<_>>()
                .into_iter()
                .map(|other| (*other, at)),
        );
        for key in keys {
            earlier.entry(key).or_default().push(at);
        }
    }
    pairs
}

fn keys(meaning: &Meaning) -> BTreeSet<u64> {
    let concepts = meaning.whole.terms.iter().map(|term| term.concept);
    let keys = concepts.filter_map(|concept| match concept.kind {
        Kind::Faint => None,
        Kind::Choice(family) if concept.kind != Kind::NUMBER => Some(family as u64),
        _ => Some(concept.id),
    });
    keys.chain(meaning.wording).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_grow_with_the_rules_and_a_far_twin_is_met() {
        let rule = |number| Meaning::of(&format!("Always run the tests for `module{number}`."));
        let meanings: Vec<_> = (0..2000).chain([7]).map(rule).collect();
        let pairs = likely_pairs(&meanings);
        assert!(pairs.len() <= meanings.len() * MOST_KEYS * MOST_NEIGHBOURS);
        assert!(pairs.contains(&(7, 2000)));
    }
}
