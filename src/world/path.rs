//! The one way in and out for a path: `resolve` reads it as its system would, and `slashed` writes it.
//!
//! The rules go by the folder that a path starts from, and not by this machine, so a log from one
//! system can be read on another.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use super::windows;

/// Where a path leads from a folder, by its text alone.
pub fn resolve(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    if windows::holds(folder) {
        return windows::resolve(
            &folder.slashed(),
            &path.as_ref().as_os_str().to_string_lossy(),
        );
    }
    let whole = folder.join(path);
    if cfg!(unix) && is_normal(&whole) {
        whole
    } else {
        normalize(&whole)
    }
}

/// A whole path from a log, which may have been written on any system.
pub fn logged(text: &str) -> Cow<'_, Path> {
    if windows::is_whole(text) {
        windows::resolve("", text).into()
    } else {
        Path::new(text).into()
    }
}

/// Whether a path leads to the same place from any folder on the system that holds `near`.
pub fn is_whole(text: &str, near: &Path) -> bool {
    text.starts_with('/') || (windows::holds(near) && windows::is_whole(text))
}

/// Whether a path surely has no part that is empty, `.` or `..`. It is quicker to see than to fix.
fn is_normal(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    let is_odd = |two: &[u8]| two[0] == b'/' && matches!(two[1], b'/' | b'.');
    bytes.starts_with(b"/") && !bytes.ends_with(b"/") && !bytes.windows(2).any(is_odd)
}

/// Resolves `.` and `..` by the path's text alone.
pub fn normalize(path: &Path) -> PathBuf {
    if windows::holds(path) {
        return windows::resolve("", &path.slashed());
    }
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => {
                normal.pop();
            }
            Component::ParentDir if normal.has_root() => {}
            other => normal.push(other),
        }
    }
    with_slashes(normal)
}

/// The same path, spelled as [`Slashed::slashed`] would.
fn with_slashes(path: PathBuf) -> PathBuf {
    if cfg!(windows) {
        path.slashed().into_owned().into()
    } else {
        path
    }
}

/// As `Path::strip_prefix`, which takes both paths apart even where their text is enough.
pub fn inside<'a>(path: &'a Path, folder: &Path) -> Option<&'a Path> {
    let by_text = || {
        let start = folder.as_os_str().as_encoded_bytes();
        match path.as_os_str().as_encoded_bytes().strip_prefix(start)? {
            [] => Some(Path::new("")),
            [b'/', first, .., last]
                if !start.is_empty() && !b"./".contains(first) && !b"./".contains(last) =>
            {
                Some(Path::new(path.to_str()?.get(start.len() + 1..)?))
            }
            _ => None,
        }
    };
    by_text().or_else(|| path.strip_prefix(folder).ok())
}

pub trait Slashed {
    /// The path as text to match, show or store. It has forward slashes on Windows too, where
    /// `Path::join` and the system write backslashes.
    fn slashed(&self) -> Cow<'_, str>;

    /// The path as the system's own programs write it, to find it in their files.
    fn native(&self) -> String;
}

#[expect(
    clippy::disallowed_methods,
    reason = "this is the one way to a path's text"
)]
impl Slashed for Path {
    #[inline]
    fn slashed(&self) -> Cow<'_, str> {
        let text = self.to_string_lossy();
        if cfg!(windows) && text.contains('\\') {
            text.replace('\\', "/").into()
        } else {
            text
        }
    }

    fn native(&self) -> String {
        (self.to_string_lossy()).replace('/', std::path::MAIN_SEPARATOR_STR)
    }
}

/// Whether `README` and `readme` are one name to a file system.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LetterCase {
    #[default]
    Matters,
    Ignored,
}

impl LetterCase {
    /// A name in the form that all its spellings share.
    pub fn fold(self, name: &str) -> Cow<'_, str> {
        if self == Self::Ignored && name.contains(char::is_uppercase) {
            name.to_lowercase().into()
        } else {
            name.into()
        }
    }

    /// As [`inside`].
    #[inline]
    pub fn inside<'a>(self, path: &'a Path, folder: &Path) -> Option<&'a Path> {
        let in_another_case = || {
            let mut parts = path.components();
            let is_next = |wanted| parts.next().is_some_and(|it| is_one_name(it, wanted));
            let is_inside = folder.components().all(is_next);
            is_inside.then_some(parts.as_path())
        };
        inside(path, folder).or_else(|| (self == Self::Ignored).then(in_another_case)?)
    }

    /// Whether two paths differ in nothing that matters.
    pub fn same(self, one: &Path, other: &Path) -> bool {
        (self.inside(one, other)).is_some_and(|rest| rest.as_os_str().is_empty())
    }
}

fn is_one_name(one: Component, other: Component) -> bool {
    let (one, other) = (one.as_os_str(), other.as_os_str());
    let fold = |name: &OsStr| name.to_string_lossy().to_lowercase();
    one.eq_ignore_ascii_case(other) || (!one.is_ascii() && fold(one) == fold(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalize_resolves_dots() {
        assert_eq!(normalize(Path::new("/a/./b/../c")).slashed(), "/a/c");
        assert_eq!(normalize(Path::new("/../a")).slashed(), "/a");
        assert_eq!(normalize(Path::new("../../a")).slashed(), "../../a");
    }

    #[test]
    #[cfg(unix)]
    fn under_a_posix_folder_the_forms_of_windows_are_plain_names() {
        for (typed, whole) in [
            (r"a\b", r"/p/a\b"),
            ("C:/a", "/p/C:/a"),
            ("/c/a", "/c/a"),
            ("a.", "/p/a."),
        ] {
            assert_eq!(resolve(Path::new("/p"), typed).slashed(), whole);
        }
    }

    #[test]
    fn letter_case_counts_only_where_it_matters() {
        let (path, folder) = (
            Path::new("/Users/Zoë/Shop/A.ts"),
            Path::new("/users/ZOË/shop"),
        );
        assert_eq!(LetterCase::Matters.inside(path, folder), None);
        assert_eq!(
            LetterCase::Ignored.inside(path, folder),
            Some(Path::new("A.ts"))
        );
        assert_eq!(
            LetterCase::Ignored.inside(path, "/users/zoë/sho".as_ref()),
            None
        );
        assert_eq!(LetterCase::Ignored.inside(folder, path), None);
        assert!(LetterCase::Ignored.same(&folder.join("a.TS"), path));
        assert!(!LetterCase::Ignored.same(path, folder));
    }

    #[cfg(unix)]
    proptest::proptest! {
        #[test]
        fn the_short_cuts_lead_where_the_long_ways_do(folder in "[a./]{0,4}", rest in "[a./]{0,6}") {
            let (path, folder) = (PathBuf::from(folder.clone() + &rest), Path::new(&folder));
            let stripped = path.strip_prefix(folder).ok();
            assert_eq!(inside(&path, folder).map(Path::as_os_str), stripped.map(Path::as_os_str));
            let resolved = resolve(folder, Path::new(&rest));
            assert_eq!(resolved.as_os_str(), normalize(&folder.join(rest)).as_os_str());
        }
    }
}
