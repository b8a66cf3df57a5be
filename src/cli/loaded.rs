use std::path::PathBuf;

use anyhow::Result;

use super::{Context, Exit};
use crate::features::lint::context;

/// Show which instruction files load, why, and what they cost
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  habits context\n  habits context src/api/users.ts")]
pub struct Args {
    /// Show what is added when the agent touches this file
    path: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let touched = self.path.map(|path| context.workspace.resolve(path));
        context.show(&context::inventory(&context.workspace, touched.as_deref()))
    }
}
