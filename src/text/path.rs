//! The parts of a file's name, as text.

use std::borrow::Cow;
use std::path::Path;

pub trait FileName {
    /// Empty for a path that ends in none.
    fn name(&self) -> Cow<'_, str>;

    fn stem(&self) -> Cow<'_, str>;

    /// Whether its extension is in a table with spaces between them, in any letter case.
    fn has_extension(&self, table: &str) -> bool;

    /// What stands for the whole path in the name of a file that is about it.
    fn key(&self) -> String;
}

impl FileName for Path {
    fn name(&self) -> Cow<'_, str> {
        self.file_name().unwrap_or_default().to_string_lossy()
    }

    fn stem(&self) -> Cow<'_, str> {
        self.file_stem().unwrap_or_default().to_string_lossy()
    }

    fn has_extension(&self, table: &str) -> bool {
        let is_listed =
            |own: &std::ffi::OsStr| table.split(' ').any(|it| own.eq_ignore_ascii_case(it));
        self.extension().is_some_and(is_listed)
    }

    fn key(&self) -> String {
        let hash = super::stable_hash(self.as_os_str().as_encoded_bytes());
        format!("{hash:016x}")
    }
}
