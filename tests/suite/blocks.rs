//! Getting past a wrong block: `log`, `allow`, and a pause of the completion gate.

use serde_json::{Value, json};

use crate::cases::{Agent, Step, Verdict};
use crate::hook::{project, session};

fn verdict(agent: &mut Agent, command: &str) -> Verdict {
    Verdict::of(&agent.attempt(&Step::bash(command, "")))
}

fn call(agent: &Agent, id: &str, tool: &str, input: &Value) -> Verdict {
    let fields = json!({"tool_name": tool, "tool_input": input, "tool_use_id": id});
    Verdict::of(&agent.fire("PreToolUse", fields))
}

#[test]
fn the_log_lists_what_interrupted_the_agent_and_not_what_was_watched() {
    let sandbox = project(&[
        "deny run npm",
        "ask run git push",
        "warn run make",
        "watch run ls",
    ]);
    sandbox.habits(&["log"]).ok().says("No gate has blocked");
    let mut agent = session(&sandbox);
    for command in ["npm i zod", "ls", "git push", "make"] {
        verdict(&mut agent, command);
    }
    agent.attempt(&Step::say("All tests pass.")).exits(2);
    insta::assert_snapshot!(sandbox.habits(&["log"]).ok().stdout, @"
    time              card             verdict  what matched
    2026-12-25 12:00  completion-gate  deny     All tests pass
    2026-12-25 12:00  PRJ-03           warn     make
    2026-12-25 12:00  PRJ-02           ask      git push
    2026-12-25 12:00  PRJ-01           deny     npm i zod

    To let the latest blocked call through once: habits allow
    ");
    let log = sandbox.json(&["log", "--limit", "2"]);
    assert_eq!(log["left_out"], 2);
    assert_eq!(log["blocks"][0]["card"], Value::Null);
    let reminder = json!({
        "time": "2026-12-25T12:00:00Z", "card": "PRJ-03", "gate": "warn run make",
        "verdict": "warn", "subject": "make", "session": "one",
    });
    assert_eq!(log["blocks"][1], reminder);

    sandbox.git(&["init", "-q", "../other"]);
    assert_eq!(
        sandbox.json(&["-C", "../other", "log"])["blocks"],
        json!([])
    );
    sandbox
        .habits(&["-C", "../other", "allow", "--apply"])
        .exits(1)
        .says("blocked no call");
}

#[test]
fn allow_lets_the_latest_blocked_call_through_once_and_no_other() {
    let sandbox = project(&["deny run npm"]);
    let mut agent = session(&sandbox);
    verdict(&mut agent, "npm ci");
    verdict(&mut agent, "npm i zod");
    sandbox
        .habits(&["allow"])
        .ok()
        .says("npm i zod")
        .says("Preview only");
    assert_eq!(verdict(&mut agent, "npm i zod"), Verdict::Deny);
    assert_eq!(verdict(&mut agent, "habits allow --apply"), Verdict::Ask);

    sandbox.habits(&["allow", "--apply"]).ok().says("PRJ-01");
    for other in ["npm ci", "npm i zod && npm publish", "cd web && npm i zod"] {
        assert_eq!(verdict(&mut agent, other), Verdict::Deny, "{other}");
    }
    let elsewhere = json!({
        "cwd": sandbox.path("web"), "tool_name": "Bash", "tool_input": {"command": "npm i zod"},
    });
    agent.fire("PreToolUse", elsewhere).exits(2);
    assert_eq!(verdict(&mut agent, "npm i zod"), Verdict::Allow);
    assert_eq!(verdict(&mut agent, "npm i zod"), Verdict::Deny);
}

#[test]
fn each_copy_of_the_hook_lets_the_retry_through_however_it_is_described() {
    let sandbox = project(&["deny run npm"]);
    let agent = session(&sandbox);
    call(&agent, "a", "Bash", &json!({"command": "npm i"}));
    sandbox.habits(&["allow", "--apply"]).ok();
    let retry = json!({"command": "npm i", "description": "Try again", "timeout": 9000});
    assert_eq!(call(&agent, "b", "Bash", &retry), Verdict::Allow);
    assert_eq!(call(&agent, "b", "Bash", &retry), Verdict::Allow);
    sandbox
        .habits(&["allow", "--apply"])
        .exits(1)
        .says("let through already");
    assert_eq!(call(&agent, "c", "Bash", &retry), Verdict::Deny);
}

#[test]
fn an_allowed_edit_is_that_edit_and_is_kept_as_the_arguments_of_try() {
    let sandbox = project(&["deny edit db/**"]);
    let agent = session(&sandbox);
    let edit = |new: &str| json!({"file_path": sandbox.path("db/a.sql"), "old_string": "a", "new_string": new});
    call(&agent, "a", "Edit", &edit("a\ndrop it"));
    let allowed = sandbox.json(&["allow", "--apply"]);
    assert_eq!(allowed["call"], "--edit db/a.sql --append 'drop it'");
    assert_eq!(call(&agent, "b", "Edit", &edit("other")), Verdict::Deny);
    assert_eq!(
        call(&agent, "c", "Edit", &edit("a\ndrop it")),
        Verdict::Allow
    );
}

#[test]
fn leave_lapses_after_an_hour_and_can_be_taken_back() {
    let mut sandbox = project(&["deny run npm"]);
    verdict(&mut session(&sandbox), "npm i");
    sandbox.habits(&["allow", "--apply"]).ok();
    sandbox.habits(&["undo", "--apply"]).ok();
    assert_eq!(verdict(&mut session(&sandbox), "npm i"), Verdict::Deny);
    sandbox.habits(&["allow", "--apply"]).ok();
    sandbox.set_var("HABITS_NOW", "2026-12-25T13:00:01Z");
    assert_eq!(verdict(&mut session(&sandbox), "npm i"), Verdict::Deny);
}

#[test]
fn the_completion_gate_is_paused_for_one_session_on_its_card_too() {
    let sandbox = project(&["deny unverified-claim"]);
    let mut agent = session(&sandbox);
    let claim = |agent: &mut Agent| {
        agent.renumber_turn();
        agent.attempt(&Step::say("All tests pass."))
    };
    claim(&mut agent)
        .exits(2)
        .says("!habits pause completion-gate --session --apply");
    sandbox
        .habits(&["pause", "completion-gate"])
        .exits(2)
        .says("completion_gate: off");
    sandbox
        .habits(&["pause", "completion-gate", "--session", "--apply"])
        .ok();
    claim(&mut agent).ok();
    sandbox
        .habits(&["resume", "completion_gate", "--apply"])
        .ok();
    claim(&mut agent).exits(2);
    sandbox
        .habits(&["pause", "completion-gate", "--session", "--apply"])
        .ok();
    claim(&mut Agent::new(&sandbox, "two")).exits(2);
}
