//! The commands that only look: `board`, `show` and `cases`.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;

use crate::agent::claude::loading::{InstructionFile, Loading};
use crate::agent::claude::settings::{self, Layer, Settings};
use crate::card::{Case, Id, Status};
use crate::failure::Failure;
use crate::rules::cards::{
    BudgetUse, CardSource, CardStatusReader, Cards, FileFault, LiveCard, Summary, TrueTier,
};
use crate::rules::outage;
use crate::sessions::unseen::UnseenSessions;
use crate::store::Workspace;

/// How many of its latest catches are shown with a card.
const LATEST_CATCHES: usize = 5;

#[derive(Debug, Serialize)]
pub struct Board {
    pub cards: Vec<Summary>,
    pub budgets: Vec<BudgetUse>,
    /// The lines of instructions, cards or not, that load at every start.
    pub lines: LineUse,
    /// Whether the hook is registered.
    pub armed: bool,
    pub problems: Vec<FileFault>,
    /// The cards that have climbed the whole ladder and have no gate.
    pub exhausted: Vec<Id>,
    pub archived: usize,
}

#[derive(Debug, Serialize)]
pub struct LineUse {
    pub used: usize,
    pub cap: usize,
}

#[derive(Debug, Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub card: Summary,
    pub retired: Option<Retirement>,
    pub case_records: Vec<CaseRecord>,
    pub latest_catches: Vec<Caught>,
    pub problems: Vec<FileFault>,
}

