//! Gates in files that Claude Code does not load.

use std::path::Path;

use super::{Cause, Outage};
use crate::agent::claude::loading::{self, Skip, Skipped};
use crate::card::{self, ProblemKind, Status};
use crate::change::read_text;
use crate::project::{self, git};
use crate::rules::cards::Cards;
use crate::store::Workspace;
use crate::world::resolve;

const PROSE: [&str; 6] = ["md", "mdc", "mdx", "markdown", "rst", "txt"];
/// A hidden file's own imports are followed this far.
const MOST_IMPORTS: usize = 20;
const MOST_FILES: usize = 50;

/// This reads each such file, and asks git about a missing one.
pub fn in_unloaded_files(workspace: &Workspace, cards: &Cards) -> Vec<Outage> {
    let root = workspace.root();
    let is_ours = |skipped: &&Skipped| {
        let folders = skipped.path.ancestors().skip(1);
        let mut inner = folders.take_while(|it| it.starts_with(root) && *it != root);
        has_prose_ending(&skipped.path)
            && !inner.any(|it| project::stands_alone(it, &workspace.env))
    };
    let skipped = cards.unloaded().iter().filter(is_ours).take(MOST_FILES);
    skipped
        .filter_map(|it| of_skipped(workspace, cards, it))
        .collect()
}

fn of_skipped(workspace: &Workspace, cards: &Cards, skipped: &Skipped) -> Option<Outage> {
    let why = match &skipped.reason {
        Skip::Missing => return missing(workspace, skipped),
        Skip::TooLarge if skipped.imported_from.is_some() => "it is over 4 MiB".to_owned(),
        // The first two are among the cards' own problems.
        Skip::Unreadable(_) | Skip::TooLarge | Skip::Cycle | Skip::Folder => return None,
        Skip::Excluded(pattern) => {
            let (gates, line) = idle_gates(cards, &skipped.path)?;
            let pattern = pattern.clone();
            return Some(Outage::at(
                &skipped.path,
                line,
                Cause::Excluded { gates, pattern },
            ));
        }
        Skip::Empty => "all its text is inside a comment, or frontmatter".to_owned(),
        Skip::HiddenBy(hider) => format!(
            "it does not load, because {} does; import it there with `@{}`",
            workspace.show(hider),
            skipped.path.file_name()?.display()
        ),
        Skip::CopyOf(original) => format!(
            "it does not load, because {} has the same words",
            workspace.show(original)
        ),
        Skip::WrongExtension | Skip::NotText => "its name must end in `.md`".to_owned(),
        Skip::Outside => "it is outside the project, and you have not approved that".to_owned(),
        Skip::TooDeep => "it is imported past the fourth hop".to_owned(),
    };
    let (gates, line) = idle_gates(cards, &skipped.path)?;
    Some(Outage::at(
        &skipped.path,
        line,
        Cause::Unloaded { gates, why },
    ))
}

/// How many gates a file and its imports hold that no live card has, and the line of the first.
fn idle_gates(cards: &Cards, file: &Path) -> Option<(usize, usize)> {
    let text = read_text(file).ok()??;
    let mut lines = idle_lines(cards, &text);
    for target in loading::imports_of(&text).iter().take(MOST_IMPORTS) {
        let imported = resolve(file.parent()?, target);
        if has_prose_ending(&imported)
            && let Ok(Some(text)) = read_text(&imported)
        {
            lines.extend(idle_lines(cards, &text).iter().map(|_| 1));
        }
    }
    Some((lines.len(), *lines.first()?))
}

fn idle_lines(cards: &Cards, text: &str) -> Vec<usize> {
    let card_file = card::parse(text);
    let in_force = (card_file.cards.iter())
        .filter(|parsed| !parsed.paused && parsed.card.status != Status::Retired);
    let idle = in_force
        .flat_map(|parsed| &parsed.card.gates)
        .filter(|gate| !cards.iter().any(|live| live.gates.contains(gate)));
    let problems = card_file.problems.iter();
    let stray = problems.filter(|problem| problem.kind == ProblemKind::StrayGate);
    (idle.map(|gate| gate.line))
        .chain(stray.map(|problem| problem.line))
        .collect()
}

/// A file that git ignores, or that a team's file looks for in each person's home, is optional.
fn missing(workspace: &Workspace, skipped: &Skipped) -> Option<Outage> {
    let (place, root) = (skipped.imported_from.as_ref()?, workspace.root());
    let is_personal = || {
        (place.file.starts_with(root) && !skipped.path.starts_with(root))
            || git::is_ignored(root, &skipped.path) == Some(true)
    };
    let shown = workspace.show(&skipped.path);
    (!is_placeholder(&shown) && !is_personal())
        .then(|| Outage::at(&place.file, place.line, Cause::MissingImport(shown)))
}

/// Whether an import's target stands for any file, in an example.
pub fn is_placeholder(target: &str) -> bool {
    target.contains(['*', '<', '{', '$', '[']) || target.contains("path/to")
}

fn has_prose_ending(file: &Path) -> bool {
    let ending = file.extension().unwrap_or_default();
    PROSE.iter().any(|known| ending.eq_ignore_ascii_case(known))
}
