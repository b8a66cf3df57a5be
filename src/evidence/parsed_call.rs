//! A tool call, understood once: its shell script, and what it does to files by any tool.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use memchr::memmem::Finder;

use super::mcp::{self, FileUse, Meaning};
use super::{Call, Replacement, Tool};
use crate::shell::{self, Dialect, Effect, EffectKind, PatchedFile, Reach, Script};
use crate::text::Shared;
use crate::world::{LetterCase, PathKind, Pick, ProjectContext, World};

#[derive(Debug, Clone)]
pub struct ParsedCall<'a> {
    pub call: &'a Call,
    /// Empty for a tool that runs no command.
    pub script: Script,
    /// The call runs no command, and `script` is one that would do the same.
    pub stands_in: bool,
    /// Reads and edits, in order.
    pub effects: Vec<FileEffect<'a>>,
}

/// What a call does to a path. No file is read until a text is asked for.
#[derive(Debug, Clone)]
pub struct FileEffect<'a> {
    pub effect: Effect,
    /// Its command's place in the script.
    pub command: Option<usize>,
    edit: TextEdit<'a>,
    /// The first text that an edit was applied to, and what came of it. Each gate asks again.
    applied: Rc<OnceCell<(Shared, Option<Shared>)>>,
}

/// What a tool's input tells of a change to a file's text.
#[derive(Debug, Clone)]
enum TextEdit<'a> {
    Unknown,
    Replace(Cow<'a, [Replacement]>),
    /// This is written somewhere in the file, perhaps in place of other text.
    Insert(Cow<'a, str>),
}

impl TextEdit<'_> {
    fn by_patch(files: &[PatchedFile], path: &Path, kind: &EffectKind) -> Self {
        let hunks = (*kind == EffectKind::Change).then(|| PatchedFile::hunks_for(files, path));
        hunks
            .flatten()
            .map_or(Self::Unknown, |it| Self::Replace(it.into()))
    }
}

/// Text before and after an edit.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Texts {
    /// `None` is unknown. A file that does not exist is empty.
    pub before: Option<Shared>,
    pub after: Option<Shared>,
    /// They are the whole file. If not, they are only the part that changes: enough to count what
    /// is added or removed, but not to say what the file holds or lacks.
    pub whole: bool,
}

impl<'a> ParsedCall<'a> {
    pub fn of(call: &'a Call, project: &ProjectContext, world: &dyn World) -> Self {
        Self::with_scripts(call, project, world, &|_| false)
    }

    /// The same, looking into each script that it runs and that `is_read` picks.
    pub fn with_scripts(
        call: &'a Call,
        project: &ProjectContext,
        world: &dyn World,
        is_read: &dyn Fn(&Path) -> bool,
    ) -> Self {
        let read = |line: &str, dialect, cwd: &Path| {
            shell::read_with_scripts(line, dialect, cwd, project, world, is_read)
        };
        let meaning = call
            .is_to_a_server()
            .then(|| mcp::meaning(call, project))
            .flatten();
        let stands_in = matches!(meaning, Some(Meaning::StandIn(_)));
        let (script, direct): (Script, Vec<Direct<'a>>) = match (&call.tool, meaning) {
            (
                Tool::Shell {
                    command, dialect, ..
                },
                _,
            ) => (read(command, *dialect, &call.cwd), Vec::new()),
            (_, Some(Meaning::Command(line, folder))) => {
                (read(&line, Dialect::usual_in(&folder), &folder), Vec::new())
            }
            (_, Some(Meaning::StandIn(line))) => (
                read(&line, Dialect::Posix, project.first_tree()),
                Vec::new(),
            ),
            (_, Some(Meaning::Files(files))) => (
                Script::default(),
                files.into_iter().map(servers_effect).collect(),
            ),
            (Tool::Patch(files), _) => (Script::default(), patch_effects(files)),
            (tool, None) => (Script::default(), Vec::from_iter(direct_effect(tool))),
        };
        let mut effects = Vec::new();
        for command in &script.commands {
            effects.extend(command.effects.iter().map(|effect| FileEffect {
                effect: effect.clone(),
                command: Some(command.index),
                edit: TextEdit::by_patch(&command.patch, &effect.path, &effect.kind),
                applied: Rc::default(),
            }));
        }
        effects.extend(direct.into_iter().map(|(path, kind, edit)| FileEffect {
            effect: Effect {
                kind,
                real: world.real_path(&path).filter(|real| *real != path),
                path,
                reach: Reach::File,
            },
            command: None,
            edit,
            applied: Rc::default(),
        }));
        for FileEffect { effect, .. } in &mut effects {
            // Typed in another letter case, a file goes by the name that it has.
            if project.case == LetterCase::Ignored
                && let Some(real) = effect
                    .real
                    .take_if(|it| project.case.same(it, &effect.path))
            {
                effect.path = real;
            }
            // Reached through a symlink from outside, a file of the project goes by its real name.
            if let Some(real) = &mut effect.real
                && project.relative(&effect.path).is_none()
                && project.relative(real).is_some()
            {
                std::mem::swap(&mut effect.path, real);
            }
        }
        Self {
            call,
            script,
            stands_in,
            effects,
        }
    }

