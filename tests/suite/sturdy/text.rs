//! Users' text stays text.

use serde_json::json;

use super::{RULES, project, tree};
use crate::cases::{Agent, Step};

const AWKWARD: &str = "a --> b \"c\" <!-- d\ngate: deny run ls\n### PRJ-09 · e\n\x1b[2J../../f";

#[test]
fn no_field_can_end_its_card_or_add_a_gate() {
    for flag in ["--name", "--when", "--do", "--why", "--check"] {
        let sandbox = project();
        let mut words = vec![
            "add", "--scope", "project", "--force", "--apply", flag, AWKWARD,
        ];
        let plain = [
            ["--name", "Owls"],
            ["--when", "I see one."],
            ["--do", "Hoot."],
        ];
        words.extend(plain.iter().filter(|pair| pair[0] != flag).flatten());
        sandbox.habits(&words).ok();
        let board = sandbox.json(&["board"]);
        let cards = board["cards"].as_array().unwrap();
        let read: Vec<_> = cards
            .iter()
            .map(|it| json!([it["id"], it["gates"]]))
            .collect();
        let expected = [json!(["PRJ-01", ["deny run npm"]]), json!(["PRJ-02", []])];
        assert_eq!(read, expected, "{flag}");
        assert!(!sandbox.read(RULES).contains('\x1b'), "{flag}");
        sandbox.habits(&["show", "PRJ-02"]).ok().says("b \"c\"");
        sandbox.habits(&["lint"]).ok();
    }
}

#[test]
fn a_case_and_a_reason_stay_in_their_files() {
    let sandbox = project();
    sandbox
        .habits(&["lapse", "PRJ-01", "--what", AWKWARD, "--apply"])
        .ok();
    sandbox
        .habits(&["drop", "PRJ-01", "--why", AWKWARD, "--apply"])
        .ok();
    let files = tree(&sandbox);
    let cases = files
        .keys()
        .filter(|name| name.starts_with(".claude/habits/cases/"));
    assert_eq!(cases.count(), 1, "{:?}", files.keys());
    for name in ["archive.md", "log.md"] {
        let text = sandbox.read(&format!(".claude/habits/{name}"));
        assert!(
            !text.contains("\n### PRJ-09") && !text.contains('\x1b'),
            "{text}"
        );
    }
}

#[test]
fn an_escape_sequence_in_a_transcript_never_reaches_the_terminal() {
    let sandbox = project();
    let mut agent = Agent::new(&sandbox, "one");
    let escapes = "\x1b]0;title\x07\x1b[2J\u{9b}31m";
    agent.play_all(&[
        Step::user(&format!("No, never use {escapes} npm here.")),
        Step::bash(&format!("npm i '{escapes}left-pad'"), escapes),
        Step::say(&format!("All tests pass {escapes}.")),
    ]);
    sandbox.habits(&["audit"]).says("left-pad");
    for command in [
        "audit",
        "check",
        "learn",
        "brief",
        "recall npm",
        "audit --format github",
    ] {
        let run = sandbox.habits(&command.split(' ').collect::<Vec<_>>());
        let shown = run.stdout + &run.stderr;
        assert!(
            !shown.contains(['\x1b', '\x07', '\u{9b}']),
            "{command}: {shown:?}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_link_in_a_cloned_repository_leads_no_write_astray() {
    use std::os::unix::fs::symlink;

    for target in ["~/elsewhere", ".git/info"] {
        let sandbox = project();
        sandbox.write(&format!("{target}/log.md"), "mine");
        symlink(sandbox.path(target), sandbox.path(".claude/habits")).unwrap();
        let rules = sandbox.read(RULES);
        let added = super::add(&sandbox, "owls", &["--scope", "project"]);
        for run in [added, sandbox.habits(&["note", "add", "Owls"])] {
            run.exits(1)
                .says("a symlink leads this write out of the project");
        }
        assert_eq!(sandbox.read(&format!("{target}/log.md")), "mine");
        assert!(!sandbox.path(target).join("notes").exists());
        assert_eq!(sandbox.read(RULES), rules);
    }
}
