//! Edits one of Claude Code's JSON files, and remembers what only the file's past can tell: that an
//! empty `"hooks": {}` was there before, and must be there again afterwards. Without its receipt,
//! such a container goes with our entry, which means the same to Claude Code.

use std::path::Path;

use anyhow::Result;

use crate::agent::{Document, Emptied, JsonError};
use crate::change::{Change, real_path};
use crate::failure::Failure;
use crate::store::{Workspace, state};

/// Gives what `edit` gives, and whether the file changes.
pub(super) fn edit<T>(
    change: &mut Change,
    workspace: &Workspace,
    file: &Path,
    edit: impl FnOnce(&mut Document) -> Result<T, JsonError>,
) -> Result<(T, bool)> {
    let receipt = state::file(&workspace.env, "receipts", &real_path(file));
    let written = receipt.as_ref().and_then(|it| change.read(it).ok()?);
    let emptied = written.and_then(|text| serde_json::from_str::<Emptied>(&text).ok());

    let before = change.read(file)?;
    let emptied = emptied.filter(|_| before.as_ref().is_some_and(|it| it.contains("habits")));
    let mut document = Document::new(before.clone(), emptied.unwrap_or_default());
    let outcome = edit(&mut document).map_err(|JsonError { line, message }| {
        Failure::invalid(format!("cannot read the settings: {message}"))
            .at(file, line)
            .detail("Nothing was changed. Fix that line, and run the command again.")
    })?;
    if document.text == before {
        return Ok((outcome, false));
    }
    match &document.text {
        Some(text) => change.write(file, text)?,
        None if file.is_symlink() => change.write(file, "{}\n")?,
        None => change.remove(file)?,
    }
    match receipt {
        Some(receipt) if document.emptied.is_empty() => change.remove(&receipt)?,
        Some(receipt) => change.write(&receipt, &serde_json::to_string(&document.emptied)?)?,
        None => {}
    }
    Ok((outcome, true))
}
