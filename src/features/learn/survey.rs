//! All the candidates in some sessions, rated and ranked, with the user's answers so far.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::candidate::{Candidate, Kind, Level, Past, Status};
use super::decisions::{self, Decision};
use super::ready::{self, Hint, Ready};
use super::{corrections, digest, fixes, routines};
use crate::failure::Failure;
use crate::project;
use crate::prose::compare::{Meaning, Relation};
use crate::rules::cards::Cards;
use crate::rules::existing::{Rule, Rulebook};
use crate::sessions::select::Selection;
use crate::sessions::trees::ProjectFolders;
use crate::store::Workspace;
use crate::text::{self, FileName};

/// How much of each candidate's evidence a list holds.
const LISTED_EVIDENCE: usize = 10;

pub struct Survey {
    /// Best first, whatever their level and status.
    pub(super) candidates: Vec<Candidate>,
    pub(super) pasts: Vec<Past>,
    bytes_read: u64,
    unreadable: Vec<(PathBuf, String)>,
}

#[derive(Debug, Serialize)]
pub struct Listing {
    pub candidates: Vec<Candidate>,
    /// How many faint ones are left out.
    pub hidden: usize,
    /// How many have been accepted or rejected.
    pub decided: usize,
    pub sessions: usize,
    pub bytes_read: u64,
    pub skipped_lines: usize,
    pub unreadable: Vec<(PathBuf, String)>,
}

impl Survey {
    pub fn of(
        workspace: &Workspace,
        transcripts: &[PathBuf],
        progress: &(dyn Fn() + Sync),
    ) -> Result<Self> {
        let (decisions, now) = (decisions::read(workspace)?, workspace.env.now);
        let digests = digest::refresh(workspace, transcripts, progress)?;
        let mut projects: HashMap<PathBuf, String> = HashMap::new();
        let ours = ProjectFolders::known(workspace);
        // A worktree that is gone can no longer say whose it is.
        let name = |folder: &Path| {
            let is_ours = ours.holds(folder) && !folder.exists();
            project_of(if is_ours { workspace.root() } else { folder }, workspace)
        };
        let place = |digest: digest::Digest| {
            let project = projects.entry(digest.folder.clone());
            let project = project.or_insert_with_key(|folder| name(folder)).clone();
            Past { digest, project }
        };
        let pasts: Vec<Past> = digests.all.into_iter().map(place).collect();
        let found = [
            corrections::candidates(&pasts),
            fixes::candidates(&pasts),
            routines::candidates(&pasts, now),
        ];
        let mut candidates: Vec<Candidate> = found.into_iter().flatten().collect();
        let cards = Cards::load(workspace);
        let rulebook = Rulebook::of(workspace, cards.iter());
        for candidate in &mut candidates {
            let decision = decisions
                .iter()
                .rfind(|decision| decision.is_about(candidate));
            let card = decision.and_then(|it| cards.find(it.made.as_deref()?).ok());
            candidate.said_by = card
                .map(|card| Rule::of_card(workspace, card))
                .or_else(|| said_by(candidate, &rulebook));
            candidate.rate(
                now,
                decision.is_some_and(|it| it.status == Status::Accepted),
            );
            if let Some(decision) = decision {
                settle(candidate, decision);
            }
        }
        candidates.sort_by(|a, b| {
            let rest =
                |it: &Candidate| (it.kind, std::cmp::Reverse((it.occurrences, it.last_seen)));
            b.confidence
                .total_cmp(&a.confidence)
                .then_with(|| (rest(a), &a.id).cmp(&(rest(b), &b.id)))
        });
        Ok(Self {
            candidates,
            pasts,
            bytes_read: digests.bytes_read,
            unreadable: digests.unreadable,
        })
    }

    pub fn listing(self, with_weak: bool) -> Listing {
        let all = self.candidates.len();
        let open = self
            .candidates
            .into_iter()
            .filter(|it| it.status == Status::Open);
        let (mut candidates, hidden): (Vec<_>, Vec<_>) =
            open.partition(|it| with_weak || it.level > Level::Weak);
        for candidate in &mut candidates {
            candidate.evidence.truncate(LISTED_EVIDENCE);
        }
        Listing {
            decided: all - candidates.len() - hidden.len(),
            candidates,
            hidden: hidden.len(),
            sessions: self.pasts.len(),
            bytes_read: self.bytes_read,
            skipped_lines: self
                .pasts
                .iter()
                .map(|past| past.digest.skipped_lines)
                .sum(),
            unreadable: self.unreadable,
        }
    }

