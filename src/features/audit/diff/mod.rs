//! The file, commit and branch gates over git, so that a card binds whoever made the change.
//!
//! `range` reads what changed, `judges` picks the gates from `snapshot`s of the rules, and
//! `weakened` lists what the change does to them. `habits audit --diff` and `--staged` call this.

mod judges;
mod message;
mod range;
mod snapshot;
mod tree;
mod waiver;
mod weakened;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::Choice;
use crate::card::Id;
use crate::gate::{Action, Condition, ContentTest, Firing, Gate, GateResult, Moment};
use crate::gate::{EvalContext, Verdict};
use crate::project::Env;
use crate::rules::cards::FileFault;
use crate::rules::gates::GateCard;
use crate::store::Workspace;
use crate::world::{Slashed, Unknown, World};
use judges::{Judge, Judges, Snapshots};
use range::{Changed, Commit, Range};
use snapshot::Snapshot;
use tree::{Content, Tree};
pub use waiver::{TRAILER, Waiver};
pub use weakened::Weakened;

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
    pub weakened: Vec<Weakened>,
    /// Those that have no reason, or whose card has no finding.
    pub unused_waivers: Vec<Waiver>,
    /// Where a gate might have fired, had more been known.
    pub unknown: Vec<Undecided>,
    pub problems: Vec<FileFault>,
    /// Whether tracked files have changes that were not judged.
    pub uncommitted: bool,
    #[serde(skip)]
    pub root: PathBuf,
    /// Whether a message was read that could have held a waiver.
    #[serde(skip)]
    pub reads_messages: bool,
    #[serde(skip)]
    pub is_merge: bool,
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
    pub waiver: Option<Waiver>,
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

impl DiffSource {
    /// What is staged, unless `pre-commit run --from-ref` has named commits in its place.
    pub fn staged(message: Option<PathBuf>) -> Self {
        let ends = Env::text("PRE_COMMIT_FROM_REF").zip(Env::text("PRE_COMMIT_TO_REF"));
        match ends {
            Some((base, tip)) if message.is_none() => Self::Since(format!("{base}..{tip}")),
            _ => Self::Staged(message),
        }
    }
}

pub fn run(
    workspace: &Workspace,
    source: &DiffSource,
    branch: Option<String>,
    choice: &Choice,
) -> Result<DiffAudit> {
    let range = Range::read(workspace.root(), source, branch)?;
    let mut tree = Tree::open(workspace.root(), range.branch.clone())?;
    let mut snapshot = |revision| Snapshot::of(revision, workspace, &mut tree);
    let (base, tip) = (snapshot(&range.base)?, snapshot(&range.tip)?);
    let fork = (range.fork != range.base)
        .then(|| snapshot(&range.fork))
        .transpose()?;
    let snapshots = Snapshots {
        base: &base,
        fork: fork.as_ref().unwrap_or(&base),
        tip: &tip,
    };
    let judges = Judges::of(workspace, &snapshots, choice)?;
    let mut audit = DiffAudit {
        base: match source {
            DiffSource::Since(base) => Some(base.clone()),
            DiffSource::Staged(_) => None,
        },
        branch: range.branch.clone(),
        files: range.files.len(),
        commits: range.commits.iter().filter(|it| it.id.is_some()).count(),
        gates: judges.all.len(),
        uncommitted: range.uncommitted,
        root: workspace.root().to_owned(),
        reads_messages: !matches!(source, DiffSource::Staged(None)),
        is_merge: range.is_merge,
        ..DiffAudit::default()
    };
    audit.judge(&range, &judges, &mut tree)?;
    audit.problems = judges.problems;
    if choice.is_empty() {
        audit.weakened = weakened::between(snapshots.fork, &tip);
    }
    audit.waive(range.waivers);
    Ok(audit)
}

impl DiffAudit {
    /// Nobody is there to answer an `ask`, so it fails as a `deny` does.
    pub fn fails(&self, strict: bool) -> bool {
        let mut findings = self.findings.iter().filter(|it| it.waiver.is_none());
        findings.any(|finding| strict || finding.verdict.blocks())
            || (strict && self.weakened.iter().any(|it| it.waiver.is_none()))
    }

