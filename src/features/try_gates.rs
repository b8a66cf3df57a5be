//! `habits try`: what the gates would make of a call or a stop. Nothing is run or written.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use crate::agent::claude::tools;
use crate::evidence::{
    self, Call, Event, Original, Outcome, ParsedCall, Replacement, Session, Status, Tool,
};
use crate::failure::Failure;
use crate::gate::{EvalContext, Firing, Gate, Moment, Verdict};
use crate::rules::cards::Cards;
use crate::rules::gates::{BrokenGate, GateCard, GateResults, Gates, LiveGate};
use crate::sessions::live::Sources;
use crate::shell::EffectKind;
use crate::store::Workspace;
use crate::store::task::Task;
use crate::world::{PathKind, World};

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

/// What is imagined to have come before, in this order.
#[derive(Debug, Default)]
pub struct Past {
    /// Begin with the project's current or latest session, and not a new one.
    pub from_session: bool,
    pub prompt: Option<String>,
    pub edited: Vec<PathBuf>,
    pub ran: Vec<String>,
    pub failed: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Trial {
    #[serde(serialize_with = "or_allow")]
    pub verdict: Option<Verdict>,
    pub blocked: bool,
    /// How many gates were asked.
    pub gates: usize,
    pub fired: Vec<Catch>,
    pub kept: Vec<Named>,
    pub unknown: Vec<Named>,
    pub broken: Vec<Broken>,
}

#[derive(Debug, Serialize)]
pub struct Named {
    pub gate: String,
    pub card: Option<GateCard>,
}

#[derive(Debug, Serialize)]
pub struct Catch {
    pub verdict: Verdict,
    #[serde(flatten)]
    pub named: Named,
    pub matches: Vec<Firing>,
}

#[derive(Debug, Serialize)]
pub struct Broken {
    #[serde(flatten)]
    pub named: Named,
    pub error: String,
}

#[expect(
    clippy::ref_option,
    clippy::trivially_copy_pass_by_ref,
    reason = "serde's signature"
)]
fn or_allow<S: serde::Serializer>(verdict: &Option<Verdict>, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(verdict.map_or("allow", Verdict::name))
}

/// Tries the given gate lines, or the live gates if there are none.
pub fn run(
    workspace: &Workspace,
    world: &dyn World,
    lines: &[String],
    attempt: &Attempt,
    past: &Past,
) -> Result<Trial> {
    let gates = if lines.is_empty() {
        let gates = Gates::of(&Cards::load(workspace), &workspace.config);
        let task = Task::load(workspace).ok().flatten();
        gates.with_task(task.as_ref(), workspace).validated()
    } else {
        let parsed = lines.iter().map(|line| Gate::parse_and_validate(line));
        Gates::alone(
            parsed
                .collect::<Result<Vec<_>, _>>()
                .map_err(|error| error.failure())?,
        )
    };
    let session = session(workspace, world, past)?;
    let context = EvalContext::new(&workspace.project, world).with_session(&session);
    let results = if let Attempt::Stop(message) = attempt {
        gates.judge(Moment::Stop(message), &context)
    } else {
        let call = call_for(attempt, workspace, world)?;
        let wrote = |path: &Path| session.wrote_script(path, &workspace.project);
        let mut parsed = ParsedCall::with_scripts(&call, &workspace.project, world, &wrote);
        if matches!(attempt, Attempt::Edit(_, NewText::Unknown)) {
            parsed
                .effects
                .iter_mut()
                .for_each(|it| it.effect.kind = EffectKind::Write(None));
        }
        gates.judge(Moment::Call(&parsed), &context)
    };
    Ok(Trial::of(workspace, &gates, results))
}

fn call_for(attempt: &Attempt, workspace: &Workspace, world: &dyn World) -> Result<Call> {
    let cwd = &workspace.env.cwd;
    let tool = match attempt {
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
                    let old = crate::change::read_text(&path)?.unwrap_or_default();
                    let gap = if old.is_empty() || old.ends_with('\n') {
                        ""
                    } else {
                        "\n"
                    };
                    format!("{old}{gap}{text}\n")
                }
            };
            Tool::Write { path, content }
        }
        Attempt::Use(tool, input) => return Ok(tools::described(tool, input.as_deref(), cwd)?),
    };
    Ok(Call::supposed(tool, cwd))
}

fn file(workspace: &Workspace, world: &dyn World, typed: &Path) -> Result<PathBuf, Failure> {
    let from_home = typed
        .strip_prefix("~")
        .ok()
        .zip(workspace.env.home.as_ref());
    let path = workspace
        .resolve(from_home.map_or_else(|| typed.to_owned(), |(rest, home)| home.join(rest)));
    if world.entry(&path) == Some(PathKind::Folder) {
        return Err(Failure::invalid(format!(
            "{} is a folder: name a file in it",
            workspace.show(&path)
        )));
    }
    if path.to_str().is_none() {
        return Err(Failure::invalid(format!(
            "{} is not valid UTF-8",
            path.display()
        )));
    }
    Ok(path)
}

fn session(workspace: &Workspace, world: &dyn World, past: &Past) -> Result<Session> {
    let mut session = if past.from_session {
        Sources::current(workspace, world)
            .session()
            .ok_or_else(|| {
                Failure::invalid("this project has no session to start from: leave out --session")
            })?
    } else {
        Session::default()
    };
    let mut calls = Vec::new();
    for path in &past.edited {
        let path = file(workspace, world, path)?;
        let replacements = vec![Replacement {
            old: "old()".to_owned(),
            new: "new()".to_owned(),
            all: false,
        }];
        calls.push((Tool::Edit { path, replacements }, Status::Ok));
    }
    let failure = Status::Failed { code: Some(1) };
    for (lines, status) in [(&past.ran, Status::Ok), (&past.failed, failure)] {
        calls.extend(lines.iter().map(|line| (Tool::shell(line), status.clone())));
    }
    let finished = calls
        .into_iter()
        .enumerate()
        .map(|(number, (tool, status))| {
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
    for event in past
        .prompt
        .clone()
        .map(Event::Prompt)
        .into_iter()
        .chain(finished)
    {
        for fact in evidence::facts(&event, &workspace.project, world) {
            session.apply(&fact);
        }
    }
    Ok(session)
}

impl Trial {
    fn of(workspace: &Workspace, gates: &Gates, results: GateResults<'_>) -> Self {
        let named = |gate: String, card: Option<&GateCard>| {
            let shown = |card: &GateCard| GateCard {
                file: workspace.show(&card.file).into(),
                ..card.clone()
            };
            Named {
                gate,
                card: card.map(shown),
            }
        };
        let all_named = |list: &[&LiveGate]| {
            list.iter()
                .map(|it| named(it.gate.to_string(), it.card.as_ref()))
                .collect()
        };
        let broken = |broken: &BrokenGate| Broken {
            named: named(broken.error.line.clone(), broken.card.as_ref()),
            error: broken.error.to_string(),
        };
        let verdict = results.verdict();
        let fired = results.fired.into_iter().map(|fired| Catch {
            verdict: fired.verdict,
            named: named(fired.gate.to_string(), fired.card),
            matches: fired.firings,
        });
        Self {
            verdict,
            blocked: verdict.is_some_and(Verdict::blocks),
            gates: gates.iter().count(),
            fired: fired.collect(),
            kept: all_named(&results.kept),
            unknown: all_named(&results.unknown),
            broken: gates.broken.iter().map(broken).collect(),
        }
    }
}
