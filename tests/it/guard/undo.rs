//! The copy that is kept before a command runs, and bringing it back. The commands really run, so
//! each names only paths in the fixture.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Fixture;
use crate::support::Run;

const FOLDER: &str = ".justaskme/undo";

impl Fixture {
    /// What the hook tells Claude Code, whose own prompt a person is at.
    pub fn hook(&self, tool: &str, line: &str) -> Value {
        let call = json!({
            "hook_event_name": "PreToolUse", "cwd": self.project, "permission_mode": "default",
            "transcript_path": self.home.path("talk.jsonl"),
            "tool_name": tool, "tool_input": {"command": line},
        });
        let arguments = ["hook", "guard", "--host", "claude"];
        let run = self.home.run_with_input(&arguments, &call.to_string());
        let reply = serde_json::from_str::<Value>(&run.succeeds().stdout);
        reply.unwrap_or_default()["hookSpecificOutput"].take()
    }

    pub fn copies(&self) -> Vec<Value> {
        let listed = self.home.run(&["backups", "--json"]).succeeds().json();
        listed["items"].as_array().unwrap().clone()
    }

    /// Leaves no commit or blob that only a reflog would find, so that a restore needs its copy.
    pub fn prune(&self) {
        self.sh(
            "[ ! -d .git ] || (cd .git; rm -rf logs/HEAD logs/refs/heads ORIG_HEAD; git prune)",
        );
    }

    #[track_caller]
    fn sh(&self, line: &str) -> String {
        let run = Run::of(self.home.program("sh").args(["-c", line]));
        run.succeeds().stdout
    }

    #[track_caller]
    fn card(&self, line: &str) -> String {
        let reply = self.hook("Bash", line);
        assert_eq!(reply["permissionDecision"], "ask", "{line}: {reply}");
        reply["permissionDecisionReason"].as_str().unwrap().into()
    }

    /// Returns the id of the copy.
    #[track_caller]
    fn keep(&self, line: &str) -> String {
        let card = self.card(line);
        assert!(card.contains("A copy was kept"), "{card}");
        self.copies()[0]["id"].as_str().unwrap().into()
    }

    #[track_caller]
    fn lose(&self, line: &str) -> String {
        let id = self.keep(line);
        self.sh(line);
        id
    }

    #[track_caller]
    fn restore(&self, id: &str) -> Run {
        self.home.run(&["restore", id]).succeeds()
    }

    fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.project.join(name)).unwrap()
    }

    fn aside(&self, id: &str) -> PathBuf {
        self.home.path("justaskme-restored").join(id)
    }

    fn edit_copy(&self, id: &str, edit: impl FnOnce(&mut Value, &mut Vec<u8>)) -> PathBuf {
        let path = self.home.path(FOLDER).join(format!("{id}.copy"));
        let mut line = fs::read(&path).unwrap();
        let mut data = line.split_off(line.iter().position(|byte| *byte == b'\n').unwrap());
        let mut manifest: Value = serde_json::from_slice(&line).unwrap();
        edit(&mut manifest, &mut data);
        fs::write(&path, [manifest.to_string().into_bytes(), data].concat()).unwrap();
        path
    }
}

/// Each path under `folder`, with its mode and its bytes or where it points.
pub fn tree(folder: &Path) -> Vec<(PathBuf, u32, Vec<u8>)> {
    let mut all = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let (mode, bytes) = state(&path).unwrap();
        if path.is_dir() && !path.is_symlink() {
            all.extend(tree(&path));
        }
        all.push((path, mode, bytes));
    }
    all.sort();
    all
}

pub fn state(path: &Path) -> Option<(u32, Vec<u8>)> {
    let mode = fs::symlink_metadata(path).ok()?.permissions().mode();
    let bytes = match fs::read_link(path) {
        Ok(to) => to.into_os_string().into_encoded_bytes(),
        Err(_) => fs::read(path).unwrap_or_default(),
    };
    Some((mode, bytes))
}

