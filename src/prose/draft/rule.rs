//! A whole rule: its clauses in turn, each read in the light of the others.

use super::ban::{ban, is_hedge, is_leave};
use super::clause::{self, Clause, Link};
use super::directive::{self, Directive};
use super::duty::{IN_PLACE_OF, duty, substitution, terse_choice};
use super::files::Files;
use super::shape::Shape;
use super::span::Span;
use super::token::{Code, Literals, Phrase, Token};
use super::verb_phrase::WHOLE_PURPOSES;
use super::{Context, built_in, commands, content, lex, message, order};
use crate::gate::Action;
use crate::gate::Verdict;

pub fn shapes(text: &str) -> Vec<(Verdict, Shape)> {
    let sentences = lex::sentences(text);
    let clauses = sentences
        .iter()
        .flat_map(|sentence| clause::clauses(sentence));
    let clauses: Vec<(Directive, Clause)> = clauses
        .map(|mut clause| (directive::of(&mut clause), clause))
        .collect();
    let rule = sentences.concat();
    let mut context = Context {
        language: Files::language_of(&rule.less("docs|documentation|shell|go|c|css|html")),
        recommended: clauses.iter().flat_map(recommended).collect(),
        rule,
        ..Context::default()
    };
    let (mut bans, mut duties) = (Vec::new(), Vec::new());
    for (at, (directive, clause)) in clauses.iter().enumerate() {
        let mut found = read(directive, clause, &context).unwrap_or_default();
        let earlier = clauses[..at].last().map(|(_, earlier)| earlier);
        // "No useFoo: ..." has said that the ban is whole.
        let is_headed = context
            .rule
            .after("no")
            .and_then(<[Token]>::first)
            .is_some_and(|name| {
                let mut literals = clause.main.literals().into_iter();
                literals.any(|it| it.eq_ignore_ascii_case(&name.text))
            });
        if !is_headed && is_about_one_use(directive, clause, earlier) {
            found.retain(|(_, shape)| !is_content(shape) || !shape.operands.is_empty());
        }
        let is_choice = matches!(directive, Directive::Require { deed, .. } if deed.opens("use") && !deed.has(IN_PLACE_OF) && commands::flags_in(deed).is_empty())
            && clause.riders.is_empty();
        if is_choice { &mut duties } else { &mut bans }.extend(found);
        remember(clause, &mut context);
    }
    // "Use pnpm. Never npm." says itself what the choice rules out.
    let names_rivals = bans.iter().any(|(_, shape)| shape.action == Action::Run);
    duties.retain(|(_, shape)| !(names_rivals && shape.action == Action::Run));
    bans.extend(duties);
    // In "Star imports are banned: no `import *` in Python" the second half is the rule.
    if bans
        .iter()
        .any(|(_, shape)| is_content(shape) && !shape.operands.is_empty())
    {
        bans.retain(|(_, shape)| !is_content(shape) || !shape.operands.is_empty());
    }
    // What "Do not commit:" bans is in the list that follows it.
    if text.trim_end_matches(['*', ' ']).ends_with(':') && context.rule.literals().is_empty() {
        bans.retain(|(_, shape)| {
            matches!(shape.action, Action::Builtin(_)) || !shape.conditions.is_empty()
        });
    }
    let is_qualified = clauses.iter().any(|(_, clause)| {
        clause
            .main
            .opens("exception+|the only exception|the one exception|except")
    });
    if is_qualified {
        for (verdict, _) in &mut bans {
            *verdict = Verdict::Warn;
        }
    }
    bans
}

fn is_content(shape: &Shape) -> bool {
    let mut conditions = shape.conditions.iter();
    conditions.any(|condition| condition.starts_with("adding"))
}

/// "Round fares with `a`, never `b`" is about fares, and bans no `b` elsewhere.
fn is_about_one_use(directive: &Directive, clause: &Clause, earlier: Option<&Clause>) -> bool {
    const CHOOSING: &str = "always|only|we|use|prefer|favor|favour|write|call|from|with|via|for|go+ through|stick to|own|our|shared";
    let is_narrow = |offer: &[Token]| {
        let words = offer.less(CHOOSING).less(WHOLE_PURPOSES);
        !words.is_only(content::DESCRIPTIONS)
    };
    match directive {
        Directive::Require { deed, .. } => substitution(deed)
            .is_some_and(|(offered, _)| is_narrow(offered) || is_situational(directive, clause)),
        Directive::Forbid { deed, .. } if deed.opens("_") && clause.main.opens("never|not") => {
            let is_label = |it: &Clause| clause.rider(&[Link::Topic]) == Some(&it.main);
            earlier.is_some_and(|it| !is_label(it) && is_narrow(&it.tokens()))
        }
        _ => false,
    }
}

