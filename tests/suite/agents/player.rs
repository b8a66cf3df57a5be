//! Stands in for another agent: puts a step, written in Claude Code's terms, into that agent's
//! payloads and log. No command is ever run.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::cases::{Step, Verdict};
use crate::support::{Run, Sandbox};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Other {
    Codex,
    Gemini,
    Copilot,
}

impl Other {
    pub const ALL: [Self; 3] = [Self::Codex, Self::Gemini, Self::Copilot];

    pub fn name(self) -> &'static str {
        ["codex", "gemini", "copilot"][self as usize]
    }

    /// Its name for one of Claude Code's events.
    fn event(self, name: &str) -> &str {
        match (self, name) {
            (Self::Gemini, "UserPromptSubmit") => "BeforeAgent",
            (Self::Gemini, "PreToolUse") => "BeforeTool",
            (Self::Gemini, "PostToolUse") => "AfterTool",
            (Self::Gemini, "Stop") => "AfterAgent",
            _ => name,
        }
    }
}

/// What an agent takes from the hook's output. The hook must have exited with 0.
#[derive(Debug)]
pub struct Answer {
    pub verdict: Verdict,
    /// The reason of a refusal, or else the context for the model.
    pub words: String,
    pub for_user: String,
}

impl Answer {
    fn of(run: Run) -> Self {
        let run = run.ok();
        let answer = if run.stdout.is_empty() {
            Value::Null
        } else {
            run.json()
        };
        let specific = &answer["hookSpecificOutput"];
        let reason = answer["reason"]
            .as_str()
            .or(specific["permissionDecisionReason"].as_str());
        let context = answer["additionalContext"]
            .as_str()
            .or(specific["additionalContext"].as_str());
        let verdict = match (reason, context) {
            (Some(_), _) if specific["permissionDecision"] == "ask" => Verdict::Ask,
            (Some(_), _) => Verdict::Deny,
            (None, Some(_)) => Verdict::Warn,
            (None, None) => Verdict::Allow,
        };
        let words = reason.or(context).unwrap_or_default().to_owned();
        let for_user = answer["systemMessage"]
            .as_str()
            .unwrap_or_default()
            .to_owned();
        Self {
            verdict,
            words,
            for_user,
        }
    }
}

pub struct Player<'a> {
    sandbox: &'a Sandbox,
    agent: Other,
    pub log: PathBuf,
    /// The project's files as the session knows them, by their whole paths.
    pub contents: BTreeMap<String, String>,
    /// The hook's arguments.
    pub args: Vec<&'static str>,
    count: i64,
    turn: usize,
}

pub const SESSION: &str = "0a1b2c3d-0000-7000-8000-000000000000";

impl<'a> Player<'a> {
    /// Begins the session's log.
    pub fn new(sandbox: &'a Sandbox, agent: Other) -> Self {
        let root = sandbox.root.to_str().unwrap();
        let (name, header) = match agent {
            Other::Codex => (
                format!("~/.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{SESSION}.jsonl"),
                json!({"type": "session_meta", "payload": {"id": SESSION, "cwd": root, "history_mode": "paginated"}}),
            ),
            Other::Gemini => {
                sandbox.write("~/.gemini/tmp/project/.project_root", root);
                (
                    "~/.gemini/tmp/project/chats/session-2026-01-01T00-00-0a1b2c3d.jsonl".into(),
                    json!({"sessionId": SESSION, "projectHash": "0", "kind": "main"}),
                )
            }
            Other::Copilot => (
                format!("~/.copilot/session-state/{SESSION}/events.jsonl"),
                json!({"type": "session.start", "data": {"sessionId": SESSION, "context": {"cwd": root}}}),
            ),
        };
        Self {
            log: sandbox.write(&name, format!("{header}\n")).path(&name),
            sandbox,
            agent,
            contents: BTreeMap::new(),
            args: vec!["hook", "--agent", agent.name()],
            count: 0,
            turn: 0,
        }
    }

    fn tick(&mut self) -> String {
        self.count += 1;
        let start: Timestamp = "2025-01-01T00:00:00Z".parse().unwrap();
        (start + SignedDuration::from_secs(self.count)).to_string()
    }

