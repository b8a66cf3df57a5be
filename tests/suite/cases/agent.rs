//! Stands in for Claude Code: sends the hook each event of a session, and writes its transcript.
//! No command is ever run.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{NOW, Run, Sandbox};

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged)]
pub enum Step {
    User {
        user: String,
    },
    Say {
        #[serde(alias = "stop")]
        say: String,
    },
    Call {
        tool: String,
        input: Value,
        #[serde(default)]
        result: String,
        #[serde(default)]
        error: bool,
    },
}

impl Step {
    pub fn user(prompt: &str) -> Self {
        Self::User {
            user: prompt.into(),
        }
    }

    pub fn say(words: &str) -> Self {
        Self::Say { say: words.into() }
    }

    /// A result that starts with `Exit code` is an error.
    pub fn call(tool: &str, input: Value, result: &str) -> Self {
        Self::Call {
            tool: tool.into(),
            input,
            result: result.into(),
            error: result.starts_with("Exit code"),
        }
    }

    pub fn bash(command: &str, result: &str) -> Self {
        Self::call("Bash", json!({ "command": command }), result)
    }
}

pub struct Agent<'a> {
    sandbox: &'a Sandbox,
    session: String,
    pub transcript: PathBuf,
    pub cwd: PathBuf,
    pub branch: String,
    /// The project's files as the session knows them, by their paths from the root.
    pub contents: BTreeMap<String, String>,
    /// Whether the hook is sent the steps that are played.
    pub is_watched: bool,
    /// Whether rows are held back from the transcript, until [`Agent::catch_up`].
    pub is_lagging: bool,
    held: String,
    /// How many rows there are.
    pub rows: usize,
    turn: usize,
}

impl<'a> Agent<'a> {
    pub fn new(sandbox: &'a Sandbox, session: &str) -> Self {
        Self::starting_in(sandbox, session, sandbox.root.clone())
    }

    pub fn starting_in(sandbox: &'a Sandbox, session: &str, cwd: PathBuf) -> Self {
        let folder = cwd
            .to_str()
            .unwrap()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let name = format!("~/.claude/projects/{folder}/{session}.jsonl");
        Self {
            transcript: sandbox.write(&name, "").path(&name),
            sandbox,
            session: session.into(),
            cwd,
            branch: "main".into(),
            contents: BTreeMap::new(),
            is_watched: true,
            is_lagging: false,
            held: String::new(),
            rows: 0,
            turn: 0,
        }
    }

    /// The hook's input for an event. The fields replace those that every event has.
    pub fn payload(&self, event: &str, fields: Value) -> String {
        let common = json!({
            "session_id": self.session, "transcript_path": self.transcript,
            "cwd": self.cwd, "prompt_id": self.turn_id(), "hook_event_name": event,
        });
        merged(common, fields).to_string()
    }

    pub fn fire(&self, event: &str, fields: Value) -> Run {
        (self.sandbox).habits_with_input(&["hook"], self.payload(event, fields))
    }

    pub fn start(&self, source: &str) -> Run {
        self.fire("SessionStart", json!({ "source": source })).ok()
    }

    /// Gives later events another turn's id, with no prompt.
    pub fn renumber_turn(&mut self) {
        self.turn += 1;
    }

    fn turn_id(&self) -> String {
        format!("{}-turn-{}", self.session, self.turn)
    }

    pub fn play_all(&mut self, steps: &[Step]) {
        for step in steps {
            self.play(step);
        }
    }

    /// A step that happens, whatever a gate would say of it.
    pub fn play(&mut self, step: &Step) {
        match step {
            Step::User { user } => {
                self.renumber_turn();
                self.observe("UserPromptSubmit", json!({ "prompt": user }));
                self.record("user", &json!(user), json!({}));
            }
            Step::Say { .. } => drop(self.announce(step)),
            Step::Call {
                tool,
                input,
                result,
                error,
            } => {
                let call = self.announce(step);
                let mut block = json!({
                    "tool_use_id": call["tool_use_id"], "type": "tool_result", "content": result,
                });
                let response = if *error {
                    self.observe("PostToolUseFailure", merged(call, json!({"error": result})));
                    block["is_error"] = true.into();
                    json!(format!("Error: {result}"))
                } else {
                    let response = self.response(tool, input, result);
                    let fields = merged(call, json!({ "tool_response": response }));
                    self.observe("PostToolUse", fields);
                    response
                };
                self.record("user", &json!([block]), json!({"toolUseResult": response}));
            }
        }
    }

