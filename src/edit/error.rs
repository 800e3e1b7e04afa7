//! Why a text cannot be read or edited.

use std::path::Path;

use crate::error::Failure;

/// Never quotes the text, which may hold secrets.
#[derive(Clone, Debug)]
pub struct Error {
    pub code: &'static str,
    pub line: Option<usize>,
    /// A backslash in a string begins no valid escape, as in a Windows path.
    pub is_bad_escape: bool,
    pub message: String,
    pub fix: String,
}

impl Error {
    pub(super) fn new(code: &'static str, message: impl Into<String>, fix: &str) -> Self {
        Self {
            code,
            line: None,
            is_bad_escape: false,
            message: message.into(),
            fix: fix.to_owned(),
        }
    }

    pub(super) fn syntax(message: impl Into<String>) -> Self {
        Self::new("syntax", message, "Correct that line, then try again.")
    }

    pub(super) fn too_deep() -> Self {
        Self::new(
            "too_deep",
            "values are nested too deeply",
            "Flatten or remove that value, then try again.",
        )
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        let line = Some(line);
        Self { line, ..self }
    }

    /// Names the file that the text came from.
    pub fn at(self, file: &Path) -> Failure {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let message = format!("{}{line}: {}", file.display(), self.message);
        Failure::new(self.code, message, self.fix)
    }
}
