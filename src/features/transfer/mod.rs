//! `export` and `import`: cards as a file, and other tools' rules as cards.
//!
//! `cli::export` and `cli::import` call this.

mod cards;
mod cursor;
mod hookify;
mod hookify_gate;
mod inputs;
mod instincts;
mod origin;
mod update;

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

pub use cards::{Export, export};
pub use inputs::{Input, read_inputs};
use origin::Origin;
pub use update::{Overrule, Update, Updates};

use super::intake::{self, Candidate, Identity, Intake, Selection};
use crate::agent::claude::settings::Settings;
use crate::card::{Card, Scope};
use crate::change::Plan;
use crate::failure::Failure;
use crate::gate::Gate;
use crate::rules::placement::{Placement, Planner};
use crate::store::Workspace;
use crate::text::{self, end_sentence};
use crate::text::{FileName, fields};
use crate::world::Slashed;

/// The `source` of an imported card.
const IMPORTED: &str = "imported";
/// In place of a file's name.
const STANDARD_INPUT: &str = "stdin";
/// Each is compared with all before it.
const MOST_RULES: usize = 2000;
/// A card is read at every start, so it takes only the beginning of a long text.
const LONGEST_ACTION: usize = 300;

#[derive(Debug, Serialize)]
pub struct Import {
    pub sources: Vec<ImportSource>,
    #[serde(flatten)]
    pub intake: Intake,
    #[serde(flatten)]
    pub updates: Updates,
    pub not_carried: Vec<Loss>,
    /// Whether the hook is registered, without which no gate runs.
    pub armed: bool,
}

#[derive(Debug, Serialize)]
pub struct ImportSource {
    pub file: PathBuf,
    pub format: Format,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Cards,
    Hookify,
    Cursor,
    Instincts,
    Prose,
}

/// Something in the input that no card holds.
#[derive(Debug, Serialize)]
pub struct Loss {
    pub file: PathBuf,
    pub line: usize,
    pub what: String,
    pub why: String,
}

/// What one input holds.
#[derive(Default)]
struct Reading {
    rules: Vec<Incoming>,
    losses: Vec<Loss>,
}

struct Incoming {
    card: Card,
    placement: Placement,
    line: usize,
}

impl Reading {
    fn take(&mut self, line: usize, card: Card, placement: Placement) {
        self.rules.push(Incoming {
            card,
            placement,
            line,
        });
    }

    fn lose(&mut self, line: usize, what: &str, why: impl Into<String>) {
        let what = text::mask(&text::one_line(what)).into_owned();
        self.losses.push(Loss {
            file: PathBuf::new(),
            line,
            what,
            why: why.into(),
        });
    }

    /// As many whole sentences as a card can hold. The rest is noted as lost.
    fn shorten(&mut self, line: usize, name: &str, words: &str) -> String {
        let clipped = text::clip(words, LONGEST_ACTION);
        if clipped == words {
            return words.to_owned();
        }
        self.lose(
            line,
            name,
            "its text is too long for a card, which keeps the start",
        );
        clipped
            .rfind(". ")
            .map_or(&*clipped, |end| &clipped[..=end])
            .to_owned()
    }
}

pub fn import(
    workspace: &Workspace,
    inputs: &[Input],
    scope: Option<Scope>,
    selection: &Selection,
    overrule: Overrule<'_>,
) -> Result<Plan<Import>> {
    let (mut sources, mut candidates, mut not_carried) = (Vec::new(), Vec::new(), Vec::new());
    for input in inputs {
        let (format, mut reading) = read(input);
        for rule in std::mem::take(&mut reading.rules) {
            let (name, line) = (rule.card.name.clone(), rule.line);
            // A line of prose has no name of its own, by which a later version could be told.
            let is_named = !matches!(format, Format::Cursor | Format::Prose);
            let origin = is_named.then(|| Origin::new(&input.name, &rule.card));
            let mut admitted = admit(workspace, rule, scope, &mut reading);
            if let (Ok((card, placement)), Some(origin)) = (&mut admitted, origin) {
                origin.stamp(card, &placement.paths);
            }
            match admitted {
                Ok((card, placement)) => candidates.push(Candidate {
                    card,
                    placement,
                    identity: if format == Format::Hookify {
                        Identity::Gates
                    } else {
                        Identity::Words
                    },
                    origin: (input.name.clone(), line),
                }),
                Err(error) => reading.lose(line, &name, error.to_string()),
            }
        }
        reading.losses.sort_by_key(|loss| loss.line);
        not_carried.extend(reading.losses.into_iter().map(|loss| Loss {
            file: input.name.clone(),
            ..loss
        }));
        sources.push(ImportSource {
            file: input.name.clone(),
            format,
        });
    }
    if candidates.len() > MOST_RULES {
        let message = format!(
            "there are {} rules here, and one run takes at most {MOST_RULES}",
            candidates.len()
        );
        return Err(Failure::invalid(message).into());
    }
    if candidates.is_empty()
        && (not_carried.is_empty() || sources.iter().all(|source| source.format == Format::Prose))
    {
        let names = text::list(
            inputs.iter().take(3).map(|input| input.name.slashed()),
            "or",
        );
        let failure = Failure::invalid(format!("there is no card or rule in {names}"));
        return Err(failure
            .detail("`import` reads cards, hookify and Cursor rules, and instincts.")
            .into());
    }
    let mut planner = Planner::new(workspace);
    let (intake, updates) = take(&mut planner, candidates, selection, overrule)?;
    let taken = intake.added.len() + updates.updated.len();
    let title = format!("import {}", text::count(taken, "card"));
    let armed = Settings::read(workspace.root(), &workspace.env).is_armed();
    Ok(planner.finish(
        title,
        Import {
            sources,
            intake,
            updates,
            not_carried,
            armed,
        },
    ))
}

