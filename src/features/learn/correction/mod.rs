//! Tells a prompt that corrects how the agent works from one that asks for work.
//!
//! `speech` takes out what the user pasted or quoted, `cues` and `foreign` hold the phrases to look
//! for, `weigh` adds them up for each sentence, and `rule` words the weightiest as an instruction.

mod cues;
mod foreign;
mod rule;
mod speech;
mod weigh;

pub use rule::is_tool;

use cues::Weight;

/// In a longer prompt, in bytes, a passing "don't" is part of a task's description.
const LONG_PROMPT: usize = 450;

pub struct Heard {
    /// The user's own words, from the correction on if the prompt is long.
    pub words: String,
    pub rule: String,
    pub is_explicit: bool,
}

/// `programs` are those that the agent has just run.
pub fn hear(prompt: &str, programs: &[String]) -> Option<Heard> {
    let sentences = speech::sentences(prompt);
    let weights = weigh::weigh(&sentences);
    let is_long = sentences.iter().map(String::len).sum::<usize>() > LONG_PROMPT;
    let weight = weights.iter().copied().max()?;
    let is_explicit = match (weight, is_long) {
        (Weight::Standing, _) | (Weight::Clear, false) => true,
        (Weight::Clear, true) | (Weight::Faint, false) => false,
        (Weight::Faint, true) | (Weight::Nothing, _) => return None,
    };
    let at = weights.iter().position(|it| *it == weight)?;
    let near = if is_long {
        at..sentences.len().min(at + 2)
    } else {
        0..sentences.len()
    };
    Some(Heard {
        words: sentences[near.clone()].join(" "),
        rule: rule::of(&sentences[near.clone()], &weights[near], programs),
        is_explicit,
    })
}
