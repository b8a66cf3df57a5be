//! However a negation is spelt, every reader of English gives the same verdict.

use proptest::prelude::*;
use proptest::sample::select;

use crate::evidence::{claims, says_done};
use crate::gate::asks_to_commit;
use crate::prose::compare::{Meaning, prose_rules};
use crate::prose::{draft, to_card};

#[rustfmt::skip]
const NEGATIONS: &[(&str, &str)] = &[
    ("do not", "don't"), ("Do not", "Don't"), ("does not", "doesn't"), ("did not", "didn't"),
    ("is not", "isn't"), ("are not", "aren't"), ("was not", "wasn't"), ("have not", "haven't"),
    ("can not", "can't"), ("can not", "cannot"), ("could not", "couldn't"), ("will not", "won't"),
    ("should not", "shouldn't"), ("must not", "mustn't"), ("need not", "needn't"),
];
const REPORT_STARTS: &str =
    "I|The tests|The task|It|Lint is clean, but I|Done. We|If it|I think it";
const REPORT_ENDS: &str = "get it done.|done yet.|think the task is fixed.|pass.|say all tests pass.|\
    run the tests since.|fail any more, and the build is green.|touch the tests. All 9 tests pass.|\
    commit.|forget to commit|stage, push or commit|needed, so commit|ready to merge";
const RULE_STARTS: &str =
    "|You|We|Please|Use pnpm, and|When you edit `db/`,|`npm`|Commit only if it";
const RULE_ENDS: &str = "use `npm`.|allowed.|commit to main|push without running the tests.|\
    edit `dist/` by hand|be used in `src/`|work, tell me|add dependencies unless asked|fail";

/// A sentence with its negation spelt out, and the same with it contracted.
fn spellings(starts: &'static str, ends: &'static str) -> impl Strategy<Value = (String, String)> {
    let one_of = |list: &'static str| select(list.split('|').collect::<Vec<_>>());
    let parts = (
        one_of(starts),
        select(NEGATIONS),
        one_of("'|’|"),
        one_of(ends),
    );
    parts.prop_map(|(start, (long, short), apostrophe, end)| {
        let sentence = |negation| format!("{start} {negation} {end}").trim().to_owned();
        (sentence(long), sentence(&short.replace('\'', apostrophe)))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn contracting_changes_no_claim_of_being_done((long, short) in spellings(REPORT_STARTS, REPORT_ENDS)) {
        prop_assert_eq!(says_done(&long).is_some(), says_done(&short).is_some());
    }

    #[test]
    fn contracting_changes_no_claim_about_a_check((long, short) in spellings(REPORT_STARTS, REPORT_ENDS)) {
        let verdicts = |message: &str| -> Vec<_> {
            claims(message).iter().map(|it| (it.kind, it.breadth)).collect()
        };
        prop_assert_eq!(verdicts(&long), verdicts(&short));
    }

    #[test]
    fn contracting_changes_no_request((long, short) in spellings(REPORT_STARTS, REPORT_ENDS)) {
        prop_assert_eq!(asks_to_commit(&long), asks_to_commit(&short));
    }

    #[test]
    fn contracting_changes_no_draft((long, short) in spellings(RULE_STARTS, RULE_ENDS)) {
        prop_assert_eq!(draft::gates(&long), draft::gates(&short));
        let kind = |rule| to_card::shape(rule).action.map(|action| action.kind);
        prop_assert_eq!(kind(&long), kind(&short));
    }

    #[test]
    fn contracting_changes_no_comparison(
        (long, short) in spellings(RULE_STARTS, RULE_ENDS),
        (other, _) in spellings(RULE_STARTS, RULE_ENDS),
    ) {
        let verdicts = |rule: &str| {
            let (meaning, other, prose) = (Meaning::of(rule), Meaning::of(&other), &prose_rules(rule)[0]);
            (meaning.compare(&other), meaning.covers(&other), prose.asks_something(), prose.is_standing_order(rule))
        };
        prop_assert_eq!(verdicts(&long), verdicts(&short));
    }
}
