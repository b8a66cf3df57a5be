//! `profile`: the project's facts, kept in a block of a file, and the language to answer in.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use crate::agent::claude::{INSTRUCTIONS, PATHS};
use crate::card::{Action, ActionKind, Card, Scope};
use crate::change::{Change, Plan};
use crate::failure::Failure;
use crate::rules::cards::Cards;
use crate::rules::placement::{Placement, Planner};
use crate::rules::profile::{Block, END, Profile, USUAL_FILES};
use crate::store::Workspace;
use crate::text::{self, Newline};

const LANGUAGE_SOURCE: &str = "profile";
const LANGUAGE_NAME: &str = "Answer in ";
const LONGEST_LANGUAGE: usize = 40;
const LANGUAGE_CODES: &str = "ar=Arabic cs=Czech da=Danish de=German en=English es=Spanish fi=Finnish fr=French \
    hi=Hindi id=Indonesian it=Italian ja=Japanese ko=Korean nl=Dutch pl=Polish pt=Portuguese ru=Russian \
    sv=Swedish tr=Turkish uk=Ukrainian vi=Vietnamese zh=Chinese";

#[derive(Debug, Serialize)]
pub struct Overview {
    #[serde(flatten)]
    pub profile: Profile,
    /// The language to answer in, if a card sets one.
    pub language: Option<String>,
    pub conventions: Vec<Convention>,
    /// The files whose block no longer gives these facts.
    pub stale: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Convention {
    pub id: String,
    pub name: String,
}

/// What `--sync` and `--language` did.
#[derive(Debug, Default, Serialize)]
pub struct Updated {
    pub synced: Vec<String>,
    pub current: Vec<String>,
    pub card: Option<Convention>,
    pub unchanged_card: bool,
}

#[derive(Debug, Default, clap::Args)]
pub struct ProfileRequest {
    /// Refresh these facts in a marked block [default: in CLAUDE.md, AGENTS.md or README.md]
    #[arg(long, value_name = "FILE", num_args = 0..)]
    pub sync: Option<Vec<PathBuf>>,
    /// Set the language that the agent answers in, as a card
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// Where that card goes [default: project]
    #[arg(long, ignore_case = true, requires = "language", value_parser = Scope::wide())]
    pub scope: Option<Scope>,
    /// Retire this card to make room for it
    #[arg(long, value_name = "ID", requires = "language")]
    pub replace: Option<String>,
}

pub fn overview(workspace: &Workspace) -> Overview {
    let (mut profile, cards) = (Profile::of(workspace), Cards::load(workspace));
    let is_stale = |name: &&str| {
        let text = crate::change::read_text(&workspace.root().join(name))
            .ok()
            .flatten()
            .unwrap_or_default();
        matches!(Block::find(&text), Block::Present { span, .. } if !profile.is_stated_by(&text[span.clone()]))
    };
    let stale = USUAL_FILES
        .into_iter()
        .filter(is_stale)
        .map(str::to_owned)
        .collect();
    // Not in a block, since each clone of a project may have another folder.
    let folder = || Some(workspace.root().file_name()?.to_string_lossy().into_owned());
    profile.name = profile.name.or_else(folder);
    let live = || cards.iter().filter(|card| !card.paused);
    let own = live().filter(|card| matches!(card.scope, Scope::Project | Scope::Path));
    let spoken = live()
        .filter_map(|card| Some((card.scope, language_of(card)?)))
        .max_by_key(|(scope, _)| *scope);
    Overview {
        profile,
        language: spoken.map(|(_, language)| language.to_owned()),
        conventions: own.map(|card| Convention::of(card)).collect(),
        stale,
    }
}

pub fn update(workspace: &Workspace, request: &ProfileRequest) -> Result<Plan<Updated>> {
    let (mut planner, mut updated) = (Planner::new(workspace), Updated::default());
    if let Some(language) = &request.language {
        set_language(
            &mut planner,
            &language_name(language)?,
            request,
            &mut updated,
        )?;
    }
    if let Some(named) = &request.sync {
        let profile = Profile::of(workspace);
        for file in files_to_sync(workspace, named, &mut planner.change)? {
            let changed = sync(&mut planner.change, &file, &profile)?;
            let list = if changed {
                &mut updated.synced
            } else {
                &mut updated.current
            };
            list.push(workspace.show(&file));
        }
    }
    Ok(planner.finish("profile", updated))
}

fn files_to_sync(
    workspace: &Workspace,
    named: &[PathBuf],
    change: &mut Change,
) -> Result<Vec<PathBuf>> {
    if !named.is_empty() {
        return Ok(named.iter().map(|file| workspace.resolve(file)).collect());
    }
    let (mut existing, mut marked) = (None, Vec::new());
    for file in USUAL_FILES.map(|name| workspace.root().join(name)) {
        let Some(text) = change.read(&file)? else {
            continue;
        };
        existing.get_or_insert_with(|| file.clone());
        marked.extend((Block::find(&text) != Block::Absent).then_some(file));
    }
    let Some(first) = existing else {
        let failure =
            Failure::refused("there is no CLAUDE.md, AGENTS.md or README.md to hold the profile");
        return Err(failure.next("habits profile --sync README.md").into());
    };
    Ok(if marked.is_empty() {
        vec![first]
    } else {
        marked
    })
}

/// Says whether the file had to change.
fn sync(change: &mut Change, file: &Path, profile: &Profile) -> Result<bool> {
    let old = change.read(file)?;
    let name = file.file_name().unwrap_or_default();
    if old.is_none()
        && [INSTRUCTIONS, PATHS.local_instructions]
            .iter()
            .any(|hiding| name.eq_ignore_ascii_case(hiding))
    {
        let failure =
            Failure::refused("`habits` never creates a CLAUDE.md, which would hide an AGENTS.md");
        return Err(failure
            .in_file(file)
            .next("habits profile --sync README.md")
            .into());
    }
    let mut text = old.unwrap_or_default();
    let newline = Newline::of(&text);
    match Block::find(&text) {
        Block::Present { span, .. } if profile.is_stated_by(&text[span.clone()]) => {
            return Ok(false);
        }
        Block::Present { span, .. } => text.replace_range(span, &profile.block(newline)),
        Block::Unclosed { line } => {
            let failure = Failure::invalid("the profile's block starts here and has no end");
            return Err(failure
                .at(file, line)
                .detail(format!("Put `{END}` after its last line."))
                .into());
        }
        Block::Absent => {
            while !text.is_empty() && !text.ends_with(&newline.as_str().repeat(2)) {
                text.push_str(newline.as_str());
            }
            text.extend([profile.block(newline).as_str(), newline.as_str()]);
            if Block::find(&text) == Block::Absent {
                return Err(Failure::invalid(
                    "the file ends inside a code fence that is never closed",
                )
                .in_file(file)
                .into());
            }
        }
    }
    change.write(file, &text).map(|()| true)
}

fn language_of(card: &Card) -> Option<&str> {
    card.name.strip_prefix(LANGUAGE_NAME)
}

fn language_name(typed: &str) -> Result<String> {
    let typed = text::one_line(typed);
    if !typed.starts_with(char::is_alphabetic) || typed.chars().count() > LONGEST_LANGUAGE {
        return Err(
            Failure::invalid("`--language` takes the name of a language, such as German").into(),
        );
    }
    let mut codes = LANGUAGE_CODES
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='));
    let known = codes
        .find(|(code, name)| typed.eq_ignore_ascii_case(code) || typed.eq_ignore_ascii_case(name));
    Ok(known.map_or(typed, |(_, name)| name.to_owned()))
}

fn set_language(
    planner: &mut Planner,
    language: &str,
    request: &ProfileRequest,
    updated: &mut Updated,
) -> Result<()> {
    let action =
        format!("Write in {language}, and leave code, identifiers and commands as they are.");
    let card = Card {
        source: Some(LANGUAGE_SOURCE.to_owned()),
        check: Some(format!("each message to the user is in {language}")),
        ..Card::new(
            &format!("{LANGUAGE_NAME}{language}"),
            "I write a message to the user.",
            Action::new(ActionKind::Do, &action),
        )
    };
    let scope = request.scope.unwrap_or_default();
    let earlier = planner
        .cards()
        .iter()
        .find(|live| live.scope == scope && language_of(live).is_some());
    let live = match earlier.cloned() {
        Some(old) if old.name == card.name => {
            updated.unchanged_card = true;
            old
        }
        Some(old) => {
            let new = Card {
                name: card.name,
                action: card.action,
                check: card.check,
                lapses: None,
                ..old.card.clone()
            };
            let live = planner.update(&old, &new)?;
            planner.log(&live, &format!("edit {}: {}", live.id, live.name))?;
            live
        }
        None => {
            if let Some(id) = &request.replace {
                planner.retire(&planner.find(id)?, &format!("replaced by {}", card.name))?;
            }
            planner.add(card, &Placement::at(scope))?
        }
    };
    updated.card = Some(Convention::of(&live));
    Ok(())
}

impl Convention {
    fn of(card: &Card) -> Self {
        Self {
            id: card.id.to_string(),
            name: card.name.clone(),
        }
    }
}
