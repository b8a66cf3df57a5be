use std::path::PathBuf;

use anyhow::Result;

use super::{Context, Exit};
use crate::agent::AgentKind;
use crate::features::audit::Choice;
use crate::features::audit::diff::{self, DiffAudit, DiffSource};
use crate::features::audit::sessions::{self, Audit, AuditRequest};
use crate::sessions::select::{self, Selection};
use crate::view::prompt;

/// See which rules were kept in past sessions, or in a git diff
#[derive(Debug, clap::Args)]
#[command(
    group = clap::ArgGroup::new("git").conflicts_with_all(["paths", "all", "agent", "since", "limit"]),
    after_help = "Examples:
  habits audit
  habits audit --all --since 30d
  habits audit --gate 'deny commit until passed test'
  habits audit --format html --output report.html
  habits audit --diff origin/main --format github"
)]
pub struct Args {
    /// Transcripts, or folders of them [default: this project's sessions]
    #[arg(value_name = "TRANSCRIPT|DIR")]
    paths: Vec<PathBuf>,
    /// Read the sessions of every project
    #[arg(long, conflicts_with = "paths")]
    all: bool,
    /// Read only this agent's sessions
    #[arg(long)]
    agent: Option<AgentKind>,
    /// Count only since a date, or since 12h, 30d or 8w ago
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    #[command(flatten)]
    choice: Choice,
    /// List this many of each rule's latest findings
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Exit with status 1 on any finding
    #[arg(long)]
    strict: bool,
    /// Judge the commits that BASE does not have, in place of sessions
    #[arg(long, value_name = "BASE", group = "git")]
    diff: Option<String>,
    /// Judge the staged changes, in place of sessions
    #[arg(long, group = "git")]
    staged: bool,
    /// With --staged: the file that holds the commit's message
    #[arg(long, value_name = "FILE", requires = "git", conflicts_with = "diff")]
    message_file: Option<PathBuf>,
    /// With --diff or --staged: the branch, where git and CI do not name it
    #[arg(long, value_name = "NAME", requires = "git")]
    branch: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (workspace, choice) = (&context.workspace, self.choice);
        let message = self.message_file.map(|file| workspace.resolve(file));
        let staged = self.staged.then(|| DiffSource::staged(message));
        if let Some(source) = self.diff.map(DiffSource::Since).or(staged) {
            context.output.check::<DiffAudit>()?;
            let audit = diff::run(workspace, &source, self.branch, &choice)?;
            context.show(&audit)?;
            return Ok(Exit::failed_if(audit.fails(self.strict)));
        }

        context.output.check::<Audit>()?;
        let since = (self.since).map(|typed| select::since(&typed, workspace.env.now));
        let request = AuditRequest {
            selection: Selection {
                paths: self.paths,
                all: self.all,
                agent: self.agent,
                since: since.transpose()?,
            },
            choice,
            limit: self.limit,
        };
        let transcripts = request.selection.transcripts(workspace)?;
        let progress = prompt::progress("Reading sessions", transcripts.len() as u64);
        let audit = sessions::run(workspace, request, &transcripts, &|| progress.inc(1))?;
        drop(progress);
        context.show(&audit)?;
        Ok(Exit::failed_if(self.strict && audit.total().fired() > 0))
    }
}
