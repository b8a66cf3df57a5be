use std::path::PathBuf;

use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::card::Scope;
use crate::features::intake::Selection;
use crate::features::transfer::{self, Update};
use crate::text;
use crate::view::prompt;

/// Take in exported cards, hookify or Cursor rules, or instincts
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  habits import team-cards.md --apply\n  habits import .cursor/rules --fit"
)]
pub struct Args {
    /// Files or folders, or - for standard input [default: the project's hookify and Cursor rules]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where all the cards go, whatever scope they had
    #[arg(long, ignore_case = true, value_parser = Scope::wide())]
    scope: Option<Scope>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let inputs = transfer::read_inputs(&context.workspace, &self.files)?;
        let overrule = |update: &Update| {
            let question = format!(
                "{} was edited here, and the file's version differs in its {}. Take the file's?",
                update.id,
                text::list(&update.parts, "and")
            );
            let can_ask = !self.apply.apply && context.output.is_interactive();
            anyhow::Ok(can_ask && prompt::confirm(&question)?)
        };
        context.propose(self.apply, || {
            transfer::import(
                &context.workspace,
                &inputs,
                self.scope,
                &self.selection,
                &overrule,
            )
        })
    }
}
