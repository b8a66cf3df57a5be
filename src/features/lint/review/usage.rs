//! Cards whose moment does not come, or comes in one project only, by the transcripts.
//!
//! A moment is counted by gates that only watch for what the card names. A card that names no
//! command or file cannot be counted, and nothing is said of it.

use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};

use super::projects::Project;
use super::{Subject, drop_command};
use crate::agent::transcript::Reader;
use crate::card::{Scope, Stakes};
use crate::change::last_written;
use crate::features::lint::{Finding, rules};
use crate::gate::{Action, Gate, quote_operand};
use crate::prose::draft;
use crate::rules::cards::LiveCard;
use crate::rules::gates::LiveGate;
use crate::sessions::backtest::{self, Options};
use crate::store::Workspace;
use crate::text::count;

rules! {
    DEAD_WEIGHT = Warning("dead-weight"),
        summary: "A card's moment has not come in 90 days",
        explanation: "It takes context and a place in the budget from cards that do apply. Drop it, \
            or if it has a gate, keep the gate and take the card out of the context. The card and \
            the transcripts must both reach back 90 days, and hold 5 sessions in that time.";

    NARROW_CARD = Warning("narrow-card"),
        summary: "A system card's moment comes in one project only",
        explanation: "Every other project loads it for nothing. This takes a card that is 30 days \
            old, 3 moments in one project in the last 90 days, and 5 sessions elsewhere with none.";
}

const WINDOW_DAYS: i32 = 90;
const YOUNGEST_DAYS: i32 = 30;
const FEWEST_SESSIONS: usize = 5;
const FEWEST_MOMENTS: usize = 3;

/// A card, and what stands for its moment.
struct Watched<'a> {
    card: &'a LiveCard,
    age: i32,
    /// Each of their moments counts.
    gates: Vec<LiveGate>,
    /// Each of their firings counts.
    probes: Vec<LiveGate>,
    /// One for each project in which the card holds.
    uses: Vec<Use<'a>>,
}

struct Use<'a> {
    project: &'a Project,
    sessions: usize,
    moments: usize,
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let workspace = subject.workspace;
    let watched = subject
        .cards()
        .filter_map(|card| Watched::of(workspace, card));
    let mut watched: Vec<_> = watched.collect();
    let window = SignedDuration::from_hours(24 * i64::from(WINDOW_DAYS));
    let since = workspace.env.now.checked_sub(window).ok();
    let Some(since) = since.filter(|_| !watched.is_empty()) else {
        return Vec::new();
    };
    for project in subject.projects() {
        if measure(workspace, project, &mut watched, since).is_none() {
            // With a transcript unread, "never" cannot be said.
            watched.retain(|it| !it.holds_in(workspace, project));
        }
    }
    let finding = |it: &Watched<'_>| it.dead(since).or_else(|| it.narrow(workspace));
    watched.iter().filter_map(finding).collect()
}

fn measure<'a>(
    workspace: &Workspace,
    project: &'a Project,
    watched: &mut [Watched<'a>],
    since: Timestamp,
) -> Option<()> {
    let holding = || watched.iter().filter(|it| it.holds_in(workspace, project));
    let gates: Vec<&LiveGate> = holding()
        .flat_map(|it| it.gates.iter().chain(&it.probes))
        .collect();
    if gates.is_empty() {
        return Some(());
    }
    let is_recent = |file: &&PathBuf| last_written(file).is_none_or(|time| time >= since);
    let recent: Vec<PathBuf> = project
        .transcripts
        .iter()
        .filter(is_recent)
        .cloned()
        .collect();
    let options = Options {
        since: Some(since),
        most_findings: 0,
        ..Options::default()
    };
    let context = Workspace::at(project.root.clone(), workspace.env.clone()).project;
    let counted = backtest::run(&context, &gates, &recent, options).ok()?;
    let mut tallies = counted.gates.iter().map(|record| record.tally);
    for it in watched
        .iter_mut()
        .filter(|it| it.holds_in(workspace, project))
    {
        let gates = tallies.by_ref().take(it.gates.len());
        let by_gates: usize = gates.map(|tally| tally.moments).sum();
        let probes = tallies.by_ref().take(it.probes.len());
        let by_probes: usize = probes.map(|tally| tally.moments - tally.kept).sum();
        it.uses.push(Use {
            project,
            sessions: counted.sessions,
            moments: by_gates.max(by_probes),
        });
    }
    counted.unreadable.is_empty().then_some(())
}

