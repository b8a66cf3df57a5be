//! The hook as Claude Code meets it: its answers, what it stores, and how it fails.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::cases::{Agent, Step, Verdict};
use crate::support::{BINARY, Run, Sandbox};

const CLAIM: &str = "All tests pass.";
const PASSED: &str = "===== 12 passed in 0.31s =====";

fn card(id: &str, name: &str, gate: &str) -> String {
    format!(
        "### {id} · {name}\n**When** I am about to.\n**Instead** {name}, please.\n\
         <!-- habit: id={id}\n     gate: {gate} -->\n\n"
    )
}

/// A project with a card for each gate.
pub fn project(gates: &[&str]) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.set_var("HABITS_STATE_DIR", state(&sandbox).to_str().unwrap());
    let numbered = gates.iter().zip(1..);
    let cards = numbered.map(|(gate, n)| card(&format!("PRJ-0{n}"), &format!("Rule {n}"), gate));
    sandbox.write(".claude/rules/habits.md", cards.collect::<String>());
    sandbox
}

fn state(sandbox: &Sandbox) -> PathBuf {
    sandbox.path("~/state")
}

/// A session that the hook has watched from its start, in its first turn.
pub fn session(sandbox: &Sandbox) -> Agent<'_> {
    let mut agent = Agent::new(sandbox, "one");
    agent.start("startup");
    agent.play(&Step::user("Fix it."));
    agent
}

fn edit(sandbox: &Sandbox, name: &str) -> Step {
    let path = sandbox.path(name);
    let input = json!({"file_path": path, "old_string": "x = 1", "new_string": "x = 2"});
    Step::call("Edit", input, "")
}

fn run(agent: &mut Agent, command: &str) -> Run {
    agent.attempt(&Step::bash(command, ""))
}

fn claim(agent: &mut Agent) -> Verdict {
    agent.renumber_turn();
    Verdict::of(&agent.attempt(&Step::say(CLAIM)))
}

fn stop(fields: &Value) -> Value {
    let mut all = fields.clone();
    all["last_assistant_message"] = CLAIM.into();
    all
}

fn lines(file: PathBuf) -> usize {
    let text = fs::read_to_string(file).unwrap();
    text.lines().filter(|line| !line.is_empty()).count()
}

fn catches(sandbox: &Sandbox) -> usize {
    lines(state(sandbox).join("caught/2026-12-25.jsonl"))
}

fn at_once(sandbox: &Sandbox, payloads: impl Iterator<Item = String>) -> Vec<Verdict> {
    std::thread::scope(|scope| {
        let start = |payload| scope.spawn(|| sandbox.habits_with_input(&["hook"], payload));
        let hooks: Vec<_> = payloads.map(start).collect();
        let runs = hooks.into_iter().map(|hook| hook.join().unwrap());
        runs.map(|run| Verdict::of(&run)).collect()
    })
}

