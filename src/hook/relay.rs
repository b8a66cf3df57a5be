//! Makes up for what an agent does not do by itself: it is told the cards that it does not load,
//! and words that it would drop before a call are kept until after it.

use std::path::{Path, PathBuf};

use super::run::HookRun;
use crate::agent::{Decision, HookEvent, HookResponse, LONGEST_TEXT};
use crate::card::Scope;
use crate::evidence::ParsedCall;
use crate::rules::cards::LiveCard;
use crate::store::journal::{Once, Slot};
use crate::text::one_line;
use crate::view::hook as view;

/// What is kept of an event, to act on once it has been answered.
pub enum Relay {
    Start,
    Prompt,
    BeforeCall,
    /// With the paths that the call touched.
    AfterCall(Vec<PathBuf>),
}

impl Relay {
    /// `None` for Claude Code, which needs none of this.
    pub fn of(run: &HookRun, event: &HookEvent) -> Option<Self> {
        run.origin.agent.profile().hook_files.as_ref()?;
        Some(match event {
            HookEvent::Start(_) => Self::Start,
            HookEvent::Prompt(_) => Self::Prompt,
            HookEvent::BeforeCall(_) => Self::BeforeCall,
            HookEvent::AfterCall(call, _) => {
                let parsed = ParsedCall::of(call, run.sources.project, run.sources.world);
                Self::AfterCall(parsed.effects.iter().map(|it| it.path().into()).collect())
            }
            _ => return None,
        })
    }

    pub fn add_to(&self, answer: &mut HookResponse, run: &HookRun) {
        let is_deaf = !run.origin.agent.profile().hears_before_call;
        match (self, run.journal()) {
            (Self::BeforeCall, journal) => {
                if is_deaf && answer.decision == Decision::GoAhead && !answer.for_agent.is_empty() {
                    let words = std::mem::take(&mut answer.for_agent);
                    if journal.is_none_or(|it| it.hold(&words).is_err()) {
                        answer.for_user.extend(words);
                    }
                }
                return;
            }
            (Self::AfterCall(_), Some(journal)) if is_deaf => {
                answer.for_agent.extend(journal.take_held());
            }
            // A start may have emptied the context. Two copies of the hook agree on this name.
            (Self::Start, Some(journal)) => {
                let _ = journal.set(Slot::Context, &journal.length().to_string());
            }
            _ => {}
        }
        let taken: usize = answer.for_agent.iter().map(String::len).sum();
        answer
            .for_agent
            .extend(self.untold_cards(run, LONGEST_TEXT.saturating_sub(taken)));
    }

    /// As many as there is room for. The rest come with the next event.
    fn untold_cards(&self, run: &HookRun, mut room: usize) -> Option<String> {
        const LEAD: usize = 200;
        let touched: Vec<&Path> = match self {
            Self::AfterCall(paths) => paths.iter().map(PathBuf::as_path).collect(),
            _ => Vec::new(),
        };
        let cards = run.cards(touched.iter().copied());
        let context = run.journal().and_then(|it| it.get(Slot::Context));
        let name = |card: &LiveCard| {
            let reader = &run.origin.subagent;
            format!(
                "told {context:?} {reader:?} {} {}",
                card.id,
                card.render_visible()
            )
        };
        let is_due = |card: &&LiveCard| {
            (card.trigger.is_none() || touched.iter().any(|path| card.covers(path)))
                && !(card.gate_only || card.scope == Scope::Session || card.paused)
                && run.journal().is_none_or(|it| !it.has_seen(&name(card)))
        };
        let mut due: Vec<&LiveCard> = cards.iter().filter(is_due).collect();
        if due.is_empty() {
            return None;
        }
        let start = run.origin.start.as_ref().unwrap_or(&run.origin.cwd);
        let loaded = one_line(&run.origin.agent.instructions(start, &run.workspace.env)?);
        let whole = LONGEST_TEXT - 2 * LEAD;
        room = room.saturating_sub(LEAD);
        due.retain(|card| {
            let is_loaded = loaded.contains(&card.name) && loaded.contains(&card.action.text);
            let size = if is_loaded {
                0
            } else {
                card.render_visible().len().min(whole) + 2
            };
            let Some(left) = room.checked_sub(size) else {
                return false;
            };
            let is_first = match run.once(&name(card)) {
                Once::First => true,
                Once::Again => false,
                Once::Unknown => matches!(self, Self::Start),
            };
            room = if is_first { left } else { room };
            is_first && !is_loaded
        });
        (!due.is_empty()).then(|| view::cards_in_force(&due))
    }
}
