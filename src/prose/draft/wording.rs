//! The many ways to word a rule, each turned into the one that the grammar reads. They are listed
//! in `wordings.txt`.

use std::sync::LazyLock;

use regex::Regex;

use super::span::Span;
use super::token::{Code, Phrase, Token};
use super::{lex, packages};

struct Wording {
    steps: Vec<Step>,
    plain: &'static str,
}

enum Step {
    One(&'static str),
    Optional(&'static str),
    /// One of the phrases, kept for the plain wording.
    Kept(&'static str),
    Gap(Gap),
}

#[derive(Clone, Copy)]
enum Gap {
    Words,
    Rest,
    Text,
    Code,
    Of(Span),
    Choice,
    Packages,
}

static WORDINGS: LazyLock<Vec<Wording>> = LazyLock::new(|| {
    let step = Regex::new(r"\([^)]+\)|\[[^\]]+\]|\{[^}]+\}|\S+").expect("a fixed regex");
    let wording = |[said, plain]: [&'static str; 2]| Wording {
        steps: (step.find_iter(said).map(|it| Step::of(it.as_str()))).collect(),
        plain,
    };
    rows().map(wording).collect()
});

fn rows() -> impl Iterator<Item = [&'static str; 2]> {
    let rows = include_str!("wordings.txt").lines();
    rows.filter_map(|row| row.split_once(" => ").map(Into::into))
}

impl Step {
    fn of(text: &'static str) -> Self {
        let inside = text.trim_matches(['(', ')', '[', ']', '{', '}']);
        match text {
            "<words>" => Self::Gap(Gap::Words),
            "<rest>" => Self::Gap(Gap::Rest),
            "<text>" => Self::Gap(Gap::Text),
            "<code>" => Self::Gap(Gap::Code),
            "<command>" => Self::Gap(Gap::Of(Span::Command)),
            "<flag>" => Self::Gap(Gap::Of(Span::Flag)),
            "<path>" => Self::Gap(Gap::Of(Span::Path)),
            "<choice>" => Self::Gap(Gap::Choice),
            "<packages>" => Self::Gap(Gap::Packages),
            _ if text.starts_with('[') => Self::Optional(inside),
            _ if text.starts_with('{') => Self::Kept(inside),
            _ => Self::One(inside),
        }
    }
}

impl Gap {
    /// How many of the tokens it could take at most. No gap reaches into another clause.
    fn reach(self, tokens: &[Token]) -> usize {
        let ends = |at: &usize| {
            let (token, follows_literal) = (&tokens[*at], *at > 0 && tokens[at - 1].is_literal());
            match self {
                Self::Words | Self::Rest => {
                    token.is("never|not|no|always|must|should|but|so")
                        || token.is(",") && !follows_literal
                }
                Self::Choice | Self::Packages => *at >= 4,
                Self::Text | Self::Code | Self::Of(_) => !token.is("_|,|or|and"),
            }
        };
        (0..tokens.len()).find(ends).unwrap_or(tokens.len())
    }

    fn takes(self, tokens: &[Token]) -> bool {
        let is_list = tokens.opens("_") && tokens.last().is_some_and(Token::is_literal);
        let mut spans = tokens.iter().filter_map(Token::span);
        match self {
            Self::Rest => true,
            Self::Words => !tokens.is_empty(),
            Self::Text => is_list,
            Self::Code => is_list && spans.all(|span| matches!(span, Span::Code | Span::Name)),
            Self::Of(kind) => is_list && spans.all(|span| span == kind),
            Self::Choice => {
                matches!(tokens, [one] if !packages::ruled_out_by(&one.text).is_empty())
            }
            Self::Packages => packages::named(tokens).is_some_and(|(_, rest)| rest.is_empty()),
        }
    }
}

/// What each gap and kept phrase took, if the steps take all the tokens.
fn fit<'a>(steps: &[Step], tokens: &'a [Token]) -> Option<Vec<&'a [Token]>> {
    let Some((step, later)) = steps.split_first() else {
        return tokens.is_empty().then(Vec::new);
    };
    let keeping = |length: usize| {
        let mut kept = fit(later, &tokens[length..])?;
        kept.insert(0, &tokens[..length]);
        Some(kept)
    };
    match step {
        Step::One(phrases) => fit(later, tokens.after(phrases)?),
        Step::Optional(phrases) => (tokens.after(phrases))
            .and_then(|rest| fit(later, rest))
            .or_else(|| fit(later, tokens)),
        Step::Kept(phrases) => keeping(tokens.opening(phrases)?),
        Step::Gap(gap) => (0..=gap.reach(tokens))
            .filter(|length| gap.takes(&tokens[..*length]))
            .find_map(keeping),
    }
}

/// The tokens in the plain wording of the first row that fits them, or else as they are.
pub fn plain(tokens: &[Token]) -> Vec<Token> {
    let reworded = WORDINGS.iter().find_map(|wording| {
        let kept = fit(&wording.steps, tokens)?;
        let mut pieces = wording.plain.split('$');
        let mut plain = lex::tokens(pieces.next()?);
        for piece in pieces {
            let (number, words) = piece.split_at_checked(1)?;
            plain.extend_from_slice(kept.get(number.parse::<usize>().ok()?.checked_sub(1)?)?);
            plain.extend(lex::tokens(words));
        }
        Some(plain)
    });
    reworded.unwrap_or_else(|| tokens.to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_names_real_gaps_and_fills_only_those() {
        for ([said, plain], wording) in rows().zip(WORDINGS.iter()) {
            let mut kept = 0;
            for step in &wording.steps {
                match step {
                    Step::One(words) | Step::Optional(words) => {
                        assert!(!words.contains(['<', '(', '[', '{']), "{said}");
                    }
                    Step::Kept(_) | Step::Gap(_) => kept += 1,
                }
            }
            for piece in plain.split('$').skip(1) {
                assert!((1..=kept).contains(&piece[..1].parse().unwrap()), "{said}");
            }
        }
    }
}
