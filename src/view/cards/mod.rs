//! The parts of a card that several pages draw.
//!
//! `show`, `cases` and the commands that change a card show these.

mod cases;
mod outcome;
mod shown;

use super::{Line, Page, Tone};
use crate::card::{Status, Word};
use crate::rules::cards::{FileFault, Summary, TrueTier};
use crate::rules::placement::Placement;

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

/// `PRJ-01 · Use pnpm`.
pub fn title(id: Option<&str>, name: &str) -> Line {
    let id = id.map(|id| Tone::Accent.of(id).plain(" · "));
    id.unwrap_or_default().and(Tone::Strong, name)
}

/// A card's heading, its words and its gates.
pub fn draw_card(page: &mut Page, card: &Summary) {
    page.paragraph(title(Some(&card.id), &card.name));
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

pub(super) fn draw_faults(page: &mut Page, faults: &[FileFault]) {
    for fault in faults {
        let place = Tone::Strong.of(format!("{}:{}: ", fault.file, fault.line));
        page.item(Tone::Bad.of("✗ "), place.plain(&fault.message));
    }
}

/// `project scope`, `path scope (src/**), gate only`.
fn place(card: &Summary) -> String {
    let placement = Placement {
        scope: card.scope,
        paths: card.paths.clone(),
        gate_only: card.gate_only,
    };
    placement.to_string()
}
