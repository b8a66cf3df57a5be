//! The user's own editor, for the commands that change a text.

use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result};

use super::{Context, Exit};
use crate::change::read_text;
use crate::failure::Failure;
use crate::project::Env;
use crate::world::Slashed;

/// Has the user edit a text, and gives the result to `save`. If that fails, their work is kept.
pub fn edit(
    context: &Context,
    help: &str,
    before: &str,
    save: impl FnOnce(&str) -> Result<Exit>,
) -> Result<Exit> {
    let usual = || {
        context
            .output
            .is_interactive()
            .then(|| if cfg!(windows) { "notepad" } else { "vi" }.to_owned())
    };
    let Some(editor) = Env::text("VISUAL")
        .or_else(|| Env::text("EDITOR"))
        .or_else(usual)
    else {
        let failure = Failure::invalid("say what to change with a flag, or set EDITOR");
        return Err(failure.next(help).into());
    };
    let draft = tempfile::Builder::new()
        .prefix("habit-")
        .suffix(".md")
        .tempfile()?
        .into_temp_path();
    std::fs::write(&draft, before)?;
    run_editor(&editor, &draft)?;
    let after = read_text(&draft)?.unwrap_or_default();
    save(&after).or_else(|error| {
        let kept = draft.keep()?;
        let mut failure = error.downcast::<Failure>()?;
        failure.file = failure.file.or(Some(kept.clone()));
        Err(failure
            .detail(format!(
                "Nothing was changed. Your text is kept in {}.",
                kept.slashed()
            ))
            .into())
    })
}

/// As git does, through the shell, since the variable may hold arguments.
fn run_editor(editor: &str, file: &Path) -> Result<()> {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    if cfg!(windows) {
        command.args(["/C", editor]);
    } else {
        command.args(["-c", &format!("{editor} \"$@\""), "editor"]);
    }
    let status = command
        .arg(file)
        .status()
        .with_context(|| format!("cannot start `{editor}`"))?;
    if !status.success() {
        return Err(Failure::refused(format!(
            "`{editor}` failed ({status}), so nothing was changed"
        ))
        .into());
    }
    Ok(())
}
