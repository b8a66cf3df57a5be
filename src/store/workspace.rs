//! Where a command runs: the environment, the project and the settings that hold there.

use std::path::{Path, PathBuf};

use super::config::{Config, ConfigProblem};
use crate::change::{Writer, real_path};
use crate::project::{self, Env};
use crate::world::{ProjectContext, resolve};

#[derive(Debug, Clone)]
pub struct Workspace {
    pub env: Env,
    pub project: ProjectContext,
    pub config: Config,
    /// What is wrong in the config files. The rest of them still counts.
    pub config_problems: Vec<ConfigProblem>,
}

impl Workspace {
    /// The workspace of the environment's working folder.
    pub fn open(env: Env) -> Self {
        let root = project::root_of(&env.cwd, &env);
        Self::at(root, env)
    }

    pub fn at(root: PathBuf, env: Env) -> Self {
        let project = ProjectContext {
            home: env.home.clone(),
            temp: Env::path("TMPDIR"),
            ..ProjectContext::new(root, env.agent)
        };
        let mut workspace = Self {
            env,
            project,
            config: Config::default(),
            config_problems: Vec::new(),
        };
        (workspace.config, workspace.config_problems) =
            Config::load(workspace.user_workbook().as_deref(), &workspace.workbook());
        workspace
            .project
            .wrappers
            .clone_from(&workspace.config.wrappers);
        workspace
            .project
            .checks
            .clone_from(&workspace.config.checks);
        workspace
    }

    pub fn root(&self) -> &Path {
        &self.project.root
    }

    /// The project's `.claude`.
    pub fn agent_folder(&self) -> PathBuf {
        self.root().join(self.project.agent.folder)
    }

    /// The project's workbook.
    pub fn workbook(&self) -> PathBuf {
        self.agent_folder().join("habits")
    }

    /// The workbook of the system cards.
    pub fn user_workbook(&self) -> Option<PathBuf> {
        Some(self.env.claude_dir.as_ref()?.join("habits"))
    }

    /// A path that the user typed, made absolute.
    pub fn resolve(&self, typed: impl AsRef<Path>) -> PathBuf {
        resolve(&self.env.cwd, typed)
    }

    /// Whether a file, with its symlinks followed, lies in the project or in the user's workbook.
    pub fn holds(&self, file: &Path) -> bool {
        let real = real_path(file);
        let mut folders = [Some(self.root().to_owned()), self.user_workbook()]
            .into_iter()
            .flatten();
        folders.any(|folder| real.starts_with(real_path(&folder)))
    }

    /// A path as it is shown to the user.
    pub fn show(&self, path: &Path) -> String {
        self.project.show(path)
    }

    /// Waits for the right to write.
    pub fn writer(&self) -> Writer {
        Writer::lock(
            self.root(),
            self.env.claude_dir.as_deref(),
            self.env.state_dir.as_deref(),
        )
    }
}
