//! The audit as one page that needs no other file. Maud escapes all but the two templates.

use std::cmp::Reverse;

use jiff::tz::TimeZone;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::plot::{Axis, plot};
use super::wording;
use crate::features::audit::AuditRecord;
use crate::features::audit::sessions::{Audit, Finding};
use crate::sessions::backtest::Tally;
use crate::text::{mask, name_of, plain};

const STYLE: &str = include_str!("../../../templates/report.css");
const SCRIPT: &str = include_str!("../../../templates/report.js");
/// The page can fetch nothing, whatever it holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub fn page(audit: &Audit) -> String {
    let project = audit.project.root.file_name().unwrap_or_default();
    let title = if audit.request.selection.all {
        "All projects".into()
    } else {
        project.to_string_lossy()
    };
    let axis = (audit.first_day.zip(audit.last_day)).map(|(first, last)| Axis::over(first, last));
    let starters: Vec<_> = (audit.starters.iter().filter(|it| it.tally.fired() > 0)).collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) " · habits audit" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    div { p.brand { "habits audit" } h1 { (title) } p.quiet { (wording::extent(audit)) } }
                    (totals(&audit.cards))
                }
                main {
                    @for gap in wording::gaps(audit) { p.caution { (safe(&gap)) } }
                    (board(audit))
                    @if audit.agents.len() > 1 { (by_agent(audit)) }
                    @if let Some(axis) = axis {
                        (panels("Week by week", audit.cards.iter().filter(|it| it.is_judged()), axis))
                        (panels("What starter cards would have caught", starters.iter().copied(), axis))
                    }
                    (findings(audit))
                }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    page.into_string() + "\n"
}

/// The page is made to be passed on, so the user's own words are masked too.
fn safe(words: &str) -> String {
    mask(&plain(words)).into_owned()
}

/// Words in which backticks mark code.
fn prose(words: &str) -> Markup {
    let words = safe(words);
    if words.matches('`').count() % 2 == 1 {
        return html! { (words) };
    }
    html! { @for (at, part) in words.split('`').enumerate() {
        @if at % 2 == 1 { code { (part) } } @else { (part) }
    } }
}

fn outcomes(tally: Tally) -> [(&'static str, usize); 4] {
    [
        ("kept", tally.kept),
        ("broken", tally.broken),
        ("caught", tally.caught),
        ("unknown", tally.unknown),
    ]
}

/// A rule cannot be broken before it exists, so that time is only the comparison.
fn totals(records: &[AuditRecord]) -> Markup {
    let (mut since, mut before) = (Tally::default(), Tally::default());
    for record in records {
        since += tally_since(record);
        before += record
            .before
            .as_ref()
            .map(|it| it.tally)
            .unwrap_or_default();
    }
    html! { div.headline {
        dl.totals { @for (word, number) in outcomes(since) {
            div.(word) { dt { (word) } dd { (number) } }
        } }
        @if before.moments > 0 {
            p.quiet {
                "since each card was added. Before: "
                (before.broken) " broken, " (before.kept) " kept."
            }
        }
    } }
}

fn tally_since(record: &AuditRecord) -> Tally {
    record.since.as_ref().map_or(record.tally, |it| it.tally)
}

fn label(record: &AuditRecord) -> Markup {
    html! { @if let Some(id) = &record.id { span.id { (id) } " " } (safe(&record.name)) }
}

fn board(audit: &Audit) -> Markup {
    html! { section {
        h2 { "Board" }
        div.sheet { table #board {
            thead { tr {
                th { "Card" } th { "Tier" } th { "Status" } th.number { "Lapses" } th {}
                @for word in ["Kept", "Broken", "Caught", "Unknown"] { th.number { (word) } }
            } }
            tbody { @for record in &audit.cards { (board_row(record)) } }
        } }
    } }
}

fn by_agent(audit: &Audit) -> Markup {
    html! { section {
        h2 { "Kept, by agent" }
        div.sheet { table {
            thead { tr {
                th { "Card" } @for agent in audit.agents.keys() { th.number { (agent.profile().title) } }
            } }
            tbody { @for record in audit.cards.iter().filter(|it| it.is_judged()) { tr {
                td { (label(record)) }
                @for agent in audit.agents.keys() {
                    td.number { (wording::kept(record.agents.get(agent).copied().unwrap_or_default())) }
                }
            } } }
        } }
    } }
}

