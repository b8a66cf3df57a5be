//! What one card shows by itself: its trigger, its tier, its status and its scope.

use super::Subject;
use crate::card::Scope;
use crate::features::lint::{Finding, rules};
use crate::prose::compare::{Meaning, Relation};
use crate::prose::draft;
use crate::prose::vague;
use crate::rules::cards::{CardStatusReader, LiveCard};
use crate::rules::existing::Rulebook;
use crate::text;

rules! {
    VAGUE_TRIGGER = Warning("vague-trigger"),
        summary: "A card's `When` is no moment that the agent can notice",
        explanation: "A habit is set off by a command, a file or a step, such as \"I am about to \
            commit\". \"Always\" and \"when it matters\" set off nothing. A card with a gate is \
            passed over, since the gate finds the moment.";

    GATEABLE_CARD = Warning("gateable-card"),
        summary: "A card is only written, and a gate could hold it",
        explanation: "A written rule is followed most of the time, and a gate every time. `habits \
            enforce` shows what the drafted gate would have caught before it writes anything.";

    SERVED_PROBATION = Warning("served-probation"),
        summary: "A card on probation has had no lapse in 30 days and 10 sessions",
        explanation: "The repair has held. The board shows the card as active already, and `habits \
            resume` writes that in its file, for those who do not have your transcripts.";

    SESSION_CARD = Warning("session-card"),
        summary: "A card will end with its session",
        explanation: "If it should hold next time too, move it to the project. Otherwise there is \
            nothing to do.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let standing = CardStatusReader::of(subject.workspace);
    let (passing, lasting): (Vec<&LiveCard>, Vec<_>) =
        (subject.cards()).partition(|card| card.scope == Scope::Session);
    let each = |card: &&LiveCard| [vague(card), gateable(card), served(card, &standing)];
    let findings = lasting.iter().flat_map(each).flatten();
    findings.chain(to_keep(subject, &passing)).collect()
}

fn is_only_written(card: &LiveCard) -> bool {
    card.gates.is_empty() && card.hook.is_none()
}

fn vague(card: &LiveCard) -> Option<Finding> {
    let faults = vague::vagueness(&card.when);
    // A card with no moment at all is for `lint`.
    let fault = (faults.first()).filter(|_| is_only_written(card) && !card.when.is_empty())?;
    let finding = VAGUE_TRIGGER.on(card, format!("{} has a vague trigger", card.id));
    Some(
        finding
            .help(fault.to_string())
            .next(card.id.command("edit", "--when MOMENT")),
    )
}

fn gateable(card: &LiveCard) -> Option<Finding> {
    let gates = is_only_written(card).then(|| draft::for_card((&card.card).into()));
    let gates = gates.filter(|gates| !gates.is_empty())?;
    let lines = text::list(gates.iter().map(|gate| format!("`{gate}`")), "and");
    let finding = GATEABLE_CARD.on(card, format!("a gate could hold {}", card.id));
    Some(
        finding
            .help(format!("the draft is {lines}"))
            .next(card.id.command("enforce", "")),
    )
}

fn served(card: &LiveCard, standing: &CardStatusReader<'_>) -> Option<Finding> {
    let lapse = card
        .last_lapse
        .filter(|_| standing.is_off_probation(card))?;
    let finding = SERVED_PROBATION.on(card, format!("{} has served its probation", card.id));
    Some(
        finding
            .help(format!("its last lapse was on {lapse}"))
            .next(card.id.command("resume", "")),
    )
}

fn to_keep(subject: &Subject, passing: &[&LiveCard]) -> Vec<Finding> {
    if passing.is_empty() {
        return Vec::new();
    }
    let rulebook = Rulebook::of(subject.workspace, subject.cards());
    let is_new = |card: &&&LiveCard| {
        let answer = rulebook.answer(&Meaning::from(&card.card), &[]);
        !matches!(answer, Some((Relation::Same, _)))
    };
    let offer = |card: &&LiveCard| {
        let finding = SESSION_CARD.on(card, format!("{} will end with its session", card.id));
        finding.next(card.id.command("move", "--to project"))
    };
    passing.iter().filter(is_new).map(offer).collect()
}
