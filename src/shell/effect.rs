//! What a command does to a file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Selection;
use crate::world::{Changes, PathKind, Pick, StatusQuery, World, inside};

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

    /// The same effect on each file that it reaches and `pick` wants by either of its names, or
    /// itself where the world cannot list them. This may walk a large folder.
    pub fn each_file(&self, pick: Pick, world: &dyn World) -> Vec<Effect> {
        let wanted = &|file: &Path| {
            let by_real = |real: &PathBuf| (pick.wanted)(&rebase(file, &self.path, real));
            (pick.wanted)(file) || self.real.as_ref().is_some_and(by_real)
        };
        match self.listed(Pick { wanted, ..pick }, world) {
            Some(files) => files.into_iter().map(|file| self.on(file)).collect(),
            None => vec![self.clone()],
        }
    }

    fn listed(&self, pick: Pick, world: &dyn World) -> Option<Vec<PathBuf>> {
        let is_folder = |path: &Path| world.entry(path) == Some(PathKind::Folder);
        match (&self.reach, &self.kind) {
            (Reach::File, _) => None,
            (Reach::Tree, EffectKind::MoveFrom(source) | EffectKind::CopyFrom(source)) => {
                let arrival = |file: &Path| rebase(file, source, &self.path);
                let wanted = &|file: &Path| (pick.wanted)(&arrival(file));
                let listed =
                    is_folder(source).then(|| world.pick_files(source, Pick { wanted, ..pick }));
                // Where the source cannot be listed, something still arrives in the folder.
                let fills_folder =
                    || is_folder(&self.path) && world.entry(source) != Some(PathKind::File);
                let sources = (listed.flatten())
                    .or_else(|| fills_folder().then(|| vec![source.join("*")]))?;
                Some(sources.iter().map(|file| arrival(file)).collect())
            }
            (Reach::Tree, _) if !is_folder(&self.path) => None,
            (_, EffectKind::Restore) if let Some(files) = self.restored(pick, world) => Some(files),
            (Reach::Tree, _) => world.pick_files(&self.path, pick),
            (Reach::Selected { selection, tree }, _) => selection.files(*tree, pick, world),
        }
    }

    /// A restore reaches only what has changed, which git can tell with no walk.
    fn restored(&self, pick: Pick, world: &dyn World) -> Option<Vec<PathBuf>> {
        let query = StatusQuery::under(Changes::Tracked, [self.folder()]);
        let status = world.git_status(self.folder(), &query)?;
        let changed = BTreeSet::from_iter([status.staged, status.unstaged].concat());
        match &self.reach {
            Reach::Selected { selection, tree } => {
                let wanted = &|file: &Path| changed.contains(file) && (pick.wanted)(file);
                selection.files(*tree, Pick { wanted, ..pick }, world)
            }
            _ => Some(pick.among(changed.into_iter().filter(|file| {
                file.starts_with(&self.path) && world.entry(file) == Some(PathKind::File)
            }))),
        }
    }

    /// Where all that it reaches lies, by each name.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(self.folder()).chain(self.real.as_deref())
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

/// Where `file`, which lies under `from`, would lie under `to`.
fn rebase(file: &Path, from: &Path, to: &Path) -> PathBuf {
    match inside(file, from) {
        Some(inside) if !inside.as_os_str().is_empty() => to.join(inside),
        _ => to.to_owned(),
    }
}
