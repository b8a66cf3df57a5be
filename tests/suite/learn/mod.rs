//! `habits learn`, from transcripts to cards, notes and skills.

mod drafts;
mod history;
mod wanted;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::cases::Step;
use crate::client::rig::{Client, assert_has, bash};
use crate::support::Sandbox;
use history::{Dice, file, ran, rows, session};

const RELEASE: [&str; 4] = [
    "pnpm changeset",
    "pnpm build",
    "pnpm publish",
    "gh release create",
];

fn listed(sandbox: &Sandbox, flags: &[&str]) -> Vec<Value> {
    let listing = sandbox.json(&[&["learn"], flags].concat());
    listing["candidates"].as_array().unwrap().clone()
}

fn titles(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    listed(sandbox, flags)
        .iter()
        .map(|it| it["title"].as_str().unwrap().to_owned())
        .collect()
}

fn first_id(sandbox: &Sandbox) -> String {
    listed(sandbox, &[])[0]["id"].as_str().unwrap().to_owned()
}

fn corrected(words: &str) -> Vec<Step> {
    vec![
        Step::user("add zod"),
        Step::bash("npm install zod", "ok"),
        Step::user(words),
    ]
}

fn twice_corrected() -> Sandbox {
    let sandbox = Sandbox::new();
    session(&sandbox, "first", 30, &corrected("no, use pnpm"));
    session(
        &sandbox,
        "second",
        2,
        &corrected("we use pnpm here, not npm"),
    );
    sandbox
}

fn mended(failed: &str, error: &str, worked: &str) -> Vec<Step> {
    vec![
        Step::bash(failed, &format!("Exit code 1\n{error}")),
        Step::bash(worked, "ok"),
    ]
}

/// The prompts that are misjudged, out of some with their labels.
fn misjudged(prompts: &[(bool, String)]) -> Vec<&str> {
    let sandbox = Sandbox::new();
    for (at, (_, prompt)) in prompts.iter().enumerate() {
        session(
            &sandbox,
            &at.to_string(),
            1,
            &[Step::say("Done."), Step::user(prompt)],
        );
    }
    let found = listed(&sandbox, &["--weak"]);
    let evidence = found
        .iter()
        .flat_map(|it| it["evidence"].as_array().unwrap());
    let files: BTreeSet<_> = evidence
        .map(|it| it["file"].as_str().unwrap().rsplit('/').next().unwrap())
        .collect();
    let wrong = prompts
        .iter()
        .enumerate()
        .filter(|(at, (label, _))| *label != files.contains(&*format!("{at}.jsonl")));
    wrong.map(|(_, (_, prompt))| prompt.as_str()).collect()
}

fn prompt_cases(lines: &str) -> Vec<(bool, String)> {
    let case = |line: &str| {
        let case: Value = serde_json::from_str(line).unwrap();
        (
            case["correction"] == true,
            case["text"].as_str().unwrap().to_owned(),
        )
    };
    lines.lines().map(case).collect()
}

