//! The hook: one event in, one answer out. Each kind of event has a file.
//!
//! Whatever goes wrong here, the agent goes ahead and the user is told.
//! `lib::run` calls this for `habits hook`, which an agent runs around each tool call.

mod after_call;
mod before_call;
mod blocked;
mod briefing;
mod prompt;
mod receipt;
mod relay;
mod run;
mod scripts;
mod start;
mod stop;
mod tamper;
mod task;
mod verdicts;
mod warning;

use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;

use crate::agent::claude::PATHS;
use crate::agent::{AgentKind, HookEvent, HookRequest, HookResponse, own_session};
use crate::project::Env;
use crate::project::disk::Disk;
use crate::store::journal::Journal;
use crate::view::hook::{self as view, HookWarning};
use relay::Relay;
use run::HookRun;

/// Thirty times the longest tool result seen.
const LARGEST_INPUT: u64 = 64 << 20;

pub fn run() -> ExitCode {
    if io::stdin().is_terminal() {
        return view::explain();
    }
    warning::silence_panics();
    let env = Env::read(&PATHS);
    let named = named_agent();
    let request = warning::guarded(|| read_request(named, &env)).flatten();
    let (agent, session, event) = match &request {
        Ok(HookRequest { origin, .. }) => (
            origin.agent,
            origin.session.clone(),
            origin.event_name.clone(),
        ),
        Err(_) => (named.unwrap_or_default(), own_session(), String::new()),
    };
    let answered = request.and_then(|request| warning::guarded(|| answer(request, &env)));
    let (mut answer, warnings) = answered.unwrap_or_else(|it| (HookResponse::default(), vec![it]));
    let journal = session.and_then(|session| Journal::of(&env, &session));
    warning::tell(&warnings, journal.as_ref(), &mut answer);
    view::send(&agent.wire(answer, &event))
}

/// The NAME of `--agent NAME`. Without one, the input shows who sent it.
fn named_agent() -> Option<AgentKind> {
    let last = std::env::args_os().next_back()?;
    AgentKind::named(last.to_str()?.trim_start_matches("--agent="))
}

fn read_request(named: Option<AgentKind>, env: &Env) -> Result<HookRequest, HookWarning> {
    let mut input = Vec::with_capacity(16 << 10);
    let read = io::stdin().take(LARGEST_INPUT + 1).read_to_end(&mut input);
    // Claude Code takes a pipe that is closed on it for a failed hook.
    if read.is_err() || input.len() as u64 > LARGEST_INPUT {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
    }
    match read {
        Err(error) => Err(format!("its input cannot be read ({error})")),
        Ok(size) if size as u64 > LARGEST_INPUT => Err(format!(
            "its input is over the limit of {} MiB",
            LARGEST_INPUT >> 20
        )),
        Ok(_) => HookRequest::parse(&input, named, env).map_err(|error| error.to_string()),
    }
    .map_err(HookWarning::Input)
}

fn answer(
    HookRequest { origin, event }: HookRequest,
    env: &Env,
) -> (HookResponse, Vec<HookWarning>) {
    let workspace = run::workspace(&origin, env);
    let disk = Disk::new();
    let run = HookRun::new(&workspace, &disk, origin);
    let relay = Relay::of(&run, &event);
    let mut answer = match event {
        HookEvent::Start(start) => start::answer(&run, start),
        HookEvent::Prompt(events) => prompt::answer(&run, &events),
        HookEvent::UsersCommand(command) => prompt::users_command(&run, &command),
        HookEvent::UsersOutput(output) => prompt::users_output(&run, output),
        HookEvent::BeforeCall(call) => before_call::answer(&run, &call),
        HookEvent::AfterCall(call, outcome) => after_call::answer(&run, call, outcome),
        HookEvent::Stop(stop) => stop::answer(&run, stop),
        HookEvent::Other => HookResponse::default(),
    };
    if let Some(relay) = relay {
        run.apart(|| relay.add_to(&mut answer, &run));
    }
    (answer, run.into_warnings())
}
