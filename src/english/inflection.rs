//! The regular forms of a word.

use crate::text::listed;

/// Verbs whose `e` the rules below would not put back.
const SILENT_E: &str = "change create delete merge write make use rename update release rebase close \
    upgrade code propose declare overwrite execute take share stage complete rewrite name";

/// Whether a word is the stem, or the stem with `s`, `ed` or `ing`.
pub fn is_inflection(word: &str, stem: &str) -> bool {
    let without_e = stem.strip_suffix('e').and_then(|s| word.strip_prefix(s));
    let without_y = stem.strip_suffix('y').and_then(|s| word.strip_prefix(s));
    let ending = word.strip_prefix(stem);
    let doubled = ending.and_then(|ending| ending.strip_prefix(stem.chars().last()?));
    matches!(ending, Some("" | "s" | "es" | "ed" | "ing"))
        || matches!(without_e.or(doubled), Some("ed" | "ing"))
        || matches!(without_y, Some("ies" | "ied"))
}

/// `committing` as `commit`. `None` for a word that is no gerund.
pub fn infinitive(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    let stem = word.strip_suffix("ing").filter(|stem| {
        stem.is_ascii()
            && stem.contains(['a', 'e', 'i', 'o', 'u', 'y'])
            && !stem.ends_with("yth")
            && *stem != "someth"
    })?;
    let with_e = format!("{stem}e");
    Some(match stem.as_bytes() {
        _ if listed(SILENT_E, &with_e) => with_e,
        [_, _, .., a, b] if a == b && !b"lsfe".contains(b) => stem[..stem.len() - 1].to_owned(),
        [.., b'v' | b'z' | b'c' | b'u'] | [.., b'l' | b'r' | b'c' | b'd', b'a', b't'] => with_e,
        _ => stem.to_owned(),
    })
}
