//! What a call does to each file, net of all its commands, and the file's text before and after.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{ContentTest, EvalContext, PathGlob};
use crate::evidence::{FileEffect, ParsedCall};
use crate::shell::EffectKind::{
    self, Append, Change, CopyFrom, Delete, MoveFrom, MoveTo, Read, Restore, Touch, Write,
};
use crate::shell::{Command, Effect, Reach};
use crate::text::Shared;
use crate::world::{PathKind, Pick, World};

#[derive(Debug)]
pub struct FileChange<'a> {
    pub path: PathBuf,
    /// The first command that touches it.
    pub command: Option<&'a Command>,
    /// The first effect on it. A change from a git diff has none.
    first: Option<FileEffect<'a>>,
    /// All that is done to it, in order. Never empty.
    steps: Vec<EffectKind>,
    existed: OnceCell<Option<bool>>,
    texts: OnceCell<Texts>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Text {
    Absent,
    Whole(Shared),
    /// The part that the edit touches. The rest is unknown, and the same before and after.
    Part(Shared),
    Unknown,
}

#[derive(Debug)]
pub struct Texts {
    pub before: Text,
    pub after: Text,
}

impl Text {
    /// What is known of it. An absent file has no text.
    pub fn known(&self) -> Option<&str> {
        match self {
            Self::Absent => Some(""),
            Self::Whole(text) | Self::Part(text) => Some(text),
            Self::Unknown => None,
        }
    }
}

/// What a gate needs to know of the files in a folder.
pub struct Interest<'a> {
    /// A folder is listed only if one of these, where there are any, might match in it.
    pub globs: &'a [PathGlob],
    pub wanted: &'a dyn Fn(&Path) -> bool,
    /// Tests that must all hold for the gate to fire.
    pub tests: &'a [ContentTest],
}

/// Whether a test cannot hold of any file that has this done to it, and nothing else.
fn rules_out(kind: &EffectKind, test: ContentTest) -> bool {
    use ContentTest::{Adding, Containing, Lacking, Removing};
    match (kind, test) {
        (_, Containing) => false,
        (MoveTo(_), _) | (MoveFrom(_), Adding | Removing) | (Delete, Adding | Lacking) => true,
        _ => is_unforeseen(kind),
    }
}

/// Only a change to one named file can come with its new text.
fn is_unforeseen(kind: &EffectKind) -> bool {
    matches!(kind, Change | Restore | Write(None) | Append(None))
}

/// Whether no other command of the line has to do with the same files, but to do the same to them.
fn stands_alone(found: &FileEffect<'_>, all: &[&FileEffect<'_>]) -> bool {
    fn places(effect: &Effect) -> impl Iterator<Item = &Path> {
        let source = match &effect.kind {
            MoveFrom(source) | CopyFrom(source) => Some(source.as_path()),
            _ => None,
        };
        effect.folders().chain(source)
    }
    let meets = |path: &Path| {
        places(&found.effect).any(|own| own.starts_with(path) || path.starts_with(own))
    };
    all.iter().all(|other| {
        other.command == found.command
            || (other.effect.kind == found.effect.kind && other.effect.reach != Reach::File)
            || !places(&other.effect).any(meets)
    })
}

