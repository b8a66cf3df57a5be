//! Links in notes that lead nowhere.

use super::Subject;
use crate::features::lint::{Finding, rules};
use crate::store::notes::Notes;

rules! {
    DEAD_LINK = Warning("dead-link"),
        summary: "A note links to a file that is not there",
        explanation: "The file was moved or deleted by hand. A link is read from the folder of its \
            note. `habits note forget` takes out the links to a note along with it.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let mut findings = Vec::new();
    for note in Notes::load(subject.workspace).all {
        for link in note.links.iter().filter(|link| !link.target.exists()) {
            let message = format!("`{}` does not exist", link.written);
            findings.push(
                DEAD_LINK
                    .at(&note.file, link.line, message)
                    .pointing_at(&link.written),
            );
        }
    }
    findings
}
