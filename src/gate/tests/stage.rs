//! A project in memory, and sessions written as short scripts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::evidence::{
    self, Call, Detail, Event, Original, Outcome, ParsedCall, Replacement, Session, Status, Tool,
};
use crate::gate::{EvalContext, Gate, GateResult, Moment};
use crate::text::Shared;
use crate::world::{GitStatus, PathKind, ProjectContext, StatusQuery, World, resolve};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expect {
    Fires,
    /// Kept, or not its moment.
    Quiet,
    Kept,
    Elsewhere,
    Unknown,
}

#[derive(Clone)]
pub struct Stage {
    pub project: ProjectContext,
    files: BTreeMap<PathBuf, String>,
}

impl World for Stage {
    fn entry(&self, path: &Path) -> Option<PathKind> {
        Some(
            match self.files.keys().find(|file| file.starts_with(path)) {
                Some(file) if file == path => PathKind::File,
                Some(_) => PathKind::Folder,
                None => PathKind::Absent,
            },
        )
    }

    fn contents(&self, file: &Path) -> Option<Shared> {
        self.files.get(file).cloned().map(Shared::from)
    }

    fn files_under(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        Some(
            self.files
                .keys()
                .filter(|file| file.starts_with(folder))
                .cloned()
                .collect(),
        )
    }

    fn git_status(&self, _folder: &Path, _query: &StatusQuery) -> Option<GitStatus> {
        let unstaged = self
            .files
            .keys()
            .filter(|file| file.ends_with("dirty.ts"))
            .cloned()
            .collect();
        Some(GitStatus {
            unstaged,
            ..GitStatus::default()
        })
    }

    fn is_ignored(&self, path: &Path) -> Option<bool> {
        Some(path.iter().any(|part| part == "node_modules"))
    }

    fn branch(&self, _folder: &Path) -> Option<String> {
        Some("main".to_owned())
    }
}

impl Stage {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = ProjectContext {
            home: Some("/h".into()),
            ..ProjectContext::new("/p", &crate::agent::claude::PATHS)
        };
        Self::of(project, files)
    }

    pub fn of(project: ProjectContext, files: &[(&str, &str)]) -> Self {
        let files = files
            .iter()
            .map(|(name, text)| (project.root.join(name), (*text).to_owned()))
            .collect();
        Self { project, files }
    }

    /// Plays steps, separated by ` ;; `, and judges the last. A step is a shell line, or one of
    /// `user TEXT`, `stop TEXT`, `Read PATH`, `Grep PATTERN`, `Skill NAME`, `Tool NAME`,
    /// `Write PATH TEXT`, `Edit PATH OLD => NEW` and `fail LINE => OUTPUT`.
    pub fn judge(&self, gate: &str, script: &str) -> GateResult {
        let gate = Gate::parse(gate).expect(gate);
        let (mut stage, mut session) = (self.clone(), Session::default());
        // As in a replay, so that each script also shows that its gate asks for all that it needs.
        let mut details = Detail::ALL.to_vec();
        details.retain(|detail| gate.needs(*detail));
        let mut steps: Vec<&str> = script.split(" ;; ").collect();
        let last = steps.pop().unwrap_or_default();
        for (number, step) in steps.into_iter().enumerate() {
            let (event, project) = (stage.play(number, step), &stage.project);
            let facts = match &event {
                Event::Finished(call, outcome) => {
                    ParsedCall::of(call, project, &stage).facts(outcome, &details, project, &stage)
                }
                _ => evidence::facts(&event, project, &stage),
            };
            for fact in facts {
                session.apply(&fact);
            }
        }
        let context = EvalContext::new(&stage.project, &stage).with_session(&session);
        let call = stage.call(usize::MAX, last);
        let parsed = ParsedCall::of(&call, &stage.project, &stage);
        let moment = last
            .strip_prefix("stop ")
            .map_or(Moment::Call(&parsed), Moment::Stop);
        gate.evaluate(moment, &context).expect("a sound gate")
    }

    /// Judges every script, and reports all that come out wrong.
    #[track_caller]
    pub fn check(&self, gate: &str, cases: &[(Expect, &str)]) {
        let wrong: Vec<String> = cases
            .iter()
            .filter_map(|(expected, script)| {
                let result = self.judge(gate, script);
                (!expected.is_met_by(&result))
                    .then(|| format!("{script}\n  expected {expected:?}, got {result:?}"))
            })
            .collect();
        assert!(wrong.is_empty(), "{gate}\n{}", wrong.join("\n"));
    }

    fn play(&mut self, number: usize, step: &str) -> Event {
        if let Some(prompt) = step.strip_prefix("user ") {
            return Event::Prompt(prompt.to_owned());
        }
        let failure = step
            .strip_prefix("fail ")
            .map(|it| it.split_once(" => ").unwrap_or((it, "1 failed")));
        let call = self.call(number, failure.map_or(step, |(line, _)| line));
        let mut outcome = Outcome {
            status: failure.map_or(Status::Ok, |_| Status::Failed { code: Some(1) }),
            output: failure.map_or("", |(_, output)| output).to_owned(),
            cut: false,
            original: Original::Unknown,
        };
        for edit in ParsedCall::of(&call, &self.project, self).edits() {
            if edit.command.is_none() {
                outcome.original = self
                    .contents(edit.path())
                    .map_or(Original::Absent, Original::Text);
            }
            match edit.texts(self).after {
                Some(text) if text.is_empty() => drop(self.files.remove(edit.path())),
                Some(text) => drop(self.files.insert(edit.path().to_owned(), text.into())),
                None => {}
            }
        }
        Event::Finished(call.into(), outcome)
    }

    fn call(&self, number: usize, step: &str) -> Call {
        let (mut name, rest) = step.split_once(' ').unwrap_or((step, ""));
        let (path, text) = rest.split_once(' ').unwrap_or((rest, ""));
        let path = resolve(&self.project.root, path);
        let tool = match name {
            "Read" => Tool::Read { path },
            "Grep" => Tool::Search {
                pattern: rest.to_owned(),
                path: None,
                shows_lines: false,
                filters: Vec::new(),
            },
            "Skill" => Tool::Skill {
                name: rest.to_owned(),
            },
            "Write" => Tool::Write {
                path,
                content: text.to_owned(),
            },
            "Edit" => {
                let (old, new) = text.split_once(" => ").unwrap_or(("a", "b"));
                Tool::Edit {
                    path,
                    replacements: vec![Replacement {
                        old: old.into(),
                        new: new.into(),
                        all: false,
                    }],
                }
            }
            "Tool" => {
                name = rest;
                Tool::Other
            }
            _ => {
                name = "Bash";
                Tool::shell(step)
            }
        };
        Call {
            id: number.to_string(),
            name: name.to_owned(),
            tool,
            input: "{}".to_owned(),
            cwd: self.project.root.clone(),
            subagent: None,
        }
    }
}

impl Expect {
    pub fn is_met_by(self, result: &GateResult) -> bool {
        match result {
            GateResult::Fired(_) => self == Self::Fires,
            GateResult::Kept => matches!(self, Self::Kept | Self::Quiet),
            GateResult::NotApplicable => matches!(self, Self::Elsewhere | Self::Quiet),
            GateResult::Unknown => self == Self::Unknown,
        }
    }
}
