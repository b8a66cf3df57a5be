//! Folds a transcript's records into its digest. It is saved with the digest, to go on later.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::command::{self, CommandStep, Role};
use super::mending::OpenFailures;
use super::{
    Action, ActionKind, Correction, Digest, FailedCommand, Fix, Force, SessionPlace, errors, kept,
};
use crate::agent::{Author, Place, TranscriptEntry, TranscriptRecord};
use crate::evidence::{Call, Event, Outcome, Refusal, Status, Tool};
use crate::features::learn::correction;
use crate::text::{self, listed};
use crate::world::{ProjectContext, Slashed};

const LONGEST_WORDS: usize = 400;
const LONGEST_COMMAND: usize = 200;
/// A longer prompt from a program is a template, and nobody's correction.
const LONGEST_SCRIPTED_PROMPT: usize = 600;
const GENERAL_AGENTS: &str = "general-purpose Explore Plan Bash";

#[derive(Default, Serialize, Deserialize)]
pub struct Miner {
    pub digest: Digest,
    turns: usize,
    calls: usize,
    /// How long the coming prompt may be and still count as the user's own words.
    longest_prompt: usize,
    /// Whether the latest correction is a refusal that the user's next words may explain.
    awaits_reason: bool,
    /// The programs that the agent ran last, for a correction such as "no, use pnpm".
    programs: Vec<String>,
    open: OpenFailures,
}

impl Miner {
    pub fn new(transcript: &Path) -> Self {
        let digest = Digest {
            transcript: transcript.to_owned(),
            ..Digest::default()
        };
        Self {
            digest,
            ..Self::default()
        }
    }

    pub fn take(
        &mut self,
        TranscriptRecord { place, entry }: TranscriptRecord,
        project: &mut ProjectContext,
    ) {
        if self.digest.folder.as_os_str().is_empty() {
            self.digest.folder.clone_from(&place.setting.cwd);
        }
        if project.root != self.digest.folder {
            project.root.clone_from(&self.digest.folder);
        }
        match entry {
            TranscriptEntry::Event(Event::Finished(call, outcome))
                if place.setting.subagent.is_some() =>
            {
                self.see_delegated(&call, &outcome, &place, project);
            }
            _ if place.setting.subagent.is_some() => {}
            TranscriptEntry::Turn { author, .. } => {
                self.turns += 1;
                self.longest_prompt = match author {
                    Author::User => usize::MAX,
                    Author::Program => LONGEST_SCRIPTED_PROMPT,
                    Author::SlashCommand | Author::Plan => 0,
                };
            }
            TranscriptEntry::Event(Event::Prompt(words)) if words.len() <= self.longest_prompt => {
                self.hear(&words, &place);
            }
            TranscriptEntry::Objected(words) => self.hear(&words, &place),
            TranscriptEntry::Event(Event::Finished(call, outcome)) => {
                self.see(&call, &outcome, &place, project);
            }
            _ => {}
        }
    }

    fn spot(&self, place: &Place, call: &str) -> SessionPlace {
        let key = text::stable_hash(match place.uuid.as_str() {
            "" => format!("{} {} {call}", self.digest.transcript.slashed(), place.line),
            uuid => format!("{uuid} {call}"),
        });
        SessionPlace {
            line: place.line,
            time: place.time,
            key,
        }
    }

    fn hear(&mut self, words: &str, place: &Place) {
        let explains_refusal = std::mem::take(&mut self.awaits_reason);
        let (sentences, mut spot) = (correction::sentences(words), self.spot(place, ""));
        let Some(heard) = correction::hear(&sentences, &self.programs) else {
            let remark = correction::remark(&sentences);
            return (self.digest.remarks).extend(remark.map(|it| (spot, kept(&it, LONGEST_WORDS))));
        };
        if heard.is_buried {
            // A template says it once, however often it is sent.
            spot.key = text::stable_hash(&heard.words);
        }
        if explains_refusal {
            self.digest.corrections.pop();
        }
        self.digest.corrections.push(Correction {
            spot,
            words: kept(&heard.words, LONGEST_WORDS),
            rule: kept(&heard.rule, LONGEST_WORDS),
            force: heard.force,
        });
    }

    /// A subagent's failures teach as much as any, but its steps are no part of the session's
    /// routines, and nobody talks to it.
    fn see_delegated(
        &mut self,
        call: &Call,
        outcome: &Outcome,
        place: &Place,
        project: &ProjectContext,
    ) {
        if !matches!(outcome.status, Status::Refused(_)) {
            let own = std::mem::take(&mut self.digest.actions);
            self.see(call, outcome, place, project);
            self.digest.actions = own;
        }
    }

