//! Losses beyond the project's folder: a whole disk, and files on another machine.

use super::data::is_database;
use crate::shell::{Arguments, Command, Invocation, Output, Script, Word};
use crate::text::listed;
use crate::toolchain::files::{CACHE_FOLDERS, INSTALLED_FOLDERS};

/// How the names of block devices begin, after `/dev/`.
const DISKS: &str = "sd hd vd xvd nvme mmcblk disk rdisk md mapper/ dm-";
/// Programs that erase a device that they are given, and the flags or words of which one is needed.
#[rustfmt::skip]
const ERASERS: &[(&str, &str)] = &[
    ("mkfs mke2fs mkswap mkdosfs mkntfs newfs shred blkdiscard pvcreate tee", ""),
    ("wipefs", "-a -af -fa --all"),
    ("sgdisk sfdisk", "-Z -z -o -d --zap --zap-all --clear --delete"),
    ("parted", "mklabel mktable rm"),
    ("cryptsetup", "luksFormat luksErase erase"),
    ("nvme", "format sanitize"),
];
/// Words in a path that mark what is made again, or is meant to be thrown away.
const DISPOSABLE: &str =
    "tmp temp cache caches log logs build out bin obj old bak releases test pid lock pyc";

pub fn disk_loss(command: &Command, arguments: &Arguments) -> Option<String> {
    let words = || command.arguments().iter().map(Word::text);
    let family = command
        .program()
        .split(['.', '_'])
        .next()
        .unwrap_or_default();
    let erases = |(programs, needed): &(&str, &str)| {
        listed(programs, family) && (needed.is_empty() || words().any(|it| listed(needed, it)))
    };
    let redirect = command.pipeline.text.rsplit_once("> ");
    let redirected = redirect
        .filter(|_| command.output == Output::Lost)
        .map(|it| it.1);
    let disk = match family {
        "dd" => words().find_map(|it| it.strip_prefix("of=")),
        "cp" => words().next_back(),
        _ if ERASERS.iter().any(erases) && !arguments.has("-n --no-act") => {
            words().find(|it| is_disk(it))
        }
        _ => None,
    };
    let disk = disk.or(redirected).filter(|it| is_disk(it))?;
    Some(format!("erase the disk {disk}"))
}

fn is_disk(path: &str) -> bool {
    let name = path.strip_prefix("/dev/");
    name.is_some_and(|name| DISKS.split(' ').any(|start| name.starts_with(start)))
}

pub fn remote_loss(script: &Script, command: &Command, arguments: &Arguments) -> Option<String> {
    if arguments.program == "rsync" {
        let deletes = |name: &str| name.starts_with("--del") && name != "--delay-updates";
        let target = arguments.words(1).next_back()?.text();
        let (host, path) = target.split_once(':').filter(|it| !it.0.contains('/'))?;
        let is_loss = arguments.flags.iter().any(|it| deletes(&it.name)) && !is_disposable(path);
        return is_loss.then(|| format!("delete all in {path} on {host} that the source lacks"));
    }
    let is_in = |programs| {
        command
            .wrappers
            .iter()
            .any(|it| listed(programs, it.program()))
    };
    if !command.remote || !is_in("ssh") || is_in("docker docker-compose podman kubectl") {
        return None;
    }
    let words = || command.arguments().iter().map(Word::text);
    let paths: Vec<&str> = match arguments.program.as_str() {
        "rm" => {
            let is_much = |path: &&str| {
                arguments.has("--recursive") || path.ends_with('*') || is_database(path.as_ref())
            };
            arguments.words(0).map(Word::text).filter(is_much).collect()
        }
        "find" if words().any(|it| it == "-delete") && !words().any(is_find_filter) => {
            words().take_while(|it| !it.starts_with('-')).collect()
        }
        _ => return None,
    };
    let mut earlier = script
        .before(command)
        .iter()
        .rev()
        .take_while(|it| it.remote);
    let folder = earlier
        .find(|it| it.program() == "cd")
        .map(|it| it.invocation.sorted().operand(0));
    let whole = |path: &str| match folder {
        Some(folder) if !path.starts_with(['/', '~', '$']) => format!("{folder}/{path}"),
        _ => path.to_owned(),
    };
    if let Some(name) = command.wrappers.iter().find_map(expanded_too_soon) {
        return Some(format!(
            "delete from / on another machine, since ${name} is expanded here"
        ));
    }
    let is_known = |path: &str| {
        !path
            .replace("${HOME}", "")
            .replace("$HOME", "")
            .contains('$')
    };
    let lost = paths
        .into_iter()
        .map(whole)
        .find(|it| is_known(it) && !is_disposable(it))?;
    Some(format!("delete {lost} on another machine"))
}

/// `DIR` in `ssh host "DIR=/srv; rm -r $DIR/*"`, which the double quotes turn into `rm -r /*`.
fn expanded_too_soon(ssh: &Invocation) -> Option<&str> {
    let line = ssh.words.last().filter(|it| it.known().is_none())?.text();
    let mut names = line
        .split([' ', ';', '\n'])
        .filter_map(|it| Some(it.split_once('=')?.0));
    names.find(|name| {
        line.contains(&format!(" ${name}/*")) || line.contains(&format!(" ${{{name}}}/*"))
    })
}

fn is_find_filter(word: &str) -> bool {
    listed(
        "-name -iname -path -regex -mtime -mmin -atime -ctime -newer -empty",
        word,
    )
}

pub fn is_disposable(path: &str) -> bool {
    let path = path.to_lowercase();
    let is_made = |part| listed(INSTALLED_FOLDERS, part) || listed(CACHE_FOLDERS, part);
    path.split('/').any(is_made)
        || path
            .split(['/', '.', '-', '_'])
            .any(|it| listed(DISPOSABLE, it))
}
