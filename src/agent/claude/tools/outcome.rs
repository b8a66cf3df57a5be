//! How a call ended, from the text that the agent was shown and the tool's structured result.
//! Either may be missing: a hook gets only the second, a subagent's transcript only the first.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::notice::{tagged, task_status};
use crate::agent::calls::{leading_number, outcome as plain};
use crate::agent::json::{Field, lossy};
use crate::evidence::{Call, Original, Outcome, Refusal, Status, Tool};

/// Claude Code keeps this many characters of a command's output.
const KEPT_OUTPUT: usize = 30_000;
/// How much is read from the end of an output that went to a file.
const TAIL_BYTES: u64 = 32 << 10;

/// How the error of a call that never ran begins.
const REFUSALS: &[(&str, Refusal)] = &[
    ("PreToolUse:", Refusal::ByHook),
    ("Hook PreToolUse:", Refusal::ByHook),
    ("Blocked by hook", Refusal::ByHook),
    ("The user doesn't want to", Refusal::ByUser),
    ("User rejected", Refusal::ByUser),
    ("Permission for this tool use was denied", Refusal::ByUser),
    ("Permission for this action", Refusal::ByClient),
    ("Permission to use ", Refusal::ByClient),
    ("Claude requested permissions", Refusal::ByClient),
    ("This command requires approval", Refusal::ByClient),
    ("<tool_use_error>", Refusal::ByClient),
    ("Sibling tool call errored", Refusal::ByClient),
    ("Cancelled: parallel tool call", Refusal::ByClient),
];

#[derive(Default)]
pub struct Reply<'a> {
    /// What the agent was shown.
    pub shown: Field<'a>,
    pub response: Field<'a>,
    pub is_error: bool,
    pub is_interrupt: bool,
    /// Who refused the call, where Claude Code says so outright.
    pub refusal: Option<Refusal>,
}

impl<'a> Reply<'a> {
    pub fn outcome(&self, call: &Call) -> Outcome {
        if self.is_error {
            return self.failure();
        }
        match &call.tool {
            Tool::Shell { background, .. } => self.of_command(call, *background),
            Tool::Read { .. } if !shows_evidence(call) => plain(Status::Ok, ""),
            Tool::Read { .. } => {
                let content = self.response.get("file").get("content").text();
                plain(Status::Ok, content.unwrap_or_else(|| self.text()))
            }
            Tool::Write { .. } | Tool::Edit { .. } | Tool::EditNotebook { .. } => Outcome {
                original: self.original(call),
                ..plain(Status::Ok, "")
            },
            Tool::Agent { .. } => self.of_agent(call),
            Tool::TaskOutput { task } => self.of_task(task),
            Tool::Question => plain(Status::Ok, self.answers()),
            _ => plain(Status::Ok, self.text()),
        }
    }

