//! Reads PowerShell's statements: lists, pipelines, calls, branches and loops.

use std::rc::Rc;

use super::scanner::{Parser, ends_word, is_name};
use super::status::push_joined;
use super::syntax::{Argument, Expression, Statement, duplicate, redirected, to_file};
use crate::shell::Dialect;
use crate::shell::parse::Parsed;
use crate::shell::syntax::{Direction, Joint, Node, Redirect};

/// The statements before a syntax error count, since the error may be the reader's own.
pub fn parse(source: &str) -> Parsed {
    let mut parser = Parser {
        rest: source.trim_start_matches('\u{feff}'),
        depth: 0,
        over_limit: false,
    };
    let mut nodes = Vec::new();
    let whole = parser.statements(&mut nodes).is_some() && parser.rest.is_empty();
    // PowerShell has no `<`, so this line was meant for a POSIX shell.
    if parser.rest.starts_with('<') {
        return crate::shell::parse::parse(source, Dialect::Posix);
    }
    Parsed {
        node: Node::Sequence(nodes),
        whole,
        over_limit: parser.over_limit,
    }
}

impl<'a> Parser<'a> {
    fn statements(&mut self, nodes: &mut Vec<Node>) -> Option<()> {
        while self.has_more() {
            let node = self.statement()?;
            push_joined(nodes, node);
        }
        Some(())
    }

    /// The statements up to a closing bracket.
    pub fn body(&mut self, close: &str) -> Option<Node> {
        let mut nodes = Vec::new();
        self.statements(&mut nodes)?;
        self.expect(close)?;
        Some(Node::Sequence(nodes))
    }

    fn block(&mut self) -> Option<Node> {
        self.expect("{")?;
        self.body("}")
    }

    fn condition(&mut self) -> Option<Node> {
        self.expect("(")?;
        let node = self.body(")")?;
        let test = Expression::of(&node).cloned().map(Statement::Test);
        Some(test.map_or(node, Node::from))
    }

    /// A statement whose output is a value, as on the right of `=`.
    pub fn value(&mut self) -> Option<Expression> {
        self.lines();
        let start = self.rest;
        let node = self.statement()?;
        Some(match Expression::of(&node) {
            Some(value) => value.clone(),
            None => Expression::Output(Rc::new(node), format!("$({})", self.since(start))),
        })
    }

    fn statement(&mut self) -> Option<Node> {
        self.deeper(|parser| {
            let start = parser.rest;
            let word = parser.take_while(|it| !ends_word(it)).to_ascii_lowercase();
            let next = parser.rest.trim_start().chars().next();
            match (word.as_str(), next) {
                ("if", Some('(')) => parser.branches(),
                ("foreach", Some('(')) => parser.each(),
                ("while" | "for", Some('(')) => Some(Node::While {
                    condition: Box::new(parser.condition()?),
                    body: Box::new(parser.block()?),
                }),
                ("do", Some('{')) => {
                    let body = parser.block()?;
                    (parser.keyword("while") || parser.keyword("until")).then_some(())?;
                    Some(Node::Sequence(vec![body, parser.condition()?]))
                }
                (label, _) if label.starts_with(':') => {
                    parser.lines();
                    parser.statement()
                }
                ("try", Some('{')) => parser.tried(),
                ("begin" | "process" | "end", Some('{')) => parser.block(),
                ("switch", Some('(' | '-')) => parser.switch(),
                ("function" | "filter", _) => parser.function(),
                ("param", Some('(')) => parser.parameters(),
                ("exit" | "return" | "throw" | "break" | "continue", _) => parser.leave(&word),
                _ => {
                    parser.rest = start;
                    parser.chain()
                }
            }
        })
    }

    fn branches(&mut self) -> Option<Node> {
        let mut arms = vec![(self.condition()?, self.block()?)];
        while self.keyword("elseif") {
            arms.push((self.condition()?, self.block()?));
        }
        let otherwise = if self.keyword("else") {
            Some(Box::new(self.block()?))
        } else {
            None
        };
        Some(Node::Branches(arms, otherwise))
    }

