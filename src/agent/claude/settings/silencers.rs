//! Whether an edit to a settings file would turn gates off.

use std::path::Path;

use serde_json::Value;

use super::options::BOTH_KINDS;
use super::switches::{self, DISABLE_ALL, POLICIES, VARIABLES};
use super::{Layer, ProblemKind, Settings};
use crate::agent::document;
use crate::text::list;

const EXCLUDES: &str = "claudeMdExcludes";
const PLUGINS: &str = "enabledPlugins";

/// Whether a command or an edit speaks of a setting that turns gates off.
pub fn names_a_silencer(text: &str) -> bool {
    let keys = [DISABLE_ALL, EXCLUDES, PLUGINS].into_iter();
    (keys.chain(POLICIES).chain(VARIABLES)).any(|key| text.contains(key))
}

/// What a settings file's new text would do to gates that its old text left on, as a clause.
pub fn silencing(layer: Layer, before: &str, after: &str) -> Option<String> {
    let [before, after] = [before, after].map(|text| text.trim_start_matches('\u{feff}'));
    if let Some(key) = new_switch(before, after).or_else(|| new_filter(before, after)) {
        return Some(format!("would turn gates off through `{key}`"));
    }
    let [old, new] = [before, after].map(|text| Settings::of_text(layer, text));
    let remaining = new.armed_events();
    let mut lost = old.armed_events();
    lost.retain(|event| !remaining.contains(event));
    if lost.is_empty() {
        return None;
    }
    let cause = new.problems.iter().find_map(|problem| match &problem.kind {
        ProblemKind::Void(cause) => {
            Some(format!("would make Claude Code ignore the hook ({cause})"))
        }
        ProblemKind::Sidelined(hook, cause) => Some(format!(
            "would keep the {} hook from stopping anything ({cause})",
            hook.event
        )),
        _ => None,
    });
    cause.or_else(|| {
        Some(format!(
            "would unregister the hook for {}",
            list(lost, "and")
        ))
    })
}

/// Read as a policy, in which each of them counts: a file may be copied to where they do.
fn new_switch(before: &str, after: &str) -> Option<&'static str> {
    let set = |text: &str| -> Vec<&'static str> {
        let root = document::parse(text).ok().flatten();
        let all = root.map(|root| switches::in_file(Layer::Managed, Path::new(""), text, &root));
        let set = all.into_iter().flatten().filter(|it| it.is_set);
        set.map(|it| it.key).collect()
    };
    let known = set(before);
    set(after).into_iter().find(|key| !known.contains(key))
}

/// The key by which instruction files, or the plugin, would no longer load.
fn new_filter(before: &str, after: &str) -> Option<&'static str> {
    if before.contains(BOTH_KINDS) && !after.contains(BOTH_KINDS) {
        return Some("pluginConfigs");
    }
    let read = |text| serde_json::from_str::<Value>(text).unwrap_or_default();
    let (before, after) = (read(before), read(after));
    let entries = |settings: &Value| settings[EXCLUDES].as_array().cloned().unwrap_or_default();
    let known = entries(&before);
    if entries(&after).iter().any(|it| !known.contains(it)) {
        return Some(EXCLUDES);
    }
    let plugin_is = |settings: &Value, on: bool| {
        let mut listed = settings[PLUGINS].as_object().into_iter().flatten();
        listed.any(|(name, value)| name.starts_with("habits@") && *value == on)
    };
    let loses_plugin = (plugin_is(&before, true) && !plugin_is(&after, true))
        || (plugin_is(&after, false) && !plugin_is(&before, false));
    loses_plugin.then_some(PLUGINS)
}
