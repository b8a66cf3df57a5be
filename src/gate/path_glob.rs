//! A path as a gate names it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{Operand, OperandKind};
use crate::text::{Glob, expand_braces};
use crate::world::{LetterCase, ProjectContext, Slashed, logged, windows};

/// A glob inside any working tree of the project, under `~/`, on a drive, or under `//`, the root
/// of the file system or of any drive.
#[derive(Debug, Clone)]
pub struct PathGlob {
    text: String,
    base: Base,
    glob: Glob,
    ignoring_case: OnceLock<Glob>,
}

impl PartialEq for PathGlob {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for PathGlob {}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Base {
    Project,
    Home,
    Root,
    Drive,
}

impl PathGlob {
    pub fn new(text: &str) -> Self {
        // What is left keeps its slash, which anchors it.
        let (base, glob) = match text.as_bytes() {
            [b'~'] | [b'~', b'/', ..] => (Base::Home, &text[1..]),
            [b'/', b'/', ..] => (Base::Root, &text[1..]),
            [letter, b':', b'/', ..] if letter.is_ascii_alphabetic() => (Base::Drive, &text[2..]),
            _ => (Base::Project, text),
        };
        Self {
            text: text.to_owned(),
            base,
            glob: Glob::new(glob),
            ignoring_case: OnceLock::new(),
        }
    }

    /// Whether an absolute path, or a folder above it, matches.
    pub fn matches(&self, path: &Path, project: &ProjectContext) -> bool {
        let glob = match project.case {
            LetterCase::Matters => &self.glob,
            LetterCase::Ignored => self.ignoring_case.get_or_init(|| self.glob.ignoring_case()),
        };
        let matches = |inside: &Path| glob.matches(&inside.slashed());
        if self.base == Base::Project && project.package.is_none() {
            return project.relative(path).is_some_and(matches);
        }
        let bases = self.bases(path, project);
        bases
            .iter()
            .any(|base| project.case.inside(path, base).is_some_and(matches))
    }

    /// As [`Self::matches`], but `.` is the root alone, and `web/**` takes in `web`.
    pub(super) fn matches_folder(&self, folder: &Path, project: &ProjectContext) -> bool {
        match self.text.as_str() {
            "." | "./" | "/" => project.bases(folder).any(|base| base == folder),
            text if text.ends_with("/**") => self.matches(&folder.join("_"), project),
            _ => self.matches(folder, project),
        }
    }

    /// Whether it matches a folder, or spells out a way into it.
    pub(super) fn names_part_of(&self, folder: &Path, project: &ProjectContext) -> bool {
        self.matches(folder, project)
            || self
                .starts(folder, project)
                .iter()
                .any(|(start, _)| project.case.inside(start, folder).is_some())
    }

    /// Whether it could match anything in a folder.
    pub(super) fn may_reach_into(&self, folder: &Path, project: &ProjectContext) -> bool {
        let starts = self.starts(folder, project);
        let holds = |outer, inner| project.case.inside(inner, outer).is_some();
        (starts.iter()).any(|(start, _)| holds(start, folder) || holds(folder, start))
    }

    /// The paths that it spells out and takes whole, in the working tree that holds `near`:
    /// `db/migrations` for `db/migrations/**`.
    pub(super) fn named_paths(
        &self,
        near: &Path,
        project: &ProjectContext,
    ) -> impl Iterator<Item = PathBuf> + use<> {
        self.starts(near, project)
            .into_iter()
            .filter(|(_, whole)| *whole)
            .map(|(start, _)| start)
    }

    /// For each alternative, the deepest path that holds all its matches, and whether that path
    /// is taken whole.
    pub(super) fn starts(&self, near: &Path, project: &ProjectContext) -> Vec<(PathBuf, bool)> {
        let start = |base: &Path, glob: &str| {
            if !glob.trim_end_matches('/').contains('/') {
                return (base.to_owned(), false);
            }
            let glob = glob.trim_start_matches('~').trim_end_matches("/**");
            let parts = || glob.split('/').filter(|part| !matches!(*part, "" | "."));
            let is_plain = |part: &&str| !part.contains(['*', '?', '[', '\\']);
            let mut start = base.to_owned();
            start.extend(parts().take_while(is_plain));
            (start, parts().all(|part| is_plain(&part)))
        };
        let text = &self.text[if self.base == Base::Drive { 2 } else { 0 }..];
        let (bases, globs) = (self.bases(near, project), expand_braces(text));
        let pairs = bases
            .iter()
            .flat_map(|base| globs.iter().map(move |glob| (base, glob)));
        pairs.map(|(base, glob)| start(base, glob)).collect()
    }

    fn bases<'a>(&self, near: &'a Path, project: &'a ProjectContext) -> Vec<Cow<'a, Path>> {
        match self.base {
            Base::Project => project.bases(near).collect(),
            Base::Home => project.home.iter().map(Cow::from).collect(),
            Base::Root => vec![windows::volume(near).into()],
            Base::Drive => vec![logged(&self.text[..3]).into_owned().into()],
        }
    }
}

impl Operand for PathGlob {
    const KIND: OperandKind = OperandKind::Path;

    fn read(text: &str) -> Result<Self, String> {
        if text.starts_with('!') {
            return Err("leave paths out with `except`".to_owned());
        }
        if text.starts_with(['"', '\'']) {
            return Err("only backticks quote an operand".to_owned());
        }
        Ok(Self::new(text))
    }

    fn text(&self) -> &str {
        &self.text
    }
}
