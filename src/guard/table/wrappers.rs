//! Programs that run something else, and where in their arguments it is.

use base64::Engine;

use super::form::{Form, form};
use super::{has, is, is_known, is_one_of, may_take_value};
use crate::guard::read::{Syntax, cmd};

pub enum Inner<'a> {
    Command(&'a [String]),
    /// Code, and the values of `$0`, `$1` and so on.
    Code(Syntax, String, &'a [String]),
    /// It runs the code that it is fed.
    Input(Syntax),
}

/// Where the inner command runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Venue {
    /// In the same shell, whose folder and variables it may change.
    SameShell,
    SameFolder,
    OtherFolder,
    OtherMachine,
}

#[derive(Clone, Copy)]
enum Runs {
    /// The command after its options and this many operands.
    Command(usize),
    /// The same, but joined with spaces and given to a shell. With none, the shell reads its input.
    Joined(usize),
    Other(for<'a> fn(&'a [String]) -> Vec<Inner<'a>>),
}

/// More than any real command has before the one that it runs.
const MAX_STARTS: usize = 32;
const DOCKER: &str = "docker|podman|nerdctl";

#[rustfmt::skip]
static WRAPPERS: &[(Form, Runs, Venue)] = &[
    (form("sudo|doas|gsudo|env|cross-env|dotenv|nohup|time|nice|ionice|stdbuf|setsid|caffeinate|strace", ""), Runs::Command(0), Venue::SameFolder),
    (form("exec|noglob|busybox|winpty|sshpass|npx|bunx|pnpx|uvx|shx", ""), Runs::Command(0), Venue::SameFolder),
    (form("builtin|call", ""), Runs::Command(0), Venue::SameShell),
    (form("command", "").unless("-v|-V"), Runs::Command(0), Venue::SameShell),
    (form("pkexec", ""), Runs::Command(0), Venue::OtherFolder),
    // `rm` is their own word for removing a package.
    (form("yarn|pnpm", "").unless("rm|unlink"), Runs::Command(0), Venue::SameFolder),
    (form("npm|pnpm|yarn|bun|bundle", "exec|dlx|x"), Runs::Command(0), Venue::SameFolder),
    (form("uv|poetry|pipenv|pdm|conda|pipx", "run"), Runs::Command(0), Venue::SameFolder),
    (form("python*|py", "").with("-m"), Runs::Command(0), Venue::SameFolder),
    (form("timeout|gtimeout|flock|taskset", ""), Runs::Command(1), Venue::SameFolder),
    (form("chroot", ""), Runs::Command(1), Venue::OtherMachine),
    (form(DOCKER, "exec|run"), Runs::Command(1), Venue::OtherMachine),
    (form(DOCKER, "compose|container exec|run"), Runs::Command(1), Venue::OtherMachine),
    (form("docker-compose|kubectl|oc", "exec|run"), Runs::Command(1), Venue::OtherMachine),
    (form("wsl", ""), Runs::Command(0), Venue::OtherMachine),
    (form("wsl", ""), Runs::Joined(0), Venue::OtherMachine),
    (form("eval", ""), Runs::Joined(0), Venue::SameShell),
    (form("watch", ""), Runs::Joined(0), Venue::SameFolder),
    (form("sudo", "").with("-i|-s"), Runs::Joined(0), Venue::OtherFolder),
    (form("env", "").with("-S"), Runs::Joined(0), Venue::SameFolder),
    (form("su", "").unless("-c|--command"), Runs::Other(|_| vec![Inner::Input(Syntax::Posix)]), Venue::OtherFolder),
    (form("ssh|plink", ""), Runs::Joined(1), Venue::OtherMachine),
    (form("adb", "shell"), Runs::Joined(0), Venue::OtherMachine),
    (form("git", "submodule foreach"), Runs::Joined(0), Venue::OtherFolder),
    (form("sh|bash|zsh|dash|ksh|ash|fish", "").unless("-n"), Runs::Other(shell), Venue::SameFolder),
    (form("source|.", ""), Runs::Other(shell), Venue::SameShell),
    (form("su|runuser|flock|script", ""), Runs::Other(dash_c), Venue::OtherFolder),
    (form("powershell|pwsh", ""), Runs::Other(powershell), Venue::SameFolder),
    (form("invoke-expression|iex", ""), Runs::Other(invoke_expression), Venue::SameShell),
    (form("start-process|saps|start", "").unless("-whatif"), Runs::Other(start_process), Venue::SameFolder),
    (form("cmd", ""), Runs::Other(cmd), Venue::SameFolder),
];

