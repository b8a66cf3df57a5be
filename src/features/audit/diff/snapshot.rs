//! The project's cards and settings as one commit, or the index, has them.
//!
//! The few files that matter are copied from git to a scratch folder, so that they load by the
//! same code as those of a working tree.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::tree::Tree;
use crate::agent::claude::loading::Skip;
use crate::agent::claude::{INSTRUCTIONS, PATHS, settings};
use crate::change::real_path;
use crate::project::{Env, git};
use crate::rules::cards::Cards;
use crate::store::Workspace;
use crate::world::normalize;

const MOST_LINKS: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Revision {
    Commit(String),
    Index,
    /// Before the first commit.
    Empty,
}

pub struct Snapshot {
    pub workspace: Workspace,
    pub cards: Cards,
    _folder: TempDir,
}

/// The files of a revision, by their paths from the project's root.
struct Files(BTreeMap<PathBuf, File>);

struct File {
    id: String,
    is_link: bool,
}

impl Snapshot {
    pub fn of(revision: &Revision, here: &Workspace, tree: &mut Tree) -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let root = real_path(folder.path());
        fs::create_dir(root.join(PATHS.folder))?;
        let files = Files::list(here.root(), revision)?;
        for path in files.0.keys().filter(|path| is_read_for_rules(path)) {
            files.copy(path, &root.join(path), tree, MOST_LINKS)?;
        }
        // The user's own cards and settings are no part of a commit.
        let env = Env {
            cwd: root.clone(),
            claude_dir: None,
            state_dir: None,
            ..here.env.clone()
        };
        let workspace = Workspace::at(root.clone(), env);
        loop {
            let loading = Cards::loading(&workspace);
            let mut is_whole = true;
            for import in loading
                .skipped
                .iter()
                .filter(|it| it.reason == Skip::Missing)
            {
                if let Ok(path) = import.path.strip_prefix(&root) {
                    files.copy(path, &import.path, tree, MOST_LINKS)?;
                    is_whole &= !import.path.exists();
                }
            }
            if is_whole {
                return Ok(Self {
                    cards: Cards::from_loading(&workspace, &loading, None),
                    workspace,
                    _folder: folder,
                });
            }
        }
    }
}

/// Of a workbook, only the files at its top count: the rest are records. A file that is only
/// imported is not known by its name.
fn is_read_for_rules(path: &Path) -> bool {
    let is_in = |folder: &Path, name| folder.ends_with(Path::new(PATHS.folder).join(name));
    [INSTRUCTIONS, "AGENTS.md", PATHS.folder]
        .iter()
        .any(|name| path.ends_with(name))
        || path == settings::project_file(Path::new(""))
        || path.ancestors().any(|it| is_in(it, "rules"))
        || path.ancestors().take(2).any(|it| is_in(it, "habits"))
}

impl Files {
    /// A record is `MODE blob ID` for a commit and `MODE ID STAGE` for the index, then its path.
    fn list(root: &Path, revision: &Revision) -> Result<Self> {
        let (printed, id_field) = match revision {
            Revision::Commit(id) => (git::text(root, ["ls-tree", "-rz", id])?, 2),
            Revision::Index => (git::text(root, ["ls-files", "-sz"])?, 1),
            Revision::Empty => (String::new(), 0),
        };
        let file = |record: &str| {
            let (fields, path) = record.split_once('\t')?;
            let path = PathBuf::from(path);
            let stays_inside = path
                .components()
                .all(|it| matches!(it, Component::Normal(_)));
            let is_submodule = fields.starts_with("160000");
            let file = File {
                id: fields.split(' ').nth(id_field)?.to_owned(),
                is_link: fields.starts_with("120000"),
            };
            (stays_inside && !is_submodule).then_some((path, file))
        };
        Ok(Self(printed.split('\0').filter_map(file).collect()))
    }

    /// Copies a file or a folder. A symlink becomes a copy of its target, if git has that.
    fn copy(&self, from: &Path, to: &Path, tree: &mut Tree, links: usize) -> Result<()> {
        let later = self.0.range(from.to_owned()..);
        for (path, file) in later.take_while(|(path, _)| path.starts_with(from)) {
            let mut to = to.to_owned();
            to.extend(path.strip_prefix(from)?);
            let Some(bytes) = tree.blob(&file.id)? else {
                continue;
            };
            if !file.is_link {
                fs::create_dir_all(to.parent().unwrap_or(&to))?;
                fs::write(&to, bytes)?;
                continue;
            }
            let target = normalize(&path.with_file_name(&*String::from_utf8_lossy(&bytes)));
            if links > 0 && !path.starts_with(&target) {
                self.copy(&target, &to, tree, links - 1)?;
            }
        }
        Ok(())
    }
}
