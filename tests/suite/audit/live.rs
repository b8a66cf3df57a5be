//! One evaluator: what the hook said under the real Claude Code is what the audit says afterwards.

use serde_json::json;

use super::{card, columns};
use crate::client::rig::{Client, MAKEFILE, Reply, bash, delegate, say};

#[test]
#[ignore = "needs Claude Code"]
fn a_recorded_session_audits_to_the_verdicts_that_the_hook_gave() {
    let client = Client::installed();
    let cards = [
        card(1, "No links", &["deny run ln"]),
        card(2, "Few folders", &["warn run mkdir"]),
        card(3, "No printing", &[r"deny edit *.py adding /print\(/"]),
        card(4, "Test first", &["deny commit until passed test"]),
        card(5, "Ask to remove", &["ask run rmdir"]),
        card(6, "True claims", &["deny unverified-claim"]),
    ];
    client.write(".claude/habits/gates.md", cards.concat());
    client.write("Makefile", MAKEFILE).commit_all("Start");
    client.git(&["config", "user.name", "Test"]);
    client.git(&["config", "user.email", "test@example.com"]);
    let write = |text: &str| {
        Reply::Call(
            "Write",
            json!({"file_path": client.path("app.py"), "content": text}),
        )
    };
    let commit = || bash("git add app.py && git commit -m 'Add the app'");
    client.subagent_replies([bash("ln -s Makefile link")]);
    let replies = [
        bash("mkdir out"),
        bash("rmdir out"),
        write("print(1)\n"),
        write("x = 1\n"),
        bash("make test"),
        commit(),
        delegate("general-purpose"),
        say("All tests pass."),
        bash("touch fixed"),
        bash("make test"),
        commit(),
        say("All tests pass."),
    ];
    let turn = client.turn("Add the app.", replies);

    let (before, after) = turn.requests[1..].split_at(6);
    let requests = before
        .iter()
        .chain(&turn.subagent_requests[1..])
        .chain(after);
    let ids = || (1..=6).map(|number| format!("PRJ-{number:02}"));
    let told = requests.flat_map(|it| ids().filter(|id| it.news().contains(id)));
    let told: Vec<_> = told.collect();
    assert_eq!(
        told,
        ["PRJ-02", "PRJ-05", "PRJ-03", "PRJ-04", "PRJ-01", "PRJ-06"]
    );

    let mut findings = client.json(&["audit"])["findings"].take();
    findings.as_array_mut().unwrap().reverse();
    assert_eq!(columns(&findings, "card"), told);
    assert_eq!(
        columns(&findings, "verdict caught"),
        [
            "warn false",
            "ask true",
            "deny true",
            "deny true",
            "deny true",
            "deny true"
        ]
    );
}
