//! Files that are not saved as UTF-8, and their migration to it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Subject;
use crate::agent::claude::loading::Skip;
use crate::change::read_bytes;
use crate::features::lint::{Finding, Fix, rules};
use crate::store::task;
use crate::text::{self, Encoding};

rules! {
    WRONG_ENCODING = Warning("wrong-encoding"),
        summary: "An instruction file, or a file of the workbook, is not saved as UTF-8",
        explanation: "Claude Code takes every file for UTF-8, so the model gets it garbled. `habits` \
            reads UTF-16 that has a byte order mark; it edits no other such file. `habits lint \
            --fix` saves it as UTF-8, from UTF-16 or else from Windows-1252.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let is_utf8 = |it| matches!(it, Encoding::Utf8 | Encoding::Utf8Bom);
    let garbled = subject
        .loading
        .editable()
        .filter(|file| !is_utf8(file.encoding));
    let skipped = subject.loading.skipped.iter();
    let unread = skipped.filter(|it| matches!(it.reason, Skip::Unreadable(_)));
    let mut files: BTreeSet<PathBuf> = garbled.map(|file| file.path.clone()).collect();
    files.extend(unread.map(|it| it.path.clone()));
    for workbook in subject.cards.workbooks() {
        let entries = walkdir::WalkDir::new(workbook.folder())
            .into_iter()
            .flatten();
        let is_text = |it: &PathBuf| it.extension().is_some_and(|it| it == "md" || it == "yaml");
        files.extend(entries.map(|it| it.path().to_owned()).filter(is_text));
    }
    let plan = task::Task::file(subject.workspace);
    let plans = [task::PLAN, task::FINDINGS, task::PROGRESS].map(|name| plan.with_file_name(name));
    let plans = plans.iter().filter_map(|file| finding(file, task::is_ours));
    files
        .iter()
        .filter_map(|file| finding(file, |_| true))
        .chain(plans)
        .collect()
}

fn finding(file: &Path, is_ours: fn(&str) -> bool) -> Option<Finding> {
    let bytes = read_bytes(file).ok()??;
    let bytes = bytes.as_ref();
    let guess = match (text::decode(bytes), bytes) {
        (Ok((_, Encoding::Utf8 | Encoding::Utf8Bom)), _) => return None,
        (Err(_), [_, 0, ..]) => UTF_16LE,
        (Err(_), [0, ..]) => UTF_16BE,
        _ => WINDOWS_1252,
    };
    // A byte order mark overrules the guess.
    let (text, encoding, is_invalid) = guess.decode(bytes);
    if text.contains('\0') || !is_ours(&text) {
        return None;
    }
    let name = encoding.name();
    Some(if is_invalid {
        WRONG_ENCODING.at(
            file,
            1,
            format!("this file starts as {name}, but is not valid {name}"),
        )
    } else {
        let message = format!("this file is not saved as UTF-8, and reads as {name}");
        WRONG_ENCODING
            .at(file, 1, message)
            .fix(Fix::SaveAsUtf8(text.into_owned()))
    })
}
