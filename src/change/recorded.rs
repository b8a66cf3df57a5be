//! An edit as the undo history keeps it: what it took out, and nothing that it left in place.
//! So the record of a change to a settings file holds none of the keys in that file.

use std::path::PathBuf;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::Edit;
use super::diff::LONGEST_DIFF;
use super::file::Bytes;
use crate::text::stable_hash;

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum RecordedEdit {
    Pieces(Pieces),
    /// As the first release kept it.
    Whole(Edit),
}

#[derive(Debug, Serialize, Deserialize)]
#[expect(clippy::struct_field_names, reason = "the fields are the JSON keys")]
pub(super) struct Pieces {
    path: PathBuf,
    /// Of the file's bytes before and after, with `None` for no file.
    hashes: (Option<u64>, Option<u64>),
    pieces: Vec<Piece>,
}

/// These bytes of the new file stand where `was` stood.
#[derive(Debug, Serialize, Deserialize)]
struct Piece {
    at: std::ops::Range<usize>,
    was: Bytes,
}

/// How a file stands to an edit that was made to it.
pub(super) enum Found {
    /// As the edit left it. This edit takes that back.
    Edited(Edit),
    /// As it was before the edit.
    Untouched,
    /// Neither: it has been edited since.
    Other,
}

impl RecordedEdit {
    pub fn of(edit: &Edit) -> Self {
        let [old, new] = [&edit.before, &edit.after].map(|it| words(bytes_of(it.as_ref())));
        let deadline = Instant::now().checked_add(LONGEST_DIFF);
        let (mut pieces, mut offset) = (Vec::new(), 0);
        for step in capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline) {
            let start = offset;
            offset += new[step.new_range()]
                .iter()
                .map(|it| it.len())
                .sum::<usize>();
            if step.tag() != DiffTag::Equal {
                pieces.push(Piece {
                    at: start..offset,
                    was: old[step.old_range()].concat().into(),
                });
            }
        }
        Self::Pieces(Pieces {
            path: edit.path.clone(),
            hashes: (hash(edit.before.as_ref()), hash(edit.after.as_ref())),
            pieces,
        })
    }

    pub fn path(&self) -> &std::path::Path {
        match self {
            Self::Pieces(Pieces { path, .. }) | Self::Whole(Edit { path, .. }) => path,
        }
    }

    /// `now` is what the file holds.
    pub fn find(&self, now: Option<Bytes>) -> Found {
        let before = match self {
            Self::Whole(edit) if now == edit.before => return Found::Untouched,
            Self::Whole(edit) => (now == edit.after).then(|| edit.before.clone()),
            Self::Pieces(edit) if hash(now.as_ref()) == edit.hashes.0 => return Found::Untouched,
            Self::Pieces(edit) => {
                let before = edit
                    .hashes
                    .0
                    .and_then(|_| edit.restored(bytes_of(now.as_ref())));
                ((hash(before.as_ref()), hash(now.as_ref())) == edit.hashes).then_some(before)
            }
        };
        before.map_or(Found::Other, |before| {
            Found::Edited(Edit {
                path: self.path().to_owned(),
                before: now,
                after: before,
            })
        })
    }
}

impl Pieces {
    fn restored(&self, after: &[u8]) -> Option<Bytes> {
        let (mut before, mut copied) = (Vec::new(), 0);
        for Piece { at, was } in &self.pieces {
            before.extend(after.get(copied..at.start)?);
            before.extend(was.as_ref());
            copied = at.end;
        }
        before.extend(after.get(copied..)?);
        Some(before.into())
    }
}

fn bytes_of(file: Option<&Bytes>) -> &[u8] {
    file.map_or(&[], Bytes::as_ref)
}

fn hash(file: Option<&Bytes>) -> Option<u64> {
    file.map(stable_hash)
}

/// Finer than lines, since a whole settings file may be one line.
fn words(bytes: &[u8]) -> Vec<&[u8]> {
    let ends_word = |byte: &u8| matches!(byte, b' ' | b'\n' | b'\r' | b'"');
    bytes.split_inclusive(ends_word).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_edit_is_taken_back_from_its_record(
            before in proptest::option::of("[ab é\"\n]{0,30}"),
            after in proptest::option::of("[ab é\"\n]{0,30}"),
        ) {
            prop_assume!(before != after);
            let [before, after] = [before, after].map(|text| text.map(Bytes::Text));
            let edit = Edit { path: "a".into(), before, after };
            let stored = serde_json::to_string(&RecordedEdit::of(&edit)).unwrap();
            let record: RecordedEdit = serde_json::from_str(&stored).unwrap();
            let found = record.find(edit.after.clone());
            prop_assert!(matches!(found, Found::Edited(back) if back.after == edit.before));
            prop_assert!(matches!(record.find(edit.before), Found::Untouched));
            prop_assert!(matches!(record.find(Some(Bytes::Text("c".into()))), Found::Other));
        }
    }
}
