//! What each tool answers, and what none can do.

use serde_json::json;

use super::Server;
use crate::cases::{Agent, Step};
use crate::client::rig::{assert_has, card};
use crate::recall::{past, python_fixed};
use crate::support::Sandbox;

const RULES: &str = ".claude/rules/habits.md";

#[test]
fn a_tool_says_what_its_command_says() {
    let mut sandbox = Sandbox::new();
    sandbox.set_var("COLUMNS", "110");
    sandbox.write(RULES, card("deny run npm"));
    sandbox.write("Cargo.toml", "[package]\nname = \"shop\"\n");
    sandbox.write("src/main.rs", "// TODO: round the total\nfn main() {}\n");
    past(&sandbox, "one", &python_fixed());
    let mut server = Server::start(&sandbox);
    for (command, arguments, words) in [
        (&["board"][..], json!({}), "House rule"),
        (&["try", "npm ci"], json!({"command": "npm ci"}), "deny"),
        (&["check"], json!({}), "PRJ-01"),
        (&["recall", "python"], json!({"query": "python"}), "uv run"),
        (&["profile"], json!({}), "Rust"),
        (
            &["debt", "src"],
            json!({"paths": ["src"]}),
            "round the total",
        ),
        (
            &["brief", "src/main.rs"],
            json!({"subjects": ["src/main.rs"]}),
            "fn main",
        ),
    ] {
        let answer = server.call(command[0], &arguments).unwrap();
        assert_has(&answer, words);
        let answer = answer.replace(sandbox.root.to_str().unwrap(), "{root}");
        let answer = answer.replace(sandbox.home.to_str().unwrap(), "{home}");
        sandbox.habits(command).says(&answer);
    }
}

#[test]
fn a_setting_changed_while_it_runs_counts() {
    let sandbox = Sandbox::new();
    let mut server = Server::start(&sandbox);
    let claim = json!({"stop": "All tests pass."});
    assert_has(&server.call("try", &claim).unwrap(), "deny");
    sandbox.write(".claude/habits/config.yaml", "completion_gate: warn\n");
    assert_has(&server.call("try", &claim).unwrap(), "warn");
}

