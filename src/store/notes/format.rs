//! A note's text: optional frontmatter, a title, and a body. Edits keep every other byte.

use std::ops::Range;

use clap::ValueEnum;
use jiff::civil::Date;

use super::{Draft, NoteKind, clean_tags};
use crate::text::fields::{self, Field};
use crate::text::frontmatter::Frontmatter;
use crate::text::{self, Newline};

pub(super) struct Parts {
    pub title: Option<String>,
    pub kind: NoteKind,
    pub tags: Vec<String>,
    pub added: Option<Date>,
    pub body: String,
}

/// A key's field, and the items of a list under it.
fn entry(text: &str, key: &str) -> Vec<Field> {
    let all = Frontmatter::of(text).map(|it| fields::fields(&it.header));
    let mut from_key = all.into_iter().flatten().skip_while(|it| it.key != key);
    let own = from_key.next();
    let items = from_key.take_while(|it| it.starts_item || it.key.is_empty());
    own.into_iter().chain(items).collect()
}

/// A key's values, however the list is written.
fn values(text: &str, key: &str) -> Vec<String> {
    let is_decoration = |c: char| c.is_whitespace() || "[]\"'“”‘’#-".contains(c);
    let entry = entry(text, key);
    let items = entry.iter().flat_map(|field| field.value.split(','));
    let bare = items.map(|item| item.trim_matches(is_decoration).to_owned());
    bare.filter(|item| !item.is_empty()).collect()
}

/// The title's line if the note opens with a heading, else the place for one.
fn title_line(text: &str) -> Range<usize> {
    let start = Frontmatter::of(text).map_or(0, |it| it.body.start);
    let first = text::lines(&text[start..]).find(|line| !line.text.trim().is_empty());
    let is_heading = |line: &str| {
        let title = line.trim_start_matches('#');
        title != line && title.chars().next().is_none_or(char::is_whitespace)
    };
    first
        .filter(|line| is_heading(line.text.trim_start()))
        .map_or(start..start, |line| start + line.start..start + line.next)
}

pub(super) fn parse(text: &str) -> Parts {
    let title = title_line(text);
    let first = |key| values(text, key).into_iter().next();
    let kind = first("kind").or_else(|| first("type"));
    Parts {
        title: Some(text::one_line(
            text[title.clone()].trim_start().trim_start_matches('#'),
        ))
        .filter(|title| !title.is_empty()),
        kind: kind
            .and_then(|kind| NoteKind::from_str(&kind, true).ok())
            .unwrap_or_default(),
        tags: values(text, "tags"),
        added: first("added").and_then(|date| date.parse().ok()),
        body: Newline::Lf.apply(text[title.end..].trim()).into_owned(),
    }
}

pub(super) fn render(title: &str, draft: &Draft, today: Date) -> String {
    let (kind, tags) = (
        text::name_of(draft.kind),
        clean_tags(&draft.tags).join(", "),
    );
    with_body(
        &format!("---\nkind: {kind}\ntags: [{tags}]\nadded: {today}\n---\n# {title}\n"),
        &draft.body,
    )
}

fn spliced(text: &str, span: Range<usize>, new: &str) -> String {
    [
        &text[..span.start],
        &Newline::of(text).apply(new),
        &text[span.end..],
    ]
    .concat()
}

pub fn with_title(text: &str, title: &str) -> String {
    spliced(
        text,
        title_line(text),
        &format!("# {}\n", text::mask(&text::one_line(title))),
    )
}

pub fn with_body(text: &str, body: &str) -> String {
    let end = text[..title_line(text).end].trim_end().len();
    let lines = [
        if end == 0 { "" } else { "\n\n" },
        &text::mask(&text::plain(body.trim())),
    ]
    .concat();
    spliced(text, end..text.len(), &format!("{}\n", lines.trim_end()))
}

pub fn with_field(text: &str, key: &str, value: &str) -> String {
    let line = format!("{key}: {value}\n");
    let old = entry(text, key);
    match (old.first().zip(old.last()), Frontmatter::of(text)) {
        (Some((first, last)), _) => spliced(text, first.span.start..last.span.end, &line),
        (None, Some(found)) => {
            let end = found.header.span().end;
            spliced(text, end..end, &line)
        }
        (None, None) => spliced(text, 0..0, &format!("---\n{line}---\n")),
    }
}
