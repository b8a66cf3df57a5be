//! `Habits-Waive`: an exception that is on record.

use super::diff::{DIFF, branched};
use crate::cases::{Agent, Step};

#[test]
fn a_waiver_passes_its_own_card_and_shows_in_every_format() {
    let sandbox = branched(&["deny edit a", "deny edit b"], &[]);
    sandbox.write("a", "1").commit_all("Break");
    sandbox
        .habits(&DIFF)
        .exits(1)
        .says("Habits-Waive: PRJ-01 REASON");
    sandbox.commit_all("Explain\n\nhabits-waive: prj-01 it was never\n  deployed\n\nMore words.");
    for format in ["text", "json", "github", "sarif"] {
        let run = sandbox.habits(&[&DIFF[..], &["--strict", "--format", format]].concat());
        let run = run.ok().says("it was never deployed");
        assert!(!run.stdout.contains("error"), "{}", run.stdout);
    }
    sandbox.write("b", "1").commit_all("Break another");
    sandbox.habits(&DIFF).exits(1).says("2 findings (1 waived)");
}

#[test]
fn a_waiver_needs_a_reason_its_own_line_and_a_place_in_the_range() {
    let sandbox = branched(&["deny edit a"], &[]);
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.commit_all("Earlier\n\nHabits-Waive: PRJ-01 long ago");
    sandbox.git(&["switch", "-qC", "topic"]);
    let message =
        "Break\n\nNo Habits-Waive: PRJ-01 here.\n\nHabits-Waive: PRJ-01\nHabits-Waive: PRJ-1 typo";
    sandbox.write("a", "1").commit_all(message);
    let run = sandbox.habits(&DIFF).exits(1);
    run.says("it gives no reason").says("no card with that id");
}

#[test]
fn the_message_of_the_next_commit_can_waive() {
    let sandbox = branched(&["deny edit a"], &[]);
    sandbox.write("a", "1").git(&["add", "a"]);
    sandbox.write(".git/MESSAGE", "Fix\r\n\r\nHabits-Waive: PRJ-01 agreed\r\n");
    let run = sandbox.habits(&["audit", "--staged", "--message-file", ".git/MESSAGE"]);
    run.ok().says("Waived: agreed");
}

#[test]
fn the_user_is_asked_before_the_agent_waives() {
    let sandbox = branched(
        &["deny edit a"],
        &[("note", "Fix\n\nHabits-Waive: PRJ-01 why\n")],
    );
    let mut agent = Agent::new(&sandbox, "one");
    agent.start("startup");
    for (line, is_asked) in [
        ("git commit -m Fix -m 'Habits-Waive: PRJ-01 why'", true),
        (
            "git commit --amend --no-edit --trailer 'habits-waive=PRJ-01 why'",
            true,
        ),
        (
            "git commit -F - <<'END'\nFix\n\nHabits-Waive: PRJ-01 why\nEND",
            true,
        ),
        ("git commit -F note", true),
        ("git merge main -m 'Habits-Waive: PRJ-01 why'", true),
        (
            "gh pr merge --squash --body 'Habits-Waive: PRJ-01 why'",
            true,
        ),
        ("git log --grep 'Habits-Waive:'", false),
        ("git commit -m 'Document Habits-Waive: lines'", false),
    ] {
        let answer = agent.attempt(&Step::bash(line, "")).ok();
        assert_eq!(answer.stdout.contains("\"ask\""), is_asked, "{line}");
    }
}
