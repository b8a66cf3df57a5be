//! Takes in one file or folder of rules: whether it loads, and then what it imports.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::Loading;
use crate::agent::claude::loading::imports::{self, Import};
use crate::agent::claude::loading::{
    InstructionFile, Origin, Place, Role, Skip, Skipped, Trigger, comments, frontmatter,
    looks_like_a_rule, visible,
};
use crate::agent::claude::settings;
use crate::change::existing_path;
use crate::text;
use crate::world::normalize;

const LARGEST_FILE: u64 = 4 << 20;
const MOST_HOPS: usize = 4;
/// Deeper folders of rules are not searched.
const DEEPEST_RULES: usize = 32;

/// What a file hands down to its imports.
#[derive(Clone, Copy)]
pub(super) struct Importer<'a> {
    pub origin: Origin,
    pub role: Role,
    /// The folder that `paths` start from.
    pub base: &'a Path,
    /// The folder lies below the start, so nothing in it loads until a file there is touched.
    pub is_nested: bool,
}

impl Loading {
    pub(super) fn add_rules(&mut self, folder: &Path, source: Importer, depth: usize) {
        let entries = match fs::read_dir(folder) {
            Ok(_) if depth > DEEPEST_RULES => {
                Err(format!("it is over {DEEPEST_RULES} folders deep"))
            }
            Ok(entries) => Ok(entries),
            Err(error) if is_absent(&error) && !folder.is_symlink() => return,
            // A folder above the project may be another user's.
            Err(_) if !source.base.starts_with(&self.start) => return,
            Err(error) => Err(error.to_string()),
        };
        let entries = match entries {
            Ok(entries) => entries,
            Err(cause) => return self.skip(folder.to_owned(), Skip::Unreadable(cause), None),
        };
        let real_folder = real(folder);
        if !self.visited.insert(real_folder.clone()) {
            return;
        }
        // Claude Code takes them as the file system lists them. Sorted, a report stays the same.
        let mut entries: Vec<_> = entries.flatten().collect();
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            let kind = entry.file_type().ok().filter(|kind| !kind.is_symlink());
            let is_link = kind.is_none();
            let (real_path, is_folder) = match kind {
                Some(kind) => (real_folder.join(entry.file_name()), kind.is_dir()),
                None => (real(&path), path.is_dir()),
            };
            let is_linked_out = real_path != path && !real_path.starts_with(real(source.base));
            if is_linked_out && !self.may_read(&real_path, source.origin) {
                self.skip(path, Skip::Outside, None);
            } else if is_folder {
                self.add_rules(&path, source, depth + 1);
            } else if entry.file_name().as_encoded_bytes().ends_with(b".md") {
                // Claude Code names a linked rule by its target.
                let named = if is_link { real_path.clone() } else { path };
                self.visit(&named, real_path, source, &mut Vec::new(), None);
            } else if looks_like_a_rule(&path) {
                self.skip(path, Skip::WrongExtension, None);
            }
        }
    }

    pub(super) fn add(&mut self, path: &Path, source: Importer) {
        let Ok(entry) = path.symlink_metadata() else {
            return;
        };
        // A link that leads nowhere is visited too, to be found unreadable.
        if entry.is_file() || (entry.is_symlink() && (path.is_file() || !path.exists())) {
            self.visit(path, real(path), source, &mut Vec::new(), None);
        }
    }

    /// Loads a file and then its imports. `chain` holds the real paths of those that led to it.
    fn visit(
        &mut self,
        path: &Path,
        real_path: PathBuf,
        source: Importer,
        chain: &mut Vec<PathBuf>,
        imported_from: Option<Place>,
    ) {
        if !self.visited.insert(real_path.clone()) {
            return;
        }
        let excluded_by = match source.origin {
            Origin::Managed | Origin::Memory => None,
            _ => (self.options.excludes(path)).or_else(|| self.options.excludes(&real_path)),
        };
        let contents = match excluded_by {
            Some(pattern) => Err(Skip::Excluded(pattern.to_owned())),
            None => read(path),
        };
        let (text, encoding) = match contents {
            Ok(contents) => contents,
            Err(reason) => return self.skip(path.to_owned(), reason, imported_from),
        };
        let (globs, imports) = match source.role {
            Role::Memory => (Vec::new(), Vec::new()),
            Role::Rule => (frontmatter::paths(&text), imports::find(&text)),
            _ => (Vec::new(), imports::find(&text)),
        };
        let waits = source.is_nested || !globs.is_empty();
        self.files.push(InstructionFile {
            path: path.to_owned(),
            text,
            encoding,
            origin: source.origin,
            role: imported_from.as_ref().map_or(source.role, |_| Role::Import),
            trigger: waits.then(|| Trigger::new(source.base, globs)),
            imported_from,
        });
        chain.push(real_path);
        for import in imports {
            self.import(&import, path, source, chain);
        }
        chain.pop();
    }

    fn import(&mut self, import: &Import, file: &Path, source: Importer, chain: &mut Vec<PathBuf>) {
        let (target, line) = (&import.target, import.line);
        let place = Place {
            file: file.to_owned(),
            line,
        };
        let resolved = match target.strip_prefix("~/") {
            Some(rest) => self.env.home.as_ref().map(|home| home.join(rest)),
            None => (chain.last()).and_then(|importer| Some(importer.parent()?.join(target))),
        };
        let Some(path) = resolved.as_deref().map(normalize) else {
            return;
        };
        let Ok(real_path) = existing_path(&path) else {
            if !import.is_incidental {
                self.skip(path, Skip::Missing, Some(place));
            }
            return;
        };
        let reason = if chain.contains(&real_path) {
            Skip::Cycle
        } else if real_path.is_dir() {
            Skip::Folder
        } else if self.visited.contains(&real_path) {
            return;
        } else if !self.may_read(&real_path, source.origin) {
            Skip::Outside
        } else if !imports::is_text(&path) {
            Skip::NotText
        } else if chain.len() > MOST_HOPS {
            Skip::TooDeep
        } else {
            return self.visit(&path, real_path, source, chain, Some(place));
        };
        self.skip(path, reason, Some(place));
    }

    fn may_read(&self, real_path: &Path, origin: Origin) -> bool {
        let is_approved = || settings::approves_outside_imports(&self.checkout(), &self.env);
        origin == Origin::User
            || real_path.starts_with(&self.start)
            || real_path.starts_with(real(&self.start))
            || *self.outside_approved.get_or_init(is_approved)
    }

    pub(super) fn skip(&mut self, path: PathBuf, reason: Skip, imported_from: Option<Place>) {
        self.skipped.push(Skipped {
            path,
            reason,
            imported_from,
        });
    }
}

pub(super) fn real(path: &Path) -> PathBuf {
    existing_path(path).unwrap_or_else(|_| path.to_owned())
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn read(path: &Path) -> Result<(String, text::Encoding), Skip> {
    let unreadable = |cause: &dyn std::fmt::Display| Skip::Unreadable(cause.to_string());
    let entry = fs::metadata(path).map_err(|error| unreadable(&error))?;
    if !entry.is_file() {
        return Err(unreadable(&"it is no regular file"));
    }
    if entry.len() > LARGEST_FILE {
        return Err(Skip::TooLarge);
    }
    let bytes = fs::read(path).map_err(|error| unreadable(&error))?;
    let (text, encoding) = text::decode(&bytes).map_err(|error| unreadable(&error))?;
    let body = frontmatter::split(&text).body;
    if body.trim().is_empty() || (comments::opens(body) && visible(&text).is_empty()) {
        return Err(Skip::Empty);
    }
    Ok((text, encoding))
}
