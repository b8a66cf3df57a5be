//! The conditions on a file's text: `adding`, `removing`, `containing` and `lacking`.

use std::collections::HashMap;

use super::error::SpannedError;
use super::evaluate::{ConditionResult, Note};
use super::file_change::{FileChange, Text};
use super::wording::quoted;
use super::{ContentTest, Pattern};
use crate::world::World;

/// The lines of a text that hold a match.
#[derive(Default)]
struct Matches<'a> {
    count: usize,
    lines: Vec<(usize, &'a str)>,
}

pub fn test(
    test: ContentTest,
    pattern: &Pattern,
    change: &FileChange<'_>,
    world: &dyn World,
) -> Result<ConditionResult, SpannedError> {
    let texts = change.texts(world);
    let (before, after) = (&texts.before, &texts.after);
    Ok(match test {
        ContentTest::Adding | ContentTest::Removing if change.is_only_moved() => {
            ConditionResult::Fails
        }
        ContentTest::Adding => surplus(pattern, after, before, |lines| Note {
            lines: lines
                .iter()
                .map(|(number, _)| *number)
                .filter(|_| matches!(after, Text::Whole(_)))
                .collect(),
            ..Note::saying(format!(
                "The new text {} matches {pattern}",
                quoted(lines[0].1)
            ))
        })?,
        ContentTest::Removing => surplus(pattern, before, after, |lines| {
            Note::saying(format!(
                "It takes out {}, which matches {pattern}",
                quoted(lines[0].1)
            ))
        })?,
        ContentTest::Containing => match has_match(pattern, before)? {
            Some(true) => {
                ConditionResult::Holds(Note::saying(format!("The file has a match for {pattern}")))
            }
            Some(false) => ConditionResult::Elsewhere,
            None => ConditionResult::Unknown,
        },
        ContentTest::Lacking if *after == Text::Absent => ConditionResult::Elsewhere,
        ContentTest::Lacking => match has_match(pattern, after)? {
            Some(true) => ConditionResult::Fails,
            Some(false) => {
                ConditionResult::Holds(Note::saying(format!("Nothing in it matches {pattern}")))
            }
            None => ConditionResult::Unknown,
        },
    })
}

fn has_match(pattern: &Pattern, text: &Text) -> Result<Option<bool>, SpannedError> {
    Ok(match text {
        Text::Absent => Some(false),
        Text::Whole(text) => Some(pattern.find(text)?.is_some()),
        Text::Part(text) => pattern.find(text)?.map(|_| true),
        Text::Unknown => None,
    })
}

/// Whether one text has more matches than another. `note` gets the lines that account for it.
fn surplus(
    pattern: &Pattern,
    more: &Text,
    fewer: &Text,
    note: impl FnOnce(&[(usize, &str)]) -> Note,
) -> Result<ConditionResult, SpannedError> {
    let Some(more) = matches(pattern, more)? else {
        return Ok(ConditionResult::Unknown);
    };
    if more.count == 0 {
        return Ok(ConditionResult::Fails);
    }
    let Some(fewer) = matches(pattern, fewer)? else {
        return Ok(ConditionResult::Unknown);
    };
    if more.count <= fewer.count {
        return Ok(ConditionResult::Fails);
    }
    let mut unpaired: HashMap<&str, usize> = HashMap::new();
    for (_, line) in fewer.lines {
        *unpaired.entry(line).or_default() += 1;
    }
    let mut extra = more.lines.clone();
    extra.retain(|(_, line)| {
        unpaired
            .get_mut(line)
            .filter(|left| **left > 0)
            .map(|left| *left -= 1)
            .is_none()
    });
    Ok(ConditionResult::Holds(note(if extra.is_empty() {
        &more.lines
    } else {
        &extra
    })))
}

fn matches<'a>(pattern: &Pattern, text: &'a Text) -> Result<Option<Matches<'a>>, SpannedError> {
    let text = match text {
        Text::Absent => return Ok(Some(Matches::default())),
        Text::Whole(text) | Text::Part(text) => text,
        Text::Unknown => return Ok(None),
    };
    let mut found = Matches::default();
    let mut lines = text.split_inclusive('\n');
    let (mut number, mut line, mut end) = (0, "", 0);
    for span in pattern.find_all(text)? {
        found.count += 1;
        // A match of `^\s*class` begins on the blank lines above.
        let matched = &text[span.clone()];
        let start = span.start + matched.find(|c: char| !c.is_whitespace()).unwrap_or(0);
        while end <= start
            && let Some(next) = lines.next()
        {
            (number, line, end) = (number + 1, next.trim(), end + next.len());
        }
        if found.lines.last().is_none_or(|(last, _)| *last != number) {
            found.lines.push((number, line));
        }
    }
    Ok(Some(found))
}
