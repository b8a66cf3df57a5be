//! Reads and replaces one file, whole.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use crate::failure::Failure;
use crate::text::{self, Encoding};
use crate::world::{normalize, resolve};

/// Four times what Claude Code will load.
const LARGEST_FILE: u64 = 16 << 20;
const MOST_LINKS: usize = 40;

/// A file's bytes, kept as text where they are text, so that an undo record can be read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Bytes {
    Text(String),
    Other(Vec<u8>),
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Other(error.into_bytes()), Self::Text)
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Other(bytes) => bytes,
        }
    }
}

/// A text file, or `None` if there is no such file.
pub fn read_text(path: &Path) -> anyhow::Result<Option<String>> {
    let decoded = read(path)?
        .map(|bytes| decode(path, bytes.as_ref()))
        .transpose()?;
    Ok(decoded.map(|(text, _)| text))
}

/// What a folder holds. Nothing, if it cannot be read.
pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

pub fn last_written(file: &Path) -> Option<jiff::Timestamp> {
    file.metadata().ok()?.modified().ok()?.try_into().ok()
}

/// A file that the user has named, and so must be there.
pub fn read_named(path: &Path) -> anyhow::Result<String> {
    Ok(read_text(path)?.ok_or_else(|| Failure::invalid("there is no such file").in_file(path))?)
}

pub fn read_stdin() -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(LARGEST_FILE + 1).read_to_end(&mut bytes);
    if read.context("cannot read standard input")? as u64 > LARGEST_FILE {
        let limit = LARGEST_FILE >> 20;
        anyhow::bail!("standard input is over the limit of {limit} MiB");
    }
    Ok(text::decode(&bytes)
        .context("cannot read standard input")?
        .0)
}

pub fn read_bytes(path: &Path) -> anyhow::Result<Option<impl AsRef<[u8]>>> {
    read(path)
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> anyhow::Result<(String, Encoding)> {
    text::decode(bytes).map_err(|error| unreadable(path, error))
}

pub(super) fn read(path: &Path) -> anyhow::Result<Option<Bytes>> {
    // Asked before opening, since opening a pipe would wait for a writer.
    let size = match fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Err(error) => return Err(unreadable(path, error)),
        Ok(entry) if entry.is_dir() => return Err(unreadable(path, "it is a folder")),
        Ok(entry) if !entry.is_file() => return Err(unreadable(path, "it is no regular file")),
        Ok(entry) => entry.len(),
    };
    if size > LARGEST_FILE {
        return Err(unreadable(
            path,
            format!("it is over the limit of {} MiB", LARGEST_FILE >> 20),
        ));
    }
    let mut bytes = Vec::with_capacity(usize::try_from(size).unwrap_or(0) + 1);
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, error))?;
    Ok(Some(bytes.into()))
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    Failure::invalid(format!("cannot read the file: {cause}"))
        .in_file(path)
        .into()
}

/// A path that exists, with its symlinks followed and its letters in the case that the disk has.
#[expect(
    clippy::disallowed_methods,
    reason = "this is the one way to a real path"
)]
pub fn existing_path(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    // Windows answers with `\\?\C:\...`, which is equal to no other spelling.
    Ok(if cfg!(windows) {
        normalize(&real)
    } else {
        real
    })
}

/// The path with its symlinks followed, also where the last parts, or a link's target, do not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let existing = path
            .ancestors()
            .find(|above| above.symlink_metadata().is_ok());
        let Some((existing, rest)) =
            existing.and_then(|at| Some((at, path.strip_prefix(at).ok()?)))
        else {
            break;
        };
        if let Ok(real) = existing_path(existing) {
            return resolve(&real, rest);
        }
        let (Ok(target), Some(folder)) = (existing.read_link(), existing.parent()) else {
            break;
        };
        path = folder
            .join(target)
            .components()
            .chain(rest.components())
            .collect();
    }
    normalize(&path)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// On the disk before the call returns: for a user's files.
    Synced,
    /// May be lost with the power: for what can be made again.
    Cached,
}

/// Writes beside the file and renames, so that no reader sees half of it. Keeps the file's mode.
pub fn replace_file(path: &Path, bytes: &[u8], durability: Durability) -> io::Result<()> {
    put_in_place(stage(path, bytes, durability)?, path)
}

/// On Windows `fs::rename` can replace a file that is open, and `TempPath::persist` cannot.
pub(super) fn put_in_place(staged: TempPath, path: &Path) -> io::Result<()> {
    let staged = staged.keep()?;
    once_free(|| fs::rename(&staged, path)).inspect_err(|_| drop(fs::remove_file(&staged)))
}

/// On Windows a virus scanner or an editor may hold a file for a moment, and let nobody move it.
pub(super) fn once_free(act: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        error.kind() == ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for pause in [1, 10, 50, 200, 750] {
        match act() {
            Err(error) if cfg!(windows) && is_held(&error) => sleep(Duration::from_millis(pause)),
            outcome => return outcome,
        }
    }
    act()
}

/// Writes where the user sent a command's output. If that fails, a file there is as it was.
pub fn write_output(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let entry = fs::metadata(path).ok();
    // `/dev/stdout` may lead to a file, which the shell holds open.
    let is_stream = entry.as_ref().is_some_and(|it| !it.is_file())
        || ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
            .iter()
            .any(|it| path.starts_with(it));
    if is_stream {
        return File::options().append(true).open(path)?.write_all(bytes);
    }
    if entry.is_some_and(|it| it.permissions().readonly()) {
        return Err(io::Error::new(
            ErrorKind::PermissionDenied,
            "it is read-only",
        ));
    }
    replace_file(&real_path(path), bytes, Durability::Synced)
}

/// Writes a file's next version beside it. Dropping the result removes that again.
pub(super) fn stage(path: &Path, bytes: &[u8], durability: Durability) -> io::Result<TempPath> {
    let (folder, prefix) = staging_place(path);
    let mut builder = tempfile::Builder::new();
    builder.prefix(&prefix).suffix(".tmp");
    let existing = fs::metadata(path).ok().map(|entry| entry.permissions());
    #[cfg(unix)]
    if existing.is_none() {
        // What any new file gets, less the umask, in place of a temporary file's 0600.
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut file = builder.tempfile_in(folder)?;
    // Past the wrapper, whose errors name the temporary file.
    file.as_file_mut().write_all(bytes)?;
    if let Some(permissions) = existing {
        file.as_file().set_permissions(permissions)?;
    }
    if durability == Durability::Synced {
        file.as_file().sync_all()?;
    }
    Ok(file.into_temp_path())
}

/// Removes the versions of a file that a writer staged before it died, and says whether all are gone.
pub(super) fn remove_staged(path: &Path) -> bool {
    let (folder, prefix) = staging_place(path);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let staged = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
    let kept = staged.filter(|entry| fs::remove_file(entry.path()).is_err());
    kept.count() == 0
}

/// The folder of a file's staged versions, and how their names start.
fn staging_place(path: &Path) -> (&Path, String) {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let prefix = format!(".habits-{:016x}-", text::stable_hash(name));
    (path.parent().unwrap_or(Path::new(".")), prefix)
}

/// Makes a folder, and those above it, that only the user can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
