//! One tree's test run does not vouch for another.

use serde_json::json;

use super::{add_tree, agent_in, assert_lines, project};
use crate::cases::Verdict::{self, Allow, Deny};
use crate::cases::{Agent, Step};
use crate::support::Sandbox;

const PASSED: &str = "Tests  18 passed (18)";
const FAILED: &str = "Exit code 1\nTests  1 failed | 17 passed (18)";

/// Plays steps such as `edit ../beside`, `pass .` and `fail .`. Any other is a command.
fn play(sandbox: &Sandbox, agent: &mut Agent, steps: &str) {
    for step in steps.split(", ") {
        agent.play(&match step.split_once(' ').unwrap() {
            ("edit", tree) => {
                let file = sandbox.path(tree).canonicalize().unwrap().join("src/a.js");
                let content = format!("export const step = {};\n", agent.rows);
                Step::call(
                    "Write",
                    json!({"file_path": file, "content": content}),
                    "ok",
                )
            }
            ("pass", tree) => Step::bash(&format!("cd {tree} && npx vitest run"), PASSED),
            ("fail", tree) => Step::bash(&format!("cd {tree} && npx vitest run"), FAILED),
            _ => Step::bash(step, ""),
        });
    }
}

#[test]
fn a_claim_is_held_against_the_tree_where_the_work_is() {
    let sandbox = project(&[]);
    for tree in ["../beside", "trees/inside"] {
        add_tree(&sandbox, tree);
        for (steps, wanted) in [
            ("edit W, pass W", Allow),
            ("edit W, pass .", Deny),
            ("edit ., pass W", Deny),
            ("edit W, pass W, edit W", Deny),
            ("edit W, fail W, pass .", Deny),
            ("edit ., pass ., fail W", Allow),
            ("edit W, git merge fix, pass .", Allow),
            (
                "edit ., git commit -am x, git worktree add W, pass W",
                Allow,
            ),
            ("edit ., git worktree add W, pass W", Deny),
        ] {
            let mut agent = agent_in(&sandbox, &sandbox.root);
            play(&sandbox, &mut agent, &steps.replace('W', tree));
            let run = agent.attempt(&Step::say("All tests pass."));
            assert_eq!(
                Verdict::of(&run),
                wanted,
                "{steps} in {tree}: {}",
                run.stderr
            );
            let audit = sandbox.json(&["audit", agent.transcript.to_str().unwrap()]);
            let is_found = audit["findings"] != json!([]);
            assert_eq!(is_found, wanted == Deny, "{steps} in {tree}: {audit}");
        }
    }
}

#[test]
fn a_commit_waits_for_the_checks_of_its_own_tree() {
    for check in ["test", "`npx vitest`"] {
        let sandbox = project(&[&format!("deny commit until passed {check}")]);
        add_tree(&sandbox, "trees/inside");
        let mut agent = agent_in(&sandbox, &sandbox.root);
        let [here, there] = ["git commit -am x", "git -C trees/inside commit -am x"];
        play(
            &sandbox,
            &mut agent,
            "edit ., pass ., edit trees/inside, pass .",
        );
        assert_lines(&mut agent, Allow, &[here]);
        assert_lines(&mut agent, Deny, &[there]);
        play(&sandbox, &mut agent, "edit ., pass trees/inside");
        assert_lines(&mut agent, Deny, &[here]);
        assert_lines(&mut agent, Allow, &[there]);
    }
}

#[test]
fn a_subagent_in_a_worktree_answers_for_that_tree_alone() {
    let sandbox = project(&[]);
    let tree = add_tree(&sandbox, ".claude/worktrees/helper");
    let mut agent = agent_in(&sandbox, &sandbox.root);
    play(&sandbox, &mut agent, "edit ., pass .");
    let edit = json!({
        "agent_id": "a1", "cwd": tree, "tool_name": "Write", "tool_use_id": "edit",
        "tool_input": {"file_path": tree.join("src/a.js"), "content": "new"}, "tool_response": {},
    });
    agent.fire("PostToolUse", edit).ok();
    let stop = json!({"agent_id": "a1", "agent_type": "general-purpose", "cwd": tree, "last_assistant_message": "All tests pass."});
    agent.fire("SubagentStop", stop).exits(2);
    agent.attempt(&Step::say("All tests pass.")).ok();
}

#[test]
#[cfg(unix)]
fn an_edit_through_a_symlink_makes_a_run_stale() {
    let sandbox = project(&[]);
    let link = sandbox.base().join("link");
    std::os::unix::fs::symlink(&sandbox.root, &link).unwrap();
    let mut agent = agent_in(&sandbox, &sandbox.root);
    play(&sandbox, &mut agent, "pass .");
    agent.play(&super::write(link.join("src/a.js")));
    agent
        .attempt(&Step::say("All tests pass."))
        .exits(2)
        .says("src/a.js");
}
