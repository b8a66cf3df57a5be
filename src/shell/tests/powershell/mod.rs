//! PowerShell's lines, in tables of a line, `¦` and what is found in it.

use super::{Shop, project, rows};
use crate::shell::{CommandPattern, Dialect, Effect, EffectKind, Script, read_with_scripts};
use crate::world::{Pick, Slashed, logged};

fn script(line: &str) -> Script {
    let (line, project) = (line.replace('⏎', "\n"), project());
    read_with_scripts(
        &line,
        Dialect::PowerShell,
        &project.root,
        &project,
        &Shop,
        &|_| false,
    )
}

#[track_caller]
fn assert_table(table: &str, find: impl Fn(&Script) -> String) {
    let wrong = rows(table).filter_map(|row| {
        let (line, expected) = row.split_once('¦').unwrap();
        let script = script(line);
        let found = if script.partial {
            "not read".to_owned()
        } else {
            find(&script)
        };
        (found != expected.trim()).then(|| format!("{row}\n    found: {found}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn described(effect: &Effect) -> String {
    let (verb, text) = match &effect.kind {
        EffectKind::Write(text) => ("write", text.as_ref()),
        EffectKind::Append(text) => ("append", text.as_ref()),
        EffectKind::Read => ("read", None),
        EffectKind::Change => ("change", None),
        EffectKind::Restore => ("restore", None),
        EffectKind::Touch => ("touch", None),
        EffectKind::Delete => ("delete", None),
        EffectKind::MoveTo(_) => ("move", None),
        EffectKind::MoveFrom(_) => ("arrive", None),
        EffectKind::CopyFrom(_) => ("copy", None),
    };
    let path = effect
        .path
        .strip_prefix(project().root)
        .unwrap_or(&effect.path);
    let path = path.slashed();
    text.map_or(format!("{verb} {path}"), |text| {
        format!("{verb} {path} {text:?}")
    })
}

#[test]
fn cmdlets_have_the_effects_of_their_work() {
    assert_table(include_str!("effects.txt"), |script| {
        let files = script
            .effects()
            .flat_map(|it| it.each_file(Pick::ALL, &Shop));
        let mut found: Vec<String> = files.map(|it| described(&it)).collect();
        let is_unknown = script.commands.iter().any(|it| it.edits_unknown_path);
        found.extend(is_unknown.then(|| "unknown".to_owned()));
        found.join(", ")
    });
}

fn runs(pattern: &str, script: &Script) -> bool {
    let pattern = CommandPattern::parse(pattern).unwrap();
    script
        .commands
        .iter()
        .any(|it| pattern.matches(it, &project()))
}

#[test]
fn commands_are_told_from_text() {
    assert_table(include_str!("npm.txt"), |script| {
        if runs("npm install", script) {
            "runs"
        } else {
            "only mentions"
        }
        .to_owned()
    });
}

#[test]
fn the_status_is_that_of_the_last_program() {
    assert_table(include_str!("status.txt"), |script| {
        let check = script
            .commands
            .iter()
            .find(|it| it.program() == "npm")
            .unwrap();
        if check.status_reaches_line {
            "heeded"
        } else {
            "hidden"
        }
        .to_owned()
    });
}

#[test]
fn a_gate_may_name_a_cmdlet_or_its_twin() {
    let script = script("del dist -rec -fo");
    assert!(runs("Remove-Item -Recurse", &script) && runs("rm -rf", &script));
    assert!(runs("remove-item -recurse", &script) && runs("del", &script));
    assert!(!runs("rm -rf", &self::script("del dist -rec -fo -WhatIf")));
}

#[test]
fn the_environment_reaches_later_commands_until_it_is_cleared() {
    let script = script("$env:HUSKY = 0; git commit; Remove-Item Env:HUSKY; git push");
    let git = script.commands.iter().filter(|it| it.program() == "git");
    let values: Vec<_> = git
        .map(|it| it.setting("HUSKY").map(|it| it.text().to_owned()))
        .collect();
    assert_eq!(values, [Some("0".to_owned()), None]);
}

#[test]
fn a_path_on_a_drive_is_whole_from_any_folder() {
    let script = script(r"Set-Location d:\shop; Remove-Item .\a.txt, C:\Users\me\..\b.txt");
    let paths: Vec<_> = script.effects().map(|it| it.path.as_path()).collect();
    assert_eq!(paths, [r"D:\shop\a.txt", r"C:\Users\b.txt"].map(logged));
}

#[test]
fn a_regex_or_a_message_keeps_its_backslashes() {
    let script = script(r"rg 'a\.b|c' src\legacy; rg '\bsum\b'; git commit -m 'Drop a\x'");
    let texts: Vec<String> = script
        .commands
        .iter()
        .map(|it| it.invocation.text())
        .collect();
    assert_eq!(
        texts,
        [
            r"rg a\.b|c src/legacy",
            r"rg \bsum\b",
            r"git commit -m Drop a\x"
        ]
    );
}

#[test]
fn no_nesting_overflows_a_small_stack() {
    const OPENERS: &str = "(¦$(¦\"$(¦& {¦@{a=¦!¦[int]¦$a=¦$a[¦$a.b(¦if(1){¦iex ¦a;if($?){b}else{c};¦1+¦$a.b¦\
        a|¦a&&¦cmd /c ¦1|%{¦a (¦return ¦[a]::b(¦$a.\"$(¦function f(){f;¦param($a=(¦:a ¦$a+=$a,1;";
    let read_all = move || {
        for opener in OPENERS.split('¦') {
            let script = script(&format!("npm ci⏎{}", opener.repeat(5000)));
            assert!(runs("npm ci", &script), "{opener}");
        }
        assert!(script(&format!("$a{}", ".Delete()".repeat(5000))).over_limit);
        let deepest = format!(
            "$a = {{ {}& $a{} }}; & $a",
            "1+\"$(".repeat(28),
            ")\"".repeat(28)
        );
        assert!(script(&deepest).over_limit);
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    thread.spawn(read_all).unwrap().join().unwrap();
}
