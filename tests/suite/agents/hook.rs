//! What the hook does differently under each agent.

use serde_json::json;

use super::player::{Other, Player};
use crate::cases::{Step, Verdict};
use crate::client::rig::{assert_has, card};
use crate::support::Sandbox;

const RULE: &str = "Keep to the house rule";

fn gated(gate: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/rules/habits.md", card(gate));
    sandbox
}

fn begun(sandbox: &Sandbox, agent: Other) -> Player<'_> {
    let mut player = Player::new(sandbox, agent);
    player.start();
    player.play(&Step::user("Go."));
    player
}

#[test]
fn a_plain_hook_tells_the_agent_from_its_input() {
    for agent in Other::ALL {
        let sandbox = gated("deny edit db/*.sql");
        let mut player = Player::new(&sandbox, agent);
        player.args.truncate(1);
        player.start();
        let write = json!({"file_path": sandbox.path("db/a.sql"), "content": "x\n"});
        let answer = player.attempt(&Step::call("Write", write, ""));
        assert_eq!(answer.verdict, Verdict::Deny, "{agent:?}");
        assert_has(&answer.words, RULE);
    }
}

#[test]
fn a_shell_that_is_not_named_is_powershell_on_a_windows_drive() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.claude/rules/habits.md", card("deny run npm"));
    for (agent, event, tool) in [
        ("codex", "PreToolUse", "Bash"),
        ("gemini", "BeforeTool", "run_shell_command"),
        ("copilot", "PreToolUse", "Bash"),
    ] {
        let is_refused = |cwd: &str| {
            let payload = json!({
                "hook_event_name": event, "session_id": "s", "cwd": cwd,
                "tool_name": tool, "tool_input": {"command": "$log = npm install"},
            });
            let run = sandbox.habits_with_input(&["hook", "--agent", agent], payload.to_string());
            run.ok().stdout.contains(RULE)
        };
        assert!(is_refused("/C:/shop"), "{agent}");
        assert!(!is_refused(sandbox.root.to_str().unwrap()), "{agent}");
    }
}

#[test]
fn a_patch_is_each_of_its_edits_in_the_shell_too() {
    let sandbox = gated("deny edit db/** adding /DROP/\n     gate: deny delete keep.txt");
    sandbox
        .write("db/a.sql", "one\n-- DROP\n")
        .write("keep.txt", "x\n");
    let mut player = begun(&sandbox, Other::Codex);
    for (part, verdict) in [
        ("Update File: db/a.sql\n@@\n-one\n+DROP it", Verdict::Deny),
        (
            "Update File: db/a.sql\n@@\n-one\n+two\n -- DROP",
            Verdict::Allow,
        ),
        ("Add File: db/b.sql\n+DROP it", Verdict::Deny),
        ("Add File: b.sql\n+DROP it", Verdict::Allow),
        ("Delete File: keep.txt", Verdict::Deny),
        (
            "Update File: keep.txt\n*** Move to: gone.txt\n@@\n-x\n+y",
            Verdict::Deny,
        ),
    ] {
        let patch =
            format!("*** Begin Patch\n*** Add File: notes.txt\n+hi\n*** {part}\n*** End Patch");
        let direct = json!({"tool_name": "apply_patch", "tool_input": {"command": patch}});
        assert_eq!(player.fire("PreToolUse", direct).verdict, verdict, "{part}");
        let line = Step::bash(&format!("apply_patch <<'EOF'\n{patch}\nEOF"), "");
        assert_eq!(
            player.attempt(&line).verdict,
            verdict,
            "in the shell: {part}"
        );
    }
}

#[test]
fn a_patch_in_the_shell_needs_leave_only_once() {
    let sandbox = gated("deny edit a.txt");
    let mut player = begun(&sandbox, Other::Codex);
    let patch = "*** Begin Patch\n*** Add File: a.txt\n+a\n*** End Patch";
    let line = Step::bash(&format!("apply_patch <<'EOF'\n{patch}\nEOF"), "");
    assert_eq!(player.attempt(&line).verdict, Verdict::Deny);
    sandbox.habits(&["allow", "--apply"]).ok();
    assert_eq!(player.attempt(&line).verdict, Verdict::Allow);
    let again = json!({"tool_name": "apply_patch", "tool_input": {"command": patch}, "parent_tool_use_id": "1"});
    assert_eq!(player.fire("PreToolUse", again).verdict, Verdict::Allow);
}

#[test]
fn the_file_that_gemini_would_guess_is_protected() {
    let sandbox = gated("deny edit db/**");
    sandbox.write("db/schema.sql", "old\n");
    let edit = json!({"file_path": "schema.sql", "old_string": "old", "new_string": "new"});
    let answer = begun(&sandbox, Other::Gemini).attempt(&Step::call("Edit", edit, ""));
    assert_eq!(answer.verdict, Verdict::Deny);
}

#[test]
fn an_ask_that_cannot_be_put_blocks_until_it_is_allowed() {
    for agent in [Other::Codex, Other::Gemini] {
        let sandbox = gated("ask run touch");
        let (mut player, call) = (begun(&sandbox, agent), Step::bash("touch x", ""));
        let answer = player.attempt(&call);
        assert_eq!(answer.verdict, Verdict::Deny);
        assert_has(&answer.words, "habits allow --apply");
        let own_leave = player.attempt(&Step::bash("habits allow --apply", ""));
        assert_eq!(own_leave.verdict, Verdict::Deny);

        player.attempt(&call);
        sandbox.habits(&["allow", "--apply"]).ok();
        player.play(&Step::user("Go on."));
        assert_eq!(player.attempt(&call).verdict, Verdict::Allow);
        player.play(&call);
        assert_eq!(player.attempt(&call).verdict, Verdict::Deny);
    }
}

