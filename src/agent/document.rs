//! Strict JSON with positions, and edits that keep every byte around them. One agent allows comments.
//!
//! The edits splice the text. A tree that prints itself would reflow a file of one line, and
//! taking an entry out again must give back the very bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::text::{Newline, line_at};

/// The parser recurses, and no settings are nested this deep.
const DEEPEST: usize = 100;
const NEW_FILE: &str = "{}\n";

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct JsonError {
    pub line: usize,
    pub message: String,
}

/// The way to a value: keys, and places in lists.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum JsonStep {
    Key(String),
    Index(usize),
}

impl From<&str> for JsonStep {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

/// The containers that were empty before an entry went in, each with its text, by its keys. They
/// stay when the entry is taken out again; any other container that is left empty goes with it.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Emptied(BTreeMap<String, String>);

impl Emptied {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The value of a text, or `None` for a blank one.
pub(super) fn parse(text: &str) -> Result<Option<Value<'_>>, JsonError> {
    parse_with(text, false)
}

pub(super) fn parse_with(text: &str, has_comments: bool) -> Result<Option<Value<'_>>, JsonError> {
    let bare = if has_comments {
        without_comments(text)
    } else {
        text.to_owned()
    };
    if text.trim().is_empty() {
        return Ok(None);
    }
    if depth(&bare) > DEEPEST {
        let message = format!("it is nested more than {DEEPEST} deep");
        return Err(JsonError { line: 1, message });
    }
    let strict = ParseOptions {
        allow_comments: has_comments,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &strict).map_err(|error| {
        let (line, message) = (error.line_display(), error.kind().to_string());
        let message = message[..1].to_lowercase() + &message[1..];
        JsonError { line, message }
    })?;
    // That parser words its errors better, but lets odd white space and raw line breaks pass.
    serde_json::from_str::<IgnoredAny>(&bare).map_err(|error| JsonError {
        line: error.line(),
        message: (error.to_string().split(" at line ").take(1)).collect(),
    })?;
    Ok(parsed.value)
}

