//! No output replaces a file that holds anything of the user's.

use crate::sandbox::*;

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --out run --generations 1"));
    let checkpoint = sandbox.bytes("run/checkpoints/00000001.ckpt");
    for (command, file) in [
        ("compare run --csv", "out.csv"),
        ("compare run --plot", "out.svg"),
        ("status run --plot", "out.svg"),
        ("export run -o", "out.crown"),
        ("export run -o", "out.onnx"),
        ("export run -o", "out.safetensors"),
        ("export run -o", "out.html"),
        ("export run -o", "out.mjs"),
    ] {
        for other in [&checkpoint[..], b"My notes"] {
            sandbox.write(file, other);
            sandbox.refuses(&format!("{command} {file}"), "a file of another kind");
            assert!(sandbox.bytes(file) == other);
        }
        sandbox.run(&format!("{command} {file} --force"));
        assert!(sandbox.bytes(file) != b"My notes");
        sandbox.write(file, "");
        (0..2).for_each(|_| drop(sandbox.run(&format!("{command} {file}"))));
        assert!(!sandbox.bytes(file).is_empty());
    }
    for own in ["checkpoints/00000001.ckpt", "history.csv", "config.toml"] {
        sandbox.refuses(&format!("compare run --csv run/{own}"), "a file of another kind");
    }
}

#[test]
fn a_run_replaces_its_own_export_and_no_other_runs() {
    let sandbox = Sandbox::new();
    for seed in [1, 2] {
        sandbox.run(&format!("train {CLASSIC} --seed {seed} --out run-{seed} --generations 1"));
    }
    let files = ["out.crown", "out.onnx", "out.safetensors", "out.html", "out.mjs"];
    for file in files {
        sandbox.run(&format!("export run-1 -o {file}"));
    }
    sandbox.run("resume run-1 --generations 2");
    for file in files {
        let first = sandbox.bytes(file);
        sandbox.refuses(&format!("export run-2 -o {file}"), "not from the same run. Choose another name");
        assert!(sandbox.bytes(file) == first);
        for source in ["run-1@2", "run-1@0"] {
            sandbox.run(&format!("export {source} -o {file}"));
            assert!(sandbox.bytes(file) != first);
        }
    }
}

#[test]
fn a_page_or_a_module_that_was_edited_is_kept() {
    let sandbox = Sandbox::new();
    for (output, edited) in [("a.html", "a.html"), ("a.mjs", "a.mjs"), ("b.mjs", "b.d.mts")] {
        let command = format!("export blondie24 -o {output}");
        sandbox.run(&command);
        let text = sandbox.read(edited) + "My notes";
        sandbox.write(edited, &text);
        sandbox.refuses(&command, "it has been changed since it was exported");
        assert!(sandbox.read(edited) == text);
    }
}

#[test]
fn shrinking_says_what_it_cost_and_spares_its_source() {
    let sandbox = Sandbox::new();
    sandbox.run("export pool-champion -o whole.crown");
    let report = sandbox.json("export whole.crown -o small.crown --size 200");
    let cost = &report["shrinking"][0];
    assert!((195_000..=200_000).contains(&sandbox.bytes("small.crown").len()));
    assert_eq!((&cost["bytes"], &cost["games"]), (&sandbox.bytes("small.crown").len().into(), &1000.into()));
    let [low, elo, high] = ["low", "elo", "high"].map(|key| cost["elo"][key].as_f64().unwrap());
    assert!(0.0 < low && low < elo && elo < high && high < low + 60.0, "{cost}");
    assert!(sandbox.json("match small.crown material --depth 2")["elo_low"].as_f64() > Some(300.0));

    sandbox.refuses("export small.crown -o whole.crown", "and this one is shrunk");
    sandbox.run("export whole.crown -o small.crown --size 800");
    assert!(sandbox.bytes("small.crown") == sandbox.export("pool-champion"));
    sandbox.refuses("export blondie24 -o tiny.crown --size 1", "cannot be made smaller than 21 KB");
}

#[cfg(unix)]
#[test]
fn an_output_goes_through_a_link_or_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --out run --generations 1"));
    holds(&sandbox.run("compare run --csv /dev/stdout"), "recipe,runs,cpu_seconds");
    sandbox.run("export run@0 -o real.crown");
    std::os::unix::fs::symlink("real.crown", sandbox.path("link.crown")).unwrap();
    sandbox.run("export run -o link.crown");
    assert!(sandbox.path("link.crown").is_symlink() && sandbox.bytes("real.crown") == sandbox.export("run"));
}
