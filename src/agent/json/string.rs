//! Decodes strings, and never fails to. Claude Code cuts long text even in the middle of a
//! surrogate pair, and a publisher's redaction may leave an escape that JSON does not have.

use std::borrow::Cow;

use crate::text::lanes::{LANES, places_of};

/// As `String::from_utf8_lossy`, which is many times slower on valid text.
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// The text of what stands between a string's quotes.
pub fn decode(escaped: &[u8]) -> Cow<'_, str> {
    if memchr::memchr(b'\\', escaped).is_none() {
        return lossy(escaped);
    }
    let mut decoder = Decoder {
        escaped,
        decoded: vec![0; escaped.len()],
        read: 0,
        written: 0,
    };
    // Source code has an escape every few dozen bytes, too often for a search for each.
    let (strides, rest) = escaped.as_chunks();
    for (number, stride) in strides.iter().enumerate() {
        let mut places = backslashes(stride);
        while places != 0 {
            decoder.take_escape(number * STRIDE + places.trailing_zeros() as usize);
            places &= places - 1;
        }
    }
    for at in memchr::memchr_iter(b'\\', rest) {
        decoder.take_escape(strides.len() * STRIDE + at);
    }
    decoder.copy_up_to(escaped.len());
    decoder.decoded.truncate(decoder.written);
    String::from_utf8(decoder.decoded)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
        .into()
}

struct Decoder<'a> {
    escaped: &'a [u8],
    decoded: Vec<u8>,
    read: usize,
    written: usize,
}

#[expect(clippy::inline_always, reason = "its places then stay in registers")]
impl Decoder<'_> {
    #[inline(always)]
    fn copy_up_to(&mut self, end: usize) {
        let (rest, room) = (
            &self.escaped[self.read..],
            &mut self.decoded[self.written..],
        );
        let length = end - self.read;
        // A copy of a fixed size takes no call, and what is too much is written over later.
        match (rest.first_chunk::<{ 2 * STRIDE }>(), room.first_chunk_mut()) {
            (Some(from), Some(to)) if length <= from.len() => *to = *from,
            _ => room[..length].copy_from_slice(&rest[..length]),
        }
        (self.read, self.written) = (end, self.written + length);
    }

    #[inline(always)]
    fn take_escape(&mut self, at: usize) {
        if at < self.read {
            return;
        }
        self.copy_up_to(at);
        let (rest, room) = (&self.escaped[at..], &mut self.decoded[self.written..]);
        let (read, written) = if let Some(byte) = rest.get(1).and_then(|mark| by_mark(*mark)) {
            room[0] = byte;
            (2, 1)
        } else {
            let (character, read) = by_number(rest).unwrap_or(('\\', 1));
            (read, character.encode_utf8(room).len())
        };
        (self.read, self.written) = (at + read, self.written + written);
    }
}

const STRIDE: usize = 4 * LANES;

fn backslashes(stride: &[u8; STRIDE]) -> u64 {
    let blocks = stride.as_chunks().0.iter().rev();
    blocks.fold(0, |all, block| {
        all << LANES | u64::from(places_of(b'\\', block))
    })
}

/// What a backslash and one more byte stand for.
fn by_mark(mark: u8) -> Option<u8> {
    const BYTES: [u8; 256] = {
        let (marks, meant) = (*b"ntrbf\"\\/", *b"\n\t\r\x08\x0c\"\\/");
        let (mut bytes, mut at) = ([0; 256], 0);
        while at < marks.len() {
            bytes[marks[at] as usize] = meant[at];
            at += 1;
        }
        bytes
    };
    Some(BYTES[usize::from(mark)]).filter(|byte| *byte != 0)
}

/// The character for which a `\u` escape at the start stands, and how many bytes it takes.
#[cold]
fn by_number(bytes: &[u8]) -> Option<(char, usize)> {
    const LENGTH: usize = r"\u0000".len();
    let unit = |at: usize| {
        let digits = bytes.get(at..at + LENGTH)?.strip_prefix(br"\u")?;
        let digits = str::from_utf8(digits)
            .ok()
            .filter(|it| !it.starts_with('+'));
        u16::from_str_radix(digits?, 16).ok()
    };
    let units = [unit(0)?].into_iter().chain(unit(LENGTH));
    Some(match char::decode_utf16(units).next()? {
        Ok(character) => (character, character.len_utf16() * LENGTH),
        Err(_) => (char::REPLACEMENT_CHARACTER, LENGTH),
    })
}