    fn see(&mut self, call: &Call, outcome: &Outcome, place: &Place, project: &ProjectContext) {
        self.calls += 1;
        self.awaits_reason = false;
        self.open.give_up_old(self.calls);
        let spot = self.spot(place, &call.id);
        self.digest.delegates |= matches!(call.tool, Tool::Agent { .. });
        let (kind, name) = match &call.tool {
            Tool::Shell { command, .. } => {
                return self.see_command(command, call, outcome, spot, project);
            }
            Tool::Write { .. } | Tool::Edit { .. } | Tool::EditNotebook { .. } | Tool::Patch(_) => {
                let mut paths = call.tool.edited_paths().into_iter();
                let Some(file) = paths.find_map(|path| project.relative(path)) else {
                    return;
                };
                (ActionKind::Edit, format!("Edit {}", file.slashed()))
            }
            Tool::Skill { name } => (ActionKind::Tool, format!("Skill {name}")),
            Tool::Agent {
                kind: Some(kind), ..
            } if !listed(GENERAL_AGENTS, kind) => (ActionKind::Tool, format!("Agent {kind}")),
            Tool::Other if is_servers_deed(&call.name) => (ActionKind::Tool, call.name.clone()),
            _ => return,
        };
        let name = kept(&name, LONGEST_COMMAND);
        let file = name
            .strip_prefix("Edit ")
            .filter(|_| kind == ActionKind::Edit);
        match outcome.status {
            Status::Refused(Refusal::ByUser) => {
                let deed =
                    file.map_or_else(|| format!("use `{name}`"), |file| format!("edit `{file}`"));
                self.note_refusal(spot, name.clone(), &name, &deed);
            }
            Status::Refused(_) | Status::Interrupted => {}
            _ => {
                if let Some(file) = file {
                    self.open.note_edit(file);
                }
                let worked = !matches!(outcome.status, Status::Failed { .. });
                self.note_action(spot, kind, name, String::new(), worked);
            }
        }
    }

    fn see_command(
        &mut self,
        line: &str,
        call: &Call,
        outcome: &Outcome,
        spot: SessionPlace,
        project: &ProjectContext,
    ) {
        let script = call.script(project);
        let steps = command::steps(&script, project);
        let work: Vec<&CommandStep> = steps
            .iter()
            .filter(|step| step.role == Role::Work)
            .collect();
        if !work.is_empty() {
            self.programs = work
                .iter()
                .filter_map(|step| step.words.first().cloned())
                .collect();
        }
        match outcome.status {
            Status::Refused(Refusal::ByUser) => {
                // Of `git add . && git commit && git push`, it is the last that gives pause.
                let removal = steps.iter().find(|step| step.name == "rm");
                let last = work.last().copied();
                // And of `a || b`, the second is only a fallback.
                let meant = if line.contains("||") {
                    work.first().copied()
                } else {
                    last
                };
                if let Some(step) = meant.or(removal) {
                    let name = step.name_with_risk();
                    let deed = format!("run `{name}`");
                    self.note_refusal(spot, kept(line, LONGEST_COMMAND), &name, &deed);
                }
                return;
            }
            Status::Refused(_) | Status::Interrupted => return,
            _ => {}
        }
        // A log that is only being looked at may tell of any failure.
        let has_failed = matches!(outcome.status, Status::Failed { .. });
        let may_fail =
            has_failed || !work.is_empty() || errors::opens_with_refusal(outcome, &script);
        let trouble = may_fail.then(|| errors::of(outcome, &script)).flatten();
        for step in &work {
            let detail = kept(&step.text(), LONGEST_COMMAND);
            self.note_action(
                spot,
                ActionKind::Command,
                step.name.clone(),
                detail,
                trouble.is_none(),
            );
        }
        let failures = &mut self.digest.failures;
        match trouble {
            Some(trouble) => {
                self.open.note_failure(failures.len(), self.calls, steps);
                failures.push(FailedCommand {
                    spot,
                    command: kept(line, LONGEST_COMMAND),
                    error: trouble.lines,
                    is_misuse: trouble.is_misuse,
                    fix: None,
                });
            }
            None if outcome.status == Status::Ok => {
                for (at, remedy) in self.open.note_success(line, &steps, failures) {
                    failures[at].fix = Some(Fix {
                        spot,
                        command: kept(line, LONGEST_COMMAND),
                        remedy,
                    });
                }
            }
            None => {}
        }
    }

    fn note_action(
        &mut self,
        spot: SessionPlace,
        kind: ActionKind,
        name: String,
        mut detail: String,
        worked: bool,
    ) {
        let last = self.digest.actions.last();
        if kind == ActionKind::Edit
            && last.is_some_and(|last| last.name == name && last.turn == self.turns)
        {
            return;
        }
        if detail == name {
            detail.clear();
        }
        let (turn, call) = (self.turns, self.calls);
        self.digest.actions.push(Action {
            spot,
            kind,
            name,
            detail,
            turn,
            call,
            worked,
        });
    }

    fn note_refusal(&mut self, spot: SessionPlace, words: String, name: &str, deed: &str) {
        self.awaits_reason = true;
        self.digest.corrections.push(Correction {
            spot,
            words,
            rule: format!("Ask me before you {deed}"),
            force: Force::Rejected(name.to_owned()),
        });
    }
}

/// `mcp__tracker__create_issue`, but not `mcp__tracker__list_issues`.
fn is_servers_deed(tool: &str) -> bool {
    tool.rsplit_once("__")
        .is_some_and(|(_, name)| !command::is_looking(name))
}
