//! The sessions of all worktrees are the project's.

use std::path::PathBuf;

use super::{add_tree, begin_in, git, project};
use crate::cases::{Agent, Step};
use crate::support::Sandbox;

/// A past session that edits a file in `db`, after some other steps.
fn past_session(sandbox: &Sandbox, name: &str, start: PathBuf, steps: &[Step]) {
    let mut agent = Agent::starting_in(sandbox, name, start);
    agent.is_watched = false;
    agent.play(&Step::user("Tidy up."));
    agent.play_all(steps);
    agent.play(&Step::bash(&format!("rm db/{name}.sql"), ""));
    agent.play(&Step::say("Done."));
}

/// The names of the sessions in which `audit`, run in a folder, finds that edit.
fn audited(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let audit = sandbox.json(&["-C", folder, "audit", "--gate", "deny edit db/**"]);
    let subjects = audit["findings"].as_array().unwrap().iter();
    let mut names: Vec<_> = subjects
        .map(|it| {
            it["subject"]
                .as_str()
                .unwrap()
                .replace("db/", "")
                .replace(".sql", "")
        })
        .collect();
    names.sort();
    names
}

#[test]
fn every_worktree_sees_the_sessions_of_all() {
    let sandbox = project(&[]);
    past_session(&sandbox, "main", sandbox.root.clone(), &[]);
    let failure = Step::bash("make", "Exit code 2\nerror: the ledger is locked");
    past_session(
        &sandbox,
        "beside",
        add_tree(&sandbox, "../beside"),
        &[failure],
    );
    past_session(&sandbox, "inside", add_tree(&sandbox, "trees/inside"), &[]);
    git(&sandbox, "clone -q . ../project-clone");
    past_session(&sandbox, "clone", sandbox.base().join("project-clone"), &[]);
    for folder in [".", "../beside", "trees/inside"] {
        assert_eq!(audited(&sandbox, folder), ["beside", "inside", "main"]);
    }
    sandbox
        .habits(&["recall", "ledger"])
        .ok()
        .says("the ledger is locked");
}

#[test]
fn a_removed_worktree_counts_where_something_shows_whose_it_was() {
    let mut sandbox = project(&[]);
    let (root, base) = (sandbox.root.clone(), sandbox.base());
    let main = root.display();
    past_session(
        &sandbox,
        "main",
        root.clone(),
        &[Step::bash("git worktree add -b x ../made", "")],
    );
    past_session(&sandbox, "made", base.join("made"), &[]);
    past_session(&sandbox, "agents", root.join(".claude/worktrees/gone"), &[]);
    past_session(&sandbox, "usual", root.join(".worktrees/me/gone"), &[]);
    let list = Step::bash("git worktree list", &format!("{main}  1a2b3c4 [main]\n"));
    past_session(&sandbox, "listed", base.join("listed"), &[list]);
    let lock =
        format!("Exit code 128\nfatal: Unable to create '{main}/.git/worktrees/x/index.lock'");
    past_session(
        &sandbox,
        "locked",
        base.join("locked"),
        &[Step::bash("git add .", &lock)],
    );
    let visit = Step::bash(
        &format!("git -C {main} worktree list"),
        &format!("{main}  1a2b3c4 [main]\n"),
    );
    past_session(&sandbox, "stranger", base.join("project-other"), &[visit]);

    let seen = add_tree(&sandbox, "../seen");
    begin_in(&mut sandbox, &seen);
    Agent::starting_in(&sandbox, "seen", seen.clone()).start("startup");
    past_session(&sandbox, "seen", seen, &[]);
    git(&sandbox, "worktree remove ../seen");

    // The second time, from what the first has kept.
    for _ in 0..2 {
        assert_eq!(
            audited(&sandbox, "."),
            [
                "agents", "listed", "locked", "made", "main", "seen", "usual"
            ]
        );
    }
}

#[test]
fn a_replay_follows_the_agent_into_a_worktree_that_it_made() {
    let sandbox = project(&[]);
    let mut agent = Agent::new(&sandbox, "one");
    agent.is_watched = false;
    agent.play(&Step::user("Go on."));
    agent.play(&Step::bash("git worktree add -b fix trees/fix", ""));
    agent.play(&Step::bash(
        "cd trees/fix && rm db/a.sql && git commit -am x",
        "",
    ));
    assert_eq!(audited(&sandbox, "."), ["trees/fix/a"]);
    let audit = sandbox.json(&["audit", "--gate", "deny commit on main"]);
    assert_eq!(audit["findings"], serde_json::json!([]));
}
