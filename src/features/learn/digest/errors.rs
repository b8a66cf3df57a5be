//! What a failed command's output says.

use super::kept;
use crate::evidence::{Call, Outcome, Reading, Status};
use crate::shell::Script;
use crate::text;
use crate::world::ProjectContext;

const MOST_LINES: usize = 3;
const LONGEST_LINE: usize = 200;
/// So many lines at each end of an output are looked at.
const LOOKED_AT: usize = 200;

/// What a program prints when the command is at fault, and not the code that it works on.
const MISUSE: &str = "command not found|: not found|is not recognized as|no module named|\
    externally-managed-environment|missing script|script not found|no rule to make target|no task |\
    no such command|no such option|is not a git command|is not a docker command|unknown command|\
    unknown option|unknown flag|unknown shorthand flag|unknown json field|unrecognized subcommand|\
    unrecognized option|unrecognized argument|unexpected argument|invalid option|illegal option|\
    could not determine executable|is being deprecated";
/// What a shell prints when it reads an argument as a pattern, or as its own syntax.
const UNQUOTED: &str =
    "no matches found|bad pattern|unknown file attribute|syntax error near unexpected token";
const TROUBLE: &str = "error|fatal|fail|panic|exception|denied|refused|cannot|can't|could not|\
    unable|not found|no such|err!";

/// What a runner adds to any failure, and which so tells none from another.
const SUMMARIES: &str = "task failed|exited with code|exit status|were emitted|elifecycle|\
    command failed|[build failed]|[setup failed]";

pub struct CommandError {
    pub lines: Vec<String>,
    /// The first line says that the command was wrong in itself.
    pub is_misuse: bool,
}

/// The line that a digest would know a call's failure by. Where the status is good, only an error
/// of the command's own counts, since the output may be a log of anything. "2 errors" is
/// nothing to know one by.
pub fn error_of(call: &Call, outcome: &Outcome, project: &ProjectContext) -> Option<String> {
    let trouble = of(outcome, &call.script(project))?;
    let has_failed = trouble.is_misuse || matches!(outcome.status, Status::Failed { .. });
    let first = trouble.lines.into_iter().next();
    first.filter(|line| has_failed && !is_vague(line))
}

/// `None` for a command that worked, as far as its status and its output tell.
pub fn of(outcome: &Outcome, script: &Script) -> Option<CommandError> {
    let has_failed = matches!(outcome.status, Status::Failed { .. });
    if !has_failed && script.commands.iter().all(|it| it.status_reaches_line) {
        return None;
    }
    let reading = Reading::of(&outcome.output);
    let is_told = reading.failure().is_some() || reading.unfinished.is_some();
    if !has_failed && !is_told && !opens_with_refusal(outcome, script) {
        return None;
    }
    let output = text::strip_escapes(&outcome.output);
    let is_content = |line: &&str| !line.is_empty() && !is_quoted(line);
    let mut all = output.lines().map(str::trim).filter(is_content);
    let mut lines: Vec<&str> = all.by_ref().take(LOOKED_AT).collect();
    let end: Vec<&str> = all.rev().take(LOOKED_AT).collect();
    lines.extend(end.iter().rev());
    // A test that fails may print anything.
    let misuse = lines
        .iter()
        .copied()
        .find(|line| has_any(line, MISUSE) || is_unquoted(line));
    let misuse = misuse.filter(|_| reading.passed.unwrap_or(0) == 0);
    let named = reading
        .failures
        .iter()
        .map(String::as_str)
        .filter(is_content);
    // The reading has cut them short.
    let named = named.map(|start| {
        *lines
            .iter()
            .find(|it| it.starts_with(start))
            .unwrap_or(&start)
    });
    let mut chosen: Vec<String> = Vec::new();
    for line in misuse.into_iter().chain(most_telling(named, &lines)) {
        let line = kept(line, LONGEST_LINE);
        if !chosen.contains(&line) {
            chosen.push(line);
        }
        if chosen.len() == MOST_LINES {
            break;
        }
    }
    Some(CommandError {
        lines: chosen,
        is_misuse: misuse.is_some(),
    })
}