/// The options with which a wrapper runs its command in another folder.
const MOVES: &str = "-C|-D|-F|-w|-r|-wd|--chdir|--cwd|--dir|--directory|--prefix|--filter|--workspace|--workspaces|--recursive|--login";

/// All that the command may run.
pub fn inside<'a>(program: &str, arguments: &'a [String]) -> Vec<(Inner<'a>, Venue)> {
    let mut found = Vec::new();
    for (form, runs, venue) in WRAPPERS {
        let Some(rest) = form.rest(program, arguments) else {
            continue;
        };
        let inners: Vec<Inner> = match *runs {
            Runs::Command(operands) => starts(rest, operands).map(Inner::Command).collect(),
            Runs::Joined(operands) => starts(rest, operands).map(joined).collect(),
            Runs::Other(find) => find(rest),
        };
        for inner in inners {
            let moves = match inner {
                Inner::Command(words) => {
                    let own = &arguments[..arguments.len() - words.len()];
                    has(own, MOVES) || program == "sudo" && has(own, "-i")
                }
                _ => arguments.iter().any(|word| is_one_of(word, "-wd|-wo*")),
            };
            let is_moved = moves && *venue == Venue::SameFolder;
            found.push((inner, if is_moved { Venue::OtherFolder } else { *venue }));
        }
    }
    found
}

fn joined(words: &[String]) -> Inner<'_> {
    match words {
        [] => Inner::Input(Syntax::Posix),
        _ => Inner::Code(Syntax::Posix, words.join(" "), &[]),
    }
}

/// Each place where the inner command may start. The word after an option may be its value or not,
/// so both are tried.
fn starts(arguments: &[String], operands: usize) -> impl Iterator<Item = &[String]> {
    let mut starts = Vec::new();
    let (mut sure, mut possible, mut may_be_value) = (0, 0, false);
    for (at, word) in arguments.iter().enumerate() {
        let name = word.split_once('=').map_or("", |it| it.0);
        let is_variable = !name.is_empty() && !name.contains(' ');
        // `A=1 make` may be a variable, or a whole line.
        if !word.starts_with('-') && word != "~" && (!is_variable || word.contains(' ')) {
            if possible >= operands {
                starts.push(at);
            }
            possible += 1;
            // These are no option's value, and `xargs -0 echo rm` is a dry run.
            let is_program = is_one_of(word, "echo|printf|grep|cat|tee|cat *|tee *");
            sure += usize::from(!may_be_value && !is_variable);
            if sure > operands || is_program {
                sure = usize::MAX;
                break;
            }
        }
        may_be_value = may_take_value(word);
    }
    if sure <= operands {
        starts.push(arguments.len());
    }
    starts
        .into_iter()
        .rev()
        .take(MAX_STARTS)
        .map(|at| &arguments[at..])
}

fn shell(arguments: &[String]) -> Vec<Inner<'_>> {
    let is_value = |at: usize| {
        at > 0
            && arguments[at - 1].starts_with(['-', '+'])
            && arguments[at - 1].ends_with(['o', 'O'])
    };
    let operand =
        (0..arguments.len()).find(|&at| !arguments[at].starts_with(['-', '+']) && !is_value(at));
    let options = &arguments[..operand.unwrap_or(arguments.len())];
    match &arguments[options.len()..] {
        [code, values @ ..] if has(options, "-c") => {
            vec![Inner::Code(Syntax::Posix, code.clone(), values)]
        }
        [file, ..] if !has(options, "-s") && is_known(file) && file != "/dev/stdin" => Vec::new(),
        _ => vec![Inner::Input(Syntax::Posix)],
    }
}

