//! The index file: one for each project, and one for all of them together.
//!
//! ```text
//! preamble   the version, the head's size and the head's checksum
//! head       for each segment: its source, its entries and the size of its texts
//! texts      of one segment after another
//! ```
//!
//! A search reads the head, and the texts of its best hits. Every byte is under a checksum, and a
//! file that fails one counts as no file.

use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::memory::Memory;
use super::segment::{Bytes, IndexEntry, Segment, SegmentSource, Texts};
use crate::change::{Durability, create_private_folder, replace_file};
use crate::features::learn::digest;
use crate::project::Env;
use crate::text::{FileName, stable_hash};

/// Goes up with any change to the layout, or to how terms are made.
const LAYOUT: u32 = 1;
const PREAMBLE_SIZE: u64 = 24;

#[derive(Debug, Default)]
pub struct Index {
    pub segments: Vec<Segment>,
    /// Kept open, so that the texts are this head's even after another process replaces the file.
    file: Option<File>,
    texts_start: u64,
}

/// Where the index of a project is kept, or with `None` that of all projects.
pub fn path(env: &Env, root: Option<&Path>) -> Option<PathBuf> {
    let name = root.map_or_else(|| "all".to_owned(), FileName::key);
    Some((env.state_dir.as_ref()?).join(format!("recall/{name}.index")))
}

impl Index {
    pub fn open(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        let preamble = read_part(&file, 0, PREAMBLE_SIZE)?;
        let mut preamble = Bytes(&preamble);
        let (maker, size, sum) = (preamble.number()?, preamble.number()?, preamble.number()?);
        let head = read_part(&file, PREAMBLE_SIZE, size)?;
        if maker != version() || sum != checksum(&head) {
            return None;
        }
        let (mut head, mut segments, mut offset) = (Bytes(&head), Vec::new(), 0_u64);
        while !head.0.is_empty() {
            let (start, end) = (offset, offset.checked_add(head.number()?)?);
            offset = end;
            segments.push(Segment {
                source: SegmentSource {
                    size: head.number()?,
                    stamp: head.number()?,
                    name: head.text()?,
                },
                folder: head.text()?,
                entries: head.counted(1)?.to_vec(),
                texts: Texts::Filed(start..end),
            });
        }
        let texts_start = PREAMBLE_SIZE + size;
        (file.metadata().ok()?.len() == texts_start.checked_add(offset)?).then_some(Self {
            segments,
            file: Some(file),
            texts_start,
        })
    }

    /// `None` if it could not be written, which costs the next search its time.
    pub fn save(&self, path: &Path) -> Option<()> {
        let mut filed = Vec::new();
        if let Some(mut file) = self.file.as_ref() {
            file.seek(SeekFrom::Start(self.texts_start)).ok()?;
            file.read_to_end(&mut filed).ok()?;
        }
        let (mut head, mut all_texts) = (Vec::new(), Vec::new());
        for segment in &self.segments {
            let texts = match &segment.texts {
                Texts::Fresh(texts) => texts,
                Texts::Filed(place) => part(&filed, place.start, place.end - place.start)?,
            };
            let SegmentSource { name, size, stamp } = &segment.source;
            head.extend(
                [texts.len() as u64, *size, *stamp]
                    .map(u64::to_le_bytes)
                    .as_flattened(),
            );
            for bytes in [name.as_bytes(), segment.folder.as_bytes(), &segment.entries] {
                head.extend((bytes.len() as u64).to_le_bytes());
                head.extend(bytes);
            }
            all_texts.push(texts);
        }
        let preamble = [version(), head.len() as u64, checksum(&head)];
        let preamble = preamble.map(u64::to_le_bytes);
        let parts = [vec![preamble.as_flattened(), &head], all_texts].concat();
        create_private_folder(path.parent()?).ok()?;
        replace_file(path, &parts.concat(), Durability::Cached).ok()
    }

    /// `None` if the file is corrupt there.
    pub fn memory(&self, segment: &Segment, entry: &IndexEntry) -> Option<Memory> {
        let text = match &segment.texts {
            Texts::Fresh(texts) => part(texts, entry.text_start, entry.text_size)?.to_vec(),
            Texts::Filed(place) => {
                let start = self.texts_start + place.start + entry.text_start;
                read_part(self.file.as_ref()?, start, entry.text_size)?
            }
        };
        (stable_hash(&text) == entry.text_hash).then(|| serde_json::from_slice(&text).ok())?
    }
}

/// Another release may find other memories in the same transcript, or mask more of them.
fn version() -> u64 {
    stable_hash(format!("{LAYOUT} {}", digest::VERSION))
}

/// Several times quicker than `stable_hash`. A build that sums otherwise makes the index anew.
fn checksum(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

fn part(bytes: &[u8], start: u64, size: u64) -> Option<&[u8]> {
    let rest = bytes.get(usize::try_from(start).ok()?..)?;
    rest.get(..usize::try_from(size).ok()?)
}

fn read_part(mut file: &File, start: u64, size: u64) -> Option<Vec<u8>> {
    // A corrupt size must not be allocated.
    if start.checked_add(size)? > file.metadata().ok()?.len() {
        return None;
    }
    let mut bytes = vec![0; usize::try_from(size).ok()?];
    file.seek(SeekFrom::Start(start)).ok()?;
    file.read_exact(&mut bytes).ok().map(|()| bytes)
}
