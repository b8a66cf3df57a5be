//! Which instruction files Claude Code loads, when, and what the model sees of them.
//!
//! [`Loading::at`] and [`Loading::reach`] are lean enough for the hook: they walk no tree, and
//! parse YAML or Markdown only in a file that could hold `paths` or an import. What only a report
//! needs is worked out when it is asked for.
//! `rules::cards`, `lint` and `context` call this.

mod comments;
mod frontmatter;
mod imports;
mod listing;
mod loader;
mod memory;
mod problems;
mod trigger;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use frontmatter::FrontmatterFault;
pub use listing::{Listed, ListedKind, listed, skill_faults};
pub use loader::Loading;
pub use problems::ProblemKind;
pub use trigger::Trigger;

use crate::text::{self, Encoding, FileName};

/// The names by which Claude Code finds an instruction file, in this letter case only.
pub const FILE_NAMES: [&str; 3] = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"];

#[derive(Debug, Clone)]
pub struct InstructionFile {
    /// Absolute, as Claude Code names it.
    pub path: PathBuf,
    /// The whole file, decoded: frontmatter and comments too.
    pub text: String,
    pub encoding: Encoding,
    /// An import has the origin of the file that imports it.
    pub origin: Origin,
    pub role: Role,
    /// What makes it load, or `None` for a file that loads at every start.
    pub trigger: Option<Trigger>,
    pub imported_from: Option<Place>,
}

/// Whose instructions they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// An organisation's policy.
    Managed,
    /// Under `~/.claude`: for every project.
    User,
    Project,
    /// `CLAUDE.local.md`.
    Local,
    /// Claude Code's own notes on the project.
    Memory,
}

/// Why Claude Code looks at a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    ClaudeMd,
    AgentsMd,
    Rule,
    Import,
    Memory,
}

/// A line of a file, counted from 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Place {
    pub file: PathBuf,
    pub line: usize,
}

/// A file that one might expect to load, and that does not.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skipped {
    pub path: PathBuf,
    pub reason: Skip,
    pub imported_from: Option<Place>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Skip {
    /// Nothing is left once frontmatter and comments are stripped.
    Empty,
    TooLarge,
    Unreadable(String),
    /// By this pattern of `claudeMdExcludes`.
    Excluded(String),
    /// An `AGENTS.md`, by this `CLAUDE.md`.
    HiddenBy(PathBuf),
    /// An `AGENTS.md` that says just what this file says.
    CopyOf(PathBuf),
    /// A file in a rules folder whose name does not end in `.md`.
    WrongExtension,
    /// An import or a linked rule that leads out of the start folder, and is not approved.
    Outside,
    /// An import of a file that is not there.
    Missing,
    /// An import of a folder.
    Folder,
    /// An import of a kind of file that Claude Code does not take for text.
    NotText,
    /// An import past the fourth hop.
    TooDeep,
    /// An import of a file that led to the importing one.
    Cycle,
}

impl InstructionFile {
    pub fn loads_always(&self) -> bool {
        self.trigger.is_none()
    }

    /// The globs of its `paths` frontmatter as they are written, if they scope it.
    pub fn paths(&self) -> &[String] {
        self.trigger.as_ref().map_or(&[], Trigger::globs)
    }

    /// Whether it is in the context once this file has been read.
    pub fn applies_to(&self, file: &Path) -> bool {
        self.trigger
            .as_ref()
            .is_none_or(|trigger| trigger.matches(file))
    }

    /// The text as the model gets it.
    pub fn seen(&self) -> Cow<'_, str> {
        let seen = visible(&self.text);
        match self.role {
            Role::Memory => memory::cut(&seen).to_owned().into(),
            _ => seen,
        }
    }

    /// Whether the model would get the same text from both. Most differ in their first line, which
    /// spares the Markdown parser.
    fn reads_like(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|file| {
            let body = frontmatter::split(&file.text).body.trim_start();
            text::lines(body).next().map_or("", |it| it.text.trim_end())
        });
        (own == theirs || comments::opens(own) || comments::opens(theirs))
            && self.seen() == other.seen()
    }

    /// How many lines the model gets.
    pub fn lines(&self) -> usize {
        text::lines(&self.seen()).count()
    }
}

/// What the model would get of an instruction file with this text.
pub fn visible(text: &str) -> Cow<'_, str> {
    match comments::strip(frontmatter::split(text).body) {
        Cow::Borrowed(body) => body.trim().into(),
        Cow::Owned(body) => body.trim().to_owned().into(),
    }
}

/// The globs that would scope a rules file with this text. None means that it always loads.
pub fn paths_of(text: &str) -> Vec<String> {
    frontmatter::paths(text)
}

/// The paths that a text would import, as they are written.
pub fn imports_of(text: &str) -> Vec<String> {
    imports::find(text)
        .into_iter()
        .map(|import| import.target)
        .collect()
}

/// Whether a file's ending shows that it was meant as a rule, though only `.md` loads.
pub fn looks_like_a_rule(path: &Path) -> bool {
    path.has_extension("md mdc mdx markdown txt")
}
