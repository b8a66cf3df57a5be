use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::features::cards::{self, Addition, Wording};
use crate::features::task::{self, Answers, Closing, Reflection, TaskEntry, TaskRequest};
use crate::view::prompt;

/// Keep today's task to a plan that the hook enforces
#[derive(Debug, clap::Args)]
#[command(
    after_help = "With no command, it shows the open task, its phase and its checklist.

Example:
  habits task start 'Overdue invoices endpoint' --type feature \\
      --will 'src/invoices/**' --wont 'db/**' --verify test,typecheck"
)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Open a task
    #[command(after_help = "Example:
  habits task start 'Totals are a cent short' --type bugfix --verify test")]
    Start(TaskRequest),
    /// Move on to the next phase, if this one has its evidence
    #[command(after_help = "Examples:
  habits task next --evidence trial='The query takes 4 ms on a million rows'
  habits task next --skip 'Nothing is in doubt'")]
    Next(Answers),
    Log(Log),
    /// List the open task and those that are filed
    #[command(after_help = "Example:\n  habits task list --json")]
    List,
    /// Print a condition for Claude Code's /goal
    #[command(after_help = "Example:\n  claude \"/goal $(habits task goal)\"")]
    Goal,
    Done(Done),
}

/// Write down a decision, a finding or a blocker
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  habits task log --decision 'Round once, on the total'")]
#[group(required = true, multiple = true)]
struct Log {
    /// A choice, and why. It is told to every new session
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    decision: Vec<String>,
    /// Something learnt, for findings.md
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    finding: Vec<String>,
    /// An error or a dead end. It is told to every new session
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    blocker: Vec<String>,
}

/// Close the task with a reflection, and file it in the workbook
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  habits task done --worked 'Writing the test first' \\
      --rule 'When I handle money, use whole cents' --next 'Check refunds too'")]
struct Done {
    #[command(flatten)]
    reflection: Reflection,
    /// Close it although phases are left or its checks have not passed
    #[arg(long, value_name = "REASON")]
    unverified: Option<String>,
    /// Give it up
    #[arg(long, value_name = "REASON", conflicts_with = "unverified")]
    abandon: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let workspace = &context.workspace;
        match self.command {
            None => context.show(&task::status(workspace)?),
            Some(Command::Start(start)) => context.record(|| task::start(workspace, &start)),
            Some(Command::Next(answers)) => context.record(|| task::next(workspace, &answers)),
            Some(Command::Log(log)) => context.record(|| task::log(workspace, &log.entries())),
            Some(Command::List) => context.show(&task::list(workspace)?),
            Some(Command::Goal) => context.show(&task::goal(workspace)?),
            Some(Command::Done(done)) => done.run(context),
        }
    }
}

impl Log {
    fn entries(self) -> Vec<TaskEntry> {
        let decisions = self.decision.into_iter().map(TaskEntry::Decision);
        let findings = self.finding.into_iter().map(TaskEntry::Finding);
        let blockers = self.blocker.into_iter().map(TaskEntry::Blocker);
        decisions.chain(findings).chain(blockers).collect()
    }
}

impl Done {
    fn run(self, context: &Context) -> Result<Exit> {
        let (workspace, is_interactive) = (&context.workspace, context.output.is_interactive());
        let closing = (self.abandon.map(Closing::Abandoned))
            .or(self.unverified.map(Closing::Unverified))
            .unwrap_or_default();
        let mut reflection = self.reflection;
        if is_interactive && reflection == Reflection::default() {
            closing.check(workspace)?;
            reflection = ask_for_reflection()?;
        }
        let exit = context.record(|| task::done(workspace, &closing, &reflection))?;
        if let Some(rule) = reflection.rule.filter(|_| is_interactive) {
            offer_card(context, &rule)?;
        }
        Ok(exit)
    }
}

fn ask_for_reflection() -> Result<Reflection> {
    let ask = |question| prompt::ask(question).map(|it| Some(it).filter(|it| !it.is_empty()));
    let mut reflection = Reflection {
        worked: ask("What worked?")?,
        failed: ask("What failed?")?,
        differently: ask("What would you do differently?")?,
        rule: ask("A rule to add? (\"When ..., do ...\")")?,
        moves: Vec::new(),
    };
    for question in ["The best next move?", "The second?", "The third?"] {
        let Some(answer) = ask(question)? else { break };
        reflection.moves.push(answer);
    }
    Ok(reflection)
}

/// The task is closed whatever the user says to the card.
fn offer_card(context: &Context, rule: &str) -> Result<()> {
    if !prompt::confirm("Make the rule a card now?")? {
        return Ok(());
    }
    let mut card = Addition::draft(rule, &Wording::default())?;
    super::add::ask_for_missing(&mut card)?;
    let addition = Addition {
        card,
        ..Addition::default()
    };
    let add = || cards::add(&context.workspace, addition);
    context.propose(Apply { apply: false }, add).map(drop)
}
