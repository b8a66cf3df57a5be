use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::card::Scope;
use crate::features::intake::Selection;
use crate::features::setup;

/// Propose starter cards that your instructions do not cover yet
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  habits setup\n  habits setup --pack core,safety --apply")]
pub struct Args {
    /// core, safety, craft, truth, communication, all or none
    #[arg(long, value_name = "NAME", value_delimiter = ',', num_args = 1.., default_value = "core")]
    pack: Vec<String>,
    /// Where a pack's cards go [default: system]
    #[arg(long, ignore_case = true, value_parser = Scope::wide())]
    scope: Option<Scope>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.propose(self.apply, || {
            setup::plan(&context.workspace, &self.pack, self.scope, &self.selection)
        })
    }
}
