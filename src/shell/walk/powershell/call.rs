//! A call of a cmdlet: its arguments' values, and the files that they name.

use crate::shell::place::{Piece, Stream};
use crate::shell::powershell::cmdlets::Binding;
use crate::shell::powershell::items;
use crate::shell::powershell::syntax::Expression;
use crate::shell::programs::add_effect;
use crate::shell::selection::Test;
use crate::shell::walk::{Context, Walker};
use crate::shell::word::Certainty;
use crate::shell::{EffectKind, Invocation, Selection, Word};
use crate::world::{PathKind, Slashed};

pub(super) struct Call<'a> {
    pub name: &'static str,
    pub arguments: Vec<(&'a Binding<'a>, Vec<Word>)>,
    pub invocation: Invocation,
    pub context: &'a Context,
}

impl<'a> Call<'a> {
    pub fn values(&self, name: &str) -> Vec<Word> {
        let given = self
            .arguments
            .iter()
            .filter(|(it, _)| it.parameter.is(name));
        given.flat_map(|(_, values)| values.clone()).collect()
    }

    pub fn value(&self, name: &str) -> Option<Word> {
        self.values(name).into_iter().next()
    }

    /// The argument as it was written.
    pub fn expression(&self, name: &str) -> Option<&'a Expression> {
        let mut given = self.arguments.iter();
        given.find(|(it, _)| it.parameter.is(name))?.0.value
    }

    /// Whether it is given, and not as `-Switch:$false`.
    pub fn has(&self, name: &str) -> bool {
        self.arguments.iter().any(|(binding, values)| {
            let is_off = values.first().is_some_and(|it| it.text() == "False");
            binding.parameter.is(name) && !(binding.parameter.is_switch() && is_off)
        })
    }

    /// A POSIX command, with the flags of those switches that are given.
    pub fn twin(&self, program: &str, flags: &[(&str, &str)]) -> Vec<Word> {
        let flags = flags.iter().filter(|(switch, _)| self.has(switch));
        let words = program.split(' ').chain(flags.map(|(_, flag)| *flag));
        words.map(Word::new).collect()
    }

    /// What a command inherits that the cmdlet runs.
    pub fn inner_context(&self) -> Context {
        let mut context = self.context.clone();
        context.wrappers.push(self.invocation.clone());
        context
    }

    pub fn input(&self) -> Option<&'a Stream> {
        self.context.stdin.as_deref()
    }

    /// Its input, if that is a listing of files.
    pub fn listings(&self) -> Option<Vec<&'a Selection>> {
        let listing = |piece: &'a Piece| match piece {
            Piece::Text(word) if let Certainty::Selected(it) = word.certainty() => Some(&**it),
            _ => None,
        };
        let input = self.input().filter(|it| !it.is_empty())?;
        input.iter().map(listing).collect()
    }
}

