//! What `try` found.

use super::{Line, Page, Report, Tone};
use crate::features::try_gates::{Broken, Catch, Named, Trial};
use crate::gate::{Builtin, Verdict};
use crate::text::{count, list};
use crate::world::Slashed;

const MOST_MATCHES: usize = 5;

impl Report for Trial {
    fn text(&self, page: &mut Page) {
        let (word, meaning) = match self.verdict {
            Some(Verdict::Deny) => (Tone::Bad.of("deny"), "This would be blocked.".to_owned()),
            Some(Verdict::Ask) => (
                Tone::Warn.of("ask"),
                "This would need your approval.".to_owned(),
            ),
            Some(Verdict::Warn) => (
                Tone::Warn.of("warn"),
                "This would go ahead, with a reminder.".to_owned(),
            ),
            Some(Verdict::Watch) => (
                Tone::Good.of("watch"),
                "This would go ahead, and be counted.".to_owned(),
            ),
            None => (
                Tone::Good.of("allow"),
                format!("Nothing fires ({} tried).", count(self.gates, "gate")),
            ),
        };
        page.item(word.plain("  "), meaning);
        for catch in &self.fired {
            page.gap();
            draw_catch(page, catch);
        }
        page.section("Kept", &self.kept, draw_gate);
        page.section("Cannot be told, so does not fire", &self.unknown, draw_gate);
        page.section(
            "Broken, so lets everything through",
            &self.broken,
            draw_faulty,
        );
        page.section("Can never fire", &self.dead, draw_faulty);
    }
}

fn draw_faulty(page: &mut Page, Broken { named, error }: &Broken) {
    draw_gate(page, named);
    let place =
        (named.card.as_ref()).map(|card| format!("{}:{}: ", card.file.slashed(), card.line));
    page.indented(|page| page.paragraph(Tone::Dim.of(place.unwrap_or_default()).plain(error)));
}

fn draw_catch(page: &mut Page, catch: &Catch) {
    let card = catch.named.card.as_ref();
    if let Some(card) = card {
        page.item(
            Tone::Accent.of(&card.id).plain(" "),
            Tone::Strong.of(&card.name),
        );
    } else if catch.named.gate.ends_with(Builtin::UnverifiedClaim.name()) {
        page.line(Tone::Strong.of("The completion gate"));
    }
    let mut fields = vec![("Gate", Line::from(&catch.named.gate))];
    let shown = &catch.matches[..catch.matches.len().min(MOST_MATCHES)];
    for (index, firing) in shown.iter().enumerate() {
        fields.push((
            if index == 0 { "Matched" } else { "" },
            Line::from(&firing.reason),
        ));
    }
    if catch.matches.len() > shown.len() {
        fields.push((
            "",
            Tone::Dim.of(format!("and {} more", catch.matches.len() - shown.len())),
        ));
    }
    let mut missing: Vec<&String> = shown.iter().flat_map(|firing| &firing.missing).collect();
    missing.dedup();
    if !missing.is_empty() {
        fields.push(("To pass", Line::from(list(missing, "and"))));
    }
    if let Some(card) = card {
        fields.push(("Card", Line::from(&card.action)));
        fields.push((
            "",
            Tone::Dim.of(format!("{}:{}", card.file.slashed(), card.line)),
        ));
    }
    page.indented(|page| page.fields(fields));
}

fn draw_gate(page: &mut Page, named: &Named) {
    let id = named
        .card
        .as_ref()
        .map(|card| Tone::Accent.of(&card.id).plain("  "));
    page.item(id.unwrap_or_default(), &named.gate);
}
