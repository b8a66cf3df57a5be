use anyhow::Result;

use super::{Context, Exit};
use crate::features::memory::brief::{self, BriefRequest};
use crate::view::{self, Format, Output};

/// Assemble one prompt from the profile, task, cards, notes and files
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  habits brief billing docs/api.md --tokens 2000")]
pub struct Args {
    /// A file, or a note's name, tag or words
    #[arg(value_name = "TOPIC|FILE")]
    subjects: Vec<String>,
    /// The most tokens that it may take, by estimate
    #[arg(long, default_value_t = brief::USUAL_TOKENS)]
    tokens: usize,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let request = BriefRequest {
            subjects: &self.subjects,
            tokens: self.tokens,
            reaches_outside: true,
        };
        let brief = brief::assemble(&context.workspace, &request)?;
        context.show(&brief)?;
        if context.output.format == Format::Text {
            let mut page = context.output.page();
            view::brief::account(&brief, &mut page);
            Output::aside(&page);
        }
        Ok(Exit::Fine)
    }
}
