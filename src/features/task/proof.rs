//! The items of a checklist that a session can answer.

use crate::evidence::{CheckKind, CheckState, Session, Wanted};
use crate::gate::{Check, Operand};
use crate::project::disk::Disk;
use crate::sessions::live::Sources;
use crate::store::Workspace;
use crate::store::task::Task;
use crate::text::{FileName, stable_hash};
use crate::world::ProjectContext;

const IDLE: &str = "no session has done anything since the task began";

/// What the session says of an item, in a clause.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Proof {
    Seen(String),
    Lacking(String),
    /// Only words can answer it.
    Unknown,
}

/// The session that runs this command, or else the project's latest.
pub struct Evidence<'a> {
    project: &'a ProjectContext,
    id: Option<String>,
    session: Option<Session>,
}

impl<'a> Evidence<'a> {
    pub fn gather(workspace: &'a Workspace) -> Self {
        let disk = Disk::new();
        let sources = Sources::current(workspace, &disk);
        let by_journal = sources.journal.as_ref().map(|it| it.session().to_owned());
        let by_transcript = || Some(sources.transcript.as_ref()?.stem().into_owned());
        let id = by_journal.or_else(by_transcript);
        let project = &workspace.project;
        let in_this_tree = |all: Session| all.in_tree(&project.root, false, project).into_owned();
        let session = sources.session().map(in_this_tree);
        Self {
            project,
            // A session that has only just begun is known to have done nothing.
            session: session.or_else(|| id.as_ref().map(|_| Session::default())),
            id: id.map(|id| format!("{:08x}", stable_hash(id) >> 32)),
        }
    }

    /// The session, and how far it has come.
    pub fn baseline(&self) -> Option<(&str, u32)> {
        Some((self.id.as_deref()?, self.session.as_ref()?.steps()))
    }

    /// Whether all that the session did was done before the task began.
    fn predates(&self, task: &Task) -> bool {
        let both = self.baseline().zip(task.baseline.session.as_ref());
        both.is_some_and(|((id, steps), (first, then))| id == first && (1..=*then).contains(&steps))
    }

    pub fn of(&self, key: &str, task: &Task) -> Proof {
        let Some(session) = &self.session else {
            return Proof::Unknown;
        };
        let since = match &task.baseline.session {
            Some((id, steps)) if self.id.as_ref() == Some(id) => *steps,
            _ => 0,
        };
        match key {
            "passing-tests" | "suite" if self.predates(task) => Proof::Lacking(IDLE.to_owned()),
            "failing-test" => self.failing_test(session, since),
            "passing-tests" => self.check(session, Wanted::Kind(CheckKind::Test), "test"),
            "suite" => self.suite(session),
            "verify" => self.verify(task),
            "reviewer" if session.was_reviewed_since(since) => {
                Proof::Seen("a reviewer ran".to_owned())
            }
            "reviewer" => Proof::Lacking("no reviewer has run for this task".to_owned()),
            _ => Proof::Unknown,
        }
    }

    /// Whether all the plan's checks have passed.
    pub fn verify(&self, task: &Task) -> Proof {
        let (mut seen, mut lacking, mut is_unsure) = (Vec::new(), Vec::new(), false);
        for operand in &task.verify {
            let proof = match (Check::read(&operand.text), &self.session) {
                (Err(why), _) => Proof::Lacking(format!("`{}` is no check: {why}", operand.text)),
                (Ok(_), Some(_)) if self.predates(task) => return Proof::Lacking(IDLE.to_owned()),
                (Ok(check), Some(session)) => self.check(session, check.wanted(), &operand.text),
                (Ok(_), None) => Proof::Unknown,
            };
            match proof {
                Proof::Seen(clause) => seen.push(clause),
                Proof::Lacking(clause) => lacking.push(clause),
                Proof::Unknown => is_unsure = true,
            }
        }
        match (lacking.is_empty(), is_unsure) {
            (false, _) => Proof::Lacking(lacking.join("; ")),
            (true, true) => Proof::Unknown,
            (true, false) => Proof::Seen(seen.join("; ")),
        }
    }

    fn check(&self, session: &Session, wanted: Wanted, name: &str) -> Proof {
        let (noun, command) = match wanted {
            Wanted::Kind(kind) => {
                let run = session.runs().rfind(|run| run.check.kind == kind);
                let command = run.map(|run| run.check.command.as_str());
                (kind.noun().to_owned(), command.filter(|it| !it.is_empty()))
            }
            Wanted::Command(_) => (format!("run of `{name}`"), None),
        };
        match session.proven(wanted, self.project, &crate::project::disk::Disk::new()) {
            CheckState::Passed => Proof::Seen(format!("`{}` passed", command.unwrap_or(name))),
            CheckState::Failed { command } => Proof::Lacking(format!("`{command}` did not pass")),
            CheckState::Stale { command, edit } => Proof::Lacking(format!(
                "{} changed after `{command}` ran",
                self.project.show(edit)
            )),
            CheckState::Outdated { command, by } => {
                Proof::Lacking(format!("`{by}` changed the code after `{command}` ran"))
            }
            CheckState::LeftOut { edit } => Proof::Lacking(format!(
                "no {noun} has taken in {}",
                self.project.show(edit)
            )),
            CheckState::NotRun => Proof::Lacking(format!("this session has no {noun}")),
            CheckState::Unknown => Proof::Lacking(format!(
                "the result of the last {noun} cannot be told; run it with no pipe"
            )),
        }
    }

    fn suite(&self, session: &Session) -> Proof {
        let tests = self.check(session, Wanted::Kind(CheckKind::Test), "test");
        match (tests, session.passed_suite()) {
            (Proof::Seen(_), Some(run)) => Proof::Seen(format!("`{}` passed", run.check.command)),
            (Proof::Seen(clause), None) => {
                Proof::Lacking(format!("{clause}, but ran only some of the tests"))
            }
            (other, _) => other,
        }
    }

    fn failing_test(&self, session: &Session, since: u32) -> Proof {
        match session.failure_of_new_test(since, self.project) {
            (Some(file), Some(run)) => Proof::Seen(format!(
                "`{}` failed after {} was edited",
                run.check.command,
                self.project.show(file)
            )),
            (Some(file), None) => Proof::Lacking(format!(
                "no test run has failed since {} was edited",
                self.project.show(file)
            )),
            (None, _) => Proof::Lacking("this session has written no test for the task".to_owned()),
        }
    }
}
