//! A clause that requires something, as a ban on going without it.

use super::ban::{EXAMPLES, ban, is_hedge, occasion_commands};
use super::clause::{Clause, Link};
use super::files::Files;
use super::milestones::milestones;
use super::shape::Shape;
use super::span::Span;
use super::token::{Literals, Phrase, Token};
use super::{Context, choice, content, directive, order, verb_phrase};
use crate::gate::Action;

pub const IN_PLACE_OF: &str = "instead of|rather than|in place of|, not|and not|but not|not _";
pub fn duty(
    subject: &[Token],
    words: &[Token],
    firm: bool,
    clause: &Clause,
    mut context: Context,
) -> Option<Vec<Shape>> {
    if let Some((offered, replaced)) =
        substitution(words).filter(|_| clause.rider(&[Link::Before]).is_none())
    {
        context.is_substitution = true;
        let places = verb_phrase::VerbPhrase::of(offered).after("in|under|inside");
        context.files = Files::of(&[subject, &places].concat())
            .or_else(|| {
                subject
                    .is_empty()
                    .then(Files::default)
                    .filter(|_| places.is_empty())
            })?
            .within(&context.files);
        return ban(replaced, clause, context).filter(|_| !offered.has(EXAMPLES));
    }
    let is_restriction = clause.main.past("you|may|can|should").opens("only")
        || clause.main.last().is_some_and(|last| last.is("only"));
    if is_restriction
        && clause
            .riders
            .iter()
            .any(|(link, _)| matches!(link, Link::When | Link::After))
    {
        let as_until = |(link, rider): &(Link, Vec<Token>)| {
            (
                if link.is_setting() {
                    *link
                } else {
                    Link::Until
                },
                rider.clone(),
            )
        };
        let clause = Clause {
            main: Vec::new(),
            riders: clause.riders.iter().map(as_until).collect(),
        };
        return ban(&words.less("only"), &clause, context);
    }
    if clause
        .rider(&[Link::Unless, Link::Until])
        .is_some_and(|rider| !directive::is_leave(rider) && !is_hedge(rider))
    {
        return None;
    }
    // No gate can tell "any task that changes behaviour" from another.
    let picks_out = |(link, place): &(Link, Vec<Token>)| {
        *link == Link::Place && place.has("that|which|where") && Files::of(place).is_none()
    };
    if clause.riders.iter().any(picks_out) {
        return None;
    }
    if let Some(shapes) = order::timed(&[subject, words].concat(), clause, &context) {
        return Some(shapes);
    }
    if let Some(shapes) = owed_by_subject(subject, words, &context) {
        return Some(shapes);
    }
    if clause.rider(&[Link::Before, Link::After]).is_some() {
        return None;
    }
    if let Some(occasion) = clause
        .rider(&[Link::When])
        .filter(|occasion| !is_hedge(occasion))
    {
        match (
            occasion_commands(occasion),
            order::edited_files(occasion, &context),
        ) {
            (Some(commands), _) => context.earlier_commands = commands,
            (None, Some(_)) => {}
            (None, None) => return None,
        }
    }
    let on_own_branch = words.opens("work|commit|create|use")
        && words.has("feature branch|new branch|topic branch")
        && firm;
    if on_own_branch {
        return Some(vec![
            Shape::any(Action::Commit).and("on", &["main", "master"]),
        ]);
    }
    let header = content::required(subject, words, &context);
    Some(header.map_or_else(
        || choice::required(subject, words, firm, &context),
        |shape| vec![shape],
    ))
}

/// "Every commit must pass `make lint`", "changes to `api/` require running `make gen`".
fn owed_by_subject(subject: &[Token], words: &[Token], context: &Context) -> Option<Vec<Shape>> {
    let follows = words.after("be followed by|be accompanied by");
    let words = follows.unwrap_or(words);
    if !subject.is_empty() && words.opens("an entry|a line|a note") {
        let added = [&[Token::word("update")], &words[2..]].concat();
        return owed_by_subject(subject, &added, context);
    }
    if subject.is_empty() || !(follows.is_some() || words.opens("pass|run+|rerun+|re-run+|update+"))
    {
        return None;
    }
    let mut moments = milestones(subject.past("all"));
    if moments.is_empty() {
        moments.push(
            Shape::any(Action::Stop).and("after editing", &order::edited_files(subject, context)?),
        );
    }
    moments
        .into_iter()
        .map(|moment| order::until(moment, words).map(order::only_after_work))
        .collect()
}

/// A choice with no verb of command: "`pnpm`, not `npm`", "we use `uv`, not `pip`", "pnpm only".
pub fn terse_choice(clause: &Clause, mut context: Context) -> Option<Vec<Shape>> {
    let main = clause
        .main
        .past("this|the|project|repo|repository|package manager|is|uses");
    if let [chosen, only] = main
        && only.is("only")
    {
        return Some(choice::required(
            &[],
            &[Token::word("use"), chosen.clone()],
            true,
            &context,
        ));
    }
    let (offered, replaced) = substitution(main)?;
    context.is_substitution = true;
    context
        .recommended
        .extend(offered.literals().into_iter().map(str::to_owned));
    let is_choice =
        !offered.is_empty() && offered.is_only("_") && !offered.spans(Span::Command).is_empty();
    ban(replaced, clause, context).filter(|_| is_choice)
}

/// What is offered and what it replaces, in "use X rather than Y" and "prefer X to Y".
pub fn substitution(deed: &[Token]) -> Option<(&[Token], &[Token])> {
    let at = deed.locate(IN_PLACE_OF).or_else(|| {
        deed.locate("over|to").filter(|_| {
            (deed.opens("prefer|favor|favour") || deed.opens("use _ over _"))
                && !deed.has("fall+ back")
        })
    })?;
    let end = if deed[at.end - 1].is_literal() {
        at.end - 1
    } else {
        at.end
    };
    Some((&deed[..at.start], &deed[end..]))
}
