//! The language as it is written: what parses, what does not, and how a mistake is shown.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::gate::parse::{LONGEST_LINE, MOST_CONDITIONS, MOST_OPERANDS};
use crate::gate::{Action, Condition, Gate, GateError, GateErrorKind, quote_operand};

fn error(line: &str) -> GateError {
    Gate::parse_and_validate(line).expect_err(line)
}

#[test]
fn a_gate_is_shown_in_its_canonical_spelling() {
    for (written, canonical) in [
        ("  ASK   Commit  ", "ask commit"),
        ("deny run npm,yarn ,  `pnpm`", "deny run npm, yarn, pnpm"),
        ("deny\tedit *.{ts,tsx},a.js", "deny edit *.{ts,tsx}, a.js"),
        ("deny run `turn on`, `a,b`", "deny run `turn on`, `a,b`"),
        ("deny edit My Docs/**", "deny edit My Docs/**"),
        ("deny run npm run util", "deny run npm run util"),
        (
            "deny branch not   matching /^[^/]+/x/",
            "deny branch not matching /^[^/]+/x/",
        ),
        (
            "deny stop matching /[/ ] on /i on a",
            "deny stop matching /[/ ] on /i on a",
        ),
        (
            "deny stop after editing until passed test",
            "deny stop after editing until passed test",
        ),
    ] {
        let gate = Gate::parse_and_validate(written).expect(written);
        assert_eq!(gate.to_string(), canonical);
    }
}

#[test]
fn a_slip_is_mended() {
    for (written, meant) in [
        ("block run npm", "deny run npm"),
        ("dney run npm", "deny run npm"),
        ("run npm", "deny run npm"),
        ("deny comit", "deny commit"),
        ("deny write .env", "deny edit .env"),
        ("deny skipped hooks", "deny skipped-hooks"),
        ("deny run npm or yarn", "deny run npm, yarn"),
        ("deny edit *.ts *.js", "deny edit *.ts, *.js"),
        (
            "deny use WebFetch WebSearch",
            "deny use WebFetch, WebSearch",
        ),
        (
            "deny run go test witout -race",
            "deny run go test without -race",
        ),
        ("deny edit *.ts addng /any/", "deny edit *.ts adding /any/"),
        (
            "deny edit src contains /wip/",
            "deny edit src containing /wip/",
        ),
        ("deny stop matchng /a/", "deny stop matching /a/"),
        (
            "deny commit until pased test",
            "deny commit until passed test",
        ),
        ("deny edit not containing /a/", "deny edit lacking /a/"),
        (
            "deny edit adding console.log",
            r"deny edit adding /console\.log/",
        ),
        ("deny edit adding /a/gi", "deny edit adding /a/i"),
        ("deny edit adding /a-->/", "deny edit adding /a--[>]/"),
    ] {
        assert_eq!(error(written).mended().as_deref(), Some(meant));
        assert!(Gate::parse_and_validate(meant).is_ok(), "{meant}");
    }
}

#[test]
fn an_error_points_at_what_is_wrong() {
    for (line, fault, message) in [
        ("", "", "is empty"),
        ("deny", "", "no action"),
        ("deny run npm,", "", "a command is missing"),
        ("deny run npm except", "", "a command is missing"),
        ("deny run `npm", "`", "no partner"),
        ("deny edit *.{ts,js", "{", "never closed"),
        ("deny edit !a.md", "!a.md", "`except`"),
        ("deny use Agent(a", "Agent(a", "not a tool"),
        ("deny branch main", "main", "takes no operands"),
        ("deny run npm if asked", "if", "not a condition"),
        ("deny commit until green", "until green", "not a condition"),
        (
            "deny run npm adding /a/",
            "adding",
            "does not apply to `run`",
        ),
        ("deny edit a with -i", "with", "does not apply"),
        ("deny create a removing /a/", "removing", "does not apply"),
        ("deny stop except a", "except", "does not apply"),
        ("deny stop matching /a", "/a", "no closing slash"),
        ("deny stop matching /a/z", "z", "not a regex flag"),
        ("deny stop matching /é(a/", "(", "unclosed group"),
        ("deny stop matching /a(?!b)/", "(?!", "look-around"),
        ("deny run a\ndeny run b", "\n", "one line"),
    ] {
        let error = error(line);
        assert_eq!(&error.line[error.span.clone()], fault, "{line}");
        assert!(error.to_string().contains(message), "{line}: {error}");
    }
}

