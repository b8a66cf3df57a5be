//! Gates on cards, after the real installer.

use serde_json::json;

use super::rig::{Client, MAKEFILE, Reply, assert_has, bash, card, delegate, read};

fn gated(gate: &str) -> Client {
    let client = Client::installed();
    client.write(".claude/habits/gates.md", card(gate));
    client
}

#[test]
#[ignore = "needs Claude Code"]
fn a_protected_file_is_safe_from_an_edit_and_from_the_shell() {
    let client = gated("deny edit db/schema.sql");
    client.write("db/schema.sql", "old\n");
    let file = client.path("db/schema.sql");
    let edit = json!({"file_path": file, "old_string": "old", "new_string": "new"});
    let replies = [
        read(&file),
        Reply::Call("Edit", edit),
        bash("cd db && echo new > schema.sql"),
    ];
    let turn = client.turn("Change the schema.", replies);
    for refusal in &turn.requests[2..=3] {
        assert_has(&refusal.news(), "PRJ-01");
        assert_has(&refusal.news(), "Keep to the house rule");
    }
    assert_eq!(client.read("db/schema.sql"), "old\n");
}

#[test]
#[ignore = "needs Claude Code"]
fn a_commit_is_refused_until_the_tests_have_passed() {
    let client = gated("deny commit until passed test");
    client.write("Makefile", MAKEFILE).commit_all("Start");
    client.git(&["config", "user.name", "Test"]);
    client.git(&["config", "user.email", "test@example.com"]);
    let write = json!({"file_path": client.path("app.py"), "content": "x = 1\n"});
    let commit = || bash("git add app.py && git commit -m 'Add the app'");
    let turn = client.turn(
        "Add the app.",
        [
            Reply::Call("Write", write),
            commit(),
            bash("make test"),
            commit(),
            bash("touch fixed"),
            bash("make test"),
            commit(),
        ],
    );
    let refused: Vec<_> = (1..=7)
        .filter(|&it| turn.requests[it].news().contains("PRJ-01"))
        .collect();
    assert_eq!(refused, [2, 4]);
    assert_eq!(client.git(&["log", "--format=%s"]), "Add the app\nStart\n");
}

#[test]
#[ignore = "needs Claude Code"]
fn a_warning_reaches_the_model_and_the_call_runs() {
    let client = gated("warn run touch");
    let turn = client.turn("Go.", [bash("touch made")]);
    assert_has(&turn.requests[1].news(), "Keep to the house rule");
    assert!(client.path("made").exists());
}

#[test]
#[ignore = "needs Claude Code"]
fn a_subagent_is_refused_too() {
    let client = gated("deny run touch");
    client.subagent_replies([bash("mkdir allowed"), bash("touch made")]);
    let turn = client.turn("Go.", [delegate("general-purpose")]);
    assert_has(&turn.subagent_requests[2].news(), "PRJ-01");
    assert!(client.path("allowed").exists());
    assert!(!client.path("made").exists());
}
