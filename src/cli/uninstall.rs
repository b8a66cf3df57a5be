use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::agent::AgentKind;
use crate::features::install::{self, Target};

/// Take out what install put in; cards and cases stay
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  habits uninstall --apply")]
pub struct Args {
    /// Take it out for this agent alone [default: for every agent]
    #[arg(long)]
    agent: Option<AgentKind>,
    /// Take it out of this project's files
    #[arg(long)]
    project: bool,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (workspace, target) = (&context.workspace, Target::of(self.project));
        let mut had_files = false;
        let (exit, applied) = context.propose_then(self.apply, || {
            install::uninstall(workspace, target, self.agent)
                .inspect(|it| had_files = !it.change.is_empty())
        })?;
        if applied && had_files {
            install::sweep(workspace, target)?;
        }
        Ok(exit)
    }
}
