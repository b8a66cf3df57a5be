//! A file that may hold cards, and what its cards take from it.

use std::path::{Path, PathBuf};

use super::LiveCard;
use crate::agent::claude::loading::{InstructionFile, Loading, Origin, Trigger};
use crate::card::{Parsed, Scope};
use crate::gate::RegexBudget;
use crate::project::{self, Env};
use crate::store::Workspace;
use crate::store::journal::Journal;
use crate::store::workbook::Workbook;

#[derive(Debug, Clone)]
pub struct CardSource {
    pub file: PathBuf,
    pub scope: Scope,
    pub trigger: Option<Trigger>,
    pub gate_only: bool,
    pub workbook: Workbook,
    /// As in [`LiveCard`].
    pub package: Option<PathBuf>,
}

impl CardSource {
    /// `None` for Claude Code's own notes, and for a file of another project.
    pub(super) fn of_instructions(workspace: &Workspace, file: &InstructionFile) -> Option<Self> {
        let (scope, workbook) = match file.origin {
            Origin::Memory => return None,
            Origin::Managed | Origin::User => (Scope::System, workspace.user_workbook()),
            Origin::Project | Origin::Local
                if is_foreign(workspace.root(), &workspace.env, file) =>
            {
                return None;
            }
            Origin::Project | Origin::Local => (Scope::Project, None),
        };
        let above = || {
            workspace
                .root()
                .ancestors()
                .find(|it| file.path.starts_with(it))
        };
        let folder = file.trigger.as_ref().map(Trigger::base).or_else(above);
        Some(Self {
            package: folder
                .filter(|_| scope == Scope::Project)
                .and_then(|it| package_at(it, workspace)),
            file: file.path.clone(),
            scope: if file.trigger.is_some() {
                Scope::Path
            } else {
                scope
            },
            trigger: file.trigger.clone(),
            gate_only: false,
            workbook: Workbook::at(workbook.unwrap_or_else(|| workspace.workbook())),
        })
    }

    /// The user's `gates.md` and the project's. In the home folder they are one.
    pub fn gate_files(workspace: &Workspace) -> Vec<Self> {
        let folders = [
            (Scope::System, workspace.user_workbook()),
            (Scope::Project, Some(workspace.workbook())),
        ];
        let source = |(scope, folder): (Scope, Option<PathBuf>)| {
            let workbook = Workbook::at(folder?);
            Some(Self {
                file: workbook.gates_file(),
                scope,
                trigger: None,
                gate_only: true,
                workbook,
                package: None,
            })
        };
        let mut sources: Vec<_> = folders.into_iter().filter_map(source).collect();
        sources.dedup_by(|a, b| a.file == b.file);
        sources
    }

    /// [`Self::gate_files`], and those that there are in the packages which a loading has reached
    /// and in a project around this one.
    pub(super) fn gate_files_for(workspace: &Workspace, loading: &Loading) -> Vec<Self> {
        let (root, env) = (workspace.root(), &workspace.env);
        let source = |folder: &Path| {
            let file = Workbook::at(workspace.workbook_in(folder)).gates_file();
            let package = file.exists().then(|| package_at(folder, workspace))??;
            let is_below = package.is_relative();
            let (inner, outer) = if is_below {
                (folder, root)
            } else {
                (root, folder)
            };
            let mut between = inner.ancestors().take_while(|it| *it != outer);
            (!between.any(|it| project::stands_alone(it, env))).then(|| Self {
                file,
                scope: if is_below {
                    Scope::Path
                } else {
                    Scope::Project
                },
                trigger: is_below.then(|| Trigger::new(folder, Vec::new())),
                gate_only: true,
                workbook: Workbook::at(workspace.workbook()),
                package: Some(package),
            })
        };
        let others = root.ancestors().skip(1).chain(loading.reached());
        let mut sources = Self::gate_files(workspace);
        sources.extend(others.filter_map(source));
        sources
    }

    /// A session's records stay with its journal, and out of the project.
    pub fn of_session(journal: &Journal) -> Self {
        let file = journal.cards_file();
        Self {
            workbook: Workbook::at(file.with_file_name("habits")),
            file,
            scope: Scope::Session,
            trigger: None,
            package: None,
            gate_only: false,
        }
    }

    pub fn live(&self, parsed: Parsed, root: &Path) -> LiveCard {
        self.live_within(parsed, root, RegexBudget::default())
    }

    pub(super) fn live_within(
        &self,
        parsed: Parsed,
        root: &Path,
        regex_budget: RegexBudget,
    ) -> LiveCard {
        let has_own_paths = self.gate_only && !parsed.card.own_paths.is_empty();
        let own_trigger = has_own_paths.then(|| {
            let base = self
                .package
                .as_ref()
                .map_or_else(|| root.to_owned(), |it| root.join(it));
            Trigger::new(&base, parsed.card.own_paths.clone())
        });
        LiveCard {
            root: root.to_owned(),
            package: self.package.clone(),
            borrowed: false,
            card: parsed.card,
            scope: if has_own_paths {
                Scope::Path
            } else {
                self.scope
            },
            file: self.file.clone(),
            line: parsed.line,
            trigger: own_trigger.or_else(|| self.trigger.clone()),
            gate_only: self.gate_only,
            paused: parsed.paused,
            paused_for_session: false,
            workbook: self.workbook.clone(),
            regex_budget,
        }
    }
}

/// What the cards of a folder read their paths from, beside the root. A folder above counts only
/// as a part of a project around this one: `src` on a card in the home is not meant for `~/src`.
fn package_at(folder: &Path, workspace: &Workspace) -> Option<PathBuf> {
    if let Some(below) = workspace.project.relative(folder) {
        return (!below.as_os_str().is_empty()).then(|| below.to_owned());
    }
    let around = project::working_tree(folder).unwrap_or(workspace.first_root());
    let holds_home = workspace
        .env
        .home
        .as_ref()
        .is_some_and(|it| it.starts_with(around));
    (folder.starts_with(around) && !holds_home).then(|| folder.to_owned())
}

/// Whether a folder that stands alone lies between the project's root and the file.
fn is_foreign(root: &Path, env: &Env, file: &InstructionFile) -> bool {
    let path = file
        .imported_from
        .as_ref()
        .map_or(&file.path, |place| &place.file);
    if !path.starts_with(root) {
        return project::stands_alone(root, env);
    }
    let mut folders = path
        .ancestors()
        .skip(1)
        .take_while(|folder| *folder != root);
    file.trigger
        .as_ref()
        .is_some_and(|trigger| trigger.base() != root || trigger.globs().is_empty())
        && folders.any(|it| project::stands_alone(it, env))
}
