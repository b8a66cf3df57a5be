//! What git says has changed: the files, the commits and the branch.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::snapshot::Revision;
use super::tree::Object;
use super::waiver::{TRAILER, Waiver};
use super::{DiffSource, message};
use crate::failure::Failure;
use crate::project::{Env, git};

/// Branches that nobody made for this change.
const TRUNKS: [&str; 4] = ["main", "master", "trunk", "develop"];
/// Where CI services name the branch, since they check out a detached head.
const BRANCH_VARIABLES: [&str; 6] = [
    "GITHUB_HEAD_REF",
    "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
    "CI_COMMIT_BRANCH",
    "BITBUCKET_BRANCH",
    "BUILDKITE_BRANCH",
    "CIRCLE_BRANCH",
];
/// The committer of a pull request that was squashed or rebased on the web.
const WEB_COMMITTER: &str = "noreply@github.com";

#[derive(Debug)]
pub struct Range {
    pub base: Revision,
    /// Where the change branched off the base.
    pub fork: Revision,
    pub tip: Revision,
    pub waivers: Vec<Waiver>,
    pub files: Vec<Changed>,
    /// Oldest first. A merge is left out: git words it, and its changes are in other commits.
    pub commits: Vec<Commit>,
    pub branch: Option<String>,
    pub is_on_trunk: bool,
    /// A merge is staged.
    pub is_merge: bool,
    pub uncommitted: bool,
}

/// Paths, here and in a commit, are from the project's root.
#[derive(Debug)]
pub struct Changed {
    pub path: PathBuf,
    pub moved_from: Option<PathBuf>,
    pub before: Object,
    pub after: Object,
}

#[derive(Debug, Default)]
pub struct Commit {
    /// `None` for the commit that is about to be made.
    pub id: Option<String>,
    pub message: Option<String>,
    pub files: Vec<PathBuf>,
    /// It was made on some other branch than the one that holds it now.
    pub was_merged_in: bool,
}

impl Range {
    pub fn read(root: &Path, source: &DiffSource, branch: Option<String>) -> Result<Self> {
        git::run(root, ["rev-parse", "--git-dir"])?;
        match source {
            DiffSource::Since(typed) => Self::since(root, typed, branch),
            DiffSource::Staged(message) => Self::staged(root, message.as_deref(), branch),
        }
    }

    fn since(root: &Path, typed: &str, branch: Option<String>) -> Result<Self> {
        let ends = typed.split_once("...").or_else(|| typed.split_once(".."));
        let (base, tip) = ends.unwrap_or((typed, ""));
        let tip = if tip.is_empty() { "HEAD" } else { tip };
        let (from, to) = (commit_named(root, base)?, commit_named(root, tip)?);
        let fork = git::text(root, ["merge-base", &from, &to]).map_err(|_| {
            or_shallow(
                root,
                format!("`{base}` and `{tip}` have no commit in common"),
            )
        })?;
        let branch = branch.or_else(|| match tip {
            "HEAD" => current_branch(root),
            _ => branch_named(root, tip),
        });
        let is_on_trunk = branch.as_deref().is_some_and(|name| is_trunk(root, name));
        let span = format!("{from}..{to}");
        refuse_if_cut_short(root, &span)?;
        let mut commits = commits(root, &span)?;
        if is_on_trunk {
            let own = git::text(root, ["rev-list", "--first-parent", &span, "--"])?;
            let own: HashSet<_> = own.lines().collect();
            for commit in &mut commits {
                commit.was_merged_in |= commit.id.as_deref().is_some_and(|id| !own.contains(id));
            }
        }
        Ok(Self {
            files: changes(root, &[&fork, &to])?,
            commits,
            branch,
            is_on_trunk,
            uncommitted: tip == "HEAD" && !changes(root, &[&to])?.is_empty(),
            is_merge: false,
            waivers: waivers(root, &span)?,
            base: Revision::Commit(from),
            fork: Revision::Commit(fork),
            tip: Revision::Commit(to),
        })
    }

    fn staged(root: &Path, message_file: Option<&Path>, branch: Option<String>) -> Result<Self> {
        let message = message_file
            .map(|it| message::stored(root, it))
            .transpose()?;
        let waivers = Waiver::all_in(message.as_deref().unwrap_or_default(), None);
        let base = commit_named(root, "HEAD").map_or(Revision::Empty, Revision::Commit);
        let mut files = changes(root, &["--cached"])?;
        let mut commits = Vec::new();
        let merged = commit_named(root, "MERGE_HEAD").ok();
        if let Some(other) = &merged {
            // What a merge takes whole from the other side is not this commit's doing.
            let differing = changes(root, &["--cached", other])?;
            let differing: HashSet<_> = differing.iter().map(|file| &file.path).collect();
            files.retain(|file| differing.contains(&file.path));
        } else if !files.is_empty() || message.is_some() {
            let paths = (files.iter()).flat_map(|it| it.moved_from.iter().chain([&it.path]));
            commits.push(Commit {
                message,
                files: paths.cloned().collect(),
                ..Commit::default()
            });
        }
        let branch = branch.or_else(|| current_branch(root));
        Ok(Self {
            files,
            commits,
            is_on_trunk: branch.as_deref().is_some_and(|name| is_trunk(root, name)),
            branch,
            uncommitted: false,
            is_merge: merged.is_some(),
            waivers,
            fork: base.clone(),
            base,
            tip: Revision::Index,
        })
    }
}

