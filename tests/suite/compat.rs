//! What a released version wrote can still be opened, and what it offered is still offered.
//! See `tests/compat/README.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::cases::{Agent, Step, Verdict};
use crate::support::{BINARY, Sandbox};

/// The commands that make a version's files. Words are split at `|`.
const WRITERS: &[&str] = &[
    "install|--project|--mcp|--apply",
    "add|--scope|project|--name|Use pnpm|--when|I install.|--instead|Use pnpm.|--why|One lockfile.|--gate|deny run npm|--apply",
    "add|--scope|project|--name|Test first|--when|I commit.|--do|Run the tests.|--apply",
    "add|--scope|project|--name|Old ways|--when|I see a fax.|--do|Answer it.|--apply",
    "add|--scope|project|--gate-only|--name|No force|--when|I push.|--do|Keep history.|--gate|ask run git push --force|--apply",
    "add|--scope|system|--name|Be brief|--when|I write a summary.|--do|Keep it short.|--apply",
    "add|--scope|system|--name|Ask first|--when|I am unsure what is meant.|--do|Ask one question.|--apply",
    "add|--paths|db/**|--name|Append only|--when|I change the schema.|--do|Add a migration.|--gate|deny delete db/**|--apply",
    "add|--scope|session|--name|No deploys|--when|I could deploy.|--do|Wait.|--gate|deny run flyctl|--apply",
    "add|--scope|system|--name|Spare releases|--when|I push.|--instead|Open a pull request.|--gate|deny push release by main|--apply",
    "edit|PRJ-01|--blocks|npm ci|--allows|pnpm install|--apply",
    "install|--project|--agent|codex|--apply",
    "install|--project|--agent|gemini|--apply",
    "install|--project|--agent|copilot|--apply",
    "lapse|PRJ-01|--what|Ran npm ci|--apply",
    "enforce|PRJ-02|--gate|deny commit until passed test|--apply",
    "pause|SYS-01|--apply",
    "note|add|Queue design|One queue a tenant.|--kind|topic",
    "note|add|Retries need jitter|Or all workers wake at once.|--tag|queue",
    "note|link|queue-design|retries-need-jitter",
    "debt|--record",
    "task|start|Overdue invoices|--type|feature|--will|src/**|--wont|vendor/**|--verify|test",
    "task|log|--decision|Round once, on the total",
    "drop|PRJ-03|--why|No more faxes|--apply",
];

/// The commands whose `--json` keys are kept, in the order in which they run on those files.
const REPORTS: &[&str] = &[
    "board",
    "show|PRJ-01",
    "context",
    "cases",
    "cases|PRJ-01",
    "review",
    "lint",
    "setup",
    "add|--scope|project|when I finish, say so",
    "edit|PRJ-01|--why|Speed.",
    "move|PRJ-01|--to|system",
    "pause|PRJ-01",
    "resume|SYS-01",
    "drop|PRJ-01|--why|Done",
    "lapse|PRJ-01|--what|Ran npm again",
    "enforce|PRJ-01|--gate|deny run yarn",
    "adopt",
    "adopt|--rule|Never run `yarn`.",
    "adopt|--packet",
    "export",
    "import|shared.md",
    "undo",
    "try|npm ci",
    "check",
    "log",
    "judge|--packet",
    "audit",
    "audit|--staged",
    "debt",
    "learn|--weak",
    "learn|--packet",
    "learn|next",
    "recall|jitter",
    "brief",
    "profile",
    "note|list",
    "note|show|queue-design",
    "task",
    "task|list",
    "task|goal",
    "install",
    "uninstall|--project",
    "doctor",
    "note|add|Owls",
    "task|log|--finding|Owls hoot",
    "task|next|--skip|No doubt",
    "task|done|--abandon|Owls won|--worked|Hooting|--rule|When I hoot, be brief|--next|Sleep",
];

fn words(command: &str) -> Vec<&str> {
    command.split('|').collect()
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compat")
}

fn files_under(folder: &Path) -> impl Iterator<Item = (String, String)> {
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(move |file| {
        let name = file
            .path()
            .strip_prefix(folder)
            .unwrap()
            .display()
            .to_string();
        (name, fs::read_to_string(file.path()).unwrap())
    })
}