impl Walker<'_> {
    pub(super) fn run_twin(&mut self, words: Vec<Word>, call: &Call) -> Stream {
        self.run(words, &call.inner_context()).printed
    }

    pub(super) fn affect(&mut self, call: &Call, kind: &EffectKind, files: &[Word]) {
        let mut command = self.command(call.invocation.clone(), call.context);
        for file in files {
            add_effect(&mut command, &self.place(), kind.clone(), file, false);
        }
        self.emit(command);
    }

    /// The files that a parameter names. Only `-LiteralPath` has no wildcards.
    pub(super) fn paths(&self, call: &Call, parameter: &str) -> Vec<Word> {
        let globbed = |path: Word| {
            let is_glob = path.text().contains(['*', '?']) && !call.has("LiteralPath");
            let selection = || {
                let place = self.place();
                let glob = place.path(&path)?;
                let (folder, name) = (glob.parent()?, glob.file_name()?.to_str()?);
                Some(if folder.slashed().contains(['*', '?']) {
                    Selection::of_glob(&glob)
                } else {
                    let skipped = hidden(call);
                    items::children(folder.to_owned(), 1, vec![items::any_name([name])], skipped)
                })
            };
            match is_glob.then(selection).flatten() {
                Some(selection) => Word::with(path.text(), Certainty::Selected(selection.into())),
                None => path,
            }
        };
        let values = call.values(parameter);
        let files = values.iter().filter(|it| drive_of(it).is_none());
        files.map(|it| globbed(self.path_of(it))).collect()
    }

    /// What it acts on: its paths, narrowed by any filter, or else those that it is piped.
    pub(super) fn targets(&self, call: &Call) -> Vec<Word> {
        match call.input() {
            Some(input) if !call.has("Path") => {
                let items = self.place().items_of(input, true);
                items.iter().map(|it| self.path_of(it)).collect()
            }
            _ if ["Filter", "Include", "Exclude"]
                .iter()
                .any(|it| call.has(it)) =>
            {
                self.children(call, false)
            }
            _ => self.paths(call, "Path"),
        }
    }

    /// What `Get-ChildItem` lists for the call's paths and filters.
    pub(super) fn children(&self, call: &Call, is_listing: bool) -> Vec<Word> {
        let names = |parameter| {
            let globs = call.values(parameter);
            let globs: Option<Vec<&str>> = globs.iter().map(Word::known).collect();
            globs.map(items::any_name)
        };
        let children = |path: &Word| {
            let (place, mut tests) = (self.place(), Vec::new());
            let mut folder = place.path(path)?;
            let name = folder
                .file_name()
                .and_then(|it| it.to_str())
                .unwrap_or_default();
            if name.contains(['*', '?']) {
                tests.push(items::any_name([name]));
                folder.pop();
            } else if self.world.entry(&folder) == Some(PathKind::File) {
                return is_listing.then(|| path.clone());
            }
            for parameter in ["Filter", "Include"].into_iter().filter(|it| call.has(it)) {
                tests.push(names(parameter)?);
            }
            tests.extend(call.has("Directory").then_some(Test::Folder));
            tests.extend(call.has("File").then(|| Test::Folder.negated()));
            let deepest = match call.value("Depth") {
                Some(depth) => depth.text().parse::<usize>().ok()?.saturating_add(1),
                None if call.has("Recurse") => usize::MAX,
                None => 1,
            };
            // With `-Exclude`, a folder above a spared file is spared too, so only files are picked.
            if call.has("Exclude") && deepest > 1 && !is_listing && !call.has("Include") {
                tests.push(Test::Folder.negated());
            }
            let skipped = Test::Any(vec![names("Exclude")?, hidden(call)]);
            Some(Word::selected(items::children(
                folder, deepest, tests, skipped,
            )))
        };
        let mut paths: Vec<Word> = call
            .values("Path")
            .iter()
            .map(|it| self.path_of(it))
            .collect();
        if paths.is_empty() {
            paths.push(
                call.input()
                    .map_or(Word::new("."), |_| Word::unknown("$ITEM")),
            );
        }
        let listed = |path: &Word| {
            // A parameter that is not known may be a filter, and `-Name` gives no paths.
            let is_known = drive_of(path).is_none() && !call.has("Other") && !call.has("Name");
            let found = is_known.then(|| children(path));
            found.flatten().unwrap_or_else(|| Word::unknown("$ITEM"))
        };
        paths.iter().map(listed).collect()
    }
}

/// `Env:NAME` and `HKCU:\Software` are on drives that hold no files.
pub(super) fn drive_of(path: &Word) -> Option<(&str, &str)> {
    let is_drive = |name: &str| name.len() > 1 && name.chars().all(char::is_alphabetic);
    path.text()
        .split_once(':')
        .filter(|(name, _)| is_drive(name))
}

/// What only `-Force` shows. On Windows a dot hides nothing, but git hides its own folder.
fn hidden(call: &Call) -> Test {
    items::any_name((!call.has("Force")).then_some(".git"))
}
