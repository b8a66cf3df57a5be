//! How many cards each scope holds, against its cap.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Cards, LiveCard};
use crate::card::{Scope, Stakes};
use crate::store::{Workspace, rules};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Budget {
    pub scope: Scope,
    /// Where new cards go. At path scope each file has a budget of its own.
    pub file: PathBuf,
    pub used: usize,
    pub cap: usize,
}

/// A budget as reports give it.
#[derive(Debug, Serialize)]
pub struct BudgetUse {
    pub scope: Scope,
    pub file: String,
    pub used: usize,
    pub cap: usize,
}

impl Budget {
    pub fn shown(&self, workspace: &Workspace) -> BudgetUse {
        BudgetUse {
            scope: self.scope,
            file: workspace.show(&self.file),
            used: self.used,
            cap: self.cap,
        }
    }

    /// A paused card counts, since it still loads. A gate-only card does not.
    pub fn counts(&self, card: &LiveCard) -> bool {
        !card.gate_only
            && !card.borrowed
            && card.scope == self.scope
            && (self.scope != Scope::Path || card.file == self.file)
    }

    pub fn room(&self) -> usize {
        self.cap.saturating_sub(self.used)
    }

    pub fn is_over(&self) -> bool {
        self.used > self.cap
    }
}

impl Cards {
    /// The system's and the project's, then one for each path file and session that has cards.
    pub fn budgets(&self) -> Vec<Budget> {
        let system = self
            .workspace
            .env
            .claude_dir
            .as_deref()
            .map(rules::main_file);
        let project = rules::main_file(&self.workspace.agent_folder());
        let fixed = system.iter().map(|file| (Scope::System, file, 0));
        let fixed = fixed.chain([(Scope::Project, &project, 0)]);
        let counted = self.iter().filter(|card| !card.gate_only && !card.borrowed);
        let (mut budgets, mut places) = (Vec::new(), HashMap::new());
        for (scope, file, cards) in fixed.chain(counted.map(|it| (it.scope, &it.file, 1))) {
            let own_file = (scope == Scope::Path).then_some(file);
            let place = *places.entry((scope, own_file)).or_insert_with(|| {
                budgets.push(self.unused_budget(scope, file));
                budgets.len() - 1
            });
            budgets[place].used += cards;
        }
        budgets.sort_by_key(|budget| budget.scope);
        budgets
    }

    /// The budget that a card in this file would count towards.
    pub fn budget(&self, scope: Scope, file: &Path) -> Budget {
        let mut budget = self.unused_budget(scope, file);
        budget.used = self.iter().filter(|card| budget.counts(card)).count();
        budget
    }

    fn unused_budget(&self, scope: Scope, file: &Path) -> Budget {
        let caps = self.workspace.config.budgets;
        let cap = match scope {
            Scope::System => caps.system,
            Scope::Project => caps.project,
            Scope::Path => caps.path,
            Scope::Session => caps.session,
        };
        Budget {
            scope,
            file: file.to_owned(),
            used: 0,
            cap,
        }
    }

    /// A budget's cards, each with what speaks against it, from the one that would be missed least.
    /// Critical cards are left out.
    pub fn weakest(&self, budget: &Budget) -> Vec<(&LiveCard, &'static str)> {
        let cards = self
            .iter()
            .filter(|card| budget.counts(card) && card.stakes != Stakes::Critical);
        let mut ranked: Vec<_> = cards.map(|card| (weakness(card), card)).collect();
        ranked.sort_by_key(|((weakness, _), card)| {
            (Reverse(*weakness), card.cases.len(), card.added)
        });
        ranked
            .into_iter()
            .map(|((_, reason), card)| (card, reason))
            .collect()
    }
}

fn weakness(card: &LiveCard) -> (u8, &'static str) {
    let has_history = !card.cases.is_empty() || card.lapses > Some(0);
    match card {
        _ if card.paused => (5, "it is paused"),
        _ if card.is_exhausted() => (4, "it keeps lapsing, and has no gate"),
        _ if !card.gates.is_empty() => (0, "it has a gate"),
        _ if has_history => (1, "it has no gate"),
        _ if card.check.is_none() => (3, "it has no case and no check"),
        _ => (2, "no case shows that it is needed"),
    }
}
