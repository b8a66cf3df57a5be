//! The tools about cards and gates. None of them writes.

use std::path::PathBuf;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fence::{self, Fenced};
use super::tool::{Tool, drawn, shown};
use crate::card::{Action, ActionKind};
use crate::change::Plan;
use crate::failure::Failure;
use crate::features::audit::check;
use crate::features::board;
use crate::features::cards::{self, Addition, PlacementRequest, Wording};
use crate::features::try_gates::{self, Attempt, NewText, Past, Scenario};
use crate::project::disk::Disk;
use crate::store::Workspace;
use crate::text::shell_quote;
use crate::view::Written;

/// List the rules (cards) in force and their budgets, or show one in full.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Board {
    /// A card's id
    id: Option<String>,
}

impl Tool for Board {
    const NAME: &'static str = "board";

    fn call(self, workspace: &Workspace) -> Result<String> {
        Ok(match self.id {
            Some(id) => shown(&board::show(workspace, &id)?),
            None => shown(&board::board(workspace)),
        })
    }
}

/// Ask what the gates would say to one of: a command, an edit, a read, a final message. Runs nothing.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Try {
    /// A shell line
    command: Option<String>,
    /// A path
    edit: Option<PathBuf>,
    /// The edited file's whole new text
    content: Option<String>,
    /// A path
    read: Option<PathBuf>,
    /// A final message
    stop: Option<String>,
    /// Gate lines to try in place of the cards'
    gates: Vec<String>,
    /// Start from what this session has done
    session: bool,
}

impl Tool for Try {
    const NAME: &'static str = "try";

    fn call(self, workspace: &Workspace) -> Result<String> {
        for path in self.edit.iter().chain(&self.read) {
            fence::admit(workspace, path)?;
        }
        let attempt = match (self.command, self.edit, self.content, self.read, self.stop) {
            (Some(line), None, None, None, None) => Attempt::Run(line),
            (None, Some(path), text, None, None) => {
                Attempt::Edit(path, text.map_or(NewText::Unknown, NewText::Whole))
            }
            (None, None, None, Some(path), None) => Attempt::Read(path),
            (None, None, None, None, Some(message)) => Attempt::Stop(message),
            _ => {
                let message = "give one of `command`, `edit` (with `content`), `read` and `stop`";
                return Err(Failure::invalid(message).into());
            }
        };
        let past = Past {
            from_session: self.session,
            ..Past::default()
        };
        let world = Fenced {
            workspace,
            disk: Disk::new(),
        };
        Ok(shown(&try_gates::run(
            workspace,
            &world,
            &self.gates,
            &Scenario { attempt, past },
        )?))
    }
}

/// Which cards this session has kept and broken so far, with the evidence.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {}

impl Tool for Check {
    const NAME: &'static str = "check";

    fn call(self, workspace: &Workspace) -> Result<String> {
        Ok(shown(&check::run(workspace, None)?))
    }
}

/// Preview a new rule as a card. Writes nothing: the user applies it.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Proposal {
    /// The moment: "I am about to commit."
    when: String,
    /// The one action
    #[serde(rename = "do")]
    action: String,
    name: Option<String>,
    why: Option<String>,
    /// Gate lines, such as "deny run npm, yarn"
    #[serde(default)]
    gates: Vec<String>,
    /// Globs, if it is about some files only
    #[serde(default)]
    paths: Vec<String>,
}

impl Proposal {
    /// The command line that writes the same card.
    fn command(&self) -> String {
        let flags = (self.name.iter().map(|name| ("name", name)))
            .chain([("when", &self.when), ("do", &self.action)])
            .chain(self.why.iter().map(|why| ("why", why)))
            .chain(self.gates.iter().map(|gate| ("gate", gate)))
            .chain(self.paths.iter().map(|glob| ("paths", glob)));
        // With `=`, a value may start with a dash.
        let flags = flags.map(|(flag, value)| format!("--{flag}={}", shell_quote(value)));
        format!("habits add {} --apply", flags.collect::<Vec<_>>().join(" "))
    }
}

impl Tool for Proposal {
    const NAME: &'static str = "propose_card";

    fn call(self, workspace: &Workspace) -> Result<String> {
        let command = self.command();
        let wording = Wording {
            name: self.name,
            when: Some(self.when),
            action: Some(Action::new(ActionKind::Do, &self.action)),
            why: self.why,
            gates: self.gates,
            ..Wording::default()
        };
        let mut addition = Addition {
            card: Addition::draft("", &wording)?,
            request: PlacementRequest {
                paths: self.paths,
                ..PlacementRequest::default()
            },
            ..Addition::default()
        };
        addition.draft_gates(workspace, "");
        let Plan { change, report } = cards::add(workspace, addition)?;
        Ok(drawn(|page| {
            Written::preview(&change, report, &workspace.project).body(page);
            page.gap();
            page.line("Nothing was written. If the user agrees, this adds the card:");
            page.commands([command]);
        }))
    }
}
