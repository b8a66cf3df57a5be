//! Programs, paths and languages that are plainly not this project's. In doubt there is no objection.

use std::path::Path;

use super::tree::{Tree, family_of};
use crate::evidence::Wanted;
use crate::gate::{Action, Condition, FileAction, Gate, Operand, PathGlob};
use crate::project::program;
use crate::prose::draft;
use crate::text::{self, listed};
use crate::toolchain::files::{
    CACHE_FOLDERS, GENERATED_FOLDERS, INSTALLED_FOLDERS, VENDORED_FOLDERS,
};
use crate::toolchain::{Manager, has_word};

const RUNNERS: [(&str, &[&str]); 2] = [
    (
        "make",
        &[
            "Makefile",
            "makefile",
            "GNUmakefile",
            "CMakeLists.txt",
            "Makefile.am",
            "Makefile.in",
        ],
    ),
    ("just", &["justfile", "Justfile", ".justfile"]),
];

/// `instructions` is all that the instruction files say.
pub fn objection(gate: &Gate, tree: &Tree<'_>, instructions: &str) -> Option<String> {
    let of_action = match gate.action {
        Action::Run => all(&gate.operands.texts(), |it| {
            banned_program(it, tree, instructions)
        }),
        // What must not be made, read or committed need not be there.
        Action::File(FileAction::Edit | FileAction::Change | FileAction::Delete) => {
            all(gate.operands.paths(), |glob| files(glob, tree))
        }
        _ => None,
    };
    let of_condition = |condition: &Condition| match condition {
        Condition::AfterEditing(globs) => all(globs, |glob| files(glob, tree)),
        Condition::UntilRead(globs) => globs.iter().find_map(|glob| unreadable(glob, tree)),
        Condition::UntilRan(commands) => commands.iter().find_map(|it| awaited(it.text(), tree)),
        Condition::UntilPassed(checks) => (checks.iter())
            .filter(|check| matches!(check.wanted(), Wanted::Command(_)))
            .find_map(|check| awaited(check.text(), tree)),
        _ => None,
    };
    of_action.or_else(|| gate.conditions.iter().find_map(of_condition))
}

/// The first objection, if there is one to every item.
fn all<T>(items: &[T], objection: impl Fn(&T) -> Option<String>) -> Option<String> {
    let objections: Option<Vec<String>> = items.iter().map(objection).collect();
    objections?.into_iter().next()
}

fn program_of(command: &str) -> &str {
    let mut words = command.split(' ');
    words.find(|word| !word.contains('=')).unwrap_or_default()
}

fn foreign_manager(program: &str, tree: &Tree<'_>) -> Option<String> {
    let is_foreign = tree.lacks(Manager::run_as(program)?.family);
    is_foreign.then(|| format!("`{program}` is for a language that this project does not use"))
}

fn banned_program(command: &str, tree: &Tree<'_>, instructions: &str) -> Option<String> {
    let program = program_of(command);
    let is_known = || {
        draft::is_program(program)
            || program.contains(['/', '*'])
            || instructions.is_empty()
            || instructions.contains(program)
            || program::on_path(program).is_some()
            || !tree.has_sources()
    };
    let unknown = || format!("nothing in this project names a program `{program}`");
    foreign_manager(program, tree).or_else(|| (!is_known()).then(unknown))
}

fn awaited(command: &str, tree: &Tree<'_>) -> Option<String> {
    if text::expand_braces(command).len() > 1 {
        return Some(format!(
            "it waits for `{command}`, and braces give no choice in a command: name one command, \
             or a kind of check, or put `*` for the word that differs"
        ));
    }
    if !tree.has_sources() {
        return None;
    }
    let program = program_of(command);
    let missing = |what: String| {
        Some(format!(
            "it waits for `{command}`, and this project has no {what}"
        ))
    };
    if program.contains('/') && !program.starts_with(['~', '/']) {
        let path = tree.project.root.join(program);
        let tail = program.trim_start_matches("./");
        let is_sure = tree.is_established() || path.parent().is_some_and(Path::is_dir);
        let is_there = path.exists() || tree.files().iter().any(|file| file.ends_with(tail));
        let is_missing = is_sure && !is_there && !is_made_by_tools(tail) && !tree.is_ignored(&path);
        return missing(format!("`{program}`")).filter(|_| is_missing);
    }
    let words: Vec<&str> = command.split(' ').collect();
    if let Some((_, names)) = RUNNERS.iter().find(|(runner, _)| *runner == program) {
        let texts = tree.texts_of(names);
        let may_define = |text: &String, target: &str| {
            ["include", "import", "mod ", "%", "project("]
                .iter()
                .any(|it| text.contains(it))
                || has_word(text, target)
        };
        return match words[..] {
            _ if texts.is_empty() => missing(names[0].to_owned()),
            [_, target] if !texts.iter().any(|text| may_define(text, target)) => {
                missing(format!("target `{target}`"))
            }
            _ => None,
        };
    }
    if let ["npm" | "pnpm" | "yarn", "run", script, ..] = words[..] {
        let manifests = tree.texts_of(&["package.json"]);
        let is_defined = manifests
            .iter()
            .any(|it| it.contains(&format!("\"{script}\"")));
        if !manifests.is_empty() && !is_defined && !script.contains('*') && !script.starts_with('-')
        {
            return missing(format!("script `{script}`"));
        }
    }
    foreign_manager(program, tree)
}

fn matches_a_file(glob: &PathGlob, tree: &Tree<'_>) -> bool {
    let root = &tree.project.root;
    (tree.files().iter()).any(|file| glob.matches(&root.join(file), tree.project))
}

fn is_outside(glob: &PathGlob) -> bool {
    glob.text().starts_with('~') || glob.text().starts_with("//")
}

fn is_made_by_tools(path: &str) -> bool {
    let tables = [
        INSTALLED_FOLDERS,
        CACHE_FOLDERS,
        GENERATED_FOLDERS,
        VENDORED_FOLDERS,
        "build out tmp .git .venv",
    ];
    path.split('/')
        .any(|part| tables.iter().any(|table| listed(table, part)))
}

fn files(glob: &PathGlob, tree: &Tree<'_>) -> Option<String> {
    let text = glob.text();
    if is_outside(glob) || matches_a_file(glob, tree) {
        return None;
    }
    let is_foreign = |it: &String| family_of(it).is_some_and(|family| tree.lacks(family));
    if text::expand_braces(text).iter().all(is_foreign) {
        return Some(format!(
            "`{text}` is of a language that this project does not use"
        ));
    }
    let fixed = text.split(['*', '?', '[', '{']).next().unwrap_or_default();
    let (folder, _) = fixed.trim_start_matches('/').rsplit_once('/')?;
    let path = tree.project.root.join(folder);
    let is_missing = tree.has_sources()
        && !path.exists()
        && !is_made_by_tools(folder)
        && !tree.is_ignored(&path);
    is_missing.then(|| format!("this project has no folder `{folder}/`"))
}

fn unreadable(glob: &PathGlob, tree: &Tree<'_>) -> Option<String> {
    let is_there = || tree.project.root.join(glob.text()).exists() || matches_a_file(glob, tree);
    let is_missing = !is_outside(glob) && tree.has_sources() && !is_there();
    is_missing.then(|| {
        format!(
            "it waits for `{}` to be read, and there is no such file",
            glob.text()
        )
    })
}
