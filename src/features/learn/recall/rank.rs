//! BM25, over frequencies that are weighted by field.

use std::collections::{BTreeSet, HashMap};

use super::memory::Kind;
use super::segment::{IndexEntry, Segment};
use super::terms::{self, Term};

/// The rest of a longer query is not looked at.
const MOST_TERMS: usize = 64;
/// BM25's `k1`. It is above the usual 1.2, since a word in a title counts three times.
const SATURATION: f64 = 2.0;
/// BM25's `b`.
const LENGTH_PENALTY: f64 = 0.75;
/// What an error counts for when nothing is known to fix it.
const UNFIXED: f64 = 0.6;
/// Among a handful of memories every word would be a common one, so so many more are assumed.
const ASSUMED_MEMORIES: usize = 50;
/// The rarity of a word that one memory in ten has. To share less with a query is no match, unless
/// that is a fair share of all that it asks for.
const TELLING: f64 = 2.3;
const LEAST_SHARE: f64 = 0.2;
const SIEVE: usize = 4096;

#[derive(Debug)]
pub struct Query {
    pub terms: Vec<Term>,
}

#[derive(Debug)]
pub struct Ranking<'a> {
    /// The best first, and one for each topic.
    pub matches: Vec<Match<'a>>,
    /// How rare each term of the query is.
    pub rarities: Vec<f64>,
    /// How many memories there are.
    pub searched: usize,
}

#[derive(Debug)]
pub struct Match<'a> {
    pub segment: &'a Segment,
    /// The latest of its topic.
    pub entry: IndexEntry<'a>,
    pub score: f64,
    /// The key of each time that its topic came up.
    pub times: BTreeSet<u64>,
    /// The terms that it has, by their places in the query, with their frequencies.
    pub found: Vec<(usize, u8)>,
}

impl Query {
    pub fn new(text: &str) -> Self {
        Self::of(terms::distinct(text))
    }

    pub fn of(mut terms: Vec<Term>) -> Self {
        terms.truncate(MOST_TERMS);
        Self { terms }
    }

    /// Rarity is judged over all memories, whichever are wanted.
    pub fn rank<'a>(
        &self,
        segments: &'a [Segment],
        is_wanted: impl Fn(&Segment, Kind) -> bool,
    ) -> Ranking<'a> {
        // One look here turns away nearly every term that is not in the query.
        let mut sieve = [false; SIEVE];
        for Term(term) in &self.terms {
            sieve[*term as usize % SIEVE] = true;
        }
        let mut holders = vec![0_usize; self.terms.len()];
        // A note is long beside an error, so each is measured against its own kind.
        let mut lengths = [(0_usize, 0_u64); Kind::ALL.len()];
        let (mut topics, mut found) = (HashMap::<u64, Match>::new(), Vec::new());
        for segment in segments {
            for entry in segment.entries() {
                let (count, length) = &mut lengths[entry.kind as usize];
                (*count, *length) = (*count + 1, *length + entry.length);
                found.clear();
                for (term, frequency) in entry.postings() {
                    if sieve[term.0 as usize % SIEVE]
                        && let Some(place) = self.terms.iter().position(|own| *own == term)
                    {
                        holders[place] += 1;
                        found.push((place, frequency));
                    }
                }
                if !found.is_empty() && is_wanted(segment, entry.kind) {
                    let topic = topics.entry(entry.topic);
                    let known = topic.or_insert_with(|| Match::new(segment, entry, &found));
                    known.recur(segment, entry, &found);
                }
            }
        }

        let searched = lengths.iter().map(|(count, _)| count).sum();
        let rarities: Vec<_> = holders.iter().map(|it| rarity(*it, searched)).collect();
        let mut matches: Vec<_> = topics.into_values().collect();
        let whole: f64 = rarities.iter().sum();
        matches.retain(|it| {
            let found: f64 = it.found.iter().map(|(at, _)| rarities[*at]).sum();
            found >= TELLING || found >= LEAST_SHARE * whole
        });
        for it in &mut matches {
            let (count, length) = lengths[it.entry.kind as usize];
            it.score = it.bm25(&rarities, length as f64 / count as f64);
        }
        matches.sort_unstable_by(|a, b| {
            let standing = |it: &Match| (it.entry.time, it.entry.topic);
            (b.score.total_cmp(&a.score)).then_with(|| standing(b).cmp(&standing(a)))
        });
        Ranking {
            matches,
            rarities,
            searched,
        }
    }
}

impl<'a> Match<'a> {
    fn new(segment: &'a Segment, entry: IndexEntry<'a>, found: &[(usize, u8)]) -> Self {
        Self {
            segment,
            entry,
            score: 0.0,
            times: BTreeSet::new(),
            found: found.to_vec(),
        }
    }

    /// Takes in another time that its topic came up. Two may differ in a number that was asked for.
    fn recur(&mut self, segment: &'a Segment, entry: IndexEntry<'a>, found: &[(usize, u8)]) {
        self.times.insert(entry.key);
        if (found.len(), entry.time) > (self.found.len(), self.entry.time) {
            (self.segment, self.entry) = (segment, entry);
            found.clone_into(&mut self.found);
        }
    }

    fn bm25(&self, rarities: &[f64], usual_length: f64) -> f64 {
        let length = self.entry.length as f64 / usual_length;
        let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length);
        let worth = |&(place, frequency): &(usize, u8)| {
            let frequency = f64::from(frequency);
            rarities[place] * frequency * (SATURATION + 1.0) / (frequency + damping)
        };
        let sum: f64 = self.found.iter().map(worth).sum();
        // Without this, one word said often outranks all of the words said once.
        let share = self.found.len() as f64 / rarities.len() as f64;
        let use_of_it = if self.entry.kind == Kind::Error {
            UNFIXED
        } else {
            1.0
        };
        sum * share.sqrt() * use_of_it
    }
}

fn rarity(holders: usize, memories: usize) -> f64 {
    let others = (memories + ASSUMED_MEMORIES - holders) as f64;
    ((others + 0.5) / (holders as f64 + 0.5)).ln_1p()
}
