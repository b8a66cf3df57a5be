//! The memory that the regexes of many gates share, and what each would take of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use regex_automata::meta::Config;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_syntax::hir::{Class, Hir, HirKind};
use regex_syntax::utf8::Utf8Sequences;

pub(super) const TOTAL: usize = 512 << 20;
const LARGEST_REGEX: usize = 10 << 20;
/// What a state of an automaton takes, with a transition or two.
const STATE: usize = 40;
/// A search remembers its steps in a cache for each direction. A small one only costs time.
const LARGE_CACHE: usize = 2 << 20;
const SMALL_CACHE: usize = 16 << 10;

/// Copies of it draw on the same bytes.
#[derive(Debug, Clone)]
pub struct RegexBudget(Arc<AtomicUsize>);

/// The room that one regex has been given.
#[derive(Debug, Clone, Copy)]
pub(super) struct RegexAllowance {
    size: usize,
    cache: usize,
}

impl Default for RegexBudget {
    fn default() -> Self {
        Self(Arc::new(AtomicUsize::new(TOTAL)))
    }
}

impl RegexBudget {
    /// No regex gets over an eighth of what is left, so that large ones never shut out small ones.
    pub(super) fn take(&self, regex: &Hir) -> Option<RegexAllowance> {
        // Compiling stops at the limit, once in each direction.
        let size = size(regex).min(2 * LARGEST_REGEX);
        let room = |left| RegexAllowance {
            size,
            cache: if left > TOTAL / 2 {
                LARGE_CACHE
            } else {
                SMALL_CACHE
            },
        };
        let spend = |left| {
            let cost = size + 2 * room(left).cache;
            (cost <= left / 8).then(|| left - cost)
        };
        self.0.try_update(Relaxed, Relaxed, spend).ok().map(room)
    }
}

impl RegexAllowance {
    /// Whether the regex need not be compiled to know that it is within the limit.
    pub fn surely_fits(self) -> bool {
        self.size < LARGEST_REGEX / 4
    }

    pub fn config(self) -> Config {
        Config::new()
            .utf8_empty(false)
            .which_captures(WhichCaptures::Implicit)
            .nfa_size_limit(Some(LARGEST_REGEX))
            .hybrid_cache_capacity(self.cache)
            .backtrack(self.cache == LARGE_CACHE)
            .onepass(false)
    }
}

/// An estimate of a regex's compiled size. The parser has bounded the depth.
fn size(regex: &Hir) -> usize {
    let within = match regex.kind() {
        HirKind::Empty | HirKind::Look(_) => 0,
        HirKind::Literal(literal) => literal.0.len() * STATE,
        HirKind::Class(Class::Bytes(class)) => class.ranges().len() * STATE,
        HirKind::Class(Class::Unicode(class)) => {
            let spellings = class
                .iter()
                .flat_map(|it| Utf8Sequences::new(it.start(), it.end()));
            spellings.map(|bytes| bytes.len() * STATE).sum()
        }
        HirKind::Repetition(repeat) => {
            let copies = repeat.max.unwrap_or(repeat.min).max(1);
            (size(&repeat.sub).saturating_add(STATE)).saturating_mul(copies as usize)
        }
        HirKind::Capture(group) => size(&group.sub),
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().map(size).fold(0, usize::saturating_add)
        }
    };
    within.saturating_add(STATE)
}

#[cfg(test)]
mod tests {
    use regex_automata::meta::Builder;

    use super::*;

    fn hir(regex: &str) -> Hir {
        regex_syntax::parse(regex).unwrap()
    }

    #[test]
    fn a_regex_compiles_within_twice_its_estimate() {
        for part in [
            "a",
            "é?",
            ".",
            r"\w",
            r"(?i)\pL+",
            "[a-c]",
            r"(ab|cd|)*",
            r"\b",
            "(a{2,9}){3,}",
        ] {
            let regex = hir(&format!("(?:{part}x){{20}}"));
            let room = RegexBudget::default().take(&regex).unwrap();
            let config = room.config().nfa_size_limit(Some(2 * room.size));
            assert!(
                Builder::new()
                    .configure(config)
                    .build_from_hir(&regex)
                    .is_ok(),
                "{part}"
            );
        }
    }

    #[test]
    fn large_regexes_leave_room_for_small_ones() {
        let (budget, large) = (RegexBudget::default(), hir(r"\w{150}"));
        let given = (0..100).filter_map(|_| budget.take(&large)).count();
        assert!((10..30).contains(&given), "{given}");
        assert!((0..1000).all(|_| budget.take(&hir(r"console\.log")).is_some()));
    }
}
