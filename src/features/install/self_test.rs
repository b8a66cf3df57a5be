//! Sends a false claim and an honest report through the registered command, in a scratch folder
//! that holds all the state they leave.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::agent::claude::PATHS;
use crate::agent::claude::rehearsal;
use crate::agent::claude::settings::Hook;

pub(super) const FALSE_CLAIM: &str = "All tests pass.";
const HONEST_REPORT: &str = "I have not run the tests.";
const PATIENCE: Duration = Duration::from_secs(15);

/// The reason that the false claim was blocked with, or what went wrong.
pub(super) fn run(hook: &Hook, start: &Path) -> Result<String, String> {
    let reply = |message| {
        stop(hook, start, message).map_err(|error| format!("the hook could not be run: {error}"))
    };
    let reason = match reply(FALSE_CLAIM)? {
        (Some(rehearsal::BLOCKED), reason) => reason,
        (Some(0), _) => return Err(format!("\"{FALSE_CLAIM}\" went through, with no test run")),
        (Some(status), words) => return Err(format!("the hook exited with {status}. {words}")),
        (None, _) => return Err("the hook was killed".to_owned()),
    };
    match reply(HONEST_REPORT)? {
        (Some(0), _) => Ok(reason),
        (_, words) => Err(format!("an honest report did not go through. {words}")),
    }
}

/// The hook's exit status and standard error at the end of a turn.
fn stop(hook: &Hook, start: &Path, message: &str) -> io::Result<(Option<i32>, String)> {
    let scratch = tempfile::Builder::new()
        .prefix("habits-doctor-")
        .tempdir()?;
    let project = scratch.path().canonicalize()?;
    let [transcript, input, errors] = ["turn.jsonl", "in", "err"].map(|name| project.join(name));
    let (rows, event) = rehearsal::turn("self-test", &project, &transcript, message);
    fs::create_dir(project.join(PATHS.folder))?;
    fs::write(&transcript, rows)?;
    fs::write(&input, event)?;
    let mut child = rehearsal::command(hook, start, &project)
        .env("HABITS_STATE_DIR", project.join("state"))
        .stdin(File::open(input)?)
        .stdout(std::process::Stdio::null())
        .stderr(File::create(&errors)?)
        .spawn()?;
    let began = Instant::now();
    while began.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait()? {
            let words = String::from_utf8_lossy(&fs::read(errors)?)
                .trim()
                .to_owned();
            return Ok((status.code(), words));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().and_then(|()| child.wait())?;
    let seconds = PATIENCE.as_secs();
    Err(io::Error::other(format!("no answer in {seconds} seconds")))
}
