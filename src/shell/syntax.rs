//! A line's syntax, cut down to what the reader follows.

use std::rc::Rc;

use super::powershell::syntax::{Expression, Statement};

#[derive(Debug, Clone)]
pub enum Node {
    Simple(Simple),
    Sequence(Vec<Node>),
    /// `a && b || c`. The first link is `And`.
    Chain(Vec<(Joint, Node)>),
    Pipeline(Vec<Node>),
    Not(Box<Node>),
    Background(Box<Node>),
    Subshell(Box<Node>),
    Redirected(Box<Node>, Vec<Redirect>),
    /// `if` and `case`: conditions with their bodies, and then the `else`.
    Branches(Vec<(Node, Node)>, Option<Box<Node>>),
    For {
        name: String,
        list: Vec<Phrase>,
        body: Box<Node>,
    },
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    Function(String, Rc<Node>),
    /// `exit` or `return`.
    Exit {
        fails: bool,
    },
    /// Words that are expanded and not run, as in `[[ ... ]]`.
    Expansion(Vec<Phrase>),
    /// Whether a word fits one of some globs, as an arm of `case` asks. It expands nothing.
    Match(Phrase, Vec<String>),
    PowerShell(Box<Statement>),
}

impl Node {
    pub const EMPTY: Node = Node::Sequence(Vec::new());

    /// Whether it ends by leaving the script with a failure.
    pub fn bails_out(&self) -> bool {
        match self {
            Node::Exit { fails } => *fails,
            Node::Sequence(nodes) => nodes.last().is_some_and(Node::bails_out),
            Node::Chain(links) => links
                .last()
                .is_some_and(|(joint, node)| *joint == Joint::And && node.bails_out()),
            _ => false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Joint {
    And,
    Or,
}

#[derive(Debug, Clone, Default)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Phrase>,
    pub redirects: Vec<Redirect>,
    /// It is an `export`, so its assignments reach later commands.
    pub exports: bool,
}

#[derive(Debug, Clone)]
pub struct Assignment {
    pub name: String,
    pub value: Assigned,
    pub appends: bool,
}

#[derive(Debug, Clone)]
pub enum Assigned {
    One(Phrase),
    Array(Vec<Phrase>),
    /// `export NAME`.
    Same,
}

#[derive(Debug, Clone)]
pub struct Redirect {
    pub descriptor: Option<i32>,
    pub direction: Direction,
    pub target: Phrase,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Write,
    /// `&>`
    WriteBoth,
    Append,
    Read,
    /// A heredoc or a here-string.
    Feed,
    /// `2>&1`
    Duplicate,
}

/// A word before it is expanded.
pub type Phrase = Vec<Part>;

#[derive(Debug, Clone)]
pub enum Part {
    /// Text outside quotes, where `*`, `~` and braces have a meaning.
    Bare(String),
    Quoted(String),
    Expanded {
        source: SourceText,
        /// As it stands in the line.
        written: String,
        quoted: bool,
    },
}

#[derive(Debug, Clone)]
pub enum SourceText {
    Variable(String, Operation),
    /// `$(...)`
    Output(Rc<Node>),
    /// `<(...)`
    Process(Rc<Node>),
    /// Arithmetic, with any words inside it.
    Number(Phrase),
    /// An expansion that is not followed, with any words inside it.
    Opaque(Phrase),
    /// What a redirect of PowerShell names.
    File(Rc<Expression>),
}

#[derive(Debug, Clone)]
pub enum Operation {
    Value,
    /// `${list[@]}`
    All,
    /// `${name:-default}`
    Default(Phrase),
    /// `${name%pattern}` and its three relatives.
    Trim {
        pattern: String,
        from_end: bool,
        longest: bool,
    },
    /// `${name/old/new}`
    Replace {
        old: String,
        new: Phrase,
        all: bool,
    },
}
