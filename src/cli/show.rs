use anyhow::Result;

use super::{Context, Exit};
use crate::features::board;

/// Show one card, with its cases and what its gates caught
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  habits show PRJ-03")]
pub struct Args {
    /// The card, by its id or name
    id: String,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.show(&board::show(&context.workspace, &self.id)?)
    }
}
