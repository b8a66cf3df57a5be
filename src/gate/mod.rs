//! The gate language and its evaluator.
//!
//! A gate is one line, `VERDICT ACTION [OPERAND, ...] [CONDITION ...]`. It fires when the action
//! happens and all its conditions hold.
//! `rules::gates` runs the gates in force through it, for the hook, `try` and `audit` alike.

mod action;
mod asked;
mod assent;
mod builtin;
mod condition;
mod content;
mod diagnose;
mod error;
mod evaluate;
mod file_actions;
mod file_change;
mod history;
mod holds;
mod moment;
mod occurrence;
mod operand;
mod parse;
mod passed;
mod path_glob;
mod pattern;
mod push;
mod reach;
mod regex_budget;
mod sample;
mod scanner;
mod searches;
mod slips;
mod temporary;
#[cfg(test)]
mod tests;
mod verdict;
mod wording;

use std::fmt;

pub use action::{Action, FileAction};
#[cfg(test)]
pub use asked::asks_to_commit;
pub use assent::is_assent;
pub use builtin::{Builtin, CodeLine, code_lines, sidelines_tests};
pub use condition::{Condition, ContentTest};
pub use error::{GateError, GateErrorKind};
pub use moment::{Caller, EvalContext, Firing, GateResult, Moment};
pub use operand::{Check, CommandOperand, Operand, OperandKind, Operands, ToolGlob};
pub use path_glob::PathGlob;
pub use pattern::Pattern;
pub use regex_budget::RegexBudget;
pub use scanner::quote_operand;
pub use verdict::Verdict;

#[derive(Debug, Clone)]
pub struct Gate {
    pub verdict: Verdict,
    pub action: Action,
    pub operands: Operands,
    pub conditions: Vec<Condition>,
    /// The line as it was written, which an error's span points into.
    source: String,
    /// The same line with `by` as a word of its operands. The gate fires on that reading too.
    literal: Option<Box<Self>>,
}

impl Gate {
    /// Reads a line and compiles no regex, so it is cheap enough for every call of the hook.
    pub fn parse(line: &str) -> Result<Self, GateError> {
        Self::parse_within(line, &RegexBudget::default())
    }

    /// For one of many gates, whose regexes share a budget.
    pub fn parse_within(line: &str, budget: &RegexBudget) -> Result<Self, GateError> {
        parse::gate(line, budget)
    }

    /// [`Gate::parse`], then [`Gate::validate`]: for a line that is about to be written to a card.
    pub fn parse_and_validate(line: &str) -> Result<Self, GateError> {
        Self::validate_within(line, &RegexBudget::default())
    }

    /// [`Gate::parse_within`], then [`Gate::validate`].
    pub fn validate_within(line: &str, budget: &RegexBudget) -> Result<Self, GateError> {
        let gate = Self::parse_within(line, budget)?;
        gate.validate()?;
        Ok(gate)
    }

    /// Makes sure that every regex will compile.
    pub fn validate(&self) -> Result<(), GateError> {
        self.conditions
            .iter()
            .filter_map(Condition::pattern)
            .try_for_each(Pattern::validate)
            .map_err(|fault| fault.in_line(&self.source))
    }

    /// A built-in action with no operand and no condition.
    pub fn builtin(verdict: Verdict, builtin: Builtin) -> Self {
        Self {
            verdict,
            action: Action::Builtin(builtin),
            operands: Operands::Any,
            conditions: Vec::new(),
            source: String::new(),
            literal: None,
        }
    }
}

/// The canonical spelling, which parses back to the same gate.
impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.verdict, self.action)?;
        if self.operands != Operands::Any {
            write!(f, " {}", self.operands)?;
        }
        for (at, condition) in self.conditions.iter().enumerate() {
            match condition {
                // Bare, these would be more words of the condition before.
                Condition::By(agents)
                    if at > 0 && !agents.iter().all(|it| Caller::is_general(it)) =>
                {
                    write!(f, " by `{}`", agents.join("`, `"))?;
                }
                _ => write!(f, " {condition}")?,
            }
        }
        Ok(())
    }
}

impl PartialEq for Gate {
    fn eq(&self, other: &Self) -> bool {
        (self.verdict, self.action) == (other.verdict, other.action)
            && self.operands == other.operands
            && self.conditions == other.conditions
    }
}

impl Eq for Gate {}

impl serde::Serialize for Gate {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
