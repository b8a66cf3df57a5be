//! Whether a prompt asks for something, or only mentions it in order to forbid it.

use super::Pattern;
use super::error::SpannedError;

/// A negation further back than this many words is about something else.
const REACH: usize = 9;
/// The clause around a match is looked for within this many bytes.
const LONGEST_CLAUSE: usize = 240;

const NEGATIONS: &[&str] = &[
    "not", "no", "never", "dont", "doesnt", "didnt", "shouldnt", "mustnt", "wont", "wouldnt",
    "cant", "cannot", "neednt", "without", "avoid", "skip", "stop", "refrain", "nor", "neither",
    "nothing",
];
/// Two words that put the thing off, or leave it to somebody else.
const PUTTING_OFF: &[[&str; 2]] = &[
    ["hold", "off"],
    ["instead", "of"],
    ["rather", "than"],
    ["wait", "to"],
    ["wait", "with"],
];
/// The user will do it: "I'll commit it myself".
const BY_THE_USER: &[&[&str]] = &[&["ill"], &["i", "will"], &["let", "me"], &["before", "i"]];
/// After a negation these turn it round: "don't forget to commit".
const REVERSALS: &[&str] = &["forget", "hesitate", "afraid", "problem", "worries", "only"];
/// These begin a new clause, which an earlier negation does not reach.
const FRESH_STARTS: &[&str] = &["but", "then", "so", "just", "now", "please", "afterwards"];
/// These open a clause of circumstance: "if nothing fails commit it".
const CIRCUMSTANCES: &[&str] = &["if", "when", "once", "why"];

/// Whether the prompt has a match that is not negated.
pub fn asks(prompt: &str, pattern: &Pattern) -> Result<bool, SpannedError> {
    Ok(pattern.find_all(prompt)?.any(|found| {
        let start = prompt.ceil_char_boundary(found.start.saturating_sub(LONGEST_CLAUSE));
        let end = prompt.floor_char_boundary(found.end + LONGEST_CLAUSE);
        !is_negated(&prompt[start..found.start]) && !is_taken_back(&prompt[found.end..end])
    }))
}

fn is_negated(before: &str) -> bool {
    let words = clause_ending(before);
    let start = words
        .iter()
        .rposition(|word| FRESH_STARTS.contains(&word.as_str()));
    let follows_negation = |at: usize| at > 0 && NEGATIONS.contains(&words[at - 1].as_str());
    // "Don't just commit" and "do not then push" still forbid it.
    let start = start
        .filter(|at| !follows_negation(*at))
        .map_or(0, |at| at + 1);
    let words: Vec<&str> = words[start..].iter().map(String::as_str).collect();
    if BY_THE_USER.iter().any(|phrase| ends_near(&words, phrase)) {
        return true;
    }
    let near = &words[words.len().saturating_sub(REACH)..];
    if near
        .windows(2)
        .any(|pair| PUTTING_OFF.iter().any(|it| it == pair))
    {
        return true;
    }
    let Some(at) = near.iter().rposition(|word| NEGATIONS.contains(word)) else {
        return false;
    };
    let (earlier, between) = (&near[..at], &near[at + 1..]);
    let is_reversed = between.iter().take(2).any(|word| REVERSALS.contains(word));
    let is_circumstance = earlier.iter().any(|word| CIRCUMSTANCES.contains(word))
        && (!between.is_empty() || earlier.contains(&"why"));
    // "Skip the docs and commit" asks; "don't stage and commit" does not.
    let is_left_behind = between
        .iter()
        .position(|word| *word == "and")
        .is_some_and(|and| {
            and > 1 || matches!(near[at], "no" | "without" | "skip" | "stop" | "avoid")
        });
    !(is_reversed || is_circumstance || is_left_behind)
}

/// The words of the last clause. Commas in a list of alternatives do not end it: "don't stage,
/// commit or push".
fn clause_ending(text: &str) -> Vec<String> {
    let sentence = [". ", "! ", "? ", "; ", "\n", " - ", "—", "–", "(", ") "]
        .iter()
        .filter_map(|mark| text.rfind(mark).map(|at| at + mark.len()))
        .max()
        .map_or(text, |at| &text[at..]);
    let mut parts: Vec<Vec<String>> = sentence.split([',', ':']).map(words).collect();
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
fn lists_on(earlier: &[String], later: &[String]) -> bool {
    let is_one_verb = |rest: &[String]| rest.len() == 1;
    let forbids_one_verb = earlier.iter().enumerate().any(|(at, word)| {
        matches!(word.as_str(), "not" | "dont" | "never")
            && is_one_verb(&earlier[at + 1..])
            && !matches!(
                earlier[at + 1].as_str(),
                "worry" | "mind" | "bad" | "ask" | "wait"
            )
    });
    let is_item = is_one_verb(earlier) && !NEGATIONS.contains(&earlier[0].as_str());
    forbids_one_verb || is_item || later.iter().any(|word| word == "or")
}

/// "Commit nothing", "a commit is not needed", "commit later".
fn is_taken_back(after: &str) -> bool {
    let after = after.trim_start_matches(char::is_alphanumeric);
    let clause = after.split(['.', ',', ';', '!', '?', '\n']).next();
    let words = words(clause.unwrap_or_default());
    let words: Vec<&str> = words.iter().take(4).map(String::as_str).collect();
    matches!(
        words[..],
        ["nothing" | "later" | "myself", ..]
            | [_, "later" | "myself", ..]
            | [
                "is" | "are",
                "not",
                "needed" | "necessary" | "wanted" | "allowed",
                ..
            ]
            | [
                "isnt" | "arent" | "not",
                "needed" | "necessary" | "wanted" | "allowed",
                ..
            ]
            | ["can", "wait", ..]
    )
}

/// Whether the phrase stands at the end of the words, or all but a short verb phrase from it.
fn ends_near(words: &[&str], phrase: &[&str]) -> bool {
    let rests: [&[&str]; 5] = [
        &[],
        &["do", "the"],
        &["handle", "the"],
        &["review", "and"],
        &["make", "the"],
    ];
    rests.iter().any(|rest| {
        words
            .strip_suffix(*rest)
            .is_some_and(|words| words.ends_with(phrase))
    })
}

fn words(text: &str) -> Vec<String> {
    text.to_lowercase()
        .replace(['\'', '’'], "")
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asks_to_commit(prompt: &str) -> bool {
        asks(
            prompt,
            &Pattern::new(r"\bcommit", "i", 0..0, crate::gate::RegexBudget::default()),
        )
        .is_ok_and(|asked| asked)
    }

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
        ] {
            assert!(!asks_to_commit(prompt), "{prompt}");
        }
    }
}