/// A sandbox, and each placeholder with what it stands for there.
fn sandbox() -> (Sandbox, [(&'static str, String); 3]) {
    let mut sandbox = Sandbox::new();
    let base = sandbox.base().display().to_string();
    sandbox.set_var("HABITS_STATE_DIR", format!("{base}/state"));
    sandbox.set_var("CLAUDE_CODE_SESSION_ID", "one");
    let flat = base.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    (
        sandbox,
        [
            ("{binary}", BINARY.to_owned()),
            ("{base}", base),
            ("{flat-base}", flat),
        ],
    )
}

fn open(version: &str) -> Sandbox {
    let (sandbox, places) = sandbox();
    let fill = |text: String| {
        places
            .iter()
            .fold(text, |text, (mark, real)| text.replace(mark, real))
    };
    for (name, text) in files_under(&folder().join(version).join("files")) {
        sandbox.write(
            &format!("../{}", fill(name).replace("dot-", ".")),
            fill(text),
        );
    }
    sandbox.git(&["add", "-A"]);
    sandbox
}

fn write_everything(sandbox: &Sandbox) {
    sandbox
        .write("CLAUDE.md", "- Never run `bun`.\n\nSee @docs/gone.md\n")
        .write(
            "shared.md",
            "### Owls\n**When** I see an owl.\n**Do** Hoot.\n<!-- habit: -->\n",
        )
        .write("src/app.js", "// TODO: round the total\n")
        .write("db/1.sql", "select 1;\n")
        .write(
            ".claude/habits/config.yaml",
            "budgets: {project: 7}\ndrift: deny\nreceipt: problems\nwrappers: [slowly]\n",
        );
    let mut agent = Agent::new(sandbox, "one");
    agent.start("startup");
    agent.play_all(&[
        Step::user("Add a cart."),
        Step::bash("npm ci", "added 3 packages"),
        Step::say("I have installed the packages."),
        Step::user("No, never use lodash in this project."),
        Step::bash("pytest", "===== 12 passed in 0.31s ====="),
        Step::say("I have taken it out."),
        Step::user("No, from now on always write dates as ISO 8601."),
    ]);
    let learnt = sandbox.json(&["learn", "--weak"]);
    sandbox
        .habits(&[
            "learn",
            "reject",
            learnt["candidates"][0]["id"].as_str().unwrap(),
        ])
        .ok();
    for command in WRITERS {
        sandbox.habits(&words(command)).ok();
    }
    agent.attempt(&Step::bash("npm i", "")).exits(2);
    // One undo record shows the format.
    let undo = sandbox.base().join("state/undo");
    let records: BTreeSet<_> = files_under(&undo).map(|(name, _)| name).collect();
    for name in records.iter().rev().skip(1) {
        fs::remove_file(undo.join(name)).unwrap();
    }
}

/// Caches, and what is named after the project's path or is compiled into the program.
fn is_kept(name: &str) -> bool {
    let kept = [
        "state/sessions/one/",
        "state/undo/",
        "state/caught/",
        "project/",
        "home/",
    ];
    let left_out = ["/.git/", "/once/", "/skills/", "/agents/"];
    kept.iter().any(|it| name.starts_with(it)) && !left_out.iter().any(|it| name.contains(it))
}

fn record(version: &str) {
    let (sandbox, places) = sandbox();
    write_everything(&sandbox);
    let blank = |text: String| {
        places
            .iter()
            .fold(text, |text, (mark, real)| text.replace(real, mark))
    };
    let target = folder().join(version);
    fs::create_dir(&target).unwrap();
    let files: Vec<_> = files_under(&sandbox.base())
        .filter(|(name, _)| is_kept(name))
        .collect();
    for (name, text) in files {
        let file = target
            .join("files")
            .join(blank(name).replace("/.", "/dot-"));
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, blank(text)).unwrap();
    }
    let lines: Vec<_> = interface(&open(version)).into_iter().collect();
    fs::write(target.join("interface.txt"), lines.join("\n") + "\n").unwrap();
}

/// A line for each command, flag, JSON key, MCP tool and tool argument.
fn interface(sandbox: &Sandbox) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    add_flags(sandbox, &[], &mut lines);
    add_tools(sandbox, &mut lines);
    let mut add = |command: &str, report: Value| {
        assert!(report.get("error").is_none(), "{command}: {report}");
        let path = format!("key {} ", command.replace('|', " "));
        add_keys(&path, &report, &mut lines);
    };
    // These two take an id that another command gives.
    add("judge|--verdicts", verdicts(sandbox));
    let learnt = sandbox.json(&["learn", "--weak"]);
    let candidate = learnt["candidates"][0]["id"].as_str().unwrap();
    add(
        "learn|accept",
        sandbox.json(&["learn", "accept", candidate]),
    );
    for command in REPORTS {
        add(command, sandbox.json(&words(command)));
    }
    lines
}

