//! Files that the team needs, and git ignores.

use super::Subject;
use crate::features::lint::{Finding, rules};
use crate::rules::sharing::{Unshared, unshared};

rules! {
    IGNORED_BY_GIT = Warning("ignored-by-git"),
        summary: "Git ignores a file that holds the project's cards, config or hook",
        explanation: "Its gates run on this machine, and in no clone and no CI job. A file with \
            `.local.` in its name is taken for one person's, and is not reported.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let finding = |it: &Unshared| {
        let file = subject.workspace.root().join(it.files.first()?);
        let help = format!("{}\n{}", it.remedy(), it.lines.join("\n"));
        Some(IGNORED_BY_GIT.at(&file, 1, it.problem()).help(help))
    };
    let all = unshared(subject.workspace, subject.cards);
    all.iter().filter_map(finding).collect()
}
