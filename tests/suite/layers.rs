//! The source keeps to the layout in ARCHITECTURE.md.

use std::fs;
use std::path::Path;

/// From the top down. Modules on one row do not import each other.
const LAYERS: &[&str] = &[
    "main",
    "lib fuzzing",
    "cli",
    "hook mcp",
    "view",
    "features",
    "sessions",
    "rules",
    "store",
    "agent",
    "project",
    "change",
    "prose",
    "card",
    "gate",
    "evidence",
    "shell",
    "toolchain",
    "world",
    "english",
    "failure text",
];
/// The same, for the modules of `features`.
const FEATURES: &[&str] = &[
    "mod",
    "learn",
    "audit blocks board debt install lint memory task",
    "adopt lapse setup transfer",
    "cards intake narrow",
    "enforce",
    "proof",
    "try_gates",
];
/// This layer and those below it use no file, clock or variable.
const FIRST_PURE: &str = "prose";
const OUTSIDE: [&str; 4] = ["std::fs", "std::env", "std::process", "Timestamp::now"];
const AGENT_NAMES: [&str; 7] = [
    ".claude",
    "CLAUDE",
    "settings.json",
    "ToolUse",
    "SessionStart",
    "UserPromptSubmit",
    "SubagentStop",
];

fn depth(layers: &[&str], module: &str) -> Option<usize> {
    layers
        .iter()
        .position(|row| row.split(' ').any(|name| name == module))
}

fn first_name(path: &str) -> &str {
    let mut names = path.split(|c: char| !c.is_ascii_lowercase() && c != '_');
    names.next().unwrap()
}

/// Each source file's path under `src`, and its code without its tests.
fn sources() -> Vec<(String, String)> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&source).into_iter().flatten();
    let code = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(&source).ok()?.to_str()?;
        if entry.path().extension()? != "rs" || name.contains("tests") {
            return None;
        }
        let text = fs::read_to_string(entry.path()).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next()?;
        Some((name.replace('\\', "/"), code.to_owned()))
    };
    files.filter_map(code).collect()
}

/// What is wrong with one file's imports, which begin with `prefix`.
fn wrong_imports(layers: &[&str], prefix: &str, file: &str, code: &str) -> Vec<String> {
    let module = first_name(file);
    let Some(own) = depth(layers, module) else {
        return vec![format!("{file} is in no layer: give `{module}` its row")];
    };
    let used = code.split(prefix).skip(1).map(first_name);
    used.filter(|used| *used != module && depth(layers, used).is_some_and(|other| other <= own))
        .map(|used| format!("{file} imports {used}"))
        .collect()
}

#[test]
fn imports_point_down() {
    let mut wrong = Vec::new();
    for (file, code) in sources() {
        wrong.extend(wrong_imports(LAYERS, "crate::", &file, &code));
        if let Some(file) = file.strip_prefix("features/") {
            wrong.extend(wrong_imports(FEATURES, "crate::features::", file, &code));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn an_unknown_folder_and_an_upward_import_are_both_wrong() {
    let wrong = |file, code| wrong_imports(LAYERS, "crate::", file, code).len();
    assert_eq!(wrong("helpers/mod.rs", ""), 1);
    assert_eq!(wrong("gate/mod.rs", "use crate::store::Workspace;"), 1);
    assert_eq!(wrong("store/mod.rs", "use crate::gate::Gate;"), 0);
}

#[test]
fn the_core_is_pure() {
    let mut wrong = Vec::new();
    for (file, code) in sources() {
        if depth(LAYERS, first_name(&file)) >= depth(LAYERS, FIRST_PURE) {
            let uses = OUTSIDE.iter().filter(|word| {
                code.contains(&format!("use {word}")) || code.contains(&format!("{word}("))
            });
            wrong.extend(uses.map(|word| format!("{file} uses {word}")));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

/// A string with a space in it is taken for a message, which may name them.
#[test]
fn only_agent_spells_an_agents_paths_and_events() {
    let mut wrong = Vec::new();
    for (file, code) in sources() {
        let lines = code.lines().filter(|it| !it.trim().starts_with("//"));
        let strings = lines.flat_map(|line| line.split('"').skip(1).step_by(2));
        let names = strings
            .filter(|it| !it.contains(' ') && AGENT_NAMES.iter().any(|name| it.contains(name)));
        if first_name(&file) != "agent" {
            wrong.extend(names.map(|name| format!("{file} spells {name}")));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn each_folder_says_what_it_does() {
    let mut silent = sources();
    silent.retain(|(file, code)| file.ends_with("mod.rs") && !code.starts_with("//! "));
    assert_eq!(silent.first().map(|(file, _)| file), None);
}
