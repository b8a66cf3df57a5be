//! The same gates under the rules that Linux, macOS and Windows have for a path.

use super::stage::Expect::{Fires, Quiet};
use super::stage::Stage;
use crate::world::{LetterCase, ProjectContext, logged};

const FILES: &[(&str, &str)] = &[
    ("vendor/lib/v.c", "int v;"),
    ("node_modules/a/index.js", ""),
    ("src/cart.ts", ""),
];

fn on(home: &str, case: LetterCase) -> Stage {
    let home = logged(home).into_owned();
    let project = ProjectContext {
        case,
        home: Some(home.clone()),
        ..ProjectContext::new(home.join("shop"), &crate::agent::claude::PATHS)
    };
    Stage::of(project, FILES)
}

fn windows() -> Stage {
    on(r"C:\Users\me", LetterCase::Ignored)
}

#[test]
fn on_windows_every_spelling_meets_a_path_gate() {
    let cases = [
        (Fires, r"Write vendor\lib\v.c x"),
        (Fires, r"Write c:\users\me\shop\Vendor\new.c x"),
        (Fires, r"Write \\?\C:\Users\me\shop\vendor\lib\v.c x"),
        (Fires, "rm /c/Users/me/shop/vendor/lib/v.c"),
        (Fires, r"rm 'vendor\lib\v.c'"),
        (Fires, "cd /c/Users/me && echo x > shop/vendor/a"),
        (
            Fires,
            r#"cd "$SOMEWHERE" && rm 'C:\Users\me\shop\vendor\a'"#,
        ),
        (Fires, r#"rm "$USERPROFILE\shop\vendor\a""#),
        (Quiet, r"Write D:\Users\me\shop\vendor\a x"),
        (Quiet, r"Write vendors\a x"),
        (Quiet, "rm /d/Users/me/shop/vendor/a"),
    ];
    windows().check("deny edit vendor", &cases);
    let hosts = [
        (Fires, r"Write D:\etc\hosts x"),
        (Quiet, r"Write etc\hosts x"),
    ];
    windows().check("deny edit //etc/hosts", &hosts);
    let keys = [
        (Fires, r"Write d:\keys\a x"),
        (Fires, "rm /d/keys/a"),
        (Quiet, r"Write C:\keys\a x"),
    ];
    windows().check("deny edit D:/keys/**", &keys);
}

#[test]
fn on_windows_what_is_temporary_or_the_projects_own_may_go() {
    let cases = [
        (Quiet, "rm -rf node_modules"),
        (Quiet, "rm -rf /c/Users/me/shop/node_modules"),
        (Quiet, "rm -rf /tmp/build"),
        (Quiet, r#"rm -rf "$TEMP/build""#),
        (Quiet, r"rm -rf 'C:\Users\ME~1\AppData\Local\Temp\build'"),
        (Quiet, "npm test > /dev/null"),
        (Fires, "rm -rf /c/Users/me"),
        (Fires, r#"rm -rf "$USERPROFILE""#),
        (Fires, r"rm -rf 'C:\'"),
    ];
    windows().check("deny destructive", &cases);
}

#[test]
fn letter_case_hides_nothing_where_the_file_system_ignores_it() {
    for (stage, expected) in [
        (on("/home/me", LetterCase::Matters), Quiet),
        (on("/Users/me", LetterCase::Ignored), Fires),
        (windows(), Fires),
    ] {
        let edits = ["Write VENDOR/a x", "rm ~/Shop/vendor/a", "rm -r Vendor"];
        stage.check("deny edit vendor", &edits.map(|it| (expected, it)));
        let runs = ["NPM i", "env A=1 Npm i"];
        stage.check("deny run npm", &runs.map(|it| (expected, it)));
        stage.check("deny run git push", &[(Quiet, "git PUSH")]);
    }
}
