//! Markdown prose to sentences of tokens.

use super::span::{self, Span};
use super::tables::{BARE_PROGRAMS, NEEDS_SUBCOMMAND, SUBCOMMANDS, TOOLS};
use super::token::{Kind, Phrase, Token};
use crate::text::listed;

const ABBREVIATIONS: &str = "e.g i.e etc vs incl";
const CONTRACTIONS: [(&str, &str); 6] = [
    ("n't", "not"),
    ("'re", "are"),
    ("'ve", "have"),
    ("'m", "am"),
    ("'ll", "will"),
    ("'d", "would"),
];
/// Signs that people write for words.
const SIGNS: [(&str, &str); 7] = [
    ("❌", "never"),
    ("🚫", "never"),
    ("⛔", "never"),
    ("/", "or"),
    ("&", "and"),
    ("+", "and"),
    ("and/or", "or"),
];

/// Turns of phrase, and plainer words for them.
const PARAPHRASES: &[(&str, &str)] = &[
    ("; not", ", not"),
    ("; unless", "unless"),
    ("; except", "except"),
    (
        "before anything is pushed|before code is pushed",
        "before pushing",
    ),
    (
        "before anything is committed|before code is committed",
        "before committing",
    ),
    (
        "is deprecated . do not use it|is deprecated ; do not use it|is deprecated , do not use it|is deprecated , so do not use it",
        "is banned",
    ),
    (
        "first , then|first and then|first ; then|first , and only then",
        "before",
    ),
    (
        "pre-commit :|pre-commit checks :|pre-commit checklist :",
        "before committing,",
    ),
    (
        "finish every task by|finish each task by|end every task by|end each task by|finish by|\
         always finish by|always end by|always wrap up by|you must finish by",
        "before finishing,",
    ),
    (
        "at the end of every task|at the end of each task|at the end of a task|as a last step|as the final step",
        "before finishing",
    ),
];

pub fn sentences(rule: &str) -> Vec<Vec<Token>> {
    let tokens = paraphrased(&join_bare_commands(tokens(&flatten(rule))));
    let sentences = tokens.split_inclusive(|token| token.is(".|;|?"));
    let said = sentences.filter_map(|sentence| match sentence.split_last()? {
        // A question gives no order.
        (end, _) if end.is("?") => None,
        (end, words) if end.is(".|;") => Some(words),
        _ => Some(sentence),
    });
    said.filter(|words| !words.is_empty())
        .map(<[Token]>::to_vec)
        .collect()
}

fn paraphrased(mut rest: &[Token]) -> Vec<Token> {
    let mut plain = Vec::new();
    while let Some((first, others)) = rest.split_first() {
        // In "use X - not Y - in Z" the dashes are brackets.
        if let Some([banned, dash, after @ ..]) = rest.after("; not")
            && dash.is(";")
        {
            plain.extend([Token::word("not"), banned.clone()]);
            rest = after;
        } else if let Some((after, meaning)) = PARAPHRASES
            .iter()
            .find_map(|(said, meaning)| Some((rest.after(said)?, meaning)))
        {
            plain.extend(tokens(meaning));
            rest = after;
        } else {
            plain.push(first.clone());
            rest = others;
        }
    }
    plain
}

/// The rule on one line. A heading or an item is a sentence, and a list under a colon is its object.
fn flatten(rule: &str) -> String {
    let (mut flat, mut in_fence, mut in_list) = (String::new(), false, false);
    for line in rule.lines().map(str::trim) {
        if line.starts_with("```") {
            in_fence = !in_fence;
            continue;
        }
        let text = without_marker(line);
        if text.is_empty() || (in_fence && line.starts_with('#')) {
            continue;
        }
        let follows_colon = flat.trim_end_matches(['*', ' ']).ends_with(':');
        let stands_alone = in_fence || text.len() < line.len();
        let is_entry = in_fence || (stands_alone && text.starts_with('`'));
        flat.push_str(match () {
            () if follows_colon || !stands_alone => " ",
            () if in_list && is_entry => " , ",
            () => " . ",
        });
        in_list = is_entry && (in_list || follows_colon);
        if in_fence {
            flat.extend(["`", text.split(" #").next().unwrap_or(text).trim(), "`"]);
        } else {
            flat.push_str(text);
        }
        if line.starts_with('#') && !text.ends_with(':') {
            flat.push_str(" . ");
        }
    }
    flat.replace('’', "'")
        .replace(['“', '”'], "\"")
        .replace('‘', "'")
}

