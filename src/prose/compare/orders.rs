//! Tells prose that gives an order from prose that describes.

use super::vocabulary::is_imperative;
use crate::text::{listed, similarity};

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
const FORCEFUL: &str = "always never must should dont avoid prefer";
/// These make a rule of a sentence too, wherever they stand.
const RULINGS: &str = "do not|forbidden|prohibited|banned|not allowed|off limits|required|mandatory|\
    instead of|rather than|we use|project uses|repo uses|package manager|need my|needs my|\
    require my|requires my|need to|have to";

pub fn is_forceful(word: &str) -> bool {
    listed(FORCEFUL, word)
}

pub fn has_order(prose: &str) -> bool {
    let outside_code: Vec<&str> = prose.split('`').step_by(2).collect();
    let prose = outside_code.join(" code ");
    let words = similarity::words(&prose);
    let spaced = format!(" {} ", words.join(" "));
    let is_ruling = |ruling| spaced.contains(&format!(" {ruling} "));
    words.len() > 1 && words.iter().any(|word| is_forceful(word))
        || RULINGS.split('|').any(is_ruling)
        || prose
            .split(['.', ',', ':', ';', '—', '→'])
            .any(opens_with_order)
}

/// One word alone is a label.
fn opens_with_order(clause: &str) -> bool {
    let words = similarity::words(clause);
    let words = words.strip_prefix(&["please".to_owned()]).unwrap_or(&words);
    matches!(words, [first, _, ..]
        if is_imperative(first) || listed(OPENINGS, first))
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
