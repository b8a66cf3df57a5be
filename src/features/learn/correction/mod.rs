//! Tells a prompt that corrects how the agent works from one that asks for work.
//!
//! `speech` takes out what the user pasted or quoted, `cues` and `foreign` hold the phrases to look
//! for, `weigh` adds them up for each sentence, and `rule` words the weightiest as an instruction.
//! `dictation` finds a rule that the user asks to have written down. The digest's miner calls this.

mod cues;
mod dictation;
mod foreign;
mod rule;
mod speech;
mod weigh;

pub use rule::is_tool;

pub use speech::sentences;

use super::digest::Force;
use crate::english::{self, Phrase, Token};
use cues::Weight;

/// In a longer prompt, in bytes, a passing "don't" is part of a task's description.
const LONG_PROMPT: usize = 450;
/// A longer prompt is a template or a specification, in which even "always" is about the task.
const DOCUMENT: usize = 1200;
const LONGEST_REMARK: usize = 300;
/// Words that a rule is seldom given without.
const REMARKABLE: &str = "always|should|must|prefer+|instead|rather|avoid|stop|again|only|every|\
    before|make sure|remember|why|too|wrong|keep|use";

pub struct Heard {
    /// The user's own words, from the correction on if the prompt is long.
    pub words: String,
    pub rule: String,
    pub force: Force,
    /// It stands in a long prompt, which may be sent again and again as it is.
    pub is_buried: bool,
}

/// `programs` are those that the agent has just run.
pub fn hear(sentences: &[String], programs: &[String]) -> Option<Heard> {
    let length: usize = sentences.iter().map(String::len).sum();
    let mut places = (0..sentences.len()).filter(|_| length <= DOCUMENT);
    if let Some((at, rule)) = places.find_map(|at| Some((at, dictation::dictated(sentences, at)?)))
    {
        return Some(Heard {
            words: sentences[at.saturating_sub(1)..=at].join(" "),
            rule: rule::reword(rule),
            force: Force::Lasting,
            is_buried: false,
        });
    }
    let weights = weigh::weigh(sentences);
    let is_long = length > LONG_PROMPT;
    let weight = weights.iter().copied().max()?;
    if weight == Weight::Nothing || (weight == Weight::Faint && is_long) {
        return None;
    }
    let at = weights.iter().position(|it| *it == weight)?;
    let near = if is_long {
        at..sentences.len().min(at + 2)
    } else {
        0..sentences.len()
    };
    let rule = rule::of(&sentences[near.clone()], &weights[near.clone()], programs);
    let force = match weight {
        Weight::Standing if length <= DOCUMENT => Force::Lasting,
        Weight::Clear if !is_long && chooses_tool(&rule) => Force::Lasting,
        Weight::Clear if !is_long => Force::Explicit,
        _ => Force::Faint,
    };
    Some(Heard {
        words: sentences[near].join(" "),
        rule,
        force,
        is_buried: is_long,
    })
}

/// A project does not change its tools from task to task: "use pnpm", "uv, not pip".
fn chooses_tool(rule: &str) -> bool {
    let rule = rule.to_lowercase();
    let words = rule.split(|it: char| !it.is_alphanumeric());
    let tools = words.filter(|word| is_tool(word)).count();
    tools + usize::from(english::tokens(&rule).has("use|using|prefer")) >= 2
}

/// The words of a short prompt that is no correction by our cues, but may be one to a model.
pub fn remark(sentences: &[String]) -> Option<String> {
    let words = Some(sentences.join(" ")).filter(|it| it.len() <= LONGEST_REMARK)?;
    let tokens = english::tokens(&words);
    let is_foreign = words.contains(|it: char| !it.is_ascii() && it.is_alphabetic());
    let has_cue =
        tokens.len() > 3 && (tokens.has(REMARKABLE) || tokens.iter().any(Token::is_negation));
    (is_foreign || has_cue).then_some(words)
}
