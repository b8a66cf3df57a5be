//! Finds and reads what `import` was pointed at.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::agent::claude::PATHS;
use crate::change::{read_named, read_stdin};
use crate::failure::Failure;
use crate::store::Workspace;
use crate::text::{self, FileName, Newline};
use crate::world::Slashed;

const DEEPEST_FOLDER: usize = 4;
const ENDINGS: &str = "md mdc yaml yml";

#[derive(Debug)]
pub struct Input {
    /// As it is shown to the user.
    pub name: PathBuf,
    pub text: String,
    /// For a Cursor rule in a subfolder's `.cursor`, that subfolder. Otherwise empty.
    pub folder: String,
}

/// With no path: what is piped in, else the project's hookify and Cursor rules.
pub fn read_inputs(workspace: &Workspace, paths: &[PathBuf]) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for path in paths {
        let whole = workspace.resolve(path);
        if path == Path::new("-") {
            inputs.push(standard_input()?);
        } else if whole.is_dir() {
            inputs.extend(
                files_in(&whole)
                    .map(|file| read_file(workspace, &file))
                    .collect::<Result<Vec<_>>>()?,
            );
        } else {
            inputs.push(read_file(workspace, &whole)?);
        }
    }
    if paths.is_empty() {
        inputs = unnamed(workspace)?;
    }
    if inputs.is_empty() {
        let message = if paths.is_empty() {
            "this project has no hookify or Cursor rules"
        } else {
            "that folder has no Markdown or YAML file"
        };
        return Err(Failure::invalid(message).next("habits import FILE").into());
    }
    Ok(inputs)
}

/// Standard input is read only where it is a pipe or a file: an agent's shell may leave it open on
/// a socket that never ends.
fn unnamed(workspace: &Workspace) -> Result<Vec<Input>> {
    if is_piped() {
        let piped = standard_input()?;
        if !piped.text.trim().is_empty() {
            return Ok(vec![piped]);
        }
    }
    let root = workspace.root();
    let is_hookify = |file: &PathBuf| file.name().starts_with("hookify.");
    let hookify = walk(&root.join(PATHS.folder), 1).filter(is_hookify);
    let legacy = Some(root.join(".cursorrules")).filter(|file| file.is_file());
    let files = hookify
        .chain(files_in(&root.join(".cursor/rules")))
        .chain(legacy);
    files.map(|file| read_file(workspace, &file)).collect()
}

#[cfg(unix)]
fn is_piped() -> bool {
    use std::os::unix::fs::FileTypeExt;
    let kind = std::fs::metadata("/dev/stdin").map(|entry| entry.file_type());
    !std::io::stdin().is_terminal() && !kind.is_ok_and(|kind| kind.is_socket())
}

#[cfg(not(unix))]
fn is_piped() -> bool {
    !std::io::stdin().is_terminal()
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    walk(folder, DEEPEST_FOLDER)
}

fn walk(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    entries
        .map(walkdir::DirEntry::into_path)
        .filter(|file| file.has_extension(ENDINGS) && file.is_file())
}

fn read_file(workspace: &Workspace, file: &Path) -> Result<Input> {
    let text = read_named(file)?;
    let inside = workspace
        .project
        .relative(file)
        .map(Path::slashed)
        .unwrap_or_default();
    let folder = inside
        .split_once("/.cursor/")
        .map_or("", |(folder, _)| folder);
    Ok(Input {
        name: workspace.show(file).into(),
        text: cleaned(&text),
        folder: folder.to_owned(),
    })
}

/// Text pasted from a page or a terminal brings spaces and codes that no parser expects.
fn cleaned(text: &str) -> String {
    text::plain(&Newline::Lf.apply(text)).replace('\u{a0}', " ")
}

fn standard_input() -> Result<Input> {
    Ok(Input {
        name: super::STANDARD_INPUT.into(),
        text: cleaned(&read_stdin()?),
        folder: String::new(),
    })
}
