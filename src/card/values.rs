//! The keys whose value is one of a few words.

use std::fmt;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::{Serialize, Serializer};

/// One of a closed set of words.
pub trait Word: Copy + 'static {
    const ALL: &'static [Self];

    fn as_str(self) -> &'static str;

    /// In any letter case.
    fn parse(word: &str) -> Option<Self> {
        let mut all = Self::ALL.iter().copied();
        all.find(|known| known.as_str().eq_ignore_ascii_case(word))
    }

    /// `a, b or c`.
    fn choices() -> String {
        crate::text::list(Self::ALL.iter().map(|word| word.as_str()), "or")
    }
}

macro_rules! words {
    ($(#[$about:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$note])* $variant,)+ }

        impl Word for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)+ }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl clap::ValueEnum for $name {
            fn value_variants<'a>() -> &'a [Self] {
                Self::ALL
            }

            fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
                Some(self.as_str().into())
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }
    };
}

words! {
    /// From the widest to the narrowest.
    Scope {
        System = "system",
        #[default]
        Project = "project",
        Path = "path",
        Session = "session",
    }
}

words! {
    ActionKind {
        #[default]
        Do = "Do",
        /// The action replaces a bad habit.
        Instead = "Instead",
    }
}

words! {
    Status {
        #[default]
        Active = "active",
        Probation = "probation",
        Enforced = "enforced",
        Retired = "retired",
        /// Read where it was typed, and shown. A `Paused` heading is what gets written.
        Paused = "paused",
    }
}

words! {
    Tier {
        #[default]
        Stated = "stated",
        Gated = "gated",
        Judged = "judged",
    }
}

words! {
    Evidence {
        Researched = "evidence-based",
        Institutional = "institutional",
        #[default]
        Practitioner = "practitioner",
        Contested = "contested",
        Folklore = "folklore",
    }
}

words! {
    Stakes {
        #[default]
        Normal = "normal",
        Critical = "critical",
    }
}

words! {
    CaseVerdict {
        Pass = "PASS",
        Fail = "FAIL",
        NotApplicable = "N/A",
        #[default]
        Unknown = "UNKNOWN",
    }
}

words! {
    CaseSource {
        #[default]
        Reported = "reported",
        Observed = "observed",
        Judge = "judge",
    }
}

impl Scope {
    /// For a flag that takes only the scopes that need no globs and no session.
    pub fn wide() -> impl TypedValueParser<Value = Self> {
        let words = PossibleValuesParser::new([Self::System, Self::Project].map(Self::as_str));
        words.map(|word| Self::parse(&word).unwrap_or_default())
    }
}
