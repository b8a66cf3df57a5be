//! A scan for debt: its items, its score and its trend.

use std::collections::BTreeMap;

use super::{Column, Line, Page, Report, Tone};
use crate::features::debt::{Debt, Direction, Item, Severity, Trend};
use crate::text::{count, name_of, tallies};

/// So many items of each list are shown, unless all are asked for.
const FEW: usize = 8;
const PLOTTED: usize = 12;
const BAR: usize = 25;

#[derive(Debug, serde::Serialize)]
pub struct DebtView {
    #[serde(flatten)]
    pub debt: Debt,
    #[serde(skip)]
    pub lists_all: bool,
    #[serde(skip)]
    pub recorded: bool,
}

impl Report for DebtView {
    fn text(&self, page: &mut Page) {
        let debt = &self.debt;
        match &debt.new {
            Some(new) if new.is_empty() => page.line(
                Tone::Good
                    .of("✓")
                    .plain(" Nothing new since the last record."),
            ),
            Some(new) => draw_items(
                page,
                Tone::Bad.of("New since the last record"),
                &Vec::from_iter(new),
                usize::MAX,
            ),
            None if debt.trend.is_some() => {}
            None => Severity::ALL
                .into_iter()
                .for_each(|severity| self.draw_severity(page, severity)),
        }
        if let Some(trend) = &debt.trend {
            self.draw_trend(page, trend);
        }
        self.draw_score(page);
        if self.recorded {
            page.gap();
            page.paragraph("Recorded in .claude/habits/debt/. Commit it, for --ratchet in CI.");
        }
    }
}

impl DebtView {
    fn most(&self) -> usize {
        if self.lists_all { usize::MAX } else { FEW }
    }

    fn draw_severity(&self, page: &mut Page, severity: Severity) {
        let tone = match severity {
            Severity::High => Tone::Bad,
            Severity::Medium => Tone::Warn,
            Severity::Low => Tone::Strong,
        };
        let title = tone.of(format!("{severity:?}"));
        let items: Vec<_> = self
            .debt
            .items
            .iter()
            .filter(|item| item.severity == severity)
            .collect();
        draw_items(page, title, &items, self.most());
    }

    fn draw_trend(&self, page: &mut Page, trend: &Trend) {
        page.gap();
        page.line(Tone::Strong.of("Trend: ").join(match trend.direction {
            Some(Direction::Converging) => Tone::Good.of("converging"),
            Some(Direction::Stable) => "stable".into(),
            Some(Direction::Diverging) => Tone::Bad.of("diverging"),
            None => {
                Line::from("none yet. Keep a scan with ").and(Tone::Accent, "habits debt --record")
            }
        }));
        let rows = trend.scans[trend.scans.len().saturating_sub(PLOTTED)..]
            .iter()
            .map(|scan| {
                let filled = scan.score.min(100) * BAR / 100;
                vec![
                    if scan.recorded {
                        scan.time.strftime("%Y-%m-%d").to_string()
                    } else {
                        "now".to_owned()
                    }
                    .into(),
                    Tone::Accent
                        .of("█".repeat(filled))
                        .and(Tone::Dim, "░".repeat(BAR - filled)),
                    scan.score.to_string().into(),
                    Tone::Dim.of(format!(
                        "{}, {}",
                        count(scan.items, "item"),
                        count(scan.points, "point")
                    )),
                ]
            });
        let columns =
            [Column::Left, Column::Left, Column::Right, Column::Left].map(|column| ("", column));
        page.indented(|page| page.table(&columns, rows));
        draw_items(
            page,
            Tone::Warn.of("Persisting"),
            &Vec::from_iter(&trend.persisting),
            self.most(),
        );
        draw_items(
            page,
            Tone::Good.of("Fixed"),
            &Vec::from_iter(&trend.fixed),
            self.most(),
        );
    }

    fn draw_score(&self, page: &mut Page) {
        let debt = &self.debt;
        let seen = format!(
            "  {} in {}",
            count(debt.items.len(), "item"),
            count(debt.scanned_files, "source file")
        );
        page.gap();
        page.paragraph(
            Tone::Strong
                .of(format!("Score {}/100", debt.score.value))
                .plain(seen),
        );
        let weights =
            Severity::ALL.map(|severity| format!("{} {}", name_of(severity), severity.points()));
        page.indented(|page| {
            page.line(Tone::Dim.of(format!("= {}", debt.score.formula)));
            page.line(Tone::Dim.of(format!(
                "Points for an item: {}. 100 is no debt.",
                weights.join(", ")
            )));
            if debt.skipped_files > 0 {
                page.line(Tone::Dim.of(format!(
                    "Passed over as generated or vendored: {}.",
                    count(debt.skipped_files, "file")
                )));
            }
        });
    }
}

fn draw_items(page: &mut Page, title: Line, items: &[&Item], most: usize) {
    if items.is_empty() {
        return;
    }
    let mut kinds = BTreeMap::new();
    for item in items {
        *kinds.entry(item.detector).or_insert(0) += 1;
    }
    let kinds = tallies(kinds.iter().map(|(it, number)| (*number, name_of(it))));
    page.gap();
    page.paragraph(title.and(Tone::Dim, format!("  {}", kinds.join(" · "))));
    page.indented(|page| {
        for item in items.iter().take(most) {
            let place = Tone::Accent.of(format!("{}:{}  ", item.file, item.line));
            // A path stays whole, so that it can be opened.
            if place.width() > page.room() / 2 {
                page.line(place);
                page.indented(|page| page.clipped(&item.message));
            } else {
                page.clipped(place.plain(&item.message));
            }
        }
        if items.len() > most {
            page.line(Tone::Dim.of(format!(
                "and {} more: --long lists them",
                items.len() - most
            )));
        }
    });
}
