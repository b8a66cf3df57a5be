//! What `import` read, and what it could not carry over.

use super::{Line, Page, Report, Tone, setup};
use crate::features::transfer::{Export, Format, Import};
use crate::text;

impl Report for Import {
    fn text(&self, page: &mut Page) {
        setup::intake(page, &self.intake, self.armed);
        let has_hookify = self
            .sources
            .iter()
            .any(|source| source.format == Format::Hookify);
        if has_hookify && !self.intake.added.is_empty() {
            page.paragraph(
                "The hookify files are unchanged: disable them, or each rule fires twice.",
            );
        }
        if self.not_carried.is_empty() {
            return;
        }
        page.heading("Not carried over");
        page.indented(|page| {
            for losses in self
                .not_carried
                .chunk_by(|first, next| first.file == next.file)
            {
                page.line(Tone::Accent.of(losses[0].file.to_string_lossy()));
                for loss in losses {
                    let what = text::clip(&loss.what, page.room() / 2);
                    page.item(
                        Tone::Dim.of(format!("{:>4}  ", loss.line)),
                        Line::from(what).and(Tone::Dim, format!(" ({})", loss.why)),
                    );
                }
            }
        });
    }
}

impl Report for Export {
    fn text(&self, page: &mut Page) {
        page.verbatim(Tone::Plain, &self.markdown);
    }
}
