//! The other branches of a repository, local and remote: the work that may yet be merged in.

use std::path::{Path, PathBuf};

use super::{git, working_tree};

/// The latest are looked at.
const MOST_BRANCHES: &str = "--count=200";

#[derive(Debug)]
pub struct OtherBranches {
    folder: PathBuf,
    commits: Vec<String>,
}

impl OtherBranches {
    /// `None` outside a repository, and in one that has only the branch that is checked out.
    pub fn of(folder: &Path) -> Option<Self> {
        working_tree(folder)?;
        let options = [
            "--sort=-committerdate",
            MOST_BRANCHES,
            "--format=%(HEAD)%(objectname)",
        ];
        let arguments = ["for-each-ref"].into_iter().chain(options);
        let listed = git::text(folder, arguments.chain(["refs/heads", "refs/remotes"])).ok()?;
        let others = listed.lines().filter_map(|line| line.strip_prefix(' '));
        let mut commits: Vec<_> = others.map(str::to_owned).collect();
        commits.dedup();
        (!commits.is_empty()).then(|| Self {
            folder: folder.to_owned(),
            commits,
        })
    }

    /// Each match of an extended regex in their files under these paths.
    pub fn matches(&self, regex: &str, paths: &[&Path]) -> Vec<String> {
        let mut git = git::command(&self.folder);
        // A partial clone would go to the network for what it lacks.
        git.env("GIT_NO_LAZY_FETCH", "1")
            .args([
                "grep",
                "-hoiIE",
                "--no-color",
                "--no-line-number",
                "--no-column",
                "-e",
                regex,
            ])
            .args(&self.commits)
            .arg("--")
            .args(paths);
        let printed = git.output().map(|output| output.stdout).unwrap_or_default();
        String::from_utf8_lossy(&printed)
            .lines()
            .map(str::to_owned)
            .collect()
    }
}

/// A file as it was in the common ancestor, on our side and on theirs, while git has it in conflict.
/// One that both sides added has an empty ancestor.
pub fn conflicting_versions(file: &Path) -> Option<[String; 3]> {
    let (folder, name) = (file.parent()?, file.file_name()?.to_str()?);
    let stage = |number: u8| {
        let bytes = git::run(folder, ["cat-file", "blob", &format!(":{number}:./{name}")]).ok()?;
        let text = String::from_utf8(bytes).ok()?;
        Some(text.trim_start_matches('\u{feff}').to_owned())
    };
    let (ours, theirs) = (stage(2)?, stage(3)?);
    Some([stage(1).unwrap_or_default(), ours, theirs])
}
