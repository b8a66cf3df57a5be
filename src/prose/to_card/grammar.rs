//! Turns a user's words about the agent into the agent's own.

/// Verbs that a user says of the agent, with an ending that the rules below would get wrong.
const VERBS: &[(&str, &str)] = &[
    ("adding", "add"),
    ("changing", "change"),
    ("creating", "create"),
    ("deleting", "delete"),
    ("merging", "merge"),
    ("writing", "write"),
    ("making", "make"),
    ("using", "use"),
    ("removing", "remove"),
    ("moving", "move"),
    ("renaming", "rename"),
    ("updating", "update"),
    ("releasing", "release"),
    ("rebasing", "rebase"),
    ("closing", "close"),
    ("saving", "save"),
    ("upgrading", "upgrade"),
    ("migrating", "migrate"),
    ("coding", "code"),
    ("proposing", "propose"),
    ("declaring", "declare"),
    ("generating", "generate"),
    ("overwriting", "overwrite"),
    ("replacing", "replace"),
    ("executing", "execute"),
    ("taking", "take"),
    ("giving", "give"),
    ("leaving", "leave"),
    ("sharing", "share"),
    ("staging", "stage"),
    ("introducing", "introduce"),
    ("completing", "complete"),
    ("continuing", "continue"),
    ("rewriting", "rewrite"),
    ("naming", "name"),
];

/// `committing` as `commit`.
pub fn infinitive(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    if let Some((_, verb)) = VERBS.iter().find(|(gerund, _)| *gerund == word) {
        return Some((*verb).to_owned());
    }
    let stem = word.strip_suffix("ing").filter(|stem| {
        stem.is_ascii()
            && stem.contains(['a', 'e', 'i', 'o', 'u', 'y'])
            && !stem.ends_with("yth")
            && *stem != "someth"
    })?;
    Some(match stem.as_bytes() {
        [.., a, b] if a == b && !b"lsfe".contains(b) => stem[..stem.len() - 1].to_owned(),
        [.., b'v' | b'z' | b'c' | b'u'] | [.., b'l' | b'r' | b'c' | b'd', b'a', b't'] => {
            format!("{stem}e")
        }
        _ => stem.to_owned(),
    })
}

/// A card speaks as the agent, and a user says "you" to it.
pub fn first_person(text: &str) -> String {
    let mut words: Vec<&str> = Vec::new();
    for word in text.split(' ') {
        let starts_clause = words
            .last()
            .is_none_or(|last| matches!(*last, "and" | "or" | "that"));
        words.push(match word {
            "you" | "You" if starts_clause => "I",
            "i" => "I",
            "you're" | "you’re" => "I am",
            "you've" | "you’ve" => "I have",
            "your" => "my",
            "are" if words.last() == Some(&"I") => "am",
            other => other,
        });
    }
    words.join(" ")
}
