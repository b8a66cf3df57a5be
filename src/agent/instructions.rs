//! Reads the instruction files that an agent other than Claude Code loads by itself.

use std::path::{Path, PathBuf};

use crate::change::read_text;
use crate::project;

/// The folders from the root of the repository down to this one.
pub(super) fn folders_down_to(start: &Path) -> Vec<&Path> {
    let root = project::working_tree(start).unwrap_or(start);
    let mut folders: Vec<_> = (start.ancestors().take_while(|it| it.starts_with(root))).collect();
    folders.reverse();
    folders
}

pub(super) fn text_of(file: &Path) -> Option<String> {
    read_text(file).ok().flatten()
}

/// The text of these files, and of those that they import with `@path`.
pub(super) fn with_imports(mut files: Vec<PathBuf>) -> String {
    const MOST_FILES: usize = 200;
    let (mut all, mut next) = (String::new(), 0);
    while let Some(file) = files.get(next).filter(|_| next < MOST_FILES).cloned() {
        next += 1;
        let Some(text) = text_of(&file) else { continue };
        let folder = file.parent().unwrap_or(&file);
        for name in text
            .split_whitespace()
            .filter_map(|it| it.strip_prefix('@'))
        {
            let import = crate::world::resolve(folder, name);
            if import.is_file() && !files.contains(&import) {
                files.push(import);
            }
        }
        all.extend([&*text, "\n"]);
    }
    all
}
