//! A path is judged within the working tree that holds it.

use super::{
    RULES, add_submodule, add_tree, agent_in, assert_lines, begin_in, card, git, project, write,
};
use crate::cases::Verdict::{Allow, Deny};

#[test]
fn a_path_gate_holds_in_every_worktree_and_from_every_worktree() {
    let sandbox = project(&["deny edit db/**"]);
    let mut trees = ["../beside", "trees/inside"]
        .map(|it| add_tree(&sandbox, it))
        .to_vec();
    trees.push(sandbox.root.clone());
    for from in &trees {
        let mut agent = agent_in(&sandbox, from);
        for tree in &trees {
            agent.attempt(&write(tree.join("db/a.sql"))).exits(2);
            agent.attempt(&write(tree.join("src/db/a.sql"))).ok();
        }
    }
    let mut agent = agent_in(&sandbox, &sandbox.root);
    let refused = [
        "cd ../beside && rm -r db",
        "git -C trees/inside rm db/a.sql",
        "git worktree add ../new && echo x > ../new/db/a.sql",
    ];
    assert_lines(&mut agent, Deny, &refused);
    assert_lines(
        &mut agent,
        Allow,
        &["rm -rf ../beside", "echo x > ../other/db/a.sql"],
    );
}

#[test]
fn a_path_card_and_a_folder_and_a_script_are_the_same_in_a_worktree() {
    let sandbox = project(&["deny run make in .", "deny run scripts/ship.sh"]);
    let scoped = format!(
        "---\npaths: [/db/**]\n---\n\n{}",
        card("PTH-db-01", "deny edit *.sql")
    );
    sandbox
        .write(".claude/rules/db.md", scoped)
        .commit_all("More");
    add_tree(&sandbox, "../beside");
    let mut agent = agent_in(&sandbox, &sandbox.root);
    let refused = [
        "rm ../beside/db/a.sql",
        "cd ../beside; make",
        "../beside/scripts/ship.sh",
    ];
    assert_lines(&mut agent, Deny, &refused);
    assert_lines(
        &mut agent,
        Allow,
        &["rm ../beside/b.sql", "cd ../beside/src; make"],
    );
}

#[test]
fn the_worktrees_of_a_bare_repository_are_one_project() {
    let mut sandbox = project(&["deny edit db/**"]);
    git(&sandbox, "clone -q --bare . ../all/.bare");
    sandbox.write("../all/.git", "gitdir: ./.bare\n");
    git(&sandbox, "-C ../all worktree add -q one");
    git(&sandbox, "-C ../all worktree add -q two");
    let all = sandbox.base().join("all");
    for start in [all.join("one"), all.clone()] {
        begin_in(&mut sandbox, &start);
        let mut agent = agent_in(&sandbox, &start);
        agent.attempt(&write(all.join("two/db/a.sql"))).exits(2);
        agent.attempt(&write(all.join("two/src/a.js"))).ok();
    }
}

#[test]
fn the_branch_is_that_of_the_tree_in_which_a_command_runs() {
    let sandbox = project(&["deny commit on main"]);
    add_submodule(&sandbox);
    add_tree(&sandbox, "trees/inside");
    let mut agent = agent_in(&sandbox, &sandbox.root);
    let allowed = [
        "git -C trees/inside commit -m x",
        "cd vendor/lib && git commit -m x",
        "git worktree add -b fix trees/new && cd trees/new && git commit -m x",
    ];
    assert_lines(&mut agent, Allow, &allowed);
    let refused = [
        "git worktree add -b fix trees/new && git commit -m x",
        "git -C trees/inside switch -c other && git commit -m x",
        "git -C vendor/lib switch -c other && git commit -m x",
    ];
    assert_lines(&mut agent, Deny, &refused);
}

#[test]
fn uncommitted_work_is_that_of_the_repository_that_holds_it() {
    let sandbox = project(&["deny destructive"]);
    add_submodule(&sandbox);
    let beside = add_tree(&sandbox, "../beside");
    sandbox
        .write("../beside/src/a.js", "changed\n")
        .write("../beside/out/a", "");
    sandbox
        .write("vendor/lib/src/a.js", "changed\n")
        .write("db/a.sql", "changed\n");
    let mut agent = agent_in(&sandbox, &sandbox.root);
    let refused = [
        "rm src/a.js ../beside/src/a.js",
        "rm -rf ../beside",
        "rm -r vendor/lib/src",
    ];
    assert_lines(&mut agent, Deny, &refused);
    assert_lines(
        &mut agent,
        Allow,
        &["rm -rf ../beside/out ../beside/db", "rm src/a.js"],
    );
    assert_lines(
        &mut agent_in(&sandbox, beside),
        Deny,
        &["rm -rf ../project/.git"],
    );
    git(&sandbox, "-C vendor/lib checkout -q .");
    assert_lines(&mut agent, Allow, &["cd vendor/lib && git reset --hard"]);
}

#[test]
fn a_submodule_or_a_nested_repository_is_a_part_of_the_project() {
    let sandbox = project(&["deny edit vendor/**/*.c, src/**"]);
    let lib = add_submodule(&sandbox);
    git(&sandbox, "init -q vendor/nested");
    for folder in [lib, sandbox.path("vendor/nested")] {
        let mut agent = agent_in(&sandbox, folder);
        assert_lines(&mut agent, Deny, &["echo x > a.c", "rm ../../src/a.js"]);
        assert_lines(&mut agent, Allow, &["echo x > src/a.js"]);
    }
}

#[test]
fn a_session_that_begins_in_a_submodule_keeps_to_the_cards_around_it() {
    let mut sandbox = project(&["deny edit vendor/lib/src/**"]);
    let lib = add_submodule(&sandbox);
    sandbox.write(super::GATES, card("PRJ-02", "deny run npm"));
    begin_in(&mut sandbox, &lib);
    let mut agent = agent_in(&sandbox, lib);
    assert_lines(&mut agent, Deny, &["rm src/a.js", "npm i"]);
    assert_lines(&mut agent, Allow, &["touch README"]);
}

#[test]
fn a_folder_of_repositories_is_entered_with_its_cards() {
    let mut sandbox = project(&["deny edit db/**"]);
    git(&sandbox, "clone -q . ../work/app");
    sandbox.write(
        &format!("../work/{RULES}"),
        card("PRJ-09", "deny edit app/src/**"),
    );
    let [work, app] = ["work", "work/app"].map(|it| sandbox.base().join(it));
    begin_in(&mut sandbox, &work);
    for folder in [&work, &app] {
        let mut agent = agent_in(&sandbox, folder);
        agent
            .attempt(&write(app.join("db/a.sql")))
            .exits(2)
            .says("PRJ-01");
        agent
            .attempt(&write(app.join("src/a.js")))
            .exits(2)
            .says("PRJ-09");
    }
}

#[test]
#[cfg(unix)]
fn a_project_behind_a_symlink_is_the_same_project() {
    let mut sandbox = project(&["deny edit db/**", "deny run make in src"]);
    let (link, real) = (sandbox.base().join("link"), sandbox.root.clone());
    std::os::unix::fs::symlink(&real, &link).unwrap();
    for (start, cwd) in [(&link, &link), (&link, &real), (&real, &link)] {
        begin_in(&mut sandbox, start);
        let mut agent = agent_in(&sandbox, cwd);
        for name in [&link, &real] {
            agent
                .attempt(&write(name.join("db/a.sql")))
                .exits(2)
                .says("`db/a.sql`");
        }
        assert_lines(&mut agent, Deny, &["cd src; make", "cd ../link/src; make"]);
    }
}
