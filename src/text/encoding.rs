//! Reads text as editors save it, and writes it back the same way.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16 {
        big_endian: bool,
    },
    /// Some bytes were read as U+FFFD, as Claude Code reads them, so it cannot be written back.
    Invalid,
}

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[error("it is not text: it holds NUL bytes")]
pub struct NotText;

/// The text, less its byte order mark and with its line endings as they are.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding), NotText> {
    let (text, read_as, is_invalid) = UTF_8.decode(bytes);
    let encoding = match read_as {
        _ if text.contains('\0') => return Err(NotText),
        _ if is_invalid => Encoding::Invalid,
        _ if read_as != UTF_8 => Encoding::Utf16 {
            big_endian: read_as == UTF_16BE,
        },
        _ if text.len() < bytes.len() => Encoding::Utf8Bom,
        _ => Encoding::Utf8,
    };
    Ok((text.into_owned(), encoding))
}

impl Encoding {
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let marked = || ["\u{feff}", text].concat();
        match self {
            Self::Utf8 => Some(text.into()),
            Self::Utf8Bom => Some(marked().into()),
            Self::Utf16 { big_endian } => {
                let bytes = if big_endian {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                };
                Some(marked().encode_utf16().flat_map(bytes).collect())
            }
            Self::Invalid => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Newline {
    Lf,
    CrLf,
    Cr,
}

impl Newline {
    /// The ending of the text's first line.
    pub fn of(text: &str) -> Self {
        match text.find(['\n', '\r']).map(|at| &text[at..]) {
            Some(end) if end.starts_with("\r\n") => Self::CrLf,
            Some(end) if end.starts_with('\r') => Self::Cr,
            _ => Self::Lf,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Lf => "\n",
            Self::CrLf => "\r\n",
            Self::Cr => "\r",
        }
    }

    /// The text with every line ended this way.
    pub fn apply(self, text: &str) -> Cow<'_, str> {
        if self == Self::Lf && !text.contains('\r') {
            return text.into();
        }
        text.replace("\r\n", "\n")
            .replace('\r', "\n")
            .replace('\n', self.as_str())
            .into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marked_encoding_reads_the_same_and_writes_back_its_bytes() {
        let text = "### PRJ-01 · “Café”\r\n";
        let [little, big] = [false, true].map(|big_endian| Encoding::Utf16 { big_endian });
        for encoding in [Encoding::Utf8, Encoding::Utf8Bom, little, big] {
            let bytes = encoding.encode(text).unwrap();
            assert_eq!(decode(&bytes), Ok((text.to_owned(), encoding)));
        }
    }

    #[test]
    fn invalid_bytes_are_replaced_and_what_is_not_text_is_refused() {
        assert_eq!(
            decode(b"Caf\xe9"),
            Ok(("Caf\u{fffd}".to_owned(), Encoding::Invalid))
        );
        assert_eq!(decode(b"\x89PNG\0\0"), Err(NotText));
    }

    #[test]
    fn line_endings_follow_the_first_line() {
        assert_eq!(Newline::of("a\r\nb\n").apply("x\ny\r\n"), "x\r\ny\r\n");
    }
}
