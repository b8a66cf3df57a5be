//! All that the pure core may ask about the machine. The disk, a transcript and a git tree each
//! answer in their own way, and `None` always means "unknown".
//!
//! `shell`, `evidence` and `gate` ask these questions.

mod path;
mod query;
mod trees;
pub mod windows;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use path::{LetterCase, Slashed, inside, is_whole, logged, normalize, resolve};
pub use query::{Changes, Pick, StatusQuery};
pub use trees::USUAL_WORKTREES;

use crate::text::Shared;

/// Every path, given or returned, is absolute.
pub trait World {
    /// The world that is asked about a path where this one has no answer of its own.
    fn behind(&self, _path: &Path) -> Option<&dyn World> {
        None
    }

    fn entry(&self, path: &Path) -> Option<PathKind> {
        self.behind(path)?.entry(path)
    }

    fn contents(&self, file: &Path) -> Option<Shared> {
        self.behind(file)?.contents(file)
    }

    /// The files at any depth under a folder.
    fn files_under(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        self.behind(folder)?.files_under(folder)
    }

    /// Some of them, in order. No more is listed than it takes to find those.
    fn pick_files(&self, folder: &Path, pick: Pick) -> Option<Vec<PathBuf>> {
        match self.behind(folder) {
            Some(world) => world.pick_files(folder, pick),
            None => Some(pick.among(self.files_under(folder)?)),
        }
    }

    /// All of them, less what is installed or cached there. Unlike the other, it takes a file too.
    fn own_files_under(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        self.behind(folder)
            .map_or_else(|| self.files_under(folder), |it| it.own_files_under(folder))
    }

    /// What a shell would make of a glob.
    fn expand(&self, glob: &Path) -> Option<Vec<PathBuf>> {
        self.behind(glob)?.expand(glob)
    }

    /// The path with its symlinks followed. Its last parts need not exist.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.behind(path)?.real_path(path)
    }

    /// The top of the nearest repository that holds a folder, which may be a submodule.
    fn working_tree(&self, folder: &Path) -> Option<PathBuf> {
        self.behind(folder)?.working_tree(folder)
    }

    /// The uncommitted work in the repository that holds a folder. It may hold more than is asked.
    fn git_status(&self, folder: &Path, query: &StatusQuery) -> Option<GitStatus> {
        self.behind(folder)?.git_status(folder, query)
    }

    /// How many commits would be lost with a branch, if the others of these went too.
    fn commits_only_on(&self, folder: &Path, branch: &str, going: &[&str]) -> Option<usize> {
        self.behind(folder)?.commits_only_on(folder, branch, going)
    }

    fn is_ignored(&self, path: &Path) -> Option<bool> {
        self.behind(path)?.is_ignored(path)
    }

    /// Those of many files in one repository that are known to be ignored.
    fn ignored_among(&self, files: &[PathBuf]) -> Vec<PathBuf> {
        if let Some(world) = files.first().and_then(|file| self.behind(file)) {
            return world.ignored_among(files);
        }
        let is_ignored = |file: &&PathBuf| self.is_ignored(file) == Some(true);
        files.iter().filter(is_ignored).cloned().collect()
    }

    /// The branch checked out in the repository that holds a folder.
    fn branch(&self, folder: &Path) -> Option<String> {
        self.behind(folder)?.branch(folder)
    }

    /// How git's config sends a push of a branch elsewhere than to its namesake.
    fn push_rule(&self, folder: &Path, branch: &str) -> Option<PushRule> {
        self.behind(folder)?.push_rule(folder, branch)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    Absent,
    File,
    Folder,
}