/// The files that some of a call's effects reach, or at least those of interest.
pub fn gather<'a>(
    parsed: &'a ParsedCall<'a>,
    effects: impl Iterator<Item = &'a FileEffect<'a>>,
    interest: &Interest<'_>,
    context: &EvalContext<'_>,
) -> Vec<FileChange<'a>> {
    let mut changes: Vec<FileChange<'a>> = Vec::new();
    let mut places: HashMap<PathBuf, usize> = HashMap::default();
    let effects: Vec<_> = effects.collect();
    let files = effects.iter().flat_map(|found| {
        let kind = &found.effect.kind;
        let is_alone = found.effect.reach != Reach::File && stands_alone(found, &effects);
        // Where the gate can fire on no file, one stands for all.
        let is_sample = is_alone && interest.tests.iter().any(|test| rules_out(kind, *test));
        let pick = Pick {
            wanted: if is_alone {
                interest.wanted
            } else {
                Pick::ALL.wanted
            },
            most: if is_sample { 1 } else { usize::MAX },
        };
        // Its text says nothing of the others'.
        let is_opaque =
            is_sample && is_unforeseen(kind) && !is_one_path(&found.effect, context.world);
        let files = each_file(found, interest.globs, pick, context);
        files.into_iter().map(move |file| (file, is_opaque))
    });
    for (mut effect, is_opaque) in files {
        if let MoveFrom(source) | CopyFrom(source) = &effect.effect.kind
            && let Some(at) = places.get(source)
            && let Some(kind) = changes[*at].as_source()
        {
            effect.effect.kind = kind;
        }
        let kind = effect.effect.kind.clone();
        if let Some(at) = places.get(effect.path()) {
            changes[*at].steps.push(kind);
            continue;
        }
        places.insert(effect.path().to_owned(), changes.len());
        changes.push(FileChange {
            path: effect.path().to_owned(),
            command: effect.command.and_then(|at| parsed.script.commands.get(at)),
            first: Some(effect),
            steps: vec![kind],
            existed: OnceCell::new(),
            texts: if is_opaque {
                let (before, after) = (Text::Unknown, Text::Unknown);
                Texts { before, after }.into()
            } else {
                OnceCell::new()
            },
        });
    }
    changes
}

fn each_file<'a>(
    found: &FileEffect<'a>,
    globs: &[PathGlob],
    pick: Pick,
    context: &EvalContext<'_>,
) -> Vec<FileEffect<'a>> {
    let (effect, project, world) = (&found.effect, context.project, context.world);
    let tree = project.tree_of(effect.folder());
    // To throw a spare worktree away is no edit of the project's files.
    let is_spare = |tree: &Path| tree != project.root && tree != project.main_tree();
    if matches!(effect.kind, Delete | MoveTo(_))
        && tree.is_some_and(|it| it == effect.path && is_spare(it))
    {
        return Vec::new();
    }
    if is_one_path(effect, world) {
        let mut single = found.clone();
        single.effect.reach = Reach::File;
        return vec![single];
    }
    let any_glob = |test: fn(&PathGlob, &Path, &_) -> bool| {
        effect
            .folders()
            .any(|folder| globs.iter().any(|glob| test(glob, folder, project)))
    };
    // `*.ts` is not about what lies in `node_modules`.
    let is_listed = any_glob(PathGlob::names_part_of)
        || ((globs.is_empty() || any_glob(PathGlob::may_reach_into))
            && (tree == Some(effect.folder()) || world.is_ignored(effect.folder()) != Some(true)));
    if is_listed {
        found.each_file(pick, world)
    } else {
        Vec::new()
    }
}

/// A search of a whole folder is not a read of each secret in it.
fn is_one_path(effect: &Effect, world: &dyn World) -> bool {
    effect.reach == Reach::File
        || (effect.reach == Reach::Tree && (!effect.is_edit() || is_no_folder(effect, world)))
}

fn is_no_folder(effect: &Effect, world: &dyn World) -> bool {
    let path = match &effect.kind {
        MoveFrom(source) | CopyFrom(source) => source,
        _ => &effect.path,
    };
    world
        .entry(path)
        .is_some_and(|entry| entry != PathKind::Folder)
}

