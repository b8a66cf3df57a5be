//! Which past sessions a command looks at.

use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::trees::ProjectFolders;
use crate::agent::{AgentKind, transcript};
use crate::change::last_written;
use crate::failure::Failure;
use crate::store::Workspace;

/// The default is every session of this project, in any of its working trees.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// Transcripts, or folders of them, as the user typed them. They replace the default.
    pub paths: Vec<PathBuf>,
    /// The sessions of every project.
    pub all: bool,
    pub since: Option<Timestamp>,
    /// Only this agent's.
    pub agent: Option<AgentKind>,
}

impl Selection {
    /// The main transcripts, each once. A session's subagents are found from its main one.
    pub fn transcripts(&self, workspace: &Workspace) -> Result<Vec<PathBuf>> {
        let mut files = match (self.paths.is_empty(), self.all) {
            (true, true) => transcript::all(&workspace.env),
            (true, false) => ProjectFolders::find(workspace).transcripts(),
            (false, _) => Vec::new(),
        };
        for path in self.paths.iter().map(|typed| workspace.resolve(typed)) {
            if path.is_dir() {
                files.extend(transcript::in_folder(&path));
            } else if path.exists() {
                files.push(path);
            } else {
                let failure = Failure::invalid("there is no such transcript or folder");
                return Err(failure.in_file(path).into());
            }
        }
        let mut seen = std::collections::HashSet::new();
        files.retain(|file| seen.insert(file.clone()) && !self.ended_earlier(file));
        files.retain(|file| self.agent.is_none_or(|it| it == transcript::agent_of(file)));
        Ok(files)
    }

    fn ended_earlier(&self, file: &Path) -> bool {
        self.since
            .is_some_and(|since| last_written(file).is_some_and(|written| written < since))
    }
}

/// The transcript of an agent's latest session in this project.
pub fn latest(workspace: &Workspace, agent: AgentKind) -> Result<PathBuf> {
    let selection = Selection {
        agent: Some(agent),
        ..Selection::default()
    };
    let none = || Failure::invalid(format!("{agent} has had no session in this project")).into();
    selection.transcripts(workspace)?.pop().ok_or_else(none)
}

/// The moment that `--since` means: `12h`, `30d` or `8w` ago, a date, or an exact time.
pub fn since(typed: &str, now: Timestamp) -> Result<Timestamp> {
    const HOURS: [(char, i64); 3] = [('h', 1), ('d', 24), ('w', 24 * 7)];
    let ago = |(unit, hours): &(char, i64)| {
        let count: u32 = typed.strip_suffix(*unit)?.parse().ok()?;
        now.checked_sub(SignedDuration::from_hours(i64::from(count) * hours))
            .ok()
    };
    let midnight = || {
        Some(
            typed
                .parse::<Date>()
                .ok()?
                .to_zoned_datetime(TimeZone::system())
                .ok()?
                .timestamp(),
        )
    };
    let moment = HOURS
        .iter()
        .find_map(ago)
        .or_else(|| typed.parse().ok())
        .or_else(midnight);
    moment.ok_or_else(|| {
        let message =
            format!("`{typed}` is no time: write a date such as 2026-11-01, or 12h, 30d or 8w");
        Failure::invalid(message).into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn since_takes_an_age_or_a_time() {
        let now: Timestamp = "2026-12-25T12:00:00Z".parse().unwrap();
        let read = |typed| since(typed, now).map(|moment| moment.to_string()).ok();
        assert_eq!(read("2w").as_deref(), Some("2026-12-11T12:00:00Z"));
        assert_eq!(
            read("2026-01-02T03:04:05Z").as_deref(),
            Some("2026-01-02T03:04:05Z")
        );
        assert!(read("2026-01-02").is_some());
        assert_eq!(
            [read("soon"), read("-3d"), read("4000000000w")],
            [None, None, None]
        );
    }
}
