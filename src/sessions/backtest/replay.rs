//! One past session, played again moment by moment as the hook would have seen it.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::merge::Merged;
use super::past::Past;
use crate::agent::transcript::{Subagents, begins_midway};
use crate::agent::{Place, TranscriptEntry, TranscriptRecord};
use crate::evidence::{self, Call, Detail, Event, Outcome, ParsedCall, Refusal, Session, Status};
use crate::gate::{Caller, EvalContext, Moment};
use crate::rules::gates::LiveGate;
use crate::world::{LetterCase, ProjectContext, USUAL_WORKTREES, windows};

/// With more calls than this unanswered, the oldest is taken never to have been.
const MOST_OPEN_CALLS: usize = 256;

/// A call or a stop, with all that was known just before it.
pub struct ReplayedMoment<'a> {
    pub moment: Moment<'a>,
    pub context: &'a EvalContext<'a>,
    pub project: &'a ProjectContext,
    pub transcript: &'a Arc<Path>,
    pub place: &'a Place,
    /// Who kept it from happening, if anyone did.
    pub refusal: Option<Refusal>,
    /// What the agent was told then.
    pub objection: &'a str,
}

/// Who kept a call or a stop from happening, and in what words.
type Refused<'a> = Option<(Refusal, &'a str)>;

/// What is known at the end of a session.
pub struct Replayed {
    pub project: ProjectContext,
    pub skipped_lines: usize,
    pub errors: Vec<(Arc<Path>, String)>,
}

struct Pending<T> {
    what: T,
    transcript: Arc<Path>,
    place: Place,
}

struct Replay<'a> {
    project: ProjectContext,
    details: &'a [Detail],
    is_placed: bool,
    session: Session,
    past: Past,
    /// A call is judged at its result, which tells what its file was and whether it was refused.
    calls: Vec<Pending<Arc<Call>>>,
    /// A stop is judged at the next record, which tells whether it was blocked.
    stop: Option<Pending<String>>,
    visit: &'a mut dyn FnMut(&ReplayedMoment<'_>),
}

/// What the sessions of one run share.
pub struct Stage<'a> {
    /// The project of the running command.
    here: &'a ProjectContext,
    details: Vec<Detail>,
    subagents: Subagents,
}

impl<'a> Stage<'a> {
    pub fn new(here: &'a ProjectContext) -> Self {
        Self {
            here,
            details: Detail::ALL.to_vec(),
            subagents: Subagents::default(),
        }
    }

    /// Keeps of each session only what these gates may ask.
    pub fn only_for(mut self, gates: &[&LiveGate]) -> Self {
        (self.details).retain(|detail| gates.iter().any(|live| live.gate.needs(*detail)));
        self
    }
}

