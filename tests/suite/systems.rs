//! What differs between Linux, macOS and Windows. These need no git and no shell, so they also
//! run under Wine.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use crate::cases::{Agent, Step};
use crate::support::{BINARY, Sandbox};

const RULES: &str = ".claude/rules/habits.md";
const SETTINGS: &str = "~/.claude/settings.json";

fn with_gate(gate: &str) -> Sandbox {
    let sandbox = Sandbox::without_git();
    sandbox.write("vendor/lib/v.c", "int v;\n");
    let card = ["--when", "I change a file.", "--do", "Leave vendor alone."];
    let add = ["add", "Leave vendor alone", "--gate", gate, "--apply"];
    sandbox.habits(&[&add[..], &card].concat()).ok();
    sandbox
}

fn write(path: &str) -> Step {
    Step::call("Write", json!({"file_path": path, "content": "x"}), "")
}

fn stop_hook(sandbox: &Sandbox) -> Value {
    let settings: Value = serde_json::from_str(&sandbox.read(SETTINGS)).unwrap();
    settings["hooks"]["Stop"][0]["hooks"][0].clone()
}

#[test]
fn the_installed_hook_runs_with_the_shells_that_the_system_is_sure_to_have() {
    let sandbox = Sandbox::without_git();
    sandbox.habits(&["install", "--apply"]).ok();
    assert_eq!(
        stop_hook(&sandbox)["args"] == json!(["hook"]),
        cfg!(windows)
    );
    sandbox.habits(&["doctor"]).ok().says("was blocked");
    sandbox.habits(&["lint"]).ok();
    sandbox.habits(&["install"]).ok().says("Nothing to change");
    sandbox.habits(&["uninstall", "--apply"]).ok();
    assert!(!sandbox.path(SETTINGS).exists());
}

