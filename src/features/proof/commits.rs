//! What gates would have made of the latest commits, judged by the lines that each one changed.

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::Stdio;

use serde::Serialize;

use crate::gate::{
    Action, Condition, ContentTest, EvalContext, FileAction, Gate, GateResult, Moment, Operands,
};
use crate::project::git;
use crate::rules::gates::LiveGate;
use crate::text;
use crate::world::{ProjectContext, Unknown};

/// Each commit is a NUL and its id, its message, a line with a NUL, and then its patch.
const LOG: &str = "log --max-count=200 --no-merges --patch --unified=0 --find-renames --relative \
    --no-prefix --no-color --no-ext-diff --no-textconv --no-show-signature --encoding=UTF-8 \
    --format=%x00%h%n%B%n%x00 --";
/// In bytes: how much of the log is read, and how much of one file's change is kept.
const LONGEST_LOG: u64 = 256 << 20;
const LONGEST_CHANGE: usize = 64 << 10;
/// Fewer say nothing of how a project works.
const FEWEST_FOR_MOST: usize = 3;

#[derive(Debug, Clone, Serialize)]
pub struct CommitCount {
    pub gate: Gate,
    pub commits: usize,
    /// The commits that the gate has a bearing on, and those of them that it fires on.
    pub moments: usize,
    pub fired: usize,
    /// The latest that it fires on: its id and its subject.
    pub latest: Option<String>,
    /// It was drafted to block, and only warns because it fires on most commits.
    pub softened: bool,
}

impl CommitCount {
    pub fn fires_on_most(&self) -> bool {
        self.fired >= FEWEST_FOR_MOST && self.fired * 2 > self.commits
    }

    pub fn sentence(&self) -> String {
        let commits = format!("the last {}", text::count(self.commits, "commit"));
        let softened = if self.softened {
            ": that is most of them, so it is offered as `warn`"
        } else {
            ""
        };
        match (self.fired, self.moments) {
            (0, 0) => format!("Its moment never came in {commits}."),
            (0, kept) => format!("Always kept, in {kept} of {commits}."),
            (fired, _) => format!("Would have fired on {fired} of {commits}{softened}."),
        }
    }
}

#[derive(Default)]
struct Commit {
    id: String,
    message: String,
    files: Vec<Changed>,
}

/// The lines that a file lost and gained. `None` where it was, or is, not there.
struct Changed {
    path: PathBuf,
    removed: Option<String>,
    added: Option<String>,
}

#[derive(Clone, Copy)]
enum Part {
    Message,
    Header,
    Hunk,
}

/// One for each gate: `None` if no commit can break it, or if there is no history.
pub fn count(project: &ProjectContext, gates: &[LiveGate]) -> Vec<Option<CommitCount>> {
    let blank = |live: &LiveGate| {
        can_judge(&live.gate).then(|| CommitCount {
            gate: live.gate.clone(),
            commits: 0,
            moments: 0,
            fired: 0,
            latest: None,
            softened: false,
        })
    };
    let mut counts: Vec<Option<CommitCount>> = gates.iter().map(blank).collect();
    if counts.iter().any(Option::is_some) {
        each_commit(project, |commit| {
            for (live, count) in gates.iter().zip(&mut counts) {
                if let Some(count) = count {
                    commit.judge(live, project, count);
                }
            }
        });
    }
    let counts = counts.into_iter();
    counts
        .map(|count| count.filter(|it| it.commits > 0))
        .collect()
}

/// A gate on every commit is about who makes it, which the history does not say.
fn can_judge(gate: &Gate) -> bool {
    use Condition::{Content, Except, Matching, NotMatching};
    let is_about_changes = match gate.action {
        Action::File(action) => action != FileAction::Read,
        Action::Commit => gate.operands != Operands::Any || !gate.conditions.is_empty(),
        _ => false,
    };
    let is_shown =
        |it: &Condition| matches!(it, Except(_) | Matching(_) | NotMatching(_) | Content(..));
    is_about_changes && gate.conditions.iter().all(is_shown)
}

