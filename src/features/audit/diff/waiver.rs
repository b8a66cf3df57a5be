//! `Habits-Waive: ID REASON` in a commit's message: an exception that is on record.

use serde::Serialize;

use crate::text::{mask, one_line};

pub const TRAILER: &str = "Habits-Waive";

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Waiver {
    pub card: String,
    /// With none, it waives nothing.
    pub reason: String,
    /// `None` for the commit that is about to be made.
    pub commit: Option<String>,
}

impl Waiver {
    /// Any line that starts so counts, since a squash leaves trailers in mid-message. As in git,
    /// an indented line goes on with the one before.
    pub fn all_in(message: &str, commit: Option<&str>) -> Vec<Self> {
        let mut lines = message.lines().peekable();
        let mut waivers = Vec::new();
        while let Some(line) = lines.next() {
            let trailer = line.split_once(':');
            let Some((_, value)) = trailer.filter(|it| it.0.eq_ignore_ascii_case(TRAILER)) else {
                continue;
            };
            let mut value = value.to_owned();
            while let Some(more) = lines.next_if(|it| it.starts_with([' ', '\t'])) {
                value.push_str(more);
            }
            let value = one_line(&value);
            let (card, reason) = value.split_once(' ').unwrap_or((&value, ""));
            waivers.push(Self {
                card: card.trim_end_matches([':', ',']).to_owned(),
                reason: mask(reason.trim_start_matches(['-', '—', ':', ' '])).into_owned(),
                commit: commit.map(str::to_owned),
            });
        }
        waivers
    }

    pub fn is_for(&self, card: &str) -> bool {
        !self.reason.is_empty() && self.card.eq_ignore_ascii_case(card)
    }
}
