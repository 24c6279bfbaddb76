//! The first page of `--help`, which lists the commands by task.

use clap::Command;

const TASKS: [(&str, &[&str]); 6] = [
    ("Start here", &["train", "resume", "export", "play"]),
    ("Follow and compare runs", &["status", "serve", "inspect", "compare", "rate", "sweep", "config"]),
    ("Play matches", &["match", "tournament"]),
    ("Study games", &["analyze", "puzzles", "replay", "book", "endgame", "traps"]),
    ("Work with other programs", &["self-play", "engine", "hub", "check-engine", "completions"]),
    ("Test and measure", &["eval", "perft", "bench"]),
];

/// `clap` has only one heading for subcommands, so the list goes into the page's template.
pub(super) fn grouped(program: Command) -> Command {
    let (heading, literal) = (program.get_styles().get_header(), program.get_styles().get_literal());
    let mut list = String::new();
    for (task, names) in TASKS {
        list += &format!("{heading}{task}:{heading:#}\n");
        for command in names.iter().filter_map(|name| program.find_subcommand(name)) {
            let about = command.get_about().cloned().unwrap_or_default();
            list += &format!("  {literal}{:<12}{literal:#}  {about}\n", command.get_name());
        }
        list += "\n";
    }
    let options = format!("{heading}Options:{heading:#}\n{{options}}");
    let more = "`crownhead COMMAND --help` explains one command.";
    program.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}\n\n{more}\n"))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_listed_once_and_fits_a_narrow_terminal() {
        let program = crate::cli::Cli::command();
        let page = grouped(program.clone()).render_help().to_string();
        for name in program.get_subcommands().filter(|command| !command.is_hide_set()).map(Command::get_name)
        {
            assert_eq!(page.matches(&format!("\n  {name} ")).count(), 1, "{name}");
        }
        assert_eq!(page.lines().find(|line| line.len() > 80), None);
    }
}
