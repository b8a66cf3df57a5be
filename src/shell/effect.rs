//! What a command does to a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Selection;
use crate::world::{PathKind, World};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Effect {
    pub kind: EffectKind,
    /// Absolute, as the command names it. For a selection it is a glob: `/p/src/**/*.ts`.
    pub path: PathBuf,
    /// Where symlinks lead, if that is somewhere else.
    pub real: Option<PathBuf>,
    pub reach: Reach,
}

/// A text of `None` is unknown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum EffectKind {
    Read,
    /// Creates the file, or replaces all of it.
    Write(Option<String>),
    /// Creates the file, or adds to its end.
    Append(Option<String>),
    /// Changes a file in a way that cannot be known, as `sed -i` does.
    Change,
    /// Puts back what git holds, so that uncommitted changes are lost.
    Restore,
    /// Creates the file empty if it is absent, and otherwise leaves its text alone.
    Touch,
    Delete,
    /// The file leaves this path. Its arrival is an effect of its own.
    MoveTo(Option<PathBuf>),
    /// Creates or replaces the file with one that is moved here.
    MoveFrom(PathBuf),
    /// Creates or replaces the file with a copy.
    CopyFrom(PathBuf),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reach {
    File,
    /// The path, and all under it if it is a folder.
    Tree,
    /// What a search or an unexpanded glob picks. With `tree`, all under a folder that it picks.
    Selected {
        selection: Arc<Selection>,
        tree: bool,
    },
}

impl Effect {
    pub fn is_edit(&self) -> bool {
        self.kind != EffectKind::Read
    }

    /// Whether the effect reaches a file. Unlike [`Self::each_file`], this lists no folder.
    pub fn covers(&self, file: &Path) -> bool {
        let mut paths = std::iter::once(&self.path).chain(&self.real);
        match &self.reach {
            Reach::File => paths.any(|path| path == file),
            Reach::Tree => paths.any(|path| file.starts_with(path)),
            Reach::Selected { selection, tree } => selection.holds(file, *tree),
        }
    }

    /// The same effect on each file that it reaches, or itself where the world cannot list them.
    /// This may walk a large folder, so ask only once a gate needs it.
    pub fn each_file(&self, world: &dyn World) -> Vec<Effect> {
        self.listed(world).unwrap_or_else(|| vec![self.clone()])
    }

    fn listed(&self, world: &dyn World) -> Option<Vec<Effect>> {
        let files = match (&self.reach, &self.kind) {
            (Reach::File, _) => return None,
            (Reach::Tree, EffectKind::MoveFrom(source) | EffectKind::CopyFrom(source)) => {
                // Where the source cannot be listed, something still arrives in the folder.
                let fills_folder = || {
                    world.entry(&self.path) == Some(PathKind::Folder)
                        && world.entry(source) != Some(PathKind::File)
                };
                let sources = files_in(source, world)
                    .or_else(|| fills_folder().then(|| vec![source.join("*")]))?;
                let arrivals = sources.iter().map(|file| rebase(file, source, &self.path));
                arrivals.collect()
            }
            (Reach::Tree, _) => files_in(&self.path, world)?,
            (Reach::Selected { selection, tree }, _) => selection.files(*tree, world)?,
        };
        let changed = match self.kind {
            EffectKind::Restore => world.git_status(self.folder()),
            _ => None,
        };
        let is_reached = |file: &PathBuf| {
            let status = changed.as_ref();
            status.is_none_or(|it| it.staged.contains(file) || it.unstaged.contains(file))
        };
        let reached = files.into_iter().filter(is_reached);
        Some(reached.map(|file| self.on(file)).collect())
    }

    /// The deepest path under which all that it reaches lies.
    pub fn folder(&self) -> &Path {
        match &self.reach {
            Reach::Selected { selection, .. } => &selection.folder,
            Reach::File | Reach::Tree => &self.path,
        }
    }

    fn on(&self, file: PathBuf) -> Effect {
        let counterpart = |other: &PathBuf| rebase(&file, &self.path, other);
        let kind = match &self.kind {
            EffectKind::MoveTo(to) => EffectKind::MoveTo(to.as_ref().map(counterpart)),
            EffectKind::MoveFrom(from) => EffectKind::MoveFrom(counterpart(from)),
            EffectKind::CopyFrom(from) => EffectKind::CopyFrom(counterpart(from)),
            other => other.clone(),
        };
        Effect {
            kind,
            real: self.real.as_ref().map(counterpart),
            path: file,
            reach: Reach::File,
        }
    }
}

fn files_in(folder: &Path, world: &dyn World) -> Option<Vec<PathBuf>> {
    (world.entry(folder)? == PathKind::Folder).then(|| world.files_under(folder))?
}

/// Where `file`, which lies under `from`, would lie under `to`.
fn rebase(file: &Path, from: &Path, to: &Path) -> PathBuf {
    match file.strip_prefix(from) {
        Ok(inside) if !inside.as_os_str().is_empty() => to.join(inside),
        _ => to.to_owned(),
    }
}