/// Whether the shell or one of the line's own programs turned its arguments down, which a pipe may have hidden.
pub fn opens_with_refusal(outcome: &Outcome, script: &Script) -> bool {
    let first = outcome.output.lines().next().unwrap_or_default();
    let speaker = first.split_once(": ").map(|(program, _)| program);
    let mut programs = script.commands.iter().map(|it| it.invocation.program());
    let is_shell = first.starts_with("(eval):") || first.starts_with("zsh:");
    (is_shell && is_unquoted(first))
        || (programs.any(|program| speaker == Some(program)) && has_any(first, MISUSE))
}

pub fn is_unquoted(error: &str) -> bool {
    has_any(error, UNQUOTED)
}

/// The lines that may say what went wrong, the likeliest first.
fn most_telling<'a>(named: impl Iterator<Item = &'a str>, lines: &[&'a str]) -> Vec<&'a str> {
    let all = || lines.iter().copied();
    let (vague, mut telling): (Vec<&str>, Vec<&str>) = named
        .chain(all().filter(|line| is_diagnostic(line)))
        .chain(all().filter(|line| has_any(line, TROUBLE)))
        .partition(|line| is_vague(line));
    if telling.is_empty() {
        // An error in unknown words stands just before the summary, or else at the start.
        let summary = lines.iter().position(|line| is_summary(line));
        let at = summary.map_or(0, |at| at.saturating_sub(1));
        telling.extend(lines.get(at));
    }
    telling.extend(vague);
    telling
}

fn has_any(line: &str, marks: &str) -> bool {
    let line = line[..line.floor_char_boundary(LONGEST_LINE)].to_lowercase();
    marks.split('|').any(|mark| line.contains(mark))
}

/// The status, the script that a runner echoes, or a numbered line of source. Each may hold the
/// word "error" and be none.
fn is_quoted(line: &str) -> bool {
    let after_numbers = line.trim_start_matches(|it: char| it.is_ascii_digit() || it == ' ');
    line.starts_with("Exit code ")
        || line.starts_with("$ ")
        || (after_numbers.len() < line.len() && after_numbers.starts_with(['|', '│']))
}

/// Whether a line may stand in any failure of its command.
fn is_vague(line: &str) -> bool {
    is_summary(line) || is_logged(line)
}

/// `error: x`, or `src/a.go:12:3: undefined: x`, perhaps after a runner's label.
fn is_diagnostic(line: &str) -> bool {
    let is_place = |word: &str| {
        let parts: Vec<&str> = word.split(':').collect();
        let is_number = |part: &str| part.parse::<u32>().is_ok();
        matches!(parts[..], [file, line, column, ""]
            if file.contains('.') && is_number(line) && is_number(column))
    };
    ["error:", "error[", "fatal:", "×"]
        .iter()
        .any(|it| line.starts_with(it))
        || line.split(' ').take(2).any(is_place)
}

/// A line that starts with the time is from a program's log, where a test that passes may put errors.
fn is_logged(line: &str) -> bool {
    let is_time = |word: &str| {
        let word = word.trim_start_matches('[');
        word.starts_with(|first: char| first.is_ascii_digit()) && word.matches(':').count() >= 2
    };
    line.split(' ').take(2).any(is_time)
}

/// Whether a line says only that something failed, or how many did.
fn is_summary(line: &str) -> bool {
    const COUNTING: &str = "found fail failed failure failures error errors warning warnings";
    let words = line.split(|letter: char| !letter.is_alphabetic());
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    has_any(line, SUMMARIES)
        || words.peek().is_some() && words.all(|word| text::listed(COUNTING, &word.to_lowercase()))
}
