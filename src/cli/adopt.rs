use std::path::PathBuf;

use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::agent::AgentKind;
use crate::features::adopt::{self, Drafted, Picks, Survey};
use crate::sessions::select::{self, Selection};
use crate::view::{self, prompt};

/// Turn the checkable rules in CLAUDE.md into gated cards
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  habits adopt
  habits adopt CLAUDE.md --take 1,3 --apply
  habits adopt --rule 'Never run `npm`; use `pnpm`.'")]
pub struct Args {
    /// The instruction files to read [default: all that load here]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Draft gates for this one rule, and change nothing
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = ["files", "take", "skip", "keep_prose", "apply"])]
    rule: Option<String>,
    /// Take only the rules with these numbers
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    take: Option<Vec<usize>>,
    /// Leave the rules with these numbers as prose
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    skip: Vec<usize>,
    /// Remove no line, and make every card gate-only
    #[arg(long)]
    keep_prose: bool,
    /// Backtest on the sessions of every project
    #[arg(long)]
    all: bool,
    /// Backtest only on this agent's sessions
    #[arg(long)]
    agent: Option<AgentKind>,
    /// Backtest only since a date, or since 30d or 8w ago
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let workspace = &context.workspace;
        let since = self
            .since
            .map(|typed| select::since(&typed, workspace.env.now))
            .transpose()?;
        let history = Selection {
            all: self.all,
            agent: self.agent,
            since,
            ..Selection::default()
        };
        if let Some(rule) = &self.rule {
            let drafted = prompt::reading_sessions(|| Drafted::of(workspace, rule, &history))?;
            return context.show(&drafted);
        }
        let survey = prompt::reading_sessions(|| Survey::of(workspace, &self.files, &history))?;
        let mut picks = Picks {
            take: self.take,
            skip: self.skip,
            keep_prose: self.keep_prose,
        };
        let is_chosen = self.apply.apply || picks.take.is_some() || !picks.skip.is_empty();
        let asks = !is_chosen && survey.candidates.len() > 1 && context.output.is_interactive();
        if asks {
            picks.take = Some(pick(context, &survey)?);
        }
        context.propose(self.apply, || {
            let mut plan = adopt::plan(workspace, &survey, &picks)?;
            plan.report.was_listed = asks;
            Ok(plan)
        })
    }
}

fn pick(context: &Context, survey: &Survey) -> Result<Vec<usize>> {
    let mut page = context.output.page();
    view::adopt::candidates(&mut page, &survey.candidates);
    context.output.show_page(&page)?;
    prompt::pick("Adopt which rules?", survey.candidates.len())
}