    fn each(&mut self) -> Option<Node> {
        self.expect("(")?;
        self.expect("$")?;
        let name = format!("${}", self.take_while(is_name));
        self.keyword("in").then_some(())?;
        let list = self.value()?;
        self.expect(")")?;
        Some(Statement::Each(name, list, self.block()?).into())
    }

    fn tried(&mut self) -> Option<Node> {
        let (mut nodes, mut arms) = (vec![self.block()?], Vec::new());
        while self.keyword("catch") {
            self.take_while(|it| it != '{');
            arms.push((Node::EMPTY, self.block()?));
        }
        nodes.extend((!arms.is_empty()).then_some(Node::Branches(arms, None)));
        if self.keyword("finally") {
            nodes.push(self.block()?);
        }
        Some(Node::Sequence(nodes))
    }

    fn switch(&mut self) -> Option<Node> {
        self.take_while(|it| it != '(');
        let (subject, mut arms) = (self.condition()?, Vec::new());
        self.expect("{")?;
        while self.has_more() {
            self.word()?;
            arms.push((Node::EMPTY, self.block()?));
        }
        self.expect("}")?;
        Some(Node::Sequence(vec![subject, Node::Branches(arms, None)]))
    }

    fn function(&mut self) -> Option<Node> {
        self.spaces();
        let name = self.take_while(|it| !ends_word(it)).to_lowercase();
        let mut nodes = Vec::new();
        if self.rest.trim_start().starts_with('(') {
            nodes.push(self.parameters()?);
        }
        nodes.push(self.block()?);
        Some(Node::Function(name, Rc::new(Node::Sequence(nodes))))
    }

    fn parameters(&mut self) -> Option<Node> {
        self.expect("(")?;
        let mut parameters = Vec::new();
        while self.expect(")").is_none() {
            while self.type_name().is_some() {
                self.lines();
            }
            self.expect("$")?;
            let name = self.take_while(is_name).to_owned();
            let default = match self.expect("=") {
                Some(()) => Some(self.operand()?),
                None => None,
            };
            parameters.push((name, default));
            self.expect(",");
        }
        Some(Statement::Parameters(parameters).into())
    }

    fn leave(&mut self, keyword: &str) -> Option<Node> {
        let value = if self.ends_call() {
            Expression::List(Vec::new())
        } else {
            self.value()?
        };
        let fails = match (keyword, &value) {
            ("return", _) => return Some(Statement::Print(value).into()),
            ("exit", Expression::Text(code)) => code != "0",
            ("exit", Expression::List(_)) => false,
            ("exit" | "throw", _) => true,
            _ => return Some(Node::EMPTY),
        };
        Some(Node::Sequence(vec![
            Statement::Test(value).into(),
            Node::Exit { fails },
        ]))
    }

    fn chain(&mut self) -> Option<Node> {
        let mut links = vec![(Joint::And, self.pipeline()?)];
        loop {
            self.spaces();
            let joint = match () {
                () if self.eat("&&") => Joint::And,
                () if self.eat("||") => Joint::Or,
                () => break,
            };
            self.lines();
            // The grammar wants `$(exit 1)` here, but what is meant is plain.
            let leaves = ["exit", "throw"].into_iter().find(|it| self.keyword(it));
            links.push(match leaves {
                Some(keyword) => (joint, self.leave(keyword)?),
                None => (joint, self.pipeline()?),
            });
        }
        let node = match links.len() {
            1 => links.pop()?.1,
            _ => Node::Chain(links),
        };
        Some(if self.eat("&") {
            Node::Background(Box::new(node))
        } else {
            node
        })
    }

    fn pipeline(&mut self) -> Option<Node> {
        let first = if self.starts_expression() {
            self.evaluated()?
        } else {
            self.call()?
        };
        let mut stages = vec![first];
        let pipe = |parser: &mut Self| parser.expect("|").filter(|()| !parser.eat("|"));
        while self.attempt(pipe).is_some() {
            self.lines();
            stages.push(self.call()?);
        }
        match stages.len() {
            1 => stages.pop(),
            _ => Some(Node::Pipeline(stages)),
        }
    }

