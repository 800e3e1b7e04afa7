//! The project that the tables' commands are judged in.
//!
//! | Path | State |
//! |---|---|
//! | `README.md`, `package.json`, `package-lock.json`, `.gitignore`, `src/util.js`, `src/tool.py`, `docs/guide.md`, `web/package.json`, `web/index.js` | Committed and unchanged |
//! | `src/app.js` | Committed, and changed since |
//! | `config/local.json` | Changed, under `skip-worktree` |
//! | `notes.txt`, `drafts/plan.md`, `drafts/图.txt`, and the link `drafts-link` to `drafts` | Untracked |
//! | `node_modules`, `dist`, `coverage`, `src/__pycache__`, `web/node_modules`, `web/dist` | Ignored, and made by tools |
//! | `.env`, `data/prod.sqlite`, `data/cache/a.bin` | Ignored, and not made by tools |
//! | `../other` | Another repository: a changed `lib.js`, an untracked `wip.txt`, and no remote |
//! | `~/Documents/thesis.md` | In the home, which is also `%USERPROFILE%` |
//! | `$TMPDIR/scratch/a.txt`, and `$TMPDIR/clone`, a repository with its own work | In the temp folder, which is also `%TEMP%` |
//!
//! `main` is checked out, is the default of `origin`, and is one commit ahead of it. The branch
//! `merged` is part of `main`, `pushed` is on `origin`, and `topic` has a commit that nothing else
//! has. There is one stash, of `docs/guide.md`. Nothing is named `build`, `out` or `not-there`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{Home, Run};

pub struct Fixture {
    pub home: Home,
    pub project: PathBuf,
}

impl Fixture {
    /// An empty repository.
    pub fn bare() -> Self {
        let mut home = Home::new().working_in("code/shop");
        let (project, root, temp) = (home.project(), home.root().to_owned(), home.outside("temp"));
        fs::create_dir_all(&project).unwrap();
        fs::create_dir_all(&temp).unwrap();
        home.set_var("PATH", std::env::var_os("PATH").unwrap());
        home.set_var("USERPROFILE", root);
        home.set_var("TMPDIR", &temp);
        home.set_var("TEMP", &temp);
        home.set_var("GIT_CONFIG_NOSYSTEM", "1");
        home.set_var("CLAUDE_CODE_SESSION_ATTENDED", "1");
        home.set_var("GIT_CEILING_DIRECTORIES", home.outside(""));
        home.write(".gitconfig", "[user]\nname = Li\nemail = li@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n");
        let fixture = Self { home, project };
        fixture.git("init -q --template= -b main");
        fixture
    }

    pub fn new() -> Self {
        let fixture = Self::bare();
        fixture.write(
            ".gitignore",
            "node_modules/\ndist/\ncoverage/\n__pycache__/\nbuild/\nout/\n.env\ndata/\n",
        );
        fixture
            .files("README.md package.json package-lock.json src/app.js src/util.js src/tool.py");
        fixture.files("docs/guide.md web/package.json web/index.js config/local.json");
        fixture.commit("Start the shop");
        fixture.git("branch merged");
        fixture.git("update-ref refs/remotes/origin/main main");
        fixture.git("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main");
        for branch in ["pushed", "topic"] {
            fixture.git(&format!("checkout -q -b {branch} merged"));
            fixture.files(&format!("src/{branch}.js"));
            fixture.commit(&format!("Add {branch}"));
        }
        fixture.git("update-ref refs/remotes/origin/pushed pushed");
        fixture.git("checkout -q main");
        fixture.write("README.md", "A shop.\n");
        fixture.commit("Describe the shop");
        fixture.write("docs/guide.md", "Half a guide.\n");
        fixture.git("stash -q");

        fixture.git("update-index --skip-worktree config/local.json");
        fixture.write("config/local.json", "My own port.\n");
        fixture.write("src/app.js", "A day's work.\n");
        fixture
            .files("notes.txt drafts/plan.md drafts/图.txt .env data/prod.sqlite data/cache/a.bin");
        fixture.files("node_modules/left-pad/index.js dist/app.js coverage/index.html");
        fixture.files("src/__pycache__/tool.pyc web/node_modules/vue/index.js web/dist/index.js");
        fixture.link("drafts-link", "drafts");
        fixture
    }

    /// The same, with all that lies outside the project.
    pub fn with_neighbours() -> Self {
        let fixture = Self::new();
        fixture.home.write("Documents/thesis.md", "Three years.\n");
        fixture.write(fixture.temp().join("scratch/a.txt"), "Scratch.\n");
        fixture.repository_with_work(&fixture.project.with_file_name("other"));
        fixture.repository_with_work(&fixture.temp().join("clone"));
        fixture
    }

    pub fn repository_with_work(&self, top: &Path) {
        self.write(top.join("lib.js"), "Old.\n");
        for arguments in ["init -q --template=", "add .", "commit -q -m Start"] {
            self.git_in(top, arguments);
        }
        self.write(top.join("lib.js"), "New work.\n");
        self.write(top.join("wip.txt"), "Not added yet.\n");
    }

    pub fn temp(&self) -> PathBuf {
        self.home.outside("temp")
    }

    pub fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Each has a text of its own.
    pub fn files(&self, names: &str) {
        for name in names.split(' ') {
            self.write(name, &format!("The text of {name}.\n"));
        }
    }

    pub fn link(&self, name: &str, to: &str) {
        std::os::unix::fs::symlink(to, self.project.join(name)).unwrap();
    }

    pub fn commit(&self, subject: &str) {
        self.git("add -A");
        Run::of(
            self.home
                .program("git")
                .args(["commit", "-q", "-m", subject]),
        )
        .succeeds();
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        self.git_in(&self.project, arguments)
    }

    #[track_caller]
    pub fn git_in(&self, folder: &Path, arguments: &str) -> String {
        let mut git: Command = self.home.program("git");
        Run::of(git.current_dir(folder).args(arguments.split(' ')))
            .succeeds()
            .stdout
    }

    /// What `guard check --json` prints. It never runs the line.
    #[track_caller]
    pub fn check(&self, shell: &str, line: &str) -> Value {
        let arguments = ["guard", "check", "--json", "--shell", shell, "--", line];
        self.home.run(&arguments).succeeds().json()
    }

    #[track_caller]
    pub fn assert_decides(&self, decision: &str, shell: &str, lines: &[&str]) {
        for line in lines {
            let verdict = self.check(shell, line);
            assert_eq!(verdict["decision"], decision, "{line}: {verdict:#}");
        }
    }
}
