//! Each time that a gate has fired.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::{KEPT_FOR, append_line};
use crate::change::files_in;
use crate::project::Env;

/// One call or stop at which a gate fired.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Catch {
    pub time: Timestamp,
    pub root: PathBuf,
    pub session: String,
    /// Empty for the completion gate.
    pub card: String,
    /// The first release did not keep it.
    #[serde(default)]
    pub gate: Option<String>,
    /// As a gate spells it.
    pub verdict: String,
    /// What matched, masked.
    pub subject: String,
}

impl Catch {
    pub fn save(&self, env: &Env) -> io::Result<()> {
        let day = self.time.to_zoned_datetime(TimeZone::UTC).date();
        let folder = folder(env).ok_or(io::ErrorKind::NotFound)?;
        append_line(&folder.join(format!("{day}.jsonl")), self).map(drop)
    }
}

/// The catches of the last 30 days, in every project.
#[derive(Debug, Default)]
pub struct Catches(Vec<Catch>);

impl Catches {
    pub fn read(env: &Env) -> Self {
        let mut catches: Vec<Catch> = Vec::new();
        for file in folder(env).iter().flat_map(|it| files_in(it)) {
            let bytes = fs::read(file).unwrap_or_default();
            let lines = bytes.split(|byte| *byte == b'\n');
            catches.extend(lines.filter_map(|line| serde_json::from_slice(line).ok()));
        }
        let since = env.now.checked_sub(KEPT_FOR).unwrap_or(Timestamp::MIN);
        catches.retain(|catch| catch.time >= since);
        catches.sort_by_key(|catch| catch.time);
        Self(catches)
    }

    /// Oldest first.
    pub fn all(&self) -> &[Catch] {
        &self.0
    }

    /// A card's catches, oldest first: in one project, or with no root in all, as for a system card.
    pub fn of(&self, card: &str, root: Option<&Path>) -> Vec<&Catch> {
        let is_here = |catch: &Catch| root.is_none_or(|root| catch.root == root);
        self.0
            .iter()
            .filter(|catch| catch.card.eq_ignore_ascii_case(card) && is_here(catch))
            .collect()
    }
}

fn folder(env: &Env) -> Option<PathBuf> {
    Some(env.state_dir.as_ref()?.join("caught"))
}
