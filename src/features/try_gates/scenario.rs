//! Something that the agent is imagined to do, and what came before it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::world::{Setting, Supposed};
use crate::agent::claude::tools;
use crate::evidence::{
    self, Call, Event, Original, Outcome, ParsedCall, Replacement, Session, Status, Tool,
};
use crate::failure::Failure;
use crate::gate::{Caller, EvalContext, Moment};
use crate::sessions::live::Sources;
use crate::shell::EffectKind;
use crate::store::Workspace;
use crate::text::shell_quote;
use crate::world::{PathKind, Slashed, World};

#[derive(Debug)]
pub struct Scenario {
    pub attempt: Attempt,
    pub past: Past,
}

/// What the agent is imagined to do.
#[derive(Debug)]
pub enum Attempt {
    Run(String),
    Edit(PathBuf, NewText),
    Read(PathBuf),
    /// A tool as a `use` gate spells it, and its input as JSON.
    Use(String, Option<String>),
    Stop(String),
}

#[derive(Debug)]
pub enum NewText {
    Unknown,
    Whole(String),
    Appended(String),
}

/// What is imagined to have come before.
#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "What came before, in this order")]
pub struct Past {
    /// The project's current or latest session
    #[arg(long = "session", id = "session")]
    pub from_session: bool,
    /// The branch that is checked out
    #[arg(long, value_name = "NAME")]
    pub branch: Option<String>,
    /// The kind of subagent that acts, and not the main agent
    #[arg(long, value_name = "AGENT")]
    pub by: Option<String>,
    /// The user's prompt
    #[arg(long, value_name = "TEXT")]
    pub prompt: Option<String>,
    /// An edit of this file, which a commit then holds; may repeat
    #[arg(long, value_name = "PATH")]
    pub edited: Vec<PathBuf>,
    /// A shell line that succeeded; may repeat
    #[arg(long, value_name = "COMMAND")]
    pub ran: Vec<String>,
    /// A shell line that failed; may repeat
    #[arg(long, value_name = "COMMAND")]
    pub failed: Vec<String>,
}

impl Attempt {
    /// A shell line given as one word, or a command given as its words.
    pub fn run(words: &[String]) -> Self {
        if let [line] = words {
            return Self::Run(line.clone());
        }
        let words: Vec<_> = words.iter().map(|word| shell_quote(word)).collect();
        Self::Run(words.join(" "))
    }
}

impl Scenario {
    /// Builds the moment and all that is known around it, for `judge` to put to some gates.
    pub fn play<T>(
        &self,
        workspace: &Workspace,
        world: &dyn World,
        setting: Setting,
        judge: impl FnOnce(Moment<'_>, &EvalContext<'_>) -> T,
    ) -> Result<T> {
        let edited = self.past.edited.iter();
        let world = &Supposed {
            world,
            setting,
            project: &workspace.project,
            branch: self.past.branch.as_deref(),
            edited: (edited.map(|path| file(workspace, world, path))).collect::<Result<_, _>>()?,
        };
        let session = self.session(workspace, world)?;
        let caller = match self.past.by.as_deref() {
            None | Some(Caller::MAIN) => Caller::Main,
            kind => Caller::Subagent(kind),
        };
        let context = EvalContext::new(&workspace.project, world).with_session(&session);
        let context = context.by(caller);
        if let Attempt::Stop(message) = &self.attempt {
            return Ok(judge(Moment::Stop(message), &context));
        }
        let call = self.call(workspace, world)?;
        let wrote = |path: &Path| session.wrote_script(path, &workspace.project);
        let mut parsed = ParsedCall::with_scripts(&call, &workspace.project, world, &wrote);
        if matches!(self.attempt, Attempt::Edit(_, NewText::Unknown)) {
            for found in &mut parsed.effects {
                found.effect.kind = EffectKind::Write(None);
            }
        }
        Ok(judge(Moment::Call(&parsed), &context))
    }

    fn call(&self, workspace: &Workspace, world: &dyn World) -> Result<Call> {
        let cwd = &workspace.env.cwd;
        let tool = match &self.attempt {
            Attempt::Run(line) | Attempt::Stop(line) => Tool::shell(line),
            Attempt::Read(path) => Tool::Read {
                path: file(workspace, world, path)?,
            },
            Attempt::Edit(path, text) => {
                let path = file(workspace, world, path)?;
                let content = match text {
                    NewText::Unknown => String::new(),
                    NewText::Whole(text) => text.clone(),
                    NewText::Appended(text) => {
                        let old = world.contents(&path).map(String::from).unwrap_or_default();
                        let is_ended = old.is_empty() || old.ends_with('\n');
                        format!("{old}{}{text}\n", if is_ended { "" } else { "\n" })
                    }
                };
                Tool::Write { path, content }
            }
            Attempt::Use(tool, input) => return Ok(tools::described(tool, input.as_deref(), cwd)?),
        };
        Ok(Call::supposed(tool, cwd))
    }

    fn session(&self, workspace: &Workspace, world: &Supposed<'_>) -> Result<Session> {
        let past = &self.past;
        let mut session = if past.from_session {
            let message = "this project has no session to start from: leave out --session";
            let current = Sources::current(workspace, world).session();
            current.ok_or_else(|| Failure::invalid(message))?
        } else {
            Session::default()
        };
        let edit = |path: &PathBuf| {
            let replacements = vec![Replacement {
                old: "old()".to_owned(),
                new: "new()".to_owned(),
                all: false,
            }];
            let path = path.clone();
            (Tool::Edit { path, replacements }, Status::Ok)
        };
        let mut calls: Vec<_> = world.edited.iter().map(edit).collect();
        let failure = Status::Failed { code: Some(1) };
        for (lines, status) in [(&past.ran, Status::Ok), (&past.failed, failure)] {
            calls.extend(lines.iter().map(|line| (Tool::shell(line), status.clone())));
        }
        let finished = calls
            .into_iter()
            .zip(0_usize..)
            .map(|((tool, status), number)| {
                let outcome = Outcome {
                    status,
                    output: String::new(),
                    cut: false,
                    original: Original::Unknown,
                };
                let call = Call {
                    id: format!("trial-{number}"),
                    ..Call::supposed(tool, &workspace.env.cwd)
                };
                Event::Finished(call.into(), outcome)
            });
        let prompt = past.prompt.clone().map(Event::Prompt);
        for event in prompt.into_iter().chain(finished) {
            for fact in evidence::facts(&event, &workspace.project, world) {
                session.apply(&fact);
            }
        }
        Ok(session)
    }
}

fn file(workspace: &Workspace, world: &dyn World, typed: &Path) -> Result<PathBuf, Failure> {
    let from_home = typed
        .strip_prefix("~")
        .ok()
        .zip(workspace.env.home.as_ref());
    let path = workspace
        .resolve(from_home.map_or_else(|| typed.to_owned(), |(rest, home)| home.join(rest)));
    if world.entry(&path) == Some(PathKind::Folder) {
        let folder = workspace.show(&path);
        return Err(Failure::invalid(format!(
            "{folder} is a folder: name a file in it"
        )));
    }
    if path.to_str().is_none() {
        return Err(Failure::invalid(format!(
            "{} is not valid UTF-8",
            path.slashed()
        )));
    }
    Ok(path)
}
