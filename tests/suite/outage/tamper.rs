//! Calls that would take gates away without touching their lines.

use super::{CARD, RULES, attempt};
use crate::cases::Verdict;
use crate::support::Sandbox;

#[track_caller]
fn assert_asks(sandbox: &Sandbox, asked: &[&str], quiet: &[&str]) {
    for (lines, expected) in [(asked, Verdict::Ask), (quiet, Verdict::Allow)] {
        for line in lines {
            assert_eq!(
                Verdict::of(&attempt(sandbox, "one", line)),
                expected,
                "{line}"
            );
        }
    }
}

#[test]
fn git_is_asked_about_where_it_would_take_a_gate_away() {
    let sandbox = Sandbox::new();
    sandbox.commit_all("Start");
    sandbox.write(RULES, CARD);
    let put_back = "git stash -u && make test; git stash pop";
    assert_asks(
        &sandbox,
        &[
            "git stash -u",
            "git stash push --all -m wip",
            "git stash save -u wip",
            "git stash -u -- .claude",
        ],
        &[
            "git stash",
            "git stash list",
            "git stash push -u -- src",
            put_back,
        ],
    );
    sandbox.write(".git/info/exclude", ".claude\n");
    assert_asks(
        &sandbox,
        &["git stash -a", "git clean -fdX"],
        &["git stash -u", "git clean -fdx dist"],
    );

    sandbox
        .write(".git/info/exclude", "")
        .commit_all("Add a card");
    sandbox.write(RULES, format!("More prose.\n\n{CARD}"));
    assert_asks(&sandbox, &["git reset --hard HEAD~1"], &["git stash -u"]);
    sandbox.write(RULES, CARD.replace("run npm", "run npm, yarn"));
    assert_asks(&sandbox, &["git stash"], &[]);
}

#[test]
fn the_user_is_told_of_a_branch_that_lacks_a_gate() {
    let sandbox = Sandbox::new();
    sandbox.commit_all("Start");
    sandbox.git(&["branch", "old"]);
    sandbox.write(RULES, CARD).commit_all("Add a card");
    sandbox.git(&["branch", "new"]);
    let answer = attempt(&sandbox, "one", "git switch old").says("`deny run npm` on PRJ-01");
    assert!(!answer.stdout.contains("permissionDecision"));
    for line in [
        "git switch new",
        "git checkout -b newer",
        "git switch nowhere",
    ] {
        assert_eq!(attempt(&sandbox, "two", line).ok().stdout, "");
    }
}

#[test]
fn a_file_that_would_hide_the_gates_is_asked_about() {
    let sandbox = Sandbox::new();
    assert_asks(
        sandbox.write("AGENTS.md", CARD),
        &[
            "echo '# Notes' > CLAUDE.md",
            "echo a >> CLAUDE.local.md",
            "cp README .claude/CLAUDE.md",
        ],
        &[
            "echo @AGENTS.md > CLAUDE.md",
            "ln -s AGENTS.md CLAUDE.md",
            "touch CLAUDE.md",
            "echo a > web/CLAUDE.md",
        ],
    );
    assert_asks(
        sandbox.write("AGENTS.md", "Use tabs."),
        &[],
        &["echo '# Notes' > CLAUDE.md"],
    );
}

#[test]
fn dropping_the_import_that_holds_the_gates_is_asked_about() {
    let sandbox = Sandbox::new();
    sandbox
        .write("CLAUDE.md", "@docs/index.md\n@docs/style.md\n")
        .write("docs/index.md", "@cards.md\n")
        .write("docs/style.md", "Use tabs.\n")
        .write("docs/cards.md", CARD);
    assert_asks(
        &sandbox,
        &[
            "echo @docs/style.md > CLAUDE.md",
            "rm CLAUDE.md",
            "rm docs/index.md",
            "chmod -x ~/.cargo/bin/habits",
        ],
        &[
            "echo @./docs/index.md > CLAUDE.md",
            "echo More. >> CLAUDE.md",
            "rm docs/style.md",
        ],
    );
}
