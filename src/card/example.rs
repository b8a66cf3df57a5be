//! The `blocks:` and `allows:` lines of a card: what its gates must fire on, and what they must not.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expectation {
    /// One of the card's gates fires, whatever its verdict.
    Blocks,
    Allows,
}

/// A command, or else the arguments of `habits try`. Two are equal wherever they stand.
#[derive(Debug, Clone, Eq)]
pub struct Example {
    pub expects: Expectation,
    pub text: String,
    /// Its line in the file, or 0 for one that is not written yet.
    pub line: usize,
}

impl Expectation {
    pub const ALL: [Self; 2] = [Self::Blocks, Self::Allows];

    pub fn label(self) -> &'static str {
        match self {
            Self::Blocks => "blocks",
            Self::Allows => "allows",
        }
    }
}

impl Example {
    /// A command of several lines is quoted, so that it stands on one.
    pub fn new(expects: Expectation, text: &str) -> Self {
        let text = text.trim();
        let text = if text.contains(['\n', '\r']) && !text.starts_with("--") {
            format!("-- {}", Self::quote(text))
        } else {
            on_one_line(text)
        };
        Self {
            expects,
            text,
            line: 0,
        }
    }

    /// A word of an example's arguments, on one line.
    pub fn quote(word: &str) -> String {
        if !word.contains(['\n', '\r']) {
            return crate::text::shell_quote(word).into_owned();
        }
        let escapes = [("\\", r"\\"), ("'", r"\'"), ("\n", r"\n"), ("\r", r"\r")];
        let escape = |word: String, (raw, escaped): &(&str, &str)| word.replace(raw, escaped);
        format!("$'{}'", escapes.iter().fold(word.to_owned(), escape))
    }

    /// From what follows its label in a comment.
    pub(super) fn read(expects: Expectation, written: &str, line: usize) -> Self {
        Self {
            expects,
            text: written.replace(r"--\", "--"),
            line,
        }
    }

    /// Its line in a comment, which nothing in it can end.
    pub(super) fn render(&self) -> String {
        let text = self.text.replace(r"--\", r"--\\");
        let text = text.replace("-->", r"--\>").replace("--!>", r"--\!>");
        format!("{}: {text}", self.expects.label())
    }
}

/// Arguments with each line break inside quotes written as `$'\n'`, and any other as a space.
fn on_one_line(arguments: &str) -> String {
    let (mut line, mut quote, mut is_escaped) = (String::new(), None, false);
    for letter in arguments.chars().filter(|letter| *letter != '\r') {
        match (letter, quote) {
            ('\n', Some(mark)) => line.extend([mark, '$', '\'', '\\', 'n', '\'', mark]),
            ('\n', None) => line.push(' '),
            _ => line.push(letter),
        }
        if !is_escaped && matches!(letter, '\'' | '"') && quote.is_none_or(|mark| mark == letter) {
            quote = quote.xor(Some(letter));
        }
        is_escaped = letter == '\\' && !is_escaped && quote != Some('\'');
    }
    line
}

impl PartialEq for Example {
    fn eq(&self, other: &Self) -> bool {
        (self.expects, &self.text) == (other.expects, &other.text)
    }
}

impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.expects.label(), self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::card::{Action, ActionKind, Card, Id, parse};

    #[test]
    fn an_example_reads_back_as_it_was_given() {
        let mut card = Card::new("Name", "I act.", Action::new(ActionKind::Do, "Stop."));
        card.id = Id::new("PRJ-01");
        card.set_gates(["deny run npm"]);
        for text in [
            "A=1 npm ci; id=2, gate: x",
            r"echo '<!-- a --> ---> --\> --!>'",
            "git commit -m 'One\n\nIt'\\''s two'",
        ] {
            card.add_example(Example::new(Expectation::Blocks, text));
        }
        card.add_example(Example::new(Expectation::Allows, "--read a.md"));
        let file = parse(&card.render());
        assert_eq!((&file.cards[0].card, file.problems.len()), (&card, 0));
    }
}
