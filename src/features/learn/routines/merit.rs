//! Which recurring sequences would make no useful skill.

use std::collections::BTreeSet;

use super::sequences::Stream;
use crate::english::similarity;
use crate::features::learn::digest::{Action, ActionKind};
use crate::text::listed;

/// Steps that every agent knows to take together.
const COMMONPLACE: &str =
    "git init|git add|git commit|git push|git stash|git stash pop|gh pr create";
/// A word of a step that only checks, tidies or installs.
const CHECKING: &str = "test tests lint fmt format check typecheck build compile vet clippy install \
    pytest vitest jest rspec tsc ruff mypy eslint prettier biome gofmt";
/// A skill goes on into the next turn if it stops to ask.
const SKILL_TURNS: usize = 1;

/// Whether any agent would take these steps together, in any project.
pub fn is_commonplace(names: &[&str]) -> bool {
    let is_known = |name: &&str| COMMONPLACE.split('|').any(|known| known == *name);
    names.iter().all(is_known) || (names.len() == 2 && names.iter().all(|name| is_git(name)))
}

/// Whether a step is one that an agent takes unasked: a check, or a step of git.
pub fn is_usual(name: &str) -> bool {
    let is_command = !name.starts_with(char::is_uppercase);
    is_git(name)
        || is_command
            && similarity::words(name)
                .iter()
                .any(|word| listed(CHECKING, word))
}

/// A project's checks come in many orders, which are one routine.
pub fn are_the_same_checks(one: &BTreeSet<&str>, other: &BTreeSet<&str>) -> bool {
    one.intersection(other).any(|name| !is_git(name)) && one.union(other).all(|name| is_usual(name))
}

fn is_git(name: &str) -> bool {
    name.starts_with("git ") || name.starts_with("gh pr ")
}

/// For each action, the skill that the agent was following when it took it.
pub fn skills_in_force<'a>(stream: &Stream<'a>) -> Vec<Option<&'a str>> {
    let mut latest: Option<(usize, &Action)> = None;
    let mut skills = Vec::new();
    for (&session, &action) in stream.sessions.iter().zip(&stream.actions) {
        latest = latest
            .filter(|(own, skill)| *own == session && action.turn <= skill.turn + SKILL_TURNS);
        skills.push(latest.map(|(_, skill)| skill.name.as_str()));
        if action.kind == ActionKind::Tool && action.name.starts_with("Skill ") {
            latest = Some((session, action));
        }
    }
    skills
}
