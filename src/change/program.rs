//! A copy of a program, which is too large to show as a diff or to keep for `undo`.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::file::{Durability, replace_file};
use crate::failure::Failure;

#[derive(Debug, Clone)]
pub(super) struct ProgramCopy {
    pub from: PathBuf,
    pub to: PathBuf,
}

impl ProgramCopy {
    pub fn make(&self) -> Result<()> {
        self.write().map_err(|error| {
            Failure::invalid(format!("cannot copy the program here: {error}"))
                .in_file(&self.to)
                .detail("Nothing was changed.")
                .into()
        })
    }

    /// A hook may be running the old copy, so that is replaced and never written over.
    fn write(&self) -> io::Result<()> {
        fs::create_dir_all(self.to.parent().unwrap_or(Path::new(".")))?;
        let bytes = fs::read(&self.from)?;
        // Windows lets a running program be renamed, and not replaced.
        let aside = self.to.with_extension("old");
        let is_aside = cfg!(windows) && fs::rename(&self.to, &aside).is_ok();
        let written = replace_file(&self.to, &bytes, Durability::Synced);
        if is_aside {
            let _ = match written {
                Ok(()) => fs::remove_file(aside),
                Err(_) => fs::rename(aside, &self.to),
            };
        }
        written?;
        #[cfg(unix)]
        fs::set_permissions(
            &self.to,
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )?;
        Ok(())
    }
}
