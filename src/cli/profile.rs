use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::features::memory::profile::{self, ProfileRequest};

/// Show the project's languages, stack, package manager and checks
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  habits profile\n  habits profile --sync README.md --apply\n  habits profile --language German"
)]
pub struct Args {
    #[command(flatten)]
    request: ProfileRequest,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let request = self.request;
        if request.sync.is_none() && request.language.is_none() {
            return context.show(&profile::overview(&context.workspace));
        }
        context.propose(self.apply, || profile::update(&context.workspace, &request))
    }
}
