//! Which gates judge a change: those of its base, and those that it adds.

use anyhow::Result;

use super::snapshot::Snapshot;
use crate::features::audit::Choice;
use crate::features::audit::rules::Rules;
use crate::gate::{Action, FileAction};
use crate::rules::cards::{Cards, FileFault};
use crate::rules::gates::LiveGate;
use crate::rules::weakening::ScopedGate;
use crate::store::Workspace;
use crate::world::ProjectContext;

/// A gate, and the copy of the project that it was read from.
pub struct Judge<'a> {
    pub live: LiveGate,
    pub project: &'a ProjectContext,
    scoped: ScopedGate,
}

#[derive(Default)]
pub struct Judges<'a> {
    pub all: Vec<Judge<'a>>,
    /// Those of the working tree, and of what is judged if that differs.
    pub problems: Vec<FileFault>,
}

pub struct Snapshots<'a> {
    pub base: &'a Snapshot,
    /// Where the change branched off the base.
    pub fork: &'a Snapshot,
    pub tip: &'a Snapshot,
}

impl<'a> Judges<'a> {
    pub fn of(here: &'a Workspace, snapshots: &Snapshots<'a>, choice: &Choice) -> Result<Self> {
        let own_cards = Cards::load(here);
        let Snapshots { base, fork, tip } = *snapshots;
        for id in &choice.cards {
            if [base, tip]
                .iter()
                .all(|it| it.cards.matching(id).is_empty())
            {
                own_cards.find(id)?;
            }
        }
        let read = |it: &'a Snapshot| Self::read(&it.workspace, &it.cards, choice);
        let (base, fork, tip) = (read(base)?.all, read(fork)?.all, read(tip)?);
        let mut judges = Self::read(here, &own_cards, choice)?;
        judges.all.extend(tip.all);
        // A gate that the base has since dropped is none that the change adds.
        judges.all.retain(|judge| {
            let is_among = |all: &[Judge]| all.iter().any(|it| it.scoped == judge.scoped);
            judge.live.card.is_none() || is_among(&base) || !is_among(&fork)
        });
        judges.all.extend(base);
        judges.drop_covered();
        for problem in tip.problems {
            if !judges.problems.contains(&problem) {
                judges.problems.push(problem);
            }
        }
        Ok(judges)
    }

    fn read(workspace: &'a Workspace, cards: &Cards, choice: &Choice) -> Result<Self> {
        let mut known = choice.clone();
        known.cards.retain(|id| !cards.matching(id).is_empty());
        if known.is_empty() && !choice.is_empty() {
            return Ok(Self::default());
        }
        let Rules { rules, problems } = Rules::among(workspace, cards, &known)?;
        let mut all = Vec::new();
        for rule in &rules {
            let gates = rule.gates.iter().filter(|it| is_in_git(it.gate.action));
            all.extend(gates.map(|live| Judge {
                scoped: ScopedGate::new(live.gate.clone(), rule.card(), workspace.root()),
                live: live.clone(),
                project: &workspace.project,
            }));
        }
        Ok(Self { all, problems })
    }

    /// Of a card's two versions of a gate, the stricter one judges; if they are equal, the first.
    fn drop_covered(&mut self) {
        let covers = |one: &Judge, other: &Judge| {
            one.project.root != other.project.root
                && one.scoped.card == other.scoped.card
                && one.scoped.covers(&other.scoped)
        };
        for judge in std::mem::take(&mut self.all) {
            if !self.all.iter().any(|kept| covers(kept, &judge)) {
                self.all.retain(|kept| !covers(&judge, kept));
                self.all.push(judge);
            }
        }
    }

    pub fn on(&self, is_wanted: impl Fn(Action) -> bool) -> Vec<&Judge<'a>> {
        let all = self.all.iter();
        all.filter(|it| is_wanted(it.live.gate.action)).collect()
    }
}

fn is_in_git(action: Action) -> bool {
    match action {
        Action::File(action) => action != FileAction::Read,
        _ => matches!(action, Action::Commit | Action::Branch),
    }
}
