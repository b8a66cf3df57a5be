//! Whose case is whose, and the lapses that only a case records.
//!
//! Two branches cannot both raise a number in one line. So where there are other branches, a lapse
//! leaves its card's text alone, and is counted here from its case.

use super::Cards;
use crate::card::{Card, Case, Status};
use crate::store::workbook::Workbook;

impl Cards {
    /// Whether a case is about a card. After a merge its id alone may not tell.
    pub fn owns(&self, card: &Card, case: &Case) -> bool {
        let is_named = |card: &Card| case.lapse_of.as_ref() == Some(&card.name);
        let Some(id) = case.habit.as_ref().filter(|id| card.answers_to(id)) else {
            return card.cases.contains(&case.id);
        };
        let has_better_claim = |rival: &Card| {
            rival.cases.contains(&case.id)
                || (rival.answers_to(id) && is_named(rival) && !is_named(card))
        };
        let mut rivals = self.iter().map(|live| &live.card).chain(self.archive());
        card.cases.contains(&case.id) || !rivals.any(has_better_claim)
    }

    /// The card with the lapses that its text does not count yet.
    pub fn with_lapses(&self, card: &Card) -> Option<Card> {
        let is_new = |case: &&Case| !card.cases.contains(&case.id) && self.owns(card, case);
        let mut cases = self.lapse_cases.iter().filter(is_new).peekable();
        cases.peek()?;
        let mut card = card.clone();
        for case in cases {
            card.lapses = Some(card.lapses.unwrap_or(0).saturating_add(1));
            card.last_lapse = card.last_lapse.max(case.date);
            card.cases.push(case.id.clone());
        }
        if card.status == Status::Active && !card.is_enforced() {
            card.status = Status::Probation;
        }
        Some(card)
    }

    pub(super) fn read_lapses(&mut self) {
        let filed = self.project_workbook().cases().0.into_iter();
        self.lapse_cases = filed
            .map(|it| it.case)
            .filter(|it| it.lapse_of.is_some())
            .collect();
        self.count_lapses();
    }

    pub(super) fn count_lapses(&mut self) {
        for index in 0..self.live.len() {
            if let Some(card) = self.with_lapses(&self.live[index]) {
                self.live[index].card = card;
            }
        }
    }

    /// The project's retired cards.
    fn archive(&self) -> &[Card] {
        self.archive.get_or_init(|| {
            let archived = self.project_workbook().archived().unwrap_or_default();
            archived.into_iter().map(|parsed| parsed.card).collect()
        })
    }

    fn project_workbook(&self) -> Workbook {
        Workbook::at(self.workspace.workbook())
    }
}
