//! The moments that a gate can wait for.

use std::fmt;

use super::OperandKind;
use super::builtin::{Builtin, Finder, PathUse};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    Run,
    File(FileAction),
    Commit,
    Push,
    Branch,
    Pr,
    Use,
    Stop,
    Builtin(Builtin),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileAction {
    Edit,
    Create,
    Change,
    Delete,
    Read,
}

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        use FileAction::{Change, Create, Delete, Edit, Read};
        std::iter::once(Self::Run)
            .chain([Edit, Create, Change, Delete, Read].map(Self::File))
            .chain([
                Self::Commit,
                Self::Push,
                Self::Branch,
                Self::Pr,
                Self::Use,
                Self::Stop,
            ])
            .chain(Builtin::ALL.iter().copied().map(Self::Builtin))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::File(FileAction::Edit) => "edit",
            Self::File(FileAction::Create) => "create",
            Self::File(FileAction::Change) => "change",
            Self::File(FileAction::Delete) => "delete",
            Self::File(FileAction::Read) => "read",
            Self::Commit => "commit",
            Self::Push => "push",
            Self::Branch => "branch",
            Self::Pr => "pr",
            Self::Use => "use",
            Self::Stop => "stop",
            Self::Builtin(builtin) => builtin.name(),
        }
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::all().find(|action| action.name().eq_ignore_ascii_case(word))
    }

    /// What its operands are, if it takes any.
    pub fn operand_kind(self) -> Option<OperandKind> {
        match self {
            Self::Run => Some(OperandKind::Command),
            Self::Use => Some(OperandKind::Tool),
            Self::Push => Some(OperandKind::Word),
            Self::Branch | Self::Pr | Self::Stop => None,
            Self::Builtin(builtin) if builtin.descriptor().paths == PathUse::None => None,
            Self::File(_) | Self::Commit | Self::Builtin(_) => Some(OperandKind::Path),
        }
    }

    /// Whether it happens when the agent ends its turn.
    pub fn is_at_stop(self) -> bool {
        self == Self::Stop || matches!(self.finder(), Some(Finder::AtStop(_)))
    }

    /// Whether only a shell command can do it.
    pub fn is_a_command(self) -> bool {
        matches!(
            self,
            Self::Run | Self::Commit | Self::Push | Self::Branch | Self::Pr
        ) || matches!(self.finder(), Some(Finder::OnCommand(_)))
    }

    /// Whether it is done to one file, whose path is its subject.
    pub fn is_on_a_file(self) -> bool {
        matches!(self, Self::File(_)) || matches!(self.finder(), Some(Finder::OnEdit(_)))
    }

    /// Whether a call of any tool can do it.
    pub(super) fn is_on_any_call(self) -> bool {
        self == Self::Use || matches!(self.finder(), Some(Finder::OnAnyCall(_)))
    }

    /// Whether paths pick among its files, one by one.
    pub(super) fn is_narrowed_by_file(self) -> bool {
        match self {
            Self::Builtin(builtin) => builtin.descriptor().paths == PathUse::EachFile,
            _ => self.is_on_a_file(),
        }
    }

    fn finder(self) -> Option<Finder> {
        match self {
            Self::Builtin(builtin) => Some(builtin.descriptor().finder),
            _ => None,
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
