//! Brings an index up to date. A transcript that has not changed costs one `stat`.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use rayon::prelude::*;

use super::index::{self, Index};
use super::memory::Memory;
use super::segment::{Segment, SegmentSource};
use super::{sessions, written};
use crate::agent::transcript::{self, Subagents};
use crate::features::learn::digest;
use crate::project::{self, Env};
use crate::rules::cards::Cards;
use crate::sessions::trees::ProjectFolders;
use crate::store::Workspace;
use crate::text::stable_hash;
use crate::world::Slashed;

/// How many new bytes of transcripts the hook may read.
const HOOKS_SHARE: u64 = 32 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Project,
    AllProjects,
    /// The project, as far as the hook has time: its latest sessions, and no walk of its folders.
    Hurried,
}

pub struct Upkeep<'a> {
    pub workspace: &'a Workspace,
    pub reach: Reach,
    /// Is told of each transcript that has been read, with the number that are to be.
    pub advance: &'a (dyn Fn(usize) + Sync),
}

#[derive(Debug, Default)]
pub struct Done {
    changed: bool,
    pub sessions: usize,
    /// How many of them were read.
    pub read: usize,
    /// What could not be read, and why.
    pub problems: Vec<String>,
}

type Known = HashMap<String, Segment>;

impl Upkeep<'_> {
    /// The project whose index it is. `None` for that of all projects.
    fn root(&self) -> Option<&Path> {
        (self.reach != Reach::AllProjects).then(|| self.workspace.root())
    }

    pub fn path(&self) -> Option<PathBuf> {
        index::path(&self.workspace.env, self.root())
    }

    pub fn run(&self, index: &mut Index) -> Done {
        let done = self.refresh(index);
        if let Some(path) = self.path().filter(|_| done.changed) {
            index.save(&path);
        }
        done
    }

    fn refresh(&self, index: &mut Index) -> Done {
        let segments = std::mem::take(&mut index.segments).into_iter();
        let mut known: Known = segments.map(|it| (it.source.name.clone(), it)).collect();
        let mut done = Done::default();
        index.segments = self.transcripts(&mut known, &mut done);
        let folders: BTreeSet<_> = index.segments.iter().map(|it| &*it.folder).collect();
        let sessions = index.segments.iter().filter(|it| !it.folder.is_empty());
        done.sessions = sessions.count();
        for memory in self.written(&folders, &mut done) {
            let source = source_of(&memory);
            let kept = known.remove(&source.name).filter(|it| it.source == source);
            done.changed |= kept.is_none();
            let anew = || Segment::new(source, String::new(), vec![memory]);
            index.segments.push(kept.unwrap_or_else(anew));
        }
        // What is left has been deleted.
        done.changed |= !known.is_empty();
        done
    }

    fn transcripts(&self, known: &mut Known, done: &mut Done) -> Vec<Segment> {
        let (mut segments, mut stale) = (Vec::new(), Vec::new());
        let ours = match self.reach {
            Reach::Hurried => Some(ProjectFolders::known(self.workspace)),
            Reach::Project => Some(ProjectFolders::find(self.workspace)),
            Reach::AllProjects => None,
        };
        let of_all = || transcript::listing(&self.workspace.env, None);
        for (file, entry) in ours.as_ref().map_or_else(of_all, ProjectFolders::listing) {
            let written = entry.modified().ok();
            let written = written.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            let source = SegmentSource {
                name: file.slashed().into_owned(),
                size: entry.len(),
                stamp: written.map_or(0, |it| it.as_nanos().try_into().unwrap_or(u64::MAX)),
            };
            match known.remove(&source.name) {
                Some(segment) if segment.source == source => segments.push(segment),
                old => stale.push((file, source, old)),
            }
        }
        stale.sort_by_key(|(_, source, _)| std::cmp::Reverse(source.stamp));
        let mut allowance = if self.reach == Reach::Hurried {
            HOOKS_SHARE
        } else {
            u64::MAX
        };
        let (mut due, subagents) = (Vec::new(), Subagents::default());
        for (file, source, old) in stale {
            // A file that has not grown was rewritten, and is read from its start.
            let sizes = old.iter().map(|it| it.source.size);
            let read = sizes.filter(|size| *size < source.size).sum::<u64>();
            let mut left = allowance.checked_sub(source.size - read);
            if self.reach == Reach::Hurried {
                left = left.and_then(|left| left.checked_sub(total_size(&subagents.of(&file))));
            }
            match left {
                Some(left) => {
                    allowance = left;
                    due.push((file, source));
                }
                None => segments.extend(old),
            }
        }
        done.changed = !due.is_empty();
        let is_ours = |file: &Path| ours.as_ref().is_none_or(|it| it.began(file));
        let (ours, others): (Vec<_>, Vec<_>) = due.into_iter().partition(|it| is_ours(&it.0));
        // A neighbour's session gets an empty segment, so that it is not opened again.
        segments.extend(others.into_iter().map(|(_, source)| Segment {
            source,
            ..Segment::default()
        }));
        if !ours.is_empty() {
            segments.extend(self.read(ours, done));
        }
        segments
    }

    fn read(&self, due: Vec<(PathBuf, SegmentSource)>, done: &mut Done) -> Vec<Segment> {
        let files: Vec<_> = due.iter().map(|(file, _)| file.clone()).collect();
        let advance = || (self.advance)(files.len());
        let digests = digest::refresh(self.workspace, &files, &advance).unwrap_or_else(|error| {
            done.problems.push(format!("{error:#}"));
            digest::Digests::default()
        });
        for (file, why) in &digests.unreadable {
            done.problems
                .push(format!("{}: {why}", self.workspace.show(file)));
        }
        done.read = digests.all.len();
        let sources: HashMap<_, _> = due.into_iter().collect();
        let segment = |digest: digest::Digest| {
            let source = sources.get(&digest.transcript)?.clone();
            let folder = digest.folder.slashed().into_owned();
            Some(Segment::new(source, folder, sessions::memories(&digest)))
        };
        digests.all.into_par_iter().filter_map(segment).collect()
    }

    /// What is written down here, and for all projects also where their sessions began.
    fn written(&self, folders: &BTreeSet<&str>, done: &mut Done) -> Vec<Memory> {
        let here = self.workspace;
        let cards = match self.reach {
            Reach::Hurried => Cards::for_session(here, None, []),
            Reach::Project | Reach::AllProjects => Cards::load(here),
        };
        let (mut memories, problems) = written::memories(here, &cards);
        done.problems.extend(problems);
        let others = (folders.iter().map(Path::new))
            .filter(|folder| self.reach == Reach::AllProjects && folder.is_dir());
        let roots: BTreeSet<_> = others.map(|it| project::root_of(it, &here.env)).collect();
        for root in roots.into_iter().filter(|root| root != here.root()) {
            let env = Env {
                cwd: root.clone(),
                ..here.env.clone()
            };
            let there = Workspace::at(root, env);
            memories.extend(written::memories(&there, &Cards::for_session(&there, None, [])).0);
        }
        // The user's own come with every project.
        let mut seen = BTreeSet::new();
        memories.retain(|memory| seen.insert(memory.topic()));
        memories
    }
}

fn total_size(files: &[PathBuf]) -> u64 {
    files
        .iter()
        .filter_map(|file| Some(file.metadata().ok()?.len()))
        .sum()
}

fn source_of(memory: &Memory) -> SegmentSource {
    SegmentSource {
        name: format!("{:016x}", memory.topic()),
        size: 0,
        stamp: stable_hash(serde_json::to_vec(memory).unwrap_or_default()),
    }
}
