//! Turning the checkable prose of instruction files into gated cards.

mod survey;

use std::ops::Range;

use anyhow::Result;
use serde::Serialize;

pub use survey::{Candidate, Survey};

use super::enforce;
use crate::card::{Action, ActionKind, Card, Scope};
use crate::change::Plan;
use crate::failure::Failure;
use crate::gate::Gate;
use crate::prose::compare;
use crate::prose::draft;
use crate::rules::gates::LiveGate;
use crate::rules::placement::Planner;
use crate::sessions::backtest::{self, Summary};
use crate::sessions::select::Selection;
use crate::store::Workspace;
use crate::text;

/// The gates for one rule.
#[derive(Debug, Serialize)]
pub struct Drafted {
    pub rule: String,
    pub gates: Vec<Gate>,
    pub backtest: Vec<Summary>,
    pub next: Vec<String>,
}

impl Drafted {
    pub fn of(workspace: &Workspace, rule: &str, history: &Selection) -> Result<Self> {
        let gates = draft::gates(rule);
        let on_trial: Vec<LiveGate> = gates.iter().cloned().map(LiveGate::alone).collect();
        let next =
            card_of(&text::one_line(rule.trim_start_matches(['-', ' '])), &gates).map(|card| {
                let parts = [
                    ("name", card.name),
                    ("when", card.when),
                    ("do", card.action.text),
                ];
                let flags = parts
                    .into_iter()
                    .chain(gates.iter().map(|gate| ("gate", gate.to_string())));
                flags.fold("habits add".to_owned(), |command, (flag, value)| {
                    format!("{command} --{flag} {}", text::shell_quote(&value))
                })
            });
        let backtest = backtest::trial(workspace, &on_trial, history)?;
        Ok(Self {
            rule: rule.to_owned(),
            gates,
            backtest,
            next: next.into_iter().collect(),
        })
    }
}

/// Which of the candidates to take, and how.
#[derive(Debug, Default)]
pub struct Picks {
    /// Their numbers. `None` is all.
    pub take: Option<Vec<usize>>,
    pub skip: Vec<usize>,
    /// The prose stays as it is, and every card is gate-only.
    pub keep_prose: bool,
}

#[derive(Debug, Serialize)]
pub struct Adopted {
    pub rules: Vec<AdoptedRule>,
    /// How many paragraphs and list items stay prose with no new gate.
    pub left_as_prose: usize,
    /// How many of those a card gates already.
    pub already_gated: usize,
    pub files_read: usize,
    pub armed: bool,
    /// The user has just seen the rules and their backtests, to pick from.
    #[serde(skip)]
    pub was_listed: bool,
}

#[derive(Debug, Serialize)]
pub struct AdoptedRule {
    #[serde(flatten)]
    pub candidate: Candidate,
    /// `None` if it was not taken.
    pub card: Option<NewCard>,
}

#[derive(Debug, Serialize)]
pub struct NewCard {
    pub id: String,
    pub scope: Scope,
    pub gate_only: bool,
    /// It is gate-only because its scope is full.
    pub past_cap: bool,
}

