//! Cards, cases and notes as memories.

use std::path::Path;

use super::memory::{Kind, Memory};
use crate::change::last_written;
use crate::rules::cards::{Cards, LiveCard};
use crate::store::Workspace;
use crate::store::notes::{Note, Notes};
use crate::store::workbook::FiledCase;

/// What a project and the user have written down, and why any of it could not be read.
pub fn memories(workspace: &Workspace, cards: &Cards) -> (Vec<Memory>, Vec<String>) {
    let mut memories: Vec<_> = cards.iter().map(of_card).collect();
    let mut problems = Vec::new();
    for workbook in cards.workbooks() {
        let (cases, errors) = workbook.cases();
        // A link in a cloned repository could make any file on the machine a case.
        let cases = cases.into_iter().filter(|it| workspace.holds(&it.file));
        memories.extend(cases.map(of_case));
        problems.extend(errors.iter().map(|error| format!("{error:#}")));
    }
    let notes = Notes::load(workspace);
    memories.extend(notes.all.into_iter().map(of_note));
    let unreadable = notes.unreadable.iter();
    problems.extend(unreadable.map(|(file, why)| format!("{}: {why}", workspace.show(file))));
    (memories, problems)
}

fn of_card(card: &LiveCard) -> Memory {
    let rule = format!("When {} {}", card.when, card.action.text);
    let gates = card.gates.iter().map(|gate| format!("Gate: {}", gate.text));
    let lines: Vec<_> = [rule]
        .into_iter()
        .chain(card.why.clone())
        .chain(gates)
        .collect();
    Memory {
        kind: Kind::Card,
        title: card.name.clone(),
        text: lines.join("\n\n"),
        id: Some(card.id.to_string()),
        line: Some(card.line),
        ..in_file(&card.file, card.added)
    }
}

fn of_case(FiledCase { case, file }: FiledCase) -> Memory {
    let parts = [
        case.what_happened,
        case.evidence,
        case.worked_pair,
        case.outcome,
    ];
    Memory {
        kind: Kind::Case,
        title: case.title,
        text: parts.join("\n\n"),
        id: Some(case.id),
        tags: case.habit.iter().map(ToString::to_string).collect(),
        ..in_file(&file, case.date)
    }
}

fn of_note(note: Note) -> Memory {
    Memory {
        kind: Kind::Note,
        title: note.title,
        text: note.body,
        id: Some(note.name),
        tags: note.tags,
        ..in_file(&note.file, note.added)
    }
}

/// What states no date has its file's.
fn in_file(file: &Path, day: Option<jiff::civil::Date>) -> Memory {
    Memory {
        time: day.is_none().then(|| last_written(file)).flatten(),
        day,
        file: file.to_owned(),
        ..Memory::default()
    }
}