#[test]
fn a_call_is_about_the_session_that_makes_it() {
    let mut sandbox = Sandbox::new();
    sandbox.set_var("CLAUDE_CODE_SESSION_ID", "before-clear");
    let [mut before, mut after] =
        ["before-clear", "after-clear"].map(|id| Agent::new(&sandbox, id));
    let mut server = Server::start(&sandbox);
    after.play(&Step::user("Go on."));
    before.play(&Step::user("Test it."));
    before.play(&Step::bash(
        "cargo test",
        "test result: ok. 3 passed; 0 failed",
    ));

    let claim = json!({"stop": "All tests pass.", "session": true});
    for (agent, verdict) in [(&mut after, "deny"), (&mut before, "allow")] {
        agent
            .attempt(&Step::call("mcp__habits__try", claim.clone(), ""))
            .ok();
        assert_has(&server.call("try", &claim).unwrap(), verdict);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_proposal_writes_nothing_and_its_command_writes_the_same_card() {
    let sandbox = Sandbox::new();
    let proposal = json!({
        "when": "I'm about to install a package.", "do": "Use pnpm, not $NPM.",
        "gates": ["deny run npm"],
    });
    let preview = Server::start(&sandbox)
        .call("propose_card", &proposal)
        .unwrap();
    assert!(!sandbox.path(".claude").exists());

    let mut shell = sandbox.command("sh");
    shell.args(["-c", preview.lines().last().unwrap()]);
    sandbox.finish(shell, "").ok();
    assert_has(&sandbox.read(RULES), "Use pnpm, not $NPM.");
    for line in sandbox.read(RULES).lines() {
        assert_has(&preview, &format!("+{line}"));
    }
}

#[test]
fn notes_are_written_at_once_and_can_be_undone() {
    let sandbox = Sandbox::new();
    let mut server = Server::start(&sandbox);
    let mut note = |arguments| server.call("note", &arguments).unwrap();
    note(json!({"action": "add", "note": "Queue", "kind": "topic", "tags": ["jobs"]}));
    note(json!({"action": "add", "note": "../../Jitter", "text": "Spread the retries."}));
    note(json!({"action": "append", "note": "jitter", "text": "Up to a second."}));
    note(json!({"action": "link", "note": "jitter", "to": "queue"}));
    assert_has(&note(json!({"action": "show", "note": "queue"})), "jitter");
    assert!(!note(json!({"action": "list", "tags": ["jobs"]})).contains("jitter"));
    note(json!({"action": "forget", "note": "jitter"}));
    sandbox.habits(&["undo", "--apply"]).ok();
    assert_has(
        &sandbox.read(".claude/habits/notes/jitter.md"),
        "Up to a second.",
    );
}

#[cfg(unix)]
#[test]
fn no_file_outside_the_project_is_reached() {
    let sandbox = Sandbox::new();
    sandbox.write("~/private/diary.py", "# TODO: buy marzipan\n");
    sandbox.write(".claude/habits/config.yaml", "");
    let outside = sandbox.path("~/private");
    for link in ["link", ".claude/habits/notes"] {
        std::os::unix::fs::symlink(&outside, sandbox.path(link)).unwrap();
    }
    let mut server = Server::start(&sandbox);
    let whole = outside.join("diary.py");
    for path in [
        whole.to_str().unwrap(),
        "../home/private/diary.py",
        "link/diary.py",
    ] {
        for (tool, arguments) in [
            ("debt", json!({"paths": [path]})),
            ("brief", json!({"subjects": [path]})),
            ("try", json!({"edit": path, "content": ""})),
        ] {
            assert_has(&server.call(tool, &arguments).unwrap_err(), "outside");
        }
        let copy = json!({"command": format!("cp {path} a.py"), "gates": ["deny edit *.py adding /TODO.*/"]});
        assert!(!server.call("try", &copy).unwrap().contains("marzipan"));
    }
    assert!(
        !server
            .call("debt", &json!({}))
            .unwrap()
            .contains("marzipan")
    );
    let refusal = server.call("note", &json!({"action": "add", "note": "Stray"}));
    assert_has(&refusal.unwrap_err(), "outside");
    assert!(!outside.join("stray.md").exists());
}

#[test]
fn a_task_is_neither_loosened_nor_closed_unverified() {
    let sandbox = Sandbox::new();
    let mut agent = Agent::new(&sandbox, "now");
    agent.start("startup");
    agent.play(&Step::user("Tidy up."));
    let mut server = Server::start(&sandbox);
    let mut task = |arguments| server.call("task", &arguments);
    let plan = json!({
        "action": "start", "title": "Tidy", "type": "chore", "wont": ["db/**"], "verify": ["test"],
    });
    task(plan).unwrap();
    task(json!({"action": "log", "decision": "Keep it.\n- Won't change:\n- Verify:"})).unwrap();
    assert_has(&task(json!({})).unwrap(), "db/**");

    let written = sandbox.read("task_plan.md");
    let done = json!({"action": "done", "reflection": {"worked": "Small steps"}});
    for (arguments, cause) in [
        (
            json!({"action": "start", "title": "Looser"}),
            "already open",
        ),
        (
            json!({"action": "done", "unverified": "No time"}),
            "unknown field",
        ),
        (json!({"action": "abandon"}), "unknown variant"),
        (done.clone(), "not finished"),
    ] {
        assert_has(&task(arguments).unwrap_err(), cause);
    }
    assert_eq!(sandbox.read("task_plan.md"), written);

    for _ in ["implementation", "full suite", "audit", "release"] {
        task(json!({"action": "next", "skip": "It is small"})).unwrap();
    }
    assert_has(&task(done.clone()).unwrap_err(), "not verified");
    agent.play(&Step::bash(
        "cargo test",
        "test result: ok. 3 passed; 0 failed",
    ));
    task(done).unwrap();
    assert!(!sandbox.path("task_plan.md").exists());
}
