//! What rules say of packages and their managers, as commands.

use super::shape::Shape;
use super::token::{Phrase, Token};
use crate::gate::Action;
use crate::text::listed;
use crate::toolchain::{FAMILIES, MANAGERS, Manager};

/// The managers that "a Composer dependency" or "gems" means, and the words that follow.
pub fn named(phrase: &[Token]) -> Option<(Vec<&'static Manager>, &[Token])> {
    const NOUNS: &str = "dependency+|dep+|package+|library+|gem+|crate+|go module+";
    let phrase = phrase.past("third-party|external|runtime|production|dev");
    let first = phrase.first()?.text.to_lowercase();
    let adds_any = |family| Manager::of(family).any(|it| !it.adds.is_empty());
    let own = FAMILIES.iter().find(|(family, .., words)| {
        adds_any(*family)
            && (listed(words, &first) || Manager::of(*family).any(|it| it.is_called(&first)))
    });
    let rest = (own.and_then(|_| phrase[1..].after(NOUNS))).or_else(|| phrase.after(NOUNS))?;
    let is_meant = |it: &&Manager| own.is_none_or(|own| own.0 == it.family);
    Some((MANAGERS.iter().filter(is_meant).collect(), rest))
}

/// The commands for "add a gem", and the words that follow.
pub fn adding(deed: &[Token]) -> Option<(Vec<Shape>, &[Token])> {
    const VERBS: &str = "add+|install+|introduce+|pull+ in|bring+ in";
    let object = deed.after(VERBS)?;
    let (managers, rest) = named(
        object
            .after("or")
            .and_then(|it| it.after(VERBS))
            .unwrap_or(object),
    )?;
    // `npm install` adds a package only when it is given one.
    let (installers, adders) = Manager::commands(managers, |it| it.adds)
        .map(str::to_owned)
        .partition(|it| it.ends_with(" install") || it.ends_with(" i"));
    let installs = Shape::of(Action::Run, installers)
        .and("with", &["ARGS"])
        .and("without", &["-r", "-e"]);
    let mut shapes = vec![Shape::of(Action::Run, adders), installs];
    shapes.retain(|shape| !shape.operands.is_empty());
    Some((shapes, rest))
}

/// The commands for "publish a crate", and the words that follow.
pub fn publishing(deed: &[Token]) -> Option<(Shape, &[Token])> {
    let rest = deed.after("publish+ package+|publish+ crate+|publish+ gem+")?;
    let commands = Manager::commands(MANAGERS, |it| it.publishes).map(str::to_owned);
    Some((Shape::of(Action::Run, commands.collect()), rest))
}

/// The commands that "use pnpm" or "use `./gradlew`" rules out.
pub fn ruled_out_by(program: &str) -> Vec<String> {
    let Some(chosen) = Manager::run_as(program.trim_start_matches("./")) else {
        return Vec::new();
    };
    // A copy in the project rules out the one that is installed.
    let installed = Manager::of(chosen.family).filter(|it| {
        chosen.run.starts_with("./") && it.name == chosen.name && it.run != chosen.run
    });
    let rivals = chosen.rivals().filter(|_| !chosen.lockfiles.is_empty());
    let mut commands: Vec<String> = Manager::commands(rivals, |it| it.ruled_out)
        .chain(installed.map(|it| it.programs))
        .map(str::to_owned)
        .collect();
    commands.sort();
    commands
}

/// `uv run` and its like, which run a tool of the project's.
pub fn runners() -> impl Iterator<Item = &'static str> {
    let runners = MANAGERS.iter().filter_map(|it| it.exec.strip_suffix(' '));
    runners.filter(|runner| runner.contains(' '))
}