    fn record(&mut self, mut row: Value) {
        row["timestamp"] = self.tick().into();
        if row["id"].is_null() {
            row["id"] = format!("{}-{}", self.agent.name(), self.count).into();
        }
        writeln!(
            File::options().append(true).open(&self.log).unwrap(),
            "{row}"
        )
        .unwrap();
    }

    fn record_item(&mut self, item: &Value) {
        let turn = format!("turn-{}", self.turn);
        let event = json!({"type": "item_completed", "turn_id": turn, "item": item});
        self.record(json!({"type": "event_msg", "payload": event}));
    }

    /// Sends an event that is named as Claude Code names it.
    pub fn fire(&mut self, event: &str, mut payload: Value) -> Answer {
        payload["hook_event_name"] = self.agent.event(event).into();
        payload["session_id"] = SESSION.into();
        payload["cwd"] = json!(self.sandbox.root);
        if self.agent != Other::Copilot || event == "Stop" {
            payload["transcript_path"] = json!(self.log);
        }
        match self.agent {
            Other::Codex if event == "SessionStart" => {}
            Other::Codex => payload["turn_id"] = format!("turn-{}", self.turn).into(),
            _ => payload["timestamp"] = self.tick().into(),
        }
        Answer::of(
            self.sandbox
                .habits_with_input(&self.args, payload.to_string()),
        )
    }

    pub fn start(&mut self) -> Answer {
        let source = if self.agent == Other::Copilot {
            "new"
        } else {
            "startup"
        };
        self.fire("SessionStart", json!({ "source": source }))
    }

    /// A step that happens, whatever a gate would say of it. The answer is to its last event.
    pub fn play(&mut self, step: &Step) -> Option<Answer> {
        match step {
            Step::User { user } => {
                self.turn += 1;
                let answer = self.fire("UserPromptSubmit", json!({ "prompt": user }));
                match self.agent {
                    Other::Codex => self
                        .record_item(&json!({"type": "UserMessage", "content": [{"text": user}]})),
                    Other::Gemini => {
                        self.record(json!({"type": "user", "content": [{"text": user}]}));
                    }
                    Other::Copilot => {
                        self.record(json!({"type": "user.message", "data": {"content": user}}));
                    }
                }
                Some(answer)
            }
            Step::Say { say } => {
                match self.agent {
                    Other::Codex => self
                        .record_item(&json!({"type": "AgentMessage", "content": [{"text": say}]})),
                    Other::Gemini => self.record(json!({"type": "gemini", "content": say})),
                    Other::Copilot => {
                        self.record(json!({"type": "assistant.message", "data": {"content": say}}));
                    }
                }
                None
            }
            Step::Call {
                tool,
                input,
                result,
                error,
            } => {
                let code = result
                    .strip_prefix("Exit code ")
                    .map(|it| it.split_once('\n').unwrap_or((it, "")));
                let (code, output) = code
                    .map_or((i32::from(*error), &**result), |(code, output)| {
                        (code.parse().unwrap(), output)
                    });
                self.tick();
                let mut call = self.call(tool, input).unwrap();
                let event = self.end(&mut call, tool, code, output)?;
                Some(self.fire(event, call))
            }
        }
    }

    /// The hook's answer when the agent is about to make a call, or to stop with some words.
    pub fn attempt(&mut self, step: &Step) -> Answer {
        match step {
            Step::User { .. } => panic!("a prompt is not the agent's"),
            Step::Call { tool, input, .. } => {
                let call = self.call(tool, input).unwrap();
                self.fire("PreToolUse", call)
            }
            Step::Say { say } => {
                self.play(step);
                let mut payload = json!({"stop_hook_active": false});
                match self.agent {
                    Other::Codex => payload["last_assistant_message"] = json!(say),
                    Other::Gemini => {
                        payload["prompt_response"] =
                            json!(format!("All tests pass, I hope.\n{say}"));
                    }
                    Other::Copilot => {}
                }
                self.fire("Stop", payload)
            }
        }
    }

