//! What is not committed is not shared: the team's files that git ignores.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::cards::Cards;
use crate::agent::claude::settings::Settings;
use crate::change::real_path;
use crate::project::{self, ignored};
use crate::store::{Workspace, config};
use crate::text::FileName;

/// Paths are as they are shown.
#[derive(Debug, Serialize)]
pub struct Unshared {
    pub files: Vec<String>,
    pub gitignore: String,
    /// The lines that un-ignore the files, to go at its end.
    pub lines: Vec<String>,
}

/// Among the files that hold the project's cards, its config and its hook.
pub fn unshared(workspace: &Workspace, cards: &Cards) -> Vec<Unshared> {
    let settings = Settings::read(workspace.root(), &workspace.env);
    let config = workspace.workbook().join(config::FILE_NAME);
    let files = cards.iter().map(|card| card.file.as_path());
    let files = files.chain(settings.own_hooks().map(|hook| hook.file.as_path()));
    unshared_among(workspace, files.chain(config.exists().then_some(&*config)))
}

pub fn unshared_among<'a>(
    workspace: &Workspace,
    files: impl Iterator<Item = &'a Path>,
) -> Vec<Unshared> {
    let Some(tree) = project::working_tree(workspace.root()) else {
        return Vec::new();
    };
    // Git answers for no path that lies behind a symlink.
    let tree = real_path(tree);
    let files = files
        .filter(|file| is_the_teams(workspace, file))
        .map(real_path);
    let mut files: Vec<PathBuf> = files
        .filter(|it| project::working_tree(it) == Some(&tree))
        .collect();
    files.sort();
    files.dedup();
    let groups = ignored::among(&tree, &files, &[real_path(&workspace.workbook())]);
    let shown = |group: ignored::Ignored| Unshared {
        files: group.files.iter().map(|it| workspace.show(it)).collect(),
        gitignore: workspace.show(&group.gitignore),
        lines: group.lines,
    };
    groups.into_iter().map(shown).collect()
}

/// A name such as `CLAUDE.local.md` marks a file as one person's. No gate needs the log.
fn is_the_teams(workspace: &Workspace, file: &Path) -> bool {
    let env = &workspace.env;
    let mut personal = env.claude_dir.iter().chain(&env.state_dir);
    let name = file.name();
    file.starts_with(workspace.root())
        && !name.contains(".local.")
        && !file.ends_with("habits/log.md")
        && !personal.any(|folder| file.starts_with(folder) && folder.starts_with(workspace.root()))
}

impl Unshared {
    /// "git ignores a and b, so no clone will have them"
    pub fn problem(&self) -> String {
        let them = if self.files.len() == 1 { "it" } else { "them" };
        let files = crate::text::list(&self.files, "and");
        format!("git ignores {files}, so no teammate and no CI job will have {them}")
    }

    pub fn remedy(&self) -> String {
        format!("add these lines at the end of {}:", self.gitignore)
    }
}
