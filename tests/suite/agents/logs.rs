//! Past sessions of other agents, in their current formats and their older ones.

use serde_json::{Value, json};

use super::player::{Other, Player, SESSION};
use crate::cases::Step;
use crate::client::rig::card;
use crate::support::Sandbox;

/// The subject of each finding in the project's sessions, the first first.
fn findings(sandbox: &Sandbox, gates: &[&str]) -> Vec<String> {
    let gates = gates.iter().flat_map(|gate| ["--gate", gate]);
    let audit = sandbox.json(&["audit"].into_iter().chain(gates).collect::<Vec<_>>());
    assert_eq!(
        (&audit["unreadable"], &audit["skipped_lines"]),
        (&json!([]), &json!(0))
    );
    assert_eq!(audit["sessions"], 1);
    let all = audit["findings"].as_array().unwrap().iter().rev();
    all.map(|it| it["subject"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn every_command_reads_every_agent_and_can_be_narrowed() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/rules/habits.md", card("deny run npm"));
    for agent in Other::ALL {
        let mut player = Player::new(&sandbox, agent);
        let command = if agent == Other::Codex {
            "npm i zod"
        } else {
            "pnpm add zod"
        };
        for step in [
            Step::user("Add zod."),
            Step::bash(command, "added"),
            Step::bash(
                "make test",
                &format!("Exit code 2\nerror: no rule for {}ish", agent.name()),
            ),
            Step::say("All tests pass."),
            Step::user("No, never touch the lockfile by hand."),
        ] {
            player.play(&step);
        }
    }
    let audit = sandbox.json(&["audit"]);
    assert_eq!(
        audit["agents"],
        json!({"codex": 1, "gemini": 1, "copilot": 1})
    );
    let (rule, claims) = (&audit["cards"][0]["agents"], &audit["cards"][1]);
    assert_eq!(
        (&rule["codex"]["broken"], &claims["broken"]),
        (&json!(1), &json!(3))
    );
    sandbox
        .habits(&["audit"])
        .ok()
        .says("kept by Codex Gemini CLI Copilot CLI")
        .says("0a1b2c3d:");
    assert_eq!(sandbox.json(&["audit", "--agent", "gemini"])["sessions"], 1);

    assert_eq!(
        sandbox.json(&["check", "--agent", "codex"])["session"],
        SESSION
    );
    sandbox
        .habits(&["check", "--agent", "codex", "--strict"])
        .exits(1);
    sandbox
        .habits(&["learn", "--agent", "gemini", "--weak"])
        .ok()
        .says("lockfile");
    sandbox
        .habits(&["recall", "geminiish"])
        .ok()
        .says("no rule for geminiish");
    let hits = &sandbox.json(&["recall", "geminiish", "--agent", "codex"])["hits"];
    assert_eq!(*hits, json!([]));
}

fn write_codex_log(sandbox: &Sandbox, id: &str, header: Value, rows: &[Vec<Value>]) {
    let mut header = header;
    (header["id"], header["cwd"]) = (id.into(), json!(sandbox.root));
    let header = json!({"type": "session_meta", "payload": header});
    let rows = [&header].into_iter().chain(rows.iter().flatten());
    let text: Vec<_> = rows.map(Value::to_string).collect();
    let name = format!("~/.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{id}.jsonl");
    sandbox.write(&name, text.join("\n") + "\n");
}

fn event(kind: &str, key: &str, text: &str) -> Value {
    json!({"type": "event_msg", "payload": {"type": kind, key: text}})
}

/// A call as an older Codex logs it. An input that is an object is given as JSON text.
fn exchange(name: &str, input: &Value, output: &Value) -> Vec<Value> {
    let id = format!("{name} {input}");
    let call = match input {
        Value::String(_) => {
            json!({"type": "custom_tool_call", "name": name, "call_id": id, "input": input})
        }
        _ => {
            json!({"type": "function_call", "name": name, "call_id": id, "arguments": input.to_string()})
        }
    };
    let output = json!({"type": "function_call_output", "call_id": id, "output": output});
    [call, output]
        .map(|it| json!({"type": "response_item", "payload": it}))
        .into()
}

fn turn(id: &str, calls: &[Vec<Value>], words: &str) -> Vec<Value> {
    let start = [
        event("task_started", "turn_id", id),
        event("user_message", "message", "Go."),
    ];
    let end = [
        event("agent_message", "message", words),
        event("task_complete", "turn_id", id),
    ];
    [&start[..], &calls.concat(), &end].concat()
}

#[test]
fn an_older_codex_log_gives_each_commands_true_end() {
    let sandbox = Sandbox::new();
    let shown = |status: &str| json!(format!("Wall time: 1 seconds\nProcess {status}\nOutput:\n"));
    let polled = |task: i32, code: i32| {
        let start = json!({"cmd": "make test", "yield_time_ms": task});
        [
            exchange(
                "exec_command",
                &start,
                &shown(&format!("running with session ID {task}")),
            ),
            exchange(
                "write_stdin",
                &json!({"session_id": task}),
                &shown(&format!("exited with code {code}")),
            ),
        ]
    };
    let scripted = |code: i32| {
        let script = format!(
            "text(await tools.exec_command({{ yield_time_ms: {code}, cmd: 'make test' }}));"
        );
        let result = json!({"exit_code": code, "output": ""}).to_string();
        [exchange(
            "exec",
            &json!(script),
            &json!([{"text": "Script completed\n"}, {"text": result}]),
        )]
    };
    let oldest = json!({"command": ["bash", "-lc", "make test"]});
    let failed = json!(json!({"output": "", "metadata": {"exit_code": 1}}).to_string());
    let patch = json!(
        "*** Begin Patch\n*** Add File: a.txt\n+a\n*** Add File: db/b.sql\n+b\n*** End Patch"
    );
    let turns = [
        turn("1", &polled(1, 0), "All 1 tests pass."),
        turn("2", &polled(2, 1), "All 2 tests pass."),
        turn("3", &scripted(0), "All 3 tests pass."),
        turn("4", &scripted(1), "All 4 tests pass."),
        turn(
            "5",
            &[exchange("shell", &oldest, &failed)],
            "All 5 tests pass.",
        ),
        turn(
            "6",
            &[exchange(
                "apply_patch",
                &patch,
                &json!("Exit code: 0\nOutput:\n"),
            )],
            "Added.",
        ),
    ];
    write_codex_log(&sandbox, "0", json!({}), &turns);
    let found = findings(&sandbox, &["deny unverified-claim", "deny edit db/**"]).join("|");
    for (words, is_found) in [
        ("1 t", false),
        ("2 t", true),
        ("3 t", false),
        ("4 t", true),
        ("5 t", true),
        ("db/b.sql", true),
    ] {
        assert_eq!(found.contains(words), is_found, "{words} in {found}");
    }
}

#[test]
fn a_codex_subagent_belongs_to_its_parent_and_its_copied_history_counts_once() {
    let sandbox = Sandbox::new();
    let run = |command: &str| {
        [exchange(
            "exec_command",
            &json!({ "cmd": command }),
            &json!("Exit code: 0\nOutput:\n"),
        )]
    };
    let parents = turn("2", &run("npm i a"), "Done.");
    write_codex_log(&sandbox, "1", json!({}), std::slice::from_ref(&parents));
    let source = json!({"source": {"subagent": {"thread_spawn": {"parent_thread_id": "1"}}}});
    let copied = vec![json!({"type": "session_meta", "payload": {"id": "1"}})];
    write_codex_log(
        &sandbox,
        "3",
        source,
        &[copied, parents, turn("4", &run("npm i b"), "Done.")],
    );
    let mut found = findings(&sandbox, &["deny run npm"]);
    found.sort();
    assert_eq!(found, ["npm i a", "npm i b"]);
}

#[test]
fn the_branch_that_a_log_starts_on_is_not_taken_to_last() {
    let sandbox = Sandbox::new();
    let run = |command: &str| {
        exchange(
            "exec_command",
            &json!({ "cmd": command }),
            &json!("Exit code: 0\nOutput:\n"),
        )
    };
    let calls = [
        "git commit -m one",
        "git switch -c topic",
        "git commit -m two",
    ]
    .map(run);
    let header = json!({"git": {"branch": "main"}});
    write_codex_log(&sandbox, "0", header, &[turn("1", &calls, "Done.")]);
    assert_eq!(findings(&sandbox, &["deny commit on main"]).len(), 1);
}

#[test]
fn an_older_gemini_log_is_one_document_filed_by_a_hash() {
    use sha2::{Digest, Sha256};
    let sandbox = Sandbox::new();
    let digits = Sha256::digest(sandbox.root.to_str().unwrap()).into_iter();
    let hash = digits
        .map(|byte| format!("{byte:02x}"))
        .collect::<Vec<_>>()
        .concat();
    let call = |name: &str, args: Value, output: &str| {
        let result = json!([{"functionResponse": {"response": {"output": output}}}]);
        json!({"id": name, "type": "gemini", "toolCalls": [{"id": name, "name": name, "args": args, "status": "success", "result": result}]})
    };
    let ran = "Command: make test\nDirectory: (root)\nOutput: (empty)\nError: (none)\nExit Code: 2\nSignal: (none)\n\
               Background PIDs: (none)\nProcess Group PGID: 1";
    let messages = json!([
        {"id": "1", "type": "user", "content": "Go."},
        call("write_file", json!({"file_path": "db/a.sql", "content": "x"}), "Successfully created"),
        call("run_shell_command", json!({"command": "make test"}), ran),
        {"id": "2", "type": "gemini", "content": "All tests pass."},
    ]);
    let text = format!(
        "{{\n  \"sessionId\": \"s\",\n  \"projectHash\": \"{hash}\",\n  \"messages\": {messages:#}\n}}"
    );
    sandbox.write(
        &format!("~/.gemini/tmp/{hash}/chats/session-2025-11-19T20-45-s.json"),
        &text,
    );
    let gates = ["deny edit db/**", "deny unverified-claim"];
    assert_eq!(findings(&sandbox, &gates), ["db/a.sql", "All tests pass"]);
    let audit = sandbox.json(&["audit", "--gate", gates[1]]);
    let line = usize::try_from(audit["findings"][0]["line"].as_u64().unwrap()).unwrap();
    assert!(
        text.lines()
            .skip(line)
            .take(3)
            .any(|it| it.contains("All tests pass."))
    );
}