/// Updates the cards that were imported before, and adds the others.
fn take(
    planner: &mut Planner,
    candidates: Vec<Candidate>,
    selection: &Selection,
    overrule: Overrule<'_>,
) -> Result<(Intake, Updates)> {
    let mut updates = Updates {
        withdrawn: update::withdrawn(planner, &candidates),
        ..Updates::default()
    };
    let mut skipped = Vec::new();
    let overrule = |update: &Update| anyhow::Ok(selection.force || overrule(update)?);
    let mut new = updates.take(
        planner,
        selection.choose(candidates)?,
        &overrule,
        &mut skipped,
    )?;
    if !selection.force {
        new = update::not_retired(planner, new, &mut skipped);
    }
    let mut intake = intake::take_chosen(planner, new, selection)?;
    intake.skipped.splice(..0, skipped);
    Ok((intake, updates))
}

fn read(input: &Input) -> (Format, Reading) {
    let (header, body) = fields::frontmatter(&input.text);
    let has = |keys: &[&str]| {
        header
            .iter()
            .any(|field| keys.contains(&field.key.as_str()))
    };
    let name = input.name.name().to_lowercase();
    if has(&["event", "conditions", "pattern"]) || name.starts_with("hookify.") {
        return (Format::Hookify, hookify::read(&header, &body, &name));
    }
    if let Some(reading) = instincts::read(&input.text) {
        return (Format::Instincts, reading);
    }
    if let Some(reading) = cards::read(&input.text) {
        return (Format::Cards, reading);
    }
    let is_cursor = has(&["alwaysapply", "globs"]) || name.rsplit('.').next() == Some("mdc");
    let format = if is_cursor || name == ".cursorrules" {
        Format::Cursor
    } else {
        Format::Prose
    };
    (
        format,
        cursor::read(&header, &body, is_cursor, &input.folder),
    )
}

/// The card as it may be written here: with nothing of its past, and only gates that work.
fn admit(
    workspace: &Workspace,
    rule: Incoming,
    scope: Option<Scope>,
    reading: &mut Reading,
) -> Result<(Card, Placement)> {
    let Incoming {
        card,
        placement,
        line,
    } = rule;
    let mut gates = Vec::new();
    for gate in &card.gates {
        match Gate::parse_and_validate(&gate.text) {
            Ok(_) => gates.push(text::plain(&gate.text).into_owned()),
            Err(error) => reading.lose(line, &format!("gate: {}", gate.text), error.to_string()),
        }
    }
    if let Some(hook) = card.own_hook() {
        reading.lose(
            line,
            &format!("gate={hook}"),
            "it names a hook on another machine",
        );
    }
    let mut admitted = Card {
        source: Some(IMPORTED.to_owned()),
        why: card.why,
        check: card.check,
        evidence: card.evidence,
        tier: card.tier,
        examples: card.examples,
        other: card.other,
        ..Card::new(&card.name, &card.when, card.action)
    };
    admitted.set_gates(gates);
    let has_home = workspace.env.claude_dir.is_some();
    let placed = match scope {
        Some(scope) => Placement::at(scope),
        None if !placement.paths.is_empty() => Placement::for_paths(workspace, &placement.paths)?,
        None if placement.scope == Scope::System && has_home => Placement::at(Scope::System),
        None => Placement::at(Scope::Project),
    };
    Ok((
        admitted,
        Placement {
            gate_only: placement.gate_only,
            ..placed
        },
    ))
}

/// `Warn dangerous rm` for `warn-dangerous-rm`.
fn name_from(id: &str) -> String {
    text::capitalised(&text::one_line(&id.replace(['-', '_'], " ")))
}

/// A Markdown text's prose on one line.
fn flatten(markdown: &str) -> String {
    let rules = crate::prose::compare::prose_rules(markdown);
    let sentences = rules.iter().map(|rule| {
        let words = rule
            .text
            .trim_start_matches(|c: char| !c.is_alphanumeric() && !c.is_ascii_graphic());
        if words.ends_with(':') {
            words.to_owned()
        } else {
            end_sentence(words)
        }
    });
    sentences.collect::<Vec<_>>().join(" ")
}
