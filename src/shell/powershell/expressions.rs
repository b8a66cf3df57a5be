//! Reads PowerShell's values: words, strings, variables, operators and members.

use std::rc::Rc;

use super::methods::Method;
use super::scanner::{Parser, ends_word, is_name};
use super::syntax::{Expression, Statement};
use crate::shell::syntax::Node;
use crate::text::listed;

/// The types to which a cast leaves a path or a text as it is.
const PLAIN_TYPES: &str = "string string[] array io.fileinfo io.directoryinfo";

/// How tightly operators bind, as far as the reader cares.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Logic,
    Comparison,
    Arithmetic,
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Option<Expression> {
        self.operation(Level::Logic, true)
    }

    /// An expression among others, where a comma ends it.
    pub fn operand(&mut self) -> Option<Expression> {
        self.operation(Level::Logic, false)
    }

    fn operation(&mut self, level: Level, has_lists: bool) -> Option<Expression> {
        let operand = |parser: &mut Self| {
            parser.lines();
            match level {
                Level::Logic => parser.operation(Level::Comparison, has_lists),
                Level::Comparison => parser.operation(Level::Arithmetic, has_lists),
                Level::Arithmetic if has_lists => parser.list(Self::unary),
                Level::Arithmetic => parser.unary(),
            }
        };
        let (first, mut steps) = (operand(self)?, Vec::new());
        while let Some(operator) = self.attempt(|parser| parser.operator(level)) {
            steps.push((operator, vec![operand(self)?]));
        }
        Some(applied(first, steps))
    }

    fn operator(&mut self, wanted: Level) -> Option<String> {
        self.spaces();
        let start = self.rest;
        let mut signs = ["-", "+", "*", "/", "%", "..", "??", "?", ":"].into_iter();
        if signs.find(|sign| self.eat(sign))? == "-" {
            self.take_while(char::is_alphabetic);
        }
        let operator = self.since(start).to_lowercase();
        let level = match operator.as_str() {
            _ if self.rest.starts_with(['=', '>']) => return None,
            "-and" | "-or" | "-xor" | "?" | ":" => Level::Logic,
            word if word.len() > 2 => Level::Comparison,
            _ => Level::Arithmetic,
        };
        (level == wanted).then_some(operator)
    }

    pub fn list(&mut self, item: fn(&mut Self) -> Option<Expression>) -> Option<Expression> {
        let mut items = vec![item(self)?];
        self.spaces();
        while self.eat(",") {
            self.lines();
            items.push(item(self)?);
            self.spaces();
        }
        match items.len() {
            1 => items.pop(),
            _ => Some(Expression::List(items)),
        }
    }

    fn unary(&mut self) -> Option<Expression> {
        let start = self.rest;
        let inner = |parser: &mut Self| {
            parser.lines();
            parser.deeper(Self::unary)
        };
        if ["!", "-", "+", ","].iter().any(|sign| self.eat(sign)) {
            self.take_while(char::is_alphabetic);
            let negates = listed("! -not", &self.since(start).to_lowercase());
            let value = inner(self)?;
            return Some(if negates {
                Expression::Not(Box::new(value))
            } else {
                Expression::Opaque(vec![value])
            });
        }
        let value = match self.type_name() {
            Some(name) if self.eat("::") => self.static_member(&name)?,
            Some(name)
                if self
                    .rest
                    .trim_start_matches(' ')
                    .starts_with(starts_operand) =>
            {
                return Some(match inner(self)? {
                    value @ Expression::Variable(_) if self.rest.starts_with('=') => value,
                    value if listed(PLAIN_TYPES, &name) => value,
                    value => Expression::Opaque(vec![value]),
                });
            }
            Some(_) => Expression::Opaque(Vec::new()),
            None if self.rest.starts_with(|it: char| it.is_ascii_digit()) => {
                let fraction = |it: &mut Self| {
                    (it.eat(".") && !it.take_while(is_name).is_empty()).then_some(())
                };
                self.take_while(is_name);
                self.attempt(fraction);
                Expression::text(self.since(start))
            }
            None => self.primary()?,
        };
        let value = self.members(value)?;
        let _ = self.eat("++") || self.eat("--");
        Some(value)
    }

    /// `io.file` for `[System.IO.File]`. An attribute is passed over in the same way.
    pub fn type_name(&mut self) -> Option<String> {
        let mut open = 0;
        let end = self.rest.strip_prefix('[')?.find(|it| {
            open += i32::from(it == '[') - i32::from(it == ']');
            open < 0
        })?;
        let name = self.rest[1..=end].to_lowercase();
        self.rest = &self.rest[end + 2..];
        Some(name.trim_start_matches("system.").to_owned())
    }

    fn static_member(&mut self, kind: &str) -> Option<Expression> {
        let name = format!("{kind}::{}", self.take_while(is_name).to_lowercase());
        let values = if self.eat("(") {
            self.operands()?
        } else {
            Vec::new()
        };
        Some(match Method::named(&name) {
            Some(method) => output_of(method.call(values)),
            None if name == "io.path::gettemppath" => Expression::Variable("$env:TEMP".to_owned()),
            None => Expression::Opaque(values),
        })
    }

    /// A method's arguments, after its `(`.
    fn operands(&mut self) -> Option<Vec<Expression>> {
        let mut values = Vec::new();
        while self.expect(")").is_none() {
            values.push(self.deeper(Self::operand)?);
            self.expect(",");
        }
        Some(values)
    }

    fn members(&mut self, value: Expression) -> Option<Expression> {
        let mut steps = Vec::new();
        let dot = |parser: &mut Self| {
            let has_dot = parser.eat(".") || parser.eat("?.") || parser.eat("::");
            let is_member = parser
                .rest
                .starts_with(|it| is_name(it) || "$'\"(".contains(it));
            (has_dot && is_member).then(|| parser.take_while(is_name).to_lowercase())
        };
        loop {
            let (name, operands) = match self.attempt(dot) {
                Some(name) if name.is_empty() => ("[]".to_owned(), vec![self.primary()?]),
                Some(name) if self.eat("(") => (format!(".{name}()"), self.operands()?),
                Some(name) if self.rest.starts_with('{') && listed("where foreach", &name) => {
                    (format!(".{name}()"), vec![self.primary()?])
                }
                Some(name) => (format!(".{name}"), Vec::new()),
                None if self.eat("[") => {
                    let index = self.deeper(Self::expression)?;
                    self.expect("]")?;
                    ("[]".to_owned(), vec![index])
                }
                None => return Some(applied(value, steps)),
            };
            let statement = match (Method::named(&name), operands.as_slice()) {
                (Some(method), _) => {
                    method.call([applied(value, steps)].into_iter().chain(operands))
                }
                (_, [Expression::Block(body, _)]) if name == ".foreach()" => {
                    Statement::Each("$_".to_owned(), applied(value, steps), Node::clone(body))
                }
                _ => {
                    steps.push((name, operands));
                    continue;
                }
            };
            return self.deeper(|parser| parser.members(output_of(statement)));
        }
    }

    fn primary(&mut self) -> Option<Expression> {
        let start = self.rest;
        if self.eat("(") || self.eat("$(") || self.eat("@(") {
            let node = Rc::new(self.body(")")?);
            let written = self.since(start).trim_start_matches(['$', '@']);
            let output = Expression::Output(node, format!("${written}"));
            Some(if start.starts_with('@') {
                Expression::List(vec![output])
            } else {
                output
            })
        } else if self.eat("{") {
            let node = Rc::new(self.body("}")?);
            Some(Expression::Block(node, self.since(start).to_owned()))
        } else if self.eat("@{") {
            self.table()
        } else if self.eat("@'") {
            self.take_until("\n")?;
            let text = if self.eat("'@") {
                ""
            } else {
                self.take_until("\n'@")?
            };
            Some(Expression::text(text.strip_suffix('\r').unwrap_or(text)))
        } else if self.eat("@\"") {
            self.take_until("\n")?;
            let text = if self.rest.starts_with("\"@") {
                Expression::text("")
            } else {
                self.joined(
                    |rest| rest.starts_with("\n\"@") || rest.starts_with("\r\n\"@"),
                    false,
                )?
            };
            self.expect("\"@").map(|()| text)
        } else if self.eat("'") {
            let mut text = self.take_until("'")?.to_owned();
            while self.eat("'") {
                text.extend(["'", self.take_until("'")?]);
            }
            Some(Expression::Text(text))
        } else if self.eat("\"") {
            let mut parts = Vec::new();
            loop {
                parts.push(self.joined(|rest| rest.starts_with('"'), false)?);
                self.eat("\"").then_some(())?;
                if !self.eat("\"") {
                    return Some(side_by_side(parts));
                }
                parts.push(Expression::text("\""));
            }
        } else {
            self.variable()
        }
    }

    fn variable(&mut self) -> Option<Expression> {
        let name = self.attempt(|parser| {
            parser.eat("$").then_some(())?;
            let start = parser.rest;
            if parser.eat("{") {
                return parser.take_until("}");
            }
            if !parser.eat("?") && !parser.take_while(is_name).is_empty() {
                // A drive or a scope: `$env:PATH`.
                parser.attempt(|it| {
                    (it.eat(":") && !it.take_while(is_name).is_empty()).then_some(())
                });
            }
            Some(parser.since(start)).filter(|name| !name.is_empty())
        })?;
        Some(Expression::Variable(format!("${name}")))
    }

    fn table(&mut self) -> Option<Expression> {
        let mut entries = Vec::new();
        while self.has_more() {
            let key = self.take_until("=")?.trim_matches([' ', '"', '\'']);
            entries.push((key.to_owned(), self.value()?));
        }
        self.expect("}").map(|()| Expression::Table(entries))
    }

    /// Text with escapes, variables and `$(...)` in it. In a word, quotes count too.
    fn joined(&mut self, ends: fn(&str) -> bool, is_word: bool) -> Option<Expression> {
        let (mut parts, mut text) = (Vec::new(), String::new());
        while let Some(letter) = self.rest.chars().next().filter(|_| !ends(self.rest)) {
            let part = match letter {
                '$' if self.rest.starts_with("$(") => Some(self.primary()?),
                '$' if self.rest.starts_with("${") => Some(self.variable()?),
                '$' => self.variable(),
                '"' | '\'' if is_word => Some(self.primary()?),
                _ => None,
            };
            if let Some(part) = part {
                parts.extend([Expression::Text(std::mem::take(&mut text)), part]);
                continue;
            }
            let mut letters = self.rest[letter.len_utf8()..].chars();
            text.push(match (letter == '`').then(|| letters.next()).flatten() {
                None => letter,
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                Some(other) => other,
            });
            self.rest = letters.as_str();
        }
        parts.push(Expression::Text(text));
        Some(side_by_side(parts))
    }

    /// A command's name or one of its arguments, where bare text is a string.
    pub fn word(&mut self) -> Option<Expression> {
        let start = self.rest;
        let splat = |parser: &mut Self| {
            let name = parser.eat("@").then(|| parser.take_while(is_name))?;
            let ends = parser.rest.chars().next().is_none_or(ends_word);
            (ends && !name.is_empty()).then(|| Expression::Variable(format!("@{name}")))
        };
        if let Some(variable) = self.attempt(splat) {
            return Some(variable);
        }
        let openers = ["(", "$(", "@(", "{", "@{", "@'", "@\"", "'", "\""];
        let first = if openers.iter().any(|it| start.starts_with(it)) {
            Some(self.primary()?)
        } else {
            self.variable()
        };
        let mut parts = Vec::new();
        if let Some(first) = first {
            parts.push(self.members(first)?);
        }
        let is_closed = start.starts_with(['(', '{']) && !self.rest.starts_with(['\\', '/']);
        if !is_closed && !self.rest.starts_with(['>', '<']) {
            let ends = |rest: &str| {
                rest.starts_with(ends_word) || rest.starts_with("`\n") || rest.starts_with("`\r")
            };
            parts.push(self.joined(ends, true)?);
        }
        (self.rest.len() < start.len()).then(|| side_by_side(parts))
    }
}

fn starts_operand(letter: char) -> bool {
    letter.is_ascii_digit() || "$@([{'\"".contains(letter)
}

fn output_of(statement: Statement) -> Expression {
    Expression::Output(Rc::new(statement.into()), "$VALUE".to_owned())
}

fn applied(value: Expression, steps: Vec<(String, Vec<Expression>)>) -> Expression {
    if steps.is_empty() {
        value
    } else {
        Expression::Applied(Box::new(value), steps)
    }
}

fn side_by_side(mut parts: Vec<Expression>) -> Expression {
    parts.retain(|part| !matches!(part, Expression::Text(text) if text.is_empty()));
    match parts.len() {
        0 | 1 => parts.pop().unwrap_or(Expression::text("")),
        _ => Expression::Joined(parts),
    }
}
