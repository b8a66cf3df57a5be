//! `@path` imports that load nothing.

use std::path::Path;

use super::Subject;
use crate::agent::claude::loading::{Origin, Place, Skip, Skipped};
use crate::features::lint::{Finding, Rule, rules};
use crate::rules::outage;

rules! {
    MISSING_IMPORT = Error("missing-import"),
        summary: "An import names a file that is not there",
        explanation: "Claude Code skips it without a word. A path is read from the folder of the \
            file that imports it. Handles, package names and decorators also start with `@`, so only \
            what is plainly a file's name is reported.";

    IMPORT_CYCLE = Warning("import-cycle"),
        summary: "A file imports one that imports it",
        explanation: "Each file loads once, so the import that closes the circle does nothing. \
            Remove it.";

    DEEP_IMPORT = Error("deep-import"),
        summary: "An import is more than four hops from an instruction file",
        explanation: "Claude Code follows four hops and no more. Import the file from higher up.";
}

const PROSE: [&str; 4] = ["md", "txt", "rst", "markdown"];
const DATA: [&str; 4] = ["json", "yaml", "yml", "toml"];
/// Each costs a pass over the file that names it.
const MOST_CHECKED: usize = 1000;
const MOST_ON_A_LINE: usize = 100;
const LONGEST_MENTION: usize = 1024;

pub fn check(subject: &Subject) -> Vec<Finding> {
    let imports = subject
        .loading
        .skipped
        .iter()
        .filter_map(|skipped| Some((skipped, skipped.imported_from.as_ref()?)));
    imports
        .take(MOST_CHECKED)
        .filter_map(|(skipped, place)| of_import(subject, skipped, place))
        .collect()
}

fn of_import(subject: &Subject, skipped: &Skipped, place: &Place) -> Option<Finding> {
    let importer = subject.file(&place.file)?;
    let name = skipped.path.file_name()?.to_str()?;
    let line = crate::text::lines(&importer.text).nth(place.line - 1)?.text;
    let start = |rest| &line[rest..line.floor_char_boundary(rest + LONGEST_MENTION)];
    let mentions = line
        .match_indices('@')
        .take(MOST_ON_A_LINE)
        .map(|(at, _)| start(at));
    let written = mentions
        .filter_map(|rest| Some(&rest[..rest.find(name)? + name.len()]))
        .min_by_key(|mention| mention.len());
    let written = written.unwrap_or(name);
    let at = |rule: &Rule, what: &str| {
        rule.at(&place.file, place.line, format!("`{written}` {what}"))
            .pointing_at(written)
    };
    match skipped.reason {
        Skip::Cycle => Some(at(&IMPORT_CYCLE, "leads back to this file")),
        Skip::TooDeep => Some(at(
            &DEEP_IMPORT,
            "is past the fourth hop, and does not load",
        )),
        // A team's file may offer each person a file of their own.
        Skip::Missing if written.starts_with("@~") && importer.origin == Origin::Project => None,
        Skip::Missing
            if names_a_file(written, &skipped.path) && !subject.is_ignored(&skipped.path) =>
        {
            let finding = at(&MISSING_IMPORT, "imports a file that does not exist");
            let from_root = subject
                .workspace
                .root()
                .join(written.trim_start_matches(['@', '/']));
            let help =
                "an import is read from the folder of this file, not from the project's root";
            Some(if from_root.is_file() {
                finding.help(help)
            } else {
                finding
            })
        }
        _ => None,
    }
}

/// Tells `@docs/api.md` from `@alice`, `@types/node`, `@app.route` and `@/lib/db.ts`.
fn names_a_file(written: &str, path: &Path) -> bool {
    let target = written.trim_start_matches('@');
    let extension = path
        .extension()
        .and_then(|extension| extension.to_str())
        .map(str::to_lowercase);
    let is_explicit = ["./", "../", "~/"]
        .iter()
        .any(|start| target.starts_with(start));
    let is_in_a_real_folder = !target.starts_with('/') && path.parent().is_some_and(Path::is_dir);
    !outage::is_placeholder(target)
        && match extension.as_deref() {
            _ if is_explicit => true,
            Some(extension) if PROSE.contains(&extension) => true,
            Some(extension) => {
                is_in_a_real_folder && (DATA.contains(&extension) || target.contains('/'))
            }
            None => is_in_a_real_folder && path.ends_with("README"),
        }
}
