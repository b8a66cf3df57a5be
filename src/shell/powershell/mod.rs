//! The grammar of PowerShell and of `cmd`, and the table of cmdlets.
//!
//! Lists, pipes, branches and redirects become the same nodes as a POSIX shell's, and
//! `walk::powershell` follows the rest. The parser is our own: of the published ones, one needs a C
//! compiler, one evaluates as it reads, and one takes a program's `--flag=value` and `./name` apart.

pub mod cmd;
pub mod cmdlets;
mod expressions;
pub mod items;
mod methods;
mod scanner;
mod statements;
mod status;
pub mod syntax;

pub use statements::parse;

/// A word with its backslashes turned, if it looks like a path and not like a regex or a message.
/// Only the program that gets it could tell for sure.
pub fn slashed_if_path(text: &str) -> Option<String> {
    let is_class = |after: &str| {
        let mut letters = after.chars();
        letters.next().is_some_and(|it| "bdnstwBSW()".contains(it))
            && letters.next().is_none_or(|it| "*?( ".contains(it))
    };
    let is_path = text.split(' ').next().is_some_and(|it| it.contains('\\'))
        && !text.contains(['\n', '|', '^', '"', '\'', '{', ';'])
        && (text.contains(":\\") || !text.split('\\').skip(1).any(is_class));
    is_path.then(|| text.replace('\\', "/"))
}
