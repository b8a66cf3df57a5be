//! Many processes at once, with and without a state folder.

use std::thread;

use super::{RULES, add, project, tree};
use crate::cases::{Agent, Step, Verdict};
use crate::support::{STATE, Sandbox};

/// Sixteen writers add a card each, while sixteen hooks read the file that they replace.
fn crowd(sandbox: &Sandbox) {
    sandbox.write(".claude/habits/config.yaml", "budgets: {project: 20}\n");
    thread::scope(|scope| {
        for number in 0..16 {
            scope.spawn(move || {
                add(sandbox, &format!("sign {number}"), &["--scope", "project"]).ok()
            });
            scope.spawn(move || {
                let mut agent = Agent::new(sandbox, &format!("session-{number}"));
                let answer = agent.attempt(&Step::bash("npm ci", ""));
                assert_eq!(Verdict::of(&answer), Verdict::Deny, "{answer:?}");
            });
        }
    });
    let (rules, log) = (sandbox.read(RULES), sandbox.read(".claude/habits/log.md"));
    for number in 0..16 {
        assert!(rules.contains(&format!("Say sign {number}.")), "{rules}");
        assert!(log.contains(&format!("add PRJ-{:02}", number + 2)), "{log}");
    }
}

#[test]
fn writers_and_hooks_at_once_lose_no_card_and_no_undo() {
    let sandbox = project();
    let rules = sandbox.read(RULES);
    crowd(&sandbox);
    for _ in 0..16 {
        sandbox.habits(&["undo", "--apply"]).ok();
    }
    assert_eq!(sandbox.read(RULES), rules);
}

#[test]
fn a_state_folder_that_cannot_be_written_costs_only_undo() {
    let mut sandbox = project();
    // Modes would not stop a test that runs as root.
    let state = sandbox.write("~/file", "").path("~/file/state");
    sandbox.set_var("HABITS_STATE_DIR", state.to_str().unwrap());
    crowd(&sandbox);
    sandbox
        .habits(&["pause", "PRJ-01", "--apply"])
        .ok()
        .says("`habits undo` cannot take this back");
    let written = tree(&sandbox);
    sandbox
        .habits(&["undo", "--apply"])
        .exits(1)
        .says("nothing to undo");
    assert_eq!(tree(&sandbox), written);
}

#[test]
fn a_corrupt_record_of_a_pending_change_is_passed_over() {
    let sandbox = project();
    let original = tree(&sandbox);
    sandbox.write(&format!("{STATE}/undo/pending.json"), "{\"version\":1,\"ro");
    add(&sandbox, "owls", &["--scope", "project"]).ok();
    sandbox.habits(&["undo", "--apply"]).ok();
    assert_eq!(tree(&sandbox), original);
}