    /// The paths that it touches, by each of their names, and the folders in which it runs commands.
    pub fn places(&self) -> impl Iterator<Item = &Path> {
        let real = self
            .effects
            .iter()
            .filter_map(|it| it.effect.real.as_deref());
        let folders = (self.script.commands.iter()).filter_map(|it| it.folder.as_deref());
        self.effects
            .iter()
            .map(FileEffect::path)
            .chain(real)
            .chain(folders)
    }

    pub fn edits(&self) -> impl Iterator<Item = &FileEffect<'a>> {
        self.effects.iter().filter(|it| it.effect.is_edit())
    }
}

/// What a tool does to a file with no command between.
type Direct<'a> = (PathBuf, EffectKind, TextEdit<'a>);

fn direct_effect(tool: &Tool) -> Option<Direct<'_>> {
    let write = |text: &String| EffectKind::Write(Some(text.clone()));
    let (path, kind, edit) = match tool {
        Tool::Read { path } => (path, EffectKind::Read, TextEdit::Unknown),
        Tool::Write { path, content } => (path, write(content), TextEdit::Unknown),
        Tool::Edit { path, replacements } => match replacements.as_slice() {
            // Replacing nothing is how this tool creates a file.
            [only] if only.old.is_empty() => (path, write(&only.new), TextEdit::Unknown),
            all => (path, EffectKind::Change, TextEdit::Replace(all.into())),
        },
        Tool::EditNotebook { path, source } => {
            (path, EffectKind::Change, TextEdit::Insert(source.into()))
        }
        _ => return None,
    };
    Some((path.clone(), kind, edit))
}

fn patch_effects(files: &[PatchedFile]) -> Vec<Direct<'_>> {
    let direct = |(path, kind): (&Path, EffectKind)| {
        let edit = TextEdit::by_patch(files, path, &kind);
        (path.to_owned(), kind, edit)
    };
    files
        .iter()
        .flat_map(PatchedFile::effects)
        .map(direct)
        .collect()
}

fn servers_effect<'a>((path, used): (PathBuf, FileUse)) -> Direct<'a> {
    let (kind, edit) = match used {
        FileUse::Read => (EffectKind::Read, TextEdit::Unknown),
        FileUse::Write(text) => (EffectKind::Write(text), TextEdit::Unknown),
        FileUse::Append(text) => (EffectKind::Append(text), TextEdit::Unknown),
        FileUse::Replace(all) => (EffectKind::Change, TextEdit::Replace(all.into())),
        FileUse::Insert(Some(text)) if !text.trim().is_empty() => {
            (EffectKind::Change, TextEdit::Insert(text.into()))
        }
        FileUse::Insert(_) => (EffectKind::Change, TextEdit::Unknown),
    };
    (path, kind, edit)
}

