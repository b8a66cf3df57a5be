//! A block of project facts that the project has moved on from.

use super::Subject;
use crate::change::read_text;
use crate::features::lint::{Finding, Fix, rules};
use crate::rules::profile::{Block, Profile, USUAL_FILES};
use crate::text::Newline;

rules! {
    STALE_PROFILE = Warning("stale-profile"),
        summary: "The block that `habits profile --sync` wrote is out of date",
        explanation: "It names a stack or commands that the project no longer has. `habits profile \
            --sync` and `habits lint --fix` both refresh it.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let stale = |name| {
        let file = subject.workspace.root().join(name);
        let text = read_text(&file).ok()??;
        match Block::find(&text) {
            Block::Absent => None,
            Block::Unclosed { line } => {
                Some(STALE_PROFILE.at(&file, line, "the profile block has no closing mark"))
            }
            Block::Present { line, span } => {
                let profile = Profile::of(subject.workspace);
                let fix = Fix::Replace {
                    old: text[span.clone()].to_owned(),
                    new: profile.block(Newline::of(&text)),
                };
                let finding = STALE_PROFILE.at(&file, line, "the profile block is out of date");
                (!profile.is_stated_by(&text[span])).then(|| finding.fix(fix))
            }
        }
    };
    USUAL_FILES.iter().filter_map(stale).collect()
}
