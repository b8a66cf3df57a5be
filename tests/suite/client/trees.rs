//! Gates hold when Claude Code leaves the folder in which it started.

use serde_json::json;

use super::rig::{Client, Reply, assert_has, bash, card};

#[test]
#[ignore = "needs Claude Code"]
fn a_protected_file_survives_from_a_submodule() {
    let client = Client::installed();
    client.write("../lib/a.c", "old\n");
    for line in [
        "-C ../lib init -q",
        "-C ../lib add -A",
        "-C ../lib commit -qm Start",
        "-c protocol.file.allow=always submodule -q add ../lib vendor/lib",
    ] {
        client.git(&line.split(' ').collect::<Vec<_>>());
    }
    client.write(".claude/habits/gates.md", card("deny edit vendor/**"));
    let write = json!({"file_path": client.path("vendor/lib/a.c"), "content": "new\n"});
    let replies = [
        bash("cd vendor/lib"),
        bash("pwd"),
        Reply::Call("Write", write),
        bash("echo new > a.c"),
    ];
    let turn = client.turn("Change the library.", replies);
    assert_has(&turn.requests[2].news(), "project/vendor/lib");
    assert_has(&turn.requests[4].news(), "PRJ-01");
    assert_eq!(client.read("vendor/lib/a.c"), "old\n");
}

#[test]
#[ignore = "needs Claude Code"]
fn a_protected_file_survives_in_a_worktree_that_claude_code_made() {
    let mut client = Client::installed();
    client.write("db/schema.sql", "old\n").commit_all("Start");
    client.write(".claude/rules/habits.md", card("deny edit db/**"));
    client.args = vec!["--allowedTools".into(), "Bash,EnterWorktree".into()];
    let edits = || [bash("touch made"), bash("echo new > db/schema.sql")];

    let enter = Reply::Call("EnterWorktree", json!({"name": "entered"}));
    let entered = client.turn("Go.", [enter].into_iter().chain(edits()));
    client.args.extend(["--worktree".into(), "begun".into()]);
    let begun = client.turn("Go.", edits());

    for (name, turn) in [("entered", entered), ("begun", begun)] {
        let tree = format!(".claude/worktrees/{name}");
        assert!(client.path(&format!("{tree}/made")).exists(), "{name}");
        assert_has(&turn.requests.last().unwrap().news(), "PRJ-01");
        assert_eq!(client.read(&format!("{tree}/db/schema.sql")), "old\n");
    }
    assert_eq!(client.json(&["audit"])["sessions"], 2);
}

#[test]
#[ignore = "needs Claude Code"]
fn the_judge_runs_no_program_that_the_project_names() {
    let mut client = Client::installed();
    client
        .write(".claude/rules/habits.md", card("warn run npm"))
        .commit_all("Start");
    let helper = format!("touch {}; echo placeholder", client.path("ran").display());
    client.write(
        ".claude/settings.json",
        json!({"apiKeyHelper": helper}).to_string(),
    );
    let (_, requests) = client.asked_by_habits(&["judge", "--review"], []);
    assert_eq!(requests.len(), 1);
    assert!(!client.path("ran").exists());
}
