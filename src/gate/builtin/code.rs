//! Just enough reading of source text, in any language, to tell code from comments and strings.

use std::path::Path;

use crate::evidence::paths::extension;
use crate::toolchain::Comment;

/// Extensions of languages in which a lone `'` is no quote.
const LONE_APOSTROPHES: &[&str] = &["rs", "ml", "hs", "clj", "scala", "swift"];

/// One line, cut into its parts.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct CodeLine<'a> {
    pub text: &'a str,
    /// The line with no comment and with its strings emptied, trimmed.
    pub code: String,
    pub comment: String,
}

pub fn lines<'a>(text: &'a str, path: &Path) -> Vec<CodeLine<'a>> {
    let mut reader = Reader {
        hash_comments: Comment::of(extension(path)) == Comment::Hash,
        apostrophes: !LONE_APOSTROPHES.contains(&extension(path)),
        open: None,
    };
    text.lines().map(|line| reader.line(line)).collect()
}

struct Reader {
    hash_comments: bool,
    apostrophes: bool,
    /// The mark that will close the string or comment that is being read.
    open: Option<&'static str>,
}

impl Reader {
    fn line<'a>(&mut self, text: &'a str) -> CodeLine<'a> {
        let (mut code, mut comment) = (String::new(), String::new());
        let mut rest = text;
        while !rest.is_empty() {
            // Text in which nothing opens or closes is taken in one piece.
            let is_mark = |byte| matches!(byte, b'"' | b'\'' | b'`' | b'/' | b'*' | b'#' | b'\\');
            let plain = rest.bytes().position(is_mark).unwrap_or(rest.len());
            let mut length = plain.max(1);
            match self.open {
                Some(close) if rest.starts_with(close) => {
                    code.push_str(if close == "*/" { "" } else { "\"" });
                    (self.open, length) = (None, close.len());
                }
                Some("*/") => comment.push_str(&rest[..length]),
                Some(_) if rest.starts_with('\\') => length = rest.ceil_char_boundary(2),
                Some(_) => {}
                None if self.opens_line_comment(rest) => {
                    comment.push_str(rest);
                    break;
                }
                None => match self.opening(rest) {
                    Some(close) => {
                        code.push_str(if close == "*/" { "" } else { "\"" });
                        (self.open, length) = (Some(close), close.len());
                    }
                    None => code.push_str(&rest[..length]),
                },
            }
            rest = &rest[length..];
        }
        // A quote that is still open was more likely part of a regex or of markup.
        self.open = self.open.filter(|close| !matches!(*close, "\"" | "'"));
        let code = code.trim().to_owned();
        CodeLine {
            text,
            code,
            comment,
        }
    }

    fn opens_line_comment(&self, rest: &str) -> bool {
        rest.starts_with(if self.hash_comments { "#" } else { "//" })
    }

    fn opening(&self, rest: &str) -> Option<&'static str> {
        Some(match rest.as_bytes() {
            [b'/', b'*', ..] if !self.hash_comments => "*/",
            [b'"', b'"', b'"', ..] => "\"\"\"",
            [b'\'', b'\'', b'\'', ..] if self.apostrophes => "'''",
            [b'"', ..] => "\"",
            [b'\'', ..] if self.apostrophes => "'",
            [b'`', ..] if !self.hash_comments => "`",
            _ => return None,
        })
    }
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn names(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_name_character(c))
        .filter(|name| !name.is_empty())
}

/// How often some markers, separated by commas, stand in the code. One that begins with a letter
/// must begin a name that is no method's, `^` ties it to the start of the line, and a closing `$`
/// to the end of a name.
pub fn count_markers(code: &str, markers: &str) -> usize {
    let each = markers.as_bytes().split(|byte| *byte == b',');
    each.map(|marker| count_marker(code, marker)).sum()
}

pub fn has_marker(code: &str, markers: &str) -> bool {
    count_markers(code, markers) > 0
}

/// Markers are ASCII, and a line is too short to repay setting up a search for each.
fn count_marker(code: &str, marker: &[u8]) -> usize {
    let (at_start, marker) = marker
        .strip_prefix(b"^")
        .map_or((false, marker), |it| (true, it));
    let (whole, marker) = marker
        .strip_suffix(b"$")
        .map_or((false, marker), |it| (true, it));
    let Some(&first) = marker.first() else {
        return 0;
    };
    let is_at = |at: &usize| {
        let continues_name = || code[..*at].ends_with(|c| is_name_character(c) || c == '.');
        code.as_bytes()[*at..].starts_with(marker)
            && !(is_name_character(first.into()) && continues_name())
            && !(whole && code[at + marker.len()..].starts_with(is_name_character))
    };
    if at_start {
        return usize::from(is_at(&0));
    }
    let places = memchr::memchr_iter(first, code.as_bytes());
    places.filter(is_at).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code_of(text: &str, file: &str) -> Vec<String> {
        lines(text, Path::new(file))
            .into_iter()
            .map(|line| line.code)
            .collect()
    }

    #[test]
    fn comments_and_strings_are_not_code() {
        let script = "a('it.skip(\\'') // b\n/* c\n d */ e(`\nf`)";
        assert_eq!(code_of(script, "a.ts"), ["a(\"\")", "", "e(\"", "\")"]);
        assert_eq!(
            code_of("'''\nassert a\n'''\nb // 2 # c", "a.py"),
            ["\"", "", "\"", "b // 2"]
        );
        assert_eq!(
            code_of("#[test] fn a(b: &'a str)", "a.rs"),
            ["#[test] fn a(b: &'a str)"]
        );
    }

    #[test]
    fn a_marker_is_a_whole_name() {
        let counts = ["it(", "^it(", "debugger$", ".skip("]
            .map(|marker| count_markers("split(a); it(b); x.it(c); debuggers; it.skip(", marker));
        assert_eq!(counts, [1, 0, 0, 1]);
    }
}
