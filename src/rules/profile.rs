//! The facts of a project, and the marked block that holds them in a README or a CLAUDE.md.

use std::ops::Range;

use pulldown_cmark::{Event, Parser};
use serde::Serialize;

use crate::agent::claude::PATHS;
use crate::project::stack::Stack;
use crate::store::Workspace;
use crate::text::{self, Newline};

const START: &str = "<!-- habits-profile:start";
const START_NOTE: &str = " (written by `habits profile --sync`) -->";
pub const END: &str = "<!-- habits-profile:end -->";
/// The files in which a block is looked for, from the root. A first block goes in the first that exists.
pub const USUAL_FILES: [&str; 4] = [
    PATHS.instructions[0],
    PATHS.instructions[1],
    "AGENTS.md",
    "README.md",
];
const MOST_PACKAGES: usize = 8;

/// What was detected, under the overrides in the config.
#[derive(Debug, Clone, Serialize)]
pub struct Profile {
    pub name: Option<String>,
    pub description: Option<String>,
    pub languages: Vec<&'static str>,
    pub stack: Vec<String>,
    pub package_managers: Vec<&'static str>,
    pub checks: std::collections::BTreeMap<String, Vec<String>>,
    pub packages: Vec<String>,
}

/// The state of the block in one file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Block {
    Absent,
    /// It starts on this line, and has no end mark.
    Unclosed {
        line: usize,
    },
    /// The span runs from the start mark to the end of the end mark.
    Present {
        line: usize,
        span: Range<usize>,
    },
}

/// The project's stack, with the checks that the config names in place of those detected.
pub fn stack_of(workspace: &Workspace) -> Stack {
    let mut stack = Stack::detect(workspace.root());
    let own = workspace.config.checks.clone().into_iter();
    stack
        .checks
        .extend(own.filter(|(_, commands)| !commands.is_empty()));
    stack
}

impl Profile {
    /// Walks the tree: look for a [`Block`] first, where none may be there.
    pub fn of(workspace: &Workspace) -> Self {
        let (stack, overrides) = (stack_of(workspace), workspace.config.profile.clone());
        Self {
            name: overrides.name.or(stack.name),
            description: overrides.description.or(stack.description),
            languages: stack.languages,
            stack: overrides
                .stack
                .unwrap_or_else(|| stack.frameworks.into_iter().map(str::to_owned).collect()),
            package_managers: stack
                .package_managers
                .iter()
                .map(|manager| manager.name)
                .collect(),
            checks: stack.checks,
            packages: stack.packages,
        }
    }

    /// Each known fact under its label, with commands and paths in backticks.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let quoted = |items: &[String]| {
            items
                .iter()
                .map(|item| code(item))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let check = |kind| {
            self.checks
                .get(kind)
                .map(|commands| quoted(commands))
                .unwrap_or_default()
        };
        let (shown, more) = self
            .packages
            .split_at(self.packages.len().min(MOST_PACKAGES));
        let more = if more.is_empty() {
            String::new()
        } else {
            format!(" and {} more", more.len())
        };
        // By name, so that one more file cannot change their order and make a block stale.
        let mut languages = self.languages.clone();
        languages.sort_unstable();
        let facts = [
            ("Name", self.name.clone().unwrap_or_default()),
            ("About", self.description.clone().unwrap_or_default()),
            ("Languages", languages.join(", ")),
            ("Stack", self.stack.join(", ")),
            ("Package manager", self.package_managers.join(", ")),
            ("Packages", quoted(shown) + &more),
            ("Test", check("test")),
            ("Build", check("build")),
            ("Lint", check("lint")),
            ("Type check", check("typecheck")),
        ];
        let known = facts
            .into_iter()
            .filter(|(_, fact)| !fact.trim().is_empty());
        known
            .map(|(label, fact)| (label, text::one_line(&fact)))
            .collect()
    }

    /// The facts as a Markdown list.
    pub fn markdown(&self) -> String {
        let lines = self
            .facts()
            .into_iter()
            .map(|(label, fact)| format!("- {label}: {}\n", inert(&fact)));
        lines.collect::<Vec<_>>().concat()
    }

    /// The facts between their marks, with no newline at the end.
    pub fn block(&self, newline: Newline) -> String {
        newline
            .apply(&format!(
                "{START}{START_NOTE}\n\n{}\n{END}",
                self.markdown()
            ))
            .to_string()
    }

    /// Whether a block's text still gives these facts. How it is wrapped or spaced does not matter.
    pub fn is_stated_by(&self, block: &str) -> bool {
        let inside = block
            .split_once("-->")
            .map_or("", |(_, rest)| rest.trim_end_matches(END));
        let words = |text: &str| -> Vec<String> {
            text.split_whitespace()
                .filter(|word| !matches!(*word, "-" | "*"))
                .map(str::to_owned)
                .collect()
        };
        words(inside) == words(&self.markdown())
    }
}