    fn judge(&mut self, range: &Range, judges: &Judges, tree: &mut Tree) -> Result<()> {
        let on_files = judges.on(Action::is_on_a_file);
        if !on_files.is_empty() {
            for changed in &range.files {
                self.judge_file(&on_files, changed, tree)?;
            }
        }
        let on_commits = judges.on(|action| action == Action::Commit);
        for commit in &range.commits {
            self.judge_commit(&on_commits, commit, tree);
        }
        if let Some(name) = range.branch.as_deref().filter(|_| !range.is_on_trunk) {
            for judge in judges.on(|action| action == Action::Branch) {
                let result = evaluate(judge, Moment::Branch(name), tree);
                self.take(judge, result, Place::Branch);
            }
        }
        Ok(())
    }

    fn waive(&mut self, waivers: Vec<Waiver>) {
        for waiver in waivers {
            let findings = self
                .findings
                .iter_mut()
                .map(|it| (&it.card, &mut it.waiver));
            let weakened = self
                .weakened
                .iter_mut()
                .map(|it| (&it.card, &mut it.waiver));
            let mut is_used = false;
            for (card, slot) in findings.chain(weakened) {
                if card.as_deref().is_some_and(|card| waiver.is_for(card)) {
                    slot.get_or_insert_with(|| waiver.clone());
                    is_used = true;
                }
            }
            self.unused_waivers.extend((!is_used).then_some(waiver));
        }
    }

    fn judge_file(&mut self, judges: &[&Judge], file: &Changed, tree: &mut Tree) -> Result<()> {
        let (before, after) = (tree.content(&file.before)?, tree.content(&file.after)?);
        let is_opaque = before == Content::Opaque || after == Content::Opaque;
        let (before, after) = (before.text(), after.text());
        for judge in judges {
            let (live, root) = (&judge.live, &judge.project.root);
            let path = root.join(&file.path);
            let moved_from = file.moved_from.as_ref().map(|old| root.join(old));
            let diff = |path, before, after, moved| Moment::Diff {
                path,
                before,
                after,
                moved,
            };
            let moments = match &moved_from {
                // A move adds and removes nothing, but an edit may come with it.
                Some(old) if !counts_matches(&live.gate) => {
                    vec![
                        diff(old, before, None, true),
                        diff(&path, None, after, true),
                    ]
                }
                _ => vec![diff(&path, before, after, false)],
            };
            let results = moments.into_iter().map(|it| evaluate(judge, it, tree));
            let gravest = results.max_by_key(|result| match result {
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
            self.take(judge, result, Place::File(&file.path));
        }
        Ok(())
    }

    fn judge_commit(&mut self, judges: &[&Judge], commit: &Commit, tree: &Tree) {
        let world: &dyn World = if commit.was_merged_in { &Unknown } else { tree };
        for judge in judges {
            let (live, root) = (&judge.live, &judge.project.root);
            let files: Vec<_> = commit.files.iter().map(|it| root.join(it)).collect();
            let moment = Moment::Commit {
                message: commit.message.as_deref().unwrap_or_default(),
                files: &files,
            };
            let reads_message = has(&live.gate, |condition| {
                matches!(
                    condition,
                    Condition::Matching(_) | Condition::NotMatching(_)
                )
            });
            let result = match evaluate(judge, moment, world) {
                GateResult::NotApplicable => continue,
                _ if reads_message && commit.message.is_none() => GateResult::Unknown,
                result => result,
            };
            self.take(judge, result, Place::Commit(commit.id.as_deref()));
        }
    }

    fn take(&mut self, judge: &Judge, result: GateResult, place: Place<'_>) {
        let live = &judge.live;
        let (file, commit) = match place {
            Place::File(path) => (Some(path.slashed().into_owned()), None),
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
                    waiver: None,
                    on_card: live.card.clone().map(|card| GateCard {
                        file: judge.project.show(&card.file).into(),
                        ..card
                    }),
                });
            }
        }
    }
}

fn evaluate(judge: &Judge, moment: Moment<'_>, world: &dyn World) -> GateResult {
    let context = EvalContext::new(judge.project, world);
    judge
        .live
        .evaluate(moment, &context)
        .unwrap_or(GateResult::Unknown)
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
