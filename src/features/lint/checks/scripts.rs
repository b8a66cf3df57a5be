//! Package scripts and make targets that the instructions name, and the project does not have.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde::Deserialize;

use super::Subject;
use crate::change::read_text;
use crate::english::{Phrase, similarity};
use crate::features::lint::{Finding, rules};
use crate::text;
use crate::text::listed;

rules! {
    MISSING_SCRIPT = Warning("missing-script"),
        summary: "A package script, make target or just recipe is named, and is gone",
        explanation: "The agent will run it and fail. It is reported only when it is written as \
            code, and no package.json, Makefile or justfile anywhere in the project has it.";
}

struct Runner {
    /// How a call starts, up to the name.
    calls: &'static [&'static str],
    /// Lower case ends of the names of the files that define what it runs.
    files: &'static [&'static str],
    noun: &'static str,
    /// The names in one such file, or `None` if they cannot all be known.
    names: fn(&str) -> Option<Vec<String>>,
}

const RUNNERS: [Runner; 3] = [
    // `yarn run` and `bun run` also start installed programs, so a name there proves nothing.
    Runner {
        calls: &["npm run ", "npm run-script ", "pnpm run "],
        files: &["package.json"],
        noun: "package script",
        names: package_scripts,
    },
    Runner {
        calls: &["make "],
        files: &["makefile", ".mk"],
        noun: "make target",
        names: recipe_words,
    },
    Runner {
        calls: &["just "],
        files: &["justfile", ".just"],
        noun: "just recipe",
        names: recipe_words,
    },
];

/// On a line with one of these, a command is an example or a warning.
const NOT_AN_ORDER: &str =
    "no|not|never|avoid|instead|example|e g|eg|removed|deprecated|old|formerly";
const PLACEHOLDERS: &str = "foo bar x xxx script script-name target command name";

pub fn check(subject: &Subject) -> Vec<Finding> {
    let known: [OnceCell<Option<BTreeSet<String>>>; RUNNERS.len()] = Default::default();
    let mut findings = Vec::new();
    for file in subject.project_files() {
        let mut calls = RUNNERS.iter().flat_map(|runner| runner.calls);
        if !calls.any(|call| file.text.contains(call)) {
            continue;
        }
        let markdown = text::without_lone_cr(&file.text);
        let lines: Vec<&str> = markdown.lines().collect();
        for (line, command) in commands(&markdown) {
            for (runner, known) in RUNNERS.iter().zip(&known) {
                let Some(name) = runner.name_in(command) else {
                    continue;
                };
                let Some(known) = known.get_or_init(|| runner.known(subject)) else {
                    continue;
                };
                if known.contains(name) || lines.get(line - 1).is_none_or(|line| is_no_order(line))
                {
                    continue;
                }
                let message = format!("there is no {} `{name}`", runner.noun);
                let help = text::nearest(name, known.iter().map(String::as_str))
                    .map(|near| format!("did you mean `{near}`?"));
                findings.push(Finding {
                    help,
                    ..MISSING_SCRIPT
                        .at(&file.path, line, message)
                        .pointing_at(command)
                });
            }
        }
    }
    findings
}

fn is_no_order(line: &str) -> bool {
    similarity::split_tokens(line).has(NOT_AN_ORDER)
}

/// Each command in a code span or a code block, with its line.
fn commands(markdown: &str) -> Vec<(usize, &str)> {
    let (mut found, mut in_block) = (Vec::new(), false);
    let mut counter = text::LineCounter::new(markdown);
    for (event, span) in Parser::new(markdown).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_block = true,
            Event::End(TagEnd::CodeBlock) => in_block = false,
            Event::Code(_) | Event::Text(_) if in_block || matches!(event, Event::Code(_)) => {
                let line = counter.line_at(span.start);
                for (code, line) in markdown[span].lines().zip(line..) {
                    let code = code
                        .split('#')
                        .next()
                        .unwrap_or(code)
                        .trim_matches(['`', '$', ' ']);
                    // After a `cd`, a command may be about another project.
                    let parts = code
                        .split("&&")
                        .map(str::trim)
                        .take_while(|part| !part.starts_with("cd "));
                    found.extend(parts.map(|command| (line, command)));
                }
            }
            _ => {}
        }
    }
    found
}

impl Runner {
    fn name_in<'a>(&self, command: &'a str) -> Option<&'a str> {
        let mut words = self
            .calls
            .iter()
            .find_map(|call| command.strip_prefix(call))?
            .split_whitespace();
        let name = words.next()?;
        let is_name = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c));
        // A sentence in a code block can start with "make" or "just" too.
        let is_a_call = words
            .next()
            .is_none_or(|next| !next.chars().all(char::is_alphabetic));
        (is_name && is_a_call && !listed(PLACEHOLDERS, name) && !command.contains("--if-present"))
            .then_some(name)
    }

    fn known(&self, subject: &Subject) -> Option<BTreeSet<String>> {
        let defines = |name: &str| {
            self.files.iter().any(|end| {
                let tail = name.get(name.len().saturating_sub(end.len())..);
                tail.is_some_and(|tail| tail.eq_ignore_ascii_case(end))
            })
        };
        let files = subject.loading.tree().files(defines);
        let names = files
            .iter()
            .map(|file| (self.names)(&read_text(file).ok()??))
            .collect::<Option<Vec<_>>>()?;
        (!files.is_empty()).then(|| names.into_iter().flatten().collect())
    }
}

fn package_scripts(json: &str) -> Option<Vec<String>> {
    #[derive(Deserialize)]
    struct Package {
        #[serde(default)]
        scripts: serde_json::Map<String, serde_json::Value>,
    }
    let package: Package = serde_json::from_str(json).ok()?;
    Some(package.scripts.keys().cloned().collect())
}

/// Every word outside comments and recipes' bodies, since a target may come from a variable.
fn recipe_words(file: &str) -> Option<Vec<String>> {
    let is_heading =
        |line: &&str| !line.starts_with(['\t', '#', ' ']) && !line.starts_with(".PHONY");
    let mut words = Vec::new();
    for line in file.lines().filter(is_heading) {
        let targets = line.split_once(':').map_or("", |(targets, _)| targets);
        let is_open_ended = targets
            .split_whitespace()
            .any(|target| target.ends_with('%'))
            || line.contains("$(eval")
            || (line.contains("include ") && line.contains("$("));
        if is_open_ended {
            return None;
        }
        let in_line = line
            .split('#')
            .next()
            .unwrap_or(line)
            .split(|c: char| !c.is_alphanumeric() && !"-_:\\".contains(c));
        for word in in_line {
            words.push(word.replace('\\', "").trim_end_matches(':').to_owned());
            words.extend(word.split(':').map(str::to_owned));
        }
    }
    Some(words)
}
