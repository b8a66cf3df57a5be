use std::path::PathBuf;

use anyhow::Result;

use super::setup::WideScope;
use super::{Apply, Context, Exit};
use crate::features::memory::profile::{self, ProfileRequest};

/// Show the project's languages, stack, package manager and checks
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  habits profile\n  habits profile --sync README.md --apply\n  habits profile --language German"
)]
pub struct Args {
    /// Refresh these facts in a marked block [default: in CLAUDE.md, AGENTS.md or README.md]
    #[arg(long, value_name = "FILE", num_args = 0..)]
    sync: Option<Vec<PathBuf>>,
    /// Set the language that the agent answers in, as a card
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Where that card goes [default: project]
    #[arg(long, ignore_case = true, requires = "language")]
    scope: Option<WideScope>,
    /// Retire this card to make room for it
    #[arg(long, value_name = "ID", requires = "language")]
    replace: Option<String>,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        if self.sync.is_none() && self.language.is_none() {
            return context.show(&profile::overview(&context.workspace));
        }
        let request = ProfileRequest {
            sync: self.sync,
            language: self.language,
            scope: self.scope.map(Into::into).unwrap_or_default(),
            replace: self.replace,
        };
        context.propose(self.apply, || profile::update(&context.workspace, &request))
    }
}
