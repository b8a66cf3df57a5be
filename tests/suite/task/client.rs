//! A task under the real Claude Code.

use serde_json::json;

use crate::client::rig::{Client, MAKEFILE, Reply, assert_has, bash, say};

#[test]
#[ignore = "needs Claude Code"]
fn the_plan_binds_the_agent_and_returns_in_a_new_session() {
    let client = Client::installed();
    client.write("Makefile", MAKEFILE).commit_all("Start");
    let flags = ["--type", "chore", "--wont", "db/**", "--verify", "test"];
    client
        .habits(&[&["task", "start", "Overdue invoices"], &flags[..]].concat())
        .ok();
    let write = |name: &str| {
        Reply::Call(
            "Write",
            json!({"file_path": client.path(name), "content": "x = 1\n"}),
        )
    };
    let next = format!("{} task next", crate::support::BINARY);

    let turn = client.turn(
        "Go.",
        [
            write("db/schema.sql"),
            write("app.py"),
            say("The task is done."),
            bash(&next),
            say("It is not done yet."),
        ],
    );
    assert_has(&turn.requests[1].news(), "deny edit db/**");
    assert!(!client.path("db/schema.sql").exists());
    assert_has(&turn.requests[3].news(), "get the tests to pass");
    assert_has(&turn.requests[4].news(), "this session has no test run");

    let replies = [
        bash("touch fixed"),
        bash("make test"),
        bash(&next),
        say("The task is done."),
    ];
    let turn = client.turn("Go on.", replies);
    assert_has(&turn.requests[0].text(), "## Task: Overdue invoices");
    assert_has(&turn.requests[3].news(), "Left the implementation phase");
    assert_eq!(turn.requests.len(), 4, "the claim stands");
}
