//! Where a command runs, and so what its paths mean.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::word::Certainty;
use super::{Effect, EffectKind, Reach, Word};
use crate::world::{LetterCase, PathKind, ProjectContext, World, is_whole, resolve};

/// A text that a line builds is followed up to this many bytes.
pub const LONGEST_TEXT: usize = 1 << 20;

/// What flows through a pipe.
pub type Stream = Vec<Piece>;

#[derive(Debug, Clone)]
pub enum Piece {
    Text(Word),
    /// A file's contents, which are fetched only if something needs them.
    File(PathBuf),
}

pub fn unknown_stream() -> Stream {
    vec![Piece::Text(Word::unknown("$INPUT"))]
}

/// What the line has done to the disk so far.
#[derive(Debug, Default)]
pub struct Trail {
    pub texts: HashMap<PathBuf, Option<String>>,
    pub folders: HashSet<PathBuf>,
    /// The worktrees that it has made.
    pub trees: Vec<PathBuf>,
}

impl Trail {
    pub fn record(&mut self, effect: &Effect) {
        let before = || self.texts.get(&effect.path).cloned().flatten();
        let text = match &effect.kind {
            EffectKind::Read | EffectKind::Touch => return,
            EffectKind::Write(text) => text.clone(),
            EffectKind::Append(Some(more)) => before().map(|text| text + more),
            _ => None,
        };
        let text = text.filter(|text| text.len() <= LONGEST_TEXT);
        self.texts.insert(effect.path.clone(), text);
    }
}

#[derive(Clone)]
pub struct Place<'a> {
    pub folder: Option<PathBuf>,
    pub remote: bool,
    pub project: &'a ProjectContext,
    pub world: &'a dyn World,
    pub trail: &'a Trail,
    /// Whether a script on the disk is looked into when it is run.
    pub is_read: &'a dyn Fn(&Path) -> bool,
}

impl Place<'_> {
    pub fn path(&self, word: &Word) -> Option<PathBuf> {
        let (path, root) = (word.as_path().filter(|_| !self.remote)?, &self.project.root);
        let folder = (self.folder.as_ref()).or_else(|| is_whole(path, root).then_some(root))?;
        Some(resolve(folder, path))
    }

    /// The folder that a word names, for a command to run in.
    pub fn folder_named(&self, word: &Word) -> Option<PathBuf> {
        Some(self.project.own_name(self.path(word)?, self.world))
    }

    /// The top of the repository, as far as it is known.
    pub fn repository(&self) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        let made = self.trail.trees.iter().find(|it| folder.starts_with(it));
        let found = made.cloned().or_else(|| self.world.working_tree(folder));
        found.or_else(|| Some(self.project.tree_of(folder).unwrap_or(folder).to_owned()))
    }

    pub fn is_folder(&self, path: &Path) -> Option<bool> {
        if self.trail.folders.contains(path) {
            return Some(true);
        }
        Some(self.world.entry(path)? == PathKind::Folder)
    }

    /// An effect on what a word names. With `tree` it reaches into a folder.
    pub fn effect(&self, kind: EffectKind, word: &Word, tree: bool) -> Option<Effect> {
        if let Certainty::Selected(selection) = word.certainty() {
            let reach = Reach::Selected {
                selection: Arc::clone(selection),
                tree,
            };
            return (!self.remote).then(|| Effect {
                kind,
                path: selection.example(),
                real: None,
                reach,
            });
        }
        let path = self.path(word)?;
        // Removing a link leaves its target alone, unless a last slash steps through it.
        let acts_on_link = matches!(
            kind,
            EffectKind::Delete | EffectKind::MoveTo(_) | EffectKind::MoveFrom(_)
        );
        let real = match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if acts_on_link && !word.text().ends_with('/') => {
                let link = self.world.real_path(parent).map(|it| resolve(&it, name));
                link.map(|link| self.as_on_disk(link, &kind))
            }
            _ => self.world.real_path(&path),
        };
        let real = real.filter(|real| *real != path);
        Some(Effect {
            kind,
            path,
            real,
            reach: if tree { Reach::Tree } else { Reach::File },
        })
    }

    /// A path in the letter case that the disk has for it, unless this is the name that it is given.
    fn as_on_disk(&self, path: PathBuf, kind: &EffectKind) -> PathBuf {
        let case = self.project.case;
        if case == LetterCase::Matters || matches!(kind, EffectKind::MoveFrom(_)) {
            return path;
        }
        let real = self.world.real_path(&path);
        real.filter(|real| case.same(real, &path)).unwrap_or(path)
    }

    /// A file's text as the line has left it.
    pub fn contents(&self, file: &Path) -> Option<String> {
        match self.trail.texts.get(file) {
            Some(written) => written.clone(),
            None if file == Path::new("/dev/null") => Some(String::new()),
            None => self
                .world
                .contents(file)
                .filter(|text| text.len() <= LONGEST_TEXT)
                .map(String::from),
        }
    }

    pub fn words_of(&self, stream: &[Piece]) -> Vec<Word> {
        let mut room = LONGEST_TEXT;
        let word = |piece: &Piece| {
            let word = match piece {
                _ if room == 0 => None,
                Piece::Text(word) => Some(word.clone()),
                Piece::File(file) => self.contents(file).map(Word::new),
            };
            let word = word.unwrap_or_else(|| Word::unknown("$INPUT"));
            room = room.saturating_sub(word.text().len());
            word
        };
        stream.iter().map(word).collect()
    }

    pub fn text_of(&self, stream: &[Piece]) -> Word {
        Word::join(&self.words_of(stream), "")
    }

    /// The items of a list, as `xargs` or `read` would take them.
    pub fn items_of(&self, stream: &[Piece], by_line: bool) -> Vec<Word> {
        let ends_item = |it: char| it == '\0' || it == '\n' || (!by_line && it.is_whitespace());
        let items = |word: Word| match word.certainty() {
            Certainty::Known => {
                let items = word.text().split(ends_item).filter(|item| !item.is_empty());
                items.map(Word::new).collect()
            }
            Certainty::Selected(_) => vec![word],
            Certainty::Vague | Certainty::Unknown => vec![Word::unknown("$ITEM")],
        };
        self.words_of(stream).into_iter().flat_map(items).collect()
    }
}

/// `/dev/null`, `/dev/stderr` and `-` hold nobody's data.
pub fn is_device(word: &Word) -> bool {
    let name = word.text().strip_prefix("/dev/");
    word.text() == "-" || name.is_some_and(|name| !name.starts_with("shm/"))
}
