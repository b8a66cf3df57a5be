//! Secrets in a URL: its login, and the path of a webhook. Its query is read as settings are.

use std::ops::Range;

use super::shapes::is_opaque;
use super::{in_value, is_reference, password_of, run_end};

/// How the host ends, and how the path begins whose remainder lets anyone post.
const WEBHOOKS: &[(&str, &str)] = &[
    ("hooks.slack.com", "/services/"),
    ("hooks.slack.com", "/triggers/"),
    ("discord.com", "/api/webhooks/"),
    ("discordapp.com", "/api/webhooks/"),
    ("webhook.office.com", "/webhookb2/"),
    ("hooks.zapier.com", "/hooks/catch/"),
    ("api.telegram.org", "/bot"),
];
/// A shorter login with no password is someone's name.
const SHORTEST_TOKEN: usize = 16;

/// The secret in the URL whose scheme is this word.
pub(super) fn secret(text: &str, scheme: &Range<usize>) -> Option<Range<usize>> {
    if !text[scheme.end..].starts_with("://") {
        return None;
    }
    let start = scheme.end + 3;
    let end = run_end(text, start, |byte| byte != b'/' && in_value(byte));
    if let Some(length) = text[start..end].rfind('@') {
        let login = start..start + length;
        let user = text[login.clone()].split(':').next()?;
        if user.len() >= SHORTEST_TOKEN && is_opaque(user) && !is_reference(user) {
            return Some(login);
        }
        return password_of(text, login);
    }
    let (_, path) = WEBHOOKS
        .iter()
        .find(|(host, path)| text[start..end].ends_with(host) && text[end..].starts_with(path))?;
    let key = end + path.len();
    (!is_reference(&text[key..])).then(|| key..run_end(text, key, in_value))
}
