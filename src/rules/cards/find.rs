//! Finds a card by what the user typed, and the id for a new one.

use anyhow::Result;

use super::{Cards, LiveCard};
use crate::card::{Id, Parsed, Scope};
use crate::change::Change;
use crate::failure::Failure;
use crate::store::workbook::Workbook;
use crate::text;

impl Cards {
    /// The card with this id in any letter case, or that had it, or with this name.
    pub fn find(&self, typed: &str) -> Result<&LiveCard> {
        match self.matching(typed).as_slice() {
            [] => Err(self.not_found(typed).into()),
            [card] => Ok(card),
            cards => {
                let message = format!("{} answer to {typed}", text::count(cards.len(), "card"));
                let failure = cards
                    .iter()
                    .fold(Failure::refused(message), |failure, card| {
                        let file = self.workspace.show(&card.file);
                        failure.detail(format!("{file}:{}  {}  {}", card.line, card.id, card.name))
                    });
                Err(failure.next("habits lint --fix").into())
            }
        }
    }

    /// The cards that [`Cards::find`] chooses among.
    pub fn matching(&self, typed: &str) -> Vec<&LiveCard> {
        let typed = typed.trim();
        let tests: [&dyn Fn(&LiveCard) -> bool; 3] = [
            &|card| card.id.is(typed),
            // An old id that is in the archive is that card's: the other came from another project.
            &|card| {
                card.answers_to(typed)
                    && self
                        .find_retired(typed)
                        .is_none_or(|(_, old)| !old.card.id.is(typed))
            },
            &|card| !typed.is_empty() && card.name.eq_ignore_ascii_case(typed),
        ];
        let found = tests
            .iter()
            .map(|test| self.iter().filter(|card| test(card)).collect::<Vec<_>>());
        found
            .into_iter()
            .find(|cards| !cards.is_empty())
            .unwrap_or_default()
    }

    /// The archived card that has or had this id, or that has this name.
    pub fn find_retired(&self, typed: &str) -> Option<(Workbook, Parsed)> {
        self.workbooks().into_iter().rev().find_map(|workbook| {
            let mut parsed = workbook.archived().ok()?.into_iter().rfind(|it| {
                it.card.answers_to(typed) || it.card.name.eq_ignore_ascii_case(typed)
            })?;
            if let Some(card) = self.with_lapses(&parsed.card) {
                parsed.card = card;
            }
            Some((workbook, parsed))
        })
    }

    fn not_found(&self, typed: &str) -> Failure {
        if let Some((workbook, parsed)) = self.find_retired(typed) {
            return Failure::refused(format!("{} is retired", parsed.card.id))
                .at(workbook.archive_file(), parsed.line)
                .next(parsed.card.id.command("show", ""));
        }
        let hint = text::hint(typed, self.iter().map(|card| card.id.as_str()), "");
        Failure::invalid(format!("there is no card {}{hint}", text::one_line(typed)))
            .next("habits board")
    }

    /// The id after the highest of its series that was ever used: by a live card, a moved one, the
    /// workbook's archive or its log, or else one of those that are `taken`.
    pub fn next_id(
        &self,
        series: &str,
        workbook: &Workbook,
        taken: Vec<Id>,
        change: &mut Change,
    ) -> Result<Id> {
        let mut used = taken;
        used.extend(workbook.spent_ids(change)?);
        used.extend(self.retired.iter().cloned());
        for card in self {
            used.push(card.id.clone());
            // A system card may have had its old id in any project, and a session's id is its own.
            if card.workbook == *workbook && card.scope != Scope::Session {
                used.extend(card.former_ids());
            }
        }
        let numbers = used
            .iter()
            .filter_map(Id::parts)
            .filter(|(known, _)| *known == series);
        Ok(Id::mint(
            series,
            numbers.map(|(_, number)| number).max().unwrap_or(0) + 1,
        ))
    }
}
