//! What must hold, beside the action, for a gate to fire.

use std::fmt;

use super::operand::Listed;
use super::{Check, CommandOperand, Operands, PathGlob, Pattern, ToolGlob};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Condition {
    Except(Operands),
    With(Vec<String>),
    Without(Vec<String>),
    In(Vec<PathGlob>),
    Matching(Pattern),
    NotMatching(Pattern),
    Content(ContentTest, Pattern),
    On(Vec<String>),
    /// `main`, or kinds of subagent.
    By(Vec<String>),
    UnlessAsked(Pattern),
    AfterEditing(Vec<PathGlob>),
    UntilPassed(Vec<Check>),
    UntilRan(Vec<CommandOperand>),
    UntilRead(Vec<PathGlob>),
    UntilEdited(Vec<PathGlob>),
    UntilUsed(Vec<ToolGlob>),
}

/// A question about a file's text before and after an edit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ContentTest {
    Adding,
    Removing,
    Containing,
    Lacking,
}

impl Condition {
    /// Every condition's opening words.
    pub const NAMES: [&str; 19] = [
        "except",
        "with",
        "without",
        "in",
        "matching",
        "not matching",
        "adding",
        "removing",
        "containing",
        "lacking",
        "on",
        "by",
        "unless asked",
        "after editing",
        "until passed",
        "until ran",
        "until read",
        "until edited",
        "until used",
    ];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Except(_) => "except",
            Self::With(_) => "with",
            Self::Without(_) => "without",
            Self::In(_) => "in",
            Self::Matching(_) => "matching",
            Self::NotMatching(_) => "not matching",
            Self::Content(ContentTest::Adding, _) => "adding",
            Self::Content(ContentTest::Removing, _) => "removing",
            Self::Content(ContentTest::Containing, _) => "containing",
            Self::Content(ContentTest::Lacking, _) => "lacking",
            Self::On(_) => "on",
            Self::By(_) => "by",
            Self::UnlessAsked(_) => "unless asked",
            Self::AfterEditing(_) => "after editing",
            Self::UntilPassed(_) => "until passed",
            Self::UntilRan(_) => "until ran",
            Self::UntilRead(_) => "until read",
            Self::UntilEdited(_) => "until edited",
            Self::UntilUsed(_) => "until used",
        }
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        match self {
            Self::Matching(pattern)
            | Self::NotMatching(pattern)
            | Self::Content(_, pattern)
            | Self::UnlessAsked(pattern) => Some(pattern),
            _ => None,
        }
    }

    /// Whether it asks what has happened in the session.
    pub fn needs_session(&self) -> bool {
        matches!(
            self,
            Self::UnlessAsked(_)
                | Self::AfterEditing(_)
                | Self::UntilPassed(_)
                | Self::UntilRan(_)
                | Self::UntilRead(_)
                | Self::UntilEdited(_)
                | Self::UntilUsed(_)
        )
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if matches!(self, Self::AfterEditing(paths) if paths.is_empty()) {
            return f.write_str(self.name());
        }
        write!(f, "{} ", self.name())?;
        match self {
            Self::Except(operands) => operands.fmt(f),
            Self::With(words) | Self::Without(words) | Self::On(words) | Self::By(words) => {
                Listed(words).fmt(f)
            }
            Self::In(paths)
            | Self::AfterEditing(paths)
            | Self::UntilRead(paths)
            | Self::UntilEdited(paths) => Listed(paths).fmt(f),
            Self::Matching(pattern)
            | Self::NotMatching(pattern)
            | Self::Content(_, pattern)
            | Self::UnlessAsked(pattern) => pattern.fmt(f),
            Self::UntilPassed(checks) => Listed(checks).fmt(f),
            Self::UntilRan(commands) => Listed(commands).fmt(f),
            Self::UntilUsed(tools) => Listed(tools).fmt(f),
        }
    }
}
