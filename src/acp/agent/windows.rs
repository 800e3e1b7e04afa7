//! The agent and its descendants as a job object. Ending a `.cmd` shim alone would leave its Node.
#![allow(unsafe_code)]

use std::io::{self, IsTerminal};
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};

use tokio::process::{Child, Command};
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_BREAKAWAY_OK,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CREATE_SUSPENDED};

// The standard library does not give out the thread handle that `ResumeThread` needs.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// Windows kills them all when the handle closes: that is, even if the bridge is killed.
pub struct ProcessTree {
    job: OwnedHandle,
}

impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = new_job()?;
        // Under an editor we may have no console, and Windows would open one for the agent.
        let window = match io::stderr().is_terminal() {
            true => 0,
            false => CREATE_NO_WINDOW,
        };
        // Suspended, so that it starts nothing before it is in the job.
        let child = command.creation_flags(CREATE_SUSPENDED | window).spawn()?;
        let process = child.raw_handle().ok_or(io::ErrorKind::InvalidData)?;
        // SAFETY: `job` and `child` keep both handles open.
        if unsafe { AssignProcessToJobObject(job.as_raw_handle(), process) } == 0 {
            let error = io::Error::last_os_error();
            log::warn!("Programs that the agent starts may outlive it: {error}");
        }
        // SAFETY: as above.
        if unsafe { NtResumeProcess(process) } < 0 {
            return Err(io::Error::other("Windows did not let it run"));
        }
        Ok((child, Self { job }))
    }

    /// Windows has no gentler request than the end of input, which the agent has had.
    pub fn ask_to_stop(&self) {
        // SAFETY: `self` keeps the handle open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }
}

fn new_job() -> io::Result<OwnedHandle> {
    let (no_attributes, no_name) = (std::ptr::null(), std::ptr::null());
    // SAFETY: both arguments may be null, and the result is null or a handle that is ours alone.
    let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(no_attributes, no_name)) };
    let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
    // SAFETY: the pointer and the size describe `limits`, which is of the class named.
    let succeeded = unsafe {
        SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size_of_val(&limits) as u32,
        )
    };
    if succeeded == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(job)
}
