//! The board, and the commands that change one card.

use std::fs;
use std::path::Path;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const RULES: &str = ".claude/rules/habits.md";
const HOOK: &str = r#"[{"hooks": [{"type": "command", "command": "habits hook"}]}]"#;

fn card(id: &str, keys: &str) -> String {
    format!(
        "### {id} · Card {id}\n**When** moment {id}.\n**Do** Deed {id}.\n<!-- habit: id={id} {keys} -->\n\n"
    )
}

fn apply(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.habits(&[args, &["--apply"]].concat())
}

/// Adds a card that is like no other.
fn add(sandbox: &Sandbox, word: &str, more: &[&str]) -> Run {
    let (when, action) = (format!("I see {word}."), format!("Say {word}."));
    apply(
        sandbox,
        &[&["add", "--when", &when, "--do", &action], more].concat(),
    )
}

/// One key of every card on the board.
fn column(sandbox: &Sandbox, key: &str) -> Value {
    let board = sandbox.json(&["board"]);
    board["cards"]
        .as_array()
        .unwrap()
        .iter()
        .map(|card| card[key].clone())
        .collect()
}

fn arm(sandbox: &Sandbox) {
    let settings = format!(r#"{{"hooks": {{"PreToolUse": {HOOK}, "Stop": {HOOK}}}}}"#);
    sandbox.write("~/.claude/settings.json", settings);
}

fn copy_example(sandbox: &Sandbox, from: &Path, to: &str) {
    for entry in fs::read_dir(from).unwrap().flatten() {
        let name = format!("{to}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            copy_example(sandbox, &entry.path(), &name);
        } else {
            sandbox.write(&name, fs::read(entry.path()).unwrap());
        }
    }
}

#[test]
fn the_example_has_a_board_of_its_own_inside_another_project() {
    let sandbox = Sandbox::new();
    arm(&sandbox);
    sandbox.write(RULES, card("PRJ-90", ""));
    copy_example(
        &sandbox,
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/example"),
        "example",
    );
    assert_eq!(column(&sandbox, "id"), json!(["PRJ-90"]));
    assert_snapshot!(sandbox.habits(&["-C", "example"]).ok().stdout, @r"
    System   ○○○○○○○○○○○○ 0/12

    Project  ●●●●○○○○○○ 4/10              tier      age  lapses  caught  status
      PRJ-01  Use pnpm                    gated     6mo       3       0  enforced
      PRJ-02  Test before committing      gated     6mo       0       0  enforced
      PRJ-03  Count money in cents        stated    3mo       1       -  probation
      PRJ-05  Name the assumption         stated     3w       -       -  active

    Path     ●○○○○○ 1/6  db/migrations/**
      PTH-migrations-01  Append only      gated     4mo       0       0  enforced

    Gate only  out of the context, no cap
      PRJ-06  Ask before destroying work  gated      3w       -       0  enforced
      PRJ-07  No stray logging            gated     11d       -       0  active

    7 cards · 5 gates · 18/200 lines always loaded · 1 retired
    ");
    sandbox
        .habits(&["-C", "example", "cases", "prj-3"])
        .ok()
        .says("Evidence `return total(items) * 0.9;`");
    sandbox
        .habits(&["-C", "example", "show", "PRJ-04"])
        .ok()
        .says("retired on 2026-11-16: the formatter does this now");
}

#[test]
fn an_empty_board_says_how_to_begin() {
    let sandbox = Sandbox::new();
    sandbox
        .habits(&[])
        .ok()
        .says("No cards yet.")
        .says("habits setup");
    assert_eq!(
        sandbox.json(&["board"])["budgets"][1],
        json!({"scope": "project", "file": RULES, "used": 0, "cap": 10})
    );
}

#[test]
fn cards_take_the_scope_of_any_file_that_loads() {
    let sandbox = Sandbox::new();
    sandbox
        .write("~/.claude/CLAUDE.md", card("SYS-01", ""))
        .write(
            "CLAUDE.md",
            format!("@docs/more.md\n\n{}", card("PRJ-01", "lapses=2")),
        )
        .write(
            "docs/more.md",
            card("PRJ-02", "") + &card("PRJ-03", "status=retired"),
        )
        .write("api/CLAUDE.md", card("PTH-api-01", ""))
        .write("docs/unread.md", card("PRJ-09", ""));
    assert_eq!(
        column(&sandbox, "scope"),
        json!(["system", "project", "project", "path"])
    );
    assert_eq!(column(&sandbox, "lapses"), json!([null, 2, null, null]));
    assert_eq!(column(&sandbox, "paths")[3], json!(["api/**"]));
    add(&sandbox, "owls", &["--scope", "project"])
        .ok()
        .says("PRJ-04")
        .says("3 of 10");
}

#[test]
fn the_board_shows_the_tier_that_is_true_and_what_is_broken() {
    let sandbox = Sandbox::new();
    let cards = [
        card("PRJ-01", "gate: deny run npm"),
        card("PRJ-02", "tier=gated"),
        card("PRJ-03", "gate: deny rnu npm"),
    ];
    sandbox.write(RULES, cards.concat());
    assert_eq!(
        column(&sandbox, "tier"),
        json!(["unarmed", "stated", "broken"])
    );
    sandbox
        .habits(&[])
        .ok()
        .says("habits install")
        .says("habits.md:14: PRJ-03: this gate does not run");
    arm(&sandbox);
    assert_eq!(column(&sandbox, "tier")[0], "gated");
}

#[test]
fn the_board_fits_its_terminal_and_loses_no_word_of_a_name() {
    let mut sandbox = Sandbox::new();
    let name = "A name that is far too long to stand on one line of any board";
    add(
        &sandbox,
        "owls",
        &["--name", name, "--paths", "database-migrations/**"],
    )
    .ok();
    for columns in [60, 80] {
        sandbox.set_var("COLUMNS", columns.to_string());
        let board = sandbox.habits(&[]).ok().stdout;
        assert!(
            board.lines().all(|line| line.chars().count() <= columns),
            "{board}"
        );
        assert!(
            name.split(' ')
                .all(|word| board.split_whitespace().any(|shown| shown == word)),
            "{board}"
        );
    }
}

#[test]
fn the_board_counts_what_a_gate_caught_under_any_of_its_ids() {
    let sandbox = Sandbox::new();
    sandbox.write(RULES, card("PRJ-01", "gate: deny run npm"));
    let call = json!({
        "hook_event_name": "PreToolUse", "session_id": "one", "cwd": sandbox.root, "tool_use_id": "a",
        "tool_name": "Bash", "tool_input": {"command": "npm install"},
    });
    sandbox
        .habits_with_input(&["hook"], call.to_string())
        .exits(2);
    apply(&sandbox, &["move", "PRJ-01", "--to", "system"]).ok();
    assert_eq!(column(&sandbox, "caught"), json!([1]));
    sandbox
        .habits(&["show", "SYS-01"])
        .ok()
        .says("deny npm install");
}

#[test]
fn probation_ends_after_thirty_days_and_ten_sessions() {
    let sandbox = Sandbox::new();
    let lapsed = |id, day| card(id, &format!("status=probation lapses=1 last_lapse={day}"));
    sandbox.write(
        "~/.claude/rules/habits.md",
        lapsed("SYS-01", "2026-11-01") + &lapsed("SYS-02", "2026-12-01"),
    );
    let december_20 = std::time::UNIX_EPOCH + std::time::Duration::from_hours(499_368);
    for session in 0..10 {
        assert_eq!(column(&sandbox, "status")[0], "probation");
        let name = format!("~/.claude/projects/p/{session}.jsonl");
        sandbox.write(&name, "{}\n");
        fs::File::options()
            .append(true)
            .open(sandbox.path(&name))
            .unwrap()
            .set_modified(december_20)
            .unwrap();
    }
    assert_eq!(column(&sandbox, "status"), json!(["active", "probation"]));
}

#[test]
fn add_previews_then_writes_and_undo_takes_it_back() {
    let sandbox = Sandbox::new();
    let args = ["add", "use pnpm, not npm", "--gate", "deny run npm"];
    assert_eq!(sandbox.json(&args)["applied"], false);
    assert!(!sandbox.path(".claude").exists());
    apply(&sandbox, &args)
        .ok()
        .says("project scope, because it has a gate");
    assert_snapshot!(sandbox.read(RULES), @r"
    # Habits

    Standing habits in this project. What the user says now outranks them.

    ### PRJ-01 · Use pnpm
    **When** I am about to use npm.
    **Instead** Use pnpm.
    <!-- habit: id=PRJ-01 added=2026-12-25 source=user status=enforced tier=gated lapses=-
         gate: deny run npm -->
    ");
    apply(&sandbox, &["undo"]).ok();
    assert!(!sandbox.path(".claude").exists());
}

#[test]
fn add_chooses_a_scope_and_says_why() {
    let sandbox = Sandbox::new();
    for (text, id) in [
        ("when I finish, say what is left", "SYS-01"),
        (
            "when I use Node.js and/or origin/main, be careful",
            "SYS-01",
        ),
        ("when I finish, run cargo test", "PRJ-01"),
        ("when I edit src/api/*.ts, update the docs", "PTH-api-01"),
    ] {
        assert_eq!(sandbox.json(&["add", text])["id"], id, "{text}");
    }
    add(&sandbox, "owls", &["--paths", "*.{ts,tsx}, ./lib/**"]).ok();
    assert!(
        sandbox
            .read(".claude/rules/habits-ts-tsx.md")
            .starts_with("---\npaths:\n  - \"*.{ts,tsx}\"\n  - \"lib/**\"\n---\n")
    );
}

#[test]
fn add_names_what_is_missing_or_wrong() {
    let sandbox = Sandbox::new();
    sandbox
        .habits(&["add", "be careful"])
        .exits(2)
        .says("needs a moment")
        .says("--do 'Be careful.'");
    add(&sandbox, "owls", &["--gate", "deny comit"])
        .exits(2)
        .says("^^^^^");
    add(&sandbox, "owls", &["--paths", "../x/**"])
        .exits(2)
        .says("out of the project");
    add(&sandbox, "owls", &["--gate-only"])
        .exits(1)
        .says("no gate");
    add(&sandbox, "owls", &["--scope", "session"])
        .exits(1)
        .says("no session");
    sandbox.write(RULES, "```\nnever closed\n");
    add(&sandbox, "owls", &["--scope", "project"])
        .exits(2)
        .says("never closed");
}

#[test]
fn add_notices_what_is_said_already() {
    let sandbox = Sandbox::new();
    let args = ["add", "run the tests before committing"];
    apply(&sandbox, &args).ok();
    apply(&sandbox, &args)
        .exits(1)
        .says("SYS-01 already says this");
    sandbox
        .habits(&[&args[..], &["--force"]].concat())
        .ok()
        .says("SYS-01 may already say this");
    sandbox.write("CLAUDE.md", "- Never force-push to main.\n");
    sandbox
        .habits(&["add", "don't force push to main"])
        .ok()
        .says("CLAUDE.md:1 may already say this");
}

#[test]
fn a_full_scope_offers_gate_only_first_then_its_weakest_card() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/habits/config.yaml", "budgets: {project: 3}");
    sandbox.write(
        RULES,
        [
            card("PRJ-01", "gate: deny run npm"),
            card("PRJ-02", "cases=a"),
            card("PRJ-03", ""),
        ]
        .concat(),
    );
    assert_snapshot!(add(&sandbox, "owls", &["--scope", "project"]).exits(1).stderr, @r"
    refused: .claude/rules/habits.md: the project budget is full: 3 of 3 cards
      A card with a gate can leave the context and still be enforced.
      The weakest cards:
        PRJ-03  Card PRJ-03  it has no case and no check
        PRJ-02  Card PRJ-02  it has no gate
        PRJ-01  Card PRJ-01  it has a gate

    Try:
      habits move PRJ-01 --gate-only
      the same command with --replace PRJ-03
    ");
    add(&sandbox, "owls", &["--replace", "prj-03"]).ok();
    apply(&sandbox, &["move", "PRJ-01", "--gate-only"]).ok();
    add(&sandbox, "bats", &["--scope", "project"]).ok();
    apply(&sandbox, &["move", "PRJ-01", "--in-context"])
        .exits(1)
        .says("budget is full");
    assert_eq!(
        column(&sandbox, "id"),
        json!(["PRJ-02", "PRJ-04", "PRJ-05", "PRJ-01"])
    );
    assert!(
        sandbox
            .read(".claude/habits/archive.md")
            .contains("Retired: replaced by \"Say owls\"")
    );
}

#[test]
fn twenty_adds_at_once_lose_nothing_and_never_pass_the_cap() {
    let sandbox = &Sandbox::new();
    let runs: Vec<Run> = std::thread::scope(|scope| {
        let start = |number| {
            scope.spawn(move || add(sandbox, &format!("sign {number}"), &["--scope", "project"]))
        };
        let threads: Vec<_> = (0..20).map(start).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    });
    let rules = sandbox.read(RULES);
    for (number, run) in runs.into_iter().enumerate() {
        let is_written = rules.contains(&format!("Say sign {number}."));
        run.exits(i32::from(!is_written));
    }
    let ids: Value = (1..=10).map(|number| format!("PRJ-{number:02}")).collect();
    assert_eq!(column(sandbox, "id"), ids);
    assert_eq!(
        sandbox
            .read(".claude/habits/log.md")
            .matches(" add PRJ-")
            .count(),
        10
    );
}

#[test]
fn an_edit_keeps_the_encoding_and_every_other_byte() {
    let sandbox = Sandbox::new();
    let text = format!(
        "\u{feff}Intro  \n\n{}{}",
        card("PRJ-01", "x=1").replace("**When**", "- **when:**"),
        card("PRJ-02", "")
    )
    .replace('\n', "\r\n");
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    sandbox.write(RULES, utf16(&text));
    apply(
        &sandbox,
        &["edit", "prj-01", "--when", "When I -->\nstart."],
    )
    .ok();
    assert_eq!(
        fs::read(sandbox.path(RULES)).unwrap(),
        utf16(&text.replace("moment PRJ-01.", "I --> start."))
    );
}

#[test]
fn gates_come_and_go_and_a_new_check_resets_the_lapses() {
    let sandbox = Sandbox::new();
    sandbox.write(RULES, card("PRJ-01", "lapses=2"));
    apply(
        &sandbox,
        &[
            "edit",
            "PRJ-01",
            "--gate",
            "deny run npm",
            "--gate",
            "warn run yarn",
        ],
    )
    .ok();
    assert_eq!(column(&sandbox, "status"), json!(["enforced"]));
    apply(&sandbox, &["edit", "PRJ-01", "--remove-gate", "3"])
        .exits(2)
        .says("2  warn run yarn");
    apply(
        &sandbox,
        &[
            "edit",
            "PRJ-01",
            "--remove-gate",
            "deny  run npm",
            "--check",
            "no npm",
        ],
    )
    .ok();
    let shown = sandbox.json(&["show", "PRJ-01"]);
    assert_eq!(
        json!([shown["gates"], shown["status"], shown["lapses"]]),
        json!([["warn run yarn"], "active", null])
    );
}

#[cfg(unix)]
#[test]
fn an_editor_changes_one_card_and_a_mistake_loses_no_text() {
    let sandbox = Sandbox::new();
    let text = card("PRJ-01", "") + &card("PRJ-02", "");
    sandbox.write(RULES, &text);
    let edit = |script: &str| {
        let mut habits = sandbox.command(crate::support::BINARY);
        habits
            .env("EDITOR", format!("sed -i.old '{script}'"))
            .env("TMPDIR", sandbox.base());
        habits.args(["edit", "PRJ-01", "--apply"]);
        sandbox.finish(habits, "")
    };
    edit("/When/d")
        .exits(2)
        .says("no `**When**`")
        .says("Your text is kept in");
    edit("s/Deed/Act/").ok();
    assert_eq!(
        sandbox.read(RULES),
        text.replace("Deed PRJ-01", "Act PRJ-01")
    );
}

#[test]
fn a_moved_card_keeps_its_history_and_no_id_is_used_twice() {
    let sandbox = Sandbox::new();
    sandbox.write(
        RULES,
        card("PRJ-01", "lapses=2 owner=me gate: deny run npm"),
    );
    apply(&sandbox, &["move", "PRJ-01", "--paths", "api/**"]).ok();
    apply(&sandbox, &["move", "PRJ-01", "--gate-only"]).ok();
    assert_eq!(
        json!([column(&sandbox, "id"), column(&sandbox, "paths")]),
        json!([["PTH-api-01"], [["api/**"]]])
    );
    assert!(!sandbox.path(".claude/rules/habits-api.md").exists());
    apply(&sandbox, &["move", "PRJ-01", "--to", "system"]).ok();
    let shown = sandbox.json(&["show", "prj-01"]);
    assert_eq!(
        json!([shown["id"], shown["source"], shown["lapses"]]),
        json!(["SYS-01", "promoted/PTH-api-01", 2])
    );
    assert!(
        sandbox
            .read("~/.claude/rules/habits.md")
            .contains("owner=me")
    );
    add(&sandbox, "owls", &["--scope", "project"])
        .ok()
        .says("PRJ-02");
    apply(&sandbox, &["drop", "PRJ-02", "--why", "done"]).ok();
    apply(&sandbox, &["pause", "PRJ-02"])
        .exits(1)
        .says("PRJ-02 is retired");
    add(&sandbox, "bats", &["--scope", "project"])
        .ok()
        .says("PRJ-03");
}

#[test]
fn pause_then_resume_gives_the_file_back() {
    let sandbox = Sandbox::new();
    add(&sandbox, "owls", &["--scope", "project"]).ok();
    let before = sandbox.read(RULES);
    apply(&sandbox, &["pause", "PRJ-01"]).ok();
    assert_eq!(column(&sandbox, "status"), json!(["paused"]));
    apply(&sandbox, &["resume", "PRJ-01"]).ok();
    assert_eq!(sandbox.read(RULES), before);
}

#[test]
fn a_session_has_cards_and_pauses_of_its_own() {
    let mut sandbox = Sandbox::new();
    sandbox.write(RULES, card("PRJ-01", ""));
    sandbox.set_var("CLAUDE_CODE_SESSION_ID", "one");
    add(&sandbox, "owls", &["--scope", "session"])
        .ok()
        .says("SES-01");
    add(&sandbox, "bats", &["--scope", "session"]).ok();
    apply(&sandbox, &["pause", "PRJ-01", "--session"]).ok();
    assert_eq!(
        column(&sandbox, "status"),
        json!(["paused", "active", "active"])
    );
    assert_eq!(sandbox.read(RULES), card("PRJ-01", ""));
    assert!(!sandbox.path(".claude/habits").exists());
    apply(&sandbox, &["move", "SES-02", "--to", "project"]).ok();
    sandbox.set_var("CLAUDE_CODE_SESSION_ID", "two");
    assert_eq!(
        json!([column(&sandbox, "id"), column(&sandbox, "status")]),
        json!([["PRJ-01", "PRJ-02"], ["active", "active"]])
    );
}