impl FileChange<'_> {
    /// A change of which both sides are known. `None` is a file that is not there.
    pub fn between(path: &Path, before: Option<&str>, after: Option<&str>, moved: bool) -> Self {
        let step = match (after, moved) {
            (Some(_), false) => Write(None),
            (Some(_), true) => MoveFrom(PathBuf::new()),
            (None, false) => Delete,
            (None, true) => MoveTo(None),
        };
        let text = |text: Option<&str>| text.map_or(Text::Absent, |text| Text::Whole(text.into()));
        Self {
            path: path.to_owned(),
            command: None,
            first: None,
            steps: vec![step],
            existed: Some(before.is_some()).into(),
            texts: Texts {
                before: text(before),
                after: text(after),
            }
            .into(),
        }
    }

    /// Its path as it was named, and where symlinks lead.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let real = self.first.as_ref().and_then(|it| it.effect.real.as_deref());
        std::iter::once(self.path.as_path()).chain(real)
    }

    /// The effect, if this stands for a folder or a selection whose files cannot be listed.
    pub fn unlisted(&self) -> Option<&Effect> {
        Some(&self.first.as_ref()?.effect).filter(|effect| effect.reach != Reach::File)
    }

    pub fn existed(&self, world: &dyn World) -> Option<bool> {
        *self
            .existed
            .get_or_init(|| self.first.as_ref()?.existed(world))
    }

    /// Whether the file is there once the call is done, even if it was not before.
    pub fn is_written(&self) -> bool {
        !self.is_gone() && !self.only(|step| matches!(step, Change | Read))
    }

    pub fn is_gone(&self) -> bool {
        matches!(self.steps.last(), Some(Delete | MoveTo(_)))
    }

    /// Whether the call makes the file and takes it away again.
    pub fn is_fleeting(&self, world: &dyn World) -> bool {
        self.is_gone() && self.steps.len() > 1 && self.existed(world) != Some(true)
    }

    pub fn is_done_once(&self) -> bool {
        self.steps.len() == 1
    }

    pub fn is_only_moved(&self) -> bool {
        self.only(|step| matches!(step, MoveTo(_) | MoveFrom(_)))
    }

    pub fn is_only_touched(&self) -> bool {
        self.only(|step| *step == Touch)
    }

    pub fn only(&self, test: impl Fn(&EffectKind) -> bool) -> bool {
        self.steps.iter().all(test)
    }

    /// Where it is moved to, if that is how it goes.
    pub fn destination(&self) -> Option<&Path> {
        match self.steps.last()? {
            MoveTo(to) => to.as_deref(),
            _ => None,
        }
    }

    /// `creates`, `changes`, `moves` and the like.
    pub fn verb(&self, world: &dyn World) -> &'static str {
        match (self.steps.last(), self.existed(world)) {
            (Some(Read), _) => "reads",
            (Some(Delete), _) => "deletes",
            (Some(MoveTo(_)), _) => "moves",
            (_, Some(true)) => "changes",
            (_, Some(false)) if self.is_written() => "creates",
            _ => "writes",
        }
    }

    /// What a copy or a move of this file amounts to, if the line has written it first.
    fn as_source(&self) -> Option<EffectKind> {
        match self
            .steps
            .iter()
            .rfind(|step| !matches!(step, MoveTo(_) | Delete))?
        {
            known @ (Write(_) | MoveFrom(_) | CopyFrom(_)) => Some(known.clone()),
            _ => Some(Write(None)),
        }
    }

    /// This reads the file, so ask only once a gate needs it.
    pub fn texts(&self, world: &dyn World) -> &Texts {
        self.texts.get_or_init(|| {
            let first = self
                .first
                .as_ref()
                .map(|it| it.texts(world))
                .unwrap_or_default();
            let text = |text: Option<Shared>| match text {
                Some(text) if first.whole => Text::Whole(text),
                Some(text) => Text::Part(text),
                None => Text::Unknown,
            };
            let is_new = self.existed(world) == Some(false);
            let before = if is_new {
                Text::Absent
            } else {
                text(first.before)
            };
            let after = match self.steps[0] {
                Delete | MoveTo(_) => Text::Absent,
                _ => text(first.after),
            };
            let after = self.steps[1..]
                .iter()
                .fold(after, |now, step| now.after(step, world));
            Texts { before, after }
        })
    }
}

impl Text {
    fn after(self, step: &EffectKind, world: &dyn World) -> Self {
        match (step, self) {
            (Write(Some(text)), _) | (Append(Some(text)), Self::Absent) => {
                Self::Whole(text.clone().into())
            }
            (Append(Some(text)), Self::Whole(old)) => {
                Self::Whole((String::from(old) + text).into())
            }
            (Append(Some(text)), Self::Part(old)) => Self::Part((String::from(old) + text).into()),
            (Touch, Self::Absent) => Self::Whole("".into()),
            (Touch | Read, now) => now,
            (Delete | MoveTo(_), _) => Self::Absent,
            (MoveFrom(source) | CopyFrom(source), _) => {
                world.contents(source).map_or(Self::Unknown, Self::Whole)
            }
            (Write(None) | Append(_) | Change | Restore, _) => Self::Unknown,
        }
    }
}
