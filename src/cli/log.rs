use anyhow::Result;

use super::{Context, Exit};
use crate::features::blocks;

/// List recent blocks, questions and reminders, the newest first
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  habits log\n  habits log --limit 100 --json")]
pub struct Args {
    /// List at most this many
    #[arg(long, short = 'n', value_name = "N", default_value_t = 20)]
    limit: usize,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.show(&blocks::log(&context.workspace, self.limit))
    }
}
