//! Finds where each value of a JSON text lies. What stands inside a string is not checked.

use std::ops::Range;

use super::Field;
use crate::text::lanes::{LANES, lanes_with, places_of};

/// Bounds the index's memory. The longest line seen holds a few thousand.
const MOST_VALUES: usize = 1 << 20;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    #[error("it goes wrong at byte {0}")]
    At(usize),
    #[error("it holds over {MOST_VALUES} values")]
    TooLarge,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    /// Inside its quotes. Empty for an item of a list.
    key: (u32, u32),
    span: (u32, u32),
    /// How many nodes it takes up, its own included.
    size: u32,
}

impl Node {
    #[inline]
    pub fn has_key(&self, key: &str, text: &[u8]) -> bool {
        let own = self.key.0 as usize..self.key.1 as usize;
        own.len() == key.len() && &text[own] == key.as_bytes()
    }

    pub fn key<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        &text[self.key.0 as usize..self.key.1 as usize]
    }

    pub fn span(&self) -> Range<usize> {
        self.span.0 as usize..self.span.1 as usize
    }

    pub fn size(&self) -> usize {
        self.size as usize
    }
}

/// Keeps its room from one text to the next.
#[derive(Debug, Default)]
pub struct Index {
    nodes: Vec<Node>,
    /// The objects and lists that have not been closed: their nodes, and the marks that close them.
    open: Vec<(usize, u8)>,
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "the text's length has been checked"
)]
impl Index {
    /// Reads a text that is one object.
    pub fn object<'a>(&'a mut self, text: &'a [u8]) -> Result<Field<'a>, Malformed> {
        if u32::try_from(text.len()).is_err() {
            return Err(Malformed::TooLarge);
        }
        self.nodes.clear();
        self.open.clear();
        let mut cursor = Cursor { text, at: 0 };
        if cursor.peek() != Some(b'{') {
            return Err(cursor.malformed());
        }
        loop {
            let is_whole = self.begin_value(&mut cursor)?;
            if is_whole && self.end_value(&mut cursor)? {
                let nodes = &self.nodes;
                return Ok(Field { text, nodes });
            }
        }
    }

    /// Takes a value with its key, or else the start of one that holds others. Says which.
    fn begin_value(&mut self, cursor: &mut Cursor) -> Result<bool, Malformed> {
        if self.nodes.len() == MOST_VALUES {
            return Err(Malformed::TooLarge);
        }
        let mut key = (0, 0);
        if let Some((_, b'}')) = self.open.last() {
            cursor.expect(b'"')?;
            let start = cursor.at;
            cursor.pass_string()?;
            key = (start as u32, cursor.at as u32 - 1);
            cursor.expect(b':')?;
        }
        let first = cursor.peek();
        let start = cursor.at;
        let closer = match first {
            Some(b'{') => Some(b'}'),
            Some(b'[') => Some(b']'),
            _ => None,
        };
        if let Some(closer) = closer {
            self.open.push((self.nodes.len(), closer));
            cursor.at += 1;
        } else if first == Some(b'"') {
            cursor.at += 1;
            cursor.pass_string()?;
        } else {
            cursor.pass_literal()?;
        }
        let span = (start as u32, cursor.at as u32);
        self.nodes.push(Node { key, span, size: 1 });
        Ok(closer.is_none() || cursor.peek() == closer)
    }

    /// Closes all that ends here, and goes on to the next value. Says whether the text has ended.
    fn end_value(&mut self, cursor: &mut Cursor) -> Result<bool, Malformed> {
        while let Some(&(at, closer)) = self.open.last() {
            if cursor.peek() == Some(b',') {
                cursor.at += 1;
                return Ok(false);
            }
            cursor.expect(closer)?;
            self.nodes[at].span.1 = cursor.at as u32;
            self.nodes[at].size = (self.nodes.len() - at) as u32;
            self.open.pop();
        }
        match cursor.peek() {
            None => Ok(true),
            Some(_) => Err(cursor.malformed()),
        }
    }
}

struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
}

impl Cursor<'_> {
    fn malformed(&self) -> Malformed {
        Malformed::At(self.at)
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.get(self.at)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    fn expect(&mut self, mark: u8) -> Result<(), Malformed> {
        if self.peek() != Some(mark) {
            return Err(self.malformed());
        }
        self.at += 1;
        Ok(())
    }

    /// Goes from inside a string to just past its closing quote.
    #[inline]
    fn pass_string(&mut self) -> Result<(), Malformed> {
        loop {
            let found = self.at + self.next_quote().ok_or(Malformed::At(self.text.len()))?;
            self.at = found + 1;
            let before = self.text[..found].iter().rev();
            if before.take_while(|byte| **byte == b'\\').count() % 2 == 0 {
                return Ok(());
            }
            self.pass_escaped_quotes();
        }
    }

    /// Passes blocks in which each quote has just one backslash before it. Source code has such
    /// a quote on most lines, too often for a search for each.
    fn pass_escaped_quotes(&mut self) {
        const STRIDE: usize = 4 * LANES;
        while let Some(bytes) = self.text[self.at - 2..].first_chunk::<{ STRIDE + 2 }>() {
            let has = |byte, at: usize| lanes_with(byte, bytes[at..].as_chunks().0[0]);
            let in_doubt = |at| has(b'"', at + 2) & (!has(b'\\', at + 1) | has(b'\\', at));
            if (in_doubt(0) | in_doubt(LANES) | in_doubt(2 * LANES) | in_doubt(3 * LANES)).any() {
                return;
            }
            self.at += STRIDE;
        }
    }

    /// Most strings are keys, names and ids, too short to be worth a call of `memchr`.
    #[inline]
    fn next_quote(&self) -> Option<usize> {
        let rest = &self.text[self.at..];
        let mut passed = 0;
        for block in rest.as_chunks().0.iter().take(4) {
            match places_of(b'"', block) {
                0 => passed += LANES,
                places => return Some(passed + places.trailing_zeros() as usize),
            }
        }
        Some(passed + memchr::memchr(b'"', &rest[passed..])?)
    }

    fn pass_literal(&mut self) -> Result<(), Malformed> {
        let rest = &self.text[self.at..];
        let in_number = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        self.at += match rest {
            [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => 4,
            [b'f', b'a', b'l', b's', b'e', ..] => 5,
            [b'0'..=b'9' | b'-', ..] => rest.iter().take_while(in_number).count(),
            _ => return Err(self.malformed()),
        };
        Ok(())
    }
}
