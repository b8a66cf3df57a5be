//! A folder with a manifest: what manages it, and what checks it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::tree::{self, Tree};
use crate::toolchain::{self, FAMILIES, Family, Manager, Sign, has_word};

/// A manifest that gives a name, with the keys of the name and of the description.
const NAME_KEYS: &[(&str, &str, &str)] = &[
    ("pyproject.toml", "name", "description"),
    ("Cargo.toml", "name", "description"),
    ("setup.cfg", "name", "description"),
    ("pubspec.yaml", "name", "description"),
    ("go.mod", "module", ""),
    ("settings.gradle.kts", "rootProject.name", ""),
    ("settings.gradle", "rootProject.name", ""),
    ("build.sbt", "name", "description"),
    ("Package.swift", "name", ""),
];

pub struct Package<'a> {
    tree: &'a Tree,
    pub folder: &'a str,
    pub family: Family,
    /// All its manifests, in lower case.
    manifests: String,
    json: JsonManifest,
}

/// `package.json` and `composer.json`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct JsonManifest {
    name: Option<String>,
    description: Option<String>,
    package_manager: Option<String>,
    #[serde(alias = "tasks")]
    scripts: BTreeMap<String, ScriptBody>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ScriptBody {
    Line(String),
    Other(serde::de::IgnoredAny),
}

impl<'a> Package<'a> {
    /// Every package, each after those above it.
    pub fn all(tree: &'a Tree) -> Vec<Self> {
        let mut packages = Vec::new();
        for (folder, names) in tree.own_folders() {
            for (family, manifests, ..) in FAMILIES {
                let is_manifest = |name: &&String| {
                    manifests.split(' ').any(|manifest| {
                        manifest
                            .strip_prefix('*')
                            .map_or(manifest == *name, |ending| name.ends_with(ending))
                    })
                };
                let texts: Vec<_> = names
                    .iter()
                    .filter(is_manifest)
                    .map(|name| tree.text(&tree::join(folder, name)))
                    .collect();
                if !texts.is_empty() {
                    packages.push(Self {
                        tree,
                        folder,
                        family: *family,
                        json: texts
                            .iter()
                            .rev()
                            .find_map(|text| serde_json::from_str(text).ok())
                            .unwrap_or_default(),
                        manifests: texts.join("\n").to_lowercase(),
                    });
                }
            }
        }
        packages
    }

    pub fn shows(&self, sign: Sign) -> bool {
        match sign {
            Sign::File(name) => self.tree.find(self.folder, name).is_some(),
            Sign::Word(word) => has_word(&self.manifests, word),
            Sign::Script(name) => match self.json.scripts.get(name) {
                Some(ScriptBody::Line(line)) => !line.contains("no test specified"),
                script => script.is_some(),
            },
            Sign::Likely => false,
            Sign::Always => true,
        }
    }

    /// The managers that its folder shows, else those of the nearest folder above that shows any,
    /// each with the file that shows it.
    pub fn managers(&self) -> Vec<(&'static Manager, String)> {
        let known = || Manager::of(self.family);
        let declared = self
            .json
            .package_manager
            .as_deref()
            .and_then(|declared| declared.split('@').next());
        let evidence = |manager: &Manager, folder| {
            manager
                .signs()
                .find_map(|name| self.tree.find(folder, name))
        };
        if let Some(manager) = known().find(|manager| Some(manager.name) == declared) {
            let file = evidence(manager, self.folder)
                .unwrap_or_else(|| tree::join(self.folder, "package.json"));
            return vec![(manager, file)];
        }
        tree::upwards(self.folder)
            .map(|folder| {
                known()
                    .filter_map(|manager| Some((manager, evidence(manager, folder)?)))
                    .collect::<Vec<_>>()
            })
            .find(|managers| !managers.is_empty())
            .unwrap_or_default()
    }

    /// The command for a kind of check, to be run in the package's folder.
    pub fn check(&self, kind: &str, manager: Option<&Manager>) -> Option<String> {
        toolchain::check_command(self.family, kind, manager, |sign| self.shows(sign))
    }

    pub fn name_and_description(&self) -> (Option<String>, Option<String>) {
        if self.json.name.is_some() {
            return (self.json.name.clone(), self.json.description.clone());
        }
        let named = NAME_KEYS.iter().find_map(|(file, name, description)| {
            let text = self.tree.text(&self.tree.find(self.folder, file)?);
            let name = value_of(&text, name)?;
            let name = if *file == "go.mod" {
                module_name(&name).to_owned()
            } else {
                name
            };
            Some((Some(name), value_of(&text, description)))
        });
        named.unwrap_or_default()
    }
}

/// The first `key = value`, `key: value` or `key value`, in a table that describes the project.
fn value_of(manifest: &str, key: &str) -> Option<String> {
    const OWN_TABLES: [&str; 5] = [
        "[package]",
        "[workspace.package]",
        "[project]",
        "[tool.poetry]",
        "[metadata]",
    ];
    let mut is_own = !key.is_empty();
    manifest
        .split(['\n', '\r'])
        .map(str::trim)
        .find_map(|line| {
            if line.starts_with('[') {
                is_own = !key.is_empty() && OWN_TABLES.iter().any(|table| line.starts_with(table));
            }
            let rest = line
                .strip_prefix(key)
                .filter(|rest| is_own && rest.starts_with([' ', '\t', '=', ':']))?;
            let value = rest.trim_start_matches([' ', '\t', '=', ':']);
            let value = match value.chars().next()? {
                quote @ ('"' | '\'') => value[1..].split(quote).next()?,
                '{' | '>' | '|' => "",
                _ => value.split(" #").next()?,
            };
            (!value.is_empty()).then(|| value.to_owned())
        })
}

/// `api` for `example.com/team/api/v2`.
fn module_name(module: &str) -> &str {
    let is_version = |part: &str| {
        part.strip_prefix('v')
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    module
        .rsplit('/')
        .find(|part| !is_version(part))
        .unwrap_or(module)
}
