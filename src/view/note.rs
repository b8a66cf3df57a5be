//! Notes: a list, one note with its neighbours, and what a command did.

use super::{Column, Line, Page, Report, Tone};
use crate::features::memory::note::{Listing, Noted, Shown};
use crate::text::{count, name_of};

impl Report for Noted {
    fn text(&self, page: &mut Page) {
        page.paragraph(Tone::Good.of("✓ ").plain(&self.message).plain("."));
    }
}

impl Report for Listing {
    fn text(&self, page: &mut Page) {
        if !self.notes.is_empty() {
            let columns = [
                ("note", Column::Left),
                ("kind", Column::Left),
                ("title", Column::Flexible),
                ("tags", Column::Flexible),
            ];
            page.table(
                &columns,
                self.notes.iter().map(|note| {
                    vec![
                        Tone::Accent.of(&note.name),
                        Tone::Dim.of(name_of(note.kind)),
                        Line::from(&note.title),
                        Tone::Dim.of(note.tags.join(", ")),
                    ]
                }),
            );
        } else if self.filtered_out > 0 {
            page.paragraph(format!(
                "Nothing matches, among {}.",
                count(self.filtered_out, "note")
            ));
        } else {
            page.paragraph("No notes yet. They cost no context until they are asked for:");
            page.commands(["habits note add 'Retries need jitter' 'Or all workers wake at once.'"]);
        }
        for problem in &self.unreadable {
            page.item(Tone::Warn.of("warning: "), problem);
        }
    }
}

impl Report for Shown {
    fn text(&self, page: &mut Page) {
        let note = &self.note;
        let tags = note.tags.iter().map(|tag| format!("#{tag}"));
        let facts: Vec<_> = [note.name.clone(), name_of(note.kind)]
            .into_iter()
            .chain(note.added.map(|date| date.to_string()))
            .chain(tags)
            .collect();
        page.paragraph(Tone::Strong.of(&note.title));
        page.paragraph(Tone::Dim.of(facts.join(" · ")));
        page.gap();
        page.verbatim(Tone::Plain, &note.body);
        if !self.related.is_empty() {
            page.gap();
            page.line(
                Tone::Strong
                    .of("Links")
                    .and(Tone::Dim, "  → to a note, ← a backlink from one"),
            );
            self.draw_neighbours(page, &note.name);
        }
    }
}

impl Shown {
    fn draw_neighbours(&self, page: &mut Page, of: &str) {
        page.indented(|page| {
            for related in self.related.iter().filter(|related| related.via == of) {
                let is_mutual = related.depth == 1 && self.backlinks.contains(&related.name);
                let arrow = if related.is_backlink {
                    "← "
                } else if is_mutual {
                    "↔ "
                } else {
                    "→ "
                };
                let name = Tone::Dim.of(arrow).and(Tone::Accent, &related.name);
                page.clipped(name.plain("  ").plain(&related.title));
                self.draw_neighbours(page, &related.name);
            }
        });
    }
}
