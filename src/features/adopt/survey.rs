//! Finding the prose rules that a machine can check.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use crate::agent::claude::loading::{InstructionFile, Origin};
use crate::card::Scope;
use crate::english::similarity;
use crate::failure::Failure;
use crate::features::enforce;
use crate::gate::{Condition, Gate};
use crate::prose::compare::{self, ProseRule};
use crate::prose::draft;
use crate::rules::cards::Cards;
use crate::rules::gates::LiveGate;
use crate::rules::placement::Placement;
use crate::sessions::backtest::{self, Summary};
use crate::sessions::select::Selection;
use crate::store::Workspace;
use crate::store::rules::is_preamble;

/// A longer paragraph, in bytes, says more than one card should.
const LONGEST_ACTION: usize = 320;
/// A longer one tells a story, in which a "never" is seldom a plain ban.
const LONGEST_PARAGRAPH: usize = 500;

#[derive(Debug, Clone, Serialize)]
pub struct Candidate {
    /// Counted from 1: what `--take` and `--skip` name.
    pub number: usize,
    pub rule: String,
    pub file: String,
    pub line: usize,
    pub gates: Vec<Gate>,
    pub backtest: Vec<Summary>,
    /// Why its line has to stay, in which case its card is gate-only.
    pub line_stays: Option<&'static str>,
    #[serde(skip)]
    pub(super) path: PathBuf,
    #[serde(skip)]
    pub(super) span: Range<usize>,
    #[serde(skip)]
    pub(super) placement: Placement,
}

#[derive(Debug, Default)]
pub struct Survey {
    pub candidates: Vec<Candidate>,
    /// How many paragraphs and list items were read.
    pub rules: usize,
    /// Rules whose gates a card, or an earlier rule, has already.
    pub already_gated: usize,
    /// Each file that was read, with its text at the time.
    pub(super) texts: Vec<(PathBuf, String)>,
}

impl Survey {
    /// Reads the given instruction files, or else all that load here, and backtests each draft.
    pub fn of(workspace: &Workspace, only: &[PathBuf], history: &Selection) -> Result<Self> {
        let loading = Cards::loading(workspace);
        let only: Vec<PathBuf> = only.iter().map(|file| workspace.resolve(file)).collect();
        if let Some(stranger) = only
            .iter()
            .find(|path| !loading.files.iter().any(|file| file.path == **path))
        {
            let failure =
                Failure::invalid("this is no instruction file that Claude Code loads here");
            return Err(failure.in_file(stranger).next("habits context").into());
        }
        let cards = Cards::from_loading(workspace, &loading, None);
        let everywhere = cards.iter().filter(|card| card.trigger.is_none());
        let mut known: Vec<Gate> = everywhere
            .flat_map(|card| enforce::own_gates(card))
            .collect();
        let mut survey = Self::default();
        for file in loading
            .files
            .iter()
            .filter(|file| only.is_empty() || only.contains(&file.path))
        {
            if let Some(placement) = placement(workspace, file) {
                let own = cards
                    .iter()
                    .filter(|card| card.trigger.is_some() && card.paths() == placement.paths);
                let mut here: Vec<Gate> = known
                    .iter()
                    .cloned()
                    .chain(own.flat_map(|card| enforce::own_gates(card)))
                    .collect();
                survey.read(workspace, file, &placement, &mut here);
                if placement.paths.is_empty() {
                    known = here;
                }
            }
        }
        let gates = survey
            .candidates
            .iter()
            .flat_map(|candidate| &candidate.gates);
        let gates: Vec<LiveGate> = gates.cloned().map(LiveGate::alone).collect();
        let mut summaries = backtest::trial(workspace, &gates, history)?.into_iter();
        for candidate in &mut survey.candidates {
            candidate.backtest = summaries.by_ref().take(candidate.gates.len()).collect();
        }
        Ok(survey)
    }

    fn read(
        &mut self,
        workspace: &Workspace,
        file: &InstructionFile,
        placement: &Placement,
        known: &mut Vec<Gate>,
    ) {
        let rules = compare::prose_rules(&file.text);
        self.rules += rules.iter().filter(|rule| !is_preamble(&rule.text)).count();
        self.texts.push((file.path.clone(), file.text.clone()));
        // A row of a table means little without its header.
        let can_be_read =
            |prose: &ProseRule| !prose.is_row && prose.text.len() <= LONGEST_PARAGRAPH;
        for (at, prose) in rules.iter().enumerate().filter(|(_, it)| can_be_read(it)) {
            let Some((rule, mut gates)) =
                drafted(prose, |text| rebased(text, file, workspace.root()))
            else {
                continue;
            };
            if gates.iter().any(demands_a_form) && is_one_of_several(&rules, at) {
                continue;
            }
            gates.retain(|gate| !known.contains(gate));
            if gates.is_empty() {
                self.already_gated += 1;
                continue;
            }
            known.extend(gates.iter().cloned());
            self.candidates.push(Candidate {
                number: self.candidates.len() + 1,
                line_stays: reason_to_stay(file, prose, rules.get(at + 1), &rule),
                rule,
                file: workspace.show(&file.path),
                line: prose.line,
                gates,
                backtest: Vec::new(),
                path: file.path.clone(),
                span: prose.span.clone(),
                placement: placement.clone(),
            });
        }
    }
}

