//! Which folders and files a tool can make again. Being ignored is not enough: `.env` is too.

use std::path::Path;

use super::{Look, exists, repository_of};
use crate::guard::Doubt;
use crate::guard::table::is_one_of;

/// No person keeps work under these names, so they need no repository to ignore them.
const ALWAYS: &str = "node_modules|bower_components|__pycache__|.pytest_cache|.mypy_cache|\
    .ruff_cache|.parcel-cache|.sass-cache|.next|.nuxt|.svelte-kit|.turbo|.nyc_output|.dart_tool|\
    _cacache|*.egg-info";
const IF_IGNORED: &str = "dist|dist-*|build|_build|build-*|cmake-build-*|out|target|bin|obj|\
    coverage|htmlcov|.venv|venv|.tox|.nox|.eggs|vendor|deps|pods|deriveddata|.build|.gradle|.cxx|\
    cache|.cache|.vite|.angular|.astro|.output|.docusaurus|.expo|.pnpm-store|.hypothesis|_site|\
    storybook-static|playwright-report|test-results|testresults|zig-out|.zig-cache|unpackage";
/// Python and Cargo leave one of `MARKS` in the folders that they make.
const IF_MARKED: &str = "*env|venv*|.venv*|target";
const MARKS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];
const FILES: &str = "*.pyc|*.pyo|.DS_Store|Thumbs.db|*.tsbuildinfo|.eslintcache|.stylelintcache";
const FILES_IF_IGNORED: &str = "*.o|*.class|.coverage";

impl Look<'_> {
    /// Whether a tool made this entry, whatever the folders above it are.
    pub(super) fn is_made_by_a_tool(&mut self, path: &Path, is_file: bool) -> Result<bool, Doubt> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let [always, if_ignored] = if is_file {
            [FILES, FILES_IF_IGNORED]
        } else {
            [ALWAYS, IF_IGNORED]
        };
        if is_one_of(&name, always) {
            return Ok(true);
        }
        let has_mark = || MARKS.iter().any(|mark| exists(&path.join(mark)));
        if is_one_of(&name, IF_MARKED) && has_mark() {
            return Ok(true);
        }
        if !is_one_of(&name, if_ignored) {
            return Ok(false);
        }
        match path.parent().and_then(repository_of) {
            Some(top) => self.repository(top)?.ignores_by_name(path, is_file),
            None => Ok(false),
        }
    }

    /// Whether a tool made this entry or a folder above it, inside its repository or project.
    pub fn is_generated(&mut self, path: &Path) -> Result<bool, Doubt> {
        let top = path.parent().and_then(repository_of);
        let is_file = path.is_file();
        for entry in path.ancestors() {
            let holds_home = self.home.iter().any(|home| home.starts_with(entry));
            if Some(entry) == top || self.start.starts_with(entry) || holds_home {
                break;
            }
            // A link that stands for such a folder is no work either.
            if self.is_made_by_a_tool(entry, is_file && entry == path)? {
                return Ok(true);
            }
        }
        Ok(!exists(path) && self.is_made_by_a_tool(path, true)?)
    }
}