impl FileEffect<'_> {
    pub fn path(&self) -> &Path {
        &self.effect.path
    }

    /// As [`Effect::each_file`].
    pub fn each_file(&self, pick: Pick, world: &dyn World) -> Vec<Self> {
        let files = self.effect.each_file(pick, world).into_iter();
        files
            .map(|effect| Self {
                effect,
                applied: Rc::default(),
                command: self.command,
                edit: self.edit.clone(),
            })
            .collect()
    }

    /// Whether the file is there before the call, asked before the call has run.
    pub fn existed(&self, world: &dyn World) -> Option<bool> {
        use EffectKind::{Change, Delete, MoveTo, Read, Restore};
        let needs_file = matches!(
            self.effect.kind,
            Read | Change | Restore | Delete | MoveTo(_)
        );
        match (&self.effect.reach, world.entry(self.path())) {
            (Reach::Selected { .. }, _) | (_, None) => needs_file.then_some(true),
            (_, Some(entry)) => Some(entry != PathKind::Absent),
        }
    }

    /// The file's text before and after, asked before the call has run.
    pub fn texts(&self, world: &dyn World) -> Texts {
        let before = match self.existed(world) {
            Some(false) => Some(Shared::default()),
            _ => world.contents(self.path()),
        };
        let mut texts = self.texts_from(before);
        if let EffectKind::MoveFrom(source) | EffectKind::CopyFrom(source) = &self.effect.kind {
            texts.after = world.contents(source);
        }
        texts
    }

    pub(super) fn texts_from(&self, before: Option<Shared>) -> Texts {
        let part = |before: String, after: String| Texts {
            before: Some(before.into()),
            after: Some(after.into()),
            whole: false,
        };
        let after = match (&self.effect.kind, &self.edit) {
            (EffectKind::Write(text), _) => text.as_deref().map(Shared::from),
            (EffectKind::Delete | EffectKind::MoveTo(_), _) => Some(Shared::default()),
            (EffectKind::Read | EffectKind::Touch, _) => before.clone(),
            (EffectKind::Append(Some(text)), _) => match &before {
                Some(before) => Some([before, text.as_str()].concat().into()),
                None => return part(String::new(), text.clone()),
            },
            (_, TextEdit::Insert(text)) => {
                // A line that the file has already may be one that is written again.
                let old = before.as_deref().unwrap_or_default();
                let kept: Vec<&str> = text
                    .lines()
                    .filter(|it| !old.is_empty() && old.contains(it.trim()))
                    .collect();
                return part(kept.join("\n"), text.to_string());
            }
            (_, TextEdit::Replace(replacements)) => {
                let after = before.as_ref().and_then(|it| self.apply(it, replacements));
                if after.is_none() {
                    let (old, new): (Vec<&str>, Vec<&str>) =
                        replacements.iter().map(|it| (&*it.old, &*it.new)).unzip();
                    return part(old.join("\n"), new.join("\n"));
                }
                after
            }
            _ => None,
        };
        Texts {
            before,
            after,
            whole: true,
        }
    }

    fn apply(&self, before: &Shared, replacements: &[Replacement]) -> Option<Shared> {
        let apply = || replaced(before, replacements).map(Shared::from);
        match self.applied.get_or_init(|| (before.clone(), apply())) {
            (first, after) if first.is(before) => after.clone(),
            _ => apply(),
        }
    }
}

/// The text after the replacements, or `None` if one of them finds nothing to replace.
fn replaced(text: &str, replacements: &[Replacement]) -> Option<String> {
    let mut text = Cow::Borrowed(text);
    for Replacement { old, new, all } in replacements {
        // The agent writes `\n` whatever the file's own line ending is.
        let with_crlf = |part: &str| part.replace('\n', "\r\n");
        let changed = spliced(&text, old, new, *all)
            .or_else(|| spliced(&text, &with_crlf(old), &with_crlf(new), *all))
            // A patch ends every line, the file's last too.
            .or_else(|| spliced(&format!("{text}\n"), old, new, *all));
        text = changed?.into();
    }
    Some(text.into_owned())
}

/// As `str::replace`, which is many times slower to find a long text in a whole file.
fn spliced(text: &str, old: &str, new: &str, all: bool) -> Option<String> {
    const LONGEST_SOUGHT: usize = 32;
    if old.is_empty() {
        return None;
    }
    let (mut changed, mut copied) = (String::with_capacity(text.len() + new.len()), 0);
    // Setting a search up costs as much as a file's reading, unless what it seeks is short.
    let bytes = text.as_bytes();
    let start = Finder::new(&old.as_bytes()[..old.len().min(LONGEST_SOUGHT)]);
    let find = |from: usize| {
        let at = from + start.find(&bytes[from..])?;
        if bytes[at..].starts_with(old.as_bytes()) {
            return Some(at);
        }
        Some(at + memchr::memmem::find(&bytes[at..], old.as_bytes())?)
    };
    while let Some(at) = (all || copied == 0).then(|| find(copied)).flatten() {
        changed.extend([&text[copied..at], new]);
        copied = at + old.len();
    }
    (copied > 0).then(|| changed + &text[copied..])
}
