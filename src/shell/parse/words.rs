//! Words: quotes, backslashes, braces, and what stands to be expanded.

use std::rc::Rc;

use shuck_ast as ast;

use super::{Converter, DEEPEST_SYNTAX, parse_at};
use crate::shell::syntax::{Node, Operation, Part, Phrase, SourceText};
use crate::text::expand_braces;

/// Braces in a longer word are taken as text.
const LONGEST_BRACED_WORD: usize = 1024;
/// `{1..1000}` stands for its first values only.
const MOST_OF_A_RANGE: usize = 16;
/// Encloses the number of a part that takes no share in brace expansion.
const MARK: char = '\0';

impl Converter<'_> {
    /// Words as arguments, with their braces expanded.
    pub(super) fn phrases<'w>(&self, words: impl Iterator<Item = &'w ast::Word>) -> Vec<Phrase> {
        words.flat_map(|word| unbraced(self.phrase(word))).collect()
    }

    pub(super) fn phrase(&self, word: &ast::Word) -> Phrase {
        let mut phrase = Vec::new();
        self.add_parts(&word.parts, false, &mut phrase);
        phrase
    }

    fn add_parts(&self, parts: &[ast::WordPartNode], quoted: bool, phrase: &mut Phrase) {
        for part in parts {
            let written = self.written(part.span);
            let source = match &part.kind {
                // The parser removes some backslashes and keeps others, so the source is read anew.
                ast::WordPart::Literal(literal) => {
                    let text = match literal {
                        ast::LiteralText::Owned(text) => text,
                        _ => written,
                    };
                    if quoted {
                        phrase.push(Part::Quoted(unescape(text, "$`\"\\")));
                    } else {
                        add_bare(text, phrase);
                    }
                    continue;
                }
                ast::WordPart::SingleQuoted { value, .. } => {
                    phrase.push(Part::Quoted(value.slice(self.source).to_owned()));
                    continue;
                }
                ast::WordPart::DoubleQuoted { parts, .. } => {
                    if parts.is_empty() {
                        phrase.push(Part::Quoted(String::new()));
                    }
                    self.add_parts(parts, true, phrase);
                    continue;
                }
                ast::WordPart::ZshQualifiedGlob(_) => {
                    add_bare(written, phrase);
                    continue;
                }
                other => self.source_of(other, written, quoted),
            };
            let written = written.to_owned();
            phrase.push(Part::Expanded {
                source,
                written,
                quoted,
            });
        }
    }

    fn source_of(&self, part: &ast::WordPart, written: &str, quoted: bool) -> SourceText {
        match part {
            ast::WordPart::Variable(name) => variable(name),
            ast::WordPart::CommandSubstitution { body, .. } => self.output(body, written, quoted),
            ast::WordPart::ProcessSubstitution { body, .. } => {
                SourceText::Process(Rc::new(self.sequence(body)))
            }
            ast::WordPart::ArithmeticExpansion {
                expression_word_ast,
                ..
            } => SourceText::Number(self.phrase(expression_word_ast)),
            ast::WordPart::Parameter(parameter) => self.parameter(parameter),
            ast::WordPart::ParameterExpansion {
                reference,
                operator,
                operand_word_ast,
                ..
            } => self.operation(reference, operator, operand_word_ast.as_deref()),
            ast::WordPart::ArrayAccess(reference) => access(reference),
            _ => SourceText::Opaque(Vec::new()),
        }
    }

    /// Backticks take a level of backslashes off their text, which the parser does not.
    fn output(&self, body: &ast::StmtSeq, written: &str, quoted: bool) -> SourceText {
        let inside = written
            .strip_prefix('`')
            .and_then(|it| it.strip_suffix('`'));
        let node = match inside.filter(|text| text.contains('\\')) {
            None => self.sequence(body),
            Some(_) if self.depth >= DEEPEST_SYNTAX => {
                self.whole.set(false);
                Node::EMPTY
            }
            Some(text) => {
                let escaped = if quoted { "$`\"\\" } else { "$`\\" };
                let parsed = parse_at(&unescape(text, escaped), self.depth + 1);
                self.whole.set(self.whole.get() && parsed.whole);
                parsed.node
            }
        };
        SourceText::Output(Rc::new(node))
    }

    fn parameter(&self, parameter: &ast::ParameterExpansion) -> SourceText {
        match parameter.bourne() {
            Some(ast::BourneParameterExpansion::Access { reference }) => access(reference),
            Some(ast::BourneParameterExpansion::Operation {
                reference,
                operator,
                operand_word_ast,
                ..
            }) => self.operation(reference, operator, operand_word_ast.as_deref()),
            _ => SourceText::Opaque(Vec::new()),
        }
    }

    fn operation(
        &self,
        reference: &ast::VarRef,
        operator: &ast::ParameterOp,
        operand: Option<&ast::Word>,
    ) -> SourceText {
        use ast::ParameterOp as Op;
        let operand = || operand.map(|word| self.phrase(word)).unwrap_or_default();
        let text = |pattern: &ast::Pattern| self.written(pattern.span).to_owned();
        let trim = |pattern, from_end, longest| Operation::Trim {
            pattern: text(pattern),
            from_end,
            longest,
        };
        let operation = match operator {
            Op::Error => Operation::Value,
            Op::UseDefault | Op::AssignDefault => Operation::Default(operand()),
            Op::RemovePrefixShort { pattern } => trim(pattern, false, false),
            Op::RemovePrefixLong { pattern } => trim(pattern, false, true),
            Op::RemoveSuffixShort { pattern } => trim(pattern, true, false),
            Op::RemoveSuffixLong { pattern } => trim(pattern, true, true),
            Op::ReplaceFirst {
                pattern,
                replacement_word_ast,
                ..
            }
            | Op::ReplaceAll {
                pattern,
                replacement_word_ast,
                ..
            } => Operation::Replace {
                old: text(pattern),
                new: self.phrase(replacement_word_ast),
                all: matches!(operator, Op::ReplaceAll { .. }),
            },
            _ => return SourceText::Opaque(operand()),
        };
        SourceText::Variable(reference.name.to_string(), operation)
    }

    pub(super) fn heredoc(&self, body: &ast::HeredocBody) -> Phrase {
        let convert = |part: &ast::HeredocBodyPartNode| {
            let written = self.written(part.span);
            let source = match &part.kind {
                ast::HeredocBodyPart::Literal(text) => {
                    return Part::Quoted(text.as_str(self.source, part.span).to_owned());
                }
                ast::HeredocBodyPart::Variable(name) => variable(name),
                ast::HeredocBodyPart::CommandSubstitution { body, .. } => {
                    self.output(body, written, false)
                }
                ast::HeredocBodyPart::ArithmeticExpansion {
                    expression_word_ast,
                    ..
                } => SourceText::Number(self.phrase(expression_word_ast)),
                ast::HeredocBodyPart::Parameter(parameter) => self.parameter(parameter),
            };
            Part::Expanded {
                source,
                written: written.to_owned(),
                quoted: true,
            }
        };
        body.parts.iter().map(convert).collect()
    }
}

