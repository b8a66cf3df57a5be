//! Applies and undoes changes, all or nothing, one process at a time.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Change;
use super::file::{self, create_private_folder, real_path};
use super::history::{History, UndoRecord};
use super::put::{WriteError, put_all, remove_if_empty, roll_back};
use super::recorded::Found;
use crate::failure::Failure;
use crate::text::{one_line, stable_hash};
use crate::world::Slashed;

/// The right to write. No other process has one until this is dropped.
#[derive(Debug)]
pub struct Writer {
    root: PathBuf,
    user_folder: Option<PathBuf>,
    /// `None` without a state folder that can be written, which costs only undo.
    history: Option<History>,
    _locks: [Option<File>; 3],
}

/// Whether a change that was written can be taken back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Applied {
    WithUndo,
    /// The state folder could not hold its record.
    WithoutUndo,
}

/// The latest change, turned round.
#[derive(Debug)]
pub struct Undo {
    /// The title of the change that is taken back.
    pub title: String,
    pub change: Change,
    record: PathBuf,
    new_folders: Vec<PathBuf>,
}

impl Writer {
    /// Waits for other writers, then rolls back a change that one of them died in. A link under
    /// `user_folder` is the user's own, and may lead anywhere.
    pub fn lock(root: &Path, user_folder: Option<&Path>, state: Option<&Path>) -> Self {
        let held = |file: io::Result<File>| file.ok().filter(|file| file.lock().is_ok());
        let state_lock = state.and_then(|state| {
            held(create_private_folder(state).and_then(|()| lock_file(&state.join("lock"))))
        });
        // The project's own folder is locked too, for writers with another state folder or none.
        let root_lock = held(lock_of(root));
        // With no state folder, nothing else keeps two projects from one of the user's files.
        let user_lock = user_folder
            .filter(|folder| state_lock.is_none() && real_path(folder) != real_path(root))
            .and_then(|folder| held(lock_of(folder)));
        let history = state.filter(|_| state_lock.is_some()).map(History::new);
        if let Some(history) = &history
            && history.pending().is_none_or(|record| roll_back(&record))
        {
            // A record that stays is rolled back again, which changes nothing.
            let _ = history.abandon();
        }
        Self {
            root: root.to_owned(),
            user_folder: user_folder.map(Path::to_owned),
            history,
            _locks: [state_lock, root_lock, user_lock],
        }
    }

    /// Whether a change has begun and not ended. [`Writer::lock`] settles it.
    pub fn is_pending(state: &Path) -> bool {
        History::new(state).is_pending()
    }

    pub fn apply(&self, change: &Change) -> Result<Applied> {
        if change.is_empty() {
            return Ok(Applied::WithUndo);
        }
        self.check(change)?;
        if let Some(program) = &change.program {
            program.make()?;
            if change.files().next().is_none() {
                return Ok(Applied::WithUndo);
            }
        }
        let record = UndoRecord::new(&self.root, change);
        let history = (self.history.as_ref()).filter(|history| history.begin(&record).is_ok());
        let finish = |history: &History| match history.commit() {
            Ok(()) => Ok(Applied::WithUndo),
            Err(_) => history.abandon().map(|()| Applied::WithoutUndo),
        };
        let written = put_all(change).and_then(|()| {
            // Left pending, the change would be called done and then rolled back.
            let finished = history.map_or(Ok(Applied::WithoutUndo), finish);
            finished.map_err(|error| WriteError { file: None, error })
        });
        written.map_err(|fault| {
            if !roll_back(&record) {
                return fault.halfway(history.map(|_| "takes it back"));
            }
            let _ = history.map(History::abandon);
            fault.harmless()
        })
    }

    /// The reverse of the latest change that was made in this project or to the user's own files.
    pub fn latest(&self) -> Result<Undo> {
        let concerns_us = |record: &UndoRecord| {
            record.root == self.root
                || record
                    .change
                    .edits
                    .iter()
                    .all(|it| self.is_users(it.path()))
        };
        let mut records = self.history.iter().flat_map(History::latest_first);
        let Some((record, file)) = records.find(|(record, _)| concerns_us(record)) else {
            return Err(Failure::refused("there is nothing to undo").into());
        };
        let mut change = Change::new(format!("undo {}", one_line(&record.change.title)));
        for edit in record.change.edits.iter().rev() {
            match edit.find(file::read(edit.path())?) {
                Found::Edited(back) => change.edits.push(back),
                // A file that is already as it was, by `git restore` say, needs nothing.
                Found::Untouched => {}
                Found::Other => {
                    let message =
                        format!("cannot {}: the file has been edited since", change.title);
                    let copy = "Undoing would lose that edit, so nothing was changed.";
                    let failure = Failure::refused(message).in_file(edit.path());
                    return Err(failure.detail(copy).into());
                }
            }
        }
        Ok(Undo {
            title: record.change.title,
            change,
            record: file,
            new_folders: record.new_folders,
        })
    }

    pub fn undo(&self, undo: &Undo) -> Result<()> {
        self.check(&undo.change)?;
        let unrecorded = |error| WriteError { file: None, error }.harmless();
        let history = self.history.as_ref();
        let history = history.ok_or_else(|| unrecorded(io::ErrorKind::PermissionDenied.into()))?;
        history.reopen(&undo.record).map_err(unrecorded)?;
        if let Err(fault) = put_all(&undo.change) {
            let is_back = roll_back(&UndoRecord::new(&self.root, &undo.change));
            return Err(if is_back && history.close(&undo.record).is_ok() {
                fault.harmless()
            } else {
                fault.halfway(Some("finishes it"))
            });
        }
        remove_if_empty(&undo.new_folders);
        let _ = history.abandon();
        Ok(())
    }

