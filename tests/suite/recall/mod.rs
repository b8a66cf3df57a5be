//! `habits recall`, its index, and the hook's briefings.

mod briefing;
mod index;

use serde_json::Value;

use crate::cases::{Agent, Step};
use crate::support::Sandbox;

const NO_PYTHON: &str = "Exit code 127\n/bin/bash: line 1: python: command not found";

const CARD: &str = "### PRJ-01 · Use pnpm\n**When** I am about to run a package manager.\n\
    **Do** Use pnpm.\n<!-- habit: id=PRJ-01 added=2026-07-02 source=user -->\n";

/// A session that is over, and that the hook did not see.
pub fn past<'a>(sandbox: &'a Sandbox, name: &str, steps: &[Step]) -> Agent<'a> {
    let mut agent = Agent::new(sandbox, name);
    agent.is_watched = false;
    agent.play_all(steps);
    agent
}

pub fn python_fixed() -> [Step; 3] {
    [
        Step::user("Seed the database."),
        Step::bash("python scripts/seed.py", NO_PYTHON),
        Step::bash("uv run python scripts/seed.py", "Seeded."),
    ]
}

fn note(sandbox: &Sandbox, title: &str, text: &str) {
    sandbox.habits(&["note", "add", title, text]).ok();
}

#[track_caller]
fn hits(sandbox: &Sandbox, args: &[&str], key: &str) -> Vec<Value> {
    let found = sandbox.habits(&[&["recall", "--json"], args].concat());
    let hits = found.ok().json()["hits"].as_array().unwrap().clone();
    hits.iter().map(|hit| hit[key].clone()).collect()
}

#[test]
fn a_fix_is_found_by_its_error_and_shown_once() {
    let sandbox = Sandbox::new();
    past(&sandbox, "one", &python_fixed());
    past(&sandbox, "two", &python_fixed());
    note(
        &sandbox,
        "Python setup",
        "We use uv.\n\nThe system python is too old.",
    );
    let shown = sandbox.habits(&["recall", "python", "not", "found"]).ok();
    let folder = sandbox.root.to_str().unwrap();
    let folder = folder.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let shown = shown.stdout.replace(&folder, "FOLDER");
    insta::assert_snapshot!(shown.replace("two.jsonl", "one.jsonl"), @r"
    fix         /bin/bash: line 1: python: command not found
      failed    python scripts/seed.py
      worked    uv run python scripts/seed.py
      fix       use `uv run python` in place of `python`
                2 times, last on 2026-12-25
                ~/.claude/projects/FOLDER/one.jsonl:3

    note        Python setup
                The system python is too old.
                2026-12-25 · .claude/habits/notes/python-setup.md

    Searched 3 items from 2 sessions and the workbooks.
    ");
}

#[test]
fn every_kind_is_found_with_its_date_and_source() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/rules/habits.md", CARD).write(
        ".claude/habits/cases/2026-06-19-lockfile.md",
        "# Lockfile lost\n<!-- case: date=2026-06-19 -->\n**What happened** Forgot pnpm.\n",
    );
    note(&sandbox, "Workspaces", "Filter with pnpm -F.");
    past(
        &sandbox,
        "one",
        &[
            Step::user("Add lodash."),
            Step::bash("npm install lodash", "added 1 package"),
            Step::user("No, never use npm in this repo. Always use pnpm."),
            Step::bash(
                "pnpm deploy",
                "Exit code 1\nERR_PNPM_NOTHING_TO_DEPLOY error",
            ),
        ],
    );
    for (kind, date, source) in [
        ("card", "2026-07-02", ".claude/rules/habits.md:1"),
        ("case", "2026-06-19", "cases/2026-06-19-lockfile.md"),
        ("note", "2026-12-25", "notes/workspaces.md"),
        ("correction", "2026-12-25", "one.jsonl:4"),
        ("error", "2026-12-25", "one.jsonl:6"),
    ] {
        let found = sandbox.json(&["recall", "pnpm", "--kind", kind]);
        let hit = &found["hits"][0];
        assert_eq!([&hit["kind"], &hit["date"]], [kind, date], "{found}");
        assert!(hit["source"].as_str().unwrap().ends_with(source), "{hit}");
        assert!(hit["score"].as_f64().unwrap() > 0.0 && hit["title"].is_string());
    }
}

#[test]
fn words_are_split_from_paths_and_identifiers_and_stemmed() {
    let sandbox = Sandbox::new();
    note(
        &sandbox,
        "Rounding",
        "src/billing/formatPrice.ts, MAX_RETRIES and TypeScript",
    );
    note(&sandbox, "Tokyo", "データベース接続が切れる");
    for query in [
        "format price",
        "formatprice",
        "billing",
        "retry",
        "typescript",
        "rounded",
    ] {
        assert_eq!(hits(&sandbox, &[query], "title"), ["Rounding"], "{query}");
    }
    assert_eq!(hits(&sandbox, &["接続"], "title"), ["Tokyo"]);
}

