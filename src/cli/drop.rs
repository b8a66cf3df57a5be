use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::features::cards;

/// Retire a card to the archive
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  habits drop PRJ-03 --why 'the linter checks this now'")]
pub struct Args {
    /// The card, by its id or name
    id: String,
    /// The reason, which the archive keeps
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    why: String,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.propose(self.apply, || {
            cards::drop_card(&context.workspace, &self.id, &self.why)
        })
    }
}
