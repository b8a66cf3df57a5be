use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::features::cards;

/// Bring a paused card back, or end a probation that has been served
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  habits resume PRJ-03")]
pub struct Args {
    /// The card, by its id or name
    id: String,
    /// End only a pause for this session
    #[arg(long)]
    session: bool,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.propose(self.apply, || {
            cards::resume(&context.workspace, &self.id, self.session)
        })
    }
}
