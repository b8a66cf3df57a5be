//! Regexes for the code and the words that a rule quotes.

use regex::Regex;

use super::span;
use super::tables::{DIALECTS, IDIOMS, TEXT_NOUNS};
use super::token::{Phrase, Token};
use crate::text::listed;

/// Names of styles, which stand for a whole class of identifiers.
const STYLES: &str =
    "camelCase snake_case PascalCase kebab-case SCREAMING_SNAKE_CASE UPPER_CASE UPPER_SNAKE_CASE";
const STAND_INS: &str = "x X y foo bar module xxx";

/// A regex, and the extensions of the language that it belongs to, if that shows.
pub struct Pattern {
    pub regex: String,
    pub extensions: &'static str,
}

impl Pattern {
    /// "Use `now(UTC)`, not `now()`" bans only the call with no argument.
    pub fn spare(&mut self, recommended: &[String]) {
        let is_caught = |regex: Regex| recommended.iter().any(|code| regex.is_match(code));
        if self.regex.ends_with(r"\(") && Regex::new(&self.regex).is_ok_and(is_caught) {
            self.regex.push_str(r"\)");
        }
    }
}

/// `None` for a plain word that would match prose and names as well, unless the files are known.
pub fn code(text: &str, is_placed: bool) -> Option<Pattern> {
    let idiom = IDIOMS
        .iter()
        .find(|(spellings, ..)| spellings.split('|').any(|one| one == text));
    if let Some((_, regex, extensions)) = idiom {
        return Some(Pattern {
            regex: (*regex).to_owned(),
            extensions,
        });
    }
    let is_word = text.chars().all(|letter| letter.is_ascii_lowercase());
    let is_operator = !text.contains(char::is_alphanumeric);
    let is_too_common = listed(
        "if else for as let new this try return null true false",
        text,
    );
    // `X | Y` and `localhost:PORT` show a shape, and are never written so.
    let mut names = text.split(|it: char| !it.is_alphanumeric());
    let is_schema = !is_operator
        && names.all(|name| listed("X Y x y value", name) || name.is_empty())
        || ["NNN", ":PORT", " fn()", "foo("]
            .iter()
            .any(|blank| text.contains(blank));
    // In `format("... WHERE id = %s")` the point lies after the gap.
    let turns_on_a_string = text.contains("\"... ");
    if listed(STYLES, text)
        || is_schema
        || turns_on_a_string
        || is_too_common
        || (is_word && !is_placed)
        || (is_operator && text != "!!")
    {
        return None;
    }
    let opening = text.trim_start_matches("# ").trim_start_matches(['/', ' ']);
    let dialect = DIALECTS
        .iter()
        .find(|(starts, _)| starts.split(' ').any(|start| opening.starts_with(start)));
    let by_syntax = if text.ends_with(" any") { "ts tsx" } else { "" };
    let is_sql = text
        .to_lowercase()
        .split_once(' ')
        .is_some_and(|(first, _)| listed("select drop alter truncate insert", first));
    let regex = literal(text)?;
    Some(Pattern {
        regex: if is_sql {
            format!("(?i:{regex})")
        } else {
            regex
        },
        extensions: dialect.map_or(by_syntax, |(_, extensions)| extensions),
    })
}

/// The text as a regex: whole words, any spacing, and nothing after a gap such as `...`.
pub fn literal(text: &str) -> Option<String> {
    let text = text.replace('…', "...").replace(" ... ", " x ");
    let gap = text.find("...").or_else(|| {
        text.strip_suffix('*')
            .filter(|stem| !stem.ends_with(' '))
            .map(str::len)
    });
    let call = text.ends_with("()").then(|| text.len() - 1);
    let mut fixed = text[..gap.or(call).unwrap_or(text.len())].trim();
    if fixed.contains(' ') {
        fixed = fixed.trim_end_matches([':', ';']);
    }
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let mut regex = String::from(if fixed.starts_with(is_word) {
        r"\b"
    } else {
        ""
    });
    let mut previous: Option<&str> = None;
    for word in fixed.split_whitespace() {
        if let Some(previous) = previous {
            let must_part = previous.ends_with(is_word) && word.starts_with(is_word);
            regex.push_str(if must_part { r"\s+" } else { r"\s*" });
        }
        let stands_in = previous.is_some()
            && (listed(STAND_INS, word) || span::without_placeholders(word, "").is_empty());
        regex.push_str(&if stands_in {
            r"\S+".to_owned()
        } else {
            escape(word)
        });
        previous = Some(word);
    }
    if gap.is_none() && fixed.ends_with(is_word) {
        regex.push_str(r"\b");
    }
    // What is left of `[...items]` would match any bracket.
    let says_enough = gap.is_none() || fixed.contains(is_word);
    (!fixed.is_empty() && says_enough).then_some(regex)
}

/// An import of a module, or of anything under it, in most languages.
pub fn import(module: &str) -> String {
    let name = escape(module.trim_end_matches(['/', '*', '.']));
    if module.contains(['/', '@']) {
        // Go puts the module's own path before a folder.
        let is_folder = module.starts_with(char::is_alphabetic);
        let start = if is_folder { r"(\S*/)?" } else { "[./]*" };
        return format!(r#"["']{start}{name}\b"#);
    }
    format!(r#"\b(import|from|require|use|using)\b[ (]*["']?{name}\b|\n\s*"{name}"\n"#)
}

/// Words of a message, with either kind of apostrophe.
pub fn words(text: &str) -> String {
    let text = span::without_placeholders(text, "...");
    let fixed = text.split("...").next().unwrap_or_default();
    let fixed = fixed.trim_end_matches(['!', '.', ',', ' ']);
    let edge = |is_word| if is_word { r"\b" } else { "" };
    let (start, end) = (
        edge(fixed.starts_with(char::is_alphanumeric)),
        edge(fixed.ends_with(char::is_alphanumeric)),
    );
    format!("{start}{}{end}", escape(fixed).replace('\'', "['’]"))
}

/// The kinds of text that a phrase names, such as emoji, and the phrase without their names.
pub fn named(phrase: &[Token]) -> (Vec<Pattern>, Vec<Token>) {
    let (mut patterns, mut rest) = (Vec::new(), phrase.to_vec());
    for (names, regex, extensions) in TEXT_NOUNS.iter().filter(|(names, ..)| phrase.has(names)) {
        patterns.push(Pattern {
            regex: (*regex).to_owned(),
            extensions,
        });
        rest = rest.less(names);
    }
    (patterns, rest)
}

/// As `regex::escape`, but without the backslashes that only make a pattern hard to read.
pub fn escape(text: &str) -> String {
    let escaped = regex::escape(text);
    ["-", "#", "&", "~"].iter().fold(escaped, |text, sign| {
        text.replace(&format!(r"\{sign}"), sign)
    })
}

pub fn either(patterns: &[String]) -> String {
    let mut patterns = patterns.to_vec();
    patterns.dedup();
    match patterns.as_slice() {
        [one] => one.clone(),
        many => format!("({})", many.join("|")),
    }
}