fn dash_c(arguments: &[String]) -> Vec<Inner<'_>> {
    let pairs = arguments
        .windows(2)
        .filter(|it| has(&it[..1], "-c|--command"));
    pairs
        .map(|it| Inner::Code(Syntax::Posix, it[1].clone(), &[]))
        .collect()
}

fn powershell(mut arguments: &[String]) -> Vec<Inner<'_>> {
    const WITH_VALUE: &str = "-ExecutionPolicy|-ep|-WindowStyle|-WorkingDirectory|-wd|-InputFormat|-OutputFormat|-Version|-ConfigurationName";
    while let [first, rest @ ..] = arguments {
        let option = [first
            .replacen('/', "-", usize::from(first.starts_with('/')))
            .replacen("--", "-", 1)];
        if !option[0].starts_with('-') {
            break;
        }
        arguments = rest;
        if has(&option, "-Command") {
            break;
        } else if has(&option, "-EncodedCommand|-ec") {
            let code = rest.first().and_then(|it| decode(it));
            return Vec::from_iter(code.map(|code| Inner::Code(Syntax::PowerShell, code, &[])));
        } else if has(&option, "-File") && rest.first().is_some_and(|it| it != "-") {
            return Vec::new();
        } else if has(&option, WITH_VALUE) {
            arguments = rest.get(1..).unwrap_or_default();
        }
    }
    match arguments.join(" ") {
        code if code.is_empty() || code == "-" => vec![Inner::Input(Syntax::PowerShell)],
        code => vec![Inner::Code(Syntax::PowerShell, code, &[])],
    }
}

/// Base64 of UTF-16. A value that is not known is left as it is.
fn decode(encoded: &str) -> Option<String> {
    if !is_known(encoded) {
        return Some(encoded.to_owned());
    }
    let bytes = base64::prelude::BASE64_STANDARD
        .decode(encoded.trim())
        .ok()?;
    let units = bytes.as_chunks().0.iter().map(|it| u16::from_le_bytes(*it));
    Some(String::from_utf16_lossy(&Vec::from_iter(units)))
}

fn invoke_expression(arguments: &[String]) -> Vec<Inner<'_>> {
    match arguments.iter().find(|it| !is(it, "-Command")) {
        Some(code) => vec![Inner::Code(Syntax::PowerShell, code.clone(), &[])],
        None => vec![Inner::Input(Syntax::PowerShell)],
    }
}

/// It joins its list of arguments with spaces, and the program splits them again.
fn start_process(arguments: &[String]) -> Vec<Inner<'_>> {
    let (mut line, mut words) = (Vec::new(), arguments.iter());
    while let Some(word) = words.next() {
        if is_one_of(
            word,
            "-verb|-workingdirectory|-windowstyle|-redirect*|-erroraction",
        ) {
            words.next();
        } else if !is_one_of(
            word,
            "|-filepath|-arg*|-wait|-nonewwindow|-passthru|/b|/wait|/min",
        ) {
            line.push(if line.is_empty() {
                format!("\"{word}\"")
            } else {
                word.clone()
            });
        }
    }
    vec![Inner::Code(Syntax::Cmd, line.join(" "), &[])]
}

fn cmd(arguments: &[String]) -> Vec<Inner<'_>> {
    let Some(at) = arguments
        .iter()
        .position(|it| is_one_of(it, "/c*|/k*|//c|//k|/d/c|/s/c"))
    else {
        return vec![Inner::Input(Syntax::Cmd)];
    };
    // `/c"dir"` needs no space.
    let attached = arguments[at]
        .trim_start_matches('/')
        .get(1..)
        .filter(|it| it.contains(' '));
    let words = attached
        .into_iter()
        .chain(arguments[at + 1..].iter().map(String::as_str));
    let quoted = words.enumerate().map(|(at, word)| {
        let is_line = at == 0 && !is_one_of(word, "*.exe|*.cmd|*.bat") || word.contains('"');
        if is_line || cmd::words(word).len() < 2 {
            word.to_owned()
        } else {
            format!("\"{word}\"")
        }
    });
    vec![Inner::Code(
        Syntax::Cmd,
        Vec::from_iter(quoted).join(" "),
        &[],
    )]
}
