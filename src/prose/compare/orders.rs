//! Tells prose that gives an order from prose that describes.

use super::vocabulary::is_imperative;
use crate::english::{Phrase, Token, similarity};

/// Words that open an order, beside those that also open one in the middle of a sentence.
const OPENINGS: &str = "adhere admit after agree annotate answer apply back be before begin \
    break build call catch challenge choose cite clarify clean comment commit confirm consult \
    copy cut declare default define describe disagree disclose document double enable enforce ensure \
    establish examine explore export extract favor favour format grep group handle hold identify \
    if ignore implement import include indent inspect install lead leverage limit lint log mark \
    match mention mimic minimise minimize mirror mock move no note once only optimize organize \
    pass pause pin place point preserve prove provide push quote raise rebase refactor reference \
    refrain remember reply research respect respond restate return reuse review sanitize \
    separate set skip sort speak spell split squash stand stay stick store structure study \
    surface take test think throw touch understand update utilize validate when whenever work wrap";
pub const FORCEFUL: &str = "always|never|must|should|do not|avoid|prefer";
/// These make a rule of a sentence too, wherever they stand.
const RULINGS: &str = "forbidden|prohibited|banned|not allowed|off limits|required|mandatory|\
    instead of|rather than|we use|project uses|repo uses|package manager|need my|needs my|\
    require my|requires my|need to|have to";

pub fn has_order(prose: &str) -> bool {
    const JOINTS: &str = ". , : ; - →";
    let mut tokens = similarity::split_tokens(prose);
    tokens.retain(|token| !token.is_mark() || token.is_in(JOINTS));
    // What follows the dash in "`make test` - run the tests" describes the command.
    let starts_clause = |at: &usize| {
        tokens[..*at].last().is_none_or(Token::is_mark) && tokens[..*at].before("_ -").is_none()
    };
    let mut clauses = (0..tokens.len())
        .filter(starts_clause)
        .map(|at| &tokens[at..]);
    tokens.iter().filter(|it| !it.is_mark()).count() > 1 && tokens.has(FORCEFUL)
        || tokens.has(RULINGS)
        || clauses.any(opens_with_order)
}

/// One word alone is a label.
fn opens_with_order(clause: &[Token]) -> bool {
    matches!(clause.past("please"), [first, second, ..]
        if !first.is_literal() && !second.is_mark() && (is_imperative(&first.text) || first.is_in(OPENINGS)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_or_an_account_gives_no_order() {
        for (prose, wanted) in [
            ("Stand behind the yellow line.", true),
            ("Errors: please report them at once", true),
            ("Ballots are never reprinted.", true),
            ("We use `pnpm`.", true),
            ("Harvest chores", false),
            ("Test: `make test`", false),
            ("Counts: goats. Doesn't count: visiting sheep", false),
            (
                "The kiosk (`make kiosk`) and the box office use two printers.",
                false,
            ),
        ] {
            assert_eq!(has_order(prose), wanted, "{prose}");
        }
    }
}
