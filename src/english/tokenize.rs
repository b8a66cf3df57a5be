//! Text to tokens. Markdown's emphasis and the targets of its links leave none.

use std::borrow::Cow;
use std::ops::Range;

use super::contraction::expansion;
use super::sentence::is_abbreviated;
use super::token::{Kind, Token};
use crate::text::listed;

/// A closing mark is looked for within so many bytes, which keeps the work linear.
const LONGEST_ENCLOSED: usize = 4096;
/// What may stand before a word's first letter, as in `--force` and `**/*.rs`, and how much of it.
const LEADS: &[u8] = b"-./~@$#<*+\\{";
const LONGEST_LEAD: usize = 6;
/// `src/api` is a path, where `lint/test` is a choice.
const FOLDERS: &str = "src lib app docs test tests packages db config scripts";

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut push = |kind, text, length| {
            let (text, range) = (Cow::Borrowed(text), at..at + length);
            tokens.push(Token { kind, text, range });
            length
        };
        at += if first == ' ' {
            1
        } else if let Some((kind, inside, length)) = enclosed(rest) {
            let possessive = ["'s", "’s"]
                .iter()
                .find(|it| rest[length..].starts_with(**it));
            push(kind, inside, length + possessive.map_or(0, |it| it.len()))
        } else if let Some(length) = word_length(rest) {
            push_word(&mut tokens, text, at..at + length);
            let is_short = rest[length..].starts_with('.') && is_abbreviated(text, at + length);
            length + usize::from(is_short)
        } else {
            match mark(rest, first) {
                (Some(mark), length) => push(Kind::Mark, mark, length),
                (None, length) => length,
            }
        };
    }
    tokens
}

/// The code span or quotation that opens the text and closes on its line: its kind, what it holds,
/// and its whole length.
pub(super) fn enclosed(text: &str) -> Option<(Kind, &str, usize)> {
    let first = text.chars().next()?;
    if !matches!(first, '`' | '"' | '“' | '\'' | '‘') {
        return None;
    }
    let text = &text[..text.floor_char_boundary(LONGEST_ENCLOSED)];
    if first == '`' {
        let (fence, rest) = text.split_at(text.len() - text.trim_start_matches('`').len());
        let inside = &rest[..rest.find(fence)?];
        let length = inside.len() + 2 * fence.len();
        return (!inside.contains('\n')).then(|| (Kind::Code, inside.trim(), length));
    }
    let (rest, is_double) = (&text[first.len_utf8()..], matches!(first, '"' | '“'));
    if !is_double && rest.starts_with(char::is_whitespace) {
        return None;
    }
    let closes = |&(at, letter): &(usize, char)| match letter {
        '"' | '”' => is_double,
        '\'' | '’' => {
            !is_double && !rest[at + letter.len_utf8()..].starts_with(char::is_alphanumeric)
        }
        _ => false,
    };
    let mut line = rest.char_indices().take_while(|(_, it)| *it != '\n');
    let (end, last) = line.find(closes)?;
    let length = first.len_utf8() + end + last.len_utf8();
    Some((Kind::Quote, &rest[..end], length))
}

/// An accent that is saved apart from its letter belongs to the word.
pub(super) fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '\u{300}'..='\u{36f}')
}

/// A word runs to a space or to punctuation. It keeps a call's `()` and a glob's `{a,b}`.
fn word_length(text: &str) -> Option<usize> {
    let lead = text.bytes().take(LONGEST_LEAD);
    let lead = lead.take_while(|byte| LEADS.contains(byte)).count();
    let is_emphasis = text.starts_with('*') && !text.starts_with("*.") && !text.starts_with("**/");
    if is_emphasis || !text[lead..].starts_with(char::is_alphanumeric) {
        return None;
    }
    let (mut in_braces, mut previous) = (false, ' ');
    let ends = |&(at, letter): &(usize, char)| {
        let before = std::mem::replace(&mut previous, letter);
        if letter.is_ascii_alphanumeric() {
            return false;
        }
        let after = &text[at + letter.len_utf8()..];
        in_braces = letter == '{' || (in_braces && letter != '}');
        let is_in_number =
            before.is_ascii_digit() && after.starts_with(|it: char| it.is_ascii_digit());
        match letter {
            ',' => !in_braces && !is_in_number,
            '(' => !after.starts_with(')'),
            ')' => before != '(',
            '\'' | '’' => !after.starts_with(char::is_alphabetic),
            // An ellipsis or emphasis, unless it is part of a path.
            '.' | '*' => after.starts_with(letter) && before != '/' && !after[1..].starts_with('/'),
            '-' | '=' => after.starts_with('>'),
            '!' | '?' | ';' | '"' | '`' | '[' | ']' | '|' => true,
            _ => !letter.is_ascii_punctuation() && !is_letter(letter),
        }
    };
    let run = &text[..text.char_indices().find(ends).map_or(text.len(), |it| it.0)];
    let is_glob = || run.contains("/*") || run.contains("__*");
    let word = run.trim_end_matches(['.', ':']);
    let word = if word.ends_with(['*', '_']) && !is_glob() {
        word.trim_end_matches(['.', ':', '*', '_'])
    } else {
        word
    };
    (word.len() > lead).then_some(word.len())
}

fn push_word<'a>(tokens: &mut Vec<Token<'a>>, source: &'a str, range: Range<usize>) {
    let word = &source[range.clone()];
    if is_choice(word) {
        let mut at = range.start;
        for choice in word.split('/') {
            tokens.extend((at > range.start).then(|| Token {
                kind: Kind::Mark,
                text: "/".into(),
                range: at - 1..at,
            }));
            push_word(tokens, source, at..at + choice.len());
            at += choice.len() + 1;
        }
        return;
    }
    let token = |text| Token {
        kind: Kind::Word,
        text,
        range: range.clone(),
    };
    let lower = lower(word);
    match expansion(&lower) {
        Some(words) => tokens.extend(words.map(|word| token(word.into()))),
        None => tokens.push(token(lower)),
    }
}

/// In lower case, with straight apostrophes.
pub(super) fn lower(word: &str) -> Cow<'_, str> {
    if !word.is_ascii() {
        word.to_lowercase().replace('’', "'").into()
    } else if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        word.to_ascii_lowercase().into()
    } else {
        word.into()
    }
}

fn is_choice(word: &str) -> bool {
    let is_plain = |choice: &str| {
        choice.contains(char::is_alphabetic)
            && choice.chars().all(|it| is_letter(it) || "+'’".contains(it))
    };
    word.split_once('/')
        .is_some_and(|(first, _)| !listed(FOLDERS, first) && word.split('/').all(is_plain))
}

/// The mark that opens the text, if it is one that is kept, and its length.
fn mark(text: &str, first: char) -> (Option<&str>, usize) {
    let (own, after) = text.split_at(first.len_utf8());
    let repeated = || text.len() - text.trim_start_matches(first).len();
    match first {
        '-' | '=' if after.starts_with('>') => (Some("→"), 2),
        '-' | '–' | '—' => (Some("-"), repeated()),
        '.' | '!' | '?' | '&' | '=' | '#' | '`' => (Some(own), repeated()),
        ']' if after.starts_with('(') => {
            let end = text
                .bytes()
                .take(LONGEST_ENCLOSED)
                .position(|it| it == b')');
            (Some(own), end.map_or(1, |end| end + 1))
        }
        '\n' => (Some(own), 1),
        // The last two only say how a symbol is drawn.
        '*' | '_' | '\u{fe0e}' | '\u{fe0f}' => (None, own.len()),
        _ => (Some(own).filter(|_| !first.is_whitespace()), own.len()),
    }
}
