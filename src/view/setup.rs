//! The cards that `setup` or `import` takes in, and those that it leaves out.

use super::{Line, Page, Report, Tone, proof};
use crate::card::Scope;
use crate::features::intake::{Added, Intake, Reason, Skipped};
use crate::features::setup::Setup;
use crate::text;

impl Report for Setup {
    fn text(&self, page: &mut Page) {
        intake(page, &self.intake, self.armed);
        for (refused, title) in [
            (false, "What this project's own gates would do"),
            (true, "Left out, since the gate is refused"),
        ] {
            let group = self.proofs.iter().filter(|it| it.refused == refused);
            page.section(title, group, |page, card| {
                page.paragraph(&card.name);
                page.indented(|page| proof::draw(page, &card.proof));
            });
        }
        if !self.other_packs.is_empty() {
            page.gap();
            let packs = text::list(&self.other_packs, "and");
            page.paragraph(Tone::Dim.of(format!("Other packs, with --pack: {packs}.")));
        }
    }
}

pub(super) fn intake(page: &mut Page, intake: &Intake, armed: bool) {
    if intake.added.is_empty() {
        page.paragraph("Nothing to add.");
    }
    let title = text::count(intake.added.len(), "new card");
    let widths = intake.added.iter().map(|card| card.id.len());
    let width = widths.max().unwrap_or(0);
    page.section(&title, &intake.added, |page, card| added(page, card, width));
    let groups = [
        (Reason::Covered, "Already covered"),
        (
            Reason::Contradicted,
            "Left out, since a rule of yours says the opposite",
        ),
        (Reason::Retired, "Left out, since you retired them"),
        (Reason::NoRoom, "Left out, since the budget is full"),
    ];
    for (reason, title) in groups {
        let group = intake.skipped.iter().filter(|card| card.reason == reason);
        page.section(title, group, skipped);
    }
    page.gap();
    advice(page, intake, armed);
}

fn added(page: &mut Page, card: &Added, id_width: usize) {
    let note = if card.gate_only { "  gate only" } else { "" };
    page.item(
        Tone::Accent.of(format!("{:id_width$}  ", card.id)),
        Line::from(&card.name).and(Tone::Dim, note),
    );
    for gate in &card.gates {
        page.item(
            Tone::Dim.of(format!("{:id_width$}  gate: ", "")),
            Tone::Dim.of(gate),
        );
    }
}

fn skipped(page: &mut Page, card: &Skipped) {
    let name = Line::from(&card.name);
    match &card.by {
        None => page.paragraph(name),
        Some(rule) if rule.id.is_some() && rule.text == card.name => {
            page.paragraph(name.and(Tone::Dim, format!("  is {}", rule.label())));
        }
        Some(rule) => {
            page.paragraph(name);
            let place = rule.label();
            let words = text::clip(&rule.text, 2 * page.room());
            page.indented(|page| {
                page.paragraph(Tone::Accent.of(place).and(Tone::Dim, format!("  {words}")));
            });
        }
    }
}

fn advice(page: &mut Page, intake: &Intake, armed: bool) {
    if !intake.replaced.is_empty() {
        page.paragraph(format!(
            "Retired to make room: {}.",
            text::list(&intake.replaced, "and")
        ));
    }
    let budgets: Vec<_> = intake
        .budgets
        .iter()
        .map(|budget| match budget.scope {
            Scope::Path => format!("{} {}/{}", budget.file, budget.used, budget.cap),
            scope => format!("{scope} {}/{}", budget.used, budget.cap),
        })
        .collect();
    if !budgets.is_empty() {
        page.paragraph(format!("Budget: {}.", budgets.join(", ")));
    }
    let is_unenforced = |card: &&Skipped| {
        card.reason == Reason::Covered
            && !card.gates.is_empty()
            && card.by.as_ref().is_some_and(|rule| rule.text != card.name)
    };
    if let Some(card) = intake.skipped.iter().find(is_unenforced) {
        page.paragraph("A covered card's gate is left out with it. To take the gate alone, add:");
        page.commands([format!(
            "--only {} --force --gate-only",
            text::shell_quote(&card.name)
        )]);
    }
    if !armed && intake.added.iter().any(|card| !card.gates.is_empty()) {
        let lead = Tone::Warn.of("No gate runs until the hook is registered: ");
        page.advice(lead, "habits install");
    }
}
