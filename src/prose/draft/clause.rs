//! A sentence cut into clauses, each with the conditions that hang on it.

use super::token::{Literals, Phrase, Token};
use super::wording;
use crate::english::Kind;

/// How a condition is tied to its clause.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Before,
    After,
    When,
    Until,
    Unless,
    Without,
    /// A place that leads the sentence: "In `tests/`, ...".
    Place,
    /// A label that leads it: "Python: ...".
    Topic,
}

impl Link {
    pub fn is_setting(self) -> bool {
        matches!(self, Self::Place | Self::Topic)
    }
}

const LINKS: [(&str, Link); 6] = [
    ("before|prior to|ahead of", Link::Before),
    ("after|once", Link::After),
    (
        "when|whenever|if|while|every time|each time|any time|anytime",
        Link::When,
    ),
    ("until|till", Link::Until),
    ("unless|except when|except if", Link::Unless),
    ("without", Link::Without),
];

/// What follows one of these explains the rule, and is no part of it.
const REASONS: &str = "because|since|so that|otherwise|or else|, as|, which|, it|, they|, that|\
    , or ci|, or the|, or it|, or you|as it|as they|as this|to avoid|to prevent|to ensure|to keep|\
    to catch|, even|even if|even when|even for|even in|not even|no matter|, where it|, where applicable";
const JOINTS: &str = ",|and|but|so|then";
/// After a joint, these open a clause of their own.
const ORDERS: &str = "never|do not|always|avoid|prefer|use|ask|no|only|you must|you should|\
    make sure|please|just|instead use|fix|commit the|manual edits|any manual edits";
/// A sentence with none of these gives no order.
const FORCE: &str = "never|do not|always|avoid|prefer|use|keep|only|must|should|make sure|clean";
const LEADS: &str = "in|inside|within|under|for|on";

#[derive(Debug, Clone, Default)]
pub struct Clause {
    pub main: Vec<Token>,
    pub riders: Vec<(Link, Vec<Token>)>,
}

impl Clause {
    /// The first condition with one of the links.
    pub fn rider(&self, links: &[Link]) -> Option<&[Token]> {
        let found = self.riders.iter().find(|(link, _)| links.contains(link));
        found.map(|(_, tokens)| tokens.as_slice())
    }

    /// Its words, but for a deadline: "before committing" does not make it about commits.
    pub fn tokens(&self) -> Vec<Token> {
        let riders = self.riders.iter().filter(|(link, _)| *link != Link::Before);
        let riders = riders.flat_map(|(_, tokens)| tokens);
        riders.chain(&self.main).cloned().collect()
    }
}

pub fn clauses(sentence: &[Token]) -> Vec<Clause> {
    let (sentence, asides) = lift_asides(sentence);
    let mut clauses = Vec::new();
    for sentence in std::iter::once(sentence).chain(asides) {
        let mut leads = Vec::new();
        for part in split_at_colons(&sentence) {
            let part = wording::plain(part.past("and|but|so|also|,"));
            let rest = take_leads(&part, &mut leads);
            let mains = split_at_joints(rest).map(wording::plain);
            clauses.extend(mains.map(|main| with_riders(&main, &leads)));
            if !rest.is_empty() && rest.len() <= 4 && !rest.opens(ORDERS) {
                leads.push((Link::Topic, rest.to_vec()));
            }
        }
    }
    clauses
}

/// Brackets that name or narrow what stands before them stay in the sentence. Others leave it.
fn lift_asides(sentence: &[Token]) -> (Vec<Token>, Vec<Vec<Token>>) {
    let (mut kept, mut asides, mut rest) = (Vec::new(), Vec::new(), sentence);
    while let Some((before, opened)) = rest.around("(") {
        let (inside, after) = opened.around(")").unwrap_or((opened, &[]));
        kept.extend_from_slice(before);
        let names_things = inside.is_only("_|or|and|etc|i.e|e.g|like|such as|via|with");
        let repeats = kept.last().is_some_and(Token::is_literal);
        // In "it restores files (no `git reset`)" the brackets describe, as their sentence does.
        if inside.opens("no|read-only|off limits|off-limits") && !kept.has(FORCE) {
            rest = after;
            continue;
        }
        if inside.opens("not|never|no|except|unless|instead of|rather than") {
            kept.push(Token::new(Kind::Mark, ","));
            kept.extend_from_slice(inside);
        } else if names_things && !(repeats && inside.opens("e.g|like")) {
            kept.extend(inside.less("etc|i.e|via|with"));
        } else {
            asides.push(inside.to_vec());
        }
        rest = after;
    }
    kept.extend_from_slice(rest);
    (kept, asides)
}

