//! Where a card is to go, and the file that this means.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Planner;
use crate::agent::claude::loading::{self, Trigger};
use crate::card::{Scope, split_globs};
use crate::failure::Failure;
use crate::rules::cards::{CardSource, LiveCard};
use crate::store::workbook::Workbook;
use crate::store::{Workspace, rules};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Placement {
    pub scope: Scope,
    /// The globs of a path card.
    pub paths: Vec<String>,
    pub gate_only: bool,
}

pub(super) struct Target {
    pub source: CardSource,
    /// What a new id there starts with.
    pub series: String,
    /// The file's text if it is new.
    pub header: String,
}

impl Placement {
    pub fn at(scope: Scope) -> Self {
        Self {
            scope,
            ..Self::default()
        }
    }

    /// Path scope, for globs as a user types them: in lists, with `./`, or absolute.
    pub fn for_paths(workspace: &Workspace, typed: &[String]) -> Result<Self> {
        let mut paths: Vec<String> = Vec::new();
        for glob in typed.iter().flat_map(|list| split_globs(list)) {
            let glob = usable_glob(workspace.root(), &glob)?;
            if !paths.contains(&glob) {
                paths.push(glob);
            }
        }
        Ok(Self {
            scope: Scope::Path,
            paths,
            gate_only: false,
        })
    }

    /// Where a card is now.
    pub fn of(card: &LiveCard) -> Self {
        Self {
            scope: card.scope,
            paths: card.paths().to_vec(),
            gate_only: card.gate_only,
        }
    }

    pub(super) fn own_paths(&self) -> Vec<String> {
        if self.gate_only {
            self.paths.clone()
        } else {
            Vec::new()
        }
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} scope", self.scope)?;
        if !self.paths.is_empty() {
            write!(f, " ({})", self.paths.join(", "))?;
        }
        f.write_str(if self.gate_only { ", gate only" } else { "" })
    }
}

/// The glob in a form that Claude Code matches, or why it has none.
fn usable_glob(root: &Path, typed: &str) -> Result<String> {
    let inside = Path::new(typed)
        .strip_prefix(root)
        .ok()
        .and_then(Path::to_str);
    let glob = inside.unwrap_or(typed).trim_start_matches("./");
    let fault = if glob.split('/').any(|part| part == "..") || glob.starts_with("~/") {
        "leads out of the project, where it would match nothing"
    } else if matches!(glob, "" | "." | "**") {
        "covers the whole project: use `--scope project`"
    } else if glob.contains(char::is_control) || glob.contains("---") {
        "cannot be written in frontmatter"
    } else {
        return Ok(glob.to_owned());
    };
    Err(Failure::invalid(format!(
        "the glob `{}` {fault}",
        crate::text::one_line(typed)
    ))
    .into())
}

fn series(scope: Scope, file: &Path, paths: &[String]) -> String {
    if scope != Scope::Path {
        return scope.prefix().to_owned();
    }
    let slug = rules::slug_of_file(file).unwrap_or_else(|| rules::slug_of_paths(paths));
    format!("{}-{slug}", scope.prefix())
}

pub(super) fn series_of(card: &LiveCard) -> String {
    let own = card
        .id
        .parts()
        .filter(|_| card.id.scope() == Some(card.scope));
    own.map_or_else(
        || series(card.scope, &card.file, card.paths()),
        |(series, _)| series.to_owned(),
    )
}

pub(super) fn header_of(source: &CardSource) -> String {
    if source.gate_only {
        return rules::GATES_HEADER.to_owned();
    }
    rules::header(
        source.scope,
        source.trigger.as_ref().map_or(&[], Trigger::globs),
    )
}

