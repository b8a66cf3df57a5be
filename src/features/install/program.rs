//! Which file is this program, and which one a hook names.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

use super::{KitFile, KitState};
use crate::agent::claude::settings::with_root;
use crate::change::{Change, real_path};
use crate::failure::Failure;
use crate::project::Env;
use crate::project::program::{all_on_path, can_run, on_path};
use crate::store::Workspace;
use crate::world::{Slashed, logged, resolve};

/// The path to register for this binary, and the copy that is made if it has no lasting one.
pub(super) fn own(change: &mut Change, workspace: &Workspace) -> Result<(String, Option<KitFile>)> {
    let running = std::env::current_exe().context("cannot find the path of this program")?;
    let (path, copy) = if let Some(path) = lasting_path(&running) {
        (path, None)
    } else {
        let copy = copy_path(&workspace.env)
            .ok_or_else(|| Failure::invalid("there is no home folder: set HOME"))?;
        let state = if is_this_build(&copy) && can_run(&copy) {
            KitState::Current
        } else {
            change.copy_program(&running, &copy);
            if copy.exists() {
                KitState::Updated
            } else {
                KitState::New
            }
        };
        let file = workspace.show(&copy);
        (copy, Some(KitFile { file, state }))
    };
    let path = path.into_os_string().into_string().ok();
    let path = path.context("the path of this program is not UTF-8, so settings cannot name it")?;
    Ok((logged(&path).slashed().into_owned(), copy))
}

/// A package manager's link on `PATH` outlives an upgrade, and the file behind it does not. npm's
/// link will not do: it goes with its version of Node, and an upgrade can turn it into a launcher.
pub(super) fn lasting_path(running: &Path) -> Option<PathBuf> {
    if is_in_node_modules(&real_path(running)) {
        return None;
    }
    let links = all_on_path("habits").filter(|it| real_path(it) == real_path(running));
    links
        .chain([running.to_owned()])
        .find(|it| !is_in_environment(it))
}

/// Whether a program belongs to one project's packages, or to a cache such as npx's or uvx's.
pub(super) fn is_in_environment(program: &Path) -> bool {
    let is_virtual = |folder: &Path| folder.join("pyvenv.cfg").is_file();
    is_in_node_modules(program) || program.ancestors().nth(2).is_some_and(is_virtual)
}

pub(super) fn is_in_node_modules(program: &Path) -> bool {
    program.iter().any(|part| part == "node_modules")
}

/// No variable moves this folder, since an editor's terminal may set one that goes with its version.
pub(super) fn copy_folder(env: &Env) -> Option<PathBuf> {
    Some(resolve(env.home.as_ref()?, ".local/share/habits"))
}

pub(super) fn copy_path(env: &Env) -> Option<PathBuf> {
    let name = format!("bin/habits{EXE_SUFFIX}");
    Some(resolve(&copy_folder(env)?, name))
}

/// Whether a file is the running program, or holds the same bytes.
pub(super) fn is_this_build(program: &Path) -> bool {
    let is_same = |running: PathBuf| -> io::Result<bool> {
        Ok(real_path(&running) == real_path(program)
            || (running.metadata()?.len() == program.metadata()?.len()
                && fs::read(running)? == fs::read(program)?))
    };
    std::env::current_exe().and_then(is_same).unwrap_or(false)
}

/// The file that a hook's first word names. It may not exist.
pub(super) fn locate(word: &str, env: &Env) -> Option<PathBuf> {
    let after = |prefixes: &[&str]| prefixes.iter().find_map(|it| word.strip_prefix(it));
    if let Some(rest) = after(&["~/", "$HOME/", "${HOME}/"]) {
        Some(env.home.as_ref()?.join(rest))
    } else if word.contains(std::path::is_separator) {
        Some(env.cwd.join(with_root(word, ".")))
    } else {
        on_path(word)
    }
}
