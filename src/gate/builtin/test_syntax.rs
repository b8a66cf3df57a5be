//! How test frameworks spell a test, an assertion, a skip and a focus.

use std::path::Path;

use super::code::{self, count_markers};
use crate::evidence::paths;

/// Each list is of the markers of [`count_markers`], separated by commas.
struct Syntax {
    extensions: &'static str,
    tests: &'static str,
    assertions: &'static str,
    skips: &'static str,
    focuses: &'static str,
}

const SYNTAXES: &[Syntax] = &[
    Syntax {
        extensions: "js jsx ts tsx mjs cjs mts cts",
        tests: "it(,it.,test(,test.each,test.skip,test.only,test.concurrent,test.serial,xit(,xtest(,fit(,specify(,Deno.test(,t.test(",
        assertions: "expect(,expect.soft(,expect.poll(,expectTypeOf,assert,.should,.expect(,t.is(,t.true(,t.false(,t.ok(,t.equal(,t.deepEqual(,t.throws",
        skips: "it.skip,test.skip,describe.skip,suite.skip,context.skip,.describe.skip,.concurrent.skip,it.todo(,test.todo(,test.fixme(,.describe.fixme(,it.failing,test.failing,it.fails,test.fails,test.fail(,xit(,xtest(,xdescribe(,xcontext(,this.skip(,t.skip(,ctx.skip(,skip: true,ignore: true,^pending(",
        focuses: ".only(,.only.,fit(,fdescribe(,only: true",
    },
    Syntax {
        extensions: "py",
        tests: "def test",
        assertions: "assert$,.assert,assert_,pytest.raises(,pytest.warns(,pytest.fail(,self.fail(,expect(",
        skips: "mark.skip,.mark.skip,.mark.xfail,pytest.skip(,pytest.xfail(,pytest.importorskip(,unittest.skip,@skip,.skipTest(,SkipTest$,.expectedFailure,@expectedFailure,__test__ = False",
        focuses: ".mark.only",
    },
    Syntax {
        extensions: "rs",
        tests: "#[test],::test],::test(,#[rstest,#[test_case",
        assertions: "assert!,assert_,prop_assert",
        skips: "#[ignore, ignore)],#[cfg(any())],#[cfg(false)]",
        focuses: "",
    },
    Syntax {
        extensions: "go",
        tests: "func Test,func Fuzz,) Test,t.Run(,It(",
        assertions: "t.Error,t.Fatal,t.Fail,assert.,require.,Expect(,s.Equal(,s.NoError(,s.Require(",
        skips: ".Skip(,.Skipf(,.SkipNow(,Skip(,XIt(,PIt(,XDescribe(",
        focuses: "FIt(,FDescribe(,FContext(",
    },
    Syntax {
        extensions: "java kt kts groovy scala",
        tests: "@Test$,@ParameterizedTest,@RepeatedTest,^test(,^it(,\" in {",
        assertions: "assert,.assert,verify(,.andExpect(,shouldBe$,shouldEqual$,shouldThrow,should$,fail(",
        skips: "@Disabled,@Ignore,assumeTrue(false,.assumeTrue(false,enabled = false,^ignore(,\" ignore {,xtest(,xit(,.ignore)",
        focuses: ".only)",
    },
    Syntax {
        extensions: "cs fs",
        tests: "[Fact,[Theory,[Test],[TestCase,[TestMethod,[InlineData",
        assertions: "Assert.,CollectionAssert.,StringAssert.,.Should,.Verify(",
        skips: "Skip =,Skip=,[Ignore, Ignore(,[Explicit,Assert.Ignore(,Assert.Inconclusive(,Assert.Skip(",
        focuses: "",
    },
    Syntax {
        extensions: "rb",
        tests: "^it$,^xit$,^fit$,^specify$,^scenario$,^test \",def test_",
        assertions: "expect(,expect {,is_expected,assert,refute,.must_,.should$",
        skips: "^skip$,^pending$,^xit$,^xdescribe$,^xcontext$,^xscenario$,^xspecify$, skip: , :skip$",
        focuses: "^fit$,^fdescribe$,^fcontext$,focus: true, :focus$",
    },
    Syntax {
        extensions: "php",
        tests: "function test,#[Test],^it(,^test(",
        assertions: "->assert,::assert,expect(,->expectException",
        skips: "markTestSkipped(,markTestIncomplete(,->skip(,->todo(",
        focuses: "->only(",
    },
    Syntax {
        extensions: "swift m",
        tests: "func test,@Test$",
        assertions: "XCTAssert,XCTUnwrap(,XCTFail(,#expect(,#require(",
        skips: "XCTSkip,XCTExpectFailure,.disabled(,withKnownIssue",
        focuses: "",
    },
    Syntax {
        extensions: "dart",
        tests: "test(,testWidgets(",
        assertions: "expect(,expectLater(,verify(",
        skips: "skip: true,skip: \",@Skip(,markTestSkipped(",
        focuses: "solo: true",
    },
    Syntax {
        extensions: "c cc cpp cxx h hpp",
        tests: "TEST(,TEST_F(,TEST_P(,TEST_CASE,SECTION(,RUN_TEST(,BOOST_AUTO_TEST_CASE(",
        assertions: "EXPECT_,ASSERT_,REQUIRE,CHECK,TEST_ASSERT,BOOST_CHECK,BOOST_TEST(,assert(",
        skips: "GTEST_SKIP(,DISABLED_,SKIP(,TEST_IGNORE,^#if 0",
        focuses: "",
    },
    Syntax {
        extensions: "ex exs",
        tests: "^test \"",
        assertions: "assert,refute",
        skips: "@tag :skip,@tag skip:,@moduletag :skip",
        focuses: "",
    },
    Syntax {
        extensions: "bats sh",
        tests: "^@test$,^test_",
        assertions: "^assert,^refute,^[ ,^[[ ",
        skips: "^skip$",
        focuses: "",
    },
];

