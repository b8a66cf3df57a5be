//! Nothing is lost: not to a kill, a full disk, a crowd, an oversized input or an odd character.

mod crowds;
mod faults;
mod large;
mod limits;
mod saved;
mod text;

use std::collections::BTreeMap;
use std::fs;

use crate::support::{Run, Sandbox};

const RULES: &str = ".claude/rules/habits.md";

fn card(number: usize, gates: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let gates: Vec<_> = gates.into_iter().map(|it| format!("gate: {it}")).collect();
    format!(
        "### PRJ-{number:02} · Rule {number}\n**When** I am about to.\n**Do** Think twice.\n\
         <!-- habit: id=PRJ-{number:02}\n{} -->\n\n",
        gates.join("\n")
    )
}

/// A project with one card, which forbids npm.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(RULES, card(1, ["deny run npm"]));
    sandbox
}

fn add(sandbox: &Sandbox, name: &str, more: &[&str]) -> Run {
    let (when, action) = (format!("I see {name}."), format!("Say {name}."));
    let words = [
        "add", "--name", name, "--when", &when, "--do", &action, "--force", "--apply",
    ];
    sandbox.habits(&[&words, more].concat())
}

/// What is under the project's `.claude`, with `None` for a folder.
type Tree = BTreeMap<String, Option<String>>;

fn tree(sandbox: &Sandbox) -> Tree {
    let entries = walkdir::WalkDir::new(sandbox.path(".claude")).into_iter();
    let describe = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(&sandbox.root).unwrap();
        (
            name.display().to_string(),
            fs::read_to_string(entry.path()).ok(),
        )
    };
    entries.map(Result::unwrap).map(describe).collect()
}
