//! A session's corrections and failed commands as memories.

use std::path::Path;

use super::memory::{Kind, Memory};
use crate::features::learn::digest::{
    Correction, Digest, FailedCommand, Force, Remedy, SessionPlace,
};

pub fn memories(digest: &Digest) -> Vec<Memory> {
    let corrections = digest.corrections.iter();
    let corrections = corrections.map(|it| of_correction(it.clone(), &digest.transcript));
    // A command that failed without a word, as `grep` does, leaves nothing to know it by.
    let failures = digest
        .all_failures()
        .filter_map(|(file, it)| of_failure(it.clone(), file, &digest.folder));
    corrections.chain(failures).collect()
}

fn of_correction(correction: Correction, file: &Path) -> Memory {
    let title = match correction.force {
        Force::Rejected(_) => format!("Rejected: {}", correction.words),
        Force::Lasting | Force::Explicit | Force::Faint => correction.words,
    };
    Memory {
        kind: Kind::Correction,
        title,
        is_faint: !matches!(correction.force, Force::Lasting | Force::Explicit),
        ..at(correction.spot, file)
    }
}

fn of_failure(failed: FailedCommand, file: &Path, folder: &Path) -> Option<Memory> {
    let (first, rest) = failed.error.split_first()?;
    let (worked, remedy) = failed.fix.map(|fix| (fix.command, fix.remedy)).unzip();
    Some(Memory {
        kind: if remedy.is_some() {
            Kind::Fix
        } else {
            Kind::Error
        },
        title: first.clone(),
        text: rest.join("\n\n"),
        command: Some(less_cd(&failed.command, folder)),
        // After edits it is the same work again.
        worked: (worked.filter(|_| !matches!(remedy, Some(Remedy::Edits(_)))))
            .map(|command| less_cd(&command, folder)),
        remedy,
        ..at(failed.spot, file)
    })
}

/// Agents start many a line by going to the folder that they are in.
fn less_cd(command: &str, folder: &Path) -> String {
    let rest = || {
        let target = command.strip_prefix("cd ")?.trim_start_matches('"');
        let after = target
            .strip_prefix(folder.to_str()?)?
            .trim_start_matches(['"', ' ']);
        after.strip_prefix("&&").or_else(|| after.strip_prefix(';'))
    };
    rest().unwrap_or(command).trim_start().to_owned()
}

fn at(spot: SessionPlace, file: &Path) -> Memory {
    Memory {
        time: spot.time,
        key: spot.key,
        file: file.to_owned(),
        line: Some(spot.line),
        ..Memory::default()
    }
}
