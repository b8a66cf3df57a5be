//! Where an imported card came from, and what it said when it came: `from=FILE#ID digest=HASH`.

use std::path::Path;

use crate::card::Card;
use crate::text::{one_line, slug, stable_hash};
use crate::world::Slashed;

pub const FROM: &str = "from";
pub const DIGEST: &str = "digest";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    pub file: String,
    /// The card's id in that file, or else the slug of its name.
    pub key: String,
}

impl Origin {
    pub fn new(file: &Path, card: &Card) -> Self {
        Self {
            file: one_line(&file.slashed()),
            key: if card.id.is_empty() {
                slug(&card.name)
            } else {
                card.id.to_string()
            },
        }
    }

    pub fn of(card: &Card) -> Option<Self> {
        let (file, key) = value(card, FROM)?.rsplit_once('#')?;
        Some(Self {
            file: file.to_owned(),
            key: key.to_owned(),
        })
    }

    /// Writes itself on a card, which is for these paths, with the digest of the card as it is.
    pub fn stamp(&self, card: &mut Card, paths: &[String]) {
        let digest = digest(card, paths);
        card.other
            .push((FROM.to_owned(), format!("{}#{}", self.file, self.key)));
        card.other.push((DIGEST.to_owned(), digest));
    }
}

/// The digest that a card was stamped with.
pub fn stamped_digest(card: &Card) -> Option<&str> {
    value(card, DIGEST)
}

/// Of all that an import brings, and of nothing that a card gathers here.
pub fn digest(card: &Card, paths: &[String]) -> String {
    let optional = [&card.why, &card.check].map(|it| it.as_deref().unwrap_or_default());
    let words = [&*card.name, &card.when, &card.action.text]
        .into_iter()
        .chain(optional);
    let gates = card.gates.iter().map(|gate| &*gate.text);
    let lines = words.chain(gates).chain(paths.iter().map(String::as_str));
    let mut text: Vec<String> = lines.map(one_line).collect();
    text.push(card.action.kind.to_string());
    text.extend(card.examples.iter().map(ToString::to_string));
    format!("{:08x}", stable_hash(text.join("\n")) >> 32)
}

fn value<'a>(card: &'a Card, key: &str) -> Option<&'a str> {
    let pair = card.other.iter().find(|(known, _)| known == key);
    pair.map(|(_, value)| value.as_str())
}
