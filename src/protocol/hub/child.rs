//! An engine's process, which cannot outlive ours.

use std::io;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// How long an engine has to end by itself, once its input is closed.
const GRACE: Duration = Duration::from_millis(300);

pub(super) struct Process {
    pub engine: Child,
    /// Leads the engine's process group, and kills all of it when its input closes. The system closes that
    /// however we end, `kill -9` included. The group also keeps Ctrl-C from looking like an engine's crash.
    guard: Option<Child>,
}

impl Process {
    /// Runs a program with arguments, and no shell.
    pub fn spawn(program: &str, arguments: &[String]) -> io::Result<Process> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let guard = guard(&mut command)?;
        match command.spawn() {
            Ok(engine) => Ok(Process { engine, guard }),
            Err(error) => {
                dismiss(guard);
                Err(error)
            }
        }
    }

    /// How the engine ended, if it does so within the grace period.
    pub fn ending(&mut self) -> Option<String> {
        let deadline = Instant::now() + GRACE;
        while Instant::now() < deadline {
            if let Some(status) = self.engine.try_wait().ok()? {
                return Some(status.to_string());
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        None
    }
}

#[cfg(unix)]
fn guard(engine: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;

    let mut command = Command::new("/bin/sh");
    command.args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"]).process_group(0);
    let guard = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    engine.process_group(guard.id() as i32);
    Ok(Some(guard))
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}

/// Waiting closes the guard's input.
fn dismiss(guard: Option<Child>) {
    let _ = guard.map(|mut guard| guard.wait());
}

impl Drop for Process {
    fn drop(&mut self) {
        self.ending();
        let _ = self.engine.kill();
        dismiss(self.guard.take());
        let _ = self.engine.wait();
    }
}