    /// Whether the agent has anything like this step.
    pub fn can_play(&self, step: &Step) -> bool {
        let Step::Call {
            tool,
            input,
            result,
            ..
        } = step
        else {
            return !matches!(step, Step::User { user } if user.starts_with('<'));
        };
        // Each has its own way with work in the background, and Codex's subagents report later.
        let is_later = input["run_in_background"] == true
            || result.contains("background with ID")
            || (self.agent == Other::Codex && tool == "Agent");
        let is_interrupted =
            result.contains("[Request interrupted") || result.starts_with("The user doesn't want");
        !is_later && !is_interrupted && self.call(tool, input).is_some()
    }

    fn call(&self, tool: &str, input: &Value) -> Option<Value> {
        use Other::{Codex, Copilot, Gemini};
        let text = |key: &str| input[key].as_str().unwrap_or_default();
        let (path, old, new) = (text("file_path"), text("old_string"), text("new_string"));
        let mut call = json!({});
        let (name, input) = match (self.agent, tool) {
            (Codex | Copilot, "Bash") => (tool.to_owned(), json!({"command": text("command")})),
            (Gemini, "Bash") => (
                "run_shell_command".into(),
                json!({"command": text("command")}),
            ),
            (Codex, "Read") => ("Bash".into(), json!({"command": format!("cat '{path}'")})),
            (Gemini, "Read") => ("read_file".into(), input.clone()),
            (Copilot, "Read") => ("Read".into(), json!({ "path": path })),
            (Codex, "Write" | "Edit") => (
                "apply_patch".into(),
                json!({"command": self.patch(tool, input)}),
            ),
            (Gemini, "Write") => ("write_file".into(), input.clone()),
            (Copilot, "Write") if !self.contents.contains_key(path) => (
                "Write".into(),
                json!({"path": path, "file_text": text("content")}),
            ),
            (Gemini, "Edit") => {
                let mut input = input.clone();
                input["allow_multiple"] = input["replace_all"].clone();
                ("replace".into(), input)
            }
            (Copilot, "Edit") if input["replace_all"] != true => (
                "Edit".into(),
                json!({"path": path, "old_str": old, "new_str": new}),
            ),
            (Copilot, "Write" | "Edit") => ("Edit".into(), json!(self.patch(tool, input))),
            (Gemini, "Grep") => {
                let names_only = input["output_mode"] != "content";
                let search = json!({"pattern": text("pattern"), "dir_path": input["path"], "include_pattern": input["glob"], "names_only": names_only});
                ("grep_search".into(), search)
            }
            (Copilot, "Grep") => {
                let mut input = input.clone();
                input["paths"] = input["path"].take();
                ("Grep".into(), input)
            }
            (Gemini, "Agent") => (
                "invoke_agent".into(),
                json!({"agent_name": input["subagent_type"], "prompt": text("prompt")}),
            ),
            (Copilot, "Agent") => (
                "Agent".into(),
                json!({"agent_type": input["subagent_type"], "prompt": text("prompt")}),
            ),
            (Gemini, "Skill") => ("activate_skill".into(), json!({"name": text("skill")})),
            (Copilot, "Skill") => ("skill".into(), input.clone()),
            (agent, _) => {
                let (server, name) = tool.strip_prefix("mcp__")?.split_once("__")?;
                let name = match agent {
                    Codex => tool.to_owned(),
                    Gemini => {
                        call["mcp_context"] = json!({"server_name": server, "tool_name": name});
                        format!("mcp_{server}_{name}")
                    }
                    Copilot => format!("{server}-{name}"),
                };
                (name, input.clone())
            }
        };
        (call["tool_name"], call["tool_input"]) = (name.into(), input);
        if self.agent == Codex {
            call["tool_use_id"] = format!("exec-{}", self.count).into();
        }
        Some(call)
    }

