//! What a code span is, told from its text alone.

use super::tables::{
    BARE_PROGRAMS, CODE_KEYWORDS, EXTENSIONS, FILE_NAMES, METHODS, TOOLS, WORDLIKE_PROGRAMS,
};
use crate::text::listed;
use crate::toolchain::{self, Manager};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Span {
    Command,
    Flag,
    /// `NAME=value`.
    Setting,
    Path,
    Tool,
    /// One plain word, which may be a program, a branch or an identifier.
    Name,
    Code,
}

impl Span {
    pub fn of(text: &str) -> Self {
        let words: Vec<&str> = text.split_whitespace().collect();
        let Some(&first) = words.first() else {
            return Self::Code;
        };
        let is_single = words.len() == 1;
        if is_flag(first) {
            Self::Flag
        } else if is_setting(first) {
            if is_single {
                Self::Setting
            } else {
                Self::Command
            }
        } else if is_single && (first.starts_with("mcp__") || listed(TOOLS, first)) {
            Self::Tool
        } else if is_program(first) && words.get(1) != Some(&"=") || is_script(first, is_single) {
            Self::Command
        } else if is_single && is_path(first) {
            Self::Path
        } else if is_single && is_plain(first) {
            Self::Name
        } else if !is_single && is_plain(first) && looks_like_shell(&words) {
            Self::Command
        } else {
            Self::Code
        }
    }
}

pub fn is_program(word: &str) -> bool {
    listed(BARE_PROGRAMS, word)
        || listed(WORDLIKE_PROGRAMS, word)
        || Manager::run_as(word).is_some()
}

/// Whether a word is known for a program even with no backticks.
pub fn is_bare_program(word: &str) -> bool {
    is_program(word) && !listed(WORDLIKE_PROGRAMS, word)
}

fn is_extension(ending: &str) -> bool {
    toolchain::is_extension(ending) || listed(EXTENSIONS, ending)
}

pub fn is_flag(word: &str) -> bool {
    let name = word.strip_prefix("--").or_else(|| word.strip_prefix('-'));
    name.is_some_and(|name| name.starts_with(|first: char| first.is_ascii_alphabetic()))
}

pub fn is_setting(word: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_uppercase())
            && !name.contains(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
            && !name.contains(char::is_lowercase)
    };
    word.split_once('=').is_some_and(|(name, _)| is_name(name))
}

fn is_plain(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

fn is_script(word: &str, is_single: bool) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    let is_runnable = is_plain(name.trim_end_matches(".sh"));
    let in_bin = word.contains("bin/") || word.starts_with("./");
    (is_runnable && in_bin) || (!is_single && is_path(word))
}

fn looks_like_shell(words: &[&str]) -> bool {
    let is_code =
        |word: &&str| word.contains(['(', '{', ';']) || matches!(*word, "=" | "==" | "!=");
    !listed(CODE_KEYWORDS, words[0])
        && !words[0].contains(char::is_uppercase)
        && !words.iter().any(is_code)
}

pub fn is_path(word: &str) -> bool {
    if word.contains(['(', '=', ';', '"', '\'', '#', '!', ':', '$', '`'])
        || word.starts_with(['@', '<'])
        || word.contains(char::is_numeric) && !word.contains(char::is_alphabetic)
    {
        return false;
    }
    let ending = word.rsplit_once('.').map(|(_, ending)| ending);
    let is_dotfile = word.strip_prefix('.').is_some_and(|name| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && !listed(METHODS, name)
            && (!name.contains(char::is_uppercase) || name.contains('_'))
    });
    (word.contains('/') && !word.starts_with("//") && word.len() > 1)
        || (word.starts_with('*') && word.contains('.'))
        || is_dotfile
        || listed(FILE_NAMES, word)
        || ending.is_some_and(is_extension)
}

/// Whether a path is surely no folder.
pub fn is_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let ending = name.rsplit_once('.').map(|(_, ending)| ending);
    name != "node_modules" && listed(FILE_NAMES, name) || ending.is_some_and(is_extension)
}

/// The glob that a path in prose stands for: `.ts` is every such file, and `dist/` all under it.
pub fn glob(path: &str) -> String {
    let path = path.strip_prefix("./").unwrap_or(path).replace("...", "**");
    let mut path = without_placeholders(&path, "*");
    // In prose `*/gen/` means at any depth.
    if path.starts_with("*/") {
        path.insert(0, '*');
    }
    let is_ending = |name: &str| {
        let last = name.rsplit('.').next().unwrap_or(name);
        let is_compound = [
            "d.",
            "test.",
            "spec.",
            "pb.",
            "g.",
            "gen.",
            "generated.",
            "min.",
        ]
        .iter()
        .any(|start| name.starts_with(start));
        is_extension(last) && (name == last || is_compound)
    };
    if path.strip_prefix('.').is_some_and(is_ending) || path.starts_with("_test.") {
        format!("*{path}")
    } else if path.ends_with('/') {
        format!("{path}**")
    } else {
        path
    }
}

/// The text with each `<placeholder>` replaced.
pub fn without_placeholders(text: &str, replacement: &str) -> String {
    let (mut done, mut rest) = (String::new(), text);
    while let Some((before, (_, after))) = rest
        .split_once('<')
        .and_then(|(before, inside)| Some((before, inside.split_once('>')?)))
    {
        done.extend([before, replacement]);
        rest = after;
    }
    done + rest
}

/// A command as a gate names it: up to its first placeholder, quotation or shell operator.
pub fn command(text: &str) -> String {
    let is_fixed = |word: &&str| {
        !word.starts_with(['<', '[', '{', '"', '\'', '$', '|', '&', '>', '#', '…', '*'])
            && !word.starts_with("...")
            && !word.starts_with("2>")
            && !word.starts_with("path/to")
    };
    let words = text.split_whitespace().skip_while(|word| is_setting(word));
    let words = words.take_while(is_fixed).map(fixed_part);
    words
        .collect::<Vec<_>>()
        .join(" ")
        .trim_end_matches(" --")
        .to_owned()
}

/// A flag or setting without a placeholder for its value.
pub fn fixed_part(word: &str) -> &str {
    let word = word.split_whitespace().next().unwrap_or(word);
    match word.split_once('=') {
        Some((name, value)) if value.is_empty() || value.starts_with(['<', '.', '…']) => name,
        _ => word,
    }
}
