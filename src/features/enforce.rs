//! Putting a gate on a card, with the evidence for it.

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use crate::agent::claude::settings::Settings;
use crate::card::{Card, Example, Expectation, Scope};
use crate::change::Plan;
use crate::failure::Failure;
use crate::features::proof::{Author, Draft, Proof, Prover};
use crate::gate::{Gate, Verdict};
use crate::prose::draft;
use crate::rules::cards::{Cards, LiveCard};
use crate::rules::gates::LiveGate;
use crate::rules::placement::Planner;
use crate::sessions::backtest::{self, Summary};
use crate::sessions::select::Selection;
use crate::store::Workspace;
use crate::store::workbook::Decision;
use crate::text;

#[derive(Debug, Serialize)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key of the JSON")]
pub struct Enforced {
    pub id: String,
    pub name: String,
    pub gates: Vec<Gate>,
    /// The gates were drafted from the card's words.
    pub drafted: bool,
    pub backtest: Vec<Summary>,
    pub proof: Proof,
    /// Those that the user gave.
    #[serde(skip)]
    examples: Vec<Example>,
    /// The card had these gates already.
    pub unchanged: bool,
    /// Whether the card can stop the agent, and not only remind it.
    pub blocks: bool,
    pub paused: bool,
    /// Whether the hook is registered for the events that the gates need.
    pub armed: bool,
    pub decision: Option<String>,
    pub next: Vec<String>,
}

/// Checks or drafts the gates and proves them. This can take a while, so it needs no lock.
pub fn prepare(
    workspace: &Workspace,
    id: &str,
    lines: &[String],
    examples: Vec<Example>,
) -> Result<Enforced> {
    let cards = Cards::load(workspace);
    let card = cards.find(id)?;
    let typed = lines
        .iter()
        .map(|line| typed_gate(line).map(|(_, gate)| gate));
    let mut draft = draft_for(card, typed.collect::<Result<_, _>>()?);
    draft
        .examples
        .retain(|known| examples.iter().all(|new| new.text != known.text));
    draft.examples.splice(..0, examples.iter().cloned());
    let write_it = format!("habits enforce {} --gate 'deny run COMMAND'", card.id);
    if draft.gates.is_empty() {
        let message = format!("no gate can be drafted from the words of {}", card.id);
        return Err(Failure::refused(message)
            .at(&card.file, card.line)
            .detail("Write the gate yourself, or name a command, a file or some code on the card.")
            .next(write_it)
            .into());
    }
    let proof = Prover::new(workspace).prove(&draft, &draft.history())?;
    let proof = proof
        .unless_refused()
        .map_err(|failure| failure.next(write_it))?;
    let gates = proof.gates.clone();
    let armed = is_armed(workspace, &gates);
    let mut next = Vec::new();
    next.extend((!armed).then(|| "habits install".to_owned()));
    next.extend(
        card.is_paused()
            .then(|| format!("habits resume {}", card.id)),
    );
    Ok(Enforced {
        id: card.id.to_string(),
        name: card.name.clone(),
        backtest: proof.backtest.clone(),
        proof,
        examples,
        gates,
        drafted: lines.is_empty(),
        unchanged: false,
        blocks: false,
        paused: card.is_paused(),
        armed,
        decision: None,
        next,
    })
}

pub fn plan(
    workspace: &Workspace,
    mut report: Enforced,
    why: Option<&str>,
) -> Result<Plan<Enforced>> {
    let mut planner = Planner::new(workspace);
    let old = planner.find(&report.id)?;
    let mut card = with_gates(&old, &report.gates);
    for example in &report.examples {
        card.add_example(example.clone());
    }
    report.proof.put_examples_on(&mut card);
    report.unchanged = card.gates == old.gates && card.examples == old.examples;
    report.blocks = card.is_enforced();
    if !report.unchanged {
        let live = planner.update(&old, &card)?;
        let decision = decision(&old, &report, why);
        let file = live
            .workbook
            .add_decision(&mut planner.change, planner.today, &decision)?;
        report.decision = Some(workspace.show(&file));
        planner.log(
            &live,
            &format!("enforce {}: {}", live.id, text::list(&report.gates, "and")),
        )?;
    }
    Ok(planner.finish(format!("enforce {}", old.id), report))
}

