//! The packet of `learn`, and what became of a model's drafts.

use std::path::Path;

use super::ladder::UNARMED;
use super::learn::evidence_line;
use super::{Line, Page, Report, Tone, proof};
use crate::change::FileFate;
use crate::features::learn::drafts::{Learned, LearnedRule};
use crate::features::learn::packet::Packet;
use crate::text::count;

const LISTED_EVIDENCE: usize = 3;

impl Report for Packet {
    fn text(&self, page: &mut Page) {
        page.verbatim(Tone::Plain, &self.text);
    }
}

fn rule(page: &mut Page, rule: &LearnedRule) {
    let fate = match &rule.card {
        Some(id) => Tone::Dim.of(" → ").and(Tone::Accent, id),
        None if rule.no_room => {
            Tone::Warn.of(format!(", left out: the {} budget is full", rule.scope))
        }
        None => Tone::Dim.of(", not taken"),
    };
    page.gap();
    page.item(
        Tone::Accent.of(format!("{:>2}  ", rule.number)),
        Tone::Strong.of(&rule.name).join(fate),
    );
    page.indented(|page| {
        page.indented(|page| {
            page.paragraph(Line::from(format!("When {} {}", rule.when, rule.action)));
            for evidence in rule.evidence.iter().take(LISTED_EVIDENCE) {
                evidence_line(page, evidence);
            }
            proof::draw(page, &rule.proof);
        });
    });
}

impl Report for Learned {
    fn text(&self, page: &mut Page) {
        for learned in &self.rules {
            rule(page, learned);
        }
        page.section("Refused", &self.refused, |page, refusal| {
            page.line(
                Tone::Dim
                    .of(format!("Draft {}  ", refusal.draft))
                    .plain(&refusal.name),
            );
            page.indented(|page| {
                page.item(Tone::Bad.of("✗ "), proof::sentence(&refusal.reason));
            });
        });
        page.gap();
        let taken = self.rules.iter().filter(|rule| rule.card.is_some()).count();
        page.paragraph(format!(
            "{} to add, {} refused.",
            count(taken, "card"),
            count(self.refused.len(), "draft")
        ));
        if self.rules.iter().any(|rule| rule.no_room) {
            page.paragraph("To make room, see which card to drop:");
            page.commands(["habits review"]);
        } else if taken > 1 && taken == self.rules.len() {
            page.paragraph(Tone::Dim.of("To choose, add --take 1,2 or --skip 2."));
        }
        if !self.armed {
            page.paragraph(Tone::Warn.of(UNARMED));
            page.commands(["habits install"]);
        }
    }

    /// The list of rules says all that the new cards do.
    fn shows_diff(_file: &Path, _fate: FileFate) -> bool {
        false
    }
}
