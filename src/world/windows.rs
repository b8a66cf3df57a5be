//! The many spellings of a Windows path, as one: `C:/Users/me` or `//server/share/me`.
//!
//! On any other system a drive is held as `/C:/Users/me`, so that `Path` takes it to be absolute.

use std::path::{Path, PathBuf};

use super::Slashed;

const BEFORE_DRIVE: &str = if cfg!(windows) { "" } else { "/" };

/// Whether a whole path is one of Windows.
#[inline]
pub fn holds(path: &Path) -> bool {
    match path.as_os_str().as_encoded_bytes() {
        [b'/', letter, b':'] | [b'/', letter, b':', b'/', ..] => letter.is_ascii_alphabetic(),
        [_, b':', ..] | [b'/' | b'\\', b'/' | b'\\', ..] => cfg!(windows),
        _ => false,
    }
}

/// Whether a path starts at the top of a drive or a share.
pub(super) fn is_whole(path: &str) -> bool {
    match path.as_bytes() {
        [letter, b':', b'\\' | b'/', ..] => letter.is_ascii_alphabetic(),
        bytes => bytes.starts_with(br"\\"),
    }
}

/// The drive or share that a whole path lies on, or else `/`.
pub fn volume(path: &Path) -> PathBuf {
    if holds(path) {
        resolve(&path.slashed(), "/")
    } else {
        "/".into()
    }
}

pub(super) fn resolve(folder: &str, path: &str) -> PathBuf {
    // `/d` is a drive, and `\d` a folder.
    let is_from_top = path.starts_with('\\') && !is_whole(path);
    let path = path.replace('\\', "/");
    let (own_volume, within) = split(folder).unwrap_or_default();
    let (volume, start, rest) = match split(&path).filter(|_| !is_from_top) {
        // `C:name` goes on from the folder, if that is on the drive.
        Some((volume, rest)) if volume == own_volume && is_from_drive(&path) => {
            (volume, within, rest)
        }
        Some((volume, rest)) => (volume, "", rest),
        // Git Bash's devices are on no drive.
        None if path.starts_with("/dev/") => (String::new(), "", &*path),
        None if path.starts_with('/') => (own_volume, "", &*path),
        None => (own_volume, within, &*path),
    };
    let mut parts = Vec::new();
    for part in start.split('/').chain(rest.split('/')) {
        // Windows drops the dots and spaces that end a name, and `::$DATA` is the file itself.
        let name = part
            .trim_end_matches("::$DATA")
            .trim_end_matches(['.', ' ']);
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(if name.is_empty() { part } else { name }),
        }
    }
    format!("{volume}/{}", parts.join("/")).into()
}

fn is_from_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [_, b':', rest @ ..] if !rest.starts_with(b"/"))
}

/// The drive or the share that a path names, and the rest of it.
fn split(path: &str) -> Option<(String, &str)> {
    let after = |starts: &[&str]| starts.iter().find_map(|it| path.strip_prefix(it));
    let drive = |text: &str| {
        let letter = text.chars().next().filter(char::is_ascii_alphabetic)?;
        Some(format!("{BEFORE_DRIVE}{}:", letter.to_ascii_uppercase()))
    };
    let bare = after(&["//?/", "//./", "/"]).unwrap_or(path);
    if bare.get(1..2) == Some(":") {
        return Some((drive(bare)?, &bare[2..]));
    }
    if let Some(shared) = after(&["//?/UNC/", "//"]) {
        let mut parts = shared.splitn(3, '/');
        let (server, share) = (parts.next()?, parts.next()?);
        return Some((format!("//{server}/{share}"), parts.next().unwrap_or("")));
    }
    // As Cygwin, WSL and Git Bash name a drive.
    let mounted = after(&["/cygdrive/", "/mnt/", "/"])?;
    let rest = (mounted.get(1..)).filter(|it| it.is_empty() || it.starts_with('/'))?;
    Some((drive(mounted)?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::{self, logged};

    fn from(folder: &str, typed: &str) -> String {
        let whole = world::resolve(&logged(folder), typed);
        assert!(whole.has_root(), "{typed}");
        let text = whole.slashed();
        let is_drive = text.get(..3).is_some_and(|it| it.contains(':'));
        text[usize::from(is_drive) * BEFORE_DRIVE.len()..].to_owned()
    }

    #[test]
    fn every_spelling_of_a_file_is_one_path() {
        for typed in [
            r"vendor\lib\v.c",
            r".\vendor/lib\\v.c",
            r"..\shop\src\..\vendor\lib\v.c",
            r"C:\shop\vendor\lib\v.c",
            "c:/shop/vendor/lib/v.c",
            r"C:vendor\lib\v.c",
            r"\shop\vendor\lib\v.c",
            r"\\?\C:\shop\vendor\lib\v.c",
            r"\\.\c:\shop\vendor\lib\v.c",
            "/c/shop/vendor/lib/v.c",
            "/C:/shop/vendor/lib/v.c",
            "/cygdrive/c/shop/vendor/lib/v.c",
            "/mnt/c/shop/vendor/lib/v.c",
            r"C:\..\shop\vendor.\lib\v.c. ",
            r"vendor\lib\v.c::$DATA",
        ] {
            for folder in [r"C:\shop", r"c:\shop\", "C:/shop", r"\\?\C:\shop"] {
                assert_eq!(from(folder, typed), "C:/shop/vendor/lib/v.c", "{typed}");
            }
        }
    }

    #[test]
    fn other_places_stay_apart() {
        for (typed, whole) in [
            ("", "C:/shop"),
            ("/", "C:/"),
            ("/d", "D:/"),
            (r"\d", "C:/d"),
            ("d:notes", "D:/notes"),
            ("/docs/a", "C:/docs/a"),
            ("/mnt/data", "C:/mnt/data"),
            ("c/a", "C:/shop/c/a"),
            ("./...", "C:/shop/..."),
            ("/é/a", "C:/é/a"),
            ("/dev/null", "/dev/null"),
            (r"\\nas\team\..\a", "//nas/team/a"),
            (r"\\?\UNC\nas\team\a", "//nas/team/a"),
        ] {
            assert_eq!(from(r"C:\shop", typed), whole, "{typed}");
        }
        assert_eq!(resolve("//nas/team/shop", r"\a").slashed(), "//nas/team/a");
    }

    proptest::proptest! {
        #[test]
        fn a_path_that_has_been_resolved_stays_as_it_is(typed in r"[cé:?./\\ ]{0,10}") {
            let folder = logged(r"C:\shop");
            let once = world::resolve(&folder, &typed);
            assert_eq!(world::resolve(&folder, &once), once);
        }
    }
}
