//! The live cards: those of every instruction file that Claude Code loads, the gate-only cards of
//! the workbooks, the session's own, and those that the project's other working trees lend.
//!
//! The hook and nearly every feature call this.

mod budget;
mod find;
mod lapses;
mod source;
mod status;
mod trees;

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;

pub use budget::{Budget, BudgetUse};
pub use source::CardSource;
pub use status::{CardStatusReader, Summary, TrueTier};

use crate::agent::claude::loading::{Loading, Skip, Skipped, Trigger};
use crate::card::{self, Card, Case, GateLine, Id, Problem, ProblemKind, Scope, Status};
use crate::change::read_text;
use crate::gate::{Gate, GateError, RegexBudget};
use crate::store::Workspace;
use crate::store::journal::Journal;
use crate::store::workbook::Workbook;
use crate::world::Slashed;

#[derive(Debug, Clone)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "any of them can hold together"
)]
pub struct LiveCard {
    pub card: Card,
    pub scope: Scope,
    pub file: PathBuf,
    pub line: usize,
    /// The root in the working tree that it was read for.
    pub root: PathBuf,
    /// The folder whose instructions hold it, unless that is the root: a package, from the root,
    /// or a project around this one.
    pub package: Option<PathBuf>,
    /// It is another working tree's, and out of the context.
    pub borrowed: bool,
    /// The files that a path card is about.
    pub trigger: Option<Trigger>,
    /// It is in a workbook's `gates.md`, and out of the context.
    pub gate_only: bool,
    /// Its file says that it is paused.
    pub paused: bool,
    pub paused_for_session: bool,
    /// Where its cases and its log are kept.
    pub workbook: Workbook,
    /// Shared with the cards that were loaded with it.
    pub regex_budget: RegexBudget,
}

impl Deref for LiveCard {
    type Target = Card;

    fn deref(&self) -> &Card {
        &self.card
    }
}

impl LiveCard {
    /// The globs of a path card. None for a card in a subfolder's `CLAUDE.md`.
    pub fn paths(&self) -> &[String] {
        self.trigger.as_ref().map_or(&[], Trigger::globs)
    }

    /// The files that a path card is about, as globs from the project's root.
    pub fn reach(&self, root: &Path) -> Vec<String> {
        let base = self
            .trigger
            .as_ref()
            .and_then(|trigger| trigger.base().strip_prefix(root).ok());
        let Some(folder) = base
            .map(Path::slashed)
            .map(|base| base.to_string())
            .filter(|base| !base.is_empty())
        else {
            return self.paths().to_vec();
        };
        let from_root = |glob: &String| match glob.strip_prefix('/') {
            Some(anchored) => format!("{folder}/{anchored}"),
            None if glob.contains('/') => format!("{folder}/{glob}"),
            None => format!("{folder}/**/{glob}"),
        };
        match self.paths() {
            [] => vec![format!("{folder}/**")],
            globs => globs.iter().map(from_root).collect(),
        }
    }

    /// One of its gates, if that can run.
    pub fn sound_gate(&self, line: &GateLine) -> Result<Gate, GateError> {
        Gate::validate_within(&line.text, &self.regex_budget)
    }

    /// Whether it is paused, in its file or for this session.
    pub fn is_paused(&self) -> bool {
        self.paused || self.paused_for_session
    }

    /// Whether a file is one of those that it is about. Any file is, but for a path card.
    pub fn covers(&self, file: &Path) -> bool {
        self.trigger
            .as_ref()
            .is_none_or(|trigger| trigger.matches(file))
    }
}

#[derive(Debug, Clone)]
pub struct FileProblem {
    pub file: PathBuf,
    pub problem: Problem,
}

