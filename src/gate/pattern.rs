//! A gate's `/RE/`, compiled when it is first needed.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::meta::Regex;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::Hir;

use super::error::SpannedError;
use super::{GateErrorKind, RegexBudget};

pub const FLAGS: &str = "imsxuU";

#[derive(Debug, Clone)]
pub struct Pattern {
    body: String,
    flags: String,
    /// Where the body lies in the gate's line.
    span: Range<usize>,
    budget: RegexBudget,
    /// Unicode classes cost up to thirty times as much to compile, and on ASCII change nothing.
    ascii: OnceLock<Option<Box<Regex>>>,
    unicode: OnceLock<Box<Result<Regex, SpannedError>>>,
}

impl Pattern {
    pub(super) fn new(body: &str, flags: &str, span: Range<usize>, budget: RegexBudget) -> Self {
        Self {
            body: body.to_owned(),
            flags: flags.to_owned(),
            span,
            budget,
            ascii: OnceLock::new(),
            unicode: OnceLock::new(),
        }
    }

    /// The text between the slashes.
    pub fn body(&self) -> &str {
        &self.body
    }

    /// False also if it does not compile.
    pub fn is_match(&self, text: &str) -> bool {
        self.find(text).is_ok_and(|found| found.is_some())
    }

    /// A short text that it most likely matches.
    pub fn sample(&self) -> String {
        let hir = self.parse(true).ok();
        hir.as_ref()
            .map(super::sample::shortest)
            .unwrap_or_default()
    }

    /// Whether it compiles.
    pub(super) fn validate(&self) -> Result<(), SpannedError> {
        self.for_any_text().map(drop)
    }

    /// The places of the matches in a text.
    pub(super) fn find_all<'a>(
        &'a self,
        text: &'a str,
    ) -> Result<impl Iterator<Item = Range<usize>> + 'a, SpannedError> {
        let ascii = (self.body.is_ascii() && text.is_ascii()).then(|| self.for_ascii());
        let regex = match ascii.flatten() {
            Some(regex) => regex,
            None => self.for_any_text()?,
        };
        Ok(regex.find_iter(text).map(|found| {
            text.floor_char_boundary(found.start())..text.ceil_char_boundary(found.end())
        }))
    }

    pub(super) fn find(&self, text: &str) -> Result<Option<Range<usize>>, SpannedError> {
        Ok(self.find_all(text)?.next())
    }

    fn for_ascii(&self) -> Option<&Regex> {
        let compile = || self.compile(false).ok().map(Box::new);
        self.ascii.get_or_init(compile).as_deref()
    }

    fn for_any_text(&self) -> Result<&Regex, SpannedError> {
        let compiled = &**self.unicode.get_or_init(|| Box::new(self.compile(true)));
        compiled.as_ref().map_err(Clone::clone)
    }

    fn compile(&self, unicode: bool) -> Result<Regex, SpannedError> {
        let compiled = self.budget.compile(&self.parse(unicode)?);
        compiled.map_err(|kind| SpannedError::new(kind, self.span.clone()))
    }

    fn parse(&self, unicode: bool) -> Result<Hir, SpannedError> {
        let has = |flag| self.flags.contains(flag);
        let mut parser = ParserBuilder::new()
            .unicode(unicode)
            .utf8(false)
            .crlf(true)
            .case_insensitive(has('i'))
            .multi_line(has('m'))
            .dot_matches_new_line(has('s'))
            .ignore_whitespace(has('x'))
            .swap_greed(has('U'))
            .build();
        parser.parse(&self.body).map_err(|error| self.fault(&error))
    }

    fn fault(&self, error: &regex_syntax::Error) -> SpannedError {
        let (reason, at) = match error {
            regex_syntax::Error::Parse(error) => (error.kind().to_string(), error.span()),
            regex_syntax::Error::Translate(error) => (error.kind().to_string(), error.span()),
            other => {
                return SpannedError::new(
                    GateErrorKind::BadRegex(other.to_string()),
                    self.span.clone(),
                );
            }
        };
        // A fault between two characters is shown under the second.
        let end = self
            .body
            .ceil_char_boundary(at.end.offset.max(at.start.offset + 1));
        let span = self.span.start + at.start.offset..self.span.start + end;
        SpannedError::new(GateErrorKind::BadRegex(reason), span)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}/{}", self.body, self.flags)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.body == other.body && self.flags == other.flags
    }
}

impl Eq for Pattern {}
