//! Lines that look like work in progress: debug output and stubs.

use std::path::Path;

use super::code::{CodeLine, has_marker, names};
use crate::text::listed;
use crate::world::Slashed;

/// Each list is of markers (see [`super::code::count_markers`]), separated by commas.
const DEBUGGERS: &str = "^debugger$,dbg!(,^breakpoint(),pdb.set_trace(,ipdb.set_trace(,^import pdb$,^import ipdb$,\
    binding.pry,binding.irb,^byebug$,var_dump(,^dd(,spew.Dump(,IO.inspect(,IEx.pry,Debugger.Break(";
const PRINTS: &str = "console.log(,console.debug(,console.dir(,console.trace(,print(,pprint(,println(,println!(,\
    eprintln!(,fmt.Print,System.out.print,System.err.print,Console.WriteLine(,Debug.WriteLine(,^puts$,^pp ,^p ,\
    printf(,fprintf(stderr,std::cout,std::cerr,print_r(,error_log(,NSLog(,debugPrint(";
/// Output that is only debris if it says so itself.
const LOGS: &str = "console.error(,console.warn(,console.info(,log.Print,^echo$";
const STUBS: &str = "todo!(,unimplemented!(,TODO(,NotImplementedError,NotImplementedException(,UnimplementedError(,= ???";
const THROWS: &str = "throw$,raise$,panic(,panic!(,fatalError(,errors.New(";

const DEBUG_TAGS: &[&str] = &[
    "DEBUG", "DBG", "[debug]", "debug:", "Debug:", ">>>", "XXX", "HERE", "got here", "=}",
];
const UNFINISHED: &[&str] = &[
    "not implemented",
    "not yet implemented",
    "unimplemented",
    "implement me",
    "todo",
];
/// Words in the path of a file whose job may be to print.
const PRINTING_PLACES: &str = "main cli cmd bin script scripts tool tools command commands example \
    examples demo bench benches benchmark benchmarks log logger logging console report reporter \
    output seed migrate server program build setup tasks run";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Debris {
    /// A breakpoint, or output that shows itself to be for debugging.
    Debugging,
    /// Output that may as well be the program's own.
    Print,
    Stub,
}

impl Debris {
    pub fn of(line: &CodeLine<'_>) -> Option<Self> {
        let code = line.code.as_str();
        let prints = has_marker(code, PRINTS) && !has_marker(code, "def$,fn$,func$,fun$,void$");
        let is_tagged = || DEBUG_TAGS.iter().any(|tag| line.text.contains(tag));
        let is_guarded = has_marker(code, "^if$");
        let is_debug_output = (prints || has_marker(code, LOGS)) && !is_guarded && is_tagged();
        if is_debug_output || has_marker(code, DEBUGGERS) {
            Some(Self::Debugging)
        } else if prints && !is_guarded {
            Some(Self::Print)
        } else {
            is_stub(line).then_some(Self::Stub)
        }
    }

    /// Whether a print dumps a value with a bare label, or none, and is no sentence for a user.
    pub fn shows_a_value(line: &CodeLine<'_>) -> bool {
        let Some(label) = line.text.split(['"', '\'', '`']).nth(1) else {
            // What had to be wrapped onto the next line is long enough to be a sentence.
            return !line.code.ends_with('(');
        };
        let prose = label.split(['{', '%', '$']).next().unwrap_or_default();
        let is_sentence = prose
            .trim_start_matches(|c: char| !c.is_alphanumeric())
            .starts_with(char::is_uppercase)
            && names(label).count() > 2;
        names(prose).count() <= 3 && !is_sentence
    }

    /// Whether a print labels a variable with its own name, or shows it as a debugger would.
    pub fn dumps_a_variable(line: &CodeLine<'_>) -> bool {
        let label = line.text.split(['"', '\'', '`']).nth(1).unwrap_or_default();
        let is_own_name = names(label)
            .next()
            .is_some_and(|first| names(line.text).filter(|it| *it == first).count() > 1);
        is_own_name
            || ["?}", "%+v", "%#v", "repr(", "!r}"]
                .iter()
                .any(|it| line.text.contains(it))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Debugging | Self::Print => "debug output",
            Self::Stub => "a stub",
        }
    }

    /// Words with which a user asks for such a line.
    pub fn asked_with(self) -> &'static [&'static str] {
        match self {
            Self::Debugging => &[
                "print",
                "log",
                "breakpoint",
                "instrument",
                "tracing",
                "dbg",
                "debugger",
            ],
            Self::Print => &[
                "print", "log", "output", "display", "stdout", "stderr", "console", "cli",
                "script", "verbose", "progress",
            ],
            Self::Stub => &[
                "stub",
                "scaffold",
                "skeleton",
                "placeholder",
                "todo",
                "fixme",
                "abstract",
                "boilerplate",
                "unimplemented",
            ],
        }
    }
}