/// What is wrong at a line of a file, as reports give it.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct FileFault {
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl FileFault {
    pub fn new(workspace: &Workspace, file: &Path, line: usize, message: String) -> Self {
        Self {
            file: workspace.show(file),
            line,
            message,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Cards {
    live: Vec<LiveCard>,
    pub problems: Vec<FileProblem>,
    /// The ids of cards that are marked as retired and still stand in a rules file.
    retired: Vec<Id>,
    sources: Vec<CardSource>,
    unloaded: Vec<Skipped>,
    lapse_cases: Vec<Case>,
    archive: OnceLock<Vec<Card>>,
    session: Option<Journal>,
    paused_for_session: Vec<String>,
    workspace: Workspace,
    regex_budget: RegexBudget,
}

impl Cards {
    /// Every card, with those of subfolders and of the current session. This walks the project.
    pub fn load(workspace: &Workspace) -> Self {
        Self::current(workspace, &Self::loading(workspace))
    }

    /// Those of a loading, and of the current session.
    pub fn current(workspace: &Workspace, loading: &Loading) -> Self {
        let session = Journal::current(&workspace.env, workspace.root());
        Self::from_loading(workspace, loading, session.as_ref())
    }

    /// A folder that is no project, such as `/` or a home, could take minutes to walk.
    pub fn is_project(workspace: &Workspace) -> bool {
        let root = workspace.root();
        (root.join(".git").exists() || workspace.agent_folder().is_dir())
            && workspace.env.home.as_deref() != Some(root)
    }

    /// The instruction files that [`Cards::load`] reads.
    pub fn loading(workspace: &Workspace) -> Loading {
        Self::survey(workspace, |_| ()).0
    }

    /// [`Cards::loading`], and some work on it. The work is done while git lists the project, and
    /// again if a subfolder turns out to have instructions.
    pub fn survey<T>(workspace: &Workspace, work: impl Fn(&Loading) -> T) -> (Loading, T) {
        let (root, env) = (workspace.root(), &workspace.env);
        let is_project = Self::is_project(workspace);
        let mut loading = if is_project {
            Loading::listing_at(root, env)
        } else {
            Loading::at(root, env)
        };
        loading.reach(&env.cwd);
        let size = |loading: &Loading| (loading.files.len(), loading.skipped.len());
        let (before, mut done) = (size(&loading), work(&loading));
        if is_project {
            loading.reach_all();
        }
        if size(&loading) != before {
            drop(done);
            done = work(&loading);
        }
        (loading, done)
    }

    /// For the hook: walks nothing, and looks for a subfolder's cards only on the way to these paths.
    pub fn for_session<'a>(
        workspace: &Workspace,
        session: Option<&Journal>,
        touched: impl IntoIterator<Item = &'a Path>,
    ) -> Self {
        let root = workspace.root();
        let touched: Vec<&Path> = touched.into_iter().collect();
        let mut loading = Loading::at(root, &workspace.env);
        for path in touched.iter().copied().chain([workspace.start()]) {
            loading.reach(&workspace.project.same_in(root, path));
        }
        let mut cards = Self::as_written(workspace, &loading, session);
        cards.borrow_from_other_trees(&loading, &touched);
        cards
    }

    /// Whether the session has paused what goes by this name.
    pub fn is_paused_for_session(&self, name: &str) -> bool {
        self.paused_for_session.iter().any(|it| it == name)
    }

    pub fn from_loading(
        workspace: &Workspace,
        loading: &Loading,
        session: Option<&Journal>,
    ) -> Self {
        let mut cards = Self::of_this_tree(workspace, loading, session);
        cards.borrow_from_other_trees(loading, &[]);
        cards
    }

    /// [`Cards::from_loading`], with none borrowed.
    pub fn of_this_tree(
        workspace: &Workspace,
        loading: &Loading,
        session: Option<&Journal>,
    ) -> Self {
        let mut cards = Self::as_written(workspace, loading, session);
        cards.read_lapses();
        cards
    }

    fn as_written(workspace: &Workspace, loading: &Loading, session: Option<&Journal>) -> Self {
        let mut cards = Self {
            unloaded: loading.skipped.clone(),
            session: session.cloned(),
            paused_for_session: session.map(Journal::paused).unwrap_or_default(),
            ..Self::none(workspace, RegexBudget::default())
        };
        for file in &loading.files {
            if let Some(source) = CardSource::of_instructions(workspace, file) {
                cards.take(source, &file.text);
            }
        }
        for skipped in &loading.skipped {
            let cause = match &skipped.reason {
                Skip::Unreadable(cause) => cause,
                Skip::TooLarge if skipped.imported_from.is_none() => {
                    "it is over the limit of 4 MiB"
                }
                _ => continue,
            };
            let kind = if skipped.path.is_dir() {
                "folder"
            } else {
                "file"
            };
            let message = format!("cannot read the {kind}, so no gate in it runs: {cause}");
            cards.unreadable(&skipped.path, message);
        }
        let gate_files = CardSource::gate_files_for(workspace, loading);
        for source in gate_files
            .into_iter()
            .chain(session.map(CardSource::of_session))
        {
            cards.read_file(source);
        }
        cards
    }

    /// No cards yet, for the same session in another working tree.
    fn emptied(&self, workspace: &Workspace) -> Self {
        Self {
            paused_for_session: self.paused_for_session.clone(),
            ..Self::none(workspace, self.regex_budget.clone())
        }
    }

    fn none(workspace: &Workspace, regex_budget: RegexBudget) -> Self {
        Self {
            live: Vec::new(),
            problems: Vec::new(),
            retired: Vec::new(),
            sources: Vec::new(),
            unloaded: Vec::new(),
            lapse_cases: Vec::new(),
            archive: OnceLock::new(),
            session: None,
            paused_for_session: Vec::new(),
            workspace: workspace.clone(),
            regex_budget,
        }
    }

    fn read_file(&mut self, source: CardSource) {
        match read_text(&source.file) {
            Ok(Some(text)) => self.take(source, &text),
            Ok(None) => {}
            Err(error) => self.unreadable(&source.file, error.to_string()),
        }
    }

    /// In the order in which Claude Code loads them, then gate-only and session cards.
    pub fn iter(&self) -> std::slice::Iter<'_, LiveCard> {
        self.live.iter()
    }

    /// Whether any card is marked as retired and still stands in a rules file.
    pub fn has_retired(&self) -> bool {
        !self.retired.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.live.is_empty()
    }

    pub fn session(&self) -> Option<&Journal> {
        self.session.as_ref()
    }

    /// The user's workbook, if there is a home, and the project's.
    pub fn workbooks(&self) -> Vec<Workbook> {
        let sources = CardSource::gate_files(&self.workspace).into_iter();
        sources.map(|source| source.workbook).collect()
    }

    /// The files that were searched for cards.
    pub fn sources(&self) -> &[CardSource] {
        &self.sources
    }

    pub fn source_of(&self, file: &Path) -> Option<&CardSource> {
        self.sources.iter().find(|source| source.file == file)
    }

    /// The retired cards of both workbooks.
    pub fn archived(&self) -> Vec<Card> {
        let workbooks = self.workbooks();
        let archived = workbooks.iter().flat_map(Workbook::archived).flatten();
        archived.map(|parsed| parsed.card).collect()
    }

    /// The instruction files that Claude Code passes over.
    pub fn unloaded(&self) -> &[Skipped] {
        &self.unloaded
    }

    /// Reads one file's cards from this text, in place of those that it had.
    pub fn reread(&mut self, source: CardSource, text: &str) {
        self.live.retain(|card| card.file != source.file);
        self.problems.retain(|problem| problem.file != source.file);
        self.sources.retain(|known| known.file != source.file);
        self.take(source, text);
        self.count_lapses();
    }

    fn take(&mut self, source: CardSource, text: &str) {
        let card_file = card::parse(text);
        let problems = card_file.problems.into_iter();
        self.problems.extend(problems.map(|problem| FileProblem {
            file: source.file.clone(),
            problem,
        }));
        for parsed in card_file.cards {
            if parsed.card.status == Status::Retired {
                self.retired.push(parsed.card.id);
                continue;
            }
            let mut live =
                source.live_within(parsed, self.workspace.root(), self.regex_budget.clone());
            live.paused_for_session = self.paused_for_session.iter().any(|id| live.answers_to(id));
            self.live.push(live);
        }
        self.sources.push(source);
    }

    fn unreadable(&mut self, file: &Path, message: String) {
        let problem = Problem {
            kind: ProblemKind::Unreadable,
            card: Id::default(),
            line: 1,
            message,
        };
        self.problems.push(FileProblem {
            file: file.to_owned(),
            problem,
        });
    }
}

impl<'a> IntoIterator for &'a Cards {
    type Item = &'a LiveCard;
    type IntoIter = std::slice::Iter<'a, LiveCard>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
