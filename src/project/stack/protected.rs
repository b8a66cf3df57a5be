//! The files that nobody should edit by hand, as globs from the root.

use std::fs::File;
use std::io::Read;

use super::tree::{self, Tree};
use crate::text::Glob;
use crate::toolchain::files::{GENERATED_ENDINGS, GENERATED_FOLDERS, MIGRATION_FOLDERS};

/// How many source files are opened to look for a generator's mark, and how far each is read.
const MOST_OPENED: usize = 5000;
const HEADER_BYTES: u64 = 400;
/// More folders of one name than this are written as one glob.
const MOST_ALIKE: usize = 3;
const MOST_GLOBS: usize = 12;

pub fn vendored(tree: &Tree) -> Vec<String> {
    let folders = tree.vendored.iter().map(|folder| format!("{folder}/**"));
    tidy(
        attributed(tree, "linguist-vendored")
            .into_iter()
            .chain(folders),
    )
}

pub fn generated(tree: &Tree) -> Vec<String> {
    let mut globs = attributed(tree, "linguist-generated");
    let folders = tree
        .own_folders()
        .flat_map(|(folder, _)| tree::upwards(folder));
    globs.extend(folder_globs(folders, GENERATED_FOLDERS));
    let names = || tree.own_folders().flat_map(|(_, names)| names);
    let endings = GENERATED_ENDINGS
        .split(' ')
        .filter(|ending| names().any(|name| name.ends_with(*ending)));
    globs.extend(endings.map(|ending| format!("*{ending}")));
    let mut globs = tidy(globs);
    globs.extend(marked(tree, &globs));
    tidy(globs)
}

/// A folder counts once it holds something numbered or written in SQL: one named `migrations` may
/// as well hold the code that runs them.
pub fn migrations(tree: &Tree) -> Vec<String> {
    let is_step = |name: &str| {
        let is_hash = name.len() > 12 && name.bytes().take(12).all(|byte| byte.is_ascii_hexdigit());
        let numbered = name
            .strip_prefix(['V', 'm'])
            .unwrap_or(name.trim_start_matches("Version"));
        is_hash
            || numbered.starts_with(|c: char| c.is_ascii_digit())
            || name.to_lowercase().ends_with(".sql")
    };
    let with_steps = tree
        .own_folders()
        .filter(|(_, names)| names.iter().any(|name| is_step(name)));
    let folders = with_steps.flat_map(|(folder, _)| tree::upwards(folder).take(2));
    tidy(folder_globs(folders, MIGRATION_FOLDERS))
}

fn folder_globs<'a>(folders: impl Iterator<Item = &'a str>, endings: &str) -> Vec<String> {
    let folders: std::collections::BTreeSet<_> = folders.collect();
    let globs_of = |ending: &str| {
        let is_alike = |folder: &&&str| {
            folder
                .strip_suffix(ending)
                .is_some_and(|above| above.is_empty() || above.ends_with('/'))
        };
        let alike: Vec<_> = folders
            .iter()
            .filter(is_alike)
            .map(|folder| format!("{folder}/**"))
            .collect();
        if alike.len() > MOST_ALIKE {
            vec![format!("**/{ending}/**")]
        } else {
            alike
        }
    };
    endings.split(' ').flat_map(globs_of).collect()
}

/// The patterns that `.gitattributes` gives an attribute.
fn attributed(tree: &Tree, attribute: &str) -> Vec<String> {
    let text = tree.text(".gitattributes");
    let patterns = text.split(['\n', '\r']).filter_map(|line| {
        let mut words = line.split_whitespace();
        let pattern = words
            .next()
            .filter(|pattern| !pattern.starts_with(['#', '"']))?;
        let is_set = words.any(|word| word.strip_suffix("=true").unwrap_or(word) == attribute);
        // People mark all of a language so, to keep it out of a repository's statistics.
        let is_whole_language = pattern == "*"
            || pattern
                .strip_prefix("*.")
                .is_some_and(|end| !end.contains('.'));
        (is_set && !is_whole_language).then(|| pattern.to_owned())
    });
    patterns.collect()
}

/// The source files that say that they are generated. A folder with no other kind is one glob.
fn marked(tree: &Tree, known: &[String]) -> Vec<String> {
    let known: Vec<_> = known.iter().map(|glob| Glob::new(glob)).collect();
    let (mut globs, mut opened) = (Vec::new(), 0);
    for (folder, names) in tree.own_folders() {
        let sources = names
            .iter()
            .filter(|name| super::language_of(name).is_some());
        let found: Vec<_> = sources
            .map(|name| tree::join(folder, name))
            .filter(|path| !known.iter().any(|glob| glob.matches(path)))
            .take(MOST_OPENED - opened)
            .inspect(|_| opened += 1)
            .filter(|path| has_mark(tree, path))
            .collect();
        if found.len() > 1 && found.len() == names.len() && !folder.is_empty() {
            globs.push(format!("{folder}/*.*"));
        } else {
            globs.extend(found);
        }
    }
    globs
}

fn has_mark(tree: &Tree, path: &str) -> bool {
    let (path, mut header) = (tree.root.join(path), Vec::new());
    if !path.is_file()
        || File::open(path)
            .and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header))
            .is_err()
    {
        return false;
    }
    let header = String::from_utf8_lossy(&header).to_lowercase();
    let is_comment = |line: &&str| line.trim_start().starts_with(['/', '#', '*']);
    let comments = header
        .lines()
        .filter(is_comment)
        .collect::<Vec<_>>()
        .join(" ");
    let forbids = ["do not edit", "do not modify", "do not make direct changes"]
        .iter()
        .any(|words| comments.contains(words));
    comments.contains("@generated") || (forbids && comments.contains("generated"))
}

/// Without repeats, and without names that a gate line or a card could not hold.
fn tidy(globs: impl IntoIterator<Item = String>) -> Vec<String> {
    let is_plain = |glob: &String| !glob.contains(|c: char| c.is_control() || "`<>,".contains(c));
    let mut kept: Vec<String> = Vec::new();
    for glob in globs.into_iter().filter(is_plain) {
        if kept.len() < MOST_GLOBS
            && !kept
                .iter()
                .any(|known| *known == glob || Glob::new(known).matches(&glob))
        {
            kept.push(glob);
        }
    }
    kept
}