#[test]
fn a_title_a_rare_word_and_more_of_the_query_each_rank_higher() {
    let sandbox = Sandbox::new();
    note(&sandbox, "Queue", "Workers need jitter.");
    note(&sandbox, "Jitter", "Workers need it badly.");
    note(&sandbox, "Cache", "Workers share redis.");
    assert_eq!(hits(&sandbox, &["jitter"], "title"), ["Jitter", "Queue"]);
    assert_eq!(hits(&sandbox, &["need redis"], "title")[0], "Cache");
    assert_eq!(hits(&sandbox, &["queue jitter"], "title")[0], "Queue");
    let limited = sandbox.json(&["recall", "workers", "--limit", "1"]);
    assert_eq!(limited["more"], 2);
}

#[test]
fn other_projects_are_searched_only_with_all() {
    let sandbox = Sandbox::new();
    let agent = past(&sandbox, "one", &python_fixed());
    // Claude Code gives this neighbour a folder whose name starts as the project's does.
    let (ours, theirs) = (
        sandbox.root.to_str().unwrap(),
        sandbox.base().join("project-api"),
    );
    let moved = std::fs::read_to_string(&agent.transcript).unwrap();
    std::fs::write(
        &agent.transcript,
        moved.replace(ours, theirs.to_str().unwrap()),
    )
    .unwrap();
    sandbox.write(
        "../project-api/.claude/habits/notes/venv.md",
        "# Python lives in a venv\n",
    );

    sandbox
        .habits(&["recall", "python"])
        .ok()
        .says("habits recall --all python");
    let mut kinds = hits(&sandbox, &["python", "--all"], "kind");
    kinds.sort_by_key(Value::to_string);
    assert_eq!(kinds, ["fix", "note"]);
}

#[test]
fn a_resumed_copy_counts_nothing_twice() {
    let sandbox = Sandbox::new();
    let first = past(&sandbox, "one", &python_fixed()).transcript;
    std::fs::copy(&first, first.with_file_name("copy.jsonl")).unwrap();
    assert_eq!(hits(&sandbox, &["python"], "times"), [1]);
}

#[test]
fn a_cd_to_the_project_itself_is_left_out() {
    let sandbox = Sandbox::new();
    let root = sandbox.root.display();
    past(
        &sandbox,
        "one",
        &[
            Step::bash(
                &format!("cd {root} && make"),
                "Exit code 2\nerror: at the top",
            ),
            Step::bash(
                &format!("cd {root}/web && make"),
                "Exit code 2\nerror: lower down",
            ),
        ],
    );
    assert_eq!(hits(&sandbox, &["top"], "failed"), ["make"]);
    assert_eq!(
        hits(&sandbox, &["lower"], "failed"),
        ["cd {root}/web && make"]
    );
}

#[test]
fn a_secret_is_not_indexed_kept_or_shown() {
    let sandbox = Sandbox::new();
    let secret = format!("ghp_{}", "a1b2c3d4e5f6".repeat(3));
    let failure = format!("Exit code 1\nerror: bad credentials {secret}");
    past(
        &sandbox,
        "one",
        &[Step::bash(&format!("deploy --token {secret}"), &failure)],
    );
    let page = format!("# Credentials\n\nThe \x1b[2Jcredentials are {secret}.\n");
    sandbox.write(".claude/habits/notes/by-hand.md", page);

    let shown = sandbox
        .habits(&["recall", "credentials"])
        .ok()
        .says("deploy")
        .says("by-hand");
    assert!(!shown.stdout.contains(&secret[4..]) && !shown.stdout.contains('\x1b'));
    assert!(hits(&sandbox, &[&secret[4..]], "title").is_empty());
    let kept = std::fs::read(index::file(&sandbox)).unwrap();
    assert!(!String::from_utf8_lossy(&kept).contains(&secret[4..]));
}

#[test]
fn a_query_needs_a_word_and_may_be_of_any_length() {
    let sandbox = Sandbox::new();
    for query in ["", " ?! ", "the"] {
        sandbox
            .habits(&["recall", query])
            .exits(2)
            .says("no word to search for");
    }
    note(&sandbox, "Jitter", "");
    let filler: Vec<_> = (0..5000).map(|number| format!("w{number}")).collect();
    let filler = filler.join(" ");
    assert_eq!(hits(&sandbox, &["jitter", &filler], "title"), ["Jitter"]);
    assert!(hits(&sandbox, &[&filler, "jitter"], "title").is_empty());
}

#[test]
fn a_common_word_alone_is_no_match_for_a_query_with_rare_ones() {
    let sandbox = Sandbox::new();
    let fail = |name| Step::bash("make", &format!("Exit code 2\ntarget {name}{name} failed"));
    past(&sandbox, "one", &('a'..='z').map(fail).collect::<Vec<_>>());
    assert_eq!(hits(&sandbox, &["failed"], "title").len(), 8);
    assert_eq!(hits(&sandbox, &["helm chart failed"], "title").len(), 0);
}
