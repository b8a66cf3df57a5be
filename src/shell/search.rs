//! Whether a search of folders shows a file's lines.

use std::path::Path;

use regex::{Regex, RegexBuilder};

use super::{Arguments, Command, Output, Script, Word};
use crate::text::listed;
use crate::world::{Changes, StatusQuery, World};

/// Stages of a pipeline that pass on lines whole.
const PASS_LINES: &str = "head tail sort uniq cat tee less more tac nl column";
const LARGEST_REGEX: usize = 1 << 20;

/// The lines that a search prints, less those that the rest of its pipeline drops.
pub struct Printed<'a> {
    search: &'a Command,
    matcher: Matcher,
    filters: Vec<Matcher>,
}

struct Matcher {
    regex: Regex,
    inverts: bool,
}

impl Script {
    /// Whether the agent is shown the lines that a command prints.
    pub fn shows_lines_of(&self, command: &Command) -> bool {
        let passes = |stage: &Command| match stage.invocation.sorted() {
            it if listed("grep rg", &it.program) => {
                !it.has("--count --quiet --files-with-matches -o")
            }
            it => {
                listed(PASS_LINES, &it.program) || (it.program == "cut" && it.has("--characters"))
            }
        };
        let last = self.later_stages(command).last().unwrap_or(command);
        last.output == Output::Shown && self.later_stages(command).all(passes)
    }

    /// `None` if a pattern is unknown, or is not one that we can run.
    pub fn printed_by<'a>(&'a self, search: &'a Command) -> Option<Printed<'a>> {
        let stages = self.later_stages(search).map(|it| it.invocation.sorted());
        let filters = stages.filter(|it| listed("grep rg", &it.program));
        Some(Printed {
            search,
            matcher: Matcher::of(search.invocation.sorted(), search.program())?,
            filters: filters
                .map(|it| Matcher::of(it, &it.program))
                .collect::<Option<_>>()?,
        })
    }

    fn later_stages(&self, command: &Command) -> impl Iterator<Item = &Command> {
        let (id, stage) = (command.pipeline.id, command.pipeline.stage);
        let all = self.commands.iter();
        all.filter(move |it| it.pipeline.id == id && it.pipeline.stage > stage)
    }
}

impl Printed<'_> {
    /// Whether any is a line of this file, which the search calls `name`.
    pub fn has_line_of(&self, file: &Path, name: &str, world: &dyn World) -> Option<bool> {
        Some(self.matches(file, name, world)? && !self.passes_over(file, world)?)
    }

    /// The same, for a file that the search is handed by name.
    pub fn matches(&self, file: &Path, name: &str, world: &dyn World) -> Option<bool> {
        let is_shown = |line: &str| {
            self.matcher.keeps(line)
                && self
                    .filters
                    .iter()
                    .all(|it| it.keeps(&format!("{name}:{line}")))
        };
        Some(world.contents(file)?.lines().any(is_shown))
    }

    /// Whether the program leaves a file out for what git makes of it.
    fn passes_over(&self, file: &Path, world: &dyn World) -> Option<bool> {
        let arguments = self.search.invocation.sorted();
        match arguments.program.as_str() {
            "git" if arguments.has("--no-index --no-exclude-standard") => Some(false),
            "git" => {
                let query = StatusQuery::under(Changes::All, [file]);
                let untracked = world.git_status(file.parent()?, &query)?.untracked;
                if untracked.iter().any(|it| it == file) {
                    return Some(!arguments.has("--untracked"));
                }
                world.is_ignored(file)
            }
            "rg" | "ag" if !arguments.has("-u --unrestricted --no-ignore --no-ignore-vcs") => {
                // A glob that picks a file overrides what ignores it, but not what ignores its folder.
                let is_picked = arguments
                    .values("--glob")
                    .any(|it| !it.text().starts_with('!'));
                let is_aimed = |folder: &Path| {
                    self.search
                        .search
                        .iter()
                        .flat_map(|it| &it.paths)
                        .any(|it| it == folder)
                };
                let judged = if is_picked { file.parent()? } else { file };
                Some(!is_aimed(judged) && world.is_ignored(judged) == Some(true))
            }
            _ => Some(false),
        }
    }
}

impl Matcher {
    fn of(arguments: &Arguments, spelled: &str) -> Option<Self> {
        let mut patterns: Vec<&Word> = arguments.values("--regexp -e").collect();
        if patterns.is_empty() {
            patterns.push(
                arguments
                    .words(usize::from(arguments.program == "git"))
                    .next()?,
            );
        }
        let is_fixed = spelled == "fgrep" || arguments.has("-F --fixed-strings -Q --literal");
        let is_basic =
            listed("grep git", spelled) && !arguments.has("-E -P --extended-regexp --perl-regexp");
        let translate = |pattern: &Word| match pattern.known()? {
            text if is_fixed => Some(regex::escape(text)),
            text if is_basic => Some(from_basic(text)),
            text => Some(text.to_owned()),
        };
        let any = patterns
            .into_iter()
            .map(translate)
            .collect::<Option<Vec<_>>>()?
            .join("|");
        let is_smart = spelled == "ag" || arguments.has("-S --smart-case");
        let ignores_case =
            arguments.has("--ignore-case") || (is_smart && !any.contains(char::is_uppercase));
        let pattern = match (
            arguments.has("-x --line-regexp"),
            arguments.has("-w --word-regexp"),
        ) {
            (true, _) => format!("^(?:{any})$"),
            (_, true) => format!(r"\b(?:{any})\b"),
            _ => any,
        };
        let mut builder = RegexBuilder::new(&pattern);
        let regex = builder
            .case_insensitive(ignores_case)
            .size_limit(LARGEST_REGEX)
            .build();
        Some(Self {
            regex: regex.ok()?,
            inverts: arguments.has("--invert-match"),
        })
    }

    fn keeps(&self, line: &str) -> bool {
        self.regex.is_match(line) != self.inverts
    }
}

/// In grep's basic syntax these marks are special with a backslash, and plain without one.
fn from_basic(pattern: &str) -> String {
    const MARKS: &str = "|()+?{}";
    let (mut extended, mut letters) = (String::new(), pattern.chars());
    while let Some(letter) = letters.next() {
        match (letter, letters.clone().next()) {
            ('\\', Some(next)) => {
                extended.extend((!MARKS.contains(next)).then_some('\\'));
                extended.extend(letters.next());
            }
            _ if MARKS.contains(letter) => extended.extend(['\\', letter]),
            _ => extended.push(letter),
        }
    }
    extended
}
