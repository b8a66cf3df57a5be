//! Settings in `config.yaml` that have no effect.

use super::Subject;
use crate::features::lint::{Finding, rules};
use crate::store::config::ConfigProblemKind;

rules! {
    BROKEN_CONFIG = Error("broken-config"),
        summary: "config.yaml, or a value in it, cannot be read",
        explanation: "The default holds in its place. A bad value costs only itself, but bad YAML \
            costs the whole file.";

    UNKNOWN_SETTING = Warning("unknown-setting"),
        summary: "config.yaml has a key that `habits` does not know",
        explanation: "It has no effect. It is mistyped, or belongs to a later version.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let findings = subject.workspace.config_problems.iter().map(|problem| {
        let rule = match problem.kind {
            ConfigProblemKind::Invalid => &BROKEN_CONFIG,
            ConfigProblemKind::UnknownKey => &UNKNOWN_SETTING,
        };
        rule.at(&problem.file, problem.line, &problem.message)
    });
    findings.collect()
}