fn verdicts(sandbox: &Sandbox) -> Value {
    let packet = sandbox.json(&["judge", "--packet"]);
    let seen = json!([{"evidence": "E1", "quote": "Add a cart."}]);
    let score =
        json!({"card": "SYS-02", "verdict": "FAIL", "seen": seen, "inferred": "It guessed."});
    let answer = json!({"packet": packet["packet"], "verdicts": [score]});
    sandbox
        .habits_with_input(&["judge", "--verdicts", "-", "--json"], answer.to_string())
        .ok()
        .json()
}

fn add_keys(path: &str, value: &Value, lines: &mut BTreeSet<String>) {
    for item in value.as_array().into_iter().flatten() {
        add_keys(&format!("{path}[]"), item, lines);
    }
    for (key, inner) in value.as_object().into_iter().flatten() {
        lines.insert(format!("{path}.{key}"));
        add_keys(&format!("{path}.{key}"), inner, lines);
    }
}

fn add_flags(sandbox: &Sandbox, command: &[&str], lines: &mut BTreeSet<String>) {
    let help = sandbox.habits(&[command, &["-h"]].concat()).ok().stdout;
    let name = [&["habits"], command].concat().join(" ");
    lines.insert(format!("command {name}"));
    let mut heading = "";
    for line in help.lines() {
        let entry = line.trim_start();
        let indent = line.len() - entry.len();
        let first = entry.split(' ').next().unwrap();
        let lists_commands =
            heading == "Commands:" || (command.is_empty() && heading != "Options:");
        if indent == 0 {
            heading = line;
        } else if indent <= 6 && entry.starts_with('-') && !heading.starts_with("Example") {
            let flags = entry.split([' ', ',']).filter(|word| !word.is_empty());
            let flags = flags.take_while(|word| word.starts_with('-'));
            lines.extend(flags.map(|flag| format!("flag {name} {flag}")));
        } else if indent == 2 && lists_commands && first != "help" {
            add_flags(sandbox, &[command, &[first]].concat(), lines);
        }
    }
}

fn add_tools(sandbox: &Sandbox, lines: &mut BTreeSet<String>) {
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let requests = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
    ];
    let input = requests.map(|request| format!("{request}\n")).concat();
    let answers = sandbox.habits_with_input(&["mcp"], input).stdout;
    let listing: Value = serde_json::from_str(answers.lines().last().unwrap()).unwrap();
    for tool in listing["result"]["tools"].as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        lines.insert(format!("tool {name}"));
        let arguments = tool["inputSchema"]["properties"]
            .as_object()
            .into_iter()
            .flatten();
        lines.extend(arguments.map(|(argument, _)| format!("tool {name} {argument}")));
    }
}

fn versions() -> Vec<String> {
    let entries = fs::read_dir(folder()).unwrap().map(Result::unwrap);
    let folders = entries.filter(|entry| entry.path().is_dir());
    folders
        .map(|entry| entry.file_name().into_string().unwrap())
        .collect()
}

#[test]
fn every_command_flag_key_and_tool_is_still_there() {
    if let Ok(version) = std::env::var("HABITS_RECORD_COMPAT") {
        record(&version);
    }
    assert!(!versions().is_empty());
    for version in versions() {
        let today = interface(&open(&version));
        let promised = fs::read_to_string(folder().join(&version).join("interface.txt")).unwrap();
        let gone: Vec<_> = promised
            .lines()
            .filter(|line| !today.contains(*line))
            .collect();
        assert!(gone.is_empty(), "{version} had {gone:#?}");
    }
}

