//! Turns text into [`Node`]s. Only this module knows the parser crate.
//!
//! `walk` follows what it gives.

mod words;

use std::cell::Cell;
use std::rc::Rc;

use shuck_ast as ast;
use shuck_parser::parser::Parser;
use shuck_parser::{ShellDialect, ShellProfile};

use super::syntax::{
    Assigned, Assignment, Direction, Joint, Node, Operation, Part, Phrase, Redirect, Simple,
    SourceText,
};
use super::{Dialect, powershell};

/// Deeper nesting than this is not read, so that the parser fits a small stack.
pub const DEEPEST_SYNTAX: usize = 32;
/// The zsh dialect is slow on nested parentheses, so it is tried only on lines with few.
const MOST_ZSH_PARENTHESES: usize = 32;
/// The tree takes up to 250 times the room of its text.
const LONGEST_SOURCE: usize = 1 << 20;
const LEAST_FUEL: usize = 100_000;

pub struct Parsed {
    pub node: Node,
    pub whole: bool,
    pub over_limit: bool,
}

pub fn parse(source: &str, dialect: Dialect) -> Parsed {
    let parse = |source| match dialect {
        Dialect::Posix => parse_at(source, 0),
        Dialect::PowerShell => powershell::parse(source),
        Dialect::Cmd => powershell::cmd::parse(source),
    };
    if source.len() <= LONGEST_SOURCE {
        return parse(source);
    }
    // Whole lines only: half of a path is another path.
    let end = memchr::memrchr(b'\n', &source.as_bytes()[..LONGEST_SOURCE]).unwrap_or(0);
    Parsed {
        whole: false,
        over_limit: true,
        ..parse(&source[..end])
    }
}

fn parse_at(source: &str, depth: usize) -> Parsed {
    let attempt = |dialect| {
        let (fuel, profile) = (LEAST_FUEL.max(source.len()), ShellProfile::native(dialect));
        let room = DEEPEST_SYNTAX.saturating_sub(depth);
        Parser::with_limits_and_profile(source, room, fuel, profile).parse()
    };
    let mut result = attempt(ShellDialect::Bash);
    if result.is_err() && source.matches('(').count() <= MOST_ZSH_PARENTHESES {
        let as_zsh = attempt(ShellDialect::Zsh);
        if as_zsh.is_ok() {
            result = as_zsh;
        }
    }
    let converter = Converter {
        source,
        depth,
        whole: Cell::new(result.is_ok()),
    };
    // The shell runs the lines before a syntax error, and none after it.
    let first_error = result
        .diagnostics
        .iter()
        .map(|it| it.span.start.line())
        .min();
    let statements = result.file.body.iter();
    let runs = |it: &&ast::Stmt| first_error.is_none_or(|line| it.span.start.line() < line);
    let nodes = statements
        .take_while(runs)
        .map(|it| converter.statement(it));
    Parsed {
        node: Node::Sequence(nodes.collect()),
        whole: converter.whole.get(),
        over_limit: result.diagnostics.iter().any(|it| is_limit(&it.message)),
    }
}

/// The parser tells its limits from syntax errors by their words alone.
fn is_limit(message: &str) -> bool {
    let limits = ["nesting too deep", "fuel exhausted", "chained operators"];
    limits.iter().any(|words| message.contains(words))
}

struct Converter<'a> {
    source: &'a str,
    /// How many backticks enclose the source.
    depth: usize,
    whole: Cell<bool>,
}

