//! What the cues in a prompt add up to.

use super::cues::{self, Cue, Sign, Weight};
use super::foreign;

/// A constraint is the point of a prompt of at most so many bytes, and an aside in a longer one.
const TERSE: usize = 140;
/// In a longer prompt, signs come together by chance.
const SIGNS_WITHIN: usize = 180;

/// The weight of each sentence of one prompt.
pub fn weigh(sentences: &[String]) -> Vec<Weight> {
    let length: usize = sentences.iter().map(String::len).sum();
    let texts: Vec<String> = sentences
        .iter()
        .map(|sentence| unquoted(&sentence.to_lowercase()))
        .collect();
    let found: Vec<Vec<Cue>> = texts.iter().map(|text| cues::in_sentence(text)).collect();
    let mut follows_task = false;
    let weigh_one = |(text, cues): (&String, &Vec<Cue>)| {
        follows_task |= sets_task(cues);
        let is_craft = cues.contains(&Cue::Sign(Sign::Craft));
        let constraint = match (length <= TERSE, is_craft) {
            _ if follows_task => Weight::Nothing,
            (true, true) => Weight::Clear,
            (false, false) => Weight::Nothing,
            _ => Weight::Faint,
        };
        of_sentence(cues, constraint).max(foreign::weigh(text))
    };
    let mut weights: Vec<Weight> = texts.iter().zip(&found).map(weigh_one).collect();
    if length <= SIGNS_WITHIN
        && weights.iter().all(|weight| *weight == Weight::Nothing)
        && signs_agree(&found)
    {
        weights.fill(Weight::Faint);
    }
    weights
}

fn sets_task(cues: &[Cue]) -> bool {
    cues.contains(&Cue::Task) && !cues.contains(&Cue::Henceforth)
}

/// `constraint` is the most that one can weigh in this sentence.
fn of_sentence(cues: &[Cue], constraint: Weight) -> Weight {
    let has = |cue| cues.contains(&cue);
    let is_detail = (has(Cue::Task) || has(Cue::Product)) && !has(Cue::Henceforth);
    let is_order = !has(Cue::Once) && !has(Cue::Question) && !has(Cue::Harmless);
    let weights = cues.iter().map(|cue| match *cue {
        Cue::Reproach(weight) if weight == Weight::Standing || !has(Cue::Harmless) => weight,
        Cue::Order(weight) if is_order && !is_detail => weight,
        Cue::Constraint(weight) if is_order && !has(Cue::Product) => weight.min(constraint),
        _ => Weight::Nothing,
    });
    match weights.max().unwrap_or(Weight::Nothing) {
        Weight::Clear if has(Cue::Pointed) && !has(Cue::Sign(Sign::General)) => Weight::Particular,
        weight => weight,
    }
}

/// Whether a prompt with no set phrase in it tells the agent what to do, with two further signs
/// that this is about its way of working.
fn signs_agree(sentences: &[Vec<Cue>]) -> bool {
    let has = |cue| sentences.iter().any(|cues| cues.contains(&cue));
    let is_stated = |sign| {
        let mut statements = sentences.iter().filter(|it| !it.contains(&Cue::Question));
        statements.any(|cues| cues.contains(&Cue::Sign(sign)))
    };
    let opens_with_task = sentences.first().is_some_and(|it| sets_task(it));
    if opens_with_task || has(Cue::Once) || has(Cue::Product) || has(Cue::Harmless) {
        return false;
    }
    let further = [
        has(Cue::Sign(Sign::Craft)),
        has(Cue::Sign(Sign::Blame)),
        is_stated(Sign::Contrast),
        is_stated(Sign::General),
    ];
    (is_stated(Sign::Directive) || is_stated(Sign::Contrast))
        && further.into_iter().filter(|sign| *sign).count() >= 2
}

/// What stands in quotation marks is mentioned, and not said.
fn unquoted(sentence: &str) -> String {
    let parts: Vec<&str> = sentence.split('"').collect();
    let is_quoted = |at: usize| at % 2 == 1 && at + 1 < parts.len();
    let part = |(at, part): (usize, &&str)| {
        if is_quoted(at) {
            "quote".to_owned()
        } else {
            (*part).to_owned()
        }
    };
    parts.iter().enumerate().map(part).collect()
}
