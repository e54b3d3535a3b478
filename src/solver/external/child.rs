//! Runs a child process.
//!
//! Invariant: when [`run_command`] returns, the child has exited, and on Unix so has its group.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

const MIN_POLL_INTERVAL: Duration = Duration::from_micros(100);
const MAX_POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Runs `command` to completion, or kills it and returns `None` once `must_stop` returns `true`.
pub(super) fn run_command(
    command: &mut Command,
    must_stop: impl Fn() -> bool,
) -> io::Result<Option<ExitStatus>> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let (mut child, start_time) = (command.spawn()?, Instant::now());
    let exited = loop {
        match has_exited(&mut child) {
            Ok(false) if !must_stop() => {}
            exited => break exited,
        }
        // Polling adds about 2% to a run of any length.
        std::thread::sleep((start_time.elapsed() / 25).clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL));
    };
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        kill_process_group(Pid::from_child(&child), Signal::KILL).ok();
    }
    child.kill().ok();
    let status = child.wait()?;
    Ok(exited?.then_some(status))
}

/// Leaves `child` unreaped, so that its process group id cannot be reused before the kill.
#[cfg(unix)]
fn has_exited(child: &mut Child) -> io::Result<bool> {
    use rustix::process::{Pid, WaitId, WaitIdOptions as Wait, waitid};
    let id = WaitId::Pid(Pid::from_child(child));
    Ok(waitid(id, Wait::EXITED | Wait::NOHANG | Wait::NOWAIT)?.is_some())
}

#[cfg(not(unix))]
fn has_exited(child: &mut Child) -> io::Result<bool> {
    Ok(child.try_wait()?.is_some())
}
