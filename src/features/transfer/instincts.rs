//! The instincts of continuous-improvement and its kin: fields with a `trigger`, then the action.

use super::{Reading, flatten, name_from};
use crate::card::{Action, ActionKind, Card, Scope};
use crate::prose::compare::prose_rules;
use crate::prose::to_card::{self, Shaped};
use crate::rules::placement::Placement;
use crate::text::end_sentence;
use crate::text::fields::{self, Field};
use crate::text::frontmatter::{self, Section};

/// That tool keeps an instinct silent below this confidence.
const LEAST_CONFIDENCE: f64 = 0.5;

/// `None` for a text that holds no instinct.
pub(super) fn read(text: &str) -> Option<Reading> {
    let sections: Vec<_> = frontmatter::sections(text).collect();
    let headers: Vec<_> = sections.iter().map(header_of).collect();
    let mut reading = Reading::default();
    for (at, header) in headers.iter().enumerate() {
        let Some(header) = header else { continue };
        let body = sections.get(at + 1).filter(|_| headers[at + 1].is_none());
        let body = body.map_or("", |section| section.text);
        let starts_instinct =
            |field: &Field| field.starts_item && matches!(field.key.as_str(), "id" | "trigger");
        let instincts = header.chunk_by(|_, next| !starts_instinct(next));
        for instinct in instincts.filter(|fields| {
            fields::value(fields, "trigger")
                .or(fields::value(fields, "id"))
                .is_some()
        }) {
            take(&mut reading, instinct, body);
        }
    }
    headers.iter().any(Option::is_some).then_some(reading)
}

fn header_of(section: &Section) -> Option<Vec<Field>> {
    let fields = fields::fields(section);
    let has = |key: &str| fields::value(&fields, key).is_some();
    let signs = ["id", "trigger", "confidence"]
        .into_iter()
        .filter(|key| has(key));
    (signs.count() > 1).then_some(fields)
}

fn take(reading: &mut Reading, instinct: &[Field], body: &str) {
    let value = |key| fields::value(instinct, key);
    let line = instinct.first().map_or(1, |field| field.line);
    let action = value("action")
        .or(value("body"))
        .map_or_else(|| action_in(body), end_sentence);
    let name = value("id").map_or_else(|| Shaped::name_for(&action), name_from);
    let confidence = fields::word(instinct, "confidence");
    let number = confidence
        .as_ref()
        .and_then(|word| word.replace(',', ".").parse::<f64>().ok());
    if let Some(low) = number.filter(|number| *number < LEAST_CONFIDENCE) {
        return reading.lose(
            line,
            &name,
            format!("its confidence is {low}, under {LEAST_CONFIDENCE}"),
        );
    }
    let Some(trigger) = value("trigger") else {
        return reading.lose(line, &name, "it has no trigger");
    };
    if action.is_empty() {
        return reading.lose(line, &name, "it has no action");
    }
    let action = Action::new(ActionKind::Do, &reading.shorten(line, &name, &action));
    let mut card = Card::new(&name, &moment_of(trigger), action);
    let kept = [
        ("domain", value("domain").map(str::to_owned)),
        ("confidence", confidence),
    ];
    card.other.extend(
        kept.into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value?))),
    );
    let is_global = fields::word(instinct, "scope").as_deref() == Some("global");
    reading.take(
        line,
        card,
        Placement::at(if is_global {
            Scope::System
        } else {
            Scope::Project
        }),
    );
}

fn action_in(body: &str) -> String {
    let rules = prose_rules(body);
    let marked = rules
        .iter()
        .filter(|rule| rule.heading.eq_ignore_ascii_case("action"));
    let sentences: Vec<_> = marked.map(|rule| end_sentence(&rule.text)).collect();
    if sentences.is_empty() {
        flatten(body)
    } else {
        sentences.join(" ")
    }
}

/// `I am modifying code.` for `when modifying code`. A comma would be taken for the moment's end.
pub(super) fn moment_of(trigger: &str) -> String {
    const COMMA: &str = "\u{e000}";
    let guarded = trigger.replace(", ", COMMA);
    let opens_moment = |word: &str| {
        ["when", "whenever", "before", "after", "if", "while"]
            .iter()
            .any(|known| word.eq_ignore_ascii_case(known))
    };
    let is_moment = trigger.split(' ').next().is_some_and(opens_moment);
    let shaped = to_card::shape(&if is_moment {
        guarded
    } else {
        format!("when {guarded}")
    });
    let when = shaped
        .when
        .filter(|_| shaped.action.is_none() && shaped.why.is_none());
    when.map_or_else(
        || end_sentence(trigger.trim_start_matches("when ")),
        |when| when.replace(COMMA, ", "),
    )
}
