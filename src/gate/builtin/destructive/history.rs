//! Losses in git: a remote's history, a stash, and the work in a worktree.

use super::{Hit, doubt, hit};
use crate::gate::EvalContext;
use crate::gate::temporary::is_temporary;
use crate::shell::{Arguments, Command, Script, Word};
use crate::text::listed;
use crate::world::resolve;

const MAIN_BRANCHES: &str = "main master trunk";

pub fn loss(
    script: &Script,
    command: &Command,
    arguments: &Arguments,
    context: &EvalContext,
) -> Option<Hit> {
    let is_scratch = command
        .folder
        .as_ref()
        .is_some_and(|it| is_temporary(it, context.project));
    match (arguments.subcommand(), arguments.operand(1)) {
        ("push", _) => push(script, command, arguments, context),
        ("stash", "clear") if !is_scratch => Some(hit(command, "delete every stash")),
        ("stash", "drop") if !is_scratch && !follows_apply(script, command) => {
            Some(hit(command, "delete a stash"))
        }
        ("worktree", "remove") if arguments.has("--force") => {
            let folder = resolve(command.folder.as_ref()?, arguments.operand(2));
            let status = context.world.git_status(&folder)?;
            let mut paths = [status.staged, status.unstaged, status.untracked].concat();
            paths.retain(|file| file.starts_with(&folder));
            let what = format!(
                "discard the uncommitted work in {}",
                context.project.show(&folder)
            );
            let is_loss = !paths.is_empty() && !is_temporary(&folder, context.project);
            is_loss.then(|| Hit {
                paths,
                ..hit(command, what)
            })
        }
        _ => None,
    }
}

/// `git stash apply && git stash drop` is `git stash pop`.
fn follows_apply(script: &Script, command: &Command) -> bool {
    let gits = script
        .succeeded_before(command)
        .filter(|it| it.program() == "git");
    let mut earlier = gits.map(|it| it.invocation.sorted());
    earlier.any(|it| (it.subcommand(), it.operand(1)) == ("stash", "apply"))
}

fn push(
    script: &Script,
    command: &Command,
    arguments: &Arguments,
    context: &EvalContext,
) -> Option<Hit> {
    let refspecs: Vec<&str> = arguments.words(2).map(Word::text).collect();
    if arguments.has("--mirror") {
        return Some(hit(
            command,
            "make the remote a mirror, and delete what only it holds",
        ));
    }
    // `--force` and `+` override a lease.
    if arguments.has("--force") || refspecs.iter().any(|refspec| refspec.starts_with('+')) {
        return Some(hit(command, "force-push with no lease"));
    }
    let (deletes, forces) = (
        arguments.has("--delete"),
        arguments.has("--force-with-lease"),
    );
    if forces && arguments.has("--all") {
        return Some(hit(command, "force-push every branch"));
    }
    let current = ["HEAD"];
    for refspec in if refspecs.is_empty() {
        &current[..]
    } else {
        &refspecs
    } {
        let verb = match (deletes || refspec.starts_with(':'), forces) {
            (true, _) => "delete",
            (_, true) => "force-push to",
            _ => continue,
        };
        let branch = match refspec.rsplit(':').next().unwrap_or_default() {
            "HEAD" | "@" => script.branch_at(command, context.world),
            name => Some(name.trim_start_matches("refs/heads/").to_owned()),
        };
        match branch {
            Some(name) if listed(MAIN_BRANCHES, &name) => {
                return Some(hit(command, format!("{verb} the remote's {name}")));
            }
            Some(_) => {}
            None => return Some(doubt(command, "force-push to a branch that is not known")),
        }
    }
    None
}
