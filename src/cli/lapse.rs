use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::features::lapse::{self, Lapse};
use crate::view::prompt;

/// Record that a card was not kept, and get its next repair
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  habits lapse PRJ-03 --what 'Edited db/migrations/0007_users.sql' --apply"
)]
pub struct Args {
    #[command(flatten)]
    lapse: Lapse,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.propose(self.apply, || {
            prompt::reading_sessions(|| lapse::lapse(&context.workspace, &self.lapse))
        })
    }
}
