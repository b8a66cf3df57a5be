//! Failing open, and never silently.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use crate::agent::{Decision, HookResponse};
use crate::store::journal::{Journal, Once};
use crate::view::hook::HookWarning;

thread_local! {
    /// Where in the source the last panic was, for a bug report.
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Standard error belongs to the answer. A panic is told of as any other trouble is.
pub fn silence_panics() {
    panic::set_hook(Box::new(|info| {
        PLACE.set(info.location().map(|place| format!(" ({place})")));
    }));
}

pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, HookWarning> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|cause| {
        let literal = cause.downcast_ref::<&str>().copied();
        let formatted = cause.downcast_ref::<String>().map(String::as_str);
        let words = literal.or(formatted).unwrap_or("no cause given");
        HookWarning::Panic(format!("{words}{}", PLACE.take().unwrap_or_default()))
    })
}

/// Adds what the user has not yet been told in this session. A block has no room for words to the
/// user, so then they wait for a later event.
pub fn tell(warnings: &[HookWarning], journal: Option<&Journal>, answer: &mut HookResponse) {
    if matches!(answer.decision, Decision::Block(_)) {
        return;
    }
    for warning in warnings {
        let words = warning.to_string();
        let topic = match warning {
            HookWarning::Input(_) => "bad input",
            HookWarning::Panic(_) => "panic",
            _ => &words,
        };
        if journal.is_none_or(|journal| journal.once(&format!("trouble {topic}")) != Once::Again) {
            answer.for_user.push(words);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_words_for_the_user() {
        let warning = guarded(|| panic!("index {} is out of range", 7)).unwrap_err();
        let mut answer = HookResponse::default();
        tell(&[warning], None, &mut answer);
        assert_eq!(answer.decision, Decision::GoAhead);
        assert!(answer.for_user[0].contains("index 7 is out of range"));
    }
}
