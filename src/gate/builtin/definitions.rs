//! Whether a search looked for a file's users: for its module, or for a name that it defines.

use std::path::Path;

use super::code::{self, is_name_character, names};
use crate::evidence::paths;
use crate::text::listed;

/// A shorter search term is part of too many names to count for one that it only resembles.
const SHORTEST_PART: usize = 5;

/// Files that go by their folder's name.
const FOLDER_MODULES: &[&str] = &["index", "mod", "__init__", "lib", "main", "page", "route"];
/// Words that stand before the name that they define.
const DEFINERS: &str = "function def defp defmodule class fn struct enum trait type interface \
    const let var val func fun module object record namespace macro_rules static protocol typedef \
    typealias define union package mod actor mixin extension sub proc attr_reader attr_accessor";
/// Words that stand between those and the name.
const QUALIFIERS: &[&str] = &["mut", "self", "async", "final", "readonly", "unsafe"];
/// Words that begin a line which only uses names.
const USERS: &[&str] = &[
    "import", "from", "use", "using", "require", "include", "return", "if", "else", "elif", "for",
    "while", "switch", "match", "case", "catch", "try", "except", "with", "await", "throw",
    "raise", "new", "yield", "assert", "defer", "go", "print", "puts", "echo",
];

/// The names in a search pattern, less regex escapes such as `\b`.
pub fn search_terms(pattern: &str) -> Vec<String> {
    let mut plain = String::with_capacity(pattern.len());
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        if character == '\\' {
            characters.next();
        }
        plain.push(character);
    }
    let is_term = |name: &&str| !listed(DEFINERS, name) && !USERS.contains(name);
    names(&plain).filter(is_term).map(fold).collect()
}

/// What other files call this one. `path` is from the project's root.
pub fn module_name(path: &Path) -> Option<&str> {
    let stem = path.file_name()?.to_str()?.split('.').next()?;
    let folders = path
        .ancestors()
        .skip(1)
        .filter_map(|it| it.file_name()?.to_str());
    let folder = folders.into_iter().find(|name| *name != "src");
    folder
        .filter(|_| FOLDER_MODULES.contains(&stem))
        .or(Some(stem))
}

pub fn names_module(terms: &[String], path: &Path) -> bool {
    let stem = path.file_stem().and_then(|stem| stem.to_str());
    let package = path
        .parent()
        .and_then(|folder| folder.file_name()?.to_str());
    let package = package.filter(|_| paths::extension(path) == "go");
    // `user-card` is two terms in a pattern, and one as `UserCard`.
    let joined: Vec<String> = (1..=4)
        .flat_map(|n| terms.windows(n).map(<[_]>::concat))
        .collect();
    [module_name(path), stem, package]
        .into_iter()
        .flatten()
        .any(|module| joined.contains(&fold(module)))
}

pub fn names_one_of(terms: &[String], defined: &[String]) -> bool {
    defined.iter().map(|name| fold(name)).any(|name| {
        let is_part = |term: &String| term.len() >= SHORTEST_PART && name.contains(term);
        terms.iter().any(|term| *term == name || is_part(term))
    })
}

/// The functions, types, constants and fields in a text. It errs towards too many.
pub fn defined_names(text: &str, path: &Path) -> Vec<String> {
    let mut defined = Vec::new();
    for line in code::lines(text, path) {
        let words: Vec<&str> = names(&line.code).collect();
        let is_import = line.code.contains("require(");
        if is_import || words.first().is_none_or(|first| USERS.contains(first)) {
            continue;
        }
        let is_name = |word: &&&str| !listed(DEFINERS, word) && !QUALIFIERS.contains(word);
        let is_indented = line.text.starts_with(char::is_whitespace);
        let is_local = is_indented && matches!(words[0], "let" | "const");
        let after_definer = words
            .iter()
            .skip_while(|word| !listed(DEFINERS, word))
            .find(is_name);
        let found = [
            after_definer.copied().filter(|_| !is_local),
            declared(&line.code, is_indented),
        ];
        defined.extend(found.into_iter().flatten().map(str::to_owned));
        if line.code.starts_with("export {") || line.code.starts_with("pub use ") {
            defined.extend(words[1..].iter().map(|word| (*word).to_owned()));
        }
    }
    defined
}

