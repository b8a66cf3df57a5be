//! The memory that the regexes of many gates share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_syntax::hir::Hir;

use super::GateErrorKind;

pub(super) const TOTAL: usize = 512 << 20;
const LARGEST_REGEX: usize = 10 << 20;
/// A regex within this always has room, so that large ones never shut out small ones.
const SMALL_REGEX: usize = 64 << 10;
/// A search remembers its steps in a cache for each direction. A small one only costs time.
const LARGE_CACHE: usize = 2 << 20;
const SMALL_CACHE: usize = 16 << 10;

/// The bytes spent so far. Copies of it share the sum.
#[derive(Debug, Clone, Default)]
pub struct RegexBudget(Arc<AtomicUsize>);

impl RegexBudget {
    pub(super) fn compile(&self, hir: &Hir) -> Result<Regex, GateErrorKind> {
        let left = TOTAL.saturating_sub(self.0.load(Relaxed));
        let limit = (left / 16).clamp(SMALL_REGEX, LARGEST_REGEX);
        let is_roomy = left > TOTAL / 2;
        let cache = if is_roomy { LARGE_CACHE } else { SMALL_CACHE };
        let config = Regex::config()
            .utf8_empty(false)
            .which_captures(WhichCaptures::Implicit)
            .nfa_size_limit(Some(limit))
            .hybrid_cache_capacity(cache)
            .backtrack(is_roomy)
            .onepass(false);
        let compiled = Regex::builder().configure(config).build_from_hir(hir);
        // A failure is charged too, which bounds the time that many of them take.
        let spent = compiled
            .as_ref()
            .map_or(limit, |it| it.memory_usage() + 2 * cache);
        self.0.fetch_add(spent, Relaxed);
        compiled.map_err(|error| match error.size_limit() {
            Some(_) if limit < LARGEST_REGEX => GateErrorKind::NoRoomForRegex,
            Some(_) => GateErrorKind::BadRegex("it is too big once compiled".to_owned()),
            None => GateErrorKind::BadRegex(error.to_string()),
        })
    }
}
