use super::*;

fn shown(tokens: &[Token]) -> String {
    let show = |token: &Token| match token.kind {
        Kind::Word | Kind::Mark => token.text.to_string(),
        Kind::Code => format!("<{}>", token.text),
        Kind::Quote => format!("«{}»", token.text),
    };
    tokens.iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn text_is_read_as_words_marks_code_and_quotations() {
    for (text, wanted) in [
        (
            "I DIDN’T, didnt, won't, cannot",
            "i did not , did not , will not , can not",
        ),
        ("It's the app's; we'll", "it is the app's ; we will"),
        ("I want the front", "i want the front"),
        (
            "**Tests:** 1,200/1,200 (100%) ✅️",
            "tests : 1,200/1,200 ( 100% ) ✅",
        ),
        (
            "Run ``a `b` c``, `Make`'s \"Don't\" 'it's so'",
            "run <a `b` c> , <Make> «Don't» «it's so»",
        ),
        ("the users' 5\" `disk", "the users ' 5 \" ` disk"),
        (
            "src/**, *.{a,b}, --no-ff, f(), ../x, dist/.",
            "src/** , *.{a,b} , --no-ff , f() , ../x , dist/ .",
        ),
        ("lint/test in src/api", "lint / test in src/api"),
        (
            "a — b -> c...d e.g. [f](g)\nh",
            "a - b → c . d e.g [ f ] \n h",
        ),
    ] {
        assert_eq!(shown(&tokens(text)), wanted);
    }
}

#[test]
fn a_sentence_ends_only_at_a_stop_of_its_own() {
    let text =
        "Run git add . now, e.g. here. Say \"No. Never\" or `a. b`! A 5\" disk? 好。End\nNext";
    let wanted =
        "Run git add . now, e.g. here.|Say \"No. Never\" or `a. b`!|A 5\" disk?|好。|End|Next";
    assert_eq!(sentences(text).collect::<Vec<_>>().join("|"), wanted);
}

#[test]
fn phrases_match_whole_words_in_any_inflection() {
    let said = tokens("Don't keep committing `x`");
    assert_eq!(said.locate("commit+ _|keep on"), Some(3..5));
    assert_eq!(
        said.before("_|commit+ _").map(shown).unwrap(),
        "do not keep"
    );
    assert!(!said.has("commit|x"));
    let after = |phrases| strip_opening("You shouldn't Push", phrases);
    assert_eq!(
        ["you should not", "you should"].map(after),
        [Some("Push"), None]
    );
}

#[test]
fn a_gerund_gives_its_verb() {
    let verbs = "adding committing Making moving migrating installing".split(' ');
    let verbs: Vec<_> = verbs.filter_map(infinitive).collect();
    assert_eq!(verbs.join(" "), "add commit make move migrate install");
    assert_eq!(["string", "anything"].map(infinitive), [None, None]);
}

#[test]
fn terms_come_from_prose_paths_and_identifiers() {
    let terms = similarity::terms("Don't run the tests in src/formatPrice.ts");
    assert_eq!(terms.join(" "), "not run test src format price ts");
}

proptest::proptest! {
    #[test]
    fn tokens_keep_their_order_and_sentences_lose_nothing(
        text in "(don't|etc|e.g|é|\u{301}|好|[a1 \n.,:!?*_`\"“”'‘’(){}/>=。✅-]|\\]|\\[){0,24}"
    ) {
        let tokens = tokens(&text);
        assert!(tokens.is_sorted_by_key(|token| token.range.start));
        assert!(tokens.iter().all(|token| !text[token.range.clone()].is_empty()));
        let kept: String = sentences(&text).flat_map(str::split_whitespace).collect();
        assert_eq!(kept, text.split_whitespace().collect::<String>());
    }
}
