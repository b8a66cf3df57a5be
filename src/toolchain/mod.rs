//! What is known of languages and their tools, a row for each. Pure.
//!
//! `pnpm-lock.yaml` shows pnpm, whose tests are `pnpm run test` and whose rivals are npm and yarn.
//! `project::stack`, `evidence`, `shell`, `prose`, `learn` and `debt` all read these tables. How a
//! program's flags parse is in `shell::programs`. A list is words with spaces between them.

mod checks;
pub mod files;
mod frameworks;
mod languages;
mod managers;
#[cfg(test)]
mod tests;

pub use checks::{CHECK_NAMES, LINT, Sign, TEST, check_command, has_word, runner_target};
pub use frameworks::FRAMEWORKS;
pub use languages::{Comment, FAMILIES, Family, LANGUAGES, Language, is_extension};
pub use managers::{MANAGERS, Manager};
