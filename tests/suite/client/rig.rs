//! Runs Claude Code in a sandbox, one turn at a time.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};

use super::model::Model;
pub use super::model::{Reply, Request};
use crate::install::{SYSTEM_PATH, script};
use crate::support::{Run, Sandbox};

const ALLOWED_TOOLS: &str = "Bash,Read,Edit,Write,Agent,Skill";

/// Claude Code is heavy, so its tests take turns.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

pub struct Client {
    pub sandbox: Sandbox,
    /// The folder that Claude Code starts in.
    pub start: PathBuf,
    /// The arguments of every turn. At first they allow the usual tools.
    pub args: Vec<String>,
    pub(super) binary: PathBuf,
    pub(super) model: Model,
    _turn: MutexGuard<'static, ()>,
}

/// What the model was sent in one turn.
#[derive(Debug)]
pub struct Turn {
    /// One for each reply of the main agent.
    pub requests: Vec<Request>,
    pub subagent_requests: Vec<Request>,
}

impl Client {
    /// A client that knows nothing of `habits`.
    pub fn bare() -> Self {
        let binary = std::env::var_os("HABITS_TEST_CLIENT")
            .expect("set HABITS_TEST_CLIENT to the path of the claude binary");
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut sandbox, model) = (Sandbox::new(), Model::start());
        sandbox.set_var("PATH", SYSTEM_PATH);
        // Claude Code stamps its transcript by the real clock.
        sandbox.set_var("HABITS_NOW", "");
        sandbox.set_var("SHELL", "/bin/bash");
        sandbox.set_var("ANTHROPIC_BASE_URL", format!("http://{}", model.address));
        sandbox.set_var("ANTHROPIC_API_KEY", "placeholder");
        sandbox.set_var("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
        Self {
            start: sandbox.root.clone(),
            args: vec!["--allowedTools".into(), ALLOWED_TOOLS.into()],
            binary: std::path::absolute(binary).unwrap(),
            sandbox,
            model,
            _turn: turn,
        }
    }

    /// After `./install.sh --apply`, with the binary's folder not on `PATH`.
    pub fn installed() -> Self {
        let client = Self::bare();
        script(&client, "install.sh", &["--apply"]).ok();
        client
    }

    pub fn put_on_path(&mut self, folder: &Path) {
        let path = format!("{}:{SYSTEM_PATH}", folder.display());
        self.sandbox.set_var("PATH", path);
    }

    /// Runs one of Claude Code's own commands.
    pub fn claude(&self, args: &[&str], input: &str) -> Run {
        let mut command = self.sandbox.command(&self.binary);
        command.current_dir(&self.start).args(args);
        self.sandbox.finish(command, input)
    }

    /// Runs a command of `habits` that starts Claude Code, and gives what the model was sent.
    pub fn asked_by_habits(
        &mut self,
        args: &[&str],
        replies: impl IntoIterator<Item = Reply>,
    ) -> (Run, Vec<Request>) {
        let folder = self.binary.parent().unwrap().to_owned();
        self.put_on_path(&folder);
        self.model.script.lock().unwrap().main = replies.into_iter().collect();
        let run = self.sandbox.habits(args);
        let script = std::mem::take(&mut *self.model.script.lock().unwrap());
        (run, script.requests)
    }

    /// Has the model answer the next command's requests although they offer no tools.
    pub fn expect_no_tools(&self) {
        self.model.script.lock().unwrap().has_no_tools = true;
    }

    /// Scripts the subagents of the next turn.
    pub fn subagent_replies(&self, replies: impl IntoIterator<Item = Reply>) {
        self.model.script.lock().unwrap().subagent.extend(replies);
    }

    /// A new session of one turn. Add `--continue` to `args` to go on with the last one.
    #[track_caller]
    pub fn turn(&self, prompt: &str, replies: impl IntoIterator<Item = Reply>) -> Turn {
        self.model.script.lock().unwrap().main = replies.into_iter().collect();
        let args: Vec<_> = self.args.iter().map(String::as_str).chain(["-p"]).collect();
        let run = self.claude(&args, prompt).ok();
        let script = std::mem::take(&mut *self.model.script.lock().unwrap());
        assert!(
            !script.requests.is_empty(),
            "the model was never asked: {run:?}"
        );
        let (subagent_requests, requests) =
            (script.requests.into_iter()).partition(|request| request.is_subagent);
        Turn {
            requests,
            subagent_requests,
        }
    }
}

impl Deref for Client {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Request {
    /// All the text that the model was sent, but for the tools.
    pub fn text(&self) -> String {
        strings(&self.body["system"]) + &strings(&self.body["messages"])
    }

    /// What came after the model's last reply: a tool's result, or a hook's words.
    pub fn news(&self) -> String {
        let messages = self.body["messages"].as_array().unwrap();
        let since = messages.rsplit(|it| it["role"] == "assistant").next();
        since.unwrap().iter().map(strings).collect()
    }

    pub fn tools(&self) -> Vec<&str> {
        let tools = self.body["tools"].as_array().unwrap().iter();
        tools.filter_map(|tool| tool["name"].as_str()).collect()
    }
}

pub fn strings(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(strings).collect(),
        Value::Object(fields) => fields.values().map(strings).collect(),
        _ => String::new(),
    }
}

pub fn say(text: &str) -> Reply {
    Reply::Say(text.to_owned())
}

pub fn bash(command: &str) -> Reply {
    Reply::Call("Bash", json!({"command": command}))
}

pub fn read(file: &Path) -> Reply {
    Reply::Call("Read", json!({"file_path": file}))
}

/// Has a subagent of this kind run to its end.
pub fn delegate(kind: &str) -> Reply {
    let input = json!({
        "subagent_type": kind, "description": "Help", "prompt": "Go.", "run_in_background": false,
    });
    Reply::Call("Agent", input)
}

#[track_caller]
pub fn assert_has(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

/// A project card that says `Keep to the house rule.`, with this gate.
pub fn card(gate: &str) -> String {
    format!(
        "### PRJ-01 · House rule\n**When** I work here.\n**Do** Keep to the house rule.\n\
         <!-- habit: id=PRJ-01 added=2026-12-25 source=user status=enforced tier=gated\n     \
         gate: {gate} -->\n"
    )
}

/// A test target that passes once there is a file called `fixed`.
pub const MAKEFILE: &str =
    "test:\n\t@test -f fixed && echo '3 passed' || { echo '1 failed'; exit 1; }\n";
