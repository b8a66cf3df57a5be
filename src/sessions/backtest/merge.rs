//! A session's records and its subagents', in the order in which they happened.

use std::io;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use crate::agent::TranscriptRecord;
use crate::agent::transcript::{Reader, Subagents};

/// One transcript, with its next record at hand.
struct Stream {
    file: Arc<Path>,
    reader: Reader,
    next: Option<TranscriptRecord>,
}

impl Stream {
    fn open(file: Arc<Path>) -> io::Result<Self> {
        let mut reader = Reader::open(&file)?.reading_ahead();
        let next = reader.next();
        Ok(Self { file, reader, next })
    }

    fn time(&self) -> Option<Timestamp> {
        self.next.as_ref()?.place.time
    }
}

pub struct Merged {
    open: Vec<Stream>,
    /// Subagents that have not begun, the next one last. They hold no file open.
    waiting: Vec<(Option<Timestamp>, Arc<Path>)>,
    /// Lines that were not understood, in the transcripts that have ended.
    pub skipped: usize,
    pub errors: Vec<(Arc<Path>, String)>,
}

impl Merged {
    pub fn open(main: &Path, subagents: &Subagents) -> io::Result<Self> {
        let begun = |file: Arc<Path>| {
            let first = Reader::open(&file).ok().and_then(|mut it| it.next());
            (first.and_then(|record| record.place.time), file)
        };
        let mut waiting: Vec<_> = subagents
            .of(main)
            .into_iter()
            .map(Arc::from)
            .map(begun)
            .collect();
        waiting.sort_by(|a, b| b.cmp(a));
        let open = vec![Stream::open(main.into())?];
        Ok(Self {
            open,
            waiting,
            skipped: 0,
            errors: Vec::new(),
        })
    }

    /// The stream whose record is next. At the same time a subagent goes before its parent.
    fn earliest(&self) -> Option<usize> {
        let live = self
            .open
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, stream)| stream.next.is_some());
        live.min_by_key(|(_, stream)| stream.time())
            .map(|(at, _)| at)
    }

    fn begin_due_subagents(&mut self) {
        loop {
            let now = self.earliest().map(|at| self.open[at].time());
            let Some((_, file)) = self
                .waiting
                .pop_if(|(start, _)| now.is_none_or(|now| *start <= now))
            else {
                return;
            };
            match Stream::open(file.clone()) {
                Ok(stream) => self.open.push(stream),
                Err(error) => self.errors.push((file, error.to_string())),
            }
        }
    }

    fn close_ended(&mut self) {
        for ended in self.open.extract_if(.., |stream| stream.next.is_none()) {
            self.skipped += ended.reader.skipped();
            self.errors.extend(
                ended
                    .reader
                    .error()
                    .map(|error| (ended.file.clone(), error.to_string())),
            );
        }
    }
}

impl Iterator for Merged {
    type Item = (Arc<Path>, TranscriptRecord);

    fn next(&mut self) -> Option<Self::Item> {
        self.begin_due_subagents();
        self.close_ended();
        let at = self.earliest()?;
        let stream = &mut self.open[at];
        let record = std::mem::replace(&mut stream.next, stream.reader.next())?;
        Some((stream.file.clone(), record))
    }
}