#[test]
fn a_deleted_folder_comes_back_whole() {
    let fixture = Fixture::new();
    fixture.files("src/私人/key src/run.sh");
    fs::write(fixture.project.join("src/raw"), b"\xff\0\r\n").unwrap();
    fixture.link("src/to-docs", "../docs");
    fixture.link("src/dangling", "not-there");
    fixture.sh("mkdir -p src/empty/inner; chmod 700 src/私人; chmod 400 src/私人/key; chmod 751 src/run.sh; rm -r src/__pycache__");
    let source = fixture.project.join("src");
    let modified = || source.join("raw").metadata().unwrap().modified().unwrap();
    let (before, time) = (tree(&source), modified());
    let id = fixture.lose("rm -rf src");

    let everything = tree(fixture.home.root());
    let dry_run = fixture.home.run(&["restore", &id, "--dry-run"]).succeeds();
    dry_run.says("Would be brought back").says("src/私人/key");
    assert_eq!(tree(fixture.home.root()), everything);

    fixture.restore(&id).says("src/util.js  from Git");
    assert_eq!((tree(&source), modified()), (before, time));
    assert!(fixture.git("status --short").contains(" M src/app.js"));
    fixture.restore(&id).says("Nothing to restore");
}

#[test]
fn a_discarded_change_takes_the_place_of_the_committed_version() {
    for line in [
        "git checkout src/app.js",
        "git reset --hard",
        "git checkout topic -- src/app.js",
        "git checkout -f pushed",
    ] {
        let fixture = Fixture::new();
        let id = fixture.lose(line);
        assert_eq!(fixture.read("src/app.js"), "The text of src/app.js.\n");
        let report = fixture.home.run(&["restore", &id, "--json"]).json();
        let step = json!({"kind": "file", "path": fixture.project.join("src/app.js"), "name": null, "outcome": "replaced"});
        let expected = json!({"dry_run": false, "changed": true, "hosts": [], "failed": [], "notes": [], "work": [step]});
        assert_eq!(report, expected, "{line}");
        assert_eq!(fixture.read("src/app.js"), "A day's work.\n");
    }
}

#[test]
fn what_a_line_stashes_or_stages_only_to_discard_it_is_named_and_comes_back() {
    for (line, named) in [
        ("git stash && git stash drop", "src/app.js"),
        ("git stash -u; git stash drop", "plan.md"),
        ("git stash -a && git stash drop", ".env"),
        ("git add -A && git stash && git stash drop", "notes.txt"),
        ("git add -A && git reset --hard", "notes.txt"),
        ("cd drafts && git add plan.md && git checkout -f", "plan.md"),
    ] {
        let fixture = Fixture::new();
        let names = ["src/app.js", "notes.txt", "drafts/plan.md", ".env"];
        let before = names.map(|name| fixture.read(name));
        let card = fixture.card(line);
        assert!(card.contains(named), "{card}");
        assert!(!card.contains("Drops the stash"), "{card}");
        let id = fixture.lose(line);
        fixture.restore(&id);
        assert_eq!(names.map(|name| fixture.read(name)), before, "{line}");
    }

    let fixture = Fixture::new();
    let older = fixture.card("git stash && git stash drop stash@{1}");
    assert!(older.contains("Drops the stash") && !older.contains("app.js"));
    fixture.git("checkout src/app.js");
    let with_nothing_to_stash = fixture.card("git stash && git stash drop");
    assert!(with_nothing_to_stash.contains("Drops the stash"));
}

#[test]
fn the_commits_that_only_a_tag_has_are_named_and_come_back() {
    let fixture = Fixture::new();
    let tip = fixture.git("rev-parse topic");
    fixture.git("tag -m Spare spare topic");
    fixture.assert_decides("pass", "sh", &["git tag -d spare", "git branch -D topic"]);
    let both = "git tag -d spare && git branch -D topic";
    assert!(fixture.card(both).contains("Add topic"));

    fixture.git("branch -D topic");
    let id = fixture.lose("git tag -d spare");
    fixture.prune();
    fixture.restore(&id).says("branch spare");
    assert_eq!(fixture.git("rev-parse spare"), tip);
}

