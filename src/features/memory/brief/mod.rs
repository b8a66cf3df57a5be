//! `habits brief`: one prompt from what is known about the project, within a budget of tokens.
//!
//! `cli::brief` and the MCP server call this.

mod gather;

use anyhow::Result;
use serde::Serialize;

use crate::store::Workspace;
use crate::text;

pub const USUAL_TOKENS: usize = 4000;

#[derive(Debug)]
pub struct BriefRequest<'a> {
    /// Topics and files.
    pub subjects: &'a [String],
    pub tokens: usize,
    /// Whether a file that is named may lie outside the project and the workbooks.
    pub reaches_outside: bool,
}

#[derive(Debug, Serialize)]
pub struct Brief {
    pub text: String,
    pub tokens: usize,
    pub budget: usize,
    pub included: Vec<Part>,
    pub left_out: Vec<LeftOut>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Part {
    pub kind: PartKind,
    pub name: String,
    pub tokens: usize,
    #[serde(skip)]
    text: String,
    /// Under a tight budget the lower goes in first.
    #[serde(skip)]
    rank: usize,
    /// The part that imports it, without which it is not wanted.
    #[serde(skip)]
    importers: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PartKind {
    Profile,
    Task,
    Card,
    Note,
    File,
}

#[derive(Debug, Serialize)]
pub struct LeftOut {
    pub name: String,
    pub reason: String,
}

impl Part {
    fn new(kind: PartKind, name: &str, rank: usize, text: &str) -> Self {
        let text = format!("{}\n\n", text::mask(&text::plain(text.trim_end())));
        Self {
            kind,
            name: name.to_owned(),
            tokens: text::tokens(&text),
            text,
            rank,
            importers: Vec::new(),
        }
    }
}

pub fn assemble(workspace: &Workspace, request: &BriefRequest) -> Result<Brief> {
    let (parts, mut left_out) = gather::all(workspace, request)?;
    let mut by_rank: Vec<&Part> = parts.iter().collect();
    by_rank.sort_by_key(|part| part.rank);
    let (mut chosen, mut room) = (Vec::new(), request.tokens);
    for part in by_rank {
        let is_wanted = part.importers.is_empty()
            || part
                .importers
                .iter()
                .any(|importer| chosen.contains(&importer));
        let reason = match room.checked_sub(part.tokens) {
            _ if !is_wanted => "what imports it was left out".to_owned(),
            None => format!("its {} do not fit", text::count(part.tokens, "token")),
            Some(left) => {
                room = left;
                chosen.push(&part.name);
                continue;
            }
        };
        left_out.push(LeftOut {
            name: part.name.clone(),
            reason,
        });
    }
    let included: Vec<Part> = parts
        .iter()
        .filter(|part| chosen.contains(&&part.name))
        .cloned()
        .collect();
    let text = included
        .iter()
        .map(|part| part.text.as_str())
        .collect::<String>()
        .trim_end()
        .to_owned();
    Ok(Brief {
        tokens: text::tokens(&text),
        text,
        budget: request.tokens,
        included,
        left_out,
    })
}
