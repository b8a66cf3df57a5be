//! Past sessions, judged by today's rules.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use super::rules::{Origin, Rule, Rules};
use super::{AuditRecord, Choice};
use crate::agent::AgentKind;
use crate::card::{Id, Scope};
use crate::failure::Failure;
use crate::gate::{Action, Verdict};
use crate::rules::cards::{CardStatusReader, FileFault};
use crate::rules::gates::LiveGate;
use crate::sessions::backtest::{self, Backtest, Options, Tally, Turns};
use crate::sessions::select::Selection;
use crate::sessions::trees::ProjectFolders;
use crate::store::Workspace;
use crate::world::ProjectContext;

/// How many of a gate's latest findings are listed, unless the user says. All are counted.
const MOST_FINDINGS: usize = 1000;

#[derive(Debug, Default)]
pub struct AuditRequest {
    pub selection: Selection,
    pub choice: Choice,
    pub limit: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Audit {
    pub sessions: usize,
    /// How many of them each agent ran.
    pub agents: BTreeMap<AgentKind, usize>,
    pub first_day: Option<Date>,
    pub last_day: Option<Date>,
    pub turns: Turns,
    pub skipped_lines: usize,
    pub unreadable: Vec<Unreadable>,
    pub problems: Vec<FileFault>,
    /// The user's cards, the completion gate, and gates on trial.
    pub cards: Vec<AuditRecord>,
    /// The latest first.
    pub findings: Vec<Finding>,
    /// Starter cards that are not on, those that would have fired most first.
    pub starters: Vec<AuditRecord>,
    /// What they would have caught.
    pub suggestions: Vec<Finding>,
    /// Findings and suggestions that are counted and not listed.
    pub left_out: usize,
    #[serde(skip)]
    pub request: AuditRequest,
    #[serde(skip)]
    pub project: ProjectContext,
}

#[derive(Debug, Serialize)]
pub struct Unreadable {
    pub file: PathBuf,
    pub message: String,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub card: Option<Id>,
    pub name: String,
    pub gate: String,
    pub verdict: Verdict,
    #[serde(flatten)]
    pub at: backtest::Finding,
    /// The number of its [`AuditRecord`].
    #[serde(skip)]
    pub record: usize,
    /// Its subject does not show what is wrong, as `npm install` does.
    #[serde(skip)]
    pub needs_reason: bool,
}

/// `progress` is called once for each transcript.
pub fn run(
    workspace: &Workspace,
    request: AuditRequest,
    transcripts: &[PathBuf],
    progress: &(dyn Fn() + Sync),
) -> Result<Audit> {
    let mut rules = Rules::chosen(workspace, &request.choice)?;
    if request.choice.is_empty() {
        rules.add_starters();
    }
    let Rules { rules, problems } = rules;
    let numbered = rules.iter().enumerate();
    let (groups, gates): (Vec<usize>, Vec<&LiveGate>) = numbered
        .flat_map(|(number, rule)| rule.gates.iter().map(move |gate| (number, gate)))
        .unzip();
    // Another project's sessions never had this one's cards.
    let is_local = |rule: usize| {
        rules[rule]
            .card()
            .is_some_and(|it| it.scope != Scope::System)
    };
    let are_mixed = request.selection.all && (0..rules.len()).any(is_local);
    let ours = are_mixed.then(|| ProjectFolders::find(workspace));
    let applies = |gate: usize, project: &ProjectContext| {
        !is_local(groups[gate]) || ours.as_ref().is_none_or(|ours| ours.holds(&project.root))
    };
    let options = Options {
        since: request.selection.since,
        most_findings: request.limit.unwrap_or(MOST_FINDINGS),
        applies: &applies,
        groups: &groups,
        progress,
    };
    let mut backtest = backtest::run(&workspace.project, &gates, transcripts, options)?;
    if !request.selection.paths.is_empty() {
        refuse_if_nothing_was_read(&request.selection, transcripts, &backtest)?;
    }
    backtest.groups.resize_with(rules.len(), Default::default);

    let unreadable = backtest.unreadable.into_iter();
    let mut audit = Audit {
        sessions: backtest.sessions,
        agents: backtest.agents,
        first_day: backtest.span.map(|(first, _)| first),
        last_day: backtest.span.map(|(_, last)| last),
        turns: backtest.turns,
        skipped_lines: backtest.skipped_lines,
        unreadable: (unreadable.map(|(file, message)| Unreadable { file, message })).collect(),
        problems,
        cards: Vec::new(),
        findings: Vec::new(),
        starters: Vec::new(),
        suggestions: Vec::new(),
        left_out: 0,
        request,
        project: workspace.project.clone(),
    };
    let outcome = CardStatusReader::of(workspace);
    for (number, (rule, counted)) in rules.iter().zip(&backtest.groups).enumerate() {
        let (records, _) = audit.lists_for(rule);
        records.push(AuditRecord::of(number, rule, counted, &outcome));
    }
    for ((number, live), counted) in groups.into_iter().zip(gates).zip(backtest.gates) {
        audit.left_out += counted.tally.fired() - counted.findings.len();
        let rule = &rules[number];
        let (_, findings) = audit.lists_for(rule);
        findings.extend(counted.findings.into_iter().map(|at| Finding {
            card: rule.card().map(|card| card.id.clone()),
            name: rule.name.clone(),
            gate: live.gate.to_string(),
            verdict: live.gate.verdict,
            at,
            record: number,
            needs_reason: live.gate.action != Action::Run,
        }));
    }
    audit.sort();
    Ok(audit)
}

/// A clean report on the wrong file would let `--strict` pass for ever.
fn refuse_if_nothing_was_read(
    selection: &Selection,
    transcripts: &[PathBuf],
    backtest: &Backtest,
) -> Result<()> {
    let failure = match (transcripts, &backtest.unreadable[..]) {
        _ if backtest.sessions > 0 || selection.since.is_some() => return Ok(()),
        ([], _) if selection.agent.is_some() => {
            Failure::invalid("there is no transcript of that agent here")
                .in_file(&selection.paths[0])
        }
        ([], _) => Failure::invalid("there is no transcript (*.jsonl) in this folder")
            .in_file(&selection.paths[0]),
        (_, [(file, cause), ..]) => {
            Failure::invalid(format!("cannot read the transcript: {cause}")).in_file(file)
        }
        ([first, ..], []) if backtest.skipped_lines > 0 => {
            Failure::invalid("this is no transcript of Claude Code, which has a JSON record a line")
                .in_file(first)
        }
        _ => return Ok(()),
    };
    Err(failure.into())
}

impl Audit {
    /// The sum over the rules that are on.
    pub fn total(&self) -> Tally {
        let mut total = Tally::default();
        self.cards.iter().for_each(|record| total += record.tally);
        total
    }

    pub fn findings_of(&self, record: &AuditRecord) -> impl Iterator<Item = &Finding> {
        let number = record.number;
        let all = self.findings.iter().chain(&self.suggestions);
        all.filter(move |finding| finding.record == number)
    }

    fn lists_for(&mut self, rule: &Rule) -> (&mut Vec<AuditRecord>, &mut Vec<Finding>) {
        match rule.origin {
            Origin::Starter(_) => (&mut self.starters, &mut self.suggestions),
            Origin::Card(_) | Origin::NoCard => (&mut self.cards, &mut self.findings),
        }
    }

    fn sort(&mut self) {
        for findings in [&mut self.findings, &mut self.suggestions] {
            findings.sort_by_key(|finding| Reverse((finding.at.time, finding.at.line)));
        }
        (self.starters).sort_by_key(|record| Reverse(record.tally.fired()));
    }
}
