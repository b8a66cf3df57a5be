//! Writes a card. Whatever its text holds, it reads back as that one card.

use std::fmt::Display;

use super::comment::{pair, quoted_pair};
use super::{Card, Id, Stakes, keys};
use crate::text::one_line;

/// A comment's lines are filled to this width.
const WIDTH: usize = 92;
const INDENT: &str = "     ";

impl Card {
    /// The whole card, with `\n` after each line.
    pub fn render(&self) -> String {
        format!("{}{}\n", self.render_visible(), self.render_comment())
    }

    /// The lines that the agent reads.
    pub fn render_visible(&self) -> String {
        let why = self.why.as_deref().map(|why| field("Why", why));
        let lines = [
            self.render_heading(),
            field("When", &self.when),
            field(self.action.kind, &self.action.text),
        ];
        lines
            .into_iter()
            .chain(why)
            .map(|line| line + "\n")
            .collect()
    }

    pub(super) fn render_heading(&self) -> String {
        format!("### {}", self.title())
    }

    pub(super) fn title(&self) -> String {
        let mut name = prose(&self.name);
        // A closing run of `#` is no part of a heading's text.
        if name.ends_with('#')
            && name
                .trim_end_matches('#')
                .chars()
                .last()
                .is_none_or(|c| c == ' ')
        {
            name.push_str(" #");
        }
        match (self.id.is_empty(), name.is_empty()) {
            (false, false) => format!("{} · {name}", self.id),
            _ => format!("{}{name}", self.id),
        }
    }

    pub(super) fn render_comment(&self) -> String {
        let mut lines = vec!["<!-- habit:".to_owned()];
        for entry in self.pairs() {
            match lines.last_mut() {
                Some(line) if line.len() + entry.len() < WIDTH && !entry.starts_with("check=") => {
                    line.extend([" ", &entry]);
                }
                _ => lines.push(format!("{INDENT}{entry}")),
            }
        }
        let is_implied = |text: &str| {
            text == keys::COMPLETION_GATE
                && self.written_hook().is_some_and(keys::is_completion_hook)
        };
        for gate in self.gates.iter().filter(|gate| !is_implied(&gate.text)) {
            let text = gate.text.replace(['\n', '\r'], " ").replace("-->", "--[>]");
            lines.push(format!("{INDENT}gate: {text}"));
        }
        let examples = self.examples.iter();
        lines.extend(examples.map(|example| format!("{INDENT}{}", example.render())));
        lines.join("\n") + " -->"
    }

    /// The older name of the completion gate is kept for as long as the gate is.
    fn written_hook(&self) -> Option<&str> {
        let has_completion_gate = self
            .gates
            .iter()
            .any(|gate| gate.text == keys::COMPLETION_GATE);
        self.own_hook()
            .or(self.hook.as_deref().filter(|_| has_completion_gate))
    }

    fn pairs(&self) -> Vec<String> {
        fn shown(value: Option<impl Display>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        let known = [
            ("id", shown(Some(&self.id))),
            ("added", shown(self.added)),
            ("source", self.source.clone()),
            ("status", shown(Some(self.status))),
            ("tier", shown(Some(self.tier))),
            (
                "lapses",
                Some(shown(self.lapses).unwrap_or_else(|| "-".to_owned())),
            ),
            ("last_lapse", shown(self.last_lapse)),
            ("retired", shown(self.retired)),
            ("evidence", shown(self.evidence)),
            (
                "stakes",
                shown(Some(self.stakes).filter(|stakes| *stakes != Stakes::Normal)),
            ),
            (
                "was",
                Some(
                    self.was
                        .iter()
                        .map(Id::as_str)
                        .collect::<Vec<_>>()
                        .join(","),
                ),
            ),
            ("paths", Some(self.own_paths.join(", "))),
            ("cases", Some(self.cases.join(","))),
            ("gate", shown(self.written_hook())),
        ];
        let blank = Self::default();
        let is_unset = |key: &str| match key {
            "status" => self.status == blank.status,
            "tier" => self.tier == blank.tier,
            "lapses" => self.lapses.is_none(),
            _ => false,
        };
        let is_kept_raw = |key: &str| {
            is_unset(key)
                && self
                    .other
                    .iter()
                    .any(|(other, _)| other.eq_ignore_ascii_case(key))
        };
        let written: Vec<_> = known
            .into_iter()
            .filter_map(|(key, value)| {
                Some((
                    key,
                    value.filter(|value| !value.is_empty() && !is_kept_raw(key))?,
                ))
            })
            .collect();
        // A value that could not be read stays until a good one takes its place.
        let is_replaced = |key: &str| {
            keys::is_known(key)
                && written
                    .iter()
                    .any(|(known, _)| known.eq_ignore_ascii_case(key))
        };
        let (strays, others): (Vec<_>, Vec<_>) = self
            .other
            .iter()
            .filter(|(key, _)| !is_replaced(key))
            .partition(|(key, _)| key.is_empty());
        // Stray words go first, where no value can take them for its own.
        let strays = strays.into_iter().map(|(_, word)| word.clone());
        strays
            .chain(written.iter().map(|(key, value)| pair(key, value)))
            .chain(others.into_iter().map(|(key, value)| pair(key, value)))
            .chain(self.check.iter().map(|check| quoted_pair("check", check)))
            .collect()
    }
}

pub(super) fn field(label: impl Display, text: &str) -> String {
    format!("**{label}** {}", prose(text))
}

/// The text on one line, where it can open no comment.
pub fn prose(text: &str) -> String {
    one_line(text).replace("<!--", r"<\!--")
}

pub(super) fn unescape_prose(text: &mut String) {
    if text.contains(r"<\!--") {
        *text = text.replace(r"<\!--", "<!--");
    }
}
