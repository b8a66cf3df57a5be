//! What a session's context holds before the first prompt, why, and at what cost.
//!
//! `habits context` calls this.

mod listing;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use listing::{Listing, ListingEntry};

use crate::agent::claude::loading::{
    FrontmatterFault, InstructionFile, Loading, Origin, Place, ProblemKind, Role, Skip, Skipped,
};
use crate::store::Workspace;
use crate::text::tokens;
use crate::text::{FileName, list};

const DOCUMENTS: &str = "md mdc mdx txt rst";

#[derive(Debug, Serialize)]
pub struct Inventory {
    /// The folder that the session starts in.
    pub start: PathBuf,
    /// The file that was asked about. Of the on-demand files, only those that it adds are listed.
    pub touched: Option<String>,
    pub files: Vec<LoadedFile>,
    /// The total of the files that always load.
    pub lines: usize,
    pub tokens: usize,
    pub line_budget: usize,
    pub not_loaded: Vec<NotLoaded>,
    #[serde(flatten)]
    pub listing: Listing,
}

#[derive(Debug, Serialize)]
pub struct LoadedFile {
    pub path: PathBuf,
    pub loads: Loads,
    /// As the model sees them: without frontmatter and comments.
    pub lines: usize,
    pub tokens: usize,
    pub origin: Origin,
    pub role: Role,
    pub why: String,
    pub paths: Vec<String>,
    pub imported_from: Option<Place>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub shown: String,
    /// How many importers stand above it in its part of the report.
    #[serde(skip)]
    pub depth: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loads {
    Always,
    OnDemand,
}

#[derive(Debug, Serialize)]
pub struct NotLoaded {
    pub path: PathBuf,
    pub why: String,
    pub imported_from: Option<Place>,
    #[serde(skip)]
    pub shown: String,
}

/// The context of a session that starts in the working folder, and then perhaps touches a path.
pub fn inventory(workspace: &Workspace, touched: Option<&Path>) -> Inventory {
    let start = &workspace.env.cwd;
    let mut loading = Loading::at(start, &workspace.env);
    loading.add_memory();
    match touched {
        Some(path) => loading.reach(path),
        None => loading.reach_all(),
    }
    // A folder stands for a file in it.
    let probe = touched.map(|it| {
        if it.is_dir() {
            it.join("_")
        } else {
            it.to_owned()
        }
    });
    let is_wanted = |file: &&InstructionFile| probe.as_ref().is_none_or(|it| file.applies_to(it));
    let mut files = Vec::new();
    let mut above: HashMap<&Path, (bool, usize)> = HashMap::new();
    for file in loading.files.iter().filter(is_wanted) {
        let importer = (file.imported_from.as_ref()).and_then(|it| above.get(it.file.as_path()));
        let beside = importer.filter(|(always, _)| *always == file.loads_always());
        let depth = beside.map_or(0, |(_, depth)| depth + 1);
        above.insert(&file.path, (file.loads_always(), depth));
        files.push(describe(workspace, file, depth));
    }
    let always = || files.iter().filter(|file| file.loads == Loads::Always);
    Inventory {
        start: start.clone(),
        touched: touched.map(|path| workspace.show(path)),
        lines: always().map(|file| file.lines).sum(),
        tokens: always().map(|file| file.tokens).sum(),
        line_budget: workspace.config.budgets.lines,
        not_loaded: (loading.skipped.iter())
            .filter_map(|skipped| not_loaded(workspace, skipped))
            .collect(),
        listing: Listing::of(workspace),
        files,
    }
}

fn describe(workspace: &Workspace, file: &InstructionFile, depth: usize) -> LoadedFile {
    let seen = file.seen();
    let problems = file.problems().into_iter();
    LoadedFile {
        path: file.path.clone(),
        loads: if file.loads_always() {
            Loads::Always
        } else {
            Loads::OnDemand
        },
        lines: crate::text::lines(&seen).count(),
        tokens: tokens(&seen),
        origin: file.origin,
        role: file.role,
        why: why(workspace, file, depth),
        paths: file.paths().to_vec(),
        imported_from: file.imported_from.clone(),
        warnings: problems
            .filter_map(|it| warning(&it.kind, it.line))
            .collect(),
        shown: workspace.show(&file.path),
        depth,
    }
}

fn why(workspace: &Workspace, file: &InstructionFile, depth: usize) -> String {
    match (&file.trigger, &file.imported_from) {
        (Some(trigger), _) if !trigger.globs().is_empty() => {
            let globs = list(trigger.globs(), "or");
            if trigger.base() == workspace.root() {
                format!("for {globs}")
            } else {
                format!("for {globs} in {}/", workspace.show(trigger.base()))
            }
        }
        (_, Some(place)) if depth > 0 => format!("imported at line {}", place.line),
        (_, Some(place)) => format!("imported by {}", workspace.show(&place.file)),
        (Some(trigger), None) => format!("for files in {}/", workspace.show(trigger.base())),
        (None, None) => match (file.origin, file.role) {
            (Origin::Managed, _) => "your organisation's policy",
            (Origin::Memory, _) => "auto memory",
            (Origin::User, _) => "yours, in every project",
            (Origin::Local, _) => "yours, in this project",
            _ if !file.path.starts_with(workspace.root()) => "in a folder above",
            (_, Role::Rule) => "a rule with no paths",
            (_, Role::AgentsMd) => "shared with other agents",
            _ => "the project's",
        }
        .to_owned(),
    }
}

/// Only what changes when a file loads, or what is read of it. The rest is for `lint`.
fn warning(problem: &ProblemKind, line: usize) -> Option<String> {
    let words = match problem {
        ProblemKind::Garbled => return Some("not UTF-8, so the model gets it garbled".into()),
        ProblemKind::Frontmatter(fault) => match fault {
            FrontmatterFault::Invalid(cause) => format!("the frontmatter is ignored: {cause}"),
            FrontmatterFault::UnquotedGlob(glob) => format!("{glob} needs quotes"),
            FrontmatterFault::WrongKey(key) => format!("Claude Code reads paths:, not {key}:"),
            FrontmatterFault::NoGlobs => "paths: holds no glob".into(),
            FrontmatterFault::NotFirst => "frontmatter must open the file".into(),
            FrontmatterFault::LoneCr => "the frontmatter's lines end in a lone CR".into(),
            FrontmatterFault::Unclosed => "the frontmatter is not closed".into(),
            FrontmatterFault::EndsEarly => "--- ends the frontmatter early".into(),
        },
        ProblemKind::PathsIgnored => "paths: means nothing here".into(),
        ProblemKind::CommentSwallows { last_line } => {
            format!("an unclosed comment hides all up to line {last_line}")
        }
        _ => return None,
    };
    Some(format!("line {line}: {words}"))
}

fn not_loaded(workspace: &Workspace, skipped: &Skipped) -> Option<NotLoaded> {
    let why = match &skipped.reason {
        Skip::Cycle => return None,
        // Most `@words` that lead nowhere are names of people or packages.
        Skip::Missing | Skip::Folder if !skipped.path.has_extension(DOCUMENTS) => return None,
        Skip::Missing => "there is no such file".into(),
        Skip::Folder => "it is a folder".into(),
        Skip::Empty => "nothing is left without comments and frontmatter".into(),
        Skip::TooLarge => "it is over 4 MiB".into(),
        Skip::Unreadable(cause) => format!("it cannot be read: {cause}"),
        Skip::Excluded(pattern) => format!("claudeMdExcludes has {pattern}"),
        Skip::HiddenBy(file) => format!("{} hides it", workspace.show(file)),
        Skip::CopyOf(file) => format!("it is a copy of {}", workspace.show(file)),
        Skip::WrongExtension => "a rule's name must end in .md".into(),
        Skip::Outside => "it is outside the start folder, and not approved".into(),
        Skip::NotText => "Claude Code imports no file of this type".into(),
        Skip::TooDeep => "it is more than four imports away".into(),
    };
    let from = skipped.imported_from.as_ref();
    let from = from.map(|it| format!(" (imported at {}:{})", workspace.show(&it.file), it.line));
    Some(NotLoaded {
        path: skipped.path.clone(),
        why: why + &from.unwrap_or_default(),
        imported_from: skipped.imported_from.clone(),
        shown: workspace.show(&skipped.path),
    })
}
