//! Hands a browser the two ends of its DevTools pipe.
//!
//! Unlike a debugging port, a pipe is open to no other program, and the browser exits when it closes.

use std::io::{self, PipeReader, PipeWriter};

use tokio::process::{Child, Command};

#[cfg(unix)]
pub fn spawn(mut command: Command, commands: PipeReader, answers: PipeWriter) -> io::Result<Child> {
    use command_fds::{CommandFdExt, FdMapping};

    let mappings = vec![
        FdMapping { parent_fd: commands.into(), child_fd: 3 },
        FdMapping { parent_fd: answers.into(), child_fd: 4 },
    ];
    command.arg("--remote-debugging-pipe").fd_mappings(mappings).map_err(io::Error::other)?.spawn()
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library cannot make a handle inheritable")]
pub fn spawn(mut command: Command, commands: PipeReader, answers: PipeWriter) -> io::Result<Child> {
    use std::os::windows::io::{AsRawHandle, RawHandle};

    const INHERIT: u32 = 1;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }

    let handles = [commands.as_raw_handle(), answers.as_raw_handle()];
    // SAFETY: both handles stay open until this function returns.
    if handles.iter().any(|&handle| unsafe { SetHandleInformation(handle, INHERIT, INHERIT) } == 0) {
        return Err(io::Error::last_os_error());
    }
    let [read, write] = handles.map(RawHandle::addr);
    command.arg("--remote-debugging-pipe").arg(format!("--remote-debugging-io-pipes={read},{write}")).spawn()
}