/// A gate as the user gave it, perhaps with the `gate:` of a card's comment, and what it means.
pub fn typed_gate(line: &str) -> Result<(&str, Gate), Failure> {
    let line = line.trim();
    let line = line.strip_prefix("gate:").map_or(line, str::trim_start);
    let gate = Gate::parse_and_validate(line).map_err(|error| error.failure())?;
    Ok((line, gate))
}

/// The typed gates for a card, or else its [`blocking_draft`].
pub fn draft_for(card: &LiveCard, typed: Vec<Gate>) -> Draft {
    if typed.is_empty() {
        let author = if card.gates.is_empty() {
            Author::Machine
        } else {
            Author::User
        };
        return Draft::for_live_card(card, blocking_draft(card), author);
    }
    let mut draft = Draft::for_live_card(card, typed, Author::User);
    // What the card blocks already is the work of its other gates.
    draft
        .examples
        .retain(|it| it.expects == Expectation::Allows || card.gates.is_empty());
    draft
}

/// The gates that would make a card block: its own, made firm, or else a draft from its words.
pub fn blocking_draft(card: &Card) -> Vec<Gate> {
    let mut gates = own_gates(card);
    if gates.is_empty() {
        gates = draft::for_card(card.into());
    }
    if !card.is_enforced() {
        gates
            .iter_mut()
            .filter(|gate| !gate.verdict.blocks())
            .for_each(|gate| gate.verdict = Verdict::Deny);
    }
    gates
}

/// Those of a card's gates that can run.
pub fn own_gates(card: &Card) -> Vec<Gate> {
    card.gates
        .iter()
        .filter_map(|line| Gate::parse_and_validate(&line.text).ok())
        .collect()
}

/// How gates would have done on a card: in every project for a system card, else in this one.
pub fn trial(workspace: &Workspace, card: &LiveCard, gates: &[Gate]) -> Result<Vec<Summary>> {
    let on_card: Vec<LiveGate> = gates
        .iter()
        .map(|gate| LiveGate::on_card(gate.clone(), card, card.line))
        .collect();
    let selection = Selection {
        all: card.scope == Scope::System,
        ..Selection::default()
    };
    backtest::trial(workspace, &on_card, &selection)
}

pub fn is_armed(workspace: &Workspace, gates: &[Gate]) -> bool {
    let settings = Settings::read(workspace.root(), &workspace.env);
    gates.iter().all(|gate| settings.sees(gate.action))
}

/// A gate that differs from one of the card's only in its verdict takes that one's place.
fn with_gates(old: &Card, gates: &[Gate]) -> Card {
    let mut lines: Vec<String> = old.gates.iter().map(|line| line.text.clone()).collect();
    for gate in gates {
        let is_same_rule = |line: &&mut String| {
            Gate::parse(line).is_ok_and(|mut own| {
                own.verdict = gate.verdict;
                own == *gate
            })
        };
        match lines.iter_mut().find(is_same_rule) {
            Some(line) if Gate::parse(line).is_ok_and(|own| own == *gate) => {}
            Some(line) => *line = gate.to_string(),
            None => lines.push(gate.to_string()),
        }
    }
    let mut card = old.clone();
    card.set_gates(lines);
    card
}

fn decision(card: &Card, report: &Enforced, why: Option<&str>) -> Decision {
    let history = match card.lapses {
        Some(lapses @ 1..) => format!(
            "The card had {} while it was only written.",
            text::count(lapses as usize, "lapse")
        ),
        _ => "The card had no recorded lapse.".to_owned(),
    };
    let mut gates = String::new();
    for summary in &report.backtest {
        let _ = writeln!(gates, "    {}\n\n{}\n", summary.gate, summary.sentence());
    }
    let reason = why.map_or_else(
        || history.clone(),
        |why| format!("{} {history}", text::one_line(&text::mask(why))),
    );
    Decision {
        title: format!("Enforce {}: {}", card.id, card.name),
        related: std::iter::once(card.id.to_string())
            .chain(card.cases.iter().cloned())
            .collect(),
        sections: vec![
            ("Why", reason),
            ("Gates and their backtest", gates.trim_end().to_owned()),
        ],
    }
}
