use proptest::prelude::*;

use super::*;
use crate::card::{Action, ActionKind, GateLine, Id, Status, splice};

const CARD: &str = "\
### PRJ-03 · Use pnpm
**When** I run a package manager.
**Instead** Use pnpm.
<!-- habit: id=PRJ-03 added=2026-12-25 lapses=2 check=\"no npm\"
     gate: deny run npm, yarn -->
";

fn only(text: &str) -> Card {
    let card_file = parse(text);
    let errors: Vec<_> = card_file
        .problems
        .iter()
        .filter(|problem| problem.kind.is_error())
        .collect();
    assert!(
        errors.is_empty() && card_file.cards.len() == 1,
        "{text}\n{card_file:#?}"
    );
    card_file.cards[0].card.clone()
}

fn ids(text: &str) -> Vec<String> {
    parse(text)
        .cards
        .iter()
        .map(|parsed| parsed.card.id.to_string())
        .collect()
}

fn problems(text: &str) -> Vec<(usize, ProblemKind)> {
    parse(text)
        .problems
        .iter()
        .map(|problem| (problem.line, problem.kind))
        .collect()
}

#[test]
fn a_card_gives_its_parts_and_the_lines_of_its_gates() {
    let card = only(&format!("# Habits\n\n{CARD}"));
    assert_eq!(
        [card.id.as_str(), &card.name, &card.when],
        ["PRJ-03", "Use pnpm", "I run a package manager."]
    );
    assert_eq!(card.action, Action::new(ActionKind::Instead, "Use pnpm."));
    assert_eq!(
        (card.lapses, card.check.as_deref()),
        (Some(2), Some("no npm"))
    );
    assert_eq!(
        (card.gates[0].text.as_str(), card.gates[0].line),
        ("deny run npm, yarn", 7)
    );
}

