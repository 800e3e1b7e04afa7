//! The hash that names files and tells whether their content has changed.

use sha2::{Digest, Sha256};

/// SHA-256, as 64 hexadecimal digits.
pub fn sha256_hex(bytes: impl AsRef<[u8]>) -> String {
    let digest = Sha256::digest(bytes);
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}
