//! The things that a gate names: commands, paths, tools, branches and checks.

use std::fmt;

use super::PathGlob;
use super::scanner::quote_as;
use crate::evidence::{CheckKind, Wanted};
use crate::shell::CommandPattern;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OperandKind {
    Command,
    Path,
    Tool,
    Word,
    Check,
}

impl fmt::Display for OperandKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Command => "a command",
            Self::Path => "a path",
            Self::Tool => "a tool",
            Self::Word => "a word",
            Self::Check => "a check",
        })
    }
}

/// What an action, or its `except`, is narrowed to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operands {
    Any,
    Commands(Vec<CommandOperand>),
    Paths(Vec<PathGlob>),
    Tools(Vec<ToolGlob>),
    Branches(Vec<String>),
}

impl Operands {
    /// The globs, if the operands are paths.
    pub fn paths(&self) -> &[PathGlob] {
        match self {
            Self::Paths(paths) => paths,
            _ => &[],
        }
    }

    /// Each operand as it was written, without backticks.
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Any => Vec::new(),
            Self::Commands(commands) => commands.iter().map(Operand::text).collect(),
            Self::Paths(paths) => paths.iter().map(Operand::text).collect(),
            Self::Branches(branches) => branches.iter().map(Operand::text).collect(),
            Self::Tools(tools) => tools.iter().map(Operand::text).collect(),
        }
    }
}

impl fmt::Display for Operands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => Ok(()),
            Self::Commands(commands) => Listed(commands).fmt(f),
            Self::Paths(paths) => Listed(paths).fmt(f),
            Self::Branches(branches) => Listed(branches).fmt(f),
            Self::Tools(tools) => Listed(tools).fmt(f),
        }
    }
}

pub trait Operand: Sized {
    const KIND: OperandKind;

    /// The operand, or why the text cannot be one.
    fn read(text: &str) -> Result<Self, String>;

    fn text(&self) -> &str;
}

/// Operands as a gate spells them.
pub struct Listed<'a, T>(pub &'a [T]);

impl<T: Operand> fmt::Display for Listed<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, operand) in self.0.iter().enumerate() {
            let comma = if index == 0 { "" } else { ", " };
            write!(f, "{comma}{}", quote_as(T::KIND, operand.text()))?;
        }
        Ok(())
    }
}

/// `release/*` is meant for `release/2/fix` too.
pub fn branch_matches(glob: &str, branch: &str) -> bool {
    let flat = |text: &str| text.replace('/', "\u{1}");
    fast_glob::glob_match(flat(glob), flat(branch))
}

/// A flag, an argument or a setting, for `with` and `without`; a branch; or a kind of subagent.
impl Operand for String {
    const KIND: OperandKind = OperandKind::Word;

    fn read(text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }

    fn text(&self) -> &str {
        self
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CommandOperand {
    text: String,
    pattern: CommandPattern,
}

impl CommandOperand {
    pub fn pattern(&self) -> &CommandPattern {
        &self.pattern
    }
}

impl Operand for CommandOperand {
    const KIND: OperandKind = OperandKind::Command;

    fn read(text: &str) -> Result<Self, String> {
        Ok(Self {
            text: text.to_owned(),
            pattern: CommandPattern::parse(text)?,
        })
    }

    fn text(&self) -> &str {
        &self.text
    }
}

/// `test`, `build`, `lint`, `typecheck`, or a command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Check(CommandOperand);

impl Check {
    pub fn wanted(&self) -> Wanted<'_> {
        let kind = match self.text() {
            "tests" => Some(CheckKind::Test),
            "type-check" => Some(CheckKind::Typecheck),
            name => CheckKind::from_name(name),
        };
        kind.map_or(Wanted::Command(self.0.pattern()), Wanted::Kind)
    }
}

impl Operand for Check {
    const KIND: OperandKind = OperandKind::Check;

    fn read(text: &str) -> Result<Self, String> {
        CommandOperand::read(text).map(Self)
    }

    fn text(&self) -> &str {
        self.0.text()
    }
}

/// `WebFetch`, `mcp__github__*` or `Agent(reviewer)`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolGlob {
    text: String,
}

impl ToolGlob {
    /// `which` is the agent or the skill that the call names.
    pub fn matches(&self, name: &str, which: Option<&str>) -> bool {
        let fits = |glob: &str, text: &str| {
            fast_glob::glob_match(glob.to_lowercase(), text.to_lowercase())
        };
        let Some((tool, wanted)) = self.text.trim_end_matches(')').split_once('(') else {
            // As in a permission rule, a server's name stands for all its tools.
            let of_server =
                self.text.starts_with("mcp__") && fits(&format!("{}__*", self.text), name);
            return fits(&self.text, name) || of_server;
        };
        // A plugin's skill is `plugin:skill`.
        let is_wanted = |which: &str| {
            fits(wanted, which) || which.rsplit(':').next().is_some_and(|it| fits(wanted, it))
        };
        fits(tool, name) && which.is_some_and(is_wanted)
    }
}

impl Operand for ToolGlob {
    const KIND: OperandKind = OperandKind::Tool;

    fn read(text: &str) -> Result<Self, String> {
        if text.contains('(') != text.ends_with(')') || text.starts_with('(') {
            return Err("write `Name` or `Name(which)`".to_owned());
        }
        if text.contains('(')
            && !["agent(", "task(", "skill("]
                .iter()
                .any(|it| text.to_lowercase().starts_with(it))
        {
            return Err(
                "only `Agent` and `Skill` take a name; try `run`, `edit` or `matching /RE/`"
                    .to_owned(),
            );
        }
        Ok(Self {
            text: text.to_owned(),
        })
    }

    fn text(&self) -> &str {
        &self.text
    }
}