#[test]
fn a_hook_in_either_form_is_known_as_ours_and_brought_up_to_date() {
    let line = json!({"type": "command", "command": r"'C:\old\habits.exe' hook"});
    let program = json!({"type": "command", "command": "C:/old/habits.exe", "args": ["hook"]});
    for hook in [line, program] {
        let sandbox = Sandbox::without_git();
        let settings = json!({"hooks": {"Stop": [{"hooks": [hook]}]}});
        sandbox.write(SETTINGS, settings.to_string());
        sandbox.habits(&["doctor"]).exits(1);
        sandbox.habits(&["install", "--apply"]).ok();
        assert!(
            !sandbox.read(SETTINGS).contains("old/") && !sandbox.read(SETTINGS).contains(r"old\")
        );
        sandbox.habits(&["doctor"]).ok().says("was blocked");
    }
}

#[test]
fn writers_with_no_state_in_common_take_turns() {
    let sandbox = Sandbox::without_git();
    let add = |name: &str| {
        let mut add = sandbox.command(BINARY);
        add.args([
            "add",
            name,
            "--when",
            name,
            "--do",
            name,
            "--apply",
            "--scope=project",
        ]);
        add.env("HABITS_STATE_DIR", sandbox.base().join(name));
        sandbox.finish(add, "").ok();
    };
    let names = ["Apples", "Bridges", "Candles", "Dunes"];
    std::thread::scope(|scope| names.map(|name| scope.spawn(move || add(name))).len());
    let cards = sandbox.read(RULES);
    assert!(
        cards.contains("PRJ-04") && names.iter().all(|it| cards.contains(it)),
        "{cards}"
    );
}

#[test]
fn a_file_that_another_program_is_reading_is_replaced() {
    let sandbox = with_gate("deny edit vendor");
    let mut reader = fs::File::open(sandbox.path(RULES)).unwrap();
    std::thread::scope(|scope| {
        // It lets go soon after the next version has been written beside the file.
        let folder = sandbox.path(".claude/rules");
        let writer =
            scope.spawn(|| sandbox.habits(&["edit", "PRJ-01", "--name", "Hands off", "--apply"]));
        while !writer.is_finished() && fs::read_dir(&folder).unwrap().count() == 1 {
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_millis(100));
        assert!(
            std::io::read_to_string(&mut reader)
                .unwrap()
                .contains("### PRJ-01 · Leave")
        );
        drop(reader);
        writer.join().unwrap().ok();
    });
    assert!(sandbox.read(RULES).contains("Hands off"));
}

#[test]
fn a_path_gate_holds_in_each_spelling_that_the_system_has() {
    let sandbox = with_gate("deny edit vendor");
    let file = sandbox.path("vendor/lib/v.c").display().to_string();
    let mut steps = vec![write(&file), Step::bash("rm vendor/*/v.c", "")];
    if cfg!(windows) {
        let native = file.replace('/', r"\");
        let spellings = [format!(r"\\?\{native}"), native.to_uppercase(), native];
        steps.extend(spellings.map(|it| write(&it)));
        steps.push(Step::bash(&format!("rm '/{}'", file.replace(':', "")), ""));
    }
    let mut agent = Agent::new(&sandbox, "paths");
    for step in steps {
        agent.attempt(&step).exits(2).says("vendor/lib/v.c");
    }
    agent.attempt(&write("src/v.c")).ok();
}

#[test]
fn letter_case_counts_as_it_does_on_the_disk() {
    let sandbox = with_gate("deny edit vendor");
    let is_ignored = sandbox.path("VENDOR").exists();
    let run = sandbox.habits(&["try", "echo x > VENDOR/new.c"]);
    run.exits(is_ignored.into());
}

#[test]
fn the_projects_own_and_temporary_files_may_go() {
    let sandbox = with_gate("deny destructive");
    sandbox.write(".gitignore", "node_modules\n");
    sandbox.write("node_modules/a.js", "").write("~/a.txt", "");
    sandbox.habits(&["try", "rm -rf node_modules"]).ok();
    sandbox.habits(&["try", "rm -rf /tmp/habits-none"]).ok();
    sandbox.habits(&["try", "rm -rf ~"]).exits(1);
}

#[test]
fn the_completion_gate_blocks_a_false_claim_and_no_true_one() {
    let sandbox = Sandbox::without_git();
    let (mut agent, claim) = (Agent::new(&sandbox, "claims"), Step::say("All tests pass."));
    agent.play(&Step::user("Fix the cart."));
    agent.attempt(&claim).exits(2);
    agent.play_all(&[
        Step::user("Go on."),
        Step::bash("pytest", "3 passed in 0.1s"),
    ]);
    agent.attempt(&claim).ok();
}

#[test]
fn an_audit_from_elsewhere_finds_the_projects_sessions() {
    let sandbox = with_gate("deny edit vendor");
    let mut agent = Agent::new(&sandbox, "past");
    agent.is_watched = false;
    agent.play_all(&[Step::user("Go on."), Step::bash("rm vendor/lib/v.c", "")]);
    let run = sandbox.habits(&["-C", "../project", "audit"]);
    run.says("1 session").says("vendor/lib/v.c");
}

#[test]
fn a_session_from_windows_is_read_on_any_system() {
    let sandbox = Sandbox::without_git();
    let mut agent = Agent::starting_in(&sandbox, "abroad", r"C:\Users\me\shop".into());
    agent.is_watched = false;
    agent.play_all(&[
        Step::user("Go on."),
        write(r"c:\users\me\shop\Vendor\a.c"),
        Step::bash("rm /c/Users/me/shop/vendor/b.c", ""),
        write(r"C:\Users\me\shop\src\c.c"),
    ]);
    let transcript = agent.transcript.to_str().unwrap();
    let run = sandbox.habits(&["audit", transcript, "--gate", "deny edit vendor", "--json"]);
    let run = run.says("Vendor/a.c").says("vendor/b.c");
    assert!(!run.stdout.contains("c.c"), "{run:?}");
}

#[test]
fn a_file_is_named_with_forward_slashes_in_every_format() {
    let sandbox = Sandbox::without_git();
    sandbox.write(".claude/rules/web/a.md", "@missing/file.md\n");
    for format in ["text", "json", "sarif", "github"] {
        let run = sandbox.habits(&["lint", "--format", format]);
        run.says(".claude/rules/web/a.md");
    }
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let sandbox = with_gate("deny run npm");
    let mut agent = Agent::new(&sandbox, "deep");
    for depth in [12, 500] {
        let line = format!(
            "npm i; echo {}a{}",
            "$(echo ".repeat(depth),
            ")".repeat(depth)
        );
        let run = agent.attempt(&Step::bash(&line, ""));
        assert!(
            run.status == 2 || (depth > 12 && run.status == 0),
            "{run:?}"
        );
    }
}
