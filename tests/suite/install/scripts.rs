//! `install.sh` and `uninstall.sh`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{SETTINGS, SKILL, SYSTEM_PATH, script};
use crate::support::{BINARY, Sandbox};

const INSTALLED: &str = "~/.local/bin/habits";

fn fresh_machine() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.set_var("PATH", SYSTEM_PATH);
    sandbox
}

#[test]
fn one_command_installs_all_and_proves_it_and_one_takes_it_out() {
    let mut sandbox = fresh_machine();
    sandbox.home = sandbox.base().join("Jo O'Neil");
    let run = script(&sandbox, "install.sh", &["--apply"]).ok();
    run.says("\"All tests pass.\" was blocked")
        .says("export PATH=");
    assert!(sandbox.path(SKILL).is_file());
    assert!(!sandbox.path("~/.claude/rules").exists() && !sandbox.path(".claude").exists());
    script(&sandbox, "install.sh", &["--apply"])
        .ok()
        .says("Nothing to change");

    script(&sandbox, "uninstall.sh", &[]).ok();
    assert!(!sandbox.path(INSTALLED).exists() && !sandbox.path("~/.claude").exists());
}

#[test]
fn without_apply_the_settings_are_never_touched() {
    let sandbox = fresh_machine();
    script(&sandbox, "install.sh", &[])
        .ok()
        .says("settings are untouched");
    script(&sandbox, "install.sh", &["--with-gate"])
        .ok()
        .says("{home}/.local/bin/habits hook");
    script(&sandbox, "install.sh", &["--mcp"])
        .ok()
        .says("mcpServers");
    assert!(sandbox.path(INSTALLED).is_file() && sandbox.path(SKILL).is_file());
    assert!(!sandbox.path(SETTINGS).exists() && !sandbox.path("~/.claude.json").exists());
    script(&sandbox, "install.sh", &["--aply"])
        .exits(2)
        .says("unknown option --aply");
}

#[test]
fn it_installs_the_file_that_cargo_names_even_under_another_home() {
    let sandbox = fresh_machine();
    let cargo = format!(
        "#!/bin/sh\necho \"$@ $RUSTUP_HOME\" >~/asked\necho '{{\"executable\":null}}\n{{\"executable\":\"{BINARY}\"}}'"
    );
    sandbox.write("../rust/.cargo/bin/cargo", cargo);
    sandbox.write("../rust/.rustup/settings.toml", "");
    fs::set_permissions(
        sandbox.path("../rust/.cargo/bin/cargo"),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let mut install = sandbox.command(concat!(env!("CARGO_MANIFEST_DIR"), "/install.sh"));
    install.env(
        "PATH",
        format!(
            "{}:{SYSTEM_PATH}",
            sandbox.base().join("rust/.cargo/bin").display()
        ),
    );
    sandbox.finish(install, "").ok();
    assert!(
        sandbox
            .read("~/asked")
            .starts_with("rustc --release --locked")
    );
    assert!(sandbox.read("~/asked").ends_with("/rust/.rustup\n"));
    assert!(sandbox.path(INSTALLED).is_file());
}
