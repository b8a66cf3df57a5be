//! Sends a false claim and an honest report through the registered command, in a scratch folder
//! that holds all the state they leave.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::agent::claude::PATHS;
use crate::agent::claude::rehearsal;
use crate::agent::claude::settings::Hook;
use crate::agent::registration::Wiring;
use crate::card::{Action, ActionKind, Card, Id};
use crate::change::existing_path;
use crate::project::Env;
use crate::store::Workspace;
use crate::store::workbook::Workbook;

const FORBIDDEN: &str = "forbidden-command";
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
    let (_scratch, project) = scratch()?;
    let transcript = project.join("turn.jsonl");
    let (rows, event) = rehearsal::turn("self-test", &project, &transcript, message);
    fs::write(&transcript, rows)?;
    let ended = finish(rehearsal::command(hook, start, &project), &event, &project)?;
    Ok((ended.status, ended.errors))
}

/// For another agent: the reason with which a command that a card forbids was blocked, or what went
/// wrong.
pub(super) fn run_for(wiring: Wiring, line: &str, env: &Env) -> Result<String, String> {
    let answer = |command| {
        let ended = before_command(wiring, line, command, env);
        ended.map_err(|error| format!("the hook could not be run: {error}"))
    };
    let (forbidden, allowed) = (answer(FORBIDDEN)?, answer("ls")?);
    match [&forbidden, &allowed].map(|it| Wiring::refusal_in(&it.output)) {
        [Some(reason), None] if allowed.status == Some(0) => Ok(reason),
        [None, _] => Err(format!(
            "a forbidden command went through. {}",
            forbidden.errors
        )),
        [Some(_), _] => Err(format!(
            "a harmless command did not go through. {}",
            allowed.errors
        )),
    }
}

fn before_command(wiring: Wiring, line: &str, command: &str, env: &Env) -> io::Result<Ended> {
    let (_scratch, project) = scratch()?;
    let mut card = Card::new(
        "Self-test",
        "doctor asks.",
        Action::new(ActionKind::Do, "Refuse."),
    );
    card.id = Id::mint("PRJ", 1);
    card.set_gates([format!("deny run {FORBIDDEN}")]);
    let workbook = Workspace::at(project.clone(), env.clone()).workbook();
    fs::create_dir_all(&workbook)?;
    fs::write(Workbook::at(workbook).gates_file(), card.render())?;
    let mut hook = Wiring::start(line);
    hook.current_dir(&project);
    hook.env(PATHS.folder_variable, project.join("config"));
    finish(hook, &wiring.rehearsal(command, &project), &project)
}

/// An empty project, which lasts as long as the first of these.
fn scratch() -> io::Result<(TempDir, PathBuf)> {
    let scratch = tempfile::Builder::new()
        .prefix("habits-doctor-")
        .tempdir()?;
    let project = existing_path(scratch.path())?;
    fs::create_dir(project.join(PATHS.folder))?;
    Ok((scratch, project))
}

struct Ended {
    status: Option<i32>,
    output: String,
    errors: String,
}

fn finish(mut hook: Command, event: &str, project: &Path) -> io::Result<Ended> {
    let [input, output, errors] = ["in", "out", "err"].map(|name| project.join(name));
    fs::write(&input, event)?;
    let mut child = hook
        .env("HABITS_STATE_DIR", project.join("state"))
        .stdin(File::open(input)?)
        .stdout(File::create(&output)?)
        .stderr(File::create(&errors)?)
        .spawn()?;
    let text = |file| io::Result::Ok(String::from_utf8_lossy(&fs::read(file)?).trim().to_owned());
    let began = Instant::now();
    while began.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait()? {
            return Ok(Ended {
                status: status.code(),
                output: text(output)?,
                errors: text(errors)?,
            });
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().and_then(|()| child.wait())?;
    let seconds = PATIENCE.as_secs();
    Err(io::Error::other(format!("no answer in {seconds} seconds")))
}
