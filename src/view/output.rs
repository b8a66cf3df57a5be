//! The only way to standard output and standard error.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::{Line, Page};
use crate::change::{FileFate, write_output};
use crate::failure::Failure;
use crate::project::Env;
use crate::text;
use crate::world::Slashed;

const USUAL_WIDTH: usize = 80;
const WIDEST: usize = 110;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Text,
    Json,
    Github,
    Sarif,
    Html,
    Yaml,
}

/// A command's result. Its JSON is its `Serialize`, which must give an object.
pub trait Report: Serialize {
    /// The formats that it has beside text and JSON.
    const MORE_FORMATS: &'static [Format] = &[];

    /// For a command that writes: whether `undo` would take it back.
    const CAN_BE_UNDONE: bool = true;

    fn text(&self, page: &mut Page);

    /// For a command that writes: whether the text shows this file's diff. The JSON has them all.
    fn shows_diff(_file: &Path, _fate: FileFate) -> bool {
        true
    }

    /// The report in one of [`Report::MORE_FORMATS`].
    fn document(&self, _format: Format) -> Result<String> {
        Ok(String::new())
    }
}

#[derive(Debug, Clone, Default)]
pub struct Output {
    pub format: Format,
    /// Where the result goes in place of standard output.
    pub file: Option<PathBuf>,
}

impl Output {
    /// Fails if the report has no such format. Worth asking before long work, or a write.
    pub fn check<R: Report>(&self) -> Result<()> {
        let formats = || [Format::Text, Format::Json].iter().chain(R::MORE_FORMATS);
        if formats().any(|format| *format == self.format) {
            return Ok(());
        }
        let offered = text::list(formats().map(text::name_of), "or");
        Err(Failure::invalid(format!(
            "this command has no {} format: use {offered}",
            text::name_of(self.format)
        ))
        .into())
    }

    pub fn show<R: Report>(&self, report: &R) -> Result<()> {
        self.check::<R>()?;
        match self.format {
            Format::Text => {
                let mut page = self.page();
                report.text(&mut page);
                self.show_page(&page)
            }
            Format::Json => self.write(&(serde_json::to_string_pretty(report)? + "\n")),
            format => self.write(&report.document(format)?),
        }
    }

    /// An empty page as wide as the place that it will go to.
    pub fn page(&self) -> Page {
        let terminal =
            || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
        let width = Env::text("COLUMNS")
            .and_then(|columns| columns.parse().ok())
            .or_else(terminal);
        Page::new(
            width
                .filter(|_| self.file.is_none())
                .unwrap_or(USUAL_WIDTH)
                .clamp(40, WIDEST),
        )
    }

    pub fn show_page(&self, page: &Page) -> Result<()> {
        match self.file {
            Some(_) => self.write(&page.plain()),
            // Styles that are stripped on the way out would cost a write for each line.
            None if anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never => {
                self.write(&page.plain())
            }
            None => print(anstream::stdout().lock(), page.styled()),
        }
    }

    /// Text that is another program's input, such as an export: not styled, wrapped or cleaned.
    pub fn write(&self, text: &str) -> Result<()> {
        match &self.file {
            Some(file) => write_output(file, text.as_bytes())
                .with_context(|| format!("cannot write {}", file.slashed())),
            None => print(io::stdout().lock(), text),
        }
    }

    /// Words for the user that are no part of the result.
    pub fn aside(page: &Page) {
        // With standard error gone there is nobody left to tell.
        let _ = print(anstream::stderr().lock(), page.styled());
    }

    /// As [`Output::aside`], with the line left open for the answer.
    pub(super) fn question(question: Line) {
        let mut styled = String::new();
        question.write_to(&mut styled);
        let _ = print(anstream::stderr().lock(), &styled.replace('\n', " "));
    }

    /// Whether a person is there to answer a question.
    pub fn is_interactive(&self) -> bool {
        let at_terminal =
            io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal();
        at_terminal && self.format == Format::Text && self.file.is_none()
    }
}

/// A reader that has left, as `head` does, is no error.
fn print(mut stream: impl Write, text: &str) -> Result<()> {
    match stream
        .write_all(text.as_bytes())
        .and_then(|()| stream.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write the output")
        }
        _ => Ok(()),
    }
}
