use std::path::PathBuf;

use anyhow::Result;

use super::{Context, Exit};
use crate::change::read_stdin;
use crate::features::try_gates::{self, Attempt, NewText, Past, Scenario};
use crate::project::disk::Disk;

const EXAMPLES: &str = "Examples:
  habits try 'git push -f'
  habits try --edit src/app.ts --append 'console.log(user)'
  habits try --edited src/app.ts --stop 'All tests pass.'
  habits try --gate 'deny run npm, yarn' 'cd web && npm ci'";

/// See what the gates would say to a command, an edit or a final message
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("attempt").required(true))]
pub struct Args {
    /// A shell line, which is not run
    #[arg(group = "attempt")]
    command: Vec<String>,
    /// An edit of this file, or its creation
    #[arg(long, value_name = "PATH", group = "attempt")]
    edit: Option<PathBuf>,
    /// The edited file's whole new text; - reads it from stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = ["append", "command", "read", "tool", "stop"])]
    content: Option<String>,
    /// A line that the edit adds to the file
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = ["command", "read", "tool", "stop"])]
    append: Option<String>,
    /// A read of this file
    #[arg(long, value_name = "PATH", group = "attempt")]
    read: Option<PathBuf>,
    #[arg(
        long,
        value_name = "NAME",
        group = "attempt",
        help = "A call of this tool, such as WebFetch or 'Skill(deploy)'"
    )]
    tool: Option<String>,
    /// The tool's input
    #[arg(long, value_name = "JSON", conflicts_with_all = ["command", "edit", "read", "stop"])]
    input: Option<String>,
    /// The end of a turn, with this final message
    #[arg(
        long,
        value_name = "TEXT",
        group = "attempt",
        allow_hyphen_values = true
    )]
    stop: Option<String>,
    /// Try this gate in place of those on the cards; may repeat
    #[arg(long, value_name = "LINE")]
    gate: Vec<String>,
    #[command(flatten)]
    past: Past,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (attempt, past) = (self.attempt()?, self.past);
        let trial = try_gates::run(
            &context.workspace,
            &Disk::new(),
            &self.gate,
            &Scenario { attempt, past },
        )?;
        context.show(&trial)?;
        Ok(Exit::failed_if(trial.blocked))
    }

    fn attempt(&self) -> Result<Attempt> {
        Ok(if let Some(path) = &self.edit {
            Attempt::Edit(path.clone(), self.new_text()?)
        } else if let Some(path) = &self.read {
            Attempt::Read(path.clone())
        } else if let Some(tool) = &self.tool {
            Attempt::Use(tool.clone(), self.input.clone())
        } else if let Some(message) = &self.stop {
            Attempt::Stop(message.clone())
        } else {
            Attempt::run(&self.command)
        })
    }

    fn new_text(&self) -> Result<NewText> {
        Ok(match (self.content.as_deref(), &self.append) {
            (Some("-"), _) => NewText::Whole(read_stdin()?),
            (Some(text), _) => NewText::Whole(text.to_owned()),
            (None, Some(line)) => NewText::Appended(line.clone()),
            (None, None) => NewText::Unknown,
        })
    }
}
