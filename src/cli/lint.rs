use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::failure::Failure;
use crate::features::lint::{self, Baseline, Findings};
use crate::project::Env;
use crate::view::Output;

/// Check cards, gates, rules files and hooks for what is certainly wrong
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  habits lint\n  habits lint --fix --apply\n  habits lint --strict --format github"
)]
pub struct Args {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Fix what has one right answer
    #[arg(long)]
    fix: bool,
    /// Say what a rule finds, and why
    #[arg(long, value_name = "NAME", conflicts_with_all = ["fix", "baseline"])]
    explain: Option<String>,
    /// Report only what this file does not hold; it is written if there is none
    #[arg(long, value_name = "FILE", conflicts_with = "fix")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    apply: Apply,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let workspace = &context.workspace;
        if let Some(name) = &self.explain {
            return context.show(lint::rule_named(name)?);
        }
        if self.fix {
            let mut fails = false;
            let exit = context.propose(self.apply, || {
                lint::plan_fixes(workspace, lint::run(workspace))
                    .inspect(|plan| fails = plan.report.left.fails(self.strict))
            })?;
            return Ok(Exit::failed_if(fails || exit == Exit::Failed));
        }
        let mut findings = lint::run(workspace);
        if let Some(file) = &self.baseline {
            baseline(context, &workspace.resolve(file), &findings)?.excuse(&mut findings);
        }
        context.show(&findings)?;
        Ok(Exit::failed_if(findings.fails(self.strict)))
    }
}

fn baseline(context: &Context, file: &Path, findings: &Findings) -> Result<Baseline> {
    if let Some(baseline) = Baseline::read(file)? {
        return Ok(baseline);
    }
    // A job that wrote its own baseline would pass for ever.
    if Env::var("CI").is_some() {
        let failure = Failure::invalid("there is no such baseline").in_file(file);
        return Err(failure
            .detail("Run the same command outside CI to write it, and commit it.")
            .into());
    }
    let baseline = Baseline::of(findings);
    context.workspace.writer().apply(&baseline.save(file)?)?;
    let mut page = context.output.page();
    page.paragraph(format!(
        "Wrote today's findings to {}. From now on only new ones fail.",
        context.workspace.show(file)
    ));
    Output::aside(&page);
    Ok(baseline)
}
