//! Which file is this program, and which one a hook names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::agent::claude::settings::with_root;
use crate::change::real_path;
use crate::project::Env;
use crate::project::program::on_path;
use crate::world::{Slashed, logged};

/// The path to register for this binary. A package manager's link on `PATH` outlives an upgrade,
/// and the file behind it does not.
pub(super) fn own() -> Result<String> {
    let running = std::env::current_exe().context("cannot find the path of this program")?;
    let linked = on_path("habits").filter(|found| is_running(found));
    let path = linked.unwrap_or(running).into_os_string().into_string();
    let path = path
        .ok()
        .context("the path of this program is not UTF-8, so settings cannot name it")?;
    Ok(logged(&path).slashed().into_owned())
}

pub(super) fn is_running(program: &Path) -> bool {
    std::env::current_exe().is_ok_and(|running| real_path(&running) == real_path(program))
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
