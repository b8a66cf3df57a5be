//! What happens in a session, in no one agent's terms. The hook and a transcript both give these.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use crate::shell::{self, Dialect, PatchChange, PatchedFile, Replacement, Script};
use crate::text::Shared;
use crate::world::{ProjectContext, Slashed, Unknown};

#[derive(Debug, Clone)]
pub enum Event {
    /// The user's own words, which begin a turn.
    Prompt(String),
    /// The user put a file in front of the agent, as with `@file`.
    Mentioned(PathBuf),
    /// A tool is about to run.
    Called(Arc<Call>),
    /// A tool has run, or was refused. The user's own `!command` comes as a shell call too.
    Finished(Arc<Call>, Outcome),
    /// Work that went to the background has ended.
    Notified(Notice),
    /// The agent's last words in a turn.
    Stopped(String),
}

#[derive(Debug, Clone)]
pub struct Call {
    /// The same in the hook's event and in the transcript.
    pub id: String,
    /// The tool's name, as a `use` gate spells it.
    pub name: String,
    pub tool: Tool,
    /// The tool's input as JSON text.
    pub input: String,
    pub cwd: PathBuf,
    /// The id of the subagent that makes the call.
    pub subagent: Option<String>,
}

impl Call {
    /// Its shell line, read with no look at the machine. Empty for any other tool.
    pub fn script(&self, project: &ProjectContext) -> Script {
        let Tool::Shell {
            command, dialect, ..
        } = &self.tool
        else {
            return Script::default();
        };
        shell::read_with_scripts(command, *dialect, &self.cwd, project, &Unknown, &|_| false)
    }

    /// One that no agent has made, to see what the gates would say of it.
    pub fn supposed(tool: Tool, cwd: &Path) -> Self {
        let input = match &tool {
            Tool::Shell { command, .. } => json!({ "command": command }),
            Tool::Read { path } => json!({ "file_path": path.slashed() }),
            Tool::Write { path, content } => {
                json!({ "file_path": path.slashed(), "content": content })
            }
            _ => json!({}),
        };
        Self {
            id: String::new(),
            name: tool.name().to_owned(),
            tool,
            input: input.to_string(),
            cwd: cwd.to_owned(),
            subagent: None,
        }
    }
}

/// What a call does. Paths are absolute.
#[derive(Debug, Clone)]
pub enum Tool {
    Shell {
        command: String,
        dialect: Dialect,
        background: bool,
    },
    Read {
        path: PathBuf,
    },
    /// A search of file contents.
    Search {
        pattern: String,
        path: Option<PathBuf>,
        /// It gives the lines that match, and not only their files or their number.
        shows_lines: bool,
        /// Which files it takes in and how it matches, as ripgrep's flags: `--glob=*.rs`, `-i`.
        filters: Vec<String>,
    },
    Write {
        path: PathBuf,
        content: String,
    },
    Edit {
        path: PathBuf,
        replacements: Vec<Replacement>,
    },
    /// Edits to any number of files, in one call.
    Patch(Vec<PatchedFile>),
    /// A change to one cell of a notebook. The new source is empty when the cell is deleted.
    EditNotebook {
        path: PathBuf,
        source: String,
    },
    Agent {
        kind: Option<String>,
        prompt: String,
    },
    Skill {
        name: String,
    },
    /// Leaves the worktree in which it is called, and deletes it with whatever work is there.
    DiscardWorktree,
    /// A dialog. Its output has a line for each question: the question, a tab and the user's answer.
    Question,
    /// A look at the output of background work.
    TaskOutput {
        task: String,
    },
    Other,
}

impl Tool {
    pub const AGENT: &str = "Agent";
    pub const SKILL: &str = "Skill";

    /// A line that a person gives as an example, in whichever dialect it seems to be.
    pub fn shell(command: impl Into<String>) -> Self {
        let command = command.into();
        let dialect = Dialect::of_example(&command);
        Self::shell_in(command, dialect)
    }

    pub fn shell_in(command: impl Into<String>, dialect: Dialect) -> Self {
        Self::Shell {
            command: command.into(),
            dialect,
            background: false,
        }
    }

    /// The files that it edits with no command between.
    pub fn edited_paths(&self) -> Vec<&Path> {
        match self {
            Self::Write { path, .. }
            | Self::Edit { path, .. }
            | Self::EditNotebook { path, .. } => vec![path],
            Self::Patch(files) => files.iter().map(|it| it.path.as_path()).collect(),
            _ => Vec::new(),
        }
    }

    /// Its name in a `use` gate, under any agent. `Other` has only the name of its call.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Shell { .. } => "Bash",
            Self::Read { .. } => "Read",
            Self::Search { .. } => "Grep",
            Self::Write { .. } => "Write",
            Self::Patch(files)
                if files
                    .iter()
                    .all(|it| matches!(it.change, PatchChange::Add(_))) =>
            {
                "Write"
            }
            Self::Edit { .. } | Self::Patch(_) => "Edit",
            Self::EditNotebook { .. } => "NotebookEdit",
            Self::Agent { .. } => Self::AGENT,
            Self::Skill { .. } => Self::SKILL,
            Self::Question => "AskUserQuestion",
            Self::TaskOutput { .. } => "TaskOutput",
            Self::DiscardWorktree => "ExitWorktree",
            Self::Other => "",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Outcome {
    pub status: Status,
    /// What the agent was shown. Empty where Claude Code sends none.
    pub output: String,
    /// The end of the output is missing, so a run's summary may be too.
    pub cut: bool,
    /// What an edited or overwritten file was before.
    pub original: Original,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Status {
    /// Claude Code reports no error. That is not yet a pass: a pipe may hide a failure.
    Ok,
    /// The status is not known: the agent gives none, or counts a last `grep`, `diff` or `test` that
    /// exited 1 as a success.
    Excused,
    Failed {
        code: Option<i32>,
    },
    Interrupted,
    /// It goes on in the background, under this task id.
    Background {
        task: String,
    },
    /// It never ran.
    Refused(Refusal),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "each says who refused")]
pub enum Refusal {
    ByHook,
    ByUser,
    /// By Claude Code: bad input, a permission rule, a cancelled sibling.
    ByClient,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Original {
    Unknown,
    Absent,
    Text(Shared),
}

#[derive(Debug, Clone)]
pub struct Notice {
    pub task: String,
    /// The call that started the work.
    pub call: Option<String>,
    pub status: Status,
    /// A subagent's report.
    pub report: String,
}
