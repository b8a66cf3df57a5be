//! A gate with its proof: what it blocks and allows, and what it would have done.

use std::path::Path;

use super::{Line, Page, Tone};
use crate::features::proof::Proof;
use crate::sessions::backtest::Summary;
use crate::text::{FileName, capitalised};

pub const UNTRIED: &str = "There is no past session to try a gate on.";

pub fn is_untried(summary: &Summary) -> bool {
    summary.sessions == 0 && summary.unreadable == 0
}

/// Says nothing of sessions where there are none.
pub fn draw(page: &mut Page, proof: &Proof) {
    for (at, gate) in proof.gates.iter().enumerate() {
        page.line(Tone::Dim.of("gate: ").plain(gate.to_string()));
        if let Some(summary) = proof.backtest.get(at).filter(|it| !is_untried(it)) {
            page.indented(|page| sessions(page, summary));
        }
        for count in proof.commits.iter().filter(|count| count.gate == *gate) {
            page.indented(|page| {
                page.paragraph(tone(count.fired).of(count.sentence()));
                if let Some(latest) = &count.latest {
                    page.clipped(Tone::Dim.of("latest: ").plain(latest));
                }
            });
        }
    }
    for (label, examples) in [("blocks: ", &proof.blocks), ("allows: ", &proof.allows)] {
        if let Some(example) = examples.first() {
            page.line(Tone::Dim.of(label).plain(example));
        }
    }
    objections(page, &proof.objections);
}

/// [`draw`], for a proof that stands alone on its page.
pub fn draw_alone(page: &mut Page, proof: &Proof) {
    draw(page, proof);
    if proof.backtest.first().is_some_and(is_untried) {
        page.paragraph(Tone::Dim.of(UNTRIED));
    }
}

pub fn objections(page: &mut Page, objections: &[String]) {
    for objection in objections {
        page.item(Tone::Warn.of("! "), Line::from(sentence(objection)));
    }
}

/// An objection with a capital and a full stop.
pub fn sentence(objection: &str) -> String {
    capitalised(objection) + "."
}

fn tone(fired: usize) -> Tone {
    if fired > 0 { Tone::Warn } else { Tone::Dim }
}

/// A gate, and what it would have done in past sessions.
pub fn backtested(page: &mut Page, summary: &Summary) {
    page.line(Tone::Dim.of("gate: ").plain(summary.gate.to_string()));
    page.indented(|page| sessions(page, summary));
}

fn sessions(page: &mut Page, summary: &Summary) {
    page.paragraph(tone(summary.tally.fired()).of(summary.sentence()));
    for finding in &summary.findings {
        let day = finding.time.map(|time| time.strftime("%F").to_string());
        let place = sighting(&day.unwrap_or_default(), &finding.file, finding.line);
        page.clipped(Tone::Dim.of(place).plain(&finding.subject));
    }
}

/// When and where something stands in a transcript, which goes by the start of its name.
pub(super) fn sighting(day: &str, transcript: &Path, line: usize) -> String {
    format!("{day}  {:.8}:{line}  ", transcript.stem())
}
