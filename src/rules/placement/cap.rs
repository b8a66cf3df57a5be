//! The refusal at a cap, with the ways to make room.

use anyhow::Result;

use super::{Placement, Planner};
use crate::card::{Card, GateLine, Scope};
use crate::failure::Failure;
use crate::rules::cards::{Budget, CardSource};
use crate::text::{self, clip, shell_quote};

const NAMED: usize = 3;
const NAME_WIDTH: usize = 28;

impl Planner<'_> {
    /// How many more cards fit. Gate-only cards have no cap.
    pub fn room(&mut self, placement: &Placement) -> Result<usize> {
        Ok(self
            .budget(placement)?
            .map_or(usize::MAX, |budget| budget.room()))
    }

    /// The budget that a card there counts towards, as the steps so far leave it.
    pub fn budget(&mut self, placement: &Placement) -> Result<Option<Budget>> {
        let source = self.target(placement)?.source;
        Ok((!source.gate_only).then(|| self.cards.budget(source.scope, &source.file)))
    }

    pub(super) fn require_room(
        &self,
        card: &Card,
        placement: &Placement,
        source: &CardSource,
    ) -> Result<()> {
        if placement.gate_only && card.gates.is_empty() {
            let message = "a card with no gate cannot be gate-only: the agent would never read it";
            return Err(Failure::refused(message)
                .detail("Give it one with `--gate LINE`.")
                .into());
        }
        let budget = self.cards.budget(source.scope, &source.file);
        if placement.gate_only || budget.room() > 0 {
            return Ok(());
        }
        Err(self.full(&budget, card).into())
    }

    /// Why one more card is refused, and what to do.
    pub fn full(&self, budget: &Budget, card: &Card) -> Failure {
        let Budget {
            scope, used, cap, ..
        } = budget;
        let message = format!(
            "the {scope} budget is full: {used} of {}",
            text::count(*cap, "card")
        );
        let mut failure = Failure::refused(message).in_file(&budget.file);
        let can_leave =
            |card: &Card| *scope != Scope::Session && card.gates.iter().any(GateLine::interrupts);
        let gated: Vec<_> = self
            .cards
            .iter()
            .filter(|live| budget.counts(live) && can_leave(live))
            .take(NAMED)
            .collect();
        if can_leave(card) || !gated.is_empty() {
            failure =
                failure.detail("A card with a gate can leave the context and still be enforced.");
        }
        if can_leave(card) {
            failure = failure.next("the same command with --gate-only");
        }
        for live in gated {
            failure = failure.next(live.id.command("move", "--gate-only"));
        }
        let mut weakest = self.cards.weakest(budget);
        weakest.truncate(NAMED);
        let Some((first, _)) = weakest.first() else {
            return failure.detail(format!("The cap is `budgets.{scope}` in config.yaml."));
        };
        failure = failure.detail("The weakest cards:");
        let width = weakest
            .iter()
            .map(|(live, _)| clip(&live.name, NAME_WIDTH).chars().count())
            .max()
            .unwrap_or(0);
        for (live, reason) in &weakest {
            failure = failure.detail(format!(
                "  {}  {:width$}  {reason}",
                live.id,
                clip(&live.name, NAME_WIDTH)
            ));
        }
        failure.next(format!(
            "the same command with --replace {}",
            shell_quote(&first.id)
        ))
    }
}