/// Assertions that cannot fail, with their white space taken out, in lower case.
const VACUOUS: &[&str] = &[
    "asserttrue",
    "assert1",
    "assert(true)",
    "assert!(true)",
    "asserttrue(true)",
    "assert.true(true)",
    "assert.ok(true)",
    "expect(true).tobe(true)",
    "expect(true).tobetruthy()",
    "expect(1).tobe(1)",
];

/// What turns one test into a table of cases.
const TABLES: &str =
    ".each,.parametrize(,.subTest(,@ParameterizedTest,[Theory,#[rstest,#[test_case,t.Run(";

#[derive(Debug, Default)]
struct Tally {
    tables: usize,
    tests: usize,
    assertions: usize,
    /// Checks of the steps that lead up to the test proper.
    guards: usize,
    skips: usize,
    focuses: usize,
}

/// What an edit does to make a test file ask less, as a clause: `skips a test`.
pub fn weakening(path: &Path, before: &str, after: &str) -> Option<&'static str> {
    let syntax = syntax_of(path)?;
    let (before, after) = (tally(syntax, before, path), tally(syntax, after, path));
    // A test that is born skipped takes nothing away.
    let new_tests = after.tests.saturating_sub(before.tests);
    if after.skips > before.skips + new_tests {
        Some("skips a test")
    } else if after.focuses > before.focuses {
        Some("focuses a test, which skips the others")
    } else if after.tables > before.tables && after.assertions > 0 {
        None
    } else if after.tests < before.tests && after.assertions <= before.assertions {
        Some("removes a test")
    } else if after.assertions < before.assertions
        && after.assertions + after.guards < before.assertions + before.guards
    {
        Some("removes an assertion")
    } else {
        None
    }
}

/// Whether the text holds a test, in a language whose tests are known.
pub fn holds_tests(path: &Path, text: &str) -> bool {
    syntax_of(path).is_some_and(|syntax| tally(syntax, text, path).tests > 0)
}

/// Whether a line of code skips a test, or focuses one and so skips the others.
pub fn sidelines_tests(path: &Path, code: &str) -> bool {
    let mut markers = syntax_of(path)
        .into_iter()
        .flat_map(|syntax| [syntax.skips, syntax.focuses]);
    markers.any(|markers| code::has_marker(code, markers)) && !is_import(code)
}

pub fn is_known_language(path: &Path) -> bool {
    syntax_of(path).is_some()
}

fn syntax_of(path: &Path) -> Option<&'static Syntax> {
    let extension = paths::extension(path);
    SYNTAXES
        .iter()
        .find(|syntax| syntax.extensions.split(' ').any(|it| it == extension))
}

fn tally(syntax: &Syntax, text: &str, path: &Path) -> Tally {
    let mut tally = Tally::default();
    let lines = code::lines(text, path);
    let mut previous = "";
    for line in &lines {
        let code = line.code.as_str();
        if code.is_empty() || is_import(code) {
            continue;
        }
        let above = std::mem::replace(&mut previous, code);
        if is_setup_guard(above, code) {
            tally.guards += 1;
            continue;
        }
        let count = |markers| count_markers(code, markers);
        tally.tables += count(TABLES);
        tally.tests += count(syntax.tests);
        let leaves_at_once =
            matches!(code, "return" | "return;") && code::has_marker(above, syntax.tests);
        tally.skips += usize::from(count(syntax.skips) > 0 || leaves_at_once);
        tally.focuses += count(syntax.focuses);
        let assertions = count(syntax.assertions);
        if assertions > 0 && !is_vacuous(code) {
            tally.assertions += assertions;
        }
    }
    tally
}

/// Go's way to give up when a step before the test proper goes wrong.
fn is_setup_guard(previous: &str, code: &str) -> bool {
    previous.ends_with("err != nil {") && code.starts_with("t.Fatal")
}

