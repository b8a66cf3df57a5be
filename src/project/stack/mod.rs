//! What a project is made of, from the files in it.
//!
//! `profile`, `setup` and the proof of a gate call this.

mod package;
mod protected;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;

use crate::text;
use crate::toolchain::{self, CHECK_NAMES, FRAMEWORKS, Family, Language, Manager};
use package::Package;
use tree::Tree;

/// A language with a smaller share of the source files than one in this many is left out.
const RAREST_LANGUAGE: usize = 20;
/// The commands listed for one kind of check, in a monorepo that has none for the whole.
const MOST_CHECKS: usize = 6;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Stack {
    pub name: Option<String>,
    pub description: Option<String>,
    /// The one with the most files first.
    pub languages: Vec<&'static str>,
    pub frameworks: Vec<&'static str>,
    pub package_managers: Vec<PackageManager>,
    /// Commands to run from the root, by kind: `test`, `build`, `lint` or `typecheck`.
    pub checks: BTreeMap<String, Vec<String>>,
    /// The folders of a monorepo's packages.
    pub packages: Vec<String>,
    /// Globs from the root, as are the next two.
    pub generated: Vec<String>,
    pub vendored: Vec<String>,
    pub migrations: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct PackageManager {
    pub name: &'static str,
    /// The file that shows it to be in use, from the root.
    pub evidence: String,
    /// Commands that do the same job, and that this project has no sign of.
    pub rivals: Vec<&'static str>,
}

impl Stack {
    /// Walks the tree, less what git ignores: too slow for the hook.
    pub fn detect(root: &Path) -> Self {
        let tree = Tree::read(root, tree::MOST_ENTRIES);
        let packages = Package::all(&tree);
        let at_root = packages.iter().filter(|package| package.folder.is_empty());
        let named = at_root
            .map(Package::name_and_description)
            .find(|(name, _)| name.is_some());
        let (name, description) = named.unwrap_or_default();
        let languages = languages(&tree);
        Self {
            name,
            description: description.filter(|description| !description.trim().is_empty()),
            frameworks: frameworks(&packages),
            package_managers: package_managers(&packages),
            checks: checks(&tree, &packages, &languages),
            packages: members(&packages),
            generated: protected::generated(&tree),
            vendored: protected::vendored(&tree),
            migrations: protected::migrations(&tree),
            languages,
        }
    }
}

fn language_of(file_name: &str) -> Option<&'static str> {
    let (_, extension) = file_name.rsplit_once('.')?;
    Some(Language::of(extension)?.name).filter(|name| !name.is_empty())
}

fn languages(tree: &Tree) -> Vec<&'static str> {
    // `eslint.config.js` does not make a project a JavaScript one.
    let names = tree
        .folders
        .values()
        .flatten()
        .filter(|name| !name.contains(".config."));
    let mut counts = BTreeMap::<_, usize>::new();
    for language in names.filter_map(|name| language_of(name)) {
        *counts.entry(language).or_default() += 1;
    }
    let total: usize = counts.values().sum();
    let mut counts: Vec<_> = counts
        .into_iter()
        .filter(|(_, count)| count * RAREST_LANGUAGE >= total)
        .collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts.into_iter().map(|(language, _)| language).collect()
}

fn frameworks(packages: &[Package]) -> Vec<&'static str> {
    let used = FRAMEWORKS.iter().filter(|(family, sign, _)| {
        packages
            .iter()
            .any(|package| package.family == *family && package.shows(*sign))
    });
    used.map(|(.., name)| *name).collect()
}

fn package_managers(packages: &[Package]) -> Vec<PackageManager> {
    let mut found: Vec<(&Manager, String)> = Vec::new();
    for managers in packages.iter().map(Package::managers) {
        for (place, (manager, evidence)) in managers.into_iter().enumerate() {
            // A `requirements.txt` beside a lockfile is an export of it.
            let is_export =
                place > 0 && manager.family == Family::Python && manager.lockfiles.is_empty();
            if !is_export && found.iter().all(|(known, _)| known.name != manager.name) {
                found.push((manager, evidence));
            }
        }
    }
    let rivals_of = |manager: &Manager| {
        let is_only_one = found
            .iter()
            .filter(|(other, _)| other.family == manager.family)
            .count()
            == 1;
        let is_chosen = is_only_one && !manager.lockfiles.is_empty();
        let rivals = Manager::of(manager.family).filter(|it| is_chosen && it.name != manager.name);
        Manager::commands(rivals, |rival| rival.installs).collect()
    };
    let describe = |(manager, evidence): &(&Manager, String)| PackageManager {
        name: manager.name,
        evidence: evidence.clone(),
        rivals: rivals_of(manager),
    };
    found.iter().map(describe).collect()
}

fn checks(tree: &Tree, packages: &[Package], languages: &[&str]) -> BTreeMap<String, Vec<String>> {
    let mut checks = BTreeMap::new();
    for (kind, _) in CHECK_NAMES {
        // A target in the root's Makefile or justfile is taken to be the check of the whole project.
        let mut commands =
            toolchain::runner_target(kind, |file| Some(tree.text(&tree.find("", file)?)))
                .map_or_else(|| package_checks(packages, kind), |target| vec![target]);
        if commands.is_empty() && languages.first() == Some(&"Shell") {
            commands.extend(shell_check(tree, kind));
        }
        if !commands.is_empty() {
            checks.insert((*kind).to_owned(), commands);
        }
    }
    checks
}

/// A package's check is taken to cover the packages of its own kind below it.
fn package_checks(packages: &[Package], kind: &str) -> Vec<String> {
    let mut checked: Vec<(&Package, String)> = Vec::new();
    for package in packages {
        let is_above = |other: &Package| {
            other.family == package.family
                && tree::upwards(package.folder).any(|folder| folder == other.folder)
        };
        if checked.len() == MOST_CHECKS || checked.iter().any(|(other, _)| is_above(other)) {
            continue;
        }
        let above = packages.iter().rev().filter(|other| is_above(other));
        let manager = above
            .flat_map(Package::managers)
            .next()
            .map(|(manager, _)| manager);
        checked.extend(
            package
                .check(kind, manager)
                .map(|command| (package, command)),
        );
    }
    let from_root = |(package, command): (&Package, String)| match package.folder {
        "" => command,
        folder => format!("cd {} && {command}", text::shell_quote(folder)),
    };
    checked.into_iter().map(from_root).collect()
}

fn shell_check(tree: &Tree, kind: &str) -> Option<String> {
    match kind {
        toolchain::TEST => {
            let folder = tree
                .folders
                .keys()
                .find(|folder| tree.find(folder, "*.bats").is_some())?;
            Some(format!(
                "bats {}",
                text::shell_quote(if folder.is_empty() { "." } else { folder })
            ))
        }
        toolchain::LINT => Some("git ls-files -z '*.sh' | xargs -0 shellcheck".to_owned()),
        _ => None,
    }
}

/// One package is no monorepo, and nor are the folders of one `CMake` project.
fn members(packages: &[Package]) -> Vec<String> {
    let packages = packages
        .iter()
        .filter(|package| package.family != Family::C);
    let folders: BTreeSet<_> = packages
        .map(|package| package.folder)
        .filter(|folder| !folder.is_empty())
        .collect();
    if folders.len() < 2 {
        return Vec::new();
    }
    folders.into_iter().map(str::to_owned).collect()
}