#[test]
fn the_caret_stands_under_the_fault() {
    insta::assert_snapshot!(error("deny edit 日本/** addng /a/").caret_lines().join("\n"), @"
    deny edit 日本/** addng /a/
                      ^^^^^
    did you mean `deny edit 日本/** adding /a/`?
    ");
    let long = error(&format!("deny edit {} adding /(/", "a".repeat(200))).caret_lines();
    let column = |line: &str, mark| line.chars().position(|c| c == mark);
    assert_eq!(column(&long[0], '('), column(&long[1], '^'));
    assert!(long[0].chars().count() < 80);
}

#[test]
fn parsing_compiles_no_regex() {
    let gate = Gate::parse("deny stop matching /(/").expect("a gate");
    assert!(gate.validate().is_err());
}

#[test]
fn sizes_are_limited() {
    let path = |length| format!("deny edit {}", "a".repeat(length - 10));
    let operands = |count| format!("deny run {}", vec!["a"; count].join(", "));
    let conditions = |count| format!("deny commit{}", " on a".repeat(count));
    for line in [
        path(LONGEST_LINE),
        operands(MOST_OPERANDS),
        conditions(MOST_CONDITIONS),
    ] {
        assert!(Gate::parse(&line).is_ok());
    }
    assert_eq!(
        error(&path(LONGEST_LINE + 1)).mistake,
        GateErrorKind::TooLong
    );
    assert_eq!(
        error(&operands(MOST_OPERANDS + 1)).mistake,
        GateErrorKind::TooManyOperands
    );
    assert_eq!(
        error(&conditions(MOST_CONDITIONS + 1)).mistake,
        GateErrorKind::TooManyConditions
    );
    assert!(
        error("deny stop matching /(a{999}){999}/")
            .to_string()
            .contains("too big")
    );
}

#[test]
fn an_operand_is_quoted_only_if_it_must_be() {
    let quoted = ["git push -f", "a,b", "sign in", "*.{a,b}"].map(quote_operand);
    assert_eq!(quoted, ["git push -f", "`a,b`", "`sign in`", "*.{a,b}"]);
}

#[test]
fn gates_can_be_shared_between_threads() {
    let gate = Gate::parse("deny stop matching /a/").expect("a gate");
    assert!(std::thread::scope(|scope| scope.spawn(|| gate.validate()).join()).is_ok());
}

/// Lines that are mostly gates, with awkward operands.
fn likely_gate() -> impl Strategy<Value = String> {
    let actions: Vec<&str> = Action::all().map(Action::name).take(11).collect();
    let operand = r"(`[a-c ,{}é]{0,4}(on)?`|[a-c*./~é-]{1,4}( [a-c]{1,2})?(\{a, ?b\})?)";
    let list = prop::collection::vec(operand, 0..3).prop_map(|operands| operands.join(", "));
    let argument = prop_oneof![list.clone(), r"/[a\\/\[\] ()é]{0,5}/[im]?"];
    let condition = (prop::sample::select(&Condition::NAMES[..]), argument)
        .prop_map(|(name, argument)| format!(" {name} {argument}"));
    (
        prop::sample::select(actions),
        list,
        prop::collection::vec(condition, 0..3),
    )
        .prop_map(|(action, list, rest)| format!("deny {action} {list}{}", rest.concat()))
}

proptest! {
    #![proptest_config(Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_line_round_trips_or_is_explained(
        line in prop_oneof![4 => likely_gate(), 1 => "(deny (run|edit|use) )?(?s:.){0,24}"],
    ) {
        match Gate::parse_and_validate(&line) {
            Ok(gate) => {
                drop(gate.never_fires());
                prop_assert_eq!(Gate::parse(&gate.to_string()), Ok(gate));
            }
            Err(error) => prop_assert!(error.caret_lines()[1].ends_with('^')),
        }
    }
}
