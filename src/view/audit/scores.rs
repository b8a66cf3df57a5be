//! The table of counts, a row a rule.

use crate::features::audit::AuditRecord;
use crate::features::audit::sessions::Audit;
use crate::sessions::backtest::Tally;
use crate::view::{Column, Line, Page, Tone};

/// The meter takes what the names leave, within these bounds.
const SHORTEST_METER: usize = 5;
const LONGEST_METER: usize = 12;
/// The five counts, with all the gaps of their table.
const COUNTS_WIDTH: usize = 42;
/// A narrower terminal gets no meter.
const ROOM_FOR_METER: usize = 78;

pub fn scores(page: &mut Page, records: &[&AuditRecord]) {
    let has_meter = page.room() >= ROOM_FOR_METER;
    let longest = records.iter().map(|record| label(record).width()).max();
    let spare = page
        .room()
        .saturating_sub(COUNTS_WIDTH + longest.unwrap_or(0));
    let cells = spare.clamp(SHORTEST_METER, LONGEST_METER);
    let mut columns = vec![("", Column::Flexible)];
    columns.extend(has_meter.then_some(("", Column::Left)));
    let titles = ["moments", "kept", "broken", "caught", "unknown"];
    columns.extend(titles.map(|title| (title, Column::Right)));
    let number = |tone: Tone, number: usize| match number {
        0 => Tone::Dim.of("0"),
        _ => tone.of(number.to_string()),
    };
    let row = |record: &&AuditRecord| {
        let tally = record.tally;
        let mut row = vec![label(record)];
        row.extend(has_meter.then(|| meter(tally, cells)));
        row.extend([
            number(Tone::Plain, tally.moments),
            number(Tone::Good, tally.kept),
            number(Tone::Bad, tally.broken),
            number(Tone::Warn, tally.caught),
            number(Tone::Dim, tally.unknown),
        ]);
        row
    };
    page.table(&columns, records.iter().map(row));
}

fn label(record: &AuditRecord) -> Line {
    let id = record.id.as_ref().map(|id| Tone::Accent.of(id).plain(" "));
    id.unwrap_or_default().plain(&record.name)
}

/// Which agent keeps which rule, where there is more than one to compare.
pub fn by_agent(page: &mut Page, audit: &Audit, records: &[&AuditRecord]) {
    if audit.agents.len() < 2 {
        return;
    }
    let mut columns = vec![("kept by", Column::Flexible)];
    columns.extend((audit.agents.keys()).map(|agent| (agent.profile().title, Column::Right)));
    let row = |record: &&AuditRecord| {
        let cells = audit.agents.keys().map(|agent| {
            let tally = record.agents.get(agent).copied().unwrap_or_default();
            let tone = if tally.fired() > 0 {
                Tone::Bad
            } else {
                Tone::Plain
            };
            tone.of(super::wording::kept(tally))
        });
        [label(record)].into_iter().chain(cells).collect()
    };
    page.gap();
    page.table(&columns, records.iter().map(row));
}

/// Kept, caught and broken, to scale. Whatever happened at all gets a cell.
fn meter(tally: Tally, width: usize) -> Line {
    let known = tally.kept + tally.fired();
    if known == 0 {
        return Tone::Dim.of("·".repeat(width));
    }
    let share = |number: usize| (number * width / known).max(number.min(1));
    let mut cells = [tally.kept, tally.caught, tally.broken].map(share);
    let total: usize = cells.iter().sum();
    if let Some(largest) = cells.iter_mut().max() {
        *largest = *largest + width - total;
    }
    let [kept, caught, broken] = cells;
    Tone::Good
        .of("█".repeat(kept))
        .and(Tone::Warn, "▒".repeat(caught))
        .and(Tone::Bad, "░".repeat(broken))
}
