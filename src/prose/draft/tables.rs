//! What the drafter knows of programs, languages and idioms. Lists are words between spaces.

/// Programs, besides package managers, that are known for one even with no backticks.
pub const BARE_PROGRAMS: &str = "npx pnpx bunx deno pipx uvx \
    pytest mypy pyright ruff flake8 pylint isort tox nox tsc eslint prettier biome jest \
    vitest mocha rustc rustfmt rustup gofmt golangci-lint bazel cmake ctest dotnet \
    msbuild xcodebuild swiftlint rspec rubocop phpunit phpstan sudo curl wget ssh scp rsync rm sed \
    awk grep rg fd jq chmod chown pkill killall apt apt-get psql mysql sqlite3 docker-compose \
    kubectl git gh docker cargo terraform ts-node virtualenv hadolint shellcheck actionlint \
    stylelint ktlint swiftformat terragrunt ansible-playbook twine";

/// Programs whose names are also words or languages.
pub const WORDLIKE_PROGRAMS: &str = "python python3 node ruby php java go make just ninja bundle \
    rails rake gem composer poetry black find cat ls cd cp mv echo kill brew helm pulumi aws \
    gcloud az swift flutter dart mix turbo nx lerna vite webpack playwright prisma wrangler vercel \
    alembic mise nix tail head sh bash zsh podman pod hatch pdm meson gcc clang clang-format \
    tofu buf fly flyctl heroku firebase supabase netlify cdk expo zig cabal dbt";

/// With no backticks these name a product, until a subcommand follows.
pub const NEEDS_SUBCOMMAND: &str = "git gh docker cargo terraform";

pub const SUBCOMMANDS: &str = "install uninstall add remove update upgrade publish run test build \
    lint fmt check clippy clean push pull commit rebase merge reset stash checkout restore tag \
    cherry-pick revert apply destroy deploy delete exec compose vet generate tidy mod pr create \
    typecheck dev ci pip sync prune";

/// A span that opens with one of these is source code, however much it looks like a command.
pub const CODE_KEYWORDS: &str = "import from class except as use using export new type def fn let \
    var const catch select drop is pub async await unsafe extern return throw raise rescue with \
    set assert enum interface namespace static public private extends impl try for if global \
    require include mod goto delete void not dynamic";

/// Extensions besides those of the languages in `toolchain`.
pub const EXTENSIONS: &str = "csproj sln props ini conf config lockb sum mod tfvars tfstate gradle \
    plist pbxproj xcconfig snap pem key po xlf resx svg png nix cmake bzl bazel golden";

pub const FILE_NAMES: &str = "Makefile Dockerfile Gemfile Podfile Justfile justfile Jenkinsfile \
    Procfile Brewfile Vagrantfile Rakefile Caddyfile Pipfile \
    LICENSE CODEOWNERS NOTICE VERSION OWNERS node_modules";

/// After a dot these are calls, and not dotfiles.
pub const METHODS: &str = "only skip unwrap expect then clone format bind apply";

pub const TOOLS: &str = "WebFetch WebSearch TodoWrite NotebookEdit AskUserQuestion EnterPlanMode \
    ExitPlanMode MultiEdit";

pub const SCRIPTS: &str = "js jsx ts tsx mjs cjs";
const TYPESCRIPT: &str = "ts tsx";

pub const ANY_TEST_FILES: &str =
    "**/{test,tests,spec,__tests__,*Tests}/** *{.,_}{test,spec}.* test_*";

/// Files that people name by what they are.
pub const FILE_NOUNS: &[(&str, &str)] = &[
    ("changelog", "CHANGELOG*"),
    ("readme+", "README*"),
    ("migration+", "**/{migrations,migrate}/**"),
    (
        "workflow file+|ci workflow+|github workflow+|github actions workflow+|github actions",
        ".github/workflows/**",
    ),
    (
        "ci config+|ci configuration|ci pipeline+",
        ".github/workflows/** .circleci/** .gitlab-ci.yml",
    ),
    ("dockerfile+", "Dockerfile* *.Dockerfile"),
    ("makefile+", "Makefile *.mk"),
    (
        "adr+|decision record+|architecture decision record+",
        "**/{adr,adrs,decisions}/**",
    ),
    (
        "translations|translation file+|locale file+",
        "**/{locale,locales,i18n,translations}/**",
    ),
    (
        "chart template+|helm template+|helm chart template+",
        "**/templates/**",
    ),
    ("snapshot file+", "*.snap"),
    ("vendored", "vendor/** third_party/**"),
];

