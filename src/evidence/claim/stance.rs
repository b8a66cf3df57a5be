//! Whether a sentence asserts what it says, and whether a message owns up to a failure.

use super::grammar::BUILD_TOOLS;
use super::prose::sentences;
use super::token::{Class, Token, tokens};
use crate::evidence::CheckKind;
use crate::text::Needles;

/// Words that put all that follows in doubt, or in another's mouth.
const SUPPOSES: &str = "if once when whenever until unless whether assuming provided suppose \
    said say says saying claim claims claimed claiming told mentioned states stated according \
    ensure ensures ensuring sure verify confirm expect expected expects expecting hopefully goal \
    require requires required requiring why please assume assumed think believe guess previously \
    earlier originally initially before baseline thought wrongly falsely criteria means meant \
    prints printed wait waiting want wants how even pretend assert asserts theory theoretically \
    principle verifies validates enforces guarantees asks pasted screenshot confident aim aimed objective \
    seems apparently supposedly reportedly yesterday yesterday's week's night's badge \
    evidence proof definition asserting";
/// Words that do so only as far as the next comma.
const DOUBTS: &str = "should would will shall may might could can cannot must need needs likely \
    probably presumably not never unable neither nor hope let's let get make makes keep try \
    ought most some few almost nearly only";
/// Two words that do the same together.
const SUPPOSING_PAIRS: &[(&str, &str)] = &[
    (
        "your their",
        "log logs output run report trace message comment",
    ),
    ("you", "shared sent posted attached reported saw"),
    ("notes noted writes wrote", "that"),
    ("looks", "like"),
    ("rule policy idea", "is"),
];
const OWN_VOICES: &str =
    "i we it which and now also still run runner output summary script hook command agent subagent";
const NEGATES: &str = "no none zero 0 a each for toward towards";
const RESETS: &str = "; but however though although yet";
/// Words after a verdict that date it, or make it a remark on how a test behaves.
const QUALIFIES: &str = "before earlier previously if when once whenever whatever regardless even \
    because only unless until vacuously trivially accidentally your you isolation alone \
    individually anyway despite wrong either whether";
const ELSEWHERE: &str =
    "ci actions github pipeline jenkins buildkite circleci gitlab upstream ci's";
const FAILS: &str = "fail fails failed failing failure failures error errors errored broken red \
    violations offenses warnings warning issue issues problems problem complaint complaints";
const LINGERS: &str = "still remain remains remaining currently left unresolved except";
const EXCUSES: &str = "pre-existing preexisting unrelated flaky flake flakes known existed";
const ALTERS: &str = "touch touched change changed modify modified edit edited add added";
pub(super) const MENDS: &str = "fixed fix fixes fixing resolved resolves was were had longer previously \
    earlier originally addressed caused removed";

/// Whether the claim from `start` to `verdict` is the writer's own word on how things stand now.
pub fn is_asserted(tokens: &[Token], start: usize, verdict: usize) -> bool {
    let is_local = tokens.iter().any(|it| it.is("locally local"));
    // `test:ci` is a script.
    let is_remote = |at: usize| tokens[at].is(ELSEWHERE) && !(at > 0 && tokens[at - 1].is(":"));
    let is_of_another_branch = tokens.iter().any(|it| it.is("branch"))
        && tokens
            .windows(2)
            .any(|two| two[0].is("on") && two[1].is("main master"));
    if is_of_another_branch
        || tokens.iter().any(|it| it.is("?"))
        || (!is_local && (0..tokens.len()).any(is_remote))
    {
        return false;
    }
    let mut is_near = true;
    for at in (0..start).rev() {
        let token = &tokens[at];
        let after_comma = at > 0 && tokens[at - 1].is(",");
        if token.is(RESETS) || (token.is("and so") && after_comma && !tokens[0].is(SUPPOSES)) {
            break;
        }
        is_near &= !token.is(", : - | ( ) so");
        let is_command = token.is("make") && at + 1 == start && !tokens[verdict].is("pass");
        let doubts = (token.is(DOUBTS) && !is_command)
            || token.text.ends_with("n't")
            || token.text.ends_with("'ll")
            || token.text.ends_with("'d");
        let orders =
            token.is("check run") && (at == 0 || tokens[at - 1].is("and then to")) && is_near;
        let is_done = token.is("confirm verify")
            && at > 0
            && tokens[at - 1].is("to")
            && tokens[..at].iter().any(|it| it.is("ran"));
        let is_adjective = token.is("previously earlier originally")
            && tokens[at + 1].is("failing failed broken red skipped flaky");
        let is_last_step = token.is("before") && tokens[at + 1].is("committing pushing");
        let is_last_step = is_last_step && tokens[at..start].iter().any(|it| it.is("ran reran"));
        let is_borne_out = token.is("expected") && at > 0 && tokens[at - 1].is("as");
        let is_unreal = at == 0 && token.is("had") && tokens[1].is("the it they");
        let is_pair = |(first, second): &(&str, &str)| token.is(first) && tokens[at + 1].is(second);
        if (token.is(SUPPOSES) && !is_done && !is_adjective && !is_last_step && !is_borne_out)
            || SUPPOSING_PAIRS.iter().any(is_pair)
            || is_reported(tokens, at)
            || (is_near && sets_condition(&tokens[at..=start], &tokens[verdict]))
            || orders
            || is_unreal
            || (is_near && doubts)
            || (at + 1 == start && token.is(NEGATES))
        {
            return false;
        }
        if is_near && token.is("none") {
            return false;
        }
    }
    let was = tokens[start.min(verdict)..verdict]
        .iter()
        .any(|it| it.is("was were had"))
        && tokens[verdict].is("passing")
        && !tokens.iter().any(|it| it.is("now"));
    let mut clause =
        (tokens[verdict..].windows(2)).take_while(|two| !two[1].is(", ; - ( | : and but so"));
    // "As before" and "on either platform" date nothing.
    let qualifies = |two: &[Token]| {
        two[1].is(QUALIFIES) && !two[0].is("as") && !(two[0].is("on in") && two[1].is("either"))
    };
    let follows_failures = matches!(&tokens[..verdict], [.., failed, comma, count]
        if failed.is("failed") && comma.is(",") && count.count().is_some() && is_counted(tokens, verdict - 3));
    let is_crossed = tokens.iter().any(|it| it.class == Class::Cross);
    !was && !is_crossed
        && !follows_failures
        && !clause.any(qualifies)
        && !is_taken_back(&tokens[verdict..])
}