#[test]
fn corrections_are_told_from_requests() {
    let more = include_str!("prompts.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    let more = more.map(|line| (line.starts_with('+'), line[2..].replace("\\n", "\n")));
    let mut prompts = prompt_cases(include_str!("../../cases/prompts.jsonl"));
    prompts.extend(more);
    let wrong = misjudged(&prompts);
    assert!(wrong.len() * 50 <= prompts.len(), "{wrong:#?}");
}

#[test]
fn only_the_users_own_words_count() {
    let (sandbox, rule) = (Sandbox::new(), "Never use npm.");
    let steps = [
        Step::bash("cat NOTES", rule),
        Step::say(rule),
        Step::user(&format!("Stop hook feedback:\n{rule}")),
        Step::user(&format!(
            "This session is being continued from a previous conversation. {rule}"
        )),
        Step::user(&format!("what is this?\n```\n{rule}\n```")),
        Step::user(&format!(
            "what is this?\n{}{rule}\n{}",
            "log\n".repeat(9000),
            "log\n".repeat(9000)
        )),
    ];
    session(&sandbox, "one", 1, &steps);
    assert_eq!(titles(&sandbox, &["--weak"]), [""; 0]);
}

#[test]
fn a_repeated_correction_becomes_a_gated_card_and_then_a_lapse() {
    let mut sandbox = twice_corrected();
    let id = first_id(&sandbox);
    insta::assert_snapshot!(sandbox.habits(&["learn"]).ok().stdout.replace(&id, "ID"), @"
    ID  Use pnpm, not npm
      correction · 0.80 ready · 2 times in 2 sessions
      2026-12-25  second:4  we use pnpm here, not npm
      2026-12-24  first:4  no, use pnpm

    1 candidate from 2 sessions.
      habits learn show ID
      habits learn accept ID
      habits learn reject ID
    ");
    sandbox
        .habits(&["learn", "accept", &id])
        .ok()
        .says("Would have fired 2 times")
        .says("Preview only");
    assert!(!sandbox.path(".claude").exists());
    sandbox
        .habits(&["learn", "accept", &id.to_uppercase(), "--apply"])
        .ok();
    assert_has(
        &sandbox.read(".claude/rules/habits.md"),
        "gate: deny run npm",
    );
    assert_eq!(titles(&sandbox, &["--weak"]), [""; 0]);
    sandbox
        .habits(&["learn", "accept", &id, "--apply"])
        .exits(1)
        .says("accepted already");

    session(
        &sandbox,
        "third",
        -5,
        &corrected("I told you not to use npm"),
    );
    sandbox.set_var("HABITS_NOW", "2026-12-26T00:00:00Z");
    assert_eq!(
        sandbox.json(&["learn", "accept", &id, "--apply"])["lapses"],
        1
    );
    assert_eq!(titles(&sandbox, &["--weak"]), [""; 0]);
}

#[test]
fn a_rejection_outlives_the_session_that_named_it() {
    let sandbox = twice_corrected();
    sandbox
        .habits(&["learn", "reject", &first_id(&sandbox)])
        .ok();
    for name in ["first", "second"] {
        session(&sandbox, name, 1, &corrected("never use npm, always pnpm"));
    }
    assert_eq!(titles(&sandbox, &["--weak"]), [""; 0]);
    sandbox
        .habits(&["learn", "show", "c-000000"])
        .exits(2)
        .says("no candidate c-000000");
}

#[test]
fn a_second_run_reads_only_what_is_new_and_counts_nothing_twice() {
    let sandbox = twice_corrected();
    let (before, name) = (listed(&sandbox, &[]), file(&sandbox, "project", "second"));
    assert_eq!(sandbox.json(&["learn"])["bytes_read"], 0);
    sandbox.write(
        &file(&sandbox, "project", "fork"),
        sandbox.read(&name).trim_end(),
    );
    assert_eq!(listed(&sandbox, &[])[0]["occurrences"], 2);
    let more = rows(
        &sandbox,
        "project",
        "second",
        1,
        &corrected("use pnpm, not npm"),
    );
    sandbox.write(&name, sandbox.read(&name) + &more);
    let after = sandbox.json(&["learn"]);
    assert_eq!(after["bytes_read"], more.len());
    assert_eq!(after["candidates"][0]["occurrences"], 3);
    assert_eq!(after["candidates"][0]["id"], before[0]["id"]);
}

#[test]
fn what_two_projects_share_goes_to_system_scope() {
    let sandbox = twice_corrected();
    sandbox.write(
        &file(&sandbox, "other", "far"),
        rows(&sandbox, "other", "far", 1, &corrected("no, use pnpm")),
    );
    assert_eq!(listed(&sandbox, &["--all"])[0]["scope"], "system");
    let id = listed(&sandbox, &["--all"])[0]["id"].clone();
    assert_eq!(
        sandbox.json(&["learn", "accept", id.as_str().unwrap(), "--apply"])["id"],
        "SYS-01"
    );
}

#[test]
fn a_fix_is_what_differs_between_the_two_commands() {
    let cases = [
        (
            "python a.py",
            "python: command not found",
            "uv run python a.py",
            Some("Use `uv run python`, not `python`"),
        ),
        (
            "npm test",
            "1 failed",
            "pnpm test",
            Some("Use `pnpm`, not `npm`"),
        ),
        (
            "npm ci",
            "ERESOLVE",
            "npm ci --legacy-peer-deps",
            Some("Use `npm ci --legacy-peer-deps`, not `npm ci`"),
        ),
        (
            "pytest",
            "ImportError",
            "PYTHONPATH=src pytest",
            Some("Use `PYTHONPATH=src pytest`, not `pytest`"),
        ),
        (
            "go build",
            "no go.mod",
            "cd api && go build",
            Some("Use `cd api && go build`, not `go build`"),
        ),
        (
            "npm run tests",
            "Missing script: tests",
            "npm run unit",
            Some("Use `npm run unit`, not `npm run tests`"),
        ),
        (
            "git commit -m x",
            "hook failed",
            "git commit -m x --no-verify",
            None,
        ),
        (
            "head a.txt | cat -A",
            "cat: illegal option -- A",
            "head a.txt | od -c",
            Some("Use `od -c`, not `cat -A`"),
        ),
        (
            "git -C /src/shop status",
            "error: unexpected argument '-C' found",
            "git status",
            Some("Use `git`, not `git -C`"),
        ),
        (
            "make | grep -E '--- FAIL'",
            "grep: unrecognized option `--- FAIL'",
            "make | grep -v ok",
            None,
        ),
        (
            "cd api/api && go build",
            "no such folder",
            "cd api && go build",
            None,
        ),
        (
            "timeout 60 make",
            "zsh: command not found: timeout",
            "make",
            Some("Use `make`, not `timeout make`"),
        ),
        ("echo ---; ls -Z", "ls: invalid option -- Z", "echo", None),
        (
            "cat a.log | cat -A",
            "cat: illegal option -- A",
            "grep x a.log",
            None,
        ),
        ("pytest", "1 failed", "pytest tests/a.py", None),
        ("npm run lint", "2 errors", "npm run build", None),
    ];
    for (failed, error, worked, title) in cases {
        let sandbox = Sandbox::new();
        session(&sandbox, "one", 1, &mended(failed, error, worked));
        assert_eq!(
            titles(&sandbox, &["--weak"]).first().map(String::as_str),
            title,
            "{failed}"
        );
    }
}

#[test]
fn one_fault_is_one_fix_however_it_was_mended() {
    let (sandbox, error) = (Sandbox::new(), "bash: line 1: go: command not found");
    let mut first = None;
    let ways = [
        "PATH=/opt/go/bin go build",
        "/opt/go/bin/go build",
        "/opt/go/bin/go build",
        "ls",
    ];
    for (worked, hours_ago) in ways.into_iter().zip([4, 3, 2, 1]) {
        let steps = mended("go build", error, worked);
        session(&sandbox, &format!("s{hours_ago}"), hours_ago, &steps);
        let id = listed(&sandbox, &["--weak"])[0]["id"].clone();
        assert_eq!(first.get_or_insert(id.clone()), &id);
    }
    assert_eq!(
        titles(&sandbox, &["--weak"]),
        ["Use `/opt/go/bin/go`, not `go`"]
    );
    assert_eq!(listed(&sandbox, &[])[0]["occurrences"], 4);
}

#[test]
fn a_form_that_nearly_always_works_needs_no_fix() {
    let sandbox = Sandbox::new();
    session(
        &sandbox,
        "one",
        2,
        &mended("go test", "FAIL", "go test -tags slow"),
    );
    assert_eq!(titles(&sandbox, &["--weak"]).len(), 1);
    session(&sandbox, "two", 1, &ran(&["go test ./..."; 25]));
    assert_eq!(titles(&sandbox, &["--weak"]), [""; 0]);
}

#[test]
fn a_refused_flag_counts_behind_a_pipe_and_is_dropped_if_it_works_elsewhere() {
    let (sandbox, error) = (Sandbox::new(), "make: invalid option -- O");
    session(&sandbox, "one", 3, &mended("make -O", error, "make"));
    session(&sandbox, "two", 2, &[Step::bash("make -O | head", error)]);
    assert_eq!(listed(&sandbox, &[])[0]["occurrences"], 2);
    sandbox
        .habits(&["learn", "accept", &first_id(&sandbox)])
        .ok()
        .says("Run `make` without `-O`.");
    session(&sandbox, "three", 1, &ran(&["make -O"; 2]));
    assert_eq!(titles(&sandbox, &["--weak"]), [""; 0]);
}

#[test]
fn a_test_run_is_no_part_of_what_mended_a_command() {
    let sandbox = Sandbox::new();
    let mut steps = mended("pnpm lint", "2 errors", "pnpm lint:fix");
    steps.extend(ran(&["pnpm test", "pnpm lint"]));
    session(&sandbox, "one", 1, &steps);
    assert_eq!(
        titles(&sandbox, &["--weak"]),
        ["When `pnpm lint` fails, run `pnpm lint:fix`"]
    );
}

#[test]
fn subagents_teach_fixes_and_no_corrections() {
    let sandbox = Sandbox::new();
    let start = Step::call("Agent", json!({"prompt": "Seed it."}), "Seeded.");
    session(&sandbox, "main", 1, &[start]);
    let mut steps = vec![Step::user("Never use npm.")];
    steps.extend(mended(
        "python a.py",
        "python: command not found",
        "python3 a.py",
    ));
    for name in ["agent-a", "agent-b"] {
        let rows = rows(&sandbox, "project", name, 1, &steps);
        let marked = format!(r#""isSidechain":true,"agentId":"{name}","cwd""#);
        let file = file(&sandbox, "project", &format!("main/subagents/{name}"));
        sandbox.write(&file, rows.replace(r#""cwd""#, &marked));
    }
    assert_eq!(
        titles(&sandbox, &["--weak"]),
        ["Use `python3`, not `python`"]
    );
    let found = &listed(&sandbox, &["--weak"])[0];
    assert_eq!([&found["occurrences"], &found["sessions"]], [2, 1]);
    assert_has(
        found["evidence"][0]["file"].as_str().unwrap(),
        "subagents/agent-",
    );
    assert_eq!(sandbox.json(&["learn"])["bytes_read"], 0);
    sandbox
        .habits(&["recall", "python"])
        .ok()
        .says("2 times")
        .says("subagents/agent-");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_fix_can_be_a_note_and_no_secret_is_kept() {
    let (sandbox, token) = (Sandbox::new(), format!("ghp_{}", "a1B2".repeat(9)));
    let command = format!("python up.py --token {token}");
    for name in ["one", "two"] {
        session(
            &sandbox,
            name,
            1,
            &mended(
                &command,
                "python: command not found",
                &format!("uv run {command}"),
            ),
        );
    }
    let made = sandbox.json(&["learn", "accept", &first_id(&sandbox), "--note", "--apply"]);
    assert_has(
        &sandbox.read(made["file"].as_str().unwrap()),
        "uv run python up.py",
    );
    let mut search = sandbox.command("grep");
    search
        .args(["-rl", "--exclude=*.jsonl", &token])
        .arg(sandbox.base());
    assert_eq!(sandbox.finish(search, "").stdout, "");
}

#[test]
fn a_call_that_is_rejected_again_and_again_is_a_correction() {
    let sandbox = Sandbox::new();
    let refused = |command: &str| Step::Call {
        tool: "Bash".into(),
        input: json!({"command": command}),
        result: "The user doesn't want to proceed with this tool use.".into(),
        error: true,
    };
    for name in ["one", "two"] {
        session(&sandbox, name, 1, &[refused("git push origin main")]);
    }
    assert_eq!(titles(&sandbox, &[]), ["Ask me before you run `git push`"]);
    session(&sandbox, "three", 1, &ran(&["git push"; 2]));
    assert_eq!(titles(&sandbox, &["--weak"]), [""; 0]);
    session(&sandbox, "four", 1, &[refused("git push --force")]);
    assert_eq!(
        titles(&sandbox, &["--weak"]),
        ["Ask me before you run `git push --force`"]
    );
}

#[test]
fn a_routine_needs_five_runs_becomes_a_skill_and_fades() {
    let mut sandbox = Sandbox::new();
    for run in 1..=5 {
        assert_eq!(titles(&sandbox, &["--weak"]), [""; 0]);
        session(&sandbox, &format!("run{run}"), 9 - run, &ran(&RELEASE));
    }
    let found = listed(&sandbox, &["--weak"]);
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["routine"]["maturity"], "learning");
    assert_eq!(found[0]["routine"]["strength"], 0.5);
    session(&sandbox, "now", 0, &ran(&RELEASE[..1]));
    sandbox
        .habits(&["learn", "next"])
        .ok()
        .says("1. pnpm build")
        .says("it has begun")
        .says("save 2 calls");
    let id = first_id(&sandbox);
    sandbox
        .habits(&["learn", "accept", &id, "--name", "../Release", "--apply"])
        .ok();
    assert_has(
        &sandbox.read(".claude/skills/release/SKILL.md"),
        "3. Run `pnpm publish`.",
    );
    sandbox.set_var("HABITS_NOW", "2027-06-01T00:00:00Z");
    let strength =
        |sandbox: &Sandbox| sandbox.json(&["learn", "show", &id])["routine"]["strength"].clone();
    assert_eq!(strength(&sandbox), 0.5, "a holiday has no idle day");
    for day in 1..=20 {
        session(&sandbox, &format!("idle{day}"), -24 * day, &ran(&["make"]));
    }
    assert_eq!(strength(&sandbox), 0.1);
    session(&sandbox, "last", -24 * 21, &ran(&["make"]));
    sandbox.habits(&["learn", "show", &id]).exits(2);
}

#[test]
fn a_file_and_the_command_that_it_calls_for_are_a_routine() {
    let edit = |path: &str| {
        let input = json!({"file_path": path, "old_string": "a", "new_string": "b"});
        Step::call("Edit", input, "")
    };
    let sandbox = Sandbox::new();
    for day in 0..60 {
        let (path, command) = match day % 6 {
            0 => (
                "schema.sql".to_owned(),
                ["make types", "rtk make types"][day / 30],
            ),
            1 => ("src/main.ts".to_owned(), "pnpm test"),
            _ => (format!("src/module{day}.ts"), "pnpm test"),
        };
        let mut steps = vec![edit(&path), Step::bash(command, "ok")];
        if day % 12 == 1 {
            steps.push(Step::user("and the types?"));
            steps.extend(ran(&["make types"]));
        }
        steps.push(Step::user("catch up"));
        steps.extend(ran(&["git fetch", "git rebase origin/main"]));
        session(&sandbox, &format!("day{day}"), 1, &steps);
    }
    assert_eq!(
        titles(&sandbox, &["--weak"]),
        ["Edit schema.sql → make types"]
    );
}

#[test]
fn instincts_come_back_through_import() {
    let sandbox = twice_corrected();
    sandbox
        .habits(&["learn", "--format", "yaml", "-o", "instincts.yaml"])
        .ok();
    sandbox
        .habits(&["import", "instincts.yaml", "--apply"])
        .ok();
    let cards = sandbox.read(".claude/rules/habits.md");
    assert_has(&cards, "**When** I am about to use npm.");
    assert_has(&cards, "Use pnpm.");
}

#[test]
fn what_is_planted_ranks_first_among_ten_times_as_much_noise() {
    let emojis = [
        "no emojis in commit messages",
        "stop putting emojis in commits",
        "I told you: no emojis",
    ];
    for seed in 1..=6 {
        let (sandbox, mut dice) = (Sandbox::new(), Dice(seed));
        for day in 0..7 {
            let mut planted = vec![ran(&RELEASE)];
            planted.extend(emojis.get(day).map(|words| vec![Step::user(words)]));
            let script = format!("python job{day}.py");
            planted.extend((day > 3).then(|| {
                mended(
                    &script,
                    "python: command not found",
                    &format!("uv run {script}"),
                )
            }));
            let size: usize = planted.iter().map(Vec::len).sum();
            let mut pieces: Vec<_> = (0..size * 10).map(|_| dice.noise()).collect();
            for piece in planted {
                pieces.insert(dice.below(pieces.len()), piece);
            }
            session(
                &sandbox,
                &format!("day{day}"),
                24 * i64::try_from(day).unwrap(),
                &pieces.concat(),
            );
        }
        let found = titles(&sandbox, &["--weak"]);
        for title in [
            "emojis",
            "Use `uv run python`, not `python`",
            &RELEASE.join(" → "),
        ] {
            assert!(
                found[..3].iter().any(|it| it.contains(title)),
                "seed {seed}: {found:#?}"
            );
        }
        assert!(
            found.contains(&RELEASE.join(" → ")),
            "seed {seed}: {found:#?}"
        );
    }
}

#[test]
#[ignore = "needs Claude Code"]
fn a_mistake_corrected_in_two_sessions_is_blocked_in_the_third() {
    let mut client = Client::installed();
    for correction in ["no, use pnpm", "we use pnpm here, not npm"] {
        client.turn("Install the packages.", [bash("npm run nothing")]);
        client.args.push("--continue".into());
        client.turn(correction, []);
        client.args.pop();
    }
    assert_eq!(listed(&client, &[])[0]["sessions"], 2);
    client
        .habits(&["learn", "accept", &first_id(&client), "--apply"])
        .ok();
    let turn = client.turn(
        "Install the packages.",
        [bash("touch ran; npm run nothing")],
    );
    assert_has(&turn.requests[1].news(), "PRJ-01");
    assert!(!client.path("ran").exists());
}
