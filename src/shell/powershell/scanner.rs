//! The parser's place in its text, and the small steps by which it moves.

use crate::shell::parse::DEEPEST_SYNTAX;

/// Each method gives `None` for a syntax error.
pub(super) struct Parser<'a> {
    pub rest: &'a str,
    pub depth: usize,
    pub over_limit: bool,
}

pub(super) fn is_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(super) fn ends_word(letter: char) -> bool {
    letter.is_whitespace() || ";|&(){},".contains(letter)
}

impl<'a> Parser<'a> {
    pub fn eat(&mut self, text: &str) -> bool {
        let rest = self.rest.strip_prefix(text);
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|it| !wanted(it)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    pub fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    /// What has been read since `start` was the rest.
    pub fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    /// Passes over spaces, comments and continuations, up to the end of the line.
    pub fn spaces(&mut self) {
        loop {
            self.take_while(|it| it.is_whitespace() && it != '\n');
            if self.eat("<#") {
                if self.take_until("#>").is_none() {
                    self.rest = "";
                }
            } else if self.eat("#") {
                self.take_while(|it| it != '\n');
            } else if !self.eat("`\n") && !self.eat("`\r\n") {
                return;
            }
        }
    }

    pub fn lines(&mut self) {
        self.spaces();
        while self.eat("\n") {
            self.spaces();
        }
    }

    /// Passes over what parts two statements, and says whether another follows.
    pub fn has_more(&mut self) -> bool {
        self.lines();
        while self.eat(";") {
            self.lines();
        }
        !self.rest.is_empty() && !self.rest.starts_with([')', '}'])
    }

    pub fn expect(&mut self, text: &str) -> Option<()> {
        self.lines();
        self.eat(text).then_some(())
    }

    /// Reads something that may not be there, and goes back if it is not.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.rest;
        read(self).or_else(|| {
            self.rest = start;
            None
        })
    }

    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= DEEPEST_SYNTAX {
            self.over_limit = true;
            return None;
        }
        self.depth += 1;
        let found = read(self);
        self.depth -= 1;
        found
    }

    pub fn keyword(&mut self, keyword: &str) -> bool {
        let found = self.attempt(|parser| {
            parser.lines();
            let word = parser.take_while(|it| !ends_word(it) && it != '[');
            word.eq_ignore_ascii_case(keyword).then_some(())
        });
        found.is_some()
    }
}
