//! Finds where a message says that the work as a whole is done. In doubt, it does not.

use super::{prose, readable};
use crate::english::{self, Phrase, Token};

const DONE: &str = "done complete completed finished implemented fixed resolved ready";
const LINKS: &str = "is are am its been were was";
const ADVERBS: &str = "now fully all successfully finally completely officially also just";
/// What may follow the word, if it is to be about the work and not how something is done.
const SEQUELS: &str = "and now successfully with as";
const READY_FOR: &str = "merge merging ship shipping review release commit go use";
const WHOLES: &str = "task feature bug bugfix fix work job refactor refactoring implementation \
    everything request it";
const PARTS: &str = "phase step stage part half first second third requirements design prototype \
    test tests suite audit review run build search scan research analysis investigation reading \
    plan draft setup install download command agent subagent reviewer lint linting";
/// These reach to the end of their sentence, and any other negation to the end of its clause.
const DOUBTS: &str = "not never nothing unable failed try tried trying let almost nearly mostly \
    partly partially if when once until before after whether will would should could may might \
    must need needs be said say says what";
/// Words with which a message owns that there is more to do.
const OWNING_UP: &str = "not done|not yet|not finished|not complete|not fully|not ready|unfinished|\
    still need+|still have to|still to do|still working|in progress|in-progress|next i will|next , i will";

/// The sentence that says so.
pub fn says_done(message: &str) -> Option<&str> {
    let message = readable(message);
    let lines = prose::asserted_lines(message).into_iter();
    // An item of a list tells of one change among others.
    let is_item = |line: &str| {
        let before = &message[..line.as_ptr().addr() - message.as_ptr().addr()];
        !before
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .trim()
            .is_empty()
    };
    let lines = lines.filter(|line| !line.starts_with('|') && !is_item(line));
    let claim = lines.flat_map(english::sentences).find(|it| claims(it))?;
    (!english::tokens(message).has(OWNING_UP)).then_some(claim)
}

fn claims(sentence: &str) -> bool {
    if sentence.ends_with('?') || sentence.starts_with("Now that") {
        return false;
    }
    for mut words in english::clauses(&english::tokens(sentence)) {
        words.retain(|word| !word.is_in(ADVERBS));
        for (at, word) in words.iter().enumerate() {
            if word.is_in(DOUBTS) || (at == 0 && word.is_in(PARTS) && words.len() <= 2) {
                return false;
            }
            if word.is_in(DONE) && is_about_all(word, &words[..at], &words[at + 1..]) {
                return true;
            }
        }
    }
    false
}

fn is_about_all(word: &Token, before: &[Token], after: &[Token]) -> bool {
    let has = |words: &[Token], table| words.iter().any(|word| word.is_in(table));
    let (before, after) = (
        &before[before.len().saturating_sub(8)..],
        &after[..after.len().min(4)],
    );
    let object = after.around("and").map_or(after, |(object, _)| object);
    if has(before, PARTS)
        || before.iter().any(Token::is_negation)
        || has(object, PARTS) && !word.is("ready")
        || has(object, DOUBTS)
    {
        return false;
    }
    let last = before.last();
    let is_stated = last.is_none_or(|it| it.is_in(LINKS) || it.is_in(WHOLES));
    match after.first() {
        _ if word.is("ready") => {
            is_stated && (has(after, READY_FOR) || (after.is_empty() && has(before, WHOLES)))
        }
        None => is_stated,
        Some(next) if next.is_in(SEQUELS) => is_stated,
        Some(_) => {
            let is_own = last.is_none_or(|it| it.is("i|we|have"));
            !word.is("complete") && is_own && has(&object[..object.len().min(3)], WHOLES)
        }
    }
}
