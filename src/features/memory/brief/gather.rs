//! Finds the parts of a brief, in the order in which they are read: what a file imports comes
//! before it.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{BriefRequest, LeftOut, Part, PartKind};
use crate::agent::claude::loading;
use crate::change::{read_text, real_path};
use crate::english::similarity;
use crate::failure::Failure;
use crate::rules::cards::Cards;
use crate::rules::profile::Profile;
use crate::store::Workspace;
use crate::store::notes::{Note, Notes};
use crate::store::task::Task;
use crate::text::{self, Newline};
use crate::world::normalize;

const MOST_HOPS: usize = 5;
/// What was asked for outranks the standing facts, and those outrank its imports.
const ASKED: usize = 0;
const TASK: usize = 1;
const CARD: usize = 2;
const PROFILE: usize = 3;

pub fn all(workspace: &Workspace, request: &BriefRequest) -> Result<(Vec<Part>, Vec<LeftOut>)> {
    let notes = Notes::load(workspace);
    let mut files = Files {
        workspace,
        notes: &notes,
        read: HashMap::new(),
        left_out: Vec::new(),
    };
    let mut asked = Vec::new();
    for subject in request.subjects {
        let path = workspace.resolve(subject);
        if !request.reaches_outside && !workspace.holds(&path) {
            return Err(
                Failure::refused("it lies outside the project and the workbooks")
                    .in_file(subject)
                    .into(),
            );
        }
        let found: Vec<_> = if path.is_file() {
            vec![path.clone()]
        } else {
            about(&notes, subject)
                .map(|note| note.file.clone())
                .collect()
        };
        if found.is_empty() {
            let reason = if path.is_dir() {
                "it is a folder: name its files"
            } else {
                "it is no file, and no note is about it"
            };
            files.leave_out(subject, reason);
        }
        asked.extend(found.iter().map(|file| real_path(file)));
    }
    files.read_all(&asked);

    let mut parts = vec![Part::new(
        PartKind::Profile,
        "profile",
        PROFILE,
        &format!("## Project\n\n{}", Profile::of(workspace).markdown()),
    )];
    parts.extend(open_task(workspace).map(|task| Part::new(PartKind::Task, "task", TASK, &task)));
    let named: Vec<_> = request
        .subjects
        .iter()
        .map(|subject| workspace.resolve(subject))
        .collect();
    for card in &Cards::load(workspace) {
        let applies = card.trigger.is_none()
            || named
                .iter()
                .any(|path| card.covers(path) || card.covers(&path.join("_")));
        let is_in_a_file = files.read.contains_key(&real_path(&card.file));
        if applies && !card.is_paused() && !card.gate_only && !is_in_a_file {
            parts.push(Part::new(
                PartKind::Card,
                &card.id,
                CARD,
                &card.render_visible(),
            ));
        }
    }
    for file in &asked {
        files.put_in_order(file, &mut parts);
    }
    Ok((parts, files.left_out))
}

fn open_task(workspace: &Workspace) -> Option<String> {
    Task::load(workspace)
        .ok()
        .flatten()
        .as_ref()
        .map(Task::brief)
}

/// The note of that name; else those with that tag or folder, or with all its words.
fn about<'a>(notes: &'a Notes, topic: &'a str) -> impl Iterator<Item = &'a Note> {
    let named = notes.matching(topic);
    let terms = similarity::terms(topic);
    notes.all.iter().filter(move |note| {
        if !named.is_empty() {
            return named.iter().any(|named| named.file == note.file) || note.has_tag(topic);
        }
        let own: BTreeSet<_> = similarity::terms(
            &[&note.name, &note.title, &note.tags.join(" "), &note.body]
                .map(String::as_str)
                .join(" "),
        )
        .into_iter()
        .collect();
        note.has_tag(topic) || (!terms.is_empty() && terms.iter().all(|term| own.contains(term)))
    })
}

struct Files<'a> {
    workspace: &'a Workspace,
    notes: &'a Notes,
    /// By real path: each file's part, and the files that it imports.
    read: HashMap<PathBuf, (Part, Vec<PathBuf>)>,
    left_out: Vec<LeftOut>,
}

impl Files<'_> {
    /// Breadth first, so that a file's depth is that of the shortest way to it.
    fn read_all(&mut self, asked: &[PathBuf]) {
        let mut queue: VecDeque<_> = asked.iter().map(|file| (file.clone(), 0, None)).collect();
        while let Some((file, hops, importer)) = queue.pop_front() {
            let name = self.workspace.show(&file);
            if let Some((part, _)) = self.read.get_mut(&file) {
                if part.rank != ASKED {
                    part.importers.extend(importer);
                }
            } else if hops > MOST_HOPS {
                self.leave_out(&name, &format!("it is more than {MOST_HOPS} imports away"));
            } else if hops > 0 && !self.workspace.holds(&file) {
                self.leave_out(&name, "it is imported from outside the project");
            } else if let Some((mut part, imports)) = self.read_one(&file, &name, hops) {
                part.importers.extend(importer);
                queue.extend(
                    imports
                        .iter()
                        .map(|import| (import.clone(), hops + 1, Some(part.name.clone()))),
                );
                self.read.insert(file, (part, imports));
            }
        }
    }

    fn read_one(&mut self, file: &Path, name: &str, hops: usize) -> Option<(Part, Vec<PathBuf>)> {
        let text = read_text(file)
            .inspect_err(|error| self.leave_out(name, &error.to_string()))
            .ok()??;
        let text = Newline::Lf.apply(&text);
        let extension = file
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let rank = if hops == 0 { ASKED } else { PROFILE + hops };
        if !matches!(extension.as_str(), "md" | "markdown" | "txt") {
            let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(3.max(longest_run + 1));
            let block = format!(
                "## {name}\n\n{fence}{extension}\n{}\n{fence}",
                text.trim_end()
            );
            return Some((Part::new(PartKind::File, name, rank, &block), Vec::new()));
        }
        let part = match self.notes.at(file) {
            Some(note) => Part::new(
                PartKind::Note,
                &note.name,
                rank,
                &format!("## {}\n\n{}", note.title, note.body),
            ),
            None => Part::new(
                PartKind::File,
                name,
                rank,
                &format!("## {name}\n\n{}", loading::visible(&text)),
            ),
        };
        Some((part, self.imports(file, &text)))
    }

    fn imports(&mut self, file: &Path, text: &str) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for written in loading::imports_of(text) {
            let from_home = written
                .strip_prefix("~/")
                .zip(self.workspace.env.home.as_ref());
            let path = normalize(&from_home.map_or_else(
                || file.with_file_name(&written),
                |(rest, home)| home.join(rest),
            ));
            if path.is_file() {
                found.push(real_path(&path));
            } else if path.extension().is_some_and(|extension| extension == "md") {
                self.leave_out(
                    &self.workspace.show(&path),
                    "it is imported, and does not exist",
                );
            }
        }
        found
    }

    /// Taking each file out as it is reached is what cuts a cycle.
    fn put_in_order(&mut self, file: &Path, parts: &mut Vec<Part>) {
        if let Some((part, imports)) = self.read.remove(file) {
            for import in &imports {
                self.put_in_order(import, parts);
            }
            parts.push(part);
        }
    }

    fn leave_out(&mut self, name: &str, reason: &str) {
        if self.left_out.iter().all(|known| known.name != name) {
            self.left_out.push(LeftOut {
                name: text::one_line(name),
                reason: reason.to_owned(),
            });
        }
    }
}
