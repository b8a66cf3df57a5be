use anyhow::Result;

use super::{Context, Exit};
use crate::features::lint::{self, Findings};
use crate::view::prompt;

/// Find rules that repeat, conflict, are vague, or no longer earn their place
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  habits review\n  habits review --explain dead-weight")]
pub struct Args {
    /// Exit with status 1 on any finding
    #[arg(long)]
    strict: bool,
    /// Say what a rule finds, and why
    #[arg(long, value_name = "NAME")]
    explain: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        if let Some(name) = &self.explain {
            return context.show(lint::rule_named(name)?);
        }
        context.output.check::<Findings>()?;
        let findings = prompt::reading_sessions(|| lint::review::run(&context.workspace));
        context.show(&findings)?;
        Ok(Exit::failed_if(findings.fails(self.strict)))
    }
}
