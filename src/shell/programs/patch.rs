//! The patches of `apply_patch`, which is a tool of some agents and also a command in their shells.
//!
//! ```text
//! *** Begin Patch
//! *** Update File: src/a.txt
//! @@
//! -two
//! +2
//! *** Delete File: old.txt
//! *** End Patch
//! ```

use std::path::{Path, PathBuf};

use super::Run;
use crate::shell::{Command, EffectKind, Word};
use crate::world::{Slashed, resolve};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub all: bool,
}

/// What a patch does to one file. Paths are absolute.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PatchedFile {
    pub path: PathBuf,
    pub change: PatchChange,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PatchChange {
    Add(String),
    Update {
        hunks: Vec<Replacement>,
        moved_to: Option<PathBuf>,
    },
    Delete,
}

impl PatchedFile {
    /// The files of a patch that is applied in a folder.
    pub fn all_in(patch: &str, folder: &Path) -> Vec<Self> {
        let lines: Vec<&str> = patch.lines().collect();
        let parts = lines.chunk_by(|_, next| heading(next).is_none());
        parts.filter_map(|it| Self::of(it, folder)).collect()
    }

    fn of(part: &[&str], folder: &Path) -> Option<Self> {
        let (first, body) = part.split_first()?;
        let (verb, name) = heading(first)?;
        let change = match verb {
            "Add" => {
                let added = body.iter().filter_map(|line| line.strip_prefix('+'));
                PatchChange::Add(added.flat_map(|line| [line, "\n"]).collect())
            }
            "Delete" => PatchChange::Delete,
            _ => {
                let moved_to = body.first().and_then(|it| it.strip_prefix("*** Move to:"));
                PatchChange::Update {
                    hunks: Replacement::in_hunks(body.iter().copied()),
                    moved_to: moved_to.map(|name| resolve(folder, name.trim())),
                }
            }
        };
        let path = resolve(folder, name);
        Some(Self { path, change })
    }

    /// An update that also moves its file is the edit, and then the move.
    pub fn effects(&self) -> Vec<(&Path, EffectKind)> {
        let path = self.path.as_path();
        match &self.change {
            PatchChange::Add(text) => vec![(path, EffectKind::Write(Some(text.clone())))],
            PatchChange::Delete => vec![(path, EffectKind::Delete)],
            PatchChange::Update { hunks, moved_to } => {
                let edit = (!hunks.is_empty()).then_some((path, EffectKind::Change));
                let moves = moved_to.iter().filter(|to| *to != path).flat_map(|to| {
                    [
                        (path, EffectKind::MoveTo(Some(to.clone()))),
                        (to.as_path(), EffectKind::MoveFrom(path.to_owned())),
                    ]
                });
                edit.into_iter().chain(moves).collect()
            }
        }
    }

    /// What a patch replaces in one of its files.
    pub fn hunks_for(files: &[Self], path: &Path) -> Option<Vec<Replacement>> {
        let own = files.iter().filter(|file| file.path == path);
        let mut updates = own.filter_map(|file| match &file.change {
            PatchChange::Update { hunks, .. } => Some(&**hunks),
            PatchChange::Add(_) | PatchChange::Delete => None,
        });
        let first = updates.next()?;
        Some(first.iter().chain(updates.flatten()).cloned().collect())
    }
}

/// The verb and the file of a line such as `*** Add File: notes.txt`.
fn heading(line: &str) -> Option<(&str, &str)> {
    let (verb, name) = line.trim().strip_prefix("*** ")?.split_once(" File: ")?;
    matches!(verb, "Add" | "Update" | "Delete").then(|| (verb, name.trim()))
}

impl Replacement {
    /// One for each hunk that changes something, in a patch or in a unified diff of one file.
    pub fn in_hunks<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let mut hunks = vec![Self::default()];
        for line in lines {
            if line.starts_with("@@") {
                hunks.push(Self::default());
            }
            let (Some(hunk), text) = (hunks.last_mut(), line.get(1..).unwrap_or_default()) else {
                continue;
            };
            // Models leave out the space before an empty line that stays.
            let mark = line.chars().next().unwrap_or(' ');
            if matches!(mark, ' ' | '-') {
                hunk.old.extend([text, "\n"]);
            }
            if matches!(mark, ' ' | '+') {
                hunk.new.extend([text, "\n"]);
            }
        }
        hunks.into_iter().filter(|it| it.old != it.new).collect()
    }
}

/// The patch is the command's one operand, or its input.
pub fn describe(run: &Run, command: &mut Command) {
    let operand = run.invocation.arguments().first().cloned();
    let patch = operand.or_else(|| run.input());
    let (Some(patch), Some(folder)) = (patch, &run.place.folder) else {
        command.edits_unknown_path = true;
        return;
    };
    let files = PatchedFile::all_in(patch.text(), folder);
    command.edits_unknown_path |= files.is_empty();
    for (path, kind) in files.iter().flat_map(PatchedFile::effects) {
        run.affect(command, kind, &Word::new(path.slashed()), false);
    }
    command.patch = files;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_is_the_edits_that_it_holds() {
        let patch = "*** Begin Patch\r\n*** Add File: new.txt\r\n+*** Delete File: x\r\n+b\r\n\
                     *** Update File: ../a.txt\n*** Move to: b.txt\n@@ fn a\n one\n\n-two\n+2\n\
                     @@\n same\n@@\n+end\n*** End of File\n*** Delete File: /old\n*** End Patch\n";
        let hunk = |old: &str, new: &str| Replacement {
            old: old.into(),
            new: new.into(),
            all: false,
        };
        let update = PatchChange::Update {
            hunks: [hunk("one\n\ntwo\n", "one\n\n2\n"), hunk("", "end\n")].into(),
            moved_to: Some("/p/src/b.txt".into()),
        };
        let added = PatchChange::Add("*** Delete File: x\nb\n".into());
        let expected = [
            ("/p/src/new.txt", added),
            ("/p/a.txt", update),
            ("/old", PatchChange::Delete),
        ];
        let files = PatchedFile::all_in(patch, Path::new("/p/src")).into_iter();
        let files: Vec<_> = files.map(|it| (it.path, it.change)).collect();
        assert_eq!(files, expected.map(|(path, change)| (path.into(), change)));
    }
}
