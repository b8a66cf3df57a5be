use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::features::{blocks, cards};

/// Pause a card and its gates
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  habits pause PRJ-03\n  habits pause PRJ-03 --session --apply")]
pub struct Args {
    /// The card, by its id or name; or completion-gate, with --session
    id: String,
    /// For this session only, with no rules file changed
    #[arg(long)]
    session: bool,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        if blocks::names_completion_gate(&self.id) {
            return context.propose(self.apply, || {
                blocks::pause_completion_gate(&context.workspace, self.session)
            });
        }
        context.propose(self.apply, || {
            cards::pause(&context.workspace, &self.id, self.session)
        })
    }
}