/// Plays a main transcript and its subagents.
pub fn replay(
    main: &Path,
    stage: &Stage<'_>,
    visit: &mut dyn FnMut(&ReplayedMoment<'_>),
) -> io::Result<Replayed> {
    let mut records = Merged::open(main, &stage.subagents)?;
    let mut replay = Replay {
        project: stage.here.clone(),
        details: &stage.details,
        is_placed: false,
        session: if begins_midway(main) {
            Session::joined_midway()
        } else {
            Session::default()
        },
        past: Past::default(),
        calls: Vec::new(),
        stop: None,
        visit,
    };
    for (transcript, record) in records.by_ref() {
        replay.take(transcript, record);
    }
    replay.judge_stop(None);
    replay.judge_unanswered(0);
    Ok(Replayed {
        project: replay.project,
        skipped_lines: records.skipped,
        errors: records.errors,
    })
}

impl Replay<'_> {
    fn take(&mut self, transcript: Arc<Path>, TranscriptRecord { place, entry }: TranscriptRecord) {
        if !self.is_placed && place.setting.cwd.has_root() {
            (self.project, self.is_placed) = (project_of(&place.setting.cwd, &self.project), true);
            self.past.checkout = None;
        }
        let is_main = place.setting.subagent.is_none();
        let event = match entry {
            TranscriptEntry::StopBlocked(words) => {
                return self.judge_stop(Some((Refusal::ByHook, &words)));
            }
            TranscriptEntry::Event(event) => event,
            _ => return,
        };
        self.judge_stop(None);
        match event {
            Event::Called(what) => {
                self.calls.push(Pending {
                    what,
                    transcript,
                    place,
                });
                self.judge_unanswered(MOST_OPEN_CALLS);
            }
            Event::Finished(call, outcome) => self.finish(&call, &outcome),
            Event::Stopped(what) if is_main => {
                self.note(&Event::Stopped(what.clone()));
                self.stop = Some(Pending {
                    what,
                    transcript,
                    place,
                });
            }
            Event::Prompt(_) if !is_main => {}
            event => {
                if matches!(event, Event::Prompt(_)) {
                    self.past.forget_details();
                }
                self.note(&event);
            }
        }
    }

    fn note(&mut self, event: &Event) {
        for fact in evidence::facts(event, &self.project, &self.past) {
            self.session.apply(&fact);
        }
    }

    fn finish(&mut self, call: &Call, outcome: &Outcome) {
        let refusal = match outcome.status {
            Status::Refused(refusal) => Some((refusal, outcome.output.as_str())),
            _ => None,
        };
        // The user's own `!command` has no call, and no gate judges it.
        let called = self
            .calls
            .iter()
            .position(|pending| pending.what.id == call.id);
        let called = called.map(|at| self.calls.remove(at));
        self.past.learn_before(call, outcome);
        if let Some(called) = &called {
            self.check_out(&called.place);
        }
        let runs_own_script = Cell::new(false);
        let wrote = |path: &Path| {
            let wrote = self.session.wrote_script(path, &self.project);
            runs_own_script.set(runs_own_script.get() || wrote);
            wrote
        };
        let mut parsed = ParsedCall::with_scripts(call, &self.project, &self.past, &wrote);
        for tree in parsed.script.new_trees(&self.project) {
            self.project.add_tree(tree.clone());
            (self.past.checkout.iter_mut()).for_each(|(project, _)| project.add_tree(tree.clone()));
        }
        if let Some(called) = &called {
            self.judge(Moment::Call(&parsed), called, refusal);
        }
        // As in the hook, gates look into a script and the evidence does not.
        if runs_own_script.get() {
            parsed = ParsedCall::of(call, &self.project, &self.past);
        }
        if refusal.is_none() {
            self.past.learn_after(&parsed, outcome);
            for fact in parsed.facts(outcome, self.details, &self.project, &self.past) {
                self.session.apply(&fact);
            }
        }
    }

    fn judge_unanswered(&mut self, allowed: usize) {
        while self.calls.len() > allowed {
            let called = self.calls.remove(0);
            self.check_out(&called.place);
            let wrote = |path: &Path| self.session.wrote_script(path, &self.project);
            let parsed = ParsedCall::with_scripts(&called.what, &self.project, &self.past, &wrote);
            self.judge(Moment::Call(&parsed), &called, None);
        }
    }

    fn judge_stop(&mut self, refusal: Refused<'_>) {
        if let Some(stop) = self.stop.take() {
            self.check_out(&stop.place);
            self.judge(Moment::Stop(&stop.what), &stop, refusal);
        }
    }

    fn check_out(&mut self, place: &Place) {
        if let Some(tree) = self.project.tree_of(&place.setting.cwd) {
            self.project.move_to(tree);
        }
        // A branch is checked out in one tree only, so while its name stays, so does its tree.
        let branch = place.setting.branch.as_ref();
        if branch != self.past.checkout.as_ref().map(|(_, branch)| branch) {
            self.past.checkout = branch.map(|branch| (self.project.clone(), branch.clone()));
        }
    }

    fn judge<T>(&mut self, moment: Moment<'_>, pending: &Pending<T>, refusal: Refused<'_>) {
        let context = EvalContext::new(&self.project, &self.past).with_session(&self.session);
        let (transcript, place) = (&pending.transcript, &pending.place);
        // A transcript does not say of which kind a subagent is.
        let context = context.by(Caller::new(place.setting.subagent.is_some(), None));
        (self.visit)(&ReplayedMoment {
            moment,
            context: &context,
            project: &self.project,
            transcript,
            place,
            refusal: refusal.map(|(who, _)| who),
            objection: refusal.map_or("", |(_, words)| words),
        });
    }
}

/// The project of a session that began in a folder, which may be on another machine.
fn project_of(start: &Path, here: &ProjectContext) -> ProjectContext {
    let mut project = ProjectContext {
        start: Some(start.to_owned()),
        ..here.clone()
    };
    let is_here = here.relative(start).is_some() && here.home.as_ref() != Some(&here.root);
    if !is_here {
        let mut folders = start.ancestors().skip(1).flat_map(|above| {
            let names = [here.agent.worktrees, USUAL_WORKTREES].into_iter();
            let names = names.filter(move |name| above.ends_with(name));
            names.filter_map(move |name| above.ancestors().nth(Path::new(name).iter().count()))
        });
        folders
            .next()
            .unwrap_or(start)
            .clone_into(&mut project.root);
        project.trees.clear();
        project.home = home_of(start, here);
        if windows::holds(start) {
            project.case = LetterCase::Ignored;
        }
    }
    let tree = project.tree_of(start).unwrap_or(start);
    // People nest worktrees there as their branches' names do, and begin at the top of one.
    let may_be_deeper = tree
        .parent()
        .is_some_and(|it| it.ends_with(USUAL_WORKTREES))
        && !project.trees.iter().any(|it| it == tree);
    project.move_to(if may_be_deeper { start } else { tree });
    project
}

fn home_of(start: &Path, here: &ProjectContext) -> Option<PathBuf> {
    let is_home = |folder: &&Path| {
        let holds_homes = |it: &Path| it == "/home" || it == windows::volume(start).join("Users");
        *folder == Path::new("/root") || folder.parent().is_some_and(holds_homes)
    };
    let own_home = here.home.clone().filter(|home| start.starts_with(home));
    let home = own_home.or_else(|| start.ancestors().find(is_home).map(PathBuf::from));
    home.or_else(|| here.home.clone())
}
