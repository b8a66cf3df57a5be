//! What the model asked for and was given. In an older log nothing else tells of most calls. In a
//! current one, nothing else tells of a call that was refused, or of a subagent.

use std::collections::HashMap;
use std::sync::Arc;

use super::items;
use super::script::{self, Step};
use crate::agent::Place;
use crate::agent::calls::{Caller, exited, number_after, outcome};
use crate::agent::codex::tools::{self, HOOKS_REFUSAL};
use crate::agent::json::{Field, Index};
use crate::agent::payload::given;
use crate::agent::transcript::{Conversation, Position};
use crate::evidence::{Call, Event, Notice, Outcome, Refusal, Status, Tool};

/// Tools that only serve other calls, or the model's own bookkeeping.
const UNREMARKABLE: [&str; 4] = ["update_plan", "wait_agent", "list_agents", "close_agent"];

#[derive(Default)]
pub struct Requests {
    /// By the id under which the answer will come.
    awaited: HashMap<String, Vec<Asked>>,
    /// Scripts that outlasted their call, by the number with which the model waits for them.
    cells: HashMap<i32, Vec<Asked>>,
    running: Vec<Running>,
}

enum Asked {
    /// A call that has been told of, and is open.
    Call(String),
    /// A call that gets a row of its own if it runs.
    Unless(Call),
    /// A look at a command that is running, by its number.
    Poll(String),
}

/// A command that outlasted its call. It stays open until a poll sees it end.
struct Running {
    task: String,
    call: String,
    output: String,
    place: Place,
}

impl Requests {
    pub fn take(
        &mut self,
        item: Field,
        has_items: bool,
        place: &Place,
        at: Position,
        into: &mut Conversation,
    ) {
        let id = given(item, "call_id").unwrap_or_default();
        match item.get("type").text().as_deref().unwrap_or_default() {
            "function_call" | "custom_tool_call" | "local_shell_call" => {
                into.go_on();
                let mut asked = self.asked(item, Caller::in_transcript(&id, &place.setting));
                for it in &mut asked {
                    let Asked::Unless(call) = it else { continue };
                    let has_row = match call.tool {
                        Tool::Patch(_) if item.get("name").is("exec") => true,
                        Tool::Agent { .. } => false,
                        _ => has_items,
                    };
                    if !has_row {
                        into.call(Arc::new(call.clone()), place, at);
                        *it = Asked::Call(call.id.clone());
                    }
                }
                self.awaited.insert(id, asked);
            }
            "function_call_output" | "custom_tool_call_output" => {
                if let Some(asked) = self.awaited.remove(&id) {
                    self.answer(asked, item.get("output"), place, at, into);
                }
            }
            "message" if item.get("role").is("user") => take_news(item, place, into),
            "agent_message" => take_news(item, place, into),
            _ => {}
        }
    }

    fn asked(&mut self, item: Field, caller: Caller) -> Vec<Asked> {
        let mut name = given(item, "name").unwrap_or_else(|| "local_shell".to_owned());
        if let Some(server) = given(item, "namespace").filter(|it| it.starts_with("mcp__")) {
            name = format!("{}__{name}", server.trim_end_matches("__"));
        }
        let (mut index, arguments) = (Index::default(), item.get("arguments").text());
        let parsed = arguments
            .as_ref()
            .and_then(|it| index.object(it.as_bytes()).ok());
        let others = [item.get("input"), item.get("action")].into_iter();
        let input = parsed.into_iter().chain(others).find(|it| it.is_present());
        let input = input.unwrap_or_default();
        match name.as_str() {
            "exec" => {
                let steps = script::steps(&input.text().unwrap_or_default(), caller);
                let asked = |step| match step {
                    Step::Call(call) => Asked::Unless(call),
                    Step::Poll(task) => Asked::Poll(task),
                };
                steps.into_iter().map(asked).collect()
            }
            "wait" => {
                let cell = given(input, "cell_id").and_then(|it| it.parse().ok());
                cell.and_then(|it| self.cells.remove(&it))
                    .unwrap_or_default()
            }
            "write_stdin" => vec![Asked::Poll(input.get("session_id").json().into_owned())],
            name if UNREMARKABLE.contains(&name) => Vec::new(),
            name => vec![Asked::Unless(tools::call(caller, name, input))],
        }
    }

