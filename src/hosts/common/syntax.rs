//! Files that we can read but the host cannot.

use std::path::{Path, PathBuf};

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::stack::Stack;
use crate::error::{Code, Failure};
use crate::setup::draft::Draft;
use crate::setup::host::Site;
use crate::wording::agents as words;

/// What a host's parser refuses, though the file's `Format` allows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refused {
    Bom,
    TrailingComma,
}

impl Stack {
    /// Each of the files that the host cannot parse.
    pub fn unreadable(&self, site: &Site, files: &mut Draft, refused: &[Refused]) -> Vec<Failure> {
        let check = |(path, _): &(PathBuf, bool)| match files.document(path, self.format) {
            Ok(document) => (refused.iter()).find_map(|it| it.find(site, path, document.text())),
            Err(failure) => Some(Failure {
                code: Code::UnreadableConfig,
                message: words::cannot_read_either(failure.message, site.host.title),
                ..failure
            }),
        };
        let layers = self.layers.iter().filter(|(path, _)| path.is_file());
        layers.filter_map(check).collect()
    }
}

impl Refused {
    fn find(self, site: &Site, path: &Path, text: &str) -> Option<Failure> {
        let (title, path) = (site.host.title, path.display());
        let (message, fix) = match self {
            Self::Bom if text.starts_with('\u{feff}') => {
                (words::has_bom(path, title), words::save_without_bom())
            }
            Self::Bom => return None,
            Self::TrailingComma => (
                words::has_trailing_comma(path, trailing_comma(text)?, title),
                words::delete_comma(),
            ),
        };
        Some(Failure::new(Code::UnreadableConfig, message, fix))
    }
}

/// The line of the first one.
fn trailing_comma(text: &str) -> Option<usize> {
    let options = ParseOptions {
        allow_trailing_commas: false,
        ..ParseOptions::default()
    };
    let text = text.trim_start_matches('\u{feff}');
    let error = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options).err()?;
    matches!(error.kind(), ParseErrorKind::TrailingCommasNotAllowed).then(|| error.line_display())
}
