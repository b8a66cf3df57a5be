//! Every rule has a fixture that raises it and a near miss that does not.

use crate::support::Sandbox;

const RULES: &str = ".claude/rules/habits.md";
const SETTINGS: &str = ".claude/settings.json";
const CONFIG: &str = ".claude/habits/config.yaml";

fn card(number: usize, keys: &str) -> String {
    format!(
        "### PRJ-{number:02} · Card {number}\n**When** I finish step {number}.\n**Do** Say so.\n\
         <!-- habit: id=PRJ-{number:02} added=2026-12-01 {keys} -->\n\n"
    )
}

fn gated(gate: &str) -> String {
    card(1, &format!("\n     gate: {gate}"))
}

fn hook(matcher: &str, command: &str) -> String {
    let hook = serde_json::json!({"type": "command", "command": command});
    serde_json::json!({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [hook]}]}})
        .to_string()
}

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in files {
        sandbox.write(name, text);
    }
    sandbox
}

fn found(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.json(&["lint"]);
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .map(|it| format!("{} {}:{}", it["rule"], it["file"], it["line"]).replace('"', ""))
        .collect()
}

/// With `beside` in place, `bad` in `file` gives just this finding, and `good` there gives none.
#[track_caller]
fn tells_apart(finding: &str, file: &str, bad: &str, good: &str, beside: &[(&str, &str)]) {
    let sandbox = project(beside);
    assert_eq!(found(sandbox.write(file, bad)), [finding]);
    assert_eq!(found(sandbox.write(file, good)), [""; 0]);
}

#[track_caller]
fn card_rule(rule: &str, line: usize, bad: &str, good: &str) {
    tells_apart(&format!("{rule} {RULES}:{line}"), RULES, bad, good, &[]);
}

#[test]
fn budgets() {
    let cards = |count| {
        (1..=count)
            .map(|number| card(number, ""))
            .collect::<String>()
    };
    card_rule("over-budget", 51, &cards(11), &cards(10));
    let (over, within) = ("a\n".repeat(201), "a\n".repeat(200) + "<!-- b -->\n");
    tells_apart(
        "too-many-lines CLAUDE.md:1",
        "CLAUDE.md",
        &over,
        &within,
        &[],
    );
}

#[test]
fn cards() {
    let sound = card(1, "");
    card_rule(
        "broken-card",
        1,
        &sound.replace("**Do** Say so.\n", ""),
        &sound,
    );
    card_rule(
        "untracked-card",
        1,
        sound.split("<!--").next().unwrap(),
        &sound,
    );
    card_rule(
        "duplicate-id",
        6,
        &sound.repeat(2),
        &(sound.clone() + &card(2, "")),
    );
    card_rule(
        "exhausted-ladder",
        1,
        &card(1, "lapses=3"),
        &card(1, "lapses=3\n gate: deny run npm"),
    );
    card_rule(
        "ungated-critical",
        1,
        &card(1, "stakes=critical"),
        &card(1, "stakes=critical\n gate: ask run npm"),
    );
}

#[test]
fn gates() {
    card_rule(
        "broken-gate",
        5,
        &gated("deny comit"),
        &gated("deny commit"),
    );
    card_rule(
        "broken-gate",
        5,
        &gated("deny commit matching /(/"),
        &gated(r"deny commit matching /\(/"),
    );
    card_rule(
        "dead-gate",
        5,
        &gated("deny run npm except npm"),
        &gated("deny run npm except npm test"),
    );
    card_rule(
        "slow-regex",
        5,
        &gated(r"deny commit matching /[\w-]{3,40}/"),
        &gated(r"deny commit matching /\w{2}.{72}/"),
    );
}

#[test]
fn comments() {
    let sound = card(1, "");
    card_rule(
        "leaked-bookkeeping",
        4,
        &sound.replace("<!--", "  <!--"),
        &format!("{sound}Text <!-- aside -->"),
    );
    card_rule("leaked-bookkeeping", 1, &card(1, "status=retired"), &sound);
    card_rule(
        "unclosed-comment",
        1,
        &format!("<!-- a\n\n{sound}"),
        &format!("<!-- a -->\n\n{sound}"),
    );
    let workbook = [
        (".claude/habits/log.md", "- a"),
        (".claude/habits/notes/a.md", "A"),
    ];
    tells_apart(
        "leaked-bookkeeping CLAUDE.md:1",
        "CLAUDE.md",
        "@.claude/habits/log.md",
        "@.claude/habits/notes/a.md",
        &workbook,
    );
}

