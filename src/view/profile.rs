//! The project's profile.

use super::{Column, Line, Page, Report, Tone};
use crate::features::memory::profile::{Overview, Updated};
use crate::text;

impl Report for Overview {
    fn text(&self, page: &mut Page) {
        let profile = &self.profile;
        page.line(Tone::Strong.of(profile.name.as_deref().unwrap_or("This project")));
        if let Some(description) = &profile.description {
            page.paragraph(description);
        }
        page.gap();
        let mut facts = profile.facts();
        facts.retain(|(label, _)| !matches!(*label, "Name" | "About"));
        if facts.is_empty() {
            page.paragraph("No source files or manifests were found. `profile` and `checks` in .claude/habits/config.yaml can give the facts.");
        }
        facts.extend(
            self.language
                .clone()
                .map(|language| ("Answers in", language)),
        );
        page.fields(facts.iter().map(|(label, fact)| (*label, with_code(fact))));

        page.heading("Conventions");
        page.indented(|page| {
            if self.conventions.is_empty() {
                page.advice("This project has no cards yet. To begin: ", "habits setup");
            }
            let rows = self
                .conventions
                .iter()
                .map(|card| vec![Tone::Accent.of(&card.id), card.name.as_str().into()]);
            page.table(&[("", Column::Left), ("", Column::Flexible)], rows);
        });
        if !self.stale.is_empty() {
            page.gap();
            let warning = format!(
                "The profile in {} is out of date.",
                text::list(&self.stale, "and")
            );
            page.paragraph(Tone::Warn.of(warning).plain(" To refresh it:"));
            page.commands(["habits profile --sync"]);
        }
    }
}

impl Report for Updated {
    fn text(&self, page: &mut Page) {
        if let Some(card) = &self.card {
            let state = if self.unchanged_card {
                "already says so"
            } else {
                "is read from the next session on"
            };
            page.paragraph(
                Tone::Accent
                    .of(&card.id)
                    .plain(format!(", {}, {state}.", card.name)),
            );
        }
        if !self.current.is_empty() {
            page.paragraph(format!(
                "The profile in {} is up to date.",
                text::list(&self.current, "and")
            ));
        }
    }
}

/// What stands in backticks is shown as something to type.
fn with_code(markdown: &str) -> Line {
    let tones = [Tone::Plain, Tone::Accent].into_iter().cycle();
    markdown
        .split('`')
        .zip(tones)
        .fold(Line::default(), |line, (text, tone)| line.and(tone, text))
}
