//! How one rule has fared: in all, before and since it was added, and week by week.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;

use super::rules::{Origin, Rule};
use crate::agent::AgentKind;
use crate::card::Id;
use crate::change::read_text;
use crate::rules::cards::{CardStatusReader, LiveCard, Summary};
use crate::sessions::backtest::{GateRecord, Tally};
use crate::text;

#[derive(Debug, Serialize)]
pub struct AuditRecord {
    /// `None` for a rule that is on no card.
    pub id: Option<Id>,
    pub name: String,
    /// The gates that were run.
    pub gates: Vec<String>,
    #[serde(flatten)]
    pub tally: Tally,
    /// The same counts, for each agent that met the rule.
    pub agents: BTreeMap<AgentKind, Tally>,
    pub added: Option<Date>,
    /// The day of the first `habits enforce`.
    pub gated: Option<Date>,
    pub before: Option<Period>,
    /// From the day on which it was added.
    pub since: Option<Period>,
    /// Only those in which its moment came.
    pub weeks: Vec<Week>,
    /// For a starter card: the command that takes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    #[serde(skip)]
    pub card: Option<Summary>,
    /// Tells its findings from those of the other rules.
    #[serde(skip)]
    pub number: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Period {
    pub sessions: usize,
    #[serde(flatten)]
    pub tally: Tally,
}

#[derive(Debug, Serialize)]
pub struct Week {
    pub monday: Date,
    #[serde(flatten)]
    pub tally: Tally,
}

impl Week {
    pub fn monday_of(day: Date) -> Date {
        day.saturating_sub(day.weekday().to_monday_zero_offset().days())
    }
}

impl AuditRecord {
    pub(super) fn of(
        number: usize,
        rule: &Rule,
        counted: &GateRecord,
        statuses: &CardStatusReader<'_>,
    ) -> Self {
        let card = rule.card();
        let added = card.and_then(|card| card.added);
        let gates = rule.gates.iter().map(|live| live.gate.to_string());
        Self {
            id: card.map(|card| card.id.clone()),
            name: rule.name.clone(),
            gates: gates.collect(),
            tally: counted.tally,
            agents: counted.agents.clone(),
            added,
            gated: card.and_then(day_gated),
            before: added.map(|added| period(counted, |day| day < added)),
            since: added.map(|added| period(counted, |day| day >= added)),
            weeks: weeks(counted),
            next: match rule.origin {
                Origin::Starter(pack) => Some(format!(
                    "habits setup --pack {pack} --only {}",
                    text::shell_quote(&rule.name)
                )),
                Origin::Card(_) | Origin::NoCard => None,
            },
            card: card.map(|card| statuses.summary(card)),
            number,
        }
    }

    pub fn is_judged(&self) -> bool {
        !self.gates.is_empty()
    }
}

fn period(counted: &GateRecord, holds: impl Fn(Date) -> bool) -> Period {
    let mut period = Period::default();
    for (_, tally) in counted.days.iter().filter(|(day, _)| holds(**day)) {
        period.tally += *tally;
    }
    for (_, sessions) in counted.sessions.iter().filter(|(day, _)| holds(**day)) {
        period.sessions += sessions;
    }
    period
}

fn weeks(counted: &GateRecord) -> Vec<Week> {
    let mut weeks = BTreeMap::<Date, Tally>::new();
    for (day, tally) in &counted.days {
        *weeks.entry(Week::monday_of(*day)).or_default() += *tally;
    }
    let week = |(monday, tally)| Week { monday, tally };
    weeks.into_iter().map(week).collect()
}

/// From the log, whose lines read `- 2026-07-14 enforce PRJ-01: deny run npm`.
fn day_gated(card: &LiveCard) -> Option<Date> {
    let log = read_text(&card.workbook.log_file()).ok()??;
    let day = |line: &str| {
        let words: Vec<_> = line.split(':').next()?.split_whitespace().collect();
        match words[..] {
            [_, day, "enforce", id] if card.answers_to(id) => day.parse().ok(),
            _ => None,
        }
    };
    log.lines().find_map(day).filter(|_| !card.gates.is_empty())
}
