//! A model on loopback that answers from a script, in the API that each agent speaks.

use std::collections::VecDeque;
use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::agents::player::Other;
use crate::client::model::{read_request, respond};
use crate::client::rig::strings;

#[derive(Debug, Clone)]
pub enum Reply {
    Say(&'static str),
    Shell(&'static str),
    /// Replaces `old` with `new` in a file, by the agent's own tool.
    Edit(PathBuf),
}

#[derive(Debug, Default)]
pub struct Script {
    pub replies: VecDeque<Reply>,
    /// All the text that the model was sent before each reply.
    pub sent: Vec<String>,
}

/// Listens until the tests end.
pub fn start(agent: Other, script: Arc<Mutex<Script>>) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for (serial, stream) in listener.incoming().flatten().enumerate() {
            let script = Arc::clone(&script);
            thread::spawn(move || serve(agent, &stream, serial, &script));
        }
    });
    address
}

fn serve(
    agent: Other,
    stream: &TcpStream,
    serial: usize,
    script: &Mutex<Script>,
) -> io::Result<()> {
    let (head, body) = read_request(stream)?;
    if body.is_null() || head[0].contains(":counttokens") {
        return respond(stream, "application/json", r#"{"totalTokens": 1}"#);
    }
    // A side request, such as for a title, offers no tools. Codex lists its own among the input.
    let has_tools =
        agent == Other::Codex || body["tools"].as_array().is_some_and(|it| !it.is_empty());
    let mut reply = Reply::Say("{}");
    if has_tools {
        let mut script = script.lock().unwrap();
        script.sent.push(strings(&body));
        reply = script
            .replies
            .pop_front()
            .unwrap_or(Reply::Say("That is all."));
    }
    let id = format!("call_{serial}");
    let events = match agent {
        Other::Codex => responses(&reply, &id),
        Other::Gemini => vec![candidates(&reply)],
        Other::Copilot => chat_completions(&reply, &id),
    };
    if head[0].contains(":generatecontent") {
        return respond(stream, "application/json", &events[0].to_string());
    }
    let events: Vec<_> = events.iter().map(|it| format!("data: {it}\n\n")).collect();
    respond(stream, "text/event-stream", &events.concat())
}

/// Codex's models call tools from JavaScript.
fn responses(reply: &Reply, id: &str) -> Vec<Value> {
    let script = |tool: &str, input: Value| {
        let input = format!("text(await tools.{tool}({input}));");
        json!({"type": "custom_tool_call", "call_id": id, "name": "exec", "input": input})
    };
    let item = match reply {
        Reply::Say(text) => json!({
            "type": "message", "role": "assistant", "id": format!("msg_{id}"), "phase": "final_answer",
            "content": [{"type": "output_text", "text": text}],
        }),
        Reply::Shell(command) => script(
            "exec_command",
            json!({"cmd": command, "yield_time_ms": 30_000}),
        ),
        Reply::Edit(file) => {
            let patch = format!(
                "*** Begin Patch\n*** Update File: {}\n@@\n-old\n+new\n*** End Patch",
                file.display()
            );
            script("apply_patch", patch.into())
        }
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1, "total_tokens": 2});
    let response = json!({"id": format!("resp_{id}"), "usage": usage});
    vec![
        json!({"type": "response.created", "response": response}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": response}),
    ]
}

fn candidates(reply: &Reply) -> Value {
    let call = |name: &str, args: Value| json!({"functionCall": {"name": name, "args": args}});
    let part = match reply {
        Reply::Say(text) => json!({ "text": text }),
        Reply::Shell(command) => call("run_shell_command", json!({ "command": command })),
        Reply::Edit(file) => call(
            "replace",
            json!({"file_path": file, "instruction": "Renew.", "old_string": "old", "new_string": "new"}),
        ),
    };
    json!({
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1},
    })
}

fn chat_completions(reply: &Reply, id: &str) -> Vec<Value> {
    let call = |name: &str, input: Value| {
        let function = json!({"name": name, "arguments": input.to_string()});
        let calls = json!([{"index": 0, "id": id, "type": "function", "function": function}]);
        (
            json!({"role": "assistant", "tool_calls": calls}),
            "tool_calls",
        )
    };
    let (delta, reason) = match reply {
        Reply::Say(text) => (json!({"role": "assistant", "content": text}), "stop"),
        Reply::Shell(command) => call("bash", json!({"command": command, "description": "Run"})),
        Reply::Edit(file) => call(
            "edit",
            json!({"path": file, "old_str": "old", "new_str": "new"}),
        ),
    };
    let chunk = |choice: Value| json!({"id": id, "object": "chat.completion.chunk", "model": "model", "created": 1, "choices": [choice]});
    vec![
        chunk(json!({"index": 0, "delta": delta})),
        chunk(json!({"index": 0, "delta": {}, "finish_reason": reason})),
    ]
}
