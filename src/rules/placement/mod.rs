//! Plans changes to cards. Each step sees the ones before it, so several cards can go into one
//! [`Change`] with the right ids and within their caps.
//!
//! Every feature that writes a card calls this.

mod cap;
mod choose;
mod merging;
mod place;

use std::cell::OnceCell;
use std::path::Path;

use anyhow::Result;
use jiff::civil::Date;

pub use place::Placement;
use place::Target;

use super::cards::{CardSource, Cards, LiveCard};
use crate::card::{self, Card, Id, Parsed, Scope, Status, splice};
use crate::change::{Change, Plan};
use crate::failure::Failure;
use crate::project::branches::OtherBranches;
use crate::store::Workspace;

pub struct Planner<'a> {
    pub workspace: &'a Workspace,
    /// For other edits that belong with these, such as a case.
    pub change: Change,
    pub today: Date,
    cards: Cards,
    branches: OnceCell<Option<OtherBranches>>,
}

impl<'a> Planner<'a> {
    /// Reads the cards, so make it inside the closure that `propose` runs under its lock.
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            change: Change::default(),
            today: workspace.env.today(),
            cards: Cards::load(workspace),
            branches: OnceCell::new(),
        }
    }

    /// The cards as the steps so far leave them.
    pub fn cards(&self) -> &Cards {
        &self.cards
    }

    pub fn find(&self, id: &str) -> Result<LiveCard> {
        self.cards.find(id).cloned()
    }

    /// `title` is what `undo` will say that it takes back.
    pub fn finish<R>(mut self, title: impl Into<String>, report: R) -> Plan<R> {
        self.change.title = title.into();
        Plan {
            change: self.change,
            report,
        }
    }

    /// Adds a card with the next id, today's date and a line in the log. Refuses at a cap.
    pub fn add(&mut self, mut card: Card, placement: &Placement) -> Result<LiveCard> {
        let target = self.target(placement)?;
        self.require_room(&card, placement, &target.source)?;
        card.id = self.next_id(&target.series, &target.source.workbook)?;
        card.added = card.added.or(Some(self.today));
        card.source.get_or_insert_with(|| "user".to_owned());
        card.own_paths = placement.own_paths();
        (card.tier, card.status) = (card.tier_by_gates(), card.status_by_gates());
        let live = self.insert(target, &card.render(), &card, false)?;
        self.log(&live, &format!("add {}: {}", live.id, live.name))?;
        Ok(live)
    }

    /// As [`Self::add`] for each of many gate-only cards, but writes their file once.
    pub fn add_all(&mut self, cards: Vec<Card>, placement: &Placement) -> Result<Vec<Id>> {
        let Target {
            source,
            series,
            header,
        } = self.target(placement)?;
        let first = self.next_id(&series, &source.workbook)?;
        self.prepare_log(&source.workbook)?;
        let (mut ids, mut blocks, mut last) = (Vec::new(), Vec::new(), None);
        for (mut card, number) in cards
            .into_iter()
            .zip(first.parts().map_or(1, |(_, number)| number)..)
        {
            (card.id, card.added) = (Id::mint(&series, number), Some(self.today));
            card.own_paths = placement.own_paths();
            let entry = format!("add {}: {}", card.id, card.name);
            source.workbook.log(&mut self.change, self.today, &entry)?;
            ids.push(card.id.clone());
            blocks.push(card.render());
            last = Some(card);
        }
        if let Some(last) = last {
            let text = self.change.read(&source.file)?.unwrap_or(header);
            self.write(source, &splice::insert(&text, &blocks.join("\n")), &last)?;
        }
        Ok(ids)
    }

    /// Rewrites the parts of a card that differ. The caller logs why.
    pub fn update(&mut self, old: &LiveCard, new: &Card) -> Result<LiveCard> {
        let (source, text, parsed) = self.open(old)?;
        self.write(source, &splice::replace(&text, &parsed, new), new)
    }

    /// A card's own bytes.
    pub fn text_of(&mut self, card: &LiveCard) -> Result<String> {
        let (_, text, parsed) = self.open(card)?;
        Ok(text[parsed.span].to_owned())
    }

    /// Puts other text, which holds the card `new`, in a card's place.
    pub fn overwrite(&mut self, old: &LiveCard, block: &str, new: &Card) -> Result<LiveCard> {
        let (source, mut text, parsed) = self.open(old)?;
        let block = crate::text::Newline::of(&text).apply(block).into_owned();
        text.replace_range(parsed.span, &block);
        self.write(source, &text, new)
    }

    /// Gives a card the next id of its file's series: for one that has none, or another card's.
    pub fn renumber(&mut self, old: &LiveCard) -> Result<LiveCard> {
        let series = place::series_of(old);
        let id = self.next_id(&series, &old.workbook)?;
        self.relabel_cases(old, &id)?;
        let live = self.update(
            old,
            &Card {
                id,
                ..old.card.clone()
            },
        )?;
        self.log(
            &live,
            &format!("renumber {} as {}: {}", old.id, live.id, live.name),
        )?;
        Ok(live)
    }

    /// Moves a card, whole, to the archive.
    pub fn retire(&mut self, card: &LiveCard, why: &str) -> Result<()> {
        let own_paths = card.reach(self.workspace.root());
        let retired = |card: Card, day| Card {
            status: Status::Retired,
            retired: day,
            own_paths,
            ..card
        };
        if self.may_be_merged(&card.workbook) {
            // As it is written, which is how the other branches have it.
            let (_, _, written) = self.open(card)?;
            let block = self.take_out(card, &retired(written.card, None))?;
            let (today, tag) = (self.today, self.unique_tag());
            (card.workbook).archive_for_merging(&mut self.change, &block, why, today, &tag)?;
        } else {
            let block = self.take_out(card, &retired(card.card.clone(), Some(self.today)))?;
            card.workbook.archive(&mut self.change, &block, why)?;
        }
        self.log(card, &format!("drop {}: {why}", card.id))
    }

    /// Moves a card with its history. It keeps its id only on its way to or from `gates.md`.
    pub fn relocate(&mut self, old: &LiveCard, placement: &Placement) -> Result<LiveCard> {
        let target = self.target(placement)?;
        let mut card = old.card.clone();
        card.own_paths = placement.own_paths();
        if placement.scope != old.scope || placement.paths != old.reach(self.workspace.root()) {
            card.id = self.next_id(&target.series, &target.source.workbook)?;
            card.was = old.former_ids();
            card.source = Some(format!("promoted/{}", old.id));
        }
        let block = self.take_out(old, &card)?;
        self.require_room(&card, placement, &target.source)?;
        let live = self.insert(target, &block, &card, old.paused)?;
        let entry = if live.id == old.id {
            format!("move {}: to {placement}", old.id)
        } else {
            format!("move {} to {}: to {placement}", old.id, live.id)
        };
        self.log(old, &entry)?;
        if live.workbook != old.workbook {
            self.log(&live, &entry)?;
        }
        Ok(live)
    }

    /// Moves a card under its file's `Paused` heading, or back.
    pub fn set_paused(&mut self, old: &LiveCard, paused: bool) -> Result<LiveCard> {
        let mut card = old.card.clone();
        if card.status == Status::Paused {
            card.status = Status::Active;
            card.status = card.status_by_gates();
        }
        let (source, text, found) = self.open(old)?;
        let block = block_as(&text[found.span.clone()], &card);
        let text = inserted(&splice::remove(&text, &found), &block, paused);
        let live = self.write(source, &text, &card)?;
        let verb = if paused { "pause" } else { "resume" };
        self.log(&live, &format!("{verb} {}: {}", live.id, live.name))?;
        Ok(live)
    }

    /// A line in the log of the card's workbook, such as `lapse PRJ-03: what happened`.
    pub fn log(&mut self, card: &LiveCard, entry: &str) -> Result<()> {
        self.prepare_log(&card.workbook)?;
        card.workbook.log(&mut self.change, self.today, entry)
    }

    /// Puts a card's text at the end of its place, in a file that may be new.
    fn insert(&mut self, to: Target, block: &str, card: &Card, paused: bool) -> Result<LiveCard> {
        let text = self.change.read(&to.source.file)?.unwrap_or(to.header);
        self.write(to.source, &inserted(&text, block, paused), card)
    }

    /// Takes a card out of its file, and returns its text as it would read for `new`.
    fn take_out(&mut self, old: &LiveCard, new: &Card) -> Result<String> {
        let (source, text, parsed) = self.open(old)?;
        let rest = splice::remove(&text, &parsed);
        // A file that holds only the heading that we gave it would still cost context. But were it
        // deleted, a branch that adds a card to it would bring the old ones back, with no marker.
        let is_spent = rest.trim_end() == place::header_of(&source).trim_end()
            && !source.file.is_symlink()
            && !self.may_be_merged(&source.workbook);
        if is_spent {
            self.change.remove(&source.file)?;
        } else {
            self.change.write(&source.file, &rest)?;
        }
        self.cards.reread(source, &rest);
        Ok(block_as(&text[parsed.span], new))
    }

    /// The card's file as the steps so far leave it, and the card in it.
    fn open(&mut self, card: &LiveCard) -> Result<(CardSource, String, Parsed)> {
        let source = self.cards.source_of(&card.file).cloned();
        let text = self.change.read(&card.file)?.unwrap_or_default();
        let same_id = card::parse(&text)
            .cards
            .into_iter()
            .filter(|parsed| parsed.card.id == card.id);
        let parsed = same_id.min_by_key(|it| {
            (
                it.card.name != card.name,
                it.card != card.card,
                it.line.abs_diff(card.line),
            )
        });
        let Some((source, parsed)) = source.zip(parsed) else {
            let message = format!("{} is no longer in this file", card.id);
            return Err(Failure::refused(message).in_file(&card.file).into());
        };
        Ok((source, text, parsed))
    }

    /// Sets a file's text, and finds in it the card that was put there.
    fn write(&mut self, source: CardSource, text: &str, card: &Card) -> Result<LiveCard> {
        let file = source.file.clone();
        if let Some(journal) = self
            .cards
            .session()
            .filter(|_| source.scope == Scope::Session)
        {
            journal.prepare()?;
        }
        self.change.write(&file, text)?;
        self.cards.reread(source, text);
        let same_id = self
            .cards
            .iter()
            .filter(|live| live.file == file && live.id == card.id);
        let live = same_id.min_by_key(|live| live.card != *card);
        live.cloned().ok_or_else(|| swallowed(&file).into())
    }
}

fn inserted(text: &str, block: &str, paused: bool) -> String {
    if paused {
        splice::insert_paused(text, block)
    } else {
        splice::insert(text, block)
    }
}

/// One card's text, changed to read as `new`.
fn block_as(block: &str, new: &Card) -> String {
    match card::parse(block).cards.first() {
        Some(parsed) if parsed.card == *new => block.to_owned(),
        Some(parsed) => splice::replace(block, parsed, new),
        None => new.render(),
    }
}

fn swallowed(file: &Path) -> Failure {
    Failure::invalid(
        "a card written here would not be read: a code fence or a comment above it is never closed",
    )
    .in_file(file)
}
