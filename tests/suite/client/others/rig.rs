//! Runs another agent in a sandbox, with its telemetry and its updates off.

use std::ffi::OsString;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde_json::json;

use super::model::{self, Reply, Script};
use crate::agents::install::trust_codex_hooks;
use crate::agents::player::Other;
use crate::install::SYSTEM_PATH;
use crate::support::{BINARY, Sandbox};

pub struct Client {
    sandbox: Sandbox,
    program: PathBuf,
    args: Vec<String>,
    script: Arc<Mutex<Script>>,
}

fn variable(name: &str) -> OsString {
    std::env::var_os(name).unwrap_or_else(|| panic!("set {name}, as .ci/run does"))
}

impl Client {
    /// After `habits install --agent`, from a binary whose folder is not on `PATH`.
    pub fn installed(agent: Other) -> Self {
        let program = variable(&format!("HABITS_TEST_{}", agent.name().to_uppercase()));
        let program = std::path::absolute(program).unwrap();
        let (mut sandbox, script) = (Sandbox::new(), Arc::default());
        let url = format!("http://{}", model::start(agent, Arc::clone(&script)));
        let path = variable("PATH");
        let node = std::env::split_paths(&path).find(|it| it.join("node").is_file());
        sandbox.set_var("PATH", format!("{SYSTEM_PATH}:{}", node.unwrap().display()));
        sandbox.set_var("HABITS_NOW", "");
        sandbox.set_var("SHELL", "/bin/bash");
        let args = match agent {
            Other::Codex => codex(&mut sandbox, &url),
            Other::Gemini => gemini(&mut sandbox, &url),
            Other::Copilot => copilot(&mut sandbox, &url, &program),
        };

        let binary = sandbox.path("~/.local/bin/habits");
        std::fs::create_dir_all(binary.parent().unwrap()).unwrap();
        std::fs::copy(BINARY, &binary).unwrap();
        let mut install = sandbox.command(binary);
        install.args(["install", "--agent", agent.name(), "--apply"]);
        sandbox.finish(install, "").ok();
        if agent == Other::Codex {
            trust_codex_hooks(&sandbox);
        }
        sandbox.habits(&["doctor", "--agent", agent.name()]).ok();
        Self {
            sandbox,
            program,
            args,
            script,
        }
    }

    /// A new session of one turn. Gives the text that the model was sent before each reply.
    #[track_caller]
    pub fn turn(&self, replies: impl IntoIterator<Item = Reply>) -> Vec<String> {
        self.script.lock().unwrap().replies = replies.into_iter().collect();
        let mut command = self.command("timeout");
        command.arg("300").arg(&self.program).args(&self.args);
        let run = self.finish(command, "Go.").ok();
        let script = std::mem::take(&mut *self.script.lock().unwrap());
        assert!(
            script.replies.is_empty(),
            "{:?} is left after {run:?}",
            script.replies
        );
        script.sent
    }
}

impl Deref for Client {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

fn words(line: &str) -> Vec<String> {
    line.split(' ').map(str::to_owned).collect()
}

fn codex(sandbox: &mut Sandbox, url: &str) -> Vec<String> {
    sandbox.set_var("MODEL_KEY", "placeholder");
    let provider =
        format!(r#"model_providers.test={{name="test",base_url="{url}/v1",env_key="MODEL_KEY"}}"#);
    let off = "check_for_update_on_startup analytics.enabled feedback.enabled features.apps \
               features.plugins features.daemon_auto_start features.daemon_updates";
    let off: Vec<_> = off
        .split(' ')
        .map(|key| format!("-c {key}=false"))
        .collect();
    words(&format!(
        "exec --sandbox danger-full-access -c model_provider=test -c {provider} \
         -c otel.metrics_exporter=none {} -",
        off.join(" ")
    ))
}

fn gemini(sandbox: &mut Sandbox, url: &str) -> Vec<String> {
    let settings = json!({
        "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
        "privacy": {"usageStatisticsEnabled": false},
        "telemetry": {"enabled": false},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    });
    sandbox.write("~/.gemini/settings.json", format!("// Mine.\n{settings:#}"));
    sandbox.set_var("GEMINI_API_KEY", "placeholder");
    sandbox.set_var("GOOGLE_GEMINI_BASE_URL", url);
    sandbox.set_var("GEMINI_CLI_NO_RELAUNCH", "true");
    sandbox.set_var("GEMINI_CLI_TRUST_WORKSPACE", "true");
    words("--model flash --approval-mode yolo")
}

fn copilot(sandbox: &mut Sandbox, url: &str, program: &Path) -> Vec<String> {
    sandbox.set_var("COPILOT_OFFLINE", "true");
    sandbox.set_var("COPILOT_AUTO_UPDATE", "false");
    sandbox.set_var("COPILOT_PROVIDER_BASE_URL", format!("{url}/v1"));
    sandbox.set_var("COPILOT_MODEL", "claude-sonnet-4.5");
    // It unpacks itself on its first start, which is worth doing only once.
    let cache = program.with_file_name("unpacked");
    sandbox.set_var("COPILOT_CACHE_HOME", cache.to_str().unwrap());
    words("--allow-all-tools")
}
