//! What to type in a shell to start this program.

use std::path::{Path, PathBuf};

use crate::disk;
use crate::env::Env;
use crate::wording::command::NAME;

/// For an alias or a wrapper, which we cannot see.
const VARIABLE: &str = "JUSTASKME_COMMAND";

/// The name if PATH leads to this program, else a path. `None` once it has uninstalled itself.
pub fn spelling(env: &Env) -> Option<String> {
    if let Some(command) = env.var(VARIABLE) {
        return Some(command.into());
    }
    let running = std::env::current_exe().ok().filter(|it| it.is_file());
    // A server may have outlived its file, and then any copy will do.
    let will_do = |copy: &PathBuf| match &running {
        Some(running) => disk::is_same_program(running, copy),
        None => copy.is_file(),
    };
    let launches_us = |found: &Path| running.as_ref().is_some_and(|it| is_launcher(found, it));
    if on_path(env).is_some_and(|found| will_do(&found) || launches_us(&found)) {
        return Some(NAME.into());
    }
    let installed = env.data_dir().ok().map(|it| installed_copy(&it));
    let path = installed.filter(will_do).or(running)?;
    Some(as_command(dunce::simplified(&path), env))
}

/// The copy that hosts start.
pub fn installed_copy(data_dir: &Path) -> PathBuf {
    let name = format!("{NAME}{}", std::env::consts::EXE_SUFFIX);
    data_dir.join("bin").join(name)
}

/// What the name alone starts in the person's shell.
pub fn on_path(env: &Env) -> Option<PathBuf> {
    // On Windows `cargo run` puts the folder that it built in on PATH, for this process alone.
    let is_cargos = |found: &PathBuf| {
        env.var("CARGO_PKG_NAME") == Some(NAME)
            && (found.ancestors()).any(|folder| folder.join("CACHEDIR.TAG").exists())
    };
    (env.which_all(NAME)).find(|found| !is_cargos(found) && !is_lent(found))
}

/// Whether its folder is on PATH only for a while: npx and uvx put theirs there for one command,
/// and a Python environment's is there until it is left.
fn is_lent(found: &Path) -> bool {
    found.parent().is_some_and(|folder| {
        folder.ends_with("node_modules/.bin") || folder.with_file_name("pyvenv.cfg").is_file()
    })
}

/// Whether `found` is the command that npm made for the packages that hold `program`: a link into
/// their folder or, on Windows, a script beside it.
fn is_launcher(found: &Path, program: &Path) -> bool {
    let (Ok(found), Ok(program)) = (disk::resolve(found), disk::resolve(program)) else {
        return false;
    };
    let is_script = found
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("cmd"));
    let mut folders = program
        .ancestors()
        .filter(|it| it.ends_with("node_modules"));
    folders.any(|packages| match is_script {
        true => found.parent() == packages.parent(),
        false => found.starts_with(packages.join(NAME)),
    })
}

#[cfg(not(windows))]
pub fn as_command(path: &Path, env: &Env) -> String {
    let home = env.home().ok().filter(|home| home.parent().is_some());
    match home.and_then(|home| path.strip_prefix(home).ok()) {
        Some(inside) => format!("~/{}", quoted(&inside.to_string_lossy())),
        None => quoted(&path.to_string_lossy()),
    }
}

/// cmd wants quotes around a path with a space, and PowerShell takes a line that opens with a
/// quote for a string. Both run a path in which only the names are quoted.
#[cfg(windows)]
pub fn as_command(path: &Path, env: &Env) -> String {
    let path = path.to_string_lossy();
    if env.var("MSYSTEM").is_some() {
        return quoted(&path.replace('\\', "/"));
    }
    let name = |name: &str| match name.chars().all(is_plain) {
        true => name.to_owned(),
        false => format!("\"{name}\""),
    };
    Vec::from_iter(path.split('\\').map(name)).join("\\")
}

/// One word in sh, bash, zsh and fish, which differ on a backslash between quotes.
pub fn quoted(word: &str) -> String {
    if word.chars().all(is_plain) {
        return word.into();
    }
    let escaped = word.chars().map(|sign| match sign {
        '\'' | '\\' => format!("'\\{sign}'"),
        _ => sign.into(),
    });
    format!("'{}'", String::from_iter(escaped))
}

fn is_plain(sign: char) -> bool {
    sign.is_alphanumeric() || "/._-:".contains(sign)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn npms_script_on_windows_launches_only_the_packages_beside_it() {
        let scratch = tempfile::tempdir().unwrap();
        let path = |inside: &str| scratch.path().join(inside);
        let program = path("npm/node_modules/justaskme/node_modules/justaskme-win32-x64/a.exe");
        assert!(is_launcher(&path("npm/justaskme.CMD"), &program));
        assert!(!is_launcher(&path("other/justaskme.cmd"), &program));
        assert!(!is_launcher(&path("npm/justaskme.exe"), &program));
    }
}
