//! What a subagent's report tells of each kind of check.

use super::admission::{MENDS, failures, is_counted};
use super::word::{Word, words};
use crate::english::sentences;
use crate::evidence::CheckKind;

/// Reports are long, so one is read once for all the kinds.
pub struct Report<'a> {
    sentences: Vec<(&'a str, Vec<Word<'a>>)>,
}

impl<'a> Report<'a> {
    pub fn of(text: &'a str) -> Self {
        let sentences = sentences(text).map(|it| (it, words(it))).collect();
        Self { sentences }
    }

    /// The sentence that counts failures of a kind, as "112 tests, 4 failures" does.
    pub fn counted_failure(&self, kind: CheckKind) -> Option<&'a str> {
        let found = self.sentences.iter().find(|(_, words)| {
            // "3 failed, 41 passed" can only be of tests.
            let is_score = |two: &[Word]| two[0].count().is_some() && two[1].is("passed");
            let is_named = words.iter().any(|it| it.kind() == Some(kind))
                || (kind == CheckKind::Test && words.windows(2).any(is_score));
            let is_of_kind =
                |at: usize| words[at].text.starts_with("fail") || kind != CheckKind::Test;
            is_named
                && !words.iter().any(|it| it.is(MENDS))
                && failures(words).any(|at| is_counted(words, at) && is_of_kind(at))
        });
        found.map(|(sentence, _)| *sentence)
    }

    /// Whether it says that a kind of check was run, however it went.
    pub fn tells_of_run(&self, kind: CheckKind) -> bool {
        // "I ran:" holds for the list below it.
        let mut is_led = false;
        self.sentences.iter().any(|(sentence, words)| {
            let is_named = words.iter().any(|it| it.kind() == Some(kind));
            let leads = sentence.trim_end_matches('*').ends_with(':');
            if !is_named && !leads {
                return false;
            }
            let has = |table: &str| words.iter().any(|it| it.is(table));
            let is_negative = has("not never unable");
            let is_run =
                has("ran reran re-ran executed verified passed passing passes pass green clean ok");
            if leads {
                is_led = is_run && !is_negative;
            }
            let is_labelled = |two: &[Word]| two[0].is_tool() && two[1].is(": -");
            let has_result = words.windows(2).any(is_labelled);
            is_named && !is_negative && (is_run || is_led || has_result)
        })
    }
}
