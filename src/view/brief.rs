//! A brief, which is a prompt, and the account of what it leaves out.

use super::{Line, Page, Report, Tone};
use crate::features::memory::brief::Brief;

impl Report for Brief {
    fn text(&self, page: &mut Page) {
        page.rendered(&self.text);
    }
}

/// Kept apart from the prompt, so that a pipe gets the prompt alone.
pub fn account(brief: &Brief, page: &mut Page) {
    page.line("");
    page.line(Tone::Dim.of(format!(
        "About {} of {} tokens.",
        brief.tokens, brief.budget
    )));
    for left in &brief.left_out {
        page.item(
            Tone::Warn.of("Left out "),
            Line::from(format!("{}: {}", left.name, left.reason)),
        );
    }
}
