//! The language that a line is written in.

use std::path::Path;

use super::command::program_name;
use super::powershell::cmdlets;
use crate::text::listed;
use crate::world::windows;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Posix,
    PowerShell,
    Cmd,
}

impl Dialect {
    /// That of a shell, named as a command would name it.
    pub fn of_program(program: &str) -> Option<Self> {
        match program_name(&program.to_ascii_lowercase()) {
            "pwsh" | "powershell" => Some(Self::PowerShell),
            "cmd" => Some(Self::Cmd),
            name => listed("bash sh zsh", name).then_some(Self::Posix),
        }
    }

    /// That of a script, by its ending.
    pub(super) fn of_script(file: &str) -> Self {
        match file.rsplit('.').next().unwrap_or_default() {
            "ps1" => Self::PowerShell,
            "bat" | "cmd" => Self::Cmd,
            _ => Self::Posix,
        }
    }

    /// That of an agent which does not name its shell, by the folder that it works in.
    pub fn usual_in(folder: &Path) -> Self {
        if windows::holds(folder) {
            Self::PowerShell
        } else {
            Self::Posix
        }
    }

    /// That of a line which a person typed, by how it starts and by any cmdlet in its first line.
    pub fn of_example(line: &str) -> Self {
        let line = line.lines().next().unwrap_or_default();
        let mut names = line
            .split(['|', ';'])
            .filter_map(|it| it.split_whitespace().next());
        let is_cmdlet = |name: &str| {
            let name = name.trim_start_matches('(');
            cmdlets::is_plain(name)
                || (name.contains('-') && cmdlets::Cmdlet::named(name).is_some())
        };
        let is_assignment = line.starts_with('$') && line.split(' ').nth(1) == Some("=");
        let starts_so = ["& ", ".\\", "$env:", "[IO.", "[System."]
            .iter()
            .any(|it| line.starts_with(it));
        if starts_so || is_assignment || names.any(is_cmdlet) {
            Self::PowerShell
        } else {
            Self::Posix
        }
    }
}
