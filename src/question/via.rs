//! The name of the channel in which a person replied.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const LONGEST: usize = 16;

/// Any short name, so that a reply from a channel that only a newer version has still counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Via([u8; LONGEST]);

impl Via {
    pub const HOST_FORM: Self = Self::named("elicitation");
    pub const PAGE: Self = Self::named("http_form");
    /// Any terminal: `inbox`, `answer`, or the prompt of `ask`.
    pub const INBOX: Self = Self::named("inbox");
    pub const NONE: Self = Self::named("none");

    pub const fn named(name: &str) -> Self {
        let mut padded = [0; LONGEST];
        padded
            .split_at_mut(name.len())
            .0
            .copy_from_slice(name.as_bytes());
        Self(padded)
    }

    pub fn name(&self) -> &str {
        str::from_utf8(&self.0)
            .unwrap_or_default()
            .trim_end_matches('\0')
    }
}

impl fmt::Debug for Via {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Serialize for Via {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Via {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let name = String::deserialize(from)?;
        // It becomes part of a file's name.
        let is_plain =
            name.len() <= LONGEST && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
        (is_plain.then(|| Self::named(&name))).ok_or_else(|| de::Error::custom("not a channel"))
    }
}
