//! `habits note`: what was learned, kept out of the context until it is asked for.

use std::collections::{HashSet, VecDeque};

use anyhow::Result;
use serde::Serialize;

use crate::change::{Change, Plan, read_text};
use crate::failure::Failure;
use crate::store::Workspace;
use crate::store::notes::{self, Draft, Note, NoteKind, Notes, links};
use crate::text;

#[derive(Debug, Serialize)]
pub struct Noted {
    /// The note's name.
    pub name: String,
    pub message: String,
}

#[derive(Debug, Default, clap::Args)]
pub struct Filter {
    #[arg(long, alias = "type", ignore_case = true)]
    pub kind: Option<NoteKind>,
    /// Only those with this tag. May be repeated
    #[arg(long = "tag", value_name = "TAG")]
    pub tags: Vec<String>,
    /// Only those in this folder
    #[arg(long)]
    pub folder: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Listing {
    pub notes: Vec<Note>,
    /// How many the filter left out.
    pub filtered_out: usize,
    pub unreadable: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub note: Note,
    pub links: Vec<String>,
    pub backlinks: Vec<String>,
    /// The notes within reach by links in either direction, nearest first.
    pub related: Vec<Related>,
}

#[derive(Debug, Serialize)]
pub struct Related {
    pub name: String,
    pub title: String,
    pub depth: usize,
    /// The note from which it was reached.
    pub via: String,
    /// It links to that note, and not the other way.
    pub is_backlink: bool,
}

#[derive(Debug, Default, PartialEq, Eq, clap::Args)]
#[group(skip)]
pub struct Edit {
    #[arg(long)]
    pub title: Option<String>,
    /// Replace the text; - reads standard input
    #[arg(long, allow_hyphen_values = true)]
    pub text: Option<String>,
    /// Add a paragraph; - reads standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub append: Option<String>,
    #[arg(long, alias = "type", ignore_case = true)]
    pub kind: Option<NoteKind>,
    /// Add a tag
    #[arg(long = "tag", value_name = "TAG")]
    pub tags: Vec<String>,
    /// Take a tag away
    #[arg(long = "remove-tag", value_name = "TAG")]
    pub removed_tags: Vec<String>,
}

fn planned(mut change: Change, verb: &str, note: &Note, message: String) -> Plan<Noted> {
    change.title = format!("note {verb} {}", note.name);
    let name = note.name.clone();
    let report = Noted { name, message };
    Plan { change, report }
}

fn edited(change: Change, note: &Note) -> Plan<Noted> {
    planned(change, "edit", note, format!("Updated {}", note.name))
}

pub fn add(workspace: &Workspace, draft: &Draft) -> Result<Plan<Noted>> {
    let mut change = Change::default();
    let note = notes::add(workspace, &mut change, draft)?;
    let message = format!("Noted {} in {}", note.name, workspace.show(&note.file));
    Ok(planned(change, "add", &note, message))
}

pub fn list(workspace: &Workspace, filter: &Filter) -> Listing {
    let Notes {
        all: mut notes,
        unreadable,
    } = Notes::load(workspace);
    let total = notes.len();
    let is_in = |note: &Note, folder: &String| {
        note.name
            .trim_start_matches("user:")
            .starts_with(&format!("{}/", folder.trim_end_matches('/')))
    };
    notes.retain(|note| {
        filter.kind.is_none_or(|kind| kind == note.kind)
            && filter.tags.iter().all(|tag| note.has_tag(tag))
            && filter.folder.iter().all(|folder| is_in(note, folder))
    });
    let unreadable = unreadable
        .iter()
        .map(|(file, cause)| format!("{}: {cause}", workspace.show(file)));
    Listing {
        filtered_out: total - notes.len(),
        notes,
        unreadable: unreadable.collect(),
    }
}

pub fn show(workspace: &Workspace, name: &str, depth: usize) -> Result<Shown> {
    let notes = Notes::load(workspace);
    let note = notes.find(name)?;
    let names = |is_wanted: &dyn Fn(&Note) -> bool| {
        notes
            .all
            .iter()
            .filter(|other| is_wanted(other))
            .map(|other| other.name.clone())
            .collect()
    };
    let (mut related, mut seen, mut queue) = (
        Vec::new(),
        HashSet::from([&note.name]),
        VecDeque::from([(note, 1)]),
    );
    while let Some((from, distance)) = queue.pop_front().filter(|(_, distance)| *distance <= depth)
    {
        for other in &notes.all {
            if (from.links_to(other) || other.links_to(from)) && seen.insert(&other.name) {
                let (name, title, via) =
                    (other.name.clone(), other.title.clone(), from.name.clone());
                related.push(Related {
                    name,
                    title,
                    depth: distance,
                    via,
                    is_backlink: !from.links_to(other),
                });
                queue.push_back((other, distance + 1));
            }
        }
    }
    Ok(Shown {
        links: names(&|other| note.links_to(other)),
        backlinks: names(&|other| other.links_to(note)),
        related,
        note: Note {
            body: text::mask(&note.body).into_owned(),
            ..note.clone()
        },
    })
}

pub fn edit(workspace: &Workspace, name: &str, edit: &Edit) -> Result<Plan<Noted>> {
    let notes = Notes::load(workspace);
    let (note, mut change) = (notes.find(name)?, Change::default());
    change.rewrite(&note.file, |mut text| {
        if let Some(kind) = edit.kind {
            text = notes::with_field(&text, "kind", &text::name_of(kind));
        }
        if !edit.tags.is_empty() || !edit.removed_tags.is_empty() {
            let (mut tags, removed) = (
                notes::clean_tags(note.tags.iter().chain(&edit.tags)),
                notes::clean_tags(&edit.removed_tags),
            );
            tags.retain(|tag| !removed.contains(tag));
            text = notes::with_field(&text, "tags", &format!("[{}]", tags.join(", ")));
        }
        if let Some(title) = &edit.title {
            text = notes::with_title(&text, title);
        }
        if let Some(body) = &edit.text {
            text = notes::with_body(&text, body);
        }
        match &edit.append {
            Some(more) => links::with_paragraph(&text, &text::mask(&text::plain(more.trim()))),
            None => text,
        }
    })?;
    Ok(edited(change, note))
}

/// A note's whole file, for an editor.
pub fn text_of(workspace: &Workspace, name: &str) -> Result<String> {
    Ok(read_text(&Notes::load(workspace).find(name)?.file)?.unwrap_or_default())
}

pub fn edit_as_text(
    workspace: &Workspace,
    name: &str,
    before: &str,
    after: &str,
) -> Result<Plan<Noted>> {
    let notes = Notes::load(workspace);
    let (note, mut change) = (notes.find(name)?, Change::default());
    if change.read(&note.file)?.as_deref() != Some(before) {
        return Err(
            Failure::refused("the note changed while it was in the editor")
                .in_file(&note.file)
                .into(),
        );
    }
    change.write(&note.file, after)?;
    Ok(edited(change, note))
}

pub fn link(workspace: &Workspace, from: &str, to: &str) -> Result<Plan<Noted>> {
    let notes = Notes::load(workspace);
    let (from, to, mut change) = (notes.find(from)?, notes.find(to)?, Change::default());
    if from.file == to.file {
        return Err(Failure::refused("a note cannot link to itself").into());
    }
    if from.scope != to.scope {
        let failure = Failure::refused("a link cannot join a project's note and one of your own");
        return Err(failure
            .detail("Its path would be dead in any other checkout.")
            .into());
    }
    if !from.links_to(to) {
        change.rewrite(&from.file, |text| {
            links::with_link(&from.file, &text, &to.title, &to.file)
        })?;
    }
    Ok(planned(
        change,
        "link",
        from,
        format!("{} links to {}", from.name, to.name),
    ))
}

pub fn unlink(workspace: &Workspace, from: &str, to: &str) -> Result<Plan<Noted>> {
    let notes = Notes::load(workspace);
    let (from, to, mut change) = (notes.find(from)?, notes.find(to)?, Change::default());
    if !from.links_to(to) {
        return Err(Failure::refused(format!("{} has no link to {}", from.name, to.name)).into());
    }
    change.rewrite(&from.file, |text| {
        links::without_links(&from.file, &text, &to.file)
    })?;
    Ok(planned(
        change,
        "unlink",
        from,
        format!("{} no longer links to {}", from.name, to.name),
    ))
}

/// Removes a note, and the links that would be left dead.
pub fn forget(workspace: &Workspace, name: &str) -> Result<Plan<Noted>> {
    let notes = Notes::load(workspace);
    let (note, mut change) = (notes.find(name)?, Change::default());
    let mut message = format!("Forgot {}", note.name);
    let linking: Vec<_> = notes
        .all
        .iter()
        .filter(|other| other.links_to(note) && other.file != note.file)
        .collect();
    for other in &linking {
        change.rewrite(&other.file, |text| {
            links::without_links(&other.file, &text, &note.file)
        })?;
    }
    if !linking.is_empty() {
        message.extend([
            ", and the links to it in ",
            &text::count(linking.len(), "note"),
        ]);
    }
    change.remove(&note.file)?;
    Ok(planned(
        change,
        "forget",
        note,
        message + ". `habits undo` brings it back",
    ))
}
