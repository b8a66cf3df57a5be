//! `habits --help`, with the commands of a first day ahead of the rest.

use std::fmt::Write;

use clap::CommandFactory;

use super::Cli;

const GROUPS: &[(&str, &str)] = &[
    (
        "Start here",
        "install doctor audit adopt setup add try board log allow",
    ),
    (
        "Other commands",
        "brief cases check completions context debt drop edit enforce export hook import judge \
         lapse learn lint mcp move note pause profile recall resume review show task undo uninstall",
    ),
];

/// The whole command line. Clap has no headings for subcommands, so the list is drawn here.
pub fn command() -> clap::Command {
    let command = Cli::command();
    let (header, literal) = (
        *command.get_styles().get_header(),
        *command.get_styles().get_literal(),
    );
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (group, names) in GROUPS {
        let _ = writeln!(template, "\n{header}{group}:{header:#}");
        for listed in names
            .split(' ')
            .filter_map(|name| command.find_subcommand(name))
        {
            let about = listed
                .get_about()
                .map(ToString::to_string)
                .unwrap_or_default();
            let _ = writeln!(
                template,
                "  {literal}{:13}{literal:#}{about}",
                listed.get_name()
            );
        }
    }
    let _ = write!(
        template,
        "\n{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template)
}
