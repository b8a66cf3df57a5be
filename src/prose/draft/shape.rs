//! A gate line in the making.

use crate::gate::{Action, FileAction, Verdict, quote_operand};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shape {
    pub action: Action,
    pub operands: Vec<String>,
    pub conditions: Vec<String>,
}

impl Shape {
    pub fn any(action: Action) -> Self {
        Self::of(action, Vec::new())
    }

    pub fn of(action: Action, operands: Vec<String>) -> Self {
        Self {
            action,
            operands,
            conditions: Vec::new(),
        }
    }

    /// Adds a condition on operands, if there are any.
    pub fn and(mut self, condition: &str, operands: &[impl AsRef<str>]) -> Self {
        if !operands.is_empty() {
            self.conditions
                .push(format!("{condition} {}", written(operands)));
        }
        self
    }

    /// Adds a condition on a regex.
    pub fn and_text(mut self, condition: &str, pattern: &str, flags: &str) -> Self {
        let pattern = pattern.replace('/', r"\/").replace("-->", "--[>]");
        self.conditions
            .push(format!("{condition} /{pattern}/{flags}"));
        self
    }

    pub fn writes(&self) -> bool {
        matches!(self.action, Action::File(action) if action != FileAction::Read)
    }

    pub fn line(&self, verdict: Verdict) -> String {
        let head = format!("{verdict} {} {}", self.action, written(&self.operands));
        [head.trim_end(), &self.conditions.join(" ")]
            .join(" ")
            .trim_end()
            .to_owned()
    }
}

fn written(operands: &[impl AsRef<str>]) -> String {
    let mut written: Vec<String> = Vec::new();
    for operand in operands {
        let operand = quote_operand(operand.as_ref()).to_string();
        if !written.contains(&operand) {
            written.push(operand);
        }
    }
    written.join(", ")
}
