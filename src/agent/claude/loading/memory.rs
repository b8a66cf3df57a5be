//! The index of Claude Code's auto memory, which loads after all other instructions.

use std::path::{Path, PathBuf};

use crate::world::Slashed;

const MOST_LINES: usize = 200;
const MOST_CHARACTERS: usize = 25_000;

/// Where Claude Code keeps the index for a repository's main checkout.
pub(super) fn index(claude_dir: &Path, checkout: &Path) -> PathBuf {
    let name = checkout.slashed();
    let slug = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    claude_dir.join(format!("projects/{slug}/memory/MEMORY.md"))
}

/// The whole lines at the top that fit Claude Code's limits.
pub(super) fn cut(text: &str) -> &str {
    let (mut end, mut characters) = (0, 0);
    for line in text.split_inclusive('\n').take(MOST_LINES) {
        characters += line.chars().count();
        if characters > MOST_CHARACTERS {
            break;
        }
        end += line.len();
    }
    if end == 0 {
        end = text.floor_char_boundary(MOST_CHARACTERS);
    }
    text[..end].trim_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_is_cut_by_lines_and_by_size() {
        assert_eq!(cut(&"a\n".repeat(300)).lines().count(), MOST_LINES);
        let long_lines = format!("{}\n", "a".repeat(999)).repeat(100);
        assert_eq!(cut(&long_lines).lines().count(), 25);
        assert_eq!(cut(&"a".repeat(30_000)).len(), MOST_CHARACTERS);
    }
}
