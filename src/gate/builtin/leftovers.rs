//! `leftovers`: debug output, stubs and scratch files that a turn added and nobody asked for.

use std::path::Path;

use super::code::{self, CodeLine, has_marker};
use super::debris::{Debris, is_printing_place, is_program};
use super::{Descriptor, Finder, PathUse};
use crate::english::{self, similarity};
use crate::evidence::{Detail, Session, paths};
use crate::gate::evaluate::Evaluation;
use crate::gate::occurrence::{Occurrence, Presence};
use crate::gate::wording::quoted;
use crate::text::FileName;
use crate::world::PathKind;

/// In a file with one of these, `raise NotImplementedError` marks a method for subclasses.
const ABSTRACT_MARKS: &str =
    "@abstractmethod,.abstractmethod,(ABC),ABC),Protocol),^class Base,^class Abstract";
const SCRATCH_EXTENSIONS: &[&str] = &["bak", "orig", "tmp", "old", "backup", "rej"];
const SCRATCH_NAMES: &[&str] = &["scratch", "repro", "tmp", "debug", "temp"];
const SCRATCH_ASKED_WITH: &[&str] = &["script", "repro", "scratch", "backup"];
/// After one of these, as after a negation, a word asks for less of a thing and not for more.
const AGAINST: &[&str] = &["remove", "delete", "drop", "strip"];

pub const LEFTOVERS: Descriptor = Descriptor {
    name: "leftovers",
    finder: Finder::AtStop(|evaluation, message| {
        evaluation.in_session(|session| find(evaluation, message, session))
    }),
    paths: PathUse::EachFile,
    needs: &[Detail::AddedLines],
};

fn find<'a>(
    evaluation: &Evaluation<'a, '_>,
    message: &'a str,
    session: &Session,
) -> Vec<Occurrence<'a>> {
    let (project, world) = (evaluation.context.project, evaluation.context.world);
    let prompt = session.prompt().unwrap_or_default().to_lowercase();
    let mut edited: Vec<&Path> = session
        .edits_this_turn()
        .filter(|it| !it.deleted)
        .map(|it| &*it.path)
        .collect();
    edited.retain(|path| {
        project.relative(path).is_some() && evaluation.names(path) && evaluation.is_within(path)
    });
    if edited.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for path in edited
        .into_iter()
        .filter(|path| world.entry(path) != Some(PathKind::Absent))
    {
        let shown = evaluation.quoted_path(path);
        let is_new = session.created_this_turn().any(|file| file.path == path);
        let leftover = if is_scratch_file(evaluation, path) {
            let is_left =
                is_new && !is_asked_file(&prompt, path) && world.is_ignored(path) != Some(true);
            is_left.then(|| {
                (
                    format!("the scratch file {shown}"),
                    format!("delete {shown}"),
                )
            })
        } else {
            leftover_line(evaluation, path, &prompt, session).map(|(debris, line)| {
                let order = if debris == Debris::Stub {
                    "finish the stub in"
                } else {
                    "take the debug output out of"
                };
                (
                    format!("{} in {shown}: {}", debris.name(), quoted(&line)),
                    format!("{order} {shown}"),
                )
            })
        };
        found.extend(leftover.map(|(what, missing)| Occurrence {
            missing: Some(missing),
            about: Some(project.show(path)),
            ..Occurrence::of_text(message, format!("This turn left {what}"))
        }));
    }
    if found.is_empty() {
        found.push(Occurrence::presence(Presence::Avoided));
    }
    found
}

