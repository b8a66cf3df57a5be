//! The parts of a card that a user gives as flags.

use anyhow::Result;

use crate::card::{Action, Card, Evidence, Example, Stakes};
use crate::failure::Failure;
use crate::features::enforce::typed_gate;
use crate::gate::Gate;
use crate::text::one_line;

/// A part that is `None` is left as it is, and an empty one is taken away.
#[derive(Debug, Clone, Default)]
pub struct Wording {
    pub name: Option<String>,
    pub when: Option<String>,
    pub action: Option<Action>,
    pub why: Option<String>,
    pub check: Option<String>,
    pub stakes: Option<Stakes>,
    pub evidence: Option<Evidence>,
    /// Gates to add.
    pub gates: Vec<String>,
    pub examples: Vec<Example>,
}

impl Wording {
    pub fn is_empty(&self) -> bool {
        let texts = [&self.name, &self.when, &self.why, &self.check];
        texts.iter().all(|text| text.is_none())
            && (&self.action, self.stakes, self.evidence) == (&None, None, None)
            && self.gates.is_empty()
            && self.examples.is_empty()
    }

    pub fn put_on(&self, card: &mut Card) -> Result<()> {
        let optional = |text: &str| Some(one_line(text)).filter(|text| !text.is_empty());
        let required = |text: &str, flag: &str| {
            optional(text).ok_or_else(|| Failure::invalid(format!("`{flag}` cannot be empty")))
        };
        if let Some(name) = &self.name {
            card.name = required(name, "--name")?;
        }
        if let Some(when) = &self.when {
            card.when = required(less_when(when), "--when")?;
        }
        if let Some(Action { kind, text }) = &self.action {
            let flag = format!("--{kind}").to_lowercase();
            card.action = Action::new(*kind, &required(text, &flag)?);
        }
        if let Some(why) = &self.why {
            card.why = optional(why);
        }
        if let Some(check) = &self.check {
            card.check = optional(check);
        }
        card.stakes = self.stakes.unwrap_or(card.stakes);
        card.evidence = self.evidence.or(card.evidence);
        for line in &self.gates {
            let (line, gate) = typed_gate(line)?;
            if !card
                .gates
                .iter()
                .any(|known| Gate::parse(&known.text).as_ref() == Ok(&gate))
            {
                card.add_gates([line]);
            }
        }
        for example in &self.examples {
            required(&example.text, &format!("--{}", example.expects.label()))?;
            card.add_example(example.clone());
        }
        Ok(())
    }
}

/// The label says "When" already.
fn less_when(moment: &str) -> &str {
    match moment.trim().split_once(' ') {
        Some((first, rest)) if first.eq_ignore_ascii_case("when") => rest,
        _ => moment,
    }
}