/// Code whose plain spelling would match too much or too little: its spellings, a pattern, and the
/// extensions of its language.
pub const IDIOMS: [(&str, &str, &str); 16] = [
    ("try", r"\btry\s*[{:]", ""),
    ("catch", r"\bcatch\s*[({]", ""),
    ("any", r"(:|\bas|<)\s*any\b", TYPESCRIPT),
    ("var", r"\bvar\s+[\w\[{]", SCRIPTS),
    ("enum", r"\benum\s+\w+\s*\{", TYPESCRIPT),
    ("debugger", r"\bdebugger\s*(;|\n)", SCRIPTS),
    ("console.*|console", r"\bconsole\.\w+\(", SCRIPTS),
    ("require", r"\brequire\(", SCRIPTS),
    ("eval", r"\beval\(", ""),
    ("print|print()", r"\bprint\(", ""),
    ("puts", r"\bputs\b", "rb"),
    ("unwrap|unwrap()", r"\.unwrap\(\)", "rs"),
    ("expect()", r"\.expect\(", "rs"),
    ("unsafe", r"\bunsafe\s*(\{|fn\b|impl\b)", "rs"),
    ("panic", r"\bpanic!?\(", ""),
    ("goto", r"\bgoto\s", ""),
];

/// How code starts, and the extensions of the language that this gives away.
pub const DIALECTS: &[(&str, &str)] = &[
    (
        "console. React. eslint- document. window. process.env innerHTML .only .skip it. describe. require(",
        SCRIPTS,
    ),
    ("@ts-", TYPESCRIPT),
    (
        ".unwrap .expect( #[ #![ panic! println! eprintln! dbg! todo! unimplemented! unreachable!",
        "rs",
    ),
    (
        "except noqa type: os.path sys.path typing. __future__",
        "py",
    ),
    ("fmt. time.Sleep ioutil. interface{}", "go"),
    ("T. binding.pry Time.now", "rb"),
    ("System.out", "java kt"),
    ("try! as! fatalError(", "swift"),
    ("Console.Write", "cs"),
    ("var_dump print_r", "php"),
    ("IO.inspect IO.puts", "ex exs"),
];

/// A `!` after a value, with no comment or string before it on its line.
const ASSERTED: &str = r#"(?m:^[^"'/*\n]*[\w)\]]!+([.,;)\[]|$))"#;

/// Libraries that people ban by name alone. To use one is to import it.
pub const LIBRARIES: &str = "lodash underscore ramda moment dayjs axios jquery enzyme node-fetch \
    styled-components requests urllib pytz pickle unittest pandas anyhow lazy_static logrus";

/// Text that people name by what it is: its names, a pattern, and its language's extensions.
pub const TEXT_NOUNS: &[(&str, &str, &str)] = &[
    (
        "force unwrap+|force-unwrap+|forced unwrap+",
        ASSERTED,
        "swift",
    ),
    ("non-null assertion+", ASSERTED, TYPESCRIPT),
    (
        "relative import+",
        r#"\bfrom\s+["']?\.{1,2}[\w/ ]"#,
        "py js jsx ts tsx",
    ),
    (
        "license header+|licence header+|copyright header+|copyright notice+",
        "SPDX-License-Identifier|Copyright",
        "",
    ),
    ("emoji+", r"\p{Emoji_Presentation}", ""),
    ("non-ascii|unicode", r"[^\x00-\x7F]", ""),
    ("em dash+|em-dash+|emdash+", "—", ""),
    ("trailing whitespace|trailing space+", r"[ \t]\r?\n", ""),
    ("tabs|tab character+", r"\t", ""),
    ("todo+", r"\bTODO\b", ""),
    ("fixme+", r"\bFIXME\b", ""),
    (
        "wildcard import+|star import+",
        r"\bimport\s+(\*|[\w.]+\.\*)",
        "",
    ),
    ("default export+", r"\bexport\s+default\b", SCRIPTS),
    ("bare except+", r"\bexcept\s*:", "py"),
    ("print statement+", r"\bprint\(", "py"),
    (
        "inline style+",
        r#"\bstyle=["{]"#,
        "jsx tsx html vue svelte",
    ),
];

/// Commands that people name by what they do.
pub const DEEDS: [(&str, &str); 8] = [
    ("force-push+|force push+", "git push --force"),
    ("amend+", "git commit --amend"),
    ("rebase+", "git rebase"),
    ("stash+", "git stash"),
    ("hard reset+|hard-reset+", "git reset --hard"),
    ("cherry-pick+", "git cherry-pick"),
    ("merge+ pr+|merge+ pull request+", "gh pr merge"),
    ("push+", "git push"),
];

/// A command, and another spelling of it.
pub const ALIASES: [(&str, &str); 7] = [
    ("pip", "pip3"),
    ("python", "python3"),
    ("npm install", "npm i"),
    ("pnpm install", "pnpm i"),
    ("rails server", "rails s"),
    ("rails console", "rails c"),
    ("git add -A", "git add --all"),
];

/// A kind of check, and how people name it.
pub const CHECKS: [(&str, &str); 4] = [
    ("test", "tests|test suite|suite|specs|test"),
    ("lint", "lint|lints|linter+|linting|clippy"),
    (
        "typecheck",
        "typecheck+|type-check+|type check+|typechecker|type checker|type-checker",
    ),
    ("build", "build+|compile+"),
];