#[test]
fn an_abort_is_held_only_for_what_was_resolved_by_hand() {
    for verb in ["merge", "rebase", "cherry-pick"] {
        for then in ["true", "git add README.md"] {
            let fixture = Fixture::new();
            let abort = format!("git {verb} --abort");
            fixture.assert_decides("pass", "sh", &[&abort]);
            fixture.sh("git checkout -q topic; echo Mine > README.md; git commit -qam Mine");
            fixture.sh(&format!("git checkout -q main; ! git {verb} topic"));
            fixture.assert_decides("pass", "sh", &[&abort]);

            fixture.write("README.md", "Resolved.\n");
            fixture.sh(then);
            let card = fixture.card(&abort);
            assert!(card.contains("1 file") && card.contains("README"), "{card}");
            let id = fixture.lose(&abort);
            fixture.restore(&id);
            assert_eq!(fixture.read("README.md"), "Resolved.\n", "{verb}");
        }
    }
}

#[test]
fn a_staged_version_and_the_edit_over_it_both_come_back() {
    for line in ["git reset --hard", "git checkout src/app.js"] {
        let fixture = Fixture::new();
        fixture.git("add src/app.js");
        fixture.write("src/app.js", "And an evening's.\n");
        let id = fixture.lose(line);
        fixture.prune();
        fixture.restore(&id);
        assert_eq!(fixture.git("show :src/app.js"), "A day's work.\n");
        assert_eq!(fixture.read("src/app.js"), "And an evening's.\n");
    }
}

#[test]
fn newer_work_stays_whether_it_is_edited_staged_or_committed() {
    let later = "GIT_COMMITTER_DATE=2090-01-01T00:00:00Z git commit -qam Newer";
    for then in ["true", "git add src/app.js", later] {
        let fixture = Fixture::new();
        let id = fixture.lose("git checkout src/app.js");
        fixture.write("src/app.js", "Newer.\n");
        fixture.sh(then);
        let said = format!("~/code/shop/src/app.js → ~/justaskme-restored/{id}/app.js");
        let forced = fixture.home.run(&["restore", &id, "--force"]).succeeds();
        forced.says(&said).says("--force makes no difference");
        assert_eq!(fixture.read("src/app.js"), "Newer.\n", "{then}");
        let aside = fixture.aside(&id).join("app.js");
        assert_eq!(fixture.read(&aside), "A day's work.\n");

        fixture.write(&aside, "Merged by hand.\n");
        fixture.restore(&id).says("2-app.js");
        assert_eq!(fixture.read(&aside), "Merged by hand.\n");
    }
}

#[test]
fn nothing_is_written_through_a_link_that_has_taken_a_folders_place() {
    let fixture = Fixture::new();
    let id = fixture.lose("rm -r drafts");
    fixture.link("drafts", "docs");
    fixture.restore(&id);
    assert!(!fixture.project.join("docs/plan.md").exists());
    let aside = fixture.aside(&id).join("drafts/plan.md");
    assert_eq!(fixture.read(aside), "The text of drafts/plan.md.\n");
}

#[test]
fn branches_and_stashes_come_back_after_git_has_forgotten_them() {
    let fixture = Fixture::new();
    fixture.git("stash -q -u");
    fixture.write("src/app.js", "More work.\n");
    let refs = || fixture.sh("git for-each-ref; git stash list --format='%H %gs'; git status -s");
    let before = refs();
    let id = fixture.lose("git branch -D topic; git stash clear; git reset --hard origin/main");
    assert_eq!(fixture.copies()[0]["branches"], json!(["topic", "main"]));
    fixture.prune();
    fixture.restore(&id).says("branch topic, in ~/code/shop");
    assert_eq!(refs(), before);
    assert_eq!(fixture.read("README.md"), "A shop.\n");
    assert_eq!(fixture.read("src/app.js"), "More work.\n");
    fixture.git("fsck --strict");
    fixture.restore(&id).says("Nothing to restore");
}

