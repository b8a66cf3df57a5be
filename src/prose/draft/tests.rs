use proptest::prelude::*;

use super::*;

fn lines(gates: &[Gate]) -> Vec<String> {
    gates.iter().map(Gate::to_string).collect()
}

/// A rule a line, with `\n` for a line break, and under it its gates, indented.
fn table() -> Vec<(String, Vec<&'static str>)> {
    let mut rows: Vec<(String, Vec<&str>)> = Vec::new();
    for line in include_str!("rules.txt").lines() {
        match line.strip_prefix("    ") {
            Some(gate) => rows.last_mut().unwrap().1.push(gate),
            None if line.is_empty() || line.starts_with("// ") => {}
            None => rows.push((line.replace(r"\n", "\n"), Vec::new())),
        }
    }
    rows
}

#[test]
fn each_rule_in_the_table_drafts_its_gates_and_no_others() {
    let drafted = table()
        .into_iter()
        .map(|(rule, wanted)| (lines(&gates(&rule)), wanted, rule));
    let wrong: Vec<_> = drafted.filter(|(got, wanted, _)| got != wanted).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn no_draft_is_lost_for_not_parsing() {
    for (rule, _) in table() {
        for (verdict, shape) in rule::shapes(&rule) {
            let line = shape.line(verdict);
            assert!(Gate::parse_and_validate(&line).is_ok(), "{line}");
        }
    }
}

#[test]
fn a_card_is_read_with_its_trigger() {
    let cards = [
        (
            "I am about to run a package manager.",
            "Use pnpm.",
            true,
            "deny run npm, yarn",
        ),
        (
            "I am about to commit.",
            "Run `make lint`.",
            false,
            "deny commit until passed make lint",
        ),
        (
            "I am about to run `git stash`.",
            "Use `git worktree add`.",
            true,
            "deny run git stash",
        ),
        (
            "I finish.",
            "Run the tests.",
            false,
            "deny stop until passed test",
        ),
        (
            "I change `schema.sql`.",
            "Run `make gen`.",
            false,
            "deny stop after editing schema.sql until passed make gen",
        ),
        (
            "I edit `src/api/`.",
            "Never use `dbg!`.",
            false,
            r"deny edit src/api/** adding /\bdbg!/",
        ),
        (
            "I am about to edit `db/schema.sql`.",
            "Don't edit `db/schema.sql` without asking.",
            false,
            "ask edit db/schema.sql",
        ),
        ("I name a function.", "Pick a verb.", false, ""),
        (
            "I am about to commit.",
            "Read my diff with fresh eyes.",
            false,
            "",
        ),
    ];
    for (when, action, is_instead, wanted) in cards {
        let card = CardWords {
            name: "A habit",
            when,
            action,
            is_instead,
            check: None,
        };
        assert_eq!(lines(&for_card(card)).join("; "), wanted, "{when} {action}");
    }
}

#[test]
fn a_card_is_named_for_what_its_rule_asks_and_does_not_shout() {
    for (rule, wanted) in [
        (
            "MANDATORY: Run tests after every edit, to keep the ferry timetable honest:",
            "Run the tests before finishing | Run tests after every edit, to keep the ferry timetable honest.",
        ),
        (
            "⚠️ Very important: Do NOT run `npm`",
            "Do not run npm | Do NOT run `npm`.",
        ),
        (
            "NEVER: edit `dist/`",
            "Never: edit dist/ | NEVER: edit `dist/`.",
        ),
        (
            "Rounding: use `Till.Pennies` instead of `coins:float`.",
            "No coins:float | Rounding: use `Till.Pennies` instead of `coins:float`.",
        ),
    ] {
        let action = action(rule);
        assert_eq!(
            format!("{} | {action}", name(&action, &gates(rule)[0])),
            wanted
        );
    }
}

#[test]
fn a_text_past_the_limit_is_no_rule() {
    let padded = |length: usize| format!("{:length$}", "Never run `npm`.");
    assert_eq!(gates(&padded(LONGEST_RULE)).len(), 1);
    assert!(gates(&padded(LONGEST_RULE + 1)).is_empty());
}

proptest! {
    #[test]
    fn any_jumble_of_rule_words_drafts_only_lines_that_can_stand_in_a_comment(
        picks in prop::collection::vec(any::<prop::sample::Index>(), 0..14),
        noise in "[`'\"()*:,é—a -]{0,6}",
    ) {
        let mut words: Vec<&str> = include_str!("rules.txt").split_whitespace().collect();
        words.extend(std::iter::repeat_n(["Never", "`-->`", noise.as_str()], 300).flatten());
        let rule: Vec<&str> = picks.iter().map(|pick| *pick.get(&words)).collect();
        for line in lines(&gates(&format!("Never {}", rule.join(" ")))) {
            prop_assert!(!line.contains("-->") && !line.contains('\n'), "{line}");
        }
    }
}