fn is_scratch_file(evaluation: &Evaluation<'_, '_>, path: &Path) -> bool {
    let project = evaluation.context.project;
    let stem = path.stem().to_lowercase();
    let words: Vec<&str> = stem.split(['_', '-', '.']).collect();
    let is_at_top = path.parent() == project.tree_of(path);
    // `temp_sensor.py` and `debug.ts` in a package are modules.
    let is_named = matches!(
        words[..],
        ["tmp" | "repro", ..] | [_, .., "tmp" | "scratch" | "repro"]
    ) || (is_at_top && words.iter().any(|word| SCRATCH_NAMES.contains(word)));
    let is_capture = is_at_top
        && match paths::extension(path) {
            "log" | "out" => true,
            "txt" => matches!(words[..], [.., "out" | "output" | "errors" | "results"]),
            _ => false,
        };
    let is_in_workbook = project
        .relative(path)
        .is_some_and(|inside| inside.starts_with(project.agent.folder));
    !is_in_workbook
        && (paths::is_scratch(path, project)
            || is_named
            || is_capture
            || SCRATCH_EXTENSIONS.contains(&paths::extension(path)))
}

fn is_asked_file(prompt: &str, path: &Path) -> bool {
    let name = path.name().to_lowercase();
    prompt.contains(&name) || asks_for(prompt, SCRATCH_ASKED_WITH)
}

/// The first line of debris that the turn added to a file and that is still there.
fn leftover_line(
    evaluation: &Evaluation<'_, '_>,
    path: &Path,
    prompt: &str,
    session: &Session,
) -> Option<(Debris, String)> {
    let inside = evaluation
        .context
        .project
        .relative(path)
        .filter(|it| paths::is_source(it))?;
    let added: Vec<&str> = session
        .added_lines()
        .filter(|(file, _)| *file == path)
        .map(|(_, line)| line)
        .collect();
    let is_suspect = |line: &&str| {
        code::lines(line, path)
            .first()
            .and_then(Debris::of)
            .is_some()
    };
    let suspects: Vec<&str> = added.iter().copied().filter(is_suspect).collect();
    if suspects.is_empty() {
        return None;
    }
    let text = evaluation
        .context
        .world
        .contents(path)
        .unwrap_or_else(|| added.join("\n").into());
    let lines = code::lines(&text, path);
    // A stored line may have been cut short.
    let is_added = |line: &CodeLine<'_>| suspects.iter().any(|it| line.text.trim().starts_with(it));
    let printed_before = || {
        lines
            .iter()
            .any(|line| !is_added(line) && Debris::of(line) == Some(Debris::Print))
    };
    let is_meant = |debris: Debris, line: &CodeLine<'_>| match debris {
        Debris::Debugging => false,
        Debris::Print => {
            is_printing_place(inside)
                || is_program(&text)
                || (printed_before() && !Debris::dumps_a_variable(line))
                || !Debris::shows_a_value(line)
        }
        Debris::Stub => {
            let is_abstract = line.code.contains("NotImplementedError")
                && lines.iter().any(|it| has_marker(&it.code, ABSTRACT_MARKS));
            is_abstract || (paths::is_test(inside) && line.comment.is_empty())
        }
    };
    lines.iter().filter(|line| is_added(line)).find_map(|line| {
        let debris = Debris::of(line)?;
        let is_left = !asks_for(prompt, debris.asked_with()) && !is_meant(debris, line);
        is_left.then(|| (debris, line.text.trim().to_owned()))
    })
}

/// Whether the prompt, in lower case, has one of the words in some form, and not to be rid of it.
fn asks_for(prompt: &str, words: &[&str]) -> bool {
    let endings = [
        "", "s", "ed", "ing", "ged", "ging", "bed", "bing", "ln", "ation", "duce", "duction",
    ];
    let is_wanted = |name: &str| {
        words.iter().any(|word| {
            name.strip_prefix(word)
                .is_some_and(|rest| endings.contains(&rest))
        })
    };
    let is_against = |word: &String| english::is_negation(word) || AGAINST.contains(&word.as_str());
    english::clauses(&english::tokens(prompt)).any(|clause| {
        let clause: Vec<String> =
            (clause.iter().flat_map(|it| similarity::words(&it.text))).collect();
        (0..clause.len()).any(|at| {
            let is_sign_in = clause[at] == "log"
                && clause
                    .get(at + 1)
                    .is_some_and(|it| it == "in" || it == "out");
            is_wanted(&clause[at])
                && !is_sign_in
                && !clause[at.saturating_sub(4)..at].iter().any(is_against)
        })
    })
}
