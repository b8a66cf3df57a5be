//! Cards that follow from what a project is made of.

use super::{SOURCE, Starter};
use crate::card::{Action, ActionKind, Card, Evidence};
use crate::gate::quote_operand;
use crate::project::stack::{PackageManager, Stack};
use crate::text;
use crate::toolchain::LANGUAGES;

/// The languages whose build does not check their types.
const CHECKED_APART: [&str; 4] = ["TypeScript", "Python", "Ruby", "PHP"];
/// A card names this many globs, and its gate has them all.
const MOST_NAMED: usize = 3;

pub fn cards_for(stack: &Stack) -> Vec<Starter> {
    let chosen = stack
        .package_managers
        .iter()
        .filter(|manager| !manager.rivals.is_empty());
    let others = [
        generated(&stack.generated),
        vendored(&stack.vendored),
        migrations(&stack.migrations),
        type_check(stack),
    ];
    chosen
        .map(package_manager)
        .chain(others.into_iter().flatten())
        .collect()
}

struct Wording<'a> {
    name: &'a str,
    when: &'a str,
    action: (ActionKind, &'a str),
    why: &'a str,
    check: &'a str,
    gate: &'a str,
    restatements: &'a [&'a str],
}

impl Wording<'_> {
    fn starter(&self) -> Starter {
        let mut card = Card {
            why: Some(self.why.to_owned()),
            check: Some(self.check.to_owned()),
            source: Some(format!("{SOURCE}project")),
            evidence: Some(Evidence::Practitioner),
            ..Card::new(
                self.name,
                self.when,
                Action::new(self.action.0, self.action.1),
            )
        };
        card.set_gates([self.gate]);
        let restatements = self
            .restatements
            .iter()
            .map(|rule| (*rule).to_owned())
            .collect();
        Starter { card, restatements }
    }
}

fn package_manager(manager: &PackageManager) -> Starter {
    let PackageManager {
        name,
        evidence,
        rivals,
    } = manager;
    let mut programs: Vec<_> = rivals
        .iter()
        .filter_map(|command| command.split([' ', '3']).next())
        .collect();
    programs.dedup();
    let others = text::list(programs, "or");
    Wording {
        name: &format!("Use {name}"),
        when: &format!("I am about to install or remove a package with {others}."),
        action: (ActionKind::Instead, &format!("Use {name}.")),
        why: &format!("`{evidence}` shows that {name} decides the versions here, and another tool would ignore it."),
        check: &format!("no package is installed with {others}"),
        // A tool that is installed for the whole machine is no dependency of the project.
        gate: &format!("deny run {} without -g, --global, global, --user, --version", rivals.join(", ")),
        restatements: &[&format!("Use {name}"), &format!("Use {name} for dependencies")],
    }
    .starter()
}

fn generated(globs: &[String]) -> Option<Starter> {
    let wording = Wording {
        name: "Leave generated files alone",
        when: &format!("I am about to edit a generated file: {}.", named(globs)?),
        action: (
            ActionKind::Instead,
            "Change what it is generated from, and run the generator.",
        ),
        why: "The next run of the generator erases an edit made by hand.",
        check: "generated files change only through their generator",
        gate: &format!("warn change {}", operands(globs)),
        restatements: &["Never edit generated files"],
    };
    Some(wording.starter())
}

fn vendored(globs: &[String]) -> Option<Starter> {
    let wording = Wording {
        name: "Leave vendored code alone",
        when: &format!("I am about to edit third-party code in {}.", named(globs)?),
        action: (
            ActionKind::Instead,
            "Work around it in our own code, or update the dependency.",
        ),
        why: "The next update replaces those files.",
        check: "no vendored file is edited by hand",
        gate: &format!("warn edit {}", operands(globs)),
        restatements: &["Never edit vendored code", "Never edit third party code"],
    };
    Some(wording.starter())
}

fn migrations(globs: &[String]) -> Option<Starter> {
    let wording = Wording {
        name: "Migrations are append-only",
        when: &format!(
            "I am about to change a committed migration in {}.",
            named(globs)?
        ),
        action: (
            ActionKind::Instead,
            "Add a new migration that makes the change.",
        ),
        why: "A database that has run the old one will not run it again.",
        check: "no committed migration is changed or deleted",
        gate: &format!("warn change {}", operands(globs)),
        restatements: &["Never edit existing migrations", "Never edit migrations"],
    };
    Some(wording.starter())
}

fn type_check(stack: &Stack) -> Option<Starter> {
    let commands = stack.checks.get("typecheck")?;
    let languages: Vec<_> = stack
        .languages
        .iter()
        .filter(|language| CHECKED_APART.contains(language))
        .collect();
    let rows = (languages.iter()).filter_map(|name| LANGUAGES.iter().find(|it| it.name == **name));
    let extensions: Vec<_> = rows.flat_map(|it| it.extensions.split(' ')).collect();
    let sources = match extensions[..] {
        [] => return None,
        [only] => format!("*.{only}"),
        _ => format!("*.{{{}}}", extensions.join(",")),
    };
    let run = text::list(commands.iter().map(|command| format!("`{command}`")), "or");
    let wording = Wording {
        name: "Type-check before stopping",
        when: &format!(
            "I end a turn in which I edited {}.",
            text::list(languages, "or")
        ),
        action: (
            ActionKind::Do,
            &format!("Run {run}, and fix what it reports."),
        ),
        why: "Tests can pass over code whose types are wrong.",
        check: "the type check passes after the turn's last edit",
        gate: &format!("warn stop after editing {sources} until passed typecheck"),
        restatements: &[
            "Run the type check before finishing",
            "Run the type check after editing",
            "Run the type check when done",
            "The type check must pass",
        ],
    };
    Some(wording.starter())
}

fn named(globs: &[String]) -> Option<String> {
    let mut names: Vec<_> = globs
        .iter()
        .take(MOST_NAMED)
        .map(|glob| format!("`{glob}`"))
        .collect();
    names.extend((globs.len() > MOST_NAMED).then(|| "the like".to_owned()));
    (!names.is_empty()).then(|| text::list(names, "or"))
}

fn operands(globs: &[String]) -> String {
    let quoted: Vec<_> = globs.iter().map(|glob| quote_operand(glob)).collect();
    quoted.join(", ")
}