    fn starts_expression(&self) -> bool {
        let word = self.rest.split(|it| ends_word(it) || it == '.').next();
        let is_number = |word: &str| word.parse::<u64>().is_ok();
        self.rest
            .starts_with(['$', '"', '\'', '(', '@', '[', '{', '!', '-', '+', ','])
            || word.is_some_and(is_number)
    }

    /// An expression that stands alone, or an assignment.
    fn evaluated(&mut self) -> Option<Node> {
        let expression = self.expression()?;
        self.spaces();
        let mut signs = ["=", "+=", "-=", "*=", "/=", "??="].into_iter();
        if let Some(sign) = signs.find(|sign| self.eat(sign)) {
            return Some(assignment(expression, sign, self.value()?));
        }
        let mut redirects = Vec::new();
        while let Some(stream) = self.redirected_stream() {
            redirects.push(self.redirect(stream)?);
            self.spaces();
        }
        let node = match expression {
            Expression::Output(node, _) => Rc::unwrap_or_clone(node),
            value => Statement::Print(value).into(),
        };
        Some(redirected(node, redirects))
    }

    fn ends_call(&mut self) -> bool {
        self.spaces();
        self.rest.is_empty() || self.rest.starts_with(['\n', ';', '|', '&', ')', '}'])
    }

    fn call(&mut self) -> Option<Node> {
        if self.eat("&") || self.eat(". ") {
            self.spaces();
        }
        let name = self.word()?;
        let (mut arguments, mut redirects) = (Vec::new(), Vec::new());
        while !self.ends_call() {
            if let Some(stream) = self.redirected_stream() {
                redirects.push(self.redirect(stream)?);
            } else if self.rest.starts_with('<') {
                return None;
            } else if self.eat("--%") {
                let words = super::cmd::words(self.take_while(|it| it != '\n' && it != '|'));
                arguments.extend(words.into_iter().map(Argument::Value));
            } else {
                arguments.push(self.argument()?);
            }
        }
        Some(redirected(
            Statement::Call(name, arguments).into(),
            redirects,
        ))
    }

    fn argument(&mut self) -> Option<Argument> {
        let name = self.attempt(|parser| {
            (parser.eat("-") || parser.eat("–")).then_some(())?;
            let name = parser.take_while(is_name);
            let ends = parser
                .rest
                .chars()
                .next()
                .is_none_or(|it| ends_word(it) || it == ':');
            (name.starts_with(char::is_alphabetic) && ends).then(|| name.to_owned())
        });
        Some(match name {
            Some(name) if self.eat(":") => Argument::Parameter(name, Some(self.words()?)),
            Some(name) => Argument::Parameter(name, None),
            None => Argument::Value(self.words()?),
        })
    }

    /// A word, or several with commas between.
    fn words(&mut self) -> Option<Expression> {
        self.spaces();
        self.list(Self::word)
    }

    /// What stands before a `>`: a number, `*` or nothing.
    fn redirected_stream(&mut self) -> Option<&'a str> {
        self.attempt(|parser| {
            let stream = parser.take_while(|it| it == '*' || it.is_ascii_digit());
            (stream.len() <= 1 && parser.eat(">")).then_some(stream)
        })
    }

    fn redirect(&mut self, stream: &str) -> Option<Redirect> {
        let descriptor = stream.parse().ok();
        if self.eat("&") {
            return Some(duplicate(descriptor, self.take_while(is_name)));
        }
        let direction = if self.eat(">") {
            Direction::Append
        } else {
            Direction::Write
        };
        self.spaces();
        Some(to_file(descriptor, direction, self.word()?))
    }
}

/// A variable whose member or element is set is unknown from then on.
fn assignment(target: Expression, sign: &str, value: Expression) -> Node {
    let statement = match target {
        Expression::Variable(name) if sign == "=" => Statement::Assign(name, value),
        Expression::Variable(name) => {
            let step = (sign.trim_end_matches('=').to_owned(), vec![value]);
            let old = Box::new(Expression::Variable(name.clone()));
            Statement::Assign(name, Expression::Applied(old, vec![step]))
        }
        Expression::Applied(ref whole, _) if let Expression::Variable(name) = &**whole => {
            Statement::Assign(name.clone(), Expression::Opaque(vec![value]))
        }
        _ => Statement::Test(value),
    };
    statement.into()
}