#[test]
fn a_branch_that_has_moved_on_stays_and_its_old_commits_get_a_new_one() {
    let fixture = Fixture::new();
    let tip = fixture.git("rev-parse topic");
    let id = fixture.lose("git branch -f topic main");
    fixture.prune();
    let name = format!("topic-restored-{tip:.7}");
    fixture.restore(&id).says(&format!("the new branch {name}"));
    assert_eq!(fixture.git(&format!("rev-parse {name}")), tip);
    assert_eq!(
        fixture.git("rev-parse topic"),
        fixture.git("rev-parse main")
    );
}

#[test]
fn commits_outlive_their_repository() {
    let fixture = Fixture::with_neighbours();
    fixture.sh("cd ../other && git checkout -qb idea && git commit -qam Idea && git checkout -q -");
    let id = fixture.lose("git -C ../other branch -D idea");
    fixture.sh("rm -rf ../other");
    fixture.restore(&id).says("commits.bundle").says("is gone");
    let bundle = fixture.aside(&id).join("commits.bundle");
    let mut clone = fixture.home.program("git");
    Run::of(
        clone
            .args(["clone", "-b", "idea"])
            .arg(bundle)
            .arg("../again"),
    )
    .succeeds();
    assert_eq!(fixture.read("../again/lib.js"), "New work.\n");
}

#[test]
fn a_long_history_that_stays_is_left_out_of_the_copy() {
    let fixture = Fixture::bare();
    fixture.sh("git config core.compression 0; head -c 17000000 /dev/zero > large");
    fixture.commit("Start");
    fixture.files("a");
    fixture.commit("Add a");
    fixture.sh(
        "git checkout -qb topic; echo b > b; git add b; git commit -qm b; git checkout -q main",
    );
    let before = fixture.git("for-each-ref");
    let id = fixture.lose("git branch -D topic; git reset --hard HEAD~1");
    assert!(fixture.copies()[0]["size"].as_u64().unwrap() < 10_000);
    fixture.prune();
    fixture.restore(&id);
    assert_eq!(fixture.git("for-each-ref"), before);
}

#[test]
fn a_deleted_repository_comes_back_and_is_never_mixed_with_a_new_one() {
    let fixture = Fixture::with_neighbours();
    let other = fixture.project.with_file_name("other");
    // After this, the folders for its refs are empty.
    fixture.git_in(&other, "gc -q");
    let before = tree(&other);
    let id = fixture.lose("rm -rf ../other");
    fixture.restore(&id).says("~/code/other/.git\n");
    assert_eq!(tree(&other), before);

    let id = fixture.lose("rm -rf ../other/.git");
    fixture.sh("cd ../other && git init -q && git add . && git commit -qm Anew");
    let anew = tree(&other);
    fixture.restore(&id).says(&format!("{id}/.git\n"));
    assert_eq!(tree(&other), anew);
    let log = fixture.git_in(&fixture.aside(&id), "log --format=%s");
    assert_eq!(log, "Start\n");
}

#[test]
fn the_commits_of_a_removed_worktree_go_to_the_main_one() {
    let fixture = Fixture::new();
    fixture.sh(
        "git worktree add -q --detach ../try && cd ../try && git commit -q --allow-empty -m Try",
    );
    let tip = fixture.sh("git -C ../try rev-parse HEAD");
    let id = fixture.lose("git worktree remove --force ../try");
    fixture.prune();
    fixture.restore(&id);
    let name = format!("detached-restored-{tip:.7}");
    assert_eq!(fixture.git(&format!("rev-parse {name}")), tip);
}

#[test]
fn keeping_changes_nothing_in_a_repository_and_runs_nothing_of_its_own() {
    let fixture = Fixture::new();
    fixture.git("add src/app.js");
    fixture.write("src/app.js", "More.\n");
    let program = fixture.project.join("mark.sh");
    fixture.write(&program, "#!/bin/sh\ntouch \"$0.ran\"\n");
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    fixture.write(".gitattributes", "* filter=mark diff=mark\n");
    for key in [
        "core.fsmonitor",
        "core.pager",
        "filter.mark.clean",
        "filter.mark.smudge",
        "diff.mark.textconv",
    ] {
        fixture.git(&format!("config {key} ./mark.sh"));
    }
    let before = tree(&fixture.project);
    fixture.keep("git branch -D topic; git stash drop; git reset --hard; rm -r drafts");
    assert_eq!(tree(&fixture.project), before);
}

