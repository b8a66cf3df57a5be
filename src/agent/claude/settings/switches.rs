//! The settings and variables that turn off every hook of a kind.

use std::path::{Path, PathBuf};

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::Layer;
use crate::agent::document::field;
use crate::project::Env;
use crate::text::{line_at, listed};

pub(super) const DISABLE_ALL: &str = "disableAllHooks";
/// These count only in an organisation's policy.
pub(super) const POLICIES: [&str; 2] = ["allowManagedHooksOnly", "strictPluginOnlyCustomization"];
pub const VARIABLES: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Switch {
    pub key: &'static str,
    /// Its file and line, or `None` for a variable of the environment.
    pub place: Option<(PathBuf, usize)>,
    layer: Layer,
    pub(super) is_set: bool,
}

impl Switch {
    /// Whether it turns off the hooks of a layer. A policy's own yield only to the policy.
    pub(super) fn silences(&self, hooks: Layer) -> bool {
        let spares = hooks == Layer::Managed && (self.key, self.layer) != (DISABLE_ALL, hooks);
        self.is_set && !spares
    }
}

/// Those that a file sets or clears.
pub(super) fn in_file(layer: Layer, file: &Path, text: &str, root: &Value) -> Vec<Switch> {
    let policies = POLICIES.into_iter().filter(|_| layer == Layer::Managed);
    let keys = std::iter::once(DISABLE_ALL).chain(policies);
    // Claude Code takes no such variable from a project.
    let env = field(root, "env").filter(|_| matches!(layer, Layer::User | Layer::Managed));
    let variables = VARIABLES.map(|key| (key, env.and_then(|env| field(env, key))));
    let written = keys.map(|key| (key, field(root, key))).chain(variables);
    let switch = |(key, value): (&'static str, Option<&Value>)| {
        Some(Switch {
            key,
            place: Some((file.to_owned(), line_at(text, value?.start()))),
            layer,
            is_set: is_set(value?),
        })
    };
    written.filter_map(switch).collect()
}

pub(super) fn in_environment() -> Vec<Switch> {
    let switch = |key: &'static str| {
        Some(Switch {
            key,
            place: None,
            layer: Layer::User,
            is_set: is_yes(&Env::text(key)?),
        })
    };
    VARIABLES.into_iter().filter_map(switch).collect()
}

fn is_set(value: &Value) -> bool {
    match value {
        Value::BooleanLit(flag) => flag.value,
        Value::StringLit(word) => is_yes(&word.value),
        Value::NumberLit(number) => is_yes(number.value),
        Value::Array(kinds) => {
            let mut kinds = kinds.elements.iter().filter_map(Value::as_string_lit);
            kinds.any(|kind| kind.value == "hooks")
        }
        Value::Object(_) | Value::NullKeyword(_) => false,
    }
}

fn is_yes(word: &str) -> bool {
    listed("1 true yes on", &word.trim().to_lowercase())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::super::{Layer, Settings, hooks, is_policy_part, policy_folder};

    const HOOK: &str =
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "habits hook"}]}]}}"#;
    const ONLY_MANAGED: &str = r#"{"allowManagedHooksOnly": true}"#;
    const DISABLED: &str = r#"{"disableAllHooks": true}"#;

    fn fires(files: &[(Layer, &str)]) -> bool {
        let mut settings = Settings::default();
        for (layer, text) in files {
            settings.add(hooks::read(*layer, Path::new(""), text));
        }
        settings.fires("Stop")
    }

    #[test]
    fn a_policy_silences_other_hooks_and_only_a_policy_silences_its_own() {
        use Layer::{Managed, User};
        let lifted = r#"{"allowManagedHooksOnly": false}"#;
        let only_plugins = r#"{"strictPluginOnlyCustomization": ["hooks"]}"#;
        let with_bad_value = HOOK.replacen('{', r#"{"cleanupPeriodDays": 0, "#, 1);
        assert!(!fires(&[(User, HOOK), (Managed, ONLY_MANAGED)]));
        assert!(!fires(&[(User, HOOK), (Managed, only_plugins)]));
        assert!(!fires(&[(Managed, HOOK), (Managed, DISABLED)]));
        assert!(!fires(&[(User, &with_bad_value)]));
        assert!(fires(&[(User, HOOK), (User, ONLY_MANAGED)]));
        assert!(fires(&[
            (User, HOOK),
            (Managed, ONLY_MANAGED),
            (Managed, lifted)
        ]));
        assert!(fires(&[(Managed, ONLY_MANAGED), (Managed, HOOK)]));
        assert!(fires(&[(User, DISABLED), (Managed, HOOK)]));
        assert!(fires(&[(Managed, &with_bad_value)]));
    }

    #[test]
    fn a_part_of_the_policy_is_a_json_file_that_is_not_hidden() {
        let names = ["10-hooks.json", ".10.json", "10.txt", "old/10.json"];
        let counts = names.map(|name| is_policy_part(&policy_folder().join(name)));
        assert_eq!(counts, [true, false, false, false]);
    }
}
