//! What the hook may tell the agent unasked. Words in the context cost something and a wrong hint
//! costs more, so only a strong match counts.

use std::collections::BTreeSet;
use std::path::Path;

use jiff::tz::TimeZone;

use super::Hit;
use super::index::{self, Index};
use super::memory::{Kind, Memory};
use super::rank::{Match, Query};
use super::segment::Segment;
use super::terms::{self, Term};
use super::upkeep::{Reach, Upkeep};
use crate::english::similarity::jaccard;
use crate::features::learn::digest::Remedy;
use crate::features::learn::fixes::has_words;
use crate::store::Workspace;

const MOST_HITS: usize = 3;
/// How many of the best matches are looked at closely.
const LOOKED_AT: usize = 24;
/// The rest of a prompt is taken for something pasted.
const LONGEST_PROMPT: usize = 4000;
/// The share of a prompt's telling words, by their rarity, that a memory must have.
const OF_THE_PROMPT: f64 = 0.6;
/// Or else the share of its title's telling words that the prompt must have.
const OF_THE_TITLE: f64 = 0.6;
/// A prompt with more telling words than this shares two with a title by chance.
const SHORT_PROMPT: usize = 12;
/// The share of their words that two errors have in common when they are the same.
const SAME_ERROR: f64 = 0.8;

/// The project's index, as it was last left.
pub struct Briefer<'a> {
    workspace: &'a Workspace,
    index: Index,
}

impl<'a> Briefer<'a> {
    pub fn open(workspace: &'a Workspace) -> Self {
        let path = index::path(&workspace.env, Some(workspace.root()));
        let index = path.as_deref().and_then(Index::open).unwrap_or_default();
        Self { workspace, index }
    }

    /// Takes in the latest sessions, as far as the hook has time.
    pub fn catch_up(&mut self) {
        let upkeep = Upkeep {
            workspace: self.workspace,
            reach: Reach::Hurried,
            advance: &|_| (),
        };
        upkeep.run(&mut self.index);
    }

    /// The agent has the cards, and its own transcript, in front of it already.
    pub fn for_prompt(&self, prompt: &str, own: Option<&Path>) -> Vec<Hit> {
        let everyday = terms::everyday();
        let telling = |text: &str| {
            let mut terms = wording(&without_places(text));
            terms.retain(|term| !everyday.contains(term));
            terms
        };
        let query = Query::of(telling(
            &prompt[..prompt.floor_char_boundary(LONGEST_PROMPT)],
        ));
        let ranking = query.rank(&self.index.segments, |segment: &Segment, kind| {
            !matches!(kind, Kind::Card | Kind::Error)
                && own != Some(Path::new(&segment.source.name))
        });
        let whole: f64 = ranking.rarities.iter().sum();
        let is_strong = |memory: &Memory, it: &Match| {
            let title = telling(&memory.title);
            let in_title = title
                .iter()
                .filter(|term| query.terms.contains(term))
                .count();
            let found: f64 = it.found.iter().map(|(at, _)| ranking.rarities[*at]).sum();
            // Errors are made of common words, and one of them proves nothing.
            let least = if memory.kind == Kind::Fix { 2 } else { 1 };
            let has_prompt =
                it.found.len() >= 2 && in_title >= least && found >= OF_THE_PROMPT * whole;
            let least = if query.terms.len() > SHORT_PROMPT {
                3
            } else {
                2
            };
            let has_title =
                in_title >= least && in_title as f64 >= OF_THE_TITLE * title.len() as f64;
            has_prompt || has_title
        };
        let mut fixes = BTreeSet::new();
        let is_news = |hit: &Hit| hit.fix.clone().is_none_or(|fix| fixes.insert(fix));
        let hits = self.hits(&ranking.matches, &query, is_strong);
        hits.filter(is_news).take(MOST_HITS).collect()
    }

    /// What fixed this error of this command before. `error` is the line that says what is wrong.
    pub fn for_failure(&self, command: &str, error: &str) -> Option<Hit> {
        let (query, typed) = (Query::new(error), terms::distinct(command));
        let words = BTreeSet::from_iter(wording(error));
        let is_typed = |part: &str| terms::distinct(part).iter().all(|it| typed.contains(it));
        let is_same = |memory: &Memory, _: &Match| {
            let is_untried = match &memory.remedy {
                Some(Remedy::Variant { from, to }) => {
                    // `bun` stands in `rtk bun`, for which it is the fix.
                    is_typed(from)
                        && (!has_words(command, to)
                            || has_words(from, to) && has_words(command, from))
                }
                Some(Remedy::Preparation { name, first }) => {
                    is_typed(name) && !has_words(command, first)
                }
                Some(Remedy::Quoting(_) | Remedy::Edits(_)) | None => false,
            };
            is_untried
                && jaccard(&words, &BTreeSet::from_iter(wording(&memory.title))) >= SAME_ERROR
        };
        let ranking = query.rank(&self.index.segments, |_, kind| kind == Kind::Fix);
        let hits = self.hits(&ranking.matches, &query, is_same);
        hits.max_by_key(|hit| (hit.times, hit.date))
    }

    fn hits(
        &self,
        matches: &[Match],
        query: &Query,
        is_strong: impl Fn(&Memory, &Match) -> bool,
    ) -> impl Iterator<Item = Hit> {
        matches.iter().take(LOOKED_AT).filter_map(move |it| {
            let memory = self.index.memory(it.segment, &it.entry)?;
            // That some edit once made a test pass says nothing about today.
            let is_lasting = !memory.is_faint && !matches!(memory.remedy, Some(Remedy::Edits(_)));
            // Finding the local time zone would take longer than the search.
            (is_lasting && is_strong(&memory, it) && memory.file.exists())
                .then(|| Hit::new(memory, it, query, self.workspace, &TimeZone::UTC))
        })
    }
}

/// Every path and address in a project has the same few words, so only a file's own name counts.
fn without_places(text: &str) -> String {
    let words = text.split_whitespace().filter(|word| !word.contains("://"));
    let names = words.filter_map(|word| match word.rsplit_once('/') {
        Some((folder, name)) if folder.contains(['/', '.']) => name.contains('.').then_some(name),
        _ => Some(word),
    });
    names.collect::<Vec<_>>().join(" ")
}

/// A text's distinct terms, less numbers such as lines and timings.
fn wording(text: &str) -> Vec<Term> {
    let words = text.split(|c: char| !terms::is_of_word(c));
    let words = words.filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
    terms::distinct(&words.collect::<Vec<_>>().join(" "))
}
