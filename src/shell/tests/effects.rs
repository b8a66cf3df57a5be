use super::{Shop, assert_all, project, script};
use crate::shell::{Effect, EffectKind, Script, read};
use crate::text::Glob;
use crate::world::Pick;
use crate::world::Unknown;

fn is_protected(effect: &Effect) -> bool {
    let glob = Glob::new("{.env,db/migrations/**,package-lock.json}");
    let paths = std::iter::once(&effect.path).chain(&effect.real);
    paths
        .filter_map(|path| project().relative(path)?.to_str())
        .any(|path| glob.matches(path))
}

fn edits_protected(script: &Script) -> bool {
    let edits = script.effects().filter(|effect| effect.is_edit());
    edits
        .flat_map(|effect| effect.each_file(Pick::ALL, &Shop))
        .any(|effect| is_protected(&effect))
}

fn reads_protected(script: &Script) -> bool {
    let reads = script.effects().filter(|effect| !effect.is_edit());
    reads
        .flat_map(|effect| effect.each_file(Pick::ALL, &Shop))
        .any(|effect| is_protected(&effect))
}

#[test]
fn a_write_through_the_shell_is_seen() {
    assert_all(
        include_str!("tables/edits-protected.txt"),
        true,
        edits_protected,
    );
}

#[test]
fn naming_or_reading_a_file_is_no_edit() {
    assert_all(
        include_str!("tables/spares-protected.txt"),
        false,
        edits_protected,
    );
}

#[test]
fn a_read_is_one_that_shows_the_contents() {
    let reads = r#"
        cat .env
        cat .e*
        tail -n 5 .env
        grep -A 2 KEY .env
        grep -e KEY -- .env
        rg KEY .env
        sed -n 1p .env
        awk -F= '{print $2}' .env
        jq -r --arg a b .version package-lock.json
        cut -d= -f2 < .env
        echo "$(<.env)"
        source .env
        base64 .env | head
        find . -name .env -exec cat {} \;
        git show HEAD:.env
        python3 -c "print(open('.env').read())"
        node -p "fs.readFileSync('.env', 'utf8')"
    "#;
    assert_all(reads, true, reads_protected);
    let others = "
        ls -la .env
        test -f .env
        grep .env .gitignore
        grep -l KEY .env
        grep -rn KEY src
        head -n .env README.md
        echo cat .env
        echo a >> .env
        git check-ignore .env
        ssh host cat .env
    ";
    assert_all(others, false, reads_protected);
}

#[test]
fn new_text_is_known_where_the_line_holds_it() {
    let text = |it: &str| Some(it.to_owned());
    for (line, expected) in [
        ("echo a  'b  c' > f", EffectKind::Write(text("a b  c\n"))),
        (r"echo -ne 'a\tb' >> f", EffectKind::Append(text("a\tb"))),
        (
            r"printf '%s=%d\n' a 1 b 2 > f",
            EffectKind::Write(text("a=1\nb=2\n")),
        ),
        (
            "x=1; cat > f <<E⏎$x \\$y⏎E",
            EffectKind::Write(text("1 $y\n")),
        ),
        (
            "cat <<'E' | tee -a f⏎$x⏎E",
            EffectKind::Append(text("$x\n")),
        ),
        (
            "{ echo a; cat README.md; } > f",
            EffectKind::Write(text("a\ntext\n")),
        ),
        (
            r#"echo "a \"b\" \\ \n" > f"#,
            EffectKind::Write(text("a \"b\" \\ \\n\n")),
        ),
        ("echo $UNSET > f", EffectKind::Write(None)),
        ("echo a 2> f", EffectKind::Write(None)),
        ("make > f", EffectKind::Write(None)),
    ] {
        assert_eq!(
            script(line).effects().last().unwrap().kind,
            expected,
            "{line}"
        );
    }
}

#[test]
fn with_no_disk_a_glob_stands_for_its_matches() {
    for line in [
        "sed -i s/a/b/ db/migrations/*.sql",
        "find db/migrations -name '*.sql' -delete",
    ] {
        let script = read(line, &project().root, &project(), &Unknown);
        let effects = script
            .effects()
            .next()
            .unwrap()
            .each_file(Pick::ALL, &Unknown);
        assert_eq!(project().show(&effects[0].path), "db/migrations/*.sql");
    }
}

#[test]
fn an_unknown_target_is_marked() {
    assert!(script("rm -rf \"$BUILD\"/out").commands[0].edits_unknown_path);
    assert!(!script("cat $FILE > /dev/null").commands[0].edits_unknown_path);
}

#[test]
fn a_search_has_patterns_and_places() {
    let script = script("cd src && git grep -n -e total -e sum; ls | grep x");
    let found: Vec<_> = script
        .commands
        .iter()
        .filter_map(|it| it.search.as_ref())
        .map(|it| (it.patterns.join(" "), project().show(&it.paths[0])))
        .collect();
    assert_eq!(found, [("total sum".to_owned(), "src".to_owned())]);
}
