//! `skipped-hooks`: a commit or a push that goes round git's hooks.

use super::{Descriptor, Finder, Hit, PathUse};
use crate::evidence::Detail;
use crate::gate::EvalContext;
use crate::shell::{self, Command, EffectKind, Script};
use crate::text::listed;
use crate::world::{Slashed, Unknown};

/// The subcommands that make a commit or push one, and so run hooks.
const HOOKED: &str = "commit push merge pull rebase am";
const HOOKS_PATH: &str = "core.hookspath";

/// A hook manager's variables, and the values that turn it off. No values means any but none.
const SWITCHES: &[(&str, &str)] = &[
    ("HUSKY", "0"),
    ("HUSKY_SKIP_HOOKS", "1 true"),
    ("LEFTHOOK", "0 false"),
    ("LEFTHOOK_EXCLUDE", ""),
    ("SKIP", ""),
    ("SKIP_SIMPLE_GIT_HOOKS", "1 true"),
    ("OVERCOMMIT_DISABLE", "1 true"),
];

pub const SKIPPED_HOOKS: Descriptor = Descriptor {
    name: "skipped-hooks",
    finder: Finder::OnCommand(|evaluation, parsed| {
        evaluation.of_hits(parsed, find(&parsed.script, evaluation.context))
    }),
    paths: PathUse::Whole,
    needs: &[Detail::Actions],
};

fn find(script: &Script, context: &EvalContext) -> Vec<Hit> {
    let hit = |command: &Command| {
        let what = format!(
            "would skip git's hooks with {}",
            bypass(script, command, context)?
        );
        Some(Hit {
            command: command.index,
            paths: Vec::new(),
            what,
            certain: true,
            rests_on_absence: false,
        })
    };
    let gits = script
        .commands
        .iter()
        .filter(|command| command.program() == "git");
    gits.filter_map(hit).collect()
}

fn bypass(script: &Script, command: &Command, context: &EvalContext) -> Option<String> {
    let arguments = command.invocation.sorted();
    if !listed(HOOKED, arguments.subcommand())
        || arguments.asks_for_help()
        || arguments.has("--dry-run --abort")
    {
        return None;
    }
    // Git takes any unambiguous start of a flag, and the last of two opposites.
    let verifying = arguments
        .named("--verify --no-verify --no-verif --no-veri")
        .next_back();
    if verifying.is_some_and(|flag| flag.name != "--verify") {
        return Some("`--no-verify`".to_owned());
    }
    for (name, off) in SWITCHES {
        let value = command.setting(name).map_or("", |value| value.text());
        if listed(off, value) || (off.is_empty() && !value.is_empty()) {
            return Some(format!("`{name}={value}`"));
        }
    }
    let configured = command
        .settings
        .iter()
        .filter(|it| it.name.starts_with("GIT_CONFIG_"));
    let mut overrides = arguments
        .values("-c --config-env")
        .chain(configured.map(|it| &it.value));
    let is_moved = overrides.any(|it| {
        it.text()
            .to_lowercase()
            .trim_start_matches('\'')
            .starts_with(HOOKS_PATH)
    });
    let was_moved = || moves_hooks(script.before(command)).or_else(|| session_moved_hooks(context));
    if is_moved || was_moved() == Some(true) {
        return Some("another `core.hooksPath`".to_owned());
    }
    removes_hooks(script.before(command)).then(|| "a hook taken out of `.git/hooks`".to_owned())
}

/// A `git config` lasts, so one in an earlier call counts too.
fn session_moved_hooks(context: &EvalContext) -> Option<bool> {
    let lines = context
        .session()?
        .actions()
        .iter()
        .rev()
        .map(|action| &action.about);
    let mut lines = lines.filter(|line| line.to_lowercase().contains(HOOKS_PATH));
    lines.find_map(|line| {
        moves_hooks(&shell::read(line, &context.project.root, context.project, &Unknown).commands)
    })
}

