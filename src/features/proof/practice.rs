//! The files that a gate on code would fire on if they were written today.
//!
//! A rule that is cut out of its file loses its unsaid scope: one layer, or all but the helper that
//! wraps the call. The code that is there already shows it.

use std::path::Path;

use super::{Draft, Tree, commits};
use crate::card::Expectation;
use crate::change::read_text;
use crate::gate::{EvalContext, Gate, GateResult, Moment};
use crate::rules::gates::LiveGate;
use crate::text;
use crate::toolchain::files::is_generated;
use crate::world::Unknown;

/// Of the files that a gate names: how many are read, and how many of its findings are quoted.
const MOST_READ: usize = 5000;
const MOST_SHOWN: usize = 8;
/// In bytes, and in columns.
const LONGEST_FILE: u64 = 512 << 10;
const LONGEST_LINE: usize = 80;

struct Finding<'t> {
    file: &'t str,
    /// The number and the text of the first line that matches.
    line: Option<(usize, String)>,
}

/// Stands until an example of what the draft blocks names one of the files, and so owns that it is a breach.
pub fn objection(gate: &Gate, draft: &Draft, tree: &Tree<'_>) -> Option<String> {
    if !gate.judges_existing_files() || !tree.is_established() {
        return None;
    }
    let live = LiveGate::within(gate.clone(), draft.trigger.clone(), &tree.project.root);
    let (named, found) = findings(&live, tree);
    let is_owned = |it: &Finding<'_>| {
        let examples = draft.examples.iter();
        let blocks = examples.filter(|example| example.expects == Expectation::Blocks);
        let mut words = blocks.flat_map(|example| example.text.split([' ', '\'', '"']));
        words.any(|word| word == it.file)
    };
    // Such a gate is offered as a `warn`, with the reason.
    let is_softened = || {
        let counts = commits::count(tree.project, std::slice::from_ref(&live));
        counts.iter().flatten().any(|it| it.fires_on_most())
    };
    if found.is_empty() || found.iter().any(is_owned) || found.len() * 2 > named && is_softened() {
        return None;
    }
    let shown: Vec<String> = spread(&found).map(Finding::quoted).collect();
    Some(format!(
        "it may be wider than its rule, since it would fire on {} of the project: {}. Leave out what \
         the rule permits, and if one of the rest breaks the rule, edit that file in a `blocks` example",
        text::count(found.len(), "file"),
        shown.join(", ")
    ))
}

/// How many files the gate names, and those that it fires on.
fn findings<'t>(live: &LiveGate, tree: &'t Tree<'_>) -> (usize, Vec<Finding<'t>>) {
    let context = EvalContext::new(tree.project, &Unknown);
    let judge = |path: &Path, text: &str| live.evaluate(Moment::Existing { path, text }, &context);
    let files = tree.files().iter();
    let named = files
        .map(|file| (file, tree.project.root.join(file)))
        .filter(|(_, path)| !matches!(judge(path, ""), Ok(GateResult::NotApplicable)))
        .filter(|(_, path)| path.metadata().is_ok_and(|it| it.len() <= LONGEST_FILE));
    let (mut count, mut found) = (0, Vec::new());
    for (file, path) in named.take(MOST_READ) {
        let Ok(Some(text)) = read_text(&path) else {
            continue;
        };
        count += 1;
        if let Ok(GateResult::Fired(firings)) = judge(&path, &text)
            && !is_generated(Path::new(file), &text)
        {
            let first = firings.iter().find_map(|firing| firing.lines.first());
            let line = first.and_then(|number| {
                let line = text.lines().nth(number.checked_sub(1)?)?;
                Some((*number, line.to_owned()))
            });
            found.push(Finding { file, line });
        }
    }
    (count, found)
}

/// All of a few, and of many an even sample of their folders.
fn spread<'f, 't>(found: &'f [Finding<'t>]) -> impl Iterator<Item = &'f Finding<'t>> {
    let mut picks: Vec<&Finding<'_>> = found.iter().collect();
    if picks.len() > MOST_SHOWN {
        picks.dedup_by_key(|it| Path::new(it.file).parent());
    }
    let step = picks.len().div_ceil(MOST_SHOWN);
    picks.into_iter().step_by(step)
}

impl Finding<'_> {
    fn quoted(&self) -> String {
        let file = text::one_line(self.file);
        let Some((number, line)) = &self.line else {
            return file;
        };
        let line = text::one_line(&text::plain(&text::mask(line)));
        format!("{file}:{number} `{}`", text::clip(&line, LONGEST_LINE))
    }
}
