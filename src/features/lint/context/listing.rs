//! What skills and subagents cost in every request, and whether past sessions used them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use crate::agent::TranscriptEntry;
use crate::agent::claude::loading::{self, Listed, ListedKind, Origin};
use crate::agent::transcript::{self, Reader, Subagents};
use crate::evidence::{Event, Tool};
use crate::store::Workspace;

/// Only so many of the latest sessions are read, so that the report comes at once.
const MOST_SESSIONS: usize = 200;

#[derive(Debug, Serialize)]
pub struct Listing {
    #[serde(rename = "listing")]
    pub entries: Vec<ListingEntry>,
    #[serde(rename = "listing_tokens")]
    pub tokens: usize,
}

#[derive(Debug, Serialize)]
pub struct ListingEntry {
    pub kind: ListedKind,
    pub name: String,
    pub path: PathBuf,
    pub tokens: usize,
    /// In how many of `sessions` it was used.
    pub used_in: usize,
    /// The past sessions that were read: this project's for its own, any for the user's.
    pub sessions: usize,
}

/// The skills and subagents that one session used.
type Used = HashSet<(ListedKind, String)>;

impl Listing {
    pub(super) fn of(workspace: &Workspace) -> Self {
        let env = &workspace.env;
        let listed = loading::listed(&env.cwd, env);
        let sessions_for = |origin, find: &dyn Fn() -> Vec<PathBuf>| -> Vec<Used> {
            let is_needed = listed.iter().any(|it| it.origin == origin);
            let mut files = if is_needed { find() } else { Vec::new() };
            // Only Claude Code is given this listing.
            files.retain(|file| transcript::agent_of(file) == crate::agent::AgentKind::Claude);
            let latest = &files[files.len().saturating_sub(MOST_SESSIONS)..];
            let subagents = Subagents::default();
            latest
                .par_iter()
                .filter_map(|file| used_in(file, &subagents))
                .collect()
        };
        let anywhere = sessions_for(Origin::User, &|| transcript::all(env));
        let here = sessions_for(Origin::Project, &|| {
            transcript::of_project(env, workspace.root())
        });
        let entries: Vec<_> = (listed.into_iter())
            .map(|listed| match listed.origin {
                Origin::Project => ListingEntry::new(listed, &here),
                _ => ListingEntry::new(listed, &anywhere),
            })
            .collect();
        Self {
            tokens: entries.iter().map(|entry| entry.tokens).sum(),
            entries,
        }
    }
}

impl ListingEntry {
    fn new(listed: Listed, sessions: &[Used]) -> Self {
        // A plugin's skill also answers to its name alone.
        let short = listed.name.rsplit(':').next().unwrap_or_default();
        let names = [listed.name.as_str(), short].map(|name| (listed.kind, name.to_owned()));
        let has_used = |used: &&Used| names.iter().any(|name| used.contains(name));
        Self {
            kind: listed.kind,
            tokens: listed.entry.as_deref().map_or(0, super::tokens),
            used_in: sessions.iter().filter(has_used).count(),
            sessions: sessions.len(),
            name: listed.name,
            path: listed.path,
        }
    }

    pub fn was_never_used(&self) -> bool {
        self.sessions > 0 && self.used_in == 0
    }
}

/// `None` for a session that cannot be read, which shows nothing either way.
fn used_in(main: &Path, subagents: &Subagents) -> Option<Used> {
    let main_reader = Reader::open(main).ok()?;
    let subagents = subagents.of(main);
    let others = subagents.iter().filter_map(|file| Reader::open(file).ok());
    let mut records = main_reader.chain(others.flatten()).peekable();
    records.peek()?;
    let used = records.filter_map(|record| match record.entry {
        TranscriptEntry::Event(Event::Called(call) | Event::Finished(call, _)) => {
            match &call.tool {
                Tool::Skill { name } => Some((ListedKind::Skill, name.clone())),
                Tool::Agent { kind, .. } => Some((ListedKind::Subagent, kind.clone()?)),
                _ => None,
            }
        }
        _ => None,
    });
    Some(used.collect())
}