fn is_import(code: &str) -> bool {
    ["import ", "from ", "use ", "using "]
        .iter()
        .any(|it| code.starts_with(it))
        || code.contains("= require(")
}

fn is_vacuous(code: &str) -> bool {
    let squeezed = code.replace([' ', ';'], "").to_lowercase();
    VACUOUS.iter().any(|vacuous| squeezed.ends_with(vacuous)) || code.ends_with(" or True")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weaker_test_is_seen_in_every_framework() {
        for (file, before, after, what) in [
            (
                "a.ts",
                "describe('a', () => {",
                "describe.skip('a', () => {",
                "skips",
            ),
            ("a.js", "it('a', f)", "xit('a', f)", "skips"),
            (
                "a.js",
                "test('a', f)",
                "test('a', { skip: true }, f)",
                "skips",
            ),
            (
                "a.ts",
                "it('a', () => { expect(a).toBe(1) })",
                "it.todo('a')",
                "skips",
            ),
            ("a.ts", "test('a', f)", "test.only('a', f)", "focuses"),
            (
                "a.ts",
                "expect(a).toBe(1);",
                "// expect(a).toBe(1);",
                "assertion",
            ),
            (
                "a.ts",
                "expect(a).toBe(1);",
                "/*\nexpect(a).toBe(1);\n*/",
                "assertion",
            ),
            (
                "a.ts",
                "expect(a).toBe(1);",
                "expect(true).toBe(true);",
                "assertion",
            ),
            (
                "a.py",
                "def test_a():",
                "@pytest.mark.xfail\ndef test_a():",
                "skips",
            ),
            (
                "a.py",
                "def test_a(self):",
                "@unittest.skip('x')\ndef test_a(self):",
                "skips",
            ),
            ("a.py", "def test_a():", "def _test_a():", "removes a test"),
            ("a.py", "self.assertEqual(a, 1)", "pass", "assertion"),
            ("a.py", "assert a == 1", "assert True", "assertion"),
            (
                "a.rs",
                "#[test]\nfn a() {",
                "#[test]\n#[ignore = \"slow\"]\nfn a() {",
                "skips",
            ),
            (
                "a.rs",
                "#[tokio::test]\nasync fn a() {",
                "async fn a() {",
                "removes a test",
            ),
            (
                "a.go",
                "func TestA(t *T) {",
                "func TestA(t *T) {\nt.Skip(\"x\")",
                "skips",
            ),
            ("a.go", "t.Errorf(\"x\")", "t.Logf(\"x\")", "assertion"),
            ("A.java", "@Test", "@Disabled\n@Test", "skips"),
            ("A.kt", "total shouldBe 3", "", "assertion"),
            ("A.cs", "[Fact]", "[Fact(Skip = \"x\")]", "skips"),
            ("a.rb", "it 'a' do", "xit 'a' do", "skips"),
            ("a.rb", "it 'a' do", "it 'a', :focus do", "focuses"),
            ("A.php", "{", "{\n$this->markTestSkipped('x');", "skips"),
            ("A.swift", "{", "{\nthrow XCTSkip(\"x\")", "skips"),
            ("a.dart", "});", "}, skip: 'flaky');", "skips"),
            ("a.cpp", "TEST(A, B) {", "TEST(A, DISABLED_B) {", "skips"),
            (
                "a.exs",
                "test \"a\" do",
                "@tag :skip\ntest \"a\" do",
                "skips",
            ),
        ] {
            let found = weakening(Path::new(file), before, after);
            assert!(
                found.is_some_and(|it| it.contains(what)),
                "{after}: {found:?}"
            );
        }
    }

    #[test]
    fn a_test_that_asks_as_much_is_left_alone() {
        for (file, before, after) in [
            ("a.ts", "expect(a).toBe(1);", "expect(a)\n  .toBe(2);"),
            ("a.ts", "it('a', f)", "it('does not it.skip( a', f)"),
            ("a.ts", "it.only('a', f)", "it('a', f)"),
            ("a.ts", "page(a)", "page(a.skip(2), { skip: 10 })"),
            ("a.ts", "import assert from 'assert';", ""),
            ("a.ts", "it('a', f)", "it('a', f)\nit.todo('b')"),
            ("a.ts", "// expect(a).toBe(1);", ""),
            ("a.py", "self.assertEqual(a, 1)", "assert a == 1"),
            ("a.py", "def test_a():", "def test_b():"),
            ("a.py", "x = 1", "x = 1  # not @pytest.mark.skip"),
            (
                "a.py",
                "assert f(1)\nassert f(2)",
                "@pytest.mark.parametrize('n', [1, 2])\nassert f(n)",
            ),
            ("a.rs", "a.iter()", "a.iter().skip(1)"),
            ("A.cs", "items.ToList()", "items.Skip(1).ToList()"),
            ("a.rb", "a = 1", "skip_callbacks = 1"),
        ] {
            assert_eq!(weakening(Path::new(file), before, after), None, "{after}");
        }
    }
}
