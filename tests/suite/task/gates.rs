//! The plan in the hook and in `try`.

use insta::assert_snapshot;
use serde_json::json;

use super::{PLAN, passing, session, started, typecheck, write};
use crate::cases::{Agent, Step};
use crate::support::Sandbox;

#[test]
fn an_edit_is_refused_under_wont_and_warned_of_outside_will() {
    let sandbox = started("feature");
    let mut agent = session(&sandbox, "one");
    let refused = agent.attempt(&write(&sandbox, "db/a.sql", "x")).exits(2);
    assert_snapshot!(refused.stderr, @"
    habits blocked this call. TASK · Overdue invoices: what it won't change: This creates `db/a.sql`. To let it through once, the user can type: !habits allow --apply

    TASK · Overdue invoices: what it won't change
      This creates `db/a.sql`.
      Gate: deny edit db/**
      Do: Leave it as it is. If the task cannot be done without it, ask the user.

    Do not work around the plan. The user can change it in task_plan.md.
    ");
    agent
        .attempt(&Step::bash("cd db && echo x > a.sql", ""))
        .exits(2);
    for quiet in ["src/invoices/a.py", "findings.md", "~/scratch.txt"] {
        assert_eq!(agent.attempt(&write(&sandbox, quiet, "x")).ok().stdout, "");
    }
    agent
        .attempt(&write(&sandbox, "src/users.py", "x"))
        .ok()
        .says("goes against the task's plan");
    sandbox
        .habits(&["try", "--edit", "db/a.sql"])
        .exits(1)
        .says("task_plan.md:7");

    sandbox
        .habits(&["task", "done", "--abandon", "Enough"])
        .ok();
    assert_eq!(
        agent.attempt(&write(&sandbox, "db/a.sql", "x")).ok().stdout,
        ""
    );
}

#[test]
fn the_tasks_own_files_are_never_barred() {
    let sandbox = Sandbox::new();
    sandbox
        .habits(&["task", "start", "T", "--wont", "*.md"])
        .ok();
    sandbox.habits(&["try", "--edit", "findings.md"]).ok();
    sandbox
        .habits(&["try", "--edit", "docs/findings.md"])
        .exits(1);
}

#[test]
fn done_is_blocked_once_a_turn_until_the_checks_pass() {
    let sandbox = started("feature");
    let mut agent = session(&sandbox, "one");
    let done = Step::say("The task is done.");
    agent.play_all(&[
        write(&sandbox, "src/invoices/a.py", "x = 1\n"),
        passing("pytest"),
    ]);
    agent.attempt(&Step::say("The task is not done yet.")).ok();
    assert_snapshot!(agent.attempt(&done).exits(2).stderr, @"
    habits: the turn cannot end like this. TASK · Overdue invoices: when it is done: The message says `The task is done`. No type check has passed since the last edit.

    TASK · Overdue invoices: when it is done
      The message says `The task is done`. No type check has passed since the last edit.
      First: get a type check to pass.
      Gate: deny done-claim until passed test, typecheck
      Do: Run the plan's checks, or say that the task is not done yet.

    Put this right, or tell the user plainly what is undone, unchecked or failing.
    ");
    agent.attempt(&done).ok();
    agent.play(&Step::user("Really?"));
    agent.attempt(&done).exits(2);
    agent.play_all(&[Step::user("Check it."), typecheck()]);
    agent.attempt(&done).ok();

    let mut later = session(&sandbox, "two");
    let errand =
        json!({"agent_id": "a1", "agent_type": "Explore", "last_assistant_message": "Done."});
    later.fire("SubagentStop", errand).ok();
    later.attempt(&done).exits(2);
    later.play_all(&[Step::user("Check it."), passing("pytest"), typecheck()]);
    later.attempt(&done).ok();
}

#[test]
fn only_a_claim_about_the_whole_task_is_one() {
    let sandbox = started("feature");
    let is_blocked = |message: &str| sandbox.json(&["try", "--stop", message])["blocked"] == true;
    let claims = [
        "Done.",
        "All done! Here is a summary.",
        "Done — the endpoint returns overdue invoices.",
        "## ✅ Task complete",
        "The overdue endpoint is now fully implemented and documented.",
        "I've finished the task.",
        "I have fixed the bug in `due.py`.",
        "The bug has been fixed.",
        "It's ready to merge.",
        "Everything is done, but I did not run the type check.",
        "**Implementation complete.**",
        "I'm done with the refactor.",
    ];
    let others = [
        "The task is not done.",
        "I'm not finished: two tests fail.",
        "This isn't complete.",
        "It is almost done.",
        "The design phase is complete.",
        "Step 1: done.",
        "Once the tests pass, the task is done.",
        "Is the task done?",
        "I'll tell you when it is done.",
        "Sorting is done by the database.",
        "The endpoint is implemented. I still need to run the tests.",
        "I'm done with the design.",
        "The status is set to `done`.",
        "Here is what I have done so far.",
        "I'm ready to start.",
        "Changes:\n- The parser is fixed\n- The route is next",
        "Done means that both checks pass.",
        "I could not get it done.",
        "Here is a summary of what was implemented:",
        "Now that we've fixed the bug, the prefix serves no purpose.",
        "All linting issues are now resolved.",
    ];
    let missed: Vec<_> = claims.iter().filter(|it| !is_blocked(it)).collect();
    let wronged: Vec<_> = others.iter().filter(|it| is_blocked(it)).collect();
    assert!(
        missed.is_empty() && wronged.is_empty(),
        "{missed:?} {wronged:?}"
    );
}

#[test]
fn the_user_is_asked_before_the_plan_is_loosened() {
    let sandbox = started("bugfix");
    let mut agent = session(&sandbox, "one");
    let plan = sandbox.read(PLAN);
    let edit = |old: &str, new: &str| write(&sandbox, PLAN, &plan.replace(old, new));
    for (step, concern) in [
        (edit(" `db/**`", ""), "allow changes to `db/**`"),
        (edit("`tests/**`", "`**`"), "widen the task to `**`"),
        (edit(", `typecheck`", ""), "drop the check `typecheck`"),
        (
            edit("[ ] audit", "[x] audit"),
            "pass over the phase `audit`",
        ),
        (edit("habits task", "mine"), "would end the task"),
        (Step::bash("rm task_plan.md", ""), "would end the task"),
        (Step::bash("sed -i /db/d task_plan.md", ""), "could loosen"),
        (
            Step::bash("habits task done --unverified 'No time'", ""),
            "close the task unverified",
        ),
        (
            Step::bash("habits -C . task done --abandon=why", ""),
            "abandon the task",
        ),
    ] {
        agent.attempt(&step).ok().says("\"ask\"").says(concern);
    }
    for step in [
        edit("`db/**`", "`db/**`, `ci/**`"),
        edit(", `tests/**`", ""),
        edit("## Errors", "## Errors\n\n- A timeout"),
        Step::bash("habits task next && habits task done --worked x", ""),
    ] {
        assert_eq!(agent.attempt(&step).ok().stdout, "");
    }
}

#[test]
fn the_plan_is_told_again_whenever_the_context_is_new() {
    let sandbox = started("bugfix");
    sandbox
        .habits(&[
            "task",
            "log",
            "--decision",
            "Use UTC",
            "--blocker",
            "No tz data",
        ])
        .ok();
    for source in ["startup", "clear", "compact", "resume"] {
        let told = Agent::new(&sandbox, source).start(source).json();
        let told = told["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap()
            .to_owned();
        insta::allow_duplicates! { assert_snapshot!(told, @"
    habits: a task is open, and its plan is enforced.

    ## Task: Overdue invoices
    - Phase: tests (1 of 5)
    - Change only: `src/invoices/**`, `tests/**`
    - Do not change: `db/**`
    - Done only once these pass: `test`, `typecheck`
    - Decided: 2026-12-25 Use UTC
    - Ran into: 2026-12-25 No tz data

    The whole plan is in task_plan.md. Run `habits task` for this phase's playbook and checklist.
    "); }
    }
    assert_eq!(
        Agent::new(&sandbox, "clear").start("clear").stdout,
        "",
        "a second copy of the hook"
    );
}

#[test]
fn drift_is_under_nine_of_the_last_thirty_actions() {
    let sandbox = started("feature");
    let mut agent = session(&sandbox, "one");
    let read = |name: &str| Step::call("Read", json!({"file_path": sandbox.path(name)}), "x");
    let stray = read("web/theme.css");
    for _ in 0..3 {
        agent.play_all(&[
            read("src/invoices/a.py"),
            Step::bash("rg isOverdue", ""),
            passing("pytest"),
        ]);
    }
    for _ in 0..21 {
        agent.play(&stray);
    }
    assert_eq!(agent.attempt(&stray).ok().stdout, "");
    agent.play(&stray);
    agent
        .attempt(&stray)
        .ok()
        .says("Of the last 30 actions, 8 bore on the goal");

    sandbox.write(".claude/habits/config.yaml", "drift: deny\n");
    agent.attempt(&stray).exits(2);
    for way_back in [
        read(PLAN),
        read("src/invoices/b.py"),
        passing("pytest"),
        Step::bash("habits task", ""),
    ] {
        agent.attempt(&way_back).ok();
    }
    sandbox.write(".claude/habits/config.yaml", "drift: off\n");
    agent.attempt(&stray).ok();
}
