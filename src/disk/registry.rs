//! Text values in the user's part of the Windows registry. Other systems have none.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Value {
    /// As it is stored: with its closing NUL, and no variable expanded.
    pub text: String,
    /// Whether its type is `REG_EXPAND_SZ`, and not `REG_SZ`.
    pub expands: bool,
}

pub use system::{read, write};

#[cfg(not(windows))]
mod system {
    use std::io;

    use super::Value;

    pub fn read(_key: &str, _name: &str) -> io::Result<Option<Value>> {
        Ok(None)
    }

    pub fn write(_key: &str, _name: &str, _value: Option<&Value>) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::ptr::null_mut;

    use windows_sys::Win32::UI::WindowsAndMessaging::{
        HWND_BROADCAST, SMTO_ABORTIFHUNG, SendMessageTimeoutW, WM_SETTINGCHANGE,
    };
    use winreg::enums::{KEY_SET_VALUE, REG_EXPAND_SZ, REG_SZ};
    use winreg::{HKCU, RegValue};

    use super::Value;
    use crate::disk::found;
    use crate::wording::files::{self as words, Cause};

    pub fn read(key: &str, name: &str) -> io::Result<Option<Value>> {
        let stored = HKCU
            .open_subkey(key)
            .and_then(|key| key.get_raw_value(name));
        let Some(RegValue { bytes, vtype }) = found(stored)? else {
            return Ok(None);
        };
        let (pairs, odd) = bytes.as_chunks::<2>();
        let units: Vec<u16> = pairs.iter().copied().map(u16::from_le_bytes).collect();
        let expands = vtype == REG_EXPAND_SZ;
        match String::from_utf16(&units) {
            Ok(text) if odd.is_empty() && (expands || vtype == REG_SZ) => {
                Ok(Some(Value { text, expands }))
            }
            _ => Err(io::Error::other(Cause(words::not_text()))),
        }
    }

    /// Sets or deletes a value, and tells Explorer, which hands its variables to new terminals.
    #[allow(unsafe_code)]
    pub fn write(key: &str, name: &str, value: Option<&Value>) -> io::Result<()> {
        let (opened, _) = HKCU.create_subkey_with_flags(key, KEY_SET_VALUE)?;
        match value {
            Some(Value { text, expands }) => {
                let bytes = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let vtype = if *expands { REG_EXPAND_SZ } else { REG_SZ };
                opened.set_raw_value(name, &RegValue { bytes, vtype })?;
            }
            None => opened.delete_value(name)?,
        }
        let key: Vec<u16> = key.encode_utf16().chain([0]).collect();
        let (to, what, flags) = (HWND_BROADCAST, WM_SETTINGCHANGE, SMTO_ABORTIFHUNG);
        // SAFETY: the key's name outlives the call, which waits for each window or gives it up.
        unsafe {
            SendMessageTimeoutW(to, what, 0, key.as_ptr() as isize, flags, 1_000, null_mut())
        };
        Ok(())
    }
}
