//! Small pieces of English, and names made from it.

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const LONGEST_SLUG: usize = 48;

/// `1 card`, `2 cards`, `3 fixes`, `4 entries`.
pub fn count(number: usize, noun: &str) -> String {
    let after_consonant = |stem: &&str| !stem.ends_with(['a', 'e', 'o', 'u']);
    match noun.strip_suffix('y').filter(after_consonant) {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => {
            format!("{number} {noun}es")
        }
        None => format!("{number} {noun}s"),
    }
}

/// `a, b and c`, with the given word before the last item.
pub fn list(items: impl IntoIterator<Item = impl ToString>, last_word: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {last_word} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Such as `3 kept`, for each number that is not 0.
pub fn tallies(numbers: impl IntoIterator<Item = (usize, impl fmt::Display)>) -> Vec<String> {
    let some = numbers.into_iter().filter(|(number, _)| *number > 0);
    some.map(|(number, word)| format!("{number} {word}"))
        .collect()
}

/// A variant's name, as the JSON has it.
pub fn name_of(variant: impl Serialize) -> String {
    fmt::from_fn(|f| variant.serialize(f)).to_string()
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// The text with a byte for each `%XX`, as in a URL.
pub fn percent_decoded(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match (piece.get(..2)).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([&[byte], &piece.as_bytes()[2..]].concat()),
            None => bytes.extend([b"%", piece.as_bytes()].concat()),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The words with a full stop, unless they have an end already.
pub fn end_sentence(words: &str) -> String {
    let words = words.trim().trim_end_matches([':', ';', ',']);
    let stop = if words.ends_with(['.', '!', '?', '…', '。']) {
        ""
    } else {
        "."
    };
    format!("{words}{stop}")
}

/// The text cut to so many terminal columns, ending in `…` if anything was cut.
pub fn clip(text: &str, columns: usize) -> Cow<'_, str> {
    if text.len() <= columns || text.width() <= columns {
        return text.into();
    }
    let mut used = 1;
    let fits = |character: &char| {
        used += character.width().unwrap_or(1);
        used <= columns
    };
    let kept: String = text.chars().take_while(fits).collect();
    format!("{}…", kept.trim_end()).into()
}

/// A file name made of the text's first words: lower case letters, digits and `-`. May be empty.
pub fn slug(text: &str) -> String {
    let lower = text.to_lowercase().replace(['\'', '’'], "");
    let mut slug = String::new();
    for word in lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
    {
        if slug.is_empty() {
            slug.extend(word.chars().take(LONGEST_SLUG));
        } else if slug.len() + word.len() < LONGEST_SLUG {
            slug.extend(["-", word]);
        } else {
            break;
        }
    }
    slug
}

/// The word as it must be typed at a shell.
pub fn shell_quote(word: &str) -> Cow<'_, str> {
    let bare = |c: char| c.is_alphanumeric() || "_-./:=@%+,".contains(c);
    if !word.is_empty() && word.chars().all(bare) {
        word.into()
    } else if word.contains('\'') && !word.contains(['"', '$', '`', '\\', '!']) {
        format!("\"{word}\"").into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

/// `--NAME VALUE` for each value, as they must be typed.
pub fn flags(name: &str, values: impl IntoIterator<Item = impl ToString>) -> String {
    let flag = |value: String| format!("--{name} {}", shell_quote(&value));
    let flags: Vec<_> = values.into_iter().map(|it| flag(it.to_string())).collect();
    flags.join(" ")
}

/// `; did you mean X?`, with `quote` on each side of a near spelling, or else nothing.
pub fn hint<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>, quote: &str) -> String {
    let hint = nearest(typed, known).map(|near| format!("; did you mean {quote}{near}{quote}?"));
    hint.unwrap_or_default()
}

/// The known word that a mistyped one was most likely meant to be.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let allowed = (typed.chars().count() / 3).clamp(1, 3);
    known
        .into_iter()
        .map(|word| {
            (
                strsim::damerau_levenshtein(&typed, &word.to_lowercase()),
                word,
            )
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, word)| word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_lists_read_as_english() {
        let counts =
            [(1, "card"), (0, "fix"), (2, "entry"), (2, "day")].map(|(n, noun)| count(n, noun));
        assert_eq!(list(counts, "and"), "1 card, 0 fixes, 2 entries and 2 days");
    }

    #[test]
    fn clip_counts_columns() {
        assert_eq!(
            [clip("héllo", 5), clip("hello you", 7), clip("日本語", 4)],
            ["héllo", "hello…", "日…"]
        );
    }

    #[test]
    fn a_slug_cannot_leave_its_folder() {
        assert_eq!(slug("../../Don't touch /etc"), "dont-touch-etc");
    }

    #[test]
    fn quoting_leaves_nothing_for_the_shell_to_expand() {
        let quoted = ["a/b.rs", "src/**", "don't", "it's $x"].map(shell_quote);
        assert_eq!(quoted, ["a/b.rs", "'src/**'", "\"don't\"", r"'it'\''s $x'"]);
    }

    #[test]
    fn only_a_near_spelling_is_suggested() {
        assert_eq!(nearest("comit", ["commit", "create"]), Some("commit"));
        assert_eq!(nearest("push", ["commit", "create"]), None);
    }
}