impl Planner<'_> {
    pub(super) fn target(&mut self, placement: &Placement) -> Result<Target> {
        let Placement {
            scope,
            paths,
            gate_only,
        } = placement;
        let (folder, workbook) = match scope {
            Scope::System => self.user_folders()?,
            Scope::Project | Scope::Path => self.project_folders()?,
            Scope::Session => return self.session_target(*gate_only),
        };
        if *scope == Scope::Path && paths.is_empty() {
            let failure =
                Failure::invalid("a path card needs to know its files: add `--paths GLOB`");
            return Err(failure.into());
        }
        let workbook = Workbook::at(workbook);
        let rules_file = match scope {
            Scope::Path => self.path_file(&folder, paths)?,
            _ => rules::main_file(&folder),
        };
        let series = series(*scope, &rules_file, paths);
        let is_scoped = *scope == Scope::Path && !gate_only;
        let source = CardSource {
            file: if *gate_only {
                workbook.gates_file()
            } else {
                rules_file
            },
            scope: if *scope == Scope::Path && *gate_only {
                Scope::Project
            } else {
                *scope
            },
            trigger: is_scoped.then(|| Trigger::new(self.workspace.root(), paths.clone())),
            gate_only: *gate_only,
            workbook,
            package: None,
        };
        self.target_in(source, series)
    }

    fn target_in(&mut self, source: CardSource, series: String) -> Result<Target> {
        let known = self.cards.source_of(&source.file);
        if known.is_some_and(|known| known.scope != source.scope) {
            let message = format!(
                "this file has `paths`, so a card in it would not have {} scope",
                source.scope
            );
            return Err(Failure::refused(message).in_file(&source.file).into());
        }
        // Claude Code may not load the file, and the ids in it are taken all the same.
        if known.is_none()
            && let Some(text) = self.change.read(&source.file)?
        {
            self.cards.reread(source.clone(), &text);
        }
        Ok(Target {
            header: header_of(&source),
            source,
            series,
        })
    }

    fn user_folders(&self) -> Result<(PathBuf, PathBuf)> {
        let folders = self
            .workspace
            .env
            .claude_dir
            .clone()
            .zip(self.workspace.user_workbook());
        let message =
            "there is no home folder for a system card: set HOME, or use `--scope project`";
        Ok(folders.ok_or_else(|| Failure::invalid(message))?)
    }

    fn project_folders(&self) -> Result<(PathBuf, PathBuf)> {
        let folder = self.workspace.agent_folder();
        if self.workspace.env.claude_dir.as_ref() == Some(&folder) {
            let message = "the home folder is no project: run this in one, or use `--scope system`";
            return Err(Failure::invalid(message).into());
        }
        Ok((folder, self.workspace.workbook()))
    }

    fn session_target(&mut self, gate_only: bool) -> Result<Target> {
        if gate_only {
            return Err(Failure::invalid(
                "a session card cannot be gate-only: give it another scope",
            )
            .into());
        }
        let source = CardSource::of_session(self.session()?);
        self.target_in(source, Scope::Session.prefix().to_owned())
    }

    /// The journal of the session that runs this command, or else of the project's latest.
    pub fn session(&self) -> Result<&crate::store::journal::Journal> {
        let failure = || {
            Failure::refused("there is no session: the hook has seen none in this project")
                .detail("Run this from inside Claude Code, with the hook installed.")
                .next("habits doctor")
        };
        Ok(self.cards.session().ok_or_else(failure)?)
    }

    /// Our file for exactly these globs, or a free name for a new one.
    fn path_file(&mut self, folder: &Path, paths: &[String]) -> Result<PathBuf> {
        let is_same = |globs: &[String]| {
            globs.len() == paths.len() && globs.iter().all(|glob| paths.contains(glob))
        };
        let known = self.cards.sources().iter().find(|source| {
            source.file.starts_with(folder)
                && rules::slug_of_file(&source.file).is_some()
                && source
                    .trigger
                    .as_ref()
                    .is_some_and(|trigger| is_same(trigger.globs()))
        });
        if let Some(source) = known {
            return Ok(source.file.clone());
        }
        let slug = rules::slug_of_paths(paths);
        let (mut file, mut number) = (rules::path_file(folder, &slug), 1);
        while self
            .change
            .read(&file)?
            .is_some_and(|text| !is_same(&loading::paths_of(&text)))
        {
            number += 1;
            file = rules::path_file(folder, &format!("{slug}{number}"));
        }
        Ok(file)
    }
}