    fn text(&self) -> Cow<'a, str> {
        (self.shown.prose())
            .or_else(|| self.response.prose())
            .or_else(|| self.response.get("content").prose())
            .unwrap_or_else(|| self.response.json())
    }

    fn failure(&self) -> Outcome {
        let text = self.text();
        let worded = REFUSALS.iter().find(|(start, _)| text.starts_with(start));
        if let Some(refusal) = self.refusal.or(worded.map(|(_, refusal)| *refusal)) {
            return plain(Status::Refused(refusal), text);
        }
        let status = if self.is_interrupt || text.contains("[Request interrupted by user") {
            Status::Interrupted
        } else {
            let code = text.strip_prefix("Exit code ").and_then(leading_number);
            Status::Failed { code }
        };
        Outcome {
            cut: text.contains(" characters truncated]"),
            ..plain(status, text)
        }
    }

    fn of_command(&self, call: &Call, background: bool) -> Outcome {
        let fields = self.response;
        let mut output = streams(fields).unwrap_or_else(|| self.text().into_owned());
        let named = [fields.get("backgroundTaskId"), fields.get("taskId")];
        let task = (named.into_iter().find_map(Field::string))
            .or_else(|| background_task(&output))
            .or_else(|| background.then(|| call.id.clone()));
        let status = match task {
            Some(task) => Status::Background { task },
            None if fields.get("interrupted").is_true() => Status::Interrupted,
            None if fields.get("returnCodeInterpretation").is_present() => Status::Excused,
            None => Status::Ok,
        };
        let saved = (fields.get("persistedOutputPath").string()).or_else(|| saved_to(&output));
        let mut cut = saved.is_some() || is_cut(&output);
        if let Some(tail) = saved.and_then(|file| tail(Path::new(&file))) {
            output.push('\n');
            output.push_str(&tail);
            cut = false;
        }
        Outcome {
            cut,
            ..plain(status, output)
        }
    }

    fn of_agent(&self, call: &Call) -> Outcome {
        let (fields, text) = (self.response, self.text());
        if !fields.get("status").is("async_launched") && !text.starts_with("Async agent launched") {
            return plain(Status::Ok, text);
        }
        let task = (fields.get("agentId").string())
            .or_else(|| word_after(&text, "agentId: "))
            .unwrap_or_else(|| call.id.clone());
        plain(Status::Background { task }, "")
    }

    /// From the dialog's result, or else from the `"question"="answer"` pairs that the agent is shown.
    fn answers(&self) -> String {
        let line = |question: &str, answer: &str| {
            [question, answer]
                .map(|it| it.replace(['\t', '\n'], " "))
                .join("\t")
                + "\n"
        };
        let given =
            serde_json::from_str::<BTreeMap<String, String>>(&self.response.get("answers").json());
        if let Ok(given) = given {
            return given
                .iter()
                .map(|(question, answer)| line(question, answer))
                .collect();
        }
        let text = self.text();
        let pairs = text.split(", \"").filter_map(|it| it.split_once("\"=\""));
        let answer = |rest: &str| rest.split('"').next().unwrap_or_default().to_owned();
        let question = |start: &str| start.rsplit(": \"").next().unwrap_or_default().to_owned();
        pairs
            .map(|(start, rest)| line(&question(start), &answer(rest)))
            .collect()
    }

    /// The status is that of the work that was looked at, not of the look.
    fn of_task(&self, task: &str) -> Outcome {
        let text = self.text();
        if let Some(word) = tagged(&text, "status") {
            let code = tagged(&text, "exit_code").and_then(leading_number);
            let parts = ["output", "stdout", "stderr"].map(|name| tagged(&text, name));
            let output: String = parts.into_iter().flatten().collect();
            return plain(task_status(task, word, code), output);
        }
        let mut fields = self.response;
        if fields.get("task").is_present() {
            fields = fields.get("task");
        }
        let word = fields.get("status").text().unwrap_or_default();
        let output = fields.get("output").string().or_else(|| streams(fields));
        let status = task_status(task, &word, fields.get("exitCode").number());
        plain(status, output.unwrap_or_else(|| text.into_owned()))
    }

    fn original(&self, call: &Call) -> Original {
        let fields = self.response;
        let says_created = || {
            let shown = self.shown.escaped();
            shown.is_some_and(|it| it.starts_with(b"File created successfully"))
        };
        let fills_nothing = matches!(&call.tool, Tool::Edit { replacements, .. }
            if replacements.first().is_some_and(|first| first.old.is_empty()));
        let keys = ["originalFile", "originalFileContents"];
        match keys.into_iter().find_map(|key| fields.get(key).string()) {
            _ if fields.get("type").is("create") || says_created() => Original::Absent,
            Some(text) if text.is_empty() && fills_nothing => Original::Absent,
            Some(text) => Original::Text(text.into()),
            None => Original::Unknown,
        }
    }
}

fn streams(response: Field) -> Option<String> {
    let mut output = response.get("stdout").string()?;
    if let Some(errors) = response.get("stderr").text().filter(|it| !it.is_empty()) {
        output.push('\n');
        output.push_str(&errors);
    }
    Some(output)
}

/// Whether a call's result is worth decoding. A file that was read is so only if it may hold the
/// output of a command.
pub fn shows_evidence(call: &Call) -> bool {
    let Tool::Read { path } = &call.tool else {
        return true;
    };
    let is_log = |kind| {
        ["output", "out", "log", "txt"]
            .iter()
            .any(|log| kind == *log)
    };
    path.extension().is_none_or(is_log)
}

/// What the user typed on refusing a call.
pub fn rejection_words(output: &str) -> Option<&str> {
    let (_, words) = ["the user said:", "reason for the rejection:"]
        .into_iter()
        .find_map(|lead| output.split_once(lead))?;
    let words = words.split("\n\nNote: The user's next message").next()?;
    Some(words.trim()).filter(|words| !words.is_empty())
}

fn word_after(text: &str, lead: &str) -> Option<String> {
    let (_, rest) = text.split_once(lead)?;
    let mut words = rest.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-'));
    words.next().map(str::to_owned)
}

fn background_task(output: &str) -> Option<String> {
    let first = output.strip_prefix("Command ")?.lines().next()?;
    word_after(first, "ID: ").filter(|_| first.contains("background"))
}

/// The file that Claude Code names in place of a long output.
fn saved_to(output: &str) -> Option<String> {
    let (_, rest) = (output.strip_prefix("<persisted-output>")?).split_once("saved to: ")?;
    rest.lines().next().map(str::to_owned)
}

fn is_cut(output: &str) -> bool {
    let end = output.trim_end();
    end.ends_with(" truncated] ...")
        || (end.len() >= KEPT_OUTPUT - 100 && { output.encode_utf16().count() == KEPT_OUTPUT })
}

/// The last whole lines of a file in which Claude Code saved an output.
fn tail(file: &Path) -> Option<String> {
    let is_the_clients = file.parent()?.ends_with("tool-results");
    let entry = file.metadata().ok()?;
    if !is_the_clients || !entry.is_file() {
        return None;
    }
    let start = entry.len().saturating_sub(TAIL_BYTES);
    let mut opened = File::open(file).ok()?;
    opened.seek(SeekFrom::Start(start)).ok()?;
    let mut bytes = Vec::new();
    opened.take(TAIL_BYTES).read_to_end(&mut bytes).ok()?;
    let torn = memchr::memchr(b'\n', &bytes).filter(|_| start > 0);
    Some(lossy(&bytes[torn.unwrap_or(0)..]).into_owned())
}
