//! A small project to read lines against, and tables of lines.

mod effects;
mod flow;
mod patterns;
mod powershell;
mod properties;

use std::path::{Path, PathBuf};

use super::{Script, read};
use crate::text::Shared;
use crate::world::{Changes, GitStatus, PathKind, ProjectContext, Slashed, StatusQuery, World};

const CLEAN: &str = ".env.example .git/HEAD .git/index.lock README.md package.json package-lock.json db/seed.sql db/drop.sql db/migrations/0001_users.sql db/migrations/0002_orders.sql docs/setup.md src/app.ts src/legacy/report.ts web/package.json";
const IGNORED: &str = ".env dist/app.js node_modules/zod/index.js api/__pycache__/server.pyc";
const STAGED: &str = "src/staged.ts";
const UNSTAGED: &str = "src/cart.ts api/server.py";
const UNTRACKED: &str = "src/coupons/rules.ts notes.txt";
/// Links in the project, and where they lead.
const LINKS: &[(&str, &str)] = &[
    ("schema", "/home/me/shop/db/migrations"),
    ("shared", "/home/me/shared"),
];

/// A shop's repository in `/home/me/shop`, on `main`, with some work in progress.
pub struct Shop;

pub fn project() -> ProjectContext {
    ProjectContext {
        home: Some("/home/me".into()),
        wrappers: vec!["with-secrets".to_owned(), "acme run".to_owned()],
        ..ProjectContext::new("/home/me/shop", &crate::agent::claude::PATHS)
    }
}

pub fn script(line: &str) -> Script {
    read(&line.replace('⏎', "\n"), &project().root, &project(), &Shop)
}

/// The lines of a table, in which `⏎` stands for a line break.
pub fn rows(table: &str) -> impl Iterator<Item = &str> {
    table.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// Asserts that a question has the same answer for each line of a table, and lists those that differ.
#[track_caller]
pub fn assert_all(table: &str, expected: bool, question: impl Fn(&Script) -> bool) {
    let wrong: Vec<&str> = rows(table)
        .filter(|line| question(&script(line)) != expected)
        .collect();
    assert!(wrong.is_empty(), "not {expected}:\n{}", wrong.join("\n"));
}

fn paths(names: &str) -> Vec<PathBuf> {
    names
        .split(' ')
        .map(|name| project().root.join(name))
        .collect()
}

fn files() -> Vec<PathBuf> {
    [CLEAN, IGNORED, STAGED, UNSTAGED, UNTRACKED]
        .into_iter()
        .flat_map(paths)
        .collect()
}

impl World for Shop {
    fn entry(&self, path: &Path) -> Option<PathKind> {
        let path = self.real_path(path)?;
        Some(match files().iter().find(|file| file.starts_with(&path)) {
            Some(file) if *file == path => PathKind::File,
            Some(_) => PathKind::Folder,
            None if path == Path::new("/tmp") => PathKind::Folder,
            None => PathKind::Absent,
        })
    }

    fn contents(&self, file: &Path) -> Option<Shared> {
        let text = match file.file_name()?.to_str()? {
            "drop.sql" => "DROP TABLE orders;\n",
            "0002_orders.sql" | "cart.ts" => "total\n",
            _ => "text\n",
        };
        (self.entry(file)? == PathKind::File).then(|| text.into())
    }

    fn files_under(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let folder = self.real_path(folder)?;
        Some(
            files()
                .into_iter()
                .filter(|file| file.starts_with(&folder))
                .collect(),
        )
    }

    fn expand(&self, glob: &Path) -> Option<Vec<PathBuf>> {
        let (files, glob) = (files(), glob.to_str()?);
        let is_seen = |path: &&Path| glob.contains("/.") || !path.slashed().contains("/.");
        let all = files
            .iter()
            .flat_map(|file| file.ancestors())
            .filter(is_seen);
        let matches = all.filter(|path| fast_glob::glob_match(glob, &*path.slashed()));
        let matches: std::collections::BTreeSet<&Path> = matches.collect();
        Some(matches.into_iter().map(Path::to_owned).collect())
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let follow = |(link, to): &(&str, &str)| {
            Some(Path::new(to).join(path.strip_prefix(project().root.join(link)).ok()?))
        };
        Some(
            LINKS
                .iter()
                .find_map(follow)
                .unwrap_or_else(|| path.to_owned()),
        )
    }

    /// No more than is asked, so that too narrow a question shows.
    fn git_status(&self, folder: &Path, query: &StatusQuery) -> Option<GitStatus> {
        let asked = |changes, names| {
            let mut files: Vec<PathBuf> = paths(names);
            files.retain(|file| query.changes >= changes && query.reaches(file));
            files
        };
        folder.starts_with(project().root).then(|| GitStatus {
            staged: asked(Changes::Staged, STAGED),
            unstaged: asked(Changes::Tracked, UNSTAGED),
            untracked: asked(Changes::All, UNTRACKED),
        })
    }

    fn is_ignored(&self, path: &Path) -> Option<bool> {
        Some(paths(IGNORED).iter().any(|file| file == path))
    }

    fn branch(&self, _folder: &Path) -> Option<String> {
        Some("main".to_owned())
    }
}
