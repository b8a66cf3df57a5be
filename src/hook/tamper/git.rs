//! Git commands that would put another version, or none, in place of a file with gates.

use std::cell::OnceCell;
use std::path::Path;

use super::weakening::lost_gate;
use crate::change::read_text;
use crate::evidence::ParsedCall;
use crate::project::{self, git};
use crate::rules::cards::Cards;
use crate::shell::{Command, GitOperation};
use crate::store::Workspace;
use crate::text::listed;
use crate::world::{Changes, Slashed, StatusQuery, World, resolve};

/// As [`super::concerns`]: for a stash, a clean of ignored files and a reset to another commit.
pub fn concerns(
    parsed: &ParsedCall,
    workspace: &Workspace,
    cards: &Cards,
    world: &dyn World,
) -> Vec<String> {
    let is_put_back = |stash: &Command| {
        let mut later = git_commands(parsed).filter(|it| it.index > stash.index);
        later.any(|it| {
            let arguments = it.invocation.sorted();
            arguments.subcommand() == "stash" && listed("pop apply", arguments.operand(1))
        })
    };
    let mut concerns = Vec::new();
    for command in git_commands(parsed) {
        let arguments = command.invocation.sorted();
        let moved_to = moved_to(command, cards);
        let after = |tree: &Path, file: &Path| match arguments.subcommand() {
            "stash" if !is_put_back(command) => stashed(command, tree, file, cards, world),
            "clean" if arguments.has("--force") && arguments.has("-x -X") => {
                let is_gone = names(command, 1, file, command.folder.as_ref()?)
                    && world.is_ignored(file) == Some(true);
                is_gone.then(String::new)
            }
            "reset" if arguments.has("--hard") => moved_to(tree, file),
            _ => None,
        };
        if listed("stash clean reset", arguments.subcommand()) {
            concerns.extend(losses(command, workspace, cards, after));
        }
    }
    concerns
}

/// The same for a change of branch. That is daily work, so the user is told and not asked.
pub fn notices(parsed: &ParsedCall, workspace: &Workspace, cards: &Cards) -> Vec<String> {
    let switches = git_commands(parsed).filter(|command| {
        let changes_branch = matches!(
            command.doing,
            Some(GitOperation::Switch { .. } | GitOperation::Branch { switches: true, .. })
        );
        changes_branch && listed("checkout switch", command.invocation.sorted().subcommand())
    });
    switches
        .flat_map(|it| losses(it, workspace, cards, moved_to(it, cards)))
        .collect()
}

fn git_commands<'a>(parsed: &'a ParsedCall<'_>) -> impl Iterator<Item = &'a Command> {
    parsed.script.commands.iter().filter(|command| {
        command.program() == "git" && !command.invocation.sorted().has("--dry-run --help")
    })
}

/// `after` gives a file's text once the command has run, or `None` if it is left alone.
fn losses(
    command: &Command,
    workspace: &Workspace,
    cards: &Cards,
    after: impl Fn(&Path, &Path) -> Option<String>,
) -> Vec<String> {
    let loss = |file: &Path| {
        let tree = project::working_tree(command.folder.as_ref()?)?;
        let after = (project::working_tree(file) == Some(tree)).then(|| after(tree, file))??;
        let loss = lost_gate(&read_text(file).ok()??, &after)?;
        Some(format!("{loss} in {}", workspace.show(file)))
    };
    super::gated_files(cards)
        .into_iter()
        .filter_map(loss)
        .collect()
}

fn stashed(
    command: &Command,
    tree: &Path,
    file: &Path,
    cards: &Cards,
    world: &dyn World,
) -> Option<String> {
    let arguments = command.invocation.sorted();
    let paths_from = match arguments.operand(1) {
        "push" => 2,
        // What follows is a message.
        "save" => arguments.operands.len(),
        _ if arguments.operands.get(1).is_none_or(|it| it.after_dashes) => 1,
        _ => return None,
    };
    if !names(command, paths_from, file, tree) {
        return None;
    }
    let gated = StatusQuery::under(Changes::All, super::gated_files(cards));
    let status = world.git_status(tree, &gated)?;
    let is_among = |files: &[std::path::PathBuf]| files.iter().any(|it| it == file);
    if is_among(&status.staged) || is_among(&status.unstaged) {
        return Some(text_at(tree, "HEAD", file));
    }
    let is_taken = (arguments.has("--include-untracked --all") && is_among(&status.untracked))
        || (arguments.has("--all") && world.is_ignored(file) == Some(true));
    is_taken.then(String::new)
}

/// Whether a file lies under the command's paths, or under `otherwise` where it names none.
fn names(command: &Command, from: usize, file: &Path, otherwise: &Path) -> bool {
    let folder = command.folder.as_deref().unwrap_or(otherwise);
    let mut paths = command.invocation.sorted().words(from).peekable();
    if paths.peek().is_none() {
        return file.starts_with(otherwise);
    }
    paths.any(|path| file.starts_with(resolve(folder, path.text())))
}

/// A file in the commit that a command names, if it differs there. Git is asked once, of all files.
fn moved_to(command: &Command, cards: &Cards) -> impl Fn(&Path, &Path) -> Option<String> {
    let differing = OnceCell::new();
    move |tree, file| {
        let named = command.invocation.sorted().words(1).next()?.known()?;
        let commit = if named == "-" { "@{-1}" } else { named };
        let differing =
            differing.get_or_init(|| git::differing(tree, commit, &super::gated_files(cards)));
        let differs = differing.as_ref()?.iter().any(|it| it == file);
        differs.then(|| text_at(tree, commit, file))
    }
}

/// Empty for a file that the commit lacks.
fn text_at(tree: &Path, commit: &str, file: &Path) -> String {
    let inside = file.strip_prefix(tree).unwrap_or(file).slashed();
    let blob = format!("{commit}:{inside}");
    git::text(tree, ["cat-file", "blob", &blob]).unwrap_or_default()
}
