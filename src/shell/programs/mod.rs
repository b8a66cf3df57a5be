//! What is known of other programs: what they start, read, write and print.
//!
//! `walk` calls this for each command.

mod databases;
mod files;
mod find;
pub mod flags;
mod git;
mod history;
mod interpreters;
pub mod launch;
pub mod patch;
mod printing;
mod search;
mod snippet;
mod windows;
pub mod wrappers;

use self::launch::Launch;
use super::arguments::Takes;
use super::place::{Piece, Place, Stream, is_device, unknown_stream};
use super::{Arguments, Command, EffectKind, Invocation, Word};

/// A program about to run.
pub struct Run<'a> {
    pub invocation: &'a Invocation,
    pub arguments: &'a Arguments,
    pub place: Place<'a>,
    pub stdin: Option<&'a Stream>,
}

impl Run<'_> {
    fn program(&self) -> &str {
        &self.arguments.program
    }

    /// All that is fed to the program, with any file in it read.
    fn input(&self) -> Option<Word> {
        Some(self.place.text_of(self.stdin?))
    }

    /// The text of a file that a word names, where `-` is the input.
    fn file_text(&self, word: &Word) -> Option<String> {
        if matches!(word.text(), "-" | "/dev/stdin") {
            return self.input()?.known().map(str::to_owned);
        }
        self.place.contents(&self.place.path(word)?)
    }

    fn affect(&self, command: &mut Command, kind: EffectKind, word: &Word, tree: bool) {
        add_effect(command, &self.place, kind, word, tree);
    }

    fn affect_all<'w>(
        &self,
        command: &mut Command,
        kind: &EffectKind,
        words: impl Iterator<Item = &'w Word>,
        tree: bool,
    ) {
        words.for_each(|word| self.affect(command, kind.clone(), word, tree));
    }
}

pub fn add_effect(command: &mut Command, place: &Place, kind: EffectKind, word: &Word, tree: bool) {
    if is_device(word) || place.remote || word.text().is_empty() {
        return;
    }
    let is_edit = kind != EffectKind::Read;
    match place.effect(kind, word, tree) {
        Some(effect) => command.effects.push(effect),
        None => command.edits_unknown_path |= is_edit,
    }
}

/// Fills in what a command does, and gives what it prints and the commands that it starts.
pub fn describe(run: &Run, command: &mut Command) -> (Stream, Vec<Launch>) {
    let is_text = |piece: &Piece| matches!(piece, Piece::Text(word) if word.text() != "$INPUT");
    if run.stdin.is_some_and(|stdin| stdin.iter().all(is_text)) {
        command.stdin = run.input();
    }
    if run.arguments.asks_for_help() && !printing::prints_arguments(run) {
        return (unknown_stream(), Vec::new());
    }
    for flag in &run.arguments.flags {
        match (flag.takes, &flag.value) {
            (Takes::FileRead, Some(file)) => run.affect(command, EffectKind::Read, file, false),
            (Takes::FileWritten, Some(file)) => {
                run.affect(command, EffectKind::Write(None), file, false);
            }
            _ => {}
        }
    }
    files::describe(run, command);
    databases::describe(run, command);
    let mut launches = interpreters::describe(run, command);
    command.code = databases::console_code(run).or(command.code.take());
    let printed = match run.program() {
        "git" => git::describe(run, command),
        "apply_patch" | "applypatch" => {
            patch::describe(run, command);
            None
        }
        "gh" => {
            command.doing = history::of_gh(run);
            None
        }
        "find" | "fd" | "fdfind" => find::describe(run, command, &mut launches),
        "grep" | "rg" | "ag" | "ack" => search::describe(run, command, 0),
        _ => printing::printed(run),
    };
    (printed.unwrap_or_else(unknown_stream), launches)
}
