use std::path::PathBuf;

use anyhow::Result;

use super::setup::WideScope;
use super::{Apply, Context, Exit};
use crate::agent::AgentKind;
use crate::features::learn::accept::{self, AcceptRequest};
use crate::features::learn::ready;
use crate::features::learn::survey::{self, Listing, Survey};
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
    /// Look only at this agent's sessions
    #[arg(long, global = true)]
    agent: Option<AgentKind>,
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
    scope: Option<WideScope>,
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

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let workspace = &context.workspace;
        let selection = Selection {
            paths: self.paths,
            all: self.all,
            agent: self.agent,
            since: None,
        };
        let find = |id: &str| survey::find(workspace, &selection, id, &|it| read(context, it));
        match self.command {
            None => {
                context.output.check::<Listing>()?;
                let survey = read(context, &selection)?;
                survey.leave_ready(workspace, &selection);
                context.show(&survey.listing(self.weak))
            }
            Some(Command::Next) => context.show(&read(context, &selection)?.next(workspace)),
            Some(Command::Show { id }) => context.show(&find(&id)?.0),
            Some(Command::Reject { id, .. }) => {
                let (candidate, _) = find(&id)?;
                let exit = context.record(|| accept::reject(workspace, &candidate))?;
                ready::forget(&workspace.env, workspace.root(), &candidate.id);
                Ok(exit)
            }
            Some(Command::Accept(typed)) => {
                let (mut candidate, selection) = find(&typed.id)?;
                let apply = typed.apply;
                let acceptance =
                    accept::prepare(workspace, &mut candidate, typed.into(), &selection)?;
                let (exit, is_written) =
                    context.propose_then(apply, || acceptance.plan(workspace, &candidate))?;
                if is_written {
                    ready::forget(&workspace.env, workspace.root(), &candidate.id);
                }
                Ok(exit)
            }
        }
    }
}

impl From<Accept> for AcceptRequest {
    fn from(typed: Accept) -> Self {
        Self {
            rule: typed.rule,
            gates: (typed.no_gates || !typed.gates.is_empty()).then_some(typed.gates),
            scope: typed.scope.map(Into::into),
            replace: typed.replace,
            as_note: typed.note,
            name: typed.name,
        }
    }
}

fn read(context: &Context, selection: &Selection) -> Result<Survey> {
    let transcripts = selection.transcripts(&context.workspace)?;
    let bar = prompt::progress("Reading sessions", transcripts.len() as u64);
    Survey::of(&context.workspace, &transcripts, &|| bar.inc(1))
}
