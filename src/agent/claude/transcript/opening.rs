//! Whether a transcript holds its session from the start.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use memchr::memmem;

const PARENT_KEY: &[u8] = br#""parentUuid":"#;
const LOOKED_AT: u64 = 256 * 1024;

/// Whether its first row follows one that is somewhere else.
pub fn begins_midway(file: &Path) -> bool {
    let Ok(file) = File::open(file) else {
        return false;
    };
    let lines = BufReader::new(file.take(LOOKED_AT)).split(b'\n');
    let has_parent = lines.map_while(Result::ok).find_map(|line| {
        let value = &line[memmem::find(&line, PARENT_KEY)? + PARENT_KEY.len()..];
        Some(value.trim_ascii_start().starts_with(b"\""))
    });
    has_parent == Some(true)
}
