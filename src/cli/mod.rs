//! The command line: a file a command, each with its `Args` and a `run`.
//!
//! `lib::run` calls this for every command but `hook`; a command calls a feature, and then `view`.

mod add;
mod adopt;
mod allow;
mod audit;
mod board;
mod brief;
mod cases;
mod check;
mod completions;
mod context;
mod debt;
mod doctor;
mod drop;
mod edit;
mod editor;
mod enforce;
mod export;
mod help;
mod hook;
mod import;
mod install;
mod judge;
mod lapse;
mod learn;
mod lint;
mod loaded;
mod log;
mod mcp;
mod move_card;
mod note;
mod pause;
mod profile;
mod recall;
mod resume;
mod review;
mod setup;
mod show;
mod task;
mod try_gates;
mod undo;
mod uninstall;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::FromArgMatches;

use crate::agent::claude::PATHS;
use crate::change::{Writer, existing_path};
use crate::failure::{Failure, FailureKind};
use crate::project::Env;
use crate::store::Workspace;
use crate::view::{Failed, Format, Output, Report};
use context::{Apply, Context, Exit};

/// Keep your Claude Code rules on cards, and have a hook enforce them
#[derive(Debug, clap::Parser)]
#[command(name = "habits", version, max_term_width = 100)]
#[command(after_help = "`habits COMMAND --help` has an example.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Run as if in this folder
    #[arg(short = 'C', value_name = "DIR", global = true, display_order = 900)]
    run_in: Option<PathBuf>,
    /// text or json; some commands add github, sarif, html or yaml
    #[arg(
        long,
        global = true,
        ignore_case = true,
        hide_possible_values = true,
        display_order = 901
    )]
    format: Option<Format>,
    /// Short for --format json
    #[arg(long, global = true, conflicts_with = "format", display_order = 902)]
    json: bool,
    /// Send the output to a file
    #[arg(long, short, value_name = "FILE", global = true, display_order = 903)]
    output: Option<PathBuf>,
}

macro_rules! commands {
    ($($(#[$attribute:meta])* $name:ident => $module:ident,)+) => {
        #[derive(Debug, clap::Subcommand)]
        enum Command {
            $($(#[$attribute])* $name($module::Args),)+
        }

        impl Command {
            fn run(self, context: &Context) -> Result<Exit> {
                match self {
                    $(Self::$name(args) => args.run(context),)+
                }
            }
        }
    };
}

commands! {
    #[command(aliases = ["list", "ls", "status"])]
    Board => board,
    Show => show,
    Context => loaded,
    Cases => cases,
    Log => log,
    Review => review,
    Lint => lint,
    Setup => setup,
    Add => add,
    Edit => edit,
    Move => move_card,
    Pause => pause,
    Resume => resume,
    Allow => allow,
    Drop => drop,
    Lapse => lapse,
    Enforce => enforce,
    Adopt => adopt,
    Import => import,
    Export => export,
    Undo => undo,
    Try => try_gates,
    Check => check,
    Judge => judge,
    Audit => audit,
    Debt => debt,
    Learn => learn,
    Recall => recall,
    Note => note,
    Brief => brief,
    Profile => profile,
    Task => task,
    Install => install,
    Uninstall => uninstall,
    Doctor => doctor,
    Hook => hook,
    Mcp => mcp,
    Completions => completions,
}

pub fn run() -> ExitCode {
    let cli =
        Cli::from_arg_matches(&help::command().get_matches()).unwrap_or_else(|error| error.exit());
    let format = if cli.json {
        Format::Json
    } else {
        cli.format.unwrap_or_default()
    };
    let mut env = Env::read(&PATHS);
    if let Some(folder) = cli.run_in {
        match existing_path(&folder)
            .and_then(|real| std::env::set_current_dir(&real).map(|()| real))
        {
            Ok(real) => env.cwd = real,
            Err(error) => {
                return fail(
                    Failure::invalid(format!("cannot run there: {error}")).in_file(folder),
                    format,
                );
            }
        }
    }
    let workspace = Workspace::open(env);
    if workspace
        .env
        .state_dir
        .as_deref()
        .is_some_and(Writer::is_pending)
    {
        // Taking the lock rolls back a change that was cut short.
        std::mem::drop(workspace.writer());
    }
    let output = Output {
        format,
        file: cli.output.map(|file| workspace.resolve(file)),
    };
    let context = Context { workspace, output };
    match cli
        .command
        .unwrap_or_else(|| Command::Board(board::Args::default()))
        .run(&context)
    {
        Ok(Exit::Fine) => ExitCode::SUCCESS,
        Ok(Exit::Failed) => ExitCode::from(1),
        Err(error) => {
            let failure = Failure::of(&error, |file| context.workspace.show(file));
            fail(failure, format)
        }
    }
}

/// Tells the user on standard error, and a script that asked for JSON on standard output.
fn fail(failure: Failure, format: Format) -> ExitCode {
    let status = match failure.kind {
        FailureKind::Refused => 1,
        FailureKind::Invalid => 2,
    };
    let (output, failed) = (Output { format, file: None }, Failed::new(failure));
    let mut page = output.page();
    failed.text(&mut page);
    Output::aside(&page);
    if format == Format::Json {
        // The exit status still tells, if this cannot be written.
        let _ = output.show(&failed);
    }
    ExitCode::from(status)
}