#[derive(Debug, Serialize)]
pub struct Retirement {
    pub date: Option<jiff::civil::Date>,
    pub reason: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Caught {
    pub time: Timestamp,
    pub verdict: String,
    pub subject: String,
}

#[derive(Debug, Serialize)]
pub struct CaseRecord {
    #[serde(flatten)]
    pub case: Case,
    pub file: String,
}

#[derive(Debug, Serialize)]
pub struct CaseList {
    pub cases: Vec<CaseRecord>,
    pub problems: Vec<FileFault>,
    /// The cases are few and were asked for by name, so all of each is shown.
    #[serde(skip)]
    pub in_full: bool,
}

pub fn board(workspace: &Workspace) -> Board {
    Cards::survey(workspace, |loading| board_of(workspace, loading)).1
}

fn board_of(workspace: &Workspace, loading: &Loading) -> Board {
    let cards = Cards::current(workspace, loading);
    let standing = CardStatusReader::of(workspace);
    let mut summaries: Vec<_> = cards.iter().map(|card| standing.summary(card)).collect();
    summaries.sort_by_key(|card| (card.gate_only, card.scope));
    let budgets = cards.budgets().into_iter().map(|it| it.shown(workspace));
    let sources: HashSet<_> = cards.sources().iter().map(|source| &source.file).collect();
    let loaded = loading.always().filter(|file| sources.contains(&file.path));
    let mut problems = faults(workspace, &cards, None);
    problems.extend(silencers(workspace, standing.settings()));
    Board {
        cards: summaries,
        budgets: budgets.collect(),
        lines: LineUse {
            used: loaded.map(InstructionFile::lines).sum(),
            cap: workspace.config.budgets.lines,
        },
        armed: standing.is_armed(),
        problems,
        exhausted: cards
            .iter()
            .filter(|card| card.is_exhausted())
            .map(|card| card.id.clone())
            .collect(),
        archived: cards.archived().len(),
    }
}

/// What keeps a hook that is registered from running.
fn silencers(workspace: &Workspace, settings: &Settings) -> Vec<FileFault> {
    use settings::ProblemKind::{Sidelined, Void};
    let at = |file: &Path, line, message| FileFault::new(workspace, file, line, message);
    let problems = settings.problems.iter();
    let problems = problems.filter(|it| matches!(it.kind, Void(_) | Sidelined(..)));
    let mut found: Vec<_> = problems
        .map(|it| at(&it.file, it.line, it.kind.to_string()))
        .collect();
    if let Some(switch) = settings
        .disabled_by(Layer::User)
        .filter(|_| !settings.is_armed())
        && let Some((file, line)) = &switch.place
    {
        found.push(at(
            file,
            *line,
            format!("{} turns the hook off", switch.key),
        ));
    }
    if let Some(unseen) = UnseenSessions::find(workspace, settings).filter(|it| it.is_latest) {
        found.push(at(
            &unseen.last,
            1,
            format!("{unseen}. Run `habits doctor`."),
        ));
    }
    found
}

/// What is broken: in all the cards, or in one.
fn faults(workspace: &Workspace, cards: &Cards, only: Option<&LiveCard>) -> Vec<FileFault> {
    let fault = |file: &Path, line, message| FileFault::new(workspace, file, line, message);
    let is_wanted = |id: &str| only.is_none_or(|card| *card.id == *id);
    let outages = outage::all(workspace, cards);
    let mut faults = Vec::new();
    for found in &cards.problems {
        let problem = &found.problem;
        let is_told = outages.iter().any(|outage| outage.explains(found));
        if problem.kind.is_error() && is_wanted(&problem.card) && !is_told {
            faults.push(fault(&found.file, problem.line, problem.message.clone()));
        }
    }
    let mut seen = HashSet::new();
    for card in cards
        .iter()
        .filter(|card| is_wanted(&card.id) && !seen.insert(&card.id))
    {
        let message = format!("{}: another card has this id", card.id);
        faults.push(fault(&card.file, card.line, message));
    }
    for outage in &outages {
        if is_wanted(outage.card.as_deref().unwrap_or_default()) {
            faults.push(fault(&outage.file, outage.line, outage.to_string()));
        }
    }
    faults
}

/// One card, live or retired.
pub fn show(workspace: &Workspace, id: &str) -> Result<Shown> {
    let cards = Cards::load(workspace);
    let (card, retired) = find_any(workspace, &cards, id)?;
    let standing = CardStatusReader::of(workspace);
    let catches = standing
        .catches(&card)
        .into_iter()
        .rev()
        .take(LATEST_CATCHES);
    let latest_catches = catches.map(|catch| Caught {
        time: catch.time,
        verdict: catch.verdict.clone(),
        subject: catch.subject.clone(),
    });
    let mut summary = standing.summary(&card);
    if retired.is_some() {
        (summary.status, summary.tier) = (Status::Retired, TrueTier::Stated);
    }
    let mut case_records = all_cases(workspace, &cards).cases;
    case_records.retain(|record| cards.owns(&card, &record.case));
    Ok(Shown {
        card: summary,
        retired,
        case_records,
        latest_catches: latest_catches.collect(),
        problems: faults(workspace, &cards, Some(&card)),
    })
}

/// Every case, those of one card, or the one with this id.
pub fn cases(workspace: &Workspace, id: Option<&str>) -> Result<CaseList> {
    let cards = Cards::load(workspace);
    let mut list = all_cases(workspace, &cards);
    let Some(id) = id else {
        return Ok(list);
    };
    let is_named = |record: &CaseRecord| {
        record
            .case
            .id
            .eq_ignore_ascii_case(id.trim_end_matches(".md"))
    };
    if list.cases.iter().any(is_named) {
        list.cases.retain(is_named);
    } else if Id::parse(id).is_none()
        && cards.matching(id).is_empty()
        && cards.find_retired(id).is_none()
    {
        let message = format!("there is no case or card {}", crate::text::one_line(id));
        return Err(Failure::invalid(message).next("habits cases").into());
    } else {
        let (card, _) = find_any(workspace, &cards, id)?;
        list.cases.retain(|record| cards.owns(&card, &record.case));
    }
    list.in_full = true;
    Ok(list)
}

fn find_any(
    workspace: &Workspace,
    cards: &Cards,
    id: &str,
) -> Result<(LiveCard, Option<Retirement>)> {
    let archived = cards
        .matching(id)
        .is_empty()
        .then(|| cards.find_retired(id))
        .flatten();
    let Some((workbook, parsed)) = archived else {
        return Ok((cards.find(id)?.clone(), None));
    };
    let retirement = Retirement {
        date: parsed.card.retired,
        reason: parsed.reason.clone(),
    };
    let source = CardSource {
        file: workbook.archive_file(),
        package: None,
        scope: parsed.card.id.scope().unwrap_or_default(),
        trigger: None,
        gate_only: false,
        workbook,
    };
    Ok((source.live(parsed, workspace.root()), Some(retirement)))
}

fn all_cases(workspace: &Workspace, cards: &Cards) -> CaseList {
    let mut list = CaseList {
        cases: Vec::new(),
        problems: Vec::new(),
        in_full: false,
    };
    let of_session = cards
        .session()
        .map(|journal| CardSource::of_session(journal).workbook);
    for workbook in cards.workbooks().into_iter().chain(of_session) {
        let (cases, errors) = workbook.cases();
        let records = cases.into_iter().map(|filed| CaseRecord {
            file: workspace.show(&filed.file),
            case: filed.case,
        });
        list.cases.extend(records);
        list.problems.extend(errors.iter().map(|error| {
            let file = error
                .downcast_ref::<Failure>()
                .and_then(|failure| failure.file.as_deref());
            FileFault::new(
                workspace,
                file.unwrap_or(workbook.folder()),
                1,
                error.to_string(),
            )
        }));
    }
    list.cases.sort_by_key(|record| record.case.date);
    list
}
