//! The diff that the reviewer is shown, an item a file, since it cannot run git.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::excerpt::{self, Excerpt};
use crate::change::read_text;
use crate::failure::Failure;
use crate::features::audit::check::{Evidence, EvidenceKind};
use crate::project::{self, Listing, git};
use crate::text;

const MOST_FILES: usize = 100;
const SHORTEST_DIFF: usize = 300;
const LONGEST_LINE: usize = 400;

/// The working tree against the last commit, or against where it left `base`. New files count.
pub fn since(root: &Path, base: Option<&str>, bytes: usize) -> Result<Excerpt> {
    if project::working_tree(root).is_none() {
        return Err(Failure::invalid("this is no git repository, so there is no diff").into());
    }
    let start = match base {
        Some(base) => Some(git::text(
            root,
            ["merge-base", "--end-of-options", base, "HEAD"],
        )?),
        None => git::text(root, ["rev-parse", "--verify", "-q", "HEAD"]).ok(),
    };
    let (patch, new) = match &start {
        Some(start) => (patch(root, start)?, untracked(root)?),
        None => (String::new(), Listing::of(root, &[]).files(|_| true)),
    };
    let changed: Vec<&str> = patch.split("\ndiff --git ").skip(1).collect();
    let all = changed.iter().map(|section| of_section(section));
    let all = all.chain(new.iter().map(|file| of_new_file(root, file)));
    let mut items: Vec<_> = all.take(MOST_FILES).collect();
    excerpt::fit(&mut items, bytes, SHORTEST_DIFF);
    Ok(Excerpt {
        left_out: changed.len() + new.len() - items.len(),
        items,
    })
}

/// Starts with a line break, as each file's part of it then does.
fn patch(root: &Path, start: &str) -> Result<String> {
    let plain =
        "diff --no-color --no-ext-diff --no-textconv --no-renames --relative --dst-prefix=b/";
    let patch = git::text(root, plain.split(' ').chain([start, "--"]))?;
    Ok(format!("\n{patch}"))
}

fn untracked(root: &Path) -> Result<Vec<PathBuf>> {
    let names = git::text(root, ["ls-files", "-z", "-o", "--exclude-standard"])?;
    Ok(names
        .split_terminator('\0')
        .map(|it| root.join(it))
        .collect())
}

fn of_section(section: &str) -> Evidence {
    let (names, body) = section.split_once('\n').unwrap_or((section, ""));
    let name = names
        .rsplit_once(" b/")
        .or_else(|| names.rsplit_once(" \"b/"));
    let name = name.map_or(names, |(_, name)| name.trim_end_matches('"'));
    let (head, hunks) = body.split_at(body.find("\n@@").unwrap_or(body.len()));
    let is_telling = |line: &&str| {
        !["index ", "--- ", "+++ "]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let head: Vec<_> = head.lines().filter(is_telling).collect();
    item(
        name.as_ref(),
        format!("{}{hunks}", head.join("\n")).trim_start(),
    )
}

fn of_new_file(root: &Path, file: &Path) -> Evidence {
    let name = file.strip_prefix(root).unwrap_or(file);
    // A link may lead out of the project.
    let written = (!file.is_symlink()).then(|| read_text(file).ok().flatten());
    match written.flatten().filter(|text| !text.contains('\0')) {
        Some(text) => {
            let added: String = text.lines().flat_map(|line| ["\n+", line]).collect();
            item(name, &format!("new file{added}"))
        }
        None => item(name, "new file, not shown"),
    }
}

fn item(file: &Path, diff: &str) -> Evidence {
    let masked = text::mask(diff);
    let masked = text::plain(&masked);
    let lines = masked.lines().map(|it| excerpt::shorten(it, LONGEST_LINE));
    Evidence {
        kind: EvidenceKind::Diff,
        file: file.to_owned(),
        line: None,
        quote: lines.collect::<Vec<_>>().join("\n"),
    }
}
