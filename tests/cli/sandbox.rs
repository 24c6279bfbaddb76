//! An empty folder to run the program in.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_crownhead");

/// Each strategy, shrunk to a few milliseconds a generation.
pub const CLASSIC: &str =
    "--config fogel1999 --set population=6 --set opponents=1 --set depth=2 --set rating_depth=1";
pub const MEMETIC: &str = "--set hidden=24 --set patterns=0 --set games=64 --set games_growth=0 --set batch=64 --set rating_depth=1";
pub const ES: &str = "--config es --set hidden=8 --set rounds=2 --set population=4 --set rating_depth=1";
pub const COEVOLUTION: &str = "--config coevolution --set buckets=8 --set population=8 --set population_growth=2 --set openings=1 --set rounds=2 --set rating_depth=1";
pub const STRATEGIES: [&str; 4] = [CLASSIC, MEMETIC, ES, COEVOLUTION];

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn other_program(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .env("CROWNHEAD_HOME", self.path("home"))
            .env_remove("CROWNHEAD_TOKEN");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.other_program(PROGRAM, arguments)
    }

    pub fn spawn(&self, arguments: &str) -> Running {
        Running(Some(self.command(arguments).spawn().unwrap()))
    }

    /// Standard output and standard error of a command that succeeds.
    #[track_caller]
    pub fn outputs(&self, arguments: &str) -> (String, String) {
        succeeded(self.command(arguments).output().unwrap())
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        self.outputs(arguments).0
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    pub fn typing(&self, arguments: &str, input: &str) -> String {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        succeeded(child.wait_with_output().unwrap()).0
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, cause: &str) {
        refused(self.command(arguments).output().unwrap(), cause);
    }

    pub fn checkpoint(&self, run: &str, generation: u64) -> PathBuf {
        self.path(&format!("{run}/checkpoints/{generation:08}.ckpt"))
    }

    #[track_caller]
    pub fn export(&self, source: &str) -> Vec<u8> {
        let _ = std::fs::remove_file(self.path("exported.crown"));
        self.run(&format!("export {source} -o exported.crown"));
        self.bytes("exported.crown")
    }

    /// A network's outputs for an ending and for a full board.
    #[track_caller]
    pub fn scores(&self, player: &str) -> String {
        self.run(&format!("eval {player} --fen W:W18,K26,30:B5,14,K3 --fen W:W21-32:B1-11,16"))
    }

    /// The history without its times.
    pub fn history(&self, run: &str) -> Vec<String> {
        let untimed = |row: &str| {
            row.split(',')
                .enumerate()
                .filter(|(at, _)| !(1..=2).contains(at))
                .map(|(_, cell)| format!("{cell},"))
                .collect()
        };
        self.read(&format!("{run}/history.csv")).lines().map(untimed).collect()
    }
}

/// A process that ends with the test.
pub struct Running(pub Option<Child>);

impl Running {
    pub fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    #[cfg(unix)]
    pub fn signal(&mut self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child().id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn finish(mut self) -> Output {
        self.0.take().unwrap().wait_with_output().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = (child.kill(), child.wait());
        }
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[track_caller]
pub fn succeeded(output: Output) -> (String, String) {
    assert!(output.status.success(), "{}: {}", output.status, text(&output.stderr));
    (text(&output.stdout), text(&output.stderr))
}

#[track_caller]
pub fn refused(output: Output, cause: &str) {
    assert!(matches!(output.status.code(), Some(1 | 2)), "{}: {}", output.status, text(&output.stderr));
    holds(&text(&output.stderr), cause);
}

#[track_caller]
pub fn holds(text: &str, part: &str) {
    assert!(text.contains(part), "'{part}' is not in:\n{text}");
}

/// The deadline only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}
