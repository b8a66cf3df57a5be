//! What git does to the working tree, and the paths that it lists.

use std::path::Path;

use super::{Run, files, history, search};
use crate::shell::place::{Piece, Stream};
use crate::shell::selection::{Among, Test};
use crate::shell::word::Certainty;
use crate::shell::{Command, Discard, Effect, EffectKind, Selection, Word};
use crate::text::listed;
use crate::world::{PathKind, Slashed};

pub fn describe(run: &Run, command: &mut Command) -> Option<Stream> {
    let arguments = run.arguments;
    if arguments.has("--dry-run") {
        return None;
    }
    command.doing = history::of_git(run);
    match arguments.subcommand() {
        "checkout" => checkout(run, command),
        "switch" if arguments.has("--force") => {
            discard(command, everything(run, EffectKind::Restore), true);
        }
        "reset" if arguments.has("--hard") => {
            discard(command, everything(run, EffectKind::Restore), true);
        }
        "checkout-index" if arguments.has("-f --force") && arguments.has("-a --all") => {
            discard(command, everything(run, EffectKind::Restore), false);
        }
        "restore" if arguments.has("--worktree") || !arguments.has("--staged") => {
            let source = arguments.value("--source").map(Word::text);
            restore(
                run,
                command,
                source.or(arguments.has("--staged").then_some("HEAD")),
                1,
            );
        }
        "rm" if !arguments.has("--cached") => {
            command
                .effects
                .extend(pathspecs(run, &EffectKind::Delete, 1));
        }
        "mv" => files::move_files(run, command),
        "clean" if arguments.has("--force") && !arguments.has("-X") => {
            let kept = arguments
                .values("--exclude")
                .map(|it| it.text().trim_matches('/'));
            let kept = kept.map(|it| {
                Test::Any(vec![
                    Test::Path(format!("*/{it}")),
                    Test::Path(format!("*/{it}/*")),
                ])
                .negated()
            });
            let found = selections(
                run,
                &Among::Untracked,
                arguments.words(1),
                &kept.collect::<Vec<_>>(),
            );
            run.affect_all(command, &EffectKind::Delete, found.iter(), false);
        }
        "apply" | "am"
            if !arguments.has("--check --stat --numstat --cached --abort --continue --skip") =>
        {
            let diff = run.file_text(arguments.words(1).next().unwrap_or(&Word::new("-")));
            files::apply_diff(run, command, diff.as_deref(), 1);
        }
        "show" | "cat-file" => {
            for (_revision, path) in arguments
                .words(1)
                .filter_map(|it| it.known()?.split_once(':'))
            {
                let base = if path.starts_with("./") {
                    run.place.folder.clone()
                } else {
                    run.place.repository()
                };
                let file = base.map(|base| Word::new(base.join(path).slashed()));
                run.affect_all(command, &EffectKind::Read, file.iter(), false);
            }
        }
        "grep" => return search::describe(run, command, 1),
        _ => return printed(run),
    }
    None
}

fn printed(run: &Run) -> Option<Stream> {
    let arguments = run.arguments;
    let listed = |among, start| {
        let paths = arguments.operands.iter().skip(start);
        let paths =
            paths.filter(|it| it.after_dashes || among != Among::Changed || is_path(run, &it.word));
        let found = selections(run, &among, paths.map(|it| &it.word), &[]);
        Some(found.into_iter().map(Piece::Text).collect())
    };
    let text = match arguments.subcommand() {
        "diff" if arguments.has("--name-only") => {
            // Between two commits any file may differ, whatever the working tree holds.
            let is_revision = |it: &&crate::shell::arguments::Operand| {
                !it.after_dashes && it.word.text() != "HEAD" && !is_path(run, &it.word)
            };
            let compares_commits = arguments.operands.iter().skip(1).any(|it| is_revision(&it));
            return listed(Among::Changed, 1).filter(|_| !compares_commits);
        }
        "ls-files" if arguments.has("--ignored --deleted") => return None,
        "ls-files" if arguments.has("--others") => return listed(Among::Untracked, 1),
        "ls-files" if arguments.has("--modified") => return listed(Among::Changed, 1),
        "ls-files" => return listed(Among::Tracked, 1),
        "status" if arguments.has("--short --porcelain") => {
            return listed(Among::ChangedOrUntracked, 1);
        }
        "rev-parse" if arguments.has("--show-toplevel") => {
            run.place.repository()?.slashed().into_owned()
        }
        "rev-parse" | "branch"
            if arguments.has("--abbrev-ref --show-current")
                && arguments.words(1).all(|it| it.text() == "HEAD") =>
        {
            run.place.world.branch(run.place.folder.as_ref()?)?
        }
        _ => return None,
    };
    Some(vec![Piece::Text(Word::new(text))])
}

