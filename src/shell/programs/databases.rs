//! Database clients, and the statements that they are given.

use super::Run;
use crate::shell::{Command, Word};
use crate::text::listed;

/// Programs, the flags that take a statement, and the first operand that is one, if any is.
#[rustfmt::skip]
const CLIENTS: &[(&str, &str, Option<usize>)] = &[
    ("psql pgcli", "--command", None),
    ("mysql mycli", "--execute", None),
    ("sqlite3 sqlite duckdb litecli", "-cmd -s", Some(1)),
    ("sqlcmd", "-Q", None),
    ("clickhouse-client clickhouse cockroach cqlsh snowsql", "--query --execute", None),
    ("mongosh mongo", "--eval", None),
    ("prisma supabase wrangler", "--command", None),
];

/// Subcommands whose later operands are statements, or that read them from their input.
const SUBCOMMANDS: &[(&str, &str)] = &[
    ("bq", "query"),
    ("turso", "db"),
    ("rails", "dbconsole db"),
    ("heroku", "pg:psql"),
];

/// The words that open a framework's console, and its flags that take code.
const CONSOLES: &[(&str, &str, &str)] = &[
    (
        "python manage.py django-admin flask",
        "shell shell_plus",
        "-c --command",
    ),
    ("rails", "runner r console", ""),
    ("php artisan", "tinker", "--execute"),
];

/// The code that a framework's console is given, which reaches the database through its models.
pub fn console_code(run: &Run) -> Option<Word> {
    let arguments = run.arguments;
    let (_, words, flags) = CONSOLES.iter().find(|row| listed(row.0, run.program()))?;
    let at = (0..2).find(|at| listed(words, arguments.operand(*at)))?;
    let given = arguments
        .value(flags)
        .or_else(|| arguments.words(at + 1).next());
    given.cloned().or_else(|| run.input())
}

pub fn describe(run: &Run, command: &mut Command) {
    let (arguments, program) = (run.arguments, run.program());
    let is_listed =
        |(name, verbs): &(&str, &str)| *name == program && listed(verbs, arguments.subcommand());
    let (flags, first) = match CLIENTS
        .iter()
        .find(|(programs, ..)| listed(programs, program))
    {
        Some((_, flags, first)) => (*flags, *first),
        None if SUBCOMMANDS.iter().any(is_listed) => ("--command", Some(1)),
        None if arguments.words(0).any(|word| word.text() == "dbshell") && program == "python" => {
            ("-c", None)
        }
        None => return,
    };
    if arguments.subcommand() == ":memory:" {
        return;
    }
    let given = arguments
        .values(flags)
        .chain(arguments.words(first.unwrap_or(usize::MAX)));
    command
        .queries
        .extend(given.map(|word| word.text().to_owned()));
    command.queries.extend(
        arguments
            .values("--file -init -i")
            .filter_map(|file| run.file_text(file)),
    );
    command
        .queries
        .extend(run.input().map(|input| input.text().to_owned()));
}
