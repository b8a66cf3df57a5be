//! An agent's JSON, indexed in one pass and decoded only where it is asked for.
//!
//! Most of a transcript is long strings that nobody asks for. A general parser stops at each of
//! their escapes, and goes over a nested value again for each level; this one leaps from quote to
//! quote, once.
//! Each agent's hook and transcript readers call this.

mod index;
mod string;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub use index::{Index, Malformed};
pub use string::lossy;

use self::index::Node;

/// A value. One that is missing, null or of another type than was hoped for reads as nothing, so a
/// change to one of an agent's fields costs only that field.
#[derive(Debug, Clone, Copy, Default)]
pub struct Field<'a> {
    text: &'a [u8],
    /// Its own node, and then those of all that it holds.
    nodes: &'a [Node],
}

impl<'a> Field<'a> {
    /// An object's member.
    #[inline]
    pub fn get(self, key: &str) -> Self {
        let mut members = self.inside();
        let found = members.find(|it| it.nodes[0].has_key(key, self.text));
        found.unwrap_or_default()
    }

    /// An object's members, each with its key.
    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        (self.inside()).map(|it| (string::decode(it.nodes[0].key(it.text)), it))
    }

    /// All the text before it.
    pub fn preceding(self) -> &'a [u8] {
        (self.nodes.first()).map_or(&[], |node| &self.text[..node.span().start])
    }

    /// Its first bytes, as they were written.
    pub fn start(self, most: usize) -> &'a [u8] {
        let bytes = self.bytes();
        &bytes[..bytes.len().min(most)]
    }

    /// A list's items.
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        if self.is_list() {
            self
        } else {
            Self::default()
        }
        .inside()
    }

    fn inside(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = self.nodes.get(1..).unwrap_or_default();
        std::iter::from_fn(move || {
            let nodes;
            (nodes, rest) = rest.split_at(rest.first()?.size());
            Some(Self { nodes, ..self })
        })
    }

    fn bytes(self) -> &'a [u8] {
        (self.nodes.first()).map_or(&[], |node| &self.text[node.span()])
    }

    /// The value as it was written.
    pub fn json(self) -> Cow<'a, str> {
        lossy(if self.is_present() { self.bytes() } else { &[] })
    }

    pub fn is_present(self) -> bool {
        !matches!(self.bytes(), b"" | b"null")
    }

    pub fn is_list(self) -> bool {
        self.bytes().starts_with(b"[")
    }

    pub fn is_true(self) -> bool {
        matches!(self.bytes(), b"true" | b"\"true\"")
    }

    pub fn number(self) -> Option<i32> {
        str::from_utf8(self.bytes()).ok()?.parse().ok()
    }

    /// A string as it stands between its quotes.
    pub fn escaped(self) -> Option<&'a [u8]> {
        self.bytes().strip_prefix(b"\"")?.strip_suffix(b"\"")
    }

    /// Whether it is this string, which is one that needs no escape.
    #[inline]
    pub fn is(self, word: &str) -> bool {
        self.escaped() == Some(word.as_bytes())
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        self.escaped().map(string::decode)
    }

    pub fn string(self) -> Option<String> {
        self.text().map(Cow::into_owned)
    }

    /// A string, or the text blocks of a list, a line each.
    pub fn prose(self) -> Option<Cow<'a, str>> {
        if !self.is_list() {
            return self.text();
        }
        let texts = self.items().filter_map(|block| block.get("text").text());
        Some(texts.collect::<Vec<_>>().join("\n").into())
    }
}
