//! A gate's `/RE/`, compiled when it is first needed.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::meta::Regex;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::Hir;

use super::error::SpannedError;
use super::regex_budget::RegexAllowance;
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
    /// What `unicode` may take, once that has been asked for.
    room: OnceLock<Option<RegexAllowance>>,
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
            room: OnceLock::new(),
            unicode: OnceLock::new(),
        }
    }

    /// The text between the slashes.
    pub fn body(&self) -> &str {
        &self.body
    }

    /// Whether it will compile. Only a large one is compiled to find that out.
    pub(super) fn validate(&self) -> Result<(), SpannedError> {
        if self.room_for(&self.parse(true)?)?.surely_fits() {
            return Ok(());
        }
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
        let compile = || {
            let hir = self.parse(false).ok()?;
            self.compile(&hir, self.budget.take(&hir)?)
                .ok()
                .map(Box::new)
        };
        self.ascii.get_or_init(compile).as_deref()
    }

    fn for_any_text(&self) -> Result<&Regex, SpannedError> {
        let compile = || {
            let hir = self.parse(true)?;
            self.compile(&hir, self.room_for(&hir)?)
        };
        let compiled = &**self.unicode.get_or_init(|| Box::new(compile()));
        compiled.as_ref().map_err(Clone::clone)
    }

    fn room_for(&self, unicode: &Hir) -> Result<RegexAllowance, SpannedError> {
        let room = self.room.get_or_init(|| self.budget.take(unicode));
        room.ok_or_else(|| SpannedError::new(GateErrorKind::NoRoomForRegex, self.span.clone()))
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

    fn compile(&self, hir: &Hir, room: RegexAllowance) -> Result<Regex, SpannedError> {
        let compiled = Regex::builder()
            .configure(room.config())
            .build_from_hir(hir);
        compiled.map_err(|error| {
            let reason = match error.size_limit() {
                Some(_) => "it is too big once compiled".to_owned(),
                None => error.to_string(),
            };
            SpannedError::new(GateErrorKind::BadRegex(reason), self.span.clone())
        })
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