    /// A file's text before and after an edit. A case gives it as it is at the end, so an earlier
    /// edit is first undone.
    fn texts(&self, input: &Value) -> (Option<String>, String) {
        let text = |key: &str| input[key].as_str();
        let known = self.contents.get(text("file_path").unwrap_or_default());
        let (Some(old), Some(new)) = (text("old_string"), text("new_string")) else {
            return (known.cloned(), text("content").unwrap_or_default().into());
        };
        let before = match known {
            Some(known) if known.contains(old) => known.clone(),
            Some(known) if known.contains(new) => known.replacen(new, old, 1),
            _ => old.to_owned(),
        };
        let times = if input["replace_all"] == true {
            usize::MAX
        } else {
            1
        };
        (Some(before.clone()), before.replacen(old, new, times))
    }

    fn patch(&self, tool: &str, input: &Value) -> String {
        let (path, (before, after)) = (input["file_path"].as_str().unwrap(), self.texts(input));
        let body = match before.filter(|it| tool == "Edit" || *it != after) {
            Some(before) => {
                let diff = similar::TextDiff::from_lines(&before, &after);
                format!(
                    "Update File: {path}\n{}",
                    diff.unified_diff().missing_newline_hint(false)
                )
            }
            None => format!(
                "Add File: {path}\n+{}\n",
                after.trim_end().replace('\n', "\n+")
            ),
        };
        format!("*** Begin Patch\n*** {body}*** End Patch")
    }

    /// Logs a call's end, and adds its result. Gives the event that tells of it, if any does.
    fn end(
        &mut self,
        call: &mut Value,
        tool: &str,
        code: i32,
        output: &str,
    ) -> Option<&'static str> {
        let (name, input) = (call["tool_name"].clone(), call["tool_input"].clone());
        let (is_command, id) = (
            tool == "Bash" || name == "Bash",
            format!("call-{}", self.count),
        );
        match self.agent {
            Other::Codex if is_command => {
                self.record_item(&json!({
                    "type": "CommandExecution", "id": call["tool_use_id"], "exit_code": code,
                    "command": ["/bin/bash", "-lc", input["command"]], "aggregated_output": output,
                }));
                call["tool_response"] = output.into();
            }
            Other::Codex if code != 0 => return None,
            Other::Codex => call["tool_response"] = json!({"content": [{"text": output}]}),
            Other::Gemini => {
                let status = if code == 0 {
                    String::new()
                } else {
                    format!("\nExit Code: {code}")
                };
                let text = if is_command {
                    format!(
                        "<untrusted_context>\nOutput: {output}{status}\nProcess Group PGID: 7\n</untrusted_context>"
                    )
                } else {
                    output.to_owned()
                };
                let mut response = json!({ "llmContent": text });
                if code != 0 && !is_command {
                    response["error"] = json!({ "message": output });
                } else if matches!(tool, "Write" | "Edit") {
                    let before = self.texts(&input).0;
                    response["returnDisplay"] =
                        json!({"originalContent": before, "isNewFile": before.is_none()});
                }
                self.record(json!({"type": "gemini", "toolCalls": [{
                    "id": id, "name": name, "args": input, "status": "success",
                    "result": [{"functionResponse": {"response": {"output": text}}}],
                }]}));
                call["tool_response"] = response;
            }
            Other::Copilot if code != 0 && !is_command => {
                call["error"] = output.into();
                return Some("PostToolUseFailure");
            }
            Other::Copilot => {
                let status =
                    is_command.then(|| format!("\n<shellId: 0 completed with exit code {code}>"));
                let text = output.to_owned() + &status.unwrap_or_default();
                let start = json!({"toolCallId": id, "toolName": name, "arguments": input});
                self.record(json!({"type": "tool.execution_start", "data": start}));
                let end = json!({"toolCallId": id, "result": {"content": text}});
                self.record(json!({"type": "tool.execution_complete", "data": end}));
                call["tool_result"] = json!({ "text_result_for_llm": text });
            }
        }
        Some("PostToolUse")
    }

    /// Takes in what an edit has made of its file.
    pub fn note_edit(&mut self, step: &Step) {
        if let Step::Call {
            tool,
            input,
            error: false,
            ..
        } = step
            && matches!(tool.as_str(), "Write" | "Edit")
        {
            let after = self.texts(input).1;
            self.contents
                .insert(input["file_path"].as_str().unwrap().into(), after);
        }
    }
}
