//! A run cannot be lost.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::time::Duration;

use rand::{Rng, SeedableRng};

use crate::sandbox::*;

fn newest(sandbox: &Sandbox, run: &str) -> u64 {
    (1..).find(|&generation| !sandbox.checkpoint(run, generation).exists()).unwrap() - 1
}

#[test]
fn fifty_kills_end_in_the_bytes_of_the_unbroken_run() {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    for config in STRATEGIES {
        let sandbox = Sandbox::new();
        for kill in 0..50 {
            let before = newest(&sandbox, "run");
            let _process = match sandbox.checkpoint("run", 0).exists() {
                true => sandbox.spawn("resume run"),
                false => sandbox.spawn(&format!("train {config} --seed 3 --out run --forever")),
            };
            // Half die while starting up, and half in full flight.
            wait_until(|| kill % 2 == 0 || newest(&sandbox, "run") > before);
            std::thread::sleep(Duration::from_micros(random.random_range(0..15_000)));
        }
        let last = newest(&sandbox, "run") + 2;
        let notes = sandbox.outputs(&format!("resume run --generations {last}")).1;
        let unbroken =
            sandbox.outputs(&format!("train {config} --seed 3 --out whole --generations {last}")).1;
        // A warning of the run's health is no sign of damage.
        let kinds = notes.lines().filter_map(|line| line.strip_prefix("warning: ")?.split(':').next());
        kinds.for_each(|kind| holds(&unbroken, &format!("warning: {kind}")));
        assert!(
            fs::read(sandbox.checkpoint("run", last)).unwrap()
                == fs::read(sandbox.checkpoint("whole", last)).unwrap()
        );
        assert_eq!(sandbox.history("run"), sandbox.history("whole"));
        assert_eq!(fs::read_dir(sandbox.path("run/checkpoints")).unwrap().count() as u64, last + 1);
    }
}

#[test]
fn a_damaged_newest_checkpoint_is_named_and_recomputed() {
    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes[5000] ^= 4,
        |bytes| bytes[9] ^= 1,
        |bytes| bytes.fill(0),
    ];
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --out run --generations 3"));
    let (path, history) = (sandbox.checkpoint("run", 3), sandbox.history("run"));
    let sound = fs::read(&path).unwrap();
    for damage in damages {
        let mut bytes = sound.clone();
        damage(&mut bytes);
        fs::write(&path, bytes).unwrap();
        holds(&sandbox.outputs("resume run").1, "warning: passing over run/checkpoints/00000003.ckpt");
        assert!(fs::read(&path).unwrap() == sound);
        assert_eq!(sandbox.history("run"), history);
    }
}

#[test]
fn a_write_that_fails_stops_the_run_and_harms_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("train {CLASSIC} --seed 1 --out whole --generations 4"));
    sandbox.run(&format!("train {CLASSIC} --seed 1 --out run --generations 2"));

    // A limit on file size fails a write midway, as a full disk does.
    let mut full = sandbox.other_program("sh", "-c 'ulimit -f 20; exec \"$0\" resume run --generations 4'");
    refused(full.arg(PROGRAM).output().unwrap(), "cannot write run/checkpoints/00000003.ckpt");

    // Root may write anywhere, so it runs a copy of the program as nobody.
    assert!(sandbox.other_program("cp", "").args([PROGRAM, "crownhead"]).status().unwrap().success());
    let mut read_only = sandbox.other_program(sandbox.path("crownhead"), "resume run --generations 4");
    if fs::metadata(sandbox.path("run")).unwrap().uid() == 0 {
        read_only.uid(65534);
    }
    let set_mode =
        |name, mode| fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
    set_mode("", 0o755);
    set_mode("run", 0o555);
    refused(read_only.output().unwrap(), "Everything saved so far is intact");
    set_mode("run", 0o755);

    assert_eq!(newest(&sandbox, "run"), 2);
    sandbox.run("resume run --generations 4");
    assert!(sandbox.export("run") == sandbox.export("whole"));
    assert_eq!(sandbox.history("run"), sandbox.history("whole"));
}

/// The test's own signals may be ignored, as under `nohup`, and a child would inherit that.
#[allow(unsafe_code)]
pub fn with_default_signals(mut command: std::process::Command) -> Running {
    let reset = || {
        // SAFETY: `signal` may be called between `fork` and `exec`.
        [libc::SIGINT, libc::SIGHUP]
            .into_iter()
            .for_each(|signal| _ = unsafe { libc::signal(signal, libc::SIG_DFL) });
        Ok(())
    };
    // SAFETY: `reset` does not allocate.
    Running(Some(unsafe { command.pre_exec(reset) }.spawn().unwrap()))
}

