//! What simple programs print, so that a pipe or a substitution can be followed.

use std::path::Path;

use super::Run;
use crate::shell::place::{LONGEST_TEXT, Piece, Stream};
use crate::shell::selection::Test;
use crate::shell::word::Certainty;
use crate::shell::{Selection, Word};
use crate::text::listed;
use crate::world::Slashed;

const SILENT: &str = "true false : cd set unset mkdir touch rm sleep test [ truncate";
/// Given a list of paths, these give back some or all of them.
const KEEP_PATHS: &str = "sort uniq head tail tac tr cut awk";

/// For these, `--help` is one more word to print.
pub fn prints_arguments(run: &Run) -> bool {
    listed("echo printf", run.program())
}

pub fn printed(run: &Run) -> Option<Stream> {
    let (arguments, words) = (run.arguments, run.invocation.arguments());
    let first = arguments.words(0).next();
    let of_path = |part: fn(&Path) -> Option<&Path>| {
        let text = part(Path::new(first?.as_path()?))?.slashed();
        Some(first?.part(if text.is_empty() { "." } else { &text }))
    };
    let word = match run.program() {
        "echo" => return Some(echo(words)),
        "printf" => printf(words)?,
        "cat" if arguments.flags.is_empty() => return concatenate(run),
        "tee" => return run.stdin.cloned(),
        "ls" => return list(run),
        "pwd" => Word::new(run.place.folder.as_ref()?.slashed()),
        "realpath" | "readlink" => Word::new(run.place.path(first?)?.slashed()),
        "dirname" => of_path(Path::parent)?,
        "basename" => {
            let name = of_path(|path| path.file_name().map(Path::new))?;
            name.part(
                name.text()
                    .strip_suffix(arguments.operand(1))
                    .unwrap_or(name.text()),
            )
        }
        "which" | "command" => Word::with(first?.text(), Certainty::Vague),
        "date" | "uuidgen" | "seq" => Word::with(format!("$({})", run.program()), Certainty::Vague),
        program if listed(SILENT, program) => return Some(Vec::new()),
        program if listed(KEEP_PATHS, program) => {
            return run.stdin.filter(|it| is_paths(it)).cloned();
        }
        _ => return None,
    };
    Some(vec![Piece::Text(word)])
}

fn is_paths(stream: &Stream) -> bool {
    let is_selected = |word: &Word| matches!(word.certainty(), Certainty::Selected(_));
    stream
        .iter()
        .all(|piece| matches!(piece, Piece::Text(word) if is_selected(word)))
}

fn concatenate(run: &Run) -> Option<Stream> {
    if run.arguments.operands.is_empty() {
        return run.stdin.cloned();
    }
    let mut stream = Vec::new();
    for word in run.arguments.words(0) {
        match word.text() {
            "-" => stream.extend(run.stdin?.iter().cloned()),
            _ => stream.push(Piece::File(run.place.path(word)?)),
        }
    }
    Some(stream)
}

/// `ls` names the files that it is given, and what lies here if it is given none.
fn list(run: &Run) -> Option<Stream> {
    let arguments = run.arguments;
    if arguments.has("-l --recursive") {
        return None;
    }
    if arguments.operands.is_empty() {
        let selection = Selection::of_glob(&run.place.folder.as_ref()?.join("*"));
        return Some(vec![Piece::Text(Word::selected(
            selection.narrowed(&Test::Is(true)),
        ))]);
    }
    let line = |word: &Word| match word.certainty() {
        Certainty::Selected(_) => Some(Piece::Text(word.clone())),
        _ if !arguments.has("--directory") && run.place.is_folder(&run.place.path(word)?)? => None,
        _ => Some(Piece::Text(word.part(&format!("{}\n", word.text())))),
    };
    arguments.words(0).map(line).collect()
}

fn echo(words: &[Word]) -> Stream {
    let is_option = |word: &&Word| listed("-n -e -E -ne -en", word.text());
    let (options, words) = words.split_at(words.iter().take_while(is_option).count());
    let has = |letter| options.iter().any(|option| option.text().contains(letter));
    let line = Word::join(words, " ");
    if matches!(line.certainty(), Certainty::Selected(_)) {
        return vec![Piece::Text(line)];
    }
    let mut text = if has('e') {
        unescape(line.text())
    } else {
        line.text().to_owned()
    };
    text.extend((!has('n')).then_some('\n'));
    vec![Piece::Text(line.part(&text))]
}

fn printf(words: &[Word]) -> Option<Word> {
    let words = words.strip_prefix(&[Word::new("--")]).unwrap_or(words);
    let (format, values) = words
        .split_first()
        .filter(|(format, _)| format.text() != "-v")?;
    let (template, mut values) = (unescape(format.text()), values.iter().peekable());
    let (mut pieces, mut size) = (Vec::new(), 0);
    loop {
        let (mut rest, unused) = (template.as_str(), values.len());
        while let Some((before, after)) = rest.split_once('%') {
            pieces.push(format.part(before));
            let mut letters = after.chars();
            match letters.next()? {
                '%' => pieces.push(Word::new("%")),
                's' | 'd' => pieces.extend(values.next().cloned()),
                'b' => pieces.extend(
                    values
                        .next()
                        .map(|value| value.part(&unescape(value.text()))),
                ),
                _ => return None,
            }
            rest = letters.as_str();
        }
        pieces.push(format.part(rest));
        size += template.len();
        if values.peek().is_none() || values.len() == unused || size > LONGEST_TEXT {
            return (size <= LONGEST_TEXT).then(|| Word::join(&pieces, ""));
        }
    }
}

/// Turns `\n` and its like into what they stand for.
pub fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match (letter == '\\').then(|| letters.next()).flatten() {
            None => plain.push(letter),
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some('r') => plain.push('\r'),
            Some('0') => plain.push('\0'),
            Some(same @ ('\\' | '"' | '\'')) => plain.push(same),
            Some(other) => plain.extend(['\\', other]),
        }
    }
    plain
}