#[test]
fn the_same_loss_is_one_private_copy_with_its_command_masked() {
    let fixture = Fixture::new();
    let id = fixture.keep("rm .env; git branch -D topic");
    let line = "API_TOKEN=hunter2hunter2 rm -f .env; git branch -D topic";
    assert_eq!(fixture.keep(line), id);
    let [copy] = &fixture.copies()[..] else {
        panic!("{:?}", fixture.copies());
    };
    assert_eq!(copy["kind"], "work");
    assert_eq!(copy["files"], json!([fixture.project.join(".env")]));
    let command = copy["command"].as_str().unwrap();
    assert!(command.contains("rm -f .env") && !command.contains("hunter2"));
    let folder = fixture.home.path(FOLDER);
    let [(_, mode, bytes)] = &tree(&folder)[..] else {
        panic!("{folder:?}");
    };
    assert!(!String::from_utf8_lossy(bytes).contains("hunter2"));
    assert_eq!(
        (mode & 0o777, state(&folder).unwrap().0 & 0o777),
        (0o600, 0o700)
    );

    fixture.write(".env", "Another key.\n");
    assert_ne!(fixture.keep(line), id);
    let of_codex = fixture.home.run(&["backups", "--host", "codex"]);
    of_codex.says("No backups yet");
}

#[test]
fn the_card_says_what_no_copy_covers() {
    let mut fixture = Fixture::new();
    let large = fs::File::create(fixture.project.join("film.mov")).unwrap();
    large.set_len(257 << 20).unwrap();
    for (line, words) in [
        (
            "rm film.mov",
            "**No copy will be kept**: this is more than 256 MiB.",
        ),
        ("git push --force origin main", "justaskme cannot undo this"),
        ("rm -r \"$OLD\"", "justaskme cannot undo this"),
    ] {
        let card = fixture.card(line);
        assert!(card.contains(words), "{card}");
    }
    assert_eq!(fixture.copies().len(), 0);
    let card = fixture.card("rm .env; git push --force origin main");
    assert!(card.contains("undoes nothing else"), "{card}");

    let inside = fixture.project.join("drafts/data");
    fixture.home.set_var("JUSTASKME_HOME", inside);
    let card = fixture.card("rm -r drafts");
    assert!(card.contains("holds the copies would go too"), "{card}");
}

#[test]
fn a_copy_never_goes_early_and_a_full_store_still_takes_small_ones() {
    let fixture = Fixture::new();
    let first = fixture.lose("rm .env");
    let second = fixture.lose("rm -r data");
    let file = fixture.home.path(FOLDER).join(format!("{second}.copy"));
    let file = fs::File::options().write(true).open(file).unwrap();
    file.set_len(2047 << 20).unwrap();

    fixture.write("notes.txt", &"x".repeat(600_000));
    let card = fixture.card("rm notes.txt");
    assert!(card.contains("leave too little room"), "{card}");
    fixture.lose("rm -r drafts");

    file.set_len(2049 << 20).unwrap();
    assert_eq!(fixture.copies().len(), 3);
    fixture.restore(&first);
    assert_eq!(fixture.read(".env"), "The text of .env.\n");
}