/// The files of one kind under some pathspecs, or under the current folder.
fn selections<'w>(
    run: &Run,
    among: &Among,
    paths: impl Iterator<Item = &'w Word>,
    tests: &[Test],
) -> Vec<Word> {
    let select = |word: &Word| {
        let mut tests = tests.to_vec();
        let is_glob = word.text().contains(['*', '?']);
        let folder = if is_glob {
            tests.insert(
                0,
                Test::Path(format!("./{}", word.text().trim_start_matches("./"))),
            );
            run.place.folder.clone()
        } else {
            run.place.path(word)
        };
        let found =
            folder.map(|folder| Word::selected(Selection::of_files(folder, among.clone(), tests)));
        found.unwrap_or_else(|| Word::unknown("$ITEM"))
    };
    let mut found: Vec<Word> = paths.map(select).collect();
    if found.is_empty() {
        found.push(select(&Word::new(".")));
    }
    found
}

/// An effect on what each pathspec names. Git expands a quoted glob itself, across folders.
pub fn pathspecs(run: &Run, kind: &EffectKind, start: usize) -> Vec<Effect> {
    let effect = |word: &Word| match word.text() {
        ":/" | ":/." => everything(run, kind.clone()).pop(),
        text if text.starts_with(':') => None,
        text if text.contains(['*', '?']) && *word.certainty() == Certainty::Known => {
            let found = selections(run, &Among::All, [word].into_iter(), &[]);
            run.place.effect(kind.clone(), found.first()?, true)
        }
        _ => run.place.effect(kind.clone(), word, true),
    };
    run.arguments.words(start).filter_map(effect).collect()
}

pub fn everything(run: &Run, kind: EffectKind) -> Vec<Effect> {
    let top = run.place.repository().map(|top| Word::new(top.slashed()));
    Vec::from_iter(top.and_then(|top| run.place.effect(kind, &top, true)))
}

fn discard(command: &mut Command, paths: Vec<Effect>, staged: bool) {
    command.effects.extend(paths.iter().cloned());
    command.discard = Some(Discard { paths, staged });
}

fn restore(run: &Run, command: &mut Command, source: Option<&str>, start: usize) {
    let is_current = source.is_none_or(|name| listed("HEAD @", name));
    let kind = if is_current {
        EffectKind::Restore
    } else {
        EffectKind::Change
    };
    let paths = pathspecs(run, &kind, start);
    command.edits_unknown_path |= paths.len() + start < run.arguments.operands.len();
    discard(command, paths, source.is_some());
    // Choosing a side of a conflict, or hunk by hunk, is no blind loss.
    if run.arguments.has("--ours --theirs --patch") {
        command.discard = None;
    }
}

fn checkout(run: &Run, command: &mut Command) {
    let arguments = run.arguments;
    let operands = arguments.operands.get(1..).unwrap_or_default();
    let names_paths =
        |first: &crate::shell::arguments::Operand| first.after_dashes || is_path(run, &first.word);
    match operands {
        _ if arguments.has("-b -B --orphan") => {}
        [first, ..] if names_paths(first) => {
            command.doing = None;
            return restore(run, command, None, 1);
        }
        [source, _, ..] => {
            command.doing = None;
            return restore(run, command, Some(source.word.text()), 2);
        }
        _ => {}
    }
    if arguments.has("--force") {
        discard(command, everything(run, EffectKind::Restore), true);
    }
}

/// Whether a word that could be a branch or a path is a path.
fn is_path(run: &Run, word: &Word) -> bool {
    let text = word.text();
    if matches!(word.certainty(), Certainty::Selected(_))
        || text.starts_with(['.', '/', ':'])
        || text.contains('*')
    {
        return true;
    }
    let entry = run
        .place
        .path(word)
        .and_then(|path| run.place.world.entry(&path));
    let ending = Path::new(text).extension().map(|it| it.to_string_lossy());
    let has_ending =
        ending.is_some_and(|it| (2..=4).contains(&it.len()) && it.chars().all(char::is_lowercase));
    match entry {
        Some(PathKind::File | PathKind::Folder) => !listed("main master develop dev", text),
        _ => text.ends_with('/') || (has_ending && !text.contains("..")),
    }
}
