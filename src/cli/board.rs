use anyhow::Result;

use super::{Context, Exit};
use crate::features::board;

/// Show every card, and the budgets (the default)
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  habits board --json")]
pub struct Args {}

impl Args {
    #[expect(clippy::unused_self, reason = "every command is run the same way")]
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.show(&board::board(&context.workspace))
    }
}
