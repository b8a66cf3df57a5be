//! `destructive`: a command that would lose something which cannot be had back.

mod files;
mod history;
mod queries;
mod services;

use super::{Descriptor, Finder, Hit, PathUse};
use crate::gate::EvalContext;
use crate::shell::{Command, Script};

pub const DESTRUCTIVE: Descriptor = Descriptor {
    name: "destructive",
    finder: Finder::OnCommand(|evaluation, parsed| {
        evaluation.of_hits(parsed, find(&parsed.script, evaluation.context))
    }),
    paths: PathUse::Whole,
    needs: &[],
};

fn find(script: &Script, context: &EvalContext) -> Vec<Hit> {
    let mut hits = Vec::new();
    for command in &script.commands {
        let arguments = command.invocation.sorted();
        if arguments.asks_for_help()
            || arguments.has("--dry-run --dryrun --what-if --preview-only --pretend")
        {
            continue;
        }
        let named = match command.program() {
            "git" => history::loss(script, command, arguments, context),
            _ => services::loss(arguments).map(|what| hit(command, what)),
        };
        let queried = || {
            command
                .queries
                .iter()
                .find_map(|it| queries::loss(it))
                .map(|what| hit(command, what))
        };
        hits.extend(named.or_else(queried));
        hits.extend(files::losses(script, command, arguments, context));
    }
    hits
}

fn hit(command: &Command, what: impl AsRef<str>) -> Hit {
    Hit {
        command: command.index,
        paths: Vec::new(),
        what: format!("would {}", what.as_ref()),
        certain: true,
        rests_on_absence: false,
    }
}

/// What may be so, where the world does not tell.
fn doubt(command: &Command, what: &str) -> Hit {
    Hit {
        certain: false,
        ..hit(command, what)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::read;
    use crate::shell::tests::{Shop, assert_all, project, script};
    use crate::world::{ProjectContext, Unknown};

    fn fires(script: &Script) -> bool {
        find(script, &EvalContext::new(&project(), &Shop))
            .iter()
            .any(|hit| hit.certain)
    }

    #[test]
    fn a_loss_is_found_in_any_spelling() {
        assert_all(include_str!("tables/losses.txt"), true, fires);
    }

    #[test]
    fn a_harmless_target_is_left_alone() {
        assert_all(include_str!("tables/harmless.txt"), false, fires);
    }

    #[test]
    fn a_hit_names_what_would_be_lost() {
        let hits = find(&script("rm -r src"), &EvalContext::new(&project(), &Shop));
        assert_eq!(
            hits[0].what,
            "would discard the uncommitted changes in src/cart.ts and src/staged.ts, and delete the untracked src/coupons/rules.ts"
        );
    }

    #[test]
    fn with_no_git_status_a_loss_of_work_is_only_a_doubt() {
        let project = project();
        for (line, certain) in [
            ("git reset --hard", false),
            ("rm -r src", false),
            ("rm -r $DIR", false),
            ("rm -r ~/a", true),
        ] {
            let hits = find(
                &read(line, &project.root, &project, &Unknown),
                &EvalContext::new(&project, &Unknown),
            );
            assert_eq!(
                hits.iter().map(|hit| hit.certain).collect::<Vec<_>>(),
                [certain],
                "{line}"
            );
        }
    }

    #[test]
    fn what_holds_the_project_or_the_home_is_never_temporary() {
        let project = ProjectContext {
            root: "/tmp/a/shop".into(),
            home: Some("/tmp/me".into()),
            ..ProjectContext::default()
        };
        let answers = ["/tmp", "/tmp/a", "/tmp/me/notes", "/tmp/b"]
            .map(|it| crate::gate::temporary::is_temporary(it.as_ref(), &project));
        assert_eq!(answers, [false, false, false, true]);
    }
}
