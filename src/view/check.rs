//! A session's ledger, by its gates or with a model's verdicts.

use super::{Line, Page, Report, Tone};
use crate::card::CaseVerdict::{self, Fail, NotApplicable, Pass, Unknown};
use crate::features::audit::check::{Decider, Evidence, EvidenceKind, Ledger, Row};
use crate::features::audit::judge::{Judged, Saved};
use crate::text::{FileName, count, name_of, tallies};
use crate::world::Slashed;

/// The order in which verdicts are shown.
const VERDICTS: [CaseVerdict; 4] = [Fail, Pass, Unknown, NotApplicable];
/// As wide as the longest verdict and a gap.
const MARGIN: &str = "         ";

impl Report for Ledger {
    fn text(&self, page: &mut Page) {
        let Some(session) = &self.session else {
            return page.paragraph("There is no session in this project to check yet.");
        };
        page.line(Tone::Strong.of("Session ").plain(session));
        if let Some(receipt) = &self.receipt {
            page.item(Tone::Dim.of("Receipt "), &receipt.text);
        }
        draw_rows(self, page);
        let open = self.cards.iter();
        let open = open.filter(|row| row.decided_by == Decider::Nobody).count();
        if open > 0 {
            let rest = format!(
                " scores the {} with no gate, in a fresh context.",
                count(open, "card")
            );
            page.paragraph(Tone::Accent.of("habits judge").plain(rest));
        }
    }
}

impl Report for Judged {
    fn text(&self, page: &mut Page) {
        page.line(match &self.ledger.session {
            Some(session) => Tone::Strong.of("Session ").plain(session),
            None => Tone::Strong.of("Review of the diff"),
        });
        for finding in &self.findings {
            page.gap();
            page.item(Tone::Warn.of("FOUND    "), &finding.message);
            draw_evidence(&finding.evidence, page);
        }
        draw_rows(&self.ledger, page);
        if self.rejected > 0 {
            let answers = count(self.rejected, "answer");
            page.paragraph(
                Tone::Warn.of(format!("Set aside {answers} whose citations did not hold.")),
            );
        }
        if self.scored_by == Decider::Reviewer {
            page.paragraph("The reviewer ran nothing: none of this shows that a check passes.");
        }
    }
}

impl Report for Saved {
    fn text(&self, page: &mut Page) {
        let (cards, items) = (count(self.cards, "card"), count(self.evidence, "item"));
        let left_out = match self.left_out {
            0 => String::new(),
            number => format!(" ({number} more had no room)"),
        };
        page.paragraph(format!(
            "Wrote a packet of {cards} and {items} of evidence{left_out}:"
        ));
        page.indented(|page| page.line(self.file.slashed()));
        page.paragraph(format!(
            "Give that path, and nothing else, to the {} subagent. Save its answer unchanged, and run:",
            self.agent
        ));
        page.commands(["habits judge --verdicts FILE"]);
    }
}

fn draw_rows(ledger: &Ledger, page: &mut Page) {
    for verdict in VERDICTS {
        page.gap();
        let rows = ledger.cards.iter().filter(|row| row.verdict == verdict);
        rows.for_each(|row| draw_row(row, page));
    }
    let counts = tallies(VERDICTS.map(|verdict| (ledger.count(verdict), verdict)));
    page.gap();
    if counts.is_empty() {
        page.paragraph("There are no cards.");
    } else {
        page.paragraph(format!("{}. Nothing was recorded.", counts.join(", ")));
    }
    if ledger.skipped_lines > 0 {
        let lines = count(ledger.skipped_lines, "line");
        page.paragraph(Tone::Warn.of(format!(
            "Skipped {lines} of the transcript that could not be read."
        )));
    }
}

fn draw_row(row: &Row, page: &mut Page) {
    let tone = match row.verdict {
        Fail => Tone::Bad,
        Pass => Tone::Good,
        Unknown => Tone::Warn,
        NotApplicable => Tone::Dim,
    };
    let id = row
        .id
        .as_ref()
        .map(|id| Tone::Accent.of(id.as_str()).plain(" "));
    let by = match row.decided_by {
        Decider::Judge => " (judged)",
        Decider::Pause => " (paused)",
        _ => "",
    };
    let label = format!("{:1$}", row.verdict.to_string(), MARGIN.len());
    let title = id.unwrap_or_default().plain(&row.name).and(Tone::Dim, by);
    page.item(tone.of(label), title);
    // A pass needs one example, and a failure all that were kept.
    let shown = match (row.decided_by, row.verdict) {
        (Decider::Gate, Pass | Unknown) => &row.evidence[row.evidence.len().saturating_sub(1)..],
        _ => &row.evidence[..],
    };
    match row.decided_by {
        Decider::Pause => {}
        Decider::Gate if row.verdict == NotApplicable => {}
        Decider::Judge | Decider::Reviewer => {
            for evidence in shown {
                draw_evidence(evidence, page);
            }
            if !row.reason.is_empty() {
                page.item(MARGIN, Tone::Dim.of("inferred: ").plain(&row.reason));
            }
        }
        Decider::Nobody | Decider::Gate | Decider::Citation => {
            let check = row
                .check
                .iter()
                .filter(|_| row.decided_by == Decider::Nobody);
            let check: String = check.flat_map(|it| [" Kept if: ", it]).collect();
            page.item(MARGIN, Line::from(&row.reason).and(Tone::Dim, check));
            for evidence in shown {
                draw_evidence(evidence, page);
            }
        }
    }
    for command in &row.next {
        page.line(Line::from(MARGIN).and(Tone::Accent, command));
    }
}

fn draw_evidence(evidence: &Evidence, page: &mut Page) {
    let name = evidence.file.name();
    let line = evidence.line.unwrap_or_default();
    let place = match evidence.kind {
        EvidenceKind::Diff => format!("diff of {}", evidence.file.slashed()),
        EvidenceKind::File => format!("{}:{line}", evidence.file.slashed()),
        kind if name.starts_with("agent-") => format!("{}, {name}:{line}", name_of(kind)),
        kind => format!("{}, line {line}", name_of(kind)),
    };
    let quote = Tone::Dim.of(format!("{place}: ")).plain(&evidence.quote);
    page.item(
        MARGIN,
        quote.clip(2 * page.room().saturating_sub(2 * MARGIN.len())),
    );
}
