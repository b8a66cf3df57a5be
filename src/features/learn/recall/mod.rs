//! `habits recall`: has this come up before, in a session, on a card, or in a case or a note?
//!
//! `cli::recall`, the MCP server and the hook's briefings call this.

pub mod briefing;
mod index;
mod memory;
mod rank;
mod segment;
mod sessions;
mod terms;
mod upkeep;
mod written;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Serialize;

pub use memory::Kind;

use crate::agent::{AgentKind, transcript};
use crate::english;
use crate::failure::Failure;
use crate::features::learn::candidate::rounded;
use crate::features::learn::digest::Remedy;
use crate::store::Workspace;
use crate::text::{clip, list, mask, one_line};
use index::Index;
use memory::Memory;
use rank::{Match, Query};
use upkeep::{Reach, Upkeep};

pub const USUAL_HITS: usize = 8;
/// A hit is left out if it scores less than this share of the best.
const FAINTEST: f64 = 0.1;
const LONGEST_EXCERPT: usize = 300;

#[derive(Debug)]
pub struct RecallRequest {
    pub query: String,
    /// Search every project.
    pub all: bool,
    /// Search only this agent's sessions.
    pub agent: Option<AgentKind>,
    /// None stands for all of them.
    pub kinds: Vec<Kind>,
    pub limit: usize,
}

#[derive(Debug, Serialize)]
pub struct Recalled {
    pub query: String,
    pub all: bool,
    pub hits: Vec<Hit>,
    /// How many more there are than the limit let through.
    pub more: usize,
    /// How many memories were searched.
    pub searched: usize,
    pub sessions: usize,
    /// How many of the sessions were new to the index, or had changed.
    pub sessions_read: usize,
    pub unreadable: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Hit {
    pub kind: Kind,
    pub title: String,
    /// The file as it is shown, with its line.
    pub source: String,
    pub score: f64,
    pub date: Option<Date>,
    /// How often the same thing came up. The rest is of the latest time.
    pub times: usize,
    pub id: Option<String>,
    /// The part of its text that is nearest to the query.
    pub excerpt: Option<String>,
    /// The command that failed, the one that then worked, and what made the difference.
    pub failed: Option<String>,
    pub worked: Option<String>,
    pub fix: Option<String>,
    /// Where its session began.
    pub project: Option<String>,
    pub file: PathBuf,
    pub line: Option<usize>,
}

/// `advance` is told of each transcript that had to be read, with their number.
pub fn search(
    workspace: &Workspace,
    request: &RecallRequest,
    advance: &(dyn Fn(usize) + Sync),
) -> Result<Recalled> {
    if Query::new(&request.query).terms.is_empty() {
        let failure = Failure::invalid("the query has no word to search for");
        return Err(failure.next("habits recall 'module not found'").into());
    }
    let upkeep = Upkeep {
        workspace,
        reach: if request.all {
            Reach::AllProjects
        } else {
            Reach::Project
        },
        advance,
    };
    let search_in = |index| search_in(index, &upkeep, request);
    let cached = upkeep.path().as_deref().and_then(Index::open);
    let recalled = cached
        .and_then(search_in)
        .or_else(|| search_in(Index::default()));
    recalled.ok_or_else(|| Failure::invalid("the index could not be built").into())
}

/// `None` if the index turns out to be corrupt.
fn search_in(mut index: Index, upkeep: &Upkeep, request: &RecallRequest) -> Option<Recalled> {
    let done = upkeep.run(&mut index);
    let query = Query::new(&request.query);
    let is_agents = |name: &&str| request.agent == Some(transcript::agent_of(Path::new(name)));
    let sessions = index
        .segments
        .iter()
        .filter(|it| request.agent.is_some() && !it.folder.is_empty());
    let chosen: HashSet<&str> = sessions
        .map(|it| &*it.source.name)
        .filter(is_agents)
        .collect();
    let is_wanted = |segment: &segment::Segment, kind| {
        (request.kinds.is_empty() || request.kinds.contains(&kind))
            && (request.agent.is_none() || chosen.contains(&*segment.source.name))
    };
    let ranking = query.rank(&index.segments, is_wanted);
    let least = ranking
        .matches
        .first()
        .map_or(0.0, |it| it.score * FAINTEST);
    let worthy = ranking.matches.partition_point(|it| it.score >= least);
    let zone = TimeZone::system();
    let hits = ranking.matches[..worthy.min(request.limit)]
        .iter()
        .map(|it| {
            let memory = index.memory(it.segment, &it.entry)?;
            Some(Hit::new(memory, it, &query, upkeep.workspace, &zone))
        });
    Some(Recalled {
        query: one_line(&mask(&request.query)),
        all: request.all,
        hits: hits.collect::<Option<_>>()?,
        more: worthy.saturating_sub(request.limit),
        searched: ranking.searched,
        sessions: done.sessions,
        sessions_read: done.read,
        unreadable: done.problems,
    })
}

impl Hit {
    fn new(memory: Memory, of: &Match, query: &Query, at: &Workspace, zone: &TimeZone) -> Self {
        let line = memory.line.map(|line| format!(":{line}"));
        let folder = Some(&of.segment.folder).filter(|folder| !folder.is_empty());
        Self {
            kind: memory.kind,
            source: at.show(&memory.file) + line.as_deref().unwrap_or_default(),
            score: rounded(of.score),
            date: memory.date(zone),
            times: of.times.len(),
            excerpt: excerpt(&memory.text, query),
            project: folder.map(|folder| at.show(Path::new(folder))),
            title: memory.title,
            id: memory.id,
            failed: memory.command,
            worked: memory.worked,
            fix: memory.remedy.as_ref().map(in_words),
            file: memory.file,
            line: memory.line,
        }
    }
}

fn in_words(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Variant { from, to } => format!("use `{to}` in place of `{from}`"),
        Remedy::Preparation { name, first } => format!("run `{first}` before `{name}`"),
        Remedy::Quoting(special) => format!("quote an argument that has `{special}` in it"),
        Remedy::Edits(files) => format!("edits to {}", list(files, "and")),
    }
}

/// The first of the paragraphs with most of the query's terms. A long one is shown from the
/// sentence that has most.
fn excerpt(text: &str, query: &Query) -> Option<String> {
    let shared = |text: &str| {
        let own = terms::distinct(text);
        std::cmp::Reverse(own.iter().filter(|it| query.terms.contains(it)).count())
    };
    let paragraphs = text.split("\n\n").filter(|it| !it.trim().is_empty());
    let mut best = paragraphs.min_by_key(|it| shared(it))?;
    if best.len() > LONGEST_EXCERPT {
        let sentence = english::sentences(best).min_by_key(|it| shared(it))?;
        best = &best[best.find(sentence)?..];
    }
    Some(clip(&one_line(best), LONGEST_EXCERPT).into_owned())
}