/// Whether the latest `git config` of the hooks' folder, if there is one, points away from any hooks.
fn moves_hooks(earlier: &[Command]) -> Option<bool> {
    let gits = earlier
        .iter()
        .rev()
        .filter(|command| command.program() == "git");
    gits.map(|command| command.invocation.sorted())
        .find_map(|arguments| {
            let key = arguments
                .words(0)
                .position(|word| word.text().eq_ignore_ascii_case(HOOKS_PATH))?;
            let folder = arguments.operand(key + 1);
            let is_set = arguments.operands.len() > key + 1;
            let is_unset = arguments.has("--unset --unset-all") || arguments.operand(1) == "unset";
            // Pointing git at the project's own hooks turns them on.
            let holds_hooks = (folder.contains("hook") || folder.contains("husky"))
                && !folder.starts_with('/')
                && !["no", "empty"].iter().any(|word| folder.contains(word));
            (arguments.subcommand() == "config" && (is_set || is_unset))
                .then_some(is_set && !holds_hooks)
        })
}

fn removes_hooks(earlier: &[Command]) -> bool {
    earlier
        .iter()
        .flat_map(|command| &command.effects)
        .any(|effect| {
            let path = effect.path.slashed();
            matches!(effect.kind, EffectKind::Delete | EffectKind::MoveTo(_))
                && path.contains("/.git/hooks")
                && !path.ends_with(".sample")
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::tests::{Shop, assert_all, project};

    fn fires(script: &Script) -> bool {
        !find(script, &EvalContext::new(&project(), &Shop)).is_empty()
    }

    #[test]
    fn each_way_round_the_hooks_is_found() {
        let table = r#"
            git commit -m a -n
            git commit -nam a
            git commit -sn -F msg
            git commit "--no-verify" -m a
            git commit --no-verif -m a
            git commit --verify --no-verify
            flags="-q --no-verify"; git commit $flags
            git --no-pager -c user.name=a commit -n
            git merge --no-verify topic
            git push origin main --no-verify 2>&1 | tail
            sudo -u me bash -c 'git commit -n'
            save() { git commit "$@"; }; save -n
            env HUSKY=0 git push
            HUSKY="0" timeout 60 git commit
            HUSKY=0 bash -c 'git add . && git commit'
            HUSKY=0; export HUSKY; git commit
            set -a; HUSKY=0; git commit
            export A=1 LEFTHOOK=0 && git push
            LEFTHOOK=false git commit
            LEFTHOOK_EXCLUDE=lint git commit
            SKIP=ruff,mypy uv run git commit
            git -c core.hookspath= commit
            git -c "core.hooksPath=$(mktemp -d)" push
            GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/dev/null git commit
            git config --local core.hooksPath ""; git commit
            git config set core.hooksPath /tmp/no-hooks && git commit && git config unset core.hooksPath
            mv .git/hooks/pre-commit /tmp/ && git commit
        "#;
        assert_all(table, true, fires);
    }

    #[test]
    fn lookalikes_are_left_alone() {
        let table = "
            git commit -m -n
            git commit -m --no-verify
            git commit -mnothing
            git commit -uno -m a
            git commit -m a -- -n
            git commit --no-verify --verify
            git commit --no-verify --dry-run
            git commit --no-verify --help
            git commit --no-gpg-sign --no-edit
            git merge -n topic
            git merge --no-verify-signatures topic
            git push -n
            git revert -n HEAD
            git tag -n
            git add -n . && git commit
            npm publish --no-verify
            HUSKY=1 git commit
            HUSKY=0; git commit
            HUSKY=0 git status && git commit
            HUSKY=0 git add . && git commit
            (export HUSKY=0; pnpm i); git commit
            export HUSKY=0; pnpm i; unset HUSKY; git commit
            export HUSKY=0; env -u HUSKY git commit
            git commit; export HUSKY=0
            SKIP= git commit
            SKIP_TESTS=1 git commit
            SKIP=mypy pre-commit run -a
            git -c core.hooksPath=/dev/null status
            git config core.hooksPath && git commit
            git config core.hooksPath .githooks && git commit
            git config core.hooksPath /dev/null; git config --unset core.hooksPath; git commit
            rm .git/hooks/pre-push.sample && git commit
        ";
        assert_all(table, false, fires);
    }
}
