//! Whichever package manager brought the binary, the path that is registered lasts.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use super::{SETTINGS, SYSTEM_PATH, parsed};
use crate::support::{BINARY, Run, Sandbox};

const COPY: &str = "~/.local/share/habits/bin/habits";
const FROM_NPX: &str = "~/.npm/_npx/1/node_modules/habits-cli-linux-x64/habits";

/// Puts the binary in a package's folder, and a link to it on `PATH`.
fn with_package(program: &str, link: Option<&str>) -> Sandbox {
    let mut sandbox = Sandbox::new();
    let file = sandbox.path(program);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    // A file that this process has had open for writing may be too busy to run.
    let mut copy = sandbox.command("cp");
    copy.arg(BINARY).arg(&file);
    sandbox.finish(copy, "").ok();
    if let Some(environment) = program.strip_suffix("/bin/habits") {
        sandbox.write(&format!("{environment}/pyvenv.cfg"), "");
    }
    let typed = sandbox.path(link.unwrap_or(program));
    let folder = typed.parent().unwrap();
    if link.is_some() {
        fs::create_dir_all(folder).unwrap();
        symlink(&file, &typed).unwrap();
    }
    sandbox.set_var("PATH", format!("{}:{SYSTEM_PATH}", folder.display()));
    sandbox
}

fn run(sandbox: &Sandbox, program: &str, args: &str) -> Run {
    let mut command = sandbox.command(sandbox.path(program));
    command.args(args.split(' '));
    sandbox.finish(command, "")
}

#[test]
fn a_lasting_link_is_registered_and_otherwise_a_copy() {
    let (link, global) = ("~/.local/bin/habits", "~/.local/lib/node_modules/it/habits");
    for (program, link, registered) in [
        (FROM_NPX, None, COPY),
        (global, Some(link), COPY),
        ("~/.cache/uv/archive-v0/1/bin/habits", None, COPY),
        (".venv/bin/habits", None, COPY),
        ("~/.local/share/uv/tools/it/bin/habits", Some(link), link),
        ("~/programs/habits", None, "~/programs/habits"),
    ] {
        let sandbox = with_package(program, link);
        run(&sandbox, program, "install --mcp --apply").ok();
        let server = &parsed(&sandbox, "~/.claude.json")["mcpServers"]["habits"];
        let named = server["command"].as_str().unwrap();
        assert_eq!(Path::new(named), sandbox.path(registered), "{program}");
        assert!(sandbox.read(SETTINGS).contains(named), "{program}");
        assert_eq!(sandbox.path(COPY).exists(), registered == COPY, "{program}");
    }
}

#[test]
fn the_copy_outlives_its_package_and_is_renewed_after_an_upgrade() {
    let sandbox = with_package(FROM_NPX, None);
    run(&sandbox, FROM_NPX, "install").ok().says("Preview only");
    assert!(!sandbox.path(COPY).exists());
    run(&sandbox, FROM_NPX, "install --apply").ok();
    run(&sandbox, FROM_NPX, "install").says("Nothing to change");
    (run(&sandbox, FROM_NPX, "doctor --wiring").ok())
        .says("export PATH={home}/.local/share/habits/bin:");

    sandbox.write(COPY, "#!/bin/sh\n");
    run(&sandbox, FROM_NPX, "doctor --wiring").says("not this build");
    run(&sandbox, FROM_NPX, "install").says("Preview only");
    let renewed = run(&sandbox, FROM_NPX, "install --apply --json").json();
    assert_eq!(renewed["files"], serde_json::json!([COPY]));
    assert_eq!(renewed["undoable"], false);

    fs::remove_dir_all(sandbox.path("~/.npm")).unwrap();
    run(&sandbox, COPY, "doctor --wiring")
        .ok()
        .says("was blocked");
    (run(&sandbox, COPY, "uninstall --apply").ok()).says("rm -r ~/.local/share/habits");
}

#[test]
fn settings_never_name_a_copy_that_could_not_be_made() {
    let sandbox = with_package(FROM_NPX, None);
    sandbox.write("~/.local/share/habits", "a file is in the way");
    (run(&sandbox, FROM_NPX, "install --apply").exits(2)).says("cannot copy the program");
    assert!(!sandbox.path("~/.claude").exists());
}
