//! Every rule of `review` has a fixture that raises it and a near miss that does not.

use std::path::Path;

use crate::cases::{Agent, Step};
use crate::support::{Run, Sandbox};

const RULES: &str = ".claude/rules/habits.md";
const SYSTEM: &str = "~/.claude/rules/habits.md";
const COMMIT: &str = "I am about to commit.";
const PRICE: &str = "I am about to store a price.";
const NOTHING: [&str; 0] = [];

fn card(id: &str, when: &str, action: &str, keys: &str) -> String {
    format!(
        "### {id} · Card\n**When** {when}\n**Do** {action}\n<!-- habit: id={id} added=2026-06-01 {keys} -->\n\n"
    )
}

/// A card that says nothing like any other.
fn gated(number: usize, gate: &str) -> String {
    let action = format!("Mind `topic{number}`.");
    card(
        &format!("PRJ-0{number}"),
        COMMIT,
        &action,
        &format!("\n gate: {gate}"),
    )
}

/// Each finding of a rule, as `file:line`.
fn found(sandbox: &Sandbox, rule: &str) -> Vec<String> {
    let report = sandbox.habits(&["review", "--json"]).ok().json();
    let findings = report["findings"].as_array().unwrap().iter();
    let findings = findings.inspect(|it| assert!(it["next"][0].is_string(), "{it}"));
    let of_rule = findings.filter(|it| it["rule"] == rule);
    of_rule
        .map(|it| format!("{}:{}", it["file"].as_str().unwrap(), it["line"]))
        .collect()
}

/// `bad` in `file` gives one finding, at this line, and no near miss gives any. Leaves `bad` in place.
#[track_caller]
fn tells_apart(
    sandbox: &Sandbox,
    rule: &str,
    (file, line): (&str, usize),
    bad: &str,
    near_misses: &[&str],
) -> Run {
    for good in near_misses {
        assert_eq!(found(sandbox.write(file, good), rule), NOTHING, "{good}");
    }
    assert_eq!(
        found(sandbox.write(file, bad), rule),
        [format!("{file}:{line}")]
    );
    sandbox.habits(&["review"])
}

/// Runs the commands of a rule's first finding, after which the rule finds nothing.
#[track_caller]
fn mends(sandbox: &Sandbox, rule: &str) {
    let report = sandbox.json(&["review"]);
    let mut findings = report["findings"].as_array().unwrap().iter();
    let finding = findings.find(|it| it["rule"] == rule).unwrap();
    let mut shell = sandbox.command("sh");
    shell.args([
        "-c",
        &format!("{} --apply", finding["next"][0].as_str().unwrap()),
    ]);
    sandbox.finish(shell, "").ok();
    assert_eq!(found(sandbox, rule), NOTHING);
}

