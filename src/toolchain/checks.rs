//! The commands that test, build, lint and type-check a package.

use super::Family::{self, C, Dart, Dotnet, Elixir, Go, Js, Jvm, Php, Python, Ruby, Rust, Swift};
use super::Manager;
use Sign::{Always, File, Likely, Script, Word};

pub const TEST: &str = "test";
pub const BUILD: &str = "build";
pub const LINT: &str = "lint";
const TYPECHECK: &str = "typecheck";

/// The names that a kind of check goes by as a script or a target, the likeliest first.
#[rustfmt::skip]
pub const CHECK_NAMES: &[(&str, &str)] = &[
    (TEST, "test tests test:unit"),
    (BUILD, "build"),
    (LINT, "lint"),
    (TYPECHECK, "typecheck type-check check-types check:types test:types tsc"),
];

/// A task runner's files, and its command.
const RUNNERS: &[(&str, &str)] = &[
    ("justfile Justfile .justfile", "just"),
    ("GNUmakefile Makefile makefile", "make"),
];

/// What shows that a package uses a tool.
#[derive(Debug, Clone, Copy)]
pub enum Sign {
    File(&'static str),
    /// One of its manifests holds this as a word.
    Word(&'static str),
    /// Its `package.json` or `composer.json` has this script.
    Script(&'static str),
    /// Nothing shows it, but it is the best guess.
    Likely,
    Always,
}

/// For a package with no script of the kind, the first row that fits is its check.
#[rustfmt::skip]
const CHECKS: &[(Family, &str, Sign, &str)] = &[
    (Js, TEST, File("deno.json"), "deno test"),
    (Js, TEST, Word("\"vitest\""), "{exec}vitest run"),
    (Js, TEST, Word("\"jest\""), "{exec}jest"),
    (Js, TEST, Likely, "{run}test"),
    (Js, LINT, File("deno.json"), "deno lint"),
    (Js, LINT, Word("\"@biomejs/biome\""), "{exec}biome check"),
    (Js, LINT, Word("\"eslint\""), "{exec}eslint ."),
    (Js, TYPECHECK, Word("\"svelte-check\""), "{exec}svelte-check"),
    (Js, TYPECHECK, Word("\"vue-tsc\""), "{exec}vue-tsc --noEmit"),
    (Js, TYPECHECK, File("tsconfig.json"), "{exec}tsc --noEmit"),
    (Python, TEST, Word("pytest"), "{exec}pytest"),
    (Python, TEST, File("pytest.ini"), "{exec}pytest"),
    (Python, TEST, File("tests/conftest.py"), "{exec}pytest"),
    (Python, TEST, File("manage.py"), "{exec}python manage.py test"),
    (Python, TEST, File("tox.ini"), "{exec}tox"),
    (Python, TEST, Likely, "{exec}pytest"),
    (Python, LINT, Word("ruff"), "{exec}ruff check"),
    (Python, LINT, File("ruff.toml"), "{exec}ruff check"),
    (Python, LINT, Word("flake8"), "{exec}flake8"),
    (Python, TYPECHECK, Word("mypy"), "{exec}mypy ."),
    (Python, TYPECHECK, File("mypy.ini"), "{exec}mypy ."),
    (Python, TYPECHECK, Word("pyright"), "{exec}pyright"),
    (Python, TYPECHECK, File("pyrightconfig.json"), "{exec}pyright"),
    (Rust, TEST, Word("[workspace]"), "cargo test --workspace"),
    (Rust, TEST, Always, "cargo test"),
    (Rust, BUILD, Always, "cargo build"),
    (Rust, LINT, Always, "cargo clippy"),
    (Go, TEST, Always, "go test ./..."),
    (Go, BUILD, Always, "go build ./..."),
    (Go, LINT, File(".golangci.yml"), "golangci-lint run"),
    (Go, LINT, File(".golangci.yaml"), "golangci-lint run"),
    (Go, LINT, Always, "go vet ./..."),
    (Jvm, TEST, Always, "{run}test"),
    (Jvm, BUILD, File("build.sbt"), "{run}compile"),
    (Jvm, BUILD, File("pom.xml"), "{run}package"),
    (Jvm, BUILD, Always, "{run}build"),
    (Jvm, LINT, File(".scalafmt.conf"), "{run}scalafmtCheckAll"),
    (Jvm, LINT, Word("detekt"), "{run}detekt"),
    (C, TEST, File("meson.build"), "meson test -C build"),
    (C, TEST, Word("enable_testing"), "ctest --test-dir build"),
    (C, TEST, Word("ctest"), "ctest --test-dir build"),
    (C, BUILD, File("meson.build"), "meson compile -C build"),
    (C, BUILD, Always, "cmake --build build"),
    (Dotnet, TEST, Always, "dotnet test"),
    (Dotnet, BUILD, Always, "dotnet build"),
    (Ruby, TEST, Word("rspec"), "{exec}rspec"),
    (Ruby, TEST, Word("rspec-rails"), "{exec}rspec"),
    (Ruby, TEST, File("bin/rails"), "bin/rails test"),
    (Ruby, TEST, File("Rakefile"), "{exec}rake test"),
    (Ruby, LINT, File(".rubocop.yml"), "{exec}rubocop"),
    (Ruby, LINT, Word("rubocop"), "{exec}rubocop"),
    (Ruby, TYPECHECK, File("sorbet/config"), "{exec}srb tc"),
    (Php, TEST, Word("pestphp/pest"), "{exec}pest"),
    (Php, TEST, Word("phpunit/phpunit"), "{exec}phpunit"),
    (Php, LINT, Word("laravel/pint"), "{exec}pint --test"),
    (Php, LINT, Word("squizlabs/php_codesniffer"), "{exec}phpcs"),
    (Php, TYPECHECK, Script("analyse"), "{run}analyse"),
    (Php, TYPECHECK, Word("phpstan/phpstan"), "{exec}phpstan analyse"),
    (Php, TYPECHECK, Word("vimeo/psalm"), "{exec}psalm"),
    (Swift, TEST, File("Package.swift"), "swift test"),
    (Swift, BUILD, File("Package.swift"), "swift build"),
    (Swift, LINT, File(".swiftlint.yml"), "swiftlint"),
    (Dart, TEST, Word("sdk: flutter"), "flutter test"),
    (Dart, TEST, Always, "dart test"),
    (Dart, LINT, Word("sdk: flutter"), "flutter analyze"),
    (Dart, LINT, Always, "dart analyze"),
    (Elixir, TEST, Always, "mix test"),
    (Elixir, BUILD, Always, "mix compile"),
    (Elixir, LINT, Word("credo"), "mix credo"),
];

fn names(kind: &str) -> impl Iterator<Item = &'static str> {
    let rows = CHECK_NAMES.iter().filter(move |row| row.0 == kind);
    rows.flat_map(|row| row.1.split(' '))
}

/// The command for a kind of check, to be run in the folder of a package that `shows` these signs.
pub fn check_command(
    family: Family,
    kind: &str,
    manager: Option<&Manager>,
    shows: impl Fn(Sign) -> bool,
) -> Option<String> {
    let manager = manager.or_else(|| Manager::run_as("npm").filter(|it| it.family == family));
    let (run, exec) = manager.map_or(("", ""), |it| (it.run, it.exec));
    if let Some(script) = names(kind).find(|name| shows(Script(name))) {
        return Some(format!("{run}{script}"));
    }
    let mut rows = CHECKS.iter();
    let (.., command) = rows.find(|row| row.0 == family && row.1 == kind && shows(row.2))?;
    Some(command.replace("{run}", run).replace("{exec}", exec))
}

/// `make test`, if the Makefile or justfile that `read` gives has a target for this kind of check.
pub fn runner_target(kind: &str, read: impl Fn(&str) -> Option<String>) -> Option<String> {
    RUNNERS.iter().find_map(|(files, runner)| {
        let text = files.split(' ').find_map(&read)?;
        let defines = |line: &str, name: &str| {
            let rest = line.trim_start_matches('@').strip_prefix(name);
            rest.is_some_and(|rest| {
                rest.starts_with([':', ' ']) && rest.contains(':') && !rest.contains(":=")
            })
        };
        let name = names(kind).find(|name| text.split(['\n', '\r']).any(|it| defines(it, name)))?;
        Some(format!("{runner} {name}"))
    })
}

/// Whether a manifest holds a word, outside its comments.
pub fn has_word(text: &str, word: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    let lines = text
        .lines()
        .filter(|line| !line.trim_start().starts_with(['#', '/']));
    lines.into_iter().any(|line| {
        line.match_indices(word).any(|(at, _)| {
            !line[..at].ends_with(continues) && !line[at + word.len()..].starts_with(continues)
        })
    })
}
