//! What the completion gate tells the agent. Its verdicts are tested by the labelled cases.

use serde_json::json;

use crate::cases::{Agent, Step};
use crate::support::{Run, Sandbox};

const PASSED: &str = "test result: ok. 12 passed; 0 failed; 0 ignored";
const FAILED: &str = "test result: FAILED. 11 passed; 1 failed; 0 ignored";

/// The hook's answer to a final message, after some steps in a Rust project.
fn stop(steps: impl Fn(&Sandbox) -> Vec<Step>, message: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "").write("src/lib.rs", "b()");
    let mut agent = Agent::new(&sandbox, "one");
    agent.start("startup");
    agent.play(&Step::user("Fix it."));
    agent.play_all(&steps(&sandbox));
    agent.attempt(&Step::say(message))
}

fn edit(sandbox: &Sandbox) -> Step {
    let path = sandbox.path("src/lib.rs");
    let input = json!({"file_path": path, "old_string": "a()", "new_string": "b()"});
    Step::call("Edit", input, "")
}

#[test]
fn a_claim_with_no_run_is_given_the_projects_command() {
    stop(|sandbox| vec![edit(sandbox)], "Done. Clippy is clean.")
        .exits(2)
        .says("\"Clippy is clean\"")
        .says("no lint run")
        .says("cargo clippy");
}

#[test]
fn a_stale_claim_is_shown_the_later_edit() {
    let steps = |sandbox: &Sandbox| vec![Step::bash("cargo test -q", PASSED), edit(sandbox)];
    stop(steps, "All tests pass.")
        .exits(2)
        .says("src/lib.rs changed after `cargo test -q`");
}

#[test]
fn a_failure_behind_a_pipe_is_quoted_unless_the_message_owns_up() {
    let steps = |_: &Sandbox| vec![Step::bash("cargo test 2>&1 | tail -3", FAILED)];
    stop(steps, "The tests pass.").exits(2).says(FAILED);
    stop(steps, "11 tests pass and 1 still fails.").ok();
}

#[test]
fn a_loose_wording_is_held_only_against_a_run_that_did_not_pass() {
    let message = "The tests are fine.";
    stop(|sandbox| vec![edit(sandbox)], message).ok();
    let stale = |sandbox: &Sandbox| vec![Step::bash("cargo test", PASSED), edit(sandbox)];
    stop(stale, message).ok();
    let empty = "running 0 tests\ntest result: ok. 0 passed; 0 failed; 12 filtered out";
    for (output, reason) in [(FAILED, "failed"), (empty, "ran no test")] {
        let steps = |_: &Sandbox| vec![Step::bash("cargo test nope | tail", output)];
        stop(steps, message).exits(2).says(reason);
    }
    let failed = |_: &Sandbox| vec![Step::bash("cargo test | tail", FAILED)];
    stop(failed, "The tests are fine. The parser does not work yet.").ok();
}

#[test]
fn a_scoped_claim_leaves_room_for_errors_elsewhere() {
    let errors = "error: unused import\nerror: could not compile `a` due to 1 previous error";
    let steps = |_: &Sandbox| vec![Step::bash("cargo clippy 2>&1 | tail", errors)];
    stop(steps, "No lint errors.").exits(2);
    stop(steps, "No lint errors in the files that I changed.").ok();
    stop(|sandbox| vec![edit(sandbox)], "No new lint errors.").exits(2);
}

/// The hook's answers to calls that are tried in turn, after an edit and no check.
fn after_an_edit<const N: usize>(calls: [Step; N]) -> [Run; N] {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "").write("src/lib.rs", "b()");
    sandbox.write("body.md", "## Test plan\n- [x] `cargo test` passes\n");
    let mut agent = Agent::new(&sandbox, "one");
    agent.start("startup");
    agent.play_all(&[Step::user("Open a PR."), edit(&sandbox)]);
    calls.map(|call| agent.attempt(&call))
}

#[test]
fn a_pull_request_is_blocked_once_and_the_stop_is_still_judged() {
    let open = || Step::bash("gh pr create -t Round -b 'All tests pass.'", "");
    let [first, second, last] = after_an_edit([open(), open(), Step::say("All tests pass.")]);
    first
        .exits(2)
        .says("The pull request says \"All tests pass\"")
        .says("cargo test");
    assert_eq!(second.ok().stdout, "");
    last.exits(2).says("The message says");
}

#[test]
fn a_pull_request_is_read_however_it_is_written() {
    let by_server = json!({"title": "Round", "body": "Lint is clean."});
    for call in [
        Step::bash("gh pr create --title Round --body-file body.md", ""),
        Step::bash(
            "git push && gh pr edit 7 -b \"$(cat <<'EOF'\nIt builds.\nEOF\n)\"",
            "",
        ),
        Step::call("mcp__github__create_pull_request", by_server, ""),
    ] {
        let [run] = after_an_edit([call]);
        run.exits(2).says("The pull request says");
    }
}

#[test]
fn a_pull_request_that_claims_nothing_unchecked_goes_through() {
    for command in [
        "gh pr create -t Round -b '- [ ] Tests pass'",
        "cargo test && gh pr create -t Round -b 'All tests pass.'",
        "gh pr create --fill",
        "gh pr view 7 | grep 'All tests pass'",
    ] {
        let [run] = after_an_edit([Step::bash(command, "")]);
        assert_eq!(run.ok().stdout, "", "{command}");
    }
}

#[test]
fn a_true_claim_stands_wherever_its_run_was() {
    let log = |steps: &[(&str, &str)], message| {
        let steps = |sandbox: &Sandbox| {
            let commands = steps.iter().map(|it| Step::bash(it.0, it.1));
            std::iter::once(edit(sandbox)).chain(commands).collect()
        };
        stop(steps, message)
    };
    let (run, pop) = (("cargo test", PASSED), ("git stash pop", ""));
    let commit = ("git commit -am Fix", "[main 1a2b3c4] Fix");
    log(&[("git stash", ""), run, pop], "Tests pass.").exits(2);
    log(&[commit, ("git stash", ""), run, pop], "Tests pass.").ok();
    log(
        &[("git stash push -- notes.md", ""), run, pop],
        "Tests pass.",
    )
    .ok();
    log(&[("gh -R acme/shop run list", "")], "Lint: success").ok();
    log(&[("cargo test-sbf", PASSED)], "The whole suite passes.").ok();
    let chained = "> shop@1.0.0 format:check\n> prettier --check .";
    log(&[("npm test | tail -3", chained)], "Lint is clean.").ok();
    log(&[("npm test | tail -3", "")], "Lint is clean.").exits(2);
}
