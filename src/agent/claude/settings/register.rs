//! Puts the hook and the MCP server into Claude Code's files, and takes them out again.

use std::path::Path;

use super::hooks::{self, Hook, ProblemKind};
use super::{EVENTS, Layer, TEAM_COMMAND};
use crate::agent::command::{System, names_habits};
use crate::agent::document::{self, Document, JsonError, JsonStep, field, quote, text_field};
use crate::text::shell_quote;

/// In seconds. Claude Code's own default would let a stuck hook hold a session for ten minutes.
const TIMEOUT: u32 = 30;
const SERVERS: &str = "mcpServers";
const SERVER: &str = "habits";

/// The hook for a program, or for a team the one on `PATH`, as a POSIX shell would be given it.
pub fn hook_line(program: Option<&str>, system: System) -> String {
    match (program, system) {
        (None, System::Unix) => TEAM_COMMAND.to_owned(),
        _ => format!("{} hook", shell_quote(program.unwrap_or("habits"))),
    }
}

impl Document {
    /// Has the hook run at every event that `habits` needs. An earlier registration is fixed in
    /// place, and one that the user has written is left to do the job.
    pub fn register_hook(
        &mut self,
        program: Option<&str>,
        system: System,
    ) -> Result<(), JsonError> {
        while let Some(dead) = self.habits_hooks()?.dead.pop() {
            self.remove_hook(dead)?;
        }
        let contents = hooks::read(Layer::User, Path::new(""), self.source());
        if let Some((line, cause)) = contents.void() {
            let message = cause.to_owned();
            return Err(JsonError { line, message });
        }
        let hooks = self.habits_hooks()?.grouped;
        let started = quote(program.unwrap_or("habits"));
        // With `args` it is started with no shell, and so with or without Git Bash.
        let command = match system {
            System::Unix => quote(&hook_line(program, system)),
            System::Windows => format!(r#"{started}, "args": ["hook"]"#),
        };
        for hook in hooks.iter().filter(|hook| hook.is_installed()) {
            let current = if hook.args.is_some() {
                &started
            } else {
                &command
            };
            if quote(&hook.command) != *current {
                self.replace(&[&hook.path[..], &["command".into()]].concat(), current)?;
            }
        }
        let group = format!(
            r#"{{ "hooks": [{{ "type": "command", "command": {command}, "timeout": {TIMEOUT} }}] }}"#
        );
        for event in EVENTS {
            if !hooks.iter().any(|it| it.event == event && it.matches_all()) {
                self.push(&["hooks", event], None, &group)?;
            }
        }
        Ok(())
    }

    /// Takes out what `install` wrote, and returns the lines of those that the user wrote.
    pub fn unregister_hook(&mut self) -> Result<Vec<usize>, JsonError> {
        loop {
            let Found { grouped, mut dead } = self.habits_hooks()?;
            let (mut installed, own): (Vec<_>, _) =
                grouped.into_iter().partition(Hook::is_installed);
            let Some(hook) = installed.pop().or_else(|| dead.pop()) else {
                return Ok(own.iter().map(|hook| hook.line).collect());
            };
            self.remove_hook(hook)?;
        }
    }

    fn remove_hook(&mut self, Hook { mut path, .. }: Hook) -> Result<(), JsonError> {
        // A group's matcher means nothing once its last hook has gone.
        if path.len() > 3 && self.count(&path[..4])? == 1 {
            path.truncate(3);
        }
        self.remove(&path)
    }

    /// Registers `program mcp`. Says no if another server has the name.
    pub fn register_server(&mut self, program: &str) -> Result<bool, JsonError> {
        let server = format!(
            r#"{{ "type": "stdio", "command": {}, "args": ["mcp"] }}"#,
            quote(program)
        );
        match self.server_program()? {
            None => self.push(&[SERVERS], Some(SERVER), &server)?,
            Some(old) if old == program => {}
            Some(old) if names_habits(&old) => {
                self.replace(
                    &[SERVERS, SERVER, "command"].map(JsonStep::from),
                    &quote(program),
                )?;
            }
            Some(_) => return Ok(false),
        }
        Ok(true)
    }

    pub fn unregister_server(&mut self) -> Result<(), JsonError> {
        if self.server_program()?.is_some_and(|it| names_habits(&it)) {
            self.remove(&[SERVERS, SERVER].map(JsonStep::from))?;
        }
        Ok(())
    }

    fn server_program(&self) -> Result<Option<String>, JsonError> {
        let root = document::parse(self.source())?;
        let server = (root.as_ref()).and_then(|root| field(field(root, SERVERS)?, SERVER));
        Ok(server.map(|it| text_field(it, "command").unwrap_or_default().to_owned()))
    }

    fn count(&self, path: &[JsonStep]) -> Result<usize, JsonError> {
        let root = document::parse(self.source())?;
        let list = (root.as_ref()).and_then(|root| document::find(root, path)?.as_array());
        Ok(list.map_or(0, |list| list.elements.len()))
    }

    fn habits_hooks(&self) -> Result<Found, JsonError> {
        document::parse(self.source())?;
        let contents = hooks::read(Layer::User, Path::new(""), self.source());
        let dead = contents
            .problems
            .into_iter()
            .filter_map(|it| match it.kind {
                ProblemKind::Flat(hook) | ProblemKind::Sidelined(hook, _) => Some(*hook),
                _ => None,
            });
        Ok(Found {
            dead: dead.filter(Hook::is_installed).collect(),
            grouped: contents.hooks.into_iter().filter(Hook::is_habits).collect(),
        })
    }
}

struct Found {
    grouped: Vec<Hook>,
    /// Those that `install` wrote, in a shape that stops nothing.
    dead: Vec<Hook>,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::agent::Emptied;
    use crate::agent::claude::settings::armed_events;

