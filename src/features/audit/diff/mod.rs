//! The file, commit and branch gates over git, so that a card binds whoever made the change.

mod range;
mod tree;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::rules::Rules;
use super::{Choice, Problem};
use crate::card::Id;
use crate::gate::{Action, Condition, ContentTest, FileAction, Firing, Gate, GateResult, Moment};
use crate::gate::{EvalContext, Verdict};
use crate::rules::gates::{GateCard, LiveGate};
use crate::store::Workspace;
use crate::world::{ProjectContext, Unknown, World};
use range::{Changed, Commit, Range};
use tree::{Content, Tree};

#[derive(Debug)]
pub enum DiffSource {
    /// What `HEAD` has and this revision has not. `BASE..TIP` names both ends.
    Since(String),
    /// The index, and the file that holds the message for its commit.
    Staged(Option<PathBuf>),
}

#[derive(Debug, Default, Serialize)]
pub struct DiffAudit {
    /// `None` for the staged changes.
    pub base: Option<String>,
    pub branch: Option<String>,
    pub files: usize,
    pub commits: usize,
    /// The gates that can judge a diff.
    pub gates: usize,
    pub findings: Vec<Finding>,
    /// Where a gate might have fired, had more been known.
    pub unknown: Vec<Undecided>,
    pub problems: Vec<Problem>,
    /// Whether tracked files have changes that were not judged.
    pub uncommitted: bool,
    #[serde(skip)]
    pub project: ProjectContext,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub card: Option<Id>,
    pub gate: String,
    pub verdict: Verdict,
    /// From the project's root. `None` for a commit or a branch, as is `line`.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// Every line with a new match.
    pub lines: Vec<usize>,
    pub commit: Option<String>,
    pub subject: String,
    pub reason: String,
    #[serde(skip)]
    pub on_card: Option<GateCard>,
}

#[derive(Debug, Serialize)]
pub struct Undecided {
    pub card: Option<Id>,
    pub gate: String,
    pub file: Option<String>,
    pub commit: Option<String>,
}