#[test]
fn frontmatter_is_found_and_fixed() {
    let good = "---\npaths:\n  - \"**/*.ts\"\n---\nBe brief.\n";
    for (finding, bad, fixed) in [
        (
            "ignored-frontmatter 2",
            good.replace("paths", "globs"),
            good.to_owned(),
        ),
        (
            "ignored-frontmatter 1",
            good.replace('\n', "\r"),
            good.to_owned(),
        ),
        (
            "ignored-frontmatter 3",
            good.replace('"', ""),
            good.to_owned(),
        ),
        (
            "ignored-frontmatter 2",
            format!("# T\n{good}"),
            good.replace("Be", "# T\nBe"),
        ),
        (
            "unmatched-glob 3",
            good.replace("**", "./src"),
            good.replace("**", "/src"),
        ),
    ] {
        let sandbox = project(&[("src/a.ts", ""), (RULES, &bad)]);
        assert_eq!(
            found(&sandbox),
            [finding.replace(' ', &format!(" {RULES}:"))]
        );
        sandbox
            .habits(&["lint", "--fix", "--apply", "--strict"])
            .ok();
        assert_eq!((sandbox.read(RULES), found(&sandbox)), (fixed, vec![]));
    }
    let rule = |glob| format!("---\npaths: {glob}\n---\nBe brief.\n");
    tells_apart(
        &format!("unmatched-glob {RULES}:2"),
        RULES,
        &rule("lib/**"),
        &rule("dist/**"),
        &[(".gitignore", "dist/")],
    );
}

#[test]
fn imports() {
    let words = "Ask @alice, see @types/node, @app.route, @/lib/db.ts, @next.js, @scope/pkg/package.json, \
                 @path/to/file.md, @~/mine.md and @local.md.";
    tells_apart(
        "missing-import CLAUDE.md:2",
        "CLAUDE.md",
        "See\n@docs/api.md.",
        words,
        &[(".gitignore", "local.md")],
    );
    tells_apart(
        "import-cycle a.md:1",
        "a.md",
        "@CLAUDE.md",
        "@b.md",
        &[("CLAUDE.md", "@b.md @a.md"), ("b.md", "B")],
    );
    let chain = [
        ("CLAUDE.md", "@1.md"),
        ("1.md", "@2.md"),
        ("2.md", "@3.md"),
        ("3.md", "@4.md"),
        ("5.md", "E"),
    ];
    tells_apart("deep-import 4.md:1", "4.md", "@5.md", "D", &chain);
}

#[test]
fn files_that_do_not_load() {
    tells_apart(
        "hidden-agents-md AGENTS.md:1",
        "CLAUDE.md",
        "Be brief.",
        "@AGENTS.md",
        &[
            ("AGENTS.md", "Use tabs."),
            ("web/AGENTS.md", "See CLAUDE.md."),
            ("test/fixtures/one/AGENTS.md", "Use spaces."),
            (".agents/skills/react/AGENTS.md", "Use hooks."),
        ],
    );
    let rules = project(&[
        (".claude/rules/a.mdc", "A"),
        (".claude/rules/.gitkeep", ""),
        (".claude/rules/b.png", ""),
    ]);
    assert_eq!(found(&rules), ["unloaded-file .claude/rules/a.mdc:1"]);

    let sandbox = Sandbox::new();
    assert_eq!(found(sandbox.write("CLAUDE.md", "\u{feff}Café")), [""; 0]);
    assert_eq!(
        found(sandbox.write("CLAUDE.md", b"\xff\xfeC\0\xe9\0")),
        ["wrong-encoding CLAUDE.md:1"]
    );
    sandbox.habits(&["lint", "--fix", "--apply"]).ok();
    assert_eq!(sandbox.read("CLAUDE.md"), "Cé");
}

