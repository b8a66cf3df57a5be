use anyhow::Result;

use super::{Context, Exit};
use crate::card::{Scope, Word};
use crate::features::transfer;
use crate::view::Format;

/// Print cards as Markdown to share, without their record of lapses
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  habits export --output cards.md\n  habits export PRJ-01 PRJ-04"
)]
pub struct Args {
    /// The cards to export [default: all but paused and session cards]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Only the cards of this scope: system, project, path or session
    #[arg(long, value_parser = |word: &str| Scope::parse(word).ok_or_else(|| format!("use {}", Scope::choices())))]
    scope: Option<Scope>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let export = transfer::export(&context.workspace, &self.ids, self.scope)?;
        match context.output.format {
            Format::Text => context.output.write(&export.markdown).map(|()| Exit::Fine),
            _ => context.show(&export),
        }
    }
}
