use std::path::PathBuf;

use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::agent::AgentKind;
use crate::features::adopt::{self, Adopted, Drafted, Packet, Picks, Showing, Survey};
use crate::sessions::select::{self, Selection};
use crate::view::{self, Written, prompt};
use crate::world::Slashed;

/// Turn the checkable rules in CLAUDE.md into proven gates
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  habits adopt
  habits adopt --model
  habits adopt CLAUDE.md --take 1,3 --apply
  habits adopt --rule 'Never run `npm`; use `pnpm`.'")]
#[command(group = clap::ArgGroup::new("drafter"))]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Args {
    /// The instruction files to read [default: all that load here]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Have Claude draft the gates, with `claude -p`; --model=NAME picks the model
    #[arg(long, value_name = "NAME", group = "drafter", num_args = 0..=1, require_equals = true, default_missing_value = "", conflicts_with_all = ["take", "skip"])]
    model: Option<String>,
    /// Only print what a model needs to draft the gates
    #[arg(long, group = "drafter", conflicts_with_all = ["take", "skip", "apply", "left"])]
    packet: bool,
    /// Prove the drafts in a model's answer to the packet; - is standard input
    #[arg(long, value_name = "FILE", group = "drafter")]
    drafts: Option<PathBuf>,
    /// Draft gates for this one rule, and change nothing
    #[arg(long, value_name = "TEXT", group = "drafter", allow_hyphen_values = true, conflicts_with_all = ["files", "take", "skip", "keep_prose", "apply", "left"])]
    rule: Option<String>,
    /// Take only the rules with these numbers
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    take: Option<Vec<usize>>,
    /// Do not take the rules with these numbers
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    skip: Vec<usize>,
    /// Also list the rules that get no gate, and the drafts that were refused
    #[arg(long)]
    left: bool,
    /// Has no effect: the prose always stays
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
            .as_ref()
            .map(|typed| select::since(typed, workspace.env.now));
        let history = Selection {
            all: self.all,
            agent: self.agent,
            since: since.transpose()?,
            ..Selection::default()
        };
        if let Some(rule) = &self.rule {
            let drafted = prompt::reading_sessions(|| Drafted::of(workspace, rule, &history))?;
            return context.show(&drafted);
        }
        let mut survey = Survey::of(workspace, &self.files)?;
        if self.packet {
            return context.show(&Packet::of(&survey));
        }
        context.output.check::<Written<Adopted>>()?;
        let drafts_file = self.draft(context, &mut survey)?;
        prompt::reading_sessions(|| survey.add_history(&history))?;
        let mut picks = Picks {
            take: self.take,
            skip: self.skip,
        };
        let is_chosen = self.apply.apply || picks.take.is_some() || !picks.skip.is_empty();
        let asks = !is_chosen && survey.candidates.len() > 1 && context.output.is_interactive();
        if asks {
            picks.take = Some(pick(context, &survey)?);
        }
        context.propose(self.apply, || {
            let mut plan = adopt::plan(&survey, &picks)?;
            plan.report.drafts_file = drafts_file.map(|file| file.slashed().into_owned());
            plan.report.showing = Showing {
                was_listed: asks,
                left: self.left,
                given: self.model.is_some() || self.drafts.is_some(),
            };
            Ok(plan)
        })
    }

    /// Returns the file in which Claude's drafts are kept.
    fn draft(&self, context: &Context, survey: &mut Survey<'_>) -> Result<Option<PathBuf>> {
        if let Some(model) = &self.model {
            let spinner = prompt::spinner("Starting claude -p");
            let model = Some(model.as_str()).filter(|name| !name.is_empty());
            return adopt::ask_model(survey, model, |stage| spinner.set_message(stage));
        }
        match &self.drafts {
            Some(file) => {
                (survey.take_answer(&context.read_input(file)?)).map_err(|it| it.in_file(file))?;
            }
            None => survey.draft_offline(),
        }
        Ok(None)
    }
}

fn pick(context: &Context, survey: &Survey<'_>) -> Result<Vec<usize>> {
    let mut page = context.output.page();
    view::adopt::candidates(&mut page, &survey.candidates);
    context.output.show_page(&page)?;
    prompt::pick("Adopt which rules?", survey.candidates.len())
}
