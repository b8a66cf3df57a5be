use anyhow::Result;

use super::{Context, Exit};
use crate::features::board;

/// List the recorded incidents, or read those of one card
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  habits cases\n  habits cases PRJ-03")]
pub struct Args {
    /// A card or a case, to read in full
    id: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.show(&board::cases(&context.workspace, self.id.as_deref())?)
    }
}
