//! Settings under which Claude Code runs no gate, and sessions that show it.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::installed;
use crate::cases::{Agent, Step, Verdict};
use crate::support::{NOW, Sandbox};

const SETTINGS: &str = "~/.claude/settings.json";
const OUR_HOOK: &str = "/hooks/PreToolUse/0/hooks/0";

/// The installed settings, with a key set in the object at a JSON pointer.
fn changed(sandbox: &Sandbox, pointer: &str, key: &str, value: &Value) -> String {
    let mut settings: Value = serde_json::from_str(&sandbox.read(SETTINGS)).unwrap();
    settings.pointer_mut(pointer).unwrap()[key] = value.clone();
    settings.to_string()
}

fn writing(sandbox: &Sandbox, file: &str, text: &str) -> Verdict {
    let step = Step::call(
        "Write",
        json!({"file_path": sandbox.path(file), "content": text}),
        "",
    );
    Verdict::of(&Agent::new(sandbox, "one").attempt(&step))
}

#[test]
fn each_silencing_change_is_asked_about_and_then_fails_the_checkup() {
    let malformed = json!([{"hooks": [{"command": "true"}]}]);
    for (pointer, key, value, words) in [
        ("", "cleanupPeriodDays", json!(0), "a whole number above 0"),
        (
            "",
            "statusLine",
            json!("x"),
            "\"statusLine\" must be an object",
        ),
        (
            "",
            "statusLine",
            json!({"command": "x"}),
            "\"statusLine.type\" must be",
        ),
        (
            "",
            "permissions",
            json!({"allow": "Bash"}),
            "\"permissions.allow\" must be a list",
        ),
        (
            "",
            "permissions",
            json!({"defaultMode": "yolo"}),
            "permissions.defaultMode",
        ),
        ("", "alwaysThinkingEnabled", json!("true"), "true or false"),
        (
            "",
            "enabledPlugins",
            json!({"a@b": "yes"}),
            "enabledPlugins.a@b",
        ),
        (
            "",
            "env",
            json!({"CLAUDE_CODE_SIMPLE": "1"}),
            "CLAUDE_CODE_SIMPLE at",
        ),
        (
            "",
            "env",
            json!({"CLAUDE_CODE_SAFE_MODE": true}),
            "CLAUDE_CODE_SAFE_MODE at",
        ),
        (
            "/hooks",
            "PermissionRequest",
            malformed,
            "hooks is malformed",
        ),
        (
            "/hooks/PreToolUse/0",
            "matcher",
            json!("Read"),
            "not for every PreToolUse",
        ),
        (OUR_HOOK, "async", json!(true), "does not wait"),
        (
            OUR_HOOK,
            "if",
            json!("Bash(git *)"),
            "keeps it from all other calls",
        ),
        (OUR_HOOK, "timeout", json!("30"), "a number above 0"),
    ] {
        let sandbox = installed();
        let text = changed(&sandbox, pointer, key, &value);
        assert_eq!(writing(&sandbox, SETTINGS, &text), Verdict::Ask, "{key}");
        sandbox
            .write(SETTINGS, text)
            .habits(&["doctor"])
            .exits(1)
            .says(words);
        if pointer == OUR_HOOK {
            sandbox.habits(&["board"]).says(words);
            sandbox.habits(&["install", "--apply"]).ok();
            sandbox.habits(&["doctor"]).ok();
        }
        sandbox.habits(&["uninstall", "--apply"]).ok();
    }
}

#[test]
fn settings_that_claude_code_accepts_are_left_alone() {
    for (pointer, key, value) in [
        ("", "cleanupPeriodDays", json!(90)),
        (
            "",
            "statusLine",
            json!({"type": "command", "command": "x", "padding": 0}),
        ),
        (
            "",
            "permissions",
            json!({"allow": ["Bash"], "defaultMode": "plan"}),
        ),
        ("", "env", json!({"CLAUDE_CODE_SIMPLE": "0", "PORT": 3000})),
        ("", "attribution", json!(false)),
        ("", "aKeyOfALaterVersion", json!(3)),
        (
            "/hooks",
            "Notification",
            json!([{"hooks": [{"command": "true"}]}]),
        ),
        (OUR_HOOK, "async", json!(false)),
    ] {
        let sandbox = installed();
        let text = changed(&sandbox, pointer, key, &value);
        assert_eq!(writing(&sandbox, SETTINGS, &text), Verdict::Allow, "{key}");
        sandbox.write(SETTINGS, text).habits(&["doctor"]).ok();
    }
}

#[test]
fn a_silencing_variable_is_found_outside_the_settings_too() {
    let mut sandbox = installed();
    let state = r#"{"env": {"CLAUDE_CODE_SIMPLE": "yes"}}"#;
    assert_eq!(writing(&sandbox, "~/.claude.json", state), Verdict::Ask);
    assert_eq!(
        writing(&sandbox, "~/.zshrc", "export CLAUDE_CODE_SIMPLE=1"),
        Verdict::Ask
    );
    assert_eq!(
        writing(&sandbox, "~/.zshrc", "export EDITOR=vi"),
        Verdict::Allow
    );
    sandbox
        .write("~/.claude.json", state)
        .habits(&["doctor"])
        .exits(1)
        .says(".claude.json:1");
    sandbox.write("~/.claude.json", "{}");
    sandbox.set_var("CLAUDE_CODE_SAFE_MODE", "1");
    sandbox
        .habits(&["doctor"])
        .exits(1)
        .says("is set in this shell");
}

fn written_ago(file: &Path, minutes: i64) {
    let time = NOW.parse::<Timestamp>().unwrap() - SignedDuration::from_mins(minutes);
    let file = File::options().write(true).open(file).unwrap();
    let since_epoch = Duration::from_secs(time.as_second().unsigned_abs());
    file.set_modified(UNIX_EPOCH + since_epoch).unwrap();
}

/// It begins half an hour ago, and later for each row that is said to come before it.
fn session(sandbox: &Sandbox, id: &str, is_watched: bool, rows_before: usize) {
    let mut agent = Agent::new(sandbox, id);
    (agent.is_watched, agent.rows) = (is_watched, rows_before);
    agent.play(&Step::user("Go."));
    written_ago(&agent.transcript, 1);
}

#[test]
fn a_session_that_the_hook_never_saw_fails_the_checkup_until_it_sees_another() {
    let sandbox = installed();
    session(&sandbox, "seen", true, 0);
    session(&sandbox, "bare", false, 10);
    written_ago(&sandbox.path(SETTINGS), 10);
    sandbox.habits(&["doctor"]).ok();

    written_ago(&sandbox.path(SETTINGS), 60);
    let words = "ran 1 session here that the hook never saw";
    sandbox
        .habits(&["doctor"])
        .exits(1)
        .says(words)
        .says("bare.jsonl");
    sandbox.habits(&["board"]).says(words);

    session(&sandbox, "later", true, 20);
    sandbox
        .habits(&["doctor"])
        .ok()
        .says("It has seen a later one");
    assert_eq!(sandbox.json(&["board"])["problems"], json!([]));
}