/// The name in a declaration that no keyword opens: `int area(`, `area() {`, `LIMIT =`, `width:`.
fn declared(code: &str, is_indented: bool) -> Option<&str> {
    let after_receiver = code
        .strip_prefix("func (")
        .and_then(|it| it.split_once(')'));
    let code = after_receiver.map_or(code, |(_, rest)| rest);
    let end = code
        .find(['(', '=', ':', ';', ',', '{'])
        .unwrap_or(code.len());
    let (head, rest) = (code[..end].trim_end().trim_end_matches('?'), &code[end..]);
    if let Some(member) = rest.strip_prefix("::").filter(|_| !is_indented) {
        return declared(member, false);
    }
    let name = names(head)
        .next_back()
        .filter(|name| head.ends_with(name))?;
    let before = &head[..head.len() - name.len()];
    let is_typed = before.ends_with([' ', '*', '&']) && !before.contains('.');
    let is_declared = match rest.chars().next() {
        _ if before.ends_with('.') => {
            matches!(before, "self." | "this." | "exports." | "module.exports.")
                && rest.starts_with('=')
        }
        Some('(') => is_typed || (rest.ends_with('{') && !rest.contains("=>")),
        Some('=') => is_typed || !is_indented || name.starts_with(char::is_uppercase),
        Some(':') => !rest.starts_with("::") && !rest.starts_with(":="),
        _ => is_typed || name.starts_with(char::is_uppercase),
    };
    (is_declared && !listed(DEFINERS, name)).then_some(name)
}

/// The same for `user_card`, `user-card` and `UserCard`.
fn fold(name: &str) -> String {
    name.to_lowercase()
        .replace(|c| !is_name_character(c) || c == '_', "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds_users(pattern: &str, file: &str, text: &str) -> bool {
        let (terms, path) = (search_terms(pattern), Path::new(file));
        names_module(&terms, path) || names_one_of(&terms, &defined_names(text, path))
    }

    #[test]
    fn a_search_for_the_module_or_a_defined_name_counts() {
        for (pattern, file, text) in [
            (r"from ['\x22]\./price", "src/price.ts", ""),
            ("user-card", "ui/user-card.vue", ""),
            ("<UserCard", "ui/user-card.vue", ""),
            ("billing::", "src/billing/mod.rs", ""),
            ("internal/store", "internal/store/db.go", ""),
            (r"\btotal\b|other", "a.ts", "export const total = () => 1;"),
            (
                "formatPri",
                "a.ts",
                "export async function formatPrice() {}",
            ),
            (r"\.Close\(", "x/a.go", "func (s *Store) Close() error {"),
            ("area", "A.java", "  public static double area(int r) {"),
            ("Area", "A.cs", "    public int Area { get; set; }"),
            ("resize", "a.cpp", "void Image::resize(int w) {"),
            (
                "parse_line",
                "a.c",
                "static char *parse_line(const char *s)",
            ),
            ("MAX_SIZE", "a.py", "MAX_SIZE = 5"),
            ("charge", "a.rb", "  def self.charge(card)"),
            ("retries", "a.rs", "    pub retries: u32,"),
            ("render", "a.js", "  render(props) {"),
            ("deploy", "a.sh", "deploy() {"),
        ] {
            assert!(
                finds_users(pattern, file, text),
                "{pattern} for {text}{file}"
            );
        }
    }

    #[test]
    fn a_search_for_what_it_only_uses_does_not() {
        for (pattern, file, text) in [
            ("TODO", "a.py", "# TODO: trim\ndef trim(): pass"),
            (
                "lodash|debounce",
                "a.ts",
                "import { debounce } from 'lodash';",
            ),
            (
                "console.log",
                "a.ts",
                "function f() {\n  console.log(1);\n}",
            ),
            (
                "fetchUser",
                "a.ts",
                "function f() {\n  const u = fetchUser(1);\n  fetchUser(2);\n}",
            ),
            ("export function", "a.ts", "export function total() {}"),
            ("prices_table", "src/price.ts", ""),
        ] {
            assert!(
                !finds_users(pattern, file, text),
                "{pattern} for {text}{file}"
            );
        }
    }
}
