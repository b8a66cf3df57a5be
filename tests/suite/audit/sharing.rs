//! What is not committed is not shared.

use super::{RULES, card};
use crate::support::Sandbox;

const GATES: &str = ".claude/habits/gates.md";

#[test]
fn the_lines_given_unignore_the_teams_files_and_no_others() {
    let ways = [
        (".gitignore", ".claude/*\n!.claude/rules/\n"),
        (".gitignore", ".claude/\n"),
        (".gitignore", "**/.claude/**\n"),
        (".gitignore", "*.md\n*.json\n"),
        (".git/info/exclude", ".claude\n"),
        (".claude/.gitignore", "*\n"),
    ];
    for (file, patterns) in ways {
        let sandbox = Sandbox::new();
        sandbox.write(".gitignore", "").write(file, patterns);
        sandbox.write(".claude/settings.local.json", "{}");
        let add = [
            "add",
            "Use pnpm",
            "--when",
            "I run npm",
            "--do",
            "Use pnpm",
            "--scope",
            "project",
        ];
        let gated = [
            &add[..],
            &["--gate", "deny run npm", "--gate-only", "--apply"],
        ]
        .concat();
        for command in [&gated[..], &["install", "--project", "--apply"]] {
            let report = sandbox.json(command);
            for group in report["ignored_by_git"].as_array().unwrap() {
                let file = group["gitignore"].as_str().unwrap();
                let lines = group["lines"].as_array().unwrap().iter();
                let lines: Vec<_> = lines.map(|it| it.as_str().unwrap()).collect();
                sandbox.write(file, sandbox.read(file) + &lines.join("\n") + "\n");
            }
        }
        sandbox.commit_all("Share");
        let tracked = sandbox.git(&["ls-files"]);
        for name in [
            GATES,
            ".claude/settings.json",
            ".claude/skills/habits/SKILL.md",
        ] {
            assert!(
                tracked.contains(name),
                "{patterns}: {name} is not in {tracked}"
            );
        }
        assert!(!tracked.contains("local"), "{patterns}");
    }
}

#[test]
fn writing_a_card_lint_and_doctor_all_say_so() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", ".claude/*\n");
    sandbox.write(RULES, card(1, "Rule", &["deny run npm"]));
    let runs = [&["pause", "PRJ-01"][..], &["lint"], &["doctor"]].map(|it| sandbox.habits(it));
    for run in runs {
        run.says("git ignores").says("!/.claude/rules/habits.md");
    }
    sandbox.habits(&["lint", "--strict"]).exits(1);
    sandbox.git(&["add", "-f", RULES]);
    sandbox.habits(&["lint", "--strict"]).ok();
}

#[test]
fn personal_files_stay_quiet() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "*.local.*\n");
    sandbox.write("CLAUDE.local.md", card(1, "Mine", &["deny run npm"]));
    sandbox.write(
        ".claude/rules/my.local.md",
        card(2, "Also mine", &["deny run yarn"]),
    );
    for command in [&["pause", "PRJ-01"][..], &["lint"], &["doctor"]] {
        assert!(
            !sandbox.habits(command).stdout.contains("git ignores"),
            "{command:?}"
        );
    }
}

#[test]
fn an_ignored_log_is_not_worth_a_warning() {
    let sandbox = Sandbox::new();
    let attributes = ".claude/habits/.gitattributes";
    sandbox.write(".gitignore", ".claude/*\n!.claude/rules/\n");
    sandbox.write(attributes, "log.md merge=union\n");
    sandbox.write(RULES, card(1, "Rule", &["deny run npm"]));
    let report = sandbox.json(&["pause", "PRJ-01"]);
    assert!(report["files"].to_string().contains("log.md"));
    assert_eq!(report["ignored_by_git"], serde_json::json!([]));
}