fn demands_a_form(gate: &Gate) -> bool {
    (gate.conditions.iter()).any(|condition| matches!(condition, Condition::NotMatching(_)))
}

/// In a list of branch prefixes any one will do, and gates that each demand theirs pass nothing.
fn is_one_of_several(rules: &[ProseRule], at: usize) -> bool {
    let is_form = |rule: &&ProseRule| {
        !rule.lead.is_empty() && rule.lead == rules[at].lead && rule.text.starts_with('`')
    };
    let near = rules.iter().take(at + 2).skip(at.saturating_sub(1));
    is_form(&&rules[at]) && near.filter(is_form).count() > 1
}

/// Where the cards of a file's rules go. `None` for a file that is not the user's to change here.
fn placement(workspace: &Workspace, file: &InstructionFile) -> Option<Placement> {
    match (file.origin, &file.trigger) {
        (Origin::User, None) => Some(Placement::at(Scope::System)),
        (Origin::Project | Origin::Local, None) if file.path.starts_with(workspace.root()) => {
            Some(Placement::at(Scope::Project))
        }
        (Origin::Project | Origin::Local, Some(trigger)) => {
            let base = workspace.project.relative(trigger.base())?;
            let all = ["**".to_owned()];
            let globs = if trigger.globs().is_empty() {
                &all
            } else {
                trigger.globs()
            };
            let paths: Vec<String> = globs
                .iter()
                .map(|glob| base.join(glob).display().to_string())
                .collect();
            Placement::for_paths(workspace, &paths).ok()
        }
        _ => None,
    }
}

/// A rule in words that stand alone, and its gates.
fn drafted(prose: &ProseRule, rebase: impl Fn(&str) -> String) -> Option<(String, Vec<Gate>)> {
    let alone = prose.standalone();
    let readings = if alone == prose.text && prose.lead.ends_with(':') {
        vec![format!("{} {alone}", prose.lead)]
    } else if alone == prose.text && (1..=3).contains(&prose.heading.split_whitespace().count()) {
        vec![alone.clone(), format!("{}: {alone}", prose.heading)]
    } else {
        vec![alone]
    };
    let of_lead = draft::gates(&prose.lead);
    readings
        .iter()
        .map(|reading| rebase(reading))
        .find_map(|rule| {
            let mut gates = draft::gates(&rule);
            let repeats_lead = |gate: &Gate| {
                of_lead
                    .iter()
                    .any(|own| own.action == gate.action && own.operands == gate.operands)
            };
            gates.retain(|gate| !repeats_lead(gate));
            (!gates.is_empty()).then_some((rule, gates))
        })
}

/// A subfolder's file may name paths from that subfolder. A card names them from the root.
fn rebased(text: &str, file: &InstructionFile, root: &Path) -> String {
    let Some(base) = file
        .trigger
        .as_ref()
        .and_then(|trigger| trigger.base().strip_prefix(root).ok())
    else {
        return text.to_owned();
    };
    let is_local = |code: &str| {
        let fixed = code.split('*').next().unwrap_or(code);
        let is_script = code.starts_with("./") || code.starts_with("bin/");
        fixed.contains('/')
            && !is_script
            && root.join(base).join(fixed).exists()
            && !code.starts_with('/')
    };
    let pieces = text.split('`').enumerate().map(|(at, piece)| {
        if at % 2 == 1 && is_local(piece) {
            base.join(piece).display().to_string()
        } else {
            piece.to_owned()
        }
    });
    pieces.collect::<Vec<_>>().join("`")
}

/// A line goes only if its card says all that it said, and nothing around it leans on it.
fn reason_to_stay(
    file: &InstructionFile,
    prose: &ProseRule,
    next: Option<&ProseRule>,
    action: &str,
) -> Option<&'static str> {
    let source = file.text.get(prose.span.clone())?;
    let carried = similarity::words(action);
    let said = similarity::words(
        source
            .trim_start()
            .trim_start_matches(|c: char| c.is_ascii_digit()),
    );
    let name = file
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_uppercase();
    let after = &file.text[prose.span.end..];
    let has_block = after.trim_start().starts_with("```")
        && after.trim_start_matches(['\r', '\n']).starts_with(' ');
    let reasons = [
        (
            name.starts_with("README") || name.starts_with("CONTRIBUTING"),
            "people read that file too",
        ),
        (
            prose.text.ends_with(':')
                || has_block
                || next.is_some_and(|next| next.lead == prose.text),
            "it introduces what follows it",
        ),
        (
            action.len() > LONGEST_ACTION,
            "it says more than a card can hold",
        ),
        (
            source.split_whitespace().any(|word| word.starts_with('@')),
            "it may import a file",
        ),
        (
            said.iter().any(|word| !carried.contains(word)),
            "it has a link or a note that a card would lose",
        ),
    ];
    reasons
        .into_iter()
        .find_map(|(holds, reason)| holds.then_some(reason))
}
