//! Whether the words that a gate comes from are a plain order, near the start of their paragraph.
//!
//! In a long instruction file, a "never" that is neither mostly describes the product, or holds
//! only for what the paragraph is about.

use super::doubt::Doubt;
use super::gates;
use crate::english::{self, Phrase, Token};
use crate::gate::{Action, Condition, Gate, Operands};

const OPENINGS: &str = "_|never|do not|no|not|always|avoid|use|run|prefer|only|before|after|once|ask|you|we|all|\
    every|commit+|pr+|pull request+|branch+|new|conventional|follow|please|ensure|make sure|keep|leave|read|\
    pass|prefix|sign|write|get|check";
const RULINGS: &str = "must|should|forbidden|not allowed|banned|prohibited|required|off limits";
const CONDITIONS: &str =
    "if|where|whatever|whichever|depending|typically|usually|generally|sometimes";
/// The order must stand within so many sentences of the start.
const MOST_SENTENCES: usize = 2;
/// In words: a label before a colon, and a rule whose gate needs more than one of its parts.
const LONGEST_LABEL: usize = 8;
const LONGEST_WHOLE: usize = 25;

pub fn doubt(rule: &str, gate: &Gate) -> Option<Doubt> {
    let sentences = english::sentences(rule).enumerate();
    let mut parts = sentences
        .flat_map(|(at, sentence)| parts(sentence).into_iter().map(move |part| (at, part)));
    let Some((at, part)) = parts.find(|(_, part)| gates(part).contains(gate)) else {
        let tokens = english::tokens(rule);
        let is_short = tokens.iter().filter(|it| !it.is_mark()).count() <= LONGEST_WHOLE;
        return (!is_short || is_conditional(&tokens, gate))
            .then_some("it is pieced together from several sentences");
    };
    let tokens = english::tokens(part);
    let label = tokens
        .around(":")
        .filter(|(label, _)| label.len() <= LONGEST_LABEL);
    let opens = |tokens: &[Token<'_>]| {
        tokens
            .iter()
            .position(|it| !it.is_mark())
            .is_some_and(|at| tokens[at..].past("and|but|also|so|then").opens(OPENINGS))
    };
    let is_order = opens(&tokens)
        || label.is_some_and(|(_, rest)| opens(rest))
        || tokens.has(RULINGS) && !tokens.has("agent+");
    let describes = tokens.windows(2).any(|two| {
        two[0].is("never")
            && !two[1].is_literal()
            && two[1].text.ends_with('s')
            && !two[1].text.ends_with("ss")
    });
    let bans_all_commits = gate.action == Action::Commit
        && gate.operands == Operands::Any
        && gate.conditions.is_empty();
    let doubts = [
        (
            bans_all_commits && !tokens.has("unless|without|ask+|automatically|yourself"),
            "it may be about what is not to be committed",
        ),
        (
            at >= MOST_SENTENCES,
            "it stands deep in a paragraph, and may hold only for its subject",
        ),
        (
            !is_order || describes,
            "it may describe something, and be no order",
        ),
        (
            is_conditional(&tokens, gate),
            "it has a condition that the gate would lose",
        ),
    ];
    doubts
        .into_iter()
        .find_map(|(holds, doubt)| holds.then_some(doubt))
}

fn is_conditional(tokens: &[Token<'_>], gate: &Gate) -> bool {
    let has_exception = gate
        .conditions
        .iter()
        .any(|it| matches!(it, Condition::Except(_)));
    let conditions =
        tokens.less("if possible|where possible|if missing|even if|if you change+|if you edit+");
    conditions.has(CONDITIONS) || tokens.has("except|outside|other than") && !has_exception
}

/// The stretches between semicolons and dashes.
fn parts(sentence: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for token in english::tokens(sentence)
        .iter()
        .filter(|it| it.is_mark() && it.is(";|-"))
    {
        parts.push(&sentence[start..token.range.start]);
        start = token.range.end;
    }
    parts.push(&sentence[start..]);
    parts
}