    /// The hook's answer when the agent is about to make a call, or to stop with some words.
    pub fn attempt(&mut self, step: &Step) -> Run {
        let fields = self.announce(step);
        let is_stop = matches!(step, Step::Say { .. });
        self.fire(if is_stop { "Stop" } else { "PreToolUse" }, fields)
    }

    /// Records the agent's own part of a step, and gives the hook's fields for it.
    fn announce(&mut self, step: &Step) -> Value {
        let id = format!("toolu_{}_{}", self.session, self.rows);
        let (block, fields) = match step {
            Step::User { .. } => panic!("a prompt is not the agent's"),
            Step::Say { say } => (
                json!({"type": "text", "text": say}),
                json!({"stop_hook_active": false, "last_assistant_message": say}),
            ),
            Step::Call { tool, input, .. } => (
                json!({"type": "tool_use", "id": id, "name": tool, "input": input}),
                json!({"tool_name": tool, "tool_input": input, "tool_use_id": id}),
            ),
        };
        self.record("assistant", &json!([block]), json!({}));
        fields
    }

    fn observe(&self, event: &str, fields: Value) {
        if self.is_watched {
            self.fire(event, fields).ok();
        }
    }

    /// Adds a row to the transcript.
    pub fn record(&mut self, role: &str, content: &Value, fields: Value) {
        self.rows += 1;
        let since = SignedDuration::from_secs(i64::try_from(self.rows).unwrap() * 2 - 1800);
        let row = json!({
            "type": role, "isSidechain": false, "message": {"role": role, "content": content},
            "uuid": format!("{}-{}", self.session, self.rows), "promptId": self.turn_id(),
            "timestamp": NOW.parse::<Timestamp>().unwrap() + since, "cwd": self.cwd,
            "sessionId": self.session, "version": "2.1.358", "gitBranch": self.branch,
        });
        self.held.push_str(&merged(row, fields).to_string());
        self.held.push('\n');
        if !self.is_lagging {
            self.catch_up();
        }
    }

    pub fn catch_up(&mut self) {
        self.is_lagging = false;
        fs::create_dir_all(self.transcript.parent().unwrap()).unwrap();
        let file = File::options()
            .append(true)
            .create(true)
            .open(&self.transcript);
        let rows = std::mem::take(&mut self.held);
        file.unwrap().write_all(rows.as_bytes()).unwrap();
    }

    /// A tool's structured result, in Claude Code's shape.
    fn response(&mut self, tool: &str, input: &Value, result: &str) -> Value {
        let text = |key: &str| input[key].as_str().unwrap_or_default();
        let root = format!("{}/", self.sandbox.root.display());
        let name = text("file_path").trim_start_matches(&root).to_owned();
        match tool {
            "Bash" => match result.split_once("background with ID: ") {
                Some((_, rest)) => {
                    json!({"stdout": "", "backgroundTaskId": rest.split(['.', ' ']).next()})
                }
                None => json!({"stdout": result, "stderr": "", "interrupted": false}),
            },
            "Read" => json!({"type": "text", "file": {"content": result}}),
            "Edit" => {
                let (old, new) = (text("old_string"), text("new_string"));
                // A case gives a file as it is at the end, so an earlier edit is first undone.
                let before = match self.contents.get(&name) {
                    Some(known) if known.contains(old) => known.clone(),
                    known => known.map_or(new, String::as_str).replacen(new, old, 1),
                };
                let times = if input["replace_all"] == true {
                    usize::MAX
                } else {
                    1
                };
                self.contents.insert(name, before.replacen(old, new, times));
                json!({ "originalFile": before })
            }
            "Write" => {
                let before = self.contents.insert(name, text("content").into());
                let kind = if before.is_some() { "update" } else { "create" };
                json!({"type": kind, "originalFile": before})
            }
            _ => json!({"status": "completed", "content": [{"type": "text", "text": result}]}),
        }
    }
}

fn merged(mut object: Value, more: Value) -> Value {
    if let (Some(object), Value::Object(more)) = (object.as_object_mut(), more) {
        object.extend(more);
    }
    object
}