/// A line without the mark of a heading, a quotation or a list item.
pub fn without_marker(line: &str) -> &str {
    let Some((marker, rest)) = line.split_once([' ', '\t']) else {
        return line;
    };
    let is_number = marker
        .strip_suffix(['.', ')'])
        .is_some_and(|n| n.parse::<u16>().is_ok());
    if is_number || listed("- * + • > # ## ### #### ##### ######", marker) {
        let rest = rest.trim_start();
        rest.strip_prefix("[ ] ").unwrap_or(rest)
    } else {
        line
    }
}

pub fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        if let Some((token, after)) = enclosed(rest.trim_start_matches(['*', '['])) {
            let is_likeness = ["-style", "-like", "-based"]
                .iter()
                .any(|it| after.starts_with(it));
            tokens.push(if is_likeness {
                Token::word(&format!("{}-like", token.text))
            } else {
                token
            });
            // The hyphen of "`sleep`-based" begins no flag.
            rest = after
                .strip_prefix("'s")
                .or(after.strip_prefix('-'))
                .unwrap_or(after);
        } else if let Some((_, after)) = rest.strip_prefix("](").and_then(|r| r.split_once(')')) {
            rest = after;
        } else if "(),—→`\"[]".contains(first) {
            match first {
                '(' | ')' | ',' => tokens.push(Token::new(Kind::Mark, first)),
                '—' | '→' => tokens.push(Token::new(Kind::Mark, ";")),
                _ => {}
            }
            rest = &rest[first.len_utf8()..];
        } else {
            let (word, after) = rest.split_at(word_length(rest));
            push_word(word, &mut tokens);
            rest = after;
        }
        rest = rest.trim_start();
    }
    tokens
}

/// A code span or a quotation at the start of the text, and what follows it.
fn enclosed(text: &str) -> Option<(Token, &str)> {
    if let Some(fence) = ["``", "`"]
        .into_iter()
        .find(|fence| text.starts_with(fence))
    {
        let (code, after) = text[fence.len()..].split_once(fence)?;
        return Some((Token::code(code.trim()), after));
    }
    let mark = text.chars().next().filter(|mark| "\"'".contains(*mark))?;
    let inside = &text[1..];
    let closes = |(at, _): &(usize, &str)| !inside[at + 1..].starts_with(char::is_alphanumeric);
    let (end, _) = inside.match_indices(mark).find(closes)?;
    let quote = &inside[..end];
    let first = quote.split(' ').next().unwrap_or(quote);
    let token = if listed(BARE_PROGRAMS, first) || span::is_flag(first) {
        Token::code(quote)
    } else {
        Token::new(Kind::Quote, quote)
    };
    Some((token, &inside[end + 1..]))
}

/// A word runs to a space or a mark, but keeps a call's `()` and a glob's `{a,b}`.
fn word_length(text: &str) -> usize {
    let mut in_braces = false;
    let ends = |&(at, letter): &(usize, char)| {
        in_braces = letter == '{' || (in_braces && letter != '}');
        let in_call = text[at..].starts_with("()") || (letter == ')' && text[..at].ends_with('('));
        letter.is_whitespace() || (!in_call && !in_braces && "(),—→`\"]".contains(letter))
    };
    text.char_indices()
        .find(ends)
        .map_or(text.len(), |(at, _)| at)
}

