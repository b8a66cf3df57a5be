use std::num::NonZeroUsize;

use anyhow::Result;

use super::{Context, Exit};
use crate::agent::AgentKind;
use crate::features::learn::recall::{self, Kind, RecallRequest, Recalled};
use crate::view::prompt;

/// Search past errors, fixes, corrections, cases, cards and notes
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  habits recall 'ModuleNotFoundError: yaml'
  habits recall --all --kind fix docker permission denied")]
pub struct Args {
    /// Words, a path, an identifier or an error message
    #[arg(required = true)]
    query: Vec<String>,
    /// Search every project
    #[arg(long)]
    all: bool,
    /// Search only this agent's sessions
    #[arg(long)]
    agent: Option<AgentKind>,
    /// Only hits of this kind. May be repeated
    #[arg(
        long = "kind",
        value_name = "KIND",
        value_delimiter = ',',
        ignore_case = true
    )]
    kinds: Vec<Kind>,
    /// The most hits to show [default: 8]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<NonZeroUsize>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.output.check::<Recalled>()?;
        let request = RecallRequest {
            query: self.query.join(" "),
            all: self.all,
            agent: self.agent,
            kinds: self.kinds,
            limit: self.limit.map_or(recall::USUAL_HITS, NonZeroUsize::get),
        };
        let bar = std::sync::OnceLock::new();
        let recalled = recall::search(&context.workspace, &request, &|total| {
            bar.get_or_init(|| prompt::progress("Indexing", total as u64))
                .inc(1);
        });
        bar.get().inspect(|bar| bar.finish_and_clear());
        context.show(&recalled?)
    }
}
