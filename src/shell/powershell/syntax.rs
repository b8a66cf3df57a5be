//! What PowerShell has and a POSIX shell lacks: named parameters, and values that are not text.

use std::rc::Rc;

use crate::shell::syntax::{Direction, Node, Part, Redirect, SourceText};

#[derive(Debug, Clone)]
pub enum Statement {
    /// A cmdlet, a function, a script or a program, by its name.
    Call(Expression, Vec<Argument>),
    /// A value that is printed.
    Print(Expression),
    /// A value that only a branch or a loop looks at.
    Test(Expression),
    Assign(String, Expression),
    Each(String, Expression, Node),
    /// `param(...)`, with each default.
    Parameters(Vec<(String, Option<Expression>)>),
}

#[derive(Debug, Clone)]
pub enum Argument {
    /// `-Name`, or `-Name:value`.
    Parameter(String, Option<Expression>),
    Value(Expression),
}

#[derive(Debug, Clone)]
pub enum Expression {
    Text(String),
    /// As it is written, with its `$`, or with the `@` that spreads it into arguments.
    Variable(String),
    /// The parts of a word, or of a string in double quotes.
    Joined(Vec<Expression>),
    /// `a, b` or `@(a)`.
    List(Vec<Expression>),
    /// `@{ key = value }`
    Table(Vec<(String, Expression)>),
    /// What `(...)` or `$(...)` gives, and how it is written.
    Output(Rc<Node>, String),
    /// `{...}`, and how it is written.
    Block(Rc<Node>, String),
    Not(Box<Expression>),
    /// A value, and each operator or member that is applied to it in turn, with its operands.
    /// Names are in lower case: `-replace`, `+`, `.fullname`, `.trim()`, `[]`.
    Applied(Box<Expression>, Vec<(String, Vec<Expression>)>),
    /// A value that is not followed, with any expressions inside it.
    Opaque(Vec<Expression>),
}

impl From<Statement> for Node {
    fn from(statement: Statement) -> Self {
        Node::PowerShell(Box::new(statement))
    }
}

impl Expression {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    /// The value of a node that is only a value.
    pub fn of(node: &Node) -> Option<&Self> {
        match node {
            Node::Sequence(nodes) if nodes.len() == 1 => Self::of(&nodes[0]),
            Node::PowerShell(statement) => match &**statement {
                Statement::Print(value) | Statement::Test(value) => Some(value),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn is_variable(&self, name: &str) -> bool {
        matches!(self, Self::Variable(it) if it.eq_ignore_ascii_case(name))
    }
}

pub(super) fn to_file(descriptor: Option<i32>, direction: Direction, file: Expression) -> Redirect {
    Redirect {
        descriptor,
        direction,
        target: vec![Part::Expanded {
            source: SourceText::File(Rc::new(file)),
            written: String::new(),
            quoted: true,
        }],
    }
}

pub(super) fn redirected(node: Node, redirects: Vec<Redirect>) -> Node {
    if redirects.is_empty() {
        node
    } else {
        Node::Redirected(Box::new(node), redirects)
    }
}

/// `2>&1`
pub(super) fn duplicate(descriptor: Option<i32>, onto: &str) -> Redirect {
    Redirect {
        descriptor,
        direction: Direction::Duplicate,
        target: vec![Part::Quoted(onto.to_owned())],
    }
}
