//! One question for Claude Code, with `claude -p`, in a session that can only read.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::failure::Failure;
use crate::text;
use crate::world::Slashed;

pub const PROGRAM: &str = "claude";

/// The session is not saved and runs no hook, or it would become the project's latest. It loads
/// no settings of the project, which can name programs to run, such as an `apiKeyHelper`.
#[rustfmt::skip]
const ISOLATED: &[&str] = &[
    "-p",
    "--setting-sources", "user",
    "--permission-mode", "dontAsk",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    "--settings", r#"{"disableAllHooks":true}"#,
];

/// What the model may do before it answers.
#[derive(Debug, Clone, Copy)]
pub struct Tools(&'static str);

impl Tools {
    pub const NONE: Self = Self("");
    pub const READING: Self = Self("Read,Grep,Glob");
}

/// The model's last words.
pub fn ask(
    client: &Path,
    folder: &Path,
    tools: Tools,
    prompt: &str,
    model: Option<&str>,
) -> Result<String> {
    let mut child = Command::new(client)
        .args(ISOLATED)
        .args(["--tools", tools.0])
        .args(model.map(|model| format!("--model={model}")))
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start {}", client.slashed()))?;
    let input = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // A client that leaves without reading says why in its own words.
        scope.spawn(move || input.map(|mut input| input.write_all(prompt.as_bytes())));
        child.wait_with_output()
    })?;
    let [said, complaint] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    if output.status.success() {
        return Ok(said.into_owned());
    }
    let words = text::mask(&format!("{complaint}\n{said}")).into_owned();
    let lines = words.lines().filter(|line| !line.trim().is_empty()).take(5);
    let failure = Failure::refused(format!("`claude -p` failed ({})", output.status));
    Err(lines.fold(failure, Failure::detail).into())
}
