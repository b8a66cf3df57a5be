//! Blocks of code that stand twice, found in one pass by the hashes of their lines.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::item::{Detector, Item, Items, Severity};
use crate::gate::CodeLine;
use crate::text;

/// The fewest telling lines that make a block.
const SHORTEST: usize = 10;
const LONG: usize = 40;
const IMPORTS: [&str; 7] = [
    "import ", "from ", "use ", "pub use ", "using ", "#include", "require",
];

/// A line that says something, by its number and the hash of its text.
#[derive(Debug, Clone, Copy)]
pub struct Print {
    line: usize,
    hash: u64,
}

/// Leaves out comments, imports, attributes, and what is only brackets, a name or data.
pub fn prints(lines: &[CodeLine]) -> Vec<Print> {
    let is_telling = |code: &str| {
        code.contains(char::is_alphabetic)
            && code.contains([' ', '('])
            && !code.starts_with(['#', '@'])
            && !IMPORTS.iter().any(|start| code.starts_with(start))
    };
    let telling = lines
        .iter()
        .zip(1..)
        .filter(|(line, _)| is_telling(&line.code));
    telling
        .map(|(text, line)| Print {
            line,
            hash: text::stable_hash(text.text.trim()),
        })
        .collect()
}

/// An item for each later copy of a block. The files must be in a fixed order.
pub fn find(files: &[(&str, &[Print])]) -> Vec<Item> {
    let mut first_seen: HashMap<u64, (usize, usize)> = HashMap::new();
    let mut found = Vec::new();
    for (number, (file, prints)) in files.iter().enumerate() {
        let mut items = Items::of(file);
        let mut covered = 0;
        for (at, window) in prints.windows(SHORTEST).enumerate() {
            let (other, start) = *first_seen.entry(hash_of(window)).or_insert((number, at));
            let is_apart = other != number || start + SHORTEST <= at;
            if at < covered || !is_apart || is_repetitive(window) {
                continue;
            }
            let (other_file, original) = files[other];
            let original = &original[start..if other == number { at } else { original.len() }];
            let length = original
                .iter()
                .zip(&prints[at..])
                .take_while(|(a, b)| a.hash == b.hash)
                .count()
                .max(1);
            covered = at + length;
            let severity = if length >= LONG {
                Severity::Medium
            } else {
                Severity::Low
            };
            let lines = prints[covered - 1].line + 1 - prints[at].line;
            let place = if other == number {
                "line ".to_owned()
            } else {
                format!("{other_file}:")
            };
            let message = format!("{lines} lines repeat {place}{}", original[0].line);
            items.add(
                (Detector::Duplicate, severity),
                prints[at].line,
                &window[0].hash.to_string(),
                &message,
            );
        }
        found.append(&mut items.found);
    }
    found
}

fn hash_of(window: &[Print]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for print in window {
        print.hash.hash(&mut hasher);
    }
    hasher.finish()
}

/// A table whose rows are alike is no copy.
fn is_repetitive(window: &[Print]) -> bool {
    window
        .iter()
        .map(|print| print.hash)
        .collect::<HashSet<_>>()
        .len()
        * 3
        < window.len() * 2
}
