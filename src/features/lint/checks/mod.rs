//! The rules of `lint`: only what is certainly wrong, since noise gets a linter switched off.
//!
//! Each file holds a few rules, in `rules!`, and a `check` that finds them.
//! `habits lint` calls this.

mod budgets;
mod cards;
mod comments;
mod config;
mod conflicts;
mod encodings;
mod examples;
mod files;
mod frontmatter;
mod gates;
mod hooks;
mod imports;
mod notes;
mod profile;
mod scripts;
mod sharing;
mod skills;

use std::path::Path;

pub(super) use cards::{DUPLICATE_ID, duplicate_ids};
pub(super) use conflicts::MERGE_CONFLICT;

use super::{Finding, Findings, Rule};
use crate::agent::claude::loading::{InstructionFile, Loading, Origin};
use crate::project::git;
use crate::rules::cards::Cards;
use crate::store::Workspace;

type Check = fn(&Subject) -> Vec<Finding>;

/// These need no list of the project's files, so they run while git makes it.
const EARLY_CHECKS: &[(&[&Rule], Check)] = &[
    (budgets::RULES, budgets::check),
    (cards::RULES, cards::check),
    (gates::RULES, gates::check),
    (examples::RULES, examples::check),
    (comments::RULES, comments::check),
];

const LATE_CHECKS: &[(&[&Rule], Check)] = &[
    (frontmatter::RULES, frontmatter::check),
    (imports::RULES, imports::check),
    (files::RULES, files::check),
    (encodings::RULES, encodings::check),
    (sharing::RULES, sharing::check),
    (skills::RULES, skills::check),
    (conflicts::RULES, conflicts::check),
    (scripts::RULES, scripts::check),
    (hooks::RULES, hooks::check),
    (config::RULES, config::check),
    (notes::RULES, notes::check),
    (profile::RULES, profile::check),
];

/// What the checks look at.
struct Subject<'a> {
    workspace: &'a Workspace,
    loading: &'a Loading,
    cards: &'a Cards,
}

impl Subject<'_> {
    fn check(&self, checks: &[(&[&Rule], Check)]) -> Vec<Finding> {
        checks.iter().flat_map(|(_, check)| check(self)).collect()
    }

    /// The instruction files that are about this project alone.
    fn project_files(&self) -> impl Iterator<Item = &InstructionFile> {
        self.loading.editable().filter(|file| {
            file.origin != Origin::User && file.path.starts_with(self.workspace.root())
        })
    }

    fn file(&self, path: &Path) -> Option<&InstructionFile> {
        self.loading.editable().find(|file| file.path == path)
    }

    /// What git ignores is built or personal, and may well be absent from a checkout.
    fn is_ignored(&self, path: &Path) -> bool {
        git::is_ignored(self.workspace.root(), path) == Some(true)
    }
}

pub fn rules() -> Vec<&'static Rule> {
    (EARLY_CHECKS.iter().chain(LATE_CHECKS))
        .flat_map(|(rules, _)| rules.iter().copied())
        .collect()
}

pub fn run(workspace: &Workspace) -> Findings {
    let (loading, (cards, mut raw)) = Cards::survey(workspace, |loading| {
        let cards = Cards::of_this_tree(workspace, loading, None);
        let subject = Subject {
            workspace,
            loading,
            cards: &cards,
        };
        let raw = subject.check(EARLY_CHECKS);
        (cards, raw)
    });
    let subject = Subject {
        workspace,
        loading: &loading,
        cards: &cards,
    };
    raw.extend(subject.check(LATE_CHECKS));
    gates::drop_repeats(&mut raw);
    conflicts::drop_artefacts(&mut raw);
    Findings {
        cards: subject.cards.iter().count(),
        files: subject.loading.editable().count(),
        ..Findings::collect(workspace, rules(), raw)
    }
}