    const PROGRAM: Option<&str> = Some("/my tools/habits");

    fn registered(text: &str, program: Option<&str>) -> Document {
        registered_on(System::Unix, text, program)
    }

    fn registered_on(system: System, text: &str, program: Option<&str>) -> Document {
        let mut document = Document::new(Some(text.to_owned()), Emptied::default());
        document.register_hook(program, system).unwrap();
        document
    }

    fn container(
        brackets: &'static str,
        entries: impl Strategy<Value = Vec<String>>,
    ) -> impl Strategy<Value = String> {
        let space = || prop::sample::select(vec!["", " ", "\n", "\n  ", "\r\n\t", "\n\n    "]);
        (entries, space(), space(), space()).prop_map(move |(entries, first, between, last)| {
            let (open, close) = brackets.split_at(1);
            let entries = entries.join(&format!(",{between}"));
            format!("{open}{first}{entries}{last}{close}")
        })
    }

    fn settings() -> impl Strategy<Value = String> {
        let group = r#"{"matcher":"Bash","hooks":[{"type":"command","command":"lint \u00e9"}]}"#;
        let event = |name: &'static str| {
            let groups = container("[]", prop::collection::vec(Just(group.to_owned()), 0..3));
            prop::option::of(groups.prop_map(move |groups| format!("\"{name}\" :{groups}")))
        };
        let present =
            |entries: [Option<String>; 3]| entries.into_iter().flatten().collect::<Vec<_>>();
        let events = [event("Stop"), event("PreToolUse"), event("Notification")].prop_map(present);
        let hooks =
            container("{}", events.prop_shuffle()).prop_map(|it| format!("\"hooks\": {it}"));
        let other = |entry: &str| prop::option::of(Just(entry.to_owned())).boxed();
        let keys = [
            prop::option::of(hooks).boxed(),
            other("\"n\": 1.50"),
            other("\"env\": { }"),
        ];
        let object = container("{}", keys.prop_map(present).prop_shuffle());
        prop_oneof![9 => (object, "[\n ]{0,2}").prop_map(|(it, end)| it + &end), 1 => "[\n ]{0,2}"]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn install_then_uninstall_restores_the_bytes(
            before in settings(),
            system in prop::sample::select(vec![System::HERE, System::Windows]),
        ) {
            let mut installed = registered_on(system, &before, PROGRAM);
            prop_assert!(installed.register_server("/bin/habits").unwrap());
            prop_assert_eq!(armed_events(installed.source()), EVENTS);
            prop_assert_eq!(&registered(installed.source(), PROGRAM).text, &installed.text);

            let mut later = Document::new(installed.text, installed.emptied);
            later.unregister_hook().unwrap();
            later.unregister_server().unwrap();
            prop_assert_eq!(later.text, Some(before));
            prop_assert!(later.emptied.is_empty());
        }
    }

    #[test]
    #[cfg_attr(windows, ignore = "needs a POSIX shell")]
    fn a_moved_binary_and_the_flat_shape_are_mended() {
        let old = registered("{}", Some("/old/habits"));
        assert_eq!(
            registered(old.source(), PROGRAM).text,
            registered("{}", PROGRAM).text
        );

        let flat = r#"{"hooks": {"Stop": [{"type": "command", "command": "habits hook"}]}}"#;
        assert_eq!(armed_events(flat), [""; 0]);
        let mended = registered(flat, None);
        assert_eq!(armed_events(mended.source()), EVENTS);
        assert_eq!(mended.source().matches("habits hook").count(), EVENTS.len());
    }

    #[test]
    fn on_windows_a_line_for_a_shell_becomes_a_program_with_arguments() {
        let parsed =
            |it: &Document| serde_json::from_str::<serde_json::Value>(it.source()).unwrap();
        let old = registered("{}", Some(r"C:\my tools\habits.exe"));
        for program in [Some("C:/my tools/habits.exe"), None] {
            let mended = registered_on(System::Windows, old.source(), program);
            let settings = parsed(&mended);
            assert_eq!(
                settings,
                parsed(&registered_on(System::Windows, "{}", program))
            );
            let hook = &settings["hooks"]["Stop"][0]["hooks"][0];
            assert_eq!(hook["command"], program.unwrap_or("habits"));
            assert_eq!(hook["args"], serde_json::json!(["hook"]));
            // That runs anywhere, so a teammate's install leaves it.
            assert_eq!(registered(mended.source(), program).text, mended.text);
        }
    }

    #[test]
    fn what_the_user_wrote_stays() {
        let own = r#"{"hooks": {"Stop": [{"hooks": [
            {"type": "command", "command": "nice habits hook"},
            {"type": "command", "command": "my-habits hook"}]}]}}"#;
        let mut document = registered(own, PROGRAM);
        assert_eq!(
            document.source().matches("tools/habits' hook").count(),
            EVENTS.len() - 1
        );
        assert_eq!(document.unregister_hook(), Ok(vec![2]));
        assert_eq!(document.source(), own);
    }
}
