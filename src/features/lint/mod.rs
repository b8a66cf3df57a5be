//! What is wrong with the rules, and what should go.
//!
//! `habits lint`, `review` and `context` call this.

mod baseline;
mod checks;
mod collect;
pub mod context;
mod finding;
mod fix;
pub mod review;

pub use baseline::Baseline;
pub use checks::run;
pub use collect::Findings;
pub use finding::{Finding, Rule, Severity};
pub use fix::{Fix, Fixed, plan as plan_fixes};

use self::finding::rules;
use crate::failure::Failure;
use crate::text;

pub fn rule_named(name: &str) -> Result<&'static Rule, Failure> {
    let rules = [checks::rules(), review::rules()].concat();
    let names = || rules.iter().map(|rule| rule.name);
    rules
        .iter()
        .copied()
        .find(|rule| rule.name.eq_ignore_ascii_case(name))
        .ok_or_else(|| {
            let failure = Failure::invalid(format!("there is no rule {}", text::one_line(name)));
            match text::nearest(name, names()) {
                Some(near) => failure.next(format!("habits lint --explain {near}")),
                None => names().fold(failure.detail("The rules are:"), Failure::detail),
            }
        })
}
