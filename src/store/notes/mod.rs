//! Notes: Markdown files under `notes/` in either workbook, linked by ordinary links.
//!
//! `features::memory`, `recall` and `lint` call this.

mod format;
pub mod links;

use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use format::{with_body, with_field, with_title};

use super::Workspace;
use crate::change::{Change, read_text};
use crate::failure::Failure;
use crate::text::{self, FileName};
use crate::world::Slashed;

/// Goes before the name of one of the user's notes.
const USER_PREFIX: &str = "user:";
const DEEPEST_FOLDER: usize = 16;

#[derive(Debug, Clone, Serialize)]
pub struct Note {
    /// Its path under `notes/`, less `.md`: what commands take.
    pub name: String,
    pub title: String,
    pub kind: NoteKind,
    pub tags: Vec<String>,
    pub added: Option<Date>,
    pub scope: NoteScope,
    pub file: PathBuf,
    /// The text under the title.
    pub body: String,
    #[serde(skip)]
    pub links: Vec<links::Link>,
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum NoteKind {
    Pattern,
    Lesson,
    #[default]
    Insight,
    Preference,
    Topic,
}

/// Whose workbook a note is in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NoteScope {
    #[default]
    Project,
    User,
}

#[derive(Debug, Clone, Default)]
pub struct Draft {
    pub title: String,
    pub body: String,
    pub kind: NoteKind,
    pub tags: Vec<String>,
    pub folder: Option<String>,
    pub scope: NoteScope,
}

#[derive(Debug, Default)]
pub struct Notes {
    /// The project's, then the user's, each by name.
    pub all: Vec<Note>,
    /// Files that could not be read, and why.
    pub unreadable: Vec<(PathBuf, String)>,
}

impl NoteScope {
    fn folder(self, workspace: &Workspace) -> Option<PathBuf> {
        let workbook = match self {
            Self::Project => Some(workspace.workbook()),
            Self::User => workspace.user_workbook(),
        };
        Some(workbook?.join("notes"))
    }
}

impl Note {
    fn parse(scope: NoteScope, folder: &Path, file: PathBuf, text: &str) -> Self {
        let parts = format::parse(text);
        let inside = file
            .strip_prefix(folder)
            .unwrap_or(&file)
            .with_extension("");
        let prefix = if scope == NoteScope::User {
            USER_PREFIX
        } else {
            ""
        };
        Self {
            name: format!("{prefix}{}", inside.slashed()),
            title: parts.title.unwrap_or_else(|| inside.name().into_owned()),
            kind: parts.kind,
            tags: parts.tags,
            added: parts.added,
            scope,
            body: parts.body,
            links: links::find(&file, text),
            file,
        }
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags
            .iter()
            .any(|own| own.eq_ignore_ascii_case(tag.trim_start_matches('#')))
    }

    pub fn links_to(&self, other: &Self) -> bool {
        self.links.iter().any(|link| link.target == other.file)
    }
}

impl Notes {
    pub fn load(workspace: &Workspace) -> Self {
        let mut folders: Vec<_> = [NoteScope::Project, NoteScope::User]
            .into_iter()
            .filter_map(|scope| Some((scope, scope.folder(workspace)?)))
            .collect();
        folders.dedup_by(|a, b| a.1 == b.1);
        let mut notes = Self::default();
        for (scope, folder) in folders {
            let walk = walkdir::WalkDir::new(&folder)
                .max_depth(DEEPEST_FOLDER)
                .sort_by_file_name();
            let files = walk.into_iter().flatten().map(walkdir::DirEntry::into_path);
            // A link in a cloned repository could make any file on the machine a note.
            for file in files
                .filter(|file| file.has_extension("md"))
                .filter(|file| scope == NoteScope::User || workspace.holds(file))
            {
                match read_text(&file) {
                    Ok(text) => notes
                        .all
                        .extend(text.map(|text| Note::parse(scope, &folder, file, &text))),
                    Err(error) => notes.unreadable.push((file, error.to_string())),
                }
            }
        }
        notes
    }

    /// The notes with this name, else with this file name or title, in any letter case.
    pub fn matching(&self, typed: &str) -> Vec<&Note> {
        let typed = typed.trim().trim_end_matches(".md").to_lowercase();
        let by_name = self
            .all
            .iter()
            .filter(|note| note.name.to_lowercase() == typed);
        let is_meant = |note: &&Note| {
            let name = note.name.to_lowercase();
            let mut short = [name.trim_start_matches(USER_PREFIX)]
                .into_iter()
                .chain(name.rsplit('/').take(1));
            short.any(|short| short == typed) || note.title.to_lowercase() == typed
        };
        let exact: Vec<_> = by_name.collect();
        if exact.is_empty() {
            self.all.iter().filter(is_meant).collect()
        } else {
            exact
        }
    }

    pub fn find(&self, typed: &str) -> Result<&Note, Failure> {
        match self.matching(typed).as_slice() {
            [note] => Ok(note),
            [] => {
                let hint = text::hint(typed, self.all.iter().map(|note| note.name.as_str()), "");
                Err(
                    Failure::invalid(format!("there is no note {}{hint}", text::one_line(typed)))
                        .next("habits note list"),
                )
            }
            several => {
                let names = text::list(several.iter().map(|note| &note.name), "or");
                Err(Failure::invalid(format!("say which note: {names}")))
            }
        }
    }

    pub fn at(&self, file: &Path) -> Option<&Note> {
        self.all.iter().find(|note| note.file == file)
    }
}

/// Plans a new note, with its secrets masked. A note that is there already is never replaced.
pub fn add(workspace: &Workspace, change: &mut Change, draft: &Draft) -> Result<Note> {
    let no_home = || Failure::invalid("there is no home folder to keep your own notes in");
    let base = draft.scope.folder(workspace).ok_or_else(no_home)?;
    let title = text::mask(&text::one_line(&draft.title)).into_owned();
    if title.is_empty() {
        return Err(Failure::invalid("a note needs a title").into());
    }
    let mut folder = base.clone();
    for part in draft
        .folder
        .iter()
        .flat_map(|typed| typed.trim_end_matches('/').split(['/', '\\']))
    {
        let slug = text::slug(part);
        if slug.is_empty() {
            return Err(Failure::invalid(
                "a note's folder is made of plain names, such as api/auth",
            )
            .into());
        }
        folder.push(slug);
    }
    let stem = Some(text::slug(&title))
        .filter(|slug| !slug.is_empty())
        .unwrap_or_else(|| "note".to_owned());
    let (mut file, mut number) = (folder.join(format!("{stem}.md")), 1);
    while let Some(text) = change.read(&file)? {
        let there = Note::parse(draft.scope, &base, file, &text);
        if there.title.eq_ignore_ascii_case(&title) {
            let append = format!(
                "habits note edit {} --append TEXT",
                text::shell_quote(&there.name)
            );
            return Err(Failure::refused("there is a note with this title already")
                .in_file(there.file)
                .next(append)
                .into());
        }
        number += 1;
        file = folder.join(format!("{stem}-{number}.md"));
    }
    let text = format::render(&title, draft, workspace.env.today());
    change.write(&file, &text)?;
    Ok(Note::parse(draft.scope, &base, file, &text))
}

/// Tags as they are kept: no `#`, no spaces, nothing that YAML would read.
pub fn clean_tags<'a>(typed: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut tags: Vec<String> = Vec::new();
    for tag in typed
        .into_iter()
        .flat_map(|tags| tags.split(','))
        .map(text::slug)
    {
        if !tag.is_empty() && !tags.contains(&tag) {
            tags.push(tag);
        }
    }
    tags
}
