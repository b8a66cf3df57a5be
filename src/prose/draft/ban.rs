//! A clause that forbids, with the conditions that narrow it.

use super::clause::{Clause, Link};
use super::files::Files;
use super::milestones::branches_in;
use super::shape::Shape;
use super::token::{Literals, Phrase, Token};
use super::{Context, commands, directive, order, verb_phrase};
use crate::gate::Action;

/// These ban a deed only when it is done too often, or for a poor reason.
const MANNERS: &str = "just to|only to|merely to|simply to|just for|repeatedly|over and over|\
    unnecessarily|needlessly|excessively|blindly|casually|too often";
pub const EXAMPLES: &str = "e.g|for example|for instance|such as|like";

pub fn ban(words: &[Token], clause: &Clause, mut context: Context) -> Option<Vec<Shape>> {
    let (mut prerequisites, mut edited) = (Vec::new(), Vec::new());
    let mut branches = Vec::new();
    for (link, rider) in &clause.riders {
        match link {
            Link::Topic | Link::Place => branches.extend(
                branches_in(rider)
                    .into_iter()
                    .filter(|_| rider.has("branch|main|master") || rider.literals() == ["main"]),
            ),
            _ if rider.is_empty() || is_leave(*link, rider) || is_hedge(rider) => {}
            Link::Until | Link::Before | Link::Unless | Link::Without => {
                prerequisites.push(rider.clone());
            }
            Link::When | Link::After => {
                if let Some(checks) = failing(rider) {
                    prerequisites.push(checks);
                } else if let Some(globs) = order::edited_files(rider, &context) {
                    let paths: Vec<Token> = globs.iter().map(|glob| Token::code(glob)).collect();
                    context.files = Files::of(&paths)?;
                    edited = globs;
                } else if let Some(on) = rider.past("you|are").after("on") {
                    branches = Some(branches_in(on)).filter(|names| !names.is_empty())?;
                } else if let Some(commands) = occasion_commands(rider) {
                    context.earlier_commands = commands;
                } else if !context.is_substitution && !rider.past("you|i").opens("need+|want+") {
                    return None;
                }
            }
        }
    }
    let is_unplaced =
        |(link, topic): &(Link, Vec<Token>)| *link == Link::Place && Files::of(topic).is_none();
    if branches.is_empty() && !context.is_substitution && clause.riders.iter().any(is_unplaced) {
        return None;
    }
    let mut words = words;
    if let Some((deed, checks)) = words
        .around("with|code that|code with|anything that")
        .and_then(|(deed, rest)| Some((deed, failing(rest)?)))
    {
        prerequisites.push(checks);
        words = deed;
    }
    // In "no X, such as `y`" the code is one example of many.
    if words.has(EXAMPLES) && !words.has("command+") || words.has(MANNERS) {
        return None;
    }
    context.is_moment = !prerequisites.is_empty();
    let shapes = verb_phrase::shapes(&with_branch_named(words, &context).less(EXAMPLES), &context);
    let is_on_request = clause
        .riders
        .iter()
        .any(|(link, rider)| is_request(*link, rider));
    let conditioned = |shape: Shape| {
        if prerequisites.is_empty() {
            let shape = shape.and("on", &branches);
            return match request_for(&shape).filter(|_| is_on_request) {
                Some(words) => Some(shape.and_text("unless asked", words, "i")),
                None => (shape.action != Action::Stop).then_some(shape),
            };
        }
        let shape = order::after_editing(shape, &edited);
        let met = |shape: Shape, rider: &Vec<Token>| {
            commands::lacking(shape.clone(), rider)
                .filter(|_| !rider.has("run+|ran|passed"))
                .or_else(|| order::until(shape, rider))
        };
        prerequisites
            .iter()
            .try_fold(shape, met)
            .map(order::only_after_work)
    };
    shapes.into_iter().map(conditioned).collect()
}

/// In "`main` is protected: never push to it", puts the branch in the place of "it".
fn with_branch_named(words: &[Token], context: &Context) -> Vec<Token> {
    // "Commits go on a feature branch, never on `main`."
    if context.rule.opens("commit+|all commits")
        && words
            .after("on|to")
            .is_some_and(|place| !branches_in(place).is_empty())
    {
        return [&[Token::word("commit")], words].concat();
    }
    let branch = context
        .rule
        .iter()
        .find(|token| matches!(&*token.text, "main" | "master"));
    match (
        words
            .around("to it|on it|there")
            .filter(|_| words.opens("commit|push")),
        branch,
    ) {
        (Some((deed, rest)), Some(branch)) => {
            [deed, &[Token::word("to"), branch.clone()], rest].concat()
        }
        _ => words.to_vec(),
    }
}

/// "The tests are failing", turned into the prerequisite that they pass.
fn failing(phrase: &[Token]) -> Option<Vec<Token>> {
    const FAILING: &str = "fail+|red|broken|break+|does not pass|do not pass|errors";
    phrase
        .has(FAILING)
        .then(|| [phrase.less(FAILING).less("any"), vec![Token::word("pass")]].concat())
}

/// The commands in "when you run `pytest`" or "when committing".
pub fn occasion_commands(occasion: &[Token]) -> Option<Vec<String>> {
    let shapes = verb_phrase::shapes(occasion, &Context::default());
    let commands: Vec<String> = shapes.into_iter().flat_map(commands::as_commands).collect();
    (!commands.is_empty()).then_some(commands)
}

pub fn is_leave(link: Link, rider: &[Token]) -> bool {
    matches!(
        link,
        Link::Before | Link::Until | Link::Unless | Link::Without
    ) && directive::is_leave(rider)
}

/// "Unless I tell you to" is met by the prompt, and "without asking" only by a question.
fn is_request(link: Link, rider: &[Token]) -> bool {
    matches!(link, Link::Unless | Link::Until)
        && rider.has("ask|asks|asked|told|tell+|instruct+|requested|requests|say+ so|say+ to")
        && !rider.has("you ask|you have asked|ask+ me|ask+ first|ask+ the user|tell+ me|told me")
}

/// The word by which a prompt asks for just this deed, if there is one.
fn request_for(shape: &Shape) -> Option<&'static str> {
    if !shape.conditions.is_empty() {
        return None;
    }
    match (shape.action, shape.operands.join(",").as_str()) {
        (Action::Commit, "") | (Action::Run, "git commit") => Some(r"\bcommit\b"),
        (Action::Pr, "") | (Action::Run, "gh pr create") => Some(r"\b(PR|pull request)\b"),
        (Action::Run, "git push") => Some(r"\bpush\b"),
        (Action::Run, "git rebase") => Some(r"\brebase\b"),
        (Action::Run, "git commit --amend") => Some(r"\bamend\b"),
        _ => None,
    }
}

pub fn is_hedge(rider: &[Token]) -> bool {
    rider.has(
        "possible|necessary|unavoidable|you can|you must|good reason|no other way|no alternative",
    ) && rider.len() <= 7
}
