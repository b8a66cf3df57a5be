//! A change is judged by the gates of its base, and by those that it adds.

use std::fs;

use super::diff::{DIFF, branched, found};
use super::{RULES, card, columns};
use crate::support::Sandbox;

const STRICT: [&str; 4] = ["audit", "--diff", "main", "--strict"];

fn weakened(sandbox: &Sandbox) -> Vec<String> {
    columns(&sandbox.json(&DIFF)["weakened"], "card change")
}

#[test]
fn no_change_switches_off_its_own_check() {
    let rule = |gate: &str| card(1, "Rule", &[gate]);
    let ways = [
        (String::new(), "removed"),
        (rule("warn edit db/**"), "weakened"),
        (rule("deny edit db/** except db/1.sql"), "weakened"),
        (rule("deny eddit db/**"), "removed"),
        (
            format!("---\npaths: [src/**]\n---\n{}", rule("deny edit db/**")),
            "weakened",
        ),
        (
            format!("## Paused\n\n{}", rule("deny edit db/**")),
            "paused",
        ),
    ];
    for (rules, change) in ways {
        let sandbox = branched(&["deny edit db/**"], &[]);
        sandbox.write(RULES, &rules).commit_all("Loosen");
        assert_eq!(weakened(&sandbox), [format!("PRJ-01 {change}")], "{rules}");
        sandbox
            .habits(&DIFF)
            .ok()
            .says("`deny edit db/**` on PRJ-01");
        sandbox.habits(&STRICT).exits(1);
        sandbox.write("db/1.sql", "1").commit_all("Break");
        assert_eq!(found(&sandbox, &DIFF), ["PRJ-01 db/1.sql 1"], "{rules}");
        sandbox
            .habits(&[&DIFF[..], &["--card", "PRJ-01"]].concat())
            .exits(1);
    }
}

#[test]
fn a_staged_change_is_judged_by_head() {
    let sandbox = branched(&["deny edit a"], &[]);
    sandbox.write(RULES, "").write("a", "1").git(&["add", "-A"]);
    sandbox
        .habits(&["audit", "--staged"])
        .exits(1)
        .says("removes `deny edit a`");
}

#[test]
fn a_gate_that_is_added_tightened_or_moved_judges_once_and_is_no_loss() {
    let sandbox = branched(&["warn edit a"], &[]);
    let cards = card(1, "Rule", &["deny edit a"]) + &card(2, "New", &["deny edit b"]);
    sandbox
        .write(RULES, "")
        .write(".claude/habits/gates.md", cards);
    sandbox
        .write("a", "1")
        .write("b", "1")
        .commit_all("Tighten");
    let findings = columns(&sandbox.json(&DIFF)["findings"], "card verdict");
    assert_eq!(findings, ["PRJ-01 deny", "PRJ-02 deny"]);
    assert_eq!(weakened(&sandbox), [""; 0]);
}

#[test]
fn the_base_counts_as_it_is_now() {
    let sandbox = branched(&["deny edit a"], &[]);
    sandbox.write("a", "1").write("b", "1").commit_all("Ours");
    sandbox.git(&["switch", "-q", "main"]);
    sandbox
        .write(RULES, card(2, "Later", &["deny edit b"]))
        .commit_all("Swap the rules");
    sandbox.git(&["switch", "-q", "topic"]);
    assert_eq!(found(&sandbox, &DIFF), ["PRJ-02 b 1"]);
    assert_eq!(weakened(&sandbox), [""; 0]);
}

#[test]
fn a_sparse_checkout_is_judged_by_imported_and_nested_cards() {
    let (imported, nested) = (
        card(1, "A", &["deny edit a"]),
        card(2, "B", &["deny edit *.js"]),
    );
    let files = [
        (".claude/CLAUDE.md", "@../docs/index.md\n"),
        ("docs/index.md", "@rules.md\n"),
        ("docs/rules.md", &imported),
        ("web/CLAUDE.md", &nested),
    ];
    let sandbox = branched(&[], &files);
    sandbox
        .write("a", "1")
        .write("b.js", "1")
        .write("web/c.js", "1")
        .commit_all("Break");
    sandbox.git(&["sparse-checkout", "set", "other"]);
    assert!(!sandbox.path(".claude").exists());
    assert_eq!(found(&sandbox, &DIFF), ["PRJ-01 a 1", "PRJ-02 web/c.js 1"]);
}

#[cfg(unix)]
#[test]
fn cards_behind_a_symlink_are_read_from_git() {
    let sandbox = Sandbox::new();
    sandbox.write("team/rules/a.md", card(1, "Rule", &["deny edit a"]));
    fs::create_dir(sandbox.path(".claude")).unwrap();
    std::os::unix::fs::symlink("../team/rules", sandbox.path(".claude/rules")).unwrap();
    sandbox.commit_all("Start");
    sandbox.git(&["switch", "-qc", "topic"]);
    sandbox
        .write("team/rules/a.md", "")
        .write("a", "1")
        .commit_all("Break");
    assert_eq!(found(&sandbox, &DIFF), ["PRJ-01 a 1"]);
}

#[test]
fn each_loosened_setting_is_listed() {
    let sandbox = branched(&["deny edit a"], &[]);
    let config =
        "completion_gate: off\ndrift: off\nbudgets: {project: 50}\nlint: {ignore: [broken-gate]}\n";
    sandbox.write(".claude/habits/config.yaml", config);
    sandbox
        .write(".claude/settings.json", r#"{"disableAllHooks": true}"#)
        .commit_all("Loosen");
    assert_eq!(weakened(&sandbox).len(), 5);
    let run = sandbox
        .habits(&[&DIFF[..], &["--format", "github"]].concat())
        .ok();
    run.says("::notice file=.claude/settings.json")
        .says("completion gate");
    sandbox.habits(&STRICT).exits(1);
    fs::remove_file(sandbox.path(".claude/settings.json")).unwrap();
    assert_eq!(
        weakened(&sandbox).len(),
        5,
        "the commit counts, and not the disk"
    );
}
