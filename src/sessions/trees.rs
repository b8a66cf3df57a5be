//! Which sessions are a project's: those of all its working trees, and of removed ones as far as
//! the hook or a transcript shows whose they were.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use memchr::memmem;
use rayon::prelude::*;

use crate::agent::TranscriptEntry;
use crate::agent::transcript::{self, Reader};
use crate::change::real_path;
use crate::evidence::{Event, ParsedCall};
use crate::project::{self, Env};
use crate::shell::Command;
use crate::store::Workspace;
use crate::store::journal::{LastRun, UnlistedTrees};
use crate::world::{ProjectContext, Unknown, logged, resolve};

/// A transcript that shows a worktree holds one of these. Few do, and only those are parsed.
const TELLTALES: [&str; 3] = [" worktree ", ".git/worktrees/", "--git-common-dir"];

/// The folders in and below which a project's sessions began.
pub struct ProjectFolders<'a> {
    env: &'a Env,
    /// None lies in another.
    folders: Vec<PathBuf>,
}

impl<'a> ProjectFolders<'a> {
    /// Looks into the transcripts for worktrees that have been removed since it last did.
    pub fn find(workspace: &'a Workspace) -> Self {
        let (env, main) = (&workspace.env, workspace.project.main_tree());
        let mut unlisted = UnlistedTrees::read(env, main);
        let before = unlisted.0.len();
        let known = Self::with(workspace, &unlisted);
        let shown_by_ours = LazyCell::new(|| trees_shown(&known.transcripts(), env));
        for (start, files) in starting_folders(env) {
            if known.holds(&start) || unlisted.0.contains_key(&start) {
                continue;
            }
            if !start.exists() {
                let by_hook = |folder: &&Path| {
                    LastRun::in_project(env, folder)
                        .is_some_and(|run| run.main_tree.as_deref() == Some(main))
                };
                let by_ours = || {
                    let mut gone = start.ancestors().take_while(|it| !it.exists());
                    gone.find(|it| shown_by_ours.iter().any(|tree| tree == it))
                };
                let by_its_own = || {
                    let shown = trees_shown(&files, env);
                    let is_ours =
                        |tree: &PathBuf| workspace.project.all_trees().any(|it| it == tree);
                    shown.iter().any(is_ours).then_some(&*start)
                };
                let tree = start
                    .ancestors()
                    .find(by_hook)
                    .or_else(by_ours)
                    .or_else(by_its_own);
                unlisted.0.insert(start.clone(), tree.map(Path::to_owned));
            } else if known.holds(&real_path(&start)) {
                unlisted.0.insert(start.clone(), Some(start));
            }
        }
        if unlisted.0.len() > before {
            unlisted.save(env, main);
        }
        Self::with(workspace, &unlisted)
    }

    /// As far as they are known with no transcript read: for the hook.
    pub fn known(workspace: &'a Workspace) -> Self {
        let main = workspace.project.main_tree();
        Self::with(workspace, &UnlistedTrees::read(&workspace.env, main))
    }

    fn with(workspace: &'a Workspace, unlisted: &UnlistedTrees) -> Self {
        let env = &workspace.env;
        let mut folders: Vec<_> = workspace.project.all_trees().map(Path::to_owned).collect();
        folders.extend(project::container_of(workspace.root(), env));
        folders.extend(unlisted.0.values().flatten().cloned());
        folders.sort();
        folders.dedup_by(|inner, outer| inner.starts_with(outer));
        Self { env, folders }
    }

    pub fn holds(&self, folder: &Path) -> bool {
        self.folders.iter().any(|own| folder.starts_with(own))
    }

    /// Whether a session began in one of them.
    pub fn began(&self, transcript: &Path) -> bool {
        match transcript::starting_folder(transcript) {
            Some(start) => self.holds(&start),
            None => (self.folders.iter()).any(|it| transcript::began_in(transcript, it)),
        }
    }

    /// The main transcripts that may be theirs, each once: see [`Self::began`].
    pub fn listing(&self) -> Vec<(PathBuf, Metadata)> {
        let each = (self.folders.iter()).flat_map(|it| transcript::listing(self.env, Some(it)));
        each.collect::<BTreeMap<_, _>>().into_iter().collect()
    }

