//! Here for `--help` and completions. A real run is answered before the arguments are parsed.

use anyhow::Result;

use super::{Context, Exit};
use crate::agent::AgentKind;
use crate::failure::Failure;

/// Answer one hook event, read from standard input
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "\
The agent runs this, once `habits install` has registered it. Under Claude Code
it blocks with exit status 2 and the reason on standard error. Any other answer
is JSON.

Example:
  habits hook < event.json")]
pub struct Args {
    /// The agent that sends the event [default: told from the event]
    #[arg(long)]
    agent: Option<AgentKind>,
}

impl Args {
    #[expect(clippy::unused_self, reason = "every command is called alike")]
    pub fn run(self, _context: &Context) -> Result<Exit> {
        let message = "`hook` takes no option but --agent: the event names its own folder";
        Err(Failure::refused(message).next("habits hook").into())
    }
}
