use anyhow::Result;

use super::{Context, Exit, editor};
use crate::change::read_stdin;
use crate::features::memory::note::{self, Edit, Filter};
use crate::store::notes::{Draft, NoteKind, NoteScope};

/// Keep patterns, lessons and topic pages as linked Markdown notes
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  habits note add 'Retries need jitter' 'Or all workers wake at once.' --kind lesson --tag queue
  habits note link retries-need-jitter queue-design
  habits note show queue-design --depth 2")]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Write a note
    Add {
        title: String,
        /// The note's text, or - for standard input
        #[arg(allow_hyphen_values = true)]
        text: Option<String>,
        #[arg(long, alias = "type", default_value = "insight", ignore_case = true)]
        kind: NoteKind,
        /// May be repeated, or hold several with commas
        #[arg(long = "tag", alias = "tags", value_name = "TAG")]
        tags: Vec<String>,
        /// A folder under notes/, such as api/auth
        #[arg(long)]
        folder: Option<String>,
        /// Keep it in your own workbook, for every project
        #[arg(long)]
        user: bool,
    },
    /// List the notes (the default)
    List(Filter),
    /// Show a note, with its links and backlinks
    Show {
        /// Its name or title
        note: String,
        /// How many links to follow
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=20))]
        depth: u8,
    },
    /// Change a note with flags, or with none in your editor
    Edit {
        note: String,
        #[command(flatten)]
        edit: Edit,
    },
    /// Link one note to another
    Link { from: String, to: String },
    /// Take out one note's links to another
    Unlink { from: String, to: String },
    /// Remove a note, and the links to it
    Forget { note: String },
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let workspace = &context.workspace;
        match self.command {
            None => context.show(&note::list(workspace, &Filter::default())),
            Some(Command::List(filter)) => context.show(&note::list(workspace, &filter)),
            Some(Command::Add {
                title,
                text,
                kind,
                tags,
                folder,
                user,
            }) => {
                let draft = Draft {
                    title,
                    body: given(text)?.unwrap_or_default(),
                    kind,
                    tags,
                    folder,
                    scope: if user {
                        NoteScope::User
                    } else {
                        NoteScope::Project
                    },
                };
                context.record(|| note::add(workspace, &draft))
            }
            Some(Command::Show { note, depth }) => {
                context.show(&note::show(workspace, &note, depth.into())?)
            }
            Some(Command::Edit { note, mut edit }) => {
                (edit.text, edit.append) = (given(edit.text)?, given(edit.append)?);
                if edit != Edit::default() {
                    return context.record(|| note::edit(workspace, &note, &edit));
                }
                let before = note::text_of(workspace, &note)?;
                editor::edit(context, "habits note edit --help", &before, |after| {
                    context.record(|| note::edit_as_text(workspace, &note, &before, after))
                })
            }
            Some(Command::Link { from, to }) => {
                context.record(|| note::link(workspace, &from, &to))
            }
            Some(Command::Unlink { from, to }) => {
                context.record(|| note::unlink(workspace, &from, &to))
            }
            Some(Command::Forget { note }) => context.record(|| note::forget(workspace, &note)),
        }
    }
}

/// The text itself, or for `-` all of standard input.
fn given(text: Option<String>) -> Result<Option<String>> {
    match text.as_deref() {
        Some("-") => read_stdin().map(Some),
        _ => Ok(text),
    }
}
