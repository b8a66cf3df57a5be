//! The parts of a card that several pages draw.
//!
//! `show`, `cases` and the commands that change a card show these.

mod cases;
mod outcome;
mod shown;

use super::{Line, Page, Tone};
use crate::card::{Status, Word};
use crate::features::board::BoardProblem;
use crate::rules::cards::{Summary, TrueTier};

pub fn tier_word(tier: TrueTier) -> Line {
    match tier {
        TrueTier::Stated => Tone::Dim.of("stated"),
        TrueTier::Gated => Tone::Good.of("gated"),
        TrueTier::Judged => Tone::Plain.of("judged"),
        TrueTier::Unarmed => Tone::Warn.of("unarmed"),
        TrueTier::Broken => Tone::Bad.of("broken"),
    }
}

pub fn status_word(status: Status) -> Line {
    let tone = match status {
        Status::Active => Tone::Plain,
        Status::Enforced => Tone::Good,
        Status::Probation => Tone::Warn,
        Status::Paused | Status::Retired => Tone::Dim,
    };
    tone.of(status.as_str())
}

/// A card's heading, its words and its gates.
pub fn draw_card(page: &mut Page, card: &Summary) {
    page.paragraph(
        Tone::Accent
            .of(&card.id)
            .and(Tone::Dim, " · ")
            .and(Tone::Strong, &card.name),
    );
    let mut fields = vec![
        ("When", Line::from(&card.when)),
        (card.action_kind.as_str(), Line::from(&card.action)),
    ];
    fields.extend(card.why.iter().map(|why| ("Why", why.into())));
    fields.extend(card.check.iter().map(|check| ("Check", check.into())));
    fields.extend(
        card.gates
            .iter()
            .map(|gate| ("Gate", Tone::Accent.of(gate))),
    );
    fields.extend(card.blocks.iter().map(|it| ("Blocks", it.into())));
    fields.extend(card.allows.iter().map(|it| ("Allows", it.into())));
    fields.extend(card.hook.iter().map(|hook| ("Hook", hook.into())));
    draw_fields(page, fields);
}

/// Labels of one width, so that the blocks of a page line up.
fn draw_fields(page: &mut Page, fields: Vec<(&str, Line)>) {
    page.indented(|page| {
        for (label, text) in fields {
            page.item(Tone::Dim.of(format!("{label:9}")), text);
        }
    });
}

pub(super) fn draw_faults(page: &mut Page, faults: &[BoardProblem]) {
    for BoardProblem {
        file,
        line,
        message,
    } in faults
    {
        page.item(
            Tone::Bad.of("✗ "),
            Tone::Strong.of(format!("{file}:{line}: ")).plain(message),
        );
    }
}

/// `project scope`, `path scope (src/**), gate only`.
fn place(card: &Summary) -> String {
    let paths = if card.paths.is_empty() {
        String::new()
    } else {
        format!(" ({})", card.paths.join(", "))
    };
    format!(
        "{} scope{paths}{}",
        card.scope,
        if card.gate_only { ", gate only" } else { "" }
    )
}