    /// The main transcripts of their sessions, oldest first.
    pub fn transcripts(&self) -> Vec<PathBuf> {
        let mut files = self.listing();
        files.retain(|(file, _)| self.began(file));
        transcript::oldest_first(files)
    }
}

/// Each folder of transcripts, with the folder in which one of its sessions began.
fn starting_folders(env: &Env) -> impl Iterator<Item = (PathBuf, Vec<PathBuf>)> {
    let mut by_folder: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (file, _) in transcript::listing(env, None) {
        // Only Claude Code files its transcripts by the folder in which they began.
        let folder = match &env.claude_dir {
            Some(own) if file.starts_with(own) => file.parent().map(Path::to_owned),
            _ => transcript::starting_folder(&file),
        };
        by_folder.entry(folder).or_default().push(file);
    }
    by_folder.into_values().filter_map(|mut files| {
        let start = files
            .iter()
            .find_map(|it| transcript::starting_folder(it))?;
        files.sort();
        start.has_root().then_some((start, files))
    })
}

/// The working trees that some sessions show to be of the repository in which they began.
fn trees_shown(transcripts: &[PathBuf], env: &Env) -> Vec<PathBuf> {
    let may_show = |file: &&PathBuf| {
        let has_telltale = |bytes: Vec<u8>| {
            TELLTALES
                .iter()
                .any(|it| memmem::find(&bytes, it.as_bytes()).is_some())
        };
        fs::read(file).is_ok_and(has_telltale)
    };
    let telling: Vec<_> = transcripts.par_iter().filter(may_show).collect();
    telling
        .into_iter()
        .flat_map(|file| shown_in(file, env))
        .collect()
}

fn shown_in(file: &Path, env: &Env) -> Vec<PathBuf> {
    let (Some(start), Ok(records)) = (transcript::starting_folder(file), Reader::open(file)) else {
        return Vec::new();
    };
    let project = ProjectContext {
        home: env.home.clone(),
        ..ProjectContext::new(start, env.agent)
    };
    let mut trees = Vec::new();
    for record in records {
        if let TranscriptEntry::Event(Event::Finished(call, outcome)) = record.entry
            && call.input.contains("git")
        {
            let commands = ParsedCall::of(&call, &project, &Unknown).script.commands;
            let is_here = |it: &Command| {
                it.folder
                    .as_ref()
                    .is_some_and(|it| project.relative(it).is_some())
            };
            // What a line printed may be any of its commands'.
            let output = if commands.iter().all(is_here) {
                &*outcome.output
            } else {
                ""
            };
            let own = commands.iter().filter(|it| is_here(it));
            trees.extend(own.flat_map(|command| shown_by(command, output)));
        }
    }
    trees
}

/// The trees that a command names, or that stand in what it printed.
fn shown_by(command: &Command, output: &str) -> Vec<PathBuf> {
    let arguments = command.invocation.sorted();
    let words = output.split(|it: char| it.is_whitespace() || it == '\'');
    let paths = words.filter(|word| logged(word).has_root());
    let shown: Vec<&str> = match (
        command.program(),
        arguments.subcommand(),
        arguments.operand(1),
    ) {
        ("git", "worktree", "add" | "remove") => {
            let named = command
                .folder
                .iter()
                .map(|it| resolve(it, arguments.operand(2)));
            return named.collect();
        }
        ("git", "worktree", "list") => output.lines().filter_map(listed_tree).collect(),
        ("git", "rev-parse", _) if arguments.has("--git-common-dir") => paths
            .filter_map(|path| path.strip_suffix("/.git"))
            .collect(),
        ("git", ..) | ("cat", ".git", _) => {
            let split = paths.filter_map(|path| path.split_once("/.git/worktrees/"));
            split.map(|(main, _)| main).collect()
        }
        _ => Vec::new(),
    };
    shown
        .into_iter()
        .map(|it| logged(it).into_owned())
        .collect()
}

/// The path in `/app  1a2b3c4 [main]`, or in the porcelain form's `worktree /app`.
fn listed_tree(line: &str) -> Option<&str> {
    line.strip_prefix("worktree ").or_else(|| {
        let (start, _) = line
            .split_once(" [")
            .or_else(|| line.split_once(" (detached"))?;
        Some(start.rsplit_once(' ')?.0.trim_end())
    })
}
