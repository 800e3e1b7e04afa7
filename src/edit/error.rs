//! Why a text cannot be read or edited.

use std::path::Path;

use crate::error::{Code, Failure};
use crate::wording::{Text, common, files as words};

/// Never quotes the text, which may hold secrets.
#[derive(Clone, Debug)]
pub struct Error {
    pub code: Code,
    pub line: Option<usize>,
    /// A backslash in a string begins no valid escape, as in a Windows path.
    pub is_bad_escape: bool,
    pub message: Text,
    pub fix: Box<Text>,
}

impl Error {
    pub(super) fn new(code: impl Into<Code>, message: Text, fix: Text) -> Self {
        Self {
            code: code.into(),
            line: None,
            is_bad_escape: false,
            message,
            fix: Box::new(fix),
        }
    }

    pub(super) fn syntax(message: Text) -> Self {
        Self::new("syntax", message, words::correct_line())
    }

    pub(super) fn too_deep() -> Self {
        Self::new("too_deep", words::too_deep(), words::flatten())
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        let line = Some(line);
        Self { line, ..self }
    }

    /// Names the file that the text came from.
    pub fn at(self, file: &Path) -> Failure {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let message = common::labelled(format_args!("{}{line}", file.display()), self.message);
        Failure::new(self.code, message, *self.fix)
    }
}
