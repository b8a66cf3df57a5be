//! What is vague in a card's trigger. A good one names a moment that the agent can notice: a
//! command, a file, or a step such as a commit.

use serde::Serialize;

use crate::english::{Phrase, similarity};

const ALWAYS: &str = "always|at all times|in general|generally|any time|anytime|all the time|everywhere|in every case";
const JUDGMENTS: &str = "appropriate|necessary|needed|relevant|possible|important|significant|complex|\
    complicated|large|big|major|risky|dangerous|non trivial|nontrivial|tricky|reasonable|sensible|\
    makes sense|sensitive|critical|substantial|serious|applicable|useful|matters";
const FEELINGS: &str = "unsure|uncertain|in doubt|confused|stuck|tempted|feel|think|not sure";
const ACTIVITIES: &str = "working|work on|work with|coding|writing code|write code|developing|programming|\
    making changes|make changes|doing|dealing with|deal with|handling|things|stuff|something|anything";
const MOMENTS: &str = "about to|before|after|commit|push|finish|finished|fails|failed|asks|says|tells|\
    end my turn|pull request|delete|install|create|report";

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Vagueness {
    pub kind: VaguenessKind,
    /// The words at fault. Empty where the fault is what the trigger lacks.
    pub words: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum VaguenessKind {
    Always,
    Judgment,
    Feeling,
    Activity,
    NoMoment,
}

impl std::fmt::Display for Vagueness {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let fault = match self.kind {
            VaguenessKind::Always => "is no moment, so nothing sets the habit off",
            VaguenessKind::Judgment => "is left to the agent's judgment, and can be argued away",
            VaguenessKind::Feeling => "is a state of mind, which the agent may not notice",
            VaguenessKind::Activity => "covers a stretch of work, and no point in it",
            VaguenessKind::NoMoment => {
                return formatter.write_str("it names no command, file or step");
            }
        };
        write!(formatter, "\"{}\" {fault}", self.words)
    }
}

/// The faults of a trigger, given less the word "When". None for a sharp one.
pub fn vagueness(trigger: &str) -> Vec<Vagueness> {
    let words = similarity::split_tokens(trigger);
    let said = |phrases: &'static str| phrases.split('|').find(|phrase| words.has(phrase));
    let names_a_thing = trigger.contains(['`', '/']) || trigger.contains("*.");
    let is_anchored = names_a_thing || said(MOMENTS).is_some();
    let kinds = [
        (VaguenessKind::Always, said(ALWAYS)),
        (VaguenessKind::Judgment, said(JUDGMENTS)),
        (
            VaguenessKind::Feeling,
            said(FEELINGS).filter(|_| !is_anchored),
        ),
        (
            VaguenessKind::Activity,
            said(ACTIVITIES).filter(|_| !is_anchored),
        ),
    ];
    let mut faults: Vec<Vagueness> = kinds
        .into_iter()
        .filter_map(|(kind, words)| {
            Some(Vagueness {
                kind,
                words: words?,
            })
        })
        .collect();
    // "I change the schema" has a deed and its object. "Testing" has neither.
    if faults.is_empty() && !is_anchored && trigger.split_whitespace().count() < 3 {
        faults.push(Vagueness {
            kind: VaguenessKind::NoMoment,
            words: "",
        });
    }
    faults
}

#[cfg(test)]
mod tests {
    use super::VaguenessKind::{Activity, Always, Feeling, Judgment, NoMoment};
    use super::*;

    #[test]
    fn each_kind_of_vagueness_is_named_and_a_sharp_trigger_has_none() {
        let cases: [(&str, &[VaguenessKind]); 9] = [
            ("Always.", &[Always]),
            (
                "I am working on something important.",
                &[Judgment, Activity],
            ),
            ("I am about to make a risky change.", &[Judgment]),
            ("I am unsure.", &[Feeling]),
            ("Testing", &[NoMoment]),
            ("I am about to commit.", &[]),
            ("I am working in `db/migrations/`.", &[]),
            ("I run `make important`.", &[]),
            ("I need to change the schema.", &[]),
        ];
        for (trigger, kinds) in cases {
            let found: Vec<_> = vagueness(trigger).iter().map(|fault| fault.kind).collect();
            assert_eq!(found, kinds, "{trigger}");
        }
    }
}