/// Sessions that ran one command on a day, in the project or in a folder beside it.
fn sessions(sandbox: &Sandbox, folder: &str, day: &str, number: usize, command: &str) {
    let root = sandbox.root.with_file_name(folder);
    std::fs::create_dir_all(root.join(".claude")).unwrap();
    for serial in 0..number {
        let mut agent = Agent::new(sandbox, &format!("{folder}-{day}-{serial}"));
        agent.is_watched = false;
        agent.play_all(&[Step::user("Go on."), Step::bash(command, "")]);
        let path = agent.transcript.to_str().unwrap();
        let text = sandbox.read(path).replace("2026-12-25", day);
        sandbox.write(
            path,
            text.replace(sandbox.root.to_str().unwrap(), root.to_str().unwrap()),
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn duplicates_among_cards() {
    let sandbox = Sandbox::new();
    let first = card("PRJ-01", COMMIT, "Run the tests.", "");
    let with =
        |action, keys| first.clone() + &card("PRJ-02", "I'm going to make a commit.", action, keys);
    let near_misses = [
        &*with("Run the linter.", ""),
        &format!("{first}## Paused\n\n{}", first.replace("01", "02")),
    ];
    tells_apart(
        &sandbox,
        "duplicate-rule",
        (RULES, 6),
        &with("Run the test suite.", ""),
        &near_misses,
    );
    mends(&sandbox, "duplicate-rule");
    let gate = "\n gate: deny commit until passed test";
    tells_apart(
        &sandbox,
        "duplicate-rule",
        (RULES, 1),
        &with("Run the tests.", gate),
        &[],
    );
}

#[test]
fn duplicates_in_prose() {
    let near_misses = [
        "- Never commit secrets.\n- Never commit to main.\n",
        "1. Check that the port is free\n\nIf not:\n\n1. Check that the port is free\n",
        "- Always validate input.\n\nBefore release:\n\n- [ ] Always validate input.\n",
        "- Use descriptive test names\n\n## Keys\n\n- Use descriptive names\n",
        "- Returns the user\n\n## Other\n\n- Returns the user\n",
    ];
    let bad = "- Never open a PR.\n- Keep it short.\n- Do not open a pull request.\n";
    let sandbox = Sandbox::new();
    tells_apart(
        &sandbox,
        "duplicate-rule",
        ("CLAUDE.md", 3),
        bad,
        &near_misses,
    )
    .says("$EDITOR +3 CLAUDE.md");
    sandbox
        .write("CLAUDE.md", "")
        .write("a/CLAUDE.md", "Never open a PR.")
        .write("b/CLAUDE.md", "Never open a PR.");
    assert_eq!(found(&sandbox, "duplicate-rule"), NOTHING);
}

#[test]
fn a_twin_is_found_across_a_large_file() {
    let rule = |number| format!("- Always run the tests for `module{number}`.\n");
    let text: String = (0..1000).chain([7]).map(rule).collect();
    tells_apart(
        &Sandbox::new(),
        "duplicate-rule",
        ("CLAUDE.md", 1001),
        &text,
        &[],
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_conflict_names_its_winner() {
    let sandbox = Sandbox::new();
    let when = "I am about to install a package.";
    let [npm, pnpm] = [("SYS-01", "Use npm."), ("PRJ-01", "Use pnpm.")];
    sandbox.write(RULES, card(pnpm.0, when, pnpm.1, ""));
    let near_miss = card(npm.0, when, "Pin its version.", "");
    let run = tells_apart(
        &sandbox,
        "conflict",
        (SYSTEM, 1),
        &card(npm.0, when, npm.1, ""),
        &[&near_miss],
    );
    run.says("SYS-01 contradicts PRJ-01; PRJ-01 wins, since its scope is narrower")
        .says(".claude/rules/habits.md:1 says \"Use pnpm.\"")
        .says("habits edit SYS-01 --when MOMENT");

    sandbox.write(SYSTEM, card(npm.0, when, npm.1, "\n gate: deny run yarn"));
    assert_eq!(found(&sandbox, "conflict"), [format!("{RULES}:1")]);
    sandbox
        .habits(&["review"])
        .says("SYS-01 wins, since it has a gate");

    sandbox
        .write(SYSTEM, "")
        .write("CLAUDE.md", "Always use npm to install packages.\n");
    sandbox.habits(&["review"]).says("prose outranks a card");
    mends(&sandbox, "conflict");
}

#[test]
fn conflicts_in_prose_and_with_a_gate() {
    let sandbox = Sandbox::new();
    let near_misses =
        ["- Always set a cache of 24 hours\n- Lists: cache of 1 hour (they don't change)\n"];
    let bad = "- Always use tabs for indentation.\n- Never use tabs for indentation.\n";
    tells_apart(&sandbox, "conflict", ("CLAUDE.md", 2), bad, &near_misses).says("neither outranks");
    sandbox
        .write("CLAUDE.md", "Never use tabs.")
        .write("go/CLAUDE.md", "Always use tabs.");
    assert_eq!(found(&sandbox, "conflict"), NOTHING);

    let with = |action| card("PRJ-01", PRICE, action, "") + &gated(2, "deny run make");
    tells_apart(
        &sandbox,
        "conflict",
        (RULES, 1),
        &with("Run `make prices`."),
        &[&with("Never run `make prices`.")],
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn gates_that_leave_no_way_through() {
    let sandbox = Sandbox::new();
    let pairs = [
        (
            "deny commit until passed npm test",
            "deny run npm",
            "deny run npm except npm test",
        ),
        (
            "deny commit until ran make docs",
            "deny run make",
            "ask run make",
        ),
        (
            "deny stop until edited CHANGELOG.md",
            "deny edit *.md",
            "deny edit *.md except CHANGELOG.md",
        ),
        (
            "deny commit until read docs/**",
            "deny read docs/**",
            "deny read docs/** on main",
        ),
        (
            "deny pr until used Agent(reviewer)",
            "deny use Agent",
            "deny use Agent(planner)",
        ),
        (
            "deny run make until ran just",
            "deny run just until ran make",
            "deny run just until ran ls",
        ),
    ];
    for (waits, bad, good) in pairs {
        let with = |gate| gated(1, waits) + &gated(2, gate);
        tells_apart(&sandbox, "deadlock", (RULES, 5), &with(bad), &[&with(good)]);
        mends(&sandbox, "deadlock");
    }
    let with = |gate| gated(1, "deny run go test with -race") + &gated(2, gate);
    let near_miss = with("deny run go test without -race, -short");
    tells_apart(
        &sandbox,
        "deadlock",
        (RULES, 11),
        &with("deny run go test without -race"),
        &[&near_miss],
    );
}

#[test]
fn a_vague_trigger_fails_only_a_strict_review_and_can_be_ignored() {
    let sandbox = Sandbox::new();
    let with = |when, keys| card("PRJ-01", when, "Count in cents.", keys);
    let bad = with("It is appropriate.", "");
    let near_misses = [
        &*with(PRICE, ""),
        &with("Always.", "\n gate: deny run bc"),
        &format!("<!-- habits: ignore vague-trigger -->\n{bad}"),
    ];
    tells_apart(&sandbox, "vague-trigger", (RULES, 1), &bad, &near_misses)
        .ok()
        .says("\"appropriate\"");
    sandbox.habits(&["review", "--strict"]).exits(1);
    sandbox.write(
        ".claude/habits/config.yaml",
        "lint: {ignore: [vague-trigger]}",
    );
    sandbox
        .habits(&["review", "--strict"])
        .ok()
        .says("1 more ignored");
    sandbox
        .habits(&["lint", "--explain", "vague-trigger"])
        .ok()
        .says("no moment");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_card_that_a_gate_could_hold() {
    let sandbox = Sandbox::new();
    let with = |action| card("PRJ-01", COMMIT, action, "");
    tells_apart(
        &sandbox,
        "gateable-card",
        (RULES, 1),
        &with("Run the tests."),
        &[&with("Think of the reader.")],
    );
    mends(&sandbox, "gateable-card");
    sandbox.write(
        RULES,
        card(
            "PRJ-01",
            "I am about to install a package.",
            "Use pnpm.",
            "",
        ),
    );
    sandbox
        .habits(&["review"])
        .says("the draft is `deny run npm");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_probation_that_is_served() {
    let sandbox = Sandbox::new();
    let lapsed = |day| {
        card(
            "PRJ-01",
            PRICE,
            "Count in cents.",
            &format!("status=probation lapses=1 last_lapse={day}"),
        )
    };
    assert_eq!(
        found(
            sandbox.write(RULES, lapsed("2025-01-01")),
            "served-probation"
        ),
        NOTHING
    );
    sessions(&sandbox, "project", "2026-12-20", 10, "ls");
    tells_apart(
        &sandbox,
        "served-probation",
        (RULES, 1),
        &lapsed("2025-01-01"),
        &[&lapsed("2026-12-10")],
    );
    mends(&sandbox, "served-probation");
    assert!(sandbox.read(RULES).contains("status=active"));
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_session_card_is_offered_unless_a_lasting_rule_says_it() {
    let sandbox = Sandbox::new();
    Agent::new(&sandbox, "one").start("startup");
    sandbox
        .habits(&[
            "add",
            "Never open a pull request",
            "--scope",
            "session",
            "--apply",
        ])
        .ok();
    assert_eq!(
        found(
            sandbox.write("CLAUDE.md", "Do not open a PR."),
            "session-card"
        ),
        NOTHING
    );
    assert_eq!(
        found(sandbox.write("CLAUDE.md", ""), "session-card").len(),
        1
    );
    mends(&sandbox, "session-card");
    assert!(sandbox.read(RULES).contains("pull request"));
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn dead_weight_takes_ninety_days_of_transcripts() {
    let sandbox = Sandbox::new();
    let with = |when, keys| card("PRJ-01", when, "Say what will change.", keys);
    let bad = with("I am about to run `terraform apply`.", "");
    sessions(&sandbox, "project", "2026-12-01", 5, "cargo build");
    assert_eq!(found(sandbox.write(RULES, &bad), "dead-weight"), NOTHING);
    sessions(&sandbox, "project", "2026-08-01", 1, "terraform apply");
    let near_misses = [
        &*with("I am about to run `cargo build`.", ""),
        &with(PRICE, ""),
        &with(PRICE, "\n gate: deny run cargo build without --locked"),
        &bad.replace("2026-06-01", "2026-11-01"),
        &bad.replace("added", "stakes=critical added"),
    ];
    tells_apart(&sandbox, "dead-weight", (RULES, 1), &bad, &near_misses).says("in 5 sessions");
    mends(&sandbox, "dead-weight");
    tells_apart(
        &sandbox,
        "dead-weight",
        (RULES, 1),
        &gated(2, "deny run helm"),
        &[],
    )
    .says("--gate-only");

    sandbox.write(RULES, "");
    let file = ".claude/rules/habits-db.md";
    let scoped = format!(
        "---\npaths: [\"db/**\"]\n---\n{}",
        card("PTH-db-01", PRICE, "Count in cents.", "")
    );
    tells_apart(&sandbox, "dead-weight", (file, 4), &scoped, &[]);
    sessions(&sandbox, "project", "2026-12-02", 1, "cat db/schema.sql");
    assert_eq!(found(&sandbox, "dead-weight"), NOTHING);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_system_card_that_matters_in_one_project() {
    let sandbox = Sandbox::new();
    sessions(&sandbox, "project", "2026-12-01", 5, "ls");
    sessions(&sandbox, "shop", "2026-12-01", 3, "ls && terraform plan");
    let with = |when| card("SYS-01", when, "Say what will change.", "");
    let (bad, good) = (
        with("I am about to run `terraform plan`."),
        with("I am about to run `ls`."),
    );
    tells_apart(&sandbox, "narrow-card", (SYSTEM, 1), &bad, &[&good]).says("only in shop");
    mends(&sandbox, "narrow-card");
    assert!(
        sandbox
            .read(&format!("../shop/{RULES}"))
            .contains("terraform")
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_card_that_two_projects_have() {
    let sandbox = Sandbox::new();
    let with = |action| card("PRJ-01", PRICE, action, "");
    sessions(&sandbox, "shop", "2026-12-01", 1, "ls");
    sandbox.write(&format!("../shop/{RULES}"), with("Always count in cents."));
    tells_apart(
        &sandbox,
        "shared-card",
        (RULES, 1),
        &with("Count in cents."),
        &[&with("Name its currency.")],
    );
    mends(&sandbox, "shared-card");
}

#[test]
fn a_worktree_or_a_clone_is_no_other_project() {
    let sandbox = Sandbox::new();
    sandbox
        .write(RULES, card("PRJ-01", PRICE, "Count in cents.", ""))
        .commit_all("Start");
    sandbox.git(&["worktree", "add", "-q", "../tree"]);
    sandbox.git(&["clone", "-q", ".", "../clone"]);
    sandbox.git(&["remote", "add", "origin", "../upstream"]);
    sandbox.git(&[
        "-C",
        "../clone",
        "remote",
        "set-url",
        "origin",
        "../upstream",
    ]);
    for folder in ["tree", "clone"] {
        sessions(&sandbox, folder, "2026-12-01", 1, "ls");
    }
    assert_eq!(found(&sandbox, "shared-card"), NOTHING);
}

#[track_caller]
fn assert_clean(sandbox: &Sandbox, cards: usize) {
    for command in ["lint", "review"] {
        let report = sandbox.habits(&[command, "--strict", "--json"]).ok().json();
        assert!(report["cards"].as_u64().unwrap() >= cards as u64);
    }
}

#[test]
fn a_fresh_setup_is_clean() {
    for pack in ["core", "safety", "craft", "truth", "communication", "all"] {
        let sandbox = Sandbox::new();
        sandbox
            .write(
                "package.json",
                r#"{"scripts": {"test": "vitest", "typecheck": "tsc"}}"#,
            )
            .write("pnpm-lock.yaml", "")
            .write("tsconfig.json", "{}")
            .write("vendor/lib.js", "")
            .write("src/api.generated.ts", "// @generated")
            .write("db/migrations/001_orders.sql", "");
        if pack == "all" {
            sandbox.write("~/.claude/habits/config.yaml", "budgets: {system: 20}");
        }
        sandbox.habits(&["setup", "--pack", pack, "--apply"]).ok();
        assert_clean(&sandbox, if pack == "all" { 20 } else { 3 });
    }
}

/// A sandbox whose project holds these folders, from under `base` in the repository.
fn copy_of(folders: &[&str], base: &str) -> Sandbox {
    let (sandbox, base) = (
        Sandbox::new(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join(base),
    );
    let entries = folders
        .iter()
        .flat_map(|it| walkdir::WalkDir::new(base.join(it)));
    for file in entries
        .map(|it| it.unwrap().into_path())
        .filter(|it| it.is_file())
    {
        let name = file.strip_prefix(&base).unwrap().to_str().unwrap();
        sandbox.write(name, std::fs::read(&file).unwrap());
    }
    sandbox
}

#[test]
fn the_example_is_clean() {
    assert_clean(&copy_of(&["."], "docs/example"), 7);
}

#[test]
fn this_repositorys_own_cards_are_clean_and_their_gates_fire() {
    let sandbox = copy_of(&[".claude/rules", "src/hook"], "");
    assert_clean(&sandbox, 8);
    for (command, status) in [
        ("./install.sh --apply", 1),
        ("HOME=/tmp/scratch ./install.sh --apply", 0),
        ("echo '{}' > .claude/settings.json", 1),
        ("echo 'println!(\"x\");' > src/lint/new.rs", 1),
        ("echo 'println!(\"x\");' > src/view/new.rs", 0),
        ("echo 'use std::fs;' > src/gate/new.rs", 1),
        ("echo 'use std::fs;' > src/store/new.rs", 0),
    ] {
        sandbox.habits(&["try", command]).exits(status);
    }
}

/// Whether two lines under different headings are reported as a conflict.
fn clash(pair: &str) -> bool {
    let (first, second) = pair.split_once('|').unwrap();
    let text = format!("# Style\n\n- {first}\n\n# More\n\n- {second}\n");
    !found(Sandbox::new().write("CLAUDE.md", text), "conflict").is_empty()
}

#[test]
fn two_numbers_for_one_setting_are_a_conflict() {
    for pair in [
        "Keep lines under 100 characters.|Maximum line length is 120.",
        "Line length: 88|Line length: 120 characters",
        "Use 2 spaces for indentation.|Use 4-space indentation.",
        "Test coverage must be at least 80%.|Maintain 90% coverage.",
        "Target Python 3.11.|This project uses Python 3.12.",
        "Keep functions under 50 lines.|Functions must not exceed 30 lines.",
        "The request timeout is 30 seconds.|The request timeout is 60 seconds.",
        "Keep the commit subject under 50 characters.|Commit subject lines: max 72 chars.",
    ] {
        assert!(clash(pair), "{pair}");
    }
}

#[test]
fn two_lines_that_can_both_be_followed_are_no_conflict() {
    for pair in [
        "Use 4 spaces in Python.|Use 2 spaces in YAML.",
        "Keep lines under 100 characters.|Keep commit subjects under 72 characters.",
        "Use Node 20.|Use Node 20.11.",
        "Node 18 or later.|Use Node 20.",
        "Port: 3000|Port: 8080",
        "Create a draft invoice (kind: 18).|Create a final draft invoice (kind: 21).",
        "Never print unmasked card numbers.|Always mask card numbers that you print.",
        "Always `just seed`, never run seed scripts directly.|Never run seed scripts directly, always use the recipe.",
        "Never use `fastfmt` for generated files.|Prefer `fastfmt` when the diff is large.",
    ] {
        assert!(!clash(pair), "{pair}");
    }
}
