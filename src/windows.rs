//! The calls to Windows that the standard library lacks.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::Globalization::WideCharToMultiByte;
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION, GetKernelObjectSecurity, SE_DACL_AUTO_INHERIT_REQ,
    SetKernelObjectSecurity, SetSecurityDescriptorControl,
};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_FLAG_BACKUP_SEMANTICS, FILE_TYPE_PIPE,
    GetFileInformationByHandle, GetFileType, READ_CONTROL, WRITE_DAC,
};
use windows_sys::Win32::System::Console::{
    GetConsoleOutputCP, GetConsoleProcessList, WriteConsoleW,
};
use windows_sys::Win32::System::RemoteDesktop::{
    WTS_CURRENT_SERVER_HANDLE, WTS_CURRENT_SESSION, WTS_SESSIONSTATE_LOCK, WTSFreeMemory,
    WTSINFOEXW, WTSQuerySessionInformationW, WTSSessionInfoEx,
};
use windows_sys::Win32::System::SystemInformation::GetTickCount;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetLastInputInfo, LASTINPUTINFO};

/// The code page of a Chinese Windows.
const GBK: u32 = 936;

/// A child gets every inheritable handle, whatever its own stdio is. A browser would so hold our
/// output open, and whoever reads it would wait until the browser is closed.
pub fn keep_stdio_from_children() {
    for handle in [
        io::stdin().as_raw_handle(),
        io::stdout().as_raw_handle(),
        io::stderr().as_raw_handle(),
    ] {
        // SAFETY: it changes only a flag, and fails for a handle that is absent.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// A console reads plain bytes in its code page, which is rarely UTF-8.
pub fn write_console(console: &File, text: &str) -> io::Result<()> {
    let units = Vec::from_iter(text.encode_utf16());
    let mut left = &units[..];
    while !left.is_empty() {
        let (length, mut written) = (left.len().try_into().unwrap_or(u32::MAX), 0);
        let (handle, reserved) = (console.as_raw_handle(), std::ptr::null());
        // SAFETY: `console` keeps the handle open, and `left` has at least `length` units.
        if unsafe { WriteConsoleW(handle, left.as_ptr(), length, &mut written, reserved) } == 0 {
            return Err(io::Error::last_os_error());
        }
        if written == 0 {
            return Err(io::ErrorKind::WriteZero.into());
        }
        left = left.get(written as usize..).unwrap_or_default();
    }
    Ok(())
}

/// PowerShell, `more` and `findstr` decode a pipe by the code page of the console that they share
/// with us. A reader outside our console, such as an agent, expects UTF-8.
pub fn is_read_as_gbk(stream: &impl AsRawHandle) -> bool {
    let mut process = 0;
    // SAFETY: these only ask, and the list has room for the one id that it is said to have.
    unsafe {
        GetFileType(stream.as_raw_handle()) == FILE_TYPE_PIPE
            && GetConsoleOutputCP() == GBK
            && GetConsoleProcessList(&mut process, 1) > 1
    }
}

/// A character that GBK lacks becomes `?`. Its own tick and cross take two columns.
pub fn to_gbk(text: &str) -> Option<Vec<u8>> {
    let text = text.replace("✓ ", "√").replace("✗ ", "×");
    let units = Vec::from_iter(text.encode_utf16());
    let mut bytes = vec![0; 2 * units.len()];
    let (length, room) = (units.len().try_into().ok()?, bytes.len().try_into().ok()?);
    let (from, to, none) = (units.as_ptr(), bytes.as_mut_ptr(), std::ptr::null_mut());
    // SAFETY: each buffer is as long as it is said to be, and the last two arguments are optional.
    let written =
        unsafe { WideCharToMultiByte(GBK, 0, from, length, to, room, std::ptr::null(), none) };
    bytes.truncate(written.try_into().ok()?);
    (written > 0).then_some(bytes)
}

/// Since the last key or movement in our session.
pub fn idle_time() -> Option<Duration> {
    let mut input = LASTINPUTINFO {
        cbSize: size_of::<LASTINPUTINFO>().try_into().ok()?,
        dwTime: 0,
    };
    // SAFETY: `input` is as large as it says, and the other call only reads a clock.
    let now = unsafe { (GetLastInputInfo(&mut input) != 0).then(|| GetTickCount())? };
    // The count wraps after 49 days, and an input may be stamped a little ahead of it.
    let idle = now.wrapping_sub(input.dwTime).cast_signed();
    Some(Duration::from_millis(idle.try_into().unwrap_or(0)))
}

pub fn is_session_locked() -> bool {
    let (server, session) = (WTS_CURRENT_SERVER_HANDLE, WTS_CURRENT_SESSION);
    let (mut buffer, mut size) = (std::ptr::null_mut(), 0);
    // SAFETY: the buffer is read only if it was filled and is large enough, and then it is freed.
    unsafe {
        if WTSQuerySessionInformationW(server, session, WTSSessionInfoEx, &mut buffer, &mut size)
            == 0
        {
            return false;
        }
        let is_whole = size as usize >= size_of::<WTSINFOEXW>();
        let info = is_whole.then(|| buffer.cast::<WTSINFOEXW>().read_unaligned());
        WTSFreeMemory(buffer.cast());
        info.is_some_and(|it| {
            let flags = it.Data.WTSInfoExLevel1.SessionFlags.cast_unsigned();
            it.Level == 1 && flags == WTS_SESSIONSTATE_LOCK
        })
    }
}

/// The volume and number of a file that has several names.
pub fn shared_id(file: &File) -> Option<(u64, u64)> {
    let mut info = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: `file` keeps the handle open, and `info` is the structure that the call fills.
    let is_known = unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut info) } != 0;
    let number = (u64::from(info.nFileIndexHigh) << 32) | u64::from(info.nFileIndexLow);
    (is_known && info.nNumberOfLinks > 1).then_some((info.dwVolumeSerialNumber.into(), number))
}