fn variable(name: &str) -> SourceText {
    let operation = if matches!(name, "@" | "*") {
        Operation::All
    } else {
        Operation::Value
    };
    SourceText::Variable(name.to_owned(), operation)
}

fn access(reference: &ast::VarRef) -> SourceText {
    if reference.has_array_selector() {
        SourceText::Variable(reference.name.to_string(), Operation::All)
    } else if reference.subscript.is_some() {
        SourceText::Opaque(Vec::new())
    } else {
        variable(&reference.name)
    }
}

/// Removes a backslash before any of `escaped`, and one before a newline with its newline.
fn unescape(text: &str, escaped: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letters.next_if(|next| letter == '\\' && (*next == '\n' || escaped.contains(*next))) {
            Some('\n') => {}
            next => plain.push(next.unwrap_or(letter)),
        }
    }
    plain
}

/// Text outside quotes. Within braces the parser leaves quotes in it.
fn add_bare(text: &str, phrase: &mut Phrase) {
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match (letter, phrase.last_mut()) {
            ('\\', _) => {
                let escaped = letters.next().filter(|next| *next != '\n');
                phrase.extend(escaped.map(|next| Part::Quoted(next.to_string())));
            }
            ('"' | '\'', _) => {
                let inside = letters.by_ref().take_while(|next| *next != letter);
                phrase.push(Part::Quoted(inside.collect()));
            }
            (_, Some(Part::Bare(last))) => last.push(letter),
            _ => phrase.push(Part::Bare(letter.to_string())),
        }
    }
}

fn unbraced(phrase: Phrase) -> Vec<Phrase> {
    let opens = |part: &Part| matches!(part, Part::Bare(text) if text.contains('{'));
    if !phrase.iter().any(opens) {
        return vec![phrase];
    }
    let mark = |(number, part): (usize, &Part)| match part {
        Part::Bare(text) => spell_out_range(&text.replace(MARK, "")),
        _ => format!("{MARK}{number}{MARK}"),
    };
    let marked: String = phrase.iter().enumerate().map(mark).collect();
    let is_long = |part: &Part| match part {
        Part::Bare(text) | Part::Quoted(text) | Part::Expanded { written: text, .. } => {
            text.len() > LONGEST_BRACED_WORD
        }
    };
    if marked.len() > LONGEST_BRACED_WORD || phrase.iter().any(is_long) {
        return vec![phrase];
    }
    let restore = |(place, piece): (usize, &str)| match place % 2 {
        0 => (!piece.is_empty()).then(|| Part::Bare(piece.to_owned())),
        _ => phrase.get(piece.parse::<usize>().ok()?).cloned(),
    };
    let unmark = |text: &String| text.split(MARK).enumerate().filter_map(restore).collect();
    expand_braces(&marked).iter().map(unmark).collect()
}

/// `{08..10}` as `{08,09,10}`.
fn spell_out_range(text: &str) -> String {
    let spelled = || {
        let (before, rest) = text.split_once('{')?;
        let (range, after) = rest.split_once('}')?;
        let (first, last) = range.split_once("..")?;
        let width = if first.starts_with('0') {
            first.len()
        } else {
            0
        };
        let numbers = first.parse::<u64>().ok()?..=last.parse().ok()?;
        let numbers = numbers
            .take(MOST_OF_A_RANGE)
            .map(|it| format!("{it:0width$}"));
        let numbers: Vec<String> = numbers.collect();
        (numbers.len() > 1).then(|| format!("{before}{{{}}}{after}", numbers.join(",")))
    };
    spelled().unwrap_or_else(|| text.to_owned())
}