    pub fn find(&self, id: &str) -> Result<Candidate, Failure> {
        let found = self.candidates.iter().find(|it| it.answers_to(id.trim()));
        found.cloned().ok_or_else(|| {
            let near = text::nearest(id, self.candidates.iter().map(|it| it.id.as_str()));
            let next = near.map_or_else(
                || "habits learn --weak".to_owned(),
                |id| format!("habits learn show {id}"),
            );
            Failure::invalid(format!("there is no candidate {id}")).next(next)
        })
    }

    pub fn next(&self, workspace: &Workspace) -> routines::Next {
        routines::next(&self.candidates, &self.pasts, workspace.env.now)
    }

    /// Leaves, for the hook, the ready candidates that were seen in this project and that no rule
    /// tells the agent already.
    pub fn leave_ready(&self, workspace: &Workspace, selection: &Selection) {
        let here = project_of(workspace.root(), workspace);
        let is_news = |it: &&Candidate| {
            it.level == Level::Ready
                && it.status == Status::Open
                && it.said_by.is_none()
                && it.projects.contains(&here)
        };
        let hint = |it: &Candidate| Hint {
            id: it.id.clone(),
            text: it.title.clone(),
        };
        let candidates = self
            .candidates
            .iter()
            .filter(is_news)
            .take(ready::MOST)
            .map(hint)
            .collect();
        let paths = selection
            .paths
            .iter()
            .map(|path| workspace.resolve(path))
            .collect();
        Ready {
            candidates,
            paths,
            all: selection.all,
        }
        .save(&workspace.env, workspace.root());
    }
}

/// A candidate, and the sessions that it was found in. Where none are named, it is looked for where
/// the latest list came from, and then in every project.
pub fn find(
    workspace: &Workspace,
    named: &Selection,
    id: &str,
    survey: &dyn Fn(&Selection) -> Result<Survey>,
) -> Result<(Candidate, Selection)> {
    let selection = as_last_time(workspace, named);
    let failure = match survey(&selection)?.find(id) {
        Ok(candidate) => return Ok((candidate, selection)),
        Err(failure) if selection.all && selection.paths.is_empty() => return Err(failure.into()),
        Err(failure) => failure,
    };
    let everywhere = Selection {
        all: true,
        ..Selection::default()
    };
    Ok((survey(&everywhere)?.find(id).or(Err(failure))?, everywhere))
}

/// The sessions that are named, or else those that the latest list came from.
pub fn as_last_time(workspace: &Workspace, named: &Selection) -> Selection {
    if named.all || !named.paths.is_empty() {
        return named.clone();
    }
    let Ready { mut paths, all, .. } = Ready::read(&workspace.env, workspace.root());
    paths.retain(|path| path.exists());
    Selection {
        paths,
        all,
        ..Selection::default()
    }
}

/// A correction that is given again after it was accepted is open once more, as a lapse.
fn settle(candidate: &mut Candidate, decision: &Decision) {
    let is_later = |(seen, decided): (jiff::Timestamp, jiff::Timestamp)| {
        seen.as_second() > decided.as_second()
    };
    let has_recurred = candidate.kind == Kind::Correction
        && candidate.last_seen.zip(decision.time).is_some_and(is_later);
    let first_id = std::mem::replace(&mut candidate.id, decision.id.clone());
    candidate.aliases.push(first_id);
    if decision.status == Status::Rejected || !has_recurred {
        candidate.status = decision.status;
    }
}

fn said_by(candidate: &Candidate, rulebook: &Rulebook) -> Option<Rule> {
    if candidate.kind == Kind::Routine {
        return None;
    }
    let (relation, rule) = rulebook.answer(&Meaning::of(&candidate.title), &[])?;
    (relation == Relation::Same).then(|| rule.clone())
}

/// A project goes by its folder's name, so that a second checkout or a worktree is not another.
fn project_of(folder: &Path, workspace: &Workspace) -> String {
    let is_worktrees = |above: &&Path| {
        above.ends_with(".worktrees") || above.ends_with(workspace.project.agent.folder)
    };
    let folder = folder
        .ancestors()
        .find(is_worktrees)
        .and_then(Path::parent)
        .unwrap_or(folder);
    let root = project::root_of(folder, &workspace.env);
    let env = &workspace.env;
    let main = || project::trees_of(&root, env).into_iter().next();
    let root = (project::container_of(&root, env).or_else(main)).unwrap_or(root);
    text::one_line(&root.name())
}
