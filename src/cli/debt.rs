use std::path::PathBuf;

use anyhow::Result;

use super::{Context, Exit};
use crate::change::Plan;
use crate::features::debt::{self, DebtRecord, Trend};
use crate::view::debt::DebtView;
use crate::view::prompt;

/// Find debt in the source tree, score it, and follow its trend
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  habits debt src\n  habits debt --record\n  habits debt --ratchet"
)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Args {
    /// Files or folders [default: the project]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Keep this scan in the workbook, unless the ratchet fails
    #[arg(long)]
    record: bool,
    /// Plot the recorded scores, and name what persists and what was fixed
    #[arg(long)]
    trend: bool,
    /// Exit 1 on an item that the last record does not hold
    #[arg(long)]
    ratchet: bool,
    /// Exit 1 on any item
    #[arg(long)]
    strict: bool,
    /// List every item
    #[arg(long)]
    long: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        context.output.check::<DebtView>()?;
        let workspace = &context.workspace;
        let records = if self.trend || self.ratchet {
            DebtRecord::all(workspace)?
        } else {
            Vec::new()
        };
        let bar = prompt::progress("Scanning", 1);
        let mut debt = debt::scan(workspace, &self.paths, &|total| {
            bar.set_length(total as u64);
            bar.inc(1);
        })?;
        bar.finish_and_clear();
        if self.ratchet {
            debt.ratchet(&records)?;
        }
        debt.trend = self
            .trend
            .then(|| Trend::of(&debt, &records, workspace.env.now));
        let has_new = debt.new.as_ref().is_some_and(|new| !new.is_empty());
        let fails = has_new || (self.strict && !debt.items.is_empty());
        let report = DebtView {
            debt,
            lists_all: self.long,
            recorded: self.record && !has_new,
        };
        if report.recorded {
            context.record(|| {
                Ok(Plan {
                    change: DebtRecord::save(workspace, &report.debt)?,
                    report,
                })
            })?;
        } else {
            context.show(&report)?;
        }
        Ok(Exit::failed_if(fails))
    }
}
