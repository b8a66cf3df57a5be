//! Turns raw findings into a report: in order, with their source lines, less those that the user
//! has chosen to ignore.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::{Finding, Rule, Severity};
use crate::change::read_text;
use crate::store::Workspace;
use crate::text::{self, Newline};

const MARK: &str = "habits: ignore";
/// More of a line than this is not shown.
const LONGEST_SOURCE: usize = 400;

#[derive(Debug, Serialize)]
#[expect(clippy::struct_field_names, reason = "the fields are the JSON keys")]
pub struct Findings {
    pub findings: Vec<Finding>,
    /// How many were silenced in config or in place.
    pub ignored: usize,
    /// How many the baseline already holds.
    pub known: usize,
    /// How many cards and files were looked at.
    pub cards: usize,
    pub files: usize,
    #[serde(skip)]
    pub rules: Vec<&'static Rule>,
    #[serde(skip)]
    pub root: PathBuf,
}

impl Findings {
    pub fn collect(workspace: &Workspace, rules: Vec<&'static Rule>, raw: Vec<Finding>) -> Self {
        let mut by_file: BTreeMap<PathBuf, Vec<Finding>> = BTreeMap::new();
        let total = raw.len();
        let is_on = |finding: &Finding| {
            !workspace
                .config
                .lint_ignore
                .iter()
                .any(|name| name.eq_ignore_ascii_case(finding.rule))
        };
        for finding in raw.into_iter().filter(is_on) {
            by_file
                .entry(finding.path.clone())
                .or_default()
                .push(finding);
        }
        let mut findings = Vec::new();
        for (path, mut found) in by_file {
            let text = read_text(&path).ok().flatten().unwrap_or_default();
            let text = Newline::Lf.apply(&text);
            let lines: Vec<&str> = text.lines().collect();
            let marks = Mark::all_in(&lines);
            found.retain(|finding| !marks.iter().any(|mark| mark.silences(finding)));
            found.sort_by_key(|finding| finding.line);
            for mut finding in found {
                finding.file = workspace.show(&path);
                finding.source = lines.get(finding.line - 1).map(|line| shown(line));
                findings.push(finding);
            }
        }
        Self {
            ignored: total - findings.len(),
            findings,
            known: 0,
            cards: 0,
            files: 0,
            rules,
            root: workspace.root().to_owned(),
        }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    }

    pub fn fails(&self, strict: bool) -> bool {
        self.count(Severity::Error) > 0 || (strict && !self.findings.is_empty())
    }
}

fn shown(line: &str) -> String {
    text::clip(&text::mask(&text::plain(line.trim_end())), LONGEST_SOURCE).into_owned()
}

/// `habits: ignore NAME, ...` in a comment. It covers its own line and the next one that holds
/// anything; before a heading, the whole section; and as `ignore-file`, the file.
struct Mark<'a> {
    names: Vec<&'a str>,
    lines: std::ops::RangeInclusive<usize>,
}

impl<'a> Mark<'a> {
    fn all_in(lines: &[&'a str]) -> Vec<Self> {
        let marked = lines
            .iter()
            .enumerate()
            .filter_map(|(index, line)| Some((index, line.split_once(MARK)?.1)));
        marked
            .map(|(index, rest)| Self::read(lines, index, rest))
            .collect()
    }

    fn read(lines: &[&str], index: usize, rest: &'a str) -> Self {
        let after = |from: usize, test: fn(&str) -> bool| {
            (from + 1..lines.len())
                .find(|at| test(lines[*at].trim()))
                .unwrap_or(lines.len())
        };
        let is_heading = |line: &str| line.starts_with('#');
        let next = after(index, |line| !line.is_empty());
        let covered = match lines.get(next) {
            _ if rest.starts_with("-file") => 1..=usize::MAX,
            Some(line) if is_heading(line) => index + 1..=after(next, is_heading),
            _ => index + 1..=next + 1,
        };
        let names = rest
            .split("-->")
            .next()
            .unwrap_or(rest)
            .split([',', ' ', '\t']);
        Self {
            names: names.collect(),
            lines: covered,
        }
    }

    fn silences(&self, finding: &Finding) -> bool {
        self.lines.contains(&finding.line) && self.names.contains(&finding.rule)
    }
}