fn push_word(raw: &str, tokens: &mut Vec<Token>) {
    if listed("- -- – -> => |", raw) {
        return tokens.push(Token::new(Kind::Mark, ";"));
    }
    let is_glob =
        raw.contains("/*") || raw.contains("__*") || raw.starts_with("*.") && raw.len() > 3;
    let word = raw.trim_end_matches(|c| ".!?:;".contains(c) || (!is_glob && "*_".contains(c)));
    let ending = &raw[word.len()..];
    let word = if is_glob {
        word
    } else {
        word.trim_start_matches(['*', '_'])
    };
    if let Some((_, meaning)) = SIGNS.iter().find(|(sign, _)| *sign == word) {
        tokens.push(Token::word(meaning));
    } else if word.contains(|c: char| c.is_alphanumeric() || "≤<".contains(c)) {
        push_bare(word, tokens);
    }
    if ending.contains(':') {
        tokens.push(Token::new(Kind::Mark, ":"));
    } else if ending.contains('?') {
        tokens.push(Token::new(Kind::Mark, "?"));
    } else if ending.contains(['.', '!', ';']) && !listed(ABBREVIATIONS, word) {
        tokens.push(Token::new(Kind::Mark, "."));
    }
}

fn push_bare(word: &str, tokens: &mut Vec<Token>) {
    let lower = word.to_lowercase();
    let contraction = CONTRACTIONS
        .iter()
        .find_map(|(short, long)| Some((lower.strip_suffix(short)?, *long)));
    let choices: Vec<&str> = word.split('/').collect();
    let is_choice = choices.len() > 1
        && choices
            .iter()
            .all(|choice| choice.parse::<u32>().is_err() && !choice.is_empty())
        && choices
            .iter()
            .all(|choice| choice.chars().all(|c| c.is_alphanumeric() || c == '+'))
        && !listed(
            "src lib app docs test tests packages db config scripts",
            choices[0],
        );
    if matches!(lower.as_str(), "cannot" | "can't") {
        tokens.extend(["can", "not"].map(Token::word));
    } else if lower == "dont" {
        tokens.extend(["do", "not"].map(Token::word));
    } else if let Some((stem, long)) = contraction {
        tokens.extend([stem, long].map(Token::word));
    } else if is_choice {
        for (at, choice) in choices.iter().enumerate() {
            tokens.extend((at > 0).then(|| Token::word("or")));
            push_bare(choice, tokens);
        }
    } else if is_bare_code(word) && !listed(ABBREVIATIONS, &lower) {
        tokens.push(Token::code(word));
    } else {
        tokens.push(Token::word(lower.strip_suffix("'s").unwrap_or(&lower)));
    }
}

fn is_bare_code(word: &str) -> bool {
    let is_product = listed("node.js next.js vue.js react.js .net", &word.to_lowercase());
    let is_member = word.contains('.') && word.starts_with(char::is_alphabetic);
    !is_product
        && (is_member
            || word.ends_with("()")
            || listed("lodash axios jquery", word)
            || word.starts_with("@ts-")
            || word.starts_with("mcp__")
            || (listed(TOOLS, word) && word.len() > 6)
            || span::is_flag(word)
            || span::is_setting(word)
            || span::is_path(word))
}

/// Makes one span of a command that is written with no backticks, such as git push --force.
fn join_bare_commands(tokens: Vec<Token>) -> Vec<Token> {
    let mut joined = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        // In "a Go test" the word is a language.
        let follows_article = joined
            .last()
            .is_some_and(|last: &Token| last.is("a|an|any|every|each|in|all|new"));
        let is_noun = follows_article && !listed(BARE_PROGRAMS, &token.text);
        // In "don't mix test APIs" it is a verb.
        let is_order = joined.last().is_some_and(|last| last.is("not|never"))
            && listed("mix make go", &token.text);
        if token.kind != Kind::Word || is_noun || is_order || !span::is_program(&token.text) {
            joined.push(token);
            continue;
        }
        let mut command = token.text.clone();
        let is_verb = listed("just find", &command);
        let continues = |next: &Token| {
            next.span() == Some(Span::Flag)
                || (!is_verb && next.kind == Kind::Word && listed(SUBCOMMANDS, &next.text))
        };
        while let Some(next) = tokens.next_if(continues) {
            command.extend([" ", &next.text]);
        }
        let stands_alone = listed(BARE_PROGRAMS, &command) && !listed(NEEDS_SUBCOMMAND, &command);
        joined.push(if stands_alone || command.contains(' ') {
            Token::new(Kind::Span(Span::Command), command)
        } else {
            token
        });
    }
    joined
}
