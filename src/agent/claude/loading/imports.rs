//! Finds the `@path` imports of an instruction file.

use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::{comments, frontmatter};
use crate::text::{LineCounter, without_lone_cr};

/// Claude Code imports a file with one of these extensions, in any case, or with none.
const TEXT_EXTENSIONS: &str = "md txt text json yaml yml toml xml csv html htm css scss sass less \
    js ts tsx jsx mjs cjs mts cts py pyi pyw rb erb rake go rs java kt kts scala c cpp cc cxx h \
    hpp hxx cs swift sh bash zsh fish ps1 bat cmd env ini cfg conf config properties sql graphql \
    gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart ex exs erl hrl clj cljs cljc \
    edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt rst adoc asciidoc org tex \
    latex lock log diff patch";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Import {
    pub target: String,
    pub line: usize,
    /// It stands in a code span or a comment, and was hardly meant as an import.
    pub is_incidental: bool,
}

pub(super) fn is_text(path: &Path) -> bool {
    path.extension().is_none_or(|extension| {
        let mut known = TEXT_EXTENSIONS.split(' ');
        known.any(|known| extension.eq_ignore_ascii_case(known))
    })
}

pub(super) fn find(text: &str) -> Vec<Import> {
    let frontmatter::Parts { body, offset, .. } = frontmatter::split(text);
    if !might_import(body) {
        return Vec::new();
    }
    let body = &*without_lone_cr(body);
    let found = prose(body).into_iter().flat_map(|(range, is_incidental)| {
        mentions(body, range).map(move |(at, target)| (at, target, is_incidental))
    });
    let mut counter = LineCounter::new(text);
    let with_line = |(at, target, is_incidental)| Import {
        target,
        line: counter.line_at(offset + at),
        is_incidental,
    };
    found.map(with_line).collect()
}

/// Spares most files the Markdown parser: an address, or `"@ts-ignore"` in a gate, is no import.
fn might_import(body: &str) -> bool {
    memchr::memchr_iter(b'@', body.as_bytes()).any(|at| {
        let before = body[..at].chars().next_back();
        !before.is_some_and(|c| c.is_alphanumeric() || "\"'(/\\".contains(c))
    })
}

/// The stretches of a text in which Claude Code looks for imports, and whether only by its quirk.
fn prose(body: &str) -> Vec<(Range<usize>, bool)> {
    let mut stretches: Vec<(Range<usize>, bool)> = Vec::new();
    let mut open: Vec<TagEnd> = Vec::new();
    let mut follows_text = false;
    for (event, range) in Parser::new(body).into_offset_iter() {
        let is_text = matches!(event, Event::Text(_))
            && !matches!(open.last(), Some(TagEnd::CodeBlock | TagEnd::Image));
        let is_inline = |tag: &&TagEnd| {
            matches!(
                tag,
                TagEnd::Paragraph | TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link
            )
        };
        match event {
            Event::Text(_) if is_text => match stretches.last_mut() {
                Some((last, _)) if follows_text => last.end = range.end,
                _ => stretches.push((range, false)),
            },
            // Claude Code reads the source of a list's item too, code spans and all.
            Event::Code(_) | Event::InlineHtml(_)
                if open.iter().rfind(|tag| !is_inline(tag)) == Some(&TagEnd::Item) =>
            {
                stretches.push((range, true));
            }
            Event::Start(tag) => {
                let source = &body[range.clone()];
                if tag == Tag::HtmlBlock && comments::opens(source) && source.contains("-->") {
                    let parts = comments::residue(source);
                    let parts = parts.map(|it| range.start + it.start..range.start + it.end);
                    stretches.extend(parts.map(|part| (part, false)));
                }
                open.push(tag.to_end());
            }
            Event::End(_) => drop(open.pop()),
            _ => {}
        }
        follows_text = is_text;
    }
    stretches
}

/// Each `@path` in a stretch of text, with its offset.
fn mentions(body: &str, range: Range<usize>) -> impl Iterator<Item = (usize, String)> {
    let (start, end) = (range.start, range.end);
    body[range].match_indices('@').filter_map(move |(at, _)| {
        let before = body[..start + at].chars().next_back();
        if before == Some('\\') || (at > 0 && !before.is_some_and(char::is_whitespace)) {
            return None;
        }
        Some((start + at, target(&body[start + at + 1..end])?))
    })
}

fn target(after_sign: &str) -> Option<String> {
    let mut word = String::new();
    let mut rest = after_sign.chars();
    while let Some(c) = rest.next().filter(|c| !c.is_whitespace() && *c != '#') {
        match c {
            '\\' if rest.next() == Some(' ') => word.push(' '),
            '\\' => break,
            _ => word.push(c),
        }
    }
    let path = word.trim_end_matches(|c| ".,:;!?)]}".contains(c));
    let is_path = path.starts_with(|c: char| c.is_ascii_alphanumeric() || "._-/".contains(c))
        || path.starts_with("~/");
    (is_path && path != "/").then(|| path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(text: &str) -> Vec<String> {
        find(text).into_iter().map(|it| it.target).collect()
    }

    #[test]
    fn an_import_is_found_wherever_prose_is() {
        for text in [
            "@a_b.md",
            "See @a_b.md, then stop.",
            "# @a_b.md#setup",
            "- @a_b.md)",
            "> x\n> @a_b.md",
            "| x | @a_b.md |\n|---|---|",
            "**@a_b.md**",
            "[@a_b.md](x)",
            "<!-- x --> @a_b.md",
            "- run `cat @a_b.md now`",
            "- x <!-- @a_b.md -->\n\n- y",
        ] {
            assert_eq!(targets(text), ["a_b.md"], "{text}");
        }
        assert_eq!(
            targets(r"@my\ notes.md @~/a @/b @d/é.md @a.md:12 @a.md's"),
            ["my notes.md", "~/a", "/b", "d/é.md", "a.md:12", "a.md's"]
        );
    }

    #[test]
    fn what_only_looks_like_one_is_not() {
        for text in [
            r#"(@a.md) "@a.md" @"a b.md" me@a.md \@a.md @é.md [x](@a.md) @ @/"#,
            r"\@a.md",
            "`cat @a.md now`",
            "- `@a.md`",
            "![@a.md](x)",
            "```\n@a.md\n```\n\n    @a.md",
            "<!-- @a.md -->\n\nx <!-- @a.md -->",
            "<div>\n@a.md\n</div>",
            "---\nsee: @a.md\n---\nText",
        ] {
            assert_eq!(targets(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn lines_count_from_the_top_of_the_file() {
        let found = find("---\na: b\n---\n@a\r\n\r\n@b\r\r```\r@c\r```\r@d");
        assert_eq!(
            found.iter().map(|it| it.line).collect::<Vec<_>>(),
            [4, 6, 11]
        );
    }
}
