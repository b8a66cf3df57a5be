//! The sentences that the terminal and the page share.

use jiff::tz::TimeZone;

use crate::features::audit::sessions::{Audit, Finding};
use crate::features::audit::{AuditRecord, Period};
use crate::rules::cards::FileFault;
use crate::text::{count, tallies};

pub fn times(number: usize) -> String {
    match number {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{number} times"),
    }
}

/// "42 sessions of this project, 2026-01-03 to 2026-03-01"
pub fn extent(audit: &Audit) -> String {
    let selection = &audit.request.selection;
    let whose = match (selection.all, selection.paths.is_empty()) {
        (true, _) => " of all projects",
        (false, true) => " of this project",
        (false, false) => "",
    };
    let days = match audit.first_day.zip(audit.last_day) {
        Some((first, last)) if first == last => format!(", on {first}"),
        Some((first, last)) => format!(", {first} to {last}"),
        None => String::new(),
    };
    let each = audit
        .agents
        .iter()
        .map(|(agent, sessions)| format!("{sessions} {agent}"));
    let each = match audit.agents.keys().collect::<Vec<_>>()[..] {
        [] | [crate::agent::AgentKind::Claude] => String::new(),
        [agent] => format!(" ({agent})"),
        _ => format!(" ({})", each.collect::<Vec<_>>().join(", ")),
    };
    format!("{}{whose}{each}{days}", count(audit.sessions, "session"))
}

/// "12 of 14", of the moments whose outcome is known.
pub fn kept(tally: crate::sessions::backtest::Tally) -> String {
    match tally.kept + tally.fired() {
        0 => "-".to_owned(),
        known => format!("{} of {known}", tally.kept),
    }
}

/// "3 broken, 1 caught, 40 kept in 12 sessions"
pub fn period(period: &Period) -> String {
    let tally = period.tally;
    let mut parts = vec![match tally.broken {
        0 => "none broken".to_owned(),
        broken => format!("{broken} broken"),
    }];
    parts.extend(tallies([(tally.caught, "caught"), (tally.kept, "kept")]));
    let parts = parts.join(", ");
    match (period.sessions, tally.moments) {
        (0, 0) => "no session".to_owned(),
        (0, _) => parts,
        (sessions, _) => format!("{parts} in {}", count(sessions, "session")),
    }
}

/// A label and a sentence for each side of the day on which a card was added.
pub fn periods(record: &AuditRecord) -> Vec<(String, String)> {
    let (Some(added), Some(before), Some(since)) = (record.added, &record.before, &record.since)
    else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    if before.sessions + before.tally.moments > 0 {
        lines.push(("before the card".to_owned(), period(before)));
    }
    lines.push((format!("since {added}"), period(since)));
    lines
}

/// The reason, less a first sentence that only repeats the subject.
pub fn beyond_subject(finding: &Finding) -> &str {
    let at = &finding.at;
    let quoted = format!("`{}`. ", at.subject);
    match at.reason.split_once(&quoted) {
        Some((head, rest)) if head.starts_with("This ") && !head.contains('.') => rest,
        _ => &at.reason,
    }
}

pub fn day(finding: &Finding, zone: &TimeZone) -> String {
    let day = |time| zone.to_datetime(time).date().to_string();
    finding.at.time.map(day).unwrap_or_default()
}

pub fn place(audit: &Audit, finding: &Finding) -> String {
    format!(
        "{}:{}",
        audit.project.show(&finding.at.file),
        finding.at.line
    )
}

pub fn problem(problem: &FileFault) -> String {
    format!("{}:{}: {}", problem.file, problem.line, problem.message)
}

/// What the audit could not read.
pub fn gaps(audit: &Audit) -> Vec<String> {
    let mut gaps: Vec<_> = audit.problems.iter().map(problem).collect();
    gaps.extend(audit.unreadable.iter().map(|transcript| {
        let file = audit.project.show(&transcript.file);
        format!("Cannot read {file}: {}", transcript.message)
    }));
    if audit.skipped_lines > 0 {
        let lines = count(audit.skipped_lines, "line");
        gaps.push(format!("Skipped {lines} that could not be read."));
    }
    gaps
}

/// `None` if no turn changed code.
pub fn turns(audit: &Audit) -> Option<String> {
    let (changed, unchecked) = (audit.turns.changed, audit.turns.unchecked);
    let turns = crate::text::count(changed, "turn");
    (changed > 0).then(|| format!("Of {turns} that changed code, {unchecked} ended unchecked."))
}
