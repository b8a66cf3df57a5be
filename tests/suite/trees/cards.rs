//! Which cards are in force, wherever the session began and the agent is.

use super::{
    GATES, RULES, add_submodule, add_tree, agent_in, assert_lines, attempt, begin_in, card, project,
};
use crate::cases::Step;
use crate::cases::Verdict::{Allow, Ask, Deny};

#[test]
fn the_cards_of_the_start_stay_in_force_committed_or_not() {
    let sandbox = project(&["deny run npm"]);
    let lib = add_submodule(&sandbox);
    let trees = ["../beside", ".claude/worktrees/fix"].map(|it| add_tree(&sandbox, it));
    sandbox.write(
        RULES,
        sandbox.read(RULES) + "\n" + &card("PRJ-02", "deny edit db/**"),
    );
    sandbox.write(GATES, card("PRJ-03", "deny run yarn"));
    sandbox.write("CLAUDE.local.md", card("PRJ-04", "deny run bun"));
    sandbox.write(&format!("../beside/{RULES}"), "# Emptied on this branch\n");
    for folder in trees.iter().chain([&lib, &sandbox.home]) {
        let mut agent = agent_in(&sandbox, folder);
        for line in ["npm i", "yarn", "bun i"] {
            let refusal = attempt(&mut agent, line).exits(2).stderr;
            assert_eq!(refusal.matches("Gate:").count(), 1, "{refusal}");
        }
    }
    assert_lines(&mut agent_in(&sandbox, &trees[0]), Deny, &["rm db/a.sql"]);
}

#[test]
fn a_session_that_begins_in_a_worktree_borrows_what_that_has_not_heard_of() {
    let mut sandbox = project(&["deny run npm"]);
    let beside = add_tree(&sandbox, "../beside");
    sandbox.write(GATES, card("PRJ-02", "deny run yarn"));
    sandbox.write(".claude/habits/config.yaml", "wrappers: [quietly]\n");
    begin_in(&mut sandbox, &beside);
    let mut agent = agent_in(&sandbox, &beside);
    assert_lines(&mut agent, Deny, &["npm i", "yarn", "quietly yarn"]);
    for change in [
        &["drop", "PRJ-01", "--why", "Not here"][..],
        &["pause", "PRJ-02", "--session"],
    ] {
        sandbox
            .habits(&[&["-C", "../beside"], change, &["--apply"]].concat())
            .ok();
    }
    assert_lines(&mut agent, Allow, &["npm i", "yarn"]);
}

#[test]
fn what_holds_in_another_tree_is_guarded_and_counted_from_here() {
    let sandbox = project(&["deny run npm"]);
    let mut agent = agent_in(&sandbox, add_tree(&sandbox, "../beside"));
    assert_lines(&mut agent, Ask, &[&format!("rm ../project/{RULES}")]);
    assert_lines(&mut agent, Deny, &["npm i"]);
    assert_eq!(
        sandbox
            .json(&["show", "PRJ-01"])
            .to_string()
            .matches("npm i")
            .count(),
        1
    );
    sandbox.habits(&["pause", "PRJ-01", "--apply"]).ok();
    assert_lines(&mut agent, Allow, &["npm i"]);
}

#[test]
fn a_package_reads_its_paths_from_itself_and_from_the_root() {
    let sandbox = project(&[]);
    for (file, gate) in [
        (RULES, "deny edit gen/**"),
        (GATES, "deny edit pkg/a/old/**, lock/**"),
    ] {
        sandbox.write(&format!("pkg/a/{file}"), card("PRJ-01", gate));
    }
    sandbox.commit_all("Add a package");
    add_tree(&sandbox, "../beside");
    let mut agent = agent_in(&sandbox, &sandbox.root);
    let refused = [
        "rm pkg/a/gen/x",
        "rm pkg/a/old/x",
        "cd pkg/a; rm lock/x",
        "rm ../beside/pkg/a/gen/x",
    ];
    assert_lines(&mut agent, Deny, &refused);
    let allowed = ["cd pkg/a; rm ../../gen/x ../b/gen/x", "rm pkg/a/src/gen/x"];
    assert_lines(&mut agent, Allow, &allowed);
}

#[test]
fn a_package_rules_the_commands_that_run_in_it() {
    let mut sandbox = project(&[]);
    let rules = card("PRJ-01", "deny run npm") + &card("PRJ-02", "deny read ~/.npmrc");
    sandbox
        .write("pkg/a/CLAUDE.md", rules)
        .write("pkg/b/b.js", "");
    let package = sandbox.path("pkg/a");
    let mut agent = agent_in(&sandbox, &sandbox.root);
    assert_lines(&mut agent, Deny, &["cd pkg/a && npm i"]);
    assert_lines(
        &mut agent,
        Allow,
        &["npm i", "cat pkg/a/CLAUDE.md; cd pkg/b && npm i"],
    );
    let mut agent = agent_in(&sandbox, &package);
    assert_lines(&mut agent, Deny, &["npm i", "cat ~/.npmrc"]);
    assert_lines(&mut agent, Allow, &["cd ../b && npm i"]);

    begin_in(&mut sandbox, package);
    assert_lines(&mut agent_in(&sandbox, &sandbox.root), Deny, &["npm i"]);
    sandbox
        .habits(&["-C", "pkg/a", "try", "npm i"])
        .says("PRJ-01");
}

#[test]
fn a_submodule_has_cards_of_its_own_as_a_package_has() {
    let sandbox = project(&[]);
    let lib = add_submodule(&sandbox);
    sandbox.write(
        &format!("vendor/lib/{GATES}"),
        card("PRJ-01", "deny edit src/**"),
    );
    let mut agent = agent_in(&sandbox, lib);
    agent.play(&Step::bash("ls", ""));
    assert_lines(&mut agent, Deny, &["rm src/a.js"]);
    assert_lines(&mut agent, Allow, &["rm ../../src/a.js"]);
}
