use anyhow::Result;

use super::add::ExampleFlags;
use super::{Apply, Context, Exit};
use crate::features::enforce;
use crate::view::prompt;

/// Put a gate on a card, and see what it would have caught
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  habits enforce PRJ-04
  habits enforce PRJ-04 --gate 'deny run npm, yarn' --apply")]
pub struct Args {
    /// The card
    id: String,
    /// A gate line; repeat for several [default: drafted from the card]
    #[arg(long = "gate", value_name = "LINE")]
    gates: Vec<String>,
    #[command(flatten)]
    examples: ExampleFlags,
    /// The reason, for the decision record
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    why: Option<String>,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let prepared = prompt::reading_sessions(|| {
            enforce::prepare(
                &context.workspace,
                &self.id,
                &self.gates,
                self.examples.into(),
            )
        })?;
        context.propose(self.apply, || {
            enforce::plan(&context.workspace, prepared, self.why.as_deref())
        })
    }
}
