//! What can be wrong with a gate's line, as data, and the one place where it is put into words.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::parse::{LONGEST_LINE, MOST_CONDITIONS, MOST_OPERANDS};
use super::regex_budget;
use super::{Action, Condition, OperandKind, Verdict, pattern};
use crate::failure::Failure;
use crate::text::{clip, list};

/// How many columns of a long line are shown before the caret, and from it on.
const SHOWN_BEFORE: usize = 44;
const SHOWN_COLUMNS: usize = 74;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{mistake}")]
pub struct GateError {
    pub mistake: GateErrorKind,
    /// The gate as it was written.
    pub line: String,
    /// The bytes of `line` that are at fault. Empty where something is missing.
    pub span: Range<usize>,
    /// What should probably stand in the span's place.
    pub replacement: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GateErrorKind {
    #[error("the gate is empty")]
    Empty,
    #[error("a gate may be {LONGEST_LINE} bytes long at most")]
    TooLong,
    #[error("a list may hold {MOST_OPERANDS} operands at most")]
    TooManyOperands,
    #[error("a gate may have {MOST_CONDITIONS} conditions at most")]
    TooManyConditions,
    #[error("{0} gates run at most, so this one and those after it do not")]
    TooManyGates(usize),
    #[error("a gate is one line, with no control characters")]
    ControlCharacter,
    #[error("`-->` would end the card's comment")]
    CommentEnd,
    #[error("`{0}` is not a verdict")]
    UnknownVerdict(String),
    #[error("the gate names no action")]
    MissingAction,
    #[error("`{0}` is not an action")]
    UnknownAction(String),
    #[error("`{0}` is not a condition")]
    UnknownCondition(String),
    #[error("`{0}` takes no operands")]
    NoOperands(Action),
    #[error("`{condition}` does not apply to `{action}`")]
    Inapplicable {
        condition: &'static str,
        action: Action,
    },
    #[error("{0} is missing here")]
    MissingOperand(OperandKind),
    #[error("operands are separated by commas")]
    MissingComma,
    #[error("this backtick has no partner")]
    StrayBacktick,
    #[error("this brace is never closed")]
    UnclosedBrace,
    #[error("`{text}` is not {kind}: {reason}")]
    BadOperand {
        kind: OperandKind,
        text: String,
        reason: String,
    },
    #[error("`{0}` takes a regex between slashes")]
    MissingRegex(&'static str),
    #[error("this regex has no closing slash")]
    UnclosedRegex,
    #[error("`{0}` is not a regex flag")]
    UnknownFlag(char),
    #[error("the regex is not valid: {0}")]
    BadRegex(String),
    #[error("the gates' regexes may take {} MiB together, and this one has no room", regex_budget::TOTAL >> 20)]
    NoRoomForRegex,
    #[error("a gate's braces may expand to {} KiB at most", crate::text::BraceAllowance::BYTES >> 10)]
    TooManyAlternatives,
}

impl GateErrorKind {
    /// Advice for when there is no one replacement to offer.
    fn advice(&self) -> Option<String> {
        let choose = |names: Vec<&str>| format!("use {}", list(names, "or"));
        Some(match self {
            Self::Empty => "a gate reads like `deny run npm`".to_owned(),
            Self::UnknownVerdict(_) => choose(Verdict::ALL.map(Verdict::name).into()),
            Self::MissingAction | Self::UnknownAction(_) => {
                let plain = Action::all().filter(|action| !matches!(action, Action::Builtin(_)));
                choose(plain.map(Action::name).chain(["a built-in"]).collect())
            }
            Self::UnknownCondition(words) => {
                let first = words.split(' ').next();
                let mut names = Condition::NAMES.to_vec();
                if names.iter().any(|name| name.split(' ').next() == first) {
                    names.retain(|name| name.split(' ').next() == first);
                }
                choose(names)
            }
            Self::NoOperands(_) => "narrow it with `matching /RE/`".to_owned(),
            Self::Inapplicable { condition, .. } => match *condition {
                "except" => "use `not matching /RE/`",
                "with" | "without" | "in" => {
                    "it tests a command; `matching /RE/` tests any subject"
                }
                _ => "it tests a file's text at an `edit`; `matching /RE/` tests any subject",
            }
            .to_owned(),
            Self::MissingOperand(_) | Self::MissingComma => {
                "an operand that holds a comma or a condition's word goes in backticks".to_owned()
            }
            Self::UnknownFlag(_) => {
                format!("the flags are {}", list(pattern::FLAGS.chars(), "and"))
            }
            Self::BadRegex(reason) if reason.starts_with("look-around") => {
                "use a second condition, such as `not matching /RE/`".to_owned()
            }
            Self::NoRoomForRegex => {
                r"in the largest, write `[A-Za-z0-9_]` for `\w`, and `+` for a count".to_owned()
            }
            Self::TooManyGates(_) => "join gates: one may list many operands".to_owned(),
            Self::TooLong
            | Self::TooManyAlternatives
            | Self::TooManyOperands
            | Self::TooManyConditions => "a card may have several gates".to_owned(),
            _ => return None,
        })
    }
}

impl GateError {
    /// The whole line with the replacement made.
    pub fn mended(&self) -> Option<String> {
        let mut line = self.line.clone();
        line.replace_range(self.span.clone(), self.replacement.as_ref()?);
        Some(line)
    }

    /// What to do about it, in a few words.
    pub fn suggestion(&self) -> Option<String> {
        match self.mended() {
            Some(line) => Some(format!("did you mean `{}`?", line.trim())),
            None => self.mistake.advice(),
        }
    }

    /// The gate, a line of carets under the fault, and the suggestion if there is one.
    pub fn caret_lines(&self) -> Vec<String> {
        let visible = |text: &str| text.replace(char::is_control, " ");
        let mut before = visible(&self.line[..self.span.start]);
        if self.line.width() > SHOWN_COLUMNS && before.width() > SHOWN_BEFORE {
            before.replace_range(
                ..before.ceil_char_boundary(before.len() - SHOWN_BEFORE),
                "…",
            );
        }
        let room = SHOWN_COLUMNS.saturating_sub(before.width()).max(1);
        let carets = self.line[self.span.clone()].width().clamp(1, room);
        let rest = visible(&self.line[self.span.start..]);
        let mut lines = vec![
            format!("{before}{}", clip(&rest, room)),
            format!("{}{}", " ".repeat(before.width()), "^".repeat(carets)),
        ];
        lines.extend(self.suggestion());
        lines
    }

    /// The error as a command reports it.
    pub fn failure(&self) -> Failure {
        let failure = Failure::invalid(format!("bad gate: {self}"));
        self.caret_lines()
            .into_iter()
            .fold(failure, Failure::detail)
    }
}

/// A [`GateError`] that has not been given its line yet.
#[derive(Debug, Clone)]
pub struct SpannedError {
    mistake: GateErrorKind,
    span: Range<usize>,
    replacement: Option<String>,
}

impl SpannedError {
    pub fn new(mistake: GateErrorKind, span: Range<usize>) -> Self {
        Self {
            mistake,
            span,
            replacement: None,
        }
    }

    pub fn suggest(mut self, replacement: Option<impl Into<String>>) -> Self {
        self.replacement = replacement.map(Into::into);
        self
    }

    pub fn in_line(self, line: &str) -> GateError {
        GateError {
            mistake: self.mistake,
            line: line.to_owned(),
            span: self.span,
            replacement: self.replacement,
        }
    }
}
