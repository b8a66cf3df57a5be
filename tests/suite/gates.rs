//! `habits try`, and which gates are in force.

use crate::support::Sandbox;

const RULES: &str = ".claude/rules/habits.md";

fn card(id: &str, gates: &[&str]) -> String {
    let gates = gates.join("\n     gate: ");
    format!(
        "### {id} · Use pnpm\n**When** I install.\n**Instead** Run pnpm.\n\
         <!-- habit: id={id}\n     gate: {gates} -->\n\n"
    )
}

#[test]
fn the_strictest_gate_wins_and_all_are_named() {
    let sandbox = Sandbox::new();
    let first = card(
        "PRJ-01",
        &[
            "warn run npm without --ignore-scripts",
            "deny run npm with -g",
        ],
    );
    let second = card(
        "PRJ-02",
        &["deny run npm, yarn", "deny edit a", "deny comit"],
    );
    sandbox.write(RULES, first + &second);
    let run = sandbox.habits(&["try", "cd web && npm i > $LOG"]).exits(1);
    insta::assert_snapshot!(run.stdout, @"
    deny  This would be blocked.

    PRJ-02 Use pnpm
      Gate     deny run npm, yarn
      Matched  This runs `npm i`.
      Card     Run pnpm.
               .claude/rules/habits.md:12

    PRJ-01 Use pnpm
      Gate     warn run npm without --ignore-scripts
      Matched  This runs `npm i`. It lacks `--ignore-scripts`.
      To pass  add `--ignore-scripts`
      Card     Run pnpm.
               .claude/rules/habits.md:5

    Kept
      PRJ-01  deny run npm with -g

    Cannot be told, so does not fire
      PRJ-02  deny edit a

    Broken, so lets everything through
      PRJ-02  deny comit
        .claude/rules/habits.md:14: `comit` is not an action
    ");
}

#[test]
fn only_a_block_fails() {
    let sandbox = Sandbox::new();
    for (verdict, status) in [("deny", 1), ("ask", 1), ("warn", 0), ("watch", 0)] {
        let gate = format!("{verdict} run git push -f");
        let run = sandbox.habits(&["try", "--json", "--gate", &gate, "--", "git", "push", "-f"]);
        assert_eq!(run.exits(status).json()["verdict"], verdict);
    }
    sandbox.habits(&["try", "ls"]).ok().says("allow");
}

#[test]
fn bad_input_is_explained() {
    let sandbox = Sandbox::new();
    let refused = |args: &[&str]| sandbox.habits(&[&["try"], args].concat()).exits(2);
    refused(&["--gate", "deny comit", "ls"]).says("^^^^^ did you mean `deny commit`?");
    refused(&["--gate", "deny edit adding /(/", "ls"]).says("unclosed group");
    refused(&["--edit", "."]).says("is a folder");
    refused(&["--tool", "WebFetch", "--input", "[]"]).says("not a JSON object");
    refused(&["--session", "ls"]).says("no session");
    refused(&["--content", "a", "ls"]);
    refused(&[]);
}

#[test]
fn an_edit_with_no_text_is_unknown_to_a_gate_on_text() {
    let sandbox = Sandbox::new();
    let args = ["try", "--gate", "deny edit adding /TODO/", "--edit", "a.rs"];
    sandbox.habits(&args).ok().says("Cannot be told");
    let piped = [&args[..], &["--content", "-"]].concat();
    sandbox
        .habits_with_input(&piped, "// TODO")
        .exits(1)
        .says("`// TODO`");
}

#[test]
fn a_path_card_narrows_its_gates() {
    let sandbox = Sandbox::new();
    let card = card("PTH-web-01", &["deny edit *.js", "deny run npm"]);
    sandbox.write(
        ".claude/rules/habits-web.md",
        format!("---\npaths: [\"web/**\"]\n---\n{card}"),
    );
    sandbox.habits(&["try", "--edit", "web/a.js"]).exits(1);
    sandbox.habits(&["try", "--edit", "api/a.js"]).ok();
    sandbox.habits(&["try", "npm i"]).ok();
    sandbox
        .habits(&["try", "--ran", "cat web/a.js", "npm i"])
        .exits(1);
}

#[test]
fn a_paused_card_rests() {
    let sandbox = Sandbox::new();
    sandbox.write(
        RULES,
        format!("## Paused\n\n{}", card("PRJ-01", &["deny run npm"])),
    );
    sandbox.habits(&["try", "npm i"]).ok();
}

#[test]
fn the_completion_gate_fires_once_and_follows_the_config() {
    let sandbox = Sandbox::new();
    let claim = || sandbox.json(&["try", "--edited", "a.rs", "--stop", "All tests pass."]);
    assert_eq!(claim()["verdict"], "deny");
    for gate in ["deny unverified-claim", "warn unverified-claim"] {
        sandbox.write(RULES, card("PRJ-01", &[gate]));
        let answer = claim();
        assert_eq!(answer["verdict"], "deny");
        assert_eq!(answer["fired"].as_array().unwrap().len(), 1);
        assert_eq!(answer["fired"][0]["card"]["id"], "PRJ-01");
    }
    sandbox.write(".claude/habits/config.yaml", "completion_gate: off\n");
    assert_eq!(claim()["verdict"], "warn");
    sandbox.write(RULES, "");
    assert_eq!(claim()["verdict"], "allow");
}

#[cfg(unix)]
#[test]
fn a_symlink_is_no_way_round() {
    let sandbox = Sandbox::new();
    sandbox.write("secrets/key", "a");
    std::os::unix::fs::symlink("secrets", sandbox.path("link")).unwrap();
    for attempt in [&["--edit", "link/key"][..], &["echo b > link/key"]] {
        let args = [&["try", "--gate", "deny edit secrets/**"], attempt].concat();
        sandbox.habits(&args).exits(1).says("`secrets/key`");
    }
}

#[test]
fn a_secret_is_masked_in_what_matched() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let line = format!("curl -H 'Authorization: Bearer {token}' example.test");
    let args = [
        "try",
        "--json",
        "--gate",
        "deny run curl matching /ghp_/",
        &line,
    ];
    let run = Sandbox::new().habits(&args).exits(1);
    assert!(!run.stdout.contains(&token[4..]), "{}", run.stdout);
}

