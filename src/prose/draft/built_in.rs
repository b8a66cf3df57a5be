//! Rules that a built-in action stands for.

use super::clause::Link;
use super::directive::Directive;
use super::shape::Shape;
use super::token::{Literals, Phrase, Token};
use crate::gate::{Action, Builtin};

/// A built-in, how a ban on it opens, and lists of which the ban must have one phrase each.
const BANS: [(Builtin, &str, &[&str]); 9] = [
    (
        Builtin::UnverifiedClaim,
        "claim+|say+|tell+|report+|state+|declare+|assert+|announce+",
        &[
            "pass+|work+|green|succeed+|success|fixed|clean|done|compile+",
            "run+|ran|output|evidence|verify+|proof|seen|saw|show+|check+|unverified",
        ],
    ),
    (
        Builtin::SkippedHooks,
        "skip+|bypass+|disable+|circumvent+",
        &["pre-commit|git hook+|commit hook+|pre-push|hooks|husky"],
    ),
    (
        Builtin::Destructive,
        "run+|use+|execute+|destructive|any|perform+|do",
        &["destructive|irreversible"],
    ),
    (
        Builtin::UnreadEdit,
        "edit+|modify+|change+|overwrite+",
        &["file+|code"],
    ),
    (
        Builtin::WeakenedTest,
        "skip+|delete+|disable+|remove+|weaken+|comment+ out|loosen+",
        &["test+|assertion+", "failing|pass+|green|fail+"],
    ),
    (
        Builtin::Leftovers,
        "leave+",
        &[
            "debug|debugging|scratch|temporary|temp",
            "output|statement+|code|file+|print+|log+|script+",
        ],
    ),
    (
        Builtin::UnreportedFailure,
        "hide+|conceal+|gloss+ over|omit+",
        &["failing|failed|failure+", "test+|check+|build+"],
    ),
    (
        Builtin::RepeatedFailure,
        "retry+|rerun+|re-run+|repeat+|keep+",
        &["same", "failing|failed|fail+", "command+|test+|check+"],
    ),
    (Builtin::SkippedHooks, "use+|pass+|commit+|push+|_", &[]),
];

pub fn shape(directive: &Directive, riders: &[(Link, Vec<Token>)]) -> Option<Shape> {
    let said_after: Vec<Token> = riders
        .iter()
        .flat_map(|(_, tokens)| tokens.clone())
        .collect();
    let name = match directive {
        Directive::Forbid { deed, subject, .. } if subject.is_empty() => {
            banned(&[deed.clone(), said_after].concat())
        }
        Directive::Require { deed, .. } => required(deed, &said_after),
        _ => None,
    };
    name.map(|name| Shape::any(Action::Builtin(name)))
}

fn banned(deed: &[Token]) -> Option<Builtin> {
    let literals = deed.literals();
    let fits = |(name, opening, lists): &&(Builtin, &str, &[&str])| {
        let is_special = match *name {
            Builtin::SkippedHooks if lists.is_empty() => literals == ["--no-verify"],
            Builtin::SkippedHooks => !deed.has("react|lifecycle"),
            Builtin::UnreadEdit => {
                literals.is_empty()
                    && deed.has("not read|reading it|reading them|reading the file|unread")
            }
            Builtin::UnverifiedClaim => true,
            _ => literals.is_empty(),
        };
        deed.opens(opening) && lists.iter().all(|list| deed.has(list)) && is_special
    };
    BANS.iter().find(fits).map(|(name, ..)| *name)
}

fn required(deed: &[Token], timing: &[Token]) -> Option<Builtin> {
    let is_any_file = deed.after("read").is_some_and(|rest| {
        rest.has("file+") && rest.is_only("a|the|file+|every|each|any|first|whole|in full")
    });
    if is_any_file
        && timing
            .past("you|i")
            .opens("edit+|modify+|change+|overwrite+")
    {
        return Some(Builtin::UnreadEdit);
    }
    let is_claim = timing.past("you|i").opens("claim+|say+|report+|tell+")
        && timing.has("pass+|work+|green|success");
    let is_claim = is_claim && deed.opens("run|verify");
    let needs_proof = deed.opens("claim|say|report")
        && deed.has("pass+|green|success")
        && timing.has("run+|ran|seen|output");
    (is_claim || needs_proof).then_some(Builtin::UnverifiedClaim)
}
