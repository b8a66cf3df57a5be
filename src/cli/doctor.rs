use anyhow::Result;

use super::{Context, Exit};
use crate::features::install::doctor::{self, Checkup};

/// Prove that the hook is registered and blocks
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  habits doctor")]
pub struct Args {
    /// Check the installation only, and not the gates on the cards
    #[arg(long)]
    wiring: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.output.check::<Checkup>()?;
        let mut checks = doctor::wiring(&context.workspace);
        if !self.wiring {
            checks.extend(doctor::gates(&context.workspace));
        }
        let checkup = Checkup::of(checks);
        context.show(&checkup)?;
        Ok(Exit::failed_if(!checkup.healthy))
    }
}