impl Converter<'_> {
    fn written(&self, span: ast::Span) -> &str {
        let range = span.start.offset()..span.end.offset();
        self.source.get(range).unwrap_or_default()
    }

    fn sequence(&self, statements: &ast::StmtSeq) -> Node {
        Node::Sequence(statements.iter().map(|it| self.statement(it)).collect())
    }

    fn statement(&self, statement: &ast::Stmt) -> Node {
        let redirects = statement.redirects.iter().map(|it| self.redirect(it));
        let redirects: Vec<Redirect> = redirects.collect();
        let mut node = match self.command(&statement.command) {
            Node::Simple(simple) => Node::Simple(Simple {
                redirects,
                ..simple
            }),
            node if redirects.is_empty() => node,
            node => Node::Redirected(Box::new(node), redirects),
        };
        if statement.negated {
            node = Node::Not(Box::new(node));
        }
        match statement.terminator {
            Some(ast::StmtTerminator::Background(_)) => Node::Background(Box::new(node)),
            _ => node,
        }
    }

    fn command(&self, command: &ast::Command) -> Node {
        match command {
            ast::Command::Simple(simple) => Node::Simple(self.simple(simple)),
            ast::Command::Decl(declaration) => Node::Simple(self.declaration(declaration)),
            ast::Command::Binary(binary) => self.binary(binary),
            ast::Command::Compound(compound) => self.compound(compound),
            ast::Command::Builtin(
                ast::BuiltinCommand::Exit(ast::ExitCommand { code, .. })
                | ast::BuiltinCommand::Return(ast::ReturnCommand { code, .. }),
            ) => Node::Exit {
                fails: code.as_ref().is_none_or(|it| self.written(it.span) != "0"),
            },
            ast::Command::Builtin(_) => Node::EMPTY,
            ast::Command::Function(function) => {
                let name = function.static_names().next().map(ToString::to_string);
                let body = Rc::new(self.statement(&function.body));
                Node::Function(name.unwrap_or_default(), body)
            }
            ast::Command::AnonymousFunction(function) => self.statement(&function.body),
        }
    }

    fn simple(&self, simple: &ast::SimpleCommand) -> Simple {
        let is_nameless = matches!(
            simple.name.parts.as_slice(),
            [ast::WordPartNode { kind: ast::WordPart::Literal(ast::LiteralText::Owned(text)), .. }]
                if text.is_empty()
        );
        let name = (!is_nameless).then_some(&simple.name);
        Simple {
            assignments: simple
                .assignments
                .iter()
                .map(|it| self.assignment(it))
                .collect(),
            words: self.phrases(name.into_iter().chain(&simple.args)),
            ..Simple::default()
        }
    }

    fn declaration(&self, declaration: &ast::DeclClause) -> Simple {
        let mut simple = Simple {
            exports: declaration.variant.as_str() == "export",
            ..Simple::default()
        };
        for operand in &declaration.operands {
            let assignment = match operand {
                ast::DeclOperand::Assignment(assignment) => self.assignment(assignment),
                ast::DeclOperand::Name(name) => Assignment {
                    name: name.name.to_string(),
                    value: Assigned::Same,
                    appends: false,
                },
                ast::DeclOperand::Flag(flag) => {
                    simple.exports |= self.written(flag.span).contains('x');
                    continue;
                }
                // `export $(cat .env)` sets names that are not known, and still runs `cat`.
                ast::DeclOperand::Dynamic(word) => Assignment {
                    name: String::new(),
                    value: Assigned::One(self.phrase(word)),
                    appends: false,
                },
            };
            simple.assignments.push(assignment);
        }
        simple
    }

    fn assignment(&self, assignment: &ast::Assignment) -> Assignment {
        let value = match &assignment.value {
            ast::AssignmentValue::Scalar(word) => Assigned::One(self.phrase(word)),
            ast::AssignmentValue::Compound(array) => Assigned::Array(self.phrases(
                array.elements.iter().map(|element| match element {
                    ast::ArrayElem::Sequential(value)
                    | ast::ArrayElem::Keyed { value, .. }
                    | ast::ArrayElem::KeyedAppend { value, .. } => &value.word,
                }),
            )),
        };
        Assignment {
            name: assignment.target.name.to_string(),
            value,
            appends: assignment.append,
        }
    }

    /// The parser nests a chain to the left, a level a link, so it is unrolled without recursion.
    fn binary(&self, binary: &ast::BinaryCommand) -> Node {
        let is_pipe = |op| matches!(op, ast::BinaryOp::Pipe | ast::BinaryOp::PipeAll);
        let (mut links, mut current) = (Vec::new(), binary);
        loop {
            let joint = if current.op == ast::BinaryOp::Or {
                Joint::Or
            } else {
                Joint::And
            };
            links.push((joint, self.statement(&current.right)));
            let left = &current.left;
            let is_plain = !left.negated && left.redirects.is_empty();
            match &left.command {
                ast::Command::Binary(next)
                    if is_plain && is_pipe(next.op) == is_pipe(binary.op) =>
                {
                    current = next;
                }
                _ => break,
            }
        }
        links.push((Joint::And, self.statement(&current.left)));
        links.reverse();
        if is_pipe(binary.op) {
            Node::Pipeline(links.into_iter().map(|(_, stage)| stage).collect())
        } else {
            Node::Chain(links)
        }
    }

    fn compound(&self, compound: &ast::CompoundCommand) -> Node {
        use ast::CompoundCommand as Compound;
        let boxed = |body| Box::new(self.sequence(body));
        let repeat = |condition, body| Node::While {
            condition: Box::new(condition),
            body: boxed(body),
        };
        let each = |name: &str, list, body| Node::For {
            name: name.to_owned(),
            list,
            body: boxed(body),
        };
        match compound {
            Compound::BraceGroup(body) => self.sequence(body),
            Compound::Subshell(body) => Node::Subshell(boxed(body)),
            Compound::If(it) => {
                let later = it
                    .elif_branches
                    .iter()
                    .map(|(condition, body)| (condition, body));
                let arms = [(&it.condition, &it.then_branch)].into_iter().chain(later);
                let arms = arms.map(|(test, body)| (self.sequence(test), self.sequence(body)));
                Node::Branches(arms.collect(), it.else_branch.as_ref().map(boxed))
            }
            Compound::Case(it) => {
                let falls = it
                    .cases
                    .iter()
                    .any(|arm| arm.terminator != ast::CaseTerminator::Break);
                let arms = it.cases.iter().map(|arm| {
                    let globs = arm
                        .patterns
                        .iter()
                        .map(|it| self.written(it.span).to_owned());
                    let test = Node::Match(self.phrase(&it.word), globs.collect());
                    (
                        if falls { Node::EMPTY } else { test },
                        self.sequence(&arm.body),
                    )
                });
                let subject = Node::Expansion(vec![self.phrase(&it.word)]);
                Node::Sequence(vec![subject, Node::Branches(arms.collect(), None)])
            }
            Compound::For(it) => {
                let name = it.targets.first().and_then(|target| target.name.as_deref());
                let list = it.words.as_ref().map(|words| self.phrases(words.iter()));
                each(
                    name.unwrap_or_default(),
                    list.unwrap_or_else(all_arguments),
                    &it.body,
                )
            }
            Compound::Foreach(it) => each(&it.variable, self.phrases(it.words.iter()), &it.body),
            Compound::Select(it) => each(&it.variable, self.phrases(it.words.iter()), &it.body),
            Compound::While(it) => repeat(self.sequence(&it.condition), &it.body),
            Compound::Until(it) => repeat(Node::Not(boxed(&it.condition)), &it.body),
            Compound::ArithmeticFor(it) => repeat(Node::EMPTY, &it.body),
            Compound::Repeat(it) => repeat(Node::EMPTY, &it.body),
            Compound::Time(it) => it
                .command
                .as_ref()
                .map_or(Node::EMPTY, |it| self.statement(it)),
            Compound::Coproc(it) => Node::Background(Box::new(self.statement(&it.body))),
            Compound::Always(it) => Node::Sequence(vec![
                self.sequence(&it.body),
                self.sequence(&it.always_body),
            ]),
            Compound::Conditional(it) => {
                let words = Node::Expansion(self.tested(&it.expression));
                match self.comparison(&it.expression) {
                    Some(test) => Node::Sequence(vec![words, test]),
                    None => words,
                }
            }
            Compound::Arithmetic(_) => Node::Expansion(Vec::new()),
        }
    }

    /// `[[ word == glob ]]`, or the same with `!=`.
    fn comparison(&self, expression: &ast::ConditionalExpr) -> Option<Node> {
        use ast::ConditionalExpr::{Binary, Pattern, Word};
        let Binary(it) = expression else { return None };
        let (Word(word), Pattern(glob)) = (&*it.left, &*it.right) else {
            return None;
        };
        let test = Node::Match(self.phrase(word), vec![self.written(glob.span).to_owned()]);
        match self.written(it.op_span) {
            "=" | "==" => Some(test),
            "!=" => Some(Node::Not(Box::new(test))),
            _ => None,
        }
    }

    fn tested(&self, expression: &ast::ConditionalExpr) -> Vec<Phrase> {
        use ast::ConditionalExpr as Test;
        let (mut phrases, mut pending) = (Vec::new(), vec![expression]);
        while let Some(expression) = pending.pop() {
            match expression {
                Test::Binary(it) => pending.extend([&*it.right, &*it.left]),
                Test::Unary(it) => pending.push(&it.expr),
                Test::Parenthesized(it) => pending.push(&it.expr),
                Test::Word(word) | Test::Regex(word) => phrases.push(self.phrase(word)),
                Test::Pattern(pattern) => {
                    for part in &pattern.parts {
                        if let ast::PatternPart::Word(word) = &part.kind {
                            phrases.push(self.phrase(word));
                        }
                    }
                }
                Test::VarRef(_) => {}
            }
        }
        phrases
    }

    fn redirect(&self, redirect: &ast::Redirect) -> Redirect {
        use ast::RedirectKind as Kind;
        let mut target = match &redirect.target {
            ast::RedirectTarget::Word(word) => self.phrase(word),
            ast::RedirectTarget::Heredoc(heredoc) => self.heredoc(&heredoc.body),
        };
        let names_descriptor = match target.as_slice() {
            [Part::Bare(text) | Part::Quoted(text)] => text
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'-'),
            _ => true,
        };
        let direction = match redirect.kind {
            Kind::Output | Kind::Clobber => Direction::Write,
            Kind::Append => Direction::Append,
            Kind::Input | Kind::ReadWrite => Direction::Read,
            Kind::HereDoc | Kind::HereDocStrip => Direction::Feed,
            Kind::HereString => {
                target.push(Part::Quoted("\n".to_owned()));
                Direction::Feed
            }
            Kind::DupInput => Direction::Duplicate,
            Kind::DupOutput if names_descriptor => Direction::Duplicate,
            Kind::DupOutput | Kind::OutputBoth => Direction::WriteBoth,
        };
        Redirect {
            descriptor: redirect.fd,
            direction,
            target,
        }
    }
}

/// `"$@"`, which a `for` with no list goes over.
fn all_arguments() -> Vec<Phrase> {
    vec![vec![Part::Expanded {
        source: SourceText::Variable("@".to_owned(), Operation::All),
        written: "$@".to_owned(),
        quoted: true,
    }]]
}
