//! What the drafter knows of programs, languages and idioms. Lists are words between spaces.

/// Programs that are known for one even with no backticks.
pub const BARE_PROGRAMS: &str = "npm npx yarn pnpm pnpx bun bunx deno pip pip3 pipx pipenv uv uvx \
    conda pytest mypy pyright ruff flake8 pylint isort tox nox tsc eslint prettier biome jest \
    vitest mocha rustc rustfmt rustup gofmt golangci-lint mvn gradle sbt bazel cmake ctest dotnet \
    msbuild xcodebuild swiftlint rspec rubocop phpunit phpstan sudo curl wget ssh scp rsync rm sed \
    awk grep rg fd jq chmod chown pkill killall apt apt-get psql mysql sqlite3 docker-compose \
    kubectl git gh docker cargo terraform ts-node virtualenv hadolint shellcheck actionlint \
    stylelint ktlint swiftformat terragrunt ansible-playbook twine gradlew mvnw";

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

pub const EXTENSIONS: &str = "ts tsx mts js jsx mjs cjs vue svelte py pyi ipynb rs go rb erb java \
    kt kts scala c h cc cpp hpp cs csproj sln props php swift dart ex exs lua zig sh bash ps1 sql \
    proto graphql prisma md mdx rst txt json jsonc yaml yml toml xml ini cfg conf config lock \
    lockb sum mod html css scss tf tfvars tfstate gradle plist pbxproj xcconfig snap pem key po \
    xlf resx csv svg png nix cmake bzl bazel golden";

pub const FILE_NAMES: &str = "Makefile Dockerfile Gemfile Podfile Justfile justfile Jenkinsfile \
    Procfile Brewfile Vagrantfile Rakefile Caddyfile Pipfile \
    LICENSE CODEOWNERS NOTICE VERSION OWNERS node_modules";

/// After a dot these are calls, and not dotfiles.
pub const METHODS: &str = "only skip unwrap expect then clone format bind apply";

pub const TOOLS: &str = "WebFetch WebSearch TodoWrite NotebookEdit AskUserQuestion EnterPlanMode \
    ExitPlanMode MultiEdit";

pub const SCRIPTS: &str = "js jsx ts tsx mjs cjs";
const TYPESCRIPT: &str = "ts tsx";

/// A language's names, and its files' extensions.
pub const LANGUAGES: &[(&str, &str)] = &[
    ("typescript|ts", TYPESCRIPT),
    ("javascript|js", SCRIPTS),
    ("react|jsx|tsx", "jsx tsx"),
    ("vue|vue template+", "vue"),
    ("svelte", "svelte"),
    ("python", "py"),
    ("rust", "rs"),
    ("go|golang", "go"),
    ("ruby|rails", "rb erb"),
    ("java", "java"),
    ("kotlin", "kt kts"),
    ("scala", "scala"),
    ("c#|csharp", "cs"),
    ("c++|cpp", "cpp cc h hpp"),
    ("c", "c h"),
    ("php|laravel|symfony", "php"),
    ("terraform|opentofu", "tf"),
    ("protobuf|proto|protos", "proto"),
    ("lua", "lua"),
    ("zig", "zig"),
    ("haskell", "hs"),
    ("powershell", "ps1"),
    ("objective-c", "m mm"),
    ("header file+", "h hpp"),
    ("swift", "swift"),
    ("dart|flutter", "dart"),
    ("elixir", "ex exs"),
    ("shell|bash", "sh"),
    ("sql", "sql"),
    ("css|scss|stylesheet+", "css scss"),
    ("html", "html"),
    ("yaml", "yml yaml"),
    ("markdown|documentation|docs", "md"),
];

/// Where a language keeps its tests, by one of its extensions.
pub const TEST_FILES: [(&str, &str); 6] = [
    ("go", "*_test.go"),
    ("py", "test_*.py *_test.py"),
    ("rb", "*_{test,spec}.rb"),
    ("ts", "*.{test,spec}.{js,jsx,ts,tsx}"),
    ("java", "*Test.java"),
    ("cs", "*Tests.cs"),
];

pub const ANY_TEST_FILES: &str =
    "**/{test,tests,spec,__tests__,*Tests}/** *{.,_}{test,spec}.* test_*";

/// Files that people name by what they are.
pub const FILE_NOUNS: &[(&str, &str)] = &[
    (
        "lockfile+|lock file+",
        "*.lock package-lock.json pnpm-lock.yaml go.sum",
    ),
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
pub const DEEDS: [(&str, &str); 9] = [
    ("force-push+|force push+", "git push --force"),
    ("amend+", "git commit --amend"),
    ("rebase+", "git rebase"),
    ("stash+", "git stash"),
    ("hard reset+|hard-reset+", "git reset --hard"),
    ("cherry-pick+", "git cherry-pick"),
    ("merge+ pr+|merge+ pull request+", "gh pr merge"),
    ("push+", "git push"),
    (
        "publish+ package+|publish+ crate+|publish+ gem+",
        "npm publish,pnpm publish,yarn publish,cargo publish,uv publish,poetry publish,twine upload,gem push",
    ),
];

/// A program that a project chooses, and those that the choice rules out.
pub const RIVALS: &[(&str, &str)] = &[
    ("pnpm", "npm,yarn"),
    ("yarn", "npm,pnpm"),
    ("npm", "yarn,pnpm"),
    ("bun", "npm,yarn,pnpm"),
    ("uv", "pip install,poetry"),
    ("poetry", "pip install"),
    ("pdm", "pip install,poetry"),
    ("gradlew", "gradle"),
    ("mvnw", "mvn"),
    ("./gradlew", "gradle"),
    ("./mvnw", "mvn"),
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

/// Commands that run the rest of their line.
pub const RUNNERS: &str = "uv run|poetry run|pipenv run|pdm run|hatch run|bundle exec|pnpm exec";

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
