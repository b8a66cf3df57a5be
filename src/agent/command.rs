//! The command lines with which an agent runs the hook.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::project::Env;
use crate::project::program::{can_run, on_path};

/// Where a hook is registered. On Windows no POSIX shell can be counted on to run it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Unix,
    Windows,
}

impl System {
    pub const HERE: Self = if cfg!(windows) {
        Self::Windows
    } else {
        Self::Unix
    };
}

/// The shell that Claude Code gives a hook's line to. Without one it takes PowerShell.
pub(super) fn posix_shell() -> Option<PathBuf> {
    if System::HERE == System::Unix {
        return Some("/bin/sh".into());
    }
    let (git, programs) = (on_path("git"), Env::path("ProgramFiles"));
    let folders = git.iter().flat_map(|it| it.ancestors().take(4));
    let folders = (folders.map(Path::to_owned)).chain(programs.map(|it| it.join("Git")));
    (Env::path("CLAUDE_CODE_GIT_BASH_PATH").into_iter())
        .chain(folders.map(|it| it.join("bin/bash.exe")))
        .find(|it| can_run(it))
}

/// Runs a line in a POSIX shell, or else in PowerShell.
pub(super) fn in_shell(shell: Option<PathBuf>, line: &str) -> Command {
    let flags: &[&str] = match shell {
        Some(_) => &["-c"],
        None => &["-NoProfile", "-NonInteractive", "-Command"],
    };
    let program = shell.or_else(|| on_path("pwsh"));
    let mut command = Command::new(program.unwrap_or_else(|| "powershell".into()));
    command.args(flags).arg(line);
    command
}

/// How PowerShell is told to run a program. A plain path is also what `cmd` and Git Bash take.
pub(super) fn powershell_call(program: &str) -> String {
    if (program.chars()).all(|it| it.is_alphanumeric() || "_-./:".contains(it)) {
        program.to_owned()
    } else {
        format!("& '{}'", program.replace('\'', "''"))
    }
}

/// Whether a shell line runs `habits hook`, in whatever spelling.
pub(super) fn runs_habits(line: &str) -> bool {
    let words: Vec<_> = line.split_whitespace().collect();
    words.windows(2).any(|pair| {
        let program = pair[0].trim_matches(['"', '\'']);
        names_habits(program) && pair[1].trim_end_matches([';', '"', '\'']) == "hook"
    })
}

pub(super) fn names_habits(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next();
    matches!(name, Some("habits" | "habits.exe"))
}

/// The text of one shell word or of a [`powershell_call`], or `None` for more than a word.
pub(super) fn unquote(word: &str) -> Option<String> {
    if let Some(quoted) = word.strip_prefix("& '") {
        let text = quoted.strip_suffix('\'')?;
        return (!text.replace("''", "").contains('\'')).then(|| text.replace("''", "'"));
    }
    let (mut text, mut quote) = (String::new(), None);
    let mut characters = word.chars();
    while let Some(c) = characters.next() {
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (None, '\\') => text.push(characters.next()?),
            (None, _) if c.is_whitespace() || ";&|<>()`".contains(c) => return None,
            (Some('"'), '`') => return None,
            _ if quote == Some(c) => quote = None,
            _ => text.push(c),
        }
    }
    quote.is_none().then_some(text)
}
