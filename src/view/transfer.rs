//! What `import` read, and what it could not carry over.

use super::{Line, Page, Report, Tone, setup};
use crate::features::transfer::{Export, Format, Import, Update, Updates};
use crate::text;

impl Report for Import {
    fn text(&self, page: &mut Page) {
        updates(page, &self.updates);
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

fn updates(page: &mut Page, updates: &Updates) {
    let row = |page: &mut Page, id: &str, name: &str, note: String| {
        page.item(
            Tone::Accent.of(format!("{id}  ")),
            Line::from(name).and(Tone::Dim, note),
        );
    };
    let group = |page: &mut Page, title: &str, cards: &[Update]| {
        page.heading(title);
        page.indented(|page| {
            for card in cards {
                row(
                    page,
                    &card.id,
                    &card.name,
                    format!("  {}", card.parts.join(", ")),
                );
            }
        });
        page.gap();
    };
    if !updates.updated.is_empty() {
        let title = format!(
            "{} brought up to date",
            text::count(updates.updated.len(), "card")
        );
        group(page, &title, &updates.updated);
    }
    if let Some(first) = updates.edited_here.first() {
        group(
            page,
            "Changed in the file, and kept as you edited them here",
            &updates.edited_here,
        );
        page.paragraph("To take the file's version of one, add:");
        page.commands([format!("--only {} --force", text::shell_quote(&first.name))]);
        page.gap();
    }
    if let Some(first) = updates.withdrawn.first() {
        page.heading("No longer in the file, and still in force here");
        page.indented(|page| {
            for card in &updates.withdrawn {
                row(page, &card.id, &card.name, String::new());
            }
        });
        page.commands([format!(
            "habits drop {} --why withdrawn",
            text::shell_quote(&first.id)
        )]);
        page.gap();
    }
}

impl Report for Export {
    fn text(&self, page: &mut Page) {
        page.verbatim(Tone::Plain, &self.markdown);
    }
}
