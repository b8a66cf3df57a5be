//! Tells the user's prompts from all else that Claude Code writes in the user's name.

use crate::agent::Author;
use crate::agent::claude::tools::{self, tagged};
use crate::evidence::Notice;

/// Tags in which an editor or a wrapper puts its own text before the typed words.
const PREAMBLES: &[&str] = &[
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "system_instruction",
    "system-instruction",
    "system-reminder",
];

/// How Claude Code's own messages begin, where no flag marks them.
const INJECTED: &[&str] = &[
    "<local-command-",
    "<user-prompt-submit-hook>",
    "<user-memory-input>",
    "<teammate-message",
    "<bash-notification>",
    "<agent-notification>",
    "Operation stopped by hook:",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
    "Base directory for this skill:",
    "Unknown slash command:",
    "Unknown skill:",
];

/// Slash commands that Claude Code answers itself, with no turn for the agent.
const LOCAL_COMMANDS: &str = "add-dir agents bashes clear compact config context copy cost doctor \
    effort exit export fast help hooks ide login logout mcp memory model permissions plugin \
    reload-plugins rename resume rewind sandbox skills stats status tasks theme usage vim";

pub enum UserText<'a> {
    Prompt(&'a str, Author),
    SlashCommand { name: &'a str, arguments: &'a str },
    ShellInput(&'a str),
    ShellOutput(String),
    Notices(Vec<Notice>),
    StopFeedback(&'a str),
    Interrupt,
    Injected,
}

impl<'a> UserText<'a> {
    pub fn of(text: &'a str, is_injected: bool, author: Author) -> Self {
        let text = typed_words(text);
        let starts = |start: &&str| text.starts_with(start);
        if let Some(notices) = tools::notices(text) {
            Self::Notices(notices)
        } else if let Some(reason) = text.strip_prefix("Stop hook feedback:") {
            Self::StopFeedback(reason.trim())
        } else if is_injected || INJECTED.iter().any(starts) {
            Self::Injected
        } else if starts(&"[Request interrupted by user") {
            Self::Interrupt
        } else if ["<command-name>", "<command-message>"].iter().any(starts) {
            Self::slash_command(text)
        } else if starts(&"<bash-input>") {
            Self::ShellInput(tagged(text, "bash-input").unwrap_or_default())
        } else if ["<bash-stdout>", "<bash-stderr>"].iter().any(starts) {
            let streams = ["bash-stdout", "bash-stderr"].map(|name| tagged(text, name));
            Self::ShellOutput(streams.map(Option::unwrap_or_default).join("\n"))
        } else if text.is_empty() {
            Self::Injected
        } else if starts(&"Implement the following plan:") {
            Self::Prompt(text, Author::Plan)
        } else {
            Self::Prompt(text, author)
        }
    }

    fn slash_command(text: &'a str) -> Self {
        let name = tagged(text, "command-name").unwrap_or_default();
        let name = name.trim().trim_start_matches('/');
        if name.is_empty() || LOCAL_COMMANDS.split(' ').any(|local| local == name) {
            return Self::Injected;
        }
        let arguments = tagged(text, "command-args").unwrap_or_default().trim();
        Self::SlashCommand { name, arguments }
    }
}

/// A prompt without what an editor or a wrapper put before it.
pub fn typed_words(prompt: &str) -> &str {
    let mut rest = prompt.trim();
    while let Some(after) = after_preamble(rest) {
        rest = after.trim_start();
    }
    rest
}

fn after_preamble(text: &str) -> Option<&str> {
    let (name, rest) = text.strip_prefix('<')?.split_once('>')?;
    let name = PREAMBLES.iter().find(|known| **known == name)?;
    Some(rest.split_once(&format!("</{name}>"))?.1)
}
