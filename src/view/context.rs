//! The instruction files as a tree, with what each costs.

use super::{Column, Line, Page, Report, Tone};
use crate::features::lint::context::{Inventory, ListingEntry, LoadedFile, Loads};
use crate::text::{count, name_of};

impl Report for Inventory {
    fn text(&self, page: &mut Page) {
        let part = |loads| -> Vec<_> { self.files.iter().filter(|it| it.loads == loads).collect() };
        let (always, on_demand) = (part(Loads::Always), part(Loads::OnDemand));
        page.heading("At every start");
        page.indented(|page| {
            if always.is_empty() {
                page.paragraph(Tone::Dim.of("No instruction file loads."));
            } else {
                draw_files(page, &always);
                page.paragraph(self.total());
            }
        });
        if let Some(touched) = &self.touched {
            page.heading(&format!("Added when {touched} is touched"));
            page.indented(|page| draw_added(page, &on_demand));
        } else if !on_demand.is_empty() {
            page.heading("When a matching file is touched");
            page.indented(|page| draw_files(page, &on_demand));
        }
        page.section("Not loaded", &self.not_loaded, |page, file| {
            let why = Tone::Dim.of(format!(": {}", file.why));
            page.item(Tone::Warn.of("! "), Line::from(&file.shown).join(why));
        });
        if !self.listing.entries.is_empty() {
            page.heading("Listed in every request");
            page.indented(|page| self.draw_listing(page));
        }
    }
}

impl Inventory {
    fn total(&self) -> Line {
        let used = format!("{} of {} lines", self.lines, self.line_budget);
        let tokens = format!(", about {}", count(self.tokens, "token"));
        match self.lines.saturating_sub(self.line_budget) {
            0 => Tone::Good.of(used).plain(tokens),
            over => (Tone::Warn.of(used).plain(tokens))
                .plain(format!(": {over} over. To see what could go: "))
                .and(Tone::Accent, "habits review"),
        }
    }

    fn draw_listing(&self, page: &mut Page) {
        let columns = [
            ("kind", Column::Left),
            ("name", Column::Flexible),
            ("tokens", Column::Right),
            ("used", Column::Left),
        ];
        let entries = &self.listing.entries;
        page.table(&columns, entries.iter().map(listing_row));
        let unused = entries.iter().filter(|it| it.was_never_used());
        let total = format!("About {}", count(self.listing.tokens, "token"));
        page.paragraph(match unused.map(|it| it.tokens).sum() {
            0_usize => total,
            wasted => format!("{total}, {wasted} of them for what was never used"),
        });
    }
}

fn draw_added(page: &mut Page, files: &[&LoadedFile]) {
    if files.is_empty() {
        return page.paragraph(Tone::Dim.of("Nothing more."));
    }
    draw_files(page, files);
    let lines = count(files.iter().map(|it| it.lines).sum(), "more line");
    let tokens = count(files.iter().map(|it| it.tokens).sum(), "token");
    page.paragraph(format!("{lines}, about {tokens}"));
}

fn draw_files(page: &mut Page, files: &[&LoadedFile]) {
    let columns = [
        ("file", Column::Flexible),
        ("lines", Column::Right),
        ("tokens", Column::Right),
        ("why", Column::Flexible),
    ];
    let rows = files.iter().enumerate().map(|(index, file)| {
        vec![
            Tone::Dim
                .of(branches(file.depth, &files[index + 1..]))
                .plain(&file.shown),
            file.lines.to_string().into(),
            file.tokens.to_string().into(),
            Tone::Dim.of(&file.why),
        ]
    });
    page.table(&columns, rows);
    for file in files {
        for warning in &file.warnings {
            page.item(Tone::Warn.of("! "), format!("{}, {warning}", file.shown));
        }
    }
}

/// The lines of the tree to the left of a file, given the files below it.
fn branches(depth: usize, below: &[&LoadedFile]) -> String {
    let goes_on = |level| {
        let next = below.iter().find(|file| file.depth <= level);
        next.is_some_and(|file| file.depth == level)
    };
    let piece = |level| match (level == depth, goes_on(level)) {
        (true, true) => "├ ",
        (true, false) => "└ ",
        (false, true) => "│ ",
        (false, false) => "  ",
    };
    (1..=depth).map(piece).collect()
}

fn listing_row(entry: &ListingEntry) -> Vec<Line> {
    let sessions = count(entry.sessions, "session");
    let used = match entry.used_in {
        _ if entry.was_never_used() => Tone::Warn.of(format!("never, in {sessions}")),
        0 => Tone::Dim.of("no sessions to tell"),
        used_in => format!("in {used_in} of {sessions}").into(),
    };
    vec![
        Tone::Dim.of(name_of(entry.kind)),
        entry.name.as_str().into(),
        entry.tokens.to_string().into(),
        used,
    ]
}
