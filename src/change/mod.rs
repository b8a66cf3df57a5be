//! Every write to a user's files: a set of edits that can be shown as a diff, applied all or
//! nothing under a lock, and undone.
//!
//! Features plan a [`Change`], and `cli::Context` shows it and has a [`Writer`] apply it.

mod diff;
mod file;
mod history;
mod program;
mod put;
mod recorded;
mod writer;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use diff::{FileDiff, FileFate};
pub use file::{
    Durability, create_private_folder, existing_path, files_in, last_written, read_bytes,
    read_named, read_stdin, read_text, real_path, replace_file, write_output,
};
pub use writer::{Applied, Writer};

use crate::failure::Failure;
use crate::text::{Encoding, Newline};
use file::Bytes;
use program::ProgramCopy;

#[derive(Debug, Clone, Default)]
pub struct Change {
    /// What `undo` will say that it takes back, such as `add PRJ-03`.
    pub title: String,
    edits: Vec<Edit>,
    program: Option<ProgramCopy>,
}

/// One file's bytes before and after, with `None` for no file.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Edit {
    path: PathBuf,
    before: Option<Bytes>,
    after: Option<Bytes>,
}

impl Edit {
    fn changes_anything(&self) -> bool {
        self.before != self.after
    }
}

/// What a command that writes returns: the change, and what to tell the user about it.
#[derive(Debug)]
pub struct Plan<R> {
    pub change: Change,
    pub report: R,
}

impl Change {
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    /// The file's text as this change leaves it. The change is refused if a file that was read
    /// this way differs by the time it is applied.
    pub fn read(&mut self, path: &Path) -> Result<Option<String>> {
        let after = self.edit(path)?.after.as_ref();
        Ok(after
            .map(|bytes| file::decode(path, bytes.as_ref()))
            .transpose()?
            .map(|(text, _)| text))
    }

    /// Sets the file's text, in the encoding that the file already has.
    pub fn write(&mut self, path: &Path, text: &str) -> Result<()> {
        let edit = self.edit(path)?;
        let encoding = match &edit.after {
            Some(bytes) => file::decode(path, bytes.as_ref())?.1,
            None => Encoding::Utf8,
        };
        let refusal = || {
            let message =
                "the file is not valid UTF-8, so an edit would lose some of its characters";
            Failure::refused(message)
                .in_file(path)
                .next("habits lint --fix")
        };
        edit.after = Some(encoding.encode(text).ok_or_else(refusal)?.into());
        Ok(())
    }

    /// Sets the file's text from what it is now, which for a new file is empty.
    pub fn rewrite(&mut self, path: &Path, edit: impl FnOnce(String) -> String) -> Result<()> {
        let text = self.read(path)?.unwrap_or_default();
        self.write(path, &edit(text))
    }

    /// Sets the file's text, in UTF-8 whatever it was in.
    pub fn save_as_utf8(&mut self, path: &Path, text: &str) -> Result<()> {
        self.edit(path)?.after = Some(Bytes::Text(text.to_owned()));
        Ok(())
    }

    /// Adds lines with the file's own line ending. A new file starts with `header`.
    pub fn append(&mut self, path: &Path, header: &str, lines: &str) -> Result<()> {
        let mut text = self.read(path)?.unwrap_or_else(|| header.to_owned());
        let newline = Newline::of(&text);
        if !text.is_empty() && !text.ends_with(['\n', '\r']) {
            text.push_str(newline.as_str());
        }
        text.push_str(&newline.apply(lines));
        self.write(path, &text)
    }

    pub fn remove(&mut self, path: &Path) -> Result<()> {
        self.edit(path)?.after = None;
        Ok(())
    }

    /// Copies a program before any file is edited to name it. `undo` leaves the copy.
    pub fn copy_program(&mut self, from: &Path, to: &Path) {
        let (from, to) = (from.to_owned(), to.to_owned());
        self.program = Some(ProgramCopy { from, to });
    }

    pub fn copied_program(&self) -> Option<&Path> {
        Some(&self.program.as_ref()?.to)
    }

    pub fn is_empty(&self) -> bool {
        self.files().next().is_none() && self.program.is_none()
    }

    /// The edited files that would differ afterwards.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.effective().map(|edit| edit.path.as_path())
    }

    /// Those of them that would be there afterwards.
    pub fn written_files(&self) -> impl Iterator<Item = &Path> {
        let written = self.effective().filter(|edit| edit.after.is_some());
        written.map(|edit| edit.path.as_path())
    }

    /// The unified diff of each file that would differ.
    pub fn diffs(&self) -> impl Iterator<Item = FileDiff<'_>> {
        self.effective().map(diff::of)
    }

    fn effective(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(|edit| edit.changes_anything())
    }

    /// Two names of one file share an edit, or the second would overwrite the first.
    fn edit(&mut self, path: &Path) -> Result<&mut Edit> {
        let real = real_path(path);
        let known = self
            .edits
            .iter()
            .position(|edit| real_path(&edit.path) == real);
        let index = known.unwrap_or(self.edits.len());
        if known.is_none() {
            let before = file::read(path)?;
            self.edits.push(Edit {
                path: path.to_owned(),
                after: before.clone(),
                before,
            });
        }
        Ok(&mut self.edits[index])
    }
}