#[test]
fn what_people_type_reads_the_same() {
    for (from, to) in [
        (" · ", " - "),
        (" · ", ": "),
        (" · ", " — "),
        (" · ", " "),
        (" · ", "\u{a0}·\u{a0}"),
        ("### ", "## "),
        ("### ", "###"),
        ("### PRJ-03", "# prj-3"),
        ("### PRJ-03", "### **PRJ-03**"),
        ("### PRJ-03 · Use pnpm", "**PRJ-03 · Use pnpm**"),
        ("### PRJ-03 · Use pnpm", "PRJ-03 · Use pnpm\n---"),
        ("### PRJ-03 · Use pnpm", "### Use pnpm ###"),
        ("**When**", "**When:**"),
        ("**When**", "**when**:"),
        ("**When**", "When:"),
        ("**When**", "__WHEN__"),
        ("\n**", "\n- **"),
        ("\n**", "\n\n1. **"),
        ("\n**", "  \n**"),
        ("a package", "a\n  package"),
        ("**When** ", "**When**\n"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n<!--", " <!--"),
        ("\n<!--", "\n\n  <!--"),
        ("<!-- habit: ", "<!--Habit:\n"),
        ("<!-- habit: ", "<!--\nhabit: "),
        (" -->\n", "\n-->"),
        ("\"no npm\"", "'no npm'"),
        ("\"no npm\"", "“no npm”"),
        ("\"no npm\"", "no npm"),
        ("no npm", "no\n   npm"),
        ("2026-12-25", "Dec 25, 2026"),
        ("2026-12-25", "\"25/12/2026\""),
        ("lapses=2", "Lapses = 2,"),
        ("lapses=2", "lapses: 2"),
        ("\n     gate:", " Gate:"),
    ] {
        assert_eq!(only(&CARD.replace(from, to)), only(CARD), "{to:?}");
    }
}

#[test]
fn examples_and_ordinary_prose_are_no_cards() {
    for text in [
        format!("```markdown\n{CARD}```\n"),
        format!("~~~~\n~~~\n{CARD}~~~~\n"),
        format!("- ```\n  x\n{CARD}  ```\n"),
        format!("<!-- old\n{CARD}"),
        format!("An example:\n\n    {}", CARD.replace('\n', "\n    ")),
        format!("> {}", CARD.replace('\n', "\n> ")),
        "### PRJ-123 Fix the login\nIt is slow.\n".to_owned(),
        "## Style\nA card ends in `<!-- habit: id=X -->`.\n**Do** keep it short.\n".to_owned(),
    ] {
        assert_eq!(ids(&text), [""; 0], "{text}");
    }
}

#[test]
fn a_broken_card_is_reported_with_its_line_and_the_others_load() {
    for (broken, line, kind) in [
        (
            "### PRJ-01 · A\n**Do** x\n<!-- habit: -->\n",
            1,
            ProblemKind::MissingPart,
        ),
        (
            "### PRJ-01 · A\n**When** w\n**Do** x\n<!-- habit: id=PRJ-01\n",
            4,
            ProblemKind::UnclosedComment,
        ),
        (
            "### PRJ-01 · A\n**When** w\n**Do** x\n<!-- habit:\n added=01/02/2026 -->\n",
            5,
            ProblemKind::BadValue,
        ),
        (
            "### PRJ-01 · A\n**When** w\n**Do** x\n<!-- habit: check=\"a\n gate: ask pr -->\n",
            4,
            ProblemKind::BadValue,
        ),
        (
            "### PRJ-01 · A\n**When** w\n**Do** x\n<!-- habit: id=PRJ-02 -->\n",
            1,
            ProblemKind::IdMismatch,
        ),
        (
            "### PRJ-01 · A\n**When** w\n**Do** x\n**Instead** y\n<!-- habit: -->\n",
            4,
            ProblemKind::RepeatedPart,
        ),
        (
            "### PRJ-01 · A\n**When** w\n**Do** x\n<!-- habit: -->\ngate: ask pr\n",
            5,
            ProblemKind::StrayGate,
        ),
    ] {
        let text = format!("{broken}\n{CARD}");
        assert_eq!(problems(&text), [(line, kind)], "{text}");
        assert_eq!(parse(&text).cards[1].card, only(CARD));
    }
}

#[test]
fn prose_after_a_card_is_no_part_of_it() {
    let card_file = parse(&format!(
        "{CARD}\nDeploy on Mondays.\nWhy: the team is in.\n"
    ));
    assert_eq!(
        (card_file.cards.len(), card_file.cards[0].span.end),
        (1, CARD.len())
    );
}

#[test]
fn a_quote_inside_a_value_does_not_end_it() {
    for (typed, check) in [
        (r#""it says "done" last" a="b""#, r#"it says "done" last"#),
        (r#""no npm" mine a="b""#, "no npm"),
        ("'it's the users' word'", "it's the users' word"),
    ] {
        assert_eq!(
            only(&CARD.replace("\"no npm\"", typed)).check.unwrap(),
            check
        );
    }
}

#[test]
fn a_card_needs_no_comment_and_no_id() {
    let text = "### Use pnpm\n**When** w\n**Do** x\n";
    assert_eq!(ids(text), ["use-pnpm"]);
    assert_eq!(
        problems(text),
        [(1, ProblemKind::NoId), (1, ProblemKind::NoComment)]
    );
}

#[test]
fn a_paused_heading_holds_until_the_next_of_its_level() {
    let text = format!("{CARD}## Paused\n{CARD}### Notes\n{CARD}## Active\n{CARD}");
    let paused: Vec<_> = parse(&text).cards.iter().map(|card| card.paused).collect();
    assert_eq!(paused, [false, true, true, false]);
}

#[test]
fn older_and_unknown_keys_survive_an_edit() {
    let text = "### SYS-03 · A\n**When** w\n**Do** x\n\
        <!-- habit: id=SYS-03 added=<added> owner=\"a b\" mine gate=Stop/completion-gate cases=a,b -->\n";
    let old = &parse(text).cards[0];
    assert_eq!(old.card.gates, [GateLine::new("deny unverified-claim")]);
    let edited = splice::replace(
        text,
        old,
        &Card {
            lapses: Some(1),
            ..old.card.clone()
        },
    );
    for kept in [
        "added=\"<added>\"",
        "owner=\"a b\"",
        " mine ",
        "gate=Stop/completion-gate",
        "cases=a,b",
    ] {
        assert!(edited.contains(kept), "{kept} in {edited}");
    }
    assert_eq!(parse(&edited).cards[0].card.gates.len(), 1);
}

#[test]
fn a_new_card_goes_above_the_paused_ones_and_below_a_cards_notes() {
    let new = CARD.replace("PRJ-03", "PRJ-09");
    let paused = splice::insert_paused("# Habits\n", CARD);
    assert_eq!(ids(&splice::insert(&paused, &new)), ["PRJ-09", "PRJ-03"]);
    assert_eq!(
        splice::remove(&paused, &parse(&paused).cards[0]),
        "# Habits\n"
    );
    let noted = format!("{CARD}\nSee:\n```\n# x\n```\n\n<!-- Budget: 10 -->\n");
    assert_eq!(
        splice::insert(&noted, &new),
        noted.replace("<!-- Budget", &format!("{new}\n<!-- Budget"))
    );
}

fn words() -> impl Strategy<Value = String> {
    r#"x(-->|<!-- habit:|gate: |id=|[ "'“”\\\n#*`é>a-]){0,12}"#
}

prop_compose! {
    fn any_card()(parts in [words(), words(), words()], why in prop::option::of(words()),
                  check in prop::option::of(words()), lapses in prop::option::of(0..9_u32),
                  instead: bool, gated: bool) -> Card {
        let kind = if instead { ActionKind::Instead } else { ActionKind::Do };
        let mut card = Card::new(&parts[0], &parts[1], Action::new(kind, &parts[2]));
        let line = |text: String| crate::text::one_line(&text);
        (card.id, card.why, card.check, card.lapses) = (Id::new("PRJ-07"), why.map(line), check.map(line), lapses);
        card.set_gates(gated.then_some(r#"deny edit adding /<!-- "a=b"/"#));
        card
    }
}

proptest! {
    #[test]
    fn any_text_reads_back_as_it_was_written(card in any_card()) {
        prop_assert_eq!(only(&card.render()), card);
    }

    #[test]
    fn an_edit_to_one_card_keeps_every_other_byte(
        old in any_card(),
        new in any_card(),
        prose in "([a-z é\t]{0,9}\n|## Notes\n|```\n### x\n```\n|<!-- note -->\n){0,4}",
        newline in "\n|\r\n",
        style in r"\n\*\*|\n- \*\*|\n\n\*\*",
    ) {
        let before = format!("{prose}\n{}\n", CARD.replace('·', "-")).replace('\n', &newline);
        let after = format!("\n{prose}\n{}", CARD.replace("03", "08").trim_end()).replace('\n', &newline);
        let text = format!("{before}{}{after}", old.render().replace("\n**", &style).replace('\n', &newline));
        let parsed = &parse(&text).cards[1];
        let edited = splice::replace(&text, parsed, &new);
        prop_assert!(edited.starts_with(&before) && edited.ends_with(&after));
        prop_assert_eq!(&parse(&edited).cards[1].card, &new);
        prop_assert_eq!(edited.matches('\n').count(), edited.matches(&newline).count());
        prop_assert_eq!(splice::replace(&text, parsed, &old), text.as_str());
        let added = splice::insert(&before, &new.render());
        prop_assert_eq!(splice::remove(&added, &parse(&added).cards[1]), before);
    }

    #[test]
    fn nothing_makes_the_parser_or_an_edit_panic(
        text in r#"(### |PRJ-1|·|\*\*When\*\*|\*\*Do:|\*\*|Why:|<!--|habit:|-->|gate:|check=|id=|```|---|- |Paused|[ é"“\\\n\r]){0,40}"#,
    ) {
        for parsed in parse(&text).cards {
            let new = Card { status: Status::Probation, ..only(CARD) };
            splice::replace(&text, &parsed, &new);
            prop_assert!(splice::remove(&text, &parsed).len() < text.len());
        }
    }
}
