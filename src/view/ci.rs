//! Findings for machines that annotate code: GitHub's workflow commands, and SARIF.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::Format;
use crate::world::Slashed;
use crate::{project, text};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    #[default]
    Warning,
    Error,
}

#[derive(Debug, Clone, Default)]
pub struct Annotation {
    pub rule: String,
    /// What the rule is about, on one line.
    pub about: String,
    pub level: Level,
    /// As it is shown to the user. Empty for what is about no file.
    pub file: String,
    pub line: usize,
    /// GitHub shows ten errors a step, so only SARIF marks these.
    pub more_lines: Vec<usize>,
    pub message: String,
    /// Who let it pass, and why.
    pub waived: Option<String>,
}

/// Both formats take paths from the repository's root, which may lie above the project's.
pub fn document(format: Format, root: &Path, annotations: &[Annotation]) -> Result<String> {
    let folder = project::working_tree(root).and_then(|tree| root.strip_prefix(tree).ok());
    let mut annotations = annotations.to_vec();
    for it in &mut annotations {
        if let Some(folder) = folder.filter(|_| !it.file.is_empty() && !it.file.starts_with('~')) {
            it.file = folder.join(&it.file).slashed().into_owned();
        }
        if let Some(waived) = &it.waived {
            (it.level, it.message) = (Level::Note, format!("{}\n{waived}", it.message));
        }
    }
    match format {
        Format::Sarif => sarif(&annotations),
        _ => Ok(github(&annotations)),
    }
}

fn github(annotations: &[Annotation]) -> String {
    // Unescaped, a line break in someone's text would begin a workflow command of its own.
    let data = |text: &str| {
        text::plain(text)
            .replace('%', "%25")
            .replace('\n', "%0A")
            .replace("##[", "## [")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let mut commands = String::new();
    for it in annotations {
        let level = match it.level {
            Level::Note => "notice",
            Level::Warning => "warning",
            Level::Error => "error",
        };
        let place = match it.file.as_str() {
            "" => String::new(),
            file => format!("file={},line={},", property(file), it.line),
        };
        let (title, message) = (property(&it.rule), data(&it.message));
        let _ = writeln!(commands, "::{level} {place}title={title}::{message}");
    }
    commands
}

fn sarif(annotations: &[Annotation]) -> Result<String> {
    let mut rules: Vec<_> = annotations.iter().map(|it| (&it.rule, &it.about)).collect();
    rules.sort();
    rules.dedup_by_key(|(rule, _)| *rule);
    let rules: Vec<_> = rules
        .iter()
        .map(|(id, about)| serde_json::json!({"id": id, "shortDescription": {"text": about}}))
        .collect();
    let result = |it: &Annotation, line: usize| {
        let mut result = serde_json::json!({
            "ruleId": it.rule,
            "level": it.level,
            "message": {"text": it.message},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": uri(if it.file.is_empty() { "." } else { &it.file })},
                "region": {"startLine": line.max(1)},
            }}],
        });
        if let Some(waived) = &it.waived {
            result["suppressions"] =
                serde_json::json!([{"kind": "external", "justification": waived}]);
        }
        result
    };
    let mut results = Vec::new();
    for it in annotations {
        let lines = [&it.line].into_iter().chain(&it.more_lines);
        results.extend(lines.map(|line| result(it, *line)));
    }
    let log = serde_json::json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "habits", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "results": results,
        }],
    });
    Ok(serde_json::to_string_pretty(&log)? + "\n")
}

fn uri(path: &str) -> String {
    let (mut uri, rest) = match path.split_once(":/") {
        Some((drive, rest)) if drive.len() == 1 => (format!("file:///{drive}:/"), rest),
        _ if path.starts_with('/') => ("file://".to_owned(), path),
        _ => (String::new(), path),
    };
    for byte in rest.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(char::from(byte));
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
    }
    uri
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_on_a_drive_has_a_file_uri() {
        assert_eq!(uri("D:/my rules/a.md"), "file:///D:/my%20rules/a.md");
    }

    #[test]
    fn text_cannot_become_a_workflow_command_or_break_a_uri() {
        let annotations = [Annotation {
            rule: "r".into(),
            about: String::new(),
            level: Level::Warning,
            file: "a,b: c.md".into(),
            line: 2,
            message: "100%\r\n::error::x".into(),
            ..Annotation::default()
        }];
        assert_eq!(
            github(&annotations),
            "::warning file=a%2Cb%3A c.md,line=2,title=r::100%25%0A::error::x\n"
        );
        assert!(
            sarif(&annotations)
                .unwrap()
                .contains(r#""uri": "a%2Cb%3A%20c.md""#)
        );
    }
}
