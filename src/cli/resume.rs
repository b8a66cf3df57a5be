use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::features::{blocks, cards};

/// Bring a paused card back, or end a probation that has been served
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  habits resume PRJ-03")]
pub struct Args {
    /// The card, by its id or name; or completion-gate
    id: String,
    /// End only a pause for this session
    #[arg(long)]
    session: bool,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        if blocks::names_completion_gate(&self.id) {
            return context.propose(self.apply, || {
                blocks::resume_completion_gate(&context.workspace)
            });
        }
        context.propose(self.apply, || {
            cards::resume(&context.workspace, &self.id, self.session)
        })
    }
}