/// Gives `path` the ACL of `model`. Most files already have it from their folder, and those need no
/// right to change an ACL, which a network share may not give.
pub fn copy_acl(model: &Path, path: &Path) -> io::Result<()> {
    let Some(mut wanted) = acl(model) else {
        return Ok(());
    };
    if acl(path).as_ref() == Some(&wanted) {
        return Ok(());
    }
    let file = open_for(path, WRITE_DAC)?;
    let (descriptor, keep_inheritance) = (wanted.as_mut_ptr().cast(), SE_DACL_AUTO_INHERIT_REQ);
    // SAFETY: `wanted` holds a descriptor as Windows wrote it, and `file` keeps the handle open.
    let is_set = unsafe {
        SetSecurityDescriptorControl(descriptor, keep_inheritance, keep_inheritance);
        SetKernelObjectSecurity(file.as_raw_handle(), DACL_SECURITY_INFORMATION, descriptor) != 0
    };
    if is_set {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

/// A security descriptor with only the ACL. `None` where the file system has none.
fn acl(path: &Path) -> Option<Vec<u32>> {
    /// A network share may refuse a request for 64 KiB or more.
    const ROOM: u32 = (64 << 10) - 4;
    let file = open_for(path, READ_CONTROL).ok()?;
    let (mut descriptor, mut needed) = (vec![0_u32; ROOM as usize / 4], 0);
    let (handle, buffer) = (file.as_raw_handle(), descriptor.as_mut_ptr().cast());
    // SAFETY: `file` keeps the handle open, and the buffer is aligned and `ROOM` bytes long.
    let is_read = unsafe {
        GetKernelObjectSecurity(handle, DACL_SECURITY_INFORMATION, buffer, ROOM, &mut needed) != 0
    };
    is_read.then_some(descriptor)
}

/// Opens a file or a folder.
fn open_for(path: &Path, access: u32) -> io::Result<File> {
    let mut options = File::options();
    options
        .access_mode(access)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(path)
}
