//! `grep`, `rg` and `git grep`: what they look for, what they read, and the paths that they list.

use std::path::PathBuf;

use super::Run;
use crate::shell::place::{Piece, Stream};
use crate::shell::selection::{Among, Test};
use crate::shell::word::Certainty;
use crate::shell::{Command, EffectKind, Search, Selection, Word};
use crate::text::listed;

/// `rg --type` names that are not simply a file's ending.
const TYPES: &[(&str, &str)] = &[
    ("rust", "rs"),
    ("python", "py"),
    ("ruby", "rb"),
    ("markdown", "md"),
    ("typescript", "ts"),
    ("yaml", "y*ml"),
];

/// `start` is the number of subcommands before the pattern.
pub fn describe(run: &Run, command: &mut Command, start: usize) -> Option<Stream> {
    let arguments = run.arguments;
    let mut patterns: Vec<&Word> = arguments.values("--regexp -e").collect();
    let mut files: Vec<&Word> = arguments.words(start).collect();
    if patterns.is_empty() && !arguments.has("--file -f --files") && !files.is_empty() {
        patterns.push(files.remove(0));
    }
    let recurses = run.program() != "grep" || arguments.has("--recursive");
    let here = Word::new(".");
    if files.is_empty() {
        match run.stdin {
            Some(stdin) if start == 0 && !arguments.has("--recursive") => {
                return filtered(run, stdin, &patterns);
            }
            _ => files.push(Some(&here).filter(|_| recurses)?),
        }
    }
    let effects = files
        .iter()
        .filter_map(|file| run.place.effect(EffectKind::Read, file, false));
    let effects: Vec<_> = effects.collect();
    let lists_names = arguments.has("--files-with-matches --files-without-match --files");
    if !patterns.is_empty() {
        command.search = Some(Search {
            patterns: patterns
                .iter()
                .map(|pattern| pattern.text().to_owned())
                .collect(),
            paths: effects
                .iter()
                .map(|effect| effect.folder().to_owned())
                .collect(),
            is_silent: arguments.has("--count --quiet"),
            folders: if recurses
                && !lists_names
                && !arguments.has("--count --quiet --count-matches")
            {
                folders(run, &files)
            } else {
                Vec::new()
            },
        });
    }
    if !lists_names {
        let is_file = |path: &std::path::Path| match run.place.is_folder(path) {
            Some(is_folder) => !is_folder,
            None => {
                !recurses
                    || path
                        .file_name()
                        .is_some_and(|name| name.to_string_lossy().contains('.'))
            }
        };
        command
            .effects
            .extend(effects.into_iter().filter(|effect| is_file(&effect.path)));
        return None;
    }
    let is_exact =
        !arguments.has("--ignore-case --invert-match --files-without-match -S --smart-case");
    let among = match patterns.as_slice() {
        [only] if is_exact && is_plain(only.text()) => Among::Containing(only.text().to_owned()),
        _ => Among::All,
    };
    let listed = |file: &&Word| {
        if let Certainty::Selected(_) = file.certainty() {
            return Some(Piece::Text((*file).clone()));
        }
        let selection = Selection::of_files(run.place.path(file)?, among.clone(), name_tests(run));
        let spelled = file.text().to_owned();
        Some(Piece::Text(Word::selected(Selection {
            spelled,
            ..selection
        })))
    };
    files.iter().map(listed).collect()
}

/// The folders among what is searched. Git takes globs and exclusions there too.
fn folders(run: &Run, files: &[&Word]) -> Vec<Selection> {
    let (mut tests, mut wanted, mut paths) = (name_tests(run), Vec::new(), Vec::new());
    for file in files {
        let (text, is_git) = (file.text(), run.program() == "git");
        match [":!", ":^", ":(exclude)"]
            .iter()
            .find_map(|it| text.strip_prefix(it))
        {
            Some(unwanted) if is_git => tests.push(anywhere(unwanted).negated()),
            _ if is_git && text.contains('*') => wanted.push(anywhere(text)),
            // A revision is taken to hold what the working tree does.
            _ if is_git && listed("HEAD @ main master", text) => {}
            _ => paths.push(run.place.path(file)),
        }
    }
    paths.extend(paths.is_empty().then(|| run.place.folder.clone()));
    tests.extend((!wanted.is_empty()).then_some(Test::Any(wanted)));
    let deepest = run
        .arguments
        .value("--max-depth")
        .and_then(|it| it.text().parse().ok());
    let is_folder = |path: &PathBuf| {
        run.place
            .is_folder(path)
            .unwrap_or(path.extension().is_none())
    };
    let select = |folder| Selection {
        depths: (0, deepest.unwrap_or(usize::MAX)),
        ..Selection::of_files(folder, Among::All, tests.clone())
    };
    paths
        .into_iter()
        .flatten()
        .filter(is_folder)
        .map(select)
        .collect()
}

