//! The hook: one event in, one answer out. Each kind of event has a file.
//!
//! Whatever goes wrong here, the agent goes ahead and the user is told.

mod after_call;
mod before_call;
mod briefing;
mod prompt;
mod start;
mod stop;
mod tamper;
mod task;
mod trouble;
mod verdicts;
mod visit;

use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;

use crate::agent::claude::protocol::{Answer, Occasion, Request, own_session};
use crate::project::Env;
use crate::project::disk::Disk;
use crate::store::journal::Journal;
use crate::view::hook::{self as view, Trouble};
use visit::Visit;

/// Thirty times the longest tool result seen.
const LARGEST_INPUT: u64 = 64 << 20;

pub fn run() -> ExitCode {
    if io::stdin().is_terminal() {
        return view::explain();
    }
    trouble::silence_panics();
    let env = Env::read();
    let request = trouble::guarded(|| read_request(&env)).flatten();
    let (session, event) = match &request {
        Ok(Request { origin, .. }) => (origin.session.clone(), origin.event.clone()),
        Err(_) => (own_session(), String::new()),
    };
    let answered = request.and_then(|request| trouble::guarded(|| answer(request, &env)));
    let (mut answer, troubles) = answered.unwrap_or_else(|it| (Answer::default(), vec![it]));
    let journal = session.and_then(|session| Journal::of(&env, &session));
    trouble::tell(&troubles, journal.as_ref(), &mut answer);
    view::send(&answer.wire(&event))
}

fn read_request(env: &Env) -> Result<Request, Trouble> {
    let mut input = Vec::with_capacity(16 << 10);
    let read = io::stdin().take(LARGEST_INPUT + 1).read_to_end(&mut input);
    // The client takes a pipe that is closed on it for a failed hook.
    if read.is_err() || input.len() as u64 > LARGEST_INPUT {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
    }
    match read {
        Err(error) => Err(format!("its input cannot be read ({error})")),
        Ok(size) if size as u64 > LARGEST_INPUT => Err(format!(
            "its input is over the limit of {} MiB",
            LARGEST_INPUT >> 20
        )),
        Ok(_) => Request::parse(&input, env).map_err(|error| error.to_string()),
    }
    .map_err(Trouble::Input)
}

fn answer(Request { origin, occasion }: Request, env: &Env) -> (Answer, Vec<Trouble>) {
    let workspace = visit::workspace(&origin, env);
    let disk = Disk::new();
    let visit = Visit::new(&workspace, &disk, origin);
    let answer = match occasion {
        Occasion::Start(start) => start::answer(&visit, start),
        Occasion::Prompt(events) => prompt::answer(&visit, &events),
        Occasion::UsersCommand(command) => prompt::users_command(&visit, &command),
        Occasion::UsersOutput(output) => prompt::users_output(&visit, output),
        Occasion::BeforeCall(call) => before_call::answer(&visit, &call),
        Occasion::AfterCall(call, outcome) => after_call::answer(&visit, call, outcome),
        Occasion::Stop(stop) => stop::answer(&visit, stop),
        Occasion::Other => Answer::default(),
    };
    (answer, visit.into_troubles())
}
