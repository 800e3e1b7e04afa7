//! Asking Git, in a way that runs nothing that the repository configures and writes nothing.
//! A hook runs outside the agent's sandbox, and an agent can make a repository.

mod history;
mod index;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::rc::Rc;
use std::sync::mpsc;
use std::time::Instant;

use crate::env::Env;
use crate::guard::Doubt;
use crate::guard::table::is_known;
use crate::process::quiet_command;
pub use index::Index;

/// These would make Git look at another repository, or read a pathspec in another way.
const REDIRECTIONS: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

pub struct Repository {
    pub top: PathBuf,
    git: PathBuf,
    deadline: Instant,
    config: BTreeMap<String, String>,
    /// The content filters that are configured, all of which are turned off.
    filters: Vec<String>,
    /// What has been read of the index, each with the path that it covers.
    indexes: RefCell<Vec<(PathBuf, Rc<Index>)>>,
    ignored: RefCell<BTreeMap<PathBuf, bool>>,
}

/// A Git command under way. Dropping it ends it.
struct Running {
    child: Child,
    output: mpsc::Receiver<std::io::Result<Vec<u8>>>,
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Repository {
    /// `top` is the real path of a folder with a `.git`.
    pub fn open(top: &Path, env: &Env, deadline: Instant) -> Result<Self, Doubt> {
        let git = env.which_all("git").find(|git| !git.starts_with(top));
        let mut repository = Self {
            top: top.into(),
            git: git.ok_or_else(|| Doubt::Unreadable(top.join(".git")))?,
            deadline,
            config: BTreeMap::new(),
            filters: Vec::new(),
            indexes: RefCell::default(),
            ignored: RefCell::default(),
        };
        for entry in repository.text(&["config", "--list", "-z"])?.split('\0') {
            let (key, value) = entry.split_once('\n').unwrap_or((entry, "true"));
            let filter = key
                .strip_prefix("filter.")
                .and_then(|rest| rest.rsplit_once('.'));
            if let Some((name, _)) = filter {
                // `-c` could not turn such a one off.
                if name.contains('=') || !is_known(name) {
                    return Err(repository.unreadable());
                }
                repository.filters.push(name.to_owned());
            }
            repository.config.insert(key.into(), value.into());
        }
        repository.filters.sort();
        repository.filters.dedup();
        if repository.config.contains_key("core.worktree") {
            let worktree = repository.text(&["rev-parse", "--show-toplevel"])?;
            if super::real(Path::new(worktree.trim_end())) != top {
                return Err(repository.unreadable());
            }
        }
        Ok(repository)
    }

    fn unreadable(&self) -> Doubt {
        Doubt::Unreadable(self.top.join(".git"))
    }

    /// What Git prints. Only commands that read belong here.
    pub fn run(&self, arguments: &[&str]) -> Result<Vec<u8>, Doubt> {
        let output = self.run_in(&self.top, arguments)?;
        output.ok_or_else(|| self.unreadable())
    }

    fn text(&self, arguments: &[&str]) -> Result<String, Doubt> {
        Ok(String::from_utf8_lossy(&self.run(arguments)?).into_owned())
    }

    fn run_in(&self, folder: &Path, arguments: &[&str]) -> Result<Option<Vec<u8>>, Doubt> {
        self.finish(self.start(folder, arguments)?)
    }

    fn start(&self, folder: &Path, arguments: &[&str]) -> Result<Running, Doubt> {
        let mut command = quiet_command(&self.git);
        command.arg("--no-pager").arg("-C").arg(folder);
        for setting in [
            "core.fsmonitor=",
            "core.hooksPath=/dev/null",
            "core.untrackedCache=false",
            "core.quotePath=false",
            "log.showSignature=false",
        ] {
            command.args(["-c", setting]);
        }
        for name in &self.filters {
            for setting in ["clean=", "smudge=", "process=", "required=false"] {
                command.arg("-c").arg(format!("filter.{name}.{setting}"));
            }
        }
        for name in REDIRECTIONS {
            command.env_remove(name);
        }
        command
            .args(arguments)
            .env("GIT_OPTIONAL_LOCKS", "0")
            // A partial clone fetches what it lacks, with programs that it configures.
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "")
            .env(
                "GIT_CEILING_DIRECTORIES",
                self.top.parent().unwrap_or(&self.top),
            )
            .env("LC_ALL", "C")
            .stdout(Stdio::piped());

        let mut child = command.spawn().map_err(|_| self.unreadable())?;
        let (sender, receiver) = mpsc::channel();
        if let Some(mut stdout) = child.stdout.take() {
            let _ = std::thread::Builder::new().spawn(move || {
                let mut output = Vec::new();
                sender.send(stdout.read_to_end(&mut output).map(|_| output))
            });
        }
        Ok(Running {
            child,
            output: receiver,
        })
    }

    /// `None` if Git's answer is no, which is its exit code 1.
    fn finish(&self, mut running: Running) -> Result<Option<Vec<u8>>, Doubt> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let Ok(Ok(output)) = running.output.recv_timeout(left) else {
            return Err(Doubt::TooMuch);
        };
        match running.child.wait().ok().and_then(|status| status.code()) {
            Some(0) => Ok(Some(output)),
            Some(1) => Ok(None),
            _ => Err(self.unreadable()),
        }
    }

    fn text_of(&self, running: Running) -> Result<String, Doubt> {
        let output = self.finish(running)?.ok_or_else(|| self.unreadable())?;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    fn text_in(&self, folder: &Path, arguments: &[&str]) -> Result<String, Doubt> {
        self.text_of(self.start(folder, arguments)?)
    }

    /// From the top, with `/`.
    fn name_of(&self, path: &Path) -> String {
        index::name_in(&self.top, path)
    }

    /// Whether a rule ignores this entry itself, and not the whole folder that it is in.
    pub fn ignores_by_name(&self, path: &Path, is_file: bool) -> Result<bool, Doubt> {
        if let Some(is_ignored) = self.ignored.borrow().get(path) {
            return Ok(*is_ignored);
        }
        // A made-up name inside the folder finds both `dist/` and `dist/*`.
        let is_leaf = is_file || path.is_symlink();
        let own = if is_leaf {
            path.into()
        } else {
            path.join("any-name")
        };
        let beside = path.with_file_name("any-other-name");
        let [own, beside] = [own, beside].map(|probe| format!("./{}", self.name_of(&probe)));
        let ignored = self.run_in(&self.top, &["check-ignore", "--no-index", &own, &beside])?;
        let is_ignored = ignored
            .is_some_and(|names| !String::from_utf8_lossy(&names).contains("any-other-name"));
        self.ignored.borrow_mut().insert(path.into(), is_ignored);
        Ok(is_ignored)
    }

    /// What `git clean` would remove, by its own dry run.
    pub fn would_clean(&self, folder: &Path, arguments: &[&str]) -> Result<Vec<PathBuf>, Doubt> {
        let report = self.text_in(folder, &[&["clean", "--dry-run"], arguments].concat())?;
        let mut paths = Vec::new();
        for name in report
            .lines()
            .filter_map(|line| line.strip_prefix("Would remove "))
        {
            // Git quotes a name that has a control character, a quote or a backslash.
            let name = if name.starts_with('"') {
                serde_json::from_str(name).map_err(|_| self.unreadable())?
            } else {
                name.to_owned()
            };
            if !is_known(&name) {
                return Err(Doubt::Unreadable(folder.into()));
            }
            paths.push(super::tidy(&folder.join(name)));
        }
        Ok(paths)
    }
}
