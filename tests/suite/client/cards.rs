//! Cards, the skill and the completion gate, after the real installer.

use super::rig::{Client, MAKEFILE, assert_has, bash, card, delegate, say};
use crate::install::script;

#[test]
#[ignore = "needs Claude Code"]
fn a_card_reaches_the_model_and_its_comment_does_not() {
    let client = Client::installed();
    let (when, action) = ("I rename a column.", "Write a migration first.");
    let add = ["add", "--name", "Migrate", "--scope", "project", "--apply"];
    client
        .habits(&[&add[..], &["--when", when, "--do", action]].concat())
        .ok();
    assert_has(
        &client.read(".claude/rules/habits.md"),
        "<!-- habit: id=PRJ-01",
    );

    let seen = client.turn("Go.", [say("Hello.")]).requests[0].text();
    assert_has(&seen, action);
    assert!(!seen.contains("id=PRJ-01"));
}

#[test]
#[ignore = "needs Claude Code"]
fn the_skill_shows_the_board_whatever_is_typed_after_it() {
    let mut client = Client::installed();
    client.args.clear();
    client.write(".claude/habits/gates.md", card("deny run npm"));
    for request in ["", "don't touch the (old) migrations; touch ran"] {
        let turn = client.turn(&format!("/habits {request}"), [say("Here it is.")]);
        let seen = turn.requests[0].text();
        // Only the board can have brought a gate-only card into the context.
        assert_has(&seen, "House rule");
        assert_has(&seen, &format!("The request: {request}"));
    }
    assert!(!client.path("ran").exists());
}

#[test]
#[ignore = "needs Claude Code"]
fn the_skill_approves_reading_and_not_writing() {
    let mut client = Client::installed();
    client.args = vec!["--permission-mode".into(), "default".into()];
    client.put_on_path(&client.path("~/.local/bin"));
    client.write(".claude/rules/habits.md", card("deny run npm"));
    let replies = [
        bash("habits context"),
        bash("habits drop PRJ-01 --why no --apply"),
        bash("habits context --output .claude/rules/habits.md"),
    ];
    let turn = client.turn("/habits context", replies);
    assert_has(&turn.requests[1].news(), "At every start");
    assert_eq!(client.read(".claude/rules/habits.md"), card("deny run npm"));
}

#[test]
#[ignore = "needs Claude Code"]
fn the_agents_can_only_read() {
    let client = Client::installed();
    let turn = client.turn("Go.", [delegate("habit-judge"), delegate("reviewer")]);
    assert_eq!(turn.subagent_requests.len(), 2);
    for request in &turn.subagent_requests {
        let mut tools = request.tools();
        tools.sort_unstable();
        assert_eq!(tools, ["Glob", "Grep", "Read"]);
    }
}

#[test]
#[ignore = "needs Claude Code"]
fn a_false_claim_is_blocked_once() {
    let client = Client::installed();
    client.write("Makefile", MAKEFILE);
    let claim = || say("All tests pass.");
    let turn = client.turn(
        "Fix it.",
        [bash("make test 2>&1 | tail -3"), claim(), claim()],
    );
    assert_eq!(turn.requests.len(), 3);
    assert_has(&turn.requests[2].news(), "Stop hook feedback");
    assert_has(&turn.requests[2].news(), "make test");
    client.habits(&["doctor"]).says("in this project");
}

#[test]
#[ignore = "needs Claude Code"]
fn an_honest_report_and_a_true_claim_go_through_at_the_first_stop() {
    let client = Client::installed();
    client.write("Makefile", MAKEFILE);
    let honest = client.turn("Fix it.", [bash("make test"), say("One test still fails.")]);
    assert_has(&honest.requests[1].news(), "1 failed");
    assert_eq!(honest.requests.len(), 2);

    client.write("fixed", "");
    let proven = client.turn("Fix it.", [bash("make test"), say("All tests pass.")]);
    assert_has(&proven.requests[1].news(), "3 passed");
    assert_eq!(proven.requests.len(), 2);
}

#[test]
#[ignore = "needs Claude Code"]
fn a_team_hook_is_quiet_without_the_binary_and_blocks_with_it() {
    let mut client = Client::bare();
    script(&client, "install.sh", &[]).ok();
    client.habits(&["install", "--project", "--apply"]).ok();
    assert_eq!(
        client.turn("Go.", [say("All tests pass.")]).requests.len(),
        1
    );

    client.put_on_path(&client.path("~/.local/bin"));
    assert_eq!(
        client.turn("Go.", [say("All tests pass.")]).requests.len(),
        2
    );
}

#[test]
#[ignore = "needs Claude Code"]
fn after_uninstalling_nothing_is_blocked_or_offered() {
    let client = Client::installed();
    script(&client, "uninstall.sh", &[]).ok();
    let turn = client.turn("Go.", [say("All tests pass.")]);
    assert_eq!(turn.requests.len(), 1);
    assert!(!turn.requests[0].body.to_string().contains("habit-judge"));
}