impl Block {
    /// Marks inside a code block are an example.
    pub fn find(markdown: &str) -> Self {
        if !markdown.contains(START) {
            return Self::Absent;
        }
        let source = text::without_lone_cr(markdown);
        let html: Vec<_> = Parser::new(&source)
            .into_offset_iter()
            .filter_map(|(event, span)| {
                matches!(event, Event::Html(_) | Event::InlineHtml(_)).then_some(span)
            })
            .collect();
        let mark = |mark: &str, from: usize| {
            let mut places = html
                .iter()
                .filter_map(|span| Some(span.start + source[span.clone()].find(mark)?));
            places.find(|place| *place >= from)
        };
        let Some(start) = mark(START, 0) else {
            return Self::Absent;
        };
        let line = text::line_at(&source, start);
        // An end after a second start is that one's, and what lies between is somebody's text.
        match mark(END, start).filter(|end| mark(START, start + 1).is_none_or(|next| next > *end)) {
            Some(end) => Self::Present {
                line,
                span: start..end + END.len(),
            },
            None => Self::Unclosed { line },
        }
    }
}

fn code(text: &str) -> String {
    if text.contains('`') {
        format!("`` {text} ``")
    } else {
        format!("`{text}`")
    }
}

/// A manifest's words must not open a comment, or import a file into the agent's context.
fn inert(fact: &str) -> String {
    let words = fact.split(' ').map(|word| {
        if word.starts_with('@') {
            code(word)
        } else {
            word.replace("<!--", "&lt;!--")
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(description: &str) -> Profile {
        Profile {
            name: Some("@shop/web".to_owned()),
            description: Some(description.to_owned()),
            languages: vec!["Go"],
            stack: Vec::new(),
            package_managers: Vec::new(),
            checks: std::collections::BTreeMap::new(),
            packages: Vec::new(),
        }
    }

    #[test]
    fn a_description_cannot_end_the_block_or_import_a_file() {
        let block = profile(&format!("see @secrets.md\n{END}")).block(Newline::Lf);
        assert!(block.contains("- Name: `@shop/web`\n- About: see `@secrets.md` &lt;!--"));
        assert_eq!(
            Block::find(&block),
            Block::Present {
                line: 1,
                span: 0..block.len()
            }
        );
    }

    #[test]
    fn only_a_change_of_fact_makes_a_block_stale() {
        let block = profile("A shop").block(Newline::Lf);
        assert!(profile("A shop").is_stated_by(&block.replace("\n- ", "\r\n* ")));
        assert!(!profile("A bank").is_stated_by(&block));
    }

    #[test]
    fn an_example_is_no_block_and_a_lone_start_is_unclosed() {
        let block = profile("A shop").block(Newline::Lf);
        assert_eq!(Block::find(&format!("```\n{block}\n```\n")), Block::Absent);
        assert_eq!(
            Block::find(&format!("\n{START} -->\n\nMine.\n\n{block}")),
            Block::Unclosed { line: 2 }
        );
    }
}
