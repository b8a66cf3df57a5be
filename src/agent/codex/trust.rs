//! Codex skips a hook that the user has not trusted. This only reads what has been trusted.

use std::path::Path;

use serde_json::json;
use toml::{Table, Value};

use crate::agent::registration::Registered;
use crate::agent::{Configuration, Obstacle, sha256};
use crate::change::real_path;
use crate::text::list;
use crate::world::Slashed;

pub const CAVEAT: &str = "Codex runs a hook only once you trust it, and `codex exec` skips it \
    without a word until then. Start `codex`, and trust the habits hooks when it asks, or under /hooks.";
/// In seconds.
const DEFAULT_TIMEOUT: u64 = 600;

/// Trust is kept in the user's config. A trusted project's own can only turn hooks on or off.
pub fn obstacle(
    config: &Path,
    project_config: &Path,
    hooks: &[Registered],
    files: Configuration,
) -> Option<Obstacle> {
    let read = |file: &Path| {
        let text = files.text(file).map_err(|error| error.to_string())?;
        let table = text.parse::<Table>().map(Value::Table);
        table.map_err(|error| error.message().to_owned())
    };
    let settings = match read(config) {
        Ok(settings) => settings,
        Err(cause) => return Some(Obstacle::new(config, format!("it cannot be read: {cause}"))),
    };
    let at = |keys: &[&str]| keys.iter().try_fold(&settings, |value, key| value.get(key));
    let is_off = |keys: &[&str]| at(keys).and_then(Value::as_bool) == Some(false);
    let level = |folder: &Path| at(&["projects", &folder.native(), "trust_level"])?.as_str();
    let knows_folder = files.root.ancestors().find_map(level) == Some("trusted");
    let projects = read(project_config).ok().filter(|_| knows_folder);
    let layers = [
        (project_config, projects.as_ref()),
        (config, Some(&settings)),
    ];
    let switch = (layers.into_iter()).find_map(|(file, it)| Some((file, feature(it?)?)));
    if let Some((file, (key, false))) = switch {
        return Some(Obstacle::new(file, format!("features.{key} is false")));
    }
    let is_trusted = |hook: &&Registered| {
        [hook.file.clone(), real_path(&hook.file)]
            .iter()
            .any(|file| {
                let (group, index) = hook.position;
                let key = format!("{}:{}:{group}:{index}", file.native(), label(&hook.event));
                let trusted = at(&["hooks", "state", &key, "trusted_hash"]).and_then(Value::as_str);
                trusted == Some(&hash(hook)) && !is_off(&["hooks", "state", &key, "enabled"])
            })
    };
    let running: Vec<_> = (hooks.iter().filter(is_trusted))
        .filter(|hook| knows_folder || !hook.is_teams)
        .collect();
    let mut skipped: Vec<&str> = Vec::new();
    for event in hooks.iter().map(|hook| hook.event.as_str()) {
        if !running.iter().any(|it| it.event == event) && !skipped.contains(&event) {
            skipped.push(event);
        }
    }
    let cause = match (&skipped[..], &running[..]) {
        ([], _) => return None,
        _ if !knows_folder && hooks.iter().all(|it| it.is_teams && is_trusted(&it)) => {
            "this folder is not trusted, so its hooks are skipped".to_owned()
        }
        (_, []) => "the hook is not trusted as it stands, so no gate runs".to_owned(),
        (events, _) => format!("the hook is not trusted for {}", list(events, "or")),
    };
    Some(Obstacle {
        remedy: Some(CAVEAT),
        ..Obstacle::new(config, cause)
    })
}

/// Whether a config has hooks on, under the key of today or the older one.
fn feature(settings: &Value) -> Option<(&'static str, bool)> {
    let mut keys = ["hooks", "codex_hooks"].into_iter();
    keys.find_map(|key| Some((key, settings.get("features")?.get(key)?.as_bool()?)))
}

/// `PreToolUse` is `pre_tool_use`.
fn label(event: &str) -> String {
    let mut label = String::new();
    for letter in event.chars() {
        label.extend((letter.is_uppercase() && !label.is_empty()).then_some('_'));
        label.push(letter.to_ascii_lowercase());
    }
    label
}

/// What Codex stores on trusting a hook: a hash of its definition, with the keys in order.
fn hash(hook: &Registered) -> String {
    let mut handler = json!({
        "async": false, "command": hook.command, "type": "command",
        "timeout": hook.timeout.unwrap_or(DEFAULT_TIMEOUT),
    });
    if let Some(message) = &hook.status_message {
        handler["statusMessage"] = json!(message);
    }
    let mut definition = json!({"event_name": label(&hook.event), "hooks": [handler]});
    let takes_matcher = !matches!(hook.event.as_str(), "Stop" | "UserPromptSubmit");
    if let Some(matcher) = hook.matcher.as_ref().filter(|_| takes_matcher) {
        definition["matcher"] = json!(matcher);
    }
    definition.sort_all_objects();
    format!("sha256:{}", sha256(definition.to_string()))
}
