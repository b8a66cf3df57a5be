//! Has Claude Code answer the packet, and once more with what was refused.

use std::path::PathBuf;

use anyhow::Result;

use super::drafts::Drafts;
use super::{Packet, Survey};
use crate::agent::claude::headless::{self, Tools};
use crate::change::{Durability, create_private_folder, replace_file};
use crate::failure::Failure;
use crate::project::program;
use crate::text;

/// Fills the survey with the model's drafts. Returns the file that keeps them, if one could be written.
pub fn ask_model(
    survey: &mut Survey<'_>,
    model: Option<&str>,
    progress: impl Fn(String),
) -> Result<Option<PathBuf>> {
    let packet = Packet::of(survey);
    if packet.rules.is_empty() {
        return Ok(None);
    }
    let Some(client) = program::on_path(headless::PROGRAM) else {
        return Err(Failure::refused("there is no `claude` on PATH to do the drafting")
            .detail("Install Claude Code, type /habits adopt inside it, or give any model the packet:")
            .next("habits adopt --packet")
            .into());
    };
    let root = survey.workspace.root();
    let ask = |prompt: &str| -> Result<Drafts> {
        Ok(Drafts::read(&headless::ask(
            &client,
            root,
            Tools::NONE,
            prompt,
            model,
        )?)?)
    };
    progress(format!(
        "Claude is reading {}",
        text::count(packet.rules.len(), "paragraph")
    ));
    let first = ask(&packet.text)?;
    let answer = serde_json::to_string(&first)?;
    let mut proven = survey.take(first);
    if !survey.refused.is_empty() {
        let refused = text::count(survey.refused.len(), "refused draft");
        progress(format!(
            "{} proven; Claude is revising {refused}",
            survey.candidates.len()
        ));
        let refusals = serde_json::to_string(&survey.refused)?;
        let prompt = format!(
            "{}\n# Your answer\n\n{answer}\n\n# What was refused\n\n{refusals}\n\n\
             The other drafts were accepted. Answer in the same form with corrected drafts for these \
             alone, and leave out any that cannot be made right.\n",
            packet.text
        );
        // A second answer that fails must not cost the first.
        if let Ok(second) = ask(&prompt) {
            let is_retried = |file: &str, line: usize| {
                second
                    .drafts
                    .iter()
                    .any(|it| it["file"] == file && it["line"] == line)
            };
            survey.refused.retain(|it| !is_retried(&it.file, it.line));
            proven.drafts.extend(survey.take(second).drafts);
        }
    }
    Ok(save(survey, &proven))
}

fn save(survey: &Survey<'_>, drafts: &Drafts) -> Option<PathBuf> {
    let folder = survey.workspace.env.state_dir.as_ref()?.join("drafts");
    let name = text::stable_hash(survey.workspace.root().as_os_str().as_encoded_bytes());
    let file = folder.join(format!("{name:016x}.json"));
    create_private_folder(&folder).ok()?;
    replace_file(
        &file,
        &serde_json::to_vec_pretty(drafts).ok()?,
        Durability::Cached,
    )
    .ok()?;
    Some(file)
}
