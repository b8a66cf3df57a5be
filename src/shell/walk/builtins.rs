//! Commands that change the shell itself, and those that make a path for later use.

use super::Walker;
use crate::shell::place::{Piece, Stream};
use crate::shell::{Arguments, Invocation, Word};
use crate::world::Slashed;

impl Walker<'_> {
    /// Applies what a command does to the shell. For `mktemp`, gives what it prints.
    pub(super) fn builtin(
        &mut self,
        invocation: &Invocation,
        arguments: &Arguments,
    ) -> Option<Stream> {
        let first = arguments.words(0).next();
        match invocation.program() {
            "cd" => self.change_folder(first),
            "pushd" => {
                self.state.pushed_folders.push(self.state.folder.clone());
                self.change_folder(first);
            }
            "popd" => {
                let folder = self.state.pushed_folders.pop().flatten();
                self.state.enter(folder);
            }
            "set" => self.set(invocation.arguments()),
            "shift" => {
                let arguments = self.state.arguments.take().filter(|_| first.is_none());
                self.state.arguments = arguments.and_then(|words| Some(words.get(1..)?.into()));
            }
            "unset" | "read" | "mapfile" | "readarray" => {
                arguments
                    .words(0)
                    .for_each(|name| self.state.forget(name.text()));
            }
            "mkdir" => {
                let place = self.place();
                let made: Vec<_> = arguments
                    .words(0)
                    .filter_map(|word| place.path(word))
                    .collect();
                self.trail.folders.extend(made);
            }
            "mktemp" => {
                return self
                    .make_temporary(arguments)
                    .map(|path| vec![Piece::Text(path)]);
            }
            _ => {}
        }
        None
    }

    fn change_folder(&mut self, target: Option<&Word>) {
        let folder = match target {
            None => self.project.home.clone().filter(|_| !self.state.remote),
            Some(word) if word.text() == "-" => self.state.previous_folder.clone(),
            Some(word) => self.place().folder_named(word),
        };
        self.state.enter(folder);
    }

    pub(super) fn set(&mut self, words: &[Word]) {
        let mut is_on = true;
        for text in words.iter().map(Word::text) {
            let letters = match text.strip_prefix(['-', '+']) {
                Some("-") => {
                    self.state.arguments = None;
                    return;
                }
                Some(letters) if !letters.starts_with('-') => {
                    is_on = text.starts_with('-');
                    letters
                }
                _ => "",
            };
            if letters.contains('e') || text == "errexit" {
                self.state.exits_on_error = is_on;
            }
            if letters.contains('a') || text == "allexport" {
                self.state.exports_all = is_on;
            }
            if text == "pipefail" {
                self.state.pipefail = is_on;
            }
        }
    }

    fn make_temporary(&mut self, arguments: &Arguments) -> Option<Word> {
        self.temporaries += 1;
        let template = arguments.words(0).next();
        let folder = match arguments.value("-p --tmpdir") {
            Some(folder) => folder.clone(),
            None if template.is_some() && !arguments.has("-t --tmpdir") => Word::new("."),
            None => self.variable("TMPDIR")?.pop()?,
        };
        let name = template.map_or(Some("tmp.XXXXXX"), Word::as_path)?;
        let path = self.place().path(&folder)?.join(name.replacen(
            "XXX",
            &format!("XXX{}", self.temporaries),
            1,
        ));
        let path = crate::world::normalize(&path);
        if arguments.has("--directory") {
            self.trail.folders.insert(path.clone());
        }
        Some(Word::new(path.slashed()))
    }
}
