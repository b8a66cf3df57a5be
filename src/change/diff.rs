//! An edit as a person reads it.

use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

use super::{Bytes, Edit};
use crate::text::{self, Newline};

/// Past this a diff is coarser than it could be, and still right.
pub(super) const LONGEST_DIFF: Duration = Duration::from_secs(2);

pub struct FileDiff<'a> {
    pub path: &'a Path,
    pub fate: FileFate,
    /// Unified hunks, with no file header.
    pub hunks: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileFate {
    Created,
    Changed,
    Removed,
}

pub(super) fn of(edit: &Edit) -> FileDiff<'_> {
    let text = |bytes: &Option<Bytes>| {
        let decoded = bytes
            .as_ref()
            .and_then(|bytes| text::decode(bytes.as_ref()).ok());
        decoded
            .map(|(text, _)| Newline::Lf.apply(&text).into_owned())
            .unwrap_or_default()
    };
    let (before, after) = (text(&edit.before), text(&edit.after));
    let hunks = TextDiff::configure()
        .timeout(LONGEST_DIFF)
        .diff_lines(&before, &after)
        .unified_diff()
        .context_radius(2)
        .missing_newline_hint(false)
        .to_string();
    let fate = match (&edit.before, &edit.after) {
        (None, _) => FileFate::Created,
        (_, None) => FileFate::Removed,
        _ => FileFate::Changed,
    };
    FileDiff {
        path: &edit.path,
        fate,
        hunks,
    }
}
