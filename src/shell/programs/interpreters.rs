//! One-liners and heredocs for Python, Node, Ruby, Perl and PHP: the literal paths that they
//! touch, and the commands and queries that they send on.

use super::Run;
use super::launch::Launch;
use super::snippet::{Call, Values, calls};
use super::wrappers::written_script;
use crate::shell::{Command, EffectKind, Selection, Word};
use crate::text::listed;

/// Programs, and their flags that take code.
const INTERPRETERS: &[(&str, &str)] = &[
    ("python", "-c"),
    ("node tsx ts-node bun deno", "--eval --print"),
    ("ruby perl", "-e"),
    ("php", "-r"),
];

#[derive(Clone, Copy)]
enum FileOperation {
    /// Reads or writes, as its mode says.
    Open,
    Read,
    Write,
    Append,
    Touch,
    Delete,
    DeleteTree,
    Move,
    Copy,
    Shell,
    Query,
    ChangeFolder,
}

/// Functions, the names that must stand before their dot (`*` for any), and what they do.
#[rustfmt::skip]
const FUNCTIONS: &[(&str, &str, FileOperation)] = &[
    ("open openSync fopen", "*", FileOperation::Open),
    ("read_text read_bytes readFileSync readFile readTextFile readTextFileSync createReadStream file_get_contents read_csv read_json", "*", FileOperation::Read),
    ("read readlines foreach", "File IO", FileOperation::Read),
    ("write_text write_bytes writeFileSync writeFile writeTextFile writeTextFileSync createWriteStream file_put_contents to_csv to_json set_key", "*", FileOperation::Write),
    ("write binwrite truncate truncateSync", "File IO Bun os fs", FileOperation::Write),
    ("appendFileSync appendFile", "*", FileOperation::Append),
    ("touch", "*", FileOperation::Touch),
    ("chdir", "*", FileOperation::ChangeFolder),
    ("unlink unlinkSync", "*", FileOperation::Delete),
    ("remove delete rm_f", "os File FileUtils", FileOperation::Delete),
    ("rmtree rmSync rmdirSync removeSync rm_rf rm_r remove_tree", "*", FileOperation::DeleteTree),
    ("rm remove", "fs promises Deno FileUtils", FileOperation::DeleteTree),
    ("rename renameSync", "*", FileOperation::Move),
    ("move mv replace", "os shutil FileUtils", FileOperation::Move),
    ("copyfile copy2 copytree copyFileSync copyFile cpSync", "*", FileOperation::Copy),
    ("copy cp cp_r", "shutil FileUtils fs", FileOperation::Copy),
    ("system popen Popen check_call check_output getoutput execSync execFileSync spawnSync shell_exec", "*", FileOperation::Shell),
    ("run call exec spawn", "subprocess sp child_process cp", FileOperation::Shell),
    ("execute executescript query exec $executeRawUnsafe", "*", FileOperation::Query),
];

pub fn describe(run: &Run, command: &mut Command) -> Vec<Launch> {
    let (arguments, program) = (run.arguments, run.program());
    let Some((programs, flags)) = INTERPRETERS
        .iter()
        .find(|(programs, _)| listed(programs, program))
    else {
        return Vec::new();
    };
    // Flags after a script's name are the script's own.
    let says_run = listed("bun deno", program) && arguments.subcommand() == "run";
    let script = arguments.operands.get(usize::from(says_run));
    let is_own = |place: usize| script.is_none_or(|script| place < script.place);
    let given = arguments.named(flags).filter(|flag| is_own(flag.place));
    let given: Vec<&Word> = given.filter_map(|flag| flag.value.as_ref()).collect();
    let files = arguments.words(usize::from(given.is_empty()));
    if listed("ruby perl", program) && arguments.named("-i").any(|flag| is_own(flag.place)) {
        run.affect_all(command, &EffectKind::Change, files, false);
    } else if listed("ruby perl", program) && arguments.has("-n -p") {
        run.affect_all(command, &EffectKind::Read, files, false);
    }
    let code = match script.map(|script| &script.word) {
        _ if !given.is_empty() => Some(Word::join(given, "\n")),
        Some(file) if file.text() != "-" => written_script(run, file),
        _ => run.input(),
    };
    let home = run
        .place
        .project
        .home
        .as_ref()
        .and_then(|home| home.to_str());
    let code = code.unwrap_or_else(|| Word::new(""));
    command.code = Some(code.clone());
    let mut launches = Vec::new();
    let mut run = Run {
        place: run.place.clone(),
        ..*run
    };
    for call in calls(code.text(), listed(programs, "node"), home) {
        let is_it = |(names, owners, _): &&(&str, &str, FileOperation)| {
            listed(names, &call.name) && (*owners == "*" || listed(owners, &call.owner))
        };
        if let Some((.., deed)) = FUNCTIONS.iter().find(is_it) {
            launches.extend(perform(&mut run, command, *deed, call));
        }
    }
    launches
}

