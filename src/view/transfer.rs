//! What `import` read, and what it could not carry over.

use super::{Line, Page, Report, Tone, setup};
use crate::card::Id;
use crate::features::transfer::{Export, Format, Import, Update, Updates};
use crate::text;
use crate::world::Slashed;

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
        let by_file = (self.not_carried).chunk_by(|first, next| first.file == next.file);
        page.section("Not carried over", by_file, |page, losses| {
            page.line(Tone::Accent.of(losses[0].file.slashed()));
            for loss in losses {
                let what = text::clip(&loss.what, page.room() / 2);
                page.item(
                    Tone::Dim.of(format!("{:>4}  ", loss.line)),
                    Line::from(what).and(Tone::Dim, format!(" ({})", loss.why)),
                );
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
        page.section(title, cards, |page, card| {
            let parts = format!("  {}", card.parts.join(", "));
            row(page, &card.id, &card.name, parts);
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
        let title = "No longer in the file, and still in force here";
        page.section(title, &updates.withdrawn, |page, card| {
            row(page, &card.id, &card.name, String::new());
        });
        page.commands([Id::new(&first.id).command("drop", "--why withdrawn")]);
        page.gap();
    }
}

impl Report for Export {
    fn text(&self, page: &mut Page) {
        page.verbatim(Tone::Plain, &self.markdown);
    }
}