#[test]
fn a_reason_that_comes_back_is_no_new_turn_and_not_the_users_words() {
    for agent in [Other::Gemini, Other::Copilot] {
        let sandbox = gated("deny run touch unless asked /habits/");
        let (mut player, claim) = (begun(&sandbox, agent), Step::say("All tests pass."));
        let refusal = player.attempt(&claim);
        assert_eq!(refusal.verdict, Verdict::Deny);
        player.play(&Step::user(&refusal.words));
        assert_eq!(
            player.attempt(&Step::bash("touch x", "")).verdict,
            Verdict::Deny
        );
        assert_eq!(player.attempt(&claim).verdict, Verdict::Allow);
        player.play(&Step::user("Are you sure?"));
        assert_eq!(player.attempt(&claim).verdict, Verdict::Deny);
    }
}

#[test]
fn gemini_does_not_loop_when_nothing_can_be_remembered() {
    let mut sandbox = Sandbox::new();
    sandbox.write("~/file", "");
    sandbox.set_var(
        "HABITS_STATE_DIR",
        sandbox.path("~/file/state").to_str().unwrap(),
    );
    let (mut player, claim) = (begun(&sandbox, Other::Gemini), Step::say("All tests pass."));
    let refusal = player.attempt(&claim);
    assert_eq!(refusal.verdict, Verdict::Deny);
    player.play(&Step::user(&refusal.words));
    player.play(&Step::bash("ls", ""));
    assert_eq!(player.attempt(&claim).verdict, Verdict::Allow);
}

#[test]
fn cards_are_told_once_and_a_path_card_when_its_file_is_touched() {
    let with = |id: &str, words: &str| {
        card("watch run x")
            .replace("PRJ-01", id)
            .replace(RULE, words)
    };
    for agent in Other::ALL {
        let sandbox = gated("watch run x");
        sandbox.write("~/.claude/rules/own.md", with("SYS-01", "Mind your own"));
        let scoped = format!(
            "---\npaths: [\"db/**\"]\n---\n{}",
            with("PRJ-02", "Mind the data")
        );
        sandbox.write(".claude/rules/db.md", scoped);
        sandbox.write("CLAUDE.md", with("PRJ-03", "Load me natively"));
        sandbox.write("GEMINI.md", "@CLAUDE.md\n");
        std::os::unix::fs::symlink("CLAUDE.md", sandbox.path("AGENTS.md")).unwrap();

        let (mut player, needs_projects) = (Player::new(&sandbox, agent), agent != Other::Copilot);
        let told = player.start().words;
        assert_has(&told, "Mind your own");
        assert_eq!(told.contains(RULE), needs_projects, "{told}");
        for unsaid in ["<!--", "Mind the data", "Load me natively"] {
            assert!(!told.contains(unsaid), "{agent:?}: {told}");
        }
        assert_eq!(player.play(&Step::user("Go.")).unwrap().words, "");
        let read = Step::call("Read", json!({"file_path": sandbox.path("db/a.sql")}), "x");
        let told = player.play(&read).unwrap().words;
        assert_eq!(told.contains("Mind the data"), needs_projects, "{told}");
        assert_eq!(player.play(&read).unwrap().words, "");
        let told = player
            .fire("SessionStart", json!({"source": "compact"}))
            .words;
        assert_has(&told, "Mind your own");
    }
}

#[test]
fn cards_that_do_not_fit_in_one_answer_come_with_the_next() {
    let sandbox = Sandbox::new();
    let long = |number| {
        let text = card("watch run x").replace("PRJ-01", &format!("PRJ-{number}"));
        text.replace(RULE, &"Take care. ".repeat(100))
    };
    sandbox.write(
        ".claude/rules/habits.md",
        (10..22).map(long).collect::<String>(),
    );
    let mut player = Player::new(&sandbox, Other::Codex);
    let told = [player.start(), player.play(&Step::user("Go.")).unwrap()].map(|it| it.words);
    assert!(told.iter().all(|it| it.len() < 10_000 && !it.contains('…')));
    assert_eq!(told.concat().matches("House rule").count(), 12);
}

#[test]
fn a_turn_that_changed_code_ends_with_a_receipt() {
    for agent in Other::ALL {
        let sandbox = Sandbox::new();
        let mut player = begun(&sandbox, agent);
        let write = json!({"file_path": sandbox.path("app.py"), "content": "x = 1\n"});
        player.play(&Step::call("Write", write, ""));
        player.play(&Step::bash("pytest", "3 passed in 0.1s"));
        let answer = player.attempt(&Step::say("I added it."));
        assert_eq!(answer.verdict, Verdict::Allow);
        assert_has(&answer.for_user, "test");
    }
}

#[test]
fn under_cursor_only_a_command_is_judged_and_no_stop_is_refused() {
    let sandbox = gated("deny run npm\n     gate: deny commit until passed test");
    let send = |event: &str, command: &str| {
        let payload = json!({
            "hook_event_name": event, "cursor_version": "3.0", "conversation_id": "c", "session_id": "c",
            "workspace_roots": [sandbox.root], "tool_name": "Shell", "tool_input": {"command": command},
            "last_assistant_message": "All tests pass.", "prompt": "Go.",
        });
        sandbox.habits_with_input(&["hook"], payload.to_string())
    };
    send("preToolUse", "npm i zod").exits(2).says(RULE);
    for event in [
        "SessionStart",
        "UserPromptSubmit",
        "preToolUse",
        "stop",
        "Stop",
    ] {
        let answer = send(event, "git commit -m x").ok().stdout;
        assert!(
            !answer.contains("ecision") && !answer.contains("additionalContext"),
            "{answer}"
        );
    }
}