/// Where in the range a moment lies.
#[derive(Clone, Copy)]
enum Place<'a> {
    File(&'a Path),
    Commit(Option<&'a str>),
    Branch,
}

pub fn run(
    workspace: &Workspace,
    source: &DiffSource,
    branch: Option<String>,
    choice: &Choice,
) -> Result<DiffAudit> {
    let Rules { rules, problems } = Rules::chosen(workspace, choice)?;
    let range = Range::read(workspace.root(), source, branch)?;
    let gates_on = |is_wanted: fn(Action) -> bool| -> Vec<&LiveGate> {
        let gates = rules.iter().flat_map(|rule| &rule.gates);
        gates.filter(|live| is_wanted(live.gate.action)).collect()
    };
    let on_files = gates_on(|it| matches!(it, Action::File(action) if action != FileAction::Read));
    let on_commits = gates_on(|action| action == Action::Commit);
    let on_branches = gates_on(|action| action == Action::Branch);
    let mut audit = DiffAudit {
        base: match source {
            DiffSource::Since(base) => Some(base.clone()),
            DiffSource::Staged(_) => None,
        },
        branch: range.branch.clone(),
        files: range.files.len(),
        commits: range.commits.iter().filter(|it| it.id.is_some()).count(),
        gates: on_files.len() + on_commits.len() + on_branches.len(),
        problems,
        uncommitted: range.uncommitted,
        project: workspace.project.clone(),
        ..DiffAudit::default()
    };
    let mut tree = Tree::open(workspace.root(), range.branch.clone())?;
    if !on_files.is_empty() {
        for changed in &range.files {
            audit.judge_file(&on_files, changed, &mut tree)?;
        }
    }
    for commit in &range.commits {
        audit.judge_commit(&on_commits, commit, &tree);
    }
    if let Some(name) = range.branch.as_deref().filter(|_| !range.is_on_trunk) {
        for live in on_branches {
            let result = audit.evaluate(live, Moment::Branch(name), &tree);
            audit.take(live, result, Place::Branch);
        }
    }
    Ok(audit)
}

impl DiffAudit {
    /// Nobody is there to answer an `ask`, so it fails as a `deny` does.
    pub fn fails(&self, strict: bool) -> bool {
        (self.findings.iter()).any(|finding| strict || finding.verdict.blocks())
    }

    fn judge_file(&mut self, gates: &[&LiveGate], file: &Changed, tree: &mut Tree) -> Result<()> {
        let (before, after) = (tree.content(&file.before)?, tree.content(&file.after)?);
        let is_opaque = before == Content::Opaque || after == Content::Opaque;
        let (before, after) = (before.text(), after.text());
        let diff = |path, before, after, moved| Moment::Diff {
            path,
            before,
            after,
            moved,
        };
        let (path, edit) = (&file.path, diff(&file.path, before, after, false));
        for live in gates {
            let moments = match &file.moved_from {
                None => vec![edit],
                // A move adds and removes nothing, but an edit may come with it.
                Some(_) if counts_matches(&live.gate) => vec![edit],
                Some(old) => vec![diff(old, before, None, true), diff(path, None, after, true)],
            };
            let judgements = moments.into_iter().map(|it| self.evaluate(live, it, tree));
            let gravest = judgements.max_by_key(|result| match result {
                GateResult::NotApplicable | GateResult::Kept => 0,
                GateResult::Unknown => 1,
                GateResult::Fired(_) => 2,
            });
            let reads_text = has(&live.gate, |it| matches!(it, Condition::Content(..)));
            let result = match gravest {
                None | Some(GateResult::NotApplicable) => continue,
                Some(_) if is_opaque && reads_text => GateResult::Unknown,
                Some(result) => result,
            };
            self.take(live, result, Place::File(path));
        }
        Ok(())
    }

    fn judge_commit(&mut self, gates: &[&LiveGate], commit: &Commit, tree: &Tree) {
        let world: &dyn World = if commit.was_merged_in { &Unknown } else { tree };
        let moment = Moment::Commit {
            message: commit.message.as_deref().unwrap_or_default(),
            files: &commit.files,
        };
        for live in gates {
            let reads_message = has(&live.gate, |condition| {
                matches!(
                    condition,
                    Condition::Matching(_) | Condition::NotMatching(_)
                )
            });
            let result = match self.evaluate(live, moment, world) {
                GateResult::NotApplicable => continue,
                _ if reads_message && commit.message.is_none() => GateResult::Unknown,
                result => result,
            };
            self.take(live, result, Place::Commit(commit.id.as_deref()));
        }
    }

    fn evaluate(&self, live: &LiveGate, moment: Moment<'_>, world: &dyn World) -> GateResult {
        let result = live.evaluate(moment, &EvalContext::new(&self.project, world));
        result.unwrap_or(GateResult::Unknown)
    }

    fn take(&mut self, live: &LiveGate, result: GateResult, place: Place<'_>) {
        let (file, commit) = match place {
            Place::File(path) => (Some(self.project.show(path)), None),
            Place::Commit(id) => (None, id.map(str::to_owned)),
            Place::Branch => (None, None),
        };
        let card = live.card.as_ref().map(|card| Id::new(&card.id));
        let gate = live.gate.to_string();
        match result {
            GateResult::NotApplicable | GateResult::Kept => {}
            GateResult::Unknown => self.unknown.push(Undecided {
                card,
                gate,
                file,
                commit,
            }),
            GateResult::Fired(firings) => {
                let firing: Firing = firings.into_iter().next().unwrap_or_default();
                let first_line = firing.lines.first().copied().unwrap_or(1);
                self.findings.push(Finding {
                    card,
                    gate,
                    verdict: live.gate.verdict,
                    line: file.is_some().then_some(first_line),
                    file,
                    lines: firing.lines,
                    commit,
                    subject: firing.subject,
                    reason: firing.reason,
                    on_card: live.card.clone(),
                });
            }
        }
    }
}

fn has(gate: &Gate, test: impl Fn(&Condition) -> bool) -> bool {
    gate.conditions.iter().any(test)
}

fn counts_matches(gate: &Gate) -> bool {
    use ContentTest::{Adding, Removing};
    has(gate, |it| {
        matches!(it, Condition::Content(Adding | Removing, _))
    })
}
