//! A line that gives one setting a number, such as a line length or a runtime's version.

use std::collections::BTreeSet;

use crate::english::similarity::{self, is_filler, stem};
use crate::english::{Kind, Phrase, Token, tokens};
use crate::text::listed;
use crate::toolchain::LANGUAGES;

/// A longer line says more than one thing.
const MOST_TOKENS: usize = 24;
/// The ways of saying that a number holds, which tell nothing of what it is a number of.
const FRAMING: &str = "always must keep kept use uses using maintain target targets aim set stay \
    limit limited max maximum under below within most up no not never exceed exceeds longer more \
    less fewer shorter per each every all project repo repository code version require requires \
    required wrap hard long wide default";
const LOWER_BOUNDS: &str = "least minimum min above over";
const RUNTIMES: &str = "node python go java ruby php rust";
/// Stems that measure something and name nothing, as do those of `SETTINGS`.
const UNITS: &str = "second minut hour ms s time kb mb gb length line timeout port retri";
/// Each is a whole setting by itself.
const SETTINGS: &str = "indent coverag";
const SYNONYMS: [(&str, &str); 4] = [
    (
        "length",
        "character characters char chars column columns cols width",
    ),
    ("indent", "indentation indented space spaces"),
    ("node", "nodejs node.js"),
    ("subject", "title summary"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quantity {
    /// What the number is a number of: the same for two lines about one setting.
    pub setting: BTreeSet<String>,
    pub value: String,
}

impl Quantity {
    /// `context` is the line's heading and lead-in, which may name the language that it is for.
    pub fn of(line: &str, context: &str) -> Option<Self> {
        let tokens = tokens(line);
        if tokens.len() > MOST_TOKENS || tokens.has("+|→|>|e.g|for example") {
            return None;
        }
        let mut numbers = tokens.iter().filter_map(number);
        let ((value, unit), None) = (numbers.next()?, numbers.next()) else {
            return None;
        };
        let others = tokens
            .iter()
            .filter(|it| !it.is_mark() && number(it).is_none());
        let words: Vec<&str> = others.map(|it| &*it.text).chain([unit]).collect();
        let mut setting: BTreeSet<_> = words.iter().copied().filter_map(meaning).collect();
        if setting.contains("coverag") {
            setting.retain(|word| !listed("test least", word));
        } else if setting.contains("subject") {
            setting.retain(|word| !listed("line messag", word));
        }

        let is_whole = |table| setting.len() == 1 && setting.iter().any(|it| listed(table, it));
        let is_measured = setting
            .iter()
            .any(|it| listed(UNITS, it) || listed(SETTINGS, it));
        let is_named = setting.iter().any(|it| !listed(UNITS, it))
            || (setting.contains("line") && setting.contains("length"));
        if !(is_whole(RUNTIMES) || (is_measured && is_named)) {
            return None;
        }
        let is_language = |word: &String| {
            LANGUAGES
                .iter()
                .any(|it| it.words.split('|').any(|name| name == word))
        };
        setting.extend(
            similarity::words(context)
                .iter()
                .filter(|it| is_language(it))
                .map(|it| stem(it)),
        );
        let value = value.to_owned();
        Some(Self { setting, value })
    }

    /// Version 20.11 is also version 20.
    pub fn differs_from(&self, other: &Self) -> bool {
        let mut parts = self.value.split('.').zip(other.value.split('.'));
        parts.any(|(ours, theirs)| ours != theirs)
    }
}

/// The number in `88`, `3.12`, `80%` or `4-space`, and what is joined to it.
fn number<'a>(token: &'a Token<'_>) -> Option<(&'a str, &'a str)> {
    let text = token.text.strip_prefix('v').unwrap_or(&token.text);
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let value = &text[..text.len() - unit.len()];
    (token.kind != Kind::Quote && value.starts_with(|c: char| c.is_ascii_digit())).then(|| {
        (
            value.trim_end_matches('.'),
            unit.trim_start_matches(['-', '%']),
        )
    })
}

fn meaning(word: &str) -> Option<String> {
    if word.is_empty() || is_filler(word) || listed(FRAMING, word) {
        return None;
    }
    let synonym = SYNONYMS.iter().find(|(_, others)| listed(others, word));
    Some(match synonym {
        Some((meant, _)) => (*meant).to_owned(),
        None if listed(LOWER_BOUNDS, word) => "least".to_owned(),
        None => stem(word),
    })
}
