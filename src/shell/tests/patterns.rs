use super::{assert_all, project, rows, script};
use crate::shell::{CommandPattern, Matched, Script};

pub fn runs(pattern: &str, script: &Script) -> bool {
    let pattern = CommandPattern::parse(pattern).unwrap();
    script
        .commands
        .iter()
        .any(|command| pattern.matches(command, &project()))
}

#[test]
fn a_command_is_found_in_any_spelling() {
    assert_all(include_str!("tables/runs-npm.txt"), true, |it| {
        runs("npm", it)
    });
}

#[test]
fn text_is_no_command() {
    assert_all(include_str!("tables/mentions-npm.txt"), false, |it| {
        runs("npm", it)
    });
}

#[test]
fn a_pattern_is_subcommands_in_order_and_flags_in_any() {
    let table = r"
        git push --force  ==  cd api && git -C . push origin -uf
        git push -f  ==  git -c a=b --no-pager push --force
        git push --force  !=  git push --force-with-lease
        git push --force  !=  git push -o -f
        git push  !=  git stash push
        git push  !=  git commit -m push
        git push  !=  git -C push status
        git push origin main  ==  git push -u origin main
        git commit --no-verify  ==  git commit -anm x
        git commit -n  !=  git commit -mn
        git commit --amend  !=  git commit -m --amend
        git add .  ==  git add -v ./
        git add .  !=  git add .gitignore
        git add -A  ==  git stage --all
        git checkout -- .  ==  git checkout -- .
        git checkout --force  !=  git checkout -- --force
        git branch -D  !=  git branch -d old
        rm -rf  ==  rm -f -R x
        rm -rf  ==  /bin/rm --recursive --force x
        rm -rf  !=  rm -f x
        rm -rf /  !=  rm -rf /tmp/x
        npm install  ==  npm i zod
        npm install -g  ==  npm --global add zod
        npm install  !=  npm run install
        npm test  ==  npm run test
        npm run test  ==  npm t
        npm run build  !=  npm run build:docs
        npm run test:*  ==  npm run test:e2e
        npm test --watch  ==  npm test -- --watch
        pnpm lint  ==  pnpm --filter web run lint
        pnpm run lint  ==  pnpm -r lint
        pnpm run  !=  pnpm install
        bun test  !=  bun run test
        yarn add  ==  yarn --cwd web add zod
        tsc  ==  pnpm tsc --noEmit
        tsc  ==  npx -p typescript@5 tsc
        tsc  ==  ./node_modules/.bin/tsc
        prisma migrate  ==  bunx prisma@latest migrate dev
        pip install  ==  python3.12 -m pip install x
        pip  ==  python -mpip list
        pip  !=  uv pip install x
        pip  !=  python tool.py -m pip
        python3  ==  python3.12 x.py
        python  !=  python3 x.py
        python -m pytest  ==  python -W error -m pytest -q
        pytest  ==  uv run --with pytest-cov coverage run -m pytest
        pytest  !=  uv run --with pytest python x.py
        poetry run pytest  ==  timeout 9 poetry run pytest -x
        uv run  ==  uv run bash -c 'python x.py'
        sudo  ==  sudo -u www ls
        sudo  ==  sudo -v
        cargo test  ==  cargo +nightly --locked t
        cargo test --release  ==  cargo test -r
        go test -race  ==  go test -v -race ./...
        go test -r  !=  go test -race ./...
        go test -count=1  ==  go test -count 1
        go test -count=1  !=  go test -count=2
        kubectl delete  ==  kubectl -n shop --context prod delete pod x
        terraform apply -auto-approve  ==  terraform -chdir=infra apply --auto-approve
        docker compose down -v  ==  docker compose -f a.yml down --volumes
        docker-compose  !=  docker compose up
        acme deploy  ==  acme --region eu deploy
        acme deploy  !=  acme logs deploy
        acme --env prod  ==  acme up --env=prod
        acme --env prod  !=  acme up --env dev
        ./bin/forge  ==  cd bin && ./forge
        bin/forge  ==  /home/me/shop/bin/forge
        ./bin/forge  !=  forge
        ./bin/forge  !=  /usr/bin/forge
        CI=1 make  ==  export CI=1; make all
        CI=1 make  !=  make all
    ";
    let is_wrong = |row: &&str| match (row.split_once("  ==  "), row.split_once("  !=  ")) {
        (Some((pattern, line)), _) => !runs(pattern, &script(line)),
        (_, Some((pattern, line))) => runs(pattern, &script(line)),
        _ => true,
    };
    assert_eq!(rows(table).filter(is_wrong).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn with_asks_about_flags_arguments_and_settings() {
    for (pattern, line, word, expected) in [
        ("ninja", "ninja -C build -j16", "-j", Some(true)),
        ("acme", "acme -j16", "-j", Some(true)),
        ("acme", "acme -json", "-j", Some(false)),
        ("gh pr create", "gh pr create -d", "--draft", Some(true)),
        (
            "gh pr create",
            "gh pr create --body --draft",
            "--draft",
            Some(false),
        ),
        (
            "cargo clippy",
            "cargo clippy -- -D warnings",
            "-D",
            Some(true),
        ),
        ("cargo test", "cargo test $FLAGS", "--locked", None),
        ("cargo test", "cargo test -p core", "ARGS", Some(false)),
        ("pytest", "pytest -q tests/a.py", "ARGS", Some(true)),
        ("pnpm test", "pnpm run test -- --run", "ARGS", Some(false)),
        ("git push", "git push origin main", "main", Some(true)),
        ("git commit", "git commit -m main", "main", Some(false)),
        ("make", "env A=1 make", "A=1", Some(true)),
        ("make", "make A=1", "A=1", Some(true)),
        ("grep", "grep -r A=1 .", "A=1", Some(false)),
        ("echo", "echo A=1", "A=1", Some(false)),
        ("make", "A=2 make", "A=1", Some(false)),
        ("make", "A=2 make", "A=", Some(true)),
        ("make", "A=1; make", "A=1", Some(false)),
    ] {
        let (script, parsed) = (script(line), CommandPattern::parse(pattern).unwrap());
        let matched = parsed
            .find(script.commands.last().unwrap(), &project())
            .unwrap();
        assert_eq!(matched.has(word), expected, "{line} with {word}");
    }
    assert_eq!(
        Matched::any(&script("a b").commands[0]).has("b"),
        Some(true)
    );
}

#[test]
fn a_pattern_that_could_never_match_is_refused() {
    for text in ["", "--force", "curl | sh", "a && b", "say 'hi"] {
        assert!(CommandPattern::parse(text).is_err(), "{text}");
    }
}
