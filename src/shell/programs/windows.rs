//! The programs of Windows: its shells, and the tools that have a POSIX twin.

use super::Run;
use super::launch::Launch;
use crate::shell::{Dialect, Word};
use crate::text::listed;

/// The options of `pwsh` that take a value. Any may be cut short.
const VALUED: &str =
    "-executionpolicy -ep -windowstyle -outputformat -inputformat -configurationname -version";

fn code(text: Word, dialect: Dialect) -> Launch {
    Launch {
        dialect,
        ..Launch::code(text)
    }
}

/// What one of them runs, or the POSIX command that does the same.
pub fn launch(run: &Run) -> Option<Launch> {
    match run.program() {
        "cmd" => cmd(run),
        "findstr" => findstr(run),
        "robocopy" | "xcopy" => copy(run),
        _ => powershell(run),
    }
}

/// A POSIX command with the flags that stand for the run's switches, and the run's other words.
fn twin<'a>(run: &Run<'a>, program: &str, flags: &[(&str, &str)]) -> (Vec<Word>, Vec<&'a Word>) {
    let is_switch = |word: &&Word| {
        let name = word.text().split(':').next().unwrap_or_default();
        name.rfind('/') == Some(0)
    };
    let (switches, others): (Vec<_>, _) = run.invocation.arguments().iter().partition(is_switch);
    let has = |names| (switches.iter()).any(|it| listed(names, &it.text().to_lowercase()));
    let flags = flags.iter().filter(|row| has(row.0)).map(|row| row.1);
    let words = [program].into_iter().chain(flags).map(Word::new);
    (words.collect(), others)
}

fn findstr(run: &Run) -> Option<Launch> {
    let (mut words, others) = twin(run, "grep", &[("/i", "-i"), ("/v", "-v"), ("/m", "-l")]);
    let phrase = |word: &Word| match word.text().split_once(':')? {
        ("/c" | "/C", text) => Some(word.part(text)),
        _ => None,
    };
    words.push(Word::new("-e"));
    words.extend(run.invocation.arguments().iter().find_map(phrase));
    words.extend(others.into_iter().cloned());
    Launch::words(&words)
}

fn copy(run: &Run) -> Option<Launch> {
    const SOME: &str = "--exclude=some";
    let flags = [
        ("/s /e /mir", "-r"),
        ("/l", "--dry-run"),
        ("/mir /purge", "--delete"),
        ("/mov /move", "--remove-source-files"),
        ("/xd /xf", SOME),
    ];
    let (mut words, others) = twin(run, "rsync", &flags);
    let [from, to, names @ ..] = others.as_slice() else {
        return None;
    };
    let inside = |name: &str| from.part(&format!("{}/{name}", from.text()));
    let is_folder = run.place.path(from).and_then(|it| run.place.is_folder(&it));
    if run.program() == "xcopy" && is_folder != Some(true) {
        words.push((*from).clone());
    } else if names.is_empty() || words.contains(&Word::new(SOME)) {
        words.push(inside(""));
    } else {
        words.extend(names.iter().map(|name| inside(name.text())));
    }
    words.push((*to).clone());
    Launch::words(&words)
}

fn powershell(run: &Run) -> Option<Launch> {
    let mut words = run.invocation.arguments();
    let mut is_file = run.program() == "pwsh";
    while let Some((first, rest)) = words
        .split_first()
        .filter(|(it, _)| it.text().starts_with('-'))
    {
        let option = first.text().to_lowercase();
        let is = |names: &str| names.split(' ').any(|name| name.starts_with(&option));
        words = rest;
        if is("-command -file") {
            is_file = !is("-command");
            break;
        } else if is("-encodedcommand -ec -workingdirectory -wd") && option != "-w" {
            return None;
        } else if is(VALUED) {
            words = words.get(1..)?;
        }
    }
    let text = match words.first().filter(|it| it.text() != "-") {
        None => run.input().filter(|it| it.text() != "$INPUT")?,
        Some(file) if is_file => {
            let path = file.text().replace('\\', "/");
            let start = if path.contains('/') { "" } else { "./" };
            return Launch::words(&[&[file.part(&format!("{start}{path}"))], &words[1..]].concat());
        }
        Some(block) if block.text().starts_with('{') => block.part(&format!("& {}", block.text())),
        Some(_) => Word::join(words, " "),
    };
    Some(code(text, Dialect::PowerShell))
}

fn cmd(run: &Run) -> Option<Launch> {
    // Git Bash turns `/c` into a path, so there it is written `//c`.
    let runs = |word: &Word| matches!(word.text(), "/c" | "/C" | "//c" | "//C" | "/k" | "/K");
    let words = run.invocation.arguments();
    let words = &words[words.iter().position(runs)? + 1..];
    let quoted = |word: &Word| match word.text() {
        text if text.contains(' ') && words.len() > 1 => word.part(&format!("\"{text}\"")),
        text if text.starts_with("//") && text.len() == 3 => word.part(&text[1..]),
        _ => word.clone(),
    };
    let words: Vec<Word> = words.iter().map(quoted).collect();
    Some(code(Word::join(&words, " "), Dialect::Cmd))
}
