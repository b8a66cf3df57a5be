use std::path::PathBuf;

use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::card::CaseSource;
use crate::features::lapse::{self, Lapse};
use crate::view::prompt;

/// Record that a card was not kept, and get its next repair
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  habits lapse PRJ-03 --what 'Edited db/migrations/0007_users.sql' --apply"
)]
pub struct Args {
    /// The card
    id: String,
    /// What the agent did
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    what: String,
    /// What it should have done [default: the card's action]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    should: Option<String>,
    /// A file that it happened in; repeat for several
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
    /// The session that it happened in [default: the project's latest]
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// How it came to light
    #[arg(long, value_enum, default_value_t = Source::Reported)]
    source: Source,
    #[command(flatten)]
    apply: Apply,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Source {
    Reported,
    Observed,
    Judge,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let source = match self.source {
            Source::Reported => CaseSource::Reported,
            Source::Observed => CaseSource::Observed,
            Source::Judge => CaseSource::Judge,
        };
        let lapse = Lapse {
            id: self.id,
            what: self.what,
            should: self.should,
            files: self.files,
            transcript: self.transcript,
            source,
        };
        context.propose(self.apply, || {
            prompt::reading_sessions(|| lapse::lapse(&context.workspace, &lapse))
        })
    }
}
