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
use crate::gate::Verdict;
use crate::rules::cards::FileFault;

fn level(verdict: Verdict) -> Level {
    match verdict {
        Verdict::Deny | Verdict::Ask => Level::Error,
        Verdict::Warn => Level::Warning,
        Verdict::Watch => Level::Note,
    }
}

fn problem_annotation(problem: &FileFault) -> Annotation {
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
