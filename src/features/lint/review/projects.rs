//! The user's other projects, which are known from their transcripts, and the cards that they share.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::{Subject, drop_command};
use crate::agent::transcript;
use crate::card::Scope;
use crate::features::lint::{Finding, rules};
use crate::project::{self, Env, git};
use crate::prose::compare::{Meaning, Relation};
use crate::rules::cards::{Cards, LiveCard};
use crate::store::Workspace;
use crate::text::{self, count, shell_quote};
use crate::world::Slashed;

rules! {
    SHARED_CARD = Warning("shared-card"),
        summary: "A project's card is in another of your projects too",
        explanation: "As a system card it is kept once, and holds in your next project as well. \
            Leave it where it is if a team relies on it. Other projects are those with a transcript; \
            worktrees, clones and the cards that `setup` wrote do not count.";
}

/// At most this many other projects are named.
const MOST_NAMED: usize = 3;

pub struct Project {
    pub root: PathBuf,
    /// Oldest first.
    pub transcripts: Vec<PathBuf>,
}

impl Project {
    /// A worktree's sessions are those of the repository that it belongs to.
    pub fn all(workspace: &Workspace) -> Vec<Self> {
        let env = &workspace.env;
        let mut by_root: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        let mut roots = HashMap::new();
        let here = workspace.project.main_tree();
        for file in transcript::all(env) {
            let Some(start) = transcript::starting_folder(&file) else {
                continue;
            };
            let root = roots.entry(start).or_insert_with_key(|start| {
                match main_tree(project::root_of(start, env), env) {
                    root if root == here => workspace.root().to_owned(),
                    root => root,
                }
            });
            by_root.entry(root.clone()).or_default().push(file);
        }
        let project = |(root, transcripts)| Self { root, transcripts };
        by_root.into_iter().map(project).collect()
    }

    /// Whether it is still there, and is more than a home folder.
    pub fn can_hold_cards(&self, workspace: &Workspace) -> bool {
        self.root.is_dir() && workspace.env.home.as_ref() != Some(&self.root)
    }

    /// A command, as it is run there from here.
    pub fn run_there(&self, workspace: &Workspace, command: &str) -> String {
        if self.root == workspace.root() {
            return command.to_owned();
        }
        let folder = format!("habits -C {}", shell_quote(&self.root.slashed()));
        command.replacen("habits", &folder, 1)
    }
}

fn main_tree(root: PathBuf, env: &Env) -> PathBuf {
    let main = project::trees_of(&root, env).into_iter().next();
    main.unwrap_or(root)
}

fn origin(root: &Path) -> Option<String> {
    git::text(root, ["config", "--get", "remote.origin.url"]).ok()
}

/// A card that someone wrote for the project whose root this is.
fn is_own(card: &LiveCard, root: &Path) -> bool {
    let is_starter = card
        .source
        .as_deref()
        .is_some_and(|it| it.starts_with("starter"));
    card.scope == Scope::Project && card.file.starts_with(root) && !card.paused && !is_starter
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let workspace = subject.workspace;
    let meaning = |card: &LiveCard| Meaning::from(&card.card);
    let is_same = |a: &Meaning, b: &Meaning| a.compare(b).relation == Relation::Same;
    let system = subject.cards().filter(|card| card.scope == Scope::System);
    let system: Vec<Meaning> = system.map(meaning).collect();
    let own = subject
        .cards()
        .filter(|card| is_own(card, workspace.root()));
    let mut own: Vec<_> = own.map(|card| (card, meaning(card), Vec::new())).collect();
    own.retain(|(_, ours, _)| !system.iter().any(|wider| is_same(wider, ours)));
    if own.is_empty() {
        return Vec::new();
    }
    let our_origin = origin(workspace.root());
    let is_other = |it: &&Project| it.root != workspace.root() && it.can_hold_cards(workspace);
    for project in subject.projects().iter().filter(is_other) {
        let there = Workspace::at(project.root.clone(), workspace.env.clone());
        let cards = Cards::for_session(&there, None, []);
        let theirs = cards.iter().filter(|card| is_own(card, &project.root));
        let theirs: Vec<_> = theirs.map(|card| (card, meaning(card))).collect();
        if theirs.is_empty() || (our_origin.is_some() && origin(&project.root) == our_origin) {
            continue;
        }
        for (card, ours, twins) in &mut own {
            let mut same = theirs.iter().filter(|(_, other)| is_same(ours, other));
            let twin = same.find(|(twin, _)| twin.file != card.file);
            twins.extend(twin.map(|(twin, _)| (project, (*twin).clone())));
        }
    }
    let shared = own.iter().filter(|(.., twins)| !twins.is_empty());
    shared
        .map(|(card, _, twins)| finding(workspace, card, twins))
        .collect()
}

fn finding(workspace: &Workspace, card: &LiveCard, twins: &[(&Project, LiveCard)]) -> Finding {
    let named = || twins.iter().take(MOST_NAMED);
    let places =
        named().map(|(project, twin)| format!("{} in {}", twin.id, workspace.show(&project.root)));
    let message = format!(
        "{} is also in {}",
        card.id,
        count(twins.len(), "other project")
    );
    let finding = (SHARED_CARD.on(card, message))
        .help(format!("see {}", text::list(places, "and")))
        .next(card.id.command("move", "--to system"));
    named().fold(finding, |finding, (project, twin)| {
        finding.next(project.run_there(workspace, &drop_command(twin, "now a system card")))
    })
}
