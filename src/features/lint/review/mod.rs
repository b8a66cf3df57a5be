//! The rules of `review`: what is likely to be worth changing, each with the command that does it.
//!
//! As in `checks`, each file holds a few rules and a `check`.
//! `habits review` calls this.

mod deadlocks;
mod entry;
mod overlaps;
mod projects;
mod standing;
mod usage;

use std::cell::OnceCell;

use super::{Finding, Findings, Rule};
use crate::agent::claude::loading::{Loading, Origin};
use crate::rules::cards::{Cards, LiveCard};
use crate::store::Workspace;
use crate::text::shell_quote;
use projects::Project;

type Check = fn(&Subject) -> Vec<Finding>;

const CHECKS: &[(&[&Rule], Check)] = &[
    (overlaps::RULES, overlaps::check),
    (deadlocks::RULES, deadlocks::check),
    (standing::RULES, standing::check),
    (projects::RULES, projects::check),
    (usage::RULES, usage::check),
];

/// What the rules look at.
struct Subject<'a> {
    workspace: &'a Workspace,
    loading: Loading,
    cards: Cards,
    projects: OnceCell<Vec<Project>>,
}

impl Subject<'_> {
    /// The cards that are in force and that the user can change.
    fn cards(&self) -> impl Iterator<Item = &LiveCard> {
        let is_managed = |card: &LiveCard| {
            let mut files = self.loading.files.iter();
            files.any(|file| file.origin == Origin::Managed && file.path == card.file)
        };
        (self.cards.iter()).filter(move |card| !card.paused && !is_managed(card))
    }

    /// Every project that has had a session, found only once a rule needs them.
    fn projects(&self) -> &[Project] {
        (self.projects).get_or_init(|| Project::all(self.workspace))
    }

    fn place(&self, file: &std::path::Path, line: usize) -> String {
        format!("{}:{line}", self.workspace.show(file))
    }
}

fn drop_command(card: &LiveCard, why: &str) -> String {
    card.id
        .command("drop", &format!("--why {}", shell_quote(why)))
}

pub fn rules() -> Vec<&'static Rule> {
    let lists = CHECKS.iter();
    lists.flat_map(|(rules, _)| rules.iter().copied()).collect()
}

pub fn run(workspace: &Workspace) -> Findings {
    let loading = Cards::loading(workspace);
    let subject = Subject {
        workspace,
        cards: Cards::current(workspace, &loading),
        loading,
        projects: OnceCell::new(),
    };
    let raw = CHECKS.iter().flat_map(|(_, check)| check(&subject));
    Findings {
        cards: subject.cards.iter().count(),
        files: subject.loading.editable().count(),
        ..Findings::collect(workspace, rules(), raw.collect())
    }
}
