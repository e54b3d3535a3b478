//! The signals that start a graceful shutdown.

use std::ffi::c_int;

use signal_hook::consts::{SIGINT, SIGTERM};

/// SIGINT, SIGTERM, and SIGHUP unless it is ignored, as under `nohup`.
pub fn list_termination_signals() -> Vec<c_int> {
    [SIGINT, SIGTERM].into_iter().chain(get_hangup_signal()).collect()
}

#[cfg(unix)]
fn get_hangup_signal() -> Option<c_int> {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    let handler = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction
    };
    (handler != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn get_hangup_signal() -> Option<c_int> {
    None
}