fn commit_named(root: &Path, name: &str) -> Result<String> {
    let id = |name: &str| {
        let revision = format!("{name}^{{commit}}");
        git::text(
            root,
            ["rev-parse", "--verify", "-q", "--end-of-options", &revision],
        )
    };
    // A CI checkout has no local branch for the base.
    let found = id(name).or_else(|_| id(&format!("origin/{name}")));
    found.map_err(|_| or_shallow(root, format!("git knows no commit `{name}`")).into())
}

/// The failure, with the likely cause if history is missing.
fn or_shallow(root: &Path, message: String) -> Failure {
    let answer = git::text(root, ["rev-parse", "--is-shallow-repository"]);
    if !answer.is_ok_and(|answer| answer == "true") {
        return Failure::invalid(message);
    }
    Failure::invalid(format!("{message}: this is a shallow clone"))
        .detail("In GitHub Actions, give actions/checkout `fetch-depth: 0`.")
        .next("git fetch --unshallow")
}

/// The last commit of a shallow clone looks as if it had added every file.
fn refuse_if_cut_short(root: &Path, span: &str) -> Result<()> {
    let parentless = git::text(root, ["rev-list", "--max-parents=0", span, "--"])?;
    for id in parentless.lines() {
        let object = git::text(root, ["cat-file", "commit", id])?;
        if (object.lines().nth(1)).is_some_and(|line| line.starts_with("parent ")) {
            return Err(or_shallow(root, "some of the commits are missing".into()).into());
        }
    }
    Ok(())
}

fn current_branch(root: &Path) -> Option<String> {
    let pushed = || Some((Env::text("GITHUB_REF")?.strip_prefix("refs/heads/")?).to_owned());
    git::branch(root)
        .or_else(|| BRANCH_VARIABLES.into_iter().find_map(Env::text))
        .or_else(pushed)
}

fn branch_named(root: &Path, name: &str) -> Option<String> {
    let question = ["rev-parse", "--verify", "-q", "--symbolic-full-name"];
    let full = git::text(root, question.into_iter().chain(["--end-of-options", name])).ok()?;
    let remote = || Some(full.strip_prefix("refs/remotes/")?.split_once('/')?.1);
    Some(full.strip_prefix("refs/heads/").or_else(remote)?.to_owned())
}

fn is_trunk(root: &Path, branch: &str) -> bool {
    TRUNKS.contains(&branch) || branch_named(root, "origin/HEAD").is_some_and(|it| it == branch)
}

/// Each record is `:MODE MODE ID ID STATUS`, then its path, or the two of a rename.
fn changes(root: &Path, sides: &[&str]) -> Result<Vec<Changed>> {
    let options = "diff --raw -z --no-abbrev --no-color --find-renames --relative".split(' ');
    let printed = git::text(root, options.chain(sides.iter().copied()).chain(["--"]))?;
    let object = |mode: &str, id: &str| match mode.trim_start_matches(':') {
        "000000" => Object::Absent,
        "120000" | "160000" => Object::Link,
        _ => Object::Blob(id.to_owned()),
    };
    let mut fields = printed.split_terminator('\0');
    let mut changes = Vec::new();
    while let Some(record) = fields.next() {
        let [old_mode, new_mode, old, new, status] = record.split(' ').collect::<Vec<_>>()[..]
        else {
            anyhow::bail!("cannot understand git's diff at `{record}`");
        };
        let mut path = || PathBuf::from(fields.next().unwrap_or_default());
        let file = Changed {
            moved_from: status.starts_with('R').then(&mut path),
            path: path(),
            before: object(old_mode, old),
            after: object(new_mode, new),
        };
        // A file with an open conflict has no text yet.
        if status != "U" {
            changes.push(file);
        }
    }
    Ok(changes)
}

/// Each commit is an empty field, `ID COMMITTER` and the message, then a field a file.
fn commits(root: &Path, span: &str) -> Result<Vec<Commit>> {
    let options = "log -z --reverse --no-merges --no-color --no-show-signature --no-renames \
                   --name-only --relative --encoding=UTF-8";
    let rest = ["--format=%x00%H %ce%n%B", span, "--"];
    let printed = git::text(root, options.split(' ').chain(rest))?;
    let mut fields = printed.split_terminator('\0');
    let mut commits: Vec<Commit> = Vec::new();
    while let Some(field) = fields.next() {
        if field.is_empty() {
            let text = fields.next().unwrap_or_default();
            let (header, message) = text.split_once('\n').unwrap_or((text, ""));
            let (id, committer) = header.split_once(' ').unwrap_or((header, ""));
            commits.push(Commit {
                id: Some(id.to_owned()),
                message: Some(message.trim_end().to_owned()),
                files: Vec::new(),
                was_merged_in: committer == WEB_COMMITTER,
            });
        } else if let Some(commit) = commits.last_mut() {
            commit.files.push(field.trim_start_matches('\n').into());
        }
    }
    Ok(commits)
}

/// A merge commit's too.
fn waivers(root: &Path, span: &str) -> Result<Vec<Waiver>> {
    let options = "log -z --reverse -i --no-color --no-show-signature --encoding=UTF-8";
    let rest = ["--format=%H%n%B", "--grep", TRAILER, span, "--"];
    let printed = git::text(root, options.split(' ').chain(rest))?;
    let commits = printed.split('\0').filter_map(|it| it.split_once('\n'));
    Ok(commits
        .flat_map(|(id, message)| Waiver::all_in(message, Some(id)))
        .collect())
}
