//! Where a check stands: whether it has passed since the edits that bear on it.

use std::path::Path;

use super::{EditedFile, Session, Tick};
use crate::evidence::check::{Check, CheckKind, CheckRun, RunResult};
use crate::evidence::fact::Ran;
use crate::shell::{self, CommandPattern};
use crate::world::{ProjectContext, Unknown};

/// What `until passed` names.
#[derive(Debug, Clone, Copy)]
pub enum Wanted<'a> {
    Kind(CheckKind),
    Command(&'a CommandPattern),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckState<'a> {
    /// It has passed since the edits, or there was none.
    Passed,
    /// Its last run, by this command, did not pass.
    Failed {
        command: &'a str,
    },
    /// It passed, and then this file changed.
    Stale {
        command: &'a str,
        edit: &'a Path,
    },
    NotRun,
    Unknown,
}

impl Session {
    /// The latest runs of checks, oldest first.
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = &CheckRun> {
        self.runs.iter().map(|(_, run)| run)
    }

    pub(in crate::evidence) fn timed_runs(&self) -> &[(Tick, CheckRun)] {
        &self.runs
    }

    pub(in crate::evidence) fn is_this_turn(&self, tick: Tick) -> bool {
        tick > self.turn_began
    }

    /// When the results of continuous integration were last looked at.
    pub(in crate::evidence) fn saw_ci(&self) -> Option<Tick> {
        self.saw_ci
    }

    /// The edits that bear on checks: not prose or scratch, nor only comments and white space.
    pub fn relevant_edits(&self) -> impl DoubleEndedIterator<Item = &EditedFile> {
        let edits = self.edits.iter();
        edits.filter(|file| !file.inert && file.differs_from(0))
    }

    /// Whether a matching command has run. `None` if it may have, and been forgotten.
    pub fn has_run(&self, pattern: &CommandPattern, project: &ProjectContext) -> Option<bool> {
        let found = self.latest_matching(pattern, project).is_some();
        (found || !self.forgot.commands).then_some(found)
    }

    /// Where a check stands after the edits that a gate has picked, all of which count. With
    /// `None`, after the relevant edits, less those in a package that the check does not cover.
    pub fn state_of<'a>(
        &'a self,
        wanted: Wanted,
        picked: Option<&[&'a EditedFile]>,
        project: &ProjectContext,
    ) -> CheckState<'a> {
        let relevant: Vec<&EditedFile> = self.relevant_edits().collect();
        let edits = picked.unwrap_or(&relevant);
        if edits.is_empty() {
            return CheckState::Passed;
        }
        self.state_after(wanted, edits, picked.is_some(), project)
    }

    pub(super) fn state_after<'a>(
        &'a self,
        wanted: Wanted,
        edits: &[&'a EditedFile],
        all_count: bool,
        project: &ProjectContext,
    ) -> CheckState<'a> {
        let (tick, command, result, covers): (_, _, _, Covers) = match wanted {
            Wanted::Kind(kind) => {
                let Some((tick, run)) = self.deciding_run(kind) else {
                    return CheckState::NotRun;
                };
                let runs = move || self.runs().filter(move |it| it.check.kind == kind);
                let covers = move |path: &Path| runs().any(|it| it.check.covers(path));
                (*tick, &run.check.command, run.result, Box::new(covers))
            }
            Wanted::Command(pattern) => match self.latest_matching(pattern, project) {
                Some((tick, ran)) => {
                    let folder = ran
                        .folder
                        .as_deref()
                        .filter(|it| project.relative(it).is_some());
                    let covers = move |path: &Path| folder.is_none_or(|it| path.starts_with(it));
                    (
                        *tick,
                        &ran.text,
                        self.result_of(*tick, ran),
                        Box::new(covers),
                    )
                }
                None if self.forgot.commands => return CheckState::Unknown,
                None => return CheckState::NotRun,
            },
        };
        let mut later = edits.iter().rev().filter(|file| file.differs_from(tick));
        match (result, later.find(|it| all_count || covers(&it.path))) {
            (RunResult::Passed | RunResult::Unknown, Some(file)) => CheckState::Stale {
                command,
                edit: &file.path,
            },
            (RunResult::Passed, None) => CheckState::Passed,
            (RunResult::Unknown, None) => CheckState::Unknown,
            (RunResult::Running, _) => CheckState::NotRun,
            _ => CheckState::Failed { command },
        }
    }

    /// The test run that is failing now: the latest, or a wider one that has not passed since.
    pub fn failing_tests(&self) -> Option<&CheckRun> {
        let (_, run) = self.deciding_run(CheckKind::Test)?;
        (run.result == RunResult::Failed).then_some(run)
    }

    /// How many times running this check has failed in the same way. It is 0 after an edit or a
    /// new prompt.
    pub fn same_failures(&self, check: &Check) -> usize {
        let is_same = |(_, run): &&(Tick, CheckRun)| {
            let old = &run.check;
            (old.kind, &old.command, &old.folder) == (check.kind, &check.command, &check.folder)
        };
        let mut runs = self.runs.iter().rev().filter(is_same).peekable();
        let Some((tick, last)) = runs.peek().copied() else {
            return 0;
        };
        if *tick < self.last_edit() || !self.is_this_turn(*tick) {
            return 0;
        }
        runs.take_while(|(_, run)| {
            run.result == RunResult::Failed && run.fingerprint == last.fingerprint
        })
        .count()
    }

    /// The latest run of a kind, unless a wider one has failed and not passed since.
    fn deciding_run(&self, kind: CheckKind) -> Option<&(Tick, CheckRun)> {
        let mut runs = self.runs.iter().rev().filter(|it| it.1.check.kind == kind);
        let latest = runs.next()?;
        let mut extent = latest.1.check.extent;
        for wider in runs.filter(|_| latest.1.result != RunResult::Failed) {
            match wider.1.result {
                _ if wider.1.check.extent <= extent => {}
                RunResult::Failed => return Some(wider),
                RunResult::Passed | RunResult::Unknown => extent = wider.1.check.extent,
                _ => {}
            }
        }
        Some(latest)
    }

    /// A check's result may have been learnt after its command was noted.
    fn result_of(&self, tick: Tick, ran: &Ran) -> RunResult {
        let runs = self.runs.iter().filter(|(at, _)| *at > tick);
        let results = runs.filter(|(_, run)| run.check.command == ran.text);
        let worst = results
            .map(|(_, run)| run.result)
            .max_by_key(|it| *it != RunResult::Passed);
        worst
            .filter(|_| ran.result != RunResult::Failed)
            .unwrap_or(ran.result)
    }

    fn latest_matching(
        &self,
        pattern: &CommandPattern,
        project: &ProjectContext,
    ) -> Option<&(Tick, Ran)> {
        let latest_first = self.commands.iter().rev();
        latest_first
            .filter(|(_, ran)| pattern.may_be_in(&ran.text))
            .find(|(_, ran)| {
                let folder = ran.folder.as_ref().unwrap_or(&project.root);
                let script = shell::read(&ran.text, folder, project, &Unknown);
                script
                    .commands
                    .iter()
                    .any(|it| pattern.matches(it, project))
            })
    }
}

type Covers<'a> = Box<dyn Fn(&Path) -> bool + 'a>;
