//! The Markdown links from a note to other files.

use std::ops::Range;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, LinkType, Parser, Tag};

use crate::text::{self, LineCounter, Newline, without_lone_cr};
use crate::world::resolve;

const RELATED: &str = "## Related";

#[derive(Debug, Clone)]
pub struct Link {
    /// Absolute.
    pub target: PathBuf,
    pub written: String,
    pub line: usize,
    span: Range<usize>,
}

/// Leaves out links to the web, and to a place in the same note.
pub(super) fn find(file: &Path, text: &str) -> Vec<Link> {
    let folder = file.parent().unwrap_or(file);
    let mut counter = LineCounter::new(text);
    let to_file = |(event, span): (Event, Range<usize>)| {
        let Event::Start(Tag::Link {
            link_type,
            dest_url,
            ..
        }) = event
        else {
            return None;
        };
        let path = dest_url.split(['#', '?']).next()?;
        if link_type == LinkType::Email
            || path.is_empty()
            || path.contains(':')
            || path.starts_with('/')
        {
            return None;
        }
        Some(Link {
            target: resolve(folder, text::percent_decoded(path)),
            written: dest_url.to_string(),
            line: counter.line_at(span.start),
            span,
        })
    };
    Parser::new(&without_lone_cr(text))
        .into_offset_iter()
        .filter_map(to_file)
        .collect()
}

/// The text of the note in `file`, with a link at the end of its list of related notes.
pub fn with_link(file: &Path, text: &str, title: &str, target: &Path) -> String {
    let shared = file
        .components()
        .zip(target.components())
        .take_while(|(a, b)| a == b)
        .count();
    let ups = std::iter::repeat_n(
        "..".to_owned(),
        file.components().count().saturating_sub(shared + 1),
    );
    let downs = target
        .iter()
        .skip(shared)
        .map(|part| part.to_string_lossy().into_owned());
    let escapes = [
        ('%', "%25"),
        (' ', "%20"),
        ('(', "%28"),
        (')', "%29"),
        ('#', "%23"),
        ('?', "%3F"),
        (':', "%3A"),
    ];
    let url = escapes.iter().fold(
        ups.chain(downs).collect::<Vec<_>>().join("/"),
        |url, (from, to)| url.replace(*from, to),
    );
    let label = ['\\', '[', ']', '`', '<']
        .iter()
        .fold(title.to_owned(), |label, mark| {
            label.replace(*mark, &format!("\\{mark}"))
        });
    let last_heading = text.split(['\n', '\r']).rfind(|line| line.starts_with('#'));
    let lead = if last_heading.map(str::trim_end) == Some(RELATED) {
        "\n".to_owned()
    } else {
        format!("\n\n{RELATED}\n\n")
    };
    [
        text.trim_end(),
        &Newline::of(text).apply(&format!("{lead}- [{label}]({url})\n")),
    ]
    .concat()
}

/// The text without its links to `target`. A link in a sentence leaves its words behind.
pub fn without_links(file: &Path, text: &str, target: &Path) -> String {
    let mut text = text.to_owned();
    for link in find(file, &text)
        .iter()
        .rev()
        .filter(|link| link.target == target)
    {
        let line_with = |offset: usize| text::lines(&text).find(|line| line.next > offset);
        let start = line_with(link.span.start).map_or(0, |line| line.start);
        let end = line_with(link.span.end).map_or(text.len(), |line| line.next);
        if matches!(text[start..link.span.start].trim(), "-" | "*")
            && text[link.span.end..end].trim().is_empty()
        {
            text.replace_range(start..end, "");
        } else {
            let source = &text[link.span.clone()];
            let label_end = ["](", "][", "]"].iter().find_map(|mark| source.rfind(mark));
            let label = source
                .get(1..label_end.unwrap_or(1))
                .unwrap_or_default()
                .to_owned();
            text.replace_range(link.span.clone(), &label);
        }
    }
    match text.trim_end().strip_suffix(RELATED) {
        Some(rest) => [rest.trim_end(), Newline::of(&text).as_str()].concat(),
        None => text,
    }
}

/// The text with one more paragraph, above a closing list of related notes.
pub fn with_paragraph(text: &str, paragraph: &str) -> String {
    let last_heading = text
        .rfind("\n#")
        .filter(|at| text[at + 1..].starts_with(RELATED));
    let (own, related) = text.split_at(last_heading.map_or(text.len(), |at| at + 1));
    let new = format!(
        "\n\n{paragraph}\n{}",
        if related.is_empty() { "" } else { "\n" }
    );
    [own.trim_end(), &Newline::of(text).apply(&new), related].concat()
}
