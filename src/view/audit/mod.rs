//! An audit of sessions or of a diff: for a terminal, a browser and CI.
//!
//! `habits audit` shows these.

mod diff;
mod html;
mod plot;
mod scores;
mod sessions;
mod wording;

use super::ci::{Annotation, Level};
use super::{Line, Page, Tone};
use crate::features::audit::Problem;
use crate::gate::Verdict;

fn level(verdict: Verdict) -> Level {
    match verdict {
        Verdict::Deny | Verdict::Ask => Level::Error,
        Verdict::Warn => Level::Warning,
        Verdict::Watch => Level::Note,
    }
}

fn problem_annotation(problem: &Problem) -> Annotation {
    Annotation {
        rule: "unreadable-rule".to_owned(),
        about: "A card or a gate that cannot be read".to_owned(),
        level: Level::Warning,
        file: problem.file.clone(),
        line: problem.line,
        message: problem.message.clone(),
        ..Annotation::default()
    }
}

fn cautions(page: &mut Page, cautions: impl IntoIterator<Item = String>) {
    for (at, caution) in cautions.into_iter().enumerate() {
        if at == 0 {
            page.gap();
        }
        page.item(Tone::Warn.of("! "), caution);
    }
}

fn title(id: Option<&str>, name: &str) -> Line {
    let id = id.map(|id| Tone::Accent.of(id).plain(" · "));
    id.unwrap_or_default().and(Tone::Strong, name)
}
