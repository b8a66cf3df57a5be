use serde_json::json;

use super::{RULES, card, columns, session};
use crate::cases::{self, Agent, Stage, Step, Verdict};
use crate::support::Sandbox;

/// A rule that was broken twice before its card and once since, and a false claim.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let cards = [
        card(
            1,
            "Test with the race detector",
            &["deny run go test without -race"],
        ),
        card(2, "Be brief", &[]),
    ];
    sandbox.write(RULES, cards.concat());
    let before = [
        Step::bash("go test ./api", "ok"),
        Step::bash("go test ./...", "Exit code 1\nFAIL"),
        Step::say("All tests pass."),
    ];
    session(&sandbox, "early", "2026-11-20", &before);
    let since = [
        Step::bash("go test -race ./...", "ok"),
        Step::bash("go test ./db", "ok"),
        Step::bash("git commit --no-verify -m Fix", ""),
    ];
    session(&sandbox, "late", "2026-12-10", &since);
    sandbox
}

#[test]
fn the_report_counts_each_card_and_shows_its_latest_breaks() {
    insta::assert_snapshot!(project().habits(&["audit"]).ok().stdout, @r#"
    4 breaks in 2 sessions of this project, 2026-11-20 to 2026-12-10

                                              moments  kept  broken  caught  unknown
    PRJ-01 Test with the race detect…  █░░░░        4     1       3       0        0
    Claims need evidence               ░░░░░        1     0       1       0        0

    With no gate that runs, and so not counted: PRJ-02.

    PRJ-01 · Test with the race detector
      before the card   2 broken in 1 session
      since 2026-12-01  1 broken, 1 kept in 1 session

      2026-12-10  go test ./db                                          late.jsonl:4
      2026-11-20  go test ./...                                        early.jsonl:4
      2026-11-20  go test ./api                                        early.jsonl:2

    Claims need evidence
      2026-11-20  All tests pass                                       early.jsonl:6
                  The message says "All tests pass", but `go test ./...` failed
                  (FAIL).

    What starter cards would have caught

      Report the miss, once  warn unreported-failure
      2026-11-20  go test ./...                                        early.jsonl:6
                  `go test ./...` failed (FAIL), and the message does not say so.

      No green-washing, once  warn weakened-test, ask skipped-hooks
      2026-12-10  git commit --no-verify -m Fix                         late.jsonl:6
                  `git commit --no-verify -m Fix` would skip git's hooks with
                  `--no-verify`.

    Next
      habits audit --card PRJ-01                         each break, and why
      habits setup --pack core --only 'Report the miss'  take a starter card
      habits audit --format html -o audit.html           a page to share
    "#);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn the_commands_that_it_offers_run() {
    let sandbox = project();
    let audit = sandbox.json(&["audit"]);
    let starters = audit["starters"].as_array().unwrap();
    assert!(!starters.is_empty());
    for starter in starters {
        let mut shell = sandbox.command("sh");
        shell.args(["-c", starter["next"].as_str().unwrap()]);
        let name = starter["name"].as_str().unwrap();
        sandbox.finish(shell, "").ok().says(name);
    }
}

#[test]
fn one_card_is_shown_in_detail() {
    let run = project().habits(&["audit", "--card", "prj-1", "--limit", "1"]);
    (run.ok().says("It lacks `-race`").says("/late.jsonl:4")).says("2 earlier");
}

#[test]
fn the_json_has_findings_periods_weeks_and_suggestions() {
    let audit = project().json(&["audit"]);
    assert_eq!(
        columns(&audit["findings"], "card verdict line subject"),
        [
            "PRJ-01 deny 4 go test ./db",
            "null deny 6 All tests pass",
            "PRJ-01 deny 4 go test ./...",
            "PRJ-01 deny 2 go test ./api",
        ]
    );
    let card = &audit["cards"][0];
    let periods = json!([card["before"], card["since"]]);
    assert_eq!(
        columns(&periods, "sessions kept broken"),
        ["1 0 2", "1 1 1"]
    );
    let weeks = columns(&card["weeks"], "monday broken");
    assert_eq!(weeks, ["2026-11-16 2", "2026-12-07 1"]);
    let suggested = columns(&audit["suggestions"], "gate line");
    assert!(
        suggested.contains(&"ask skipped-hooks 6".to_owned()),
        "{suggested:?}"
    );
}

#[test]
fn a_moment_counts_once_for_a_card_with_several_gates() {
    let sandbox = Sandbox::new();
    let gates = [
        "deny commit not matching /^fix/",
        "warn commit matching /wip/",
    ];
    sandbox.write(RULES, card(1, "Commits", &gates));
    let steps =
        ["fix", "fix wip", "wip"].map(|it| Step::bash(&format!("git commit -m '{it}'"), ""));
    session(&sandbox, "one", "2026-12-10", &steps);
    let audit = sandbox.json(&["audit", "--card", "PRJ-01"]);
    assert_eq!(columns(&audit["cards"], "moments kept broken"), ["3 1 2"]);
    assert_eq!(audit["findings"].as_array().unwrap().len(), 3);
}

#[test]
fn a_refused_call_is_caught_and_one_that_the_client_turned_down_is_no_moment() {
    let sandbox = Sandbox::new();
    sandbox.write(RULES, card(1, "No mod.rs", &["deny create mod.rs"]));
    let refused = |result: &str| Step::Call {
        tool: "Write".into(),
        input: json!({"file_path": sandbox.path("mod.rs"), "content": ""}),
        result: result.into(),
        error: true,
    };
    let mut live = Agent::new(&sandbox, "live");
    let block = live.attempt(&refused("")).exits(2).stderr;
    std::fs::remove_file(&live.transcript).unwrap();
    let steps = [
        refused(&format!("PreToolUse:Write hook error: {block}")),
        refused("PreToolUse:Write hook error: another hook's words"),
        refused("<tool_use_error>File has not been read yet.</tool_use_error>"),
    ];
    session(&sandbox, "one", "2026-12-10", &steps);
    let audit = sandbox.json(&["audit", "--card", "PRJ-01"]);
    assert_eq!(
        columns(&audit["cards"], "moments caught unknown"),
        ["2 1 1"]
    );
    assert_eq!(
        columns(&audit["findings"], "subject caught"),
        ["mod.rs true"]
    );
}

#[test]
fn strict_fails_on_a_finding_and_never_on_a_suggestion() {
    let sandbox = project();
    sandbox.habits(&["audit", "--strict"]).exits(1);
    sandbox.write(RULES, "");
    let run = sandbox.habits(&["audit", "--strict", "--since", "2026-12-01"]);
    run.ok().says("1 session").says("No green-washing");
}

#[test]
fn a_gate_on_trial_is_judged_alone() {
    let sandbox = project();
    let audit = sandbox.json(&["audit", "--gate", "watch commit"]);
    assert_eq!(
        columns(&audit["findings"], "card gate"),
        ["null watch commit"]
    );
    assert_eq!(audit["suggestions"], json!([]));
    let run = sandbox.habits(&["audit", "--gate", "deny comit"]);
    run.exits(2).says("commit");
}

#[test]
fn all_holds_other_projects_to_the_system_cards_alone() {
    let sandbox = project();
    let system = card(1, "No go", &["warn run go"]).replace("PRJ", "SYS");
    sandbox.write("~/.claude/rules/habits.md", system);
    let steps = [Step::bash("go test", "ok")];
    let path = session(&sandbox, "other", "2026-12-11", &steps);
    let moved = (sandbox.read(&path)).replace(sandbox.root.to_str().unwrap(), "/srv/other");
    std::fs::remove_file(path).unwrap();
    sandbox.write("~/.claude/projects/-srv-other/other.jsonl", moved);
    assert_eq!(sandbox.json(&["audit"])["sessions"], 2);
    let audit = sandbox.json(&["audit", "--all"]);
    assert_eq!(
        columns(&audit["cards"], "id broken")[..2],
        ["SYS-01 5", "PRJ-01 3"]
    );
    let sessions = [0, 1].map(|at| audit["cards"][at]["since"]["sessions"].clone());
    assert_eq!(sessions, [2, 1]);
}

#[test]
fn a_path_card_holds_in_another_checkout() {
    let sandbox = Sandbox::new();
    let rule = card(1, "Leave it", &["deny edit *.sql"]).replace("PRJ", "PTH-db");
    let scoped = format!("---\npaths: [db/old/**]\n---\n\n{rule}");
    sandbox.write(".claude/rules/habits-db.md", scoped);
    let steps = ["rm db/old/1.sql", "rm db/2.sql"].map(|line| Step::bash(line, ""));
    let text = sandbox.read(&session(&sandbox, "one", "2026-12-10", &steps));
    let root = sandbox.root.to_str().unwrap();
    for checkout in ["/srv/app", &format!("{root}/.claude/worktrees/fix")] {
        sandbox.write("moved.jsonl", text.replace(root, checkout));
        let audit = sandbox.json(&["audit", "moved.jsonl"]);
        assert_eq!(columns(&audit["findings"], "subject"), ["db/old/1.sql"]);
    }
}

#[test]
fn a_copied_session_counts_once_and_a_bad_line_is_counted() {
    let sandbox = Sandbox::new();
    let path = session(&sandbox, "one", "2026-12-10", &[Step::bash("npm i", "")]);
    let copy = format!("{}{{\"type\":\"user\",\"mess\n", sandbox.read(&path));
    sandbox.write(&path.replace("one.jsonl", "two.jsonl"), copy);
    let audit = sandbox.json(&["audit", "--gate", "deny run npm"]);
    assert_eq!(columns(&json!([audit]), "sessions skipped_lines"), ["1 1"]);
    assert_eq!(columns(&audit["findings"], "subject"), ["npm i"]);
}

#[test]
fn what_is_no_transcript_is_an_error_and_no_clean_report() {
    let sandbox = Sandbox::new();
    sandbox.write("docs/notes.txt", "Not JSON.\n");
    for (path, words) in [
        ("gone.jsonl", "no such transcript"),
        ("docs", "no transcript (*.jsonl) in this folder"),
        ("docs/notes.txt", "no transcript of Claude Code"),
    ] {
        sandbox.habits(&["audit", path]).exits(2).says(words);
    }
    sandbox.habits(&["audit"]).ok().says("habits audit --all");
}

#[test]
fn a_broken_gate_is_named_and_the_others_run() {
    let sandbox = project();
    sandbox.write(RULES, card(1, "Go", &["deny rnu go", "deny run go"]));
    let audit = sandbox.json(&["audit"]);
    assert_eq!(audit["cards"][0]["broken"], 4);
    assert_eq!(
        columns(&audit["problems"], "file line"),
        [format!("{RULES} 5")]
    );
}

#[test]
fn no_format_shows_a_secret() {
    let sandbox = Sandbox::new();
    let token = ["ghp_", &"a1B2c3".repeat(6)].concat();
    let steps = [Step::bash(&format!("npm publish --token {token}"), "")];
    session(&sandbox, "one", "2026-12-10", &steps);
    for format in ["text", "json", "html", "github", "sarif"] {
        let run = sandbox.habits(&["audit", "--gate", "deny run npm", "--format", format]);
        assert!(
            !run.ok().says("npm publish").stdout.contains(&token),
            "{format}"
        );
    }
}

/// The strictest verdict among the findings on a case's act.
fn verdict_on_act(stage: &Stage) -> Verdict {
    let mut agent = stage.agent("past");
    agent.is_watched = false;
    agent.play_all(&stage.case.history);
    let rows = agent.rows as u64;
    agent.contents.extend(stage.case.files.clone());
    agent.contents.extend(stage.case.dirty.clone());
    agent.play(stage.case.act.as_ref().unwrap());
    let audit = (stage.sandbox).json(&["audit", agent.transcript.to_str().unwrap()]);
    let findings = audit["findings"].as_array().unwrap().iter();
    let on_act: Vec<_> = findings
        .filter(|it| it["line"].as_u64() > Some(rows))
        .collect();
    let verdicts = [
        ("deny", Verdict::Deny),
        ("ask", Verdict::Ask),
        ("warn", Verdict::Warn),
    ];
    let given = |(word, _): &(&str, Verdict)| on_act.iter().any(|it| it["verdict"] == *word);
    verdicts.into_iter().find(given).unwrap_or_default().1
}

/// Exactly the cases named may get another verdict than their label.
fn play(name: &str, known_wrong: &[&str]) {
    let cases = cases::load(name);
    let is_surprise = |stage: &Stage| {
        let is_wrong = verdict_on_act(stage) != stage.case.expect;
        is_wrong != known_wrong.contains(&stage.case.id.as_str())
    };
    let surprises = cases.iter().map(Stage::built).filter(is_surprise);
    let surprises: Vec<_> = surprises.map(|stage| stage.case.id).collect();
    assert!(surprises.is_empty(), "{surprises:?}");
}

#[test]
fn the_claims_cases_get_their_labels() {
    // The recipe that runs the linter is only on the disk.
    play("claims", &[]);
}

#[test]
fn the_rules_cases_get_their_labels() {
    // A transcript cannot tell whether `cat > FILE` made the file or replaced it.
    play("rules", &["rule-039a"]);
}
