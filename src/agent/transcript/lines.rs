//! A file's lines, in bounded memory, whatever its encoding.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytes;

const BLOCK: usize = 128 << 10;
/// Many who open a file read only this much, so the buffer starts no larger.
const HEAD: usize = 1024;
/// Thirty times the longest line seen. A longer one is skipped.
pub const LONGEST_LINE: usize = 64 << 20;

pub struct Lines {
    source: Box<dyn Read + Send>,
    buffer: Vec<u8>,
    /// The part of the buffer that has been read and not yet given out.
    start: usize,
    end: usize,
    /// Where the next line starts, in the file as UTF-8.
    pub offset: u64,
    pub longest: usize,
    ending: u8,
}

pub enum Line<'a> {
    Whole(&'a [u8]),
    /// The file's last, with no line ending: Claude Code may still be writing it.
    Open(&'a [u8]),
    TooLong,
}

impl Lines {
    pub fn open(path: &Path, offset: u64) -> io::Result<Self> {
        // Asked before opening, since opening a pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is no regular file"));
        }
        let mut file = File::open(path)?;
        let mut head = Vec::new();
        (&file).take(4).read_to_end(&mut head)?;
        let mark = Encoding::for_bom(&head);
        let source: Box<dyn Read + Send> = if mark.is_some_and(|(it, _)| it != UTF_8) {
            // A redirect in PowerShell saves UTF-16, in which an offset cannot be sought.
            file.rewind()?;
            let mut text = DecodeReaderBytes::new(file);
            io::copy(&mut (&mut text).take(offset), &mut io::sink())?;
            Box::new(text)
        } else {
            file.seek(SeekFrom::Start(offset))?;
            Box::new(file)
        };
        Ok(Self {
            source,
            buffer: vec![0; HEAD],
            start: 0,
            end: 0,
            offset,
            longest: LONGEST_LINE,
            ending: b'\n',
        })
    }

    /// Takes the whole file for one line, since no JSON holds this byte.
    pub fn join_all(&mut self) {
        self.ending = 0;
    }

    /// The first bytes, which stay unread.
    pub fn head(&mut self) -> io::Result<&[u8]> {
        if self.end == 0 {
            self.end = self.source.read(&mut self.buffer[..HEAD])?;
        }
        Ok(&self.buffer[..self.end.min(HEAD)])
    }

    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let (mut searched, mut dropped) = (0, 0);
        loop {
            let unread = &self.buffer[self.start..self.end];
            if let Some(found) = memchr::memchr(self.ending, &unread[searched..]) {
                let line = self.start..self.start + searched + found;
                self.start = line.end + 1;
                self.offset += (dropped + line.len() + 1) as u64;
                return Ok(Some(match dropped {
                    0 => Line::Whole(&self.buffer[line]),
                    _ => Line::TooLong,
                }));
            }
            searched = unread.len();
            if searched > self.longest {
                dropped += std::mem::take(&mut searched);
                self.start = self.end;
            }
            if self.fill()? == 0 {
                let line = std::mem::replace(&mut self.start, self.end)..self.end;
                return Ok(match dropped {
                    0 => (!line.is_empty()).then(|| Line::Open(&self.buffer[line])),
                    _ => Some(Line::TooLong),
                });
            }
        }
    }

    fn fill(&mut self) -> io::Result<usize> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end == self.buffer.len() || self.buffer.len() < BLOCK {
            (self.buffer.try_reserve(BLOCK)).map_err(|_| ErrorKind::OutOfMemory)?;
            self.buffer.resize(self.end + BLOCK, 0);
        }
        let room = self.end..self.buffer.len().min(self.end + BLOCK);
        let read = self.source.read(&mut self.buffer[room])?;
        self.end += read;
        Ok(read)
    }
}
