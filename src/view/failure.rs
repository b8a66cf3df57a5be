//! An error as the user sees it.

use serde::Serialize;

use super::{Line, Page, Report, Tone};
use crate::failure::{Failure, FailureKind};
use crate::world::Slashed;

#[derive(Debug, Serialize)]
pub struct Failed {
    applied: bool,
    files: [String; 0],
    error: Failure,
}

impl Failed {
    pub fn new(error: Failure) -> Self {
        Self {
            applied: false,
            files: [],
            error,
        }
    }
}

impl Report for Failed {
    fn text(&self, page: &mut Page) {
        let Failure {
            kind,
            message,
            file,
            line,
            details,
            next,
        } = &self.error;
        let label = match kind {
            FailureKind::Refused => "refused: ",
            FailureKind::Invalid => "error: ",
        };
        let place = file.as_ref().map(|file| match line {
            Some(line) => format!("{}:{line}: ", file.slashed()),
            None => format!("{}: ", file.slashed()),
        });
        let place = place.map_or_else(Line::default, |place| Tone::Strong.of(place));
        // On one line, so that a script can match it.
        page.line(Tone::Bad.of(label).join(place).plain(message));
        page.indented(|page| {
            for detail in details {
                page.verbatim(Tone::Plain, detail);
            }
        });
        if !next.is_empty() {
            page.gap();
            page.line("Try:");
            page.commands(next);
        }
    }
}