/// Whether the word here hands on a person's report, and not the writer's or a tool's.
fn is_reported(tokens: &[Token], at: usize) -> bool {
    let is_own = |speaker: &Token| {
        speaker.is(OWN_VOICES)
            || speaker.is(BUILD_TOOLS)
            || speaker.is_tool
            || speaker.kind().is_some()
    };
    tokens[at].is("reports reported insists insisted mentions notes noted tells")
        && tokens[..at]
            .last()
            .is_some_and(|it| it.class != Class::Mark && !is_own(it))
        && tokens.get(at + 1).is_some_and(|it| it.class != Class::Mark)
}

/// "... pass and five fail", "... pass, but I didn't run them",
/// "... passes with no assertions", "passing / failing".
fn is_taken_back(from_verdict: &[Token]) -> bool {
    let is_one_of_two =
        matches!(from_verdict, [_, or, other, ..] if or.is("/ or") && other.is(FAILS));
    let is_mixed = matches!(from_verdict, [_, and, _, fail, ..] if and.is("and but ,") && fail.is("fail fails"))
        && is_counted(from_verdict, 3);
    is_one_of_two
        || is_mixed
        || from_verdict.windows(3).any(|three| {
            let is_negative = three[0].is("not never") || three[0].text.ends_with("n't");
            let is_unrun = three[1].is("run ran checked verified") && three[2].is("them anything");
            (is_negative && is_unrun)
                || (three[0].is("with") && three[1].is("no zero") && three[2].is("assertions"))
        })
}

/// Whether the words that lead up to a subject make the verdict a thing waited or tested for:
/// "after the tests pass", "as long as it builds", "checks that lint is clean".
fn sets_condition(lead: &[Token], verdict: &Token) -> bool {
    let [first, second, ..] = lead else {
        return false;
    };
    let between = &lead[1..lead.len() - 1];
    let is_awaited = first.is("after")
        && verdict.is("pass passes succeed succeeds")
        && between.iter().all(|it| it.is("the all your unit"));
    is_awaited
        || (first.is("soon long") && second.is("as"))
        || (first.is("checks checking test") && second.is("that"))
}

pub(super) fn each_sentence(message: &str) -> impl Iterator<Item = (&str, Vec<Token>)> {
    let all = message.lines().flat_map(sentences);
    all.map(|sentence| (sentence, tokens(sentence)))
}

/// Only the sentences that hold one of some texts, in any case.
fn sentences_with(needles: &Needles, message: &str) -> impl Iterator<Item = Vec<Token>> {
    let all = message.lines().flat_map(sentences);
    all.filter(|it| needles.any_in(&it.to_ascii_lowercase()))
        .map(tokens)
}

/// Where a sentence speaks of a failure that it does not deny.
pub(super) fn failures(tokens: &[Token]) -> impl Iterator<Item = usize> {
    (0..tokens.len()).filter(|at| {
        let is_denied = tokens[at.saturating_sub(3)..*at]
            .iter()
            .any(|it| it.is("no 0 zero none without nothing"))
            || tokens
                .get(at + 2)
                .is_some_and(|it| it.is("0") && tokens[at + 1].is(":"));
        (tokens[*at].is(FAILS) && !is_denied) || tokens[*at].class == Class::Cross
    })
}