fn perform(
    run: &mut Run,
    command: &mut Command,
    deed: FileOperation,
    call: Call,
) -> Option<Launch> {
    let mut values = call.arguments;
    // A method of a path takes that path as its first argument.
    let is_method = listed("write_text write_bytes read_text read_bytes", &call.name);
    if is_method || !call.receiver.is_empty() {
        values.insert(0, call.receiver);
    }
    let only = |at: usize| {
        values
            .get(at)
            .filter(|it| it.len() == 1)
            .map(|it| it[0].clone())
    };
    let mut affect = |kind: EffectKind, at: usize, tree| {
        for path in values.get(at).into_iter().flatten() {
            run.affect(command, kind.clone(), &path_word(run, path), tree);
        }
    };
    let place_of = |at| run.place.path(&path_word(run, &only(at)?));
    match deed {
        FileOperation::Open => open(run, command, &values),
        FileOperation::Read => affect(EffectKind::Read, 0, false),
        FileOperation::Write => affect(EffectKind::Write(only(1)), 0, false),
        FileOperation::Append => affect(EffectKind::Append(only(1)), 0, false),
        FileOperation::Touch => affect(EffectKind::Touch, 0, false),
        FileOperation::Delete => affect(EffectKind::Delete, 0, false),
        FileOperation::DeleteTree => affect(EffectKind::Delete, 0, true),
        FileOperation::Move => {
            affect(EffectKind::MoveTo(place_of(1)), 0, true);
            affect(
                place_of(0).map_or(EffectKind::Write(None), EffectKind::MoveFrom),
                1,
                true,
            );
        }
        FileOperation::Copy => affect(
            place_of(0).map_or(EffectKind::Write(None), EffectKind::CopyFrom),
            1,
            true,
        ),
        FileOperation::ChangeFolder => run.place.folder = place_of(0),
        FileOperation::Query => command.queries.extend(values.into_iter().flatten()),
        FileOperation::Shell => {
            let takes_list = listed("execFileSync spawnSync spawn", &call.name);
            let words = values.iter().take(1 + usize::from(takes_list)).flatten();
            let words: Vec<Word> = words.map(|word| Word::new(word.as_str())).collect();
            return match words.as_slice() {
                [line] => Some(Launch::code(line.clone())),
                _ => Launch::words(&words),
            };
        }
    }
    None
}

fn open(run: &Run, command: &mut Command, values: &[Values]) {
    let text = |at: usize| {
        values
            .get(at)
            .and_then(|it| it.first())
            .map_or("", String::as_str)
    };
    let is_mode = |mode: &&str| {
        !mode.is_empty() && mode.len() <= 3 && mode.chars().all(|it| "rwaxbt+".contains(it))
    };
    // Perl names a handle first, and then a mode with the path after it or in it.
    let (mode, paths) = if text(1).starts_with(['>', '<', '+']) {
        let path = text(1).trim_start_matches(['>', '<', '+', ' ']);
        let paths = values
            .get(2)
            .cloned()
            .unwrap_or_else(|| vec![path.to_owned()]);
        (
            text(1)
                .split(|it| !"<>+".contains(it))
                .next()
                .unwrap_or_default(),
            paths,
        )
    } else {
        let mode = (1..values.len()).map(text).find(is_mode).unwrap_or("r");
        (mode, values.first().cloned().unwrap_or_default())
    };
    let kind = match mode {
        _ if mode.contains('a') || mode.contains(">>") => EffectKind::Append(None),
        _ if mode.contains(['w', 'x', '>']) => EffectKind::Write(None),
        _ if mode.contains('+') => EffectKind::Change,
        _ => EffectKind::Read,
    };
    command.edits_unknown_path |= paths.is_empty() && kind != EffectKind::Read;
    for path in paths {
        run.affect(command, kind.clone(), &path_word(run, &path), false);
    }
}

fn path_word(run: &Run, path: &str) -> Word {
    // A `$` is left where the shell had a variable that is not known.
    if path.contains(['$', '\n']) {
        return Word::unknown(path);
    }
    let word = Word::new(path);
    match run.place.path(&word) {
        Some(glob) if path.contains('*') => Word::selected(Selection::of_glob(&glob)),
        _ => word,
    }
}
