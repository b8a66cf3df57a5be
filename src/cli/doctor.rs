use anyhow::Result;

use super::{Context, Exit};
use crate::agent::AgentKind;
use crate::features::install::doctor::{self, Checkup};

/// Prove that the hook is registered and blocks
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  habits doctor")]
pub struct Args {
    /// Check this agent alone [default: each that has the hook]
    #[arg(long)]
    agent: Option<AgentKind>,
    /// Check the installation only, and not the gates on the cards
    #[arg(long)]
    wiring: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.output.check::<Checkup>()?;
        let mut checks = doctor::agents(&context.workspace, self.agent);
        if !self.wiring {
            checks.extend(doctor::gates(&context.workspace));
        }
        let checkup = Checkup::of(checks);
        context.show(&checkup)?;
        Ok(Exit::failed_if(!checkup.healthy))
    }
}
