//! The recipes of a Makefile or a justfile, as shell text.

use crate::toolchain::Manager;

/// A recipe, with what it depends on as calls of the runner. An empty name is the first recipe.
pub fn recipe(text: &str, name: &str, runner: &str) -> Option<String> {
    let text = &text.replace("\\\r\n", " ").replace("\\\n", " ");
    let name = value(text, &format!("alias {name}")).unwrap_or(name);
    let mut lines = text.lines();
    let needs = lines.find_map(|line| {
        let (targets, needs) = line.split_once(':')?;
        let is_rule = !line.starts_with([' ', '\t', '#', '.', '[']) && !needs.starts_with('=');
        let mut targets = targets.trim_start_matches('@').split_whitespace();
        let is_ours = match (name, runner) {
            ("", _) => !line.contains('='),
            (_, "just") => targets.next() == Some(name),
            _ => targets.any(|target| target == name),
        };
        (is_rule && is_ours).then_some(needs)
    })?;
    let needs = needs.split('#').next().unwrap_or("");
    let (needs, first_line) = needs.split_once(';').unwrap_or((needs, ""));
    let needs = needs
        .split_whitespace()
        .map(|it| it.trim_matches(['(', ')']));
    let needs = needs.filter(|it| it.starts_with(char::is_alphanumeric) && !it.contains('.'));
    let mut body: Vec<String> = needs.map(|need| format!("{runner} {need}")).collect();
    let lines = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '#']));
    let mut is_one_shell = text.contains(".ONESHELL");
    for line in [first_line].into_iter().chain(lines) {
        let line = line.trim().trim_start_matches(['@', '-', '+']);
        is_one_shell |= line.starts_with("#!");
        let line = match runner {
            "just" => filled(line, ("{{", "}}"), text),
            _ => filled(&filled(line, ("${", "}"), text), ("$(", ")"), text).replace("$$", "$"),
        };
        // Each line has a shell of its own, so a `cd` ends with it.
        let is_apart = line.starts_with("cd ") && !is_one_shell;
        body.push(if is_apart {
            format!("( {line}\n)")
        } else {
            line
        });
    }
    Some(body.join("\n"))
}

/// What `NAME = value` or `NAME := "value"` sets, if that is plain text.
fn value<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().find_map(|line| {
        let rest = line
            .strip_prefix(name)?
            .trim_start_matches([' ', '\t', ':', '?']);
        let value = rest.strip_prefix('=')?.trim().trim_matches(['"', '\'']);
        (!value.contains(['$', '`', '(', '"', '\''])).then_some(value)
    })
}

/// A line with the variables between two marks filled in. One that is not set is unknown, unless it
/// stands for a program: `$(CARGO) test` is `cargo test`.
fn filled(line: &str, (opening, closing): (&str, &str), text: &str) -> String {
    let (mut filled, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once(opening)
        && let Some((name, after)) = after.split_once(closing)
    {
        filled.push_str(before);
        let lower = name.trim().to_lowercase();
        let last = filled.trim_end().chars().next_back();
        let is_program = last.is_none_or(|it| "&;|(".contains(it))
            || super::kind_of(&lower).is_some()
            || Manager::run_as(&lower).is_some();
        match value(text, name.trim()) {
            // After `$$` it is the shell's own.
            _ if before.ends_with('$') => filled.extend([opening, name, closing]),
            Some(value) => filled.push_str(value),
            None if is_program => filled.push_str(&lower),
            None => filled.push_str("${UNSET}"),
        }
        rest = after;
    }
    filled + rest
}
