//! Programs that read, write, copy, move or delete the files that they are given.

use std::path::Path;

use super::Run;
use crate::shell::place::is_device;
use crate::shell::word::Certainty;
use crate::shell::{Command, EffectKind, Word};
use crate::text::listed;
use crate::world::Slashed;

#[derive(Clone, Copy)]
enum Role {
    Reads,
    /// Reads its first operand.
    ReadsFirst,
    /// Takes a script and then files, and edits them if it has this flag.
    Filters(&'static str),
    Changes,
    /// Changes the files that follow this many other operands.
    ChangesAfter(usize),
    /// Deletes a folder only with this flag, or always if there is none.
    Deletes(&'static str),
    Copies,
    Moves,
    Links,
    Tees,
}

#[rustfmt::skip]
const ROLES: &[(&str, Role)] = &[
    ("cat tac head tail less more bat nl od xxd hexdump strings base64 cut sort uniq column paste fold rev diff cmp comm", Role::Reads),
    ("source .", Role::ReadsFirst),
    ("sed yq", Role::Filters("--in-place")),
    ("awk", Role::Filters("--include")),
    ("jq", Role::Filters("")),
    ("ed ex vi vim nvim nano dos2unix unix2dos", Role::Changes),
    ("sd", Role::ChangesAfter(2)),
    ("rm unlink shred", Role::Deletes("--recursive")),
    ("rimraf trash trash-put del-cli", Role::Deletes("")),
    ("cp install rsync scp ditto", Role::Copies),
    ("mv", Role::Moves),
    ("ln", Role::Links),
    ("tee sponge", Role::Tees),
];

pub fn describe(run: &Run, command: &mut Command) {
    let arguments = run.arguments;
    if arguments.has("--dry-run --preview --version") {
        return;
    }
    let Some((_, role)) = ROLES
        .iter()
        .find(|(programs, _)| listed(programs, run.program()))
    else {
        return describe_other(run, command);
    };
    let mut all = |kind, start, tree| run.affect_all(command, &kind, arguments.words(start), tree);
    match *role {
        Role::Reads => all(EffectKind::Read, 0, false),
        Role::ReadsFirst => run.affect_all(
            command,
            &EffectKind::Read,
            arguments.words(0).take(1),
            false,
        ),
        Role::Filters(in_place) => filter(run, command, arguments.has(in_place)),
        Role::Changes => {
            let files = arguments
                .words(0)
                .filter(|word| !word.text().starts_with('+'));
            run.affect_all(command, &EffectKind::Change, files, false);
        }
        Role::ChangesAfter(others) => all(EffectKind::Change, others, false),
        Role::Deletes(flag) => all(
            EffectKind::Delete,
            0,
            flag.is_empty() || arguments.has(flag),
        ),
        Role::Copies if arguments.has("--directory") => {}
        Role::Copies | Role::Moves | Role::Links => transfer(run, command, *role, 0),
        Role::Tees => {
            let text = run
                .input()
                .and_then(|input| input.known().map(str::to_owned));
            let appends = arguments.has("--append");
            all(
                if appends {
                    EffectKind::Append(text)
                } else {
                    EffectKind::Write(text)
                },
                0,
                false,
            );
        }
    }
}

fn describe_other(run: &Run, command: &mut Command) {
    let arguments = run.arguments;
    let mut all = |kind| run.affect_all(command, &kind, arguments.words(0), false);
    match run.program() {
        "touch" if !arguments.has("--no-create") => all(EffectKind::Touch),
        "truncate" if arguments.value("--size").is_some_and(|it| it.text() == "0") => {
            all(EffectKind::Write(Some(String::new())));
        }
        "truncate" => all(EffectKind::Change),
        "gzip" | "gunzip" | "xz" | "bzip2" if !arguments.has("-k -c -l -t --keep --stdout") => {
            all(EffectKind::MoveTo(None));
        }
        "rename" => run.affect_all(command, &EffectKind::MoveTo(None), arguments.words(1), true),
        "dd" => {
            for word in arguments.words(0) {
                match word.text().split_once('=') {
                    Some(("if", file)) => {
                        run.affect(command, EffectKind::Read, &word.part(file), false);
                    }
                    Some(("of", file)) => {
                        run.affect(command, EffectKind::Write(None), &word.part(file), false);
                    }
                    _ => {}
                }
            }
        }
        "patch" if arguments.has("--output") => {}
        "patch" => patch(run, command),
        "tar" | "unzip"
            if arguments.has("--extract")
                || arguments.subcommand().starts_with('x')
                || run.program() == "unzip" =>
        {
            // What an archive holds is unknown, but it lands in this folder.
            let folders = arguments.values("--directory");
            let files: Vec<Word> = folders
                .map(|it| it.part(&format!("{}/*", it.text())))
                .collect();
            run.affect_all(command, &EffectKind::Write(None), files.iter(), false);
        }
        "curl" if arguments.has("--remote-name") => download(run, command),
        "wget" if !arguments.has("--output-document --spider") => download(run, command),
        _ => {}
    }
}

fn patch(run: &Run, command: &mut Command) {
    let arguments = run.arguments;
    if let Some(file) = arguments.words(0).next() {
        return run.affect(command, EffectKind::Change, file, false);
    }
    let strip = arguments
        .value("--strip")
        .and_then(|it| it.text().parse().ok());
    let diff = run.file_text(arguments.value("--input").unwrap_or(&Word::new("-")));
    apply_diff(run, command, diff.as_deref(), strip.unwrap_or(0));
}

fn download(run: &Run, command: &mut Command) {
    for address in run.arguments.words(0) {
        let path = address.text().split(['?', '#']).next().unwrap_or_default();
        let path = path.split_once("://").map_or(path, |(_, rest)| rest);
        if let Some((_, name)) = path.rsplit_once('/') {
            run.affect(command, EffectKind::Write(None), &Word::new(name), false);
        }
    }
}

/// `sed`, `awk`, `jq` and `yq`: a script, and then files.
fn filter(run: &Run, command: &mut Command, in_place: bool) {
    let arguments = run.arguments;
    // BSD's `sed -i ''` and `-i .bak` take the backup's ending as a word of its own.
    let follows_flag = |place: usize| run.invocation.words[place - 1].text().ends_with('i');
    let has_ending = in_place
        && run.program() == "sed"
        && arguments.operands.first().is_some_and(|first| {
            follows_flag(first.place)
                && listed(
                    "- -.bak -.orig -.tmp -.old",
                    &format!("-{}", first.word.text()),
                )
        });
    let pairs = arguments
        .named("--arg --argjson --slurpfile --rawfile")
        .count();
    let has_verb = run.program() == "yq" && listed("e eval ea eval-all", arguments.subcommand());
    let has_script = !arguments.has("--expression --file --from-file");
    let start = pairs
        + [has_ending, has_verb, has_script]
            .iter()
            .filter(|it| **it)
            .count();
    let is_file = |word: &&Word| run.program() != "awk" || super::launch::setting(word).is_none();
    let joined_ending = arguments.value("--in-place");
    let ending = joined_ending.or(arguments.words(0).next().filter(|_| has_ending));
    if let Some(ending) = ending.filter(|_| run.program() == "sed") {
        back_up(run, command, start, ending.text());
    }
    let kind = if in_place {
        EffectKind::Change
    } else {
        EffectKind::Read
    };
    run.affect_all(
        command,
        &kind,
        arguments.words(start).filter(is_file),
        false,
    );
    if run.program() == "awk" && has_script {
        for file in awk_outputs(arguments.operand(0)) {
            run.affect(command, EffectKind::Write(None), &Word::new(file), false);
        }
    }
}

/// `sed -i.bak` keeps a copy of each file.
fn back_up(run: &Run, command: &mut Command, start: usize, ending: &str) {
    let files = run
        .arguments
        .words(start)
        .filter(|_| ending.starts_with('.'));
    for file in files.filter(|file| file.known().is_some()) {
        if let Some(path) = run.place.path(file) {
            let copy = file.part(&format!("{}{ending}", file.text()));
            run.affect(command, EffectKind::CopyFrom(path), &copy, false);
        }
    }
}

/// The files of `print ... > "file"`.
fn awk_outputs(script: &str) -> impl Iterator<Item = &str> {
    let statements = script.split([';', '{', '}', '\n']).map(str::trim);
    statements
        .filter(|it| it.starts_with("print"))
        .filter_map(|statement| {
            let (before, file) = statement.strip_suffix('"')?.rsplit_once('"')?;
            before.trim_end().ends_with('>').then_some(file)
        })
}

/// `git mv`, whose paths start after its subcommand.
pub fn move_files(run: &Run, command: &mut Command) {
    transfer(run, command, Role::Moves, 1);
}

fn transfer(run: &Run, command: &mut Command, role: Role, start: usize) {
    let arguments = run.arguments;
    let mut sources: Vec<&Word> = arguments.words(start).collect();
    let (named_folder, here) = (arguments.value("--target-directory"), Word::new("."));
    let links_here = matches!(role, Role::Links) && sources.len() == 1;
    let Some(target) = named_folder
        .or(links_here.then_some(&here))
        .or_else(|| sources.pop())
    else {
        return;
    };
    let is_elsewhere = |word: &Word| {
        listed("rsync scp", run.program())
            && word
                .text()
                .split('/')
                .next()
                .is_some_and(|it| it.rfind(':') > Some(1))
    };
    let tree = matches!(role, Role::Moves) || arguments.has("--recursive --archive");
    let path = run
        .place
        .path(target)
        .filter(|_| !is_elsewhere(target) && !is_device(target));
    let into_folder = !arguments.has("--no-target-directory")
        && (named_folder.is_some()
            || sources.len() > 1
            || target.text().ends_with(['/', '.'])
            || sources
                .iter()
                .any(|it| matches!(it.certainty(), Certainty::Selected(_)))
            || path
                .as_ref()
                .is_some_and(|path| run.place.is_folder(path) == Some(true)));
    command.edits_unknown_path |= target.as_path().is_none() && !run.place.remote;
    for source in sources {
        let from = run.place.path(source).filter(|_| !is_elsewhere(source));
        let is_contents = source.text().ends_with("/.")
            || (run.program() == "rsync" && source.text().ends_with('/'));
        let name = Path::new(source.text())
            .file_name()
            .filter(|_| into_folder && !is_contents);
        let to = path
            .as_ref()
            .map(|path| name.map_or_else(|| path.clone(), |name| path.join(name)));
        match role {
            Role::Moves => run.affect(command, EffectKind::MoveTo(to.clone()), source, true),
            Role::Copies if arguments.has("--remove-source-files") && from.is_some() => {
                run.affect(command, EffectKind::MoveTo(to.clone()), source, tree);
            }
            _ => {}
        }
        let Some(to) = to else { continue };
        let is_kept = || run.place.world.entry(&to) == Some(crate::world::PathKind::File);
        if arguments.has("--no-clobber --ignore-existing") && is_kept() {
            continue;
        }
        let to = Word::new(to.slashed());
        if is_contents && arguments.has("--delete --delete-after --delete-before") {
            mirror(run, command, from.as_deref(), &to);
        }
        let (kind, tree) = match (role, from) {
            (_, Some(from)) if from == Path::new("/dev/null") => {
                (EffectKind::Write(Some(String::new())), false)
            }
            (Role::Moves, Some(from)) => (EffectKind::MoveFrom(from), tree),
            (Role::Copies, Some(from)) => (EffectKind::CopyFrom(from), tree),
            _ => (EffectKind::Write(None), false),
        };
        run.affect(command, kind, &to, tree);
    }
}

/// `rsync --delete` removes what the source lacks. With filters, that cannot be told.
fn mirror(run: &Run, command: &mut Command, from: Option<&Path>, to: &Word) {
    let (world, to) = (run.place.world, Path::new(to.text()));
    let is_filtered = run
        .arguments
        .has("--exclude --include --filter --exclude-from");
    let (Some(from), false) = (from, is_filtered) else {
        command.edits_unknown_path = true;
        return;
    };
    for file in world.files_under(to).unwrap_or_default() {
        let source = file.strip_prefix(to).map(|inside| from.join(inside));
        if source.is_ok_and(|source| world.entry(&source) == Some(crate::world::PathKind::Absent)) {
            run.affect(
                command,
                EffectKind::Delete,
                &Word::new(file.slashed()),
                false,
            );
        }
    }
}

/// The files that a unified diff names, less `strip` leading folders.
pub fn apply_diff(run: &Run, command: &mut Command, diff: Option<&str>, strip: usize) {
    let Some(diff) = diff else {
        command.edits_unknown_path = true;
        return;
    };
    let name = |line: &str| {
        let path = line
            .split('\t')
            .next()
            .filter(|path| *path != "/dev/null")?;
        path.splitn(strip.saturating_add(1), '/')
            .last()
            .map(Word::new)
    };
    for (old, new) in diff.lines().zip(diff.lines().skip(1)) {
        if let (Some(old), Some(new)) = (old.strip_prefix("--- "), new.strip_prefix("+++ ")) {
            match (name(old), name(new)) {
                (Some(_), Some(file)) => run.affect(command, EffectKind::Change, &file, false),
                (None, Some(file)) => run.affect(command, EffectKind::Write(None), &file, false),
                (Some(file), None) => run.affect(command, EffectKind::Delete, &file, false),
                (None, None) => {}
            }
        }
    }
}
