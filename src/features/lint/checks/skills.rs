//! Skills that the model is offered with no description, and so will hardly ever pick.

use super::Subject;
use crate::agent::claude::loading::skill_faults;
use crate::features::lint::{Finding, rules};

rules! {
    BROKEN_SKILL = Warning("broken-skill"),
        summary: "A skill's frontmatter is missing, or cannot be read",
        explanation: "The model picks a skill by the `description` in its frontmatter: valid YAML \
            between two `---` lines at the very top of SKILL.md. Without that it sees the file's \
            first line, and keys such as `allowed-tools` do nothing.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let workspace = subject.workspace;
    let mut folders = vec![workspace.agent_folder()];
    folders.extend(workspace.env.claude_dir.clone());
    folders.dedup();
    let faults = folders.iter().flat_map(|folder| skill_faults(folder));
    faults
        .map(|(place, cause)| BROKEN_SKILL.at(&place.file, place.line, cause))
        .collect()
}