    fn answer(
        &mut self,
        mut asked: Vec<Asked>,
        output: Field,
        place: &Place,
        at: Position,
        into: &mut Conversation,
    ) {
        let text = (output.prose().or_else(|| output.get("content").prose())).unwrap_or_default();
        let first = text.lines().next().unwrap_or_default();
        if let Some(cell) = number_after(first, "Script running with cell ID ") {
            self.cells.insert(cell, asked);
            return;
        }
        let mut outcomes = if first.starts_with("Script ") {
            script::outcomes(output, asked.len())
        } else {
            vec![tools::result(&text)]
        };
        // A refusal ends a script. Of several calls, nothing says which one it was.
        let error = text.rsplit_once("Script error:\n").map(|(_, error)| error);
        if let (Some(error), [_]) = (error.filter(|it| it.contains(HOOKS_REFUSAL)), &asked[..]) {
            outcomes = vec![outcome(Status::Refused(Refusal::ByHook), error)];
        }
        for (asked, outcome) in asked.drain(..).zip(outcomes) {
            match asked {
                Asked::Call(id) => self.settle(id, outcome, place, into),
                Asked::Unless(call) if outcome.status == Status::Refused(Refusal::ByHook) => {
                    let id = call.id.clone();
                    into.call(Arc::new(call), place, at);
                    self.settle(id, outcome, place, into);
                }
                Asked::Unless(_) => {}
                Asked::Poll(task) => self.polled(&task, outcome, place, into),
            }
        }
    }

    fn settle(&mut self, id: String, mut outcome: Outcome, place: &Place, into: &mut Conversation) {
        if let Status::Background { task } = outcome.status {
            self.running.push(Running {
                task,
                call: id,
                output: outcome.output,
                place: place.clone(),
            });
        } else if let Some(call) = into.close(|call| call.id == id) {
            if outcome.status == exited(None) && !matches!(call.tool, Tool::Shell { .. }) {
                outcome.status = Status::Ok;
            }
            into.finish(call, outcome, place);
        }
    }

    fn polled(&mut self, task: &str, mut outcome: Outcome, place: &Place, into: &mut Conversation) {
        let Some(index) = self.running.iter().position(|it| it.task == task) else {
            return;
        };
        let running = self.running.remove(index);
        outcome.output.insert_str(0, &running.output);
        if matches!(outcome.status, Status::Interrupted) || outcome.status == exited(None) {
            // The poll went wrong, or its script did not print the status.
            outcome.status = Status::Background { task: running.task };
        }
        self.settle(running.call, outcome, place, into);
    }

    /// An older log's event for the end of a command, a patch or an MCP call.
    pub fn take_end(
        &mut self,
        kind: &str,
        event: Field,
        place: &Place,
        at: Position,
        into: &mut Conversation,
    ) {
        let id = given(event, "call_id").unwrap_or_default();
        self.running.retain(|it| it.call != id);
        // Those of a script have ids of their own, and any other call is open until its end.
        let is_news = id.starts_with("exec-") && kind != "exec_command_end";
        if is_news || event.get("source").is("user_shell") {
            items::take(kind, event, place, at, into);
        } else if let Some((done, outcome)) = items::done(kind, event, place)
            && into.close(|call| call.id == id).is_some()
        {
            into.finish(Arc::new(done), outcome, place);
        }
    }

    /// At the end of a turn, what nobody has seen end has an unknown result.
    pub fn leave_running(&mut self, into: &mut Conversation) {
        for running in self.running.drain(..) {
            if let Some(call) = into.close(|call| call.id == running.call) {
                let outcome = outcome(exited(None), running.output);
                into.tell_event(&running.place, Event::Finished(call, outcome));
            }
        }
    }
}

/// A subagent's report, which comes as a message.
fn take_news(message: Field, place: &Place, into: &mut Conversation) {
    let text = message.get("content").prose().unwrap_or_default();
    let notified = || {
        let json = text.strip_prefix("<subagent_notification>")?;
        let json = json.trim_end().trim_end_matches("</subagent_notification>");
        let mut index = Index::default();
        let news = index.object(json.trim().as_bytes()).ok()?;
        let agent = given(news, "agent_path").or_else(|| given(news, "agent_id"))?;
        Some((agent, given(news.get("status"), "completed")?))
    };
    let answered = || {
        let rest = text.strip_prefix("Message Type: FINAL_ANSWER")?;
        let (_, report) = rest.split_once("\nPayload:\n")?;
        Some((given(message, "author")?, report.to_owned()))
    };
    if let Some((task, report)) = notified().or_else(answered) {
        let notice = Notice {
            task,
            call: None,
            status: Status::Ok,
            report,
        };
        into.tell_event(place, Event::Notified(notice));
    }
}
