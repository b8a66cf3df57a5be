//! A Messages API on loopback that answers from a script and keeps what it was sent.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

/// One answer of the model.
#[derive(Debug, Clone)]
pub enum Reply {
    Say(String),
    Call(&'static str, Value),
}

/// What the model was sent before one reply.
#[derive(Debug)]
pub struct Request {
    pub body: Value,
    pub is_subagent: bool,
}

#[derive(Debug, Default)]
pub struct Script {
    pub main: VecDeque<Reply>,
    pub subagent: VecDeque<Reply>,
    pub requests: Vec<Request>,
    /// The session has no tools, so every request is one of its own.
    pub has_no_tools: bool,
}

pub struct Model {
    pub address: SocketAddr,
    pub script: Arc<Mutex<Script>>,
}

impl Model {
    /// Listens until the tests end.
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let model = Self {
            address: listener.local_addr().unwrap(),
            script: Arc::default(),
        };
        let script = Arc::clone(&model.script);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let script = Arc::clone(&script);
                // Claude Code may open a connection and never use it.
                thread::spawn(move || serve(&stream, &script));
            }
        });
        model
    }
}

/// The lines of a request's head in lower case, and its body.
pub fn read_request(stream: &TcpStream) -> io::Result<(Vec<String>, Value)> {
    let mut reader = BufReader::new(stream);
    let head = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = (head.take_while(|line| !line.is_empty()))
        .map(|line| line.to_lowercase())
        .collect();
    let header = |name| head.iter().find_map(|line| line.strip_prefix(name));
    let length = header("content-length:").and_then(|it| it.trim().parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    Ok((head, serde_json::from_slice(&body).unwrap_or_default()))
}

fn serve(stream: &TcpStream, script: &Mutex<Script>) -> io::Result<()> {
    let (head, body) = read_request(stream)?;
    let (kind, answer) = if body.is_null() || head[0].contains("count_tokens") {
        ("application/json", json!({"input_tokens": 1}).to_string())
    } else {
        let (name, is_subagent) = (
            body["model"].clone(),
            head.iter()
                .any(|line| line.starts_with("x-claude-code-agent-id")),
        );
        let reply = script.lock().unwrap().answer(Request { body, is_subagent });
        ("text/event-stream", events(&reply, &name))
    };
    respond(stream, kind, &answer)
}

pub fn respond(mut stream: &TcpStream, kind: &str, answer: &str) -> io::Result<()> {
    let length = answer.len();
    write!(
        stream,
        "HTTP/1.1 200 OK\r\ncontent-type: {kind}\r\ncontent-length: {length}\r\n"
    )?;
    write!(stream, "connection: close\r\n\r\n{answer}")
}

impl Script {
    fn answer(&mut self, request: Request) -> Reply {
        // Claude Code's side requests, such as for a title, offer no tools.
        if !self.has_no_tools && request.body["tools"].as_array().is_none_or(Vec::is_empty) {
            return Reply::Say("ok".into());
        }
        let replies = if request.is_subagent {
            &mut self.subagent
        } else {
            &mut self.main
        };
        self.requests.push(request);
        (replies.pop_front()).unwrap_or_else(|| Reply::Say("That is all.".into()))
    }
}

/// A reply as the server-sent events of a stream.
fn events(reply: &Reply, model: &Value) -> String {
    static SERIAL: AtomicUsize = AtomicUsize::new(1);
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    let (block, delta, stop_reason) = match reply {
        Reply::Say(text) => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": text}),
            "end_turn",
        ),
        Reply::Call(name, input) => (
            json!({"type": "tool_use", "id": format!("toolu_{serial:024}"), "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({
        "id": format!("msg_{serial:024}"), "type": "message", "role": "assistant",
        "model": model, "content": [], "stop_reason": null, "usage": usage,
    });
    [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
    .map(|event| {
        format!(
            "event: {}\ndata: {event}\n\n",
            event["type"].as_str().unwrap()
        )
    })
    .concat()
}
