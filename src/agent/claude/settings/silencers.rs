//! Settings that turn gates off while the hook stays registered.

use serde_json::Value;

const KEYS: [&str; 3] = ["disableAllHooks", "claudeMdExcludes", "enabledPlugins"];

/// Whether a command or an edit speaks of such a setting.
pub fn names_a_silencer(text: &str) -> bool {
    KEYS.iter().any(|key| text.contains(key))
}

/// The key by which a settings file's new text silences gates that its old text left on.
pub fn new_silencer(before: &str, after: &str) -> Option<&'static str> {
    let read = |text: &str| {
        serde_json::from_str::<Value>(text.trim_start_matches('\u{feff}')).unwrap_or_default()
    };
    let (before, after) = (read(before), read(after));
    let [disable, excludes, plugins] = KEYS;
    let entries = |settings: &Value| settings[excludes].as_array().cloned().unwrap_or_default();
    let plugin_is = |settings: &Value, on: bool| {
        let mut listed = settings[plugins].as_object().into_iter().flatten();
        listed.any(|(name, value)| name.starts_with("habits@") && *value == on)
    };
    let loses_plugin = (plugin_is(&before, true) && !plugin_is(&after, true))
        || (plugin_is(&after, false) && !plugin_is(&before, false));
    let known = entries(&before);
    if after[disable] == true && before[disable] != true {
        Some(disable)
    } else if entries(&after)
        .iter()
        .any(|pattern| !known.contains(pattern))
    {
        Some(excludes)
    } else {
        loses_plugin.then_some(plugins)
    }
}