#[test]
fn the_files_of_each_version_mean_what_they_meant() {
    for version in versions() {
        let sandbox = open(&version);
        let says =
            |command: &str, text: &str| drop(sandbox.habits(&words(command)).ok().says(text));
        says("board", "2/7");
        says("show|PRJ-01", "One lockfile.");
        says("show|SYS-01", "paused");
        says("cases|PRJ-01", "Ran npm ci");
        says("note|show|retries-need-jitter", "queue-design");
        says("task", "Overdue invoices");
        says("brief", "Round once, on the total");
        assert_eq!(sandbox.json(&["show", "PRJ-01"])["lapses"], 1);
        assert_eq!(
            sandbox.json(&["learn", "--weak"])["candidates"]
                .as_array()
                .unwrap()
                .len(),
            1
        );
        // The archive keeps its id from being used again.
        says("add|--scope|project|when I finish, say so", "PRJ-05");

        // This empties the transcript, so only the journal knows that the tests passed.
        let mut agent = Agent::new(&sandbox, "one");
        for (command, verdict) in [
            ("slowly npm ci", Verdict::Deny),
            ("flyctl deploy", Verdict::Deny),
            ("rm db/1.sql", Verdict::Deny),
            ("git push --force", Verdict::Ask),
            ("git commit -m 'Add invoices'", Verdict::Allow),
        ] {
            let answer = agent.attempt(&Step::bash(command, ""));
            assert_eq!(Verdict::of(&answer), verdict, "{version}: {answer:?}");
        }
        let passed = agent.attempt(&Step::say("All 12 tests pass."));
        assert_eq!(Verdict::of(&passed), Verdict::Allow, "{passed:?}");

        says("undo|--apply", "drop PRJ-03");
        says("show|PRJ-03", "Answer it.");
    }
}

#[test]
fn what_later_versions_added_means_what_it_meant() {
    for version in versions().into_iter().filter(|it| it != "0.1") {
        let sandbox = open(&version);
        let says =
            |command: &str, text: &str| drop(sandbox.habits(&words(command)).ok().says(text));
        says("show|PRJ-01", "pnpm install");
        says("log", "npm i");
        let pushed = sandbox.json(&["try", "git push origin release"]);
        assert_eq!(pushed["blocked"], true);
        for (agent, file) in [
            ("codex", ".codex/hooks.json"),
            ("gemini", ".gemini/settings.json"),
        ] {
            says(&format!("uninstall|--project|--agent|{agent}"), file);
        }
    }
}

#[test]
fn every_encoding_that_a_version_read_is_migrated_to_utf8() {
    type Encode = fn(&str) -> Vec<u8>;
    const RULES: &str = ".claude/rules/habits.md";
    let files = [
        RULES,
        ".claude/habits/gates.md",
        ".claude/habits/archive.md",
        "task_plan.md",
    ];
    let encodings: [(Encode, bool); 4] = [
        (|text| encoding_rs::WINDOWS_1252.encode(text).0.into(), true),
        (
            |text| {
                ["\u{feff}", text]
                    .concat()
                    .encode_utf16()
                    .flat_map(u16::to_le_bytes)
                    .collect()
            },
            true,
        ),
        (
            |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            false,
        ),
        (
            |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            false,
        ),
    ];
    for (encode, gates_run) in encodings {
        let sandbox = open("0.1");
        let texts = files.map(|file| sandbox.read(file) + "\nA “café” – 5 €.\n");
        for (file, text) in files.iter().zip(&texts) {
            sandbox.write(file, encode(text));
        }
        assert_eq!(sandbox.json(&["try", "npm ci"])["blocked"], gates_run);
        sandbox.habits(&["lint"]).says("wrong-encoding");
        sandbox
            .habits(&["lint", "--fix", "--apply"])
            .says("Changed 4 files");
        assert_eq!(files.map(|file| sandbox.read(file)), texts);
        sandbox.habits(&["try", "npm ci"]).exits(1).says("Use pnpm");
    }
}

#[test]
fn an_edit_to_a_windows_1252_file_is_refused_with_its_cause() {
    let sandbox = open("0.1");
    let text = sandbox.read(".claude/rules/habits.md");
    let bytes = encoding_rs::WINDOWS_1252.encode(&text).0;
    sandbox.write(".claude/rules/habits.md", &bytes);
    let edit = sandbox.habits(&["edit", "PRJ-01", "--why", "Speed.", "--apply"]);
    edit.exits(1)
        .says("not valid UTF-8")
        .says("habits lint --fix");
    assert_eq!(
        fs::read(sandbox.path(".claude/rules/habits.md")).unwrap(),
        *bytes
    );
}
