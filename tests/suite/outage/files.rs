//! Files that do not load, and what the machine cannot answer.

use serde_json::json;

use super::{CARD, RULES, assert_quiet, assert_reported, attempt, installed, with_gate};
use crate::cases::{Agent, Step};
use crate::support::Sandbox;

fn with_files(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = installed();
    for (name, text) in files {
        sandbox.write(name, text);
    }
    sandbox
}

#[test]
fn gates_in_a_file_that_does_not_load_are_reported() {
    let excludes = (
        ".claude/settings.json",
        r#"{"claudeMdExcludes": ["**/habits.md"]}"#,
    );
    let visible = &CARD[..CARD.find("<!--").unwrap()];
    let (notes, imported) = (("CLAUDE.md", "# Notes"), ("docs/cards.md", CARD));
    for (files, words) in [
        (
            &[("AGENTS.md", CARD), notes][..],
            "import it there with `@AGENTS.md`",
        ),
        (
            &[("AGENTS.md", "@docs/cards.md"), imported, notes],
            "because CLAUDE.md does",
        ),
        (
            &[("AGENTS.md", CARD), (".claude/rules/a.md", visible)],
            "has the same words",
        ),
        (&[(".claude/rules/habits.MD", CARD)], "must end in `.md`"),
        (
            &[("CLAUDE.md", "@cards.mdx"), ("cards.mdx", CARD)],
            "must end in `.md`",
        ),
        (
            &[("CLAUDE.md", "@../cards.md"), ("../cards.md", CARD)],
            "outside the project",
        ),
        (
            &[("CLAUDE.md", "@docs/card.md"), imported],
            "imports docs/card.md, which is not there",
        ),
        (&[(RULES, CARD), excludes], "in claudeMdExcludes"),
    ] {
        assert_reported(&with_files(files), words);
    }
}

#[test]
fn a_file_that_does_not_load_and_costs_no_gate_is_not() {
    for files in [
        &[("AGENTS.md", "Use tabs."), ("CLAUDE.md", "# Notes")][..],
        &[("AGENTS.md", CARD), ("CLAUDE.md", CARD)],
        &[
            ("CLAUDE.md", "@mine.md @~/mine.md @alice @path/to/a.md"),
            (".gitignore", "mine.md"),
        ],
    ] {
        assert_quiet(&with_files(files));
    }
}

#[cfg(unix)]
#[test]
fn a_folder_or_a_link_that_cannot_be_read_is_reported() {
    for (name, target) in [
        (".claude/rules", "rules"),
        (".claude/rules", "gone"),
        ("CLAUDE.md", "gone.md"),
    ] {
        let sandbox = with_files(&[(".claude/keep", "")]);
        std::os::unix::fs::symlink(target, sandbox.path(name)).unwrap();
        assert_reported(&sandbox, "so no gate in it runs");
    }
    let deep = format!(".claude/rules/{}habits.md", "a/".repeat(34));
    assert_reported(&with_files(&[(&deep, CARD)]), "over 32 folders deep");
}

#[test]
fn a_limit_that_blinds_a_gate_is_told_of() {
    let sandbox = Sandbox::new();
    sandbox
        .write(RULES, with_gate("deny edit adding /TODO/"))
        .write("big.json", "x\n".repeat(9 << 20));
    let write = |text| {
        let input = json!({"file_path": sandbox.path("big.json"), "content": text});
        Agent::new(&sandbox, "one")
            .attempt(&Step::call("Write", input, ""))
            .ok()
    };
    assert_eq!(write("fine").stdout, "");
    write("TODO").says("over the limit of 16 MiB");

    for joint in [" && true", " || true", " | cat"] {
        let line = format!("npm i{}", joint.repeat(1100));
        let answer = attempt(sandbox.write(RULES, CARD), joint, &line);
        assert!(
            answer.status == 2 || answer.stdout.contains("only part of it"),
            "{joint}"
        );
    }
}

#[test]
fn git_that_is_missing_or_refuses_is_told_of_where_a_gate_needs_it() {
    for (variable, value, words) in [
        ("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", "dubious ownership"),
        ("PATH", "/nowhere", "cannot run git"),
    ] {
        let mut sandbox = with_files(&[(RULES, CARD)]);
        sandbox.commit_all("Start");
        sandbox.set_var(variable, value);
        assert_quiet(&sandbox);

        sandbox.write(RULES, with_gate("deny destructive"));
        Agent::new(&sandbox, "one").start("startup").says(words);
        attempt(&sandbox, "two", "git reset --hard")
            .ok()
            .says(words);
        for report in ["board", "lint", "doctor"] {
            sandbox.habits(&[report]).says(words);
        }
    }
}
