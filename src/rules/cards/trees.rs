//! The cards that other working trees of the project lend to this one.
//!
//! A card that is not committed, or not yet merged, is in one tree only. It holds in all of them.

use std::path::Path;

use super::{CardSource, Cards, LiveCard};
use crate::agent::claude::loading::Loading;
use crate::card::{Id, Scope};
use crate::change::read_text;
use crate::store::Workspace;
use crate::store::workbook::Workbook;

impl Cards {
    /// Adds the cards of the tree where the session began, of the main checkout, and of the trees
    /// that hold the `touched` paths. Their subfolders are looked into as far as `own` has gone.
    pub(super) fn borrow_from_other_trees(&mut self, own: &Loading, touched: &[&Path]) {
        let workspace = self.workspace.clone();
        let project = &workspace.project;
        let mut trees: Vec<&Path> = Vec::new();
        for path in workspace.ruling_roots().iter().chain(touched) {
            let tree = project.tree_of(path);
            trees.extend(tree.filter(|it| *it != project.root && !trees.contains(it)));
        }
        for tree in trees {
            let there = workspace.moved_to(tree);
            let mut loading = Loading::at(tree, &there.env);
            for folder in own.reached() {
                loading.reach(&project.same_in(tree, folder));
            }
            let theirs = self.lent_by(&there, &loading, own);
            if tree == workspace.first_root() {
                self.keep_in_force(theirs);
            } else {
                self.add_unheard_of(theirs);
            }
        }
    }

    /// The cards in another tree's files, but for files that are the same here.
    fn lent_by(&self, there: &Workspace, loading: &Loading, own: &Loading) -> Self {
        let here = |file: &Path| {
            self.workspace
                .project
                .same_in(self.workspace.root(), file)
                .into_owned()
        };
        let is_new = |source: &CardSource| {
            source.scope != Scope::System && !self.sources.iter().any(|it| it.file == source.file)
        };
        let mut theirs = self.emptied(there);
        for file in &loading.files {
            let twin = here(&file.path);
            let is_same = (own.files.iter()).any(|it| it.path == twin && it.text == file.text);
            if let Some(source) =
                CardSource::of_instructions(there, file).filter(|it| !is_same && is_new(it))
            {
                theirs.take(source, &file.text);
            }
        }
        for source in CardSource::gate_files_for(there, loading)
            .into_iter()
            .filter(is_new)
        {
            let text = |file: &Path| read_text(file).ok();
            if text(&source.file).is_none_or(|theirs| Some(theirs) != text(&here(&source.file))) {
                theirs.read_file(source);
            }
        }
        theirs.live.iter_mut().for_each(|card| card.borrowed = true);
        theirs
    }

    /// The cards of the place where the session began hold as they are there, whatever this tree
    /// has made of them.
    fn keep_in_force(&mut self, theirs: Self) {
        for card in theirs.live {
            match self.live.iter_mut().find(|own| are_twins(own, &card)) {
                Some(own) => own.paused = card.paused,
                None => self.live.push(card),
            }
        }
        self.problems.extend(theirs.problems);
    }

    /// Any other tree has no say about a card that this one has changed or retired.
    fn add_unheard_of(&mut self, mut theirs: Self) {
        let is_known = |card: &LiveCard| {
            let is_it = |own: &LiveCard| own.package == card.package && own.answers_to(&card.id);
            self.live.iter().any(is_it) || self.retired.contains(&card.id)
        };
        theirs.live.retain(|card| !is_known(card));
        if !theirs.live.is_empty() {
            let archived = self.archived_ids();
            theirs.live.retain(|card| !archived.contains(&card.id));
            self.live.append(&mut theirs.live);
        }
    }

    fn archived_ids(&self) -> Vec<Id> {
        let roots = [self.workspace.first_root(), self.workspace.root()];
        let workbooks = roots.map(|root| Workbook::at(self.workspace.workbook_in(root)));
        let archived = workbooks.iter().flat_map(Workbook::archived).flatten();
        archived.map(|parsed| parsed.card.id).collect()
    }
}

/// Whether two cards are one, with the same gates over the same files.
fn are_twins(one: &LiveCard, other: &LiveCard) -> bool {
    let [ones, others] = [one, other].map(|card| card.gates.iter().map(|line| &line.text));
    one.id == other.id
        && one.package == other.package
        && one.paths() == other.paths()
        && ones.eq(others)
}
