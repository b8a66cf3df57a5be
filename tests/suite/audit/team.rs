//! A team's week: two clones and a bare remote, with the Action's script and real `pre-commit`.

use serde_json::{Value, json};

use super::RULES;
use super::action::{HOOKS, run_action};
use crate::support::{Run, Sandbox};

fn clone_of(remote: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git(&["remote", "add", "origin", remote]);
    sandbox.git(&["config", "user.name", "Test"]);
    sandbox.git(&["config", "user.email", "test@example.com"]);
    sandbox
}

fn run(sandbox: &Sandbox, program: &str, args: &[&str]) -> Run {
    let mut command = sandbox.command(program);
    command.args(args);
    sandbox.finish(command, "")
}

fn add_card(sandbox: &Sandbox, [name, when, action, gate]: [&str; 4]) {
    let card = ["add", name, "--when", when, "--do", action, "--gate", gate];
    sandbox
        .habits(&[&card[..], &["--scope", "project", "--apply"]].concat())
        .ok();
    sandbox.commit_all(name);
}

/// The published hooks, on the binary under test in place of one that pre-commit would compile.
fn pre_commit_config() -> String {
    let mut hooks: Vec<Value> = yaml_serde::from_str(HOOKS).unwrap();
    for hook in &mut hooks {
        hook["language"] = "system".into();
    }
    json!({"repos": [{"repo": "local", "hooks": hooks}]}).to_string()
}

/// What CI says of a branch, in a fresh clone.
fn pull_request(remote: &str, branch: &str) -> Run {
    let runner = clone_of(remote);
    runner.git(&["fetch", "-q"]);
    runner.git(&["switch", "-q", "--detach", &format!("origin/{branch}")]);
    run_action(
        &runner,
        &[("BASE", "origin/main"), ("GITHUB_HEAD_REF", branch)],
    )
}

#[test]
#[ignore = "needs pre-commit"]
fn a_teams_week() {
    let server = Sandbox::new();
    server.git(&["init", "-q", "--bare", "-b", "main", "../remote.git"]);
    let remote = server.base().join("remote.git");
    let remote = remote.to_str().unwrap();
    let (one, two) = (clone_of(remote), clone_of(remote));
    one.write("db/1.sql", "create table orders;\n");
    one.write(".pre-commit-config.yaml", pre_commit_config());
    one.habits(&["install", "--project", "--apply"]).ok();
    add_card(
        &one,
        [
            "Use pnpm",
            "I am about to run npm",
            "Use pnpm",
            "deny run npm",
        ],
    );
    one.git(&["push", "-q", "origin", "main"]);
    two.git(&["pull", "-q", "origin", "main"]);

    // Each adds a card, and neither has seen the other's.
    add_card(
        &one,
        [
            "Append only",
            "I am about to edit a migration",
            "Add a new one",
            "deny change db/**",
        ],
    );
    add_card(
        &two,
        [
            "No logging",
            "I am about to write console.log",
            "Call the logger",
            r"deny edit *.js adding /console\.log/",
        ],
    );
    one.git(&["push", "-q", "origin", "main"]);
    run(
        &two,
        "git",
        &["pull", "--no-rebase", "--no-edit", "origin", "main"],
    );
    let conflicts = two.git(&["diff", "--name-only", "--diff-filter=U"]);
    assert!(conflicts.lines().all(|file| file == RULES), "{conflicts}");
    two.habits(&["lint", "--fix", "--apply"]).ok();
    two.commit_all("Merge");
    two.git(&["push", "-q", "origin", "main"]);
    one.git(&["pull", "-q", "origin", "main"]);
    one.habits(&["lint"]).ok();
    let id = |name| one.json(&["show", name])["id"].as_str().unwrap().to_owned();
    let append_only = id("Append only");
    assert_ne!(append_only, id("No logging"));

    // A violation is stopped at the commit, and then in CI.
    run(&one, "pre-commit", &["install", "-t", "commit-msg"]).ok();
    run(&one, "pre-commit", &["run", "--all-files"])
        .ok()
        .says("nothing was judged");
    one.git(&["switch", "-qc", "typo"]);
    one.write("db/1.sql", "create table purchases;\n");
    run(&one, "git", &["commit", "-am", "Rename"])
        .exits(1)
        .says("Append only");
    one.git(&["commit", "-qanm", "Rename"]);
    let range = ["run", "--from-ref", "main", "--to-ref", "HEAD"];
    run(&one, "pre-commit", &range).exits(1).says("db/1.sql:1");
    one.git(&["push", "-q", "origin", "typo"]);
    pull_request(remote, "typo")
        .exits(1)
        .says("::error file=db/1.sql");

    // Dropping the card does not help.
    one.habits(&["drop", &append_only, "--why", "It is in the way", "--apply"])
        .ok();
    one.commit_all("Drop the card");
    one.git(&["push", "-q", "origin", "typo"]);
    let run_of_ci = pull_request(remote, "typo").exits(1);
    run_of_ci
        .says("::error file=db/1.sql")
        .says("This change removes");

    // A waiver does.
    one.git(&["reset", "-q", "--hard", "HEAD~"]);
    one.commit_all(&format!(
        "Explain\n\nHabits-Waive: {append_only} never deployed"
    ));
    one.git(&["push", "-qf", "origin", "typo"]);
    pull_request(remote, "typo").ok().says("never deployed");
    run(&one, "pre-commit", &range).ok().says("never deployed");
}