#[test]
fn a_transcript_that_begins_midway_shows_no_lack_of_reading() {
    let sandbox = Sandbox::new();
    let findings = |parent: serde_json::Value| {
        let input = serde_json::json!({"command": "sed -i s/a/b/ a.ts"});
        let row = serde_json::json!({
            "parentUuid": parent, "uuid": "b", "type": "assistant", "cwd": "/shop",
            "message": {"content": [{"type": "tool_use", "id": "1", "name": "Bash", "input": input}]},
        });
        sandbox.write("past.jsonl", format!("{row}\n"));
        let run = sandbox.habits(&[
            "audit",
            "past.jsonl",
            "--gate",
            "deny unread-edit",
            "--json",
        ]);
        run.json()["findings"].as_array().unwrap().len()
    };
    assert_eq!(findings(serde_json::Value::Null), 1);
    assert_eq!(findings("a".into()), 0);
}

#[test]
fn deleting_a_branch_is_a_loss_only_while_nothing_else_holds_its_work() {
    let sandbox = Sandbox::new();
    sandbox.git(&["init", "-qb", "main"]);
    sandbox.write("a", "1").commit_all("Start");
    for name in ["spike", "tagged", "squashed", "twin"] {
        sandbox.git(&["switch", "-qc", name, "main"]);
        sandbox.write(name, "1").commit_all("Begin");
        sandbox.write(name, "2").commit_all("Go on");
    }
    sandbox.git(&["branch", "copy", "twin"]);
    sandbox.git(&["tag", "kept", "tagged"]);
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.write("squashed", "2").commit_all("Squash");
    let try_line = |line| sandbox.habits(&["try", "--gate", "deny destructive", line]);
    try_line("git branch -D spike").exits(1).says("2 commits");
    try_line("git branch --delete --force twin copy").exits(1);
    for line in [
        "git branch -d spike",
        "git branch -D tagged squashed twin absent",
        "git merge spike && git branch -D spike",
    ] {
        try_line(line).ok();
    }
}

#[test]
fn a_tool_that_is_badly_declared_is_reported_and_costs_only_itself() {
    let sandbox = Sandbox::new();
    let config = "tools:\n  mcp__a__b: {wrties: to}\n  mcp__a__put: {writes: to}\n";
    sandbox.write(".claude/habits/config.yaml", config);
    sandbox.habits(&["lint"]).says("`tools` must be lines");
    let call = ["--tool", "mcp__a__put", "--input", r#"{"to": "db/1.sql"}"#];
    let words = [&["try", "--gate", "deny edit db/**"], &call[..]].concat();
    sandbox.habits(&words).exits(1).says("db/1.sql");
}

#[test]
fn a_commit_holds_an_ignored_file_that_was_added_by_force() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "*.pem\n").commit_all("Start");
    sandbox.write("keys/a.pem", "key\n");
    for (add, status) in [("-f keys/a.pem", 1), ("--force keys", 1), ("-A", 0)] {
        let line = format!("git add {add} && git commit -m Keys");
        let arguments = ["try", "--gate", "deny commit *.pem", &line];
        sandbox.habits(&arguments).exits(status);
    }
}
