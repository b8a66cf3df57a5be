//! A method of .NET that does a cmdlet's work is read as a call of that cmdlet.

use super::syntax::{Argument, Expression, Statement};
use crate::text::listed;

/// Methods of .NET, and the call that does the same. `Name:` and `:` take the method's next argument.
/// A method of an object has that object as its first.
#[rustfmt::skip]
const METHODS: &[(&str, &str)] = &[
    ("io.file::writealltext", "Set-Content LiteralPath: Value: NoNewline"),
    ("io.file::writealllines", "Set-Content LiteralPath: Value:"),
    ("io.file::writeallbytes io.file::create io.file::createtext io.file::openwrite io.streamwriter::new", "Set-Content LiteralPath:"),
    ("io.file::appendalltext", "Add-Content LiteralPath: Value: NoNewline"),
    ("io.file::appendalllines", "Add-Content LiteralPath: Value:"),
    ("io.file::readalltext io.file::readalllines io.file::readlines io.file::readallbytes io.file::opentext io.file::openread io.streamreader::new", "Get-Content LiteralPath:"),
    ("io.file::delete io.directory::delete .delete()", "Remove-Item LiteralPath: Recurse:"),
    ("io.file::copy", "Copy-Item LiteralPath: Destination:"),
    ("io.file::move io.directory::move .moveto()", "Move-Item LiteralPath: Destination: Force:"),
    ("io.directory::createdirectory", "mkdir LiteralPath:"),
    ("io.path::combine io.path::join", "Join-Path : : : : : :"),
    ("io.path::getfullpath", "Resolve-Path LiteralPath:"),
    ("io.path::gettempfilename", "New-TemporaryFile"),
    ("environment::setenvironmentvariable", "Set-Item Name: Value:"),
    (".save()", "Set-Content Value: LiteralPath:"),
];

pub struct Method(&'static str);

impl Method {
    pub fn named(name: &str) -> Option<Self> {
        let row = METHODS.iter().find(|(names, _)| listed(names, name));
        row.map(|(_, call)| Self(call))
    }

    pub fn call(self, values: impl IntoIterator<Item = Expression>) -> Statement {
        let (mut words, mut values) = (self.0.split(' '), values.into_iter());
        let cmdlet = Expression::text(words.next().unwrap_or_default());
        let arguments = words.filter_map(|word| {
            Some(match word.strip_suffix(':') {
                Some("") => Argument::Value(values.next()?),
                Some(name) => Argument::Parameter(name.to_owned(), Some(values.next()?)),
                None => Argument::Parameter(word.to_owned(), None),
            })
        });
        Statement::Call(cmdlet, arguments.collect())
    }
}