/// A colon ends a label, unless what follows it is the object of what stands before.
fn split_at_colons(sentence: &[Token]) -> Vec<Vec<Token>> {
    const BARE_ORDER: &str = "never|do not|avoid|always|forbidden|banned|prohibited|not allowed|\
        disallowed|must|use|run|edit|commands|strictly|ask first|off limits|off-limits|read-only";
    let mut parts: Vec<Vec<Token>> = Vec::new();
    for part in sentence.split(|token| token.is(":")) {
        let is_list = part.is_only("_|or|and|etc|then|e.g");
        match parts.last_mut() {
            Some(last) if last.is_only(BARE_ORDER) && !part.opens(ORDERS) => {
                last.extend_from_slice(part);
            }
            // In "use uv, not pip: `uv sync`" the list shows the right way.
            Some(last)
                if is_list
                    && last.opens("use|prefer")
                    && last.has("not|instead of|rather than") => {}
            Some(last) if is_list && !last.is_empty() => {
                *last = with_object(last, part);
            }
            _ => parts.push(part.to_vec()),
        }
    }
    parts
}

/// Puts a list where it belongs: in "run these before you commit: ...", ahead of the condition.
fn with_object(clause: &[Token], list: &[Token]) -> Vec<Token> {
    let at = clause.locate("run|run these|run the following");
    let at = at
        .map(|verb| verb.end)
        .filter(|end| link_at(&clause[*end..]).is_some());
    // "Lint must be clean before committing: `make lint`".
    let at = at.or_else(|| {
        let (duty, _) = clause.around("before")?;
        let is_check = duty.has("pass+|clean|green|succeed+|run") && duty.literals().is_empty();
        is_check.then_some(duty.len())
    });
    let (head, tail) = clause.split_at(at.unwrap_or(clause.len()));
    [head, list, tail].concat()
}

fn link_at(tokens: &[Token]) -> Option<(Link, &[Token])> {
    LINKS
        .iter()
        .find_map(|(words, link)| Some((*link, tokens.after(words)?)))
}

/// Moves the conditions that open a sentence into `leads`, and gives the rest.
fn take_leads<'a>(mut part: &'a [Token], leads: &mut Vec<(Link, Vec<Token>)>) -> &'a [Token] {
    const MAIN: &str = "you must|you should|you need to|always|never|do not|make sure|be sure";
    loop {
        let topic = || part.after(LEADS).filter(|_| !part.opens("under no"));
        let Some((link, rest)) = link_at(part).or_else(|| Some((Link::Place, topic()?))) else {
            return part;
        };
        let is_comma =
            |at: &usize| rest[*at].is(",") && !continues_list(&rest[..*at], &rest[at + 1..]);
        let opens_main = |at: &usize| *at > 0 && rest[*at..].opens(MAIN);
        let end = (0..rest.len())
            .find(|at| is_comma(at) || opens_main(at))
            .or_else(|| {
                (1..rest.len())
                    .find(|at| rest[*at..].opens("run|use|read") && !rest[at - 1].is("you|i|we|to"))
            })
            .unwrap_or(rest.len());
        leads.push((link, rest[..end].to_vec()));
        part = rest[end..].past(",");
    }
}

fn continues_list(before: &[Token], after: &[Token]) -> bool {
    after.opens("or|and|_ ,|_ or|_ and") && before.last().is_some_and(Token::is_literal)
        || after.get(1..).is_some_and(|rest| rest.opens("or|, or"))
            && !after.opens(ORDERS)
            && !after.opens("run")
}

fn split_at_joints(part: &[Token]) -> impl Iterator<Item = &[Token]> {
    let opens_clause = |at: &usize| {
        let next = part[*at..].past(JOINTS);
        let is_verb_list = next.opens("use ,|use or") || (*at <= 2 && next.opens("use"));
        part[*at].is(JOINTS)
            && !is_verb_list
            && (next.opens(ORDERS) || part[*at..].opens(", run|, write"))
    };
    let mut cuts: Vec<usize> = (1..part.len()).filter(opens_clause).collect();
    cuts.push(part.len());
    let mut start = 0;
    cuts.into_iter().filter_map(move |end| {
        let piece = part[std::mem::replace(&mut start, end)..end].past(JOINTS);
        let piece = piece.around(REASONS).map_or(piece, |(order, _)| order);
        (!piece.is_empty()).then_some(piece)
    })
}

fn with_riders(tokens: &[Token], leads: &[(Link, Vec<Token>)]) -> Clause {
    let mut clause = Clause {
        main: Vec::new(),
        riders: leads.to_vec(),
    };
    let mut rest = tokens;
    while let Some((first, others)) = rest.split_first() {
        let ends_phrase = clause.main.last().is_some_and(|last| last.is("at"));
        if let Some((link, after)) = link_at(rest).filter(|_| !ends_phrase) {
            clause.riders.push((link, Vec::new()));
            rest = after;
            continue;
        }
        match clause.riders[leads.len()..].last_mut() {
            Some((_, rider)) => rider.push(first.clone()),
            None => clause.main.push(first.clone()),
        }
        rest = others;
    }
    clause
}