impl<'a> Watched<'a> {
    fn of(workspace: &Workspace, card: &'a LiveCard) -> Option<Self> {
        let age = (workspace.env.today() - card.added?).get_days();
        let is_old = match card.scope {
            Scope::System => age >= YOUNGEST_DAYS,
            Scope::Project | Scope::Path => {
                age >= WINDOW_DAYS && card.file.starts_with(workspace.root())
            }
            Scope::Session => false,
        };
        if !is_old || card.gate_only || card.stakes == Stakes::Critical || card.own_hook().is_some()
        {
            return None;
        }
        let own = card.gates.iter().map(|line| card.sound_gate(line).ok());
        let own: Vec<Gate> = own.collect::<Option<_>>()?;
        let mut probes = probes_for(&card.when);
        if card.trigger.is_some() {
            probes = vec!["watch read".to_owned(), "watch edit".to_owned()];
        }
        // A built-in action stands for part of a card at most.
        let is_builtin = |gate: &Gate| matches!(gate.action, Action::Builtin(_));
        if own.iter().any(is_builtin) || (probes.is_empty() && own.is_empty()) {
            return None;
        }
        probes.extend(probes_for(&card.action.text));
        let probes = probes.iter().map(|line| Gate::parse(line).ok());
        let on_card = |gate| LiveGate::on_card(gate, card, card.line);
        Some(Self {
            card,
            age,
            gates: own.into_iter().map(on_card).collect(),
            probes: probes
                .map(|gate| gate.map(on_card))
                .collect::<Option<_>>()?,
            uses: Vec::new(),
        })
    }

    fn holds_in(&self, workspace: &Workspace, project: &Project) -> bool {
        self.card.scope == Scope::System || project.root == workspace.root()
    }

    fn dead(&self, since: Timestamp) -> Option<Finding> {
        let sessions: usize = self.uses.iter().map(|it| it.sessions).sum();
        let is_unused = self.uses.iter().all(|it| it.moments == 0);
        let mut transcripts = self.uses.iter().flat_map(|it| &it.project.transcripts);
        let began = |file: &PathBuf| {
            Reader::open(file)
                .ok()?
                .find_map(|record| record.place.time)
        };
        let is_dead = self.age >= WINDOW_DAYS
            && sessions >= FEWEST_SESSIONS
            && is_unused
            && transcripts.any(|file| began(file).is_some_and(|time| time <= since));
        let card = is_dead.then_some(self.card)?;
        let message = format!(
            "the moment of {} has not come in {WINDOW_DAYS} days",
            card.id
        );
        let help = format!(
            "nothing that it names came up in {}",
            count(sessions, "session")
        );
        Some(
            DEAD_WEIGHT
                .on(card, message)
                .help(help)
                .next(if card.gates.is_empty() {
                    drop_command(card, "its moment never comes")
                } else {
                    card.id.command("move", "--gate-only")
                }),
        )
    }

    fn narrow(&self, workspace: &Workspace) -> Option<Finding> {
        let (used, unused): (Vec<&Use<'_>>, Vec<_>) =
            self.uses.iter().partition(|it| it.moments > 0);
        let elsewhere: usize = unused.iter().map(|it| it.sessions).sum();
        let [only] = used[..] else { return None };
        if only.moments < FEWEST_MOMENTS
            || elsewhere < FEWEST_SESSIONS
            || !only.project.can_hold_cards(workspace)
        {
            return None;
        }
        let name = only.project.root.file_name()?.to_string_lossy();
        let message = format!("{} has mattered only in {name}", self.card.id);
        let help = format!(
            "its moment came {} there, and never in {} elsewhere",
            count(only.moments, "time"),
            count(elsewhere, "session")
        );
        let demote = self.card.id.command("move", "--to project");
        Some(
            NARROW_CARD
                .on(self.card, message)
                .help(help)
                .next(only.project.run_there(workspace, &demote)),
        )
    }
}

/// Gate lines that fire on any use of the commands and files that some words name.
fn probes_for(words: &str) -> Vec<String> {
    let named = draft::named_in(words);
    let run = (named.commands.iter()).map(|it| format!("watch run {}", quote_operand(it)));
    let touch =
        |path| ["read", "edit"].map(|action| format!("watch {action} {}", quote_operand(path)));
    run.chain(named.paths.iter().map(String::as_str).flat_map(touch))
        .collect()
}
