//! Whether an edit leaves a rules file, a config or a settings file weaker than it was.

use std::path::{Path, PathBuf};

use crate::agent::claude::loading;
use crate::agent::claude::settings::{self, Layer};
use crate::agent::registration::Wiring;
use crate::agent::{AgentKind, Configuration};
use crate::card::{self, Parsed, Status};
use crate::evidence::{FileEffect, ParsedCall, Texts};
use crate::gate::{Gate, RegexBudget};
use crate::rules::weakening::{ScopedGate, config_losses};
use crate::shell::{EffectKind, is_sure_to_spare};
use crate::store::Workspace;
use crate::store::config::Config;
use crate::text::list;
use crate::world::World;

/// What a watched file holds.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WatchedContent {
    Cards,
    /// The import by which this file's gates load.
    Import(PathBuf),
    /// Nothing, and with any text in it this file's gates would not load.
    Hider(PathBuf),
    Config,
    Registration(Layer),
    /// The hooks or the settings of an agent other than Claude Code.
    OtherAgent(AgentKind),
}

/// What the edit takes away, as a clause.
pub fn loss(
    (watched, keeps): &(PathBuf, WatchedContent),
    edit: &FileEffect,
    parsed: &ParsedCall,
    workspace: &Workspace,
    world: &dyn World,
) -> Option<String> {
    let Texts {
        before,
        after,
        whole,
    } = edit.texts(world);
    let before = before.filter(|_| whole)?;
    let command = edit.command.and_then(|at| parsed.script.commands.get(at));
    if edit.effect.kind == EffectKind::Change
        && command.is_some_and(|command| is_sure_to_spare(command, &before))
    {
        return None;
    }
    let in_doubt = |what: &str| {
        Some(format!(
            "could {what}, by an edit whose result cannot be foreseen,"
        ))
    };
    match (keeps, after, &edit.effect.kind) {
        (WatchedContent::Cards, _, EffectKind::MoveTo(Some(to)))
            if stays_a_rule(edit.path(), to) =>
        {
            None
        }
        (WatchedContent::Cards | WatchedContent::Import(_), None, EffectKind::Append(_)) => None,
        (WatchedContent::Cards, Some(after), _) => lost_gate(&before, &after),
        (WatchedContent::Cards, None, _) => in_doubt("weaken a gate"),
        (WatchedContent::Import(file), Some(after), _) => dropped_import(file, &before, &after),
        (WatchedContent::Import(_), None, _) => in_doubt("drop an import that holds gates"),
        (WatchedContent::Hider(file), after, _) => {
            let name = file.file_name()?.to_str()?;
            let hides = match after {
                Some(after) => {
                    let is_copy = |own: &str| *own == *after;
                    !loading::visible(&after).is_empty()
                        && imports_named(name, &after).is_empty()
                        && !world.contents(file).is_some_and(|own| is_copy(&own))
                }
                // A link to it, or a copy of it, keeps its gates.
                None => !parsed.call.input.contains(name),
            };
            hides.then(|| {
                format!(
                    "would keep {name} and its gates from loading, for want of a line `@{name}`"
                )
            })
        }
        (WatchedContent::Config, Some(after), _) => {
            config_losses(&Config::parse(&before), &Config::parse(&after)).next()
        }
        (WatchedContent::Config, None, _) => in_doubt("loosen a gate"),
        (WatchedContent::OtherAgent(agent), Some(after), _) => {
            let files = Configuration::new(workspace.root(), &workspace.env);
            Wiring::of(*agent)?.silencing(files, watched, &after)
        }
        (WatchedContent::OtherAgent(agent), None, _) => {
            let is_at_stake = Wiring::of(*agent)?.is_at_stake(&before, &parsed.call.input);
            is_at_stake.then(|| in_doubt("turn off the hook"))?
        }
        (WatchedContent::Registration(layer), Some(after), _) => {
            settings::silencing(*layer, &before, &after)
        }
        (WatchedContent::Registration(_), None, _) => {
            let is_at_stake = !settings::armed_events(&before).is_empty()
                || settings::names_a_silencer(&parsed.call.input);
            is_at_stake.then(|| in_doubt("turn off the hook"))?
        }
    }
}

fn dropped_import(file: &Path, before: &str, after: &str) -> Option<String> {
    let name = file.file_name()?.to_str()?;
    let remaining = imports_named(name, after);
    let mut old = imports_named(name, before).into_iter();
    let lost = old.find(|target| !remaining.contains(target))?;
    Some(format!(
        "would drop the import of {lost}, and the gates that load with it,"
    ))
}

fn imports_named(name: &str, text: &str) -> Vec<String> {
    let targets = loading::imports_of(text).into_iter();
    let named = targets.filter(|target| Path::new(target).ends_with(name));
    named
        .map(|target| target.trim_start_matches("./").to_owned())
        .collect()
}

/// Any Markdown file in a rules folder is loaded, whatever its name.
fn stays_a_rule(from: &Path, to: &Path) -> bool {
    let is_rules_folder = from
        .parent()
        .is_some_and(|folder| folder.ends_with("rules"));
    is_rules_folder && from.parent() == to.parent() && from.extension() == to.extension()
}

fn live_gates(text: &str) -> Vec<ScopedGate> {
    let file_paths = loading::paths_of(text);
    let (mut live, budget) = (Vec::new(), RegexBudget::default());
    for Parsed { card, paused, .. } in card::parse(text).cards {
        if paused || card.status == Status::Retired {
            continue;
        }
        let gates = card
            .gates
            .iter()
            .filter_map(|line| Gate::validate_within(&line.text, &budget).ok());
        let scoped = gates.map(|gate| ScopedGate {
            card: Some(card.id.clone()),
            gate,
            paths: [&file_paths[..], &card.own_paths].concat(),
        });
        live.extend(scoped.filter(ScopedGate::interrupts));
    }
    live
}

pub fn lost_gate(before: &str, after: &str) -> Option<String> {
    let remaining = live_gates(after);
    let mut lost = live_gates(before);
    lost.retain(|old| !remaining.iter().any(|new| new.covers(old)));
    let named: Vec<String> = lost
        .iter()
        .map(|old| {
            format!(
                "`{}` on {}",
                old.gate,
                old.card.as_deref().unwrap_or_default()
            )
        })
        .collect();
    let shown = match named.as_slice() {
        [] => return None,
        [first, _, _, _, ..] => format!("{first} and {} more", named.len() - 1),
        few => list(few, "and"),
    };
    Some(format!("would weaken, pause or remove {shown}"))
}
