//! A plot or a table replaces only an earlier one that is still as it was written.

use crate::sandbox::*;

#[test]
fn a_plot_or_table_that_the_user_made_or_changed_is_kept_unless_forced() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --out run --generations 1"));
    let outputs = [
        ("status run --plot", "status.svg"),
        ("compare run --plot", "compare.svg"),
        ("compare run --csv", "compare.csv"),
        ("inspect run --csv", "members.csv"),
    ];
    outputs.iter().for_each(|(command, file)| drop(sandbox.run(&format!("{command} {file}"))));
    sandbox.run("resume run --generations 2");
    for (command, file) in outputs {
        let command = format!("{command} {file}");
        // The rating that closed generation 1 has been taken back, so that table has lost a row.
        sandbox.run(&if file == "compare.csv" { format!("{command} --force") } else { command.clone() });
        let ours = String::from_utf8(sandbox.bytes(file)).unwrap();
        let logo = r#"<svg xmlns="http://www.w3.org/2000/svg"><circle r="4"/></svg>"#.to_owned();
        let noted = [ours.replace('\n', ",my note\n"), ours.clone() + "checked on Tuesday\n"];
        for theirs in [logo, ours.replacen(['1', '2'], "7", 1)].into_iter().chain(noted) {
            sandbox.write(file, &theirs);
            sandbox.refuses(&command, "--force");
            assert_eq!(sandbox.bytes(file), theirs.as_bytes());
            sandbox.run(&format!("{command} --force"));
            assert_eq!(sandbox.bytes(file), ours.as_bytes());
        }
    }
}
