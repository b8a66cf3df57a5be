//! Where a command runs: the environment, the project and the settings that hold there.

use std::path::{Path, PathBuf};

use super::config::{self, Config, ConfigProblem};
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
    first_root: PathBuf,
}

impl Workspace {
    /// The workspace of the environment's working folder.
    pub fn open(env: Env) -> Self {
        let root = project::root_of(&env.cwd, &env);
        Self::new(root.clone(), root, env.cwd.clone(), env)
    }

    pub fn at(root: PathBuf, env: Env) -> Self {
        Self::new(root.clone(), root.clone(), root, env)
    }

    /// The workspace of a session that began in `start`, and is now in the working folder.
    pub fn of_session(start: &Path, env: Env) -> Self {
        let real_start = real_path(start);
        let first_root = project::first_root(start, &real_start, &env);
        let root = if env.cwd == start {
            first_root.clone()
        } else {
            project::current_root(&first_root, &env)
        };
        Self::new(root, first_root, real_start, env)
    }

    fn new(root: PathBuf, first_root: PathBuf, start: PathBuf, env: Env) -> Self {
        let project = ProjectContext {
            trees: project::trees_of(&root, &env),
            start: Some(start),
            home: env.home.clone(),
            temp: Env::temp(),
            case: project::letter_case(&root),
            ..ProjectContext::new(root, env.agent)
        };
        let mut workspace = Self {
            env,
            project,
            config: Config::default(),
            config_problems: Vec::new(),
            first_root,
        };
        (workspace.config, workspace.config_problems) = Config::load(
            workspace.user_workbook().as_deref(),
            &workspace.config_folder(),
        );
        workspace
            .project
            .wrappers
            .clone_from(&workspace.config.wrappers);
        workspace.project.tools.clone_from(&workspace.config.tools);
        workspace
            .project
            .checks
            .clone_from(&workspace.config.checks);
        workspace
    }

    /// The same workspace, with its root in another working tree.
    pub fn moved_to(&self, tree: &Path) -> Self {
        let mut moved = self.clone();
        moved.project.move_to(tree);
        moved
    }

    pub fn root(&self) -> &Path {
        &self.project.root
    }

    /// The folder in which the session began. For a command, the one in which it runs.
    pub fn start(&self) -> &Path {
        self.project.start.as_deref().unwrap_or(self.root())
    }

    /// The root as it was when the session began.
    pub fn first_root(&self) -> &Path {
        &self.first_root
    }

    /// The roots whose cards and settings hold here, each once, and the one that decides first:
    /// where the session began, where the agent is, and the main checkout.
    pub fn ruling_roots(&self) -> Vec<&Path> {
        let mut roots = vec![self.first_root(), self.root()];
        // A folder that only holds repositories has less of a say than the one that is entered.
        if self.project.tree_of(self.first_root()).is_none() {
            roots.reverse();
        }
        roots.dedup();
        let main = self.project.main_tree();
        if !roots.contains(&main) {
            roots.push(main);
        }
        roots
    }

    /// The workbook whose config holds. One that is not committed is in only one working tree.
    fn config_folder(&self) -> PathBuf {
        let roots = self.ruling_roots();
        let mut workbooks = roots.iter().map(|root| self.workbook_in(root));
        let found = workbooks.find(|it| roots.len() == 1 || it.join(config::FILE_NAME).exists());
        found.unwrap_or_else(|| self.workbook())
    }

    /// The project's `.claude`.
    pub fn agent_folder(&self) -> PathBuf {
        self.root().join(self.project.agent.folder)
    }

    /// The project's workbook.
    pub fn workbook(&self) -> PathBuf {
        self.workbook_in(self.root())
    }

    /// The workbook of a package, or of another working tree.
    pub fn workbook_in(&self, folder: &Path) -> PathBuf {
        folder.join(self.project.agent.folder).join("habits")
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
