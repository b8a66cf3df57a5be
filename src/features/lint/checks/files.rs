//! Instruction files that Claude Code passes over.

use std::path::Path;

use super::Subject;
use crate::agent::claude::INSTRUCTIONS;
use crate::agent::claude::loading::{FILE_NAMES, Skip, Skipped, looks_like_a_rule};
use crate::change::read_text;
use crate::features::lint::{Finding, rules};
use crate::rules::cards::Cards;
use crate::text::{listed, shell_quote};
use crate::toolchain::FAMILIES;
use crate::toolchain::files::SAMPLE_FOLDERS;
use crate::world::Slashed;

rules! {
    HIDDEN_AGENTS_MD = Warning("hidden-agents-md"),
        summary: "An AGENTS.md does not load, because a CLAUDE.md does",
        explanation: "Claude Code reads AGENTS.md only where it finds no CLAUDE.md. To load both, \
            put `@AGENTS.md` on a line of the CLAUDE.md.";

    UNLOADED_FILE = Warning("unloaded-file"),
        summary: "A rules file or an import is there, and Claude Code does not load it",
        explanation: "A rules file must end in `.md`, in lower case. No file over 4 MiB loads, and \
            an import must be of a kind that Claude Code takes for text.";

    WRONG_CASE = Warning("wrong-case"),
        summary: "An instruction file's name is in the wrong letter case",
        explanation: "Where letter case counts, as on Linux and so in most containers and CI, Claude \
            Code does not find `claude.md`. It may well load on the machine of the one who wrote \
            it.";
}

const PAGE_FOLDERS: &str = "doc docs site website";

pub fn check(subject: &Subject) -> Vec<Finding> {
    let skipped = subject
        .loading
        .skipped
        .iter()
        .filter_map(|skipped| of_skipped(subject, skipped));
    skipped.chain(wrong_case(subject)).collect()
}

fn of_skipped(subject: &Subject, skipped: &Skipped) -> Option<Finding> {
    let extension = skipped.path.extension().unwrap_or_default();
    let is_meant_as_rules = looks_like_a_rule(&skipped.path);
    let unloaded = |message: &str| Some(UNLOADED_FILE.at(&skipped.path, 1, message));
    match (&skipped.reason, &skipped.imported_from) {
        (Skip::HiddenBy(hider), _) if skipped.path.starts_with(subject.workspace.root()) => {
            let text = read_text(&skipped.path).ok()??;
            let is_copied = subject
                .loading
                .editable()
                .any(|file| file.text.contains(text.trim()));
            let hider = subject.workspace.show(hider);
            let finding = HIDDEN_AGENTS_MD.at(
                &skipped.path,
                1,
                format!("this file does not load, because {hider} does"),
            );
            let is_missed = !is_copied
                && !is_signpost(&text)
                && !is_exhibit(subject, &skipped.path)
                && !is_pointed_at(subject, &skipped.path);
            is_missed.then(|| finding.help("to load both, import it there with `@AGENTS.md`"))
        }
        // One that is not imported is told of with the cards that it may hold.
        (Skip::TooLarge, Some(_)) => unloaded("this file is over 4 MiB, and does not load"),
        (Skip::WrongExtension, _) if is_meant_as_rules => {
            unloaded("this rule does not load: its name must end in `.md`")
        }
        (Skip::NotText, Some(place)) if is_meant_as_rules && skipped.path.is_file() => {
            let message = format!("Claude Code imports no .{} file", extension.display());
            Some(
                UNLOADED_FILE
                    .at(&place.file, place.line, message)
                    .help("rename it to end in `.md`"),
            )
        }
        _ => None,
    }
}

/// A subfolder's file that a file above it sends the agent to, when the work calls for it.
fn is_pointed_at(subject: &Subject, file: &Path) -> bool {
    let folders = file.ancestors().skip(2);
    let mut above = folders.take_while(|it| it.starts_with(subject.workspace.root()));
    above.any(|folder| {
        let way = file.strip_prefix(folder).unwrap_or(file).slashed();
        let names_it = |text: &str| {
            let words = text.split(|c: char| c.is_whitespace() || "`()[]\"',".contains(c));
            let mut paths = words.map(|it| {
                it.trim_start_matches(['@', '.', '/'])
                    .trim_end_matches(['.', ':'])
            });
            paths.any(|path| path.ends_with("/AGENTS.md") && fast_glob::glob_match(path, &*way))
        };
        let namesake = file
            .file_name()
            .and_then(|name| read_text(&folder.join(name)).ok()?);
        subject.project_files().any(|it| names_it(&it.text))
            || namesake.is_some_and(|it| names_it(&it))
    })
}

/// By git's list, which has each name as it was committed.
fn wrong_case(subject: &Subject) -> Vec<Finding> {
    let root = subject.workspace.root();
    if !Cards::is_project(subject.workspace) {
        return Vec::new();
    }
    let tree = subject.loading.tree();
    let finding = |name: &str| {
        let (folder, own) = name.split_at(name.rfind('/').map_or(0, |at| at + 1));
        let meant = FILE_NAMES
            .into_iter()
            .find(|it| it.eq_ignore_ascii_case(own) && *it != own)?;
        let file = root.join(name);
        // Further down it is a page about agents, unless it lies at the top of a package of code.
        let is_top = ["", subject.workspace.project.agent.folder];
        let mut siblings = tree.names().filter_map(|it| it.strip_prefix(folder));
        let is_place = is_top.contains(&folder.trim_end_matches('/'))
            || (!folder.split('/').any(|it| listed(PAGE_FOLDERS, it))
                && siblings.any(|it| FAMILIES.iter().any(|family| listed(family.1, it))));
        let is_loaded = tree
            .names()
            .any(|it| it.strip_prefix(folder) == Some(meant))
            || subject.file(&file).is_some();
        (is_place && !is_loaded && file.is_file() && !is_exhibit(subject, &file)).then(|| {
            let message = format!("this file does not load on Linux: its name must be {meant}");
            let [from, to] =
                [name, &format!("{folder}{meant}")].map(|it| shell_quote(it).into_owned());
            WRONG_CASE
                .at(&file, 1, message)
                .next(format!("git mv {from} {to}"))
        })
    };
    tree.names().filter_map(finding).collect()
}

/// An AGENTS.md of a few lines that only sends other agents to CLAUDE.md.
fn is_signpost(text: &str) -> bool {
    text.contains(INSTRUCTIONS) && text.lines().filter(|it| !it.trim().is_empty()).count() <= 5
}

/// A file that is a fixture, a sample or part of an installed skill, and no rule of the project.
fn is_exhibit(subject: &Subject, file: &Path) -> bool {
    let inside = file.strip_prefix(subject.workspace.root()).unwrap_or(file);
    let folders: Vec<_> = inside.iter().filter_map(|part| part.to_str()).collect();
    // `tests/AGENTS.md` is about the tests; one further down belongs to a fixture.
    let mut above = folders.iter().rev().skip(2);
    above.any(|name| name.starts_with('.') || crate::text::listed(SAMPLE_FOLDERS, name))
}
