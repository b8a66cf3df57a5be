//! Builds calls and outcomes from an agent's own terms.

use std::path::Path;

use super::Origin;
use super::json::Field;
use crate::evidence::{Call, Original, Outcome, Status, Tool};
use crate::shell::PatchedFile;
use crate::text::stable_hash;

/// Who makes a call, and where.
#[derive(Clone, Copy)]
pub(super) struct Caller<'a> {
    pub id: &'a str,
    pub cwd: &'a Path,
    pub subagent: Option<&'a str>,
}

impl<'a> Caller<'a> {
    pub fn at_hook(id: &'a str, origin: &'a Origin) -> Self {
        Self {
            id,
            cwd: &origin.cwd,
            subagent: origin.subagent.as_deref(),
        }
    }

    pub fn in_transcript(id: &'a str, setting: &'a super::Setting) -> Self {
        Self {
            id,
            cwd: &setting.cwd,
            subagent: setting.subagent.as_deref(),
        }
    }

    /// A tool that gates understand gets their name for it, and any other keeps `name`.
    pub fn call(self, name: &str, tool: Option<Tool>, input: Field) -> Call {
        Call {
            id: self.id.to_owned(),
            name: tool.as_ref().map_or(name, |it| it.name()).to_owned(),
            tool: tool.unwrap_or(Tool::Other),
            input: input.json().into_owned(),
            cwd: self.cwd.to_owned(),
            subagent: self.subagent.map(str::to_owned),
        }
    }

    /// A call whose input the agent does not give as JSON.
    pub fn bare(self, tool: Tool) -> Call {
        Call {
            id: self.id.to_owned(),
            subagent: self.subagent.map(str::to_owned),
            ..Call::supposed(tool, self.cwd)
        }
    }
}

/// An id for a call that has none. Two copies of the hook get the same input, time and all.
pub(super) fn made_up_id(payload: Field) -> String {
    format!("{:016x}", stable_hash(&*payload.json()))
}

pub(super) fn patch(text: &str, cwd: &Path) -> Option<Tool> {
    let files = PatchedFile::all_in(text, cwd);
    (!files.is_empty()).then_some(Tool::Patch(files))
}

/// The filters of a search whose input is spelled as ripgrep's flags are.
pub(super) fn search_filters(input: Field) -> Vec<String> {
    let globs = input.get("glob").string().unwrap_or_default();
    // Outside braces, a comma separates globs as a space does.
    let globs = globs.split(|it| it == ' ' || (it == ',' && !globs.contains('{')));
    let globs = globs
        .filter(|it| !it.is_empty())
        .map(|it| format!("--glob={it}"));
    let kind = input.get("type").string().map(|it| format!("--type={it}"));
    let case = input.get("-i").is_true().then(|| "-i".to_owned());
    globs.chain(kind).chain(case).collect()
}

/// An MCP tool as a `use` gate spells it.
pub(super) fn mcp_name(server: &str, tool: &str) -> String {
    format!("mcp__{server}__{tool}")
}

/// With no exit status, only the output can tell how a command ended.
pub(super) fn exited(code: Option<i32>) -> Status {
    match code {
        Some(0) => Status::Ok,
        Some(_) => Status::Failed { code },
        None => Status::Excused,
    }
}

pub(super) fn outcome(status: Status, output: impl Into<String>) -> Outcome {
    Outcome {
        status,
        output: output.into(),
        cut: false,
        original: Original::Unknown,
    }
}

/// The number that follows the first `lead` in a text.
pub(super) fn number_after(text: &str, lead: &str) -> Option<i32> {
    leading_number(text.split_once(lead)?.1)
}

pub(super) fn leading_number(text: &str) -> Option<i32> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '-');
    text[..end.unwrap_or(text.len())].parse().ok()
}