#[derive(Debug, Clone, Default)]
pub struct GitStatus {
    /// Tracked files that differ between `HEAD` and the index.
    pub staged: Vec<PathBuf>,
    /// Tracked files that differ between the index and the working tree.
    pub unstaged: Vec<PathBuf>,
    /// Files that are neither tracked nor ignored.
    pub untracked: Vec<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PushRule {
    /// To this branch, also where the command names the local one.
    Upstream(String),
    /// To this branch, where the command names none.
    UpstreamIfBare(String),
    /// A command that names no branch pushes all that the remote has.
    Matching,
}

/// A world of which nothing is known.
pub struct Unknown;

impl World for Unknown {}

/// Where the agent keeps things. The layers below `agent` are given these, and spell none of them.
#[derive(Debug)]
pub struct AgentPaths {
    /// Its folder in a project and in a home, which also holds our cards and workbook.
    pub folder: &'static str,
    /// The variable that moves the user's own folder.
    pub folder_variable: &'static str,
    /// The variable that names the folder in which a session began.
    pub root_variable: &'static str,
    /// The folder in which it makes worktrees, from a project's root.
    pub worktrees: &'static str,
    /// The team's instruction files, which every session loads, from a project's root.
    pub instructions: &'static [&'static str],
    /// The like file that is not committed.
    pub local_instructions: &'static str,
    /// A glob of the notes that it keeps for itself, from the user's home.
    pub notes: &'static str,
}

/// Where a session takes place, and what the user's config teaches about its programs.
#[derive(Debug, Clone)]
pub struct ProjectContext {
    pub agent: &'static AgentPaths,
    /// In the working tree where the agent is.
    pub root: PathBuf,
    /// The root in each working tree of the repository, the main checkout first. Empty if there
    /// is only one.
    pub trees: Vec<PathBuf>,
    /// The folder in which the session began, where that is known.
    pub start: Option<PathBuf>,
    /// While a package's card is judged: that package's folder, from the root. For the card of a
    /// repository that holds this one, it is absolute.
    pub package: Option<PathBuf>,
    pub home: Option<PathBuf>,
    /// The value of `$TMPDIR`, or on Windows of `%TEMP%`.
    pub temp: Option<PathBuf>,
    /// In the names of its files, and of programs.
    pub case: LetterCase,
    /// More programs that run the rest of their line.
    pub wrappers: Vec<String>,
    /// More tools of MCP servers.
    pub tools: Vec<DeclaredTool>,
    /// The project's own check commands, by the name of their kind.
    pub checks: BTreeMap<String, Vec<String>>,
}

/// What the user's config says that a tool does, by the fields of its input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DeclaredTool {
    /// A name or a glob.
    pub name: String,
    pub role: ToolRole,
    /// It holds the path, the command or the statement.
    pub field: String,
    pub text: Option<String>,
    pub folder: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ToolRole {
    Reads,
    Writes,
    Edits,
    Deletes,
    Runs,
    Sql,
}

/// No project, and no agent.
impl Default for ProjectContext {
    fn default() -> Self {
        const NO_AGENT: AgentPaths = AgentPaths {
            folder: "",
            folder_variable: "",
            root_variable: "",
            worktrees: "",
            instructions: &[],
            local_instructions: "",
            notes: "",
        };
        Self::new("", &NO_AGENT)
    }
}

impl ProjectContext {
    pub fn new(root: impl Into<PathBuf>, agent: &'static AgentPaths) -> Self {
        Self {
            agent,
            root: root.into(),
            trees: Vec::new(),
            start: None,
            package: None,
            home: None,
            temp: None,
            case: LetterCase::Matters,
            wrappers: Vec::new(),
            tools: Vec::new(),
            checks: BTreeMap::new(),
        }
    }

    /// The path as a person would write it: from the root, else from `~`, else whole.
    pub fn show(&self, path: &Path) -> String {
        let from_root = self.case.inside(path, &self.root);
        let home = self.home.as_ref().filter(|_| from_root.is_none());
        match (
            from_root,
            home.and_then(|home| self.case.inside(path, home)),
        ) {
            (Some(inside), _) if inside.as_os_str().is_empty() => ".".to_owned(),
            (Some(inside), _) => inside.slashed().into_owned(),
            (None, Some(inside)) => Path::new("~").join(inside).slashed().into_owned(),
            (None, None) => path.slashed().into_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_shown_from_the_nearest_landmark() {
        let project = ProjectContext {
            home: Some("/h".into()),
            ..ProjectContext::new("/h/p", &crate::agent::claude::PATHS)
        };
        let shown = ["/h/p/a.rs", "/h/p", "/h/.claude", "/etc"].map(|p| project.show(Path::new(p)));
        assert_eq!(shown, ["a.rs", ".", "~/.claude", "/etc"]);
    }
}
