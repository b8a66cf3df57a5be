//! Adding a dependency, as the commands that do it.

use super::shape::Shape;
use super::token::{Phrase, Token};
use crate::gate::Action;
use crate::text::listed;

pub struct Ecosystem {
    names: &'static str,
    adders: &'static str,
    /// These add a package only when they are given one.
    installers: &'static str,
}

const fn ecosystem(
    names: &'static str,
    adders: &'static str,
    installers: &'static str,
) -> Ecosystem {
    Ecosystem {
        names,
        adders,
        installers,
    }
}

static ECOSYSTEMS: [Ecosystem; 8] = [
    ecosystem(
        "npm pnpm yarn bun node js javascript typescript",
        "pnpm add,yarn add,bun add",
        "npm install,npm i",
    ),
    ecosystem(
        "python pip pypi uv poetry",
        "uv add,poetry add",
        "pip install",
    ),
    ecosystem("rust cargo crate crates", "cargo add", ""),
    ecosystem("go golang", "go get", ""),
    ecosystem("ruby bundler gem gems", "bundle add", ""),
    ecosystem("php composer", "composer require", ""),
    ecosystem("nuget .net dotnet", "dotnet add package", ""),
    ecosystem("dart flutter pub", "dart pub add,flutter pub add", ""),
];

/// The ecosystems that "a Composer dependency" or "gems" means, and the words that follow.
pub fn named(phrase: &[Token]) -> Option<(Vec<&'static Ecosystem>, &[Token])> {
    const NOUNS: &str = "dependency+|dep+|package+|library+|gem+|crate+|go module+";
    let phrase = phrase.past("third-party|external|runtime|production|dev");
    let first = phrase.first()?.text.to_lowercase();
    let own = ECOSYSTEMS.iter().find(|it| listed(it.names, &first));
    let rest = (own.and_then(|_| phrase[1..].after(NOUNS))).or_else(|| phrase.after(NOUNS))?;
    Some((
        own.map_or_else(|| ECOSYSTEMS.iter().collect(), |own| vec![own]),
        rest,
    ))
}

/// The commands for "add a gem", and the words that follow.
pub fn adding(deed: &[Token]) -> Option<(Vec<Shape>, &[Token])> {
    const VERBS: &str = "add+|install+|introduce+|pull+ in|bring+ in";
    let object = deed.after(VERBS)?;
    let (ecosystems, rest) = named(
        object
            .after("or")
            .and_then(|it| it.after(VERBS))
            .unwrap_or(object),
    )?;
    let run = |list: fn(&Ecosystem) -> &'static str| {
        let commands = ecosystems
            .iter()
            .flat_map(|it| list(it).split_terminator(','));
        Shape::of(Action::Run, commands.map(str::to_owned).collect())
    };
    let installs = run(|it| it.installers)
        .and("with", &["ARGS"])
        .and("without", &["-r", "-e"]);
    let mut shapes = vec![run(|it| it.adders), installs];
    shapes.retain(|shape| !shape.operands.is_empty());
    Some((shapes, rest))
}