pub fn plan(workspace: &Workspace, survey: &Survey, picks: &Picks) -> Result<Plan<Adopted>> {
    let found = survey.candidates.len();
    if let Some(number) = picks
        .take
        .iter()
        .flatten()
        .chain(&picks.skip)
        .find(|number| !(1..=found).contains(number))
    {
        let message = format!(
            "there is no rule {number}: {} can be adopted",
            text::count(found, "rule")
        );
        return Err(Failure::invalid(message).next("habits adopt").into());
    }
    let is_taken = |candidate: &Candidate| {
        picks
            .take
            .as_ref()
            .is_none_or(|take| take.contains(&candidate.number))
            && !picks.skip.contains(&candidate.number)
    };
    let line_goes = |candidate: &Candidate| {
        is_taken(candidate) && candidate.line_stays.is_none() && !picks.keep_prose
    };
    let mut planner = Planner::new(workspace);
    for (path, text) in &survey.texts {
        let going = survey
            .candidates
            .iter()
            .filter(|candidate| candidate.path == *path && line_goes(candidate));
        let going: Vec<&Candidate> = going.collect();
        if going.is_empty() {
            continue;
        }
        if planner.change.read(path)?.as_ref() != Some(text) {
            return Err(
                Failure::refused("this file changed while it was being read")
                    .in_file(path)
                    .next("habits adopt")
                    .into(),
            );
        }
        planner.change.write(path, &without_rules(text, &going))?;
    }

    let mut rules = Vec::new();
    for candidate in &survey.candidates {
        let card = card_of(&candidate.rule, &candidate.gates).filter(|_| is_taken(candidate));
        let card = card
            .map(|card| add(&mut planner, card, candidate, line_goes(candidate)))
            .transpose()?;
        rules.push(AdoptedRule {
            candidate: candidate.clone(),
            card,
        });
    }
    let taken: Vec<&Candidate> = survey
        .candidates
        .iter()
        .filter(|candidate| is_taken(candidate))
        .collect();
    let gates: Vec<Gate> = taken
        .iter()
        .flat_map(|candidate| candidate.gates.clone())
        .collect();
    let report = Adopted {
        rules,
        left_as_prose: survey.rules - taken.len(),
        already_gated: survey.already_gated,
        files_read: survey.texts.len(),
        armed: enforce::is_armed(workspace, &gates),
        was_listed: false,
    };
    Ok(planner.finish(
        format!("adopt {}", text::count(taken.len(), "rule")),
        report,
    ))
}

/// The card carries the whole rule as its action, so that nothing that it asks is lost.
fn card_of(rule: &str, gates: &[Gate]) -> Option<Card> {
    let rule = &draft::action(rule);
    let name = draft::name(rule, gates.first()?);
    let mut card = Card::new(
        &name,
        &draft::moment(gates),
        Action::new(ActionKind::Do, rule),
    );
    card.source = Some("adopted".to_owned());
    card.set_gates(gates.iter().map(Gate::to_string));
    Some(card)
}

fn add(
    planner: &mut Planner<'_>,
    card: Card,
    candidate: &Candidate,
    line_goes: bool,
) -> Result<NewCard> {
    let mut placement = candidate.placement.clone();
    let past_cap = line_goes && planner.room(&placement)? == 0;
    placement.gate_only = past_cap || !line_goes;
    let live = planner.add(card, &placement)?;
    Ok(NewCard {
        id: live.id.to_string(),
        scope: live.scope,
        gate_only: live.gate_only,
        past_cap,
    })
}

/// The text less the rules' lines, and less a lead such as `Never:` whose whole list has gone.
fn without_rules(text: &str, going: &[&Candidate]) -> String {
    let rules = compare::prose_rules(text);
    let taken = |span: &Range<usize>| going.iter().find(|candidate| candidate.span == *span);
    let goes = |at: usize| {
        let lead = &rules[at].text;
        let mut items = rules[at + 1..]
            .iter()
            .take_while(|item| item.lead == *lead)
            .peekable();
        let is_carried = |candidate: &&Candidate| {
            candidate.rule.starts_with(lead.as_str()) || lead.split_whitespace().count() <= 2
        };
        let is_spent = lead.ends_with(':')
            && items.peek().is_some()
            && items.all(|item| taken(&item.span).is_some_and(is_carried));
        taken(&rules[at].span).is_some() || is_spent
    };
    let mut kept = text.to_owned();
    for at in (0..rules.len()).rev().filter(|at| goes(*at)) {
        let lines = whole_lines(&kept, &rules[at].span);
        kept.replace_range(lines, "");
    }
    kept
}

/// The lines that hold a span, and a blank line that would otherwise be doubled.
fn whole_lines(text: &str, span: &Range<usize>) -> Range<usize> {
    let line_end = |from: usize| {
        text[from..]
            .find('\n')
            .map_or(text.len(), |at| from + at + 1)
    };
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let end = line_end(span.start + text[span.start..span.end.min(text.len())].trim_end().len());
    let follows_blank = text[..start]
        .lines()
        .next_back()
        .is_none_or(|line| line.trim().is_empty());
    let precedes_blank = text[end..line_end(end)].trim().is_empty();
    start..if follows_blank && precedes_blank {
        line_end(end)
    } else {
        end
    }
}
