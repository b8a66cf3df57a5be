use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::features::blocks;

/// Let the latest blocked call through, once
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  habits allow\n  habits allow --apply\n  habits allow --wrong --apply"
)]
pub struct Args {
    /// Also keep the call on its card as an `allows` example, and say how to narrow the gate
    #[arg(long)]
    wrong: bool,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.propose(self.apply, || blocks::allow(&context.workspace, self.wrong))
    }
}