/// The code that a clause offers as the right way.
fn recommended((directive, clause): &(Directive, Clause)) -> Vec<String> {
    let offered = match directive {
        Directive::Require { deed, .. } if clause.rider(&[Link::Before, Link::After]).is_none() => {
            substitution(deed).map_or(deed.as_slice(), |(offered, _)| offered)
        }
        Directive::Describe
            if clause.main.has("fine|ok|okay|allowed|instead|go+ through")
                || clause.main.is_only("_|or") =>
        {
            &clause.main
        }
        _ => &[],
    };
    offered.literals().into_iter().map(str::to_owned).collect()
}

/// What "it" and "them" will mean in the clauses that follow.
fn remember(clause: &Clause, context: &mut Context) {
    let main = clause.main.as_slice();
    let subject = main
        .around("is|are|come+|get+|holds|contains|live+ in _")
        .map_or(main, |(subject, _)| subject);
    let by_noun = Files::of(subject).filter(|_| subject.len() < main.len());
    let subject = if subject.spans(Span::Path).is_empty() && !main.has("from|by") {
        main
    } else {
        subject
    };
    let paths: Vec<Token> = subject
        .iter()
        .filter(|token| token.span() == Some(Span::Path))
        .cloned()
        .collect();
    // In "the filters in `scan.ts` (do not remove)" the file is only where they are.
    let is_place = subject.windows(3).any(|three| {
        three[1].is("in")
            && !three[0].is("file+|code|anything|everything|live+")
            && three[2].span() == Some(Span::Path)
            && !three[2].text.contains(['/', '*'])
    });
    if let Some(files) = [Files::of(&paths), by_noun]
        .into_iter()
        .flatten()
        .find(|files| files.has_paths() && !is_place)
    {
        context.antecedent = files;
    }
    let commands = commands::commands_in(main, false);
    if !commands.is_empty() {
        context.earlier_commands = commands;
    }
}

fn read(
    directive: &Directive,
    clause: &Clause,
    context: &Context,
) -> Option<Vec<(Verdict, Shape)>> {
    let mut context = context.clone();
    let tokens = clause.tokens();
    for (_, topic) in clause.riders.iter().filter(|(link, _)| link.is_setting()) {
        context.files = context.files.within(&Files::of(topic).unwrap_or_default());
    }
    let verdict = verdict(directive, clause);
    let with_verdict =
        |shapes: Vec<Shape>| shapes.into_iter().map(|shape| (verdict, shape)).collect();
    if let Some(shape) = built_in::shape(directive, &clause.riders)
        .or_else(|| content::ascii_only(&clause.main, &context))
    {
        return Some(with_verdict(vec![shape]));
    }
    let is_conditional = clause.riders.iter().any(|(link, rider)| {
        *link == Link::When && !rider.has("commit+|pr+|pull request+|branch+|reply+|respond+")
    });
    let messages = message::shapes(&tokens, directive, &context);
    if !messages.is_empty() && !is_conditional {
        return Some(with_verdict(messages));
    }
    let shapes = match directive {
        Directive::Forbid { subject, deed, .. } => {
            if !subject.is_empty() {
                context.files = Files::of(subject)?.within(&context.files);
            }
            ban(deed, clause, context)
        }
        Directive::Require {
            subject,
            deed,
            firm,
            ..
        } => duty(subject, deed, *firm, clause, context),
        Directive::Describe => terse_choice(clause, context),
    };
    shapes.map(with_verdict)
}

fn verdict(directive: &Directive, clause: &Clause) -> Verdict {
    let (Directive::Forbid { verdict, .. } | Directive::Require { verdict, .. }) = directive else {
        return Verdict::Deny;
    };
    let conditions = || {
        clause
            .riders
            .iter()
            .filter(|(link, _)| !link.is_setting())
            .map(|(_, rider)| rider)
    };
    let is_restriction = clause.main.has("only");
    let needs_leave = |(link, rider): &(Link, Vec<Token>)| {
        is_leave(*link, rider) || (is_restriction && is_leave(Link::Until, rider))
    };
    let forbids = is_restriction || matches!(directive, Directive::Forbid { .. });
    if *verdict != Verdict::Warn && forbids && clause.riders.iter().any(needs_leave) {
        Verdict::Ask
    } else if conditions().any(|rider| is_hedge(rider)) || is_situational(directive, clause) {
        Verdict::Warn
    } else {
        *verdict
    }
}

/// "When X, use Y rather than Z" cannot block, since no gate sees whether X holds.
fn is_situational(directive: &Directive, clause: &Clause) -> bool {
    let is_unseen = |(link, rider): &(Link, Vec<Token>)| match link {
        Link::When => order::edited_files(rider, &Context::default()).is_none(),
        Link::Place => Files::of(rider).is_none(),
        _ => false,
    };
    matches!(directive, Directive::Require { deed, .. } if substitution(deed).is_some())
        && clause.riders.iter().any(is_unseen)
}
