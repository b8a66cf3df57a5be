//! Which files make a path rule or a nested instruction file load.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::text::{BraceAllowance, from_base};
use crate::world::Slashed;

/// Cheap to copy, since each card and gate of a file has one.
#[derive(Debug, Clone)]
pub struct Trigger {
    base: Arc<Path>,
    globs: Arc<[String]>,
    /// Made at the first match.
    patterns: Arc<OnceLock<Vec<Pattern>>>,
}

impl PartialEq for Trigger {
    fn eq(&self, other: &Self) -> bool {
        self.base == other.base && self.globs == other.globs
    }
}

impl Eq for Trigger {}

/// One line of a gitignore file, which is what Claude Code makes of each glob.
#[derive(Debug)]
struct Pattern {
    glob: String,
    negated: bool,
    folders_only: bool,
}

impl Trigger {
    /// The files under `base` that the globs match, or all of them if there is no glob.
    pub fn new(base: &Path, globs: Vec<String>) -> Self {
        Self {
            base: base.into(),
            patterns: Arc::default(),
            globs: globs.into(),
        }
    }

    /// The folder that the globs start from.
    pub fn base(&self) -> &Path {
        &self.base
    }

    pub fn globs(&self) -> &[String] {
        &self.globs
    }

    /// Whether touching a file, given by its absolute path, loads the instructions.
    pub fn matches(&self, file: &Path) -> bool {
        let Ok(relative) = file.strip_prefix(&self.base) else {
            return false;
        };
        if self.globs.is_empty() {
            return true;
        }
        let path = relative.slashed().to_lowercase();
        // As in git, nothing can be taken back out of a folder that has matched.
        let mut folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        folders.any(|folder| self.takes(folder, true)) || self.takes(&path, false)
    }

    /// The first glob whose braces are past the limit, and so not wholly matched.
    pub fn first_over_limit(&self) -> Option<&String> {
        let mut braces = BraceAllowance::default();
        self.globs.iter().find(|glob| {
            braces.expand(glob);
            braces.is_overdrawn()
        })
    }

    fn patterns(&self) -> &[Pattern] {
        self.patterns.get_or_init(|| {
            let mut braces = BraceAllowance::default();
            let alternatives = self.globs.iter().flat_map(|glob| braces.expand(glob));
            alternatives.filter_map(|it| Pattern::new(&it)).collect()
        })
    }

    fn takes(&self, path: &str, is_folder: bool) -> bool {
        let last = self.patterns().iter().rfind(|pattern| {
            (is_folder || !pattern.folders_only) && fast_glob::glob_match(&pattern.glob, path)
        });
        !path.is_empty() && last.is_some_and(|pattern| !pattern.negated)
    }
}

impl Pattern {
    fn new(glob: &str) -> Option<Self> {
        let line = glob.strip_suffix("/**").unwrap_or(glob);
        if line.is_empty() || line.starts_with('#') {
            return None;
        }
        let positive = line.strip_prefix('!').unwrap_or(line);
        let body = positive.strip_suffix('/').unwrap_or(positive);
        // What is left of braces, and a second `!`, are plain text to gitignore.
        let mut glob = from_base(body).to_lowercase().replace('{', r"\{");
        if glob.starts_with('!') {
            glob.insert(0, '\\');
        }
        Some(Self {
            glob,
            negated: positive != line,
            folders_only: body != positive,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(globs: &[&str], path: &str) -> bool {
        let globs = globs.iter().map(ToString::to_string).collect();
        Trigger::new(Path::new("/p"), globs).matches(&Path::new("/p").join(path))
    }

    #[test]
    fn globs_match_as_the_client_was_measured_to() {
        let cases: &[(&[&str], &str, bool)] = &[
            (&["*.ts"], "lib/src/x.ts", true),
            (&["src"], "lib/src/x.ts", true),
            (&["src/"], "lib/src/x.ts", true),
            (&["src/"], "lib/src", false),
            (&["src/**"], "lib/src/x.ts", true),
            (&["/src/**"], "lib/src/x.ts", false),
            (&["/src/**"], "src/a/x.ts", true),
            (&["src/*.ts"], "lib/src/x.ts", false),
            (&["src/*.ts"], "src/a/x.ts", false),
            (&["SRC/*.ts"], "src/X.TS", true),
            (&["**/*"], ".env", true),
            (&["{a,b}/**"], "b/x", true),
            (&["src/**/*.{ts,tsx}"], "src/x.tsx", true),
            (&["src/**/*.ts", "!src/a/*.ts"], "src/a/x.ts", false),
            (&["src/**/*.ts", "!src/a/*.ts"], "src/b/x.ts", true),
            (&["src/**", "!src/a/**"], "src/a/x.ts", true),
            (&["app/[id]/*"], "app/[id]/page.tsx", false),
            (&[r"app/\[id\]/*"], "app/[id]/page.tsx", true),
            (&["./src/**"], "src/x.ts", false),
            (&["../x"], "x", false),
            (&["/p/src/**"], "src/x.ts", false),
            (&["a b"], "a", false),
            (&["[**/*.ts", "b]"], "x.ts", false),
            (&["!x"], "y", false),
            (&["@(a)"], "a", false),
            (&["*.ts"], "/elsewhere/x.ts", false),
            (&[], "any/file", true),
        ];
        for (globs, path, expected) in cases {
            assert_eq!(matches(globs, path), *expected, "{globs:?} on {path}");
        }
    }
}
