use std::path::PathBuf;

use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::card::{CaseSource, Scope};
use crate::change::Plan;
use crate::failure::Failure;
use crate::features::lapse::{self, Lapse, Lapsed};
use crate::features::learn::candidate::{Candidate, Lesson};
use crate::features::learn::ready::{self, Ready};
use crate::features::learn::survey::{Listing, Survey};
use crate::features::learn::{accept, decisions};
use crate::gate::Gate;
use crate::sessions::select::Selection;
use crate::view::prompt;

/// Find the corrections, fixes and routines in past sessions
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  habits learn\n  habits learn accept c-3fa2b1 --apply")]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Transcripts, or folders of them [default: this project's sessions]
    #[arg(value_name = "TRANSCRIPT|DIR")]
    paths: Vec<PathBuf>,
    /// Look at the sessions of every project
    #[arg(long, global = true)]
    all: bool,
    /// List the faint candidates too
    #[arg(long)]
    weak: bool,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Show a candidate with all its evidence
    Show { id: String },
    /// Make a card, a lapse, a note or a skill of a candidate
    Accept(Accept),
    /// Never list a candidate again
    Reject {
        id: String,
        /// Accepted and not needed: a rejection is written at once
        #[arg(long, hide = true)]
        apply: bool,
    },
    /// Suggest the routine that fits now
    Next,
}

#[derive(Debug, clap::Args)]
struct Accept {
    id: String,
    /// The rule in your own words
    #[arg(long, value_name = "TEXT")]
    rule: Option<String>,
    /// A gate in place of the drafted ones; repeat for several
    #[arg(long = "gate", value_name = "LINE")]
    gates: Vec<String>,
    /// Put no gate on the card
    #[arg(long, conflicts_with = "gates")]
    no_gates: bool,
    /// Where it goes [default: system if it was seen in two projects]
    #[arg(long, value_enum)]
    scope: Option<Reach>,
    /// Retire this card to make room
    #[arg(long, value_name = "ID")]
    replace: Option<String>,
    /// Keep it as a note, in place of a card or a skill
    #[arg(long, conflicts_with_all = ["rule", "gates", "replace", "name"])]
    note: bool,
    /// The name of a routine's skill
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    apply: Apply,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Reach {
    Project,
    System,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let workspace = &context.workspace;
        let selection = Selection {
            paths: self.paths,
            all: self.all,
            since: None,
        };
        match self.command {
            None => {
                context.output.check::<Listing>()?;
                let survey = survey(context, &selection)?;
                survey.leave_ready(workspace, &selection);
                context.show(&survey.listing(self.weak))
            }
            Some(Command::Next) => context.show(&survey(context, &selection)?.next(workspace)),
            Some(Command::Show { id }) => context.show(&find(context, selection, &id)?.0),
            Some(Command::Reject { id, .. }) => {
                let (candidate, _) = find(context, selection, &id)?;
                let exit = context.record(|| accept::reject(workspace, &candidate))?;
                ready::forget(&workspace.env, workspace.root(), &candidate.id);
                Ok(exit)
            }
            Some(Command::Accept(placement)) => {
                let (candidate, selection) = find(context, selection, &placement.id)?;
                let id = candidate.id.clone();
                let (exit, is_written) = placement.run(context, candidate, &selection)?;
                if is_written {
                    ready::forget(&workspace.env, workspace.root(), &id);
                }
                Ok(exit)
            }
        }
    }
}

impl Accept {
    fn run(
        self,
        context: &Context,
        mut candidate: Candidate,
        selection: &Selection,
    ) -> Result<(Exit, bool)> {
        let workspace = &context.workspace;
        accept::require_unaccepted(&candidate)?;
        match self.scope {
            Some(Reach::Project) => candidate.scope = Scope::Project,
            Some(Reach::System) => candidate.scope = Scope::System,
            None => {}
        }
        if self.note {
            return context.propose_then(self.apply, || accept::as_note(workspace, &candidate));
        }
        let is_for_card = self.rule.is_some() || !self.gates.is_empty() || self.replace.is_some();
        if let Lesson::Routine(routine) = &candidate.lesson {
            if is_for_card {
                return Err(Failure::invalid(
                    "a routine becomes a skill, which takes no --rule, --gate or --replace",
                )
                .into());
            }
            return context.propose_then(self.apply, || {
                accept::as_skill(workspace, &candidate, routine, self.name.as_deref())
            });
        }
        if let Some(card) = candidate
            .said_by
            .as_ref()
            .and_then(|rule| rule.id.as_deref())
            .filter(|_| !is_for_card)
        {
            return context.propose_then(self.apply, || as_lapse(context, &candidate, card));
        }
        match self.rule.as_deref().map(str::trim) {
            Some("") => {
                return Err(
                    Failure::invalid("--rule is empty: say what the agent should do").into(),
                );
            }
            Some(rule) => candidate.reword(rule),
            None => {}
        }
        let parse = |line: &String| Gate::parse_and_validate(line).map_err(|error| error.failure());
        let gates = self
            .gates
            .iter()
            .map(parse)
            .collect::<Result<Vec<_>, _>>()?;
        let gates = (self.no_gates || !gates.is_empty()).then_some(gates);
        let draft = accept::draft(workspace, &candidate, gates, selection)?;
        context.propose_then(self.apply, || {
            accept::as_card(workspace, &candidate, draft, self.replace.as_deref())
        })
    }
}

fn as_lapse(context: &Context, candidate: &Candidate, card: &str) -> Result<Plan<Lapsed>> {
    let latest = candidate.evidence.first();
    let lapse = Lapse {
        id: card.to_owned(),
        what: latest.map_or(&candidate.title, |it| &it.text).clone(),
        should: None,
        files: Vec::new(),
        transcript: latest.map(|it| it.file.clone()),
        source: CaseSource::Observed,
    };
    let mut plan = lapse::lapse(&context.workspace, &lapse)?;
    decisions::record(&context.workspace, &mut plan.change, candidate, Some(card))?;
    Ok(plan)
}

fn survey(context: &Context, selection: &Selection) -> Result<Survey> {
    let transcripts = selection.transcripts(&context.workspace)?;
    let bar = prompt::progress("Reading sessions", transcripts.len() as u64);
    Survey::of(&context.workspace, &transcripts, &|| bar.inc(1))
}

/// Looks where the latest list came from, and then in every project.
fn find(context: &Context, mut selection: Selection, id: &str) -> Result<(Candidate, Selection)> {
    let workspace = &context.workspace;
    if selection.paths.is_empty() && !selection.all {
        let latest = Ready::read(&workspace.env, workspace.root());
        selection.paths = latest
            .paths
            .into_iter()
            .filter(|path| path.exists())
            .collect();
        selection.all = latest.all;
    }
    let failure = match survey(context, &selection)?.find(id) {
        Ok(candidate) => return Ok((candidate, selection)),
        // That was every session already.
        Err(failure)
            if selection.all && selection.paths.is_empty() && selection.since.is_none() =>
        {
            return Err(failure.into());
        }
        Err(failure) => failure,
    };
    let everywhere = Selection {
        all: true,
        ..Selection::default()
    };
    let candidate = survey(context, &everywhere)?.find(id).or(Err(failure))?;
    Ok((candidate, everywhere))
}
