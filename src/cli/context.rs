//! What every command is given, and the one way in which commands write.

use std::path::Path;

use anyhow::Result;

use crate::change::{Applied, Change, Plan, read_named, read_stdin};
use crate::rules::sharing::unshared_among;
use crate::store::Workspace;
use crate::view::{Output, Report, Written, prompt};

pub struct Context {
    pub workspace: Workspace,
    pub output: Output,
}

/// How a command that met no error ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Fine,
    /// A check found something, or the user said no. Exit status 1.
    Failed,
}

impl Exit {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Fine }
    }
}

#[derive(Debug, Clone, Copy, clap::Args)]
pub struct Apply {
    /// Write the change without asking
    #[arg(long)]
    pub apply: bool,
}

impl Context {
    pub fn show(&self, report: &impl Report) -> Result<Exit> {
        self.output.show(report).map(|()| Exit::Fine)
    }

    /// The text of a file that was named, or for `-` of standard input.
    pub fn read_input(&self, typed: &Path) -> Result<String> {
        if typed == Path::new("-") {
            return read_stdin();
        }
        read_named(&self.workspace.resolve(typed))
    }

    /// Shows the planned change. With `--apply` it is planned and written under one lock; at a
    /// terminal the user is asked; elsewhere it stays a preview.
    pub fn propose<R: Report>(
        &self,
        apply: Apply,
        plan: impl FnOnce() -> Result<Plan<R>>,
    ) -> Result<Exit> {
        self.propose_then(apply, plan).map(|(exit, _)| exit)
    }

    /// As [`Context::propose`], and also says whether the change was written.
    pub fn propose_then<R: Report>(
        &self,
        apply: Apply,
        plan: impl FnOnce() -> Result<Plan<R>>,
    ) -> Result<(Exit, bool)> {
        self.output.check::<Written<R>>()?;
        let writer = apply.apply.then(|| self.workspace.writer());
        let Plan { change, report } = plan()?;
        self.settle(apply, &change, report, || {
            writer
                .unwrap_or_else(|| self.workspace.writer())
                .apply(&change)
        })
    }

    /// Writes at once and shows no diff: for notes and task records.
    pub fn record<R: Report>(&self, plan: impl FnOnce() -> Result<Plan<R>>) -> Result<Exit> {
        self.output.check::<Written<R>>()?;
        let writer = self.workspace.writer();
        let Plan { change, report } = plan()?;
        let mut written = Written::preview(&change, report, &self.workspace.project);
        written.mark(writer.apply(&change)?);
        drop(writer);
        written.quiet = true;
        self.show(&written)
    }

    /// Shows a change, and calls `write` if it is wanted.
    pub fn settle<R: Report>(
        &self,
        apply: Apply,
        change: &Change,
        report: R,
        write: impl FnOnce() -> Result<Applied>,
    ) -> Result<(Exit, bool)> {
        let mut written = Written::preview(change, report, &self.workspace.project);
        written.ignored_by_git = unshared_among(&self.workspace, change.written_files());
        if apply.apply {
            written.mark(write()?);
            return Ok((self.show(&written)?, true));
        }
        if change.is_empty() || !self.output.is_interactive() {
            return Ok((self.show(&written)?, false));
        }
        let mut page = self.output.page();
        written.body(&mut page);
        page.gap();
        self.output.show_page(&page)?;
        if !prompt::confirm("Write this?")? {
            let mut page = self.output.page();
            page.line("Nothing was written.");
            self.output.show_page(&page)?;
            return Ok((Exit::Failed, false));
        }
        written.mark(write()?);
        let mut page = self.output.page();
        written.ending(&mut page);
        self.output.show_page(&page).map(|()| (Exit::Fine, true))
    }
}
