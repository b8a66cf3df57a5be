//! One card in full.

use super::cases::draw_case_table;
use super::{draw_card, draw_faults, draw_fields, place, status_word, tier_word};
use crate::card::{Stakes, Word};
use crate::features::board::Shown;
use crate::rules::cards::TrueTier;
use crate::text::{count, list};
use crate::view::blocks::local;
use crate::view::{Column, Line, Page, Report, Tone};

impl Report for Shown {
    fn text(&self, page: &mut Page) {
        draw_card(page, &self.card);
        page.gap();
        draw_fields(page, self.facts());
        if !self.case_records.is_empty() {
            page.heading("Cases");
            page.indented(|page| draw_case_table(page, &self.case_records, false));
        }
        if !self.latest_catches.is_empty() {
            page.heading("Latest catches");
            let rows = self.latest_catches.iter().map(|catch| {
                vec![
                    Tone::Dim.of(local(catch.time)),
                    Line::from(&catch.verdict),
                    Line::from(&catch.subject),
                ]
            });
            page.indented(|page| {
                page.table(
                    &[
                        ("", Column::Left),
                        ("", Column::Left),
                        ("", Column::Flexible),
                    ],
                    rows,
                );
            });
        }
        if !self.problems.is_empty() {
            page.gap();
            draw_faults(page, &self.problems);
        }
    }
}

impl Shown {
    fn facts(&self) -> Vec<(&'static str, Line)> {
        let card = &self.card;
        let mut status = status_word(card.status);
        if let Some(retired) = &self.retired {
            let date = retired.date.map(|date| format!(" on {date}"));
            let reason = retired.reason.as_ref().map(|reason| format!(": {reason}"));
            status = date.into_iter().chain(reason).fold(status, Line::plain);
        } else {
            status = status
                .plain(if card.paused_for_session {
                    " for this session, "
                } else {
                    ", "
                })
                .join(tier_word(card.tier));
            status = status.plain(if card.tier == TrueTier::Unarmed {
                ": its hook is not registered"
            } else {
                ""
            });
        }
        let mut facts = vec![
            ("Status", status),
            ("Place", place(card).into()),
            ("File", format!("{}:{}", card.file, card.line).into()),
        ];
        let origin = [
            card.added.map(|added| added.to_string()),
            card.source.as_ref().map(|source| format!("from {source}")),
        ];
        let origin: Vec<_> = origin.into_iter().flatten().collect();
        facts.extend((!origin.is_empty()).then(|| ("Added", origin.join(", ").into())));
        facts.extend(
            (!card.former_ids.is_empty()).then(|| ("Was", list(&card.former_ids, "then").into())),
        );
        let lapses = match (card.lapses, card.last_lapse) {
            (None, _) => Tone::Dim.of("nobody has looked yet"),
            (Some(lapses), None) => lapses.to_string().into(),
            (Some(lapses), Some(last)) => format!("{lapses}, the last on {last}").into(),
        };
        facts.push(("Lapses", lapses));
        if card.caught > 0 || (card.tier == TrueTier::Gated && !card.gates.is_empty()) {
            facts.push((
                "Caught",
                format!("{} in the last 30 days", count(card.caught, "time")).into(),
            ));
        }
        facts.extend(
            card.evidence
                .map(|evidence| ("Evidence", evidence.as_str().into())),
        );
        facts.extend(
            (card.stakes == Stakes::Critical).then(|| ("Stakes", Tone::Warn.of("critical"))),
        );
        facts
    }
}