#[test]
fn scripts() {
    let beside = [
        ("package.json", r#"{"scripts": {"test": "jest"}}"#),
        ("web/package.json", r#"{"scripts": {"dev": "vite"}}"#),
        (
            "Makefile",
            ".PHONY: gone\nTOOLS = fmt\nall $(TOOLS):\n\techo gone\n",
        ),
        ("justfile", "check arg='x':\n  true\n"),
    ];
    let good = "`npm run dev`, `make fmt`, `just check`, `npm run <name>`, and make sure.\n\
                Never use `npm run old`.\n```\nmake it so\ncd ../other && make gone\n```\n";
    for bad in [
        "Run\n`npm run tests`.",
        "```sh\nmake all && make gone # all\n```",
        "\n- `just lint`",
    ] {
        tells_apart(
            "missing-script CLAUDE.md:2",
            "CLAUDE.md",
            bad,
            good,
            &beside,
        );
    }
}

#[test]
fn hooks() {
    let script = [(".claude/guard.sh", "true")];
    let good = hook(
        "Edit|Write",
        "bash \"$CLAUDE_PROJECT_DIR\"/.claude/guard.sh",
    );
    for (rule, bad) in [
        (
            "malformed-hook",
            r#"{"hooks": {"Stop": [{"type": "command", "command": "true"}]}}"#.to_owned(),
        ),
        ("malformed-hook", r#"{"model": "x",}"#.to_owned()),
        ("malformed-hook", hook("bash", "true")),
        ("malformed-hook", hook("mcp__github", "true")),
        (
            "unrunnable-hook",
            hook("Bash", "$CLAUDE_PROJECT_DIR/.claude/guard.sh"),
        ),
        ("unrunnable-hook", hook("Bash", "python3 .claude/gone.py")),
    ] {
        tells_apart(
            &format!("{rule} {SETTINGS}:1"),
            SETTINGS,
            &bad,
            &good,
            &script,
        );
    }
    let (file, guarded) = (
        "~/.claude/settings.json",
        hook("", "command -v no-such-program && no-such-program"),
    );
    tells_apart(
        &format!("unrunnable-hook {file}:1"),
        file,
        &hook("", "no-such-program"),
        &guarded,
        &[],
    );
}

#[test]
fn config() {
    tells_apart(
        &format!("unknown-setting {CONFIG}:2"),
        CONFIG,
        "drift: off\nbudget: 3",
        "budgets: {path: 3}",
        &[],
    );
    tells_apart(
        &format!("broken-config {CONFIG}:1"),
        CONFIG,
        "drift: maybe",
        "drift: Off",
        &[],
    );
}

#[test]
fn a_stale_profile_is_found_and_fixed() {
    let sandbox = project(&[
        ("README.md", "# A\n"),
        ("package.json", "{}"),
        ("yarn.lock", ""),
    ]);
    sandbox
        .habits(&["profile", "--sync", "README.md", "--apply"])
        .ok();
    assert_eq!(found(&sandbox), [""; 0]);
    assert_eq!(
        found(sandbox.write("go.mod", "module a\n")),
        ["stale-profile README.md:3"]
    );
    sandbox.habits(&["lint", "--fix", "--apply"]).ok();
    assert_eq!(found(&sandbox), [""; 0]);
}

#[test]
fn a_finding_shows_its_line_and_fails_without_a_home() {
    let sandbox = project(&[(RULES, &gated("deny comit on main"))]);
    let mut lint = sandbox.command(crate::support::BINARY);
    lint.arg("lint").env_remove("HOME");
    insta::assert_snapshot!(sandbox.finish(lint, "").exits(1).stdout, @"
    error[broken-gate]: PRJ-01: `comit` is not an action
     --> .claude/rules/habits.md:5:17
      |
    5 |      gate: deny comit on main -->
      |                 ^^^^^
      |
      = help: did you mean `deny commit on main`?

    1 error in 1 card and 1 instruction file.
    ");
    sandbox
        .habits(&["lint", "--format", "github"])
        .exits(1)
        .says("::error file=.claude/rules/habits.md,line=5,title=broken-gate::");
    let sarif = sandbox.habits(&["lint", "--format", "sarif"]).json();
    assert_eq!(
        sarif["runs"][0]["results"][0]["ruleId"],
        sarif["runs"][0]["tool"]["driver"]["rules"][0]["id"]
    );
}

#[test]
fn a_warning_fails_only_when_strict() {
    let sandbox = project(&[(RULES, &card(1, "stakes=critical"))]);
    sandbox.habits(&["lint"]).ok();
    sandbox.habits(&["lint", "--strict"]).exits(1);
}

#[test]
fn fix_renumbers_the_later_card_and_completes_bare_ones() {
    let later = card(1, "")
        .replace("12-01", "12-20")
        .replace("Card 1", "Later");
    let bare = "### Bare\n**When** I stop.\n**Do** Say so.\n";
    let before = [
        &later,
        &card(1, ""),
        &card(2, "").replace("<!--", " <!--"),
        bare,
    ]
    .concat();
    let sandbox = project(&[(RULES, &before)]);
    sandbox.habits(&["lint", "--fix"]).ok().says("Preview only");
    assert_eq!(sandbox.read(RULES), before);
    sandbox.habits(&["lint", "--fix", "--apply"]).ok();
    let after = sandbox.read(RULES);
    assert!(
        after.contains("PRJ-03 · Later")
            && after.contains("PRJ-04 · Bare")
            && after.contains(&card(1, "")),
        "{after}"
    );
    assert_eq!(found(&sandbox), [""; 0]);
}

#[test]
fn a_rule_can_be_ignored_in_place_or_in_config() {
    let mark = "<!-- habits: ignore broken-gate -->\n";
    let second = gated("deny comit").replace("01 ", "02 ");
    let sandbox = project(&[(RULES, &[mark, &gated("deny comit"), &second].concat())]);
    assert_eq!(found(&sandbox), [format!("broken-gate {RULES}:12")]);
    sandbox
        .write(CONFIG, "lint: {ignore: [broken-gate]}")
        .habits(&["lint"])
        .ok()
        .says("2 more ignored");
}

#[test]
fn a_baseline_excuses_old_findings_wherever_they_move() {
    let mut sandbox = project(&[("CLAUDE.md", "@a.md\n")]);
    let lint = |sandbox: &Sandbox, file| sandbox.habits(&["lint", "--baseline", file]);
    lint(&sandbox, "known.json").ok().says("Wrote");
    lint(sandbox.write("CLAUDE.md", "Top\n\n@a.md\n"), "known.json").ok();
    let run = lint(sandbox.write("CLAUDE.md", "@b.md\n@a.md\n"), "known.json").exits(1);
    run.says("@b.md").says("1 more in the baseline");
    sandbox.set_var("CI", "true");
    lint(&sandbox, "mistyped.json").exits(2);
}

#[test]
fn every_rule_is_explained_and_in_the_manual() {
    let sandbox = Sandbox::new();
    let listed = sandbox.json(&["lint", "--explain", "?"]);
    for name in listed["error"]["details"]
        .as_array()
        .unwrap()
        .iter()
        .skip(1)
    {
        let rule = sandbox.json(&["lint", "--explain", name.as_str().unwrap()]);
        let row = format!(
            "| `{}` | {} | {} |",
            rule["name"],
            rule["severity"],
            rule["summary"].as_str().unwrap()
        );
        let of_review = format!("\n| `{}` |", name.as_str().unwrap());
        assert!(
            include_str!("../../docs/lint.md").contains(&row.replace('"', ""))
                || include_str!("../../docs/review.md").contains(&of_review),
            "docs/lint.md lacks {row}"
        );
    }
}

#[test]
fn a_nested_agents_md_that_the_root_file_names_is_left_out_on_purpose() {
    for pointer in [
        "For the API, read `api/AGENTS.md`.",
        "See [it](./api/AGENTS.md).",
        "Read */AGENTS.md",
    ] {
        let beside = [("api/AGENTS.md", "Use tabs.")];
        tells_apart(
            "hidden-agents-md api/AGENTS.md:1",
            "CLAUDE.md",
            "See web/AGENTS.md",
            pointer,
            &beside,
        );
    }
}

#[test]
fn an_instruction_file_in_the_wrong_letter_case() {
    for name in [
        "claude.md",
        ".claude/Claude.md",
        "agents.md",
        "web/CLAUDE.MD",
    ] {
        let sandbox = project(&[
            (name, "Be brief."),
            ("web/package.json", "{}"),
            ("docs/claude.md", "A page."),
            ("docs/package.json", "{}"),
        ]);
        assert_eq!(found(&sandbox), [format!("wrong-case {name}:1")]);
    }
}

#[test]
fn a_skill_whose_frontmatter_is_not_read() {
    let (file, sound) = (
        ".claude/skills/ship/SKILL.md",
        "---\ndescription: Ship it: fast\n---\nGo.\n",
    );
    for (line, broken) in [
        (1, "# Ship\n\nGo.\n"),
        (1, "---\ndescription: Ship it\n\nGo.\n"),
        (2, "# Ship\n---\ndescription: Ship it\n---\n"),
        (3, "---\nname: ship\n  description: Ship it\n---\n"),
    ] {
        tells_apart(
            &format!("broken-skill {file}:{line}"),
            file,
            broken,
            sound,
            &[],
        );
    }
}
