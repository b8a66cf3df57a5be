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
    #[arg(long, ignore_case = true)]
    scope: Option<WideScope>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    apply: Apply,
}

/// The scopes that need no globs and no session.
#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum WideScope {
    System,
    Project,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let scope = self.scope.map(Scope::from);
        context.propose(self.apply, || {
            setup::plan(&context.workspace, &self.pack, scope, &self.selection)
        })
    }
}

impl From<WideScope> for Scope {
    fn from(scope: WideScope) -> Self {
        match scope {
            WideScope::System => Self::System,
            WideScope::Project => Self::Project,
        }
    }
}
