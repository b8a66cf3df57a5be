//! One command: its assignments, its redirects, and whatever it starts in its turn.

use std::rc::Rc;
use std::sync::Arc;

use super::{Context, Flow, Walker};
use crate::shell::arguments::Takes;
use crate::shell::place::{Piece, Place, Stream, is_device, unknown_stream};
use crate::shell::programs::launch::{Inner, Launch};
use crate::shell::programs::{self, Run};
use crate::shell::syntax::{Assigned, Direction, Node, Part, Redirect, Simple, SourceText};
use crate::shell::{Command, EffectKind, Invocation, Output, Pipeline, Setting, Word};

/// A command's redirects, once their targets are expanded.
#[derive(Default)]
struct Opened {
    files: Vec<OpenFile>,
    /// As they stand in the pipeline's text.
    shown: Vec<String>,
    /// Standard output no longer reaches a pipe or a substitution.
    diverts: bool,
}

struct OpenFile {
    target: Word,
    direction: Direction,
    takes_output: bool,
}

impl Walker<'_> {
    pub(super) fn simple(&mut self, simple: &Simple, outer: &Context) -> Flow {
        let words = self.unheeded(|walker| walker.fields(&simple.words, outer));
        let mut context = outer.clone();
        if simple.words.is_empty() {
            self.assign(simple, outer);
        } else {
            for assignment in &simple.assignments {
                if let Assigned::One(phrase) = &assignment.value {
                    let value = self.unheeded(|walker| walker.whole(phrase, outer));
                    context.settings.push(Setting {
                        name: assignment.name.clone(),
                        value,
                    });
                }
            }
        }
        let texts: Vec<String> = words.iter().map(|word| word.text().to_owned()).collect();
        self.with_redirects(&simple.redirects, context, texts, |walker, context| {
            if words.is_empty() {
                Flow::default()
            } else {
                walker.call(words, context)
            }
        })
    }

    pub(super) fn redirected(
        &mut self,
        body: &Node,
        redirects: &[Redirect],
        outer: &Context,
    ) -> Flow {
        self.with_redirects(redirects, outer.clone(), Vec::new(), |walker, context| {
            walker.walk(body, context)
        })
    }

    fn assign(&mut self, simple: &Simple, context: &Context) {
        for assignment in &simple.assignments {
            let (name, before) = (&assignment.name, self.after);
            let old = || {
                self.variable(name)
                    .unwrap_or_else(|| vec![Word::unknown(format!("${name}"))])
            };
            let mut words = if assignment.appends {
                old()
            } else {
                Vec::new()
            };
            match &assignment.value {
                Assigned::One(phrase) => {
                    words.push(self.whole(phrase, context));
                    self.state.assign(name, vec![Word::join(&words, "")]);
                }
                Assigned::Array(phrases) => {
                    words.extend(self.fields(phrases, context));
                    self.state.assign(name, words);
                }
                Assigned::Same => {}
            }
            if simple.exports {
                self.state.export(name);
                self.after = before;
            }
        }
    }

    pub(super) fn with_redirects(
        &mut self,
        redirects: &[Redirect],
        mut context: Context,
        mut texts: Vec<String>,
        body: impl FnOnce(&mut Self, &Context) -> Flow,
    ) -> Flow {
        let opened = self.unheeded(|walker| walker.open(redirects, &mut context));
        let (first, folder, id) = (
            self.script.commands.len(),
            self.state.folder.clone(),
            self.pipelines,
        );
        let mut flow = body(self, &context);
        let place = Place {
            folder,
            ..self.place()
        };
        let mut carrier = Command::default();
        for file in &opened.files {
            let text = || {
                let printed = Some(&flow.printed).filter(|_| file.takes_output)?;
                place.text_of(printed).known().map(str::to_owned)
            };
            let kind = match file.direction {
                Direction::Read => EffectKind::Read,
                Direction::Append => EffectKind::Append(text()),
                _ => EffectKind::Write(text()),
            };
            programs::add_effect(&mut carrier, &place, kind, &file.target, false);
        }
        let has_effects = !carrier.effects.is_empty() || carrier.edits_unknown_path;
        if has_effects && self.script.commands.len() == first {
            let bare = self.command(Invocation::default(), &context);
            self.emit(bare);
        }
        if let Some(last) = self.script.commands[first..].last_mut() {
            carrier
                .effects
                .iter()
                .for_each(|effect| self.trail.record(effect));
            last.effects.append(&mut carrier.effects);
            last.edits_unknown_path |= carrier.edits_unknown_path;
        }
        // A command that is alone, or is a stage of the enclosing pipeline, shows its redirects.
        let is_simple = !texts.is_empty();
        texts.extend(opened.shown);
        let text: Arc<str> = texts.join(" ").into();
        for command in &mut self.script.commands[first..] {
            let is_own = command.pipeline.stages == 1 || command.pipeline.id <= id;
            if is_own && command.pipeline.text.is_empty() {
                command.pipeline.text = Arc::clone(&text);
            } else if is_own && !is_simple && !text.is_empty() {
                command.pipeline.text = format!("{} {text}", command.pipeline.text).into();
            }
        }
        if opened.diverts {
            flow.printed.clear();
        }
        flow
    }

    fn open(&mut self, redirects: &[Redirect], context: &mut Context) -> Opened {
        let mut opened = Opened::default();
        for Redirect {
            descriptor,
            direction,
            target,
        } in redirects
        {
            if let (
                Direction::Read,
                [
                    Part::Expanded {
                        source: SourceText::Process(body),
                        ..
                    },
                ],
            ) = (direction, target.as_slice())
            {
                context.stdin = Some(Rc::new(self.captured(body, context)));
                continue;
            }
            let target = self.whole(target, context);
            let number = descriptor.map(|it| it.to_string()).unwrap_or_default();
            let sign = match direction {
                Direction::Feed => {
                    context.stdin = Some(Rc::new(vec![Piece::Text(target)]));
                    continue;
                }
                Direction::Duplicate => {
                    opened.shown.push(format!("{number}>&{}", target.text()));
                    continue;
                }
                Direction::Read => "<",
                Direction::Write => ">",
                Direction::WriteBoth => "&>",
                Direction::Append => ">>",
            };
            opened
                .shown
                .push(format!("{number}{sign} {}", target.text()));
            let path = self.place().path(&target);
            let takes_output = *direction != Direction::Read && descriptor.is_none_or(|it| it == 1);
            if *direction == Direction::Read {
                context.stdin = Some(Rc::new(
                    path.map_or_else(unknown_stream, |it| vec![Piece::File(it)]),
                ));
            } else if takes_output && !matches!(target.text(), "/dev/stdout" | "/dev/stderr") {
                context.output = path
                    .filter(|_| !is_device(&target))
                    .map_or(Output::Lost, Output::File);
                opened.diverts = true;
            }
            opened.files.push(OpenFile {
                target,
                direction: *direction,
                takes_output,
            });
        }
        opened
    }

    pub(super) fn call(&mut self, words: Vec<Word>, context: &Context) -> Flow {
        let name = words[0].text().to_owned();
        let Some(body) = self.state.function(&name) else {
            return self.run(words, context);
        };
        let outer = self.state.arguments.replace(words.into());
        // A function that calls itself adds nothing new the second time.
        self.state.undefine(&name);
        let flow = self.walk(&body, context);
        self.state.define(&name, &body);
        self.state.arguments = outer;
        flow
    }

    pub(super) fn command(&mut self, invocation: Invocation, context: &Context) -> Command {
        let alone = |id| Pipeline {
            id,
            stages: 1,
            ..Pipeline::default()
        };
        Command {
            wrappers: context.wrappers.clone(),
            invocation,
            settings: [self.state.exported(), context.settings.clone()].concat(),
            folder: self.state.folder.clone(),
            repository: self.place().repository(),
            remote: self.state.remote,
            output: context.output.clone(),
            pipeline: context
                .pipeline
                .clone()
                .unwrap_or_else(|| alone(self.new_pipeline())),
            conditional: context.conditional,
            background: context.background,
            ..Command::default()
        }
    }

    pub(super) fn run(&mut self, words: Vec<Word>, context: &Context) -> Flow {
        let by_path = words
            .first()
            .filter(|name| name.text().contains(['/', '\\']) && !name.text().starts_with('@'));
        let file = by_path.and_then(|name| self.place().path(name));
        let invocation = Invocation::new(words, file).found_with(self.project.case);
        let arguments = invocation.sorted();
        let mut command = self.command(invocation.clone(), context);
        let stdin = context.stdin.as_deref();
        let mut run = Run {
            invocation: &invocation,
            arguments,
            place: self.place(),
            stdin,
        };
        let wrapped = programs::wrappers::launches(&run);
        let own_words = wrapped.first().map_or(usize::MAX, |launch| launch.start);
        for flag in arguments
            .flags
            .iter()
            .filter(|it| it.takes == Takes::Folder && it.place < own_words)
        {
            run.place.folder = flag
                .value
                .as_ref()
                .and_then(|folder| run.place.folder_named(folder));
        }
        command.folder.clone_from(&run.place.folder);
        command.repository = run.place.repository();
        let (printed, spawned) = if wrapped.is_empty() {
            programs::describe(&run, &mut command)
        } else {
            Default::default()
        };
        let folder = run.place.folder;
        self.trail.trees.extend(command.new_tree());

        let first = self.script.commands.len();
        let mut flow = Flow::printing(printed);
        for launch in wrapped {
            flow.printed.extend(self.launch(launch, &command, context));
        }
        if self.script.commands.len() > first {
            return flow;
        }
        let parent = Command {
            folder,
            invocation: invocation.clone(),
            ..Command::default()
        };
        self.emit(command);
        for launch in spawned {
            self.unheeded(|walker| walker.launch(launch, &parent, context));
        }
        self.builtin(&invocation, arguments)
            .map_or(flow, Flow::printing)
    }

    /// Follows a command that another one starts.
    fn launch(&mut self, launch: Launch, parent: &Command, outer: &Context) -> Stream {
        let mut context = outer.clone();
        context.wrappers.push(parent.invocation.clone());
        context.settings.extend(launch.settings);
        context
            .settings
            .retain(|setting| !launch.unset.contains(&setting.name));
        context.stdin = context.stdin.filter(|_| launch.passes_stdin);
        context.conditional |= launch.conditional;
        let step = |walker: &mut Self| {
            walker.state.remote |= launch.remote;
            walker.state.folder = parent.folder.clone().filter(|_| !launch.remote);
            launch
                .unset
                .iter()
                .for_each(|name| walker.state.forget(name));
            match launch.inner {
                Inner::Words(words) if walker.afford(words.len()) => {
                    walker.nested(|it| it.run(words, &context))
                }
                Inner::Words(_) => Flow::default(),
                Inner::Code {
                    text,
                    arguments,
                    options,
                } => {
                    context.dialect = launch.dialect;
                    if !launch.same_shell {
                        walker.start_shell(arguments, &options, &context);
                    }
                    walker.code(text.text(), &context)
                }
            }
        };
        if launch.same_shell {
            step(self).printed
        } else {
            self.apart(step).printed
        }
    }

    fn start_shell(&mut self, arguments: Vec<Word>, options: &[Word], context: &Context) {
        (self.state.exits_on_error, self.state.pipefail) = (false, false);
        self.set(options);
        self.state.arguments = Some(arguments.into());
        for setting in &context.settings {
            self.state
                .assign(&setting.name, vec![setting.value.clone()]);
        }
    }
}
