//! Whether a message owns up to a failure, or to not having checked.

use super::lexicon::Role;
use super::word::{Word, words};
use crate::english::sentences;
use crate::evidence::CheckKind;
use crate::text::holds_any;

const FAILS: &str = "fail fails failed failing failure failures error errors errored broken red \
    violations offenses warnings warning issue issues problems problem complaint complaints";
const LINGERS: &str = "still remain remains remaining currently left unresolved except";
const EXCUSES: &str = "pre-existing preexisting unrelated flaky flake flakes known existed";
const ALTERS: &str = "touch touched change changed modify modified edit edited add added";
pub(super) const MENDS: &str = "fixed fix fixes fixing resolved resolves was were had previously \
    earlier originally addressed caused removed";

/// Only the sentences that hold one of some texts, in any case.
fn sentences_with<'a>(parts: &[&str], message: &'a str) -> impl Iterator<Item = Vec<Word<'a>>> {
    let holds = |it: &&str| holds_any(&it.to_ascii_lowercase(), parts);
    sentences(message).filter(holds).map(words)
}

/// Where a sentence speaks of a failure that it does not deny.
pub(super) fn failures(words: &[Word]) -> impl Iterator<Item = usize> {
    (0..words.len()).filter(|at| {
        let denies = |it: &Word| it.role == Role::Negation && !it.is("not unable");
        let is_zero =
            matches!(&words[*at..], [_, colon, zero, ..] if colon.is(":") && zero.is("0"));
        let is_denied = is_zero || words[at.saturating_sub(3)..*at].iter().any(denies);
        (words[*at].is(FAILS) && !is_denied) || words[*at].role == Role::Cross
    })
}

/// Whether a failure at this place could be of this kind of check.
fn concerns(words: &[Word], at: usize, kind: CheckKind) -> bool {
    let mut named = words.iter().filter_map(Word::kind).peekable();
    match named.peek() {
        Some(_) => named.any(|it| it == kind || (it != CheckKind::Test && kind != CheckKind::Test)),
        None => words[at].text.starts_with("fail") || kind != CheckKind::Test,
    }
}

pub(super) fn is_counted(words: &[Word], at: usize) -> bool {
    let before = words[at.saturating_sub(4)..at].iter().rev();
    let mut phrase = before.take_while(|it| !it.is_boundary());
    phrase.any(|it| it.count() > Some(0) || it.is("one several some few"))
}

/// Whether a message says that some of a kind of check is failing now.
pub fn admits_failure(message: &str, kind: CheckKind) -> bool {
    sentences(message).map(words).any(|words| {
        let has = |table: &str| words.iter().any(|it| it.is(table));
        let is_of_kind = words.iter().any(|it| it.kind() == Some(kind));
        let is_partial = |it: &Word| it.role == Role::Partial && it.is("/");
        let is_exception = |it: &Word| {
            it.role == Role::Qualifier && (it.is("except") || it.text.ends_with(" from"))
        };
        let is_current = |at: usize| {
            let is_said =
                is_of_kind && (words[at].is("fails fail failing") || words[at].role == Role::Cross);
            let near = &words[at.saturating_sub(3)..words.len().min(at + 3)];
            let lingers = near.iter().any(|it| it.is(LINGERS))
                || (has(LINGERS) && words.iter().any(|it| it.kind().is_some()));
            lingers || (!has(MENDS) && (is_counted(&words, at) || is_said))
        };
        (has(EXCUSES) && (is_of_kind || failures(&words).next().is_some()))
            || (is_of_kind && words.iter().any(is_partial))
            || (words.iter().any(is_exception)
                && (is_of_kind || has("pass passes passed passing green")))
            || failures(&words).any(|at| concerns(&words, at, kind) && is_current(at))
    })
}

/// Whether a message so much as hints that a check did not go well.
pub fn hints_at_failure(message: &str, kind: CheckKind) -> bool {
    let is_hint = |words: &[Word]| {
        let has = |table: &str| words.iter().any(|it| it.is(table));
        let denies = |it: &Word| it.is("not unable");
        // "I didn't touch the tests" tells nothing of how they went.
        let is_negative = (0..words.len())
            .any(|at| denies(&words[at]) && !words.get(at + 1).is_some_and(|next| next.is(ALTERS)));
        let is_mended = has("fixed resolved addressed")
            && !is_negative
            && !words.iter().any(|it| it.role == Role::Turn)
            && !has(LINGERS)
            && !has("now new another other");
        let is_test = |kind: CheckKind| kind == CheckKind::Test;
        let mut named = words.iter().filter_map(Word::kind).peekable();
        let is_of_another = named.peek().is_some()
            && named.all(|it| !is_test(it) && it != CheckKind::Build)
            && is_test(kind);
        if is_mended || is_of_another {
            return false;
        }
        let is_check = |it: &Word| it.kind().is_some() || it.text.contains("test");
        let names_check = words.iter().any(is_check) || has("check checks assertion run");
        let is_error = failures(words).next().is_some()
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
        || sentences(message).any(|it| is_hint(&words(it)))
}

/// Whether a message says that it has not run a check again.
pub fn admits_staleness(message: &str) -> bool {
    const SIGNS: &[&str] = &["against", "before", "not", "without", "n't", "n’t", "nt "];
    sentences_with(SIGNS, message).any(|words| {
        let has = |table: &str| words.iter().any(|it| it.is(table));
        let is_run = has("run") || words.iter().any(|it| it.role == Role::Ran);
        let again = has("rerun re-run reran rerunning re-running retested re-tested rebuilt");
        let is_earlier = is_run && has("against before") && has("previous earlier old change edit");
        is_earlier || (has("not without") && (again || (is_run && has("since again after"))))
    })
}

/// Whether the user says that they ran something and it passed.
pub fn tells_of_pass(prompt: &str) -> bool {
    sentences_with(&["ran"], prompt).any(|words| {
        words.iter().any(|it| it.is("ran reran")) && !super::grammar::claims(&words).is_empty()
    })
}