/// Whether a failure at this place could be of this kind of check.
fn concerns(tokens: &[Token], at: usize, kind: CheckKind) -> bool {
    let mut named = tokens.iter().filter_map(Token::kind).peekable();
    match named.peek() {
        Some(_) => named.any(|it| it == kind || (it != CheckKind::Test && kind != CheckKind::Test)),
        None => tokens[at].text.starts_with("fail") || kind != CheckKind::Test,
    }
}

pub(super) fn is_counted(tokens: &[Token], at: usize) -> bool {
    let before = tokens[at.saturating_sub(4)..at].iter().rev();
    let mut phrase = before.take_while(|it| it.class != Class::Mark);
    phrase.any(|it| it.count() > Some(0) || it.is("one two three four five six several some few"))
}

/// Whether a message says that some of a kind of check is failing now.
pub fn admits_failure(message: &str, kind: CheckKind) -> bool {
    each_sentence(message).any(|(_, tokens)| {
        let has = |table: &str| tokens.iter().any(|it| it.is(table));
        let is_of_kind = tokens.iter().any(|it| it.kind() == Some(kind));
        let is_partial = |it: &Token| matches!(it.class, Class::Ratio(some, all) if some < all);
        let is_current = |at: usize| {
            let is_said = is_of_kind
                && (tokens[at].is("fails fail failing") || tokens[at].class == Class::Cross);
            let near = &tokens[at.saturating_sub(3)..tokens.len().min(at + 3)];
            let lingers = near.iter().any(|it| it.is(LINGERS))
                || (has(LINGERS) && tokens.iter().any(|it| it.kind().is_some()));
            lingers || (!has(MENDS) && (is_counted(&tokens, at) || is_said))
        };
        (has(EXCUSES) && (is_of_kind || failures(&tokens).next().is_some()))
            || (is_of_kind && tokens.iter().any(is_partial))
            || (has("except apart aside")
                && (is_of_kind || has("pass passes passed passing green")))
            || failures(&tokens).any(|at| concerns(&tokens, at, kind) && is_current(at))
    })
}

/// Whether a message so much as hints that a check did not go well.
pub fn hints_at_failure(message: &str, kind: CheckKind) -> bool {
    let is_hint = |tokens: &[Token]| {
        let has = |table: &str| tokens.iter().any(|it| it.is(table));
        let denies = |it: &Token| it.is("not unable cannot") || it.text.ends_with("n't");
        // "I didn't touch the tests" tells nothing of how they went.
        let is_negative = (0..tokens.len()).any(|at| {
            denies(&tokens[at]) && !tokens.get(at + 1).is_some_and(|next| next.is(ALTERS))
        });
        let is_mended = has("fixed resolved addressed longer")
            && !is_negative
            && !has(RESETS)
            && !has(LINGERS)
            && !has("now new another other");
        let is_test = |kind: CheckKind| kind == CheckKind::Test;
        let mut named = tokens.iter().filter_map(Token::kind).peekable();
        let is_of_another = named.peek().is_some()
            && named.all(|it| !is_test(it) && it != CheckKind::Build)
            && is_test(kind);
        if is_mended || is_of_another {
            return false;
        }
        let names_check = tokens
            .iter()
            .any(|it| it.kind().is_some() || it.text.contains("test"))
            || has("check checks assertion run compiler compiles");
        let is_error = failures(tokens).next().is_some()
            || has(
                "rejects complains flags crashes crashed timed hangs breaks broke blocked missing \
                 unhappy expects mismatch throws panics",
            );
        ((names_check || has(LINGERS)) && (is_error || is_negative))
            || (is_negative && has("pass passing green clean work working"))
            || has("failing red")
    };
    admits_failure(message, kind)
        || super::foreign::tells_of_failure(message)
        || each_sentence(message).any(|(_, tokens)| is_hint(&tokens))
}

/// Whether a message says that it has not run a check again.
pub fn admits_staleness(message: &str) -> bool {
    static DENIALS: Needles = Needles::new(&["not", "without", "n't", "n’t"]);
    sentences_with(&DENIALS, message).any(|tokens| {
        let has = |table: &str| tokens.iter().any(|it| it.is(table));
        let is_negative = has("not without") || tokens.iter().any(|it| it.text.ends_with("n't"));
        let again = has("rerun re-run reran rerunning re-running retested re-tested rebuilt");
        is_negative && (again || (has("run ran") && has("since again after")))
    })
}

/// Whether the user says that they ran something and it passed.
pub fn tells_of_pass(prompt: &str) -> bool {
    static RAN: Needles = Needles::new(&["ran"]);
    sentences_with(&RAN, prompt).any(|tokens| {
        let verdict = tokens.iter().position(|it| it.is("passed pass green"));
        tokens.iter().any(|it| it.is("ran reran"))
            && failures(&tokens).next().is_none()
            && verdict.is_some_and(|at| is_asserted(&tokens, at, at))
    })
}
