use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::agent::AgentKind;
use crate::features::install::{self, Parts, Target};

/// Install the /habits skill and register the hook
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  habits install --apply\n  habits install --project --mcp\n  habits install --agent codex --apply"
)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Args {
    /// The agent to install for [default: claude]
    #[arg(long)]
    agent: Option<AgentKind>,
    /// Install for the team, in this project's files
    #[arg(long)]
    project: bool,
    /// Register the hook (the default)
    #[arg(long, overrides_with = "no_gate")]
    with_gate: bool,
    /// Leave the hook out: only the skill and its agents
    #[arg(long)]
    no_gate: bool,
    /// Also register `habits mcp` as an MCP server
    #[arg(long)]
    mcp: bool,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let parts = Parts {
            hook: self.with_gate || !self.no_gate,
            server: self.mcp,
            agent: self.agent,
        };
        context.propose(self.apply, || {
            install::install(&context.workspace, Target::of(self.project), parts)
        })
    }
}