/// The text with a space for each byte of a comment, so that all else keeps its place.
pub(super) fn without_comments(text: &str) -> String {
    let (mut bare, mut rest) = (String::new(), text);
    let (mut in_string, mut is_escaped) = (false, false);
    while let Some(first) = rest.chars().next() {
        let comment = match rest.get(..2).filter(|_| !in_string) {
            Some("//") => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            Some("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            _ => 0,
        };
        if comment > 0 {
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            bare.extend(rest[..comment].bytes().map(blank));
        } else {
            in_string ^= first == '"' && !is_escaped;
            is_escaped = first == '\\' && !is_escaped;
            bare.push(first);
        }
        rest = &text[bare.len()..];
    }
    bare
}

fn depth(text: &str) -> usize {
    let (mut depth, mut deepest, mut in_string) = (0_usize, 0, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// Of two equal keys the later counts, as in Claude Code.
pub(super) fn field<'a, 'b>(value: &'a Value<'b>, key: &str) -> Option<&'a Value<'b>> {
    let is_key = |it: &&ObjectProp| it.name.as_str() == key;
    Some(&value.as_object()?.properties.iter().rfind(is_key)?.value)
}

pub(super) fn text_field<'a>(value: &'a Value, key: &str) -> Option<&'a str> {
    Some(&field(value, key)?.as_string_lit()?.value)
}

pub(super) fn find<'a, 'b>(root: &'a Value<'b>, path: &[JsonStep]) -> Option<&'a Value<'b>> {
    path.iter().try_fold(root, |value, step| match step {
        JsonStep::Key(key) => field(value, key),
        JsonStep::Index(index) => value.as_array()?.elements.get(*index),
    })
}

pub(super) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A JSON file that is being edited.
#[derive(Debug)]
pub struct Document {
    /// `None` for no file.
    pub text: Option<String>,
    pub emptied: Emptied,
    pub(super) has_comments: bool,
    /// The containers that these edits have made.
    made: Vec<String>,
}

impl Document {
    pub fn new(text: Option<String>, emptied: Emptied) -> Self {
        Self {
            text,
            emptied,
            has_comments: false,
            made: Vec::new(),
        }
    }

    pub(super) fn source(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// The keys of the outermost object.
    pub(super) fn keys(&self) -> Result<Vec<String>, JsonError> {
        let root = parse_with(self.source(), self.has_comments)?;
        let members = root
            .iter()
            .filter_map(Value::as_object)
            .flat_map(|it| &it.properties);
        Ok(members.map(|it| it.name.as_str().to_owned()).collect())
    }

    /// Adds a value to the list at these keys, or with a name to the object there, and makes the
    /// containers that are missing.
    pub(super) fn push(
        &mut self,
        keys: &[&str],
        name: Option<&str>,
        value: &str,
    ) -> Result<(), JsonError> {
        let path: Vec<JsonStep> = keys.iter().map(|key| JsonStep::from(*key)).collect();
        let label = label(&path);
        let (empty, kind) = name.map_or(("[]", "a list"), |_| ("{}", "an object"));
        let root = parse_with(self.source(), self.has_comments)?;
        if root.as_ref().and_then(|root| find(root, &path)).is_none() {
            if let Some((last, above)) = keys.split_last() {
                self.push(above, Some(last), empty)?;
            } else if let Some(blank) = self.text.replace(NEW_FILE.to_owned()) {
                self.emptied.0.insert(label.clone(), blank);
            }
            self.made.push(label.clone());
        }
        let text = self.source().to_owned();
        let root = parse_with(&text, self.has_comments)?;
        let Some(container) = root.as_ref().and_then(|root| find(root, &path)) else {
            return Ok(());
        };
        if !container.text(&text).starts_with(&empty[..1]) {
            let what = keys.last().map_or("the file".into(), |key| quote(key));
            let (line, message) = (
                line_at(&text, container.start()),
                format!("{what} is not {kind}"),
            );
            return Err(JsonError { line, message });
        }
        let entry = name.map_or(value.into(), |name| format!("{}: {value}", quote(name)));
        if let Some(last) = entries(container).pop() {
            let gap = &text[text[..last.start].trim_end().len()..last.start];
            self.splice(last.end..last.end, &format!(",{gap}{entry}"));
            return Ok(());
        }
        let inside = container.start() + 1..container.end() - 1;
        if !text[inside.clone()].trim().is_empty() {
            // It holds only comments, which stay.
            self.splice(inside.start..inside.start, &entry);
            return Ok(());
        }
        if !self.made.contains(&label) {
            let was = if keys.is_empty() {
                &text
            } else {
                container.text(&text)
            };
            self.emptied.0.insert(label, was.to_owned());
        }
        self.splice(inside, &first_entry(&text, container.start(), &entry));
        Ok(())
    }

    pub(super) fn replace(&mut self, path: &[JsonStep], value: &str) -> Result<(), JsonError> {
        let root = parse_with(self.source(), self.has_comments)?;
        let found = root.as_ref().and_then(|root| find(root, path));
        if let Some(range) = found.map(|it| it.start()..it.end()) {
            self.splice(range, value);
        }
        Ok(())
    }

    /// Takes a value out, and with it each container that held nothing else.
    pub(super) fn remove(&mut self, path: &[JsonStep]) -> Result<(), JsonError> {
        let Some((_, above)) = path.split_last() else {
            self.text = None;
            return Ok(());
        };
        let text = self.source().to_owned();
        let root = parse_with(&text, self.has_comments)?;
        let at = |path| root.as_ref().and_then(|root| find(root, path));
        let (Some(container), Some(value)) = (at(above), at(path)) else {
            return Ok(());
        };
        let entries = entries(container);
        let index = entries.partition_point(|entry| entry.end < value.end());
        let own = &entries[index];
        let beside = match (index.checked_sub(1), entries.get(1)) {
            (Some(before), _) => entries[before].end..own.end,
            (None, Some(next)) => own.start..next.start,
            (None, None) => container.start() + 1..container.end() - 1,
        };
        let bare = without_comments(&text);
        let gaps = [beside.start..own.start, own.end..beside.end];
        if gaps
            .iter()
            .any(|gap| text[gap.clone()] != bare[gap.clone()])
        {
            // The comments beside it stay, so only it and its comma go.
            let comma = gaps
                .iter()
                .find_map(|gap| Some(gap.start + bare[gap.clone()].find(',')?));
            let mut cuts = vec![own.clone()];
            cuts.extend(comma.map(|at| at..at + 1));
            cuts.sort_by_key(|cut| std::cmp::Reverse(cut.start));
            for cut in cuts {
                self.splice(cut, "");
            }
        } else if entries.len() > 1 {
            self.splice(beside, "");
        } else {
            match self.emptied.0.remove(&label(above)) {
                Some(was) if above.is_empty() => self.text = Some(was),
                Some(was) => self.splice(container.start()..container.end(), &was),
                None => self.remove(above)?,
            }
        }
        Ok(())
    }

    fn splice(&mut self, range: Range<usize>, with: &str) {
        self.text.get_or_insert_default().replace_range(range, with);
    }
}

fn label(path: &[JsonStep]) -> String {
    let steps = path.iter().map(|step| match step {
        JsonStep::Key(key) => format!("/{key}"),
        JsonStep::Index(index) => format!("/{index}"),
    });
    steps.collect()
}

fn entries(container: &Value) -> Vec<Range<usize>> {
    match container {
        Value::Object(it) => it
            .properties
            .iter()
            .map(|it| it.start()..it.end())
            .collect(),
        Value::Array(it) => it.elements.iter().map(|it| it.start()..it.end()).collect(),
        _ => Vec::new(),
    }
}

/// What goes between the brackets that open at `at`, laid out as the rest of the file is.
fn first_entry(text: &str, at: usize, entry: &str) -> String {
    let indent_of = |line: &str| line[..line.len() - line.trim_start().len()].to_owned();
    let is_root = text[..at].trim().is_empty();
    if !is_root && !text.trim().contains(['\n', '\r']) {
        return entry.to_owned();
    }
    let newline = Newline::of(text).as_str();
    let line_start = text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let outer = indent_of(&text[line_start..=at]);
    let filled = text.split(['\n', '\r']).filter(|it| !it.trim().is_empty());
    let step = filled.map(indent_of).find(|indent| !indent.is_empty());
    let step = step.as_deref().unwrap_or("  ");
    format!("{newline}{outer}{step}{entry}{newline}{outer}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_client_refuses_is_refused_with_its_line() {
        for (text, line) in [
            ("{\n// note\n}", 2),
            ("{\n\"a\": 1,\n}", 2),
            ("{\n\"a\": 1\n\"b\": 2}", 2),
            ("{\n\n a: 1}", 3),
            ("{\n\u{a0}\"a\": 1}", 2),
            ("{\n\"a\": \"\t\"}", 2),
        ] {
            assert_eq!(parse(text).unwrap_err().line, line, "{text}");
        }
    }

    #[test]
    fn nesting_has_a_limit() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(parse(&nested(DEEPEST)).is_ok());
        assert!(
            parse(&nested(100_000))
                .unwrap_err()
                .message
                .contains("nested")
        );
    }

    #[test]
    fn an_entry_is_laid_out_like_its_neighbours() {
        let mut document =
            Document::new(Some("{\r\n\t\"a\": 1.50\r\n}".into()), Emptied::default());
        document.push(&["b"], None, "2").unwrap();
        let expected = "{\r\n\t\"a\": 1.50,\r\n\t\"b\": [\r\n\t\t2\r\n\t]\r\n}";
        assert_eq!(document.source(), expected);
    }
}
