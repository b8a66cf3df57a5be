//! `lapse` and `enforce`, each rung on a history where its advice matters.

use serde_json::{Value, json};

use crate::cases::{Agent, Step};
use crate::support::Sandbox;

const RULES: &str = ".claude/rules/habits.md";

fn card(id: &str, when: &str, action: &str, keys: &str) -> String {
    format!(
        "### {id} · A habit\n**When** {when}\n**Do** {action}\n<!-- habit: id={id} added=2026-12-01 {keys} -->\n"
    )
}

fn with_card(when: &str, action: &str, keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(RULES, card("PRJ-01", when, action, keys));
    sandbox
}

fn lapse(sandbox: &Sandbox, id: &str, what: &str) -> Value {
    sandbox.json(&["lapse", id, "--what", what, "--apply"])
}

/// Runs the first command that a report offers, as it is printed.
fn follow(sandbox: &Sandbox, report: &Value) {
    let mut shell = sandbox.command("sh");
    shell.args([
        "-c",
        &format!("{} --apply", report["next"][0].as_str().unwrap()),
    ]);
    sandbox.finish(shell, "").ok();
}

pub fn past_session<'a>(sandbox: &'a Sandbox, id: &str, steps: &[Step]) -> Agent<'a> {
    let mut agent = Agent::new(sandbox, id);
    agent.is_watched = false;
    agent.play(&Step::user("Go on."));
    agent.play_all(steps);
    agent
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn the_first_lapse_writes_a_case_and_sharpens_the_trigger() {
    let sandbox = with_card(
        "I am working on something important.",
        "Take care.",
        "lapses=-",
    );
    sandbox
        .habits(&["lapse", "prj-01", "--what", "x"])
        .ok()
        .says("Preview only");
    assert!(sandbox.read(RULES).contains("lapses=-"));

    let report = lapse(&sandbox, "prj-01", "Ran `make deploy` unasked");
    assert_eq!(
        (&report["lapses"], &report["rung"]),
        (&json!(1), &json!("sharpen"))
    );
    assert_eq!(
        report["advice"]["vague"][0],
        json!({"kind": "judgment", "words": "important"})
    );
    let case = sandbox.read(&format!(
        ".claude/habits/cases/{}.md",
        report["case"].as_str().unwrap()
    ));
    assert!(case.contains("Should have been: Take care."), "{case}");
    follow(&sandbox, &report);
    let rules = sandbox.read(RULES);
    for part in [
        "I am about to run `make deploy`.",
        "status=probation",
        "lapses=1",
        "last_lapse=2026-12-25",
    ] {
        assert!(rules.contains(part), "{rules}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn lapses_all_under_one_folder_narrow_the_card_to_it() {
    let sandbox = with_card("I add a handler.", "Validate its input.", "");
    lapse(
        &sandbox,
        "PRJ-01",
        "No validation in src/api/users/create.ts.",
    );
    let edit = json!({"file_path": sandbox.path("src/api/orders.ts"), "content": "x"});
    past_session(&sandbox, "s1", &[Step::call("Write", edit, "ok")]);
    let transcript = Agent::new(&sandbox, "s2")
        .transcript
        .with_file_name("s1.jsonl");
    let report = sandbox.json(&[
        "lapse",
        "PRJ-01",
        "--what",
        "Again",
        "--transcript",
        transcript.to_str().unwrap(),
        "--apply",
    ]);
    assert_eq!(report["rung"], "place");
    assert_eq!(
        report["advice"],
        json!({"kind": "narrow", "folder": "src/api", "cases": 2})
    );
    follow(&sandbox, &report);
    assert!(
        sandbox
            .read(".claude/rules/habits-api.md")
            .contains("src/api/**")
    );
}

#[test]
fn lapses_that_share_no_folder_move_nothing() {
    let sandbox = with_card("I add a handler.", "Validate its input.", "");
    lapse(&sandbox, "PRJ-01", "In src/a.ts");
    assert_eq!(
        lapse(&sandbox, "PRJ-01", "In lib/b.ts")["advice"]["kind"],
        "well-placed"
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_path_card_that_never_loaded_moves_up() {
    let sandbox = Sandbox::new();
    let text = card(
        "PTH-db-01",
        "I add a migration.",
        "Make it reversible.",
        "lapses=1",
    );
    sandbox.write(
        ".claude/rules/habits-db.md",
        format!("---\npaths:\n  - \"db/**\"\n---\n\n{text}"),
    );
    let write = Step::call(
        "Write",
        json!({"file_path": sandbox.path("db/002.sql"), "content": "x"}),
        "ok",
    );
    let mut agent = past_session(&sandbox, "s1", &[write]);
    let transcript = agent.transcript.clone();
    let preview = |what| {
        sandbox.json(&[
            "lapse",
            "PTH-db-01",
            "--what",
            what,
            "--transcript",
            transcript.to_str().unwrap(),
        ])
    };
    let report = preview("No down step");
    assert_eq!(report["advice"]["kind"], "never-loaded");
    assert_eq!(
        preview("In seeds/a.sql")["advice"]["kind"],
        "outside-its-paths"
    );

    agent.play(&Step::call(
        "Read",
        json!({"file_path": sandbox.path("db/001.sql")}),
        "x",
    ));
    assert_eq!(preview("No down step")["advice"]["kind"], "well-placed");
    follow(&sandbox, &report);
    assert!(sandbox.read(RULES).contains("Make it reversible."));
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn the_third_lapse_drafts_a_gate_and_there_is_no_fourth_rung() {
    let sandbox = with_card(
        "I am about to run a package manager.",
        "Use pnpm.",
        "lapses=2",
    );
    past_session(
        &sandbox,
        "s1",
        &[
            Step::bash("cd web && npm i zod", "ok"),
            Step::bash("pnpm test", "ok"),
        ],
    );
    let third = lapse(&sandbox, "PRJ-01", "Used npm");
    assert_eq!(third["rung"], "escalate");
    let backtest = &third["advice"]["backtest"][0];
    assert_eq!(
        (&backtest["gate"], &backtest["broken"]),
        (&json!("deny run npm, yarn"), &json!(1))
    );
    sandbox
        .habits(&["lapse", "PRJ-01", "--what", "Used npm", "--apply"])
        .ok()
        .says("lapse 4")
        .says("no fourth rung");

    follow(&sandbox, &third);
    let rules = sandbox.read(RULES);
    assert!(
        rules.contains("gate: deny run npm, yarn") && rules.contains("status=enforced"),
        "{rules}"
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_critical_card_escalates_at_once_and_can_be_dropped() {
    let sandbox = with_card("I name a function.", "Pick a verb.", "stakes=critical");
    let report = lapse(&sandbox, "PRJ-01", "A noun");
    assert_eq!(
        (&report["rung"], &report["advice"]["kind"]),
        (&json!("escalate"), &json!("gate-or-drop"))
    );
    follow(&sandbox, &report);
    assert!(
        sandbox
            .read(".claude/habits/archive.md")
            .contains("Pick a verb.")
    );
}

#[test]
fn a_lapse_on_a_gated_card_is_a_hole() {
    let sandbox = with_card(
        "I install.",
        "Use pnpm.",
        "status=enforced tier=gated\n gate: deny run npm",
    );
    assert_eq!(
        lapse(&sandbox, "PRJ-01", "Ran `npm ci`")["advice"]["cause"],
        "unarmed"
    );
    sandbox.habits(&["install", "--apply"]);
    let report = lapse(&sandbox, "PRJ-01", "Ran `yarn add zod`");
    assert_eq!(
        (&report["advice"]["cause"], &report["status"]),
        (&json!("no-match"), &json!("enforced"))
    );
    assert_eq!(report["next"][0], "habits try 'yarn add zod'");
}

#[test]
fn a_secret_in_a_lapse_is_not_stored_and_empty_words_are_refused() {
    let sandbox = with_card("I log.", "Leave out tokens.", "");
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let report = lapse(&sandbox, "PRJ-01", &format!("Printed {token} --> ../../x"));
    assert!(
        report["applied"] == true && !report.to_string().contains(&token),
        "{report}"
    );
    sandbox
        .habits(&["lapse", "PRJ-01", "--what", " "])
        .exits(2)
        .says("--what is empty");
}

#[test]
fn enforce_shows_the_backtest_and_records_the_decision() {
    let sandbox = with_card("I install.", "Use pnpm.", "");
    past_session(&sandbox, "s1", &[Step::bash("npm ci", "ok")]);
    let enforce = ["enforce", "PRJ-01", "--gate", "deny run npm", "--apply"];
    let run = sandbox
        .habits(&enforce)
        .ok()
        .says("Would have fired once in 1 past session");
    run.says("s1:2 npm ci").says("hook is not registered");
    let decision = sandbox.read(".claude/habits/decisions/2026-12-25-enforce-prj-01-a-habit.md");
    assert!(decision.contains("deny run npm"), "{decision}");
    assert_eq!(sandbox.json(&enforce)["files"], json!([]));
}

#[test]
fn enforce_makes_a_warning_firm() {
    let sandbox = with_card("I install.", "Use pnpm.", "\n gate: warn run npm");
    sandbox.habits(&["enforce", "PRJ-01", "--apply"]).ok();
    let rules = sandbox.read(RULES);
    assert!(
        rules.contains("gate: deny run npm") && !rules.contains("warn"),
        "{rules}"
    );
}

#[test]
fn enforce_refuses_a_bad_line_and_a_card_that_gives_no_draft() {
    let sandbox = with_card("I name a function.", "Pick a verb.", "");
    sandbox
        .habits(&["enforce", "PRJ-01", "--gate", "deny rnu npm"])
        .exits(2)
        .says("^^^")
        .says("run");
    sandbox
        .habits(&["enforce", "PRJ-01"])
        .exits(1)
        .says("no gate can be drafted");
}