#[test]
fn a_block_names_every_card_what_matched_and_what_to_do() {
    let sandbox = project(&["warn run git push", "deny run npm"]);
    let blocked = run(&mut session(&sandbox), "cd web && npm i zod && git push").exits(2);
    assert_eq!(blocked.stdout, "");
    insta::assert_snapshot!(blocked.stderr, @r"
    habits blocked this call. PRJ-02 · Rule 2: This runs `npm i zod`. To let it through once, the user can type: !habits allow --apply

    PRJ-02 · Rule 2
      This runs `npm i zod`.
      Gate: deny run npm
      Do: Rule 2, please.

    PRJ-01 · Rule 1
      This runs `git push`.
      Gate: warn run git push
      Do: Rule 1, please.

    Do not work around a gate. If this one is wrong here, tell the user, who can allow the call, or pause the gate with `habits pause PRJ-02 --session --apply`.
    ");
}

#[test]
fn a_false_claim_is_blocked_with_no_card() {
    let sandbox = project(&[]);
    let mut agent = session(&sandbox);
    agent.play_all(&[Step::bash("pytest", PASSED), edit(&sandbox, "calc.py")]);
    insta::assert_snapshot!(agent.attempt(&Step::say(CLAIM)).exits(2).stderr, @r#"
    habits: the turn cannot end like this. The completion gate: The message says "All tests pass", but calc.py changed after `pytest`. If that is wrong, the user can type: !habits pause completion-gate --session --apply

    The completion gate
      The message says "All tests pass", but calc.py changed after `pytest`.
      First: run `pytest` and report its result, or take the claim back.

    Put this right, or tell the user plainly what is undone, unchecked or failing.
    "#);
}

#[test]
fn an_ask_is_left_to_the_user_and_a_watch_is_only_counted() {
    let sandbox = project(&["ask run git push", "watch run make"]);
    let mut agent = session(&sandbox);
    let answer = &run(&mut agent, "git push").ok().says("PRJ-01").json()["hookSpecificOutput"];
    assert_eq!(answer["hookEventName"], "PreToolUse");
    assert_eq!(answer["permissionDecision"], "ask");
    assert_eq!(Verdict::of(&run(&mut agent, "make")), Verdict::Allow);
    assert_eq!(catches(&sandbox), 2);
}

#[test]
fn the_user_is_asked_before_the_agent_rests_a_gate() {
    let sandbox = project(&["deny run npm"]);
    let asked = run(&mut session(&sandbox), "habits pause PRJ-01 --apply");
    assert_eq!(
        Verdict::of(&asked.says("habits pause PRJ-01")),
        Verdict::Ask
    );
}

#[test]
fn a_warning_is_shown_once_a_turn() {
    let sandbox = project(&["warn run make"]);
    let mut agent = session(&sandbox);
    assert_eq!(Verdict::of(&run(&mut agent, "make")), Verdict::Warn);
    assert_eq!(Verdict::of(&run(&mut agent, "make all")), Verdict::Allow);
    agent.play(&Step::user("Again."));
    assert_eq!(Verdict::of(&run(&mut agent, "make")), Verdict::Warn);
}

#[test]
fn a_stop_is_blocked_once_a_turn_whatever_other_hooks_did() {
    let sandbox = project(&["deny stop matching /All/"]);
    let mut agent = session(&sandbox);
    let flagged = stop(&json!({"stop_hook_active": true}));
    let first = agent.fire("Stop", flagged.clone()).exits(2);
    first.says("PRJ-01").says("completion gate");
    agent.fire("Stop", flagged.clone()).ok();
    agent.play(&Step::user("Again."));
    agent.fire("Stop", flagged).exits(2);
}

#[test]
fn with_no_state_folder_the_transcript_and_the_clients_flag_serve() {
    let sandbox = project(&["deny run npm"]);
    sandbox.write("~/state", "a file in the folder's place");
    let mut agent = session(&sandbox);
    run(&mut agent, "npm i").exits(2);
    assert_eq!(claim(&mut agent), Verdict::Deny);
    let again = agent.fire("Stop", stop(&json!({"stop_hook_active": true})));
    assert_eq!(Verdict::of(&again), Verdict::Allow);
    agent.play(&Step::bash("pytest", PASSED));
    assert_eq!(claim(&mut agent), Verdict::Allow);
}

#[test]
fn a_subagent_is_gated_and_compaction_is_not() {
    let sandbox = project(&[]);
    let agent = session(&sandbox);
    let of = |kind| stop(&json!({"agent_id": "a1", "agent_type": kind}));
    agent.fire("SubagentStop", of("")).ok();
    agent.fire("SubagentStop", of("general-purpose")).exits(2);
    agent.fire("Stop", stop(&json!({}))).exits(2);
}

#[test]
fn the_transcript_is_consulted_before_a_block() {
    let sandbox = project(&[]);
    let mut agent = session(&sandbox);
    agent.play(&edit(&sandbox, "calc.py"));
    let output = format!("<bash-stdout>{PASSED}</bash-stdout>");
    agent.record("user", &json!("<bash-input>pytest</bash-input>"), json!({}));
    agent.record("user", &json!(output), json!({}));
    assert_eq!(claim(&mut agent), Verdict::Allow);
    agent.is_lagging = true;
    agent.play(&edit(&sandbox, "other.py"));
    assert_eq!(claim(&mut agent), Verdict::Deny);
}

#[test]
fn a_subagents_run_counts_from_its_own_transcript() {
    let sandbox = project(&[]);
    let mut agent = Agent::new(&sandbox, "one");
    agent.is_watched = false;
    agent.play_all(&[Step::user("Fix it."), edit(&sandbox, "calc.py")]);
    assert_eq!(claim(&mut agent), Verdict::Deny);
    let main = agent.transcript.clone();
    agent.transcript = main.with_extension("").join("subagents/agent-a1.jsonl");
    agent.play(&Step::bash("pytest", PASSED));
    agent.transcript = main;
    assert_eq!(claim(&mut agent), Verdict::Allow);
}

#[test]
fn an_old_client_has_its_final_message_read_from_the_transcript() {
    let sandbox = project(&[]);
    let mut agent = session(&sandbox);
    agent.play(&Step::say(CLAIM));
    agent.fire("Stop", json!({"prompt_id": null})).exits(2);
}

#[test]
fn with_no_record_at_all_nothing_is_blocked_and_the_user_is_told() {
    let sandbox = project(&[]);
    let agent = Agent::new(&sandbox, "one");
    fs::remove_file(&agent.transcript).unwrap();
    let answer = agent.fire("Stop", stop(&json!({}))).ok();
    answer.says("no journal and no transcript");
}

#[test]
fn checkpoints_and_torn_lines_change_no_verdict() {
    let sandbox = project(&[]);
    let folder = state(&sandbox).join("sessions/one");
    let mut agent = session(&sandbox);
    agent.play(&edit(&sandbox, "calc.py"));
    while !folder.join("checkpoint.json").exists() {
        let command = format!("ls {}", "folder ".repeat(40));
        agent.play(&Step::bash(
            &[&*command; 8].join("; "),
            &"file\n".repeat(8000),
        ));
        assert!(agent.rows < 400);
    }
    assert_eq!(claim(&mut agent), Verdict::Deny);
    assert!(folder.join("merged.json").exists());

    let journal = fs::read_to_string(folder.join("journal.jsonl")).unwrap();
    fs::write(folder.join("journal.jsonl"), journal + "{\"v\":1,\"fa").unwrap();
    agent.is_lagging = true;
    agent.play(&Step::bash("pytest", PASSED));
    assert_eq!(claim(&mut agent), Verdict::Allow);
    for name in ["checkpoint.json", "merged.json"] {
        fs::write(folder.join(name), "{\"release\":").unwrap();
    }
    assert_eq!(claim(&mut agent), Verdict::Allow);
    agent.play(&edit(&sandbox, "other.py"));
    assert_eq!(claim(&mut agent), Verdict::Deny);
}

#[test]
fn a_run_long_ago_in_a_huge_transcript_still_counts() {
    let sandbox = project(&[]);
    let mut agent = Agent::new(&sandbox, "one");
    agent.is_watched = false;
    agent.play_all(&[Step::user("Fix it."), Step::bash("pytest", PASSED)]);
    for _ in 0..9 {
        agent.record("progress", &json!(""), json!({"data": "x".repeat(1 << 20)}));
    }
    assert_eq!(claim(&mut agent), Verdict::Allow);
    agent.play(&edit(&sandbox, "calc.py"));
    assert_eq!(claim(&mut agent), Verdict::Deny);
}

#[test]
fn sixteen_hooks_at_once_lose_no_event() {
    let names: Vec<_> = (0..16).map(|n| format!("{n}.md")).collect();
    let sandbox = project(&[&format!("deny run make until read {}", names.join(", "))]);
    for name in &names {
        sandbox.write(name, "Read me.");
    }
    let mut agent = session(&sandbox);
    run(&mut agent, "make").exits(2);
    let read = |name: &String| {
        let input = json!({"file_path": sandbox.path(name)});
        let fields = json!({"tool_name": "Read", "tool_input": input, "tool_use_id": name});
        agent.payload("PostToolUse", fields)
    };
    at_once(&sandbox, names.iter().map(read));
    assert_eq!(Verdict::of(&run(&mut agent, "make")), Verdict::Allow);
}

#[test]
fn copies_of_the_hook_warn_block_and_count_once() {
    let sandbox = project(&["warn run make", "deny run npm"]);
    let agent = session(&sandbox);
    let speaking = |event, fields: Value| {
        let payloads = std::iter::repeat_n(agent.payload(event, fields), 4);
        let verdicts = at_once(&sandbox, payloads).into_iter();
        verdicts.filter(|it| *it != Verdict::Allow).count()
    };
    let call = |it| json!({"tool_name": "Bash", "tool_input": {"command": it}, "tool_use_id": it});
    assert_eq!(speaking("PreToolUse", call("make")), 1);
    assert_eq!(speaking("PreToolUse", call("npm")), 4);
    assert_eq!(speaking("Stop", stop(&json!({}))), 1);
    assert_eq!(catches(&sandbox), 3);
}

#[test]
fn a_failure_seen_by_three_copies_is_one_failure() {
    let sandbox = project(&["deny repeated-failure"]);
    let mut agent = session(&sandbox);
    let fail = |agent: &Agent, id: &str| {
        let fields = json!({
            "tool_name": "Bash", "tool_input": {"command": "pytest"}, "tool_use_id": id,
            "error": "Exit code 1\nFAILED test_a.py::test_a\n1 failed in 0.1s",
        });
        agent.fire("PostToolUseFailure", fields).ok();
    };
    for _ in 0..3 {
        fail(&agent, "a");
    }
    run(&mut agent, "pytest").ok();
    fail(&agent, "b");
    fail(&agent, "c");
    run(&mut agent, "pytest").exits(2);
}

#[test]
fn session_cards_are_gated_and_told_again_after_compaction() {
    let sandbox = project(&[]);
    let mut agent = session(&sandbox);
    let cards = card("SES-01", "Leave npm alone", "deny run npm");
    sandbox.write("~/state/sessions/one/cards.md", cards);
    run(&mut agent, "npm i").exits(2).says("SES-01");
    run(&mut Agent::new(&sandbox, "two"), "npm i").ok();
    let told = agent.start("compact").says("Leave npm alone");
    assert!(!told.stdout.contains("<!--"));
    assert_eq!(agent.start("compact").stdout, "");
    sandbox.write("~/state/sessions/one/paused.txt", "SES-01\n");
    run(&mut agent, "npm i").ok();
}

#[test]
fn a_broken_gate_is_told_of_once_and_the_others_still_run() {
    let sandbox = project(&["deny runn make", "deny run npm"]);
    let mut agent = Agent::new(&sandbox, "one");
    run(&mut agent, "npm i").exits(2);
    let told = run(&mut agent, "make").ok().json();
    let told = told["systemMessage"].as_str().unwrap();
    assert!(told.contains("PRJ-01") && told.contains(".claude/rules/habits.md:5"));
    assert_eq!(run(&mut agent, "make").ok().stdout, "");
}

#[test]
fn bad_input_never_blocks() {
    let mut sandbox = project(&["deny run npm"]);
    let huge = " ".repeat(65 << 20);
    let deep = format!("{{\"tool_input\":{}", "[".repeat(100_000));
    let inputs: [&[u8]; 8] = [
        b"",
        b"\xff\xfe\0",
        b"[]",
        b"null",
        br#"{"hook_event_name":"Stop","#,
        br#"{"hook_event_name":"PreToolUse","tool_name":7}"#,
        deep.as_bytes(),
        huge.as_bytes(),
    ];
    for input in inputs {
        let answer = sandbox.habits_with_input(&["hook", "--no-such-flag"], input);
        answer.ok().says("let an event through");
    }
    let unknown = sandbox.habits_with_input(&["hook"], r#"{"hook_event_name":"Later"}"#);
    assert_eq!(Verdict::of(&unknown), Verdict::Allow);

    sandbox.set_var("CLAUDE_CODE_SESSION_ID", "one");
    sandbox.habits(&["hook"]).ok().says("habits doctor");
    assert_eq!(sandbox.habits(&["hook"]).ok().stdout, "");
}

#[test]
fn the_project_is_where_the_agent_is_unless_it_has_left() {
    let mut sandbox = project(&["deny run npm"]);
    sandbox.set_var("CLAUDE_PROJECT_DIR", sandbox.root.display().to_string());
    sandbox.commit_all("Start");
    sandbox.git(&["worktree", "add", "-q", "../second"]);
    let rules = card("PRJ-07", "Second", "deny run npm");
    sandbox.write("../second/.claude/rules/habits.md", rules);
    let agent = session(&sandbox);
    let from = |cwd: PathBuf| {
        let fields = json!({"cwd": cwd, "tool_name": "Bash", "tool_input": {"command": "npm i"}});
        agent.fire("PreToolUse", fields).exits(2)
    };
    from(sandbox.path("deleted/folder")).says("PRJ-01");
    from(sandbox.home.clone()).says("PRJ-01");
    from(sandbox.base().join("second")).says("PRJ-07");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_deleted_working_directory_costs_nothing() {
    let sandbox = project(&["deny run npm"]);
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "npm i"}});
    let mut shell = sandbox.command("sh");
    let script = r#"mkdir gone && cd gone && rmdir ../gone && exec "$0" hook"#;
    shell.args(["-c", script, BINARY]);
    let payload = session(&sandbox).payload("PreToolUse", call);
    sandbox.finish(shell, payload).exits(2).says("PRJ-01");
}

#[test]
fn what_is_stored_is_private_masked_and_inside_the_state_folder() {
    let sandbox = project(&["deny run deploy"]);
    let agent = Agent::new(&sandbox, "one");
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let fields = json!({
        "session_id": "../../out", "prompt": format!("Use {token}"), "tool_name": "Bash",
        "tool_input": {"command": format!("deploy --with {token}")},
    });
    for event in ["UserPromptSubmit", "PreToolUse", "PostToolUse"] {
        assert!(!agent.fire(event, fields.clone()).stderr.contains(&token));
    }
    assert!(!sandbox.path("~/out").exists());
    let stored = walkdir::WalkDir::new(state(&sandbox)).into_iter().flatten();
    let texts = stored.filter_map(|entry| fs::read_to_string(entry.path()).ok());
    let all: String = texts.collect();
    assert!(
        all.contains("deploy --with") && !all.contains(&token),
        "{all}"
    );
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = state(&sandbox).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o700);
    }
}

#[test]
fn a_session_is_forgotten_after_thirty_days() {
    let sandbox = project(&[]);
    let then = std::time::SystemTime::now() - std::time::Duration::from_hours(31 * 24);
    let age = |name| {
        fs::File::open(sandbox.path(name))
            .unwrap()
            .set_modified(then)
            .unwrap();
    };
    sandbox.write("~/state/sessions/old/journal.jsonl", "");
    sandbox.write("~/state/sessions/busy/journal.jsonl", "");
    age("~/state/sessions/old/journal.jsonl");
    age("~/state/sessions/old");
    age("~/state/sessions/busy");
    session(&sandbox);
    assert!(!sandbox.path("~/state/sessions/old").exists());
    assert!(sandbox.path("~/state/sessions/busy").exists());
}
