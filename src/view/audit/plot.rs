//! A rule's weeks as SVG: kept above the line, broken and caught below it.

use jiff::ToSpan;
use jiff::civil::Date;
use maud::{Markup, html};

use crate::features::audit::{AuditRecord, Week};

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 150.0;
/// The room for the scale, to the left of the bars.
const LEFT: f64 = 30.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 130.0;
const WIDEST_BAR: f64 = 26.0;
/// One break among thousands of moments must still show.
const LEAST_BAR: f64 = 2.0;
/// The room that a marker's label needs.
const LABEL: f64 = 44.0;
const FEWEST_WEEKS: i32 = 6;
const MOST_WEEKS: i32 = 104;

/// The weeks that every plot on a page shows.
#[derive(Debug, Clone, Copy)]
pub struct Axis {
    first_monday: Date,
    weeks: i32,
}

impl Axis {
    pub fn over(first: Date, last: Date) -> Self {
        let (first, last) = (Week::monday_of(first), Week::monday_of(last));
        let weeks = ((last - first).get_days() / 7 + 1).clamp(FEWEST_WEEKS, MOST_WEEKS);
        Self {
            first_monday: last.saturating_sub((weeks - 1).weeks()),
            weeks,
        }
    }

    fn week_width(self) -> f64 {
        (WIDTH - LEFT) / f64::from(self.weeks)
    }

    /// Where a day begins, if it is shown.
    fn x(self, day: Date) -> Option<f64> {
        let days = (day - self.first_monday).get_days();
        let is_shown = (0..self.weeks * 7).contains(&days);
        is_shown.then(|| LEFT + f64::from(days) / 7.0 * self.week_width())
    }
}

pub fn plot(record: &AuditRecord, axis: Axis) -> Markup {
    let placed = (record.weeks.iter()).filter_map(|week| Some((axis.x(week.monday)?, week)));
    let weeks: Vec<(f64, &Week)> = placed.collect();
    let most = |of: fn(&Week) -> usize| weeks.iter().map(|(_, it)| of(it)).max().unwrap_or(0);
    let (most_kept, most_fired) = (most(|it| it.tally.kept), most(|it| it.tally.fired()));
    let unit = (BOTTOM - TOP) / (most_kept + most_fired).max(1) as f64;
    let height = |number: usize| match number {
        0 => 0.0,
        _ => (number as f64 * unit).max(LEAST_BAR),
    };
    let zero = TOP + height(most_kept);
    let width = (axis.week_width() * 0.72).min(WIDEST_BAR);
    let bar = |class: &str, x: f64, y: f64, number: usize| {
        let x = x + (axis.week_width() - width) / 2.0;
        html! { @if number > 0 {
            rect class=(class) x=(px(x)) y=(px(y)) width=(px(width)) height=(px(height(number))) rx="1.5" {}
        } }
    };
    let last_monday = axis.first_monday.saturating_add((axis.weeks - 1).weeks());
    html! {
        svg.plot viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label="Kept and broken by week" {
            @for (x, week) in &weeks {
                @let tally = week.tally;
                g {
                    title {
                        "Week of " (week.monday) ": " (tally.kept) " kept, " (tally.broken) " broken, "
                        (tally.caught) " caught, " (tally.unknown) " unknown"
                    }
                    (bar("kept", *x, zero - height(tally.kept), tally.kept))
                    (bar("broken", *x, zero, tally.broken))
                    (bar("caught", *x, zero + height(tally.broken), tally.caught))
                }
            }
            line.zero x1=(LEFT) x2=(WIDTH) y1=(px(zero)) y2=(px(zero)) {}
            @for (number, y) in [(most_kept, TOP + 6.0), (most_fired, BOTTOM)] {
                @if number > 0 { text x=(LEFT - 6.0) y=(y) text-anchor="end" { (number) } }
            }
            text x=(LEFT) y=(HEIGHT - 3.0) { (axis.first_monday) }
            text x=(WIDTH) y=(HEIGHT - 3.0) text-anchor="end" { "week of " (last_monday) }
            (markers(record, axis))
        }
    }
}

fn markers(record: &AuditRecord, axis: Axis) -> Markup {
    let [added, gated] = [record.added, record.gated].map(|day| Some((axis.x(day?)?, day?)));
    let is_crowded = (added.zip(gated)).is_some_and(|(a, b)| (a.0 - b.0).abs() < LABEL);
    let markers = [
        ("added", added, if is_crowded { 9.0 } else { 19.0 }),
        ("gated", gated, 19.0),
    ];
    html! { @for (word, marker, y) in markers { @if let Some((x, day)) = marker {
        @let (anchor, shift) = if x + LABEL > WIDTH { ("end", -4.0) } else { ("start", 4.0) };
        g.marker.(word) {
            title { (word) " " (day) }
            line x1=(px(x)) x2=(px(x)) y1=(y - 8.0) y2=(BOTTOM + 4.0) {}
            text x=(px(x + shift)) y=(y) text-anchor=(anchor) { (word) }
        }
    } } }
}

fn px(length: f64) -> String {
    format!("{length:.1}")
}
