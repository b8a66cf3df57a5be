use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::agent::AgentKind;
use crate::features::adopt::{Drafts, Picks};
use crate::features::learn::accept::{self, AcceptRequest};
use crate::features::learn::drafts::{self, Learned};
use crate::features::learn::packet::Packet;
use crate::features::learn::ready;
use crate::features::learn::survey::{self, Listing, Survey};
use crate::sessions::select::Selection;
use crate::view::prompt;

/// Find the corrections, fixes and routines in past sessions
#[derive(Debug, Default, clap::Args)]
#[command(
    after_help = "Example:\n  habits learn\n  habits learn accept c-3fa2b1 --apply\n  habits learn --packet\n  habits learn --drafts answer.json --take 1,3 --apply"
)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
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
    /// Only print what a model needs to merge the corrections and word their cards
    #[arg(long, conflicts_with_all = ["weak", "drafts"])]
    packet: bool,
    /// Check the cards in a model's answer to the packet; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "weak")]
    drafts: Option<PathBuf>,
    /// With --drafts: take only the cards with these numbers
    #[arg(long, value_name = "N,...", value_delimiter = ',', requires = "drafts")]
    take: Option<Vec<usize>>,
    /// With --drafts: do not take the cards with these numbers
    #[arg(long, value_name = "N,...", value_delimiter = ',', requires = "drafts")]
    skip: Vec<usize>,
    /// With --drafts: write the cards without asking
    #[arg(long, requires = "drafts")]
    apply: bool,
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
    #[command(flatten)]
    request: AcceptRequest,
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
        if let Some(file) = &self.drafts {
            let picks = Picks {
                take: self.take,
                skip: self.skip,
            };
            let selection = survey::as_last_time(workspace, &selection);
            return take_drafts(
                context,
                file,
                &selection,
                &picks,
                Apply { apply: self.apply },
            );
        }
        let find = |id: &str| survey::find(workspace, &selection, id, &|it| read(context, it));
        match self.command {
            None if self.packet => {
                let survey = read(context, &selection)?;
                survey.leave_ready(workspace, &selection);
                context.show(&Packet::of(workspace, &survey))
            }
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
                let acceptance =
                    accept::prepare(workspace, &mut candidate, typed.request, &selection)?;
                let (exit, is_written) =
                    context.propose_then(typed.apply, || acceptance.plan(workspace, &candidate))?;
                if is_written {
                    ready::forget(&workspace.env, workspace.root(), &candidate.id);
                }
                Ok(exit)
            }
        }
    }
}

fn take_drafts(
    context: &Context,
    file: &Path,
    selection: &Selection,
    picks: &Picks,
    apply: Apply,
) -> Result<Exit> {
    let workspace = &context.workspace;
    let answer = Drafts::read_as(&context.read_input(file)?, drafts::FORM);
    let answer = answer.map_err(|failure| failure.in_file(file).next("habits learn --packet"))?;
    let learned = Learned::of(workspace, &read(context, selection)?, &answer, selection)?;
    let answered = learned.answered(picks);
    let (exit, is_written) = context.propose_then(apply, || learned.plan(workspace, picks))?;
    for id in answered.iter().filter(|_| is_written) {
        ready::forget(&workspace.env, workspace.root(), id);
    }
    Ok(exit)
}

fn read(context: &Context, selection: &Selection) -> Result<Survey> {
    let transcripts = selection.transcripts(&context.workspace)?;
    let bar = prompt::progress("Reading sessions", transcripts.len() as u64);
    Survey::of(&context.workspace, &transcripts, &|| bar.inc(1))
}
