//! Text for a terminal, laid out for its width.

use super::{Line, Tone};
use crate::text;

const GAP: usize = 2;
/// A table's flexible column is never squeezed below this.
const NARROWEST: usize = 12;

#[derive(Debug)]
pub struct Page {
    styled: String,
    width: usize,
    indent: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Left,
    Right,
    /// Left-aligned, and clipped when the table is too wide.
    Flexible,
}

impl Page {
    pub fn new(width: usize) -> Self {
        Self {
            styled: String::new(),
            width,
            indent: 0,
        }
    }

    /// The columns left of a line at the present indent.
    pub fn room(&self) -> usize {
        self.width.saturating_sub(self.indent)
    }

    pub fn styled(&self) -> &str {
        &self.styled
    }

    pub fn plain(&self) -> String {
        text::strip_escapes(&self.styled).into_owned()
    }

    /// One line, however long: for what must stay whole, such as a command or a path.
    pub fn line(&mut self, line: impl Into<Line>) {
        Line::from(" ".repeat(self.indent))
            .join(line.into())
            .write_to(&mut self.styled);
    }

    /// An empty line, unless the page starts here or has one already.
    pub fn gap(&mut self) {
        if !self.styled.is_empty() && !self.styled.ends_with("\n\n") {
            self.styled.push('\n');
        }
    }

    /// A gap, then a title.
    pub fn heading(&mut self, title: &str) {
        self.gap();
        self.line(Tone::Strong.of(title));
    }

    /// A heading with the items indented under it, if there are any.
    pub fn section<T>(
        &mut self,
        title: &str,
        items: impl IntoIterator<Item = T>,
        mut draw: impl FnMut(&mut Self, T),
    ) {
        for (at, item) in items.into_iter().enumerate() {
            if at == 0 {
                self.heading(title);
            }
            self.indented(|page| draw(page, item));
        }
    }

    /// A gap and a marked paragraph for each, if there are any.
    pub fn cautions(&mut self, cautions: impl IntoIterator<Item = impl Into<Line>>) {
        for (at, caution) in cautions.into_iter().enumerate() {
            if at == 0 {
                self.gap();
            }
            self.item(Tone::Warn.of("! "), caution);
        }
    }

    /// One line, cut to fit.
    pub fn clipped(&mut self, line: impl Into<Line>) {
        self.line(line.into().clip(self.room()));
    }

    /// Words, and after them the command that they lead to.
    pub fn advice(&mut self, words: impl Into<Line>, command: &str) {
        self.paragraph(words.into().and(Tone::Accent, command));
    }

    pub fn paragraph(&mut self, text: impl Into<Line>) {
        self.item("", text);
    }

    /// A paragraph that hangs from a label or a bullet, which brings its own trailing space.
    pub fn item(&mut self, label: impl Into<Line>, text: impl Into<Line>) {
        let mut label = label.into();
        let hang = label.width();
        for line in text
            .into()
            .wrap(self.room().saturating_sub(hang).max(NARROWEST))
        {
            self.line(std::mem::replace(&mut label, " ".repeat(hang).into()).join(line));
        }
    }

    /// A line of another program's output, wrapped under its own indent, with a margin on each row.
    pub fn quoted(&mut self, margin: &str, line: &str) {
        let words = line.trim_start();
        let margin = Tone::Dim.of([margin, &line[..line.len() - words.len()]].concat());
        let room = self.room().saturating_sub(margin.width()).max(NARROWEST);
        for row in Tone::Dim.of(words).wrap(room) {
            self.line(margin.clone().join(row));
        }
    }

    /// Labelled paragraphs, aligned.
    pub fn fields<'a>(&mut self, fields: impl IntoIterator<Item = (&'a str, Line)>) {
        let fields: Vec<_> = fields.into_iter().collect();
        let width = fields
            .iter()
            .map(|(label, _)| label.len() + GAP)
            .max()
            .unwrap_or(0);
        for (label, text) in fields {
            self.item(Tone::Dim.of(format!("{label:width$}")), text);
        }
    }

    /// Commands to type, one a line.
    pub fn commands(&mut self, commands: impl IntoIterator<Item = impl AsRef<str>>) {
        self.indented(|page| {
            for command in commands {
                page.line(Tone::Accent.of(command));
            }
        });
    }

    /// Text with its own line breaks.
    pub fn verbatim(&mut self, tone: Tone, text: &str) {
        text.lines().for_each(|line| self.line(tone.of(line)));
    }

    /// Text that another renderer has cleaned and styled.
    pub fn rendered(&mut self, styled: &str) {
        self.styled.extend([styled.trim_end(), "\n"]);
    }

    pub fn indented(&mut self, draw: impl FnOnce(&mut Self)) {
        self.indent += GAP;
        draw(self);
        self.indent -= GAP;
    }

    /// Rows in aligned columns, under a row of titles unless all of those are empty.
    pub fn table(&mut self, columns: &[(&str, Column)], rows: impl IntoIterator<Item = Vec<Line>>) {
        let has_titles = columns.iter().any(|(title, _)| !title.is_empty());
        let titles = has_titles.then(|| {
            columns
                .iter()
                .map(|(title, _)| Tone::Dim.of(title))
                .collect()
        });
        let rows: Vec<Vec<Line>> = titles.into_iter().chain(rows).collect();
        let widest = |at| {
            rows.iter()
                .filter_map(|row| row.get(at))
                .map(Line::width)
                .max()
                .unwrap_or(0)
        };
        let mut widths: Vec<usize> = (0..columns.len()).map(widest).collect();
        for (at, _) in columns
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, (_, kind))| *kind == Column::Flexible)
        {
            let total = widths.iter().map(|width| width + GAP).sum::<usize>() - GAP;
            let excess = total.saturating_sub(self.room());
            widths[at] = widths[at]
                .saturating_sub(excess)
                .max(widths[at].min(NARROWEST));
        }
        for row in rows {
            let mut line = Line::default();
            for ((cell, width), (_, kind)) in row.into_iter().zip(&widths).zip(columns) {
                let cell = cell.clip(*width);
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                line = match kind {
                    Column::Right => line.plain(padding).join(cell),
                    Column::Left | Column::Flexible => line.join(cell).plain(padding),
                }
                .plain(" ".repeat(GAP));
            }
            self.line(line);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_hangs_from_its_label_and_keeps_punctuation_with_its_word() {
        let mut page = Page::new(20);
        page.item(
            "Do  ",
            Line::from("run the ")
                .and(Tone::Accent, "whole suite")
                .plain(", \x1b[2Jnow"),
        );
        assert_eq!(page.plain(), "Do  run the whole\n    suite, now\n");
    }

    #[test]
    fn a_command_stays_whole_and_a_quotation_keeps_its_margin() {
        let mut page = Page::new(20);
        page.paragraph(Line::from("To see more: ").and(Tone::Accent, "habits review"));
        page.quoted("│ ", "  one two three four five");
        assert_eq!(
            page.plain(),
            "To see more:\nhabits review\n│   one two three\n│   four five\n"
        );
    }

    #[test]
    fn a_table_gives_way_in_its_flexible_column() {
        let mut page = Page::new(24);
        let columns = [
            ("id", Column::Left),
            ("name", Column::Flexible),
            ("n", Column::Right),
        ];
        page.table(
            &columns,
            [vec![
                "A-1".into(),
                "a name that is far too long".into(),
                "12".into(),
            ]],
        );
        assert_eq!(
            page.plain(),
            "id   name              n\nA-1  a name that is…  12\n"
        );
    }
}
