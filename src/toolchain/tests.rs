//! A row is all that a package manager needs: each is tried on every part that reads the table.

use std::path::Path;

use super::*;
use crate::project::stack::Stack;
use crate::prose::compare::{Meaning, Relation};
use crate::prose::draft;
use crate::shell::tests::script;

fn drafted(rule: &str) -> String {
    let gates = draft::gates(rule);
    let lines: Vec<String> = gates.iter().map(ToString::to_string).collect();
    lines.join("\n")
}

#[test]
fn each_manager_is_found_by_its_file_and_names_the_test_command() {
    for manager in MANAGERS {
        let root = tempfile::tempdir().unwrap();
        let (_, manifests, ..) = FAMILIES.iter().find(|it| it.0 == manager.family).unwrap();
        let sign = manager.signs().next().unwrap();
        let own = manifests.split(' ').find(|it| *it == sign);
        for name in [own.or(manifests.split(' ').next()).unwrap(), sign] {
            let text = r#"{"scripts": {"test": "pytest"}}"#;
            std::fs::write(root.path().join(name.replace('*', "a")), text).unwrap();
        }
        let stack = Stack::detect(root.path());
        let found = stack
            .package_managers
            .iter()
            .any(|it| it.name == manager.name);
        assert!(found, "{}", manager.name);
        let is_by_it = stack.checks[TEST][0].starts_with(manager.run);
        assert!(is_by_it, "{:?}", stack.checks);
    }
}

#[test]
fn each_lockfile_is_generated_and_is_meant_by_the_word() {
    let gate = drafted("Never edit lockfiles.");
    for lockfile in files::lockfiles() {
        assert!(files::is_generated(Path::new(lockfile), ""), "{lockfile}");
        let by_ending = Path::new(lockfile)
            .extension()
            .is_some_and(|it| it == "lock");
        assert!(gate.contains(if by_ending { "*.lock" } else { lockfile }));
    }
    assert!(!files::is_generated(Path::new("package.json"), ""));
}

#[test]
fn each_wrapper_is_seen_through() {
    for wrapper in Manager::commands(MANAGERS, |it| it.wrappers) {
        let script = script(&format!("{wrapper} pytest -q"));
        assert_eq!(script.commands[0].program(), "pytest", "{wrapper}");
    }
}

#[test]
fn each_way_to_add_or_publish_a_package_is_drafted() {
    let gates = drafted("Never add dependencies.") + &drafted("Never publish packages.");
    let adds = Manager::commands(MANAGERS, |it| it.adds);
    for command in adds.chain(Manager::commands(MANAGERS, |it| it.publishes)) {
        assert!(gates.contains(command), "{command} in {gates}");
    }
}

#[test]
fn to_choose_a_manager_rules_out_its_rivals() {
    for manager in Manager::choices() {
        let rule = format!("Use `{}`.", manager.name);
        for rival in manager.rivals() {
            let other = Meaning::of(&format!("Use {}.", rival.name));
            let relation = Meaning::of(&rule).compare(&other).relation;
            assert_eq!(relation, Relation::Opposite, "{rule} {}", rival.name);
            let is_banned = drafted(&rule).contains(rival.ruled_out);
            assert!(is_banned || manager.lockfiles.is_empty(), "{rule}");
        }
    }
}

#[test]
fn an_extension_has_one_language() {
    for language in LANGUAGES {
        for extension in language.extensions.split_whitespace() {
            let found = Language::of(extension).unwrap();
            assert_eq!(found.extensions, language.extensions, "{extension}");
        }
    }
}
