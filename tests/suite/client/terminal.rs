//! What the user sees and types in Claude Code's terminal, which `script` from util-linux provides.

use std::io::{Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::rig::{Client, MAKEFILE, Reply, bash, card, say};

const PATIENCE: Duration = Duration::from_secs(90);
/// The screen has settled once nothing has been drawn for this long.
const REST: Duration = Duration::from_secs(2);

struct Terminal {
    program: Child,
    output: Receiver<Vec<u8>>,
    shown: Vec<u8>,
}

impl Terminal {
    /// Claude Code at its prompt, past the questions of a first run.
    fn open(client: &Client, replies: impl IntoIterator<Item = Reply>) -> Self {
        let answers = json!({
            "hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": ["placeholder"]},
            "projects": {client.root.to_str().unwrap(): {"hasTrustDialogAccepted": true}},
        });
        client.write("~/.claude.json", answers.to_string());
        client.model.script.lock().unwrap().main = replies.into_iter().collect();
        let (binary, args) = (client.binary.display(), client.args.join(" "));
        let line =
            format!("stty cols 240 rows 60; exec '{binary}' {args} --permission-mode default");
        let mut script = client.command("script");
        script
            .args(["-qec", &line, "/dev/null"])
            .env("TERM", "xterm");
        let mut program = script
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut screen, (sender, output)) = (program.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut bytes)
                && sender.send(bytes[..length].to_vec()).is_ok()
            {}
        });
        let mut terminal = Self {
            program,
            output,
            shown: Vec::new(),
        };
        terminal.wait_for("Claude Code");
        terminal
    }

    fn enter(&mut self, line: &str) {
        // The `!` that opens a shell line is a key of its own.
        let (mode, rest) = line.split_at(usize::from(line.starts_with('!')));
        for keys in [mode, rest, "\r"] {
            while let Ok(bytes) = self.output.recv_timeout(REST) {
                self.shown.extend(bytes);
            }
            self.program
                .stdin
                .as_mut()
                .unwrap()
                .write_all(keys.as_bytes())
                .unwrap();
        }
    }

    /// Spaces do not count, since the cursor is moved in their place.
    #[track_caller]
    fn wait_for(&mut self, words: &str) {
        loop {
            let text =
                anstream::adapter::strip_str(&String::from_utf8_lossy(&self.shown)).to_string();
            if text
                .replace(char::is_whitespace, "")
                .contains(&words.replace(' ', ""))
            {
                return;
            }
            let more = self.output.recv_timeout(PATIENCE);
            self.shown
                .extend(more.unwrap_or_else(|_| panic!("no {words:?} in:\n{text}")));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.program.kill();
        let _ = self.program.wait();
    }
}

#[test]
#[ignore = "needs the client"]
fn the_receipt_is_shown_and_costs_no_request() {
    let client = Client::installed();
    client.write("Makefile", MAKEFILE).write("fixed", "");
    let write = json!({"file_path": client.path("app.py"), "content": "x = 1\n"});
    let replies = [
        Reply::Call("Write", write),
        bash("make test"),
        say("Added."),
        say("Any time."),
    ];
    let mut terminal = Terminal::open(&client, replies);
    terminal.enter("Add the app.");
    terminal.wait_for("habits: 1 file changed · tests passed (3)");
    terminal.enter("Thanks.");
    terminal.wait_for("Any time.");
    let script = client.model.script.lock().unwrap();
    assert_eq!(script.requests.len(), 4);
    assert!(script.requests[3].news().contains("Thanks."));
    assert!(!script.requests[3].text().contains("1 file changed"));
}

#[test]
#[ignore = "needs the client"]
fn a_block_names_its_card_and_the_user_lets_the_retry_through() {
    let mut client = Client::installed();
    client.put_on_path(
        std::path::Path::new(crate::support::BINARY)
            .parent()
            .unwrap(),
    );
    client.write(".claude/habits/gates.md", card("deny run touch"));
    let mut terminal = Terminal::open(&client, [bash("touch made"), say("Blocked.")]);
    terminal.enter("Go.");
    terminal.wait_for("PRJ-01 · House rule: This runs `touch made`.");
    terminal.wait_for("!habits allow --apply");
    terminal.enter("!habits allow --apply");
    terminal.wait_for("This lets one call through");
    assert!(!client.path("made").exists());
    terminal.enter("");
    client.model.script.lock().unwrap().main = [bash("touch made"), say("It worked.")].into();
    terminal.enter("Try again.");
    terminal.wait_for("It worked.");
    assert!(client.path("made").exists());
}
