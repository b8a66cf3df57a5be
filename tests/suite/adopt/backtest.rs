//! What a draft would have done in past sessions.

use std::fs;

use serde_json::{Value, json};

use crate::cases::Step;
use crate::ladder::past_session;
use crate::support::Sandbox;

fn backtest(sandbox: &Sandbox, rule: &str) -> Value {
    sandbox.json(&["adopt", "--rule", rule])["backtest"][0].clone()
}

#[test]
fn a_resumed_session_counts_once_and_a_bad_line_is_passed_over() {
    let sandbox = Sandbox::new();
    let agent = past_session(
        &sandbox,
        "s1",
        &[Step::bash("npm ci", "ok"), Step::bash("npm test", "ok")],
    );
    let copy = format!(
        "{{broken\n{}",
        fs::read_to_string(&agent.transcript).unwrap()
    );
    fs::write(agent.transcript.with_file_name("s2.jsonl"), copy).unwrap();
    let result = backtest(&sandbox, "Never run `npm`.");
    assert_eq!(
        (&result["sessions"], &result["broken"]),
        (&json!(1), &json!(2))
    );
}

#[test]
fn a_subagents_run_counts_for_its_session_and_its_break_has_its_own_file() {
    let sandbox = Sandbox::new();
    let helper = past_session(&sandbox, "helper", &[Step::bash("make setup", "ok")]);
    let rows = fs::read_to_string(&helper.transcript).unwrap();
    fs::remove_file(&helper.transcript).unwrap();
    let waits = [
        Step::bash("ls", ""),
        Step::bash("ls", ""),
        Step::bash("make dist", "ok"),
    ];
    let agent = past_session(&sandbox, "s1", &waits);
    let rule = "No `make dist` until you have run `make setup`.";
    assert_eq!(backtest(&sandbox, rule)["broken"], 1);

    let file = agent
        .transcript
        .with_file_name("s1/subagents/agent-a1.jsonl");
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(
        file,
        rows.replace(
            r#""isSidechain":false"#,
            r#""isSidechain":true,"agentId":"a1""#,
        ),
    )
    .unwrap();
    assert_eq!(backtest(&sandbox, rule)["kept"], 1);
    let found = backtest(&sandbox, "Never run `make setup`.");
    assert!(
        found["findings"][0]["file"]
            .as_str()
            .unwrap()
            .ends_with("agent-a1.jsonl"),
        "{found}"
    );
}

#[test]
fn the_past_is_not_judged_by_todays_disk() {
    let sandbox = Sandbox::new();
    let write = json!({"file_path": sandbox.path("a/mod.rs"), "content": ""});
    past_session(
        &sandbox,
        "s1",
        &[
            Step::call("Write", write, "ok"),
            Step::bash("echo > b/mod.rs", ""),
        ],
    );
    sandbox.write("a/mod.rs", "").write("b/mod.rs", "");
    let result = backtest(&sandbox, "Do not create `mod.rs` files.");
    assert_eq!(
        (&result["broken"], &result["unknown"]),
        (&json!(1), &json!(1))
    );
}

#[test]
fn a_call_that_a_hook_refused_is_caught_and_not_broken() {
    let sandbox = Sandbox::new();
    let refused = json!({"tool": "Bash", "input": {"command": "npm ci"}, "error": true,
        "result": "PreToolUse:Bash hook error: [habits hook]: blocked"});
    past_session(&sandbox, "s1", &[serde_json::from_value(refused).unwrap()]);
    let result = backtest(&sandbox, "Never run `npm`.");
    assert_eq!(
        (&result["caught"], &result["broken"]),
        (&json!(1), &json!(0))
    );
}

#[test]
fn a_moment_that_never_came_is_told_from_a_rule_that_was_always_kept() {
    let sandbox = Sandbox::new();
    past_session(&sandbox, "s1", &[Step::bash("cargo build --locked", "ok")]);
    let shown = |rule| sandbox.habits(&["adopt", "--rule", rule]).ok();
    shown("Always pass `--locked` to `cargo build`.").says("Always kept in 1 past session");
    shown("Never run `npm`.").says("Its moment never came in 1 past session");
}
