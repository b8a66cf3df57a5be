//! A card's id: `SYS-nn`, `PRJ-nn`, `PTH-slug-nn` or `SES-nn`.

use std::fmt;
use std::ops::Deref;

use serde::Serialize;

pub use super::values::Scope;
use super::values::Word;

/// One of the four forms is kept in its usual spelling. A card typed with another id keeps that,
/// and one with none goes by the slug of its name.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Id(String);

impl Scope {
    pub fn prefix(self) -> &'static str {
        match self {
            Self::System => "SYS",
            Self::Project => "PRJ",
            Self::Path => "PTH",
            Self::Session => "SES",
        }
    }
}

impl Id {
    /// `habits VERB ID REST`, for the user to type.
    pub fn command(&self, verb: &str, rest: &str) -> String {
        let command = format!("habits {verb} {} {rest}", crate::text::shell_quote(self));
        command.trim_end().to_owned()
    }

    /// `series` is all that stands before the number, such as `PRJ` or `PTH-api`.
    pub fn mint(series: &str, number: u32) -> Self {
        Self(format!("{series}-{number:02}"))
    }

    /// One of the four forms, in any letter case and with any zeros.
    pub fn parse(text: &str) -> Option<Self> {
        let (series, digits) = text.rsplit_once('-')?;
        let is_number = digits.len() <= 9 && digits.bytes().all(|byte| byte.is_ascii_digit());
        let number = digits.parse().ok().filter(|_| is_number)?;
        let (prefix, slug) = series.split_at_checked(3)?;
        let scope = scope_of(prefix)?;
        let in_slug = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
        let has_slug = scope == Scope::Path && slug.starts_with('-') && slug.chars().all(in_slug);
        if !slug.is_empty() && !has_slug {
            return None;
        }
        // Most are spelled in the usual way already, and formatting is slow.
        let is_usual = prefix == scope.prefix()
            && slug
                .bytes()
                .all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase())
            && digits.len() == 2;
        Some(if is_usual {
            Self(text.to_owned())
        } else {
            Self::mint(&[scope.prefix(), &slug.to_lowercase()].concat(), number)
        })
    }

    /// Whatever was typed.
    pub fn new(text: &str) -> Self {
        Self::parse(text).unwrap_or_else(|| Self(text.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether a typed word means this id.
    pub fn is(&self, typed: &str) -> bool {
        self.0.eq_ignore_ascii_case(typed) || Self::parse(typed).as_ref() == Some(self)
    }

    /// The series and the number, if it has one of the four forms.
    pub fn parts(&self) -> Option<(&str, u32)> {
        Self::parse(&self.0)?;
        let (series, number) = self.0.rsplit_once('-')?;
        Some((series, number.parse().ok()?))
    }

    /// The scope that its prefix names.
    pub fn scope(&self) -> Option<Scope> {
        scope_of(self.parts()?.0.get(..3)?)
    }
}

fn scope_of(prefix: &str) -> Option<Scope> {
    let mut scopes = Scope::ALL.iter().copied();
    scopes.find(|scope| scope.prefix().eq_ignore_ascii_case(prefix))
}

impl Deref for Id {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Id {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_read_in_any_case_and_with_any_zeros() {
        assert_eq!(Id::new("prj-3").as_str(), "PRJ-03");
        assert_eq!(Id::new("pth-My-Api-007").parts(), Some(("PTH-my-api", 7)));
        for other in [
            "PRJ",
            "PRJ-",
            "PRJ-x-1",
            "ABC-1",
            "PRJ-+1",
            "PTH-a/b-1",
            "éé-1",
        ] {
            assert_eq!(Id::parse(other), None, "{other}");
        }
    }
}
