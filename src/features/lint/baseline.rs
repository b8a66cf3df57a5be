//! The findings that a repository already had, so that only new ones fail.
//!
//! A baseline has the shape of `lint --json`, so that output can serve as one.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Finding, Findings};
use crate::change::{Change, read_text};
use crate::failure::Failure;

#[derive(Debug, Serialize, Deserialize)]
pub struct Baseline {
    findings: Vec<Known>,
}

/// It has no line, so a finding stays known when lines move.
#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Known {
    rule: String,
    file: String,
    message: String,
}

impl Known {
    fn of(finding: &Finding) -> Self {
        Self {
            rule: finding.rule.to_owned(),
            file: finding.file.clone(),
            message: finding.message.clone(),
        }
    }
}

impl Baseline {
    pub fn of(findings: &Findings) -> Self {
        Self {
            findings: findings.findings.iter().map(Known::of).collect(),
        }
    }

    pub fn read(file: &Path) -> Result<Option<Self>> {
        let parse = |text: String| {
            serde_json::from_str(&text).map_err(|error| {
                let failure = Failure::invalid(format!("it is no baseline: {error}"))
                    .at(file, error.line().max(1));
                failure.detail("Delete it, and the same command will write a new one.")
            })
        };
        Ok(read_text(file)?.map(parse).transpose()?)
    }

    pub fn save(&self, file: &Path) -> Result<Change> {
        let mut change = Change::new("write the lint baseline");
        change.write(file, &(serde_json::to_string_pretty(self)? + "\n"))?;
        Ok(change)
    }

    /// Each entry excuses one finding, so a second one of its kind is new.
    pub fn excuse(self, findings: &mut Findings) {
        let mut unused = HashMap::<Known, usize>::new();
        for entry in self.findings {
            *unused.entry(entry).or_default() += 1;
        }
        findings.findings.retain(|finding| {
            let Some(left @ 1..) = unused.get_mut(&Known::of(finding)) else {
                return true;
            };
            *left -= 1;
            findings.known += 1;
            false
        });
    }
}
