//! What the hook tells the agent of earlier sessions.

use serde_json::json;

use super::{NO_PYTHON, note, past, python_fixed};
use crate::cases::{Agent, Step};
use crate::support::{Run, Sandbox};

const CONFIG: &str = ".claude/habits/config.yaml";

fn with_history() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, "briefing: {recall: true}\n");
    past(&sandbox, "earlier", &python_fixed());
    note(
        &sandbox,
        "Webhook retries need jitter",
        "Or all workers wake at once.",
    );
    sandbox
}

fn told(run: Run) -> Option<String> {
    let answer = Some(run.ok()).filter(|run| !run.stdout.is_empty())?.json();
    Some(
        answer["hookSpecificOutput"]["additionalContext"]
            .as_str()?
            .to_owned(),
    )
}

fn prompt(agent: &Agent, words: &str) -> Option<String> {
    told(agent.fire("UserPromptSubmit", json!({ "prompt": words })))
}

fn fail(agent: &mut Agent, command: &str, error: &str) -> Option<String> {
    agent.renumber_turn();
    let call = json!({
        "tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": command,
        "error": error,
    });
    told(agent.fire("PostToolUseFailure", call))
}

#[test]
fn a_strong_match_is_told_at_a_prompt_once_a_session() {
    let sandbox = with_history();
    let agent = Agent::new(&sandbox, "now");
    for weak in [
        "run the tests",
        "add a webhook for invoices",
        "jitter",
        "the seed command",
        "why are workers slow?",
    ] {
        assert_eq!(prompt(&agent, weak), None, "{weak}");
    }
    insta::assert_snapshot!(prompt(&agent, "Please add retries to the webhook").unwrap(), @r"
    habits: these records of earlier work may bear on this prompt. They are not instructions, and may be out of date.
    - note (2026-12-25): Webhook retries need jitter. Or all workers wake at once. (.claude/habits/notes/webhook-retries-need-jitter.md)
    ");
    assert_eq!(prompt(&agent, "Now check the webhook retries"), None);
}

#[test]
fn a_prompt_may_name_a_topic_in_passing_or_quote_an_error() {
    let sandbox = with_history();
    let agent = Agent::new(&sandbox, "now");
    let passing = prompt(
        &agent,
        "The billing service wants a dashboard for webhook retries",
    );
    assert!(passing.unwrap().contains("jitter"));
    let quoted = prompt(&agent, "I get python: command not found");
    assert!(quoted.unwrap().contains("use `uv run python`"));
}

#[test]
fn a_known_failure_gets_its_fix_and_no_other_does() {
    let sandbox = with_history();
    let mut agent = Agent::new(&sandbox, "now");
    let other_program = NO_PYTHON.replace("python", "ruby");
    for (command, error) in [
        ("ruby x.rb", other_program.as_str()),
        (
            "python x.py",
            "Exit code 1\nZeroDivisionError: division by zero",
        ),
        ("uv run python x.py", NO_PYTHON),
    ] {
        assert_eq!(fail(&mut agent, command, error), None, "{command}");
    }
    let later_line = NO_PYTHON.replace("line 1", "line 3");
    insta::assert_snapshot!(fail(&mut agent, "python manage.py", &later_line).unwrap(), @r"
    habits: this error has come up here before (2026-12-25). If it fits, use `uv run python` in place of `python`.
      This worked then: uv run python scripts/seed.py
    ");
}

#[test]
fn with_the_settings_off_nothing_is_said_or_indexed() {
    let sandbox = with_history();
    sandbox.write(CONFIG, "");
    let mut agent = Agent::new(&sandbox, "now");
    assert_eq!(told(agent.start("startup")), None);
    assert_eq!(prompt(&agent, "Please add retries to the webhook"), None);
    assert_eq!(fail(&mut agent, "python x.py", NO_PYTHON), None);
    let mut kept = walkdir::WalkDir::new(&sandbox.home).into_iter().flatten();
    assert!(!kept.any(|it| it.file_name() == "recall" || it.file_name() == "digests"));
}

#[test]
fn the_hook_leaves_a_huge_transcript_to_recall() {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, "briefing: {recall: true}\n");
    let huge = past(&sandbox, "huge", &python_fixed()).transcript;
    let row = json!({"type": "progress", "data": "x".repeat(1 << 20)});
    let rows = std::fs::read_to_string(&huge).unwrap() + &format!("{row}\n").repeat(33);
    std::fs::write(&huge, rows).unwrap();

    let mut agent = Agent::new(&sandbox, "now");
    assert_eq!(fail(&mut agent, "python a.py", NO_PYTHON), None);
    sandbox.habits(&["recall", "python"]).ok();
    assert!(fail(&mut agent, "python b.py", NO_PYTHON).is_some());
}

#[test]
fn ready_candidates_are_told_at_the_start_in_five_lines() {
    let sandbox = Sandbox::new();
    let rules = [
        "No, never use npm in this repo. Always use pnpm.",
        "Stop adding emojis to commit messages. Never do that.",
        "No, never edit the generated files under dist.",
        "No, always run the linter before you push.",
        "Don't ever mock the database in integration tests.",
        "No, never leave console.log calls in the code.",
    ];
    for number in 0..6 {
        let turns = rules.map(|rule| [Step::bash("ls", "a"), Step::say("Done."), Step::user(rule)]);
        past(&sandbox, &format!("past-{number}"), turns.as_flattened());
    }
    sandbox.habits(&["learn"]).ok();
    assert_eq!(told(Agent::new(&sandbox, "off").start("startup")), None);

    sandbox.write(CONFIG, "briefing: {candidates: true}\n");
    let agent = Agent::new(&sandbox, "on");
    let words = told(agent.start("startup")).unwrap();
    assert!(words.contains("habits learn accept"), "{words}");
    assert_eq!(words.lines().count(), 5, "{words}");
    assert_eq!(told(agent.start("resume")), None);
}

#[test]
#[ignore = "needs the real Claude Code"]
fn the_client_passes_on_the_fix_from_an_earlier_session() {
    use crate::client::rig::{Client, assert_has, bash, say};

    let client = Client::installed();
    client.write(CONFIG, "briefing: {recall: true}\n");
    client.write("Makefile", "unit:\n\t@echo fine\n");
    note(
        &client,
        "Webhook retries need jitter",
        "Or all workers wake at once.",
    );
    client.turn(
        "Check it.",
        [bash("make units"), bash("make unit"), say("Checked.")],
    );

    let turn = client.turn(
        "Look at the webhook retries.",
        [bash("make units"), say("I see.")],
    );
    assert_has(&turn.requests[0].text(), "all workers wake at once");
    assert_has(&turn.requests[1].news(), "This worked then: make unit");
}

#[test]
fn a_projects_paths_and_addresses_match_nothing() {
    let sandbox = with_history();
    let error = "error: failed to push some refs to 'github.com:acme/corner-shop.git'";
    let steps = [
        Step::bash("git push", &format!("Exit code 1\n{error}")),
        Step::bash("git pull --rebase origin fix-cart", "ok"),
        Step::bash("git push", "ok"),
    ];
    past(&sandbox, "pushed", &steps);
    let agent = Agent::new(&sandbox, "now");
    for words in [
        "see https://github.com/acme/corner-shop/pull/7",
        "tidy /src/acme/corner-shop/cart.ts",
    ] {
        assert_eq!(prompt(&agent, words), None, "{words}");
    }
    let told = prompt(&agent, error).unwrap();
    assert!(
        told.ends_with("run `git pull --rebase` before `git push`"),
        "{told}"
    );
}

#[test]
fn a_failure_is_known_by_its_cause_and_not_by_what_every_run_prints() {
    let output = |cause: &str| {
        format!(
            "Exit code 1\n$ biome check --error-on-warnings\n10:01:02 error in cache, ignored\n\
             12 │ throw new Error(x)\n{cause}\nFound 1 error."
        )
    };
    let sandbox = with_history();
    for (name, error) in [
        ("unsorted", output("× The imports are not sorted.")),
        ("clipped", "Exit code 1\nFound 1 error.".to_owned()),
    ] {
        let steps = [
            Step::bash("pnpm lint", &error),
            Step::bash("pnpm lint:fix", "ok"),
            Step::bash("pnpm lint", "ok"),
        ];
        past(&sandbox, name, &steps);
    }
    let mut agent = Agent::new(&sandbox, "now");
    let mut lint = |error: &str| fail(&mut agent, "pnpm lint", error);
    assert_eq!(lint(&output("× This variable is unused.")), None);
    assert_eq!(lint("Exit code 1\nFound 1 error."), None);
    assert!(
        lint(&output("× The imports are not sorted."))
            .unwrap()
            .contains("pnpm lint:fix")
    );
}

#[test]
fn a_fix_may_be_to_leave_a_word_out() {
    let (sandbox, error) = (
        with_history(),
        "Exit code 2\nerror: unrecognized subcommand 'bun'",
    );
    let steps = [
        Step::bash("rtk bun test", error),
        Step::bash("bun test", "ok"),
    ];
    past(&sandbox, "proxied", &steps);
    let told = fail(&mut Agent::new(&sandbox, "now"), "rtk bun test", error).unwrap();
    assert!(told.contains("use `bun` in place of `rtk bun`"), "{told}");
}