    fn check(&self, change: &Change) -> Result<()> {
        if let Some(file) = first_stale(change)? {
            let failure =
                Failure::refused("the file has changed since the preview, so nothing was written");
            return Err(failure
                .in_file(file)
                .detail("Run the command again.")
                .into());
        }
        let real_root = real_path(&self.root);
        for file in change
            .files()
            .filter(|file| file.starts_with(&self.root) && !self.is_users(file))
        {
            let real = real_path(file);
            let is_gits = |path: &Path| path.iter().any(|part| part == ".git");
            let inside = real.strip_prefix(&real_root).ok();
            if inside.is_none_or(|inside| is_gits(inside) && !is_gits(file)) {
                let failure = Failure::refused("a symlink leads this write out of the project");
                return Err(failure
                    .in_file(file)
                    .detail(format!("It leads to {}.", real.slashed()))
                    .into());
            }
        }
        Ok(())
    }

    fn is_users(&self, file: &Path) -> bool {
        self.user_folder
            .as_ref()
            .is_some_and(|folder| file.starts_with(folder))
    }
}

/// What stands for a folder among writers. Windows locks only files.
fn lock_of(folder: &Path) -> io::Result<File> {
    if !cfg!(windows) {
        return File::open(folder);
    }
    let name = stable_hash(real_path(folder).slashed().as_bytes());
    lock_file(&std::env::temp_dir().join(format!("habits-{name:016x}.lock")))
}

/// It is not emptied, which Windows may refuse while another process holds it.
fn lock_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create(true).truncate(false).open(path)
}

/// The first file that is no longer as the change found it.
fn first_stale(change: &Change) -> Result<Option<&Path>> {
    for edit in &change.edits {
        if file::read(&edit.path)? != edit.before {
            return Ok(Some(&edit.path));
        }
    }
    Ok(None)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    struct Scratch {
        base: tempfile::TempDir,
        root: PathBuf,
    }

    impl Scratch {
        fn new() -> Self {
            let base = tempfile::tempdir().unwrap();
            let root = base.path().join("project");
            fs::create_dir(&root).unwrap();
            fs::write(root.join("a"), "old a").unwrap();
            fs::write(root.join("b"), "old b").unwrap();
            Self { base, root }
        }

        fn writer(&self) -> Writer {
            Writer::lock(&self.root, None, Some(&self.base.path().join("state")))
        }

        /// Changes `a`, removes `b` and creates `new/c`.
        fn change(&self) -> Change {
            let mut change = Change::new("test");
            change.write(&self.root.join("a"), "new a").unwrap();
            change.remove(&self.root.join("b")).unwrap();
            change.write(&self.root.join("new/c"), "new c").unwrap();
            change
        }

        fn text(&self, name: &str) -> String {
            fs::read_to_string(self.root.join(name)).unwrap()
        }

        fn assert_untouched(&self) {
            assert_eq!([self.text("a"), self.text("b")], ["old a", "old b"]);
            assert!(!self.root.join("new").exists());
        }
    }

    #[test]
    fn undo_restores_files_and_removes_new_folders() {
        let scratch = Scratch::new();
        let writer = scratch.writer();
        writer.apply(&scratch.change()).unwrap();
        assert_eq!(scratch.text("new/c"), "new c");
        writer.undo(&writer.latest().unwrap()).unwrap();
        scratch.assert_untouched();
        assert_eq!(
            writer.latest().unwrap_err().to_string(),
            "there is nothing to undo"
        );
    }

    #[test]
    fn a_writer_that_dies_at_any_step_is_rolled_back_by_the_next() {
        for steps in 0..=3 {
            let scratch = Scratch::new();
            let record = UndoRecord::new(&scratch.root, &scratch.change());
            scratch
                .writer()
                .history
                .as_ref()
                .unwrap()
                .begin(&record)
                .unwrap();
            let mut begun = scratch.change();
            begun.edits.truncate(steps);
            put_all(&begun).unwrap();
            drop(scratch.writer());
            scratch.assert_untouched();
        }
    }

    #[test]
    fn a_write_that_fails_takes_back_those_before_it() {
        let scratch = Scratch::new();
        let mut change = scratch.change();
        change
            .write(&scratch.root.join("a/under-a-file"), "x")
            .unwrap();
        assert!(scratch.writer().apply(&change).is_err());
        scratch.assert_untouched();
    }

    #[test]
    fn a_later_edit_is_never_overwritten() {
        let scratch = Scratch::new();
        let (writer, change) = (scratch.writer(), scratch.change());
        fs::write(scratch.root.join("a"), "mine").unwrap();
        assert!(writer.apply(&change).is_err());
        writer.apply(&scratch.change()).unwrap();
        fs::write(scratch.root.join("a"), "mine again").unwrap();
        assert!(writer.latest().is_err());
        assert_eq!(scratch.text("a"), "mine again");
    }

    #[test]
    fn links_and_modes_survive() {
        let scratch = Scratch::new();
        symlink("a", scratch.root.join("link")).unwrap();
        fs::set_permissions(scratch.root.join("a"), fs::Permissions::from_mode(0o640)).unwrap();
        let mut change = Change::new("test");
        change.write(&scratch.root.join("link"), "new").unwrap();
        scratch.writer().apply(&change).unwrap();
        assert!(scratch.root.join("link").is_symlink());
        assert_eq!(scratch.text("a"), "new");
        assert_eq!(
            fs::metadata(scratch.root.join("a"))
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o640
        );
    }

    #[test]
    fn a_link_cannot_lead_a_write_out_of_the_project() {
        let scratch = Scratch::new();
        symlink("../outside", scratch.root.join("new")).unwrap();
        assert!(scratch.writer().apply(&scratch.change()).is_err());
        assert!(!scratch.base.path().join("outside").exists());
    }
}
