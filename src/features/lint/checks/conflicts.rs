//! Files of cards and of bookkeeping that a merge has left in conflict.

use std::collections::HashSet;
use std::path::Path;

use super::Subject;
use crate::card::Card;
use crate::card::merge::{Conflict, is_namesake};
use crate::change::read_text;
use crate::features::lint::{Finding, Fix, rules};
use crate::project::branches::conflicting_versions;
use crate::store::workbook::Workbook;

rules! {
    pub MERGE_CONFLICT = Error("merge-conflict"),
        summary: "A file of cards, the log or the archive holds git's conflict markers",
        explanation: "Two branches that each add a card write at the same place. `habits lint --fix` \
            merges the file card by card, and gives a new id where both took the same one. It leaves \
            the file to you if both branches changed one card, or the prose, in different ways.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let workbook = Workbook::at(subject.workspace.workbook());
    let (log, archive) = (workbook.log_file(), workbook.archive_file());
    let mut findings = Vec::new();
    findings.extend(conflict_in(&log).map(|it| finding(&log, it.line, Some(it.all_lines()))));
    findings
        .extend(conflict_in(&archive).map(|it| finding(&archive, it.line, Some(it.all_cards()))));

    let is_retired = |card: &Card| {
        let archived = workbook.archived().unwrap_or_default();
        archived.iter().any(|old| is_namesake(&old.card, card))
    };
    for source in subject.cards.sources() {
        // Most have been read already.
        if subject
            .file(&source.file)
            .is_none_or(|file| file.text.contains("<<<<<<<"))
            && let Some(conflict) = conflict_in(&source.file).filter(Conflict::has_cards)
        {
            findings.push(finding(
                &source.file,
                conflict.line,
                conflict.merged(is_retired),
            ));
        }
    }
    findings
}

/// Until a conflict is resolved, whatever else is found in its file is an artefact of the markers.
pub fn drop_artefacts(findings: &mut Vec<Finding>) {
    let conflicts = findings.iter().filter(|it| it.rule == MERGE_CONFLICT.name);
    let files: HashSet<_> = conflicts.map(|it| it.path.clone()).collect();
    findings.retain(|it| it.rule == MERGE_CONFLICT.name || !files.contains(&it.path));
}

fn conflict_in(file: &Path) -> Option<Conflict> {
    let conflict = Conflict::read(&read_text(file).ok()??)?;
    Some(match conflicting_versions(file) {
        Some(versions) => conflict.with_versions(versions),
        None => conflict,
    })
}

fn finding(file: &Path, line: usize, merged: Option<String>) -> Finding {
    let finding = MERGE_CONFLICT.at(file, line, "an unresolved merge conflict");
    match merged {
        Some(text) => finding.fix(Fix::Merge(text)),
        None => finding.help("both sides changed the same card, or the prose: choose by hand"),
    }
}