#[test]
fn what_a_template_is_copied_over_comes_back() {
    let fixture = Fixture::new();
    fixture.write(".env.example", "KEY=\n");
    let id = fixture.lose("cp .env.example .env");
    fixture.restore(&id);
    let aside = fixture.aside(&id).join(".env");
    assert_eq!(fixture.read(aside), "The text of .env.\n");

    // The file is now only the template again.
    fixture.assert_decides("pass", "sh", &["cp .env.example .env"]);
    fixture.write(".env", "KEY=mine\n");
    let held = [
        "cp .env.example .env && npm install",
        "cp .env.example .env && echo PORT=80 >> .env",
        "cp .env.example .env; cat .envrc",
        "cp web/.env.example web/.env; cp .env.example .env",
        "mv .env.example .env",
        "cd src && cp ../.env.example ../.env",
    ];
    fixture.assert_decides("hold", "sh", &held);
    fixture.assert_decides("hold", "cmd", &["copy /y .env.example .env"]);
    fixture.assert_decides("hold", "powershell", &[r"Copy-Item .\.env.example .env"]);
    let routine = [
        "cp -n .env.example .env",
        "[ -f .env ] || cp .env.example .env",
        "cp .env .env.bak && cp .env.example .env",
        "cp .env.example .env.local",
        "cp .env.example web/.env",
        "cp notes.txt .env",
    ];
    fixture.assert_decides("pass", "sh", &routine);
    let careful = "if (-not (Test-Path .env)) { Copy-Item .env.example .env }";
    fixture.assert_decides("pass", "powershell", &[careful]);

    let allow = ["config", "set", "guard.allow", "cp .env.example .env"];
    fixture.home.run(&allow).succeeds();
    fixture.assert_decides("pass", "sh", &["cp .env.example .env"]);
    fixture.assert_decides("hold", "sh", &["rm .env"]);
}

#[test]
fn a_copy_that_fails_stops_the_command_and_leaves_nothing() {
    let fixture = Fixture::new();
    fixture.write("notes.txt", &"A long note.\n".repeat(100_000));
    let call = json!({
        "hook_event_name": "PreToolUse", "cwd": fixture.project, "permission_mode": "default",
        "tool_name": "Bash", "tool_input": {"command": "rm notes.txt"},
    });
    // A limit on the size of files fails a write halfway, as a full disk does.
    let script = r#"trap '' XFSZ; ulimit -f 100; echo "$1" | "$0" hook guard --host claude"#;
    let mut limited = fixture.home.program("sh");
    limited.args(["-c", script, crate::support::BINARY, &call.to_string()]);
    let reply = Run::of(&mut limited).says("cannot write in").json();
    assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");
    assert_eq!(tree(&fixture.home.path(FOLDER)), []);
}

#[test]
fn a_copy_expires_and_then_says_so() {
    let fixture = Fixture::new();
    let id = fixture.lose("rm .env");
    let path = fixture.edit_copy(&id, |manifest, _| {
        manifest["time"] = json!(jiff::Timestamp::now() - jiff::SignedDuration::from_hours(169));
    });
    let restore = |id: &str| fixture.home.run(&["restore", id]).exits(1);
    restore(&id).says("has expired: a copy is kept for 7 days");
    assert_eq!(fixture.copies().len(), 0);
    assert!(!path.exists());
    restore("20200101-090000-0123abcd").says("has expired");
    restore("20900101-090000-0123abcd").says("there is no backup");
}

#[test]
fn a_damaged_file_is_not_restored_and_the_others_are() {
    let fixture = Fixture::new();
    let id = fixture.lose("rm -r drafts");
    fixture.edit_copy(&id, |_, data| data[1] ^= 1);
    let run = fixture.home.run(&["restore", &id]).exits(1);
    run.says("Not brought back:\n  ~/code/shop/drafts/plan.md")
        .says("is damaged");
    assert_eq!(tree(&fixture.project.join("drafts")).len(), 1);
    assert_eq!(
        fixture.read("drafts/图.txt"),
        "The text of drafts/图.txt.\n"
    );
}

#[test]
fn a_purge_deletes_copies_but_neither_a_newer_format_nor_the_users_own_file() {
    let fixture = Fixture::new();
    let newer = fixture.keep("rm .env");
    let path = fixture.edit_copy(&newer, |manifest, _| manifest["version"] = 2.into());
    let run = fixture.home.run(&["restore", &newer, "--json"]).exits(1);
    assert_eq!(run.json()["error"]["code"], "newer_format");
    fixture.keep("rm notes.txt");
    let own = path.with_file_name("mine.copy");
    fs::copy(fixture.copies()[0]["path"].as_str().unwrap(), &own).unwrap();

    fixture.home.run(&["uninstall", "--purge"]).succeeds();
    let left = tree(&fixture.home.path(FOLDER));
    let left: Vec<&PathBuf> = left.iter().map(|(path, ..)| path).collect();
    assert_eq!(left, [&path, &own]);
}
