//! Slips of the hand, and of formatters, in a card's file.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{CARD, RULES, assert_quiet, assert_reported, attempt, installed, with_gate};
use crate::support::Sandbox;

#[test]
fn each_slip_is_named_with_its_line() {
    let fenced = |opening| format!("{opening}\npnpm i\n\n{CARD}\n{opening}\npnpm test\n```\n");
    for (text, words) in [
        (
            format!("```sh\npnpm i\n\n{CARD}"),
            "habits.md:10: this gate does not run",
        ),
        (fenced("```sh"), "the code fence of line 1"),
        (fenced("```"), "the code fence of line 1"),
        (
            format!("<!-- todo\n\n{CARD}"),
            "holds 1 gate that nothing runs",
        ),
        (format!("Hi.\n<!-- todo\n\n{CARD}"), "the comment of line 2"),
        (
            CARD.replace("habit:", "habits:"),
            "does not open with `<!-- habit:`",
        ),
        (
            CARD.replace("\"no npm\"", "a -->"),
            "habits.md:7: PRJ-01: this gate does not run",
        ),
        (
            CARD.replace("\n     gate:", " -->\n<!-- gate:"),
            "the comment of line 7",
        ),
        (
            format!("Rules.\n\n    {}", CARD.replace('\n', "\n    ")),
            "outside a card's comment",
        ),
        (
            CARD.replace("gate:", "gates:"),
            "does not start with `gate:`",
        ),
        (CARD.replace("gate:", "gate"), "does not start with `gate:`"),
        (CARD.replace("gate: ", ""), "does not start with `gate:`"),
        (CARD.replace(" -->", " ->"), "its comment is never closed"),
        (with_gate("deny run yarn\n     npm"), "a gate is one line"),
        (
            with_gate("deny run npm lapses=1"),
            "`lapses=1` is taken for a part of it",
        ),
        (with_gate("deny run npm # legacy"), "takes in a remark"),
        (with_gate("deny run npm (for now)"), "takes in a remark"),
        (
            with_gate("deny run yarn, npm."),
            "`npm.` ends in punctuation",
        ),
        (with_gate("deny run “npm”"), "typographic quote"),
        (
            with_gate("deny run npm with –force"),
            "typographic quote or dash",
        ),
        (with_gate("deny run \"npm i\""), "all one program's name"),
        (with_gate("deny run yarn npm"), "with no comma between them"),
        (with_gate("deny run NPM"), "has a capital letter"),
        (
            format!("---\npaths: \"{}\"\n---\n{CARD}", "{a,b}".repeat(20)),
            "expand past 32 KiB",
        ),
        (with_gate("deny run /npm/"), "a regex goes in"),
        (
            with_gate("deny run yarn gate: deny run npm"),
            "belongs on the next line",
        ),
        (
            format!("---\npaths: ./src/**\n---\n{CARD}"),
            "only for `./src/**`",
        ),
    ] {
        assert_reported(installed().write(RULES, &text), words);
    }
}

#[test]
fn examples_and_odd_but_sound_gates_are_not_reported() {
    for text in [
        format!("```markdown\n{CARD}```\n"),
        format!("````\n```sh\n{CARD}```\n````\n"),
        format!(
            "A card looks like this:\n\n    {}",
            CARD.replace('\n', "\n    ")
        ),
        format!("For example\n\n> {}", CARD.replace('\n', "\n> ")),
        format!("{CARD}\nWrite `gate: deny run npm` there.\nQuality gate: ask the team.\n"),
        CARD.replace("no npm", "the gate: deny run npm fires"),
        with_gate("deny run git add ., go test ./..., cd .., git checkout -, `make id=1`"),
        with_gate("deny run `echo # done.`, npm run test:*, CI=1 npm, uv pip, yarn npm publish"),
        with_gate("deny edit .env, *., app/(auth)/** adding /id=1 # “a”./"),
    ] {
        assert_quiet(Sandbox::new().write(RULES, &text));
    }
}

#[test]
fn only_a_heading_about_the_cards_pauses_them() {
    for (heading, status) in [
        ("Paused deployments", 2),
        ("Paused: the Friday deploys", 2),
        ("Paused", 0),
        ("Paused cards", 0),
        ("Paused for now", 0),
        ("Paused (see the log)", 0),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(RULES, format!("## {heading}\n\nNone on Fridays.\n\n{CARD}"));
        attempt(&sandbox, "one", "npm i").exits(status);
    }
}

