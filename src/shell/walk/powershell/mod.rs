//! Follows PowerShell's statements. A program is run as under any other shell.

mod call;
mod cmdlets;
mod files;
mod values;

use super::{Context, Flow, MOST_ROUNDS, Walker};
use crate::shell::place::{Piece, Stream, unknown_stream};
use crate::shell::powershell::cmdlets::{Cmdlet, is_plain};
use crate::shell::powershell::syntax::{Argument, Expression, Statement};
use crate::shell::powershell::{items, slashed_if_path};
use crate::shell::syntax::Node;
use crate::shell::word::Certainty;
use crate::shell::{Dialect, Output, Word};

/// Values as a pipe carries them: a line each.
fn stream_of(values: Vec<Word>) -> Stream {
    let line = |value: Word| match value.certainty() {
        Certainty::Selected(_) => Piece::Text(value),
        _ => Piece::Text(value.part(&format!("{}\n", value.text()))),
    };
    values.into_iter().map(line).collect()
}

fn texts_of(words: &[Word]) -> Vec<String> {
    words.iter().map(|word| word.text().to_owned()).collect()
}

impl Walker<'_> {
    pub(super) fn statement(&mut self, statement: &Statement, context: &Context) -> Flow {
        match statement {
            Statement::Call(name, arguments) => return self.invoke(name, arguments, context),
            Statement::Print(value) => return self.print(value, context),
            Statement::Test(value) => drop(self.evaluate(value, context)),
            Statement::Assign(name, value) => self.assign_value(name, value, context),
            Statement::Each(name, list, body) => {
                let items = stream_of(self.evaluate(list, context));
                return self.for_each(name, &items, body, context);
            }
            Statement::Parameters(parameters) => self.take_arguments(parameters, context),
        }
        Flow::default()
    }

    /// A PowerShell line's status is that of its last program. So if none has run since `programs`
    /// were counted, the status of that moment still stands.
    pub(super) fn keep_status(
        &mut self,
        status: Option<usize>,
        programs: usize,
        context: &Context,
    ) {
        if context.dialect == Dialect::PowerShell && programs > 0 && programs == self.programs {
            self.after = status;
        }
    }

    /// A string that is shown is an `echo`, which may tell of a check's status.
    fn print(&mut self, value: &Expression, context: &Context) -> Flow {
        let values = self.evaluate(value, context);
        if context.output == Output::Shown && !values.is_empty() {
            let words = [&[Word::new("echo")], &values[..]].concat();
            self.with_redirects(&[], context.clone(), texts_of(&words), |it, context| {
                it.unheeded(|it| it.run(words, context))
            });
        }
        Flow::printing(stream_of(values))
    }

    fn for_each(&mut self, name: &str, items: &Stream, body: &Node, context: &Context) -> Flow {
        let mut lines = self.place().items_of(items, true);
        if lines.len() > MOST_ROUNDS {
            lines.clear();
        }
        for line in &mut lines {
            if let Certainty::Selected(listing) = line.certainty() {
                let reached = items::reached_by(body, name).map(|test| listing.narrowed(&test));
                *line = reached.map_or_else(|| Word::unknown(name), Word::selected);
            }
        }
        // Blank lines and those past the limit are not gone over, so what is printed has gaps.
        let is_whole = lines.len() == items.len();
        let context = Context {
            stdin: None,
            ..context.clone()
        };
        let flow = self.repeat(&name.to_lowercase(), lines, body, &context);
        Flow::printing(if is_whole {
            flow.printed
        } else {
            unknown_stream()
        })
    }

    fn take_arguments(&mut self, parameters: &[(String, Option<Expression>)], context: &Context) {
        let given = self.state.arguments.clone().unwrap_or_default();
        let given = given.get(1..).unwrap_or_default();
        let is_name = |word: &Word| word.text().starts_with('-');
        let mut loose = given.iter().take_while(|word| !is_name(word));
        for (name, default) in parameters {
            let is_it = |word: &Word| is_name(word) && word.text()[1..].eq_ignore_ascii_case(name);
            let named = given.windows(2).find(|pair| is_it(&pair[0]));
            let values = match (named.map(|pair| &pair[1]).or_else(|| loose.next()), default) {
                (Some(value), _) => vec![value.clone()],
                (None, Some(default)) => self.evaluate(default, context),
                (None, None) => vec![Word::unknown(format!("${name}"))],
            };
            self.set_variable(&format!("${name}"), values);
        }
    }

    fn invoke(&mut self, name: &Expression, arguments: &[Argument], context: &Context) -> Flow {
        let Some(name) = self.unheeded(|it| it.evaluate(name, context)).pop() else {
            return Flow::default();
        };
        let (lower, arguments) = (name.text().to_lowercase(), &self.spread(arguments));
        let is_function = self.state.function(&lower).is_some();
        if !is_function && let Some((cmdlet, bindings)) = Cmdlet::called(&lower, arguments) {
            return self.cmdlet(cmdlet, &bindings, context);
        }
        let mut words = self.unheeded(|it| it.plain_words(arguments, context));
        if name.text().starts_with('{') {
            words.insert(0, name.clone());
            let outer = self.state.arguments.replace(words.into());
            let flow = self.run_block(&name, context);
            self.state.arguments = outer;
            return flow;
        }
        // A script or a cmdlet keeps its spelling, for gates that name it.
        let path = self.path_of(&name);
        let name = match path.text().rsplit_once('/') {
            Some((folder, file)) if lower.rsplit('.').next() == Some("exe") => {
                path.part(&format!("{folder}/{}", file.to_lowercase()))
            }
            Some(_) => path,
            None if lower.contains('-') && !is_function => name,
            None => name.part(&lower),
        };
        self.programs += usize::from(!is_plain(name.text()));
        words.insert(0, name);
        let texts = texts_of(&words);
        // Another shell reads its own backslashes.
        if Dialect::of_program(words[0].text()).is_none() {
            for word in &mut words {
                if let Some(path) = slashed_if_path(word.text()) {
                    *word = word.part(&path);
                }
            }
        }
        self.with_redirects(&[], context.clone(), texts, |it, context| {
            it.call(words, context)
        })
    }

    /// Runs text as code. A script block's value is its text, braces and all.
    fn run_block(&mut self, code: &Word, context: &Context) -> Flow {
        let inside = code
            .text()
            .strip_prefix('{')
            .and_then(|it| it.strip_suffix('}'));
        self.code(inside.unwrap_or(code.text()), context)
    }

    /// Arguments as a program gets them.
    fn plain_words(&mut self, arguments: &[Argument], context: &Context) -> Vec<Word> {
        let mut words = Vec::new();
        for argument in arguments {
            match argument {
                Argument::Parameter(name, None) => words.push(Word::new(format!("-{name}"))),
                Argument::Parameter(name, Some(value)) => {
                    let value = Word::join(&self.evaluate(value, context), ",");
                    words.push(Word::join([&Word::new(format!("-{name}:")), &value], ""));
                }
                Argument::Value(list @ Expression::List(items)) if items.len() > 1 => {
                    words.push(Word::join(&self.evaluate(list, context), ","));
                }
                Argument::Value(value) => {
                    for value in self.evaluate(value, context) {
                        words.push(self.at_home(value));
                    }
                }
            }
        }
        words
    }
}
