//! Past a limit, a command says which, and the hook lets the call through and says so.

use std::fmt::Write;

use serde_json::json;

use super::{RULES, card, project};
use crate::cases::Agent;
use crate::support::{BINARY, Run, Sandbox};

/// Runs with 1 GB of address space, where the system can set that.
fn confined(sandbox: &Sandbox, command: &str, input: &str) -> Run {
    if cfg!(windows) {
        return sandbox.habits_with_input(&[command], input);
    }
    let mut shell = sandbox.command("sh");
    shell.args([
        "-c",
        r#"ulimit -v 1000000 2>/dev/null; exec "$0" "$1""#,
        BINARY,
        command,
    ]);
    sandbox.finish(shell, input)
}

fn hook(sandbox: &Sandbox, command: &str) -> Run {
    let call = json!({"tool_name": "Bash", "tool_input": {"command": command}});
    confined(
        sandbox,
        "hook",
        &Agent::new(sandbox, "one").payload("PreToolUse", call),
    )
}

fn lint(sandbox: &Sandbox) -> Run {
    confined(sandbox, "lint", "")
}

#[test]
fn a_rules_file_that_is_too_large_is_named() {
    let sandbox = project();
    sandbox.write(RULES, card(1, ["deny run npm"]) + &"x".repeat(4 << 20));
    for run in [hook(&sandbox, "npm ci").ok(), lint(&sandbox).exits(1)] {
        run.says("habits.md:1").says("over the limit of 4 MiB");
    }
}

#[test]
fn the_first_thousand_gates_run_and_the_next_is_named() {
    let sandbox = project();
    sandbox.write(
        RULES,
        card(1, (1..=1001).map(|n| format!("deny run tool{n}"))),
    );
    hook(&sandbox, "tool1000").exits(2);
    for run in [hook(&sandbox, "tool1001").ok(), lint(&sandbox).exits(1)] {
        run.says("habits.md:1005").says("1000 gates run at most");
    }
}

#[test]
fn large_regexes_share_a_budget_and_leave_room_for_small_ones() {
    let sandbox = project();
    let large = (1..1000).map(|n| format!(r"deny run ls matching /\w{{150}}{n}/"));
    let small = "deny run ls matching /étude/".to_owned();
    sandbox.write(RULES, card(1, large.chain([small])));
    hook(&sandbox, "ls étude").exits(2);
    for run in [hook(&sandbox, "ls é").ok(), lint(&sandbox).exits(1)] {
        run.says("512 MiB together");
    }
}

#[test]
fn braces_in_paths_expand_only_so_far() {
    let sandbox = project();
    let globs = format!("  - \"{}\"\n", "{a,b}".repeat(10)).repeat(1000);
    let rule = format!(
        "---\npaths:\n{globs}  - src\n---\n{}",
        card(1, ["deny edit"])
    );
    sandbox.write(RULES, rule);
    hook(&sandbox, "echo > src/a").exits(2);
    lint(&sandbox).says("habits.md:3").says("32 KiB at most");
}

#[test]
fn an_oversized_gate_stops_nothing_and_is_named() {
    let nested = format!(
        "deny run ls matching /{}a{}/",
        "(".repeat(1000),
        ")".repeat(1000)
    );
    for (gate, words) in [
        (
            format!("deny run ls, {}", "x".repeat(4096)),
            "4096 bytes long at most",
        ),
        (
            "deny run ls matching /((a{999}){999}){999}/".to_owned(),
            "too big once compiled",
        ),
        (nested, "nested parentheses"),
        (
            format!("deny edit {}", "{a,b}".repeat(10)),
            "expand to 32 KiB at most",
        ),
    ] {
        let sandbox = project();
        sandbox.write(RULES, card(1, [gate]));
        hook(&sandbox, "ls").ok().says(words);
        lint(&sandbox).exits(1).says(words);
    }
}

#[test]
fn a_command_past_a_limit_goes_through_and_the_user_is_told_once() {
    for command in [
        format!("{}npm ci{}", "( ".repeat(5000), " )".repeat(5000)),
        format!("{}npm ci", "sudo ".repeat(100)),
        format!("{}npm ci", ":;".repeat(10_001)),
        format!("echo {}; npm ci", "a ".repeat(2_000_000)),
    ] {
        let sandbox = project();
        hook(&sandbox, &command)
            .ok()
            .says("the gates saw only part of it");
        assert_eq!(hook(&sandbox, &command).ok().stdout, "");
    }
}

#[test]
fn the_lines_before_the_limit_are_still_judged() {
    let command = format!("npm ci\necho {}", "a".repeat(1 << 20));
    hook(&project(), &command).exits(2);
}

#[test]
fn yaml_that_would_explode_is_refused_and_the_gates_still_run() {
    let wide = format!(
        "a: &a [{}]\nb: [{}]\n",
        "x,".repeat(9000),
        "*a,".repeat(9000)
    );
    for (yaml, limit) in [
        (wide, "8 aliases"),
        (
            format!("a: {}\n", "[".repeat(60_000)),
            "100 nested brackets",
        ),
        ("key: 1\n".repeat(10_000), "64 KiB"),
    ] {
        let words = format!("over the limit of {limit}");
        let sandbox = project();
        sandbox.write(".claude/habits/config.yaml", &yaml);
        hook(&sandbox, "npm ci").exits(2);
        hook(&sandbox, "ls").ok().says(&words);

        let sandbox = project();
        sandbox.write(
            ".claude/rules/a.md",
            format!("---\npaths: src/**\n{yaml}---\nBe brief.\n"),
        );
        hook(&sandbox, "npm ci").exits(2);
        lint(&sandbox).says(&words);
    }
}

#[test]
fn a_flood_of_mistakes_gets_a_short_answer() {
    let sandbox = project();
    sandbox.write(
        RULES,
        card(1, (0..500).map(|n| format!("deny rnu tool{n}"))),
    );
    let keys = (0..2000).fold(String::new(), |mut keys, n| {
        writeln!(keys, "key{n}: 1").unwrap();
        keys
    });
    sandbox.write(".claude/habits/config.yaml", keys);
    assert_eq!(
        hook(&sandbox, "ls")
            .ok()
            .stdout
            .matches("does not run")
            .count(),
        10
    );
    assert_eq!(lint(&sandbox).stdout.matches("is no setting").count(), 20);
}
