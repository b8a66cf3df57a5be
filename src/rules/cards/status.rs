//! What is true of a card today, which may not be what its comment says.

use std::cell::OnceCell;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::LiveCard;
use crate::agent::claude::settings::Settings;
use crate::agent::transcript;
use crate::card::{ActionKind, Evidence, Expectation, Id, Scope, Stakes, Status, Tier};
use crate::change::last_written;
use crate::store::Workspace;
use crate::store::journal::{Catch, Catches, Journal};

const PROBATION_DAYS: i32 = 30;
const PROBATION_SESSIONS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TrueTier {
    Stated,
    Gated,
    Judged,
    /// It has a gate, and no hook is registered to run it.
    Unarmed,
    /// None of its gates can be read.
    Broken,
}

/// A card as reports give it.
#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    pub id: Id,
    pub name: String,
    pub scope: Scope,
    pub tier: TrueTier,
    pub status: Status,
    pub lapses: Option<u32>,
    pub gates: Vec<String>,
    pub blocks: Vec<String>,
    pub allows: Vec<String>,
    pub file: String,
    pub line: usize,
    pub when: String,
    pub action: String,
    pub action_kind: ActionKind,
    pub why: Option<String>,
    pub check: Option<String>,
    pub paths: Vec<String>,
    pub gate_only: bool,
    pub paused_for_session: bool,
    /// A hook of the user's own that enforces it.
    pub hook: Option<String>,
    /// How often its gates fired in the last 30 days.
    pub caught: usize,
    pub added: Option<Date>,
    pub age_days: Option<i32>,
    pub last_lapse: Option<Date>,
    pub source: Option<String>,
    pub evidence: Option<Evidence>,
    pub stakes: Stakes,
    pub cases: Vec<String>,
    pub former_ids: Vec<Id>,
}

pub struct CardStatusReader<'a> {
    workspace: &'a Workspace,
    today: Date,
    settings: Settings,
    catches: Catches,
    /// The day on which each session was last active: in this project, and in any.
    sessions: [OnceCell<Vec<Date>>; 2],
}

impl<'a> CardStatusReader<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            today: workspace.env.today(),
            settings: Settings::read(workspace.root(), &workspace.env),
            catches: Catches::read(&workspace.env),
            sessions: Default::default(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn is_armed(&self) -> bool {
        self.settings.is_armed()
    }

    pub fn tier(&self, card: &LiveCard) -> TrueTier {
        let works = || card.gates.iter().any(|gate| card.sound_gate(gate).is_ok());
        match card.tier_by_gates() {
            _ if card
                .hook
                .as_deref()
                .is_some_and(|hook| self.is_registered(hook)) =>
            {
                TrueTier::Gated
            }
            _ if !card.gates.is_empty() && !works() => TrueTier::Broken,
            Tier::Stated => TrueTier::Stated,
            Tier::Judged => TrueTier::Judged,
            Tier::Gated if self.is_armed() && !card.gates.is_empty() => TrueTier::Gated,
            Tier::Gated => TrueTier::Unarmed,
        }
    }

    pub fn status(&self, card: &LiveCard) -> Status {
        match card.status_by_gates() {
            _ if card.is_paused() => Status::Paused,
            Status::Probation if self.has_served_probation(card) => Status::Active,
            status => status,
        }
    }

    /// Whether its file says `probation`, and that has been served.
    pub fn is_off_probation(&self, card: &LiveCard) -> bool {
        card.status_by_gates() == Status::Probation && self.has_served_probation(card)
    }

    /// The times that its gates fired, under any of its ids, oldest first.
    pub fn catches(&self, card: &LiveCard) -> Vec<&Catch> {
        let ids = card.former_ids().into_iter().chain([card.id.clone()]);
        let of = |id: Id| {
            if id.scope() == Some(Scope::System) {
                return self.catches.of(&id, None);
            }
            let trees = self.workspace.project.all_trees();
            trees
                .flat_map(|root| self.catches.of(&id, Some(root)))
                .collect()
        };
        let mut catches: Vec<_> = ids.flat_map(of).collect();
        // Every session has its own SES-01.
        catches.retain(|catch| {
            Id::new(&catch.card).scope() != Some(Scope::Session)
                || Journal::of(&self.workspace.env, &catch.session)
                    .is_some_and(|journal| journal.cards_file() == card.file)
        });
        catches.sort_by_key(|catch| catch.time);
        catches
    }

    pub fn summary(&self, card: &LiveCard) -> Summary {
        Summary {
            id: card.id.clone(),
            name: card.name.clone(),
            scope: card.scope,
            tier: self.tier(card),
            status: self.status(card),
            lapses: card.lapses,
            gates: card.gates.iter().map(|gate| gate.text.clone()).collect(),
            blocks: card.examples_of(Expectation::Blocks),
            allows: card.examples_of(Expectation::Allows),
            file: self.workspace.show(&card.file),
            line: card.line,
            when: card.when.clone(),
            action: card.action.text.clone(),
            action_kind: card.action.kind,
            why: card.why.clone(),
            check: card.check.clone(),
            paths: card.reach(self.workspace.root()),
            gate_only: card.gate_only,
            paused_for_session: card.paused_for_session,
            hook: card.own_hook().map(str::to_owned),
            caught: self.catches(card).len(),
            added: card.added,
            age_days: card.added.map(|added| self.days_since(added)),
            last_lapse: card.last_lapse,
            source: card.source.clone(),
            evidence: card.evidence,
            stakes: card.stakes,
            cases: card.cases.clone(),
            former_ids: card.former_ids(),
        }
    }

    fn days_since(&self, day: Date) -> i32 {
        (self.today - day).get_days().max(0)
    }

    /// Whether a hook is registered that the older `gate=EVENT/NAME` would mean.
    fn is_registered(&self, hook: &str) -> bool {
        let name = hook.rsplit('/').next().unwrap_or(hook);
        !name.is_empty()
            && self
                .settings
                .hooks
                .iter()
                .any(|hook| hook.command.contains(name))
    }

    fn has_served_probation(&self, card: &LiveCard) -> bool {
        card.last_lapse.is_some_and(|lapse| {
            let since = || {
                self.session_days(card.scope)
                    .iter()
                    .filter(|day| **day > lapse)
                    .count()
            };
            self.days_since(lapse) >= PROBATION_DAYS && since() >= PROBATION_SESSIONS
        })
    }

    fn session_days(&self, scope: Scope) -> &[Date] {
        let (env, everywhere) = (&self.workspace.env, scope == Scope::System);
        self.sessions[usize::from(everywhere)].get_or_init(|| {
            let files = if everywhere {
                transcript::all(env)
            } else {
                transcript::of_project(env, self.workspace.root())
            };
            let times = files.iter().filter_map(|file| last_written(file));
            times
                .map(|time| time.to_zoned_datetime(TimeZone::system()).date())
                .collect()
        })
    }
}
