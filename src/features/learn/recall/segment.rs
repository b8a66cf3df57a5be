//! The part of the index that comes from one transcript, card, case or note.

use std::ops::Range;

use super::memory::{Kind, Memory};
use super::terms::Term;
use crate::text::stable_hash;

#[derive(Debug, Default)]
pub struct Segment {
    /// What it was made from.
    pub source: SegmentSource,
    /// The folder that a session began in. Empty for all else.
    pub folder: String,
    /// One [`IndexEntry`] after another.
    pub entries: Vec<u8>,
    pub texts: Texts,
}

/// A segment is good for as long as all of this stays the same.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SegmentSource {
    pub name: String,
    pub size: u64,
    /// A time of change, or a hash of the contents.
    pub stamp: u64,
}

/// The memories themselves, as JSON. Only those of the best hits are ever read.
#[derive(Debug)]
pub enum Texts {
    Fresh(Vec<u8>),
    /// Counted from the end of the index file's head.
    Filed(Range<u64>),
}

impl Default for Texts {
    fn default() -> Self {
        Self::Fresh(Vec::new())
    }
}

/// What ranking needs of a memory.
#[derive(Debug, Clone, Copy)]
pub struct IndexEntry<'a> {
    pub kind: Kind,
    /// In milliseconds.
    pub time: u64,
    pub key: u64,
    pub topic: u64,
    /// The sum of its frequencies.
    pub length: u64,
    /// Its place in the segment's texts.
    pub text_start: u64,
    pub text_size: u64,
    pub text_hash: u64,
    postings: &'a [[u8; 5]],
}

impl Segment {
    pub fn new(source: SegmentSource, folder: String, memories: Vec<Memory>) -> Self {
        let (mut entries, mut texts) = (Vec::new(), Vec::new());
        for memory in memories.into_iter().map(Memory::masked) {
            let Ok(text) = serde_json::to_vec(&memory) else {
                continue;
            };
            let frequencies = memory.frequencies();
            let time = memory.time.map(jiff::Timestamp::as_millisecond);
            let numbers = [
                memory.kind as u64,
                time.and_then(|it| it.try_into().ok()).unwrap_or(0),
                memory.key,
                memory.topic(),
                frequencies.values().copied().map(u64::from).sum(),
                texts.len() as u64,
                text.len() as u64,
                stable_hash(&text),
                frequencies.len() as u64,
            ];
            entries.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
            for (Term(term), frequency) in frequencies {
                entries.extend(term.to_le_bytes().into_iter().chain([frequency]));
            }
            texts.extend(text);
        }
        Self {
            source,
            folder,
            entries,
            texts: Texts::Fresh(texts),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = IndexEntry<'_>> {
        let mut bytes = Bytes(&self.entries);
        std::iter::from_fn(move || {
            Some(IndexEntry {
                kind: *Kind::ALL.get(usize::try_from(bytes.number()?).ok()?)?,
                time: bytes.number()?,
                key: bytes.number()?,
                topic: bytes.number()?,
                length: bytes.number()?,
                text_start: bytes.number()?,
                text_size: bytes.number()?,
                text_hash: bytes.number()?,
                postings: bytes.counted(5)?.as_chunks().0,
            })
        })
    }
}

impl IndexEntry<'_> {
    /// Each of its terms, with its weighted frequency.
    pub fn postings(&self) -> impl Iterator<Item = (Term, u8)> {
        let postings = self.postings.iter();
        postings.map(|&[a, b, c, d, frequency]| (Term(u32::from_le_bytes([a, b, c, d])), frequency))
    }
}

/// Bytes that are read from the front.
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn number(&mut self) -> Option<u64> {
        let (number, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(u64::from_le_bytes(*number))
    }

    /// A count, and then so many items of this size.
    pub fn counted(&mut self, size: usize) -> Option<&'a [u8]> {
        let count = usize::try_from(self.number()?).ok()?;
        self.0.split_off(..count.checked_mul(size)?)
    }

    pub fn text(&mut self) -> Option<String> {
        Some(str::from_utf8(self.counted(1)?).ok()?.to_owned())
    }
}
