//! The tools about what is known of the project.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fence;
use super::tool::{Tool, drawn, needed, record, shown};
use crate::features::debt;
use crate::features::learn::recall;
use crate::features::memory::note::{self, Edit, Filter};
use crate::features::memory::{brief, profile};
use crate::store::Workspace;
use crate::store::notes::{Draft, NoteKind, NoteScope};
use crate::view::debt::DebtView;
use crate::view::{self, Report};

/// Search this project's past errors and fixes, corrections, cases, cards and notes.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Recall {
    /// Words, a path or an error message
    query: String,
    limit: Option<NonZeroUsize>,
}

impl Tool for Recall {
    const NAME: &'static str = "recall";

    fn call(self, workspace: &Workspace) -> Result<String> {
        let request = recall::RecallRequest {
            agent: None,
            query: self.query,
            all: false,
            kinds: Vec::new(),
            limit: self.limit.map_or(recall::USUAL_HITS, NonZeroUsize::get),
        };
        Ok(shown(&recall::search(workspace, &request, &|_| ())?))
    }
}

/// Keep and read linked Markdown notes: lessons, patterns, topic pages.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Note {
    action: NoteAction,
    /// Its title, or the name of one that exists
    #[serde(rename = "note")]
    name: Option<String>,
    /// For add and append
    text: Option<String>,
    kind: Option<NoteKind>,
    #[serde(default)]
    tags: Vec<String>,
    /// The other note, for link and unlink
    to: Option<String>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum NoteAction {
    Add,
    List,
    Show,
    Append,
    Link,
    Unlink,
    Forget,
}

impl Tool for Note {
    const NAME: &'static str = "note";
    const WRITES: bool = true;

    fn call(self, workspace: &Workspace) -> Result<String> {
        let Self {
            action,
            name,
            text,
            kind,
            tags,
            to,
        } = self;
        let (name, to) = (needed(name, "note"), needed(to, "to"));
        match action {
            NoteAction::Add => {
                let draft = Draft {
                    title: name?,
                    body: text.unwrap_or_default(),
                    kind: kind.unwrap_or_default(),
                    tags,
                    folder: None,
                    scope: NoteScope::Project,
                };
                record(workspace, || note::add(workspace, &draft))
            }
            NoteAction::List => {
                let folder = None;
                Ok(shown(&note::list(
                    workspace,
                    &Filter { kind, tags, folder },
                )))
            }
            NoteAction::Show => Ok(shown(&note::show(workspace, &name?, 1)?)),
            NoteAction::Append => {
                let edit = Edit {
                    append: Some(needed(text, "text")?),
                    kind,
                    tags,
                    ..Edit::default()
                };
                record(workspace, || note::edit(workspace, &name?, &edit))
            }
            NoteAction::Link => record(workspace, || note::link(workspace, &name?, &to?)),
            NoteAction::Unlink => record(workspace, || note::unlink(workspace, &name?, &to?)),
            NoteAction::Forget => record(workspace, || note::forget(workspace, &name?)),
        }
    }
}

/// Assemble one prompt from the profile, the open task, the cards, and notes or files.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Brief {
    /// Topics and files
    subjects: Vec<String>,
    /// The budget
    tokens: Option<usize>,
}

impl Tool for Brief {
    const NAME: &'static str = "brief";

    fn call(self, workspace: &Workspace) -> Result<String> {
        let request = brief::BriefRequest {
            subjects: &self.subjects,
            tokens: self.tokens.unwrap_or(brief::USUAL_TOKENS),
            reaches_outside: false,
        };
        let brief = brief::assemble(workspace, &request)?;
        Ok(drawn(|page| {
            brief.text(page);
            page.gap();
            view::brief::account(&brief, page);
        }))
    }
}

/// The project's languages, stack, package manager and check commands.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Profile {}

impl Tool for Profile {
    const NAME: &'static str = "profile";

    fn call(self, workspace: &Workspace) -> Result<String> {
        Ok(shown(&profile::overview(workspace)))
    }
}

/// Scan for broken rules, TODOs, skipped tests, suppressed checks, huge files and duplicates.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Debt {
    /// Files or folders; the whole project if none
    paths: Vec<PathBuf>,
    /// List every item
    long: bool,
}

impl Tool for Debt {
    const NAME: &'static str = "debt";

    fn call(self, workspace: &Workspace) -> Result<String> {
        (self.paths.iter()).try_for_each(|path| fence::admit(workspace, path))?;
        Ok(shown(&DebtView {
            debt: debt::scan(workspace, &self.paths, &|_| ())?,
            lists_all: self.long,
            recorded: false,
        }))
    }
}
