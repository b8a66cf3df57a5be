//! A hookify rule file: frontmatter that says when it fires, and the message as its body.

use super::hookify_gate::{self, Translation};
use super::{Reading, flatten, name_from};
use crate::agent::claude::tools;
use crate::card::{Action, ActionKind, Card};
use crate::gate::{Gate, Verdict};
use crate::rules::placement::Placement;
use crate::text::end_sentence;
use crate::text::fields::{self, Field};

pub(super) fn read(header: &[Field], body: &str, file_name: &str) -> Reading {
    let from_file = file_name
        .trim_start_matches("hookify.")
        .trim_end_matches(".md")
        .trim_end_matches(".local");
    let id = fields::value(header, "name").unwrap_or(from_file);
    let mut reading = Reading::default();
    match gate_of(header) {
        Ok(Translation { gate, moment }) => {
            let name = name_from(id);
            let message = Some(flatten(body)).filter(|message| !message.is_empty());
            let message = reading.shorten(1, id, &message.unwrap_or_else(|| end_sentence(&name)));
            let mut card = Card::new(&name, &moment, Action::new(ActionKind::Do, &message));
            card.set_gates([gate]);
            reading.take(1, card, Placement::default());
        }
        Err(why) => reading.lose(1, id, why),
    }
    reading
}

fn gate_of(header: &[Field]) -> Result<Translation, String> {
    if header.is_empty() {
        return Err("it has no frontmatter between two `---` lines".to_owned());
    }
    if fields::word(header, "enabled")
        .is_some_and(|enabled| matches!(enabled.as_str(), "false" | "no" | "off"))
    {
        return Err("it is disabled".to_owned());
    }
    let is_usual = |tool: &str| tool.trim() == "*" || tools::RUN_OR_WRITE.contains(&tool.trim());
    if let Some(tools) =
        fields::value(header, "tool_matcher").filter(|tools| !tools.split('|').all(is_usual))
    {
        return Err(format!(
            "it is about the tool `{tools}`, which needs a gate written for it"
        ));
    }
    let event = fields::word(header, "event").unwrap_or_default();
    let Translation { gate, moment } =
        hookify_gate::translate(&hookify_gate::conditions(header, &event))?;
    // To refuse every stop would leave the agent no way forward.
    let blocks = fields::word(header, "action").as_deref() == Some("block") && gate != "stop";
    let verdict = if blocks { Verdict::Deny } else { Verdict::Warn };
    let gate = format!("{verdict} {gate}");
    Gate::parse_and_validate(&gate).map_err(|error| error.to_string())?;
    Ok(Translation { gate, moment })
}