#[test]
fn a_reflowed_card_reads_the_same_and_can_be_edited() {
    let (heading, rest) = CARD.split_once('\n').unwrap();
    let (prose, comment) = rest.split_at(rest.find("<!--").unwrap());
    for width in [12, 30, 45, 62, 80, 1000] {
        let mut lines = vec![String::new()];
        for word in prose.split_whitespace() {
            match lines.last_mut() {
                Some(line) if line.is_empty() => line.push_str(word),
                Some(line) if line.len() + word.len() < width => line.extend([" ", word]),
                _ => lines.push(word.to_owned()),
            }
        }
        let sandbox = Sandbox::new();
        sandbox.write(
            RULES,
            format!("{heading}\n\n{}\n\n{comment}", lines.join("\n")),
        );
        let parts = || {
            let card = sandbox.json(&["show", "PRJ-01"]);
            assert_eq!(card["problems"], serde_json::json!([]), "{width}");
            ["when", "action", "why"].map(|key| card[key].as_str().unwrap_or("-").to_owned())
        };
        let when = "I am about to run a package manager.";
        assert_eq!(
            parts(),
            [when, "Use pnpm.", "Two lockfiles disagree."],
            "{width}"
        );
        sandbox
            .habits(&["edit", "PRJ-01", "--do", "Use bun.", "--why", "", "--apply"])
            .ok();
        assert_eq!(parts(), [when, "Use bun.", "-"], "{width}");
    }
}

#[derive(Debug, Clone)]
enum Slip {
    Drop(Index),
    Double(Index),
    Swap(Index),
    Type(Index, &'static str),
    AddLine(Index, &'static str),
    DropLine(Index),
    SwapLines(Index),
    JoinLines(Index),
    BeginLine(Index, &'static str),
}

fn slip() -> impl Strategy<Value = Slip> {
    let at = any::<Index>;
    let keys = vec![
        " ", "\n", "s", "`", "\"", "'", "“", "-", ">", ":", "=", "#", "*", ".", ",", "\u{a0}",
    ];
    let lines = vec![
        "",
        "```",
        "```sh",
        "~~~",
        "<!--",
        "<!-- todo",
        "-->",
        "---",
        "## Paused work",
        "# A",
    ];
    let starts = vec!["    ", "\t", "> ", "- ", "# ", "// ", "`", "<!-- "];
    prop_oneof![
        3 => at().prop_map(Slip::Drop),
        1 => at().prop_map(Slip::Double),
        2 => at().prop_map(Slip::Swap),
        6 => (at(), select(keys)).prop_map(|(at, key)| Slip::Type(at, key)),
        3 => (at(), select(lines)).prop_map(|(at, line)| Slip::AddLine(at, line)),
        1 => at().prop_map(Slip::DropLine),
        1 => at().prop_map(Slip::SwapLines),
        1 => at().prop_map(Slip::JoinLines),
        2 => (at(), select(starts)).prop_map(|(at, start)| Slip::BeginLine(at, start)),
    ]
}

impl Slip {
    /// Keys slip in the card's comment, where they can cost a gate, and lines slip anywhere.
    /// Neither touches the operand: `deny run nmp` is a sound gate about another program.
    fn made_in(&self, text: &str) -> String {
        let mut chars: Vec<String> = text.chars().map(String::from).collect();
        let mut lines: Vec<String> = text.split_inclusive('\n').map(String::from).collect();
        let place = |words| text[..text.find(words).unwrap()].chars().count();
        let (start, operand) = (place("<!-- habit"), place(" npm -->"));
        let spots: Vec<usize> = (start..operand).chain(operand + 6..operand + 9).collect();
        let line = |at: &Index| at.index(text.lines().count() - 1);
        match self {
            Self::Drop(at) => chars[*at.get(&spots)].clear(),
            Self::Double(at) => chars[*at.get(&spots)] = chars[*at.get(&spots)].repeat(2),
            Self::Swap(at) => chars.swap(at.get(&spots) - 1, *at.get(&spots)),
            Self::Type(at, key) => chars[*at.get(&spots)].insert_str(0, key),
            Self::AddLine(at, new) => lines.insert(line(at), format!("{new}\n")),
            Self::DropLine(at) if lines[line(at)].contains("gate:") => {}
            Self::DropLine(at) => lines[line(at)].clear(),
            Self::SwapLines(at) => lines.swap(line(at), line(at) + 1),
            Self::JoinLines(at) => drop(lines[line(at)].pop()),
            Self::BeginLine(at, start) => lines[line(at)].insert_str(0, start),
        }
        [chars.concat(), lines.concat()]
            .into_iter()
            .find(|it| it != text)
            .unwrap_or(text.to_owned())
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn after_any_one_slip_the_gate_fires_or_is_reported(
        slip in slip(),
        above in select(vec!["", "# Habits\n\n", "Install with:\n\n```sh\npnpm i\n```\n\n"]),
        below in select(vec!["\n", "\n```\npnpm test\n```\n", "\n<!-- note -->\nThe end.\n"]),
        on_one_line: bool,
    ) {
        let card = if on_one_line { CARD.replace("\n     ", " ") } else { CARD.to_owned() };
        let text = slip.made_in(&[above, &card, below].concat());
        let sandbox = Sandbox::new();
        let answer = attempt(sandbox.write(RULES, &text), "one", "npm i");
        if answer.status != 2 {
            prop_assert!(answer.stdout.contains("systemMessage"), "the hook is silent on:\n{}", text);
            prop_assert_eq!(sandbox.habits(&["lint"]).status, 1, "lint passes:\n{}", text);
        }
    }
}
