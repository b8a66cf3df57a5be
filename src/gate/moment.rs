//! What the evaluator is given, and what it answers.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::evidence::{ParsedCall, Session};
use crate::world::{ProjectContext, World};

#[derive(Debug, Clone, Copy)]
pub enum Moment<'a> {
    /// A tool is about to run.
    Call(&'a ParsedCall<'a>),
    /// The agent is about to end its turn with this message.
    Stop(&'a str),
    /// One file of a git diff. A text of `None` means that the file is not there. A rename is two
    /// of these, both `moved`.
    Diff {
        path: &'a Path,
        before: Option<&'a str>,
        after: Option<&'a str>,
        moved: bool,
    },
    /// A commit in git's history, and the files that it holds.
    Commit {
        message: &'a str,
        files: &'a [PathBuf],
    },
    /// A branch that exists.
    Branch(&'a str),
    /// A file as it stands, judged as if all of it were written now. Only a gate with `adding` or
    /// `lacking` has anything to say of it.
    Existing { path: &'a Path, text: &'a str },
}

/// All that is known around a moment.
#[derive(Clone, Copy)]
pub struct EvalContext<'a> {
    pub project: &'a ProjectContext,
    pub world: &'a dyn World,
    pub caller: Caller<'a>,
    past: Past<'a>,
}

/// Who makes the call, or ends the turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller<'a> {
    Unknown,
    Main,
    /// With its kind, if that is known.
    Subagent(Option<&'a str>),
}

impl<'a> Caller<'a> {
    /// What `by` calls the main agent.
    pub const MAIN: &'static str = "main";

    /// Whether a name in `by` is the main agent or any subagent, and no one kind.
    pub(super) fn is_general(name: &str) -> bool {
        name == Self::MAIN || name == "*"
    }

    pub fn new(is_subagent: bool, kind: Option<&'a str>) -> Self {
        if is_subagent {
            Self::Subagent(kind)
        } else {
            Self::Main
        }
    }
}

#[derive(Clone, Copy)]
enum Past<'a> {
    Unknown,
    Known(&'a Session),
    Lazy(&'a dyn Fn() -> Option<&'a Session>),
}

impl<'a> EvalContext<'a> {
    /// A scene with no session, in which every question about one is unknown.
    pub fn new(project: &'a ProjectContext, world: &'a dyn World) -> Self {
        let past = Past::Unknown;
        Self {
            project,
            world,
            caller: Caller::Unknown,
            past,
        }
    }

    pub fn by(self, caller: Caller<'a>) -> Self {
        Self { caller, ..self }
    }

    pub fn with_session(self, session: &'a Session) -> Self {
        let past = Past::Known(session);
        Self { past, ..self }
    }

    /// `load` is called only once a gate has matched as far as it can without the session, and
    /// should keep its answer.
    pub fn with_lazy_session(self, load: &'a dyn Fn() -> Option<&'a Session>) -> Self {
        let past = Past::Lazy(load);
        Self { past, ..self }
    }

    /// Does some work in the same world and session, with the project seen another way.
    pub fn for_project<T>(
        &self,
        project: &ProjectContext,
        work: impl FnOnce(&EvalContext<'_>) -> T,
    ) -> T {
        let load = || self.session();
        let context = EvalContext::new(project, self.world).by(self.caller);
        work(&context.with_lazy_session(&load))
    }

    pub fn session(&self) -> Option<&'a Session> {
        match self.past {
            Past::Unknown => None,
            Past::Known(session) => Some(session),
            Past::Lazy(load) => load(),
        }
    }
}

/// What one gate makes of one moment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GateResult {
    /// The rule has no bearing here.
    NotApplicable,
    /// The rule applies, and was kept.
    Kept,
    /// The gate might fire, if more were known.
    Unknown,
    /// Once for each command, file or claim. Never empty.
    Fired(Vec<Firing>),
}

/// Its texts are masked, and cut to a length that suits a message.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Firing {
    /// The command, path, message or name that the gate fired on.
    pub subject: String,
    /// What matched, as sentences.
    pub reason: String,
    /// What would let it through, each as an order: "run the tests".
    pub missing: Vec<String>,
    /// It fired for want of something, which a fuller record of the session might hold.
    #[serde(skip)]
    pub rests_on_absence: bool,
    pub file: Option<PathBuf>,
    /// The lines of the file's new text on which `adding` found a new match.
    pub lines: Vec<usize>,
}
