use std::path::PathBuf;

use anyhow::Result;

use super::{Context, Exit};
use crate::features::audit::judge::{self, JudgeRequest, Judged, Packet, Saved};
use crate::view::prompt;

/// Have a fresh, read-only context score the cards that no gate decides
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  habits judge
  habits judge --review --base origin/main
  habits judge --packet
  habits judge --verdicts answer.json")]
pub struct Args {
    #[command(flatten)]
    request: JudgeRequest,
    /// Only write the packet, for a subagent to answer
    #[arg(long)]
    packet: bool,
    /// Check the answer to a packet; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["packet", "transcript", "base"])]
    verdicts: Option<PathBuf>,
    /// The model that `claude -p` uses
    #[arg(long, value_name = "NAME", conflicts_with_all = ["packet", "verdicts"])]
    model: Option<String>,
    /// Exit with status 1 on a FAIL or a finding
    #[arg(long, conflicts_with = "packet")]
    strict: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (workspace, request) = (&context.workspace, self.request);
        if self.packet {
            context.output.check::<Saved>()?;
            return context.show(&Packet::of(workspace, &request)?.save(workspace)?);
        }
        context.output.check::<Judged>()?;
        let judged = if let Some(file) = &self.verdicts {
            judge::hear(workspace, &context.read_input(file)?, file)?
        } else {
            let packet = Packet::of(workspace, &request)?;
            let _spinner = prompt::spinner("Waiting for claude -p");
            judge::ask(workspace, &packet, self.model.as_deref())?
        };
        context.show(&judged)?;
        Ok(Exit::failed_if(self.strict && judged.fails()))
    }
}
