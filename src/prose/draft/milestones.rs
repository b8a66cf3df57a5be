//! Steps of the work that are named with no command, and the branches that they are taken on.

use super::packages;
use super::shape::Shape;
use super::span::{self, Span};
use super::tables::DEEDS;
use super::token::{Code, Phrase, Token};
use super::verb_phrase::FORCE;
use crate::gate::Action;

pub const ARTICLES: &str = "a|an|the|any|your|my|our|new|own|every|each";

/// Steps of the work that people name with no command: "commit or push to `main`", "finishing".
pub fn milestones(tokens: &[Token]) -> Vec<Shape> {
    const OBJECTS: &str = "changes|change|code|work|anything|commits|it|them|git|task|turn|for review|\
        to remote|to origin|to github|upstream|third-party|external|npm|up|response|as|to me|branch";
    let is_direct = tokens.has("direct push+|direct commit+|push+ directly|commit+ directly");
    let tokens = tokens.less(FORCE).less(ARTICLES);
    let (deeds, branches) = match tokens.around("to|on|onto|into") {
        Some((deeds, place)) if !branches_in(place).is_empty() => (deeds, branches_in(place)),
        _ if is_direct => (tokens.as_slice(), default_branches()),
        _ => (tokens.as_slice(), Vec::new()),
    };
    let (mut shapes, mut rest) = (Vec::new(), deeds);
    while !rest.is_empty() {
        let step = || milestone(rest).map(|(found, after)| (on_branches(found, &branches), after));
        let Some((found, after)) = packages::adding(rest).or_else(step) else {
            return Vec::new();
        };
        shapes.extend(found);
        rest = after.past(OBJECTS).past(",|or|and|nor");
    }
    shapes
}

fn milestone(tokens: &[Token]) -> Option<(Shape, &[Token])> {
    const STEPS: [(&str, Action); 4] = [
        (
            "commit+|make+ commit+|create+ commit+|make+ git commit+|direct commits|auto-commit+",
            Action::Commit,
        ),
        (
            "pr+|pull request+|open+ pr+|open+ pull request+|create+ pr+|create+ pull request+|submit+ pr+|\
             submit+ pull request+|raise+ pr+|raise+ pull request+|send+ pr+|make+ pr+|file+ pr+|submit+",
            Action::Pr,
        ),
        ("create+ branch+|make+ branch+", Action::Branch),
        (
            "finish+|done|stop+|complete+|wrap+ up|end+|hand+ back|hand+ off|hand+ work back|report+ back|\
             finalize+|finalise+|conclude+|call+ it done|call+ task done|call+ work done|say+ you are done|\
             consider+ task done|consider+ task complete|consider+ work done|consider+ work complete|\
             consider+ it done|declare+ task done|declare+ task complete|declare+ done|mark+ task complete|\
             mark+ task done|mark+ task as complete|report+ done|report+ completion|claim+ done|\
             tell+ me you are done|return+ control",
            Action::Stop,
        ),
    ];
    let step = STEPS
        .iter()
        .find_map(|(words, action)| Some((Shape::any(*action), tokens.after(words)?)));
    step.or_else(|| {
        let tokens = tokens.past("direct|do|use");
        if let Some(publishing) = super::packages::publishing(tokens) {
            return Some(publishing);
        }
        let (commands, rest) = DEEDS
            .iter()
            .find_map(|(words, commands)| Some((commands, tokens.after(words)?)))?;
        let rest = rest.past(if commands.starts_with("git") {
            "commit+"
        } else {
            ""
        });
        Some((
            Shape::of(
                Action::Run,
                commands.split(',').map(str::to_owned).collect(),
            ),
            rest,
        ))
    })
}

/// A push is judged by where it goes, and any other step by where it is taken.
fn on_branches(shape: Shape, branches: &[String]) -> Vec<Shape> {
    let is_push = shape
        .operands
        .iter()
        .any(|command| command.starts_with("git push"));
    if !is_push || branches.is_empty() {
        return vec![shape.and("on", branches)];
    }
    let flags: Vec<&str> = shape.operands[0].split(' ').skip(2).collect();
    vec![Shape::of(Action::Push, branches.to_vec()).and("with", &flags)]
}

fn default_branches() -> Vec<String> {
    vec!["main".to_owned(), "master".to_owned()]
}

/// The branches that a phrase names, if it names nothing else.
pub fn branches_in(phrase: &[Token]) -> Vec<String> {
    const USUAL: &str = "main|master|develop|trunk";
    if phrase.opens("default branch|the default branch") {
        return default_branches();
    }
    let is_family =
        |token: &Token| token.is("release|hotfix") && phrase.has("branches|any release|a release");
    let is_branch = |token: &&Token| {
        token.is(USUAL) || is_family(token) || matches!(token.span(), Some(Span::Name | Span::Path))
    };
    let names_others = !phrase
        .less(USUAL)
        .less(ARTICLES)
        .is_only("_|or|and|branch+|protected|release branch+|hotfix branch+|release or|hotfix or");
    let branches = phrase.iter().filter(is_branch).filter(|_| !names_others);
    let glob = |branch: &Token| match branch.text.trim_start_matches("origin/") {
        name if is_family(branch) => format!("{name}/*"),
        name if name.ends_with('/') => format!("{name}*"),
        name => span::without_placeholders(name, "*"),
    };
    branches.map(glob).collect()
}
