//! Whether a prompt asks for something, or only mentions it in order to forbid it.

use super::Pattern;
use super::error::SpannedError;
use crate::english::{self, Phrase, Token};

/// A negation further back than this many words is about something else.
const REACH: usize = 9;
/// The clause around a match is looked for within this many bytes.
const LONGEST_CLAUSE: usize = 240;

/// Verbs that forbid as a negation does.
const REFUSALS: &str = "avoid|skip|stop|refrain";
/// These put the thing off, or leave it to somebody else.
const PUTTING_OFF: &str = "hold off|instead of|rather than|wait to|wait with";
/// The user will do it: "I'll commit it myself", "let me do the commit".
const BY_THE_USER: &str = "ill|i will|let me|before i";
const DOING: &str = "do the|handle the|review and|make the";
/// After a negation these turn it round: "don't forget to commit".
const REVERSALS: &str = "forget|hesitate|afraid|problem|worries|only";
/// These begin a new clause, which an earlier negation does not reach.
const FRESH_STARTS: &str = "but|then|so|just|now|please|afterwards";
/// These open a clause of circumstance: "if nothing fails commit it".
const CIRCUMSTANCES: &str = "if|when|once|why";

/// Whether the prompt has a match that is not negated.
pub fn asks(prompt: &str, pattern: &Pattern) -> Result<bool, SpannedError> {
    Ok(pattern.find_all(prompt)?.any(|found| {
        let start = prompt.ceil_char_boundary(found.start.saturating_sub(LONGEST_CLAUSE));
        let end = prompt.floor_char_boundary(found.end + LONGEST_CLAUSE);
        !is_negated(&prompt[start..found.start]) && !is_taken_back(&prompt[found.end..end])
    }))
}

fn forbids(word: &Token) -> bool {
    word.is_negation() || word.is(REFUSALS)
}

fn is_negated(before: &str) -> bool {
    // The match may begin within a word: `.env`.
    let words = clause_ending(before.trim_end_matches('.'));
    let start = words.iter().rposition(|word| word.is(FRESH_STARTS));
    // "Don't just commit" and "do not then push" still forbid it.
    let start = start.filter(|at| !words[..*at].last().is_some_and(forbids));
    let words = &words[start.map_or(0, |at| at + 1)..];
    let near = &words[words.len().saturating_sub(REACH)..];
    let doer = words.before(DOING).unwrap_or(words);
    if doer.before(BY_THE_USER).is_some() || near.has(PUTTING_OFF) {
        return true;
    }
    let Some(at) = near.iter().rposition(forbids) else {
        return false;
    };
    let (earlier, between) = (&near[..at], &near[at + 1..]);
    let is_reversed = between.iter().take(2).any(|word| word.is(REVERSALS));
    let is_circumstance = earlier.has(CIRCUMSTANCES) && (!between.is_empty() || earlier.has("why"));
    // "Skip the docs and commit" asks; "don't stage and commit" does not.
    let is_left_behind = (between.locate("and"))
        .is_some_and(|and| and.start > 1 || near[at].is("no|without|skip|stop|avoid"));
    !(is_reversed || is_circumstance || is_left_behind)
}

/// The words of the last clause. Commas in a list of alternatives do not end it: "don't stage,
/// commit or push".
fn clause_ending(text: &str) -> Vec<Token<'_>> {
    let tokens = english::tokens(text);
    let sentence = tokens.rsplit(|it| it.is(".|!|?|;|\n|-|(|)")).next();
    let mut parts: Vec<_> = english::clauses(sentence.unwrap_or_default()).collect();
    let mut clause = parts.pop().unwrap_or_default();
    while clause.len() <= 3
        && let Some(mut earlier) = parts.pop().filter(|part| lists_on(part, &clause))
    {
        earlier.append(&mut clause);
        clause = earlier;
    }
    clause
}

/// Whether a comma between two parts is one in a list of verbs.
fn lists_on(earlier: &[Token], later: &[Token]) -> bool {
    let is_listed = match earlier {
        [item] => !forbids(item),
        [.., negation, verb] => negation.is("not|never") && !verb.is("worry|mind|bad|ask|wait"),
        [] => false,
    };
    is_listed || later.has("or")
}

/// "Commit nothing", "a commit is not needed", "commit later".
fn is_taken_back(after: &str) -> bool {
    let tokens = english::tokens(after.trim_start_matches(char::is_alphanumeric));
    let words = english::clauses(&tokens).next().unwrap_or_default();
    let is_unwanted = |rest: &[Token]| rest.opens("needed|necessary|wanted|allowed");
    words.opens("nothing|can wait")
        || words.iter().take(2).any(|word| word.is("later|myself"))
        || words.after("not|is not|are not").is_some_and(is_unwanted)
}

#[cfg(test)]
pub fn asks_to_commit(prompt: &str) -> bool {
    let pattern = Pattern::new(r"\bcommit", "i", 0..0, super::RegexBudget::default());
    asks(prompt, &pattern).is_ok_and(|asked| asked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_heard_past_other_negations() {
        for prompt in [
            "Commit this.",
            "fix it and commit",
            "Don't push, just commit.",
            "Do not push but do commit",
            "Don't forget to commit",
            "No, commit it as it is",
            "That's not right. Fix it, then commit.",
            "If nothing fails commit it",
            "if there are no errors, commit",
            "Skip the docs and commit",
            "don't touch the tests and commit when done",
            "Why not commit it now?",
            "Don't worry, commit it",
            "Never mind, commit",
            "not bad, commit it",
            "Commit it, but don't push",
            "Don't commit the lockfile. Commit the rest.",
            "I'll review it later, commit now",
            "no need to ask: commit",
            "Commit without pushing",
            "Use --no-verify to commit",
            "I'd like you to commit",
            "Go on (don't push) and commit",
        ] {
            assert!(asks_to_commit(prompt), "{prompt}");
        }
    }

    #[test]
    fn a_mention_that_forbids_is_no_request() {
        for prompt in [
            "Fix the parser.",
            "Don't commit",
            "Fix it but don’t commit yet.",
            "Please do NOT commit anything",
            "never commit",
            "Fix it without committing",
            "No commits, please.",
            "no need to commit",
            "Don't push or commit",
            "Do not stage, commit or push.",
            "Do not stage, push, or commit.",
            "don't stage and commit",
            "I don't want you to commit this",
            "Hold off on committing",
            "I'll commit it myself",
            "Stage it and let me commit",
            "I will handle the commit",
            "Commit nothing.",
            "A commit is not needed",
            "We can commit later",
            "Stash it instead of committing",
            "Don't just commit",
            "If it fails don't commit",
            "Stop committing",
            "You aren't to commit",
            "I haven't asked you to commit",
            "Don't auto-commit",
            "Don't run `git commit`",
        ] {
            assert!(!asks_to_commit(prompt), "{prompt}");
        }
    }
}
