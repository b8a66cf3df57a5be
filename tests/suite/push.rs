//! The `push` action and the `by` condition.

use serde_json::json;

use crate::cases::{Agent, Verdict};
use crate::client::rig::card;
use crate::support::Sandbox;

fn is_blocked(sandbox: &Sandbox, gate: &str, line: &str) -> bool {
    sandbox.json(&["try", "--gate", gate, line])["blocked"] == true
}

fn on_branch(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a", "").commit_all("Start");
    sandbox.git(&["checkout", "-qB", name]);
    sandbox
}

#[test]
fn a_push_is_judged_by_where_it_goes() {
    for (branch, blocked, allowed) in [
        (
            "main",
            "git push; git push -f origin; git push -u origin HEAD; git -C . push origin @; git push --follow-tags",
            "git push --tags; git push origin tag main; git push origin v1.2.0; git push -n; git push origin main:topic; \
             git push origin topic; git switch -c fix && git push; git push origin $where; git stash push",
        ),
        (
            "topic",
            "git push origin main; git push origin +main; git push origin HEAD:refs/heads/main; git push origin :main; \
             git push origin --delete main; git push --all; git push --mirror; git push origin topic 'main'; \
             git push origin 'refs/heads/*:refs/heads/*'; git checkout main && git push; git push -o ci.skip origin main",
            "git push; git push origin HEAD; git push origin main-fix; git push origin fix/main; git push main; \
             git push --dry-run origin main; git push origin refs/tags/main; echo git push origin main",
        ),
    ] {
        let sandbox = on_branch(branch);
        for (lines, wanted) in [(blocked, true), (allowed, false)] {
            for line in lines.split("; ") {
                assert_eq!(
                    is_blocked(&sandbox, "deny push main", line),
                    wanted,
                    "on {branch}: {line}"
                );
            }
        }
    }
}

#[test]
fn a_push_follows_the_upstream_as_git_would() {
    let sandbox = on_branch("topic");
    sandbox.git(&["config", "branch.topic.merge", "refs/heads/main"]);
    for (default, wanted) in [
        ("simple", [true, false]),
        ("upstream", [true, true]),
        ("current", [false, false]),
    ] {
        sandbox.git(&["config", "push.default", default]);
        let got = ["git push", "git push origin topic"]
            .map(|line| is_blocked(&sandbox, "deny push main", line));
        assert_eq!(got, wanted, "{default}");
    }
}

#[test]
fn a_push_takes_globs_exceptions_and_flags() {
    let sandbox = on_branch("agent/one");
    assert!(is_blocked(
        &sandbox,
        "deny push except agent/*",
        "git push origin dev"
    ));
    assert!(!is_blocked(
        &sandbox,
        "deny push except agent/*",
        "git push"
    ));
    assert!(is_blocked(
        &sandbox,
        "deny push release/* with --force",
        "git push -f origin release/2/fix"
    ));
    assert!(!is_blocked(
        &sandbox,
        "deny push release/* with --force",
        "git push origin release/2"
    ));
}

#[test]
fn by_tells_the_main_agent_from_each_kind_of_subagent() {
    for (gate, wanted) in [
        ("deny run ls by main", [true, false, false]),
        ("deny run ls by reviewer", [false, true, false]),
        ("deny run ls by *", [false, true, true]),
        ("deny run ls without -l by main", [true, false, false]),
        ("deny run ls without -l by `reviewer`", [false, true, false]),
        ("deny run ls matching /s/ by Explore", [false, false, true]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(".claude/rules/habits.md", card(gate));
        let got = [None, Some("kit:Reviewer"), Some("Explore")].map(|kind| {
            let call = json!({"tool_name": "Bash", "tool_input": {"command": "ls"},
                "agent_id": kind.map(|_| "a1"), "agent_type": kind});
            Verdict::of(&Agent::new(&sandbox, "one").fire("PreToolUse", call)) == Verdict::Deny
        });
        assert_eq!(got, wanted, "{gate}");
    }
}

#[test]
fn by_and_push_among_operands_mean_what_they_did_in_release_0_1() {
    let sandbox = Sandbox::new();
    for (gate, blocked, allowed) in [
        ("deny run tally by", "tally by", "tally"),
        ("deny run by", "by", "tally"),
        ("deny run by name", "by name", "tally"),
        ("deny run tally by name", "tally by name", "tally by age"),
        ("deny run tally by name, uniq", "uniq", "tally"),
        ("deny run uniq, by name", "by name", "by age"),
        ("deny run tally by with -r", "tally by -r", "tally by"),
        (
            "deny run tally by name with -r",
            "tally by name -r",
            "tally -r",
        ),
        (
            "deny run tally except tally by name",
            "tally",
            "tally by name",
        ),
        (
            "deny run ship until ran tally by day",
            "ship",
            "tally by day && ship",
        ),
        (
            "deny edit sorted by day/**",
            "touch 'sorted by day/a'",
            "touch sorted",
        ),
        ("deny run push", "push", "git push"),
        (
            "deny run git push with push",
            "git push origin push",
            "git push",
        ),
    ] {
        assert!(is_blocked(&sandbox, gate, blocked), "{gate}");
        assert!(!is_blocked(&sandbox, gate, allowed), "{gate}");
    }
}