#[test]
fn a_signal_drops_the_generation_under_way_and_says_how_to_resume() {
    for (signal, number) in
        [("HUP", libc::SIGHUP), ("INT", libc::SIGINT), ("USR1", libc::SIGUSR1), ("TERM", libc::SIGTERM)]
    {
        let sandbox = Sandbox::new();
        // This generation would take days.
        let mut run =
            with_default_signals(sandbox.command("train --config blondie24 --set depth=12 --out 'my run'"));
        wait_until(|| sandbox.path("my run/history.csv").exists());
        run.signal(signal);
        let output = run.finish();
        assert_eq!(output.status.code(), Some(128 + number));
        holds(&text(&output.stdout), "crownhead resume 'my run'\n");
    }
}

#[test]
fn under_nohup_a_hangup_is_ignored() {
    let sandbox = Sandbox::new();
    let mut nohup = sandbox
        .other_program("sh", &format!("-c 'trap \"\" HUP; exec \"$0\" train {CLASSIC} --out run --forever'"));
    let mut run = Running(Some(nohup.arg(PROGRAM).spawn().unwrap()));
    wait_until(|| newest(&sandbox, "run") > 0);
    run.signal("HUP");
    let then = newest(&sandbox, "run");
    wait_until(|| newest(&sandbox, "run") > then + 20);
    run.signal("TERM");
    assert_eq!(run.finish().status.code(), Some(128 + libc::SIGTERM));
}

#[test]
fn a_trainer_whose_folder_is_moved_never_writes_to_the_run_that_takes_its_place() {
    let sandbox = Sandbox::new();
    let mut old = sandbox.spawn(&format!("train {CLASSIC} --seed 1 --out run --forever"));
    wait_until(|| newest(&sandbox, "run") > 0);
    old.signal("STOP");
    fs::rename(sandbox.path("run"), sandbox.path("moved")).unwrap();
    sandbox.run(&format!("train {CLASSIC} --seed 2 --out run --generations 1"));
    let history = sandbox.read("run/history.csv");
    old.signal("CONT");
    refused(old.finish(), "run was moved");
    assert_eq!((sandbox.read("run/history.csv"), &sandbox.json("status run")["seed"]), (history, &2.into()));
    assert_eq!(fs::read_dir(sandbox.path("run/checkpoints")).unwrap().count(), 2);
    sandbox.run(&format!("resume moved --generations {}", newest(&sandbox, "moved") + 1));
}

#[test]
fn time_spent_suspended_is_not_training_time() {
    let sandbox = Sandbox::new();
    let started = std::time::Instant::now();
    let mut run = sandbox.spawn(&format!("train {CLASSIC} --out run --time 2s --json"));
    wait_until(|| sandbox.checkpoint("run", 1).exists());
    run.signal("STOP");
    std::thread::sleep(Duration::from_secs(3));
    run.signal("CONT");
    holds(&succeeded(run.finish()).0, "\"finished\": true");
    assert!(started.elapsed() >= Duration::from_secs(5));
}

/// A library that is loaded first makes `flock` fail, as it does on many clusters' file systems.
#[cfg(target_os = "linux")]
#[test]
fn without_file_locks_it_warns_and_trains_and_still_keeps_a_second_trainer_out() {
    let sandbox = Sandbox::new();
    sandbox.write("no.c", "#include <errno.h>\nint flock(int file, int how) { errno = ENOSYS; return -1; }");
    succeeded(sandbox.other_program("cc", "-shared -fPIC no.c -o no.so").output().unwrap());
    let command = |arguments: &str| {
        let mut command = sandbox.command(arguments);
        command.env("LD_PRELOAD", sandbox.path("no.so"));
        command
    };
    let notes = succeeded(command(&format!("train {CLASSIC} --out run --generations 1")).output().unwrap()).1;
    holds(&notes, "warning: this file system has no locks");
    let _first = Running(Some(command("resume run --forever").spawn().unwrap()));
    wait_until(|| newest(&sandbox, "run") > 1);
    refused(command("resume run --generations 1").output().unwrap(), "another process is training run");
}

#[cfg(target_os = "linux")]
#[test]
fn a_config_that_cannot_fit_in_memory_is_refused_by_its_key() {
    let sandbox = Sandbox::new();
    let train = "train --set hidden=256 --set patterns=256 --set islands=5 --generations 0 --out run";
    let mut limited =
        sandbox.other_program("sh", &format!("-c 'ulimit -v 1500000; exec \"$0\" {train} --threads 1'"));
    refused(limited.arg(PROGRAM).output().unwrap(), "`patterns` would need about 2.4 GB");
    assert!(!sandbox.path("run").exists());
}
