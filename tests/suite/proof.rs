//! Examples on cards, and the proof as `add`, `edit`, `enforce`, `setup` and `allow` use it.

use serde_json::json;

use crate::cases::{Agent, Step};
use crate::client::rig::card;
use crate::support::Sandbox;

const RULES: &str = ".claude/rules/habits.md";

fn with_examples(gate: &str, examples: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(RULES, card(&[&[gate], examples].concat().join("\n     ")));
    sandbox
}

#[test]
fn lint_fails_on_an_untrue_example_and_names_its_line() {
    let sound = [
        "blocks: cd web && bun test",
        "allows: bun test src/cart.test.ts",
        "allows: bun test --help",
        "allows: --edit README.md --append 'bun test'",
    ];
    with_examples("deny run bun test without ARGS", &sound)
        .habits(&["lint"])
        .ok();
    for untrue in [
        "blocks: bun test a.ts",
        "allows: bun test",
        "blocks: --edit",
        "allows: --stop $x",
    ] {
        let sandbox = with_examples("deny run bun test without ARGS", &[untrue]);
        sandbox
            .habits(&["lint"])
            .exits(1)
            .says("untrue-example")
            .says("habits.md:6");
    }
}

#[test]
fn an_example_means_the_same_on_any_branch_and_with_any_uncommitted_work() {
    let examples = [
        "blocks: --edited db/a.sql 'git commit -m x'",
        "allows: git commit -am x",
        "allows: --branch topic --edited db/a.sql git commit -m x",
    ];
    let sandbox = with_examples("deny commit db/** on release", &examples);
    sandbox.write("db/a.sql", "1").commit_all("Start");
    sandbox
        .write("db/a.sql", "2")
        .git(&["checkout", "-q", "--detach"]);
    sandbox.habits(&["-C", "db", "lint"]).ok();
}

#[test]
fn examples_are_added_shown_carried_and_dropped_with_their_gate() {
    let sandbox = with_examples("deny run npm", &[]);
    sandbox
        .habits(&[
            "edit",
            "PRJ-01",
            "--blocks",
            "npm ci",
            "--allows",
            "--read npm.md",
            "--apply",
        ])
        .ok();
    sandbox
        .habits(&[
            "enforce",
            "PRJ-01",
            "--gate",
            "deny run yarn",
            "--blocks",
            "yarn add x",
            "--apply",
        ])
        .ok();
    sandbox
        .habits(&["show", "PRJ-01"])
        .says("yarn add x")
        .says("--read npm.md");

    let other = Sandbox::new();
    other.write(
        "cards.md",
        sandbox.json(&["export"])["markdown"].as_str().unwrap(),
    );
    other.habits(&["import", "cards.md", "--apply"]).ok();
    assert!(other.read(RULES).contains("blocks: npm ci"));

    let edited = sandbox.json(&["edit", "PRJ-01", "--remove-gate", "1", "--apply"]);
    assert_eq!(edited["card"]["blocks"], json!(["yarn add x"]));
}

#[test]
fn a_typed_gate_is_warned_about_and_a_drafted_one_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("CLAUDE.md", "Seed the database with `make seed`.\n");
    let reason = "which CLAUDE.md:1 recommends";
    sandbox
        .habits(&["add", "Never run `make seed`", "--enforce", "--apply"])
        .exits(1)
        .says(reason);
    sandbox
        .habits(&[
            "add",
            "Never run `make seed`",
            "--scope",
            "project",
            "--apply",
        ])
        .ok();
    sandbox.habits(&["enforce", "PRJ-01"]).exits(1).says(reason);
    let typed = sandbox.json(&[
        "enforce",
        "PRJ-01",
        "--gate",
        "deny run make seed",
        "--apply",
    ]);
    assert!(
        typed["proof"]["objections"][0]
            .as_str()
            .unwrap()
            .contains(reason)
    );
    sandbox.habits(&["try", "make seed"]).exits(1);
}

