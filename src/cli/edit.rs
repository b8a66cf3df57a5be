use anyhow::Result;

use super::add::WordingFlags;
use super::{Apply, Context, Exit, editor};
use crate::features::cards::{self, Edit};

/// Change a card with flags, or with none in your editor
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  habits edit PRJ-03 --when 'I am about to change a file under db/migrations.'
  habits edit PRJ-04 --remove-gate 1 --gate 'ask run npm'
  habits edit PRJ-04")]
pub struct Args {
    /// The card, by its id or name
    id: String,
    #[command(flatten)]
    wording: WordingFlags,
    /// Take a gate away, by its line or its number from 1. May be repeated
    #[arg(long, value_name = "GATE")]
    remove_gate: Vec<String>,
    /// Take every gate away, before any --gate is added
    #[arg(long, alias = "no-gate", conflicts_with = "remove_gate")]
    no_gates: bool,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let edit = Edit {
            wording: self.wording.into(),
            removed_gates: self.remove_gate,
            no_gates: self.no_gates,
        };
        if edit.is_empty() {
            let before = cards::text_of(&context.workspace, &self.id)?;
            return editor::edit(context, "habits edit --help", &before, |after| {
                context.propose(self.apply, || {
                    cards::edit_as_text(&context.workspace, &self.id, &before, after)
                })
            });
        }
        context.propose(self.apply, || {
            cards::edit(&context.workspace, &self.id, &edit)
        })
    }
}
