//! Examples that a card's gates do not bear out.

use super::Subject;
use crate::features::enforce::own_gates;
use crate::features::lint::{Finding, rules};
use crate::features::proof::Examiner;

rules! {
    UNTRUE_EXAMPLE = Error("untrue-example"),
        summary: "A card's gates do not do what its example says",
        explanation: "One of the card's gates must fire on each `blocks:` line, and none on an \
            `allows:` line. An example is a command, or else the arguments of `habits try`. Fix the \
            gate, or the example if that is what is wrong.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let (examiner, mut findings) = (Examiner::new(subject.workspace), Vec::new());
    for card in subject
        .cards
        .iter()
        .filter(|card| !card.examples.is_empty())
    {
        let gates = own_gates(card);
        // A gate that does not parse is reported already, and its examples with it would be noise.
        for example in card
            .examples
            .iter()
            .filter(|_| gates.len() == card.gates.len())
        {
            if let Err(fault) = examiner.check(example, &gates, card.trigger.as_ref()) {
                let (line, message) =
                    (example.line.max(card.line), format!("{}: {fault}", card.id));
                findings.push(
                    UNTRUE_EXAMPLE
                        .at(&card.file, line, message)
                        .pointing_at(&example.text),
                );
            }
        }
    }
    findings
}
