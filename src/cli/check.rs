use std::path::PathBuf;

use anyhow::Result;

use super::{Context, Exit};
use crate::agent::AgentKind;
use crate::card::CaseVerdict;
use crate::features::audit::check;
use crate::sessions::select;

/// See which cards this session has kept, with the evidence
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  habits check\n  habits check --strict session.jsonl")]
pub struct Args {
    /// A transcript, or a session's id [default: the current or latest session]
    #[arg(value_name = "SESSION")]
    transcript: Option<PathBuf>,
    /// Take this agent's latest session
    #[arg(long, conflicts_with = "transcript")]
    agent: Option<AgentKind>,
    /// Exit with status 1 on a FAIL
    #[arg(long)]
    strict: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let latest = self
            .agent
            .map(|agent| select::latest(&context.workspace, agent));
        let transcript = self.transcript.or(latest.transpose()?);
        let ledger = check::run(&context.workspace, transcript.as_deref())?;
        context.show(&ledger)?;
        Ok(Exit::failed_if(
            self.strict && ledger.count(CaseVerdict::Fail) > 0,
        ))
    }
}
