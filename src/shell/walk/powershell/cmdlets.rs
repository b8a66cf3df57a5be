//! What a cmdlet does. One with a POSIX twin runs as a wrapper of it, so `Remove-Item` is also `rm`.

use super::call::Call;
use super::values::applied;
use super::{stream_of, texts_of};
use crate::shell::place::{Stream, unknown_stream};
use crate::shell::powershell::cmdlets::{Action, Binding, Cmdlet};
use crate::shell::powershell::syntax::Expression;
use crate::shell::powershell::{items, slashed_if_path};
use crate::shell::walk::{Context, Flow, Walker};
use crate::shell::word::split_words;
use crate::shell::{EffectKind, Invocation, Word};

impl Walker<'_> {
    pub(super) fn cmdlet(&mut self, cmdlet: Cmdlet, bindings: &[Binding], outer: &Context) -> Flow {
        let (mut words, mut arguments) = (vec![Word::new(cmdlet.name)], Vec::new());
        for binding in bindings {
            let values = binding
                .value
                .map(|value| self.unheeded(|it| it.evaluate(value, outer)));
            let values = values.unwrap_or_default();
            let name = binding.name.map(|name| format!("-{name}"));
            match (name, values.first()) {
                (Some(name), Some(value)) if binding.parameter.is_switch() => {
                    let is_off = value.text() == "False";
                    words.push(Word::new(if is_off { name + ":$false" } else { name }));
                }
                (name, _) => words.extend(name.map(Word::new).into_iter().chain(values.clone())),
            }
            arguments.push((binding, values));
        }
        self.with_redirects(&[], outer.clone(), texts_of(&words), |walker, context| {
            let call = Call {
                name: cmdlet.name,
                arguments,
                invocation: Invocation::new(words, None),
                context,
            };
            let preference = walker.state.variable("$whatifpreference");
            let is_dry = call.has("WhatIf")
                || (preference == Some(&[Word::new("True")]) && cmdlet.action.changes_files());
            let action = Some(cmdlet.action).filter(|_| !is_dry);
            let printed = walker.perform(action.unwrap_or(Action::Quiet), &call);
            Flow::printing(printed.unwrap_or_else(unknown_stream))
        })
    }

    /// Gives what it prints, if that is known.
    fn perform(&mut self, action: Action, call: &Call) -> Option<Stream> {
        match action {
            Action::Like(program) => {
                let words = [call.twin(program, &[]), self.paths(call, "Path")].concat();
                return Some(self.run_twin(words, call));
            }
            Action::Remove => return Some(self.remove(call)),
            Action::Duplicate | Action::Move | Action::Rename => {
                return self.transfer(action, call);
            }
            Action::Create => return self.create(call),
            Action::Read => return self.read(call),
            Action::Write => return self.write(call),
            Action::Export(parameter) => {
                self.affect(call, &EffectKind::Write(None), &self.paths(call, parameter));
                return None;
            }
            Action::Unpack => {
                let inside = |it: Word| it.part(&format!("{}/*", it.text()));
                let files: Vec<Word> = self
                    .paths(call, "DestinationPath")
                    .into_iter()
                    .map(inside)
                    .collect();
                self.affect(call, &EffectKind::Write(None), &files);
                return None;
            }
            Action::Search => return self.search(call),
            Action::Print => {
                let values = call.values("Object");
                self.run_twin([call.twin("echo", &[]), values.clone()].concat(), call);
                return Some(stream_of(values));
            }
            Action::Pass if call.has("First") || call.has("Last") => return self.cut(call),
            Action::Run => return self.run_text(call),
            Action::Start => return self.start(call),
            Action::Assign => self.set_on_drive(call, &call.values("Value")),
            _ => {}
        }
        let mut command = self.command(call.invocation.clone(), call.context);
        command.queries.extend(texts_of(&call.values("Query")));
        self.emit(command);
        match action {
            Action::List => Some(stream_of(self.children(call, true))),
            Action::Name => Some(stream_of(self.paths(call, "Path"))),
            Action::Join => {
                let parts = [
                    call.value("Path").into_iter().collect(),
                    call.values("ChildPath"),
                ];
                Some(stream_of(vec![
                    self.path_of(&Word::join(&parts.concat(), "/")),
                ]))
            }
            Action::Split => {
                let path = self.path_of(&call.value("Path")?);
                let (parent, leaf) = path.known()?.trim_end_matches('/').rsplit_once('/')?;
                Some(stream_of(vec![Word::new(if call.has("Leaf") {
                    leaf
                } else {
                    parent
                })]))
            }
            Action::Pass
                if call.name == "Out-String"
                    || (call.listings().is_some() && !call.has("Skip")) =>
            {
                call.input().cloned()
            }
            Action::Filter => filter(call),
            Action::Each => self.each(call),
            Action::Quiet | Action::Assign => Some(Vec::new()),
            _ => None,
        }
    }

    fn cut(&mut self, call: &Call) -> Option<Stream> {
        // `-First` stops the program before it, whose status is then lost.
        self.programs += usize::from(call.has("First"));
        let (program, lines) = match call.value("First") {
            Some(lines) => ("head -n", lines),
            None => ("tail -n", call.value("Last")?),
        };
        self.run_twin([call.twin(program, &[]), vec![lines]].concat(), call);
        // Which files are first is not known.
        None
    }

    fn each(&mut self, call: &Call) -> Option<Stream> {
        let input = call.input().cloned().unwrap_or_else(unknown_stream);
        match call.expression("Process")? {
            Expression::Block(body, _) => {
                Some(self.for_each("$_", &input, body, call.context).printed)
            }
            Expression::Text(member) => {
                let items = self.place().items_of(&input, true);
                applied(&items, &format!(".{}", member.to_lowercase()), &[]).map(stream_of)
            }
            _ => None,
        }
    }

    fn run_text(&mut self, call: &Call) -> Option<Stream> {
        let input = || Some(self.place().text_of(call.input()?));
        let code = call.value("Command").or_else(input);
        let mut context = call.inner_context();
        context.background |= call.name.starts_with("Start-");
        context.stdin = None;
        let first = self.script.commands.len();
        let code = code.filter(|it| it.known().is_some() || !it.text().starts_with('$'));
        // Any other parameter says where it runs: `-ComputerName`, `-Session`, `-WorkingDirectory`.
        let is_elsewhere = call.has("Other");
        let flow = code.map(|code| {
            if !context.background && !is_elsewhere {
                return self.run_block(&code, &context);
            }
            self.apart(|walker| {
                walker.state.remote |= is_elsewhere;
                walker.run_block(&code, &context)
            })
        });
        self.script.partial |= flow.is_none();
        if self.script.commands.len() == first {
            self.affect(call, &EffectKind::Read, &[]);
        }
        Some(flow?.printed)
    }

    /// `Start-Process` joins its arguments, and the program takes them apart again.
    fn start(&mut self, call: &Call) -> Option<Stream> {
        let line = Word::join(&call.values("Args"), " ");
        let word = |text: String| match slashed_if_path(&text) {
            _ if text.contains('$') => line.part(&text),
            Some(path) => Word::new(path),
            None => Word::new(text),
        };
        let mut words = vec![self.path_of(&call.value("Path")?)];
        words.extend(split_words(line.text())?.into_iter().map(word));
        let mut context = call.inner_context();
        context.background |= !call.has("Wait");
        let logs = [self.paths(call, "RSO"), self.paths(call, "RSE")].concat();
        self.unheeded(|walker| {
            walker.apart(|walker| {
                if let Some(folder) = walker.paths(call, "WorkingDirectory").first() {
                    walker.state.folder = walker.place().folder_named(folder);
                }
                walker.run(words, &context)
            })
        });
        if !logs.is_empty() {
            self.affect(call, &EffectKind::Write(None), &logs);
        }
        None
    }
}

/// `Where-Object`, with a block or with a property and a comparison.
fn filter(call: &Call) -> Option<Stream> {
    let test = match call.expression("Property")? {
        Expression::Text(property) => {
            let mut bindings = call.arguments.iter().map(|(binding, _)| binding.parameter);
            let operator = format!("-{}", bindings.find(|it| it.is_switch())?.name());
            let property = format!(".{}", property.to_lowercase());
            items::compared(
                &property,
                &operator.to_lowercase(),
                call.expression("Value")?,
            )?
        }
        block => items::test_of(block, "$_")?,
    };
    let listings = call.listings()?.into_iter();
    Some(stream_of(
        listings
            .map(|it| Word::selected(it.narrowed(&test)))
            .collect(),
    ))
}
