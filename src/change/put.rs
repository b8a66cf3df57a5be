//! Puts a change's edits on the disk, and takes them off again.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::Change;
use super::file::{self, Bytes, Durability, real_path, remove_staged};
use super::history::UndoRecord;
use super::recorded::{Found, RecordedEdit};
use crate::failure::Failure;

/// A write that failed.
#[derive(Debug)]
pub(super) struct WriteError<'a> {
    /// `None` for the record in the state folder.
    pub file: Option<&'a Path>,
    pub error: io::Error,
}

impl WriteError<'_> {
    /// The error to give when every file is as it was.
    pub fn harmless(self) -> anyhow::Error {
        self.failure("so nothing was changed").into()
    }

    /// The error to give otherwise, with what the next command will do about it.
    pub fn halfway(self, recovery: Option<&str>) -> anyhow::Error {
        let advice = match recovery {
            Some(recovery) => format!("Once it can write, the next habits command {recovery}."),
            None => "No record of it could be kept, so look at `git diff`.".to_owned(),
        };
        let failure = self.failure("so the change was cut short");
        failure.detail(advice).into()
    }

    fn failure(self, outcome: &str) -> Failure {
        let about =
            |what| Failure::invalid(format!("cannot write {what}, {outcome}: {}", self.error));
        match self.file {
            Some(file) => about("the file").in_file(file),
            None => about("in the state folder"),
        }
    }
}

/// A file's next state, which needs no more room on the disk.
struct Staged {
    path: PathBuf,
    /// `None` if the file is to go.
    version: Option<TempPath>,
}

impl Staged {
    fn new(path: &Path, bytes: Option<&Bytes>) -> io::Result<Self> {
        let path = real_path(path);
        let stage = |bytes: &Bytes| {
            if fs::metadata(&path).is_ok_and(|entry| entry.permissions().readonly()) {
                let kind = io::ErrorKind::PermissionDenied;
                return Err(io::Error::new(kind, "it is read-only"));
            }
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            remove_staged(&path);
            file::stage(&path, bytes.as_ref(), Durability::Synced)
        };
        let version = bytes.map(stage).transpose()?;
        Ok(Self { path, version })
    }

    fn put(self) -> io::Result<()> {
        match self.version {
            Some(version) => file::put_in_place(version, &self.path),
            None => file::once_free(|| fs::remove_file(&self.path)),
        }
    }
}

/// Every file is staged before any is replaced: on a full disk there would be no room to put one back.
pub(super) fn put_all(change: &Change) -> Result<(), WriteError<'_>> {
    let mut staged = Vec::new();
    for edit in change.effective() {
        let file = Some(edit.path.as_path());
        let next = Staged::new(&edit.path, edit.after.as_ref());
        staged.push((file, next.map_err(|error| WriteError { file, error })?));
    }
    (staged.into_iter())
        .try_for_each(|(file, next)| next.put().map_err(|error| WriteError { file, error }))
}

/// Restores each file that the change reached, and says whether no trace of it is left. A file
/// that holds anything else has been edited since, and is left.
pub(super) fn roll_back(record: &UndoRecord) -> bool {
    let restore = |edit: &RecordedEdit| {
        let is_swept = remove_staged(&real_path(edit.path()));
        let Ok(Found::Edited(back)) = file::read(edit.path()).map(|now| edit.find(now)) else {
            return is_swept;
        };
        let put_back = Staged::new(&back.path, back.after.as_ref()).and_then(Staged::put);
        put_back.is_ok() && is_swept
    };
    let edits = record.change.edits.iter().rev();
    let failures = edits.filter(|edit| !restore(edit)).count();
    remove_if_empty(&record.new_folders);
    failures == 0
}

pub(super) fn remove_if_empty(folders: &[PathBuf]) {
    for folder in folders {
        let _ = fs::remove_dir(folder);
    }
}
