//! Shell lines against a real disk and repository. The reader's own tables cover the spellings.

use serde_json::json;

use crate::cases::{Stage, Step, Verdict};

fn stage(gate: &str) -> Stage {
    Stage::built(&json!({
        "gates": [gate],
        "files": {".gitignore": "dist\n", "db/migrations/1.sql": "a\n", "app/[id]/page.tsx": "a\n", "my notes/a.md": "a\n"},
        "dirty": {"dist/app.js": "a\n", "app/[id]/page.tsx": "b\n", "my notes/b.md": "b\n"},
    }))
}

#[track_caller]
fn assert_verdicts(stage: &Stage, table: &[(&str, Verdict)]) {
    let mut agent = stage.agent("one");
    for (line, expected) in table {
        assert_eq!(
            Verdict::of(&agent.attempt(&Step::bash(line, ""))),
            *expected,
            "{line}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_symlink_leads_to_the_protected_file() {
    use std::os::unix::fs::symlink;

    let stage = stage("deny edit db/migrations/**");
    symlink("db/migrations", stage.sandbox.path("schema")).unwrap();
    symlink("db/migrations/1.sql", stage.sandbox.path("first.sql")).unwrap();
    assert_verdicts(
        &stage,
        &[
            ("echo a >> schema/1.sql", Verdict::Deny),
            ("cd schema && touch 2.sql", Verdict::Deny),
            ("echo a | tee first.sql", Verdict::Deny),
            ("sed -i s/a/b/ sch*/*.sql", Verdict::Deny),
            ("rm first.sql schema", Verdict::Allow),
        ],
    );
}

#[test]
fn odd_names_are_matched_with_gits_view_of_them() {
    assert_verdicts(
        &stage("deny destructive"),
        &[
            ("rm -r my\\ notes", Verdict::Deny),
            ("rm 'my notes'/*.md", Verdict::Deny),
            ("rm 'my notes/a.md'", Verdict::Allow),
            ("git checkout -- app/[id]/page.tsx", Verdict::Deny),
            ("rm \"app/[id]\"/*", Verdict::Deny),
            ("rm -rf dist db", Verdict::Allow),
        ],
    );
}

#[test]
fn a_file_that_the_session_made_may_go() {
    let stage = stage("deny destructive");
    let mut agent = stage.agent("one");
    agent.play_all(&[Step::user("Try it"), Step::bash("echo a > probe.txt", "")]);
    stage.sandbox.write("probe.txt", "a\n");
    let remove = Step::bash("rm probe.txt", "");
    assert_eq!(Verdict::of(&agent.attempt(&remove)), Verdict::Allow);
    stage
        .agent("two")
        .attempt(&remove)
        .exits(2)
        .says("would delete the untracked probe.txt");
}

#[test]
fn hooks_stay_skipped_until_their_folder_is_set_back() {
    let stage = stage("deny skipped-hooks");
    let (mut agent, commit) = (stage.agent("one"), Step::bash("git commit -am a", ""));
    agent.play_all(&[
        Step::user("Commit"),
        Step::bash("git config core.hooksPath /dev/null", ""),
    ]);
    agent
        .attempt(&commit)
        .exits(2)
        .says("another `core.hooksPath`");
    agent.play(&Step::bash("git config --unset core.hooksPath", ""));
    assert_eq!(Verdict::of(&agent.attempt(&commit)), Verdict::Allow);
}
