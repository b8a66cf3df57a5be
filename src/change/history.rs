//! The changes made so far, kept in the state folder for `undo` and for recovery after a crash.
//!
//! A change is written to `pending.json` before its first file is touched, and renamed to
//! `NUMBER.json` after its last. Whatever is pending gets rolled back, so an undo begins by
//! renaming the record back: if it is cut short, the next command finishes it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Change;
use super::file::{Durability, create_private_folder, remove_staged, replace_file};
use super::recorded::RecordedEdit;

const KEPT_FOR: Duration = Duration::from_hours(30 * 24);
const VERSION: u32 = 2;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct UndoRecord {
    version: u32,
    /// The project in which the command ran.
    pub root: PathBuf,
    pub change: RecordedChange,
    /// Folders that the change makes, innermost first.
    pub new_folders: Vec<PathBuf>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct RecordedChange {
    pub title: String,
    pub edits: Vec<RecordedEdit>,
}

impl UndoRecord {
    pub fn new(root: &Path, change: &Change) -> Self {
        let mut new_folders: Vec<PathBuf> = change
            .files()
            .flat_map(|file| {
                file.ancestors()
                    .skip(1)
                    .take_while(|folder| !folder.exists())
            })
            .map(Path::to_owned)
            .collect();
        new_folders.sort_by(|a, b| b.cmp(a));
        new_folders.dedup();
        Self {
            version: VERSION,
            root: root.to_owned(),
            change: RecordedChange {
                title: change.title.clone(),
                edits: change.effective().map(RecordedEdit::of).collect(),
            },
            new_folders,
        }
    }

    fn read(file: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(file).ok()?).ok()
    }
}

#[derive(Debug)]
pub(super) struct History {
    folder: PathBuf,
}

impl History {
    pub fn new(state: &Path) -> Self {
        Self {
            folder: state.join("undo"),
        }
    }

    fn pending_file(&self) -> PathBuf {
        self.folder.join("pending.json")
    }

    pub fn is_pending(&self) -> bool {
        self.pending_file().exists()
    }

    pub fn pending(&self) -> Option<UndoRecord> {
        UndoRecord::read(&self.pending_file())
    }

    pub fn begin(&self, record: &UndoRecord) -> io::Result<()> {
        create_private_folder(&self.folder)?;
        self.make_way()?;
        remove_staged(&self.pending_file());
        replace_file(
            &self.pending_file(),
            &serde_json::to_vec(record)?,
            Durability::Synced,
        )
    }

    /// Makes a finished change pending again.
    pub fn reopen(&self, record: &Path) -> io::Result<()> {
        self.make_way()?;
        fs::rename(record, self.pending_file())
    }

    /// The reverse of [`History::reopen`].
    pub fn close(&self, record: &Path) -> io::Result<()> {
        fs::rename(self.pending_file(), record)
    }

    /// A change that could not be rolled back is kept for `undo`.
    fn make_way(&self) -> io::Result<()> {
        if self.is_pending() {
            self.commit()
        } else {
            Ok(())
        }
    }

    pub fn abandon(&self) -> io::Result<()> {
        fs::remove_file(self.pending_file())
    }

    pub fn commit(&self) -> io::Result<()> {
        let files = self.files();
        let number = files.last().map_or(1, |(number, _)| number + 1);
        fs::rename(
            self.pending_file(),
            self.folder.join(format!("{number:06}.json")),
        )?;
        let age = |file: &Path| fs::metadata(file).ok()?.modified().ok()?.elapsed().ok();
        for (_, file) in files
            .iter()
            .take_while(|(_, file)| age(file) > Some(KEPT_FOR))
        {
            let _ = fs::remove_file(file);
        }
        Ok(())
    }

    /// The records and their files, latest first.
    pub fn latest_first(&self) -> impl Iterator<Item = (UndoRecord, PathBuf)> {
        self.files()
            .into_iter()
            .rev()
            .filter_map(|(_, file)| Some((UndoRecord::read(&file)?, file)))
    }

    fn files(&self) -> Vec<(u64, PathBuf)> {
        let mut files: Vec<_> = super::files_in(&self.folder)
            .filter_map(|file| Some((file.file_stem()?.to_str()?.parse().ok()?, file)))
            .collect();
        files.sort();
        files
    }
}