fn board_row(record: &AuditRecord) -> Markup {
    let card = record.card.as_ref();
    let tier = card.map_or("no card".to_owned(), |card| name_of(card.tier));
    html! { tr {
        td {
            strong { (label(record)) }
            @if let Some(card) = card {
                p.quiet {
                    b { "When " } (prose(&card.when)) b { " " (card.action_kind) " " } (prose(&card.action))
                }
            }
        }
        td { span.tag { (tier) } }
        td { @if let Some(card) = card { (card.status) } }
        td.number { @if let Some(lapses) = card.and_then(|card| card.lapses) { (lapses) } }
        @if record.is_judged() {
            td { div.meter { @for (word, number) in outcomes(tally_since(record)) {
                @if number > 0 { span.(word) style={ "flex-grow:" (number) } {} }
            } } }
            @for (word, number) in outcomes(tally_since(record)) {
                td.number.(if number > 0 { word } else { "quiet" }) { (number) }
            }
        } @else {
            td.quiet colspan="5" { "Not counted: no gate runs" }
        }
    } }
}

fn panels<'a>(heading: &str, records: impl Iterator<Item = &'a AuditRecord>, axis: Axis) -> Markup {
    let mut records: Vec<_> = records.collect();
    records.sort_by_key(|record| Reverse((record.tally.fired(), record.tally.moments)));
    html! { @if !records.is_empty() { section {
        h2 { (heading) }
        div.panels { @for record in records { article.sheet {
            h3 { (label(record)) }
            p.gates { @for gate in &record.gates { code { (safe(gate)) } " " } }
            @if record.weeks.is_empty() {
                p.empty { "Its moment never came." }
            } @else {
                (plot(record, axis))
            }
            dl.periods {
                @for (label, words) in wording::periods(record) { dt { (label) } dd { (words) } }
                @if let Some(day) = record.gated { dt { "gated" } dd { (day) } }
                @if let Some(command) = &record.next {
                    dt { "would have fired" } dd { (wording::times(record.tally.fired())) }
                    dt { "to take it" } dd { code { (command) } }
                }
            }
        } } }
    } } }
}

fn findings(audit: &Audit) -> Markup {
    let zone = TimeZone::system();
    let own = audit.findings.iter();
    let own = own.map(|it| (it, if it.at.caught { "caught" } else { "broken" }));
    let suggested = audit.suggestions.iter().map(|it| (it, "suggested"));
    let findings: Vec<_> = own.chain(suggested).collect();
    let records = audit.cards.iter().chain(&audit.starters);
    html! { section {
        h2 { "Findings" }
        form #filters hidden[findings.is_empty()] {
            input #words type="search" placeholder="Filter by any text" aria-label="Filter by any text";
            select #rule aria-label="Rule" {
                option value="" { "Every rule" }
                @for record in records.filter(|record| record.tally.fired() > 0) {
                    option value=(record.number) {
                        @if let Some(id) = &record.id { (id) " " } (safe(&record.name))
                    }
                }
            }
            select #outcome aria-label="Outcome" {
                option value="" { "Every outcome" }
                @for word in ["broken", "caught", "suggested"] { option { (word) } }
            }
            output #shown.quiet {}
        }
        @if findings.is_empty() { p.quiet { "None." } }
        ol #findings.sheet hidden[findings.is_empty()] {
            @for (finding, outcome) in findings { (finding_row(audit, finding, outcome, &zone)) }
        }
        @if audit.left_out > 0 {
            p.quiet { (audit.left_out) " earlier ones are counted and not listed." }
        }
    } }
}

fn finding_row(audit: &Audit, finding: &Finding, outcome: &str, zone: &TimeZone) -> Markup {
    html! { li data-rule=(finding.record) data-outcome=(outcome) {
        div { span.tag.(outcome) { (outcome) } " " p.quiet { (wording::day(finding, zone)) " " } }
        div {
            p { strong {
                @if let Some(id) = &finding.card { span.id { (id) } " " } (safe(&finding.name))
            } " " }
            p.subject { (finding.at.subject) " " }
            p { (prose(&finding.at.reason)) " " }
            p.place { (plain(&wording::place(audit, finding))) }
        }
    } }
}