#[test]
fn one_sentence_becomes_a_proven_gate_in_one_step() {
    let sandbox = Sandbox::new();
    sandbox.write("src/app.ts", "").write("scripts/seed.ts", "");
    let added = sandbox.json(&["add", "No console.log in src", "--enforce", "--apply"]);
    assert_eq!(added["scope"], "project");
    sandbox
        .habits(&["try", "--edit", "src/app.ts", "--append", "console.log(1)"])
        .exits(1);
    sandbox
        .habits(&[
            "try",
            "--edit",
            "scripts/seed.ts",
            "--append",
            "console.log(1)",
        ])
        .ok();
    assert!(sandbox.read(RULES).contains("blocks: --edit src/app.ts"));
    sandbox
        .habits(&["add", "When I name things, be kind", "--enforce"])
        .exits(1)
        .says("no gate can be drafted");
}

#[test]
fn a_draft_that_most_commits_break_is_offered_as_a_warning() {
    let sandbox = Sandbox::new();
    for (number, line) in ["dbg!(1);", "dbg!(2);", "four();", "dbg!(3);"]
        .iter()
        .enumerate()
    {
        sandbox
            .write(&format!("src/m{number}.rs"), line)
            .commit_all(&format!("fix: part {number}"));
    }
    let shown = |rule| sandbox.habits(&["adopt", "--rule", rule]).ok();
    shown("Never use `dbg!` in Rust.")
        .says("gate: warn edit")
        .says("3 of the last 4 commits");
    shown("Never use `four()` in Rust.")
        .says("gate: deny edit")
        .says("fix: part 2");
    shown("Use Conventional Commits for commit messages.").says("Always kept, in 4 of");
    shown("Never edit `dist/`.").says("Its moment never came in the last 4 commits");
    let typed = [
        "add",
        "--when",
        "I debug.",
        "--do",
        "Log.",
        "--gate",
        "deny edit *.rs adding /dbg!/",
    ];
    assert_eq!(
        sandbox.json(&typed)["card"]["gates"][0],
        "deny edit *.rs adding /dbg!/"
    );
}

#[test]
fn setup_leaves_out_a_gate_that_the_instructions_contradict() {
    let sandbox = Sandbox::new();
    sandbox
        .write("package.json", "{}")
        .write("pnpm-lock.yaml", "");
    sandbox.write(
        "CLAUDE.md",
        "The old site is built apart:\n\n```sh\ncd old && npm install\n```\n",
    );
    sandbox
        .habits(&["setup", "--pack", "none", "--apply"])
        .ok()
        .says("the gate is refused");
    sandbox.habits(&["try", "npm install"]).ok();
}

#[test]
fn a_wrong_block_becomes_an_example_and_a_narrower_gate() {
    let sandbox = with_examples("deny run npm", &["blocks: npm ci"]);
    let mut agent = Agent::new(&sandbox, "one");
    agent.start("startup");
    agent.attempt(&Step::bash("npm view left-pad", ""));
    let allowed = sandbox.json(&["allow", "--wrong", "--apply"]);
    let narrower = allowed["narrow"][0]["narrower"].as_str().unwrap();
    assert_eq!(narrower, "deny run npm except npm view");
    sandbox
        .habits(&["lint"])
        .exits(1)
        .says("allows: npm view left-pad");
    sandbox
        .habits(&[
            "edit",
            "PRJ-01",
            "--remove-gate",
            "1",
            "--gate",
            narrower,
            "--apply",
        ])
        .ok();
    sandbox.habits(&["lint"]).ok();
}

#[test]
fn try_feeds_a_commit_with_its_edits_and_names_a_dead_gate() {
    let sandbox = Sandbox::new();
    let commit = ["try", "--gate", "deny commit db/**", "git commit -m x"];
    sandbox.habits(&commit).ok();
    sandbox
        .habits(&[&commit[..], &["--edited", "db/1.sql"]].concat())
        .exits(1);
    sandbox
        .habits(&["try", "--gate", "deny run npm except npm", "npm ci"])
        .ok()
        .says("Can never fire");
}