impl Commit {
    fn judge(&self, live: &LiveGate, project: &ProjectContext, count: &mut CommitCount) {
        let context = EvalContext::new(project, &Unknown);
        let paths: Vec<PathBuf> = self.files.iter().map(|file| file.path.clone()).collect();
        let message = self.own_message();
        let needs_whole_text = live.gate.conditions.iter().any(|condition| {
            matches!(
                condition,
                Condition::Content(ContentTest::Containing | ContentTest::Lacking, _)
            )
        });
        let is_known =
            |file: &&Changed| !needs_whole_text || file.removed.is_none() || file.added.is_none();
        let diffs = self.files.iter().filter(is_known).map(|file| Moment::Diff {
            path: &file.path,
            before: file.removed.as_deref(),
            after: file.added.as_deref(),
            moved: false,
        });
        let whole = Moment::Commit {
            message: &message,
            files: &paths,
        };
        let (mut has_come, mut fires) = (false, false);
        for moment in diffs.chain([whole]) {
            match live.evaluate(moment, &context) {
                Ok(GateResult::Fired(_)) => {
                    fires = true;
                    break;
                }
                Ok(GateResult::Kept) => has_come = true,
                _ => {}
            }
        }
        count.commits += 1;
        count.moments += usize::from(has_come || fires);
        count.fired += usize::from(fires);
        if fires && count.latest.is_none() {
            let subject = text::mask(message.lines().next().unwrap_or_default());
            count.latest = Some(format!("{} {subject}", self.id));
        }
    }

    /// The message less the ` (#12)` that a squash on the web puts after its subject.
    fn own_message(&self) -> String {
        let (subject, body) = self.message.split_once('\n').unwrap_or((&self.message, ""));
        let own = subject
            .rsplit_once(" (#")
            .filter(|(_, number)| number.ends_with(')'));
        format!("{}\n{body}", own.map_or(subject, |(own, _)| own))
            .trim_end()
            .to_owned()
    }

    /// Takes one line of the log, and says which part the next is in.
    fn read(&mut self, line: &str, part: Part, project: &ProjectContext) -> Part {
        match (
            part,
            line.strip_prefix("diff --git "),
            self.files.last_mut(),
        ) {
            (Part::Message, ..) if line == "\0" => return Part::Header,
            (Part::Message, ..) => self.message.extend([line, "\n"]),
            (_, Some(names), _) => {
                // The name stands twice, unless a later line says what it is renamed to.
                let name = names.get(..names.len() / 2).unwrap_or(names);
                self.files.push(Changed {
                    path: project.root.join(name),
                    removed: Some(String::new()),
                    added: Some(String::new()),
                });
                return Part::Header;
            }
            (_, _, None) => {}
            (Part::Header, _, Some(file)) => match line.strip_prefix("rename to ") {
                Some(name) => file.path = project.root.join(name),
                None if line.starts_with("new file") => file.removed = None,
                None if line.starts_with("deleted file") => file.added = None,
                None if line.starts_with("@@") => return Part::Hunk,
                None => {}
            },
            (Part::Hunk, _, Some(file)) => {
                let (side, text) = match line.split_at_checked(1) {
                    Some(("+", text)) => (&mut file.added, text),
                    Some(("-", text)) => (&mut file.removed, text),
                    _ => return part,
                };
                if let Some(side) = side.as_mut().filter(|it| it.len() < LONGEST_CHANGE) {
                    side.extend([text, "\n"]);
                }
            }
        }
        part
    }
}

/// Newest first. Where git fails there is no history.
fn each_commit(project: &ProjectContext, mut visit: impl FnMut(&Commit)) {
    let mut log = git::command(&project.root);
    // A partial clone would fetch every file that is shown.
    log.args(LOG.split(' ')).env("GIT_NO_LAZY_FETCH", "1");
    let Ok(mut git) = log.stdout(Stdio::piped()).stderr(Stdio::null()).spawn() else {
        return;
    };
    let printed = git
        .stdout
        .take()
        .map(|it| BufReader::new(it.take(LONGEST_LOG)));
    let (mut commit, mut part) = (None::<Commit>, Part::Header);
    for line in printed
        .into_iter()
        .flat_map(|it| it.split(b'\n'))
        .map_while(Result::ok)
    {
        let line = String::from_utf8_lossy(&line);
        if let Some(id) = line.strip_prefix('\0').filter(|id| !id.is_empty()) {
            let id = id.to_owned();
            let done = commit.replace(Commit {
                id,
                ..Commit::default()
            });
            done.iter().for_each(&mut visit);
            part = Part::Message;
        } else if let Some(commit) = &mut commit {
            part = commit.read(&line, part, project);
        }
    }
    commit.iter().for_each(visit);
    // Its pipe is closed by now, so it ends even if it had more to say.
    let _ = git.wait();
}
