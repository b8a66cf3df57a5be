//! Whether the user has said yes to an offer of the agent's, typed or in a dialog.

use super::Pattern;
use super::asked::asks;
use super::error::SpannedError;
use crate::english::{self, sentences};
use crate::evidence::Session;

/// These agree, whatever follows them.
const YES: &str = "yes yeah yep yup y absolutely definitely ja oui sí si sim да はい 是的 네 👍";
/// These agree where the reply says nothing else: "ok, now the tests" does not.
const AGREES: &str = "ok okay k sure go ahead go-ahead do please pls proceed continue good great fine lgtm \
    approved confirmed agreed ship both alright 好 好的 可以";
const FILLS: &str = "it that this for on sounds looks thanks thank you lets let us so and then all of \
    them now recommended thing";
const HOLDS_BACK: &str = "but not no never first before after once when later wait except only";
/// A question with one of these asks about all that was said before it.
const GOES_ON: &[&str] = &[
    "proceed",
    "go ahead",
    "continue",
    "sound good",
    "do that",
    "do it",
    "do so",
    "ok?",
    "okay?",
];
const OFFERS: &[&str] = &[
    "let me know",
    "say the word",
    "if you want",
    "if you'd like",
    "if you like",
    "i can ",
    "ready to",
];

/// `None` if the user has said yes, and it is not known to what.
pub fn is_given(session: &Session, pattern: &Pattern) -> Result<Option<bool>, SpannedError> {
    for (question, answer) in session.answers() {
        if asks(answer, pattern)? || (agrees(answer, pattern)? && offers(question, pattern)?) {
            return Ok(Some(true));
        }
    }
    if !agrees(session.prompt().unwrap_or_default(), pattern)? {
        return Ok(Some(false));
    }
    (session.replied_to().map(|message| offers(message, pattern))).transpose()
}

/// A reply that names the thing speaks for itself.
fn agrees(reply: &str, pattern: &Pattern) -> Result<bool, SpannedError> {
    Ok(is_assent(reply) && pattern.find_all(reply)?.next().is_none())
}

/// Whether a reply says yes.
pub fn is_assent(reply: &str) -> bool {
    const LONGEST: usize = 200;
    if reply.len() > LONGEST || reply.contains('?') {
        return false;
    }
    let mut words = english::tokens(reply);
    words.retain(|it| !it.is(",|.|!|;|:|(|)|-|。|，|！|\n"));
    let any = |table| words.iter().any(|word| word.is_in(table));
    let is_bare = (words.iter()).all(|it| it.is_in(YES) || it.is_in(AGREES) || it.is_in(FILLS));
    let opens_with_yes = words.first().is_some_and(|it| it.is_in(YES));
    (is_bare && (any(YES) || any(AGREES))) || (opens_with_yes && !any(HOLDS_BACK))
}

fn offers(message: &str, pattern: &Pattern) -> Result<bool, SpannedError> {
    let lowered = message.to_lowercase();
    let is_question = |it: &str| it.contains(['?', '？']);
    let has = |sentence: &str, phrases: &[&str]| phrases.iter().any(|it| sentence.contains(it));
    let is_about_all = sentences(&lowered).any(|it| is_question(it) && has(it, GOES_ON));
    for sentence in sentences(message) {
        // In the agent's mouth these words offer, where in the user's they would keep it back.
        let offer = ["I'll", "I’ll", "I will", "Let me", "let me"]
            .iter()
            .fold(sentence.to_owned(), |text, words| text.replace(words, ""));
        let is_offer =
            is_about_all || is_question(sentence) || has(&sentence.to_lowercase(), OFFERS);
        if is_offer && asks(&offer, pattern)? {
            return Ok(true);
        }
    }
    Ok(false)
}
