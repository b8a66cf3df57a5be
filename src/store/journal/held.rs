//! Words for the model that wait for an event at which its agent passes them on.

use std::fs;
use std::io;

use super::{Journal, append_line};

const FILE_NAME: &str = "held.jsonl";

impl Journal {
    pub fn hold(&self, words: &[String]) -> io::Result<()> {
        append_line(&self.folder.join(FILE_NAME), &words).map(drop)
    }

    /// Of several processes that ask at once, one gets them.
    pub fn take_held(&self) -> Vec<String> {
        let own = self.folder.join(format!("held-{}", std::process::id()));
        let taken = fs::rename(self.folder.join(FILE_NAME), &own);
        let Ok(text) = taken.and_then(|()| fs::read_to_string(&own)) else {
            return Vec::new();
        };
        let _ = fs::remove_file(own);
        let lists = text.lines().flat_map(serde_json::from_str::<Vec<String>>);
        lists.flatten().collect()
    }
}
