//! Cases, as a table or in full.

use super::{draw_faults, draw_fields};
use crate::card::{CaseVerdict, Word};
use crate::features::board::{CaseList, CaseRecord};
use crate::text::count;
use crate::view::{Column, Line, Page, Report, Tone};

impl Report for CaseList {
    fn text(&self, page: &mut Page) {
        if self.cases.is_empty() {
            page.paragraph("No cases yet. When the agent misses a habit, record it:");
            page.commands(["habits lapse ID --what 'what happened'"]);
        } else if self.in_full {
            for record in &self.cases {
                draw_case(page, record);
            }
        } else {
            draw_case_table(page, &self.cases, true);
            page.gap();
            let cases = count(self.cases.len(), "case");
            let lead = Tone::Dim.of(format!("{cases}. To read those of one card: "));
            page.advice(lead, "habits cases ID");
        }
        if !self.problems.is_empty() {
            page.gap();
            draw_faults(page, &self.problems);
        }
    }
}

fn verdict_word(verdict: CaseVerdict) -> Line {
    let tone = match verdict {
        CaseVerdict::Pass => Tone::Good,
        CaseVerdict::Fail => Tone::Bad,
        CaseVerdict::NotApplicable | CaseVerdict::Unknown => Tone::Dim,
    };
    tone.of(verdict.as_str())
}

pub fn draw_case_table(page: &mut Page, records: &[CaseRecord], with_titles: bool) {
    let columns = [
        ("date", Column::Left),
        ("card", Column::Left),
        ("verdict", Column::Left),
        ("case", Column::Flexible),
    ];
    let rows = records.iter().map(|CaseRecord { case, .. }| {
        vec![
            Tone::Dim.of(case
                .date
                .map_or_else(|| "-".to_owned(), |date| date.to_string())),
            Tone::Accent.of(case.habit.as_deref().unwrap_or("-")),
            verdict_word(case.verdict),
            Line::from(&case.title),
        ]
    });
    page.table(
        &columns.map(|(title, column)| (if with_titles { title } else { "" }, column)),
        rows,
    );
}

fn draw_case(page: &mut Page, CaseRecord { case, file }: &CaseRecord) {
    page.heading(&case.title);
    let habit = Tone::Accent.of(case.habit.as_deref().unwrap_or("no card"));
    page.line(
        habit
            .plain(" · ")
            .join(verdict_word(case.verdict))
            .plain(format!(" · {}", case.source)),
    );
    page.line(Tone::Dim.of(file));
    page.gap();
    let parts = [
        ("Happened", &case.what_happened),
        ("Evidence", &case.evidence),
        ("Pair", &case.worked_pair),
        ("Outcome", &case.outcome),
    ];
    let mut fields = Vec::new();
    for (mut label, part) in parts {
        // Evidence is often a command and its output, whose line breaks matter.
        let separator = if label == "Evidence" { "\n" } else { "\n\n" };
        for paragraph in part.split(separator).filter(|text| !text.trim().is_empty()) {
            fields.push((std::mem::take(&mut label), Line::from(paragraph)));
        }
    }
    draw_fields(page, fields);
}
