//! `adopt`: its own drafts, a model's, and what it writes.

mod backtest;
mod drafts;
mod offline;

use serde_json::{Value, json};

use crate::support::Sandbox;

const GATES: &str = ".claude/habits/gates.md";
const PROSE: &str = "# Shop

The shop sells boats.

- Never run `npm`. We moved to `pnpm` in the spring.
- Keep functions short.
- Don't edit `dist/`; see [the build](https://example.com/build).

Never:

- run `git stash`
- commit on `main`
";

fn gates_of(adopted: &Value) -> Vec<&str> {
    let rules = adopted["rules"].as_array().unwrap().iter();
    let gates = rules.flat_map(|rule| rule["gates"].as_array().unwrap());
    gates.map(|gate| gate.as_str().unwrap()).collect()
}

#[test]
fn rules_become_gates_with_examples_and_no_agent_loses_sight_of_one() {
    let sandbox = Sandbox::new();
    sandbox.write("CLAUDE.md", PROSE);
    let context = sandbox.json(&["context"])["files"].clone();
    let preview = sandbox.habits(&["adopt"]).ok().says("4 rules to adopt");
    preview.says("blocks: git stash").says("Preview only");
    assert!(!sandbox.path(GATES).exists());

    sandbox.habits(&["adopt", "--apply"]).ok();
    assert_eq!(sandbox.read("CLAUDE.md"), PROSE);
    assert_eq!(sandbox.json(&["context"])["files"], context);
    let cards = sandbox.read(GATES);
    for part in [
        "We moved to `pnpm` in the spring.",
        "gate: deny edit dist/**",
        "allows: --branch topic 'git commit -m Update'",
        "source=adopted",
    ] {
        assert!(cards.contains(part), "{cards}");
    }
    sandbox
        .habits(&["try", "git stash"])
        .exits(1)
        .says("PRJ-03");
    sandbox.habits(&["lint"]).ok();

    let again = sandbox.json(&["adopt", "--apply"]);
    assert_eq!(
        (&again["files"], &again["already_gated"]),
        (&json!([]), &json!(4))
    );
    sandbox.habits(&["undo", "--apply"]).ok();
    assert!(!sandbox.path(GATES).exists());
}

#[test]
fn rules_are_picked_by_number_however_the_file_is_saved() {
    for saved in [
        format!("\u{feff}{}", PROSE.replace('\n', "\r\n")),
        PROSE.replace('\n', "\r"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("AGENTS.md", &saved);
        sandbox
            .habits(&["adopt", "--take", "9"])
            .exits(2)
            .says("there is no rule 9");
        sandbox
            .habits(&["adopt", "notes.md"])
            .exits(2)
            .says("no instruction file");
        sandbox
            .habits(&[
                "adopt",
                "--take",
                "3,4",
                "--skip",
                "4",
                "--keep-prose",
                "--apply",
            ])
            .ok();
        assert_eq!(sandbox.read("AGENTS.md"), saved);
        assert_eq!(sandbox.read(GATES).matches("gate: ").count(), 1);
        sandbox.habits(&["try", "git stash"]).exits(1);
    }
}

#[test]
fn a_card_takes_the_scope_of_the_file_that_it_came_from() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.claude/CLAUDE.md", "Never use `sudo`.\n");
    sandbox
        .write("web/CLAUDE.md", "Never edit `src/gen/`.\n")
        .write("web/src/gen/a.ts", "");
    sandbox.habits(&["adopt", "--apply"]).ok();
    assert!(sandbox.read("~/.claude/habits/gates.md").contains("SYS-01"));
    let cards = sandbox.read(GATES);
    assert!(
        cards.contains("paths=\"web/**\"") && cards.contains("gate: deny edit web/src/gen/**"),
        "{cards}"
    );
}

#[test]
fn an_agents_file_that_claude_code_does_not_load_is_read_too() {
    let sandbox = Sandbox::new();
    sandbox
        .write("CLAUDE.md", "Never run `npm`.\n")
        .write("AGENTS.md", "Never run `yarn`.\n");
    assert_eq!(
        gates_of(&sandbox.json(&["adopt"])),
        ["deny run npm", "deny run yarn"]
    );
}

#[test]
fn only_rules_are_counted_and_listed_as_left() {
    let sandbox = Sandbox::new();
    let adopted = sandbox.write("CLAUDE.md", PROSE).json(&["adopt"]);
    assert_eq!(
        adopted["left"],
        json!([{"file": "CLAUDE.md", "line": 6, "rule": "Keep functions short."}])
    );
    assert_eq!(adopted["left_as_prose"], 1);
    sandbox
        .habits(&["adopt", "--left"])
        .says("CLAUDE.md:6  Keep functions short.");
}
