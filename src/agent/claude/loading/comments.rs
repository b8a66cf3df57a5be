//! Which HTML comments Claude Code strips: those that are a block of their own at the top level.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::text::without_lone_cr;

const OPEN: &str = "<!--";
const CLOSE: &str = "-->";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Stripped,
    /// Shown to the model, for where it stands.
    Kept,
    /// Shown, for want of a `-->`.
    Unclosed,
}

#[derive(Debug)]
pub(super) struct Comment {
    /// A stripped comment's range runs to the end of its last line.
    pub range: Range<usize>,
    pub fate: Fate,
}

/// The comments of a text, but for those in code, which are examples.
pub(super) fn find(text: &str) -> Vec<Comment> {
    let mut comments = Vec::new();
    if !text.contains(OPEN) {
        return comments;
    }
    let text = &*without_lone_cr(text);
    let (mut depth, mut paragraph_end) = (0_usize, None);
    for (event, range) in Parser::new(text).into_offset_iter() {
        let source = &text[range.clone()];
        match event {
            Event::Start(Tag::HtmlBlock) if depth == 0 && opens(source) => {
                let start = text[..range.start].trim_end_matches(' ').len();
                // Only from the first column can a comment interrupt a paragraph.
                let is_inline = !text[start..].starts_with(OPEN) && paragraph_end == Some(start);
                let fate = match (source.contains(CLOSE), is_inline) {
                    (false, _) => Fate::Unclosed,
                    (true, true) => Fate::Kept,
                    (true, false) => Fate::Stripped,
                };
                let range = start..range.end;
                comments.push(Comment { range, fate });
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                comments.extend(spans(source).map(|span| Comment {
                    range: range.start + span.start..range.start + span.end,
                    fate: Fate::Kept,
                }));
            }
            Event::Start(Tag::Paragraph) if depth == 0 => paragraph_end = Some(range.end),
            _ => {}
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    comments
}

pub(super) fn opens(text: &str) -> bool {
    text.trim_start().starts_with(OPEN)
}

/// Each `<!--` up to the first `-->` after it.
pub(super) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text[from..].find(OPEN)?;
        let inside = start + OPEN.len();
        from = inside + text[inside..].find(CLOSE)? + CLOSE.len();
        Some(start..from)
    })
}

/// The stretches of a text that lie between its comments.
pub(super) fn residue(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    let end = std::iter::once(text.len()..text.len());
    (spans(text).chain(end)).map(move |span| std::mem::replace(&mut from, span.end)..span.start)
}

pub(super) fn strip(text: &str) -> Cow<'_, str> {
    let (mut kept, mut from) = (String::new(), 0);
    for Comment { range, fate } in find(text) {
        if fate != Fate::Stripped {
            continue;
        }
        kept.push_str(&text[from..range.start]);
        let block = &text[range.clone()];
        let left: String = residue(block).map(|part| &block[part]).collect();
        from = range.end;
        if left.trim().is_empty() {
            from = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
        } else {
            kept.push_str(&left);
        }
    }
    if from == 0 {
        return text.into();
    }
    (kept + &text[from..]).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_comment_goes_with_the_blank_lines_after_it() {
        for (text, seen) in [
            ("a\n<!-- x\n  y -->\n\n\nb", "a\nb"),
            ("a\r\n<!-- x -->\r\n\r\nb", "a\r\nb"),
            ("a\r<!-- x\r  y -->\r\rb", "a\rb"),
            ("# a\n<!-- x -- > ``` -->\nb", "# a\nb"),
            ("- a\n<!-- x -->\nb", "- a\nb"),
            ("> a\n <!-- x -->\nb", "> a\nb"),
            ("```\na\n```\n<!-- x -->\nb", "```\na\n```\nb"),
            ("a\n\n   <!-- x -->\nb", "a\n\nb"),
            ("<!-- a --> b -->\nc", " b -->\nc"),
            ("<!-- a\n\n# b\n<!-- c -->\nd", "d"),
        ] {
            assert_eq!(strip(text), seen, "{text:?}");
        }
    }

    #[test]
    fn any_other_comment_is_shown() {
        for text in [
            "a\n  <!-- x -->\nb",
            "a <!-- x -->",
            "- a\n  <!-- x -->",
            "> <!-- x -->",
            "```\n<!-- x -->\n```",
            "<details>\n<!-- x -->\n</details>",
            "a\n\n    <!-- x -->",
            "<!-- x\n\nb",
        ] {
            assert_eq!(strip(text), text);
        }
    }
}
