//! Where sentences and clauses end.

use super::token::Token;
use super::tokenize::enclosed;
use crate::text::listed;

/// The sentences of a text, trimmed, each with its closing mark. A line break ends one, and a mark
/// within code or quotation marks does not.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let (sentence, after) = rest.split_at(sentence_length(rest));
        rest = after;
        (!sentence.is_empty()).then(|| sentence.trim_end())
    })
}

fn sentence_length(text: &str) -> usize {
    // 0xE2 and up are the first bytes of the other marks that matter here.
    let matters = |byte: &u8| matches!(byte, b'.' | b'!' | b'?' | b'\n' | b'`' | b'"' | 0xE2..);
    let mut end = 0;
    while let Some(skipped) = text.as_bytes()[end..].iter().position(matters) {
        let at = end + skipped;
        end = text.ceil_char_boundary(at + 1);
        let is_last = || text[end..].starts_with(' ') || text[end..].starts_with("** ");
        match &text[at..end] {
            "`" | "\"" | "“" => end = enclosed(&text[at..]).map_or(end, |it| at + it.2),
            "\n" | "。" | "！" | "？" => return end,
            // The dot of `git add .` is no full stop.
            "." if text[..at].ends_with(' ') || is_abbreviated(text, at) => {}
            "." | "!" | "?" if is_last() => return end,
            _ => {}
        }
    }
    text.len()
}

/// Whether the dot at this place closes an abbreviation and no sentence.
pub(super) fn is_abbreviated(text: &str, dot: usize) -> bool {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'.';
    let length = text[..dot].bytes().rev().take(5).take_while(is_in_word);
    let word = &text[dot - length.count()..dot];
    let goes_on = || !text[dot + 1..].trim_start().starts_with(char::is_uppercase);
    listed("e.g E.g i.e I.e vs cf incl", word) || (word == "etc" && goes_on())
}

/// The stretches between punctuation, less their other marks. What follows a closing bracket stays
/// with the aside, which may be its subject.
pub fn clauses<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = Vec<Token<'a>>> {
    let stretches = tokens.split(|token| token.is_mark() && token.is(",|;|:|-|(|.|!|?|\n"));
    stretches.map(|stretch| stretch.iter().filter(|it| !it.is_mark()).cloned().collect())
}