fn anywhere(glob: &str) -> Test {
    let glob = glob
        .trim_start_matches("**/")
        .trim_end_matches("/**")
        .trim_end_matches('/');
    Test::Any(vec![
        Test::Name(glob.to_owned()),
        Test::Path(format!("*/{glob}")),
        Test::Path(format!("*/{glob}/*")),
        Test::Path(format!("{glob}/*")),
    ])
}

fn is_plain(pattern: &str) -> bool {
    pattern
        .chars()
        .all(|letter| letter.is_alphanumeric() || " _-/@:,'\"=".contains(letter))
}

fn name_tests(run: &Run) -> Vec<Test> {
    let arguments = run.arguments;
    let (mut wanted, mut tests) = (Vec::new(), Vec::new());
    for glob in arguments
        .values("--include --glob --iglob")
        .flat_map(|it| crate::text::expand_braces(it.text()))
    {
        match glob.strip_prefix('!') {
            Some(unwanted) => tests.push(anywhere(unwanted).negated()),
            None => wanted.push(anywhere(&glob)),
        }
    }
    let is_picked = !wanted.is_empty();
    let of_type = |name: &Word| {
        let row = TYPES.iter().find(|(kind, _)| *kind == name.text());
        Test::Name(format!(
            "*.{}",
            row.map_or(name.text(), |(_, ending)| ending)
        ))
    };
    wanted.extend(arguments.values("--type").map(of_type));
    tests.extend(
        arguments
            .values("--type-not")
            .map(|it| of_type(it).negated()),
    );
    let unwanted = arguments.values("--exclude --exclude-dir").map(Word::text);
    tests.extend(unwanted.map(|glob| anywhere(glob).negated()));
    let shows_hidden = arguments.has("--hidden -.") || arguments.named("-u").count() > 1;
    if matches!(run.program(), "rg" | "ag") && !shows_hidden {
        // A glob may pick a hidden file, but opens no hidden folder.
        tests.push(if is_picked {
            Test::Path("*/.*/*".to_owned()).negated()
        } else {
            Test::Glob("**".to_owned())
        });
    }
    if !wanted.is_empty() {
        tests.insert(0, Test::Any(wanted));
    }
    tests
}

/// A `grep` over a list of paths keeps some of them.
fn filtered(run: &Run, stdin: &Stream, patterns: &[&Word]) -> Option<Stream> {
    let alternatives = patterns
        .iter()
        .flat_map(|pattern| pattern.text().split('|'));
    let alternatives: Vec<&str> = alternatives.map(|it| it.trim_end_matches('\\')).collect();
    let is_inverted = run.arguments.has("--invert-match");
    let narrow = |piece: &Piece| {
        let Piece::Text(word) = piece else {
            return None;
        };
        let Certainty::Selected(selection) = word.certainty() else {
            return None;
        };
        // In `git status --short`, `??` marks what is untracked.
        if selection.among == Among::ChangedOrUntracked
            && alternatives.iter().all(|it| it.contains("??"))
        {
            let among = if is_inverted {
                Among::Changed
            } else {
                Among::Untracked
            };
            return Some(Piece::Text(Word::selected(Selection {
                among,
                ..(**selection).clone()
            })));
        }
        let test = Test::Any(
            alternatives
                .iter()
                .map(|it| path_test(it))
                .collect::<Option<_>>()?,
        );
        let test = if is_inverted { test.negated() } else { test };
        Some(Piece::Text(Word::selected(selection.narrowed(&test))))
    };
    stdin.iter().map(narrow).collect()
}

/// A regex that is plain text but for its anchors, as a test of a path.
pub fn path_test(regex: &str) -> Option<Test> {
    let text = regex
        .trim_start_matches('^')
        .trim_end_matches('$')
        .replace("\\.", ".");
    if !text
        .chars()
        .all(|letter| letter.is_alphanumeric() || "._-/".contains(letter))
    {
        return None;
    }
    let end = if regex.ends_with('$') { "" } else { "*" };
    Some(match (regex.starts_with('^'), end) {
        (true, _) => Test::Any(vec![
            Test::Path(format!("{text}{end}")),
            Test::Path(format!("./{text}{end}")),
        ]),
        (false, "") => Test::Path(format!("*{text}")),
        (false, _) => Test::Mentions(text),
    })
}
