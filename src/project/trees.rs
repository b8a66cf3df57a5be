//! The working trees of a project, read from git's own files.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Env, git, root_of, working_tree};
use crate::change::real_path;
use crate::world::resolve;

/// The place of a project's root in each working tree of its repository, the main checkout first.
/// A worktree that was deleted is among them until git prunes it.
pub fn trees_of(root: &Path, env: &Env) -> Vec<PathBuf> {
    let Some((top, common)) = repository(root, env) else {
        return Vec::new();
    };
    let linked = |entry: fs::DirEntry| {
        let link = fs::read_to_string(entry.path().join("gitdir")).ok()?;
        Some(resolve(&entry.path(), link.trim_end()).parent()?.to_owned())
    };
    let entries = fs::read_dir(common.join("worktrees")).into_iter().flatten();
    let mut tops: Vec<_> = entries.flatten().filter_map(linked).collect();
    if tops.is_empty() {
        return tops;
    }
    tops.sort();
    let is_main = git::git_dir(top).is_some_and(|own| own == common);
    let main = if is_main {
        Some(top.to_owned())
    } else {
        main_checkout(&common)
    };
    let below_top = root.strip_prefix(top).unwrap_or(Path::new(""));
    (main.into_iter().chain(tops))
        .map(|top| resolve(&top, below_top))
        .collect()
}

/// The folder that holds the repository itself: the main checkout, or one that points to a bare
/// repository and has the worktrees beside that. Sessions begin there too.
pub fn container_of(root: &Path, env: &Env) -> Option<PathBuf> {
    let (_, common) = repository(root, env).filter(|(top, _)| *top == root)?;
    let folder = common.parent()?;
    (git::git_dir(folder)? == common).then(|| folder.to_owned())
}

/// The top of the working tree that holds a root, and the folder that all its worktrees share.
fn repository<'a>(root: &'a Path, env: &Env) -> Option<(&'a Path, PathBuf)> {
    let top = working_tree(root).filter(|top| env.home.as_deref() != Some(top))?;
    Some((top, git::common_dir(top)?))
}

/// `None` for a bare repository.
fn main_checkout(common: &Path) -> Option<PathBuf> {
    let config = fs::read_to_string(common.join("config")).ok()?;
    let setting = |name: &str| {
        let mut pairs = config.lines().filter_map(|line| line.split_once('='));
        pairs.find_map(|(key, value)| (key.trim() == name).then(|| value.trim()))
    };
    match (setting("bare"), setting("worktree")) {
        (Some("true"), _) => None,
        // A submodule's repository lies in its parent's.
        (_, Some(folder)) => Some(resolve(common, folder)),
        _ => (common.parent().filter(|_| common.ends_with(".git"))).map(Path::to_owned),
    }
}

/// The real name of the project in which a session began in this folder.
pub fn first_root(start: &Path, real_start: &Path, env: &Env) -> PathBuf {
    // A link may lead out of a project as well as into one.
    if start == real_start || working_tree(real_start).is_some() {
        root_of(real_start, env)
    } else {
        real_path(&root_of(start, env))
    }
}

/// The root of a session's project in the working tree where the agent now is, or else its first.
///
/// A submodule or a nested repository is a part of the project. Only from a folder that is no
/// repository itself, such as one that holds many, is a repository below entered as a project.
pub fn current_root(first: &Path, env: &Env) -> PathBuf {
    let cwd = real_path(&env.cwd);
    let Some((top, common)) = repository(first, env) else {
        let tree = working_tree(&cwd).filter(|tree| tree.starts_with(first));
        return tree.unwrap_or(first).to_owned();
    };
    let is_twin = |folder: &&Path| {
        *folder == top
            || git::common_dir(folder).is_some_and(|it| real_path(&it) == real_path(&common))
    };
    let twin = cwd.ancestors().find(is_twin).unwrap_or(top);
    resolve(twin, first.strip_prefix(top).unwrap_or(Path::new("")))
}