fn is_stub(line: &CodeLine<'_>) -> bool {
    let code = line.code.as_str();
    let says_unfinished = || {
        let text = line.text.to_lowercase();
        let mut phrases = UNFINISHED.iter();
        phrases.any(|it| {
            ['"', '\'', '`']
                .iter()
                .any(|quote| text.contains(&format!("{quote}{it}")))
                || (it.contains(' ') && text.contains(it))
        })
    };
    // With a reason, it turns down a case on purpose: `NotImplementedError("only CSV is read")`.
    let gives_a_reason =
        code.contains('"') && !has_marker(code, "todo!(,TODO(") && !says_unfinished();
    let is_handled = has_marker(
        code,
        "except$,catch$,rescue$,.raises(,.assertRaises(,import$",
    );
    (has_marker(code, STUBS) && !gives_a_reason && !is_handled)
        || (has_marker(code, THROWS) && says_unfinished())
        || is_loose_end(&line.comment)
}

/// A `TODO` that names no owner and no ticket.
fn is_loose_end(comment: &str) -> bool {
    let text = comment.trim_start_matches(['/', '#', '*', ' ']);
    let rest = text.strip_prefix("TODO").or(text.strip_prefix("FIXME"));
    rest.is_some_and(|rest| {
        let has_ticket = rest
            .split(['#', '-'])
            .skip(1)
            .any(|it| it.starts_with(|c: char| c.is_ascii_digit()));
        !rest.starts_with(['(', 's', '_']) && !has_ticket
    })
}

/// Whether printing may be the file's job. `path` is from the project's root.
pub fn is_printing_place(path: &Path) -> bool {
    let path = path.with_extension("").slashed().to_lowercase();
    // `src/main/java` is no entry point.
    let path = path.replace("src/main/", "").replace('_', " ");
    names(&path).any(|word| listed(PRINTING_PLACES, word))
}

/// Whether a file's text shows that it is run as a program.
pub fn is_program(text: &str) -> bool {
    let entries = [
        "__main__",
        " main(",
        " Main(",
        "argv",
        "argparse",
        "import click",
        "import typer",
    ];
    text.starts_with("#!") || entries.iter().any(|entry| text.contains(entry))
}

#[cfg(test)]
mod tests {
    use super::super::code;
    use super::Debris::{Debugging, Print, Stub};
    use super::*;

    #[test]
    fn debris_is_told_from_ordinary_code() {
        for (file, line, expected) in [
            ("a.ts", "  debugger;", Some(Debugging)),
            ("a.rs", "let a = dbg!(b);", Some(Debugging)),
            ("a.py", "import pdb; pdb.set_trace()", Some(Debugging)),
            ("a.py", "print(f'{total=}')", Some(Debugging)),
            ("a.rb", "binding.pry", Some(Debugging)),
            ("a.php", "dd($user);", Some(Debugging)),
            ("a.go", "log.Printf(\"DEBUG %v\", a)", Some(Debugging)),
            ("a.go", "fmt.Println(a)", Some(Print)),
            ("A.java", "System.out.println(a);", Some(Print)),
            ("a.rs", "todo!(\"later\")", Some(Stub)),
            ("a.py", "raise NotImplementedError", Some(Stub)),
            ("a.py", "pass  # TODO: send it", Some(Stub)),
            ("a.ts", "throw new Error('Not implemented');", Some(Stub)),
            ("a.go", "panic(\"TODO\")", Some(Stub)),
            ("A.cs", "throw new NotImplementedException();", Some(Stub)),
            ("A.kt", "fun a(): Int = TODO()", Some(Stub)),
            (
                "a.py",
                "raise NotImplementedError('only CSV is read')",
                None,
            ),
            ("a.py", "except NotImplementedError:", None),
            ("a.py", "logger.debug('sent %s', to)", None),
            ("a.py", "blueprint(a); fingerprint(b); doc.print()", None),
            ("a.ts", "// console.log(a)", None),
            ("a.ts", "const rule = 'no console.log( or debugger';", None),
            ("a.ts", "console.error('cannot connect', error);", None),
            ("a.ts", "if (DEBUG) console.log(a);", None),
            ("a.ts", "throw new Error('No such todo');", None),
            ("a.ts", "// TODO(ana): drop after the move", None),
            ("a.ts", "// TODO: drop with #412", None),
            (
                "a.go",
                "s := fmt.Sprintf(\"%d\", a); ctx := context.TODO()",
                None,
            ),
        ] {
            assert_eq!(
                Debris::of(&code::lines(line, Path::new(file))[0]),
                expected,
                "{line}"
            );
        }
    }
}
