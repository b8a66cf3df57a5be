//! A rule's text as concepts, grammar and punctuation.

use super::vocabulary::{self, Concept, Grammar, Kind, LONGEST_PHRASE, Sense};
use crate::english::{self, similarity};

/// What follows is not read: no rule is this long, and every pair of rules is compared.
pub const MOST_TOKENS: usize = 200;
const PRESCRIBING: [&str; 6] = ["use", "prefer", "always", "only", "never", "not"];
const AUXILIARIES: [&str; 9] = [
    "must", "should", "is", "are", "may", "can", "shall", "will", "get",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Token {
    Means(Concept),
    Opposes(Concept),
    Grammar(Grammar),
    /// Stands before a verb that could open an instruction.
    Imperative,
    /// `must`, `are`: what stands before it is the subject.
    Auxiliary,
    Comma,
    /// A colon, a dash or a bracket.
    Break,
    FullStop,
}

enum Piece {
    Word {
        text: String,
        stem: String,
        is_code: bool,
        is_name: bool,
    },
    Mark(Token),
}

pub fn tokens(text: &str) -> Vec<Token> {
    let pieces = pieces(text);
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(piece) = pieces.get(at) {
        let (text, stem, is_code, is_name) = match piece {
            Piece::Word {
                text,
                stem,
                is_code,
                is_name,
            } => (text.as_str(), stem, *is_code, *is_name),
            Piece::Mark(mark) => {
                tokens.push(*mark);
                at += 1;
                continue;
            }
        };
        if !is_code && vocabulary::is_imperative(text) {
            tokens.push(Token::Imperative);
        } else if !is_code && AUXILIARIES.contains(&text) {
            tokens.push(Token::Auxiliary);
        }
        let (length, sense) = longest_phrase(&pieces[at..])
            .map_or((1, None), |(length, sense)| (length, Some(sense)));
        at += length;
        let unknown = |kind| Token::Means(Concept::new(stem, kind));
        tokens.push(match sense {
            Some(Sense::Means(concept))
                if matches!(concept.kind, Kind::Choice(_))
                    && is_code
                    && is_example(&pieces, at) =>
            {
                unknown(Kind::Definite)
            }
            Some(Sense::Means(concept)) => Token::Means(concept),
            _ if text.bytes().all(|byte| byte.is_ascii_digit()) => unknown(Kind::NUMBER),
            _ if is_code => unknown(Kind::Definite),
            Some(Sense::Opposes(concept)) => Token::Opposes(concept),
            Some(Sense::Grammar(grammar)) => Token::Grammar(grammar),
            Some(Sense::Filler) => continue,
            None if similarity::is_filler(text) => continue,
            None if is_name => unknown(Kind::Name),
            None => unknown(Kind::Plain),
        });
    }
    tokens
}

/// Whether the code that goes on at `next` is a command that is only shown. "`bun run dev` starts
/// the server" does not say to use bun.
fn is_example(pieces: &[Piece], next: usize) -> bool {
    let prescribes = |piece: &Piece| matches!(piece, Piece::Word { text, .. } if PRESCRIBING.contains(&text.as_str()));
    matches!(pieces.get(next), Some(Piece::Word { is_code: true, .. }))
        && !pieces.iter().any(prescribes)
}

fn longest_phrase(pieces: &[Piece]) -> Option<(usize, Sense)> {
    let stems: Vec<&str> = pieces
        .iter()
        .take(LONGEST_PHRASE)
        .map_while(|piece| match piece {
            Piece::Word { stem, .. } => Some(stem.as_str()),
            Piece::Mark(_) => None,
        })
        .collect();
    (1..=stems.len())
        .rev()
        .find_map(|length| Some((length, vocabulary::sense_of(&stems[..length].join(" "))?)))
}

fn pieces(text: &str) -> Vec<Piece> {
    let mut all = Vec::new();
    for token in english::tokens(text).iter().take(MOST_TOKENS) {
        match token.kind {
            english::Kind::Quote => all.extend(pieces(&token.text)),
            english::Kind::Code => {
                let words = token.text.split_whitespace().take(MOST_TOKENS);
                words.for_each(|word| push_word(&mut all, word, true));
            }
            _ if token.is("e.g") => ["for", "example"]
                .into_iter()
                .for_each(|word| push_word(&mut all, word, false)),
            english::Kind::Word if !token.is("i.e") => {
                push_word(&mut all, token.written(text), false);
            }
            _ if token.is(",") => all.push(Piece::Mark(Token::Comma)),
            _ if token.is_in(": ( ) - | →") => all.push(Piece::Mark(Token::Break)),
            _ if token.is_in(". ; ! ? 。") => all.push(Piece::Mark(Token::FullStop)),
            _ => {}
        }
    }
    all.truncate(2 * MOST_TOKENS);
    all
}

fn push_word(pieces: &mut Vec<Piece>, word: &str, is_quoted: bool) {
    let bare = word.trim_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '/'));
    let is_code = is_quoted || bare.contains(['/', '.', '_']) || bare.starts_with('-');
    let is_name = matches!(pieces.last(), Some(Piece::Word { .. }))
        && bare.starts_with(char::is_uppercase)
        && bare.contains(char::is_lowercase);
    let words = match bare {
        "env" if word.contains(".env") => vec!["dotenv".to_owned()],
        flag if flag.starts_with('-') => vec![flag.to_owned()],
        name if is_known(name) => vec![name.to_lowercase()],
        _ => similarity::words(bare),
    };
    pieces.extend(words.into_iter().take(MOST_TOKENS).map(|text| Piece::Word {
        stem: similarity::stem(&text),
        text,
        is_code,
        is_name,
    }));
}

/// `TypeScript` is one word, though `formatPrice` is two.
fn is_known(name: &str) -> bool {
    vocabulary::sense_of(&similarity::stem(&name.to_lowercase())).is_some()
}
