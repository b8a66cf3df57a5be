use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::card::Scope;
use crate::features::cards::{self, PlacementRequest};

/// Move a card to another scope, or out of the context
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  habits move PRJ-03 --to system
  habits move PRJ-03 --paths 'db/migrations/**'
  habits move PRJ-03 --gate-only")]
#[command(
    override_usage = "habits move [OPTIONS] <ID> <--to <SCOPE>|--paths <GLOB>|--gate-only|--in-context>"
)]
#[command(group = clap::ArgGroup::new("where").required(true).multiple(true).args(["to", "scope", "paths", "gate_only", "in_context"]))]
pub struct Args {
    /// The card, by its id or name
    id: String,
    #[arg(
        value_name = "SCOPE",
        ignore_case = true,
        conflicts_with = "scope",
        hide = true
    )]
    to: Option<Scope>,
    #[command(flatten)]
    place: PlacementRequest,
    /// Bring a gate-only card back into the context
    #[arg(long, conflicts_with = "gate_only")]
    in_context: bool,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let mut placement = self.place;
        placement.scope = placement.scope.or(self.to);
        context.propose(self.apply, || {
            cards::relocate(&context.workspace, &self.id, &placement)
        })
    }
}
